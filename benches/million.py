"""Time alpha and planar Rips on up to a million points of several shapes (Linux, one thread)."""

from __future__ import annotations

import argparse
import re
import resource
import sys
import time
from collections.abc import Callable
from multiprocessing import get_context
from pathlib import Path

import lamph

sys.path.insert(0, str(Path(__file__).with_name("peers")))
import inputs

SIZES = [10_000, 100_000, 1_000_000]
SHAPES: dict[str, Callable[[int], inputs.Floats]] = {
    "a square": lambda n: inputs.uniform(n, 2),
    "clusters in the plane": lambda n: inputs.clustered(n, 2),
    "a circle": lambda n: inputs.circle(n, noise=0),
    "a line in the plane": lambda n: inputs.line(n, 2),
    "a cube": lambda n: inputs.uniform(n, 3),
    "clusters in space": lambda n: inputs.clustered(n, 3),
    "a sphere": inputs.sphere,
    "a line in space": lambda n: inputs.line(n, 3),
}


def measure(filtration: str, shape: str) -> list[str]:
    """Return the best time at each size, and how far the process grew."""
    lamph.set_threads(1)
    clouds = [SHAPES[shape](n) for n in SIZES]
    before = int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()
    cells = []
    for points in clouds:
        times: list[float] = []
        while sum(times) < 2:
            start = time.perf_counter()
            lamph.diagram(points, filtration, max_dim=points.shape[1] - 1)
            times.append(time.perf_counter() - start)
        cells.append(f"{min(times):.2g}")
    peak = 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return [*cells, f"{(peak - before) / 1e6:.0f}"]


def main() -> None:
    """Print a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a regular expression for the shapes")
    only = parser.parse_args().only
    print("| Filtration | Points |", *(f"s at {n:,} |" for n in SIZES), "Peak MB |")
    print("|---" * (len(SIZES) + 3) + "|")
    # Each job has a process of its own, whose peak is then the job's.
    with get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for filtration in ("alpha", "rips"):
            for shape, make in SHAPES.items():
                if re.search(only, shape) and (filtration == "alpha" or make(200).shape[1] == 2):
                    cells = [filtration, shape, *pool.apply(measure, (filtration, shape))]
                    print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
