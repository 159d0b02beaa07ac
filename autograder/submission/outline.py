"""The marks by which a master's cells can be known again in a submission."""

import re
from collections import Counter

from autograder.master import ANSWERS, MasterCell, MasterNotebook
from autograder.submission.code import defined, shapes, squeezed, statements


class Outline:
    def __init__(self, notebook: MasterNotebook) -> None:
        self.name = notebook.name
        self.kernel = notebook.kernelspec.get("name", "python3")
        self.cells = notebook.cells
        self.answers = [cell for cell in self.cells if cell.kind in ANSWERS]
        self.given = {
            name for cell in self.cells if cell.kind == "setup" for name in defined(cell.source)
        }
        tests = " ".join(cell.source for cell in self.cells if cell.kind == "test")
        tested = set(re.findall(r"\w+", tests))
        tested |= {f"{word}_proof" for word in tested}
        asked = {cell.id: self._asked(cell, tested) for cell in self.answers}
        uses = Counter(name for names in asked.values() for name in names)
        # For each answer cell, the names that it alone must define.
        self.names = {key: {name for name in asked[key] if uses[name] == 1} for key in asked}
        self.answer_names = set(uses)
        stubs = {line for cell in self.answers for line in lines(cell.released)}
        self.lines = {line for cell in self.cells for line in lines(cell.released)} - stubs

    def _asked(self, cell: MasterCell, tested: set[str]) -> set[str]:
        if cell.cell_type != "code":
            return set()
        handed_out = shapes(cell.released)
        written = [s for s in statements(cell.source) or () if s.shape not in handed_out]
        names = {name for s in written if not s.is_import for name in s.names} - self.given
        return names & (tested | defined(cell.released))


def is_blank(source: str, cell: MasterCell) -> bool:
    """Whether `source`, as the answer in `cell`, is empty or still the stub."""
    if squeezed(source) in ("", squeezed(cell.released)):
        return True
    # A comment is no answer to a test, though it may be one to a person.
    is_code = cell.kind == "answer" and cell.cell_type == "code"
    return (
        is_code and statements(source) is not None and shapes(source) in ([], shapes(cell.released))
    )


def lines(text: str) -> set[str]:
    """The lines that are long enough to tell one notebook from another."""
    return {line for line in map(squeezed, text.split("\n")) if len(line) >= 8}
