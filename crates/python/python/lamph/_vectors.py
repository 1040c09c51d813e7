"""Diagrams as vectors: transformers in the manner of scikit-learn.

Each takes a list of diagrams, given as (k, 2) arrays of bars or as whole diagrams, of which
dimension `dim` is used. Settings are checked by `fit`, which also takes those left as None
from the scale of the data. Whole diagrams must have been made alike, and like those of the fit,
unless `allow_mixed` is set.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _lamph
from ._arrays import Floats, as_pair
from ._collections import as_collection, as_list
from ._defaults import DEFAULTS, DIM
from ._estimator import Transformer

Self = TypeVar("Self", bound="Vectorizer")
Infinite = Literal["clamp", "drop"]


class Vectorizer(Transformer):
    """The base of the classes that turn diagrams into vectors."""

    _name: ClassVar[str]
    _axes: ClassVar[int] = 1
    dim: int
    allow_mixed: bool
    #: The dimension of the fit, and records that stand for its diagrams.
    #: Pickles of format version 1 have neither.
    _fitted_dim: int | None = None
    _fitted_on: Sequence[_lamph.Provenance] = ()

    def fit(self: Self, X: Iterable[Any], y: object = None) -> Self:
        """Fix the grid, from the diagrams `X` where no setting does. `y` is ignored."""
        self._fit(X)
        return self

    def transform(self, X: Iterable[Any]) -> Floats:
        """Return one row of features for each diagram."""
        model = self._model()
        dim = self.dim if self._fitted_dim is None else self._fitted_dim
        return model.transform(self._bars(X, dim, self._fitted_on)[0])

    def fit_transform(self, X: Iterable[Any], y: object = None) -> Floats:
        """`fit` to the diagrams, then `transform` them."""
        bars = self._fit(X)
        return self._fitted.transform(bars)

    def _fit(self, diagrams: Iterable[Any]) -> list[Floats]:
        bars, records = self._bars(diagrams, self.dim, ())
        self._fitted = _lamph.Fitted.fit(self._name, self._parameters(), bars)
        self._fitted_dim = self.dim
        self._fitted_on = records
        vars(self).update(self._fitted.attributes())
        return bars

    def _bars(
        self, diagrams: Iterable[Any], dim: int, fitted_on: Sequence[_lamph.Provenance]
    ) -> tuple[list[Floats], list[_lamph.Provenance]]:
        """The bars of each diagram, checked, and the records that stand for them all."""
        items = as_list(diagrams)
        bars = as_collection(items, dim)
        if bars is items:
            return bars, []
        return bars, _lamph.check([("diagram", items)], [dim], bool(self.allow_mixed), fitted_on)

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """Return a name for each feature."""
        return np.array(self._model().feature_names(), dtype=object)

    def _model(self) -> _lamph.Fitted:
        self._require_fit()
        return self._fitted

    def _parameters(self) -> dict[str, Any]:
        """The settings of the summary, with a pair of numbers for each range and resolution."""
        given = self.get_params(deep=False)
        del given["dim"], given["allow_mixed"]
        if "resolution" in given:
            given["resolution"] = as_pair(given["resolution"])
        if given.get("y_range") is not None:
            given["y_range"] = _ends("y_range", given["y_range"], 1)
        if given["range"] is not None:
            ends = _ends("range", given["range"], self._axes if given.get("y_range") is None else 1)
            given["range"] = ends[:2]
            if len(ends) == 4:
                given["y_range"] = ends[2:]
        return given


def _ends(name: str, given: ArrayLike, axes: int) -> list[float]:
    ends: list[float] = np.asarray(given, dtype=np.float64).ravel().tolist()
    if len(ends) not in (2, 2 * axes):
        also = ", or such a pair for each axis" if axes == 2 else ""
        raise ValueError(f"{name} = {given!r} is no range; give (low, high){also}")
    return ends


@dataclass(eq=False)
class BettiCurve(Vectorizer):
    """The number of bars with birth <= t < death, infinite ones included.

    t takes `samples` evenly spaced values, `grid_`, from one end of `range` to the other: by
    default from the least to the greatest finite end of a bar. Whole diagrams give their
    dimension `dim`.
    """

    _name = "betti"
    samples: int = DEFAULTS["betti"]["samples"]
    range: ArrayLike | None = None
    dim: int = DIM
    allow_mixed: bool = False


@dataclass(eq=False)
class Landscape(Vectorizer):
    """The `layers` highest tents max(0, min(t - birth, death - t)), layer after layer.

    t and `dim` are as in `BettiCurve`. An infinite death is clamped to the top of the range, or
    the bar is left out with `infinite="drop"`. GUDHI's landscapes are sqrt(2) times these.
    """

    _name = "landscape"
    layers: int = DEFAULTS["landscape"]["layers"]
    samples: int = DEFAULTS["landscape"]["samples"]
    range: ArrayLike | None = None
    infinite: Infinite = DEFAULTS["landscape"]["infinite"]
    dim: int = DIM
    allow_mixed: bool = False


@dataclass(eq=False)
class Silhouette(Vectorizer):
    """The mean of the tents of a `Landscape`, weighted by their bars' lengths to the `power`."""

    _name = "silhouette"
    power: float = DEFAULTS["silhouette"]["power"]
    samples: int = DEFAULTS["silhouette"]["samples"]
    range: ArrayLike | None = None
    infinite: Infinite = DEFAULTS["silhouette"]["infinite"]
    dim: int = DIM
    allow_mixed: bool = False


@dataclass(eq=False)
class Entropy(Vectorizer):
    """One feature, -sum(p ln p), where p is a bar's share of the total length.

    `range` only says where infinite bars are clamped, as in `Landscape`.
    """

    _name = "entropy"
    range: ArrayLike | None = None
    infinite: Infinite = DEFAULTS["entropy"]["infinite"]
    dim: int = DIM
    allow_mixed: bool = False


@dataclass(eq=False)
class PersistenceImage(Vectorizer):
    """Gaussians at (birth, persistence), weighted by persistence and integrated over pixels.

    `resolution` is one number, or the pixels along birth and along persistence. `range` is
    (low, high) for both axes, unless `y_range` gives the vertical one; or it is four numbers, the
    births' first. `bandwidth` is the standard deviation, by default a tenth of the persistence
    range. A bar that never dies has the top of that range as its length, or is left out with
    `infinite="drop"`. Whole diagrams give their dimension `dim`.

    A vector lists rows of pixels from the lowest persistence up. Fitting sets `birth_edges_`,
    `persistence_edges_` and `bandwidth_`.
    """

    _name = "image"
    _axes = 2
    resolution: int | Sequence[int] = DEFAULTS["image"]["resolution"][0]
    bandwidth: float | None = None
    range: ArrayLike | None = None
    infinite: Infinite = DEFAULTS["image"]["infinite"]
    dim: int = DIM
    y_range: ArrayLike | None = None
    allow_mixed: bool = False


@dataclass(eq=False)
class Histogram(Vectorizer):
    """Counts of bars on a (birth, death) grid, in rows from the lowest death up.

    The last feature is the diagonal cell: it counts the bars whose own cell has its centre on or
    below the diagonal. A bar out of range counts in the nearest cell. The settings are as in
    `PersistenceImage`, and fitting sets `birth_edges_` and `death_edges_`.
    """

    _name = "histogram"
    _axes = 2
    resolution: int | Sequence[int] = DEFAULTS["histogram"]["resolution"][0]
    range: ArrayLike | None = None
    infinite: Infinite = DEFAULTS["histogram"]["infinite"]
    dim: int = DIM
    y_range: ArrayLike | None = None
    allow_mixed: bool = False
