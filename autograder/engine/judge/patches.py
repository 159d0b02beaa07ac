"""Keeps track of what tests patch in libraries, to patch it for the student's code too."""

import builtins
from types import ModuleType
from typing import Any
from unittest import mock

_patchers: list[Any] = []
_originals: dict[str, Any] = {}


def watch() -> None:
    _originals.update({name: getattr(builtins, name) for name in ("input", "print", "open")})
    enter = mock._patch.__enter__

    def noted(patcher: Any) -> Any:
        _patchers.append(patcher)
        return enter(patcher)

    mock._patch.__enter__ = noted  # type: ignore[method-assign]


def active() -> list[tuple[str, str, Any]]:
    """(module, name, replacement) for each patch in force."""
    _patchers[:] = [patcher for patcher in _patchers if hasattr(patcher, "target")]
    patched = {(builtins, n) for n, old in _originals.items() if getattr(builtins, n) is not old}
    patched |= {(p.target, p.attribute) for p in _patchers if type(p.target) is ModuleType}
    return [
        (module.__name__, name, getattr(module, name))
        for module, name in patched
        if name not in ("stdout", "stderr")  # what is printed comes to the judge anyway
    ]
