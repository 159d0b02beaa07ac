"""The value of a check: a float for nbgrader, which a notebook displays as feedback."""

from collections.abc import Iterable, Sequence
from typing import Self

from olslib.check.finding import Finding
from olslib.check.outcome import Outcome, record
from olslib.check.render import card, overview

_latest: dict[str, Outcome] = {}


class Score(float):
    """Points earned. nbgrader reads a cell's last value as partial credit, from its plain text."""

    cards: list[tuple[Outcome, Sequence[str]]]  # each outcome with its hints

    def __new__(cls, cards: Iterable[tuple[Outcome, Sequence[str]]]) -> Self:
        cards = list(cards)
        self = super().__new__(cls, round(sum(outcome.earned for outcome, _ in cards), 9))
        self.cards = cards
        return self

    def _repr_html_(self) -> str:
        return "".join(card(outcome, hints) for outcome, hints in self.cards)


def conclude(name: str, finding: Finding, points: float, hints: Sequence[str] = ()) -> Score:
    if not points >= 0:
        raise ValueError(f"The check of {name} needs points of zero or more, not {points}.")
    outcome = Outcome(
        name=name,
        status=finding.status,
        earned=float(points if finding.credit == 1 else round(points * finding.credit, 2)),
        points=float(points),
        message=f"{finding.evidence} {finding.diagnosis}".strip().replace("\n ", "\n"),
        diagnosis=finding.diagnosis,
        mistake=finding.mistake,
        step=finding.step,
    )
    record(outcome)
    _latest[name] = outcome
    return Score([(outcome, [hints] if isinstance(hints, str) else hints)])


def total(*scores: Score) -> Score:
    """Several checks in one test cell: their points add up, and each shows its feedback."""
    return Score(entry for score in scores for entry in score.cards)


class Summary:
    def __init__(self, outcomes: list[Outcome], points: float) -> None:
        self.outcomes, self.points = outcomes, points

    def __repr__(self) -> str:
        return "\n".join(f"{outcome.name}: {outcome.status}" for outcome in self.outcomes)

    def _repr_html_(self) -> str:
        return overview(self.outcomes, self.points)


def summary(*, points: float) -> Summary | None:
    """The latest result of every check, for a homework with `points` automatic points in all."""
    from IPython import get_ipython

    shell = get_ipython()
    if shell and not hasattr(shell, "kernel"):
        return None  # the grader runs the checks in another process, so none is known here
    return Summary(list(_latest.values()), points)
