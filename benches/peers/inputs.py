"""Inputs of the benchmarks: generated ones, and public ones read from the data folder."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import squareform

Floats = NDArray[np.float64]


def cells(data: Path) -> list[Floats]:
    """Return the cell positions of every tumour region, by file name."""
    paths = sorted((data / "cells").glob("*/*.csv"))
    return [np.loadtxt(path, delimiter=",", skiprows=1) for path in paths]


def cells_near(data: Path, size: int, count: int) -> list[Floats]:
    """Return the `count` regions whose numbers of cells are nearest to `size`."""
    return sorted(cells(data), key=lambda points: abs(len(points) - size))[:count]


def slide(data: Path) -> Floats:
    """Return the positions of all cells of the large region."""
    path = data / "slide" / "LargeHypoxicRegion.csv"
    return np.loadtxt(path, delimiter=",", skiprows=1, usecols=(0, 1))


def table(data: Path, name: str) -> Floats:
    """Return one of the standard inputs that is a table of numbers."""
    return np.loadtxt(data / "benchmarks" / name)


def from_lower(matrix: Floats) -> Floats:
    """Return the symmetric matrix with this lower triangle."""
    lower = np.tril(matrix, -1)
    return lower + lower.T


def lower_matrix(data: Path, name: str) -> Floats:
    """Return one of the standard inputs that is a lower triangle."""
    text = (data / "benchmarks" / name).read_text()
    values = np.array(text.replace(",", " ").split(), dtype=np.float64)
    matrix: Floats = squareform(values)
    matrix[np.tril_indices(len(matrix), -1)] = values
    return from_lower(matrix)


def circle(n: int, noise: float = 0.05) -> Floats:
    """Return a noisy unit circle."""
    random = np.random.default_rng(0)
    angles = random.uniform(0, 2 * np.pi, n)
    return random.normal(np.column_stack([np.cos(angles), np.sin(angles)]), noise)


def sphere(n: int) -> Floats:
    """Return points on the unit sphere."""
    points = gaussian(n, 3)
    lengths: Floats = np.linalg.norm(points, axis=1, keepdims=True)
    return points / lengths


def torus(n: int) -> Floats:
    """Return points on a torus of radii 2 and 1."""
    u, v = np.random.default_rng(0).uniform(0, 2 * np.pi, (2, n))
    return np.column_stack([(2 + np.cos(v)) * np.cos(u), (2 + np.cos(v)) * np.sin(u), np.sin(v)])


def gaussian(n: int, dim: int) -> Floats:
    """Return standard normal points."""
    return np.random.default_rng(0).normal(size=(n, dim))


def random_matrix(n: int) -> Floats:
    """Return a symmetric matrix of independent uniform entries."""
    return from_lower(np.random.default_rng(0).random((n, n)))


def uniform(n: int, dim: int) -> Floats:
    """Return points in the unit square or cube."""
    return np.random.default_rng(0).random((n, dim))


def clustered(n: int, dim: int) -> Floats:
    """Return Gaussian clusters of about 200 points each, a tenth as wide as they are apart."""
    random = np.random.default_rng(0)
    centres = random.random((n // 200, dim))
    return random.normal(random.choice(centres, n), 0.1 * len(centres) ** (-1 / dim))


def line(n: int, dim: int) -> Floats:
    """Return points that are on a slanted line but for rounding."""
    return uniform(n, 1) * [1, 0.3, 0.7][:dim]
