"""From explicit complexes to diagrams."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _lamph
from ._arrays import Floats, as_floats
from ._defaults import FIELD, MAX_DIM
from ._diagram import Diagram, assemble
from ._progress import with_bar


def _is_block(item: Any) -> bool:
    return getattr(item, "ndim", 1) == 2


def _flatten(simplices: Iterable[Any]) -> tuple[Floats, Floats]:
    """Return the vertices end to end, and how many each simplex has."""
    items: list[Any] = [simplices] if _is_block(simplices) else list(simplices)
    if items and _is_block(items[0]):
        blocks = [as_floats(block, "an array of simplices") for block in items]
        if all(map(_is_block, blocks)):
            counts, sizes = np.transpose([block.shape for block in blocks])
            vertices = np.concatenate([block.ravel() for block in blocks])
            return vertices, np.repeat(sizes.astype(np.float64), counts)
    try:
        # NumPy would read each character of a text as a number.
        if not {str, bytes}.isdisjoint(map(type, items)):
            raise TypeError
        lengths = np.fromiter(map(len, items), np.float64, len(items))
        return np.fromiter(chain.from_iterable(items), np.float64, int(lengths.sum())), lengths
    except (TypeError, ValueError) as error:
        raise ValueError(
            "each simplex must be a list of numbered vertices, such as [0] or [0, 1]; "
            "or give only 2-D arrays, with a simplex a row"
        ) from error


def diagram_from_complex(
    simplices: Iterable[Any],
    values: ArrayLike,
    *,
    max_dim: int = MAX_DIM,
    threshold: float | None = None,
    field: int = FIELD,
    progress: bool = False,
) -> Diagram:
    """Return the `diagram` of the complex whose `simplices` enter at the given `values`.

    Each simplex is a list of vertices, which are whole numbers from 0. They may come in any order,
    but every face must be there, with a value no greater. In place of the lists, give 2-D arrays
    with a simplex a row, such as a mesh's `[vertices[:, None], edges, triangles]`.
    """
    vertices, lengths = _flatten(simplices)
    numbers = as_floats(values, "values")
    if numbers.shape != lengths.shape:
        raise ValueError(
            f"there are {len(lengths)} simplices, but values has the shape {numbers.shape}; "
            "give one value for each simplex"
        )
    settings = {"max_dim": max_dim, "threshold": threshold, "field": field}
    job = partial(_lamph.compute_complex, vertices, lengths, numbers, settings)
    return assemble(with_bar(progress, job))
