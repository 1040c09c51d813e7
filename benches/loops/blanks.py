"""Random clouds with no loop, divided as the scenes are."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np
import scenes
import shapes
from numpy.random import Generator
from shapes import TAU, Floats, along, noisy, polar, size

Kind = Callable[[Generator], Floats]


def _sized(make: Callable[[Generator, int], Floats], most: int = 5000) -> Kind:
    return lambda random: make(random, size(random, 200, most))


def _blobs(random: Generator, n: int) -> Floats:
    sizes = 20 ** random.random(random.integers(2, 7))
    blob = random.integers(len(sizes), size=n)
    return random.normal(shapes.apart(random, 3 * sizes, 2)[blob], sizes[blob, None])


def _thomas(random: Generator, n: int, dim: int = 2) -> Floats:
    return shapes.thomas(random, n, size(random, 4, 26), random.choice([0.01, 0.02]), dim)


def _soft_clusters(random: Generator, n: int) -> Floats:
    return shapes.thomas(random, n, size(random, 4, 26), 0.04)


def _thomas_in_noise(random: Generator, n: int) -> Floats:
    return noisy(random, _thomas(random, n), 0.1, 1)


def _clusters_of_clusters(random: Generator, n: int) -> Floats:
    parents = shapes.thomas(random, n // 5, 6, 0.03)
    return random.normal(np.repeat(parents, random.geometric(1 / 5, len(parents)), axis=0), 0.005)


def _tree(random: Generator, dim: int) -> Floats:
    """Return a tree that forks outwards three times, each branch within a wedge of its own."""
    segments = []
    tips = [(np.zeros(dim), TAU * wedge / 3, TAU / 3) for wedge in range(3)]
    for depth in (1, 2, 3):
        forks = []
        for start, first, width in tips:
            angle = first + width * random.uniform(0.4, 0.6)
            end = np.append(depth * polar(np.array([angle]))[0], random.normal(0, 0.5, dim - 2))
            segments.append([start, end])
            forks += [(end, first + half * width / 2, width / 2) for half in (0, 1)]
        tips = forks
    return noisy(random, shapes.on_segments(random, np.array(segments), size(random, 20, 60), 0.04))


def _spiral(random: Generator) -> Floats:
    turns = random.uniform(1.5, 3)

    def spiral(t: Floats) -> Floats:
        return polar(turns * t, 0.5 + turns * t / TAU)

    return noisy(random, along(random, spiral, size(random, 400, 1500), 0.05))


def _letter_c(random: Generator) -> Floats:
    angles = random.uniform(0, TAU * random.uniform(0.75, 0.87), size(random, 150, 1500))
    return noisy(random, random.normal(polar(angles), 0.04), 0, 0.1)


def _rough(random: Generator, n: int) -> Floats:
    """Return points whose log density is a smooth random field of deviation 0.5."""
    points = random.random((3 * n, 2))
    waves = random.normal(0, random.uniform(5, 25), (2, 200))
    field = np.cos(points @ waves + random.uniform(0, TAU, 200)).sum(axis=1) / 20
    return np.asarray(points[random.random(3 * n) < np.exp(field) / 3])


def _helix(random: Generator) -> Floats:
    turns, pitch = random.uniform(1.5, 4), random.uniform(1.5, 3)

    def helix(t: Floats) -> Floats:
        return np.column_stack([polar(turns * t), pitch * turns * t / TAU])

    return noisy(random, along(random, helix, size(random, 400, 1500), 0.04))


def _swiss_roll(random: Generator, n: int) -> Floats:
    t = np.sqrt(random.uniform(1.5**2, 4.5**2, n)) * np.pi
    return np.column_stack([polar(t, t), random.uniform(0, 21, n)])


TUNED: dict[str, Kind] = {
    "Uniform in the plane": _sized(lambda random, n: random.random((n, 2))),
    "Uniform in 3-D": _sized(lambda random, n: random.random((n, 3)), 2000),
    "Gaussian": _sized(lambda random, n: random.normal(size=(n, 2))),
    "Thomas clusters": _sized(_thomas),
    "Thomas clusters in noise": _sized(_thomas_in_noise),
    "Clusters that run together": _sized(_soft_clusters),
    "A sphere": _sized(shapes.sphere, 2000),
    "A tree in the plane": partial(_tree, dim=2),
    "Open arcs": lambda random: scenes.rings(random, turn=0.75).points,
    "A spiral": _spiral,
    "A letter C": _letter_c,
}
UNTOUCHED: dict[str, Kind] = {
    "Heavy-tailed": _sized(lambda random, n: random.standard_t(1.5, (n, 2))),
    "Blobs of unlike density": _sized(_blobs),
    "Thomas clusters in 3-D": _sized(partial(_thomas, dim=3), 2000),
    "Clusters of clusters": _sized(_clusters_of_clusters),
    "A rough density": _sized(_rough),
    "A lattice": lambda random: shapes.lattice(random, size(random, 15, 70)),
    "Rounded coordinates": _sized(lambda random, n: np.round(random.random((n, 2)) * np.sqrt(n))),
    "A tree in 3-D": partial(_tree, dim=3),
    "An open helix": _helix,
    "A Swiss roll": _sized(_swiss_roll, 2000),
    "Noise in 100-D": _sized(lambda random, n: random.normal(size=(n, 100)), 1000),
}
