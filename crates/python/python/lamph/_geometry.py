"""Plain geometry."""

from __future__ import annotations

from numpy.typing import ArrayLike

from . import _lamph
from ._arrays import Floats, as_table
from ._points import as_cloud


def hausdorff(a: ArrayLike, b: ArrayLike) -> float:
    """Return the farthest that a point of either cloud is from the other cloud."""
    return _lamph.hausdorff(as_cloud(a, "a"), as_cloud(b, "b"))


def mds(matrix: ArrayLike, dim: int = 2) -> Floats:
    """Return `dim` coordinates for each row of a distance matrix, by classical scaling."""
    return _lamph.mds(as_table(matrix, "the matrix"), dim).T
