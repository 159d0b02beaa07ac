"""The normal form of an expectation: everything known is taken out of it."""

from collections.abc import Callable, Iterator
from itertools import product

from . import rules
from .algebra import Algebra
from .errors import require
from .polynomial import ONE, UNIT, Atom, Poly, Term, Word, atoms, merge, shape_of, single, split
from .polynomial import word_poly, word_shape
from .tree import SCALAR

Given = frozenset[str]


def is_known(source: str, given: Given) -> bool:
    """Whether an atom, or a random symbol's name, is fixed by what is given."""
    if source in given or not isinstance(source, Atom) or source in source.sources:
        return source in given
    named = source.kind in ("symbol", "binary") and source.name in given
    return named or all(is_known(inner, given) for inner in source.sources)


def determines(finer: Given, coarser: Given) -> bool:
    return all(is_known(part, finer) for part in coarser)


def expect(algebra: Algebra, poly: Poly, given: Given) -> Poly:
    require(isinstance(given, frozenset))
    plain = list(poly.values()) == [1] and all(atom.sources for atom in atoms(poly))
    if poly and not plain and not algebra.uses(rules.LINEARITY):
        fields = {"name": "E", "given": given, "fixed_by": given}
        return single(Atom("opaque", (poly,), shape_of(poly), **fields))

    def of_term(term: Term) -> Poly:
        if (term, given) not in algebra.expectations:
            algebra.expectations[term, given] = _of_term(algebra, term, given)
        return algebra.expectations[term, given]

    return algebra.linear(poly, of_term)


def _of_term(algebra: Algebra, term: Term, given: Given) -> Poly:
    def known(atom: Atom) -> bool:
        return is_known(atom, frozenset()) or (is_known(atom, given) and algebra.uses(rules.KNOWN))

    outside, before, inside, after = split(term, known)
    if inside == UNIT:
        return {term: 1}
    if (value := _through_sum(algebra, inside, given)) is None:
        value = _through_products(algebra, inside, given, known)
    if value is None:
        value = algebra.average_atom(inside, given)
    return algebra.times({(outside, before): 1}, value, word_poly(after))


def _through_sum(algebra: Algebra, term: Term, given: Given) -> Poly | None:
    """E[a·Σb] as ΣE[a·b], unless `a` has a free index that the sum could capture."""
    sums = [(atom, power) for atom, power in term[0] if atom.kind == "sum"]
    if [power for _, power in sums] != [1] or not (index := sums[0][0].index):
        return None
    if any(other.over == index.over for atom in atoms({term: 1}) for other in atom.free):
        return None
    inside = algebra.times({(merge(term[0], tuple(sums), -1), term[1]): 1}, sums[0][0].args[0])
    return algebra.total(expect(algebra, inside, given), index)


def _through_products(
    algebra: Algebra, term: Term, given: Given, known: Callable[[Atom], bool]
) -> Poly | None:
    """Take known matrices out of 1×1 products and traces: E[(a'u)²] is a'E[uu']a."""
    monomial, word = term
    closed = tuple(item for item in monomial if item[0].kind in ("dot", "tr") and item[1] > 0)
    if not closed or sum(power for _, power in closed) > 2:
        return None
    numbers = merge(monomial, closed, -1)
    pieces = [atom for atom, power in closed for _ in range(power)]
    options = []
    for chain in _arrangements(algebra, pieces, word):
        _, before, (_, core), after = split(((), chain), known)
        opened = not word and word_shape(chain) != SCALAR
        if before or after or opened:
            rank = (len(core), word_shape(core) == SCALAR, min(core, algebra.flipped(core)))
            options.append((rank, chain, before, core, after))
    if not options:
        return None
    _, chain, before, core, after = min(options)
    inner = algebra.times({(numbers, ()): 1}, word_poly(core))
    if word_shape(core) == SCALAR or () not in {m for m, _ in algebra.times(ONE, word_poly(core))}:
        value = algebra.linear(inner, lambda t: algebra.average_atom(t, given))
    else:
        value = expect(algebra, inner, given)
    whole = algebra.times(word_poly(before), value, word_poly(after))
    return whole if word else algebra.trace(whole, chain[0].shape[0])


def _arrangements(algebra: Algebra, pieces: list[Atom], word: Word) -> Iterator[Word]:
    """The ways to write these closed products and this word as one product of matrices."""
    ways = [(piece.body[1], algebra.flipped(piece.body[1])) for piece in pieces]
    if len(pieces) == 1 and not word:
        yield from algebra.rotations(ways[0][0])
    elif any(piece.kind == "tr" for piece in pieces):
        return
    elif not word:
        yield from (first + second for first, second in product(*ways))
    elif len(pieces) == 1 and word[-1].shape[1] == "1":
        yield from (word + way for way in ways[0])
    elif len(pieces) == 1 and word[0].shape[0] == "1":
        yield from (way + word for way in ways[0])
