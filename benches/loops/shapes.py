"""Pieces from which the scenes are made."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Floats = NDArray[np.float64]
TAU = 2 * np.pi


def size(random: Generator, least: int, most: int) -> int:
    """Return a log-uniform whole number."""
    return int(least * (most / least) ** random.random())


def polar(angles: Floats, radii: Floats | float = 1) -> Floats:
    """Return points of the plane."""
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])


def along(random: Generator, curve: Callable[[Floats], Floats], n: int, jitter: float) -> Floats:
    """Return n points, uniform by length on a curve of an angle from 0 to 2π, and jittered."""
    angles = np.linspace(0, TAU, 4001)
    lengths = np.cumsum([0, *np.linalg.norm(np.diff(curve(angles), axis=0), axis=1)])
    return random.normal(
        curve(np.interp(random.uniform(0, lengths[-1], n), lengths, angles)), jitter
    )


def on_segments(random: Generator, segments: Floats, per_length: float, jitter: float) -> Floats:
    """Return jittered uniform points on segments, each given by its two ends."""
    lengths = np.linalg.norm(segments[:, 1] - segments[:, 0], axis=1)
    starts, ends = np.repeat(segments, random.poisson(per_length * lengths), axis=0).swapaxes(0, 1)
    return np.asarray(
        random.normal(starts + random.random((len(starts), 1)) * (ends - starts), jitter)
    )


def noisy(random: Generator, points: Floats, least: float = 0, most: float = 0.2) -> Floats:
    """Add a share of as many points again, uniform in the bounding box, and shuffle."""
    shape = (int(random.uniform(least, most) * len(points)), points.shape[1])
    noise = random.uniform(points.min(axis=0), points.max(axis=0), shape)
    return random.permutation(np.vstack([points, noise]))


def turned(random: Generator, points: Floats, dim: int) -> Floats:
    """Return the points in a random subspace of `dim` dimensions."""
    return np.asarray(points @ np.linalg.qr(random.normal(size=(dim, points.shape[1])))[0].T)


def apart(random: Generator, radii: Floats, dim: int) -> Floats:
    """Return centres for balls that stay apart, in a cube that grows until they fit."""
    side, centres = 2 * np.sum(radii**dim) ** (1 / dim), np.zeros((len(radii), dim))
    for i in np.argsort(-radii):
        placed = radii > radii[i]
        while True:
            centres[i] = random.uniform(0, side, dim)
            gaps = np.linalg.norm(centres[placed] - centres[i], axis=1)
            if np.all(gaps > 1.3 * (radii[placed] + radii[i])):
                break
            side *= 1.01
    return centres


def quadrants(random: Generator) -> Floats:
    """Return 1 to 4 places near the middles of the quadrants of the unit square."""
    middles = np.array([[0.27, 0.27], [0.27, 0.73], [0.73, 0.27], [0.73, 0.73]])
    chosen = random.permutation(middles)[: random.integers(1, 5)]
    return np.asarray(chosen + random.uniform(-0.02, 0.02, chosen.shape))


def cut(
    random: Generator, points: Floats, centres: Floats, radius: float, keep: float = 0
) -> Floats:
    """Return the points, less all but a share of those in some discs."""
    inside = np.zeros(len(points), dtype=bool)
    for centre in centres:
        inside |= np.linalg.norm(points - centre, axis=1) < radius
    return points[~inside | (random.random(len(points)) < keep)]


def thomas(random: Generator, n: int, each: float, sigma: float, dim: int = 2) -> Floats:
    """Return about n points in Gaussian clusters, whose centres are uniform in the unit cube."""
    parents = random.random((int(n / each), dim))
    return random.normal(np.repeat(parents, random.poisson(each, len(parents)), axis=0), sigma)


def lattice(random: Generator, side: int) -> Floats:
    """Return a square or hexagonal lattice in the unit square, exact or jittered."""
    points = np.indices((side, side)).reshape(2, -1).T.astype(np.float64)
    if random.random() < 0.5:
        points[:, 0] += points[:, 1] % 2 / 2
    return random.normal(points, random.choice([0, 0.05, 0.2])) / side


def sphere(random: Generator, n: int) -> Floats:
    """Return uniform points on the unit sphere."""
    points = random.normal(size=(n, 3))
    return np.asarray(points / np.linalg.norm(points, axis=1, keepdims=True))
