"""Exact numbers with square roots in them, such as 1 + 2√3."""

from __future__ import annotations

from fractions import Fraction
from math import gcd, isqrt

from ..kernel.errors import GiveUp
from ..kernel.polynomial import square_part

_SCALE = 10**40  # roots are bracketed this finely to find a sign


def square_root(value: Exact) -> Exact:
    if isinstance(value, Surd) or value < 0:
        raise GiveUp
    outside, inside = square_part(value.numerator * value.denominator)
    return _simplest({inside: Fraction(outside, value.denominator)})


def reciprocal(value: Exact) -> Exact:
    if not isinstance(value, Surd):
        return Fraction(1) / value
    if len(value.parts) > 2:
        raise GiveUp
    last = max(value.parts)
    conjugate = Surd(value.parts | {last: -value.parts[last]})
    return conjugate * reciprocal(value * conjugate)


def _parts(value: Exact) -> dict[int, Fraction]:
    return value.parts if isinstance(value, Surd) else {1: Fraction(value)}


def _simplest(parts: dict[int, Fraction]) -> Exact:
    parts = {radicand: factor for radicand, factor in parts.items() if factor}
    return Surd(parts) if parts.keys() - {1} else parts.get(1, 0)


class Surd:
    """A sum of rational multiples of roots. A comparison that is too close to call gives up."""

    def __init__(self, parts: dict[int, Fraction]) -> None:
        self.parts = parts

    def __add__(self, other: Exact) -> Exact:
        total = dict(self.parts)
        for radicand, factor in _parts(other).items():
            total[radicand] = total.get(radicand, 0) + factor
        return _simplest(total)

    def __mul__(self, other: Exact) -> Exact:
        total: Exact = 0
        for first, a in self.parts.items():
            for second, b in _parts(other).items():
                common = gcd(first, second)
                total = total + _simplest({first * second // common**2: a * b * common})
        return total

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Exact:
        return self * -1

    def __sub__(self, other: Exact) -> Exact:
        return self + -other

    def __rsub__(self, other: Exact) -> Exact:
        return -self + other

    def __abs__(self) -> Exact:
        return -self if self < 0 else self

    def _compare(self, other: Exact) -> int:
        gap = _parts(self - other)
        estimate = sum(factor * isqrt(radicand * _SCALE**2) for radicand, factor in gap.items())
        error = sum(max(f, -f) for radicand, f in gap.items() if radicand != 1)
        if error and -error <= estimate <= error:
            raise GiveUp
        return (estimate > 0) - (estimate < 0)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Exact) and self._compare(other) == 0

    def __lt__(self, other: Exact) -> bool:
        return self._compare(other) < 0

    def __gt__(self, other: Exact) -> bool:
        return self._compare(other) > 0

    def __bool__(self) -> bool:
        return self != 0

    def __repr__(self) -> str:
        terms = [f"{f}*sqrt({r})" if r != 1 else str(f) for r, f in sorted(self.parts.items())]
        return " + ".join(terms)


Exact = int | Fraction | Surd
