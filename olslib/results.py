"""A fitted regression, and everything that can be read from it."""

from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from olslib import inference
from olslib.columns import as_floats, as_table, distinct_names, per_row
from olslib.covariance import Covariance, standard_errors
from olslib.errors import ModelError, not_found
from olslib.formula import Recipe
from olslib.layout import Table
from olslib.least_squares import solve
from olslib.sample import Sample
from olslib.summary import summarise


class Result:
    """What `ols` and `fit` return. Attributes have the names that statsmodels gives them."""

    def __init__(self, sample: Sample, covariance: Covariance, recipe: Recipe | None = None):
        self.sample, self.covariance, self._recipe = sample, covariance, recipe
        self.nobs, self.k = sample.X.shape
        self.df_resid = self.nobs - self.k
        self.df_inference = covariance.df(self.nobs, self.k)
        self.n_dropped = sample.n_dropped

        self.solution = s = solve(
            sample.weighted(sample.X), sample.weighted(sample.y), sample.names, sample.X
        )
        self._unit = s.y_unit / s.x_unit  # takes a coefficient back to the data's units
        self._beta = s.beta * self._unit
        self._filling = covariance.filling(s.resid, self.k, self._basis)
        self._se = standard_errors(s.root, self._filling) * self._unit

    # Coefficients

    @property
    def params(self) -> Any:
        """β̂ = (X'X)⁻¹X'y."""
        return self.sample.by_regressor(self._beta.copy(), "coefficient")

    @property
    def bse(self) -> Any:
        """Standard errors: the roots of the diagonal of `cov_params()`."""
        return self.sample.by_regressor(self._se.copy(), "standard error")

    @property
    def tvalues(self) -> Any:
        """β̂ / se(β̂), which tests that a coefficient is zero."""
        gap = self._gap(np.eye(self.k), 0) if self.solution.rounding else self._beta
        return self.sample.by_regressor(inference.t_ratio(gap, self._se), "t")

    @property
    def pvalues(self) -> Any:
        """Two-sided p-values, from the t distribution."""
        t = np.asarray(self.tvalues)
        return self.sample.by_regressor(inference.t_pvalue(t, self.df_inference), "p")

    def cov_params(self) -> Any:
        """The estimate of var(β̂|X)."""
        cov = self.solution.root @ self._filling @ self.solution.root.T
        return self._labelled(cov * np.outer(self._unit, self._unit), self.sample.names)

    def conf_int(self, alpha: float = 0.05) -> Any:
        """β̂ ± t × se(β̂): a row a coefficient. alpha = 0.05 gives 95% intervals."""
        ends = inference.interval(self._beta, self._se, self.df_inference, alpha)
        return self._labelled(ends, ["lower", "upper"])

    def _labelled(self, values: np.ndarray, columns: list[str]) -> Any:
        plain = self.sample.index is None
        return values if plain else pd.DataFrame(values, self.sample.names, columns)

    # Rows

    @property
    def X(self) -> Any:
        """The regressors in the rows used."""
        X, index = self.sample.X.copy(), self.sample.index
        return X if index is None else pd.DataFrame(X, index, self.sample.names, copy=False)

    @property
    def y(self) -> Any:
        """The outcome in the rows used."""
        return self.sample.by_row(self.sample.y.copy(), self.sample.outcome)

    @property
    def resid(self) -> Any:
        """û = y − Xβ̂."""
        root_weights = self.sample.weighted(np.ones(self.nobs))
        return self.sample.by_row(self.solution.resid * self.solution.y_unit / root_weights)

    @property
    def fittedvalues(self) -> Any:
        """ŷ = Xβ̂."""
        return self.sample.by_row(self.sample.y - np.asarray(self.resid))

    @property
    def leverage(self) -> Any:
        """The diagonal of P = X(X'X)⁻¹X': how much each y decides its own fitted value."""
        Q = self._basis().T
        return self.sample.by_row(np.vecdot(Q, Q), "leverage")

    def _basis(self) -> np.ndarray:
        """Q', where the columns of Q are orthonormal and span those of X."""
        Qt = (self.solution.root.T / self.solution.x_unit) @ self.sample.X.T
        if self.sample.weights is not None:
            Qt *= np.sqrt(self.sample.weights)
        return Qt

    # Fit

    @cached_property
    def has_constant(self) -> bool:
        """Whether the regressors include a constant, or add up to one as a set of dummies does."""
        if any(column[0] == column[-1] and np.ptp(column) == 0 for column in self.sample.X.T):
            return True
        ones, Qt = self.sample.weighted(np.ones(self.nobs)), self._basis()
        return bool(np.abs(ones - Qt.T @ (Qt @ ones)).max() < 1e-8 * ones.max())

    def _centred_y(self) -> np.ndarray:
        """y − ȳ, or y itself if there is no constant, weighted and in the solution's units."""
        y = self.sample.y / self.solution.y_unit
        if self.has_constant:
            y = y - y[0]  # so that a y that never varies leaves exactly zero
            y -= np.average(y, weights=self.sample.weights)
        return self.sample.weighted(y)

    @cached_property
    def _scaled_sums(self) -> tuple[float, float]:
        y, resid = self._centred_y(), self.solution.resid
        return float(resid @ resid), float(y @ y)

    @property
    def ssr(self) -> float:
        """The residual sum of squares, Σû²."""
        return self._scaled_sums[0] * self.solution.y_unit * self.solution.y_unit

    @property
    def tss(self) -> float:
        """The total sum of squares, Σ(y − ȳ)². Without a constant it is Σy²."""
        return self._scaled_sums[1] * self.solution.y_unit * self.solution.y_unit

    @property
    def ess(self) -> float:
        """The explained sum of squares, TSS − SSR."""
        return self.tss - self.ssr

    @property
    def sigma2(self) -> float:
        """σ̂² = SSR / (n − k)."""
        return self.ssr / self.df_resid

    @property
    def rsquared(self) -> float:
        """R² = 1 − SSR/TSS. It is NaN if y never varies."""
        ssr, tss = self._scaled_sums
        return 1 - ssr / tss if tss else np.nan

    @property
    def rsquared_adj(self) -> float:
        """R² with each sum of squares divided by its degrees of freedom."""
        return 1 - (1 - self.rsquared) * (self.nobs - self.has_constant) / self.df_resid

    # Tests

    @cached_property
    def fvalue(self) -> float:
        """F for "every slope is zero". It is NaN if there are no slopes, or too few clusters."""
        Qt, y, slopes = self._basis(), self._centred_y(), np.eye(self.k)
        if self.has_constant:  # keep the directions at right angles to it
            slopes = np.linalg.svd([Qt @ self.sample.weighted(np.ones(self.nobs))]).Vh[1:]
        F = inference.wald(slopes @ (Qt @ y), slopes @ self._filling @ slopes.T)
        return np.nan if F is None else F

    @property
    def f_pvalue(self) -> float:
        """The p-value of `fvalue`."""
        return inference.f_pvalue(self.fvalue, self.k - self.has_constant, self.df_inference)

    def t_test(self, null: Any, alternative: str = "two-sided") -> inference.TTest:
        """Test one restriction, such as "educ = 0.1". `alternative` may be "less" or "greater"."""
        R, r, wording = inference.restrictions(null, self.sample.names)
        if len(R) != 1:
            raise ModelError(f"A t test takes one restriction, and this is {len(R)}: use f_test.")
        estimate, se = float(R[0] @ self._beta), float(self._se_of(R)[0])
        t, df = float(inference.t_ratio(self._gap(R, r)[0], se)), self.df_inference
        pvalue = float(inference.t_pvalue(t, df, alternative))
        return inference.TTest(wording, f"t({df})", t, pvalue, estimate, se)

    def f_test(self, null: Any) -> inference.Test:
        """Test restrictions together: "exper = 0, tenure = 0", or a pair (R, r) for Rβ = r."""
        R, r, wording = inference.restrictions(null, self.sample.names)
        B, size = self._scaled_rows(R)
        gap = self._gap(R, r) / size
        return inference.f_test(gap, B, self._filling, self.df_inference, wording)

    def _gap(self, R: np.ndarray, r: Any) -> np.ndarray:
        """Rβ̂ − r. A perfect fit has se = 0, so mere rounding must not count against the null."""
        gap, (B, size) = R @ self._beta - r, self._scaled_rows(R)
        rounding = self.solution.rounding * np.linalg.norm(B, axis=1) * size
        return np.where(np.abs(gap) < rounding, 0, gap)

    def _scaled_rows(self, R: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """R @ root, with each row divided by a size that keeps its square in range."""
        A = R * self._unit
        size = np.abs(A).max(axis=1)
        return A / np.where(size > 0, size, 1)[:, None] @ self.solution.root, size

    def _se_of(self, R: np.ndarray) -> np.ndarray:
        """se(c'β̂) = √(c' var(β̂) c), for each row c' of R."""
        B, size = self._scaled_rows(R)
        return standard_errors(B, self._filling) * size

    # Prediction

    def predict(self, new: Any = None) -> Any:
        """x'β̂ for each row of new data, or of the sample. A row with a gap gives NaN."""
        X, index = self._new_rows(new)
        return X @ self._beta if index is None else pd.Series(X @ self._beta, index)

    def predict_interval(
        self, new: Any = None, kind: str = "mean", alpha: float = 0.05, weights: Any = None
    ) -> pd.DataFrame:
        """Predictions with intervals, for the "mean" of y at x or for one new "observation".

        A new observation brings its own error, taken to be normal with variance σ̂²/weights.
        """
        if kind not in ("mean", "observation"):
            raise not_found("kind of interval", kind, ["mean", "observation"])
        X, index = self._new_rows(new)
        prediction, se = X @ self._beta, self._se_of(X)
        if kind == "observation":
            sigma = np.sqrt(self._scaled_sums[0] / self.df_resid) * self.solution.y_unit
            se = np.hypot(se, sigma / np.sqrt(self._new_weights(weights, new, len(X))))
        lower, upper = inference.interval(prediction, se, self.df_inference, alpha).T
        columns = {"prediction": prediction, "se": se, "lower": lower, "upper": upper}
        return pd.DataFrame(columns, index)

    def _new_weights(self, weights: Any, new: Any, n: int) -> Any:
        if weights is None:
            if self.sample.weights is not None and new is not None:
                raise ModelError("After a weighted fit, give the new observations' weights=.")
            return 1.0 if self.sample.weights is None else self.sample.weights
        given = weights if isinstance(weights, Real) else per_row(weights, "weights", n, new)
        if ((weights := as_floats(given, "weights")) <= 0).any():
            raise ModelError("The weights of new observations must be above zero.")
        return weights

    def _new_rows(self, new: Any) -> tuple[np.ndarray, pd.Index | None]:
        if new is None:
            return self.sample.X, self.sample.index
        if self._recipe is not None:
            return self._recipe.matrix(new)
        is_row = isinstance(new, pd.Series) and self.k > 1 and new.index.dtype.kind == "O"
        if self.sample.index is not None and (is_row or isinstance(new, pd.DataFrame | dict)):
            table = as_table(new)
            table = table.set_axis(distinct_names(table), axis=1)
            for name in self.sample.names:
                if name not in table:
                    raise not_found("column", name, table.columns)
            return as_floats(table[self.sample.names], "The new data"), table.index
        X = as_floats(new, "The new data")
        X = X.reshape(-1, 1) if self.k == 1 and X.ndim < 2 else np.atleast_2d(X)
        if X.shape[1:] != (self.k,):
            raise ModelError(f"The new data must have {self.k} columns, like X, not {X.shape[1]}.")
        return X, None

    # Display

    def summary(self) -> Table:
        """The coefficients, their tests and the fit, as a notebook or a terminal shows them."""
        return summarise(self)

    def __repr__(self) -> str:
        return self.summary().text()

    def _repr_html_(self) -> str:
        return self.summary().html()


def check_is_fit(fit: object) -> None:
    """Other libraries' diagnostics take residuals or a matrix, so users try that here too."""
    if not isinstance(fit, Result):
        raise ModelError(f"Give the result of olslib.ols or olslib.fit, not {type(fit).__name__}.")
