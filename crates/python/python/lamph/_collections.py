"""Collections of diagrams, in the one form that the extension takes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from . import _lamph
from ._arrays import Floats, refuse_masked
from ._diagram import Diagram

#: For each dimension, the bars of each diagram.
Dimensions = list[list[Floats]]


def as_list(diagrams: Iterable[Any]) -> list[Any]:
    """Return the items of a collection, which may be a dictionary such as `load` gives."""
    if type(diagrams) is list:
        return diagrams
    if isinstance(diagrams, Diagram):
        raise ValueError("this is one diagram; give a list of diagrams, such as [diagram]")
    return list(diagrams.values() if isinstance(diagrams, Mapping) else diagrams)


def _is_whole(item: Any) -> bool:
    return isinstance(item, (list, tuple)) and bool(item) and np.ndim(item[0]) == 2


def _dimension(whole: Sequence[Any], dim: int, index: int) -> Any:
    if dim in range(len(whole)):
        return whole[dim]
    remedy = "choose one of those, or compute it with a higher max_dim"
    if isinstance(whole, Diagram) and whole._provenance is None:
        remedy += (
            ". If it was, and has no bars there, say so with assume_max_dim in load, "
            "or max_dim in from_pairs"
        )
    raise ValueError(
        f"dim = {dim!r}, but diagram {index} has dimensions 0 to {len(whole) - 1}; {remedy}"
    )


def as_collection(items: list[Any], dim: int) -> list[Floats]:
    """Return the bars of each diagram as a C-contiguous (k, 2) float64 array.

    A whole diagram, which is a `Diagram` or a list with an array for each dimension, gives its
    bars of dimension `dim`. If all are such arrays already, the result is `items` itself.
    """
    others = _lamph.needing_conversion(items)
    if not others:
        return items
    items = items.copy()
    for index in others:
        if _is_whole(items[index]):
            items[index] = _dimension(items[index], dim, index)
    for index in _lamph.needing_conversion(items):
        refuse_masked(items[index], f"diagram {index}")
        bars = np.array(items[index], dtype=np.float64, order="C")
        if bars.shape != (0,) and bars.shape[1:] != (2,):
            raise ValueError(
                f"diagram {index} has the shape {bars.shape}; give a list of diagrams, "
                "each with one (birth, death) row for a bar"
            )
        items[index] = bars.reshape(-1, 2)
    return items


def comparable(
    collections: Mapping[str, Iterable[Any]], dim: int | Sequence[int], allow_mixed: bool
) -> list[Dimensions]:
    """Return the bars of each collection in each dimension of `dim`, if they can be compared.

    The keys are what messages call the items of each collection.
    """
    dims = list(dim) if isinstance(dim, Iterable) else [dim]
    if not dims:
        raise ValueError(f"dim = {dim!r} names no dimension; give one such as 1, or (0, 1)")
    named = [(noun, as_list(diagrams)) for noun, diagrams in collections.items()]
    if len(dims) > 1:
        given = [item for _, items in named for item in items if len(item)]
        if len(set(map(_is_whole, given))) > 1:
            raise ValueError(f"dim = {dim!r} needs whole diagrams, and some are one array of bars")
    bars = [[as_collection(items, each) for each in dims] for _, items in named]
    _lamph.check(named, dims, bool(allow_mixed), [])
    return bars


def comparable_pair(a: Any, b: Any, dim: int, allow_mixed: bool) -> list[Floats]:
    """Return the bars of two diagrams as `comparable` does, at no cost for plain arrays."""
    pair = [a, b]
    bars = as_collection(pair, dim)
    if bars is not pair:
        _lamph.check([("diagram", pair)], [dim], bool(allow_mixed), [])
    return bars
