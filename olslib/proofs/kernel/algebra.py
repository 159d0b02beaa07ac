"""Products, transposes, inverses, roots, traces and sums of normal forms."""

from collections.abc import Callable

from . import rules
from .errors import Budget, GiveUp
from .polynomial import (
    ONE,
    UNIT,
    Atom,
    Monomial,
    Poly,
    Term,
    Word,
    accumulate,
    atoms,
    constant,
    content,
    leading,
    merge,
    plus,
    quotient,
    ratio,
    renamed,
    scaled,
    shifted,
    single,
    square_part,
)
from .tree import SCALAR, Index, Shape


def size_atom(name: str) -> Atom:
    return Atom("size", name=name)


def _is_size(term: Term) -> bool:
    return [(atom.kind, power) for atom, power in term[0]] == [("size", 1)]


def word_poly(word: Word) -> Poly:
    return {((), word): 1}


def word_shape(word: Word) -> Shape:
    return (word[0].shape[0], word[-1].shape[1]) if word else SCALAR


class Algebra:
    """Arithmetic under a set of rules. What a missing rule would open stays an opaque atom."""

    def __init__(self, allowed: frozenset[str], budget: Budget) -> None:
        self.allowed = allowed
        self.budget = budget
        self._words: dict[Word, Term] = {}
        self.expectations: dict[tuple[Term, frozenset[str]], Poly] = {}
        self._totals: dict[tuple[Term, Index, Index], Poly] = {}
        self._flips: dict[Atom, Atom] = {}

    def times(self, *polys: Poly) -> Poly:
        result = polys[0]
        for right in polys[1:]:
            self.budget.spend(len(result) * len(right))
            left, result = result, {}
            for (monomial1, word1), c1 in left.items():
                for (monomial2, word2), c2 in right.items():
                    monomial, word = merge(monomial1, monomial2), word1 + word2
                    if len(word) > 1:
                        closed, word = self._tidy(word)
                        monomial = merge(monomial, closed)
                    accumulate(result, self._without_squared_roots(monomial, word), c1 * c2)
        return result

    def power(self, poly: Poly, exponent: int) -> Poly:
        return self.times(ONE, *[poly] * exponent)

    def linear(self, poly: Poly, of_term: Callable[[Term], Poly]) -> Poly:
        self.budget.spend(len(poly))
        result: Poly = {}
        for term, coefficient in poly.items():
            accumulate(result, of_term(term), coefficient)
        return result

    def _without_squared_roots(self, monomial: Monomial, word: Word) -> Poly:
        for atom, power in monomial:
            if atom.kind == "sqrt" and power != 1:
                rest = {(merge(monomial, ((atom, power - power % 2),), -1), word): 1}
                radicand = atom.args[0] if power > 0 else self.reciprocal(atom.args[0])
                return self.times(rest, self.power(radicand, abs(power // 2)))  # type: ignore[arg-type]
        return {(monomial, word): 1}

    def _tidy(self, word: Word) -> Term:
        """Cancel inverses, and move each 1×1 stretch of a word into the monomial."""
        if len(word) < 2:
            return (), word
        if word not in self._words:
            self.budget.spend(len(word))
            closed: Monomial = ()
            rest: Word = ()
            for atom in self._cancelled(word):
                rest += (atom,)
                starts = [at for at, factor in enumerate(rest) if factor.shape[0] == "1"]
                if atom.shape[1] == "1" and starts:
                    rest, stretch = rest[: starts[-1]], rest[starts[-1] :]
                    dot = Atom("dot", (word_poly(min(stretch, self.flipped(stretch))),))
                    closed = merge(closed, ((dot, 1),))
            self._words[word] = closed, rest
        return self._words[word]

    def _cancelled(self, word: Word) -> Word:
        if rules.INVERSE in self.allowed:
            for at, atom in enumerate(word):
                if atom.kind == "inv" and atom.args[0] == word_poly(inner := atom.body[1]):
                    if word[at + 1 : at + 1 + len(inner)] == inner:
                        return self._cancelled(word[:at] + word[at + 1 + len(inner) :])
                    if at >= len(inner) and word[at - len(inner) : at] == inner:
                        return self._cancelled(word[: at - len(inner)] + word[at + 1 :])
        return word

    def flipped(self, word: Word) -> Word:
        return tuple(self._flip(atom) for atom in reversed(word))

    def _flip(self, atom: Atom) -> Atom:
        if atom not in self._flips:
            shape = (atom.shape[1], atom.shape[0])
            if atom.kind == "inv":
                flipped = atom.changed(args=(self.transpose(atom.args[0]),))
            elif atom.kind in ("E", "sum") and self.transpose(atom.args[0]) == atom.args[0]:
                flipped = atom
            elif atom.kind == "cov":
                flipped = atom.changed(args=atom.args[::-1], shape=shape)
            else:
                flipped = atom.changed(transposed=not atom.transposed, shape=shape)
            self._flips[atom] = flipped
        return self._flips[atom]

    def transpose(self, poly: Poly) -> Poly:
        return {(monomial, self.flipped(word)): c for (monomial, word), c in poly.items()}

    def averaged(self, kind: str, term: Term, **fields: object) -> Poly:
        """An E or sum atom, stored one way round so that its transpose is recognised."""
        monomial, word = term
        stored = min(word, self.flipped(word))
        atom = Atom(kind, ({(monomial, stored): 1},), word_shape(stored), **fields)  # type: ignore[arg-type]
        return single(atom if stored == word else self._flip(atom))

    def fraction(self, poly: Poly) -> tuple[Poly, list[Poly]]:
        """A numerator with no reciprocal in it, and the factors of the denominator."""
        below: list[Poly] = []
        while recip := max((a for a in atoms(poly) if a.kind == "recip"), key=len, default=None):
            poly, power = self.cleared_of(poly, recip)
            below += [recip.args[0]] * power
        return poly, below

    def cleared_of(self, poly: Poly, recip: Atom, at_least: int = 0) -> tuple[Poly, int]:
        """Multiply by the power of a denominator that removes it. Also return that power."""
        most = max([at_least, *(dict(monomial).get(recip, 0) for monomial, _ in poly)])
        powers = [self.power(recip.args[0], exponent) for exponent in range(most + 1)]

        def clear(term: Term) -> Poly:
            own = dict(term[0]).get(recip, 0)
            rest = merge(term[0], ((recip, own),), -1)
            return self.times({(rest, term[1]): 1}, powers[most - own])

        return self.linear(poly, clear), most

    def lowest_terms(self, poly: Poly) -> tuple[Poly, list[Poly]]:
        top, below = self.fraction(poly)
        kept = []
        for factor in below:
            self.budget.spend(len(top) * len(factor))
            if top and (exact := quotient(top, factor)) is not None:
                top = exact
            else:
                kept.append(factor)
        return top, kept

    def reciprocal(self, poly: Poly) -> Poly:
        """1 / poly, for a number already known not to be zero."""
        top, below = self.lowest_terms(poly)
        if not top:
            raise GiveUp
        common = content(top)
        rest = shifted(top, common, -1)
        lead = rest[max(rest)]
        result: Poly = {(merge((), common, -1), ()): ratio(1, lead)}
        if len(rest) > 1:
            result = shifted(result, ((Atom("recip", (scaled(rest, ratio(1, lead)),)), 1),))
        return self.times(ONE, result, *below)

    def root(self, poly: Poly) -> Poly:
        """The square root of a number already known not to be negative."""
        top, below = self.lowest_terms(poly)
        if not top:
            return {}
        # Sizes and numbers are positive, so each can have a root of its own.
        sizes = tuple(item for item in content(top) if item[0].kind == "size")
        roots = [(single(atom), power) for atom, power in sizes]
        top = shifted(top, sizes, -1)
        for factor in below:
            if factor == {max(factor): 1, UNIT: -1} and _is_size(max(factor)):
                roots.append((factor, -1))
            else:
                top = self.times(top, self.reciprocal(factor))
        lead = leading(top)
        outside, inside = square_part(lead.numerator * lead.denominator)
        roots += [(constant(inside), 1), (scaled(top, ratio(1, lead)), 1)]
        parts = [single(Atom("sqrt", (part,)), power) for part, power in roots if part != ONE]
        return self.times(constant(ratio(outside, lead.denominator)), *parts)

    def inverse(self, poly: Poly, shape: Shape) -> Poly:
        """The inverse of a matrix already known to have one."""
        if not any(word for _, word in poly):
            return self.reciprocal(poly)
        if rules.INVERSE not in self.allowed:
            return single(Atom("inv", (poly,), shape))
        words = {word for _, word in poly}
        if len(words) > 1:
            lead = leading(poly)
            return scaled(
                single(Atom("inv", (scaled(poly, ratio(1, lead)),), shape)), ratio(1, lead)
            )
        result = self.reciprocal({(monomial, ()): c for (monomial, _), c in poly.items()})
        block: Word = ()
        for atom in words.pop():  # a product of square blocks is invertible only if each one is
            block += (atom,)
            if atom.shape[1] == shape[0]:
                undone = len(block) == 1 and atom.kind == "inv"
                inverse = (
                    atom.args[0] if undone else single(Atom("inv", (word_poly(block),), shape))
                )
                result, block = self.times(inverse, result), ()
        return result

    def trace(self, poly: Poly, size: str) -> Poly:
        if size == "1":
            return poly
        if rules.LINEARITY not in self.allowed and poly and poly != {next(iter(poly)): 1}:
            return single(Atom("opaque", (poly,), name=f"tr {size}"))
        return self.linear(poly, lambda t: self.times({(t[0], ()): 1}, self._trace(t[1], size)))

    def _trace(self, word: Word, size: str) -> Poly:
        if not word:
            return single(size_atom(size))
        turns = self.rotations(word)
        for turn in turns:
            if self._tidy(turn) != ((), turn):
                return self.trace(self.times(ONE, word_poly(turn)), turn[0].shape[0])
        stored = min(min(turn, self.flipped(turn)) for turn in turns)
        if len(stored) == 1 and stored[0].kind == "sum":
            inner = self.trace(stored[0].args[0], size)
            return self.total(inner, stored[0].index, stored[0].index)  # type: ignore[arg-type]
        return single(Atom("tr", (word_poly(stored),)))

    def rotations(self, word: Word) -> list[Word]:
        turns = len(word) if rules.TRACE in self.allowed else 1
        return [word[at:] + word[:at] for at in range(turns)]

    def total(self, poly: Poly, index: Index, stored: Index, shape: Shape = SCALAR) -> Poly:
        """The sum over `index`. Every sum over one range is stored with the same letter."""
        if rules.LINEARITY not in self.allowed and poly:
            return single(Atom("opaque", (poly,), shape, name="sum", index=index))
        return self.linear(poly, lambda term: self._total_of(term, index, stored))

    def _total_of(self, term: Term, index: Index, stored: Index) -> Poly:
        outside, before, inside, after = split(term, lambda atom: index not in atom.free)
        if inside == UNIT:
            return shifted({term: 1}, ((size_atom(index.over), 1),))
        if (inside, index, stored) not in self._totals:
            if any(atom.free - {index} for atom in atoms({inside: 1})):
                summed = self.tied_total(inside, index, stored)
            else:
                body = self.times(ONE, renamed({inside: 1}, index, stored))
                summed = self.linear(body, lambda own: self.averaged("sum", own, index=stored))
            self._totals[inside, index, stored] = summed
        summed = self.times({(outside, before): 1}, self._totals[inside, index, stored])
        return self.times(summed, word_poly(after)) if after else summed

    def tied_total(self, term: Term, index: Index, stored: Index) -> Poly:
        """The sum of a term with a factor, such as E[u_i*u_j], that has a second index."""
        return single(Atom("opaque", ({term: 1},), word_shape(term[1]), name="sum", index=index))

    def same(self, left: Poly, right: Poly) -> bool:
        return left == right or not self.fraction(plus(left, right, -1))[0]


def split(term: Term, fixed: Callable[[Atom], bool]) -> tuple[Monomial, Word, Term, Word]:
    """The fixed numbers, the fixed matrices in front, what varies, and the fixed ones behind."""
    monomial, word = term
    varying = [at for at, atom in enumerate(word) if not fixed(atom)]
    start, stop = (varying[0], varying[-1] + 1) if varying else (len(word), len(word))
    outside = tuple(item for item in monomial if fixed(item[0]))
    inside = tuple(item for item in monomial if not fixed(item[0]))
    return outside, word[:start], (inside, word[start:stop]), word[stop:]
