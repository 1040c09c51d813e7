"""Which loops are real, and where."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _lamph
from ._arrays import Floats, as_matrix, is_sparse
from ._defaults import DEFAULTS
from ._points import as_cloud
from ._progress import with_bar

LEVEL: float = DEFAULTS["loops"]["level"]
SEED: int = DEFAULTS["loops"]["seed"]


@dataclass(frozen=True, eq=False)
class Loop:
    """A loop that chance does not explain."""

    #: The lengths at which its wall closes and its hole is filled, in DTM with `k` neighbours.
    birth: float
    death: float
    #: The chance that points with no loop show one as clear; rounded up to one digit, and to 0.001.
    p_value: float
    #: Empty for a matrix.
    centre: Floats
    #: The outline: rows of the input, in turn around the loop.
    rows: NDArray[np.intp] = field(repr=False)
    k: int | None = None
    #: In the plane: the area within the outline, the points inside it, and how many there would be
    #: at the density around it, or given `others`, with the labels shuffled.
    area: float | None = None
    found: int | None = None
    expected: float | None = None
    #: How many of the `others` are inside it.
    others: int | None = None


class Loops(list[Loop]):
    """A list of loops, clearest first. `landmarks` is how many points were searched, if not all."""

    landmarks: int | None = None

    def __repr__(self) -> str:
        note = f" (from {self.landmarks} landmarks)" if self.landmarks else ""
        return super().__repr__() + note


def _assemble(found: list[dict[str, Any]], landmarks: int | None) -> Loops:
    result = Loops()
    for fields in found:
        fields.update(centre=np.array(fields["centre"]), rows=np.array(fields["rows"], np.intp))
        result.append(Loop(**fields))
    result.landmarks = landmarks
    return result


def loops(
    points: ArrayLike,
    others: ArrayLike | None = None,
    *,
    level: float = LEVEL,
    seed: int = SEED,
    landmarks: int | None = None,
    progress: bool = False,
) -> Loops:
    """Return the loops of `points` whose p-value is at most `level`, each once.

    With `others`, the cells of every other type in the same plane, a hole counts only if `points`
    are missing where those are present: a tear or bare glass does not.

    In the plane all points are searched. Otherwise at most `landmarks` (6,000) are, by `seed`.

    >>> angles = np.linspace(0, 2 * np.pi, 100, endpoint=False)
    >>> [ring] = loops(np.column_stack([np.cos(angles), np.sin(angles)]))
    >>> ring.p_value, round(ring.area, 1)
    (0.001, 3.1)
    """
    rest = None if others is None else as_cloud(others, "others")
    work = partial(_lamph.loops, as_cloud(points, "points"), rest, level, seed, landmarks)
    return _assemble(*with_bar(progress, work))


def loops_from_matrix(
    matrix: ArrayLike,
    *,
    level: float = LEVEL,
    seed: int = SEED,
    landmarks: int | None = None,
    progress: bool = False,
) -> Loops:
    """Return the `loops` of a matrix of distances, square or condensed as by `pdist`.

    They must behave as lengths: squared distances and `1 - np.corrcoef(X)` need a square root.
    """
    if is_sparse(matrix):
        raise ValueError(
            "loops needs a distance for every pair; fill a sparse matrix with "
            "scipy.sparse.csgraph.shortest_path"
        )
    work = partial(_lamph.loops_from_matrix, as_matrix(matrix), level, seed, landmarks)
    return _assemble(*with_bar(progress, work))
