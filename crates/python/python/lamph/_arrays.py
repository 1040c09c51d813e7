"""Whatever users pass as an array, in the one layout that the extension takes."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Floats = NDArray[np.float64]


class Vouched:
    """The base of the wrappers by which a caller says what an array is, when it looks otherwise."""

    def __init__(self, values: ArrayLike) -> None:
        self.values = values

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.values, dtype) if copy else np.asarray(self.values, dtype)


def is_sparse(values: object) -> bool:
    """Whether `values` is a SciPy sparse matrix, without importing SciPy."""
    return type(values).__module__.startswith("scipy.sparse")


def mask_of(values: object) -> NDArray[np.bool_] | None:
    """Return which entries are masked, if any are, in a masked array or a list of its rows."""
    first = values[0] if isinstance(values, (list, tuple)) and values else values
    if not isinstance(first, np.ma.MaskedArray):
        return None
    mask = np.ma.getmaskarray(np.ma.array(values))
    return mask if mask.any() else None


def refuse_masked(values: object, name: str) -> None:
    """Raise if any entry is masked, since NumPy's conversions would drop the mask."""
    if (mask := mask_of(values)) is not None:
        row = np.atleast_1d(mask).nonzero()[0][0]
        raise ValueError(
            f"{name} has a masked entry in row {row}; leave out what is masked, or give it a "
            "value with filled(), such as inf for a missing edge"
        )


def _ragged(rows: Any) -> str | None:
    """Name the first row of a list whose length differs, which NumPy's own message does not."""
    lengths = [np.size(row) for row in rows] if isinstance(rows, (list, tuple)) else []
    for index, length in enumerate(lengths):
        if length != lengths[0]:
            return f"row {index} has length {length} instead of {lengths[0]}"
    return None


def as_floats(values: ArrayLike, name: str) -> Floats:
    """Return `values` as an aligned, C-contiguous float64 array, copying only if it must."""
    array: Any = values
    if type(array) is not np.ndarray:
        if is_sparse(array):
            raise ValueError(f"{name} is sparse; use diagram_from_matrix, or its toarray()")
        refuse_masked(array, name)
    try:
        array = np.asarray(array)
        if array.dtype.kind in "cmM":
            raise TypeError(f"its type is {array.dtype}")
        floats: Floats = np.asarray(array, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        cause = _ragged(values) or error
        raise ValueError(f"{name} is not a table of real numbers: {cause}") from None
    return floats if floats.flags.aligned else floats.copy()


def as_table(values: ArrayLike, name: str) -> Floats:
    """Return `values` as `as_floats` does, and check that it has two axes."""
    table = as_floats(values, name)
    if table.ndim != 2:
        remedy = "give a 2-D array with one row a point; for points on a line, reshape(-1, 1)"
        raise ValueError(f"{name} has the shape {table.shape}; {remedy}")
    return table


def as_matrix(matrix: ArrayLike) -> Floats:
    """Return distances as a table, or condensed as they came."""
    values = as_floats(matrix, "the matrix")
    return values if values.ndim == 1 else as_table(values, "the matrix")


def as_rows(values: ArrayLike, name: str, columns: tuple[str, ...]) -> Floats:
    """Return a table with the given columns, and perhaps no rows."""
    table = as_floats(values, name)
    if table.shape != (0,) and table.shape[1:] != (len(columns),):
        raise ValueError(f"{name} has the shape {table.shape}; give rows ({', '.join(columns)})")
    return table.reshape(-1, len(columns))


def as_pair(counts: Any) -> list[Any]:
    """Return the count for each of two axes, which one number may give for both."""
    return list(counts) if np.ndim(counts) else [counts, counts]
