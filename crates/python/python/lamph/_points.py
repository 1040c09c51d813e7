"""What users pass as points, checked for what else it may be."""

from __future__ import annotations

from collections.abc import Iterable

from numpy.typing import ArrayLike

from . import _lamph
from ._arrays import Floats, Vouched, as_table


class Points(Vouched):
    """Says that the rows of a table are points, although it looks like a matrix of distances.

    It can be passed wherever points can.
    """


def as_coordinates(points: ArrayLike, name: str) -> Floats:
    """Return a row for each point, where nothing but points can be meant."""
    return as_table(points.values if isinstance(points, Points) else points, name)


def as_cloud(points: ArrayLike, name: str) -> Floats:
    """Return a row for each point, unless they are more likely a matrix of distances."""
    if isinstance(points, Points):
        return as_coordinates(points, name)
    table = as_table(points, name)
    rows, columns = table.shape
    if rows == columns and _lamph.resembles_distances(table):
        raise ValueError(
            f"{name} looks like a matrix of distances; if it is one, use diagram_from_matrix, or "
            "mds for coordinates; if its rows are points, pass it as lamph.Points(...)"
        )
    return table


def as_clouds(clouds: Iterable[ArrayLike]) -> list[Floats]:
    """Return each cloud as `as_cloud` does."""
    return [as_cloud(cloud, f"cloud {index}") for index, cloud in enumerate(clouds)]
