"""What verified steps have established, and how far that goes towards a goal."""

from contextlib import suppress

from . import rules
from .errors import Budget, GiveUp, IllFormed
from .grounds import Grounds
from .normal import Normaliser
from .polynomial import Poly, key, scaled
from .shapes import relate
from .tree import FLIPPED, Node, Statement

_IMPLIED_BY = {"=": ("=",), ">=": ("=", ">=", ">"), "<=": ("=", "<=", "<"), "!=": ("!=", "<", ">")}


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
        self.algebra = Normaliser(free, Budget(2_000_000))
        self.links: list[Statement] = []
        self._edges: dict[str, list[tuple[str, Node]]] = {}

    def _point(self, node: Node) -> str:
        top, below = self.algebra.lowest_terms(self.algebra.form(node))
        return " / ".join([f"{node.shape} {key(top)}", *sorted(map(key, below))])

    def add(self, link: Statement) -> None:
        with suppress(GiveUp):
            left, right = self._point(link.left), self._point(link.right)
            self.links.append(link)
            self._edges.setdefault(left, []).append((link.relation, link.right))
            self._edges.setdefault(right, []).append((FLIPPED[link.relation], link.left))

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

    def results(self) -> list[Statement]:
        starts = {self._point(link.left): link.left for link in self.links}
        return [result for start in starts.values() for result in self.joined_to(start)[1:]]

    def reaches(self, goal: Statement) -> bool:
        """Whether the steps give the goal, or the goal with its terms moved about."""
        with suppress(GiveUp):
            results = self.joined_to(goal.left)[1:]
            return any(self._gives(result, goal) for result in results) or any(
                self._gives(result, goal) for result in self.results()
            )
        return False

    def _gap(self, statement: Statement) -> Poly:
        return self.algebra.form(Node("-", (statement.left, statement.right), statement.left.shape))

    def _gives(self, result: Statement, goal: Statement) -> bool:
        if result.left.shape != goal.left.shape:
            return False
        have, want = self._gap(result), self._gap(goal)
        enough = _IMPLIED_BY.get(goal.relation, (goal.relation,))
        if result.relation in enough and self.algebra.same(have, want):
            return True
        return FLIPPED[result.relation] in enough and self.algebra.same(scaled(have, -1), want)


def progress(goal: Statement, established: Established, grounds: Grounds) -> float:
    """The share of the goal's citations that the steps have made unnecessary."""
    if established.reaches(goal):
        return 1.0
    options = grounds.options(goal)
    if not established.links or not grounds.suffice(goal, options):
        return 0.0
    needed = grounds.pared(goal, options)
    usable = [*needed, *sorted(rules.included(needed) - grounds.free_rules)]
    with suppress(GiveUp, IllFormed):
        helped = grounds.granting(_lemmas(goal, established, grounds))
        rests = [rest for rest in _remainders(goal, established) if helped.suffice(rest, usable)]
        left = min([_work(needed), *(_work(helped.pared(rest, usable)) for rest in rests)])
        return (_work(needed) - left) / (_work(needed) + 1)
    return 0.0


def _work(citations: list[str]) -> int:
    """Finding a square is one piece of work, and citing that it is not negative another."""
    return len(citations) + (rules.INSIGHT in citations or rules.CLASSICAL in citations)


def _remainders(goal: Statement, established: Established) -> list[Statement]:
    """What is left to prove from the far ends of the chains that leave the goal's two sides."""
    ends = []
    for side, relation in ((goal.left, goal.relation), (goal.right, FLIPPED[goal.relation])):
        onward = ("=", relation[0], relation[0] + "=")
        reached = [s.right for s in established.joined_to(side) if s.relation in onward]
        ends.append(list(dict.fromkeys([side, *reached[-6:]])))
    pairs = [(left, ends[1][-1]) for left in ends[0]] + [(ends[0][-1], right) for right in ends[1]]
    pairs += [(ends[0][-1], goal.right), (goal.left, ends[1][-1]), (goal.left, goal.right)]
    return [relate(left, goal.relation, right) for left, right in dict.fromkeys(pairs)]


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
