"""From clouds to diagrams, as a scikit-learn transformer."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable

from numpy.typing import ArrayLike

from ._compute import diagrams
from ._defaults import FIELD, MAX_DIM
from ._diagram import Diagram
from ._estimator import Transformer
from ._filtrations import Filtration, Lambda


@dataclasses.dataclass(eq=False)
class Persistence(Transformer):
    """Turns a list of point clouds into their diagrams, with the arguments of `diagram`.

    Each diagram depends on its own cloud alone, so there is nothing to fit and nothing to leak.
    Search over a filtration's settings by nested names, such as `filtration__psi`.
    """

    filtration: Filtration = dataclasses.field(default_factory=Lambda)
    max_dim: int = MAX_DIM
    threshold: float | None = None
    field: int = FIELD

    def fit(self, X: Iterable[ArrayLike], y: object = None) -> Persistence:
        """Do nothing."""
        return self

    def transform(self, X: Iterable[ArrayLike]) -> list[Diagram]:
        """Return the diagram of each cloud."""
        return diagrams(X, **self.get_params(deep=False))

    def fit_transform(self, X: Iterable[ArrayLike], y: object = None) -> list[Diagram]:
        """Return the diagram of each cloud."""
        return self.transform(X)

    def __sklearn_is_fitted__(self) -> bool:
        return True
