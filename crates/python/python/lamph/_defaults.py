"""The library's defaults, for signatures to show."""

from __future__ import annotations

from typing import Any

from . import _lamph

DEFAULTS: dict[str, Any] = _lamph.defaults()
MAX_DIM: int = DEFAULTS["settings"]["max_dim"]
FIELD: int = DEFAULTS["settings"]["field"]
DIM: int = DEFAULTS["dim"]
