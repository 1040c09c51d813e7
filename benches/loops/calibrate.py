"""Fit the laws of chance bars in `chance.rs` to uniform points in a square."""

from __future__ import annotations

import argparse
from multiprocessing import get_context

import numpy as np
from scipy.optimize import least_squares
from scipy.spatial import Delaunay, KDTree
from shapes import Floats

import lamph

NEIGHBOURS = (1, 4, 8, 16, 32)
#: Points in a cloud, and clouds.
DRAWS = {8: 4000, 20: 4000, 50: 4000, 150: 4000, 500: 2000, 2000: 1000, 20_000: 200, 200_000: 30}
#: The laws are fitted where a cloud has so many bars, on average.
COUNTS = (0.003, 0.01, 0.03, 0.1, 0.3, 1)
KEPT = 8


def greatest_ratios(n: int, seed: int) -> Floats:
    """Return a row for each k: the greatest ratios of DTM on the Delaunay edges."""
    lamph.set_threads(1)
    points = np.random.default_rng([n, seed]).random((n, 2))
    triangles = np.sort(Delaunay(points).simplices, axis=1).astype(np.int64)
    sides = triangles[:, [[0, 1], [1, 2], [0, 2]]]
    codes, places = np.unique(sides @ [n, 1], return_inverse=True)
    edges = np.column_stack(np.divmod(codes, n))
    lengths = np.linalg.norm(points[edges[:, 0]] - points[edges[:, 1]], axis=1)
    squares = KDTree(points).query(points, min(n, max(NEIGHBOURS)))[0] ** 2
    rows = []
    for k in NEIGHBOURS:
        f = np.sqrt(squares[:, :k].mean(axis=1))
        values = np.maximum(2 * f[edges].max(axis=1), lengths + f[edges].sum(axis=1))
        every = np.concatenate([2 * f, values, values[places.reshape(-1, 3)].max(axis=1)])
        bars = lamph.diagram_from_complex([np.arange(n)[:, None], edges, triangles], every)[1]
        rows.append(np.sort(np.append(bars[:, 1] / bars[:, 0], np.ones(KEPT)))[-KEPT:])
    return np.array(rows)


def misfit(law: Floats, n: Floats, count: Floats, ratio: Floats) -> Floats:
    """Return the logarithm of the bars that the law expects, over those that there were."""
    excess = (ratio - 1) / law[0] * (1 + law[1] / n**0.7)
    return np.asarray(np.log(n) - 3 - excess**1.5 - np.log(count))


def main() -> None:
    """Print each law, and how far it is off at each size."""
    argparse.ArgumentParser(description=__doc__).parse_args()
    with get_context("spawn").Pool() as pool:
        found = {
            n: np.array(pool.starmap(greatest_ratios, [(n, seed) for seed in range(draws)]))
            for n, draws in DRAWS.items()
        }
    for row, k in enumerate(NEIGHBOURS):
        quantiles = [
            (n, count, np.sort(ratios[:, row], axis=None)[-int(count * len(ratios))])
            for n, ratios in found.items()
            for count in COUNTS
            if (k <= 4 or n >= 4 * k) and count * len(ratios) >= 6
        ]
        table = np.array([quantile for quantile in quantiles if quantile[2] > 1]).T
        fit = least_squares(misfit, [0.3, 10], bounds=(0, np.inf), args=table)
        factors = {int(n): np.exp(fit.fun[table[0] == n].mean()) for n in np.unique(table[0])}
        print(f"k = {k}: spread {fit.x[0]:.3f}, edge {fit.x[1]:.1f}; expected over found:")
        print("   ", ", ".join(f"{factor:.1f} at {n}" for n, factor in factors.items()))


if __name__ == "__main__":
    main()
