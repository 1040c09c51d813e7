"""Whether groups of clouds differ."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from functools import partial
from typing import Any

from . import _lamph
from ._arrays import Floats
from ._compute import diagrams
from ._defaults import DEFAULTS, MAX_DIM
from ._diagram import Diagram
from ._files import as_parts
from ._filtrations import Choice, named
from ._points import Points, as_cloud
from ._progress import with_bar
from ._verdict import Verdict

_DEFAULTS = DEFAULTS["compare"]


def _aligned(values: Any, names: list[Any], by_name: bool, what: str) -> list[Any]:
    """Return a value for each cloud: by name if both sides have names, and otherwise in order."""
    if isinstance(values, str):
        raise ValueError(f"{what} is one text; give one for each cloud")
    if isinstance(values, Mapping) or (by_name and hasattr(values, "keys")):
        for name in names:
            if name not in values:
                raise ValueError(f"{what} has nothing for the cloud {name!r}; add it")
        return [values[name] for name in names]
    listed = list(values)
    if len(listed) != len(names):
        raise ValueError(f"there are {len(listed)} {what} for {len(names)} clouds; give one each")
    return listed


def _texts(values: list[Any], what: str) -> tuple[list[str], dict[str, Any]]:
    """Return the text of each value, which is empty for a missing one; and the way back."""
    firsts: dict[Any, str] = {}
    for value in values:
        # NaN, NaT and pandas' NA do not plainly equal themselves.
        is_missing = value is None or str(value == value) != "True"
        firsts.setdefault(value, "" if is_missing else str(value))
    back = {text: value for value, text in firsts.items() if text}
    if len(back) < sum(map(bool, firsts.values())):
        raise ValueError(f"some {what} differ only in type, as 1 and '1' do; give all one type")
    return [firsts[value] for value in values], back


def _resembles_bars(table: Floats) -> bool:
    """Whether the rows lie above the diagonal as bars do: longest first, or some close to it."""
    if table.shape[1] != 2 or not len(table):
        return False
    lengths = table[:, 1] - table[:, 0]
    is_longest_first = (lengths[:-1] >= lengths[1:]).all()
    return bool(lengths.min() > 0 and (is_longest_first or lengths.min() < lengths.max() / 10))


def compare(
    clouds: Iterable[Any] | Mapping[Any, Any],
    labels: Iterable[Any] | Mapping[Any, Any],
    units: Iterable[Any] | Mapping[Any, Any] | None = None,
    *,
    filtration: Choice = None,
    max_dim: int = MAX_DIM,
    size: int | None = None,
    repeats: int = _DEFAULTS["repeats"],
    permutations: int = _DEFAULTS["permutations"],
    seed: int = _DEFAULTS["seed"],
    allow_unequal_sizes: bool = False,
    allow_mixed: bool = False,
    progress: bool = False,
    executor: Executor | None = None,
) -> Verdict:
    """Test whether the groups that `labels` make of `clouds` differ in more than their size.

    Each cloud is thinned `repeats` times to `size` points: by default the size of the smallest that
    is no outlier, up to 1,000. Where several clouds are from one patient, `units` must say so.
    The clouds may be a dictionary; labels and units are then looked up by name, if they have names.

    Ready `Diagram`s will do too, unless the sizes of their clouds differ between the groups. An
    `executor` computes the diagrams as it does for `diagrams`.

    >>> import numpy as np
    >>> random = np.random.default_rng(0)
    >>> clouds = [random.random((n, 2)) for n in [100] * 8 + [900] * 8]
    >>> result = compare(clouds, ["few"] * 8 + ["many"] * 8)
    >>> result.size, result.p_value > 0.05
    (100, True)
    """
    by_name = isinstance(clouds, Mapping)
    items = list(clouds.values() if isinstance(clouds, Mapping) else clouds)
    names = list(clouds if by_name else range(len(items)))
    name_texts, name_of = _texts(names, "names")
    if not by_name:
        name_texts = [f"cloud {name}" for name in names]
        name_of = dict(zip(name_texts, names))
    label_texts, label_of = _texts(_aligned(labels, names, by_name, "labels"), "labels")
    unit_texts: list[Any] = [None] * len(items)
    if units is not None:
        unit_texts = _texts(_aligned(units, names, by_name, "units"), "units")[0]
    options = {"size": size, "repeats": repeats, "permutations": permutations, "seed": seed}
    options.update(allow_unequal_sizes=bool(allow_unequal_sizes), allow_mixed=bool(allow_mixed))
    settings = {**named(filtration), "max_dim": max_dim}
    request = list(zip(name_texts, label_texts, unit_texts)), settings, options

    if any(isinstance(item, Diagram) for item in items):
        if filtration is not None or executor is not None:
            raise ValueError("filtration and executor do not apply to diagrams that are ready")
        work = partial(_lamph.compare_diagrams, list(map(as_parts, items)), request)
    else:
        tables = [as_cloud(item, name) for item, name in zip(items, name_texts)]
        is_vouched = any(isinstance(item, Points) for item in items)
        if tables and not is_vouched and all(map(_resembles_bars, tables)):
            raise ValueError(
                "these look like arrays of bars; give whole Diagrams, or if their rows are points, "
                "pass each as lamph.Points(...)"
            )
        ready = None
        if executor is not None:
            thinned = _lamph.thin(tables, request)
            found = diagrams(
                map(Points, thinned),
                filtration,
                max_dim=max_dim,
                progress=progress,
                executor=executor,
            )
            ready = list(map(as_parts, found))
        work = partial(_lamph.compare, tables, request, ready)
    stored, text, has_too_few = with_bar(progress, work)
    if has_too_few:
        warnings.warn(text.splitlines()[0], stacklevel=2)
    return Verdict(stored, text, label_of, name_of)
