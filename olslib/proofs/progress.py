"""What verified steps have established, and how far that goes towards a goal."""

from collections.abc import Iterator
from contextlib import suppress

from . import rules
from .errors import Budget, GiveUp, IllFormed
from .grounds import Grounds
from .normal import Normaliser
from .polynomial import Poly, key, scaled
from .prover import GLANCE
from .shapes import relate
from .tree import FLIPPED, Node, Statement

_IMPLIED_BY = {relation: {relation} for relation in FLIPPED}
_IMPLIED_BY |= {">=": {"=", ">=", ">"}, "<=": {"=", "<=", "<"}, "!=": {"!=", "<", ">"}}


def composed(first: str | None, second: str) -> str | None:
    """The relation between the ends of two steps, if there is one."""
    if first is None or second == "=":
        return first
    if first == "=":
        return second
    if first[0] != second[0] or first == "!=":
        return None
    return first if first == second else first[0]


class Established:
    """Verified steps, as a graph whose points are expressions up to free algebra."""

    def __init__(self, free: frozenset[str]) -> None:
        self.algebra = Normaliser(free, Budget(200_000))
        self.links: list[Statement] = []
        self._points: dict[Node, str] = {}
        self._edges: dict[str, list[tuple[str, Node]]] = {}

    def _point(self, node: Node) -> str:
        if node not in self._points:
            self._points[node] = f"#{len(self._points)}"  # too large to expand: it is only itself
            with suppress(GiveUp):
                top, below = self.algebra.lowest_terms(self.algebra.form(node))
                self._points[node] = " / ".join(
                    [f"{node.shape} {key(top)}", *sorted(map(key, below))]
                )
        return self._points[node]

    def add(self, link: Statement) -> None:
        self.links.append(link)
        self._edges.setdefault(self._point(link.left), []).append((link.relation, link.right))
        self._edges.setdefault(self._point(link.right), []).append(
            (FLIPPED[link.relation], link.left)
        )

    def joined_to(self, start: Node) -> list[Statement]:
        """Each statement `start relation other` that the steps give."""
        found = {(self._point(start), "="): start}
        waiting = list(found)
        for point, so_far in waiting:
            for relation, node in self._edges.get(point, ()):
                both = composed(so_far, relation)
                if both and (self._point(node), both) not in found:
                    found[self._point(node), both] = node
                    waiting.append((self._point(node), both))
        return [Statement(start, relation, node) for (_, relation), node in found.items()]

    def results(self) -> Iterator[Statement]:
        for start in {self._point(link.left): link.left for link in self.links}.values():
            yield from self.joined_to(start)[1:]

    def reaches(self, goal: Statement) -> bool:
        """Whether the steps give the goal, or the goal with its terms moved about."""
        enough, end = _IMPLIED_BY[goal.relation], self._point(goal.right)
        direct = self.joined_to(goal.left)[1:]
        if any(r.relation in enough and self._point(r.right) == end for r in direct):
            return True
        with suppress(GiveUp):
            return any(self.gives(result, goal) for result in self.results())
        return False

    def _gap(self, statement: Statement) -> Poly:
        return self.algebra.form(Node("-", (statement.left, statement.right), statement.left.shape))

    def uses_up(self, rest: Statement, goal: Statement) -> bool:
        """Whether some term of the goal no longer appears in what is left to prove."""
        return bool(self._gap(goal).keys() - self._gap(rest).keys())

    def gives(self, result: Statement, goal: Statement) -> bool:
        if result.left.shape != goal.left.shape or goal.relation not in FLIPPED:
            return False
        have, want = self._gap(result), self._gap(goal)
        enough = _IMPLIED_BY[goal.relation]
        if result.relation in enough and self.algebra.same(have, want):
            return True
        return FLIPPED[result.relation] in enough and self.algebra.same(scaled(have, -1), want)


def needed_for(goal: Statement, grounds: Grounds) -> list[str]:
    """The citations that the goal takes in all. Empty if the checker cannot tell."""
    options = grounds.options(goal)
    return grounds.pared(goal, options) if grounds.suffice(goal, options) else []


def progress(
    goal: Statement, needed: list[str], established: Established, grounds: Grounds
) -> float:
    """The share of the goal's citations that the steps have made unnecessary."""
    usable = [*needed, *sorted(rules.included(needed) - grounds.free_rules)]
    left: float = _work(needed)
    with suppress(GiveUp, IllFormed):
        lemmas = _lemmas(goal, established, grounds)
        helped = grounds.granting(lemmas)
        for rest in _remainders(goal, established, grounds):
            if not lemmas and established.gives(rest, goal):
                continue
            # Searching for a square is slow, so see first whether the steps have shown it.
            shown = [name for name in usable if name != rules.INSIGHT]
            enough = next((c for c in (shown, usable) if helped.suffice(rest, c, GLANCE)), None)
            if enough is not None:
                # Turning part of the goal into something else earns half a citation at least.
                half = _work(needed) - established.uses_up(rest, goal) / 2
                left = min(left, half, _work(helped.pared(rest, enough, GLANCE)))
    return max(0, _work(needed) - left) / (_work(needed) + 1)


def _work(citations: list[str]) -> int:
    """Finding a square is one piece of work, and citing that it is not negative another."""
    return len(citations) + (rules.INSIGHT in citations or rules.CLASSICAL in citations)


def _remainders(goal: Statement, established: Established, grounds: Grounds) -> list[Statement]:
    """What is left to prove from the far ends of the chains that leave the goal's two sides."""
    stated = [s for named in grounds.citable.values() for s in named.statements]
    ends = []
    for side, relation in ((goal.left, goal.relation), (goal.right, FLIPPED[goal.relation])):
        onward = ("=", relation[0], relation[0] + "=")
        reached = [
            result.right
            for result in established.joined_to(side)
            if result.relation in onward and not any(established.gives(result, s) for s in stated)
        ]
        ends.append((side, (reached or [side])[-1]))
    (left, far_left), (right, far_right) = ends
    pairs = dict.fromkeys([(far_left, far_right), (far_left, right), (left, far_right)])
    return [relate(first, goal.relation, second) for first, second in pairs]


def _lemmas(goal: Statement, established: Established, grounds: Grounds) -> list[Statement]:
    """Results off the main chain that took more than copying out one hypothesis."""
    main = {
        s.right
        for side in (goal.left, goal.right)
        if side.names
        for s in established.joined_to(side)
    }
    hypotheses = [name for name in grounds.citable if not grounds.is_free(name)]
    lemmas = []
    for chain in _chains(established.links):
        aside = not (chain.left in main and chain.right in main)
        if aside and not any(
            grounds.suffice(chain, [name]) for name in hypotheses or [rules.ALGEBRA]
        ):
            lemmas.append(chain)
    return lemmas


def _chains(links: list[Statement]) -> list[Statement]:
    """The two ends of each unbroken run of steps."""
    chains: list[Statement] = []
    for link in links:
        last = chains[-1] if chains else None
        if last and last.right == link.left and (both := composed(last.relation, link.relation)):
            chains[-1] = Statement(last.left, both, link.right)
        else:
            chains.append(link)
    return chains
