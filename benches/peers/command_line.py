"""The `lamph` command, as whole processes that start, read files and write files."""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import redzed_tda
from scipy.linalg import eigh

import distances
import inputs
import lamph
import rivals
from harness import Job
from inputs import Floats

ROOT = Path(__file__).resolve().parents[2]


def _build() -> str:
    """Build the binary as users get it, and return its path."""
    command = ["cargo", "build", "--release", "--package=lamph-cli", "--message-format=json"]
    lines = subprocess.run(command, cwd=ROOT, check=True, capture_output=True).stdout.splitlines()
    return str(next(filter(None, (json.loads(line).get("executable") for line in lines))))


def _run(binary: str, *arguments: object, check: bool = True) -> subprocess.CompletedProcess[str]:
    command = [binary, "--quiet", f"--threads={lamph.get_threads()}", *map(str, arguments)]
    return subprocess.run(command, check=check, capture_output=True, text=True)


def _cells_to_map(binary: str, data: Path, scratch: Path) -> Job:
    # The peer is handed our draws, untimed, so that the answers can be compared. It runs in this
    # process, writes no files and draws no figure.
    seeds = [lamph.Lambda().fit(points).seeds for points in inputs.cells(data)]

    def ours() -> Path:
        matrix = scratch / "distances.csv"
        _run(binary, "diagram", data / "cells", "-o", scratch / "diagrams")
        _run(binary, "distance", scratch / "diagrams", "-o", matrix)
        _run(binary, "plot", matrix, "--kind=mds", "-o", scratch / "map.svg")
        return matrix

    def peer() -> Floats:
        built = map(rivals.hard_lambda, inputs.cells(data), seeds)
        bars = [np.asarray(redzed_tda.rips(values)[1], dtype=np.float64) for values in built]
        n = len(bars)
        matrix = np.zeros((n, n))
        for i, j in combinations(range(n), 2):
            matrix[i, j] = matrix[j, i] = distances._scipy(bars[i], bars[j], 1)
        centring = np.eye(n) - 1 / n
        eigh(-0.5 * centring @ matrix**2 @ centring, subset_by_index=[n - 2, n - 1])
        return matrix

    return Job(
        "Cells to diagrams, W1 and an MDS figure, three commands",
        ours,
        {"NumPy, RedZeD and SciPy": peer},
        lambda path, matrix: bool(np.allclose(pd.read_csv(path, index_col=0), matrix, rtol=1e-4)),
        10,
        in_process=False,
    )


def _reading(binary: str, scratch: Path) -> Iterator[Job]:
    random, n = np.random.default_rng(0), 1_000_000
    exact = pd.DataFrame(random.uniform(0, 1e4, (n, 2)), columns=["x", "y"])
    # A last coordinate of NaN stops the command when it has read them all, and it names that line.
    exact.loc[n - 1, "y"] = np.nan
    markers = {name: random.integers(0, 2, n) for name in "abcd"}
    slide = exact.round(2).assign(**markers, kind=random.choice(["CD8", "CD68", "FoxP3"], n))
    forms: list[tuple[str, Any, dict[str, Any]]] = [
        ("17 digits", exact, {}),
        ("2 decimals", exact.round(2), {}),
        ("decimal commas", exact.round(2), {"sep": ";", "decimal": ","}),
        ("2 of 7 columns", slide, {}),
    ]
    for name, table, dialect in forms:
        path = scratch / "table.csv"
        table.to_csv(path, index=False, na_rep="NaN", **dialect)
        yield Job(
            f"Reading a million rows, {name}",
            partial(_run, binary, "diagram", path, check=False),
            {"pandas, in process": partial(pd.read_csv, path, usecols=["x", "y"], **dialect)},
            lambda run, frame: f"line {len(frame) + 1}:" in run.stderr,
            0.5,
            in_process=False,
        )


def jobs(data: Path | None) -> Iterator[Job]:
    """Yield the rows."""
    binary = _build()
    yield Job(
        "The whole process of lamph diagram, two rings",
        partial(_run, binary, "diagram", ROOT / "fixtures" / "two-rings.csv"),
        {"Starting Python and NumPy": partial(subprocess.run, [sys.executable, "-cimport numpy"])},
        lambda run, python: "\n1," in run.stdout and python.returncode == 0,
        1,
        in_process=False,
    )
    with tempfile.TemporaryDirectory() as scratch:
        yield from _reading(binary, Path(scratch))
        if data is not None:
            yield _cells_to_map(binary, data, Path(scratch))
