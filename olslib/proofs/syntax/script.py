"""Split the text of a proof into steps: label, mathematics, reason and comment."""

import re
from dataclasses import dataclass

from ..kernel.errors import MAX_LINE, MAX_STEPS
from .pasted import unpasted

_IGNORED = re.compile(
    r"%%proof\b.*|raise NotImplementedError.*|YOUR (CODE|ANSWER) HERE|\.\.\.|pass"
    r"|(q\.?e\.?d|proof)[.:]?|[∎□■]|\\(begin|end)\{\w+\*?\}",
    re.IGNORECASE,
)
_IMPLIES = r"<?==?>|[⇒⟹⇔⟺∴]|->"
_LEAD = re.compile(
    rf"\s*(?:({_IMPLIES})|(?:so|hence|thus|therefore|then)\b[,:]?)\s*", re.IGNORECASE
)
_RELATION = re.compile(r"\s*(==?|>=|<=|!=|[<>≥≤≠⩾⩽⪰⪯≻≺])")
_ITEM = r"(\d+|[a-d]|i{1,3}|iv)"
_LABEL = re.compile(
    rf"\s*(?:\(?(\w[\w -]*?)\)?\s*:(?!=)|\({_ITEM}\)\s(?!\s*[-+*/^=<>])|{_ITEM}[.)]\s)"
)
_TRAILING_LABEL = re.compile(r"\s{2,}\((\d+|\*)\)\s*$")
_REASON = re.compile(r"[,;]?\s*[(\[]?(?<!\w)(by|using|from|since|because|as)\b:?", re.IGNORECASE)


@dataclass(frozen=True)
class Step:
    number: int
    text: str
    maths: str  # without a leading relation or arrow
    relation: str = ""  # the one that continues a chain
    implied: bool = False
    is_let: bool = False
    label: str = ""
    reason: str = ""
    comment: str = ""


def read_steps(proof: str) -> list[Step]:
    steps: list[Step] = []
    for text, comment in _logical_lines(proof):
        steps += _steps_on(text, comment, steps[-1].number + 1 if steps else 1)
    return steps


def _logical_lines(proof: str) -> list[tuple[str, str]]:
    lines: list[tuple[str, str]] = []
    above: list[str] = []
    for raw in proof.splitlines():
        if len(lines) > MAX_STEPS:
            break
        text, _, comment = raw.partition("#")
        # The patterns below are slow on a long run of spaces.
        text = re.sub(r"(\s{40})\s+", r"\1", text.rstrip()[: 2 * MAX_LINE])
        if comment.strip() and not re.match(r"#* ?(BEGIN|END) SOLUTION| YOUR CODE", comment):
            above.append(comment.strip("# "))
        bare = unpasted(text).strip()
        if not bare or _IGNORED.fullmatch(bare):
            continue
        if lines and len(lines[-1][0]) <= MAX_LINE and _continues(lines[-1][0], text):
            earlier, said = lines.pop()
            text, above = f"{earlier} {text.strip()}", [said, *above]
        lines.append((text.rstrip(), " ".join(above).strip()))
        above = []
    return lines


def _continues(earlier: str, text: str) -> bool:
    """Whether a line only finishes the one above it."""
    if _REASON.match(text.strip()) or earlier.endswith(":"):
        return True
    if _REASON.search(earlier):
        return earlier.endswith(",")
    indented = len(text) - len(text.lstrip()) > len(earlier) - len(earlier.lstrip())
    if text.lstrip()[0] in "+*/" or (
        text.lstrip()[0] in "-−" and indented and not _LEAD.match(text)
    ):
        return True
    unclosed = sum(map(earlier.count, "([")) > sum(map(earlier.count, ")]"))
    return earlier[-1] in "+-−*/=<>≥≤" or (unclosed and indented and not _RELATION.match(text))


def _steps_on(line: str, comment: str, number: int) -> list[Step]:
    text, label, reason = line.strip(), "", ""
    if len(line) > MAX_LINE:
        return [Step(number, text, line)]  # the grammar refuses it
    line = unpasted(line)
    if match := _TRAILING_LABEL.search(line):
        line, label = line[: match.start()], match[1]
    if (match := _LABEL.match(line)) and not _REASON.search(match[0]) and not _LEAD.match(line):
        line, label = line[match.end() :], match[1] or match[2] or match[3]
    if match := _REASON.search(line):
        line, reason = line[: match.start()], line[match.end() :].strip()
    if match := _TRAILING_LABEL.search(line):
        line, label = line[: match.start()], match[1]
    line = line.strip().rstrip(".,;")
    if match := re.match(r"(let|define)\s", line, re.IGNORECASE):
        return [Step(number, text, line[match.end() :], is_let=True, comment=comment)]
    lead = _LEAD.match(line)
    steps = []
    for at, part in enumerate(re.split(_IMPLIES, line[lead.end() :] if lead else line)):
        implied = bool(lead or at)
        relation = None if implied else _RELATION.match(part)
        maths = part[relation.end() :] if relation else part
        sign = relation[1] if relation else ""
        steps.append(
            Step(number, text, maths.strip(), sign, implied, False, label, reason, comment)
        )
    return steps
