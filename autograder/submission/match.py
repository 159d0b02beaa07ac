"""Decides which of the master's cells each submitted cell is, if any."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

from rapidfuzz import fuzz

from autograder.master import ANSWERS, MasterCell
from autograder.notebooks import SavedCell
from autograder.submission.code import PROOF, defined, squeezed, statements, unfenced
from autograder.submission.outline import Outline

SIMILAR = 60  # per cent


@dataclass(eq=False)
class Piece:
    """A submitted cell, or the parts of a split one put together again."""

    cell: SavedCell
    place: int | None = None  # the index of the master's cell that it is
    joined: bool = False
    retyped: bool = False
    headed: bool = False


def match(outline: Outline, cells: tuple[SavedCell, ...]) -> list[Piece]:
    """Tries the surest evidence first: ids, then text, then what the code defines, then place."""
    master = outline.cells
    pieces = [Piece(cell) for cell in cells]
    _by_key(pieces, master, lambda cell: cell.id if cell.nbgrader else "", lambda c: c.grade_id)
    _by_cell_id(pieces, master)
    _by_key(pieces, master, lambda cell: squeezed(cell.released), lambda c: squeezed(c.source))
    for piece in pieces:
        if piece.place is not None and master[piece.place].kind in ANSWERS:
            _retype(piece, master[piece.place])
    pieces = _join(pieces, master)
    _head_proofs(pieces, master)
    _by_likeness(pieces, outline)
    _by_names(pieces, outline)
    _by_place(pieces, master)
    _unmerge_tests(pieces, master)
    return pieces


def similar(first: str, second: str) -> float:
    """How alike two texts are in per cent, or 0 if they are unlike."""
    return fuzz.ratio(first, second, score_cutoff=SIMILAR)


def gap(pieces: list[Piece], place: int) -> list[Piece]:
    """The unknown pieces that follow the nearest cell above `place`, up to the next known one.

    The master's own cell at `place` does not end the gap.
    """
    above = [(p.place, i) for i, p in enumerate(pieces) if p.place is not None and p.place < place]
    nearest = max(above, default=(-1, -1))[0]
    start = min((i for other, i in above if other == nearest), default=-1)
    unknown = []
    for piece in pieces[start + 1 :]:
        if piece.place is None:
            unknown.append(piece)
        elif piece.place not in (place, nearest):
            break
    return unknown


def _by_key(
    pieces: list[Piece],
    master: tuple[MasterCell, ...],
    master_key: Callable[[MasterCell], str],
    key: Callable[[SavedCell], str],
) -> None:
    keys = [master_key(cell) for cell in master]
    uses = Counter(keys)
    places = {text: place for place, text in enumerate(keys) if text and uses[text] == 1}
    for piece in pieces:
        if piece.place is None:
            piece.place = places.get(key(piece.cell))


def _by_cell_id(pieces: list[Piece], master: tuple[MasterCell, ...]) -> None:
    """Some editors number cells afresh, so Jupyter's ids count only if the texts bear them out."""
    places = {cell.cell_id: place for place, cell in enumerate(master) if cell.cell_id}
    pairs = [
        (piece, places[piece.cell.cell_id]) for piece in pieces if piece.cell.cell_id in places
    ]
    texts = {squeezed(cell.released) for cell in master if cell.kind not in ANSWERS}
    for piece, place in pairs:
        text = squeezed(piece.cell.source)
        if text in texts and text != squeezed(master[place].released):
            return
    for piece, place in pairs:
        if piece.place is None:
            piece.place = place


def _retype(piece: Piece, cell: MasterCell) -> None:
    if piece.cell.cell_type != cell.cell_type:
        source = unfenced(piece.cell.source) if cell.cell_type == "code" else piece.cell.source
        piece.cell = replace(piece.cell, cell_type=cell.cell_type, source=source)
        piece.retyped = True


def _join(pieces: list[Piece], master: tuple[MasterCell, ...]) -> list[Piece]:
    whole: list[Piece] = []
    start = 0
    while start < len(pieces):
        parts = _parts(pieces[start : start + 8], master)
        start += len(parts)
        piece = next((part for part in parts if part.place is not None), parts[0])
        if len(parts) > 1:
            piece.cell = replace(piece.cell, source="\n".join(part.cell.source for part in parts))
            piece.joined = True
        whole.append(piece)
    return whole


def _parts(run: list[Piece], master: tuple[MasterCell, ...]) -> list[Piece]:
    """The first piece, and those after it that make sense only as its continuation."""
    count, text, places = 1, "", set()
    for number, piece in enumerate(run, 1):
        source = piece.cell.source
        places |= {piece.place} - {None}
        fixed = piece.place is not None and master[piece.place].kind not in ANSWERS
        if piece.cell.cell_type != "code" or len(places) > 1 or (fixed and statements(source)):
            break
        if number == 1:
            text = source
            continue
        unfinished = statements(text) is None
        if PROOF.match(text):
            continues = not source.lstrip().startswith("%") and statements(source) is None
        else:
            continues = unfinished or source.lstrip("\n").startswith((" ", "\t"))
            continues |= statements(source) is None
        if not continues:
            break
        text += f"\n{source}"
        if statements(text) is not None:
            count = number
    return run[:count]


def _head_proofs(pieces: list[Piece], master: tuple[MasterCell, ...]) -> None:
    """A proof counts only if `%%proof NAME` is the first line of its cell."""
    proofs: dict[int | None, re.Match | None]
    proofs = {place: PROOF.match(cell.released) for place, cell in enumerate(master)}
    names = {f"{heading[1]}_proof" for heading in proofs.values() if heading}
    headed = {piece.place for piece in pieces if names & defined(piece.cell.source)}
    begun = {name for piece in pieces for name in defined(piece.cell.source)}
    for piece in pieces:
        heading = proofs.get(piece.place) if piece.place not in headed else None
        # `E[e] = 0` is Python too. It is taken for code only if the proof is in another cell.
        code = statements(piece.cell.source)
        if heading and (code is None or (code and f"{heading[1]}_proof" not in begun)):
            lines = [line for line in piece.cell.source.split("\n") if not PROOF.match(line)]
            piece.cell = replace(piece.cell, source="\n".join([heading[0].strip(), *lines]))
            piece.headed = True


def _missing(pieces: list[Piece], master: tuple[MasterCell, ...]) -> list[int]:
    found = {piece.place for piece in pieces}
    return [place for place in range(len(master)) if place not in found]


def _by_likeness(pieces: list[Piece], outline: Outline) -> None:
    """The instructor's cells that were edited, by either side, or whose text occurs twice."""
    for place in _missing(pieces, outline.cells):
        cell = outline.cells[place]
        if cell.kind in ANSWERS:
            continue
        nearby = [p for p in gap(pieces, place) if p.cell.cell_type == cell.cell_type]
        if cell.kind == "test":  # a short answer may look much like its test
            answers = outline.answer_names - defined(cell.released)
            nearby = [piece for piece in nearby if not answers & defined(piece.cell.source)]
        scores = [similar(piece.cell.source, cell.released) for piece in nearby]
        if any(scores):
            nearby[scores.index(max(scores))].place = place


def _by_names(pieces: list[Piece], outline: Outline) -> None:
    """A missing answer is the cell that defines its names: the last such near its place."""
    for place in _missing(pieces, outline.cells):
        cell = outline.cells[place]
        if names := outline.names.get(cell.id):
            for piece in reversed(gap(pieces, place)):
                if names & defined(piece.cell.source):
                    piece.place = place
                    _retype(piece, cell)
                    break


def _by_place(pieces: list[Piece], master: tuple[MasterCell, ...]) -> None:
    """Any other missing answer is the first cell of its type that stands where it stood."""
    for place in _missing(pieces, master):
        cell = master[place]
        if cell.kind not in ANSWERS:
            continue
        nearby = [piece for piece in gap(pieces, place) if piece.cell.source.strip()]
        fitting = [piece for piece in nearby if piece.cell.cell_type == cell.cell_type]
        if piece := next(iter(fitting or (nearby if cell.kind == "manual" else [])), None):
            piece.place = place
            _retype(piece, cell)


def _unmerge_tests(pieces: list[Piece], master: tuple[MasterCell, ...]) -> None:
    """A test that was merged into the student's code would run twice, or stop the code below it."""
    tests = [master[place] for place in _missing(pieces, master) if master[place].kind == "test"]
    for text in filter(None, (test.released.strip() for test in tests)):
        for piece in pieces:
            above, found, below = f"\n{piece.cell.source}\n".partition(f"\n{text}\n")
            if found and (piece.place is None or master[piece.place].kind != "test"):
                piece.cell = replace(piece.cell, source=f"{above}\n{below}".strip("\n"))
