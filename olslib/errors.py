"""The error for a model that cannot be fitted, and help in wording it."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches


class ModelError(ValueError):
    """The model cannot be fitted as asked. The message says why, and what to do."""


def listed(names: Iterable[object]) -> str:
    """Join names as a sentence would: 'a', 'b' and 'c'."""
    *others, last = [f"'{name}'" for name in names]
    return f"{', '.join(others)} and {last}" if others else last


def find(what: str, name: object, known: Sequence[str]) -> str:
    """The known name that is meant, however it is spaced: I(x**2) finds I(x ** 2)."""
    spelling = {each.replace(" ", ""): each for each in known} | {each: each for each in known}
    if found := spelling.get(str(name)) or spelling.get(str(name).replace(" ", "")):
        return found
    raise not_found(what, name, known)


def not_found(what: str, name: object, known: Iterable[object]) -> ModelError:
    """The error for a misspelt name, with the nearest known ones."""
    spelling = {str(each).lower(): each for each in known}
    if close := get_close_matches(str(name).lower(), spelling, n=1):
        return ModelError(f"There is no {what} '{name}'. Did you mean '{spelling[close[0]]}'?")
    choices = [str(each) for each in spelling.values()]
    more = ", ..." if len(choices) > 30 else ""
    return ModelError(f"There is no {what} '{name}'. Choose from: {', '.join(choices[:30])}{more}")
