"""Read a proof: prose with claims in it.

The words around a formula say what part it plays. A misreading here may cost a tick, and cannot
give one, since every claim must still pass the kernel.
"""

import re
from bisect import bisect_right
from dataclasses import dataclass, replace
from itertools import pairwise

from ..kernel.errors import IllFormed
from ..kernel.tree import Node, Statement
from . import prose
from .abbreviations import Abbreviations
from .errors import MAX_STEPS, MAX_TEXT, Misshapen
from .keyboard import typed
from .reader import RELATIONS
from .readings import readings
from .scope import Scope

_STUB = re.compile(
    r"^\s*(%%proof\b.*|raise NotImplementedError(\(\))?|#* ?YOUR (CODE|ANSWER) HERE"
    r"|#+ ?(BEGIN|END) SOLUTION|\.\.\.|pass$)",
    re.MULTILINE,
)
_SENTENCE_END = re.compile(r"\n|(?<!\be\.g)(?<!\bi\.e)(?<!\beq)(?<!\bdef)[.?!](?=\s)")
_LABEL = re.compile(r"\s*\(?(\w[\w -]{0,20}?)[:)]\s*")
_SAME = dict.fromkeys((":=", "=:", "≡"), "=")


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{pattern})(?!\w)", re.IGNORECASE)


_REASON = _words(r"since|because|as|by|using|uses?d?|from|where|recall\w*|rule|property|fact|given")
_ONWARD = _words(r"so|hence|thus|therefore|then|gives?|giving|get|yields?|conclude|implies")
_FORWARD = re.compile(r"(?<!<)(==?>|->)|[⇒⟹∴→]")
_BACKWARD = _words(r"<==?>|<->|<==|[⇔⟺⇐⟸]|iff|if and only if|equivalent\w*|same as|proof")
_ANNOUNCING = _words(
    r"show|prove|check|verify|establish|claim|lemma|goal|aim|theorem|wts|rtp|need|want|suffic\w+"
)
# Under these words, a formula need not hold in general.
_UNASSERTED = _words(
    r"(if|when|whenever)(?! (we|you|I|and)\b)|unless|only|either|case|setting|choosing"
    r"|(?<!\w )equality|(with|and) equality|minimi[sz]\w+|minimum|attain\w*"
    r"|not|no|nor|never|\w+n['’]t|would|without"
    r"|for (any|all|every|each|general|an?)|in general|recall|rule|form|(for|at|over)(?=\s*$)"
)
_QUALIFIED = re.compile(r"\s*,?\s*\(?(for|when|whenever|if|unless|only|or|on|in the \w+ group)\b")
_LINKING = re.compile(
    r"\b(is|are|equals?|to|gives?|get|becomes?|leaves?|obtain|yields?|as|with|have|just|exactly)[\s:,]*$"
)


@dataclass(frozen=True)
class Step:
    """One link of a chain, an expression that opens one, or an abbreviation.

    `left` and `right` hold each way to read a side. A step that cannot be read has an `error`.
    """

    span: tuple[int, int]  # in the student's text
    sentence: int
    chain: int
    left: tuple[Node, ...] = ()
    relation: str = ""
    right: tuple[Node, ...] = ()
    definition: Statement | None = None
    error: IllFormed | None = None
    continued: bool = False  # its left side was written before
    implied: bool = False  # it is said to follow from the claim before it
    reversed: bool = False  # the claim before it is said to follow from this one
    announced: bool = False  # it says what is going to be proved
    aside: bool = False  # it is a reason for the claim before it
    tentative: bool = False  # it may be no claim at all, so it counts only if it is true
    label: str = ""
    comment: str = ""


@dataclass(frozen=True)
class Script:
    """`sentences` are in keyboard notation, and `closing` is what follows the last formula."""

    steps: list[Step]
    sentences: list[str]
    closing: str
    scope: Scope


def read_script(source: str, scope: Scope) -> Script:
    if len(source) > MAX_TEXT:
        error = IllFormed(f"A proof may have at most {MAX_TEXT:,} characters.")
        return Script([Step((0, 80), 0, 0, error=error)], [""], "", scope)
    return _Reader(_STUB.sub(lambda stub: " " * len(stub[0]), source), scope).script()


class _Reader:
    def __init__(self, source: str, scope: Scope) -> None:
        self.typed = typed(source)
        self.text = text = self.typed.text
        self.names = Abbreviations(scope)
        self.formulas = prose.formulas(text, self.names.is_known)
        inside = {at for f in self.formulas for at in range(f.start, f.end)}
        self.starts = [0]
        for end in _SENTENCE_END.finditer(text):
            if end.start() not in inside and text[self.starts[-1] : end.start()].strip():
                self.starts.append(end.end())
        self.steps: list[Step] = []
        self.ends: list[tuple[Node, ...]] = []  # where a leading "=" may carry on from
        self.mentioned: tuple[Node, ...] = ()  # the latest expression that stood among words
        self.chain = 0
        self.end = 0  # of the latest claim that was not an aside

    def script(self) -> Script:
        self.formulas = self.names.find(self.formulas, self.text)
        for before, formula, after in zip(
            [None, *self.formulas], self.formulas, [*self.formulas[1:], None], strict=False
        ):
            if len(self.steps) > MAX_STEPS:
                error = IllFormed(f"A proof may have {MAX_STEPS} steps at most.")
                self.steps[MAX_STEPS:] = [replace(self.steps[MAX_STEPS], error=error)]
                break
            self.read(formula, before, after)
        bounds = pairwise([*self.starts, len(self.text)])
        sentences = [self.text[start:end] for start, end in bounds]
        return Script(self.steps, sentences, self.text[self.end :], self.names.scope)

    def read(
        self, formula: prose.Formula, before: prose.Formula | None, after: prose.Formula | None
    ) -> None:
        step, lead, tail = self.role(formula)
        sides = list(formula.sides)
        relations = [_SAME.get(r) or RELATIONS.get(r, r) for r in formula.relations]
        if definition := self.names.define(formula):
            self.chain += 1
            step = replace(step, chain=self.chain)
            self.add(step, formula.start, sides[1][1], definition=definition)  # type: ignore[index]
            self.carry_on(step, sides[2:], relations[1:], (definition.right,))
        elif not relations:
            self.expression(step, formula, lead, tail, before, after)
        elif sides[0] is None:
            loose = bool(re.search(r"[^\W\d]", lead)) and not step.implied
            left = (*self.mentioned * loose, *(node for end in self.ends for node in end))
            step = replace(step, tentative=step.tentative or loose, continued=True)
            self.carry_on(replace(step, implied=False), sides[1:], relations, left, formula.start)
        else:
            self.chain += 1
            step = replace(step, chain=self.chain)
            earlier = self.ends[:1] * bool(lead.strip() and _REASON.search(lead))
            left = self.side(step, sides[0])
            self.carry_on(step, sides[1:], relations, left, formula.start)
            self.ends += earlier * (not step.aside)

    def role(self, formula: prose.Formula) -> tuple[Step, str, str]:
        """What the words make of a formula, and the words before and after it in its sentence."""
        sentence = bisect_right(self.starts, formula.start) - 1
        start, stop = [*self.starts, len(self.text)][sentence : sentence + 2]
        follows = start < self.end  # a claim stands before it in this sentence
        lead, tail = self.text[max(start, self.end) : formula.start], self.text[formula.end : stop]
        previous = self.text[max(self.starts[max(sentence - 1, 0)], self.end) : start]
        runs_on = not re.search(r"[^\W\d]", lead) and not previous.rstrip().endswith(".")
        clause = re.split(r";|\b(?:so|hence|thus|therefore)\b", previous * runs_on + lead)[-1]
        since_claim = self.text[self.end : formula.start]
        onward = list(_ONWARD.finditer(lead))
        reason = _REASON.search(lead, onward[-1].end() if onward else 0)
        unmarked = not lead.strip() and formula.sides[0] is not None
        label = _LABEL.fullmatch(lead)
        comments = re.findall(
            r"#+(.*)", self.text[self.line_end(self.end) : self.line_end(formula.end)]
        )
        step = Step(
            (0, 0),
            sentence,
            self.chain,
            implied=bool(_FORWARD.search(lead) or onward),
            reversed=bool(_BACKWARD.search(since_claim)),
            announced=bool(_ANNOUNCING.search(clause)),
            aside=formula.bracketed or (follows and bool(reason or unmarked)),
            tentative=bool(_UNASSERTED.search(clause) or _QUALIFIED.match(tail)),
            label=label[1] if label and not follows else "",
            comment=" ".join(comment.strip() for comment in comments),
        )
        return step, lead, tail

    def line_end(self, at: int) -> int:
        return max(self.text.find("\n", at), at) if at else 0

    def expression(
        self,
        step: Step,
        formula: prose.Formula,
        lead: str,
        tail: str,
        before: prose.Formula | None,
        after: prose.Formula | None,
    ) -> None:
        """An expression with no relation opens a chain, lacks its "=", or is only mentioned."""
        side = formula.sides[0]
        assert side
        opens = after is not None and after.sides[0] is None and not after.bracketed
        alone = not re.search(r"[^\W\d]", lead) and not formula.bracketed
        alone = alone and formula.start >= self.line_end(self.end)
        alone = (
            alone
            and not re.match(r" (?!by |since |as |using )[A-Za-z]", tail)
            or bool(step.label and opens)
        )
        nodes = self.side(replace(step, tentative=not alone or side[1] - side[0] < 4), side)
        if not nodes:
            return
        between = self.text[before.end if before else 0 : formula.start]
        linked = _LINKING.search(between) and not step.aside
        left = (*self.mentioned * bool(linked), *(self.ends[0] if self.ends else ()))
        left = tuple(node for node in left if node.shape == nodes[0].shape or nodes[0].size == 1)
        if left and (alone or (linked and (nodes[0].size > 2 or "\n" in between))):
            adjacent = alone and not opens and not re.search(r"\w", between.partition("\n")[2])
            step = replace(step, continued=True, implied=False, tentative=not adjacent)
            self.carry_on(step, [side], ["="], left)
        elif alone:
            self.chain += 1
            self.add(replace(step, chain=self.chain), *side, right=nodes)
            self.ends = [nodes]
        else:
            self.mentioned = nodes if nodes[0].size > 1 else self.mentioned

    def carry_on(
        self,
        step: Step,
        sides: list[tuple[int, int] | None],
        relations: list[str],
        left: tuple[Node, ...],
        start: int | None = None,
    ) -> None:
        """Add a step for each side. One that cannot be read is stepped over."""
        skipped = "="
        for relation, side in zip(relations, sides, strict=True):
            right = self.side(step, side) if side else ()
            relation = skipped if relation == "=" else relation
            if side and right:
                links = {"left": left, "relation": relation} if left else {}
                self.add(step, side[0] if start is None else start, side[1], right=right, **links)
                left, skipped = right, "="
                step = replace(step, continued=True, implied=False, label="", comment="")
            elif self.steps and isinstance(self.steps[-1].error, Misshapen):
                left = ()
            else:
                skipped = relation
            start = None
        if not step.aside:
            self.ends, self.mentioned = [left] * bool(left), ()

    def side(self, step: Step, side: tuple[int, int]) -> tuple[Node, ...]:
        """Its readings. If it has none, that is reported, unless it may be a general remark."""
        try:
            return readings(self.text[side[0] : side[1]], self.names.scope)
        except IllFormed as error:
            start = self.starts[step.sentence]
            remark = not step.continued and _REASON.search(self.text[start : side[0]])
            if not (step.aside or step.tentative or remark):
                self.add(step, *side, error=error)
            return ()

    def add(self, step: Step, start: int, end: int, **parts: object) -> None:
        self.steps.append(replace(step, span=self.typed.source(start, end), **parts))  # type: ignore[arg-type]
        self.end = self.end if step.aside else end
