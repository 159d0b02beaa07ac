"""What a step may rest on, and the fewest citations that it needs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from ..kernel import rules
from ..kernel.tree import MOMENTS, SCALAR, Statement
from ..search.consequences import is_vanishing_square
from ..search.prover import QUICK, attempt
from ..setting import is_condition
from ..syntax.declarations import Named
from ..syntax.reasons import included


@dataclass(frozen=True)
class Grounds:
    """A citation is the name of a rule, or a key of `citable`."""

    citable: dict[str, Named]
    free_facts: tuple[Statement, ...]
    free_rules: frozenset[str]

    def granting(self, facts: Iterable[Statement]) -> "Grounds":
        return replace(self, free_facts=(*facts, *self.free_facts))

    def is_free(self, name: str) -> bool:
        named = self.citable.get(name)
        if named is None:
            return name in self.free_rules
        return named.kind == "assume" and all(map(is_condition, named.statements))

    def cost(self, cited: Iterable[str]) -> int:
        names = set(cited)
        return sum(not self.is_free(name) for name in names - included(names))

    def suffice(self, claim: Statement, cited: Iterable[str], effort: int = QUICK) -> bool:
        names = list(cited)
        facts = [
            s for name, named in self.citable.items() if name in names for s in named.statements
        ]
        allowed = self.free_rules | (rules.ALL & set(names)) | included(names)
        return bool(
            attempt(claim, tuple(dict.fromkeys([*self.free_facts, *facts])), allowed, effort, False)
        )

    def options(self, claim: Statement) -> list[str]:
        """Every citation that could bear on a claim, the least telling first."""
        statements = [
            claim,
            *self.free_facts,
            *(s for n in self.citable.values() for s in n.statements),
        ]
        nodes = [node for statement in statements for node in statement.walk()]
        ops, conditional = {node.op for node in nodes}, any(node.given for node in nodes)
        matrices = any(node.shape != SCALAR for node in nodes)
        bearing = {
            rules.INSIGHT: claim.is_order,
            rules.CLASSICAL: claim.is_order,
            rules.TOWER: conditional,
            rules.COVARIANCE: not ops.isdisjoint(MOMENTS),
            rules.KNOWN: conditional,
            rules.TRACE: matrices and not ops.isdisjoint(("tr", "E")),
            rules.DERIVATIVE: "diff" in ops,
            rules.SQUARES: claim.relation != "=" or any(map(is_vanishing_square, statements)),
        } | dict.fromkeys(sorted(rules.FREE), True)
        names = [rule for rule, bears in bearing.items() if bears]
        return [
            name for name in names[:2] + list(self.citable) + names[2:] if not self.is_free(name)
        ]

    def pared(self, claim: Statement, cited: Sequence[str], effort: int = QUICK) -> list[str]:
        """Drop, one at a time, each citation that the claim can do without."""
        kept = list(cited)
        for name in cited:
            fewer = [other for other in kept if other != name]
            if self.suffice(claim, fewer, effort):
                kept = fewer
        return [name for name in kept if name not in included(kept)]

    def within(self, claim: Statement, cap: int) -> list[str] | None:
        """Some citations, no more than the cap, that justify the claim in one step."""
        names = [name for name in self.options(claim) if name != rules.INSIGHT]
        for cited in combinations(reversed(names), min(cap, len(names))):
            if self.suffice(claim, cited):
                return self.pared(claim, cited)
        return None
