"""Marks made by hand that need another look, because the answer or its points have changed.

`Stored.outdated` lists each as its score, its comment and the points that it was out of, or None
there if it is the answer that changed. A marker settles it by changing the score or the comment,
or with the Formgrader's Resolve button.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from autograder.grading.store import Stored
from autograder.master import Master, Question
from autograder.wording import number

if TYPE_CHECKING:
    from autograder.nbgrader_api.ledger import Entry


def outdated_marks(master: Master, entry: Entry, old: Stored, new: Stored) -> dict[str, list]:
    """`Stored.outdated` for a result that takes the place of another."""
    outdated = {}
    for q in master.questions:
        if q.place not in entry.manual_score:
            continue
        out_of = old.points.get(q.name, q.points)
        if old.submission != new.submission and old.result.answer(q) != new.result.answer(q):
            outdated[q.name] = [*_marking(entry, q), None]
        elif _is_unsettled(old, entry, q):
            if old.outdated[q.name][2:] != [q.points]:  # or else its points are back as they were
                outdated[q.name] = old.outdated[q.name]
        elif out_of != q.points and entry.manual_score[q.place]:
            outdated[q.name] = [*_marking(entry, q), out_of]
    return outdated


def doubt(stored: Stored, entry: Entry, question: Question) -> str:
    """Why a question's mark by hand needs another look, if it does."""
    name, points, score = question.name, question.points, entry.manual_score.get(question.place, 0)
    if score > points:
        return (
            f"{name} is marked {number(score)}, but is worth {number(points)}, so it counts as "
            f"{number(points)}. Mark it again."
        )
    if not _is_unsettled(stored, entry, question):
        return ""
    match stored.outdated[name]:
        case [_, _, float(out_of)]:
            return (
                f"{name} was marked out of {number(out_of)}, and is now worth {number(points)}. "
                "Check its mark."
            )
    return f"The answer to {name} has changed since it was marked. Check its mark or comment."


def _is_unsettled(stored: Stored, entry: Entry, question: Question) -> bool:
    if question.name not in stored.outdated:
        return False
    score, comment, *out_of = stored.outdated[question.name]
    # A record of two items is from before the gradebook was told, so Resolve never showed.
    resolved = bool(out_of) and question.place not in entry.unresolved
    return [score, comment or None] == _marking(entry, question) and not resolved


def _marking(entry: Entry, question: Question) -> list:
    return [
        entry.manual_score.get(question.place),
        entry.manual_comment.get(question.place) or None,
    ]
