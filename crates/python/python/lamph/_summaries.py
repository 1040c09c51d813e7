"""Which summary keeps the nearest neighbours of a collection of diagrams."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from . import _lamph
from ._collections import comparable
from ._defaults import DIM
from ._metric import GROUND, METRIC, TOLERANCE, Ground, Metric, as_metric


def compare_summaries(
    diagrams: Iterable[Any],
    ks: Iterable[int] = (),
    *,
    metric: Metric = METRIC,
    order: float | None = None,
    ground: Ground = GROUND,
    tolerance: float = TOLERANCE,
    dim: int = DIM,
    allow_mixed: bool = False,
) -> tuple[list[int], dict[str, list[float]]]:
    """Return the values of k, and each summary's `recall` at them against `metric`.

    Every summary has 2,500 entries and is compared in L2, and histograms also by transport. With
    no `ks` they are 1, 2, 5, 10 and so on, up to 100 or half the diagrams.
    `lamph.plot.recall_curves(*result)` draws the result.
    """
    settings = as_metric(metric, order, ground, tolerance)
    [[bars]] = comparable({"diagram": diagrams}, [dim], allow_mixed)
    used, curves = _lamph.compare_summaries(bars, settings, [*ks])
    return used, dict(curves)
