"""What a comparison of groups finds."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ._arrays import Floats


@dataclass(frozen=True)
class Pair:
    """The test of two groups alone. `p_value` is adjusted for the number of pairs."""

    labels: tuple[Any, Any]
    p_value: float
    raw_p_value: float
    r2: float


@dataclass(frozen=True, eq=False)
class Curve:
    """A summary of the diagrams, `"betti"` or `"landscape"`, in one dimension."""

    summary: str
    dim: int
    #: The (from, to) of each range of scale in which the groups part.
    ranges: list[tuple[float, float]]
    scales: Floats = field(repr=False)
    #: For each label, the mean curve and the edges of a band that holds all of it, 19 times in 20.
    mean: dict[Any, Floats] = field(repr=False)
    low: dict[Any, Floats] = field(repr=False)
    high: dict[Any, Floats] = field(repr=False)


class Verdict:
    """What `compare` found. Print it for a summary, and draw it with `lamph.plot.groups`."""

    def __init__(
        self, stored: str, text: str, labels: Mapping[str, Any], names: Mapping[str, Any]
    ) -> None:
        found = json.loads(stored)
        groups = [labels[group["label"]] for group in found["groups"]]
        self._stored, self._text = stored, text
        #: The chance that shuffled labels part the groups as well, and the least that it could be.
        self.p_value: float = found["p_value"]
        self.least_p_value: float = found["least_p_value"]
        #: The share of the variation that lies between the groups.
        self.r2: float = found["r2"]
        #: The points that each cloud was thinned to; None for ready diagrams.
        self.size: int | None = found["size"]
        #: The clouds that were left out for having fewer, or as their unit has only one label.
        self.too_small = [names[name] for name in found["too_small"]]
        self.unpaired = [names[name] for name in found["unpaired"]]
        #: For each label, the cloud that is nearest to the group's mean.
        self.typical = {labels[one["label"]]: names[one["typical"]] for one in found["groups"]}
        #: For each cloud that was compared, its place on a map.
        self.map = {names[one["name"]]: tuple(one["position"]) for one in found["map"]}
        #: A sentence for a paper, with every setting.
        self.methods: str = found["methods"]
        self.pairs = [
            Pair(**{**pair, "labels": tuple(labels[label] for label in pair["labels"])})
            for pair in found["pairs"]
        ]
        self.curves = [_curve(curve, groups) for curve in found["curves"]]

    def __repr__(self) -> str:
        return self._text

    def to_frame(self) -> Any:
        """Return the curves as a pandas data frame, with a row for each group at each scale."""
        import pandas

        tables = [
            pandas.DataFrame(
                {
                    "summary": curve.summary,
                    "group": [group] * len(curve.scales),
                    "dim": curve.dim,
                    "scale": curve.scales,
                    "mean": curve.mean[group],
                    "low": curve.low[group],
                    "high": curve.high[group],
                    "differs": [any(a <= x <= b for a, b in curve.ranges) for x in curve.scales],
                }
            )
            for curve in self.curves
            for group in curve.mean
        ]
        return pandas.concat(tables, ignore_index=True)


def _curve(found: dict[str, Any], groups: list[Any]) -> Curve:
    mean, low, high = (
        {group: np.array(band[edge]) for group, band in zip(groups, found["bands"])}
        for edge in ("mean", "low", "high")
    )
    ranges = [(start, end) for start, end in found["ranges"]]
    return Curve(found["summary"], found["dim"], ranges, np.array(found["scales"]), mean, low, high)
