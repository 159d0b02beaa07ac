"""The verdicts on a proof, as data and typeset."""

from __future__ import annotations

from dataclasses import dataclass
from html import escape

from ..examples.example import Example
from ..kernel.tree import Node, Statement
from ..setting import FALSE, ILL_FORMED, UNVERIFIED, VERIFIED
from ..syntax.latex import RELATIONS, latex
from ..syntax.pasted import unpasted
from ..syntax.script import Step

UNJUSTIFIED, ASSUMED, STATED = "unjustified", "assumed", "stated"

GREEN, AMBER, RED, GREY = "#1a7f37", "#b26a00", "#cf222e", "#6e7781"
_LOOKS = {
    VERIFIED: ("✓ verified", GREEN),
    ASSUMED: ("◇ assumed", GREY),
    STATED: ("", GREY),
    UNJUSTIFIED: ("△ true, but not justified", AMBER),
    FALSE: ("✗ false", RED),
    ILL_FORMED: ("✗ ill-formed", RED),
    UNVERIFIED: ("? could not verify", AMBER),
}
CELL = "padding:4px 10px;text-align:left;vertical-align:baseline;background:transparent"


def maths(text: str) -> str:
    return rf"$\displaystyle {escape(text, quote=False)}$"


def words(text: str) -> str:
    """Text that stays text: a dollar sign in a span of its own cannot open mathematics."""
    return escape(text).replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")


def table(rows: list[str]) -> str:
    body = "".join(f'<tr style="background:transparent">{row}</tr>' for row in rows)
    style = "margin:4px 0;table-layout:auto;font-size:inherit;border-collapse:collapse"
    return f'<table style="{style}">{body}</table>'


def cell(content: str, style: str = "", span: int = 1) -> str:
    return f'<td colspan="{span}" style="{CELL};{style}">{content}</td>'


@dataclass(frozen=True)
class Line:
    """The verdict on one step. `statement` is its claim, unless it only opens a chain."""

    step: Step
    status: str
    message: str = ""
    statement: Statement | None = None
    citations: tuple[str, ...] = ()
    counterexample: Example | None = None
    opening: Node | None = None
    continued: bool = False  # whether its left side is the line above
    premise: Statement | None = None  # the equation that an arrow leads on from
    column: int | None = None  # the place in `step.maths` that is ill-formed
    remedy: tuple[str, ...] = ()  # the citations with which it would be verified

    @property
    def number(self) -> int:
        return self.step.number

    @property
    def text(self) -> str:
        return self.step.text

    @property
    def comment(self) -> str:
        return self.step.comment

    @property
    def ok(self) -> bool:
        return self.status in (VERIFIED, ASSUMED, STATED)

    @property
    def rule(self) -> str:
        return ", ".join(self.citations) or ("algebra" if self.status == VERIFIED else "")

    @property
    def latex(self) -> str:
        return self._latex(None, None)

    def highlighted(self) -> str:
        """The line's LaTeX, with what the step changed in colour."""
        if self.premise:
            return self._latex(self.premise.left, self.premise.right)
        if self.statement and not self.step.is_let:
            return self._latex(None, self.statement.left)
        return self.latex

    def leading_to(self, following: Line) -> str:
        """The line's LaTeX, with what the following step will change or remove in colour."""
        claim = following.statement
        if claim and following.continued:
            return self._latex(None, claim.right)
        if claim and following.premise and following.premise == self.statement:
            return self._latex(claim.left, claim.right)
        return self.latex

    def _latex(self, other_left: Node | None, other_right: Node | None) -> str:
        """Whatever a side has that the other version of it lacks is coloured."""
        claim = self.statement
        if claim is None:
            return latex(self.opening, other_right) if self.opening else ""
        left, right = latex(claim.left, other_left), latex(claim.right, other_right)
        if self.continued:
            return f"{{}} {RELATIONS[claim.relation]} {right}"
        lead = r"\text{let } " if self.step.is_let else r"\Rightarrow\; " * self.step.implied
        return f"{lead}{left} {RELATIONS[claim.relation]} {right}"

    def rows(self) -> list[str]:
        verdict, colour = _LOOKS[self.status]
        label = (
            f" <i>{words(self.step.label)}</i>" if self.step.label and not self.continued else ""
        )
        shown = cell(
            maths(self.latex) if self.latex else self._source(), "padding-left:2em" * self.continued
        )
        first = (
            cell(f"{self.number}{label}", f"color:{GREY}")
            + shown
            + cell(words(self.rule), f"color:{GREY}")
        )
        rows = [first + cell(verdict, f"color:{colour};white-space:nowrap")]
        if self.message:
            example = self.counterexample.html() if self.counterexample else ""
            rows.append(
                cell("") + cell(words(self.message) + example, f"border-left:3px solid {colour}", 3)
            )
        return rows

    def _source(self) -> str:
        """The line as typed, with the place of the fault marked."""
        if self.column is None:
            return f"<code>{words(self.text[:300])}</code>"
        at = unpasted(self.text).find(self.step.maths) + self.column
        before, fault, after = self.text[:at], self.text[at : at + 1], self.text[at + 1 :]
        return f"<code>{words(before)}<mark>{words(fault or '…')}</mark>{words(after)}</code>"


@dataclass(frozen=True)
class Part:
    """One statement of the goal, and how much of it is proved."""

    name: str
    latex: str
    progress: float


@dataclass(frozen=True, repr=False)
class Report:
    lines: tuple[Line, ...]
    parts: tuple[Part, ...]

    @property
    def attempted(self) -> bool:
        return bool(self.lines)

    @property
    def complete(self) -> bool:
        return all(part.progress == 1 for part in self.parts)

    @property
    def progress(self) -> float:
        return sum(part.progress for part in self.parts) / len(self.parts)

    @property
    def first_failure(self) -> Line | None:
        return next((line for line in self.lines if not line.ok), None)

    @property
    def summary(self) -> str:
        failure = self.first_failure
        if not self.attempted:
            return "Not attempted yet."
        if self.complete:
            assumed = any(line.status == ASSUMED for line in self.lines)
            unused = (
                f" Line {failure.number} is not verified, but the proof does not need it."
                if failure
                else ""
            )
            return f"Goal reached{', given the assumed facts' * assumed}.{unused}"
        advice = (
            f"Start with line {failure.number}." if failure else "Every step so far is verified."
        )
        return f"Goal not reached yet ({self.progress:.0%} of the way). {advice}"

    def __repr__(self) -> str:
        lines = [
            f"{line.number:>2} {line.text}  [{line.status}] {line.message}".rstrip()
            for line in self.lines
        ]
        return "\n".join([*lines, self.summary])

    def _repr_html_(self) -> str:
        colour = GREEN if self.complete else AMBER if self.attempted else GREY
        left = [maths(part.latex) for part in self.parts if part.progress < 1]
        remaining = f"<br>Still to prove: {', &ensp;'.join(left)}" if left else ""
        rows = table([row for line in self.lines for row in line.rows()])
        summary = f'<b style="color:{colour}">{words(self.summary)}</b>{remaining}'
        footer = f'<p style="margin:6px 10px">{summary}</p>'
        return f'<div class="proof-report" style="overflow-x:auto">{rows}{footer}</div>'
