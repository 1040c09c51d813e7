"""Print what `loops` costs, and how landmarks scale with the cloud."""

from __future__ import annotations

import resource
import timeit
from functools import partial

import numpy as np

import lamph


def main() -> None:
    """Time both on one thread, on a ring among as many points of noise."""
    lamph.set_threads(1)
    random = np.random.default_rng(1000)
    angles = random.uniform(0, 2 * np.pi, 1_000_000)
    cloud = random.normal(np.column_stack([np.cos(angles), np.sin(angles)]), 0.04)
    cloud[::2] = random.uniform(-2, 2, cloud[::2].shape)

    print("| `loops` | Points | s |")
    print("|---|---|---|")
    for dim, n in [(2, 1000), (2, 100_000), (2, 1_000_000), (3, 1000), (3, 6000), (50, 1000)]:
        points = np.hstack([cloud[:n], random.normal(0, 0.04, (n, dim - 2))])
        times = timeit.repeat(partial(lamph.loops, points), number=1, repeat=1 + 4000 // n)
        print(f"| {dim}-D | {n:,} | {min(times):.2g} |", flush=True)
    print(f"\nPeak: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3:.0f} MB\n")

    print("| With 2,000 landmarks | s at 100,000 points | s at 1,000,000 |")
    print("|---|---|---|")
    for name, filtration in [("Rips", "rips"), ("DTM", "dtm"), ("Λ", "lambda")]:
        call = partial(lamph.diagram, filtration=filtration, landmarks=2000)
        small, large = (timeit.timeit(partial(call, cloud[:n]), number=1) for n in (10**5, 10**6))
        print(f"| {name} | {small:.2f} | {large:.2f} |")


if __name__ == "__main__":
    main()
