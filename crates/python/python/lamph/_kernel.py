"""Fitted kernels."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _lamph
from ._arrays import Floats
from ._points import as_coordinates


class LambdaKernel:
    """The random partitions of one cloud, from `Lambda.fit`. They map any points of its space."""

    def __init__(self, kernel: _lamph.Kernel) -> None:
        self._kernel = kernel

    def __repr__(self) -> str:
        partitions, psi = self.seeds.shape
        return f"LambdaKernel(psi={psi}, partitions={partitions}, eta={self._kernel.eta()})"

    @property
    def seeds(self) -> NDArray[np.intp]:
        """The rows of the fitted cloud that are seeds: `psi` ascending ones for each partition."""
        return np.array(self._kernel.seeds(), dtype=np.intp)

    def features(self, points: ArrayLike) -> Floats:
        """Return a unit row of `partitions * psi` features for each point."""
        return self._kernel.features(as_coordinates(points, "points")).T

    def similarities(self, a: ArrayLike, b: ArrayLike | None = None) -> Floats:
        """Return the kernel between the rows of `a` and of `b`; without `b`, the Gram matrix."""
        return self._kernel.similarities(
            as_coordinates(a, "a"), None if b is None else as_coordinates(b, "b")
        )


@dataclass(frozen=True)
class GaussianKernel:
    """The kernel exp(-distance² / 2 sigma²), from `Gaussian.fit`."""

    sigma: float

    def similarities(self, a: ArrayLike, b: ArrayLike | None = None) -> Floats:
        """Return the kernel between the rows of `a` and of `b`; without `b`, the Gram matrix."""
        rows = as_coordinates(a, "a")
        return _lamph.gaussian_similarities(
            self.sigma, rows, rows if b is None else as_coordinates(b, "b")
        )
