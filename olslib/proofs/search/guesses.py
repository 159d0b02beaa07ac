"""Guess, from a normal form, polynomials that are not negative and might add up to it."""

from collections.abc import Iterator

from ..kernel import rules
from ..kernel.algebra import Algebra
from ..kernel.expectation import determines
from ..kernel.inference import Inference
from ..kernel.polynomial import Poly, Term, merge, plus, ratio, scaled
from ..kernel.probability import Probability
from ..kernel.tree import Index
from .equations import Equations
from .lemmas import UNITY, Lemma, Workspace, nested_atoms


def _square_root(algebra: Algebra, term: Term) -> Term | None:
    """The r for which the term is r·r′."""
    monomial, word = term
    half = word[: len(word) // 2]
    if any(power % 2 for _, power in monomial) or word != half + algebra.flipped(half):
        return None
    return tuple((atom, power // 2) for atom, power in monomial), half


def variances(equations: Equations, polys: list[Poly]) -> Iterator[Lemma]:
    """For each E[r²] or Σr² that occurs, the amount by which it exceeds a squared mean."""
    algebra, by = equations.algebra, equations.algebra.by

    def summed(poly: Poly, index: Index) -> Iterator[Lemma]:
        count = by(Probability.averaged, UNITY, index)
        mean = algebra.times(algebra.total(poly, index), algebra.reciprocal(count.poly))
        spread = by(
            Probability.averaged, by(Inference.sandwich, UNITY, plus(poly, mean, -1)), index
        )
        yield by(Inference.product, count, spread)
        others = by(Probability.one_term, by(Inference.sandwich, UNITY, poly), index)
        yield from equations.each_index(others)

    for atom in nested_atoms(polys):
        root = _square_root(algebra, atom.body) if atom.kind in ("E", "sum") else None
        if root and atom.index:
            bounds = summed(algebra.transpose({root: 1}), atom.index)
            yield from (bound.citing(rules.CLASSICAL) for bound in bounds)
        elif root:
            for finer in [atom.given, *equations.instances.conditions]:
                if determines(finer, atom.given):
                    yield by(Probability.jensen, {root: 1}, finer, atom.given)


def completions(algebra: Workspace, poly: Poly) -> Iterator[Lemma]:
    """Complete the square in one variable after another."""
    for _ in range(len(poly) if not any(word for _, word in poly) else 0):
        roots = ((term, _square_root(algebra, term)) for term in sorted(poly) if poly[term] > 0)
        term, root = next(((t, r[0]) for t, r in roots if r and r[0]), (None, None))
        if term is None or root is None:
            return
        base: Poly = {(root, ()): 1}
        for (monomial, _), value in poly.items():
            rest = merge(monomial, root, -1)
            if all(power > 0 and atom not in dict(root) for atom, power in rest):
                base[rest, ()] = ratio(value, 2 * poly[term])
        square = algebra.by(Inference.sandwich, UNITY, base)
        yield square.citing(rules.INSIGHT)
        poly = plus(poly, scaled(square.poly, poly[term]), -1)
