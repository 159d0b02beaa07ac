"""The rows that a regression uses, checked and ready for arithmetic."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from olslib.columns import as_floats, per_row
from olslib.errors import ModelError, find, listed


@dataclass(frozen=True)
class Sample:
    X: np.ndarray  # (n, k)
    y: np.ndarray  # (n,)
    names: list[str]  # of X's columns
    outcome: str  # y's name
    index: pd.Index | None  # row labels; None if the user gave plain arrays
    weights: np.ndarray | None = None
    groups: np.ndarray | None = None
    n_dropped: int = 0
    periods: np.ndarray | None = None  # each row's place in the data, if rows were dropped

    def __post_init__(self) -> None:
        n, k = self.X.shape
        if k == 0:
            raise ModelError("The model has no regressor, not even a constant.")
        if n <= k:
            dropped = f" ({self.n_dropped} were dropped as incomplete)" if self.n_dropped else ""
            raise ModelError(
                f"Too few rows: {n}{dropped} for {k} coefficients, {listed(self.names)}. It takes "
                f"at least {k + 1} to estimate them and their standard errors."
            )
        finite = [*np.isfinite(self.X).all(axis=0), np.isfinite(self.y).all()]
        if not all(finite):
            names = [n for n, ok in zip([*self.names, self.outcome], finite, strict=True) if not ok]
            raise ModelError(
                f"There are infinite values in {listed(names)}, perhaps from log(0) or a division "
                "by zero. No line fits an infinite point: mend or drop those rows."
            )

    def position(self, name: str) -> int:
        """Where a regressor stands in X."""
        return self.names.index(find("regressor", name, self.names))

    def without(self, *names: str) -> "Sample":
        """The same rows, with some regressors left out."""
        gone = [self.position(name) for name in names]
        kept = [name for j, name in enumerate(self.names) if j not in gone]
        return replace(self, X=np.delete(self.X, gone, axis=1), names=kept)

    def weighted(self, values: np.ndarray) -> np.ndarray:
        """Each row times the root of its weight, which turns weighted least squares into OLS."""
        return values if self.weights is None else (values.T * np.sqrt(self.weights)).T

    def by_row(self, values: np.ndarray, name: str | None = None) -> Any:
        """Label a value a row, if the user's data had labels."""
        return values if self.index is None else pd.Series(values, self.index, name=name)

    def by_regressor(self, values: np.ndarray, name: str | None = None) -> Any:
        """Label a value a regressor, if the user's data had labels."""
        return values if self.index is None else pd.Series(values, self.names, name=name)


def read_extras(weights: Any, groups: Any, n: int, table: Any) -> tuple[Any, Any, np.ndarray]:
    """Weights and groups as arrays, and which rows they leave usable."""
    keep = np.ones(n, dtype=bool)
    if weights is not None:
        weights = as_floats(per_row(weights, "weights", n, table), "weights")
        if (weights < 0).any() or np.isinf(weights).any():
            raise ModelError("The weights must be finite and not negative.")
        keep &= weights > 0
    if groups is not None:
        groups = per_row(groups, "groups", n, table)
        keep &= pd.notna(groups)
    return weights, groups, keep


def take(values: Any, rows: np.ndarray) -> Any:
    """Some rows of an optional array, with no copy when they are all of them."""
    return values if values is None or len(rows) == len(values) else values[rows]
