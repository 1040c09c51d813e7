"""Persistence of point clouds and matrices in dimensions 0 and 1."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import redzed_tda
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist, squareform

import inputs
import lamph
import rivals
from harness import Job
from inputs import Floats


def same_bars(ours: Any, theirs: Any, tolerance: float, scale: float) -> bool:
    """Whether two lists of bars agree, as far as the peers' float32 can show."""
    a, b = (np.asarray(bars, dtype=np.float64).reshape(-1, 2) for bars in (ours, theirs))
    slack = tolerance * np.max(a, initial=scale, where=np.isfinite(a))
    # Infinite deaths become one far value, which a search tree can hold.
    a, b = (np.minimum(bars[bars[:, 1] - bars[:, 0] > slack], 1e150) for bars in (a, b))
    for own, other in [(a, b), (b, a)]:
        # Every bar that is clearly longer than the slack has as many near twins on the other side.
        bars, counts = np.unique(own[own[:, 1] - own[:, 0] > 4 * slack], axis=0, return_counts=True)
        twins = KDTree(other).query_ball_point(bars, slack, p=np.inf, return_length=True)
        if np.any(twins < counts):
            return False
    return True


def same_diagram(
    ours: Any, theirs: Any, first: int = 0, tolerance: float = 3e-7, scale: float = 0
) -> bool:
    """Whether two diagrams agree from dimension `first` up.

    The tolerance is relative to the largest value, or to `scale` if that is greater.
    """
    return all(
        same_bars(ours[dim], theirs[dim], tolerance, scale) for dim in range(first, len(ours))
    )


def over(
    name: str,
    items: list[Any],
    ours: Callable[[Any], Any],
    peer: tuple[str, Callable[[Any], Any]],
    target: float | None,
    agree: Callable[[Any, Any], bool] = same_diagram,
) -> Job:
    """Return the job of taking each item in turn."""
    return Job(
        name,
        lambda: [ours(item) for item in items],
        {peer[0]: lambda: [peer[1](item) for item in items]},
        lambda a, b: all(map(agree, a, b)),
        target,
        len(items),
    )


def _lambda(clouds: list[Floats], label: str, eta: float, target: float | None) -> Job:
    # The peer is handed our draws, untimed, so that the answers can be compared.
    items = [(points, lamph.Lambda().fit(points).seeds) for points in clouds]
    build = rivals.hard_lambda if np.isinf(eta) else partial(rivals.soft_lambda, eta=eta)
    return over(
        f"Points to Λ, η = {eta:g}, {label}",
        items,
        lambda item: lamph.diagram(item[0], lamph.Lambda(eta=eta)),
        ("NumPy and RedZeD", lambda item: redzed_tda.rips(build(*item))),
        target,
        partial(same_diagram, tolerance=3e-7 if np.isinf(eta) else 2e-6, scale=1),
    )


def _rivals(clouds: list[Floats], label: str) -> Iterator[Job]:
    builders = {lamph.Rips: pdist, lamph.DTM: rivals.dtm, lamph.CkNN: rivals.cknn}
    for filtration, build in builders.items():

        def peer(points: Floats, build: Callable[[Floats], Floats] = build) -> Any:
            return redzed_tda.rips(build(points))

        ours = partial(lamph.diagram, filtration=filtration())
        name = f"Points to {filtration.__name__}, {label}"
        yield over(
            name, clouds, ours, ("SciPy and RedZeD", peer), 5, partial(same_diagram, first=1)
        )


def _matrices(name: str, matrices: list[Floats], target: float) -> Job:
    return over(name, matrices, lamph.diagram_from_matrix, ("RedZeD", redzed_tda.rips), target)


def _generated() -> Iterator[Job]:
    yield from _rivals([inputs.circle(2000)], "noisy circle of 2,000")
    yield _matrices(
        "Matrix of 1,000 Gaussian points, 64-D", [rivals.lengths(inputs.gaussian(1000, 64))], 2
    )
    yield _matrices(
        "Matrix of 1,000 Gaussian points, 8-D", [rivals.lengths(inputs.gaussian(1000, 8))], 2
    )
    yield _matrices("Random matrix of 350", [inputs.random_matrix(350)], 2)
    yield _lambda([inputs.torus(2000)], "torus of 2,000", np.inf, 20)


def _real(data: Path) -> Iterator[Job]:
    cells = inputs.cells_near(data, 1200, 6)
    yield _lambda(cells, "1,200 cells", np.inf, 20)
    for eta in (0.003, 0.03, 0.1):
        yield _lambda(cells[:2], "1,200 cells", eta, 2)
    yield _built(cells)
    yield _matrices("Matrix of Λ, 1,200 cells", [lamph.dissimilarity(x) for x in cells], 2)
    yield from _rivals(cells, "1,200 cells")
    yield from _rivals([inputs.table(data, "dragon_2000.txt")], "dragon_2000")
    fractal = inputs.from_lower(inputs.table(data, "fractal_512.distance_matrix.txt"))
    yield _matrices("Matrix fractal_512", [fractal], 2)
    yield _batch(inputs.cells(data)[::4])
    yield _slide(inputs.slide(data))


def _built(clouds: list[Floats]) -> Job:
    # Each side has the filtration ready in the form that it takes.
    items = [(lamph.FlagComplex(x), squareform(lamph.dissimilarity(x))) for x in clouds]
    peer = ("RedZeD", lambda item: redzed_tda.rips(item[1]))
    return over("Built Λ filtration, 1,200 cells", items, lambda item: item[0].diagram(), peer, 10)


def _batch(clouds: list[Floats]) -> Job:
    job = _lambda(clouds, f"batch of {len(clouds)} regions", np.inf, None)
    job.ours = lambda: lamph.diagrams(clouds)
    return job


def _slide(points: Floats) -> Job:
    matrix = lamph.dissimilarity(points)
    peers = {"RedZeD, given the matrix": lambda: redzed_tda.rips(matrix)}
    name = f"Points to Λ, slide of {len(points):,} cells"
    return Job(name, lambda: lamph.diagram(points), dict(peers), same_diagram, 5)


def jobs(data: Path | None) -> Iterator[Job]:
    """Yield the jobs on real data, if there is any, and then on generated inputs."""
    if data is not None:
        yield from _real(data)
    yield from _generated()
