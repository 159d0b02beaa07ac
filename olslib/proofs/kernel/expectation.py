"""The normal form of an expectation: everything known is taken out of it."""

from collections.abc import Callable, Iterator
from itertools import product

from . import rules
from .algebra import Algebra, split, word_poly, word_shape
from .polynomial import ONE, UNIT, Atom, Poly, Term, Word, atoms, merge, single
from .tree import SCALAR, Shape

Given = frozenset[str]


def is_known(source: str, given: Given) -> bool:
    """Whether an atom, or a random symbol's name, is fixed by what is given."""
    if source in given:
        return True
    if not isinstance(source, Atom) or source in source.sources:
        return False
    named = source.kind == "symbol" and source.name in given
    return named or all(is_known(inner, given) for inner in source.sources)


def determines(finer: Given, coarser: Given) -> bool:
    return all(is_known(part, finer) for part in coarser)


def expect(algebra: Algebra, poly: Poly, given: Given, shape: Shape = SCALAR) -> Poly:
    if rules.LINEARITY not in algebra.allowed and poly:
        has_constant = any(not atom.sources for atom in atoms(poly))
        if has_constant or poly != {next(iter(poly)): 1}:
            return single(Atom("opaque", (poly,), shape, name="E", given=given, sources=given))

    def of_term(term: Term) -> Poly:
        if (term, given) not in algebra.expectations:
            algebra.expectations[term, given] = _of_term(algebra, term, given)
        return algebra.expectations[term, given]

    return algebra.linear(poly, of_term)


def _of_term(algebra: Algebra, term: Term, given: Given) -> Poly:
    usable = given if rules.KNOWN in algebra.allowed else frozenset()

    def known(atom: Atom) -> bool:
        return is_known(atom, usable)

    outside, before, inside, after = split(term, known)
    if inside == UNIT:
        return {term: 1}
    value = _through_sum(algebra, inside, given)
    if value is None:
        value = _through_products(algebra, inside, given, known)
    if value is None:
        value = algebra.averaged("E", inside, given=given, sources=given)
    return algebra.times({(outside, before): 1}, value, word_poly(after))


def sum_outside(algebra: Algebra, term: Term, total: Atom, given: Given) -> Poly | None:
    """E[a·Σb] as ΣE[a·b], unless `a` has a free index that the sum would capture."""
    assert total.index
    if total.shape != SCALAR or any(atom.free for atom in atoms({term: 1})):
        return None
    rest = {(merge(term[0], ((total, 1),), -1), term[1]): 1}
    inner = expect(algebra, algebra.times(rest, total.args[0]), given)  # type: ignore[arg-type]
    return algebra.total(inner, total.index, total.index)


def _through_sum(algebra: Algebra, term: Term, given: Given) -> Poly | None:
    sums = [(atom, power) for atom, power in term[0] if atom.kind == "sum"]
    if len(sums) == 1 and sums[0][1] == 1:
        return sum_outside(algebra, term, sums[0][0], given)
    return None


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
        value = algebra.linear(
            inner, lambda t: algebra.averaged("E", t, given=given, sources=given)
        )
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
