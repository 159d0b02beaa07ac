"""Typeset a theorem for the student who must prove it."""

from ..kernel.tree import SCALAR, Node
from ..syntax.declarations import Declarations, Named
from ..syntax.latex import latex, name_latex, statement_latex
from .html import GREY, cell, maths, table, words

_HEADINGS = {
    "assume": "Assume",
    "result": "Already proved",
    "fact": "Assumed, not checked",
    "goal": "Prove",
}


def theorem_html(declared: Declarations) -> str:
    rows = _symbols(declared)
    rows += [
        ("Abbreviation", _code(s.left.name), maths(statement_latex(s)))
        for s in declared.abbreviations
    ]
    rows += [_named(named) for named in declared.hypotheses + declared.goals]
    shown = [
        cell(f"<b>{heading}</b>" * (at == 0 or heading != rows[at - 1][0]), "white-space:nowrap")
        + cell(name)
        + cell(content)
        for at, (heading, name, content) in enumerate(rows)
    ]
    title = f'<b style="margin:0 10px">{words(declared.title or "Theorem")}</b>'
    style = f"border-left:3px solid {GREY};padding:6px 4px;overflow-x:auto"
    return f'<div class="proof-theorem" style="{style}">{title}{table(shown)}</div>'


def _code(text: str) -> str:
    return f"<code>{words(text)}</code>" if text else ""


def _named(named: Named) -> tuple[str, str, str]:
    return _HEADINGS[named.kind], _code(named.name), words(named.words) or maths(named.latex)


def _symbols(declared: Declarations) -> list[tuple[str, str, str]]:
    kinds: dict[str, list[str]] = {}
    for node in declared.scope.values.values():
        if node.symbol and not node.symbol.is_size:
            kinds.setdefault(_kind(node), []).append(_symbol(node))
    for name, macro in declared.scope.functions.items():
        if macro is None:
            kinds.setdefault("any function", []).append(f"{maths(name_latex(name))} {_code(name)}")
    for index in declared.scope.indices.values():
        kinds.setdefault("index", []).append(maths(rf"{index.letter} = 1, \dots, {index.over}"))
    return [("Symbols", words(kind), ", &ensp;".join(names)) for kind, names in kinds.items()]


def _kind(node: Node) -> str:
    if node.symbol and node.symbol.binary:
        return "0 or 1"
    if not node.sources:
        return "data" if node.subscripts else "constant"
    return (
        "random" if node.name in node.sources else f"function of {', '.join(sorted(node.sources))}"
    )


def _symbol(node: Node) -> str:
    """The symbol, how to type it where that is not plain, and its shape."""
    typed = node.name + ("_" + "".join(i.letter for i in node.subscripts)).rstrip("_")
    shape = "" if node.shape == SCALAR else f" ({node.shape[0]}×{node.shape[1]})"
    return f"{maths(latex(node))} {_code(typed) * (len(node.name) > 1)}".rstrip() + words(shape)
