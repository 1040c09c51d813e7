"""Count the loops of bone scripts, digits, regions and slides, and draw the last two."""

from __future__ import annotations

import argparse
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy import ndimage
from shapes import Floats

import lamph

#: The holes of each class that has any; model-labelled, from a picture of all the characters.
HOLES = {"6145B": 2, "61462": 1, "61473": 2, "6147B": 1}


def read(path: Path) -> Floats:
    """Return the points of a table."""
    return np.loadtxt(path, delimiter=",", skiprows=1, usecols=(0, 1))


def characters(data: Path) -> None:
    """Print how many bone scripts and digits have the right count."""
    paths = sorted(data.glob("bone-scripts/*/*"))
    right = sum(len(lamph.loops(read(path))) == HOLES.get(path.parent.name, 0) for path in paths)
    print(f"Bone scripts: {right} of {len(paths)} have the holes of their class.")
    inks = np.load(data / "digits/mnist_350.npy") > 127
    found = np.array([len(lamph.loops(np.argwhere(ink))) for ink in inks])
    # The first label is the ink, and the second the paper around it.
    holes = [np.bincount(ndimage.label(~np.pad(ink, 1))[0].ravel())[2:] for ink in inks]
    for least in (1, 4):
        true = np.array([np.sum(sizes >= least) for sizes in holes])
        print(
            f"Digits, against holes of {least} or more pixels: {np.sum(found == true)} right, "
            f"{np.sum(found < true)} with too few, {np.sum(found > true)} with too many."
        )


def draw(axes: Axes, title: str, points: Floats, found: list[lamph.Loop]) -> None:
    """Draw a cloud with its numbered outlines."""
    axes.plot(*points.T, "k.", markersize=1.5)
    for number, loop in enumerate(found, 1):
        axes.fill(*points[loop.rows].T, alpha=0.4)
        axes.annotate(f"{number}: {loop.p_value}", (loop.centre[0], loop.centre[1]), color="red")
    axes.set(title=title, aspect=1)


def regions(data: Path, figures: Path) -> None:
    """Print how many regions have a loop, and draw a dozen, starting with those."""
    paths = sorted(data.glob("cells/*/*"))
    found = {path: lamph.loops(read(path)) for path in paths}
    some = [path for path in paths if found[path]]
    print(f"Regions: {len(some)} of {len(paths)} have a loop.")
    shown = some[:6] + [path for path in paths if not found[path]][::12]
    figure = Figure((20, 15), layout="constrained")
    for axes, path in zip(figure.subplots(3, 4).flat, shown):
        draw(axes, f"{path.parent.name}/{path.stem}", read(path), found[path])
    figure.savefig(figures / "regions.png")


def slide(path: Path, figures: Path) -> None:
    """Print and draw the loops of all the cells of a slide, and of each type."""
    cells, types = read(path), np.loadtxt(path, str, delimiter=",", skiprows=1, usecols=-1)
    figure = Figure((20, 18), layout="constrained")
    for axes, name in zip(figure.subplots(2, 2).flat, ["all", *np.unique(types)]):
        ours = cells if name == "all" else cells[types == name]
        found = lamph.loops(ours)
        excluded = [] if name == "all" else lamph.loops(ours, cells[types != name])
        print(
            f"{path.stem}, {name}: {len(ours)} cells, {len(found)} loops, {len(excluded)} excluded"
        )
        for loop in found:
            print(f"    at {loop.centre.round()}: p = {loop.p_value}, {loop.found} cells inside")
        draw(axes, name, ours, found)
    figure.savefig(figures / f"{path.stem}.png")


def main() -> None:
    """Print the counts, and save the figures."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--figures", type=Path, required=True, help="a folder")
    arguments = parser.parse_args()
    arguments.figures.mkdir(parents=True, exist_ok=True)
    characters(arguments.data)
    regions(arguments.data, arguments.figures)
    for path in sorted(arguments.data.glob("slide/*.csv")):
        slide(path, arguments.figures)


if __name__ == "__main__":
    main()
