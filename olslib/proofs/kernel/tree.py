"""Expressions and statements whose names are resolved and whose shapes are known."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property

from .errors import MAX_DEGREE, MAX_DEPTH, MAX_NODES, IllFormed

Shape = tuple[str, str]
SCALAR: Shape = ("1", "1")
OPEN = "?"  # the size of I or 0, until its neighbours settle it
FLIPPED = {"=": "=", "!=": "!=", ">=": "<=", "<=": ">=", ">": "<", "<": ">"}
MOMENTS = ("var", "cov", "sd", "corr")


@dataclass(frozen=True)
class Symbol:
    """A declared name. It is known once all its `sources` are; a constant has none."""

    name: str
    shape: Shape = SCALAR
    sources: frozenset[str] = frozenset()
    over: str = ""  # the size of its index range, if it has one
    is_size: bool = False


@dataclass(frozen=True)
class Index:
    letter: str
    over: str


@dataclass(frozen=True)
class Node:
    """One operation and its arguments.

    `index` is a symbol's subscript, or the index that a sum, mean or sample moment binds.
    `given` is what an expectation or a population moment is conditional on.
    """

    op: str
    args: tuple[Node, ...] = ()
    shape: Shape = SCALAR
    name: str = ""
    value: Fraction = Fraction(0)
    symbol: Symbol | None = None
    index: Index | None = None
    given: tuple[Node, ...] = ()
    column: int | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        if self.depth > MAX_DEPTH or self.size > MAX_NODES:
            raise IllFormed("This expression is too long. Split it into smaller ones.")
        if self.degree > MAX_DEGREE:
            raise IllFormed(f"Multiplied out, this would have powers above {MAX_DEGREE}.")

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.op, self.args, self.name, self.value, self.index, self.given))

    @cached_property
    def depth(self) -> int:
        return 1 + max((child.depth for child in self.args + self.given), default=0)

    @cached_property
    def size(self) -> int:
        return 1 + sum(child.size for child in self.args + self.given)

    @cached_property
    def degree(self) -> int:
        """An upper bound on the number of factors in a term, once it is multiplied out."""
        degrees = [arg.degree for arg in self.args] or [1]
        if self.op in ("*", "/", *MOMENTS):
            return degrees[0] + degrees[-1]
        return max(degrees) * max(1, int(self.value) if self.op == "^" else 1)

    @cached_property
    def free(self) -> frozenset[Index]:
        """The indices that no sum binds."""
        inner = frozenset().union(*(child.free for child in self.args))
        if self.index is None:
            return inner
        return inner | {self.index} if self.op == "symbol" else inner - {self.index}

    @cached_property
    def sources(self) -> frozenset[str]:
        """The random symbols that together fix this expression's value."""
        if self.symbol:
            return self.symbol.sources
        averaged = self.op == "E" or (self.op in MOMENTS and self.index is None)
        parts = self.given if averaged else self.args
        return frozenset().union(*(part.sources for part in parts))

    @cached_property
    def names(self) -> frozenset[str]:
        """Every symbol and function that is mentioned."""
        own = {self.name} if self.op in ("symbol", "apply") else set()
        return frozenset(own).union(*(child.names for child in self.args + self.given))

    @property
    def bare(self) -> Node:
        """The expression behind an abbreviation."""
        return self.args[0].bare if self.op == "let" else self

    def walk(self) -> Iterator[Node]:
        yield self
        for child in self.args + self.given:
            yield from child.walk()


@dataclass(frozen=True)
class Statement:
    """`left relation right`. The relations `invertible` and `uncorrelated` use `left` alone."""

    left: Node
    relation: str
    right: Node

    @cached_property
    def difference(self) -> Node:
        """The larger side less the smaller."""
        sides = (self.right, self.left) if self.relation in ("<", "<=") else (self.left, self.right)
        return Node("-", sides, self.left.shape)

    @property
    def strict(self) -> bool:
        return self.relation in ("<", ">")

    @property
    def is_order(self) -> bool:
        return self.relation in ("<", ">", "<=", ">=")

    def walk(self) -> Iterator[Node]:
        yield from self.left.walk()
        yield from self.right.walk()


def number(value: int | Fraction, shape: Shape = SCALAR) -> Node:
    return Node("number", shape=shape, value=Fraction(value))


def is_zero(node: Node) -> bool:
    return node.op == "number" and node.value == 0


def summands(node: Node) -> list[Node]:
    """The terms of a sum as it is written, without their signs."""
    if node.op not in ("+", "-"):
        return [node]
    return [term for arg in node.args for term in summands(arg)]


def reindexed(node: Node, old: Index, new: Index) -> Node:
    """Rename a free index."""
    if old not in node.free or old == new:
        return node
    if node.op == "symbol":
        return replace(node, index=new)
    if node.index == new:  # this sum would capture the new letter, so it takes another
        spare = Index(new.letter + "'", new.over)
        node = replace(node, index=spare, args=tuple(reindexed(a, new, spare) for a in node.args))
    return replace(node, args=tuple(reindexed(arg, old, new) for arg in node.args))
