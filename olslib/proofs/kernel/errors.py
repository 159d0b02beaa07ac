"""What can go wrong in checking."""


class IllFormed(ValueError):
    """Text, or an expression, that has no meaning."""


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
