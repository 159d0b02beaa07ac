"""Make an edit in a function's tree, in every way, and undo it.

Each generator gives the lines that it has changed, while they are changed.
"""

import ast
import copy
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import count, islice
from typing import Any, NamedTuple

Edit = Callable[[ast.AST], Iterator[ast.AST]]
Lines = Iterator[list[int]]


class Place(NamedTuple):
    node: Any
    holder: Any  # the list that the node is in, or its parent's fields
    key: Any


def once(tree: ast.AST, edit: Edit) -> Lines:
    return _each(_places(tree), edit)


def twice(tree: ast.AST, edit: Edit) -> Lines:
    places = _places(tree)[::-1]  # the inner ones first, so that an outer edit takes them in
    for number, place in enumerate(places, 1):
        for first in _each([place], edit):
            yield from (first + second for second in _each(places[number:], edit))


def _each(places: list[Place], edit: Edit) -> Lines:
    for place in places:
        for new in edit(place.node):
            with _put(place, new):
                yield [place.node.lineno]


def throughout(tree: ast.AST, edit: Edit) -> Lines:
    """The same change wherever the same thing is written, since a belief shows more than once."""
    alike = defaultdict(list)
    for place in reversed(_places(tree)):  # the inner ones first
        alike[_kind(place.node)].append(place)
    for places in alike.values():
        for which in count():
            with ExitStack() as edits:
                lines = []
                for place in places:
                    for new in list(islice(edit(place.node), which, which + 1)):
                        edits.enter_context(_put(place, new))
                        lines.append(place.node.lineno)
                if len(lines) < 2:
                    break
                yield lines


def _kind(node: ast.AST) -> str:
    match node:
        case ast.Attribute(attr=name):
            return f".{name}"
        case ast.Call(ast.Attribute(attr="var" | "std" | "cov")):
            return "variance"
        case ast.Call(ast.Attribute(attr=name) | ast.Name(name)):
            return f"{name}()"
    return ast.dump(node)


def _places(tree: ast.AST) -> list[Place]:
    found = []
    for parent in ast.walk(tree):
        for field, value in ast.iter_fields(parent):
            if field == "value" and isinstance(getattr(parent, "ctx", None), ast.Store):
                continue  # the `a` of `a[0] = 1`
            if isinstance(value, list):
                found += [Place(node, value, i) for i, node in enumerate(value)]
            else:
                found.append(Place(value, vars(parent), field))
    return [
        place
        for place in found
        if isinstance(place.node, ast.expr | ast.stmt)
        and not isinstance(getattr(place.node, "ctx", None), ast.Store)
    ]


@contextmanager
def _put(place: Place, new: ast.AST) -> Iterator[None]:
    new = copy.copy(new)
    for part in ast.walk(new):
        # Edits mix parts from anywhere, and Python refuses positions that are out of order.
        if not hasattr(part, "lineno") or part is new:
            ast.copy_location(part, place.node)
    place.holder[place.key] = new
    try:
        yield
    finally:
        place.holder[place.key] = place.node
