"""What can go wrong in reading or checking, and the limits on both."""

MAX_STEPS = 200
MAX_TEXT = 30_000
MAX_LINE = 2000
MAX_NESTING = 30
MAX_EXPONENT = 12
MAX_DEPTH = 100  # of an expression's tree, abbreviations expanded
MAX_NODES = 5000
MAX_DEGREE = 100


class IllFormed(ValueError):
    """Text that has no meaning. `column` is the place in that text, where known."""

    def __init__(self, message: str, column: int | None = None) -> None:
        super().__init__(message)
        self.column = column


class Misshapen(IllFormed):
    """Matrices whose shapes do not fit: a mistake in the mathematics, and not in the typing."""


class UnsizedIdentity(IllFormed):
    """tr(I), where I could have any size."""


class TheoremError(ValueError):
    """A theorem that cannot be set."""


class GiveUp(Exception):
    """An attempt ran out of budget, or met something that it cannot decide."""


class Refused(GiveUp):
    """A certificate that does not prove its goal."""


def require(condition: object) -> None:
    if not condition:
        raise Refused


class Budget:
    """Effort counted in operations, so that a verdict never depends on the machine."""

    def __init__(self, operations: int) -> None:
        self.left = operations

    def spend(self, operations: int = 1) -> None:
        self.left -= operations
        if self.left < 0:
            raise GiveUp
