"""Distances between the summaries of diagrams, and how well they keep neighbours."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import overload

import numpy as np
from numpy.typing import ArrayLike

from . import _lamph
from ._arrays import Floats, as_floats
from ._metric import GROUND, ORDER, Ground, as_metric
from ._vectors import Vectorizer


def _rows(values: ArrayLike, name: str) -> Floats:
    table = as_floats(values, name)
    if table.ndim != 2:
        raise ValueError(f"{name} has the shape {table.shape}; give a 2-D array, one row an item")
    return table


def _on_grid(
    arrays: list[Floats], vectorizer: Vectorizer | None, spacing: float | Sequence[float] | None
) -> tuple[list[Floats], _lamph.Fitted | tuple[list[int], list[float]]]:
    """Return each stack of grids with one row a grid, and where the values of a row lie."""
    tables = [array.reshape(*array.shape[:1], math.prod(array.shape[1:])) for array in arrays]
    if vectorizer is not None:
        if spacing is not None:
            raise ValueError("the vectorizer sets the spacing; leave out one of them")
        return tables, vectorizer._model()
    shapes = sorted({array.shape[1:] for array in arrays})
    if len(shapes) != 1 or len(shapes[0]) != 2:
        raise ValueError(
            f"the grids have the shape {' and '.join(map(str, shapes))}; give 2-D grids of one "
            "shape, or vectors with the fitted Histogram or PersistenceImage as vectorizer="
        )
    steps = np.asarray(1 if spacing is None else spacing, dtype=np.float64).ravel().tolist()
    if len(steps) not in (1, 2):
        raise ValueError(f"spacing = {spacing!r} does not fit; give a number, or one for each axis")
    return tables, (list(shapes[0][::-1]), [steps[-1], steps[0]])


def transport(
    a: ArrayLike,
    b: ArrayLike,
    *,
    vectorizer: Vectorizer | None = None,
    spacing: float | Sequence[float] | None = None,
    order: float = ORDER,
    ground: Ground = GROUND,
) -> float:
    """Return the exact cost of moving the mass of grid `a` into the shape of grid `b`.

    Give two vectors with the fitted `vectorizer` that made them, or two 2-D arrays whose cells are
    `spacing` apart (by default 1).

    For a `Histogram` the diagonal takes or gives any number of bars, so this is the `wasserstein`
    distance between the diagrams snapped to the grid. A `PersistenceImage` or a plain array is
    scaled to a total of 1, and the `order` is from 1 to 2; a grid of zeros is infinitely far from
    all but another such.
    """
    stacks = [as_floats(a, "a")[None], as_floats(b, "b")[None]]
    (first, second), cells = _on_grid(stacks, vectorizer, spacing)
    return _lamph.transport(first, second, cells, as_metric("wasserstein", order, ground, None))


def pairwise_transport(
    grids: ArrayLike,
    others: ArrayLike | None = None,
    *,
    vectorizer: Vectorizer | None = None,
    spacing: float | Sequence[float] | None = None,
    order: float = ORDER,
    ground: Ground = GROUND,
) -> Floats:
    """Return the `transport` costs between all `grids`, in parallel.

    The matrix is square, unless `others` are given for its columns.
    """
    stacks = [as_floats(grids, "grids")] + ([] if others is None else [as_floats(others, "others")])
    tables, cells = _on_grid(stacks, vectorizer, spacing)
    columns = None if others is None else tables[1]
    return _lamph.pairwise_transport(
        tables[0], columns, cells, as_metric("wasserstein", order, ground, None)
    )


def pairwise_lp(vectors: ArrayLike, others: ArrayLike | None = None, *, order: float = 2) -> Floats:
    """Return the Lp distances between the rows of `vectors`, for an `order` p from 1 to `inf`.

    The matrix is square, unless `others` are given for its columns.
    """
    columns = None if others is None else _rows(others, "others")
    return _lamph.pairwise_lp(_rows(vectors, "vectors"), columns, order)


@overload
def recall(truth: ArrayLike, estimate: ArrayLike, k: int = 10) -> float: ...
@overload
def recall(truth: ArrayLike, estimate: ArrayLike, k: Iterable[int]) -> list[float]: ...
def recall(
    truth: ArrayLike, estimate: ArrayLike, k: int | Iterable[int] = 10
) -> float | list[float]:
    """Return Recall@k of one square matrix of distances against another; for several k, a list.

    It is the mean share of each item's `k` nearest others under `estimate` that are among its `k`
    nearest under `truth`. Every item as near as the k-th true neighbour is a true neighbour, and
    items that tie for the last places under `estimate` share those places equally.
    """
    ks = list(k) if isinstance(k, Iterable) else [k]
    curve = _lamph.recall(_rows(truth, "truth"), _rows(estimate, "estimate"), ks)
    return curve if isinstance(k, Iterable) else curve[0]
