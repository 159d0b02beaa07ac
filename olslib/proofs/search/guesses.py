"""Guess, from a normal form, polynomials that are not negative and might add up to it."""

from collections.abc import Iterator

from ..kernel.algebra import Algebra, size_atom
from ..kernel.expectation import determines, expect
from ..kernel.polynomial import Poly, Term, merge, nested_atoms, plus, ratio, scaled, single
from .equations import Equations


def _square_root(algebra: Algebra, term: Term) -> Term | None:
    """The r for which the term is r·r′."""
    monomial, word = term
    half = word[: len(word) // 2]
    if any(power % 2 for _, power in monomial) or word != half + algebra.flipped(half):
        return None
    return tuple((atom, power // 2) for atom, power in monomial), half


def variances(equations: Equations, polys: list[Poly]) -> Iterator[Poly]:
    """For each E[r²] or Σr² that occurs, the amount by which it exceeds a squared mean."""
    algebra = equations.algebra

    def squared(poly: Poly) -> Poly:
        return algebra.times(poly, algebra.transpose(poly))

    for atom in nested_atoms(polys):
        root = _square_root(algebra, atom.body) if atom.kind in ("E", "sum") else None
        if root and atom.index:
            total = algebra.total({root: 1}, atom.index, atom.index)
            yield plus(
                algebra.times(single(atom), single(size_atom(atom.index.over))), squared(total), -1
            )
            yield from (plus(single(atom), term, -1) for term in equations.each_index(atom.args[0]))
        elif root:
            for finer in [atom.given, *equations.instances.conditions]:
                if determines(finer, atom.given):
                    mean = expect(algebra, {root: 1}, finer)
                    yield plus(single(atom), expect(algebra, squared(mean), atom.given), -1)


def completions(algebra: Algebra, poly: Poly) -> Iterator[Poly]:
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
        square = algebra.times(base, base)
        yield square
        poly = plus(poly, scaled(square, poly[term]), -1)
