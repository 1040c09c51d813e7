"""From images to diagrams."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _lamph
from ._arrays import Floats, Vouched, as_floats, mask_of
from ._compute import compute
from ._defaults import FIELD, MAX_DIM
from ._diagram import Diagram, assemble
from ._lamph import Holds
from ._progress import with_bar

Pixels = Literal["cells", "vertices"]


class Volume(Vouched):
    """Says that an array of shape (h, w, 3) or (h, w, 4) is a volume, and no colour picture."""


def _settings(
    superlevel: bool,
    vertices: bool,
    pixels: Pixels | None,
    max_dim: int,
    threshold: float | None,
    field: int,
) -> dict[str, Any]:
    if vertices and pixels not in (None, "vertices"):
        raise ValueError(f"vertices = True contradicts pixels = {pixels!r}; give one")
    return {
        "filtration": "superlevel" if superlevel else None,
        "pixels": "vertices" if vertices else pixels,
        "max_dim": max_dim,
        "threshold": threshold,
        "field": field,
    }


def _refuse_colour(shape: tuple[int, ...], name: str, otherwise: str) -> None:
    # No picture is only as wide as it has channels, while a small cube or stack of squares is.
    if len(shape) == 3 and shape[2] in (3, 4) and shape[1] != shape[2]:
        raise ValueError(
            f"{name} has the shape {shape} of a colour picture; choose a channel, as in "
            f"picture[..., 0], or convert it to grey; if it is {otherwise}"
        )


def _unmasked(image: ArrayLike, superlevel: bool, name: str) -> Floats:
    if type(image) is np.ndarray or (mask := mask_of(image)) is None:
        return as_floats(image, name)
    return np.where(mask, -np.inf if superlevel else np.inf, as_floats(np.asarray(image), name))


def _values(image: ArrayLike, superlevel: bool, name: str) -> Floats:
    if isinstance(image, Volume):
        return _unmasked(image.values, superlevel, name)
    values = _unmasked(image, superlevel, name)
    if values.ndim == 3:
        _refuse_colour(values.shape, name, "a volume, pass it as lamph.Volume(...)")
    return values


def diagram_from_image(
    image: ArrayLike,
    *,
    superlevel: bool = False,
    pixels: Pixels | None = None,
    vertices: bool = False,
    max_dim: int = MAX_DIM,
    threshold: float | None = None,
    field: int = FIELD,
    progress: bool = False,
) -> Diagram:
    """Return the `diagram` of the sublevel sets of a 1-D, 2-D or 3-D array.

    With `superlevel` the image is negated first, and the bars and `threshold` are in negated
    values. Pixels are squares or cubes, connected even at a corner; with `pixels="vertices"`, or
    `vertices=True` for short, they are points, connected only along the axes. Masked pixels never
    enter, nor do those at `inf` (`-inf` with `superlevel`). The voids of a volume need `max_dim=2`.

    An array with the shape of an RGB or RGBA picture is refused, unless it is wrapped in `Volume`.
    """
    settings = _settings(superlevel, vertices, pixels, max_dim, threshold, field)
    return compute(Holds.Image, _values(image, superlevel, "the image"), settings, progress)


def diagrams_from_images(
    images: Iterable[ArrayLike],
    *,
    superlevel: bool = False,
    pixels: Pixels | None = None,
    vertices: bool = False,
    max_dim: int = MAX_DIM,
    threshold: float | None = None,
    field: int = FIELD,
    progress: bool = False,
) -> list[Diagram]:
    """Return the `diagram_from_image` of each image, computed in parallel.

    `images` is a list, whose shapes may differ, or an array with one image at each first index.
    """
    _refuse_colour(getattr(images, "shape", ()), "images", "a stack of images, pass list(images)")
    arrays = [_values(image, superlevel, f"image {index}") for index, image in enumerate(images)]
    settings = _settings(superlevel, vertices, pixels, max_dim, threshold, field)
    answers = with_bar(progress, partial(_lamph.batch, Holds.Image, arrays, 0, settings))
    return list(map(assemble, answers))
