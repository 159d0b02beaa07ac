"""Outcomes as HTML. Colours are translucent, so they suit light and dark themes alike."""

import re
from collections.abc import Sequence
from html import escape

from olslib.check.outcome import Outcome, Status

# A sign and a word go with every colour.
LOOKS: dict[Status, tuple[str, str]] = {
    "right": ("✓ Right", "46,160,67"),
    "partial": ("◐ Partly right", "219,143,0"),
    "wrong": ("✗ Not right yet", "218,54,51"),
    "not attempted": ("○ Not attempted", "130,130,130"),
    "recorded": ("● Answered", "47,129,247"),
}


def card(outcome: Outcome, hints: Sequence[str]) -> str:
    title, colour = LOOKS[outcome.status]
    heading = f"<b>{title}</b> · <code>{escape(outcome.name)}</code> · {_points(outcome)}"
    ladder = "" if outcome.status == "right" else _ladder(hints)
    return _box(colour, f"<div>{heading}</div><div>{_text(outcome.message)}</div>{ladder}")


def overview(outcomes: Sequence[Outcome], points: float) -> str:
    earned = sum(o.earned for o in outcomes if o.status != "recorded")
    waiting = sum(o.points for o in outcomes if o.status == "recorded")
    to_do = round(sum(o.points - o.earned for o in outcomes), 2)
    unseen = round(points - sum(o.points for o in outcomes), 2)
    lines = [f"<b>The visible checks give you {earned:g} of {points:g} automatic points.</b>"]
    if waiting:
        lines.append(f"Answers worth {waiting:g} more are judged after you hand in.")
    if to_do:
        lines.append(f"Still to earn: {to_do:g}.")
    if unseen > 0:
        lines.append(f"Checks worth {unseen:g} have not been run: choose Run ▸ Run All Cells.")
    colour = LOOKS["partial" if to_do or unseen > 0 else "right"][1]
    rows = "".join(map(_row, outcomes))
    return _box(colour, " ".join(lines)) + f'<table style="margin-left:0">{rows}</table>'


def _row(outcome: Outcome) -> str:
    title, colour = LOOKS[outcome.status]
    cells = [
        f"<code>{escape(outcome.name)}</code>",
        f'<span style="padding:2px 6px;background:rgba({colour},0.2)">{title}</span>',
        _points(outcome),
        escape(outcome.mistake),
    ]
    return "<tr>" + "".join(f'<td style="text-align:left">{cell}</td>' for cell in cells) + "</tr>"


def _points(outcome: Outcome) -> str:
    unit = "point" if outcome.points == 1 else "points"
    if outcome.status == "recorded":
        return f"worth {outcome.points:g} {unit}"
    return f"{outcome.earned:g} of {outcome.points:g} {unit}"


def _ladder(hints: Sequence[str]) -> str:
    """Each hint is folded inside the one before it."""
    html = ""
    for number, hint in reversed(list(enumerate(hints, 1))):
        title = f"Hint {number} of {len(hints)}" if len(hints) > 1 else "Hint"
        label = f'<summary style="cursor:pointer">{title}</summary>'
        html = f"<details>{label}<div>{_text(hint)}</div>{html}</details>"
    return html


def _box(colour: str, content: str) -> str:
    style = (
        f"border-left:4px solid rgb({colour});background:rgba({colour},0.08);"
        "padding:8px 12px;margin:4px 0;line-height:1.7;max-width:60em"
    )
    return f'<div style="{style}">{content}</div>'


def _text(text: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text)).replace("\n", "<br>")
