"""A rebuilt notebook, and the list of what was done to it."""

from collections import defaultdict
from dataclasses import dataclass, field

from autograder.master import ANSWERS
from autograder.results import Cell
from autograder.submission.code import defined

REPAIRS = {
    "restored": "Cells added from the original, as they were not in the notebook",
    "reset": "Edited, and put back as in the original",
    "missing": "Answer cells that were not in the notebook",
    "absent": "Problems that were not in the notebook, which may be an earlier version",
    "unlabelled": "Cells found by content or place, as their labels were lost",
    "joined": "Split, and joined again",
    "copied": "Copied or split, and graded as one",
    "retyped": "Changed to another type of cell, and changed back",
    "headed": "Given back their first line, `%%proof NAME`",
    "unstubbed": "Run without the `raise NotImplementedError()` above the answer",
    "moved": "In another order than the original's, and put back",
    "new": "Answered in a new cell",
    "paths": "Read from beside the notebook, as their paths were on another computer",
    "renamed": "Files given back the name that the code asks for",
    "elsewhere": "Blank, but left to mark, as the answer may be in another cell",
}


@dataclass
class Repaired:
    cells: list[Cell] = field(default_factory=list)
    repairs: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    rivals: dict[str, str] = field(default_factory=dict)  # answer's id: a name defined twice
    reassigned: set[str] = field(default_factory=set)  # unlocked cells given other values
    unplaced: bool = False  # the notebook holds work that belongs to no answer that we know of

    @property
    def lost(self) -> list[str]:
        """The answers whose cell has gone, and for which nothing else was found."""
        gone = [*self.repairs["missing"], *self.repairs["absent"]]
        return [cell.id for cell in self.cells if cell.id in gone and not cell.attempted]

    @property
    def answers(self) -> dict[str, str]:
        """What the student wrote, for comparing one file with another."""
        written = [cell for cell in self.cells if cell.kind in ANSWERS and cell.attempted]
        own = [cell for cell in self.cells if cell.kind == "scratch"] if written else []
        answers = {cell.id: cell.source.strip() for cell in written}
        return answers | {name: cell.source for cell in own for name in defined(cell.source)}

    @property
    def notes(self) -> list[str]:
        return self.notes_naming({})

    def notes_naming(self, names: dict[str, str]) -> list[str]:
        """The notes, with these names in place of cells' ids."""
        return [
            f"{sentence}: {_listed([names.get(cell, cell) for cell in self.repairs[kind]])}."
            for kind, sentence in REPAIRS.items()
            if self.repairs.get(kind)
        ]


def _listed(ids: list[str]) -> str:
    ids = list(dict.fromkeys(ids))
    return ", ".join(ids) if len(ids) <= 5 else f"{', '.join(ids[:4])} and {len(ids) - 4} more"
