"""Measure the power of each summary, and of sets of them, in a plain permutation test."""

from __future__ import annotations

import argparse
from pathlib import Path

import cohorts
import numpy as np
from cohorts import Cohort, Floats
from numpy.random import Generator

import lamph

REPEATS = 8
SUMMARIES = {
    "Betti 0": lamph.BettiCurve(dim=0),
    "Betti 1": lamph.BettiCurve(dim=1),
    "landscape 1": lamph.Landscape(layers=1),
    "landscapes 1 to 5": lamph.Landscape(layers=5),
    "landscape of H0": lamph.Landscape(layers=5, dim=0),
    "silhouette": lamph.Silhouette(),
    "image": lamph.PersistenceImage(12),
}
SETS = [
    *([name] for name in SUMMARIES),
    ["Betti 0", "Betti 1"],
    ["Betti 0", "Betti 1", "landscape 1"],
    ["Betti 0", "Betti 1", "landscapes 1 to 5"],
    ["Betti 0", "Betti 1", "silhouette"],
    ["Betti 0", "Betti 1", "landscape 1", "silhouette"],
    ["Betti 0", "Betti 1", "landscape 1", "image"],
]


def explained(cohort: Cohort, random: Generator) -> dict[str, Floats]:
    """Return each summary's R² for the true labels, and then for 499 shuffles."""
    size = min(map(len, cohort.clouds))
    thinned = [random.permutation(cloud)[:size] for cloud in cohort.clouds for _ in range(REPEATS)]
    diagrams = lamph.diagrams(thinned)
    signs = np.where(np.array(cohort.labels) == cohort.labels[0], 1.0, -1.0)
    shuffles = np.vstack([signs, random.permuted(np.tile(signs, (499, 1)), axis=1)])
    shares = {}
    for name, summary in SUMMARIES.items():
        vectors = summary.fit_transform(diagrams).reshape(len(signs), REPEATS, -1).mean(axis=1)
        vectors -= vectors.mean(axis=0)
        shares[name] = np.sum((shuffles @ vectors) ** 2, axis=1) / len(signs) / np.sum(vectors**2)
    return shares


def main() -> None:
    """Print the share of cohorts in which each set reaches 0.05."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="the folder that holds cells/")
    parser.add_argument("--draws", type=int, default=40)
    arguments = parser.parse_args()
    kinds = cohorts.differing(arguments.data)
    randoms = list(map(np.random.default_rng, range(arguments.draws)))
    trials = [[explained(make(random), random) for random in randoms] for make in kinds.values()]
    print("| Summaries |", " | ".join(kinds), "| Mean |")
    print("|---" * (len(kinds) + 2) + "|")
    for names in SETS:
        sums = np.array([[sum(one[name] for name in names) for one in kind] for kind in trials])
        power = np.mean(np.mean(sums >= sums[..., :1], axis=2) <= 0.05, axis=1)
        print(f"| {', '.join(names)} |", *(f"{share:.2f} |" for share in [*power, power.mean()]))


if __name__ == "__main__":
    main()
