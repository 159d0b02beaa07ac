"""Estimators of var(β̂|X). Each is a sandwich, (X'X)⁻¹ X'ΩX (X'X)⁻¹, with its own guess at Ω.

With Q = X @ root (see least_squares.py) that is root (Q'ΩQ) root', which loses fewer digits.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from olslib.errors import ModelError, not_found

KINDS = {kind.lower(): kind for kind in ["classical", "HC0", "HC1", "HC2", "HC3", "cluster", "HAC"]}
KINDS |= {"nonrobust": "classical", "robust": "HC1", "clustered": "cluster", "newey-west": "HAC"}


@dataclass(frozen=True)
class Covariance:
    """A choice of estimator."""

    kind: str
    clusters: np.ndarray | None = None  # each row's cluster, numbered from 0
    lags: int = 0
    periods: np.ndarray | None = None  # each row's period, if some have no row

    @property
    def n_clusters(self) -> int:
        return 0 if self.clusters is None else int(self.clusters.max()) + 1

    def __str__(self) -> str:
        if self.kind == "cluster":
            return f"clustered ({self.n_clusters:,} groups)"
        if self.kind == "HAC":
            return f"Newey–West ({self.lags} lag{'s' * (self.lags != 1)})"
        return self.kind if self.kind == "classical" else f"robust ({self.kind})"

    def df(self, n: int, k: int) -> int:
        """Degrees of freedom for t and F. Clusters, not rows, are the independent draws."""
        return self.n_clusters - 1 if self.kind == "cluster" else n - k

    def filling(self, resid: np.ndarray, k: int, basis: Callable[[], np.ndarray]) -> np.ndarray:
        """Q'ΩQ, which is k×k. `basis()` makes Q'. Leading axes, if any, run over samples."""
        n = resid.shape[-1]
        if self.kind == "classical":
            sigma2 = np.vecdot(resid, resid) / (n - k)
            return sigma2[..., None, None] * np.eye(k)  # so the sandwich is σ̂²(X'X)⁻¹

        Qt = basis()
        if self.kind in ("HC2", "HC3"):
            resid = resid / _one_minus_leverage(Qt) ** (0.5 if self.kind == "HC2" else 1)
        scores = np.multiply(Qt, resid[..., None, :], out=Qt)

        if self.clusters is not None:
            G = self.n_clusters
            return _clustered(scores, self.clusters) * G / (G - 1) * (n - 1) / (n - k)
        if self.periods is not None:  # a period with no row has a score of zero
            scores, observed = np.zeros((k, self.periods[-1] + 1)), scores
            scores[:, self.periods] = observed
        filling = _newey_west(scores, self.lags)  # with no lags, this is White's estimator
        return filling * n / (n - k) if self.kind == "HC1" else filling


def choose(
    cov_type: str | None,
    n: int,
    groups: np.ndarray | None,
    lags: int | None,
    periods: np.ndarray | None = None,
) -> Covariance:
    """Read the user's choice. Giving `groups` or `lags` is enough to name the estimator."""
    if cov_type is None:
        cov_type = "cluster" if groups is not None else "classical" if lags is None else "HAC"
    kind = KINDS.get(str(cov_type).lower())
    if kind is None:
        raise not_found("cov_type", cov_type, KINDS.values())
    if (groups is not None) != (kind == "cluster"):
        raise ModelError("cov_type='cluster' and groups= go together: give both or neither.")
    if lags is not None and kind != "HAC":
        raise ModelError(f"lags= is for cov_type='HAC', not {cov_type!r}.")

    if groups is not None:
        clusters, labels = pd.factorize(groups)
        if len(labels) < 2:
            raise ModelError("Clustered standard errors need two groups or more, and there is one.")
        return Covariance(kind, clusters=clusters)
    if kind == "HAC":
        lags = int(4 * (n / 100) ** (2 / 9)) if lags is None else lags  # Newey and West's rule
        if not isinstance(lags, int | np.integer) or not 0 <= lags < n:
            raise ModelError(f"lags must be a whole number from 0 to {n - 1}, not {lags!r}.")
        return Covariance(kind, lags=int(lags), periods=periods)
    return Covariance(kind)


def standard_errors(B: np.ndarray, filling: np.ndarray) -> np.ndarray:
    """The roots of the diagonal of B filling B'. B is `root` for β̂, and R @ root for Rβ̂."""
    return np.sqrt(np.vecdot(B @ filling, B).clip(0))


def _one_minus_leverage(Qt: np.ndarray) -> np.ndarray:
    room = 1 - np.einsum("...ki,...ki->...i", Qt, Qt)
    if room.min() < 1e-10:
        raise ModelError(
            "HC2 and HC3 divide by 1 − leverage, and one row has leverage 1: it alone decides a "
            "coefficient, as the only member of a dummy's group does. Drop that row or use HC1."
        )
    return room


def _clustered(scores: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """Σ_g s_g s_g', where s_g adds up the scores of cluster g."""
    totals = np.apply_along_axis(lambda row: np.bincount(clusters, weights=row), -1, scores)
    if np.any(np.sum(totals**2, (-2, -1)) < 1e-20 * np.vecdot(scores, scores).sum(-1)):
        raise ModelError(
            "The regressors fit every cluster's mean exactly, so clustered standard errors would "
            "all be zero. It takes more clusters than that, such as several treated and untreated."
        )
    return totals @ totals.mT


def _newey_west(scores: np.ndarray, lags: int) -> np.ndarray:
    """Γ_0 + Σ_l (1 − l/(L + 1)) (Γ_l + Γ_l'), where Γ_l = Σ_t s_t s_{t−l}'."""
    total = scores @ scores.mT
    for lag in range(1, lags + 1):
        gamma = scores[..., lag:] @ scores[..., :-lag].mT
        total += (1 - lag / (lags + 1)) * (gamma + gamma.mT)
    return total
