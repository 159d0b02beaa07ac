"""Read steps.txt."""

import re
from pathlib import Path
from typing import NamedTuple

STATUS = {"T": "verified", "F": "false", "I": "ill-formed"}


class LabelledStep(NamedTuple):
    status: str
    context: str
    lhs: str
    relation: str
    rhs: str
    given: list[str]


def labelled_steps():
    steps, sets, context = [], {}, ""
    for line in Path(__file__).with_name("steps.txt").read_text().splitlines():
        if line.startswith("["):
            context = line.strip("[]")
        elif line.startswith("$"):
            name, _, text = line.partition(" ")
            sets[name] = text
        elif line and not line.startswith("#"):
            label, claim, *givens = line.split(" :: ")
            parts = [part.strip() for text in givens for part in text.split(";")]
            given = [fact.strip() for part in parts for fact in sets.get(part, part).split(";")]
            sides = re.split(r" ([<>!]?=|[<>]) ", claim)
            steps.append(LabelledStep(STATUS[label], context, *sides, given))
    return steps
