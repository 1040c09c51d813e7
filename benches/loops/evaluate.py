"""Count the loops of random scenes and of clouds with none, beside two rivals."""

from __future__ import annotations

import argparse
import json
import re
import subprocess
import sys
from collections.abc import Callable
from multiprocessing import get_context

import blanks
import numpy as np
import scenes
from scenes import Scene

import lamph

LEVEL = 0.05
WITH = {**scenes.TUNED, **scenes.UNTOUCHED}
WITHOUT = {**blanks.TUNED, **blanks.UNTOUCHED}


def by_loops(scene: Scene) -> bool:
    """Whether the count is right, with a centre within a quarter of each true radius."""
    found = lamph.loops(scene.points, level=LEVEL)
    return len(found) == scene.count and all(
        any(np.linalg.norm(loop.centre - centre) < radius / 4 for loop in found)
        for centre, radius in scene.places
    )


def by_universal_null(scene: Scene) -> bool:
    """Whether Rips has the right count, by Bobrowski and Skraba's test with Bonferroni's bound."""
    bars = lamph.diagram(scene.points, lamph.Rips())[1]
    ratios = np.log(bars[:, 1] / bars[:, 0])
    if not len(ratios):
        return scene.count == 0
    values = np.log(ratios) - np.log(ratios).mean() - np.euler_gamma
    return bool(np.sum(np.exp(-np.exp(values)) < LEVEL / len(bars)) == scene.count)


def trial(method: Callable[[Scene], bool], kind: str, seed: int) -> bool:
    """Whether the method is right on one draw."""
    lamph.set_threads(1)
    random = np.random.default_rng(seed)
    return method(WITH[kind](random) if kind in WITH else Scene(WITHOUT[kind](random), 0))


def main() -> None:
    """Print a table for the scenes with loops, and one for those without."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=1000, help="seeds below 1000 tuned it")
    parser.add_argument("--draws", type=int, default=100, help="twice as many without loops")
    parser.add_argument("--only", default="", help="a regular expression for the kinds")
    parser.add_argument("--alone", action="store_true", help="print only the shares of `loops`")
    parser.add_argument("--release", help="a Python that has lamph 0.1.0; it gets a tenth as many")
    arguments = parser.parse_args()
    released: dict[str, float] = {}
    if arguments.release:
        fewer = ["--alone", f"--draws={arguments.draws // 10}"]
        command = [arguments.release, *sys.argv, *fewer, "--release="]
        for line in subprocess.check_output(command, text=True).splitlines():
            released.update(json.loads(line))
    with get_context("spawn").Pool() as pool:

        def share(method: Callable[[Scene], bool], kind: str) -> float:
            draws = range(arguments.draws * (1 if kind in WITH else 2))
            trials = [(method, kind, arguments.first_seed + draw) for draw in draws]
            right = float(np.mean(pool.starmap(trial, trials, chunksize=1)))
            return right if kind in WITH else 1 - right

        for title, kinds in [("Share right", list(WITH)), ("False alarms", list(WITHOUT))]:
            if not arguments.alone:
                print(f"\n| {title} | Tuned on | `loops` | Version 0.1.0 | Rips, universal null |")
                print("|---" * 5 + "|")
            for kind in filter(re.compile(arguments.only).search, kinds):
                ours = share(by_loops, kind)
                if arguments.alone:
                    print(json.dumps({kind: round(ours, 3)}), flush=True)
                    continue
                tuned = "yes" if kind in scenes.TUNED or kind in blanks.TUNED else "no"
                shares = [ours, released.get(kind, np.nan), share(by_universal_null, kind)]
                print(f"| {kind} | {tuned} |", *(f"{one:.2f} |" for one in shares), flush=True)


if __name__ == "__main__":
    main()
