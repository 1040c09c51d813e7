"""The choice of a distance between diagrams."""

from __future__ import annotations

from functools import lru_cache
from typing import Literal

from . import _lamph
from ._defaults import DEFAULTS

Ground = Literal["chebyshev", "euclidean", "linf", "l2"]
Metric = Literal["wasserstein", "bottleneck"]

METRIC: Metric = DEFAULTS["metric"]
ORDER: float = DEFAULTS["wasserstein"]["order"]
GROUND: Ground = DEFAULTS["wasserstein"]["ground"]
TOLERANCE: float = DEFAULTS["wasserstein"]["tolerance"]


# Reading the settings would take as long as a distance between small diagrams.
@lru_cache(maxsize=64)
def as_metric(
    metric: Metric, order: float | None, ground: Ground, tolerance: float | None
) -> _lamph.Metric:
    """Return the distance with these settings, checked."""
    return _lamph.Metric.named(metric, {"order": order, "ground": ground, "tolerance": tolerance})
