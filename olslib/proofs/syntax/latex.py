"""Typeset expressions with every bracket that shows how they were read."""

from collections.abc import Iterable
from fractions import Fraction

from ..kernel.tree import SCALAR, Index, Node, Statement
from .shapes import summands
from .spelling import GREEK, spell

RELATIONS = {"=": "=", "!=": r"\neq", ">=": r"\geq", "<=": r"\leq", ">": ">", "<": "<"}
_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_BINDING = {"+": _SUM, "-": _SUM, "neg": _SUM, "*": _PRODUCT, "/": _PRODUCT}
_BINDING |= dict.fromkeys(("sum", "diff"), _PRODUCT) | dict.fromkeys(("^", "inv", "'"), _POWER)


def name_latex(name: str, letter: str = "") -> str:
    stem, accent, digits = spell(name)
    squared = (stem, digits) == ("sigma", "2")
    if stem in GREEK.values():
        stem = r"\varepsilon" if stem == "eps" else "\\" + stem
    elif len(stem) > 1:
        stem = rf"\mathrm{{{stem}}}"
    if accent:
        stem = f"{{{stem}^*}}" if accent == "star" else rf"\{accent}{{{stem}}}"
    subscript = ("" if squared else digits) + letter
    return stem + (f"_{{{subscript}}}" if subscript else "") + ("^2" if squared else "")


def number_latex(value: Fraction) -> str:
    if value.denominator == 1:
        return str(value)
    return rf"{'-' * (value < 0)}\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"


def statement_latex(statement: Statement) -> str:
    if statement.relation == "invertible":
        return latex(statement.left) + r"\text{ is invertible}"
    if statement.relation == "exists":
        return latex(statement.left) + r"\text{ exists}"
    if statement.relation == "independent":
        sides = [_whole(side.args) for side in (statement.left, statement.right)]
        left, right = (_bracket(", ".join(names)) if names[1:] else names[0] for names in sides)
        return rf"{left} \perp\!\!\!\perp {right}{_condition(statement.left)}"
    if statement.relation == "uncorrelated":
        term = statement.left.args[0]
        pair = f"{latex(term)}, {name_latex(term.name, 'j')}{_condition(statement.left)}"
        return rf"\operatorname{{cov}}({pair}) = 0 \text{{ for any other }} j"
    return f"{latex(statement.left)} {RELATIONS[statement.relation]} {latex(statement.right)}"


def latex(node: Node, before: Node | None = None) -> str:
    """Typeset `node`, colouring whatever differs from `before`."""
    return _Writer(frozenset(_changed(node, before)) if before else frozenset()).write(node)


def _changed(node: Node, before: Node) -> list[int]:
    """The identities of the smallest parts of `node` that `before` lacks."""
    if node == before:
        return []
    if node.op in ("+", "-"):
        new, gone = [], summands(before)
        for term in summands(node):
            if term in gone:
                gone.remove(term)
            else:
                new.append(term)
        return _changed(new[0], gone[0]) if len(new) == len(gone) == 1 else list(map(id, new))
    alike = (node.op, node.name, node.value, node.given, len(node.args))
    if alike == (before.op, before.name, before.value, before.given, len(before.args)):
        differing = [
            pair for pair in zip(node.args, before.args, strict=True) if pair[0] != pair[1]
        ]
        if len(differing) == 1 and node.op != "let":
            return _changed(*differing[0])
    return [id(node)]


def _whole(nodes: tuple[Node, ...]) -> list[str]:
    """X stands for every X_i."""
    return [name_latex(node.name) if node.symbol and node.free else latex(node) for node in nodes]


def _condition(node: Node, events: Iterable[str] = ()) -> str:
    names = [*events, *_whole(node.given)]
    return r" \mid " + ", ".join(names) if names else ""


class _Writer:
    def __init__(self, marked: frozenset[int], hidden: frozenset[Index] = frozenset()) -> None:
        self.marked = marked
        self.hidden = hidden  # the indices that a bar or a sample moment runs over

    def write(self, node: Node, binding: int = _SUM) -> str:
        if node.op == "zero":
            return self.write(node.args[0], binding)
        text = self.plain(node)
        if _BINDING.get(node.op, _ATOM) < binding:
            text = _bracket(text)
        return rf"{{\color{{#c2410c}}{{{text}}}}}" if id(node) in self.marked else text

    def base(self, node: Node) -> str:
        """What carries a superscript. `E[X]^2` gets brackets, so that the reading is plain."""
        text = self.write(node, _ATOM)
        if node.op == "E" and node.shape == SCALAR:
            return _bracket(text)
        return f"{{{text}}}" if text.endswith("^2") else text

    def plain(self, node: Node) -> str:
        op, args = node.op, node.args
        if op == "number":
            return number_latex(node.value)
        if op == "identity":
            return name_latex("I", node.name)
        if node.written:
            return self.over_events(node.written)
        if op == "event":
            return f" {node.name} ".join(map(self.write, args))
        if op == "symbol" or (op == "let" and len(args) == 1):
            indices = node.subscripts or sorted(node.free, key=str)
            return name_latex(node.name, "".join(i.letter for i in indices if i not in self.hidden))
        if op in ("let", "apply"):
            shown = args[1:] if op == "let" else args
            return name_latex(node.name) + _bracket(", ".join(map(self.write, shown)))
        if op in ("+", "-"):
            return f"{self.write(args[0])} {op} {self.write(args[1], _PRODUCT)}"
        if op == "neg":
            return "-" + self.write(args[0], _PRODUCT)
        if op == "*":
            return self.product(*args)
        if op == "/":
            return rf"\frac{{{self.write(args[0])}}}{{{self.write(args[1])}}}"
        if op in ("^", "inv", "'"):
            return self.base(args[0]) + {"^": f"^{{{node.value}}}", "inv": "^{-1}", "'": "'"}[op]
        return self.function(node)

    def over_events(self, node: Node) -> str:
        writer = _Writer(self.marked, self.hidden | {node.index} if node.index else self.hidden)
        parts, count = list(map(writer.write, node.args)), int(node.value)
        inside = ", ".join(parts[:count]) + _condition(node, parts[count:])
        return rf"\operatorname{{{node.op}}}{_bracket(inside, '[]' if node.op == 'E' else '()')}"

    def product(self, left: Node, right: Node) -> str:
        first = self.write(left, _SUM if left.op == "neg" else _PRODUCT)
        last = left.args[1] if left.op == "*" else left
        if last.op in ("sum", "diff"):  # or the next factor would seem to be inside it
            first = _bracket(first) if last is left else self.product_closed(left)
        second = self.write(right, _PRODUCT)
        return first + (r" \cdot " if second[0].isdigit() else r"\,") + second

    def product_closed(self, node: Node) -> str:
        return self.write(node.args[0], _PRODUCT) + _bracket(self.write(node.args[1]))

    def function(self, node: Node) -> str:
        op, first = node.op, node.args[0]
        if op == "sum":
            assert node.index
            term = _Writer(self.marked, self.hidden - {node.index}).write(first, _PRODUCT)
            return rf"\sum_{{{node.index.letter}}} {term}"
        if op == "diff":
            by = self.write(node.args[1])
            return rf"\frac{{\partial}}{{\partial {by}}} {self.write(first, _PRODUCT)}"
        inner = _Writer(self.marked, self.hidden | {node.index}) if node.index else self
        inside = ", ".join(map(inner.write, node.args)) + _condition(node)
        if op == "E":
            return r"\mathrm{E}" + _bracket(inside, "[]")
        if op == "abs":
            return _bracket(inside, "||")
        if op == "mean" and first.op == "mean":
            return inner.function(first)
        if op == "mean" and first.symbol and first.subscripts[1:]:
            kept = "".join(i.letter for i in first.subscripts if i not in inner.hidden)
            return rf"\overline{{{name_latex(first.name)}}}" + f"_{{{kept}}}" * bool(kept)
        if op in ("mean", "sqrt"):
            return rf"\{'overline' if op == 'mean' else op}{{{inside}}}"
        if op == "tr" and first.op == "identity":
            inside = name_latex("I", first.shape[0])
        return rf"\operatorname{{{op}}}{_bracket(inside)}"


def _bracket(text: str, pair: str = "()") -> str:
    if r"\frac" in text or r"\sum" in text:
        return rf"\left{pair[0]}{text}\right{pair[1]}"
    return pair[0] + text + pair[1]
