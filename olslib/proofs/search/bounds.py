"""Show that a polynomial is not negative by adding up others that are not.

For matrices, read "positive semi-definite" for "not negative".
"""

from collections.abc import Iterator
from functools import cached_property
from heapq import nlargest
from typing import NamedTuple

from ..kernel import rules
from ..kernel.algebra import size_atom, word_poly
from ..kernel.expectation import expect
from ..kernel.polynomial import (
    ONE,
    Atom,
    Poly,
    Term,
    Word,
    content,
    key,
    merge,
    nested_atoms,
    plus,
    scaled,
    shifted,
    single,
)
from ..kernel.tree import Statement
from .equations import Equations
from .guesses import completions, variances
from .span import in_cone, weight

_ANCHORS = 3
_STRICTNESS: Term = (((Atom("symbol", name="#strict"), 1),), ())  # an extra row of the programme


class Bound(NamedTuple):
    poly: Poly
    strict: bool = False


class Bounds:
    def __init__(self, equations: Equations, facts: list[Statement]) -> None:
        self.equations = equations
        self.algebra = equations.algebra
        self.squares = rules.SQUARES in self.algebra.allowed
        self._signs: dict[str, int] = {}
        self.given = [
            Bound(poly, fact.strict)
            for fact in facts
            if fact.is_order
            for poly in equations.each_index(equations.form(fact.difference))
        ]
        self.given += [
            Bound(plus(b.poly, ONE, -1)) for b in self.given if b.strict and _is_whole(b.poly)
        ]
        sizes = (n.name for n in equations.nodes if n.symbol and n.symbol.is_size)
        self.given += [Bound(plus(single(size_atom(s)), ONE, -1)) for s in dict.fromkeys(sizes)]
        self.unequal = [equations.form(f.difference) for f in facts if f.relation == "!="]
        self._not_negative = {a for b in self.given for a in _lone_atom(b.poly)}
        apart = self.unequal + [bound.poly for bound in self.given if bound.strict]
        self._not_zero = {a for p in apart if len(p) == 1 for a, _ in next(iter(p))[0]}

    @cached_property
    def positive_squares(self) -> list[Bound]:
        """The squares of the numbers that are known not to be zero."""
        numbers = [poly for poly in self.unequal if not any(word for _, word in poly)]
        return [Bound(self.algebra.power(poly, 2), True) for poly in numbers]

    def sign(self, poly: Poly) -> int:
        """1 or -1 if the hypotheses show that it is at least, or at most, zero. Otherwise 0."""
        text = key(poly)
        if text not in self._signs:
            self._signs[text] = 0  # a question that leads back to itself gets no answer
            self._signs[text] = next((s for s in (1, -1) if self.shows(scaled(poly, s))), 0)
        return self._signs[text]

    def shows(self, poly: Poly, strict: bool = False, extra: list[Bound] | None = None) -> bool:
        target, scale = self._cleared(poly)
        if not strict and all(c > 0 and self.plainly(term) for term, c in target.items()):
            return True
        given = [Bound(self._cleared(b.poly)[0], b.strict) for b in self.given]
        bounds = given + [Bound(self._cleared(b.poly)[0], b.strict) for b in extra or []]
        if self._adds_up(target, strict, bounds):
            return True
        factors = [b for b in given if not _lone_atom(b.poly) and not _is_whole(b.poly)]
        factors += [b for b in given if _is_whole(b.poly) and b.strict]
        factors += [Bound(scale, True)] * (len(scale) > 1)
        products = [
            Bound(self.algebra.times(factor.poly, bound.poly), factor.strict and bound.strict)
            for factor in factors
            for bound in bounds
            if not any(word for _, word in factor.poly)
        ]
        return bool(products and extra is not None) and self._adds_up(
            target, strict, bounds + products
        )

    def _cleared(self, poly: Poly) -> tuple[Poly, Poly]:
        """The polynomial times something positive that clears its denominators, and that thing."""
        top, below = self.algebra.lowest_terms(poly)
        lowered = tuple(item for item in content(top) if item[1] < 0)
        top = self.algebra.times(ONE, shifted(top, lowered, -1))
        scale = ONE
        for factor in below + [single(atom) for atom, power in lowered for _ in range(-power)]:
            known = self.sign(factor)
            top = scaled(top, known) if known else self.algebra.times(top, factor)
            scale = self.algebra.times(
                scale, scaled(factor, known) if known else self.algebra.power(factor, 2)
            )
        return top, scale

    def _adds_up(self, target: Poly, strict: bool, bounds: list[Bound]) -> bool:
        simplest = self.equations.simplest
        terms = list(target | simplest([target])[0])
        columns = [Bound(ONE, True), *bounds]
        if rules.CLASSICAL in self.algebra.allowed:
            known = [target, *(bound.poly for bound in self.given)]
            columns += map(Bound, variances(self.equations, known))
        if rules.INSIGHT in self.algebra.allowed:
            columns += map(Bound, completions(self.algebra, simplest([target])[0]))
        matrices = [bound for bound in columns if any(word for _, word in bound.poly)]
        columns += [lifted for bound in self.given for lifted in self._averaged(bound, terms)]
        columns += [lifted for bound in matrices for lifted in self._sandwiched(bound, terms)]
        columns += [multiple for bound in columns for multiple in self._multiples(bound, terms)]
        everything = dict.fromkeys(terms + [term for bound in columns for term in bound.poly])
        columns += [Bound({t: 1}, self._is_positive(t)) for t in everything if self.plainly(t)]
        columns = list({(key(b.poly), b.strict): b for b in columns}.values())
        goal, *parts = simplest([target, *(bound.poly for bound in columns)])
        if strict:  # some multiple of the target must contain one unit of something positive
            marked = zip(parts, columns, strict=True)
            parts = [part | {_STRICTNESS: 1} if bound.strict else part for part, bound in marked]
            goal, parts = {_STRICTNESS: 1}, [*parts, scaled(goal, -1)]
        return in_cone(goal, parts, self.algebra.budget)

    def _multiples(self, bound: Bound, terms: list[Term]) -> Iterator[Bound]:
        """The bound times each monomial, not negative, that makes a wanted term appear."""
        self.algebra.budget.spend(len(terms) // 3)
        # If the whole multiple is to cancel, its most complicated terms must: try only those.
        heaviest = nlargest(_ANCHORS, bound.poly, key=weight)
        pairs = ((wanted, own) for wanted in terms for own in heaviest if wanted[1] == own[1])
        for factor in dict.fromkeys(merge(wanted[0], own[0], -1) for wanted, own in pairs):
            defined = all(power > 0 or self._is_not_zero(atom) for atom, power in factor)
            if factor and defined and self.plainly((factor, ())):
                strict = bound.strict and self._is_positive((factor, ()))
                yield Bound(self.algebra.times({(factor, ()): 1}, bound.poly), strict)

    def _averaged(self, bound: Bound, terms: list[Term]) -> Iterator[Bound]:
        """The bound inside each expectation and sum that the target has."""
        algebra = self.algebra
        for atom in nested_atoms([dict.fromkeys(terms, 1)]):
            if atom.kind in ("E", "sum") and rules.LINEARITY in algebra.allowed:
                for inner in [bound, *self._multiples(bound, [atom.body])]:
                    if atom.index:
                        yield Bound(algebra.total(inner.poly, atom.index, atom.index), inner.strict)
                    else:
                        yield Bound(expect(algebra, inner.poly, atom.given), inner.strict)

    def _sandwiched(self, bound: Bound, terms: list[Term]) -> Iterator[Bound]:
        """A matrix bound N as tr(N), and as L·N·L′ for each L that the target suggests."""
        algebra = self.algebra
        size = next(word[0].shape[0] for _, word in bound.poly if word)
        inner = nested_atoms([dict.fromkeys(terms, 1)])
        if any(atom.kind == "tr" for atom in inner):
            yield Bound(algebra.trace(bound.poly, size), bound.strict)
        words = [word for _, word in terms] + [a.body[1] for a in inner if a.kind == "dot"]
        for half in dict.fromkeys(
            word[:cut]
            for word in words
            for cut in range(1, (len(word) - 1) // 2 + 1)
            if word[cut - 1].shape[1] == size and word[-cut:] == algebra.flipped(word[:cut])
        ):
            yield Bound(
                algebra.times(word_poly(half), bound.poly, word_poly(algebra.flipped(half)))
            )

    def plainly(self, term: Term) -> bool:
        """Whether a single term is not negative."""
        monomial, word = term
        numbers = all(self._factor_plainly(atom, power) for atom, power in monomial)
        return numbers and self._word_plainly(word)

    def _factor_plainly(self, atom: Atom, power: int) -> bool:
        if atom.kind in ("size", "sqrt") or atom in self._not_negative:
            return True
        if not self.squares:
            return False
        if atom.kind in ("E", "sum", "dot") and self.plainly(atom.body):
            return True
        if atom.kind == "tr":
            turns = self.algebra.rotations(atom.body[1])
            return power % 2 == 0 or any(map(self._word_plainly, turns))
        if atom.kind in ("inv", "recip"):
            return power % 2 == 0 or self.sign(atom.args[0]) > 0
        return power % 2 == 0 or (atom.kind == "cov" and atom.args[0] == atom.args[1])

    def _word_plainly(self, word: Word) -> bool:
        half = len(word) // 2
        if half and not (self.squares and word[-half:] == self.algebra.flipped(word[:half])):
            return False
        return len(word) % 2 == 0 or self._factor_plainly(word[half], 1)

    def _is_not_zero(self, atom: Atom) -> bool:
        return atom.kind == "size" or atom in self._not_zero

    def _is_positive(self, term: Term) -> bool:
        """Whether a term that is not negative is also not zero."""
        return not term[1] and all(self._is_not_zero(atom) for atom, _ in term[0])


def _is_whole(poly: Poly) -> bool:
    """Whether it is made of sizes and whole numbers alone."""
    return all(
        isinstance(c, int) and not word and all(a.kind == "size" and p > 0 for a, p in monomial)
        for (monomial, word), c in poly.items()
    )


def _lone_atom(poly: Poly) -> list[Atom]:
    found = nested_atoms([poly])[-1:]
    return found if found and poly == single(found[0]) else []
