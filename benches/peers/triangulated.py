"""Alpha, Rips in the plane, and explicit complexes.

oineus is a peer for the last alone: its alpha filtration needs diode, which has no wheel for
glibc before 2.38.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

import geoph
import gudhi
import numpy as np
import oineus
from numpy.typing import NDArray
from scipy.spatial import Delaunay, KDTree

import inputs
import lamph
from flag import over, same_diagram
from harness import Job
from inputs import Floats

#: The simplices of each dimension, a row each.
Blocks = list[NDArray[np.int64]]


def _bars(tree: gudhi.SimplexTree, max_dim: int) -> list[Floats]:
    tree.compute_persistence(
        homology_coeff_field=2, persistence_dim_max=max_dim >= tree.dimension()
    )
    return [tree.persistence_intervals_in_dimension(dim) for dim in range(max_dim + 1)]


def _alpha(name: str, points: Floats, target: float | None = None) -> Job:
    n, dim = points.shape

    def peer() -> list[Floats]:
        tree = gudhi.DelaunayCechComplex(points=points, precision="fast").create_simplex_tree()
        return _bars(tree, dim - 1)

    return Job(
        f"Alpha, {n:,} {name}",
        lambda: lamph.diagram(points, lamph.Alpha(), max_dim=dim - 1),
        {"GUDHI": peer},
        lambda ours, squares: same_diagram(ours, [2 * np.sqrt(bars) for bars in squares]),
        target,
    )


def _planar_rips(name: str, clouds: list[Floats], target: float | None = None) -> Job:
    peer = ("geoph", partial(geoph.ripsPersistenceDiagram2, reduced_homology=False))
    ours = partial(lamph.diagram, filtration=lamph.Rips())
    return over(f"Planar Rips, {name}", clouds, ours, peer, target)


def _closure(tops: NDArray[Any]) -> Blocks:
    tops = np.sort(tops, axis=1).astype(np.int64)
    width = tops.shape[1]
    faces = ([tops[:, kept] for kept in combinations(range(width), k + 1)] for k in range(width))
    return [np.unique(np.concatenate(same_dim), axis=0) for same_dim in faces]


def _explicit(name: str, blocks: Blocks, values: list[Floats], max_dim: int) -> Job:
    """Each side gets the form of input that it takes quickest."""

    def by_gudhi() -> list[Floats]:
        tree = gudhi.SimplexTree()
        for block, own in zip(blocks, values):
            tree.insert_batch(block.T, own)
        return _bars(tree, max_dim)

    def by_oineus(dualize: bool) -> list[Floats]:
        simplices = [
            oineus.Simplex(vertices, value)
            for block, own in zip(blocks, values)
            for vertices, value in zip(block.tolist(), own.tolist())
        ]
        filtration = oineus.Filtration(simplices, n_threads=1)
        found = oineus.reduce(filtration, n_threads=1, dualize=dualize).diagram(filtration)
        return [found.in_dimension(dim) for dim in range(max_dim + 1)]

    return Job(
        f"Explicit complex, {name}, {sum(map(len, blocks)):,} simplices",
        lambda: lamph.diagram_from_complex(blocks, np.concatenate(values), max_dim=max_dim),
        {
            "GUDHI": by_gudhi,
            "oineus": partial(by_oineus, False),
            "oineus, dual": partial(by_oineus, True),
        },
        same_diagram,
        2,
    )


def _lower_star(name: str, n: int, dim: int) -> Job:
    blocks = _closure(Delaunay(inputs.uniform(n, dim)).simplices)
    heights = np.random.default_rng(1).random(n)
    return _explicit(name, blocks, [heights[block].max(axis=1) for block in blocks], dim - 1)


def _rips_skeleton(n: int, radius: float) -> Job:
    points = inputs.sphere(n)
    edges = KDTree(points).query_pairs(radius, output_type="ndarray")
    tree = gudhi.SimplexTree()
    tree.insert_batch(edges.T, np.zeros(len(edges)))
    tree.expansion(2)
    triangles = np.array([simplex for simplex, _ in tree.get_simplices() if len(simplex) == 3])
    blocks = [np.arange(n)[:, None], edges, triangles]
    sides = (points[block] - points[np.roll(block, 1, axis=1)] for block in blocks)
    values = [np.linalg.norm(side, axis=2).max(axis=1) for side in sides]
    return _explicit("Rips triangles on a sphere", blocks, values, 1)


def jobs(data: Path | None) -> Iterator[Job]:
    """Yield the jobs on generated inputs, and then on real data if there is any."""
    yield _alpha("in a square", inputs.uniform(1_000_000, 2), 20)
    yield _alpha("in clusters in the plane", inputs.clustered(100_000, 2))
    yield _alpha("on a circle", inputs.circle(100_000, noise=0))
    yield _alpha("on a line in the plane", inputs.line(100_000, 2))
    yield _alpha("in a cube", inputs.uniform(100_000, 3), 7)
    yield _alpha("in clusters in space", inputs.clustered(20_000, 3))
    yield _alpha("on a sphere", inputs.sphere(20_000))
    yield _alpha("on a line in space", inputs.line(20_000, 3))
    for n in [10_000, 100_000, 1_000_000]:
        yield _planar_rips(f"{n:,} in a square", [inputs.uniform(n, 2)], 2)
    yield _planar_rips("100,000 in clusters", [inputs.clustered(100_000, 2)], 2)
    yield _planar_rips("2,000 on a circle", [inputs.circle(2000, noise=0)], 2)
    yield _planar_rips("100,000 on a line", [inputs.line(100_000, 2)], 2)
    yield _lower_star("noise on a surface", 400_000, 2)
    yield _lower_star("noise in a volume", 80_000, 3)
    yield _rips_skeleton(10_000, 0.15)
    if data is not None:
        slide = inputs.slide(data)
        yield _alpha("cells of a slide", slide)
        yield _alpha("points of the dragon", inputs.table(data, "dragon_2000.txt"))
        yield _planar_rips(f"slide of {len(slide):,} cells", [slide], 2)
        yield _planar_rips("1,200 cells", inputs.cells_near(data, 1200, 6))
