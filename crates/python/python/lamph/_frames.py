"""The coordinates in a pandas data frame, chosen as the command line chooses them in a file."""

from __future__ import annotations

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _lamph
from ._arrays import Floats, as_table
from ._lamph import Kind

#: The rows that show what a column holds, where its type does not.
_SAMPLE = 100


def has_header(values: Any) -> bool:
    """Whether `values` is a data frame whose columns have names, and not just numbers."""
    # Whoever has a frame has imported pandas, which lamph does not depend on.
    pandas = sys.modules.get("pandas")
    if pandas is None or not isinstance(values, pandas.DataFrame):
        return False
    return values.columns.inferred_type not in ("integer", "empty")


def _kind(dtype: Any, sample: NDArray[Any]) -> Kind:
    if dtype.kind in "biu":
        return Kind.Integers
    if dtype.kind == "f":
        return Kind.Reals
    if dtype.name != "object":
        return Kind.Text
    try:
        numbers = sample.astype(np.float64)
    except (TypeError, ValueError):
        return Kind.Text
    return Kind.Integers if (numbers == numbers.round()).all() else Kind.Reals


def _kinds(frame: Any) -> list[Kind]:
    sample = frame.iloc[:_SAMPLE].to_numpy()
    empty = sys.modules["pandas"].isna(sample).all(axis=0) & (len(sample) > 0)
    return [
        Kind.Empty if is_empty else _kind(dtype, column)
        for dtype, column, is_empty in zip(frame.dtypes, sample.T, empty)
    ]


def coordinates(frame: Any, name: str) -> Floats:
    """Return the columns of a frame with a header that are coordinates, or ask which are."""
    columns = list(zip(map(str, frame.columns), _kinds(frame)))
    lows, highs = map(list, zip(*_lamph.coordinate_columns(name, columns)))
    if lows != highs:
        low, high = (as_table(frame.iloc[:, ends], name) for ends in (lows, highs))
        return (low + high) / 2
    # Taking columns out of a frame costs more than the diagram of a small cloud.
    is_whole = lows == list(range(len(columns)))
    return as_table(frame if is_whole else frame.iloc[:, lows], name)
