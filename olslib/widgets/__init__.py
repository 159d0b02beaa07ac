"""The course's widgets. `widgets.NAME` is the function NAME in NAME.py, imported on first use."""

import importlib
import pkgutil
import sys
from types import ModuleType
from typing import Any

_TOOLS = {
    "compare": "quiz",
    "proof_builder": "builder",
    "question": "quiz",
    "walkthrough": "walkthrough",
}


def explorers() -> list[str]:
    """The names of the widgets that draw a figure. Each is called with no arguments."""
    modules = {module.name for module in pkgutil.iter_modules(__path__)}
    return sorted(name for name in modules - {"base", *_TOOLS.values()} if name[0] != "_")


def __dir__() -> list[str]:
    return [*_TOOLS, *explorers()]


def __getattr__(name: str) -> Any:
    if name not in _TOOLS and name not in explorers():
        raise AttributeError(f"There is no widget called {name!r}. Try dir(widgets).")
    return getattr(importlib.import_module(f"{__name__}.{_TOOLS.get(name, name)}"), name)


class _Package(ModuleType):
    def __setattr__(self, name: str, value: object) -> None:
        # Importing NAME.py would otherwise leave the module where its function should be.
        if isinstance(value, ModuleType):
            value = getattr(value, name, value)
        super().__setattr__(name, value)


sys.modules[__name__].__class__ = _Package
