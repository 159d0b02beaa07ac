"""Numbers that help to judge a fitted regression."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import special

from olslib.errors import ModelError
from olslib.inference import Test
from olslib.partialling import regress
from olslib.refinement import power_of_two
from olslib.results import Result, check_is_fit


def _spread(fit: Result, values: np.ndarray, centre: bool = True) -> np.ndarray:
    """√Σ(x − x̄)² for each column, whatever its units."""
    unit = power_of_two(values)
    values = values / unit
    if centre:
        values -= np.average(values, axis=0, weights=fit.sample.weights)
    return np.linalg.norm(fit.sample.weighted(values), axis=0) * unit


def _slopes_only(fit: Result, values: np.ndarray, name: str) -> pd.Series:
    return pd.Series(values, fit.sample.names, name=name)[np.ptp(fit.sample.X, axis=0) > 0]


def vif(fit: Result) -> pd.Series:
    """Variance inflation, 1/(1 − R²), where R² is from regressing one regressor on the rest."""
    check_is_fit(fit)
    # 1/(1 − R²) = TSS/SSR of that regression, and by FWL 1/SSR is on the diagonal of (X'X)⁻¹.
    s = fit.solution
    root_tss = _spread(fit, fit.sample.X, centre=fit.has_constant) / s.x_unit
    return _slopes_only(fit, root_tss**2 * np.vecdot(s.root, s.root), "VIF")


def standardised(fit: Result) -> pd.Series:
    """β̂·sd(x)/sd(y): each slope when every variable is measured in standard deviations."""
    check_is_fit(fit)
    ratio = _spread(fit, fit.sample.X) / _spread(fit, fit.sample.y)
    return _slopes_only(fit, np.asarray(fit.params) * ratio, "standardised coefficient")


def breusch_pagan(fit: Result) -> Test:
    """n·R² from regressing û² on a constant and the regressors (Koenker's form of the test).

    After weighted least squares it asks whether the weighted errors are homoskedastic.
    """
    check_is_fit(fit)
    sample = replace(fit.sample, weights=None)
    if not fit.has_constant:
        X = np.column_stack([np.ones(fit.nobs), sample.X])
        sample = replace(sample, X=X, names=["Intercept", *sample.names])
    df = len(sample.names) - 1
    if df == 0:
        raise ModelError("The Breusch–Pagan test needs a regressor besides the constant.")
    lm = fit.nobs * regress(sample, fit.solution.resid**2).rsquared
    null = "the errors' variance does not depend on the regressors"
    return Test(null, f"χ²({df})", lm, float(special.chdtrc(df, max(lm, 0))))


@np.errstate(invalid="ignore")
def durbin_watson(fit: Result) -> float:
    """Σ(û_t − û_{t−1})² / Σû_t², in row order: about 2 if the errors are serially uncorrelated.

    A change across a dropped row is unknown, so the mean of the other changes stands in for it.
    """
    check_is_fit(fit)
    resid, periods = fit.solution.resid, fit.sample.periods
    changes = np.diff(resid) if periods is None else np.diff(resid)[np.diff(periods) == 1]
    return float(np.sum(changes**2) / len(changes) * (fit.nobs - 1) / np.sum(resid**2))
