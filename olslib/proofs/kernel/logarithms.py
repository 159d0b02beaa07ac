"""The normal forms of log and exp. A log atom is log|a|, so log(ab) splits whatever the signs."""

from . import rules
from .algebra import Algebra
from .errors import require
from .polynomial import ONE, Atom, Poly, accumulate, atoms, constant, content, leading, monic
from .polynomial import prime_factors, ratio, shifted, single


def log(algebra: Algebra, poly: Poly) -> Poly:
    """log|poly|, for a number already known not to be zero."""
    if not algebra.uses(rules.LOGS):
        return single(Atom("log", (poly,)))
    top, below = algebra.lowest_terms(poly)
    require(top)
    common = content(top)
    rest = shifted(top, common, -1)
    result = single(Atom("log", (monic(rest),))) if len(rest) > 1 else {}
    for whole, sign in ((leading(rest).numerator, 1), (leading(rest).denominator, -1)):
        for prime in prime_factors(whole):
            accumulate(result, single(Atom("log", (constant(prime),))), sign)
    for atom, power in common:
        if atom.kind == "sqrt":
            accumulate(result, log(algebra, atom.args[0]), ratio(power, 2))
        else:
            own = atom.args[0] if atom.kind == "exp" else single(Atom("log", (single(atom),)))
            accumulate(result, own, power)
    for denominator in below:
        accumulate(result, log(algebra, denominator), -1)
    return result


def exp(algebra: Algebra, poly: Poly) -> Poly:
    if not algebra.uses(rules.LOGS):
        return single(Atom("exp", (poly,)))
    result = ONE
    for term, c in poly.items():
        halved = c.denominator == 2
        part = {term: 1 if halved else ratio(1, c.denominator)}
        logs = [atom for atom in atoms(part) if atom.kind == "log" and part == single(atom)]
        base = algebra.absolute(logs[0].args[0]) if logs else single(Atom("exp", (part,)))
        algebra.budget.spend(abs(c.numerator))
        power = algebra.power(algebra.root(base) if halved else base, c.numerator)
        result = algebra.times(result, power)
    return result
