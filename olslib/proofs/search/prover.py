"""Prove one statement from some facts and rules, by symbolic argument alone."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations_with_replacement

from ..kernel import rules
from ..kernel.errors import GiveUp, IllFormed
from ..kernel.facts import Fact, derived
from ..kernel.normal import stored_index
from ..kernel.polynomial import ONE, Poly, atoms, nested_atoms, plus, scaled, single
from ..kernel.shapes import negate, times, transpose
from ..kernel.tree import SCALAR, Node, Statement, is_zero
from . import squares
from .bounds import Bound
from .consequences import consequences
from .equations import Equations
from .signs import Signs
from .squares import chain, matrix_chain, multiplied

GLANCE, QUICK, THOROUGH = 16, 60, 600  # how many terms a search may expand
_TRACED = ("tr", "E", "var", "cov")


def prove(
    goal: Statement, facts: Sequence[Fact], allowed: frozenset[str], effort: int = QUICK
) -> Fact | None:
    """The goal as a Fact, if it can be shown from these facts by these rules."""
    used = {fact.statement: fact for fact in facts}
    if not proves(goal, list(used), allowed, effort):
        return None
    for statement in reversed(list(used)):
        if proves(goal, [other for other in used if other != statement], allowed, effort):
            del used[statement]
    for rule in sorted(allowed - {rules.ALGEBRA}, key=lambda rule: (rule in rules.FREE, rule)):
        if proves(goal, list(used), allowed - {rule}, effort):
            allowed -= {rule}
    return derived(goal, used.values(), allowed)


def proves(
    goal: Statement, facts: list[Statement], allowed: frozenset[str], effort: int = QUICK
) -> bool:
    """Everything in the goal and the facts must be known to be defined."""
    return goal in facts or attempt(goal, tuple(facts), allowed, effort)


@lru_cache(maxsize=2048)
def attempt(
    goal: Statement, facts: tuple[Statement, ...], allowed: frozenset[str], effort: int
) -> bool:
    try:
        return _Prover(goal, list(facts), allowed, effort).holds(goal)
    except (GiveUp, IllFormed):  # a guessed square can be too long to build
        return False


class _Prover(Signs):
    def __init__(
        self, goal: Statement, facts: list[Statement], allowed: frozenset[str], effort: int
    ) -> None:
        self._squeezes = any(fact.relation in (">=", "<=") for fact in facts)
        if not any(node.op in _TRACED for s in [goal, *facts] for node in s.walk()):
            allowed -= {rules.TRACE}  # turning products round would only widen the search
        facts = facts + [implied for fact in facts for implied in consequences(fact, allowed)]
        super().__init__(Equations(facts, goal, allowed, effort), facts)

    def holds(self, goal: Statement) -> bool:
        if goal.relation == "invertible":
            return self.invertible(goal.left)
        if goal.relation == "uncorrelated":
            return False
        if goal.relation == "!=":
            return self.not_zero(goal.left if is_zero(goal.right) else goal.difference)
        if goal.relation == "=" and not self.equations.numerator(self.form(goal.difference)):
            return True
        roots = self._learn_roots(goal)
        if self.equal(goal) if goal.relation == "=" else self.ordered(goal):
            return True
        if goal.relation == "=" and self._squeezes:
            sides = Statement(goal.left, ">=", goal.right), Statement(goal.left, "<=", goal.right)
            if all(self.bounds.shows(self.form(side.difference)) for side in sides):
                return True
        return roots and goal.left.shape == SCALAR and self._by_squaring(goal)

    def equal(self, goal: Statement) -> bool:
        gap = self.form(goal.difference)
        return self.equations.is_zero(gap) or any(
            map(self.equations.is_zero, self._multiples(gap, goal.left))
        )

    def _multiples(self, gap: Poly, side: Node) -> Iterator[Poly]:
        """The gap times things that can be cancelled."""
        if not self.equations.has_any:
            return
        numbers = []
        for fact in self.facts:
            size = fact.left.shape[0]
            if fact.relation == "invertible" or fact.strict or fact.relation == "!=":
                factor = self.form(fact.difference)
                if fact.left.shape == SCALAR:
                    numbers += [factor] * (factor not in numbers)
                elif fact.relation != "!=" and rules.INVERSE in self.allowed:
                    both = [factor, self.algebra.inverse(factor, fact.left.shape)]
                    turned = [m for m in map(self.algebra.transpose, both) if m not in both]
                    for matrix in both + turned:
                        yield from [self.algebra.times(matrix, gap)] * (size == side.shape[0])
                        yield from [self.algebra.times(gap, matrix)] * (size == side.shape[1])
        yield from (self.algebra.times(gap, factor) for factor in numbers)
        if side.shape == SCALAR and len(gap) <= 3 and rules.SQUARES in self.allowed:
            yield from (self.algebra.times(gap, gap, factor) for factor in [ONE, *numbers])
        if len(free := side.free) == 1 and side.shape == SCALAR and rules.SQUARES in self.allowed:
            (index,) = free  # a sum of squares is zero only if each term is
            yield self.algebra.total(self.algebra.times(gap, gap), index, stored_index(index))
        for pair in combinations_with_replacement(numbers[:3], 2):
            yield self.algebra.times(gap, *pair)

    def _learn_roots(self, goal: Statement) -> bool:
        """Learn that |a| is a or -a where its sign is known. Return whether there is any root."""
        polys = [self.form(s.difference) for s in [goal, *self.facts]]
        polys += [self.form(goal.left), self.form(goal.right)]
        roots = [atom for atom in nested_atoms(polys) if atom.kind == "sqrt"]
        for root in roots:
            inner = next(atoms(root.args[0]), None)
            if (
                inner
                and root.args[0] == single(inner, 2)
                and (s := self.bounds.sign(single(inner)))
            ):
                self.equations.learn(plus(single(root), single(inner), -s))
        for node in self.equations.nodes if roots else []:
            squared = node.op == "sqrt" and node.args[0].op == "^" and node.args[0].value == 2
            if node.op != "abs" and not squared:
                continue
            inside = node.args[0].args[0] if squared else node.args[0]
            if s := self.sign(inside):
                self.equations.learn(plus(self.form(node), self.form(inside), -s))
        return bool(roots)

    def _by_squaring(self, goal: Statement) -> bool:
        large, small = goal.difference.args
        if self.sign(small) < 0 and self.sign(large) <= 0:
            large, small = negate(small), negate(large)
        if self.sign(large) <= 0 or (goal.relation == "=" and self.sign(small) <= 0):
            return False
        relation = goal.relation.replace("<", ">")
        squared = Statement(times(large, large), relation, times(small, small))
        return self.equal(squared) if relation == "=" else self.ordered(squared)

    def ordered(self, goal: Statement) -> bool:
        large, small = goal.difference.args
        for side, other, wanted in ((large, small, 1), (small, large, -1)):
            signed = is_zero(other) and self.sign(side) == wanted
            if signed and (not goal.strict or self.invertible(side)):
                return True
        if not goal.strict and self.equal(goal):
            return True
        nodes, gap = self.equations.nodes, self.form(goal.difference)
        shown = [
            node for node in nodes if node.op not in ("number", "symbol", "+", "-", "neg", "let")
        ]
        extra = [
            Bound(scaled(self.form(node), sign), goal.strict and self.invertible(node))
            for node in shown
            if node.shape in (SCALAR, large.shape) and (sign := self.evident_sign(node))
        ]
        extra += self._wrapped_facts(shown)
        if goal.strict and rules.SQUARES in self.allowed:
            extra += self.bounds.positive_squares
        extra += [  # a sum of terms of one sign is at least as large as each of them
            Bound(scaled(plus(self.form(node), self.form(node.args[0]), -1), sign))
            for node in (shown if goal.difference.free else [])
            if node.op == "sum" and node.shape == SCALAR and (sign := self.evident_sign(node))
        ]
        if self.bounds.shows(gap, goal.strict, extra) or self._by_inverting(goal):
            return True
        for rule, guess in (
            (rules.CLASSICAL, squares.classical),
            (rules.INSIGHT, squares.completed),
        ):
            if rule in self.allowed:
                extra += [Bound(self.form(node)) for node in guess(goal, nodes)]
                if self.bounds.shows(gap, goal.strict, extra):
                    return True
        return False

    def _wrapped_facts(self, shown: list[Node]) -> Iterator[Bound]:
        """R′·N·R for each matrix N known not to be negative, and each R that a product wraps in."""
        gaps = [
            fact.difference for fact in self.facts if fact.is_order and fact.left.shape != SCALAR
        ]
        products = [matrix_chain(node) for node in shown if gaps and node.op == "*"]
        for outer in dict.fromkeys(r for factors in products for r, _ in self.sandwiches(factors)):
            for gap in gaps:
                if gap.shape[1] == outer.shape[0]:
                    yield Bound(self.form(multiplied([transpose(outer), gap, outer])))

    def _by_inverting(self, goal: Statement) -> bool:
        """Inverting positive definite matrices reverses their order."""
        (*scale, large), (*other, small) = map(chain, goal.difference.args)
        if (
            goal.strict
            or large.shape == SCALAR
            or {large.op, small.op} != {"inv"}
            or scale != other
        ):
            return False
        plain = all(factor.shape == SCALAR and self.sign(factor) > 0 for factor in scale)
        reverse = Statement(small.args[0], ">=", large.args[0])
        return plain and self.sign(large.args[0]) > 0 and self.ordered(reverse)
