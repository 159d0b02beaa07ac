"""Read one side of a formula in each way that its writer may have meant it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from ..kernel.errors import IllFormed
from ..kernel.tree import Node
from .errors import UnsizedIdentity
from .habits import SUM, respelled
from .reader import read_expression
from .scope import Scope
from .spelling import plain


def readings(text: str, scope: Scope) -> tuple[Node, ...]:
    """The likeliest reading first. Raise IllFormed if there is none."""
    try:
        found = [read_expression(text, scope)]
    except UnsizedIdentity:  # tr(I) is n or k
        found = [read_expression(text, replace(scope, traced_size=size)) for size in scope.sizes]
        if not found:
            raise
    for other in _other_meanings(respelled(text), scope):
        with suppress(IllFormed):
            # Both may be true, and E(Y - b)^2 is far likelier to mean a mean square.
            is_likelier = other.count("^2)") > text.count("^2)") and "]^" not in text
            found.insert(0 if is_likelier else len(found), read_expression(other, scope))
    return tuple(dict.fromkeys(found))


def _other_meanings(text: str, scope: Scope) -> Iterator[str]:
    # On paper, E(Y - b)^2 and sum(Y_i - b)^2 are means and sums of squares.
    squares = re.sub(
        rf"({SUM}(?:_\w)?|E)(\((?:[^()]|\([^()]*\))*\)|\[(?:[^][]|\[[^][]*\])*\]) ?(\^ ?2|²)",
        lambda m: f"{m[1]}({m[2]}^2)" if re.search("[-+−]", m[2]) else m[0],
        text,
    )
    if squares != text:
        yield squares

    def indexed(name: re.Match[str]) -> str:
        node, index = scope.lookup(plain(name[0])) or (None, None)
        letters = [each.letter for each in node.free] if node and not index else []
        return "_".join([name[0], *letters])

    if scope.indices and (each := re.sub(r"[^\W\d]\w*(?=\s*[,)])", indexed, text)) != text:
        yield each  # var(e) for var(e_i)
