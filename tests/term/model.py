"""A homework and its submissions in every version, each with the score that it deserves."""

import json
from dataclasses import dataclass

from tests.grading.courses import answered, averages, find, graded, solution, text


@dataclass(frozen=True)
class Homework:
    why_points: int | None = 3  # None when the written question has been removed
    lenient: bool = False  # a range of 9 passes
    extra: bool = False  # a problem was added
    renamed: bool = False  # the test of the mean has another id

    def notebook(self):
        book = averages()
        cells = book["cells"]
        if self.lenient:
            cells[find(book, "test_spread")]["source"] = "assert spread in (8, 9)"
        if self.renamed:
            cells[find(book, "test_mean")]["metadata"]["nbgrader"]["grade_id"] = "test_mean_2"
        cells[find(book, "why")]["metadata"]["nbgrader"]["points"] = self.why_points
        if self.why_points is None:
            del cells[-2:]
        if self.extra:
            added = [
                text("## Top"),
                solution("top", "top = 11"),
                graded("test_top", 8, "assert top"),
            ]
            cells += [{"id": f"added{number}", **cell} for number, cell in enumerate(added)]
        return book


@dataclass(frozen=True)
class Attempt:
    spread: int  # 8 is right
    why: str
    has_extra: bool
    is_damaged: bool

    def file(self, released):
        answers = {"spread": f"spread = {self.spread}", "why": self.why}
        book = answered(released, **answers | ({"top": "top = 11"} if self.has_extra else {}))
        return json.dumps(book).encode()[: 500 if self.is_damaged else None]

    def marks(self, homework, by_hand):
        """Each question's score, or None while it waits to be marked."""
        right = self.spread == 8 or (homework.lenient and self.spread == 9)
        marks = {"test_mean": 1, "test_variance": 2, "test_spread": 4 * right}
        if homework.extra:
            marks["test_top"] = 8 * self.has_extra
        if homework.why_points:
            marks["why"] = None
        marks |= {name: score for name, score in by_hand.items() if name in marks}
        if marks.get("why"):
            marks["why"] = min(marks["why"], homework.why_points)
        return marks

    def score(self, homework, by_hand):
        return (
            None if self.is_damaged else sum(filter(None, self.marks(homework, by_hand).values()))
        )
