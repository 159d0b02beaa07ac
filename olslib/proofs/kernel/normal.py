"""Put an expression into normal form."""

from collections.abc import Mapping

from . import rules
from .algebra import Algebra, size_atom, word_poly
from .errors import Budget, GiveUp
from .expectation import Given, expect, is_known
from .polynomial import (
    ONE,
    Atom,
    Monomial,
    Poly,
    Term,
    atoms,
    constant,
    content,
    factors,
    key,
    merge,
    monic,
    nested_atoms,
    plus,
    scaled,
    shifted,
    single,
)
from .tree import MOMENTS, SCALAR, Index, Node, Statement, reindexed

Definitions = Mapping[str, Statement]


def stored_index(index: Index) -> Index:
    return Index(f"#{index.over}", index.over)


class Normaliser(Algebra):
    def __init__(
        self, allowed: frozenset[str], budget: Budget, defined: Definitions | None = None
    ) -> None:
        super().__init__(allowed, budget)
        self.defined = defined or {}
        self.solved: dict[str, Poly] = {}
        self._forms: dict[Node, Poly] = {}

    def substitute(self, name: str, value: Poly) -> None:
        self.solved[name] = value
        self._forms.clear()

    def form(self, node: Node) -> Poly:
        if node not in self._forms:
            self._forms[node] = self._form(node)
        return self._forms[node]

    def _form(self, node: Node) -> Poly:
        op = node.op
        if op == "symbol":
            return self._symbol(node)
        if op in ("number", "zero"):
            return constant(node.value)
        if op == "identity":
            return ONE
        if op == "diff":
            return self._derivative(node)
        if op in MOMENTS:
            return self._moment(node)
        first = self.form(node.args[0])
        match op:
            case "let":
                return first
            case "+" | "-":
                return plus(first, self.form(node.args[1]), 1 if op == "+" else -1)
            case "neg":
                return scaled(first, -1)
            case "*":
                return self.times(first, self.form(node.args[1]))
            case "/":
                return self.times(first, self._reciprocal(node.args[1]))
            case "^":
                return self.power(first, int(node.value))
            case "'":
                return self._transposed(first, node)
            case "inv":
                return self.inverse(first, node.shape)
            case "tr":
                return self.trace(first, node.args[0].shape[0])
            case "sqrt":
                return self._root(node.args[0].bare)
            case "abs":
                return self._absolute(first)
            case "E":
                return expect(self, first, self.given(node), node.shape)
            case "sum" | "mean":
                return self._average(first, node) if op == "mean" else self._sum(first, node)
        return single(Atom("opaque", tuple(map(self.form, node.args)), name=node.name))

    def _symbol(self, node: Node) -> Poly:
        assert node.symbol
        if node.symbol.is_size:
            return single(size_atom(node.name))
        if node.name in self.solved:
            return self.solved[node.name]
        if definition := self.defined.get(node.name):
            own, value = definition.left.index, definition.right
            return self.form(reindexed(value, own, node.index) if own and node.index else value)
        fields = {"name": node.name, "index": node.index, "sources": node.symbol.sources}
        return single(Atom("symbol", shape=node.shape, **fields))  # type: ignore[arg-type]

    def _reciprocal(self, node: Node) -> Poly:
        """Factor by factor, so that a denominator is not multiplied out."""
        node = node.bare
        if node.op == "^" and node.value:
            return self.power(self._reciprocal(node.args[0]), int(node.value))
        if node.op == "*" and node.args[0].shape == SCALAR:
            return self.times(*map(self._reciprocal, node.args))
        return self.reciprocal(self.form(node))

    def _transposed(self, poly: Poly, node: Node) -> Poly:
        simple = all(len(word) < 2 and all(a.kind != "inv" for a in word) for _, word in poly)
        if simple or rules.TRANSPOSE in self.allowed:
            return self.transpose(poly)
        return single(Atom("opaque", (poly,), node.shape, name="transpose"))

    def given(self, node: Node) -> Given:
        """An atom for each thing conditioned on, leaving out those that the rest determine."""
        found = [self._condition(part.bare) for part in node.given if part.sources]
        for atom in list(found):
            found.remove(atom)
            others = frozenset(found)
            if not is_known(atom, others):
                found.append(self._unknown_part(atom, others))
        return frozenset(found)

    def _condition(self, node: Node) -> Atom:
        if node.symbol:
            return Atom("symbol", name=node.name, sources=node.sources)
        poly = Normaliser(self.allowed, self.budget).form(node)
        return Atom("opaque", (poly,), node.shape, name="#given")

    def _unknown_part(self, condition: Atom, given: Given) -> Atom:
        """Given Z, knowing 2X + Z + 1 is knowing X."""
        if condition.name != "#given":
            return condition
        terms = condition.args[0].items()
        poly = monic({t: c for t, c in terms if not all(is_known(a, given) for a in factors(t))})
        lone = next((atom for atom in atoms(poly) if poly == single(atom)), None)
        return lone or Atom("opaque", (poly,), condition.shape, name="#given")

    def _sum(self, poly: Poly, node: Node) -> Poly:
        assert node.index
        return self.total(poly, node.index, stored_index(node.index), node.shape)

    def tied_total(self, term: Term, index: Index, stored: Index) -> Poly:
        """Σ_j c_j·E[u_i·u_j] is stored as E[u_i·Σ_j c_j·u_j]."""
        tie = next(atom for atom in factors(term) if atom.free - {index})
        rest: Term = merge(term[0], ((tie, 1),), -1), ()
        known = all(is_known(atom, tie.given) and atom != tie for atom in factors(rest))
        if tie.kind != "E" or term[1] or not known:
            return super().tied_total(term, index, stored)
        return expect(
            self, self.total(self.times({rest: 1}, tie.args[0]), index, stored), tie.given
        )

    def _average(self, poly: Poly, node: Node) -> Poly:
        if node.index is None:
            return expect(self, poly, self.given(node), node.shape)
        return self.times(self._sum(poly, node), single(size_atom(node.index.over), -1))

    def _moment(self, node: Node) -> Poly:
        first, last = self.form(node.args[0]), self.form(node.args[-1])
        if node.op in ("var", "cov"):
            return self.covariance(first, last, node)
        if node.op == "sd":
            return self._deviation(first, node)
        scales = [self.reciprocal(self._deviation(part, node)) for part in (first, last)]
        return self.times(self.covariance(first, last, node), *scales)

    def _deviation(self, poly: Poly, node: Node) -> Poly:
        """sd(a + b·X) is |b|·sd(X)."""
        scale: Monomial = ()
        if rules.COVARIANCE in self.allowed:

            def fixed(atom: Atom) -> bool:
                return node.index not in atom.free if node.index else not atom.sources

            poly = {term: c for term, c in poly.items() if not all(map(fixed, factors(term)))}
            scale = tuple(i for i in content(poly) if i[0].kind == "symbol" and fixed(i[0]))
            poly = shifted(poly, scale, -1)
        spread = self.root(self.covariance(poly, poly, node))
        return self.times(self._absolute({(scale, ()): 1}), spread)

    def _absolute(self, poly: Poly) -> Poly:
        common = content(poly)
        parts = [self.root(self.power(shifted(poly, common, -1), 2))]
        for atom, power in common:
            size = single(atom) if atom.kind == "sqrt" else self.root(single(atom, 2))
            parts.append(self.power(size if power > 0 else self.reciprocal(size), abs(power)))
        return self.times(*parts)

    def _root(self, node: Node) -> Poly:
        if node.op in ("var", "cov") and node.args[0] == node.args[-1]:
            return self._deviation(self.form(node.args[0]), node)
        if node.op == "^" and node.value == 2:
            return self._absolute(self.form(node.args[0]))
        if node.op in ("*", "/") and all(map(_plainly_not_negative, node.args)):
            left, right = (self._root(arg.bare) for arg in node.args)
            return self.times(left, right if node.op == "*" else self.reciprocal(right))
        return self.root(self.form(node))

    def covariance(self, first: Poly, last: Poly, node: Node) -> Poly:
        """The covariance of the same kind as `node`: of a sample, or given the same things."""
        if rules.COVARIANCE not in self.allowed:
            args = (first, last) if node.shape != SCALAR else tuple(sorted((first, last), key=key))
            given = self.given(node)
            sources = None if node.index else given
            return single(
                Atom("cov", args, node.shape, given=given, index=node.index, sources=sources)
            )
        last = self.transpose(last)
        means = self.times(self._average(first, node), self._average(last, node))
        spread = plus(self._average(self.times(first, last), node), means, -1)
        if node.index is None:
            return spread
        size = single(size_atom(node.index.over))
        return self.times(spread, size, self.reciprocal(plus(size, ONE, -1)))

    def _derivative(self, node: Node) -> Poly:
        body, variable, change, direction = node.args
        if rules.DERIVATIVE not in self.allowed:
            # Hypotheses hold at one point only, so they must not be used inside a derivative.
            plain = Normaliser(self.allowed, self.budget)
            name = f"{key(plain.form(body))} by {key(plain.form(variable))} {node.name}"
            indexed = tuple(plain.form(n) for n in node.walk() if n.symbol and n.free & node.free)
            return single(
                Atom(
                    "diff",
                    indexed[:1] if len(node.free) < 2 else indexed,
                    node.shape,
                    name=name,
                    sources=node.sources,
                )
            )
        if direction.op == "number":
            return self.form(change)
        step = next(iter(self.form(direction)))[1][0]
        slope = self.linear(self.form(change), lambda term: self._coefficient(term, step))
        if step in nested_atoms([slope]) or self.flipped((step,))[0] in nested_atoms([slope]):
            raise GiveUp
        return self.transpose(slope) if body.shape == SCALAR else slope

    def _coefficient(self, term: Term, step: Atom) -> Poly:
        """The matrix that multiplies the vector `step` in a term."""
        monomial, word = term
        if word and word[-1] == step:
            return {(monomial, word[:-1]): 1}
        for atom, _ in monomial:
            if atom.kind == "dot":
                for row in (atom.body[1], self.flipped(atom.body[1])):
                    if row[-1] == step:
                        rest = merge(monomial, ((atom, 1),), -1)
                        return self.times({(rest, word): 1}, word_poly(row[:-1]))
        raise GiveUp


def _plainly_not_negative(node: Node) -> bool:
    node = node.bare
    if node.op in ("*", "/", "+", "E", "sum", "mean"):
        return all(map(_plainly_not_negative, node.args))
    even = node.op == "^" and node.value % 2 == 0
    return node.shape == SCALAR and (even or node.op in ("number", "var", "sd", "abs", "sqrt"))
