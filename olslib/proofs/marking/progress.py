"""Partial credit: how much of the work that a goal takes is done by the verified steps."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product

from ..kernel import rules
from ..kernel.errors import GiveUp, IllFormed
from ..kernel.polynomial import Atom, Poly, factors, key, monic
from ..kernel.tree import FLIPPED, Node, Statement, is_zero, summands
from ..search.prover import GLANCE
from ..syntax.reasons import included
from ..syntax.shapes import relate
from .established import Established
from .grounds import Grounds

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
    return [name for name in options if name not in (rules.CLASSICAL, *included(options))]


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
            lemmas = self._lemmas()
            done = _START * self._steps_begun(lemmas)
            done = max(done, self._work_done(lemmas))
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

    def _steps_begun(self, lemmas: list[Statement]) -> int:
        """How many citations have gone into changing the goal's terms, without finishing."""
        goal = self.goal
        left, right = (self._far_end(side, ("=",)) for side in (goal.left, goal.right))
        rest = relate(left, "=", right)
        ends = ((goal.left, left, goal.right), (goal.right, right, goal.left))
        begun = int(self._uses_up(rest) or any(self._splits(*e) or _regroups(*e) for e in ends))
        changes = list(filter(self._bears_on_goal, lemmas))
        if self._uses_up(rest):
            changes.append(Statement(replace(goal, relation="=").difference, "=", rest.difference))
        return max([begun, *map(self._citations_in, changes)])

    def _bears_on_goal(self, lemma: Statement) -> bool:
        """Whether it rewrites an average in the goal, or averages a bracket there to zero."""
        gap, form = self.established.gap, self.established.algebra.form
        brackets = [form(node) for node in self.goal.walk() if node.op in ("+", "-")]
        vanishes = is_zero(lemma.right) and lemma.left.op in ("E", "sum", "mean")
        return lemma.relation == "=" and (
            bool(_averages([gap(self.goal)]) & _averages([gap(lemma)]))
            or (vanishes and form(lemma.left.args[0]) in brackets)
        )

    def _citations_in(self, change: Statement) -> int:
        """One at most if it adds terms, since any hypothesis can be cited to add a zero."""
        cited = [name for name in self.needed if name not in _WORK]
        if not self.grounds.suffice(change, cited, GLANCE):
            return 0
        count = len(self.grounds.pared(change, cited, GLANCE))
        before, after = map(self.established.algebra.form, (change.left, change.right))
        return count if len(after) <= len(before) else min(count, 1)

    def _uses_up(self, rest: Statement) -> bool:
        return bool(self.established.gap(self.goal).keys() - self.established.gap(rest).keys())

    def _splits(self, side: Node, written: Node, other: Node) -> bool:
        """Whether a term is broken up so that part of the other side or a hypothesis stands out."""
        form = self.established.algebra.form
        before, after, wanted = (
            {key(poly): poly for term in summands(node) if (poly := monic(form(term)))}
            for node in (side, written, other)
        )
        kept = before.keys() <= after.keys() or set(summands(side)) <= set(written.walk())
        if kept or len(after) <= len(before):
            return False
        known = [form(other), *(form(s.difference) for s in self.stated if s.relation == "=")]
        averages = _averages(known)
        return any(
            text in wanted or (len(poly) == 1 and averages & _averages([poly]))
            for text, poly in after.items()
            if text not in before
        )

    def _work_done(self, lemmas: list[Statement]) -> float:
        usable = [*self.needed, *sorted(included(self.needed) - self.grounds.free_rules)]
        shown = [name for name in usable if name != rules.INSIGHT]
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


def _averages(polys: list[Poly]) -> set[frozenset[Atom]]:
    """The expectations and sums in each term that has any."""
    terms = (factors(term) for poly in polys for term in poly)
    return {frozenset(a for a in term if a.kind in ("E", "sum")) for term in terms} - {frozenset()}


def _regroups(side: Node, written: Node, other: Node) -> bool:
    """Whether what the other side squares has been added and subtracted inside a square."""
    before, after, wanted = (
        [set(summands(node.args[0])) for node in end.walk() if node.op == "^"]
        for end in (side, written, other)
    )
    return any(
        old < new and old | want <= new and new not in before and not want <= old
        for old, new, want in product(before, after, wanted)
    )
