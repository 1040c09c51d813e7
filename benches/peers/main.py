"""Time lamph beside its peers, check that the answers agree, and print a Markdown table."""

from __future__ import annotations

import argparse
import importlib
import re
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from threadpoolctl import threadpool_limits

from harness import Job, Measurement, measure, our_peaks

#: Modules of this folder, each with `jobs(data: Path | None) -> Iterator[Job]`.
SUITES = [
    "flag",
    "higher",
    "triangulated",
    "images",
    "vectors",
    "distances",
    "groups",
    "command_line",
]


def _jobs(suite: str, data: Path | None, only: str) -> Iterator[Job]:
    return (job for job in importlib.import_module(suite).jobs(data) if re.search(only, job.name))


def _time(seconds: float) -> str:
    units = [(1, "s"), (1e-3, "ms"), (1e-6, "µs")]
    size, unit = next((pair for pair in units if seconds >= 0.9995 * pair[0]), units[-1])
    return f"{seconds / size:.3g} {unit}"


def _memory(side: Measurement) -> str:
    return "?" if side.peak_bytes is None else f"{max(side.peak_bytes, 0) / 1e6:.0f}"


def _row(job: Job, sides: dict[str, Measurement], two_threads: float, differing: list[str]) -> str:
    ours = sides["lamph"]
    fastest, *others = sorted(job.peers, key=lambda name: sides[name].seconds)
    ratio = sides[fastest].seconds / ours.seconds
    notes = [
        f"{name} {_time(sides[name].seconds / job.items)}, {_memory(sides[name])} MB"
        for name in others
    ]
    cells = [
        job.name,
        _time(ours.seconds / job.items),
        f"{fastest}, {_time(sides[fastest].seconds / job.items)}",
        f"{ratio:.1f}x",
        "" if job.target is None else f"{job.target:g}x{'' if ratio >= job.target else ' missed'}",
        f"{ours.seconds / two_threads:.1f}x",
        f"{_memory(ours)} / {_memory(sides[fastest])}" if job.in_process else "",
        "; ".join(notes + [f"{name} DISAGREES" for name in differing]),
    ]
    return f"| {' | '.join(cells)} |"


def main() -> int:
    """Run the chosen jobs. The exit status is 1 if any answers differ."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"some of {', '.join(SUITES)}; by default all")
    parser.add_argument("--data", type=Path, help="the folder of public data, for jobs that use it")
    parser.add_argument("--only", default="", help="a regular expression for the jobs' names")
    parser.add_argument("--seconds", type=float, default=1.0, help="time spent on each side")
    arguments = parser.parse_args()
    print("| Job | lamph | Fastest peer | Ratio | Target | Two threads | Peak MB | Other peers |")
    print("|---|---|---|---|---|---|---|---|")
    agreed = True
    for suite in arguments.suites or SUITES:
        chosen = partial(_jobs, suite, arguments.data, arguments.only)
        # Importing the suite comes first, as only thread pools that are loaded can be limited.
        jobs, peaks = chosen(), our_peaks(chosen)
        with threadpool_limits(1):
            for job in jobs:
                sides, two_threads, differing = measure(job, arguments.seconds)
                sides["lamph"].peak_bytes = peaks.get(job.name)
                print(_row(job, sides, two_threads, differing), flush=True)
                agreed &= not differing
    return 0 if agreed else 1


if __name__ == "__main__":
    sys.exit(main())
