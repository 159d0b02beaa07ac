"""Find the hypotheses that say what a symbol is, and so can be substituted."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from ..kernel.operations import make
from ..kernel.tree import MOMENTS, Node, Statement, number


class Definition(NamedTuple):
    symbol: Node
    value: Node
    fact: Statement  # the equation that was solved for the symbol


Definitions = Mapping[str, Definition]


def definitions(facts: list[Statement], others: Iterable[Statement] = ()) -> Definitions:
    """Definitions by name, with no loop among them, each from a different fact."""
    fixed = pinned([node for statement in (*facts, *others) for node in statement.walk()])
    found: dict[str, Definition] = {}

    def reaches(node: Node, name: str) -> bool:
        return name in node.names or any(
            reaches(found[other].value, name) for other in node.names if other in found
        )

    def usable(solved: Statement) -> bool:
        symbol, value = solved.left.symbol, solved.right
        if symbol is None or symbol.is_size or symbol.name in fixed or symbol.name in found:
            return False
        if len(solved.left.free) < len(symbol.over):
            return False
        as_known = symbol.name in symbol.sources or value.sources <= symbol.sources
        return as_known and value.free <= solved.left.free and not reaches(value, symbol.name)

    unused = list(dict.fromkeys(fact for fact in facts if fact.relation == "="))
    # Given y = X*beta + u and y = X*bhat + uhat, keep u, which other facts take moments of.
    moments = [node for fact in facts for node in fact.walk() if node.op in ("E", *MOMENTS)]
    noise = {name for node in moments for arg in node.args for name in arg.names}
    unused.sort(key=lambda fact: not any(term.name in noise for term, _, _ in _terms(fact.right)))
    for ways in (_as_written, _rearranged):
        for fact in list(unused):
            options = (
                s for s in ways(fact) if s is fact or not (s.left.symbol and s.left.symbol.binary)
            )
            if solved := next(filter(usable, options), None):
                found[solved.left.name] = Definition(solved.left, solved.right, fact)
                unused.remove(fact)
    return found


def pinned(nodes: list[Node]) -> set[str]:
    """Symbols that are conditioned on or independent, or that another is a function of.

    Substituting for one of them would hide what is known.
    """
    names = {name for node in nodes for part in node.given for name in part.names}
    names |= {name for node in nodes if node.op == "list" for name in node.names}
    return names | {
        source for node in nodes if node.symbol for source in node.sources - {node.name}
    }


def _as_written(fact: Statement) -> Iterator[Statement]:
    yield fact


def _rearranged(fact: Statement) -> Iterator[Statement]:
    """The equation solved for each symbol that is a term of it, last term first."""
    yield Statement(fact.right, "=", fact.left)
    for term, sign, rest in _terms(fact.difference):
        yield Statement(term, "=", make("neg", rest) if sign > 0 else rest)


def _terms(node: Node) -> Iterator[tuple[Node, int, Node]]:
    """Each term of a sum, its sign, and the sum without it."""
    if node.op not in ("+", "-"):
        yield node, 1, number(0, node.shape)
        return
    left, right = node.args
    for term, sign, rest in _terms(right):
        yield term, sign if node.op == "+" else -sign, replace(node, args=(left, rest))
    for term, sign, rest in _terms(left):
        yield term, sign, replace(node, args=(rest, right))
