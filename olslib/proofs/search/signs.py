"""Signs and invertibility, from how an expression is built and from the hypotheses."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from ..kernel import rules
from ..kernel.polynomial import atoms, plus, scaled
from ..kernel.shapes import times, transpose
from ..kernel.tree import SCALAR, Node, Statement, is_zero
from .bounds import Bounds
from .equations import Equations
from .squares import chain, matrix_chain, multiplied


class Signs:
    def __init__(self, equations: Equations, facts: list[Statement]) -> None:
        self.equations, self.facts = equations, facts
        self.algebra, self.form, self.allowed = (
            equations.algebra,
            equations.form,
            equations.algebra.allowed,
        )
        self._signs: dict[Node, int] = {}

    @cached_property
    def bounds(self) -> Bounds:
        return Bounds(self.equations, self.facts)

    def sign(self, node: Node) -> int:
        """1 if it is at least zero, -1 if it is at most zero, and 0 if neither can be shown."""
        if node not in self._signs:
            self._signs[node] = self.evident_sign(node) or self._sign_from_facts(node)
        return self._signs[node]

    def _sign_from_facts(self, node: Node) -> int:
        poly = self.form(node)
        if node.shape[0] != node.shape[1]:
            return 0
        may_project = node.shape != SCALAR and rules.SQUARES in self.allowed
        if may_project and self.equations.is_zero(
            plus(self.form(times(transpose(node), node)), poly, -1)
        ):
            return 1  # a projection is its own square
        return self.bounds.sign(poly)

    def evident_sign(self, node: Node) -> int:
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
            power = Node("^", (factor,), value=Fraction(numbers.count(factor)))
            sign = sign and sign * self.evident_sign(power)
        matrices = matrix_chain(node)
        if len(matrices) < 2 or not sign:
            return sign and sign * (self.sign(matrices[0]) if matrices else 1)
        for _, middle in self.sandwiches(matrices) if rules.SQUARES in self.allowed else ():
            if inner := self.sign(multiplied(middle)) if middle else 1:
                return sign * inner
        return 0

    def sandwiches(self, factors: list[Node]) -> Iterator[tuple[Node, list[Node]]]:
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
        unequal = self.bounds.positive_squares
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
            return bool(self.evident_sign(node)) and any(map(self.invertible, args))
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
            for outer, middle in self.sandwiches(matrices)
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
        is_word = [(monomial, bool(word)) for monomial, word in poly] == [((), True)]
        if relation == "invertible" and is_word:
            blocks = {a for p in known for a in atoms(self.algebra.inverse(p, node.shape))}
            if blocks.issuperset(atoms(self.algebra.inverse(poly, node.shape))):
                return True
        return poly in known or any(
            self.equations.is_zero(plus(poly, other, sign)) for other in known for sign in (-1, 1)
        )
