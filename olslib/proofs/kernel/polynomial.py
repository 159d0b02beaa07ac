"""The normal form: a sum of terms, each a product of numbers times a product of matrices.

    polynomial = {(monomial, word): coefficient}

A monomial is a sorted tuple of (atom, power), and its atoms commute. A word is a tuple of
matrix atoms, which do not. The empty word is 1 or I, as its place requires.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cache
from math import isqrt

from .errors import GiveUp
from .tree import SCALAR, Index, Shape

Number = int | Fraction
_LONGEST_ATOM = 5000


class Atom(str):
    """A factor that the normal form does not open. As a string it is its own unique description.

    Kinds: symbol, size, E, sum, tr, dot (a 1×1 word), inv, recip, sqrt, cov and diff (while their
    rules are not cited), and opaque ones such as m(X).
    """

    kind: str
    name: str
    args: tuple[Poly, ...]
    shape: Shape
    given: frozenset[str]  # what an expectation is conditional on
    # A symbol's subscript, or the index that a sum binds.
    index: Index | None  # type: ignore[assignment]
    transposed: bool
    sources: frozenset[str]  # the random symbols that fix its value
    free: frozenset[Index]

    def __new__(
        cls,
        kind: str,
        args: tuple[Poly, ...] = (),
        shape: Shape = SCALAR,
        *,
        name: str = "",
        given: frozenset[str] = frozenset(),
        index: Index | None = None,
        transposed: bool = False,
        sources: frozenset[str] | None = None,
    ) -> Atom:
        text = name + (f"_{index.letter}" if index else "")
        if kind not in ("symbol", "size"):
            condition = "|" + ",".join(sorted(given)) if given else ""
            text = f"{kind} {text}({';'.join(map(key, args))}{condition})"
            text += "×".join(shape) * (kind == "opaque")
        if len(text) > _LONGEST_ATOM:
            raise GiveUp
        self = super().__new__(cls, text + "'" * transposed)
        self.kind, self.name, self.args, self.shape = kind, name, args, shape
        self.given, self.index, self.transposed = given, index, transposed
        inner = [atom for arg in args for atom in atoms(arg)]
        self.sources = _union(a.sources for a in inner) if sources is None else sources
        self.free = _union(a.free for a in inner)
        if index:
            self.free = self.free | {index} if kind == "symbol" else self.free - {index}
        return self

    def changed(self, **changes: object) -> Atom:
        fields = ("kind", "args", "shape", "name", "given", "index", "transposed", "sources")
        return Atom(**{field: getattr(self, field) for field in fields} | changes)  # type: ignore[arg-type]

    @property
    def body(self) -> Term:
        """The single term inside an expectation, a sum or a trace."""
        return next(iter(self.args[0]))


Monomial = tuple[tuple[Atom, int], ...]
Word = tuple[Atom, ...]
Term = tuple[Monomial, Word]
Poly = dict[Term, Number]

UNIT: Term = ((), ())
ONE: Poly = {UNIT: 1}


def _union(sets: Iterable[frozenset]) -> frozenset:
    return frozenset().union(*sets)


def key(poly: Poly) -> str:
    return "+".join(
        f"{coefficient}{''.join([f'*{a}^{power}' for a, power in monomial])}.{'.'.join(word)}"
        for (monomial, word), coefficient in sorted(poly.items())
    )


def single(atom: Atom, power: int = 1) -> Poly:
    return {(((atom, power),), ()): 1} if atom.shape == SCALAR else {((), (atom,)): 1}


def constant(value: Number) -> Poly:
    return {UNIT: ratio(value, 1)} if value else {}


def leading(poly: Poly) -> Fraction:
    """The size of the coefficient of the last term."""
    return abs(Fraction(poly[max(poly)]))


def ratio(top: Number, bottom: Number) -> Number:
    """An exact quotient, kept as an int where it is one, since ints are far faster."""
    if isinstance(top, int) and isinstance(bottom, int):
        return Fraction(top, bottom) if top % bottom else top // bottom
    value = Fraction(top, bottom)
    return value.numerator if value.denominator == 1 else value


def square_part(whole: int) -> tuple[int, int]:
    """(a, b) with a²b = whole. Only small square factors, or a whole square, are found."""
    outside = 1
    for factor in range(2, min(isqrt(whole), 100) + 1):
        while whole % factor**2 == 0:
            outside, whole = outside * factor, whole // factor**2
    return (outside * isqrt(whole), 1) if isqrt(whole) ** 2 == whole else (outside, whole)


def accumulate(total: Poly, part: Poly, factor: Number = 1) -> Poly:
    """Add `factor * part` to `total`, in place."""
    for term, coefficient in part.items():
        if value := total.get(term, 0) + factor * coefficient:
            total[term] = value
        else:
            total.pop(term, None)
    return total


def plus(left: Poly, right: Poly, factor: Number = 1) -> Poly:
    return accumulate(dict(left), right, factor)


def scaled(poly: Poly, factor: Number) -> Poly:
    return accumulate({}, poly, factor)


def monic(poly: Poly) -> Poly:
    return scaled(poly, ratio(1, poly[max(poly)])) if poly else poly


def merge(left: Monomial, right: Monomial, sign: int = 1) -> Monomial:
    """The product of two monomials or, with sign -1, their quotient."""
    if not right:
        return left
    if not left and sign == 1:
        return right
    powers = dict(left)
    for atom, power in right:
        powers[atom] = powers.get(atom, 0) + sign * power
    return tuple(sorted([item for item in powers.items() if item[1]]))


def shifted(poly: Poly, monomial: Monomial, sign: int = 1) -> Poly:
    if not monomial:
        return dict(poly)
    return {(merge(own, monomial, sign), word): c for (own, word), c in poly.items()}


def content(poly: Poly) -> Monomial:
    """The greatest monomial that divides every term, leaving no negative power."""
    powers: dict[Atom, list[int]] = {}
    for monomial, _ in poly:
        for atom, power in monomial:
            powers.setdefault(atom, []).append(power)
    lowest = ((atom, min(seen), len(seen) == len(poly)) for atom, seen in powers.items())
    return tuple(sorted((atom, power) for atom, power, in_all in lowest if in_all or power < 0))


def factors(term: Term) -> list[Atom]:
    return [atom for atom, _ in term[0]] + list(term[1])


def atoms(poly: Poly) -> Iterator[Atom]:
    for term in poly:
        yield from factors(term)


def nested_atoms(polys: Iterable[Poly]) -> list[Atom]:
    """Every atom at any depth, inner ones first."""
    found: dict[Atom, None] = {}

    def visit(poly: Poly) -> None:
        for atom in atoms(poly):
            if atom not in found:
                for arg in atom.args:
                    visit(arg)
                found[atom] = None

    for poly in polys:
        visit(poly)
    return list(found)


def renamed(poly: Poly, old: Index, new: Index) -> Poly:
    """Rename a free index."""

    def rename(atom: Atom) -> Atom:
        if old not in atom.free:
            return atom
        if atom.kind == "symbol":
            return atom.changed(index=new)
        if atom.index == new:
            raise GiveUp  # this atom binds the new letter, and would capture it
        return atom.changed(args=tuple(renamed(arg, old, new) for arg in atom.args))

    return {
        (tuple(sorted((rename(a), p) for a, p in monomial)), tuple(map(rename, word))): c
        for (monomial, word), c in poly.items()
    }


def quotient(top: Poly, bottom: Poly) -> Poly | None:
    """`top / bottom` if that is a polynomial. `bottom` has no matrices and no content."""
    order = sorted(set(atoms(bottom)))

    @cache
    def rank(term: Term) -> tuple[list[int], Term]:
        powers = dict(term[0])
        return [powers.get(atom, 0) for atom in order], term

    common = content(top)
    rest, result, lead = shifted(top, common, -1), {}, max(bottom, key=rank)
    while rest:
        term = max(rest, key=rank)
        monomial = merge(term[0], lead[0], -1)
        if any(power < 0 for _, power in monomial):
            return None
        factor = result[monomial, term[1]] = ratio(rest[term], bottom[lead])
        part = {(merge(own, monomial), term[1]): c for (own, _), c in bottom.items()}
        accumulate(rest, part, -factor)
    return shifted(result, common)
