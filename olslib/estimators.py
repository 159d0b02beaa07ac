"""Fit a linear regression, from a formula or from arrays."""

import sys
from collections import ChainMap
from typing import Any

import numpy as np
import pandas as pd

from olslib import covariance
from olslib.columns import as_floats, as_table, distinct_names, per_row
from olslib.errors import ModelError
from olslib.formula import matrices
from olslib.results import Result
from olslib.sample import Sample, read_extras, take


def ols(
    formula: str,
    data: Any,
    *,
    weights: Any = None,
    cov_type: str | None = None,
    groups: Any = None,
    lags: int | None = None,
) -> Result:
    """Regress the left of `formula` on its right: `ols("lwage ~ educ + exper", wages)`.

    formula:  `C(g)` makes dummies, `a:b` a product, `a*b` is `a + b + a:b`, `I(x**2)` and `log(x)`
              transform, and `- 1` removes the constant.
    data:     a DataFrame. Rows with a missing value are dropped and counted.
    weights:  a column's name or an array, in proportion to 1/var(error).
    cov_type: "classical" (the default), "HC0" to "HC3", "cluster" with `groups` (a column's name
              or an array), or "HAC" (Newey–West) with `lags`.
    """
    if not isinstance(formula, str):
        raise ModelError("ols takes a formula, such as 'wage ~ educ'. For arrays use fit(X, y).")
    table = as_table(data)
    weights, groups, keep = read_extras(weights, groups, len(table), table)
    caller = sys._getframe(1)  # a formula may use the caller's own functions
    context = ChainMap(caller.f_locals, caller.f_globals)
    X, y, outcome, rows, recipe = matrices(formula, table, context, keep)
    sample = Sample(
        X=X,
        y=y,
        names=list(recipe.spec.column_names),
        outcome=outcome,
        index=take(table.index, rows),
        weights=take(weights, rows),
        groups=take(groups, rows),
        n_dropped=len(table) - len(rows),
        periods=rows if len(rows) < len(table) else None,
    )
    chosen = covariance.choose(cov_type, len(rows), sample.groups, lags, sample.periods)
    return Result(sample, chosen, recipe)


def fit(
    X: Any,
    y: Any,
    *,
    weights: Any = None,
    cov_type: str | None = None,
    groups: Any = None,
    lags: int | None = None,
) -> Result:
    """Regress y on the columns of X, as given: no constant is added. Keywords are as for `ols`.

    Results are labelled if X is a DataFrame, and plain arrays otherwise.
    """
    if isinstance(X, pd.Series):
        X = X.to_frame("x1" if X.name is None else X.name)
    matrix = as_floats(X, "X")
    if matrix.ndim not in (1, 2):
        raise ModelError(f"X must have shape (n, k), not {matrix.shape}.")
    matrix = matrix[:, None] if matrix.ndim == 1 else matrix
    n = len(matrix)
    outcome = as_floats(per_row(y, "y", n, X), "y")
    weights, groups, keep = read_extras(weights, groups, n, X)
    rows = np.flatnonzero(keep & ~np.isnan(outcome) & ~np.isnan(matrix).any(axis=1))
    matrix = take(matrix, rows)

    labelled = isinstance(X, pd.DataFrame)
    sample = Sample(
        X=matrix,
        y=take(outcome, rows),
        names=distinct_names(X) if labelled else _default_names(matrix),
        outcome=str(getattr(y, "name", None) or "y"),
        index=take(X.index, rows) if labelled else None,
        weights=take(weights, rows),
        groups=take(groups, rows),
        n_dropped=n - len(rows),
        periods=rows if len(rows) < n else None,
    )
    chosen = covariance.choose(cov_type, len(rows), sample.groups, lags, sample.periods)
    return Result(sample, chosen)


def _default_names(X: np.ndarray) -> list[str]:
    """x1, x2, ..., with "Intercept" for the first column of ones."""
    names = [f"x{j + 1}" for j in range(X.shape[1])]
    for j, column in enumerate(X.T):
        if (column[:2] == 1).all() and (column == 1).all():
            return [*names[:j], "Intercept", *names[j:-1]]
    return names
