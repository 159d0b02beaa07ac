"""A statement that has been proved, and what it rests on."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from .tree import FLIPPED, Statement


@dataclass(frozen=True)
class Fact:
    statement: Statement
    hypotheses: frozenset[Statement]
    rules: frozenset[str]
    premises: tuple["Fact", ...] = ()
    step_rules: frozenset[str] = frozenset()


def assume(statement: Statement) -> Fact:
    return Fact(statement, frozenset({statement}), frozenset())


def derived(statement: Statement, premises: Iterable[Fact], rules: frozenset[str]) -> Fact:
    used = tuple(premises)
    hypotheses = frozenset().union(*(fact.hypotheses for fact in used))
    return Fact(statement, hypotheses, rules.union(*(fact.rules for fact in used)), used, rules)


def flipped(fact: Fact) -> Fact:
    old = fact.statement
    if old.relation not in FLIPPED:
        return fact
    return replace(fact, statement=Statement(old.right, FLIPPED[old.relation], old.left))


def chained(first: Fact, second: Fact) -> Fact | None:
    one, two = first.statement, second.statement
    signs = {one.relation, two.relation} - {"="} or {"="}
    if one.right != two.left or not any(signs <= way for way in ({"="}, {"<", "<="}, {">", ">="})):
        return None
    joined = Statement(one.left, min(signs, key=len), two.right)
    return derived(joined, (first, second), frozenset())
