"""Distances between diagrams, and search by them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _lamph
from ._arrays import Floats
from ._collections import Dimensions, as_collection, comparable, comparable_pair
from ._defaults import DIM
from ._executor import blocks, gather
from ._metric import GROUND, METRIC, ORDER, TOLERANCE, Ground, Metric, as_metric
from ._progress import Report, with_bar


class Matching(NamedTuple):
    """An optimal matching of two diagrams."""

    distance: float
    #: Rows (i, j) that pair bar i of one diagram with bar j of the other; -1 is the diagonal.
    pairs: NDArray[np.intp]


def _distance(
    a: Any, b: Any, metric: _lamph.Metric, dim: int | Sequence[int], allow_mixed: bool
) -> float:
    if isinstance(dim, int):
        return _lamph.distance(comparable_pair(a, b, dim, allow_mixed), metric)
    [pairs] = comparable({"diagram": [a, b]}, dim, allow_mixed)
    return max(_lamph.distance(pair, metric) for pair in pairs)


def bottleneck(
    a: Any,
    b: Any,
    *,
    ground: Ground = GROUND,
    dim: int | Sequence[int] = DIM,
    allow_mixed: bool = False,
) -> float:
    """Return the exact bottleneck distance: the longest move in the best matching of the bars.

    The arguments are as in `wasserstein`.
    """
    return _distance(a, b, as_metric("bottleneck", None, ground, None), dim, allow_mixed)


def wasserstein(
    a: Any,
    b: Any,
    order: float = ORDER,
    *,
    ground: Ground = GROUND,
    tolerance: float = TOLERANCE,
    dim: int | Sequence[int] = DIM,
    allow_mixed: bool = False,
) -> float:
    """Return the Wasserstein distance of an `order` from 1 up: the least norm of the moves.

    `a` and `b` are (k, 2) arrays of bars, or whole diagrams, of which dimension `dim` is used.
    Several dimensions give the largest of their distances. Moves are measured by `ground`, so by
    default (L∞) a bar is (death - birth) / 2 from the diagonal. Infinite bars are matched among
    themselves, and unequal numbers of them give `inf`.

    The result is exact. With a `tolerance` it may be up to 1 + tolerance times that, which saves
    some time on large diagrams.

    Whole diagrams that were made with different settings are refused, unless `allow_mixed`.
    """
    return _distance(a, b, as_metric("wasserstein", order, ground, tolerance), dim, allow_mixed)


def matching(
    a: Any,
    b: Any,
    *,
    metric: Metric = METRIC,
    order: float | None = None,
    ground: Ground = GROUND,
    tolerance: float = TOLERANCE,
    dim: int = DIM,
    allow_mixed: bool = False,
) -> Matching:
    """Return the `wasserstein` or `bottleneck` distance, and the pairs of bars that attain it.

    The pairs list each bar of `a` in turn, then the bars of `b` that go to the diagonal.
    """
    settings = as_metric(metric, order, ground, tolerance)
    distance, ends = _lamph.matching(comparable_pair(a, b, dim, allow_mixed), settings)
    return Matching(distance, np.array(ends, dtype=np.intp).reshape(-1, 2))


def pairwise(
    diagrams: Iterable[Any],
    others: Iterable[Any] | None = None,
    *,
    metric: Metric = METRIC,
    order: float | None = None,
    ground: Ground = GROUND,
    tolerance: float = TOLERANCE,
    dim: int | Sequence[int] = DIM,
    allow_mixed: bool = False,
    progress: bool = False,
    executor: Executor | None = None,
) -> Floats:
    """Return the `wasserstein` or `bottleneck` distances between all `diagrams`, in parallel.

    The matrix is square, unless `others` are given for its columns. Threads do the work, unless
    blocks of the matrix are to be sent to a `concurrent.futures` `executor`. Only the Wasserstein
    distance takes an `order`; the other arguments are as in `wasserstein`.
    """
    settings = as_metric(metric, order, ground, tolerance)
    columns: Dimensions | None = None
    if others is None:
        [rows] = comparable({"diagram": diagrams}, dim, allow_mixed)
    else:
        rows, columns = comparable({"query": diagrams, "diagram": others}, dim, allow_mixed)
    if executor is None:
        return with_bar(progress, partial(_lamph.pairwise, rows, columns, settings))
    return with_bar(progress, partial(_pairwise_on, executor, rows, columns, settings))


def _block(rows: Dimensions, columns: Dimensions | None, settings: _lamph.Metric) -> Floats:
    # Arrays that were sent to a worker may arrive unaligned.
    def aligned(dimensions: Dimensions) -> Dimensions:
        return [as_collection(bars, 0) for bars in dimensions]

    return _lamph.pairwise(aligned(rows), columns and aligned(columns), settings, None)


def _pairwise_on(
    executor: Executor,
    rows: Dimensions,
    columns: Dimensions | None,
    settings: _lamph.Metric,
    report: Report | None,
) -> Floats:
    # Bad bars are found here, where a message can give their place in the whole collection.
    nothing: Dimensions = [[] for _ in rows]
    _lamph.pairwise(rows, nothing, settings, None)
    _lamph.pairwise(nothing, columns or nothing, settings, None)
    across = columns or rows
    matrix = np.empty((len(rows[0]), len(across[0])))
    places = [
        (down, right)
        for down in blocks(len(matrix), 16)
        for right in blocks(matrix.shape[1], 16)
        if columns or right.start <= down.start
    ]
    tasks = [
        (
            [bars[down] for bars in rows],
            [bars[right] for bars in across] if columns or down != right else None,
            settings,
        )
        for down, right in places
    ]
    for (down, right), block in zip(places, gather(executor, _block, tasks, report)):
        matrix[down, right] = block
        if columns is None:
            matrix[right, down] = block.T
    return matrix


def nearest(
    queries: Iterable[Any],
    diagrams: Iterable[Any],
    k: int = 5,
    *,
    metric: Metric = METRIC,
    order: float | None = None,
    ground: Ground = GROUND,
    tolerance: float = TOLERANCE,
    dim: int | Sequence[int] = DIM,
    allow_mixed: bool = False,
) -> tuple[NDArray[np.intp], Floats]:
    """Return the indices and the distances of the `k` nearest `diagrams`, a row for each query.

    They are nearest first, and by index among equals: what sorting the rows of `pairwise` would
    give, without computing most of it.
    """
    settings = as_metric(metric, order, ground, tolerance)
    rows, columns = comparable({"query": queries, "diagram": diagrams}, dim, allow_mixed)
    indices, distances = _lamph.nearest(rows, columns, k, settings)
    return np.array(indices, dtype=np.intp).reshape(distances.shape), distances
