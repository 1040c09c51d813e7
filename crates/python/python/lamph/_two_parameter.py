"""From clouds to two-parameter landscapes, as a scikit-learn transformer."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import _lamph
from ._arrays import Floats, as_pair
from ._defaults import DEFAULTS
from ._estimator import Transformer
from ._points import as_clouds

_DEFAULTS = DEFAULTS["two_parameter"]


@dataclass(eq=False)
class TwoParameterLandscape(Transformer):
    """The landscape of point clouds in the Rips scale and the codensity, after Vipond (2020).

    A point's codensity is its distance to the `k`-th nearest other point. `samples` is one number,
    or the numbers of scales and of codensities. Scales run from 0 to `max_scale`, by default the
    greatest enclosing radius; `codensity_range` is by default that of the data. Fitting sets
    `scales_` and `codensities_`. A row reshapes to (layers, codensities, scales).
    """

    layers: int = _DEFAULTS["layers"]
    samples: int | Sequence[int] = _DEFAULTS["samples"][0]
    k: int = DEFAULTS["codensity_k"]
    max_scale: float | None = None
    codensity_range: Sequence[float] | None = None
    dim: int = _DEFAULTS["dim"]

    def fit(self, X: Iterable[ArrayLike], y: object = None) -> TwoParameterLandscape:
        """Fix the grid, from the clouds `X` where no setting does. `y` is ignored."""
        ends = self.codensity_range
        settings = {
            "dim": self.dim,
            "layers": self.layers,
            "samples": as_pair(self.samples),
            "max_scale": self.max_scale,
            "function_range": None if ends is None else np.ravel(ends).tolist(),
        }
        self._fitted = _lamph.FittedSlices.fit(settings, self.k, as_clouds(X))
        self.scales_, self.codensities_ = map(np.array, self._fitted.grids())
        return self

    def transform(self, X: Iterable[ArrayLike]) -> Floats:
        """Return one row of features for each cloud."""
        self._require_fit()
        return self._fitted.transform(as_clouds(X))

    def fit_transform(self, X: Iterable[ArrayLike], y: object = None) -> Floats:
        """`fit` to the clouds, then `transform` them."""
        clouds = list(X)
        return self.fit(clouds).transform(clouds)
