"""What verified steps have established, and whether that joins the two sides of a goal."""

from collections.abc import Iterator
from contextlib import suppress

from ..kernel.errors import Budget, GiveUp
from ..kernel.normal import Normaliser
from ..kernel.polynomial import Poly, key, scaled
from ..kernel.tree import FLIPPED, Node, Statement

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

    def point(self, node: Node) -> str:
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
        self._edges.setdefault(self.point(link.left), []).append((link.relation, link.right))
        self._edges.setdefault(self.point(link.right), []).append(
            (FLIPPED[link.relation], link.left)
        )

    def joined_to(self, start: Node) -> list[Statement]:
        """Each statement `start relation other` that the steps give."""
        found = {(self.point(start), "="): start}
        waiting = list(found)
        for point, so_far in waiting:
            for relation, node in self._edges.get(point, ()):
                both = composed(so_far, relation)
                if both and (self.point(node), both) not in found:
                    found[self.point(node), both] = node
                    waiting.append((self.point(node), both))
        return [Statement(start, relation, node) for (_, relation), node in found.items()]

    def results(self) -> Iterator[Statement]:
        for start in {self.point(link.left): link.left for link in self.links}.values():
            yield from self.joined_to(start)[1:]

    def chains(self) -> list[Statement]:
        """The two ends of each unbroken run of steps."""
        chains: list[Statement] = []
        for link in self.links:
            last = chains[-1] if chains else None
            both = last and last.right == link.left and composed(last.relation, link.relation)
            if last and both:
                chains[-1] = Statement(last.left, both, link.right)
            else:
                chains.append(link)
        return chains

    def reaches(self, goal: Statement) -> bool:
        """Whether the steps give the goal, or the goal with its terms moved about."""
        enough, end = _IMPLIED_BY[goal.relation], self.point(goal.right)
        direct = self.joined_to(goal.left)[1:]
        if any(r.relation in enough and self.point(r.right) == end for r in direct):
            return True
        with suppress(GiveUp):
            return any(self.gives(result, goal) for result in self.results())
        return False

    def gap(self, statement: Statement) -> Poly:
        return self.algebra.form(Node("-", (statement.left, statement.right), statement.left.shape))

    def gives(self, result: Statement, goal: Statement) -> bool:
        comparable = result.relation in FLIPPED and goal.relation in FLIPPED
        if not comparable or result.left.shape != goal.left.shape:
            return False
        have, want = self.gap(result), self.gap(goal)
        enough = _IMPLIED_BY[goal.relation]
        if result.relation in enough and self.algebra.same(have, want):
            return True
        return FLIPPED[result.relation] in enough and self.algebra.same(scaled(have, -1), want)
