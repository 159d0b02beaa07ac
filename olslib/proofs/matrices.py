"""Exact arithmetic on stacks of small matrices, held as numpy arrays of Python numbers."""

from fractions import Fraction
from math import lcm

import numpy as np

from .errors import GiveUp
from .surd import Exact, Surd, reciprocal, square_root

Array = np.ndarray
_MOST_BITS = 2000


class Undefined(Exception):
    """Division by zero, the inverse of a singular matrix, or the root of a negative number."""


def effort(value: Exact) -> int:
    """Roughly what arithmetic on this number costs. Nobody wants to read a very long one."""
    if isinstance(value, Surd):
        return 4 * sum(map(effort, value.parts.values())) * len(value.parts)
    bits = value.numerator.bit_length() + value.denominator.bit_length()
    if bits > _MOST_BITS:
        raise GiveUp
    return 1 + bits // 128


def as_int(value: Exact) -> Exact:
    """A whole number as an int, with which arithmetic is far faster."""
    return value.numerator if isinstance(value, Fraction) and value.denominator == 1 else value


whole = np.frompyfunc(as_int, 1, 1)


def row_reduce(rows: list[list[Exact]]) -> tuple[list[list[Exact]], list[int]]:
    """The reduced row echelon form without its zero rows, and each row's pivot column."""
    done: list[list[Exact]] = []
    pivots = []
    for column in range(len(rows[0])):
        at = next((at for at, row in enumerate(rows) if row[column]), None)
        if at is not None:
            scale = reciprocal(rows[at][column])
            lead = [as_int(x * scale) if x else 0 for x in rows.pop(at)]
            for row in done + rows:
                if factor := row[column]:
                    row[:] = [x - factor * y if y else x for x, y in zip(row, lead, strict=True)]
            done.append(lead)
            pivots.append(column)
    return done, pivots


def product(left: Array, right: Array) -> Array:
    """Multiply in whole numbers over a common denominator."""
    entries = [*left.flat, *right.flat]
    if left.shape[-1] == 1 or any(isinstance(x, Surd) for x in entries):
        return left @ right
    below = [lcm(*(x.denominator for x in side.flat)) for side in (left, right)]
    if below == [1, 1]:
        return left @ right
    first, second = (_over(side, common) for side, common in zip((left, right), below, strict=True))
    return _fraction(first @ second, np.array(below[0] * below[1], dtype=object))


def _over(value: Array, common: int) -> Array:
    numerators = [x.numerator * (common // x.denominator) for x in value.flat]
    return np.array(numerators, dtype=object).reshape(value.shape)


_fraction = np.frompyfunc(Fraction, 2, 1)


def inverse(value: Array) -> Array:
    size = value.shape[-1]
    inverses = []
    for matrix in value.reshape(-1, size, size):
        rows, pivots = row_reduce(
            np.hstack([matrix, np.eye(size, dtype=int).astype(object)]).tolist()
        )
        if pivots[-1] >= size:
            raise Undefined
        inverses.append([row[size:] for row in rows])
    return np.array(inverses, dtype=object).reshape(value.shape)


def roots(value: Array) -> Array:
    if (value < 0).any():
        raise Undefined
    return np.frompyfunc(square_root, 1, 1)(value)


def is_definite(matrix: Array, strict: bool) -> bool:
    """Symmetric with no negative pivot or, if strict, with only positive ones."""
    if (matrix - matrix.T).any():
        return False
    while matrix.size:
        pivot, column = matrix[0, 0], matrix[1:, :1]
        if pivot < 0 or (not pivot and (strict or column.any())):
            return False
        matrix = matrix[1:, 1:] - column * column.T * np.array(reciprocal(pivot or 1), dtype=object)
    return True
