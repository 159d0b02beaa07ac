"""Exact linear algebra on polynomials: what a set of them spans, and what it adds up to."""

from functools import lru_cache
from typing import NamedTuple

from ..kernel.errors import Budget
from ..kernel.polynomial import Number, Poly, Term, accumulate, ratio, scaled
from .lemmas import Lemma

Weights = dict[int, Number]  # of the rows of a Span, or the columns of a cone, by position


def weight(term: Term) -> tuple[int, Term]:
    """Orders terms from simple to complicated."""
    return _length(term), term


@lru_cache(maxsize=2048)
def _length(term: Term) -> int:
    return sum((len(a) + 4) * abs(p) for a, p in term[0]) + sum(len(a) + 4 for a in term[1])


def cost(factor: Number, row: dict) -> int:
    """Of adding a multiple of a row. Fractions are slow, and long ones more so."""
    if isinstance(factor, int) and -1000 < factor < 1000:
        return 1 + len(row) // 8
    bits = factor.numerator.bit_length() + factor.denominator.bit_length()
    return 1 + len(row) * (1 + bits // 64) // 2


class Reduced(NamedTuple):
    """`rest` is a polynomial less these multiples of the rows."""

    rest: Poly
    weights: Weights


class Span:
    """Polynomials known to be zero, kept in echelon form by Gaussian elimination."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.rows: dict[Term, tuple[int, Poly]] = {}
        self._origins: list[tuple[Lemma, Weights, Number]] = []  # (lemma less rows) / lead

    def reduce(self, poly: Poly, weights: Weights | None = None) -> Reduced:
        """The simplest polynomial that differs from this one by a member of the span."""
        poly, weights = dict(poly), dict(weights or {})
        self.budget.spend(len(poly) // 8)
        while pivots := [term for term in poly if term in self.rows]:
            for pivot in sorted(pivots, key=weight, reverse=True):
                if factor := poly.get(pivot):
                    at, row = self.rows[pivot]
                    self.budget.spend(cost(factor, row))
                    weights[at] = weights[at] + factor if at in weights else factor
                    accumulate(poly, row, -factor)
        return Reduced(poly, weights)

    def add(self, zero: Lemma) -> None:
        poly, weights = self.reduce(zero.poly)
        if poly:
            pivot = max(poly, key=weight)
            self.rows[pivot] = len(self._origins), scaled(poly, ratio(1, poly[pivot]))
            self._origins.append((zero, weights, poly[pivot]))

    def explained(self, weights: Weights) -> list[tuple[Number, Lemma]]:
        """A combination of the rows, as a combination of the lemmas that were added."""
        left: dict = dict(weights)
        found = []
        for at in range(max(weights, default=-1), -1, -1):
            if left.get(at):
                zero, earlier, lead = self._origins[at]
                found.append((share := ratio(left[at], lead), zero))
                accumulate(left, earlier, -share)  # type: ignore[arg-type]
        return found


def in_cone(target: Poly, columns: list[Poly], budget: Budget) -> Weights | None:
    """Weights, none negative, with which the columns add up to the target.

    This is the first phase of the simplex method, with Bland's rule.
    """
    # A row maps a column's position to its entry, with the target at position -1.
    rows: dict[Term, dict] = {term: {-1: value} for term, value in target.items()}
    for at, column in _useful(target, dict(enumerate(columns)), budget).items():
        for term, value in column.items():
            rows.setdefault(term, {})[at] = value
    table: list[dict] = [scaled(row, -1 if row.get(-1, 0) < 0 else 1) for row in rows.values()]
    basis = list(range(len(columns), len(columns) + len(table)))
    shortfall: dict = {}
    for row in table:
        accumulate(shortfall, row)
    while shortfall.get(-1):
        entering = min((at for at, gain in shortfall.items() if at >= 0 and gain > 0), default=None)
        if entering is None:
            return None
        _, _, leaving = min(
            (ratio(row.get(-1, 0), row[entering]), basis[at], at)
            for at, row in enumerate(table)
            if row.get(entering, 0) > 0
        )
        table[leaving] = scaled(table[leaving], ratio(1, table[leaving][entering]))
        pivot = table[leaving]
        basis[leaving] = entering
        budget.spend(len(pivot) + (len(shortfall) + len(table)) // 8)
        for row in [*table, shortfall]:
            if row is not pivot and entering in row:
                budget.spend(cost(row[entering], pivot))
                accumulate(row, pivot, -row[entering])
    return {at: row[-1] for at, row in zip(basis, table, strict=True) if row.get(-1)}


def _useful(target: Poly, columns: dict[int, Poly], budget: Budget) -> dict[int, Poly]:
    """Drop each column that has a term which nothing could cancel."""
    while True:
        budget.spend(sum(map(len, columns.values())) // 8)
        signs = {(term, value < 0) for term, value in target.items()}
        signs |= {(term, value > 0) for c in columns.values() for term, value in c.items()}
        kept = {
            at: c for at, c in columns.items() if all((t, v < 0) in signs for t, v in c.items())
        }
        if len(kept) == len(columns):
            return kept
        columns = kept
