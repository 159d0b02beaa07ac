"""Prove one statement from some facts and rules, by symbolic argument alone."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import combinations_with_replacement

from . import rules, squares
from .bounds import Bound, Bounds
from .consequences import consequences
from .equations import Equations
from .errors import GiveUp, IllFormed
from .polynomial import ONE, Poly, atoms, nested_atoms, plus, scaled, single
from .shapes import negate, times, transpose
from .squares import chain, matrix_chain, multiplied
from .tree import SCALAR, Node, Statement, is_zero, number

GLANCE, QUICK, THOROUGH = 16, 60, 600  # how many terms a search may expand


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


class _Prover:
    def __init__(
        self, goal: Statement, facts: list[Statement], allowed: frozenset[str], effort: int
    ) -> None:
        self._squeezes = any(fact.relation in (">=", "<=") for fact in facts)
        facts = facts + [implied for fact in facts for implied in consequences(fact, allowed)]
        self.facts, self.allowed = facts, allowed
        self.equations = Equations(facts, goal, allowed, effort)
        self.algebra, self.form = self.equations.algebra, self.equations.form
        self._signs: dict[Node, int] = {}

    @cached_property
    def bounds(self) -> Bounds:
        return Bounds(self.equations, self.facts)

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
                    for matrix in (factor, self.algebra.inverse(factor, fact.left.shape)):
                        yield from [self.algebra.times(matrix, gap)] * (size == side.shape[0])
                        yield from [self.algebra.times(gap, matrix)] * (size == side.shape[1])
        yield from (self.algebra.times(gap, factor) for factor in numbers)
        if side.shape == SCALAR and len(gap) <= 3 and rules.SQUARES in self.allowed:
            yield from (self.algebra.times(gap, gap, factor) for factor in [ONE, *numbers])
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
            if node.op == "abs" or squared:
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
            if is_zero(other) and self.sign(side) == wanted:
                if not goal.strict or self.invertible(side):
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
            if node.shape in (SCALAR, large.shape) and (sign := self._evident_sign(node))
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

    def sign(self, node: Node) -> int:
        """1 if it is at least zero, -1 if it is at most zero, and 0 if neither can be shown."""
        if node not in self._signs:
            self._signs[node] = self._evident_sign(node) or self._sign_from_facts(node)
        return self._signs[node]

    def _sign_from_facts(self, node: Node) -> int:
        poly = self.form(node)
        if node.shape[0] != node.shape[1]:
            return 0
        if node.shape != SCALAR and rules.SQUARES in self.allowed:  # a projection is its own square
            if self.equations.is_zero(plus(self.form(times(transpose(node), node)), poly, -1)):
                return 1
        return self.bounds.sign(poly)

    def _evident_sign(self, node: Node) -> int:
        """The sign that follows from how an expression is built."""
        node = node.bare
        op, args, squared = node.op, node.args, int(rules.SQUARES in self.allowed)
        if op in ("number", "identity", "zero", "sqrt", "abs", "sd"):
            return -1 if node.value < 0 else 1
        if op == "var" or (op == "cov" and args[0] == args[1]):
            return squared
        if op in ("E", "sum", "mean", "tr", "inv", "'", "neg"):
            return self.sign(args[0]) * (-1 if op == "neg" else 1)
        if op in ("+", "-"):
            first = self.sign(args[0])
            return first if first == self.sign(args[1]) * (1 if op == "+" else -1) else 0
        if op == "/":
            return self.sign(args[0]) and self.sign(args[0]) * self.sign(args[1])
        if op == "^" and node.shape == SCALAR:
            return self.sign(args[0]) if node.value % 2 else squared or abs(self.sign(args[0]))
        return self._product_sign(node) if op in ("*", "^") else 0

    def _product_sign(self, node: Node) -> int:
        numbers = [factor for factor in chain(node) if factor.shape == SCALAR]
        sign = 1
        for factor in dict.fromkeys(numbers):
            power = Node("^", (factor,), value=number(numbers.count(factor)).value)
            sign = sign and sign * self._evident_sign(power)
        matrices = matrix_chain(node)
        if len(matrices) < 2 or not sign:
            return sign and sign * (self.sign(matrices[0]) if matrices else 1)
        for _, middle in self._sandwiches(matrices) if rules.SQUARES in self.allowed else ():
            if inner := self.sign(multiplied(middle)) if middle else 1:
                return sign * inner
        return 0

    def _sandwiches(self, factors: list[Node]) -> Iterator[tuple[Node, list[Node]]]:
        """Each way to read a product as R′·middle·R."""
        for cut in range(len(factors) - 1, 0, -1):
            for start in range(cut, len(factors)):
                left, right = transpose(multiplied(factors[:cut])), multiplied(factors[start:])
                if left.shape == right.shape and self.form(left) == self.form(right):
                    yield right, factors[cut:start]

    def not_zero(self, node: Node) -> bool:
        if node.shape == SCALAR:
            return self.invertible(node)
        if self._stated(node, "!="):
            return True
        factors = chain(node)
        one_to_one = len(factors) > 1 and self._one_to_one(factors[0])
        return one_to_one and self.not_zero(multiplied(factors[1:]))

    def _one_to_one(self, node: Node) -> bool:
        if node.shape[1] == "1":
            return self.not_zero(node)
        if node.shape[0] == node.shape[1]:
            return self.invertible(node)
        if len(factors := chain(node)) > 1 and all(map(self._one_to_one, factors)):
            return True
        return self._stated(times(transpose(node), node), "invertible")

    def invertible(self, node: Node) -> bool:
        """Whether a number is not zero, or a square matrix has an inverse."""
        node = node.bare
        if node.op in ("number", "identity"):
            return not is_zero(node)
        if self._stated(node, "invertible") or self._built_invertible(node):
            return True
        poly = self.form(node)
        unequal = [
            Bound(self.algebra.power(p, 2), True) for p in self.bounds.unequal if _is_number(p)
        ]
        if any(self.bounds.shows(scaled(poly, sign), True, unequal) for sign in (1, -1)):
            return True
        square = self.algebra.times(poly, poly)
        return bool(unequal) and node.shape == SCALAR and self.bounds.shows(square, True, unequal)

    def _built_invertible(self, node: Node) -> bool:
        op, args = node.op, node.args
        if op == "inv":
            return True
        if op in ("neg", "'", "^", "/", "sqrt", "abs"):
            return self.invertible(args[0])
        if op == "sd":
            return self.invertible(replace(node, op="var"))
        if op in ("E", "sum", "mean", "tr"):
            return bool(self.sign(args[0])) and self.invertible(args[0])
        if op in ("+", "-"):
            return bool(self._evident_sign(node)) and any(map(self.invertible, args))
        if op != "*":
            return False
        matrices = matrix_chain(node)
        if not all(self.invertible(f) for f in chain(node) if f.shape == SCALAR):
            return False
        if all(
            factor.shape[0] == factor.shape[1] and self.invertible(factor) for factor in matrices
        ):
            return True
        if self._stated(multiplied(matrices), "invertible"):
            return True
        return rules.SQUARES in self.allowed and any(
            self._one_to_one(outer) and (not middle or self._definite(multiplied(middle)))
            for outer, middle in self._sandwiches(matrices)
        )

    def _definite(self, node: Node) -> bool:
        return bool(self.sign(node)) and self.invertible(node)

    def _stated(self, node: Node, relation: str) -> bool:
        """Whether a fact says that this, or something equal to it, is invertible or not zero."""
        wanted = {relation, "!=", "invertible"} if node.shape == SCALAR else {relation}
        facts = [fact for fact in self.facts if fact.relation in wanted or fact.strict]
        known = [self.form(fact.difference) for fact in facts if fact.left.shape == node.shape]
        known += [self.algebra.transpose(poly) for poly in known if node.shape[0] == node.shape[1]]
        poly = self.form(node)
        if relation == "invertible" and poly and not _is_number(poly):
            blocks = {a for p in known for a in atoms(self.algebra.inverse(p, node.shape))}
            if len(poly) == 1 and not next(iter(poly))[0]:
                if blocks.issuperset(atoms(self.algebra.inverse(poly, node.shape))):
                    return True
        return poly in known or any(
            self.equations.is_zero(plus(poly, other, sign)) for other in known for sign in (-1, 1)
        )


def _is_number(poly: Poly) -> bool:
    return not any(word for _, word in poly)
