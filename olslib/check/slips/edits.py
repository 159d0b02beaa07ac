"""Every edit with its label and advice, and the order in which they are tried."""

from collections.abc import Callable
from typing import NamedTuple

from olslib.check.slips import arithmetic, arrays, statistical
from olslib.check.slips.placing import once, throughout, twice
from olslib.check.slips.scope import Meant


class Edit(NamedTuple):
    make: Callable[..., Meant]
    label: str
    advice: str


_SQUARES = "square or root misplaced", "Check what is squared, and what is under a root."
_OPERATORS = "wrong operation", "Check each operator, and what goes on top of a ratio."
# Each applies in few places, and has a precise name.
_NARROW = [
    Edit(arithmetic.caret, "^ for a power", "In Python a power is `**`, not `^`."),
    Edit(arithmetic.sign, "sign of a term", "Check each `+` and `-`."),
    Edit(
        statistical.divisor,
        "n and n − 1 mixed up",
        "Check `ddof`: `np.cov` divides by n − 1, `np.var` by n.",
    ),
    Edit(arithmetic.loop, "loop ends or restarts", "What belongs inside the loop, and what not?"),
    Edit(arrays.size, "wrong size", "Which size is n, the rows, and which k, the columns?"),
    Edit(arrays.joining, "added, not joined", "On arrays `+` adds. `np.append` joins."),
    Edit(arrays.logic, "logic on arrays", "Write `&`, `|` and `~`, and bracket each comparison."),
    Edit(statistical.weighting, "probabilities ignored", "Weight each outcome by its probability."),
    Edit(statistical.distribution, "normal for t", "Which distribution does the statistic have?"),
    Edit(statistical.tails, "wrong tail", "How much probability lies in each tail?"),
    Edit(arithmetic.moved_power, *_SQUARES),
    Edit(arithmetic.brackets, "brackets misplaced", "Check its brackets against the formula."),
    Edit(statistical.routine, "wrong routine", "Does each routine compute what you want?"),
    Edit(arithmetic.operator, *_OPERATORS),
    Edit(arrays.rows, "wrong rows", "Which rows does it pick?"),
    Edit(arrays.identity, "number for the identity", "A number is added to every entry."),
    Edit(arrays.inverse, "inverse left out", "Where is the inverse? It is `np.linalg.inv`."),
    Edit(arrays.transpose, "transpose or order", "Check each `.T`, and the order of products."),
    Edit(arrays.complement, "P and M confused", "Do you want fitted values, or residuals?"),
    Edit(arrays.constant, "missing constant", "Is there one column of ones, and only one?"),
    Edit(arrays.axis, "wrong axis", "Does it go down the rows, along them, or over everything?"),
    Edit(statistical.centring, "mean missing or not wanted", "What is measured from its mean?"),
]
# Each applies almost anywhere, and can have a narrow edit's effect by accident.
_BROAD = [
    Edit(arithmetic.power, *_SQUARES),
    Edit(arithmetic.variable, "wrong variable", "Is each name the one that you meant?"),
    Edit(arrays.entry, "wrong entry", "Which entries of the array do you need?"),
    Edit(arrays.total, "sum missing", "Should something be added up, or averaged?"),
    Edit(statistical.absolute, "absolute value missing", "Can something there be negative?"),
    Edit(arithmetic.minus, "sign of a term", "Check each `+` and `-`."),
    Edit(arithmetic.number, "wrong count or factor", "Check its counts, positions and factors."),
    Edit(arithmetic.surplus, "term too many", "Does every term, factor and step belong there?"),
    Edit(arithmetic.other_operator, *_OPERATORS),
    Edit(arithmetic.quantity, "wrong quantity", "Is each part the quantity that you need there?"),
]
_SLOW = [
    Edit(arithmetic.exchange, "variables confused", "Have two names changed places?"),
    Edit(arithmetic.lacking, "term missing", "A term or a factor is missing."),
    Edit(arrays.product, "term missing", "A matrix or a vector is missing from a product."),
    Edit(arithmetic.factor, "term missing", "A count or a factor is missing."),
    Edit(statistical.transform, "wrong scale", "Is it a level, a log, a share or a per cent?"),
]

# Where an edit is made: in one place, in every place that is alike, or in any two.
ROUNDS = [
    *((once, edit) for edit in _NARROW),
    *((throughout, edit) for edit in _NARROW),
    *((once, edit) for edit in _BROAD),
    *((twice, edit) for edit in _NARROW[:3]),
    *((throughout, edit) for edit in _BROAD),
    *((once, edit) for edit in _SLOW),
    *((twice, edit) for edit in _NARROW[3:]),
]
