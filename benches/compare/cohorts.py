"""Random cohorts of clouds, with and without a difference between their groups."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.spatial import KDTree

Floats = NDArray[np.float64]
#: Draws about so many points.
Process = Callable[[Generator, int], Floats]


@dataclass
class Cohort:
    """Clouds, the group of each, and perhaps the patient."""

    clouds: list[Floats]
    labels: list[str]
    units: list[str] | None = None


Kind = Callable[[Generator], Cohort]


def uniform(random: Generator, n: int) -> Floats:
    """Return points in the unit square."""
    return random.random((n, 2))


def clustered(random: Generator, n: int, sigma: float = 0.03, share: float = 1) -> Floats:
    """Return points of which a share lie around 30 centres."""
    around = random.normal(random.random((30, 2))[random.integers(30, size=n)], sigma)
    return np.where(random.random((n, 1)) < share, around, uniform(random, n))


def holed(random: Generator, n: int, radius: float = 0.17) -> Floats:
    """Return uniform points with one hole."""
    points = uniform(random, n)
    centre = random.uniform(0.35, 0.65, 2)
    return np.asarray(points[np.linalg.norm(points - centre, axis=1) > radius])


def spaced(random: Generator, n: int) -> Floats:
    """Return points that keep apart."""
    points = uniform(random, n)
    return np.delete(points, KDTree(points).query_pairs(0.012, output_type="ndarray")[:, 1], axis=0)


def graded(random: Generator, n: int) -> Floats:
    """Return points that are denser on one side."""
    return np.asarray(uniform(random, n) ** [0.55, 1])


def rings(random: Generator, n: int, count: int) -> Floats:
    """Return rings in a row, in twice as much noise."""
    angles = random.uniform(0, 2 * np.pi, n // 3)
    centres = (random.integers(count, size=len(angles)) + 0.5) / count
    on = np.column_stack([centres + 0.14 * np.cos(angles), 0.5 + 0.14 * np.sin(angles)])
    return np.vstack([random.normal(on, 0.02), uniform(random, n - len(on))])


def two_groups(
    random: Generator, a: Process, b: Process, counts: tuple[int, int] = (12, 12)
) -> Cohort:
    """Return a group of 300 to 600 points a cloud, and one of 600 to 1,500."""
    first = [a(random, int(random.integers(300, 600))) for _ in range(counts[0])]
    second = [b(random, int(random.integers(600, 1500))) for _ in range(counts[1])]
    return Cohort(first + second, ["a"] * counts[0] + ["b"] * counts[1])


def cells(data: Path) -> Cohort:
    """Return the real regions, by cell type."""
    paths = sorted(data.glob("cells/*/*.csv"))
    clouds = [np.loadtxt(path, delimiter=",", skiprows=1) for path in paths]
    return Cohort(clouds, [path.parent.name for path in paths])


def some_of(whole: Cohort, types: tuple[str, str], random: Generator) -> Cohort:
    """Return 12 regions of each of two types, of 400 cells or more."""
    is_large = np.array([len(cloud) >= 400 for cloud in whole.clouds])
    among = [np.flatnonzero(is_large & (np.array(whole.labels) == name)) for name in types]
    chosen = np.concatenate([random.choice(rows, 12, replace=False) for rows in among])
    return Cohort([whole.clouds[at] for at in chosen], [whole.labels[at] for at in chosen])


def differing(data: Path | None) -> dict[str, Kind]:
    """Return kinds of cohort whose groups differ, most of them faintly."""
    pairs: dict[str, tuple[Process, Process]] = {
        "one hole": (holed, uniform),
        "one small hole": (partial(holed, radius=0.1), uniform),
        "faint clusters": (partial(clustered, share=0.3), uniform),
        "tighter clusters": (partial(clustered, sigma=0.026), clustered),
        "spacing": (spaced, uniform),
        "a gradient": (graded, uniform),
        "two rings or three": (partial(rings, count=2), partial(rings, count=3)),
    }
    kinds: dict[str, Kind] = {name: partial(two_groups, a=a, b=b) for name, (a, b) in pairs.items()}
    if data is not None:
        for types in [("CD8", "CD68"), ("FoxP3", "CD68")]:
            kinds[" or ".join(types)] = partial(some_of, cells(data), types)
    return kinds
