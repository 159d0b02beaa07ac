"""Find the instances of hypotheses and rules that mention a given term.

Every polynomial made here is zero: it is a hypothesis that has been multiplied, transposed,
summed or averaged, or it is one use of a rule. A poor match therefore wastes time but cannot
lead to a false proof.
"""

from collections.abc import Iterator

from ..kernel import rules
from ..kernel.algebra import split, word_poly
from ..kernel.expectation import Given, determines, expect, is_known, sum_outside
from ..kernel.normal import Normaliser
from ..kernel.polynomial import (
    UNIT,
    Atom,
    Monomial,
    Poly,
    Term,
    Word,
    atoms,
    factors,
    merge,
    plus,
    single,
)


class Instances:
    def __init__(self, algebra: Normaliser, conditions: list[Given]) -> None:
        self.algebra = algebra
        self.conditions = conditions  # everything that the problem conditions on
        self.uncorrelated: list[tuple[str, Given]] = []
        self._patterns: dict[Atom, list[tuple[Term, Poly]]] = {}
        self._found: dict[Term, list[Poly]] = {}

    def learn(self, zero: Poly) -> None:
        self._found.clear()
        is_matrix = any(word for _, word in zero)
        flipped = self.algebra.transpose(zero)
        for poly in [zero] if flipped == zero else [zero, flipped]:
            for term in poly:
                # Given M·M = M, M is not turned into M·M, which could go on for ever.
                swells = len(poly) == 2 and (merge(term[0], term[0]), term[1] * 2) in poly
                if term != UNIT and (term[1] or not is_matrix) and not swells:
                    anchor = max(factors(term), key=lambda atom: (atom.kind != "size", len(atom)))
                    self._patterns.setdefault(anchor, []).append((term, poly))

    def around(self, term: Term) -> list[Poly]:
        if term not in self._found:
            self._found[term] = [zero for zero in self._search(term) if zero]
        return self._found[term]

    def _search(self, term: Term) -> Iterator[Poly]:
        yield from self._matches(term)
        monomial, word = term
        for atom, power in monomial:
            if power > 0:
                yield from self._within(atom, merge(monomial, ((atom, 1),), -1), word, ())
        for at, atom in enumerate(word):
            yield from self._within(atom, monomial, word[:at], word[at + 1 :])

    def _matches(self, term: Term, only_words: bool = False) -> Iterator[Poly]:
        """Multiples of a hypothesis in which one of its terms becomes this one."""
        monomial, word = term
        powers = dict(monomial)
        for anchor in dict.fromkeys(factors(term)):
            for (wanted, stretch), zero in self._patterns.get(anchor, ()):
                self.algebra.budget.spend()
                free = "size" if anchor.kind != "size" else ""  # a size can always be divided by
                if any(a.kind != free and powers.get(a, 0) < p for a, p in wanted):
                    continue
                rest = merge(monomial, wanted, -1)
                if not stretch and not only_words:
                    yield self.algebra.times({(rest, word): 1}, zero)
                for at in range(len(word) if stretch else 0):
                    if word[at : at + len(stretch)] == stretch:
                        after = word_poly(word[at + len(stretch) :])
                        yield self.algebra.times({(rest, word[:at]): 1}, zero, after)

    def _within(self, atom: Atom, rest: Monomial, before: Word, after: Word) -> Iterator[Poly]:
        """Instances inside one factor of `rest · before · atom · after`."""
        algebra = self.algebra
        if atom.kind in ("dot", "tr"):
            for turn in algebra.rotations(atom.body[1]):
                inside = list(self._matches((rest, turn), only_words=True))
                for at, factor in enumerate(turn):
                    inside += self._within(factor, rest, turn[:at], turn[at + 1 :])
                for zero in inside:
                    yield algebra.times(algebra.trace(zero, turn[0].shape[0]), word_poly(before))
            for zero in self._traces_inside(atom):
                yield algebra.times({(rest, before): 1}, zero)
        elif atom.kind in ("E", "sum"):
            for zero in self._averages(atom):
                zero = algebra.transpose(zero) if atom.transposed else zero
                yield algebra.times({(rest, before): 1}, zero, word_poly(after))
            yield from self._with_neighbours(atom, rest, before, after)

    def _averages(self, atom: Atom) -> Iterator[Poly]:
        """Instances that mention this expectation or sum, whatever it is multiplied by."""
        itself = self._average(atom, {atom.body: 1})
        for zero in self.around(atom.body):
            yield self._average(atom, zero)
        if atom.kind == "E":
            equals = [*self._towers(atom), *self._sums_outside(atom), *self._cross_terms(atom)]
        else:
            equals = list(self._sums_inside(atom))
        yield from (plus(itself, equal, -1) for equal in equals)

    def _average(self, atom: Atom, poly: Poly) -> Poly:
        if atom.kind == "E":
            return expect(self.algebra, poly, atom.given, atom.shape)
        assert atom.index
        return self.algebra.total(poly, atom.index, atom.index, atom.shape)

    def _with_neighbours(
        self, atom: Atom, rest: Monomial, before: Word, after: Word
    ) -> Iterator[Poly]:
        """Move constants back inside, so that a hypothesis on b·X is seen in b·E[X]."""

        def fixed(other: Atom) -> bool:
            return is_known(other, atom.given) if atom.kind == "E" else not other.free

        inner, core = atom.body
        core = self.algebra.flipped(core) if atom.transposed else core
        moved = tuple(item for item in rest if fixed(item[0]) and item[0].kind == "symbol")
        if not all(map(fixed, before + after)) or not (moved or before or after):
            return
        if atom.shape[0] == atom.shape[1] == "1" and before:
            return
        for zero in self._matches((merge(inner, moved), before + core + after)):
            if not all(map(fixed, atoms(zero))) and rules.LINEARITY in self.algebra.allowed:
                yield self.algebra.times(
                    {(merge(rest, moved, -1), ()): 1}, self._average(atom, zero)
                )

    def _towers(self, atom: Atom) -> Iterator[Poly]:
        """Iterated expectations: add an inner expectation, or remove one."""
        algebra = self.algebra
        if rules.TOWER not in algebra.allowed:
            return
        for finer in self.conditions:
            if finer != atom.given and determines(finer, atom.given):
                yield expect(algebra, expect(algebra, atom.args[0], finer), atom.given)
        for inner, opened, others in self._openings(atom.body):
            if determines(inner.given, atom.given) and all(
                is_known(a, inner.given) for a in others
            ):
                yield expect(algebra, opened, atom.given)

    def _openings(self, term: Term) -> Iterator[tuple[Atom, Poly, list[Atom]]]:
        """Each expectation in a term, the term without that E, and the term's other factors."""
        algebra, (monomial, word) = self.algebra, term
        for atom, power in monomial:
            rest = (merge(monomial, ((atom, 1),), -1), word)
            if power > 0 and atom.kind == "E":
                yield atom, algebra.times({rest: 1}, atom.args[0]), factors(rest)
            elif power > 0 and atom.kind in ("dot", "tr"):
                for inner, opened, others in self._openings(atom.body):
                    closed = algebra.trace(opened, atom.body[1][0].shape[0])
                    yield inner, algebra.times({rest: 1}, closed), others + factors(rest)
        for at, atom in enumerate(word):
            if atom.kind == "E":
                body = algebra.transpose(atom.args[0]) if atom.transposed else atom.args[0]
                opened = algebra.times({(monomial, word[:at]): 1}, body, word_poly(word[at + 1 :]))
                yield atom, opened, factors((monomial, word[:at] + word[at + 1 :]))

    def _sums_outside(self, atom: Atom) -> Iterator[Poly]:
        for total, power in atom.body[0]:
            if total.kind == "sum" and power > 0:
                swapped = sum_outside(self.algebra, atom.body, total, atom.given)
                if swapped is not None:
                    yield swapped

    def _sums_inside(self, total: Atom) -> Iterator[Poly]:
        """Σ c·E[a] as E[Σ c·a]."""
        for inner, opened, others in self._openings(total.body):
            if all(is_known(other, inner.given) for other in others):
                yield expect(self.algebra, self._average(total, opened), inner.given)

    def _traces_inside(self, closed: Atom) -> Iterator[Poly]:
        """tr(A·E[W]) as E[tr(A·W)], where the trace may simplify."""
        for inner, opened, others in self._openings((((closed, 1),), ())):
            if all(is_known(other, inner.given) for other in others):
                yield plus(single(closed), expect(self.algebra, opened, inner.given), -1)

    def _cross_terms(self, atom: Atom) -> Iterator[Poly]:
        """E[Σa·u Σb·u], when different observations of u are uncorrelated."""
        algebra, given = self.algebra, atom.given
        sums = [factor for factor, power in atom.body[0] for _ in range(min(abs(power), 3))]
        if atom.body[1] or len(sums) != 2 or any(power < 0 for _, power in atom.body[0]):
            return
        if any(total.kind != "sum" for total in sums) or sums[0].index != sums[1].index:
            return
        noises = {split(total.body, lambda a: is_known(a, given))[2] for total in sums}
        noise = noises.pop()
        if noises or noise[1] or [(a.kind, p) for a, p in noise[0]] != [("symbol", 1)]:
            return
        if (noise[0][0][0].name, given) in self.uncorrelated:
            terms = [total.args[0] for total in sums]
            means = [expect(algebra, term, given) for term in terms]
            own = plus(expect(algebra, algebra.times(*terms), given), algebra.times(*means), -1)
            totals = [self._average(sums[0], mean) for mean in means]
            yield plus(algebra.times(*totals), self._average(sums[0], own))
