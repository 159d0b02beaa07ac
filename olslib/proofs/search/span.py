"""Exact linear algebra on polynomials: what a set of them spans, and what it adds up to."""

from functools import lru_cache

from ..kernel.errors import Budget
from ..kernel.polynomial import Poly, Term, accumulate, ratio, scaled


@lru_cache(maxsize=50_000)
def weight(term: Term) -> tuple[int, Term]:
    """Orders terms from simple to complicated."""
    monomial, word = term
    return sum((len(a) + 4) * abs(p) for a, p in monomial) + sum(len(a) + 4 for a in word), term


class Span:
    """Polynomials known to be zero, kept in echelon form by Gaussian elimination."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.rows: dict[Term, Poly] = {}

    def reduce(self, poly: Poly) -> Poly:
        """The simplest polynomial that differs from this one by a member of the span."""
        poly = dict(poly)
        while pivots := [term for term in poly if term in self.rows]:
            for pivot in sorted(pivots, key=weight, reverse=True):
                if pivot in poly:
                    self.budget.spend(1 + len(self.rows[pivot]) // 4)
                    accumulate(poly, self.rows[pivot], -poly[pivot])
        return poly

    def add(self, poly: Poly) -> None:
        if poly := self.reduce(poly):
            pivot = max(poly, key=weight)
            self.rows[pivot] = scaled(poly, ratio(1, poly[pivot]))


def in_cone(target: Poly, columns: list[Poly], budget: Budget) -> bool:
    """Whether the target is a sum of the columns with weights that are not negative.

    This is the first phase of the simplex method, with Bland's rule.
    """
    columns = _useful(target, columns)
    # A row maps a column's position to its entry, with the target at position -1.
    rows: dict[Term, dict] = {term: {-1: value} for term, value in target.items()}
    for at, column in enumerate(columns):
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
            return False
        _, _, leaving = min(
            (ratio(row.get(-1, 0), row[entering]), basis[at], at)
            for at, row in enumerate(table)
            if row.get(entering, 0) > 0
        )
        table[leaving] = scaled(table[leaving], ratio(1, table[leaving][entering]))
        pivot = table[leaving]
        basis[leaving] = entering
        for row in [*table, shortfall]:
            if row is not pivot and entering in row:
                budget.spend(1 + len(pivot) // 4)
                accumulate(row, pivot, -row[entering])
    return True


def _useful(target: Poly, columns: list[Poly]) -> list[Poly]:
    """Drop each column that has a term which nothing could cancel."""
    while True:
        signs = {(term, value < 0) for term, value in target.items()}
        signs |= {(term, value > 0) for column in columns for term, value in column.items()}
        kept = [c for c in columns if all((term, value < 0) in signs for term, value in c.items())]
        if len(kept) == len(columns):
            return kept
        columns = kept
