"""What a filtration is on one cloud: its complex, and its filter function.

Both pickle as the points and settings that they are made from, which always give the same again.
"""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _lamph
from ._arrays import Floats, as_rows
from ._defaults import FIELD, MAX_DIM
from ._diagram import Diagram, assemble
from ._filtrations import Choice, named
from ._points import Points, as_cloud, as_coordinates


class FlagComplex:
    """The filtered flag complex of `points`, by the Λ-filter unless told otherwise."""

    def __init__(
        self,
        points: ArrayLike,
        filtration: Choice = None,
        threshold: float | None = None,
    ) -> None:
        table = as_cloud(points, "points").copy()
        self._arguments = (Points(table), copy(filtration), threshold)
        self._built = _lamph.Built(table, {**named(filtration), "threshold": threshold})

    def __reduce__(self) -> tuple[Any, ...]:
        return FlagComplex, self._arguments

    def vertices(self) -> Floats:
        """Return the value at which each point enters."""
        return np.array(self._built.vertices())

    def edges(self) -> Floats:
        """Return a row (i, j, value) for each edge, in the order in which they enter."""
        return self._built.edges()

    def diagram(self, *, max_dim: int = MAX_DIM, field: int = FIELD) -> Diagram:
        """Return the persistence diagram."""
        return assemble(self._built.diagram(max_dim, field))


class FilterFunction:
    """The function on the space of `points` whose sublevel sets a filtration stands for.

    Call it on any points for its values there. It is low near the cloud.
    """

    def __init__(self, points: ArrayLike, filtration: Choice = None) -> None:
        table = as_cloud(points, "points").copy()
        self._arguments = (Points(table), copy(filtration))
        self._function = _lamph.Function(table, named(filtration))

    def __reduce__(self) -> tuple[Any, ...]:
        return FilterFunction, self._arguments

    def __call__(self, points: ArrayLike) -> Floats:
        return self._function.evaluate(as_coordinates(points, "points"))

    @property
    def extent(self) -> Floats:
        """The default (low, high) of each axis of a grid: the cloud's own, with a margin."""
        return np.array(self._function.extent())

    def grid(
        self, resolution: int | Sequence[int] = 100, extent: ArrayLike | None = None
    ) -> Floats:
        """Return the values on a grid that includes its ends: `[i, j]` is at the i-th x, j-th y.

        `diagram_from_image(values, vertices=True)` gives the persistence of the sublevel sets.
        """
        ends = self.extent if extent is None else as_rows(extent, "extent", ("low", "high"))
        shape = np.broadcast_to(resolution, len(ends)).tolist()
        axes = [(low, high, samples) for (low, high), samples in zip(ends, shape)]
        return self._function.on_grid(axes).reshape(shape)
