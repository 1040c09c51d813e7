"""Figures for papers and notebooks: the same as the command line draws, with no matplotlib.

A notebook shows a `Figure` inline; `save` writes it as SVG or PNG.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import as_floats, as_table
from ._collections import as_collection
from ._defaults import DIM
from ._filtrations import Choice, named
from ._lamph import Drawing, save_bytes
from ._points import as_cloud
from ._vectors import Vectorizer
from ._verdict import Verdict

__all__ = [
    "Figure",
    "barcode",
    "diagram",
    "distance_matrix",
    "filter_function",
    "groups",
    "mds",
    "points",
    "recall_curves",
    "summary",
]


class Figure:
    """A finished drawing, as the functions of this module return it."""

    def __init__(self, drawing: Drawing, title: str | None) -> None:
        self._drawing = drawing if title is None else drawing.with_title(title)

    def svg(self) -> str:
        """Return the figure as an SVG document."""
        return self._drawing.svg()

    def png(self) -> bytes:
        """Return the figure as a PNG file of 288 pixels an inch."""
        return self._drawing.png()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the figure to a file whose name ends in .svg or .png."""
        suffix = Path(path).suffix.lower()
        if suffix not in (".svg", ".png"):
            raise ValueError(f"figures are .svg or .png, so {os.fspath(path)!r} must end in one")
        save_bytes(os.fspath(path), self.png() if suffix == ".png" else self.svg().encode())

    def _repr_svg_(self) -> str:
        return self.svg()

    def __repr__(self) -> str:
        return "<lamph figure: write it with .save('figure.svg')>"


def _texts(names: Iterable[Any] | None) -> list[str]:
    return [] if names is None else [str(name) for name in names]


def _bars(bars: Any, dim: int, as_barcode: bool) -> Drawing:
    whole = isinstance(bars, (list, tuple)) and any(np.ndim(item) == 2 for item in bars)
    if not whole and dim not in range(100):
        raise ValueError(f"dim = {dim!r} is out of range; give a dimension from 0 to 99")
    return Drawing.bars(as_collection(list(bars) if whole else [[]] * dim + [bars], 0), as_barcode)


def diagram(bars: Any, *, dim: int = DIM, title: str | None = None) -> Figure:
    """Draw a whole diagram, or a (k, 2) array of bars of dimension `dim`, as points."""
    return Figure(_bars(bars, dim, False), title)


def barcode(bars: Any, *, dim: int = DIM, title: str | None = None) -> Figure:
    """Draw the 60 longest bars of each dimension as lines. `bars` is as in `diagram`."""
    return Figure(_bars(bars, dim, True), title)


def points(
    cloud: ArrayLike,
    labels: Iterable[Any] | None = None,
    *,
    outlines: Mapping[str, Sequence[int]] | None = None,
    axes: tuple[str, str] = ("x", "y"),
    title: str | None = None,
) -> Figure:
    """Draw the first two coordinates of a cloud, coloured by one of `labels` for each point.

    `outlines` names closed lines through the given rows, such as the cycles of loops.
    """
    lines = [(str(name), list(rows)) for name, rows in (outlines or {}).items()]
    if any(row < 0 for _, rows in lines for row in rows):
        raise ValueError("an outline has a negative row; count rows from 0")
    return Figure(
        Drawing.points(as_cloud(cloud, "cloud"), axes, _texts(labels), lines, None), title
    )


def filter_function(
    cloud: ArrayLike,
    filtration: Choice = None,
    *,
    axes: tuple[str, str] = ("x", "y"),
    title: str | None = None,
) -> Figure:
    """Draw points in the plane over a heat map of their filter function, by default Λ's."""
    function = named(filtration)
    return Figure(Drawing.points(as_cloud(cloud, "cloud"), axes, [], [], function), title)


def summary(vectorizer: Vectorizer, vector: ArrayLike, *, title: str | None = None) -> Figure:
    """Draw one row of features that a fitted `vectorizer` made, or a mean of such rows."""
    values = as_floats(vector, "vector").ravel().tolist()
    return Figure(Drawing.summary(vectorizer._model(), values), title)


def distance_matrix(
    distances: ArrayLike, names: Iterable[Any] | None = None, *, title: str | None = None
) -> Figure:
    """Draw a square matrix as colours. Neighbouring rows with the same name form a block."""
    return Figure(Drawing.distances(as_table(distances, "distances"), _texts(names), False), title)


def mds(
    distances: ArrayLike, labels: Iterable[Any] | None = None, *, title: str | None = None
) -> Figure:
    """Draw the items of a square matrix by classical multidimensional scaling."""
    return Figure(Drawing.distances(as_table(distances, "distances"), _texts(labels), True), title)


def groups(result: Verdict, *, title: str | None = None) -> Figure:
    """Draw what `compare` found: each group's curves in their bands, and a map of the clouds."""
    return Figure(Drawing.groups(result._stored), title)


def recall_curves(
    ks: Sequence[int], curves: Mapping[str, Sequence[float]], *, title: str | None = None
) -> Figure:
    """Draw Recall@k for each named summary: one value for each of `ks`."""
    return Figure(Drawing.recall(list(ks), [(k, list(v)) for k, v in curves.items()]), title)
