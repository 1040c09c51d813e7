"""The number of threads."""

from __future__ import annotations

from . import _lamph


def get_threads() -> int:
    """Return the number of threads that lamph works on."""
    return _lamph.threads(None)


def set_threads(count: int | None) -> None:
    """Work on `count` threads; with None, on `RAYON_NUM_THREADS` or else on every core.

    Under `ulimit -v` or `ulimit -d` there may be fewer, to leave the memory to the work.
    """
    if count is not None and count < 1:
        raise ValueError(f"count = {count} threads cannot work; give at least 1, or None")
    _lamph.threads(count or 0)
