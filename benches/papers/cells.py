"""Immune cell types from their spatial patterns: Figure 8 of the Λ paper.

As there, t-SNE maps all regions at once, without their labels, and nearest neighbours classify
them in the map. A filtration's setting is chosen within each training set.
"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.manifold import TSNE
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

import lamph

from .report import Report, draw_points
from .shapes import DEFAULTS, SEARCHED, Floats, labelled_clouds

SIZE = 500


def embed(clouds: list[Floats], filtration: lamph.Filtration) -> Floats:
    """Return the t-SNE map of the larger of the W1 distances in H0 and in H1."""
    distances = lamph.pairwise(lamph.diagrams(clouds, filtration), dim=(0, 1))
    mapped: Floats = TSNE(metric="precomputed", init="random", random_state=0).fit_transform(
        distances
    )
    return mapped


def accuracy(maps: list[Floats], labels: NDArray[Any]) -> float:
    """Return the accuracy of 5-NN over ten runs of 5-fold cross-validation."""
    classifier, scores = KNeighborsClassifier(5), []
    for train, test in RepeatedStratifiedKFold(n_repeats=10, random_state=0).split(labels, labels):
        inner = [cross_val_score(classifier, x[train], labels[train], cv=3).mean() for x in maps]
        best = maps[int(np.argmax(inner))]
        scores.append(classifier.fit(best[train], labels[train]).score(best[test], labels[test]))
    return float(np.mean(scores))


def at_equal_counts(clouds: list[Floats], labels: NDArray[Any]) -> dict[str, float]:
    """Return the accuracy on defaults, with the regions that are large enough thinned alike."""
    random = np.random.default_rng(0)
    kept = [at for at, cloud in enumerate(clouds) if len(cloud) >= SIZE]
    thinned = [random.permutation(clouds[at])[:SIZE] for at in kept]
    maps = {name: embed(thinned, default) for name, default in DEFAULTS.items()}
    # Equal counts say nothing, and noise stands for that without the ties.
    maps["The cell count alone"] = random.random((len(kept), 1))
    return {name: accuracy([mapped], labels[kept]) for name, mapped in maps.items()}


def run(report: Report, data: Path) -> None:
    """Report the accuracy under the paper's search and on defaults, beside the cell count's."""
    clouds, names = labelled_clouds(data / "cells")
    labels, rows = np.array(names), {}
    with report.figure(1, len(DEFAULTS), side=2.3) as axes:
        for panel, (name, default) in zip(axes, DEFAULTS.items()):
            searched = [embed(clouds, filtration) for filtration in SEARCHED[name]]
            known = default in SEARCHED[name]
            plain = searched[SEARCHED[name].index(default)] if known else embed(clouds, default)
            rows[name] = [accuracy(searched, labels), accuracy([plain], labels)]
            draw_points(panel, plain, name, names)
        axes[0].legend(fontsize="small")
    counts = np.array([[len(cloud)] for cloud in clouds], dtype=np.float64)
    rows["The cell count alone"] = 2 * [accuracy([counts], labels)]
    for name, score in at_equal_counts(clouds, labels).items():
        rows[name].append(score)
    report.table(["Accuracy", "The paper's search", "Defaults", f"At {SIZE} cells"], rows)
