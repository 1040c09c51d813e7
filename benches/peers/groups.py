"""Comparing groups of clouds. No package does this, so the peer is our own NumPy."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

import numpy as np
import redzed_tda
from numpy.random import Generator
from numpy.typing import NDArray

import inputs
import lamph
import rivals
from harness import Job
from inputs import Floats

REPEATS, PERMUTATIONS, SAMPLES = 8, 999, 100


def _diagram(cloud: Floats, size: int, random: Generator) -> list[Floats]:
    seeds = np.argpartition(random.random((1000, size)), 16)[:, :16]
    found = redzed_tda.rips(rivals.hard_lambda(random.permutation(cloud)[:size], seeds))
    return [np.reshape(bars, (-1, 2)) for bars in found]


def _curves(diagrams: list[Floats]) -> tuple[Floats, Floats]:
    """Return the Betti curve and the first landscape of each cloud."""
    ends = np.concatenate(diagrams)
    grid = np.linspace(ends.min(), ends[np.isfinite(ends)].max(), SAMPLES)
    betti = [np.sum((bars[:, :1] <= grid) & (grid < bars[:, 1:]), axis=0) for bars in diagrams]
    tents = (np.minimum(grid - bars[:, :1], bars[:, 1:] - grid) for bars in diagrams)
    landscape = [tent.max(axis=0, initial=0) for tent in tents]
    shape = (-1, REPEATS, SAMPLES)
    return np.reshape(betti, shape).mean(axis=1), np.reshape(landscape, shape).mean(axis=1)


def _test(blocks: list[Floats], labels: NDArray[np.str_], random: Generator) -> tuple[float, float]:
    """Return the p-value and R²."""
    centred = [block - block.mean(axis=0) for block in blocks]
    vectors = np.hstack([block / np.linalg.norm(block) for block in centred])
    shuffles = np.vstack([labels, random.permuted(np.tile(labels, (PERMUTATIONS, 1)), axis=1)])
    between, within = np.zeros((2, len(shuffles)))
    for label, n in zip(*np.unique(labels, return_counts=True)):
        own = (shuffles == label).astype(np.float64)
        explained = np.sum((own @ vectors) ** 2, axis=1) / n
        between += explained
        within += (own @ np.sum(vectors**2, axis=1) - explained) * (1 - n / len(labels)) / (n - 1)
    return float(np.mean(between / within >= between[0] / within[0])), between[0] / len(blocks)


def _by_numpy(clouds: list[Floats], labels: NDArray[np.str_]) -> tuple[float, float]:
    """Do the tests of all the groups and of each pair, with no bands, ranges or map."""
    random, size = np.random.default_rng(0), min(map(len, clouds))
    diagrams = [_diagram(cloud, size, random) for cloud in clouds for _ in range(REPEATS)]
    blocks = [_curves([one[0] for one in diagrams])[0], *_curves([one[1] for one in diagrams])]
    for pair in combinations(np.unique(labels), 2):
        chosen = np.isin(labels, pair)
        _test([block[chosen] for block in blocks], labels[chosen], random)
    return _test(blocks, labels, random)


def jobs(data: Path | None) -> Iterator[Job]:
    """Yield the job on the real regions. Each side draws its own thinnings, so R² varies."""
    if data is not None:
        clouds = inputs.cells(data)
        labels = np.array([path.parent.name for path in sorted(data.glob("cells/*/*.csv"))])
        yield Job(
            "Comparing the three types of the 143 regions",
            lambda: lamph.compare(clouds, labels),
            {"NumPy and RedZeD": lambda: _by_numpy(clouds, labels)},
            lambda ours, peer: max(ours.p_value, peer[0]) < 0.01 and abs(ours.r2 - peer[1]) < 0.03,
            20,
        )
