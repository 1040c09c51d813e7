"""The diagram type."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _lamph
from ._arrays import Floats, as_rows


class Generator(NamedTuple):
    """Where a bar comes from, in rows of the input."""

    #: The simplex whose value is the birth. Except for `Alpha` it is an edge, or in dimension 0
    #: one vertex twice.
    birth: tuple[int, ...]
    #: Likewise for the death; None if the class never dies.
    death: tuple[int, ...] | None
    #: For a loop, the rows of a short cycle around it, in turn. For a cavity of `Alpha`, the rows
    #: that line it. Otherwise empty.
    cycle: NDArray[np.intp]


class Diagram(tuple[Floats, ...]):
    """A persistence diagram: `d[k]` holds the (birth, death) rows of dimension k, longest first.

    `list(d)` is the list of arrays that persim and GUDHI take. If it was computed with
    `generators=True`, `d.generators[k][i]` is the `Generator` of the bar `d[k][i]`. If it was
    computed from `landmarks`, those are their rows, and `error_bound` bounds its bottleneck
    distance to the exact diagram, for the filtrations that have a bound.

    `settings` says how it was made. Two diagrams are `==` if they have the same bars.
    """

    generators: list[list[Generator]] | None = None
    landmarks: NDArray[np.intp] | None = None
    _provenance: _lamph.Provenance | None = None

    @property
    def settings(self) -> dict[str, Any] | None:
        """The settings as they came out, and the kind and size of the input, as files hold them.

        It is None for bars that come from elsewhere.
        """
        return None if self._provenance is None else self._provenance.settings()

    # Not a plain property, since pickles of format version 1 hold it as an attribute.
    @cached_property
    def error_bound(self) -> float | None:
        """With landmarks, a bound on the bottleneck distance to the exact diagram, if any."""
        return None if self._provenance is None else self._provenance.error_bound()

    def to_frame(self) -> Any:
        """Return a pandas data frame with a row (dim, birth, death) for each bar."""
        import pandas

        births, deaths = np.concatenate(self).T
        dims = np.repeat(np.arange(len(self)), [len(bars) for bars in self])
        return pandas.DataFrame({"dim": dims, "birth": births, "death": deaths})

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, (tuple, list)):
            return NotImplemented
        surplus = [*self[len(other) :], *other[len(self) :]]
        return all(map(np.array_equal, self, other)) and not any(map(np.size, surplus))

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = None  # type: ignore[assignment]

    @classmethod
    def from_arrays(cls, dimensions: Iterable[ArrayLike]) -> Diagram:
        """Return the diagram with an array of bars for each dimension, as ripser.py gives them."""
        tables = [as_rows(bars, "a dimension", ("birth", "death")) for bars in dimensions]
        return cls(_lamph.sorted_bars(tables))

    @classmethod
    def from_pairs(
        cls, pairs: Iterable[tuple[int, tuple[float, float]]], max_dim: int | None = None
    ) -> Diagram:
        """Return the diagram of (dimension, (birth, death)) pairs, as GUDHI gives them.

        Pairs cannot show an empty dimension above their last bar, so give the `max_dim` that they
        were computed to. Any above it are left out.
        """
        if max_dim is not None and max_dim not in range(256):
            raise ValueError(f"max_dim = {max_dim!r} is no dimension; give one such as 1")
        bars: dict[int, list[tuple[float, float]]] = {0: []}
        for dim, bar in pairs:
            if dim not in range(256):
                raise ValueError(f"{dim!r} is no dimension; give pairs (dim, (birth, death))")
            bars.setdefault(int(dim), []).append(bar)
        top = max(bars) if max_dim is None else int(max_dim)
        return cls.from_arrays(bars.get(dim, []) for dim in range(top + 1))

    def __repr__(self) -> str:
        def describe(dim: int, bars: Floats) -> str:
            count = f"H{dim}: {len(bars)} bar{'' if len(bars) == 1 else 's'}"
            longest = " ".join(f"[{birth:.4g}, {death:.4g})" for birth, death in bars[:3])
            return f"{count} {longest}{' ...' if len(bars) > 3 else ''}".rstrip()

        return f"Diagram({'; '.join(describe(dim, bars) for dim, bars in enumerate(self))})"


def assemble(answer: _lamph._Answer) -> Diagram:
    """Return the diagram of one of the extension's answers."""
    bars, provenance, origins, landmarks = answer
    diagram = Diagram(bars)
    diagram._provenance = provenance
    if landmarks is not None:
        diagram.landmarks = np.array(landmarks, dtype=np.intp)
    if origins is not None:
        diagram.generators = [
            [
                Generator(tuple(birth), tuple(death) if death else None, np.array(cycle, np.intp))
                for birth, death, cycle in rows
            ]
            for rows in origins
        ]
    return diagram
