"""From points, matrices and edge lists to diagrams."""

from __future__ import annotations

from collections.abc import Iterable
from concurrent.futures import Executor
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _lamph
from ._arrays import Floats, as_floats, as_matrix, as_rows, is_sparse
from ._defaults import FIELD, MAX_DIM
from ._diagram import Diagram, assemble
from ._executor import blocks, gather
from ._filtrations import Choice, named
from ._lamph import Holds
from ._points import as_cloud, as_clouds
from ._progress import Report, with_bar


def compute(
    holds: Holds,
    array: Floats,
    settings: dict[str, Any],
    progress: bool,
    vertices: ArrayLike | None = None,
    n: int | None = None,
) -> Diagram:
    """Return the diagram of any input. `n` is the number of vertices of a graph."""
    values = None if vertices is None else as_floats(vertices, "vertices").ravel().tolist()
    if not progress:
        return assemble(_lamph.compute(holds, array, settings, values, n, None))
    return assemble(with_bar(True, partial(_lamph.compute, holds, array, settings, values, n)))


def _settings(
    filtration: Choice,
    max_dim: int,
    threshold: float | None,
    field: int,
    generators: bool,
    landmarks: int | None = None,
    subsample: int | None = None,
) -> dict[str, Any]:
    settings = named(filtration)
    settings["max_dim"] = max_dim
    settings["threshold"] = threshold
    settings["field"] = field
    settings["generators"] = True if generators else None
    settings["landmarks"] = landmarks
    settings["subsample"] = subsample
    return settings


def diagram(
    points: ArrayLike,
    filtration: Choice = None,
    *,
    max_dim: int = MAX_DIM,
    threshold: float | None = None,
    field: int = FIELD,
    landmarks: int | None = None,
    subsample: int | None = None,
    generators: bool = False,
    progress: bool = False,
) -> Diagram:
    """Return the persistence diagram of `points`, one a row, by the Λ-filter unless told otherwise.

    Dimensions run from 0 to `max_dim`, over the integers modulo the prime `field`. Nothing
    beyond `threshold` enters, and what lives there has an infinite death. With `generators`,
    the diagram also tells the rows behind each bar. `progress` shows a bar.

    A cloud that is too large can be reduced to so many `landmarks`; the diagram then tells
    which, and how far it can be from the exact one. To set clouds of unlike size side by side,
    `subsample` keeps at most so many points, at random.

    A table that looks like a matrix of distances is refused, unless it is wrapped in `Points`.
    Of a data frame with named columns, only the coordinates are used, such as `x` and `y`.
    """
    settings = _settings(filtration, max_dim, threshold, field, generators, landmarks, subsample)
    return compute(Holds.Points, as_cloud(points, "points"), settings, progress)


def _block(
    tables: list[Floats], first: int, settings: dict[str, Any], report: Report | None = None
) -> list[Diagram]:
    # Arrays that were sent to a worker may arrive unaligned.
    tables = [as_floats(table, "a cloud") for table in tables]
    return list(map(assemble, _lamph.batch(Holds.Points, tables, first, settings, report)))


def diagrams(
    clouds: Iterable[ArrayLike],
    filtration: Choice = None,
    *,
    max_dim: int = MAX_DIM,
    threshold: float | None = None,
    field: int = FIELD,
    landmarks: int | None = None,
    subsample: int | None = None,
    generators: bool = False,
    progress: bool = False,
    executor: Executor | None = None,
) -> list[Diagram]:
    """Return the `diagram` of each cloud, computed in parallel.

    Threads do the work, unless blocks of clouds are to be sent to a `concurrent.futures`
    `executor`, such as a Dask client's.
    """
    tables = as_clouds(clouds)
    settings = _settings(filtration, max_dim, threshold, field, generators, landmarks, subsample)
    if executor is None:
        return with_bar(progress, partial(_block, tables, 0, settings))
    tasks = [(tables[block], block.start, settings) for block in blocks(len(tables), 128)]
    parts = with_bar(progress, partial(gather, executor, _block, tasks))
    return [one for part in parts for one in part]


def _sparse_edges(matrix: Any) -> Floats:
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"the sparse matrix is not square: its shape is {matrix.shape}")
    if matrix.format in ("bsr", "dia"):
        raise ValueError(
            f"the {matrix.format} format pads with zeros, which would be edges; "
            "convert with tocsr(), and eliminate_zeros() if they are none"
        )
    if not getattr(matrix, "has_canonical_format", True):
        # To SciPy, entries in one place are their sum. CSR adds them up without a sort of the
        # whole, but takes memory for each row.
        matrix = matrix.tocsr(copy=True) if matrix.nnz >= matrix.shape[0] else matrix.copy()
        matrix.sum_duplicates()
    entries = matrix.tocoo()
    return np.column_stack([entries.row, entries.col, as_floats(entries.data, "the matrix")])


def diagram_from_matrix(
    matrix: ArrayLike,
    filtration: Choice = None,
    *,
    vertices: ArrayLike | None = None,
    max_dim: int = MAX_DIM,
    threshold: float | None = None,
    field: int = FIELD,
    generators: bool = False,
    progress: bool = False,
) -> Diagram:
    """Return the `diagram` of a symmetric matrix with a zero diagonal; `inf` is a missing edge.

    It may be square, perhaps with only one triangle filled and the other 0 or NaN; condensed as by
    `pdist`; or a SciPy sparse matrix, whose stored entries (zeros too) are the edges, and whose
    duplicates are summed. A dense one is judged up to rounding, so `1 - np.corrcoef(X)` will do.

    Its values are used as given unless a filtration is named. The vertices enter at the values
    `vertices`, or else at 0.
    """
    settings = _settings(filtration, max_dim, threshold, field, generators)
    if is_sparse(matrix):
        edges = _sparse_edges(matrix)
        return compute(Holds.Edges, edges, settings, progress, vertices, np.shape(matrix)[0])
    return compute(Holds.Matrix, as_matrix(matrix), settings, progress, vertices)


def diagram_from_edges(
    n: int,
    edges: ArrayLike,
    filtration: Choice = None,
    *,
    vertices: ArrayLike | None = None,
    max_dim: int = MAX_DIM,
    threshold: float | None = None,
    field: int = FIELD,
    generators: bool = False,
    progress: bool = False,
) -> Diagram:
    """Return the `diagram` of the graph on `n` vertices whose `edges` are rows (i, j, value).

    `edges` may also be a SciPy sparse matrix. Pairs that are not listed never connect, and time
    and memory follow the edges. The other arguments are as in `diagram_from_matrix`.
    """
    rows = (
        _sparse_edges(edges) if is_sparse(edges) else as_rows(edges, "edges", ("i", "j", "value"))
    )
    settings = _settings(filtration, max_dim, threshold, field, generators)
    return compute(Holds.Edges, rows, settings, progress, vertices, n)


def dissimilarity(points: ArrayLike, filtration: Choice = None) -> Floats:
    """Return the n x n edge values of a filtration (by default Λ), with a zero diagonal."""
    return _lamph.dissimilarity(as_cloud(points, "points"), named(filtration))
