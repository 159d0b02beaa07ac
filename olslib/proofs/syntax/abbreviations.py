"""The names that a student introduces: "let r = ...", a bare "r = ...", or "write S for ..."."""

import re
from contextlib import suppress
from dataclasses import replace

from ..kernel.errors import IllFormed
from ..kernel.tree import Node, Statement
from .habits import respelled
from .prose import Formula
from .reader import define
from .scope import Scope
from .spelling import plain, spell

_HEAD = re.compile(r"([^\W\d][\w\u0300-\u0305]*) ?(\([\w, ]+\))?")
_INTRODUCING = re.compile(
    r"\b(let|writ\w+|defin\w+|put\w*|set|denot\w+|call|abbreviat\w+)\b[^.\n]*\s*$", re.IGNORECASE
)
_LET = re.compile(r"\b(let|define|denote)( \w+ly| us| now)?[\s:]*$", re.IGNORECASE)
_STANDS_FOR = re.compile(r"\s*(denotes?|be|for|stands? for|equal)\s*")
_NAMED_BY = re.compile(r"\s*(by|as)\s*")
_SIDES = ("LHS", "RHS")


def scope_for_proof(scope: Scope, goals: list[Statement]) -> Scope:
    """Add the names that need no introduction: LHS, RHS, a second index, and m for m(X)."""
    scope = scope.copy()
    indices = list(scope.indices.values())
    if len(indices) == 1 and not scope.lookup("j"):
        scope.indices.setdefault("j", replace(indices[0], letter="j"))
    for name, side in zip(_SIDES, (goals[0].left, goals[0].right), strict=True):
        if len(goals) == 1 and not side.free:
            scope.values.setdefault(spell(name), Node("let", (side,), side.shape, name))
    for node in (node for goal in goals for node in goal.walk()):
        if node.op in ("let", "apply") and node.name in scope.functions:
            scope.values.setdefault(spell(node.name), node)
    return scope


class Abbreviations:
    def __init__(self, scope: Scope) -> None:
        self.given, self.scope = scope, scope.copy()
        self.heads: dict[int, str] = {}  # the text of each definition, by where it starts

    def is_known(self, name: str) -> bool:
        name = plain(name)
        return self.scope.is_product(name) or (
            len(name) < 5 and name != "mean" and bool(self.scope.function(name))
        )

    def find(self, formulas: list[Formula], text: str) -> list[Formula]:
        """Learn every name first, since "where A = ..." comes after A's use.

        Each formula that defines one is returned with the name as its first side.
        """
        found: list[Formula] = []
        for formula in formulas:
            last = found[-1] if found else None
            if last and not last.relations and not formula.relations:
                between = text[last.end : formula.start]
                if _STANDS_FOR.fullmatch(between) or _NAMED_BY.fullmatch(between):
                    sides = [*last.sides, *formula.sides]
                    joined = Formula(sides, ["="], last.start, formula.end, formula.bracketed)
                    if _INTRODUCING.search(text, 0, last.start) and self.learn(joined, text):
                        found[-1] = joined
                        continue
            self.learn(formula, text)
            found.append(formula)
        return found

    def learn(self, formula: Formula, text: str) -> bool:
        if len(formula.sides) < 2 or formula.relations[0] not in ("=", ":=", "=:", "≡"):
            return False
        lead = text[max(0, formula.start - 200) : formula.start]
        explicit = formula.relations[0] != "=" or bool(_LET.search(lead))
        first, second = (
            text[side[0] : side[1]].strip() if side else "" for side in formula.sides[:2]
        )
        for head, body in [(first, second), (second, first)][: 1 + (len(formula.sides) == 2)]:
            with suppress(IllFormed):
                match = _HEAD.fullmatch(respelled(head))
                if match and body and self.is_new(plain(match[1]), explicit and head is first):
                    definition = f"{match[0]} = {respelled(body)}"
                    self.apply(definition)
                    self.heads[formula.start] = definition
                    return True
        return False

    def is_new(self, name: str, explicit: bool) -> bool:
        """Unless it is introduced in so many words, MX is a product and r is the r from before."""
        if name in _SIDES:
            return explicit or not self.given.lookup(name)
        if self.given.lookup(name) or (
            self.given.function(name) and len(name) > 1 or name in ("E", *self.given.functions)
        ):
            return False
        return explicit or not (self.scope.is_product(name) or name in self.scope.functions)

    def define(self, formula: Formula) -> Statement | None:
        """Bring a definition into force where it stands, for a name that is used twice."""
        with suppress(IllFormed):
            if formula.start in self.heads:
                return self.apply(self.heads[formula.start])
        return None

    def apply(self, definition: str) -> Statement:
        scope = self.scope.copy()
        name = scope.subscripted(plain(re.split(r"[ (=]", definition)[0]))[0]
        scope.values.pop(spell(name), None)
        scope.functions.pop(name, None)
        statement = define(definition, scope)
        scope.values.setdefault(spell(name), statement.left)  # d, as well as d(X)
        self.scope = scope
        return statement
