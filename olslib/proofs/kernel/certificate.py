"""Replay a certificate: a list of steps, each a rule of inference and its arguments."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any

from . import rules
from .derivative import derivative
from .errors import Budget, require
from .inference import RULES, Claim, is_square
from .normal import Normaliser
from .operations import OPERATIONS, needs_of
from .polynomial import Atom, Poly, Term, accumulate, atoms, merge, word_shape
from .tree import MOMENTS, SCALAR, Index, Node, Statement, Symbol


@dataclass(eq=False)
class Step:
    """An argument is an earlier step, a premise, or something made of their vocabulary."""

    rule: Callable[..., Claim]
    args: tuple
    cites: str = ""  # a rule to record beside those that it uses


class Replay:
    """Nothing that the search made is believed: each part is looked up, or checked."""

    def __init__(self, known: Iterable[Statement], allowed: frozenset[str], budget: Budget) -> None:
        self.algebra = Normaliser(allowed, budget)
        self.known = list(known)
        self.met = {*self.known, *(need for fact in self.known for need, _ in needs_of(fact))}
        self.premises: dict[Statement, None] = {}
        self.claims: dict[Step, Claim] = {}
        self.nodes: dict[Node, None] = {}
        self.derivatives: set[Node] = set()
        self.indices: set[Index] = set()
        self.names: dict[str, Symbol | Index] = {}
        self.atoms: dict[str, Atom] = {}  # those known to have a value
        self.not_zero: set[Atom] = set()
        self.conditions: dict[frozenset, frozenset] = {frozenset(): frozenset()}
        for statement in self.known:
            self.admit(statement)

    def admit(self, statement: Statement) -> None:
        """Refuse a statement with ill-fitting shapes, or that is not known to have a meaning."""
        left, right = statement.left.shape, statement.right.shape
        square = statement.is_order or statement.relation == "invertible"
        require(left == right and (left[0] == left[1] or not square))
        require(all(need in self.met for need, _ in needs_of(statement)))
        for node in statement.walk():
            if node not in self.nodes:
                if node.op == "diff" and node not in self.derivatives:
                    require(node == derivative(*node.args[:2]))
                    self.derivatives.update(node.args[2].walk())  # a second one has a first inside
                require(node.op == "diff" or _is_well_formed(node))
                self.indices.update(i for i in (node.index, *node.subscripts) if i)
                self.nodes[node] = None
                named = {
                    f"index {i.letter}": i
                    for i in (node.index, *node.subscripts)
                    if i and not i.fixed
                }
                for name, thing in (
                    named | ({node.name: node.symbol} if node.symbol else {})
                ).items():
                    require(self.names.setdefault(name, thing) == thing)

    def run(self, step: Step) -> Claim:
        require(step.rule in RULES and step.cites in ("", *rules.ALL))
        claim = self.claims[step] = step.rule(self.algebra, *map(self._checked, step.args))
        require(_has_one_shape(claim.poly))
        self.algebra.used |= {step.cites} - {""}
        self._learn(claim.poly)
        return claim

    def _checked(self, arg: Any) -> Any:
        match arg:
            case Step() if arg in self.claims:
                return self.claims[arg]
            case Statement() if arg in self.known:
                self.premises[arg] = None
            case Node():
                self.admit(Statement(arg, "=", arg))
                self._learn(self.algebra.form(arg))
            case dict():
                poly: Poly = {}
                for term, c in arg.items():
                    require(isinstance(c, int | Fraction))
                    accumulate(poly, {self._term(term): c})
                require(_has_one_shape(poly))
                return poly
            case Atom():
                return self._find(self.atoms, arg)
            case frozenset():
                return self._find(self.conditions, arg)
            case Index(letter, over):
                usual = letter in (f"#{over}", "1", "2") or arg in self.algebra.members(over)
                require(
                    arg in self.indices or (usual and any(i.over == over for i in self.indices))
                )
            case str():
                require(arg == "1" or any(arg in node.shape for node in self.nodes))
            case tuple():
                return tuple(map(self._checked, arg))
            case _:
                require(isinstance(arg, int | Fraction))
        return arg

    def _term(self, term: Term) -> Term:
        monomial, word = (), tuple(self._find(self.atoms, atom) for atom in term[1])
        for atom, power in ((self._find(self.atoms, atom), power) for atom, power in term[0]):
            if power < 0 and atom not in self.not_zero:
                self._learn_statements()
            divides = power > 0 or atom.kind in ("size", "exp") or atom in self.not_zero
            require(isinstance(power, int) and atom.shape == SCALAR and divides)
            monomial = merge(monomial, ((atom, power),))
        require(all(left.shape[1] == right.shape[0] for left, right in pairwise(word)))
        require(not word or word_shape(word) != SCALAR)
        return monomial, word

    def _find(self, table: dict, wanted: Any) -> Any:
        if wanted not in table:
            self._learn_statements()
        require(wanted in table)
        return table[wanted]

    def _learn_statements(self) -> None:
        """Look through everything that was admitted. Looking is not using a rule."""
        used = set(self.algebra.used)
        for node in self.nodes:
            given = self.algebra.given(node)
            self.conditions[given] = given
            self._learn(self.algebra.form(node) if node.op != "list" else {})
        self.algebra.used = used

    def _learn(self, poly: Poly) -> None:
        self.not_zero.update(atom for monomial, _ in poly for atom, p in monomial if p < 0)
        for atom in atoms(poly):
            if atom not in self.atoms:
                both = (atom,) if atom.shape == SCALAR else (atom, *self.algebra.flipped((atom,)))
                self.atoms.update(zip(both, both, strict=True))
                self.conditions[atom.given] = atom.given
                for arg in (arg for way in both for arg in way.args):
                    self._learn(arg)


def _has_one_shape(poly: Poly) -> bool:
    shapes = {word_shape(word) for _, word in poly}
    return len(shapes) < 2 or (len(shapes) == 2 and SCALAR in shapes and is_square(poly))


def _is_well_formed(node: Node) -> bool:
    if node.op == "symbol" and node.symbol:
        own = node.name, node.shape, tuple(index.over for index in node.subscripts)
        return own == (node.symbol.name, node.symbol.shape, node.symbol.over)
    if node.op not in OPERATIONS:
        plain = node.op in ("zero", "list") or (node.op == "number" and not node.value)
        return plain or node.shape == (SCALAR if node.op == "number" else node.shape[::-1])
    binds = node.op in ("sum", "mean") or (node.op in MOMENTS and node.index is not None)
    indexed = (
        bool(node.index and not node.index.fixed and not node.given) if binds else not node.index
    )
    shape = OPERATIONS[node.op].shape(*(arg.shape for arg in node.args))
    return indexed and shape == node.shape and node.value.denominator == 1 and node.value >= 0
