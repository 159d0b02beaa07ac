"""The points that a notebook's text promises, against those that its cells carry."""

import math
import re
from collections.abc import Iterator

from nbformat import NotebookNode

from autograder.release.problems import grading

NUMBER = r"(\d+(?:\.\d+)?)"
POINTS = rf"{NUMBER}\s*(?:points?|pts?|marks?)\b"
HEADING = re.compile(r"^(#{1,6}) +(.*)", re.MULTILINE)
FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)
IN_HEADING = re.compile(rf"[(\[:,·|–—-]\s*{POINTS}\W*$", re.IGNORECASE)
# "Points" are also what a scatter plot has, so only these phrases count as a stated total.
TOTAL = re.compile(
    "|".join(
        [
            rf"\btotal(?: is| of|[:=* ])*{POINTS}",
            rf"\b(?:total (?:points|marks)|^\W*(?:points|marks))[:=* ]+{NUMBER}",
            rf"{POINTS}[* ]*(?:in total|in all|total|altogether)\b",
            rf"\b(?:homework|set|assignment|notebook|it) (?:is worth|has|carries)[* ]+{POINTS}",
            rf"\b(?:marked|graded) out of[* ]+{NUMBER}",
            rf"\*\*{POINTS}\.?\*\*",
            rf"(?:^|[·|])[*_ ]*{POINTS}[*_ ]*(?:$|[.,;·|])",
        ]
    ),
    re.IGNORECASE | re.MULTILINE,
)
NOT_A_TOTAL = re.compile(
    r"(?:^|(?<=\.))[^.\n]*\b(?:each|every|per|loses?|costs?)\b[^.\n]*", re.IGNORECASE | re.MULTILINE
)


def cell_points(cell: NotebookNode) -> float:
    meta = grading(cell)
    return float(meta.get("points", 0)) if meta.get("grade") or meta.get("task") else 0.0


def point_faults(notebook: NotebookNode, homework_total: float) -> Iterator[tuple[int, str]]:
    """The index of each cell that states a wrong number of points, and what is wrong."""
    points = [cell_points(cell) for cell in notebook.cells]
    texts = {
        index: FENCED.sub("", cell.source)
        for index, cell in enumerate(notebook.cells)
        if cell.cell_type == "markdown"
    }
    headings = [
        (index, len(hashes), title)
        for index, text in texts.items()
        for hashes, title in HEADING.findall(text)
    ]
    sections = []
    for position, (start, level, title) in enumerate(headings):
        later = [(index, text) for index, other, text in headings[position + 1 :] if other <= level]
        end = next((index for index, _ in later), len(points))
        carried = sum(points[start:end])
        sections.append((start, end, carried))
        # Of parts that are listed in one cell, nothing says which cells belong to which.
        parts = [text for index, other, text in headings if (index, other) == (start, level)]
        stated = IN_HEADING.search(title)
        if stated and len(list(filter(IN_HEADING.search, parts))) == 1:
            # It may also speak for the headings after it that state no points, or be the total.
            stop = next((index for index, text in later if IN_HEADING.search(text)), len(points))
            meant = [carried, sum(points[start:stop])]
            if not carried:
                meant += [sum(points), homework_total]
            if not any(math.isclose(float(stated[1]), total) for total in meant):
                yield start, _mismatch(title, "the cells under it", carried)

    graded = [index for index, worth in enumerate(points) if worth]
    for index, text in texts.items():
        if graded and graded[0] <= index <= graded[-1]:
            continue
        meant = [sum(points), homework_total]
        meant += [carried for start, end, carried in sections if start <= index < end]
        for match in TOTAL.finditer(NOT_A_TOTAL.sub("", text)):
            total = float(next(number for number in match.groups() if number))
            if not any(math.isclose(total, carried) for carried in meant):
                yield index, _mismatch(match[0].strip("*_ ·|.,;"), "the cells", sum(points))


def _mismatch(words: str, cells: str, carried: float) -> str:
    return f"the text says {words!r}, but {cells} carry {carried:g} points. Make the two agree."
