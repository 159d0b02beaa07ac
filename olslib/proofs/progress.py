"""Partial credit: how much of the work that a goal takes is done by the verified steps."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from . import rules
from .errors import GiveUp, IllFormed
from .established import Established
from .grounds import Grounds
from .polynomial import atoms, key, monic
from .prover import GLANCE
from .shapes import relate
from .tree import FLIPPED, Node, Statement, summands

# Work is counted in citations. The work in a square is finding it, not saying that it is positive.
_WORK = {rules.SQUARES: 0.25, rules.INSIGHT: 1.25, rules.CLASSICAL: 1.25}
_START = 0.5  # what a first step earns when every citation is still needed after it
_FINISH = 0.5  # what is kept back until the two sides are joined
_MOST_LEMMAS = 12


def needed_for(goal: Statement, grounds: Grounds) -> list[str]:
    """The citations that the goal takes in all or, if the checker cannot tell, might take."""
    options = grounds.options(goal)
    if grounds.suffice(goal, options):
        return grounds.pared(goal, options)
    return [name for name in options if name not in (rules.CLASSICAL, *rules.included(options))]


def _work(citations: list[str]) -> float:
    return sum(_WORK.get(name, 1) for name in citations)


class Progress:
    def __init__(
        self, goal: Statement, needed: list[str], established: Established, grounds: Grounds
    ) -> None:
        self.goal, self.needed, self.established, self.grounds = goal, needed, established, grounds
        self.stated = [s for named in grounds.citable.values() for s in named.statements]
        self.chains = [chain for chain in established.chains() if chain.left != chain.right]

    def share(self) -> float:
        total = _work(self.needed)
        done: float = 0
        with suppress(GiveUp, IllFormed):
            done = _START * self._steps_begun()
            done = max(done, self._work_done())
        return min(done, total) / (total + _FINISH)

    def _far_end(self, side: Node, onward: tuple[str, ...]) -> Node:
        """Where the steps from one side of the goal stop, as the student last wrote it."""
        established = self.established
        reached = [
            result.right
            for result in established.joined_to(side)[1:]
            if result.relation in onward
            and not any(established.gives(result, s) for s in self.stated)
        ]
        far = (reached or [side])[-1]
        ends = [end for chain in self.chains for end in (chain.left, chain.right) if end != side]
        return next((e for e in ends[::-1] if established.point(e) == established.point(far)), far)

    def _steps_begun(self) -> int:
        """One if equalities turn a term of the goal into something else, or split one usefully.

        If they leave no more terms than they found, it is the number of citations that they took.
        """
        goal, gap = self.goal, self.established.gap
        left, right = (self._far_end(side, ("=",)) for side in (goal.left, goal.right))
        rest = relate(left, "=", right)
        if not self._uses_up(rest):
            ends = ((goal.left, left, goal.right), (goal.right, right, goal.left))
            return any(self._splits(*end) for end in ends)
        shift = Statement(relate(goal.left, "=", goal.right).difference, "=", rest.difference)
        cited = [name for name in self.needed if name not in _WORK]
        if len(gap(rest)) <= len(gap(goal)) and self.grounds.suffice(shift, cited, GLANCE):
            return max(1, len(self.grounds.pared(shift, cited, GLANCE)))
        return 1

    def _uses_up(self, rest: Statement) -> bool:
        return bool(self.established.gap(self.goal).keys() - self.established.gap(rest).keys())

    def _splits(self, side: Node, written: Node, other: Node) -> bool:
        """Whether a term is broken up so that part of the other side or a hypothesis stands out."""
        form = self.established.algebra.form
        before, after, wanted = (
            {key(poly): poly for term in summands(node) if (poly := monic(form(term)))}
            for node in (side, written, other)
        )
        if len(after) <= len(before) or before.keys() <= after.keys():
            return False
        known = [form(other), *(form(s.difference) for s in self.stated if s.relation == "=")]
        averages = {atom for poly in known for atom in atoms(poly) if atom.kind in ("E", "sum")}
        return any(
            text in wanted or (len(poly) == 1 and not averages.isdisjoint(atoms(poly)))
            for text, poly in after.items()
            if text not in before
        )

    def _work_done(self) -> float:
        usable = [*self.needed, *sorted(rules.included(self.needed) - self.grounds.free_rules)]
        shown = [name for name in usable if name != rules.INSIGHT]
        lemmas = self._lemmas()
        helped = self.grounds.granting(lemmas)
        for rest in self._remainders():
            moved = bool(lemmas) or not self.established.gives(rest, self.goal)
            # Algebra alone removes no citation, but it can bring a square into view.
            choices = [shown] * (moved or (shown != usable and rest != self.goal))
            for cited in choices + [usable] * moved:
                if helped.suffice(rest, cited, GLANCE):
                    left = _work(helped.pared(rest, cited, GLANCE))
                    return max(_work(self.needed) - left, _START * self._uses_up(rest))
        return 0

    def _remainders(self) -> Iterator[Statement]:
        """What is left to prove, the least first. An inequality may have overshot."""
        goal = self.goal
        lefts, rights = (
            [self._far_end(side, ("=", sign[0], sign[0] + "=")), self._far_end(side, ("=",))]
            for side, sign in ((goal.left, goal.relation), (goal.right, FLIPPED[goal.relation]))
        )
        for left, right in dict.fromkeys(product(lefts, rights)):
            yield relate(left, goal.relation, right)

    def _lemmas(self) -> list[Statement]:
        """Results off the main chain, other than hypotheses copied out."""
        point = self.established.point
        sides = [side for side in (self.goal.left, self.goal.right) if side.names]
        main = {point(s.right) for side in sides for s in self.established.joined_to(side)}
        aside = [
            chain
            for chain in dict.fromkeys(self.chains)
            if not {point(chain.left), point(chain.right)} <= main
            and (self.goal.is_order or point(chain.left) != point(chain.right))
        ]
        return [chain for chain in aside if not self._restates(chain)][-_MOST_LEMMAS:]

    def _restates(self, result: Statement) -> bool:
        """Whether it follows from one hypothesis, and gives part of that hypothesis back."""
        grounds = self.grounds
        return any(
            any(grounds.granting([result]).suffice(s, [], GLANCE) for s in named.statements)
            and grounds.suffice(result, [name], GLANCE)
            for name, named in grounds.citable.items()
            if name in self.needed
        )
