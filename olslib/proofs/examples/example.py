"""A small exact example, as a table for people to read."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from html import escape

import numpy as np

from ..kernel.errors import Budget, GiveUp
from ..kernel.tree import Node, Statement
from ..syntax.latex import name_latex, number_latex
from .matrices import Array, Undefined
from .model import Model, letters_in
from .surd import Exact, Surd, written

_UNBROKEN = "display:inline-block;white-space:nowrap;margin:3px 0"


@dataclass(frozen=True)
class Example:
    """`left` and `right` are the two sides in LaTeX. They are empty until `showing` sets them."""

    model: Model
    symbols: tuple[Node, ...]
    sides: tuple[Array, ...] = ()

    def showing(self, statement: Statement | None) -> Example:
        """The same example with both sides of a statement worked out, where they are defined."""
        if statement is None:
            return replace(self, sides=())
        letters = letters_in(statement.walk())
        letters = list(dict.fromkeys(self.model.letters + letters))
        model = replace(self.model, letters=letters, budget=Budget(10**6), _memo={})
        try:
            return Example(
                model, self.symbols, (model.value(statement.left), model.value(statement.right))
            )
        except (Undefined, GiveUp):
            return replace(self, sides=())

    @property
    def left(self) -> str:
        return _listed(self.sides[0]) if self.sides else ""

    @property
    def right(self) -> str:
        return _listed(self.sides[1]) if self.sides else ""

    def _columns(self) -> list[tuple[str, Array]]:
        self.model.budget = Budget(10**6)
        columns = [(name_latex(node.name), self.model.value(node)) for node in self.symbols]
        return columns + list(
            zip((r"\text{left side}", r"\text{right side}"), self.sides, strict=False)
        )

    def is_degenerate(self) -> bool:
        """Whether some symbol, such as the residuals, is zero throughout."""
        return any(value.size > 1 and not value.any() for _, value in self._columns())

    def variety(self) -> float:
        """Higher for an example that has few zeros, short numbers and three or four rows."""
        numbers = [str(x) for _, value in self._columns() for x in value.flat]
        rows = max(len(self.model.chances), *self.model.sizes.values(), 1)
        length = sum(map(len, numbers)) / len(numbers)
        flaws = (rows < 3) + self.is_degenerate()
        return -4 * numbers.count("0") / len(numbers) - length / 2 - 2 * flaws - rows / 10

    def html(self) -> str:
        model, columns = self.model, self._columns()
        used = {size for node in self.symbols for size in node.shape} | {
            i.over for i in model.letters
        }
        fixed = [
            f"{name} = {size}"
            for name, size in model.sizes.items()
            if name in used and not name.isdigit()
        ]
        fixed += [f"{name} = {_cell(value[0])}" for name, value in columns if not _varies(value)]
        fixed += [
            f"{name_latex(f)}({at}) = {_number(v)}"
            for (f, at), v in sorted(model.functions.items())
        ]
        text = ", &ensp;".join(
            f'<span style="{_UNBROKEN}">${escape(item)}$</span>' for item in fixed
        )
        varying = [(name, value) for name, value in columns if _varies(value)]
        if varying:
            rows = [[r"\text{probability}", *(name for name, _ in varying)]]
            for outcome, chance in enumerate(model.chances):
                rows.append(
                    [number_latex(chance), *(_cell(value[outcome]) for _, value in varying)]
                )
            cells = (
                "".join(f'<td style="padding:2px 12px">${escape(c)}$</td>' for c in row)
                for row in rows
            )
            text = "<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + f"</table>{text}"
            if model.settles:
                text += "<p>As the sample grows, the first row's probability tends to 1.</p>"
        return f'<div class="proof-example">{text}</div>'

    _repr_html_ = html

    def __repr__(self) -> str:
        names = [node.name for node in self.symbols] + ["left side", "right side"]
        lines = [
            f"{name} = {_plain(value)}"
            for name, (_, value) in zip(names, self._columns(), strict=False)
        ]
        lines += [f"{name}({at}) = {value}" for (name, at), value in self.model.functions.items()]
        if len(self.model.chances) > 1:
            lines.insert(0, f"probability = {_plain(np.array(self.model.chances))}")
            lines += ["the first outcome becomes certain as n grows"] if self.model.settles else []
        return "; ".join(lines)


def _varies(value: Array) -> bool:
    return any(_cell(block) != _cell(value[0]) for block in value[1:])


def _plain(value: Array) -> str:
    return str(np.frompyfunc(str, 1, 1)(value).squeeze().tolist()).replace("'", "")


def _number(value: Exact) -> str:
    if not isinstance(value, Surd):
        return number_latex(Fraction(value))
    terms = [
        number_latex(factor) + "".join(written(basis, r"\sqrt{{{}}}", "e^{{{}}}", r"(\log {})"))
        for basis, factor in sorted(value.parts.items())
    ]
    return " + ".join(terms).replace("+ -", "- ")


def _cell(value: Array) -> str:
    """One outcome's value: a number, a matrix, or a list with an entry for each index."""
    entries = []
    for matrix in value.reshape(-1, *value.shape[-2:]):
        rows = r" \\ ".join(" & ".join(map(_number, row)) for row in matrix)
        entries.append(rows if matrix.size == 1 else rf"\begin{{pmatrix}}{rows}\end{{pmatrix}}")
    return entries[0] if len(entries) == 1 else "(" + ", ".join(entries) + ")"


def _listed(value: Array) -> str:
    return r";\ ".join(map(_cell, value)) if _varies(value) else _cell(value[0])
