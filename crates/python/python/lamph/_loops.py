"""Which loops are real, and where."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _lamph
from ._arrays import Floats
from ._defaults import DEFAULTS
from ._points import as_cloud
from ._progress import with_bar


@dataclass(frozen=True, eq=False)
class Loop:
    """A loop that chance does not explain."""

    #: Its longest bar in Λ-DTM, and the psi at which that was found.
    birth: float
    death: float
    psi: int
    #: The chance that a featureless cloud shows a loop as clear, anywhere and at any psi.
    p_value: float
    centre: Floats
    #: The outline: rows of the input, in turn around the loop.
    rows: NDArray[np.intp] = field(repr=False)


class Loops(list[Loop]):
    """A list of loops, clearest first. `landmarks` is how many were used, if any were."""

    landmarks: int | None = None

    def __repr__(self) -> str:
        note = f" (from {self.landmarks} landmarks)" if self.landmarks else ""
        return super().__repr__() + note


def loops(
    points: ArrayLike,
    *,
    level: float = DEFAULTS["loops"]["level"],
    seed: int = DEFAULTS["loops"]["seed"],
    landmarks: int | None = None,
    progress: bool = False,
) -> Loops:
    """Return the loops of `points` whose p-value is at most `level`, each once.

    The null is a uniform cloud of like size and dimension. Above 6,000 points the search uses
    2,000 landmarks, unless `landmarks` gives another number.
    """
    work = partial(_lamph.loops, as_cloud(points, "points"), level, seed, landmarks)
    found, used = with_bar(progress, work)
    result = Loops(
        Loop(birth, death, psi, p_value, np.array(centre), np.array(rows, dtype=np.intp))
        for birth, death, psi, p_value, centre, rows in found
    )
    result.landmarks = used
    return result
