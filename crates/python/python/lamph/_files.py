"""Diagrams in the files and folders that the `lamph` command reads and writes."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping

from . import _lamph
from ._collections import as_collection
from ._defaults import DIM
from ._diagram import Diagram, assemble


def load(
    path: str | os.PathLike[str],
    *,
    dim: int = DIM,
    assume_max_dim: int | None = None,
    allow_mixed: bool = False,
) -> Diagram | dict[str, Diagram]:
    """Return the diagram in a file; for a folder or a file of several, a dictionary by name.

    It reads CSV, JSON, `.pers`, `.bin` and Ripser's output. Bars that have no dimension get `dim`.
    JSON, `.bin` and the files of a folder that lamph wrote keep their `settings`. A bare table of
    bars ends with its last bar's dimension, unless `assume_max_dim` vouches for a higher one.
    A folder with a record of only some of its files is refused, unless `allow_mixed`.
    """
    named, is_collection = _lamph.load(os.fspath(path), dim, assume_max_dim, bool(allow_mixed))
    if not is_collection:
        return assemble(named[0][1])
    diagrams: dict[str, Diagram] = {}
    for index, (name, answer) in enumerate(named):
        if name in diagrams:
            raise ValueError(f"{os.fspath(path)}: diagram {index} is the second called {name!r}")
        diagrams[name] = assemble(answer)
    return diagrams


def as_parts(diagram: Diagram) -> _lamph._Answer:
    """Return all that a diagram holds, as the extension takes it."""
    if not isinstance(diagram, Diagram):
        kind = type(diagram).__name__
        raise ValueError(f"a {kind} is not a Diagram; make one with Diagram.from_arrays")
    origins: list[list[_lamph._Origin]] = [
        [(birth, death, cycle.tolist()) for birth, death, cycle in generators]
        for generators in diagram.generators or []
    ]
    landmarks = None if diagram.landmarks is None else diagram.landmarks.tolist()
    return as_collection(list(diagram), 0), diagram._provenance, origins or None, landmarks


def save(
    diagrams: Diagram | Mapping[str, Diagram] | Iterable[Diagram], path: str | os.PathLike[str]
) -> None:
    """Write one diagram to a `.json`, `.bin`, `.csv` or `.pers` file; only JSON keeps everything.

    Several diagrams, named by a dictionary or else numbered, go to one `.json` or `.csv` file, or
    to a folder of CSV files with a record of their settings.
    """
    if isinstance(diagrams, Diagram):
        _lamph.save(os.fspath(path), as_parts(diagrams))
    elif isinstance(diagrams, Mapping):
        _lamph.save_all(os.fspath(path), [(str(name), as_parts(d)) for name, d in diagrams.items()])
    else:
        _lamph.save_all(os.fspath(path), [(None, as_parts(diagram)) for diagram in diagrams])
