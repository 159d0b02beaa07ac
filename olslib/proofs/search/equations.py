"""Decide whether a polynomial is zero, given some equations.

Instances of the equations are gathered around the polynomial's terms, simplest first, until
Gaussian elimination writes it as a combination of them.
"""

from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from itertools import product

from ..kernel import rules
from ..kernel.errors import Budget
from ..kernel.normal import Normaliser, stored_index
from ..kernel.polynomial import (
    ONE,
    Atom,
    Poly,
    Term,
    atoms,
    content,
    key,
    nested_atoms,
    plus,
    renamed,
    shifted,
    single,
)
from ..kernel.tree import SCALAR, Node, Statement
from .definitions import definitions, pinned
from .instances import Instances
from .span import Span, weight

_CLOSED = ("inv", "recip", "sqrt", "opaque", "cov")  # atoms that instances do not reach into


class Equations:
    """`effort` is how many terms one question may expand, beyond those that rewriting meets."""

    def __init__(
        self, facts: list[Statement], goal: Statement, allowed: frozenset[str], effort: int
    ) -> None:
        self.effort = effort
        self.budget = Budget(effort * 1000)
        self.nodes = list(dict.fromkeys(n for s in [goal, *facts] for n in s.walk()))
        defined = definitions(facts, [goal])
        self.algebra = algebra = Normaliser(allowed, self.budget, defined)
        conditions = dict.fromkeys(algebra.given(node) for node in self.nodes if node.given)
        self.instances = Instances(algebra, list(conditions))
        self.span = Span(self.budget)
        self._seen: set[Term] = set()
        self._opened: set[Atom] = set()
        self._learnt: list[Poly] = []
        if rules.INVERSE in allowed and any(node.op in ("E", "var", "cov") for node in self.nodes):
            self._solve_normal_equations(facts)
        for fact in facts:
            if fact.relation == "=":
                self.learn(algebra.form(fact.difference))
            elif fact.relation == "uncorrelated":
                self.instances.uncorrelated.append(
                    (fact.left.args[0].name, algebra.given(fact.left))
                )

    def _solve_normal_equations(self, facts: list[Statement]) -> None:
        """From P·s = r with P invertible, substitute inv(P)·r for a random vector s."""
        algebra, fixed = self.algebra, pinned(self.nodes)
        vectors = [n for n in self.nodes if n.symbol and n.name in n.sources - fixed and not n.free]
        matrices = [f.left for f in facts if f.relation == "invertible" and f.left.shape != SCALAR]
        equations = [fact for fact in facts if fact.relation == "="]
        for matrix, vector, fact in product(matrices, vectors, equations):
            if not (fact.left.shape == vector.shape and vector.shape[0] == matrix.shape[1]):
                continue
            own, known = self.form(vector), self.form(matrix)
            for sign in (1, -1):
                rest = plus(algebra.times(known, own), self.form(fact.difference), sign)
                names = {
                    atom.name for atom in nested_atoms([rest, known, *algebra.solved.values()])
                }
                is_free = vector.name not in algebra.defined and vector.name not in algebra.solved
                if is_free and vector.name not in names and not fact.difference.free:
                    algebra.substitute(
                        vector.name, algebra.times(algebra.inverse(known, matrix.shape), rest)
                    )

    @property
    def has_any(self) -> bool:
        """Whether any equation is left once the definitions are substituted."""
        return bool(self._learnt)

    def form(self, node: Node) -> Poly:
        return self.algebra.form(node)

    def numerator(self, poly: Poly) -> Poly:
        """Multiply away every denominator. None of them is zero."""
        top = self.algebra.lowest_terms(poly)[0]
        below = tuple(item for item in content(top) if item[1] < 0)
        return self.algebra.times(ONE, shifted(top, below, -1))

    def learn(self, zero: Poly, clear: bool = True) -> None:
        for poly in self.each_index(self.numerator(zero) if clear else zero):
            if poly and poly not in self._learnt:
                self._learnt.append(poly)
                self.instances.learn(poly)
                self.span.add(poly)
                self._seen.clear()

    def each_index(self, poly: Poly) -> Iterator[Poly]:
        """What holds for every i holds for every j, and inside every sum."""
        yield poly
        free = {index for atom in atoms(poly) for index in atom.free}
        if len(free) == 1:
            own = free.pop()
            used = dict.fromkeys(
                n.index for n in self.nodes if n.index and n.index.over == own.over
            )
            for other in [stored_index(own), *used]:
                if other != own:
                    yield self.algebra.times(ONE, renamed(poly, own, other))

    def is_zero(self, poly: Poly) -> bool:
        poly = self.numerator(poly)
        return not poly or not self.simplest([poly])[0]

    def simplest(self, polys: list[Poly]) -> list[Poly]:
        """Each polynomial reduced by the same set of instances."""
        self._open(polys)
        return self._reduced(polys, self.effort)

    def _reduced(self, polys: list[Poly], effort: int) -> list[Poly]:
        waiting: list[tuple[int, Term]] = []
        queued: set[Term] = set()

        def enqueue(terms: Iterable[Term]) -> None:
            for term in terms:
                if term not in queued:
                    queued.add(term)
                    heappush(waiting, weight(term))

        fresh = [term for poly in polys for term in poly]
        while True:
            for term in fresh:
                for zero in self.instances.around(term):
                    enqueue(zero)
                    if term not in self._seen:
                        self.span.add(zero)
                self._seen.add(term)
            polys = [self.span.reduce(poly) for poly in polys]
            fresh = list(dict.fromkeys(t for poly in polys for t in poly if t not in self._seen))
            if not fresh:
                if not any(polys) or not waiting or effort <= 0:
                    return polys
                fresh = [heappop(waiting)[1] for _ in range(min(8, len(waiting)))]
                effort -= len(fresh)

    def _open(self, polys: list[Poly]) -> None:
        """Learn what the equations say about the arguments of inverses, roots and functions."""
        algebra = self.algebra
        found = nested_atoms(polys + self._learnt)
        buried = set(nested_atoms(arg for atom in found for arg in atom.args))
        closed = [a for a in found if a.kind in _CLOSED and (a.kind != "recip" or a in buried)]
        if self._opened.issuperset(closed):
            return
        self._opened.update(closed)
        for atom in closed:
            undoes = atom.kind == "inv" and rules.INVERSE in algebra.allowed
            if atom.kind == "recip" or (undoes and len(atom.args[0]) > 1):
                for pair in ((single(atom), atom.args[0]), (atom.args[0], single(atom))):
                    self.learn(plus(algebra.times(*pair), ONE, -1), clear=False)
        for layer in (
            [a for a in closed if not _has_closed(a)],
            [a for a in closed if _has_closed(a)],
        ):
            args = iter(self._reduced([arg for a in layer for arg in a.args], self.effort // 4))
            for atom in layer:
                simpler = tuple(next(args) for _ in atom.args)
                if simpler != atom.args:
                    self.learn(plus(single(atom), self._rebuilt(atom, simpler), -1), clear=False)

    def _rebuilt(self, atom: Atom, args: tuple[Poly, ...]) -> Poly:
        if atom.kind == "sqrt":
            return self.algebra.root(args[0])
        if atom.kind in ("inv", "recip"):
            return self.algebra.inverse(args[0], atom.shape)
        if atom.name in ("E", "sum") and not args[0]:
            return {}
        if atom.kind == "cov" and atom.shape == SCALAR:
            args = tuple(sorted(args, key=key))
        averaged = atom.name == "E" or (atom.kind == "cov" and not atom.index)
        return single(atom.changed(args=args, sources=atom.given if averaged else None))


def _has_closed(atom: Atom) -> bool:
    return any(inner.kind in _CLOSED for inner in nested_atoms(atom.args))
