"""The rules of inference about expectations, sums and traces."""

from dataclasses import replace

from . import rules
from .errors import require
from .expectation import Given, determines, expect, is_known
from .inference import Claim, implies, rule, times
from .normal import Normaliser
from .operations import make
from .polynomial import Atom, Poly, atoms, plus, shape_of, single
from .tree import MOMENTS, SCALAR, Index, Node, Statement, reindexed

Average = Given | Index | str  # an expectation given these, a sum over this, a trace of this size


def average(a: Normaliser, poly: Poly, how: Average) -> Poly:
    if isinstance(how, str):
        require(shape_of(poly) in (SCALAR, (how, how)))
        return a.trace(poly, how)
    require(not (isinstance(how, Index) and how.fixed))
    return a.total(poly, how) if isinstance(how, Index) else expect(a, poly, how)


def _equal(left: Poly, right: Poly) -> Claim:
    return Claim(plus(left, right, -1), "=")


def _known(given: Given, *polys: Poly) -> bool:
    return all(is_known(atom, given) for poly in polys for atom in atoms(poly))


@rule
def averaged(a: Normaliser, claim: Claim, how: Average) -> Claim:
    """From P ≥ 0, E[P|X] ≥ 0, ΣP ≥ 0 and tr(P) ≥ 0. Likewise for = and >."""
    require(claim.relation in ("=", ">=", ">"))
    return Claim(average(a, claim.poly, how), claim.relation)


@rule
def one_term(a: Normaliser, claim: Claim, index: Index) -> Claim:
    """From p_i ≥ 0, Σp − p_i ≥ 0."""
    require(implies(claim, ">="))
    return Claim(plus(average(a, claim.poly, index), claim.poly, -1), ">=")


@rule
def exchange(a: Normaliser, poly: Poly, first: Average, second: Average) -> Claim:
    """E[Σp] = ΣE[p], E[tr P] = tr E[P], and Σ_t Σ_i p = Σ_i Σ_t p."""
    require(isinstance(first, Index | str) and not isinstance(second, str))
    turned = average(a, average(a, poly, second), first)
    return _equal(average(a, average(a, poly, first), second), turned)


@rule
def tower(a: Normaliser, poly: Poly, finer: Given, coarser: Given) -> Claim:
    """E[P|X] = E[E[P|X, Z]|X]."""
    require(determines(finer, coarser) and a.uses(rules.TOWER))
    return _equal(expect(a, poly, coarser), expect(a, expect(a, poly, finer), coarser))


@rule
def taken_in(a: Normaliser, left: Poly, mean: Poly, right: Poly, given: Given) -> Claim:
    """L·E[P|X]·R = E[L·P·R|X], where L and R are known given X."""
    require(_known(given, left, right))
    outside = times(a, left, expect(a, mean, given), right)
    return _equal(outside, expect(a, times(a, left, mean, right), given))


@rule
def reopened(a: Normaliser, atom: Atom) -> Claim:
    """The atom for E[P|X] equals the normal form of E[P|X], which may have been cut short."""
    require(atom.kind == "E")
    value = expect(a, atom.args[0], atom.given)
    return _equal(single(atom), a.transpose(value) if atom.transposed else value)


@rule
def on_event(a: Normaliser, event: Poly, value: Poly, given: Given) -> Claim:
    """E[D|X]·D·W = D·E[D·W|X], where D is 0 or 1, and W is known given X and D."""
    names = {atom.name for atom in atoms(event) if atom.kind == "binary" and not atom.subscripts}
    for atom in atoms(event):  # the event must settle each of its variables
        require(atom.name in names and a.times(event, single(atom)) in (event, {}))
    require(a.power(event, 2) == event and _known(given | names, value))
    both = a.times(event, value)
    return _equal(a.times(expect(a, event, given), both), a.times(event, expect(a, both, given)))


@rule
def independent(a: Normaliser, fact: Statement, first: Poly, second: Poly, given: Given) -> Claim:
    """From X independent of u, E[f(X)·g(u)] = E[f(X)]·E[g(u)], and E[g(u)|X] = E[g(u)]."""
    require(fact.relation == "independent")
    shared = a.given(fact.left)
    sides = [a.given(replace(s, given=s.args + fact.left.given)) for s in (fact.left, fact.right)]
    require(
        determines(given, shared)
        and any(
            _known(own, first) and _known(other, second) and determines(own, given)
            for own, other in (sides, sides[::-1])
        )
    )
    apart = times(a, expect(a, first, given), expect(a, second, shared))
    return _equal(expect(a, times(a, first, second), given), apart)


@rule
def uncorrelated(a: Normaliser, fact: Statement, c: Poly, d: Poly, index: Index) -> Claim:
    """From u_i and u_j uncorrelated, cov(Σc·u, Σd·u) = Σcov(c·u, d·u), where c and d are known."""
    require(fact.relation == "uncorrelated" and shape_of(c) == shape_of(d) == SCALAR)
    given, (own,) = a.given(fact.left), fact.left.args[0].subscripts
    require(_known(given, c, d) and own.over == index.over)
    noise = a.form(reindexed(fact.left.args[0], {own: index}))
    p, q = a.times(c, noise), a.times(d, noise)

    def covariance(p: Poly, q: Poly) -> Poly:
        means = a.times(expect(a, p, given), expect(a, q, given))
        return plus(expect(a, a.times(p, q), given), means, -1)

    of_sums = covariance(average(a, p, index), average(a, q, index))
    return _equal(of_sums, average(a, covariance(p, q), index))


@rule
def jensen(a: Normaliser, poly: Poly, finer: Given, coarser: Given) -> Claim:
    """E[R·R′] − E[E[R|X]·E[R|X]′] ≥ 0."""
    require(determines(finer, coarser))
    a.used.add(rules.CLASSICAL)
    squares = [a.times(p, a.transpose(p)) for p in (poly, expect(a, poly, finer))]
    return Claim(expect(a, plus(squares[0], squares[1], -1), coarser), ">=")


def pairing(node: Node, left: int, right: int) -> Node:
    """For an inner product ⟨a₀, a₁⟩ such as E[a₀′a₁] or cov(a₀, a₁), ⟨a_left, a_right⟩."""
    if node.op in ("E", "sum"):
        return replace(node, args=(pairing(node.args[0], left, right),))
    if node.op == "cov" and node.shape == SCALAR:
        return replace(node, args=(node.args[left], node.args[right]))
    require(node.op == "*" and node.args[0].op == "'" and node.shape == SCALAR)
    vectors = node.args[0].args[0], node.args[1]
    return make("*", make("'", vectors[left]), vectors[right])


@rule
def cauchy_schwarz(a: Normaliser, inner: Node) -> Claim:
    """⟨a, a⟩·⟨b, b⟩ − ⟨a, b⟩² ≥ 0."""
    a.used.add(rules.CLASSICAL)
    lengths = a.times(a.form(pairing(inner, 0, 0)), a.form(pairing(inner, 1, 1)))
    return Claim(plus(lengths, a.power(a.form(inner), 2), -1), ">=")


@rule
def varies(a: Normaliser, moment: Node, spread: Node, claim: Claim) -> Claim:
    """From cov(X, Y) ≠ 0, var(X) > 0. Likewise from var, sd and corr."""
    require(moment.op in MOMENTS and moment.shape == SCALAR)
    require(any(spread == replace(moment, op="var", args=(arg,)) for arg in moment.args))
    require(implies(claim, "!=") and a.same(a.form(moment), claim.poly))
    return Claim(a.form(spread), ">")
