"""Plant holes and nests, and print how often they are found and outlined; and test the levels."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import blanks
import numpy as np
import shapes
from numpy.random import Generator
from scipy.spatial import KDTree
from shapely import Point, Polygon
from shapes import Floats

import lamph


def regions(data: Path, least: float, most: float) -> list[Floats]:
    """Return the real regions of 500 cells or more whose dispersion lies in a range.

    That is the variance over the mean of the counts in an 8 by 8 grid: 1 for uniform points.
    """
    paths = sorted(data.glob("cells/*/*"))
    clouds = [np.loadtxt(path, delimiter=",", skiprows=1) for path in paths]
    counts = [np.histogram2d(cloud[:, 0], cloud[:, 1], 8)[0] for cloud in clouds]
    return [
        cloud
        for cloud, count in zip(clouds, counts)
        if len(cloud) >= 500 and least < count.var() / count.mean() <= most
    ]


def one_of(clouds: list[Floats], random: Generator) -> Floats:
    """Return any one."""
    return clouds[random.integers(len(clouds))]


def plant(random: Generator, cloud: Floats, expected: int, keep: float) -> tuple[float, float]:
    """Cut a disc where so many points were expected.

    Returns the overlap of the loop that has its centre, or NaN, and what that says was expected.
    """
    sides = np.ptp(cloud, axis=0)
    centre = cloud.min(axis=0) + sides * random.uniform(0.4, 0.6, 2)
    radius = np.sqrt(expected / len(cloud) * sides.prod() / np.pi)
    points, disc = (
        shapes.cut(random, cloud, centre[None], radius, keep),
        Point(centre).buffer(radius),
    )
    for loop in lamph.loops(points):
        outline = Polygon(points[loop.rows])
        if outline.contains(Point(centre)) and loop.expected and loop.area:
            true = expected * loop.area / disc.area
            return (outline & disc).area / (outline | disc).area, loop.expected / true
    return np.nan, np.nan


def power(first: int, draws: int, data: Path | None) -> Iterator[str]:
    """Yield a table of holes of a few sizes."""
    hosts: dict[str, Callable[[Generator], Floats]] = {
        "uniform points": lambda random: random.random((shapes.size(random, 1000, 5000), 2))
    }
    if data is not None:
        for name, least, most in [("even", 0.0, 1.5), ("mildly clustered", 1.5, 2.5)]:
            real = regions(data, least, most)
            hosts[f"{len(real)} {name} regions"] = partial(one_of, real)
    yield "| Cut from | Expected | Left inside | Found | Overlap | `expected` over the truth |"
    yield "|---" * 6 + "|"
    for name, host in hosts.items():
        for expected, keep in [(30, 0.0), (84, 0.0), (150, 0.1)]:
            randoms = map(np.random.default_rng, range(first, first + draws))
            overlaps, ratios = np.transpose([plant(r, host(r), expected, keep) for r in randoms])
            cells = [np.mean(overlaps > 0), np.nanmean(overlaps), np.nanmedian(ratios)]
            yield f"| {name} | {expected} | {keep:.0%} |" + "".join(f" {x:.2f} |" for x in cells)


def nests(first: int) -> str:
    """Say how many of 25 nests are found among 200,000 cells."""
    random = np.random.default_rng(first)
    centres = (np.indices((5, 5)).reshape(2, -1).T + random.uniform(0.3, 0.7, (25, 2))) / 5
    radii = random.uniform(0.01, 0.04, 25)
    points = random.random((210_000, 2))
    gaps, nearest = KDTree(centres).query(points)
    found = lamph.loops(points[gaps > radii[nearest]])
    hits = [
        any(np.linalg.norm(x.centre - c) < r / 4 for x in found) for c, r in zip(centres, radii)
    ]
    return f"{sum(hits)} of 25 nests among 200,000 cells are found, in {len(found)} loops."


def labels(first: int, draws: int) -> Iterator[str]:
    """Yield how often a fifth of the cells has a loop among the others."""
    yield "| Tissue | Has a loop | Has one with `others` |"
    yield "|---|---|---|"
    middle = np.full((1, 2), 0.5)
    for tissue in ("uniform", "clustered", "torn", "with a nest that excludes the type"):
        results = []
        for random in map(np.random.default_rng, range(first, first + draws)):
            n = shapes.size(random, 4000, 10_000)
            clustered = tissue == "clustered"
            cells = shapes.thomas(random, n, 40, 0.02) if clustered else random.random((n, 2))
            cells = shapes.cut(random, cells, middle, 0.15 * (tissue == "torn"))
            is_ours = random.random(len(cells)) < 0.2
            is_ours &= np.linalg.norm(cells - middle, axis=1) > 0.15 * ("nest" in tissue)
            ours, others = cells[is_ours], cells[~is_ours]
            results.append([bool(lamph.loops(ours)), bool(lamph.loops(ours, others))])
        yield f"| {tissue} |" + "".join(f" {share:.2f} |" for share in np.mean(results, axis=0))


def least_p(kind: str, seed: int) -> float:
    """Return the p-value of the clearest loop of a cloud with none."""
    points = blanks.TUNED[kind](np.random.default_rng(seed))
    return min((loop.p_value for loop in lamph.loops(points)), default=1)


def levels(first: int, draws: int) -> Iterator[str]:
    """Yield the false alarms at each level."""
    yield f"| Alarms in {draws} clouds | at 0.05 | at 0.01 | at 0.001 |"
    yield "|---" * 4 + "|"
    for kind in ("Uniform in the plane", "Thomas clusters", "Clusters that run together"):
        least = np.array([least_p(kind, seed) for seed in range(first, first + draws)])
        yield f"| {kind} |" + "".join(f" {np.sum(least <= p)} |" for p in (0.05, 0.01, 0.001))


def main() -> None:
    """Print the tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="the folder that holds cells/")
    parser.add_argument("--first-seed", type=int, default=1000, help="seeds below 1000 tuned it")
    parser.add_argument("--draws", type=int, default=200)
    arguments = parser.parse_args()
    print(*power(arguments.first_seed, arguments.draws, arguments.data), "", sep="\n")
    print(nests(arguments.first_seed), "", sep="\n")
    print(*labels(arguments.first_seed, arguments.draws), "", sep="\n")
    print(*levels(arguments.first_seed, 20 * arguments.draws), sep="\n")


if __name__ == "__main__":
    main()
