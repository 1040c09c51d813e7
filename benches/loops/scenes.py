"""Random scenes with a known number of loops.

The constants of `loops` were chosen on the kinds in `TUNED`. No constant, and no scene, has been
changed for the sake of those in `UNTOUCHED`.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import shapes
from numpy.random import Generator
from scipy.spatial import KDTree, Voronoi
from shapes import TAU, Floats, along, apart, cut, noisy, polar, size, turned


@dataclass
class Scene:
    """Points and their number of loops. Round ones have a centre and a shorter semi-axis."""

    points: Floats
    count: int
    places: list[tuple[Floats, float]] = field(default_factory=list)


Kind = Callable[[Generator], Scene]


def ellipse(random: Generator, radius: float, aspect: float, turn: float = 1) -> Floats:
    """Return 120 to 240 points on a turned ellipse about the origin, with 4% jitter."""
    angles = random.uniform(0, TAU * turn, random.integers(120, 241))
    plane = (np.cos(angles) + 1j * aspect * np.sin(angles)) * np.exp(1j * TAU * random.random())
    return radius * random.normal(np.column_stack([plane.real, plane.imag]), 0.04)


def rings(random: Generator, dim: int = 2, turn: float = 1) -> Scene:
    """Return 1 to 8 rings or ellipses, apart, with radii log-uniform in 1..20, among noise.

    Above two dimensions each lies in a plane of its own, with jitter and noise in all of them.
    With `turn` below 1 they are open arcs, and no loops.
    """
    radii = 20 ** random.random(random.integers(1, 9))
    aspects = np.where(random.random(len(radii)) < 0.5, 1, random.uniform(0.5, 1, len(radii)))
    centres, curves = apart(random, radii, dim), []
    for centre, radius, aspect in zip(centres, radii, aspects):
        curve = ellipse(random, radius, aspect, turn)
        rest = random.normal(0, 0.04 * radius, (len(curve), dim - 2))
        frame = np.linalg.qr(random.normal(size=(dim, dim)))[0]
        curves.append(centre + np.hstack([curve, rest]) @ frame)
    places = list(zip(centres, radii * aspects)) if turn == 1 else []
    return Scene(noisy(random, np.vstack(curves), 0.1, 0.5), len(places), places)


def nested(random: Generator) -> Scene:
    """Return 2 or 3 concentric rings, each 2 to 4 times the last, among noise."""
    radii = np.cumprod(random.uniform(2, 4, random.integers(2, 4)), dtype=np.float64)
    points = np.vstack([ellipse(random, radius, 1) for radius in radii])
    return Scene(noisy(random, points, 0.1, 0.5), len(radii), [(np.zeros(2), r) for r in radii])


def _curve(shape: Callable[[Floats], Floats], count: int = 1, jitter: float = 0.025) -> Kind:
    """Return 400 to 1,000 points on a curve, among up to a fifth as many of noise."""
    return lambda random: Scene(
        noisy(random, along(random, shape, size(random, 400, 1000), jitter)), count
    )


def _stack(*columns: Floats) -> Floats:
    return np.column_stack(columns)


def _trefoil(t: Floats) -> Floats:
    knot = _stack(np.sin(t) + 2 * np.sin(2 * t), np.cos(t) - 2 * np.cos(2 * t), -np.sin(3 * t))
    return knot / 2


def _discs(random: Generator, keep: float = 0) -> Scene:
    """Return a uniform square less 1 to 4 discs, in each of which 100 to 250 points would be."""
    centres, radius = shapes.quadrants(random), random.uniform(0.12, 0.15)
    points = cut(random, random.random((size(random, 2200, 3500), 2)), centres, radius, keep)
    return Scene(points, len(centres), [(centre, radius) for centre in centres])


def _discs_in(random: Generator, make: Callable[[Generator], Floats]) -> Scene:
    centres = shapes.quadrants(random)
    return Scene(cut(random, make(random), centres, 0.14), len(centres))


def _cuff(random: Generator) -> Scene:
    """Return a dense ring around an empty disc in a uniform square."""
    radius, centre = random.uniform(0.05, 0.2), np.full((1, 2), 0.5)
    around = cut(random, random.random((size(random, 300, 5000), 2)), centre, radius)
    return Scene(np.vstack([around, centre + ellipse(random, radius, 1)]), 1, [(centre[0], radius)])


def _mesh(random: Generator) -> Scene:
    side = int(random.integers(2, 6))
    lines = np.array([[[0, at], [side, at]] for at in range(side + 1)], dtype=np.float64)
    points = shapes.on_segments(random, np.vstack([lines, lines[..., ::-1]]), 50, 0.02)
    return Scene(noisy(random, points, 0, 0.1), side**2)


def _foam(random: Generator) -> Scene:
    """Return the walls of the inner cells of a jittered Voronoi diagram."""
    side = int(random.integers(3, 7))
    grid = np.indices((side + 2, side + 2)).reshape(2, -1).T
    cells = Voronoi(grid + random.uniform(-0.25, 0.25, grid.shape))
    inner = np.all((grid > 0) & (grid <= side), axis=1)
    walls = np.array(cells.ridge_vertices)[inner[cells.ridge_points].any(axis=1)]
    return Scene(shapes.on_segments(random, cells.vertices[walls], 45, 0.025), side**2)


def _many_rings(random: Generator) -> Scene:
    """Return 12 to 40 rings in rows."""
    count = int(random.integers(12, 41))
    each = [along(random, polar, size(random, 100, 300), 0.05) for _ in range(count)]
    return Scene(
        np.vstack([ring + 3 * np.array(divmod(i, 6)) for i, ring in enumerate(each)]), count
    )


def _torus(random: Generator) -> Scene:
    around, across = random.uniform(0, TAU, (2, size(random, 1500, 2500)))
    points = _stack(polar(around, 2 + np.cos(across)), np.sin(across))
    return Scene(random.normal(points, 0.02), 2)


def _linked(random: Generator) -> Scene:
    first, second = (along(random, polar, size(random, 150, 400), 0) for _ in range(2))
    flat = np.pad(first, [(0, 0), (0, 1)])
    upright = np.pad(second, [(0, 0), (0, 1)])[:, [0, 2, 1]] + [1, 0, 0]
    return Scene(noisy(random, random.normal(np.vstack([flat, upright]), 0.04)), 2)


def _delay(random: Generator) -> Scene:
    """Return windows over most of a period of a noisy signal with a second harmonic."""
    period, dim = random.uniform(40, 90), int(random.integers(4, 13))
    phase = TAU * np.arange(size(random, 500, 1200)) / period
    series = random.normal(np.sin(phase) + 0.5 * np.sin(2 * phase + TAU * random.random()), 0.1)
    step = max(1, int(0.8 * period / dim))
    return Scene(np.lib.stride_tricks.sliding_window_view(series, step * dim)[:, ::step].copy(), 1)


def _buried_circle(random: Generator, dim: int) -> Scene:
    circle = turned(random, polar(random.uniform(0, TAU, size(random, 600, 1200))), dim)
    return Scene(random.normal(circle, random.uniform(0.12, 0.25)), 1)


def _annulus(random: Generator) -> Scene:
    n = size(random, 300, 3000)
    radii = np.sqrt(random.uniform(random.uniform(0.45, 0.7) ** 2, 1, n))
    return Scene(polar(random.uniform(0, TAU, n), radii), 1)


def _small_ring(random: Generator) -> Scene:
    return Scene(along(random, polar, size(random, 60, 100), 0.05), 1)


def _uneven_ring(random: Generator) -> Scene:
    """Return a ring that is seven times as dense on one side."""
    angles = random.vonmises(0, 1, size(random, 300, 800))
    return Scene(noisy(random, random.normal(polar(angles), 0.05), 0, 0.1), 1)


def _theta(random: Generator) -> Scene:
    bar = shapes.on_segments(random, np.array([[[-1.0, 0], [1, 0]]]), 60, 0.03)
    return Scene(noisy(random, np.vstack([along(random, polar, 380, 0.03), bar])), 2)


def _pixels(random: Generator) -> Scene:
    """Return the pixels of a thick stroke around 1 to 3 squares in a row."""
    count, side = int(random.integers(1, 4)), random.uniform(14, 30)
    rungs = [[[at, 0], [at, 1]] for at in range(count + 1)]
    rails = [[[0, at], [count, at]] for at in range(2)]
    stroke = shapes.on_segments(random, side * np.array(rungs + rails), 20, 0)
    grid = np.indices((200, 200)).reshape(2, -1).T - 100.0
    gaps = KDTree(turned(random, stroke, 2)).query(grid, distance_upper_bound=3)[0]
    return Scene(grid[gaps < random.uniform(1, 2.5)], count)


def _cylinder(random: Generator) -> Scene:
    n = size(random, 600, 1500)
    points = _stack(polar(random.uniform(0, TAU, n)), random.uniform(0, 4, n))
    return Scene(noisy(random, random.normal(points, 0.04), 0, 0.05), 1)


def _moebius(random: Generator) -> Scene:
    n = size(random, 400, 1200)
    t, across = random.uniform(0, TAU, n), random.uniform(-0.4, 0.4, n)
    points = _stack(polar(t, 1 + across * np.cos(t / 2)), across * np.sin(t / 2))
    return Scene(random.normal(points, 0.02), 1)


def _hard_core(random: Generator) -> Floats:
    points = random.random((size(random, 2000, 6000), 2))
    pairs = KDTree(points).query_pairs(0.5 / np.sqrt(len(points)), output_type="ndarray")
    return np.delete(points, pairs[:, 1], axis=0)


def _slit(random: Generator) -> Scene:
    """Return a square less a rectangle 5 to 8 spacings wide, and half its side long."""
    points = random.random((size(random, 2000, 8000), 2)) - 0.5
    halves = [0.25, random.uniform(2.5, 4) / np.sqrt(len(points))]
    return Scene(turned(random, points[np.any(np.abs(points) > halves, axis=1)], 2), 1)


def _belt(random: Generator) -> Scene:
    points = shapes.sphere(random, size(random, 800, 2000))
    return Scene(points[np.abs(points[:, 2]) < random.uniform(0.5, 0.8)], 1)


def _flat_torus(random: Generator) -> Scene:
    angles = random.uniform(0, TAU, (2, size(random, 1000, 2000)))
    return Scene(random.normal(np.hstack([polar(angles[0]), polar(angles[1])]), 0.03), 2)


def _counts(random: Generator) -> Scene:
    """Return the logarithms of the counts of 40 genes, each of which peaks once in a cycle."""
    phases = random.uniform(0, TAU, (size(random, 400, 1200), 1)) - random.uniform(0, TAU, 40)
    return Scene(np.log1p(random.poisson(random.uniform(1, 8, 40) * np.exp(np.cos(phases)))), 1)


TUNED: dict[str, Kind] = {
    "Rings in the plane": rings,
    "Rings in 3-D": partial(rings, dim=3),
    "Nested rings": nested,
    "A star": _curve(lambda t: polar(t, 1 + 0.4 * np.cos(5 * t))),
    "A figure eight": _curve(lambda t: _stack(np.sin(t), np.sin(2 * t) / 2), 2),
    "A square mesh": _mesh,
    "Dozens of rings": _many_rings,
    "A ring of 60 to 100 points": _small_ring,
    "A thick annulus": _annulus,
    "Strokes of pixels": _pixels,
    "Empty discs in a square": _discs,
    "Discs in clusters": partial(_discs_in, make=lambda r: shapes.thomas(r, 8000, 6, 0.008)),
    "A cuffed disc": _cuff,
    "A foam": _foam,
    "Discs in a gradient": partial(_discs_in, make=lambda r: r.random((4000, 2)) ** [0.6, 1]),
    "A trefoil": _curve(_trefoil),
    "A torus": _torus,
    "A noisy circle in 50-D": partial(_buried_circle, dim=50),
}
UNTOUCHED: dict[str, Kind] = {
    "Rings in 10-D": partial(rings, dim=10),
    "A thin ellipse": _curve(lambda t: _stack(np.cos(t), np.sin(t) / 7), jitter=0.01),
    "A banana": _curve(lambda t: polar(1.3 * np.cos(t), 1 + 0.22 * np.sin(t)), jitter=0.015),
    "A ring with a chord": _theta,
    "An uneven ring": _uneven_ring,
    "Discs a tenth as dense": partial(_discs, keep=0.1),
    "Discs in a lattice": partial(_discs_in, make=lambda r: shapes.lattice(r, size(r, 25, 60))),
    "Discs among cells that cannot overlap": partial(_discs_in, make=_hard_core),
    "A slit in a square": _slit,
    "A sphere less two caps": _belt,
    "A flat torus in 4-D": _flat_torus,
    "A cycle of counts in 40-D": _counts,
    "A deep saddle": _curve(lambda t: _stack(polar(t), 1.2 * np.cos(2 * t))),
    "Linked rings": _linked,
    "A cylinder": _cylinder,
    "A Möbius strip": _moebius,
    "A delay embedding": _delay,
    "A noisy circle in 200-D": partial(_buried_circle, dim=200),
}
