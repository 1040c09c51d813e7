"""The filtrations of a point cloud. Settings are checked when they are used."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, ClassVar, Union

from numpy.typing import ArrayLike

from . import _lamph
from ._defaults import DEFAULTS
from ._estimator import Parameters
from ._kernel import GaussianKernel, LambdaKernel
from ._points import as_cloud


class Filtration(Parameters):
    """The base of the classes that choose a filtration."""

    _name: ClassVar[str]


_PARAMETERS = frozenset(DEFAULTS["settings"])

#: A filtration, its name, or None for the one that suits the input.
Choice = Union[Filtration, str, None]


def named(filtration: Choice) -> dict[str, Any]:
    """Return the settings of a filtration by name."""
    if filtration is None:
        return {}
    if isinstance(filtration, str):
        return {"filtration": filtration}
    if not isinstance(filtration, Filtration):
        raise ValueError(
            f"{filtration!r} is not a filtration; give one such as lamph.Lambda() or lamph.Rips()"
        )
    settings: dict[str, Any] = {"filtration": filtration._name}
    # Users may keep attributes of their own on it.
    for name, value in vars(filtration).items():
        if name in _PARAMETERS:
            settings[name] = value
    if settings.get("seed", 0) is None:
        raise ValueError("seed = None would not be repeatable; give a whole number")
    return settings


@dataclass
class Lambda(Filtration):
    """Edges at one minus the Λ-kernel, which withstands noise and uneven density.

    Each of `partitions` Voronoi diagrams has `psi` random points as seeds: by default 16,
    or n/8 under 128 points. `eta`, in units of 1/length, softens the cells if it is finite.
    """

    _name = "lambda"
    psi: int | None = None
    partitions: int = DEFAULTS["settings"]["partitions"]
    eta: float = DEFAULTS["settings"]["eta"]
    seed: int = DEFAULTS["settings"]["seed"]

    def fit(self, points: ArrayLike) -> LambdaKernel:
        """Return the kernel whose partitions are drawn from `points`."""
        return LambdaKernel(_lamph.Kernel.fit(as_cloud(points, "points"), named(self)))


@dataclass
class LambdaDTM(Lambda):
    """DTM weights over the Λ distance. Give `mass` (by default 0.32/psi) or `k`."""

    _name = "lambda-dtm"
    mass: float | None = None
    k: int | None = None


@dataclass
class Rips(Filtration):
    """Edges at their Euclidean length."""

    _name = "rips"


@dataclass
class Alpha(Filtration):
    """Balls that grow around points in the plane or in space. It takes millions of points.

    Values are the balls' diameters, so H0 is that of `Rips`. GUDHI's are squared radii.
    """

    _name = "alpha"


@dataclass
class DTM(Filtration):
    """Weighted by the distance to measure, as in GUDHI.

    Give the number of neighbours `k`, the point itself included, or their `mass` m, for
    k = floor(m n) + 1. The default mass is 0.02.
    """

    _name = "dtm"
    k: int | None = None
    mass: float | None = None


@dataclass
class CkNN(Filtration):
    """Lengths relative to the distance from each end to its `k`-th other point.

    Give `k`, or the `mass` m, for k = max(1, floor(m n)). The default mass is 0.06.
    """

    _name = "cknn"
    k: int | None = None
    mass: float | None = None


@dataclass
class Gaussian(Filtration):
    """Edges at one minus a Gaussian kernel, whose `sigma` is by default the median distance."""

    _name = "gaussian"
    sigma: float | None = None

    def fit(self, points: ArrayLike) -> GaussianKernel:
        """Return the kernel, with `sigma` taken from `points` unless it is set."""
        return GaussianKernel(_lamph.gaussian_sigma(as_cloud(points, "points"), self.sigma))
