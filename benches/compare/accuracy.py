"""Measure the false alarms, power and bands of `compare`."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cohorts
import numpy as np
from cohorts import Cohort, Kind, clustered, two_groups, uniform
from numpy.random import Generator

import lamph


def verdict(cohort: Cohort, seed: int = 0) -> lamph.Verdict:
    """Compare on the defaults."""
    return lamph.compare(cohort.clouds, cohort.labels, cohort.units, seed=seed)


def at_real_counts(real: Cohort, random: Generator) -> Cohort:
    """Return uniform points, as many as each real region has."""
    return Cohort([uniform(random, len(cloud)) for cloud in real.clouds], real.labels)


def by_patient(random: Generator, is_paired: bool = False, is_told: bool = True) -> Cohort:
    """Return 12 patients of 2 to 5 clouds, who differ in how clustered those are."""
    cohort = Cohort([], [], [] if is_told else None)
    for patient in range(12):
        share = random.uniform(0, 0.6)
        for region in range(random.integers(2, 6)):
            cohort.clouds.append(clustered(random, int(random.integers(200, 600)), share=share))
            cohort.labels.append("ab"[(region if is_paired else patient) % 2])
            if cohort.units is not None:
                cohort.units.append(str(patient))
    return cohort


def alarms(draws: int, real: Cohort | None) -> Iterator[str]:
    """Yield how often groups that do not differ are said to."""
    kinds: dict[str, Kind] = {
        "One cluster process, 12 small clouds and 12 large": partial(
            two_groups, a=clustered, b=clustered
        ),
        "Uniform, 5 small and 30 large": partial(two_groups, a=uniform, b=uniform, counts=(5, 30)),
        "Patients who differ, with `units`": by_patient,
        "The same, each with both labels": partial(by_patient, is_paired=True),
        "The same, with no `units`": partial(by_patient, is_told=False),
    }
    if real is not None:
        kinds["Uniform, with the counts of the 143 regions"] = partial(at_real_counts, real)
    yield f"| No difference | False alarms in {draws} |"
    yield "|---|---|"
    for name, make in kinds.items():
        count = sum(
            verdict(make(np.random.default_rng(s)), s).p_value <= 0.05 for s in range(draws)
        )
        yield f"| {name} | {count} |"


def power(draws: int, data: Path | None) -> Iterator[str]:
    """Yield how often groups that differ are said to, on seeds that chose no summary."""
    yield "| 12 against 12 | Found |"
    yield "|---|---|"
    for name, make in cohorts.differing(data).items():
        randoms = map(np.random.default_rng, range(1000, 1000 + draws))
        yield f"| {name} | {np.mean([verdict(make(r)).p_value <= 0.05 for r in randoms]):.2f} |"


def coverage(draws: int) -> str:
    """Say how often a band of 12 clouds holds the whole mean curve of 2,000."""
    random = np.random.default_rng(0)
    diagrams = lamph.diagrams([uniform(random, 200) for _ in range(2000)])
    held = []
    for _ in range(draws):
        chosen = [diagrams[at] for at in random.choice(len(diagrams), 24, replace=False)]
        curves = lamph.compare(
            chosen, [0, 1] * 12, permutations=99, allow_unequal_sizes=True
        ).curves
        for curve in curves:
            ends = (curve.scales[0], curve.scales[-1])
            kind = (
                lamph.BettiCurve if curve.summary == "betti" else partial(lamph.Landscape, layers=1)
            )
            true = kind(range=ends, dim=curve.dim).fit_transform(diagrams).mean(axis=0)
            held.append(np.all((curve.low[0] <= true + 1e-9) & (true - 1e-9 <= curve.high[0])))
    return f"Bands held their whole curve in shares of {np.reshape(held, (-1, 3)).mean(axis=0)}."


def steadiness(real: Cohort) -> Iterator[str]:
    """Yield the range of each p-value on the real regions, over ten seeds."""
    results = [verdict(real, seed) for seed in range(10)]
    yield f"At {results[0].size} cells, with {len(results[0].too_small)} regions left out:"
    tests = {"All": [(one.p_value, one.r2) for one in results]}
    for at, pair in enumerate(results[0].pairs):
        tests[" and ".join(pair.labels)] = [
            (one.pairs[at].p_value, one.pairs[at].r2) for one in results
        ]
    for name, values in tests.items():
        (p, r2), (most_p, most_r2) = np.min(values, axis=0), np.max(values, axis=0)
        yield f"{name}: p from {p:.3f} to {most_p:.3f}, R² from {r2:.3f} to {most_r2:.3f}"


def main() -> None:
    """Print the tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="the folder that holds cells/")
    parser.add_argument("--draws", type=int, default=300, help="a fifth as many for power")
    arguments = parser.parse_args()
    real = None if arguments.data is None else cohorts.cells(arguments.data)
    print(coverage(arguments.draws), flush=True)
    tables = [power(arguments.draws // 5, arguments.data), alarms(arguments.draws, real)]
    for table in ([] if real is None else [steadiness(real)]) + tables:
        print()
        for line in table:
            print(line, flush=True)


if __name__ == "__main__":
    main()
