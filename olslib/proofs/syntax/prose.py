"""Find the formulas among the words of a proof.

A word is told from a symbol by its shape and by its neighbours, so words are never an error:
`gain` is a word in "by gain" and a symbol in "2*gain".
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from .keyboard import GAP
from .pieces import JOINING, MATHS, Piece, pieces_of
from .spelling import GREEK

# Words that could pass for a product of symbols, and words that may stand before "=".
_ENGLISH = re.compile(
    r"an|as|at|be|by|do|he|if|in|is|it|me|no|of|ok|on|or|so|to|up|us|we|(?-i:my)|and|are|but|for"
    r"|has|not|now|see|use|was|also|both|each|from|gets|have|hence|that|then|therefore|this|thus"
    r"|which|since|gives|ie|eg|bc|nb|wrt|etc|vs|cf",
    re.IGNORECASE,
)
_ARTICLES = ("the", "a", "an", "this", "that", "each")
_NUMBERED = re.compile(r"(?i)(step|line|lemma|part|eq|equation|claim|problem|and|from|by)s?")
_DEFINING = re.compile(r"(?i)let|write|writing|define|defining|put|set|where|with|denote|and")
_LABEL = re.compile(r"\s*([1-9]\d?|\*+|[a-e]|i{1,3}|iv|v)\s*")
_NOTHING = Piece("newline", "\n")


@dataclass
class Formula:
    """`a = b <= c`, as the stretches of its sides. The first is None in `= b`."""

    sides: list[tuple[int, int] | None]
    relations: list[str]
    start: int
    end: int
    bracketed: bool  # it stands in a remark in brackets


class _Place(NamedTuple):
    """A piece's neighbours."""

    before: Piece
    after: Piece
    beyond: Piece
    follows_maths: bool


def formulas(text: str, is_known: Callable[[str], bool]) -> list[Formula]:
    """`is_known` says whether a name is made of the theorem's symbols."""
    found = _Finder(cache(is_known)).formulas(pieces_of(text), bracketed=False)
    return sorted(found, key=lambda formula: formula.start)


class _Finder:
    def __init__(self, is_known: Callable[[str], bool]) -> None:
        self.is_known = is_known

    def formulas(self, pieces: list[Piece], bracketed: bool) -> Iterator[Formula]:
        run: list[Piece] = []
        for piece, is_maths in zip(pieces, self.classified(pieces), strict=True):
            if run and (not is_maths or _parted(run[-1], piece)):
                yield from _formula(run, bracketed)
                run = []
            if is_maths:
                run.append(piece)
            elif piece.inside:
                yield from self.formulas(piece.inside, bracketed=True)
        yield from _formula(run, bracketed)

    def classified(self, pieces: list[Piece]) -> list[bool]:
        """Whether each piece is mathematics."""
        found = [False, False]
        padded = [_NOTHING, *pieces, _NOTHING, _NOTHING]
        for at, piece in enumerate(pieces):
            place = _Place(padded[at], padded[at + 2], padded[at + 3], found[-1])
            if piece.kind == "name":
                found.append(self.is_symbol(piece, place))
            elif piece.kind == "group":
                found.append(self.is_term(piece, place))
            elif piece.kind == "number":
                found.append(_is_quantity(place))
            elif piece.kind == "close":  # unpaired: a slip, or the "a)" of a list
                found.append(found[-1] and found[-2])
            else:
                found.append(
                    found[-1] if piece.kind in ("open", "postfix") else piece.kind in MATHS
                )
        return found[2:]

    def is_wordlike(self, piece: Piece) -> bool:
        text = piece.text
        if piece.kind != "name":
            return piece.kind == "word"
        if _ENGLISH.fullmatch(text) or text in GREEK.values():
            return text not in GREEK.values()
        return bool(re.fullmatch(r"[A-Za-z][a-z]{2,}|[A-Z]{3,}|H\d", text)) and not self.is_known(
            text
        )

    def is_hyphenated(self, name: Piece, place: _Place) -> bool:
        """As in "non-negative" and "X-measurable"."""
        before, after, beyond, _ = place
        if after.is_dash and not (after.space or beyond.space) and before.kind != "relation":
            return any(
                self.is_wordlike(part) and not part.text.isupper() for part in (name, beyond)
            )
        is_second = before.is_dash and not (before.space or name.space)
        return is_second and self.is_wordlike(name) and not name.text.isupper()

    def is_symbol(self, name: Piece, place: _Place) -> bool:
        before, after, beyond, follows_maths = place
        is_label = before.kind == "newline" and after.text == ":"
        if is_label or _ENGLISH.fullmatch(name.text) or self.is_hyphenated(name, place):
            return False
        if not self.is_wordlike(name):
            is_noun = before.text.lower() in _ARTICLES and re.fullmatch("[a-z]{3,}", name.text)
            return follows_maths or not (is_noun and after.space and after.kind not in JOINING)
        # It looks like a word, so only a sign beside it can make it a symbol.
        is_called = after.kind == "group" and not after.space and name.text.islower()
        if is_called or (after.kind in ("postfix", "operator") and not after.is_dash):
            return True
        if before.kind in JOINING and follows_maths:
            ends = after.space == GAP or (_ENGLISH.fullmatch(after.text) and not before.is_dash)
            return bool(ends) or not self.is_wordlike(after)
        opens = before.kind != "name" or name.space == GAP or _DEFINING.fullmatch(before.text)
        return bool(opens) and after.kind in JOINING and not self.is_wordlike(beyond)

    def is_term(self, group: Piece, place: _Place) -> bool:
        """Whether brackets hold mathematics, and not a remark or a label."""
        before, inside = place.before, group.inside
        is_operand = place.follows_maths and before.kind in JOINING
        is_glued = place.follows_maths and not group.space and before.kind != "number"
        if is_glued and before.kind in ("name", "postfix"):
            return True
        if label := _LABEL.fullmatch(group.text[1:-1]):
            is_glued |= place.after.kind in ("operator", "postfix") and not place.after.space
            return is_glued or (is_operand and (not label[1].isdigit() or before.text in "^*/"))
        if any(piece.kind in ("relation", "arrow") or piece.text in (";", ":") for piece in inside):
            return False
        kinds = self.classified(inside)
        if is_operand or is_glued:
            return len(inside) == 1 or any(kinds)
        return bool(inside) and all(
            is_maths or (piece.text == "," and place.follows_maths)
            for piece, is_maths in zip(inside, kinds, strict=True)
        )


def _is_quantity(place: _Place) -> bool:
    """Whether a number is one, and not the "1." of a list or the "2" of "step 2"."""
    before, after, _, follows_maths = place
    if before.kind == "newline" and after.text in (".", ")", ":"):
        return False
    is_numbered = not follows_maths and _NUMBERED.fullmatch(before.text)
    return not is_numbered or after.kind in JOINING or (after.kind in MATHS and not after.space)


def _parted(first: Piece, second: Piece) -> bool:
    """A wide space ends a formula, unless a sign joins the two pieces."""
    return second.space == GAP and {first.kind, second.kind}.isdisjoint((*JOINING, "bar"))


def _formula(run: list[Piece], bracketed: bool) -> Iterator[Formula]:
    # A dash or "=" may lead on to words. After "+" or "*", the formula is not whole without them.
    while run and (
        run[-1].is_dash
        or run[-1].kind == "relation"
        or run[-1].space == GAP
        and run[-1].kind == "operator"
    ):
        run = run[:-1]
    while run and run[0].kind == "operator" and run[0].text not in "-−+":
        run = run[1:]
    if not run:
        return
    sides: list[tuple[int, int] | None] = [None]
    relations = []
    for piece in run:
        if piece.kind == "relation":
            relations.append(piece.text)
            sides.append(None)
        else:
            sides[-1] = (sides[-1][0] if sides[-1] else piece.start, piece.end)
    yield Formula(sides, relations, run[0].start, run[-1].end, bracketed)
