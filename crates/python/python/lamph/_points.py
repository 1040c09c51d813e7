"""What users pass as points, checked for what else it may be."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _lamph
from ._arrays import Floats, Vouched, as_table
from ._frames import coordinates, has_header


class Points(Vouched):
    """Says that the rows of a table are points, although it looks like a matrix of distances.

    It can be passed wherever points can.
    """


def as_coordinates(points: ArrayLike, name: str) -> Floats:
    """Return a row for each point, where nothing but points can be meant."""
    values = points.values if isinstance(points, Points) else points
    return coordinates(values, name) if has_header(values) else as_table(values, name)


def _refuse_distances(table: Floats, name: str) -> None:
    if _lamph.resembles_distances(table):
        raise ValueError(
            f"{name} looks like a matrix of distances; if it is one, use diagram_from_matrix, or "
            "loops_from_matrix, or mds for coordinates; if its rows are points, pass it as "
            "lamph.Points(...)"
        )


def _refuse_named_distances(frame: Any, name: str) -> None:
    rows, columns = frame.shape
    if rows == columns and all(dtype.kind in "biuf" for dtype in frame.dtypes):
        _refuse_distances(as_table(frame.astype(np.float64), name), name)


def as_cloud(points: ArrayLike, name: str) -> Floats:
    """Return a row for each point, unless they are more likely a matrix of distances."""
    if type(points) is np.ndarray:
        table = as_table(points, name)
    elif isinstance(points, Points):
        return as_coordinates(points, name)
    else:
        # A matrix with named rows and columns must not get a question about its columns.
        if has_header(points):
            _refuse_named_distances(points, name)
        table = as_coordinates(points, name)
    rows, columns = table.shape
    if rows == columns:
        _refuse_distances(table, name)
    return table


def as_clouds(clouds: Iterable[ArrayLike]) -> list[Floats]:
    """Return each cloud as `as_cloud` does."""
    return [as_cloud(cloud, f"cloud {index}") for index, cloud in enumerate(clouds)]
