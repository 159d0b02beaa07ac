"""β̂ = (X'X)⁻¹X'y: arrays in, arrays out.

(X'X)⁻¹ is held as a square root, a k×k matrix `root` with root @ root.T = (X'X)⁻¹. Then
Q = X @ root has orthonormal columns, and the projection matrix is P = QQ'.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from olslib import collinearity
from olslib.errors import ModelError
from olslib.refinement import blocks, power_of_two, refine, refine_root

# Condition numbers of X, with each column scaled to length 1.
WELL_CONDITIONED = 1e2  # Forming X'X squares this, which still leaves twelve digits.
BADLY_CONDITIONED = 1e5  # Beyond it even QR's standard errors need refining.
COLLINEAR = 1e13  # Beyond it rounding, not the data, would decide the answer.
EPSILON = float(np.finfo(float).eps)


@dataclass(frozen=True)
class Solution:
    """A solved problem, in units chosen so that no square overflows, however large the data."""

    beta: np.ndarray  # (k,)
    resid: np.ndarray  # (n,)
    root: np.ndarray  # (k, k)
    x_unit: np.ndarray  # (k,) what each column of X was divided by
    y_unit: float  # what y was divided by
    rounding: float = 0.0  # of a perfect fit: the length of y's rounding errors


def solve(
    X: np.ndarray, y: np.ndarray, names: Sequence[str], stored: np.ndarray | None = None
) -> Solution:
    """Minimise |y − Xb|², by the cheapest accurate method. `stored` is X before any weighting."""
    beta, resid, root, loss = normal_equations(X, y)
    if loss < WELL_CONDITIONED:
        return Solution(beta, resid, root, np.ones_like(beta), 1.0)

    if loss < WELL_CONDITIONED * len(X) ** 0.25:
        # X @ root is all but orthonormal, and its rounding errors average out over many rows.
        gamma, resid, rest, _ = normal_equations((root.T @ X.T).T, y)
        return Solution(root @ gamma, resid, root @ rest, np.ones_like(beta), 1.0)

    stored = X if stored is None else stored
    x_unit, y_unit = power_of_two(X), float(power_of_two(y))
    X, y = X / x_unit, y / y_unit
    root = root_from_qr(X, names)
    collinearity.refuse_rounded_copies(X, root, names, stored)
    beta, resid = refine(X, y, root @ (root.T @ (X.T @ y)), root)
    rounding = 2 * EPSILON * float(np.linalg.norm(y))
    if np.linalg.norm(resid) < rounding:  # or tests and diagnostics would be about rounding
        return Solution(beta, np.zeros_like(y), root, x_unit, y_unit, rounding)
    return Solution(beta, resid, root, x_unit, y_unit)


@np.errstate(all="ignore")
def normal_equations(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, ...]:
    """β̂, û and the root, straight from X'X, and a factor for the accuracy lost: inf or NaN if all.

    Leading axes, if any, run over separate samples.
    """
    root, condition = root_from_gram(X)

    def regress(column: np.ndarray) -> np.ndarray:
        return root @ (root.mT @ (X.mT @ column))  # (X'X)⁻¹X' column

    column = y[..., None]
    beta = regress(column)
    beta += regress(column - X @ beta)  # zero on paper; it recovers the digits that X'X lost
    resid = y - (X @ beta)[..., 0]

    # A very close fit loses digits too, as y − Xβ̂ then cancels most of y.
    ssr = np.vecdot(resid, resid)
    loss = np.maximum(condition, np.sqrt(np.vecdot(y, y) / ssr))
    in_range = _moderate(ssr) & _moderate(np.vecdot(root, root)).all(axis=-1)
    return beta[..., 0], resid, root, np.where(in_range, loss, np.inf)


def _moderate(values: np.ndarray) -> np.ndarray:
    return (values > 1e-100) & (values < 1e100)


def root_from_gram(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The root of (X'X)⁻¹ from X'X itself, and the condition number: inf or NaN if hopeless."""
    gram = X.mT @ X
    lengths = np.sqrt(np.diagonal(gram, axis1=-2, axis2=-1))[..., None]
    cosines = gram / lengths / lengths.mT
    values, vectors = np.linalg.eigh(np.where(np.isfinite(cosines), cosines, 0))
    root = vectors / np.sqrt(values)[..., None, :] / lengths
    return root, np.sqrt(values[..., -1] / values[..., 0])


def root_from_qr(X: np.ndarray, names: Sequence[str]) -> np.ndarray:
    """The root of (X'X)⁻¹ from X = QR, by Householder reflections: X'X = R'R, so it is R⁻¹."""
    R = np.empty((0, X.shape[1]))
    for rows in blocks(len(X)):
        R = np.asarray(np.linalg.qr(np.vstack([R, X[rows]]), mode="r"))
    lengths = np.linalg.norm(R, axis=0)
    unit_R = R / np.where(lengths > 0, lengths, 1)
    condition = np.linalg.cond(unit_R)
    if not condition < COLLINEAR:
        raise ModelError(collinearity.explain(X, unit_R, names))
    root = np.linalg.inv(R)
    return refine_root(X, root) if condition > BADLY_CONDITIONED else root
