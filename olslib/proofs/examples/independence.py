"""Outcomes in which some symbols are independent, whatever values they are given."""

from itertools import product
from math import prod
from random import Random

from ..kernel.tree import Statement

_SHARED, _REST = 0, 1  # the throws for what is conditioned on, and for what is on the right


class Grid:
    """An outcome is one throw of each of several dice, and a symbol sees only some of them."""

    def __init__(self, facts: list[Statement], random: Random, level: int, even: bool) -> None:
        groups = list(dict.fromkeys(fact.left.args for fact in facts))
        faces = [2 if any(fact.left.given for fact in facts) else 1, (2, 2, 3, 4, 6)[level]]
        faces += [random.randint(2, 2 + (level > 1 and len(groups) == 1)) for _ in groups]
        chances = [[1 if even else random.randint(1, 3) for _ in range(count)] for count in faces]
        self.outcomes = list(product(*map(range, faces)))
        self.weights = [prod(throws) for throws in product(*chances)]
        self.dice = set(range(len(faces)))
        self.seen: dict[str, set[int]] = {}
        for fact in facts:
            own, given = _REST + 1 + groups.index(fact.left.args), fact.left.given
            for nodes, seen in (
                (fact.left.args, {own, _SHARED} if given else {own}),
                (fact.right.args, self.dice - {own}),
                (given, {_SHARED}),
            ):
                for name in {name for node in nodes for name in node.sources}:
                    self.seen[name] = self.seen.get(name, self.dice) & seen

    def slots(self, name: str) -> list[int]:
        """For each outcome, which of the symbol's values it takes."""
        dice, numbers = sorted(self.seen.get(name, self.dice)), {}  # type: ignore[var-annotated]
        views = (tuple(outcome[die] for die in dice) for outcome in self.outcomes)
        return [numbers.setdefault(view, len(numbers)) for view in views]
