"""The globals of the tests: the judge's own names, and behind them the student's."""

import builtins
import marshal
import sys
from typing import Any

from autograder.engine.job import Job, Step
from autograder.engine.judge.link import Link
from autograder.engine.plan.compiling import TYPE
from autograder.engine.wire.proxy import is_proxy, peer_of


class Namespace(dict[str, Any]):
    def __init__(self, link: Link, job: Job) -> None:
        super().__init__({"__name__": "__main__", "__builtins__": builtins, TYPE: _type_of})
        self.link, self.rules, self.wanted = link, job.rules, job.wanted
        self.ceded: set[str] = set()
        self.imports: dict[str, bytes] = {}
        self.missed = False  # a test asked for a name that the student has not defined
        self.shared_a_secret = False
        self._fetched: dict[str, tuple[int, bytes | None, Any]] = {}
        self._unsent: set[str] = set()
        self.altering: frozenset[str] = frozenset()  # shared names that a test changes in place
        self._altered: dict[str, Any] = {}
        link.name_changes = self._changes

    def cede(self, step: Step) -> None:
        self.ceded |= step.cedes
        for name in step.cedes:
            self.pop(name, None)
            self.imports.pop(name, None)
        self.imports.update(step.imports)

    def __getitem__(self, name: str) -> Any:
        value = super().__getitem__(name)
        if self.link.in_test and value is sys.modules["matplotlib.pyplot"]:
            return self.link.ask("module", "matplotlib.pyplot")  # where the student's figures are
        if name in self.altering and self.link.in_test and not is_proxy(value):
            self._altered[name] = value
            self.shared_a_secret |= self.link.hidden
        return value

    def __missing__(self, name: str) -> Any:
        reserved = name in vars(builtins) or name in self.rules.bound or name.startswith("__")
        if (reserved and name not in self.ceded) or name in self._unsent:
            raise KeyError(name)
        epoch, packed, value = self._fetched.get(name, (-1, None, None))
        if epoch != self._epoch(name, value):
            latest = self.link.ask("fetch", name)
            if latest != packed:  # otherwise it stays the same object, as it would in a notebook
                packed, value = latest, latest and self.link.loads(latest)
            self._fetched[name] = self._epoch(name, value), packed, value
        if packed is None:
            self.missed = True
            raise KeyError(name)
        if name in self.imports:
            scope: dict[str, Any] = {}
            exec(marshal.loads(self.imports[name]), scope)
            super().__setitem__(name, scope[name])
            return self[name]
        return value

    def _epoch(self, name: str, value: Any) -> int:
        """A call may change the student's data, but only a cell redefines a function."""
        stable = callable(value) and name not in self.rules.volatile
        return -2 - self.link.cells_run if stable else self.link.epoch

    def __setitem__(self, name: str, value: Any) -> None:
        super().__setitem__(name, value)
        self._note(name)

    def __delitem__(self, name: str) -> None:
        if name not in self:
            raise KeyError(name)
        self.pop(name, None)
        self._note(name)

    def __contains__(self, name: Any) -> bool:
        return self.get(name, self) is not self

    def get(self, name: str, default: Any = None) -> Any:
        try:
            return self[name]
        except KeyError:
            return default

    def keys(self) -> Any:
        theirs = [name for name in sorted(self.ceded) if name in self]
        return dict.fromkeys([*super().keys(), *theirs]).keys()

    def _note(self, name: str) -> None:
        link = self.link
        if link.in_test and (
            name in self.rules.shared or (name in self.wanted and not link.hidden)
        ):
            self._unsent.add(name)
            self.shared_a_secret |= link.hidden and not is_proxy(dict.get(self, name))

    def _changes(self) -> dict[str, Any]:
        """What the tests have done to shared names since the student's code last ran."""
        bound = {n: dict.get(self, n) for n in self._unsent if dict.__contains__(self, n)}
        deleted = self._unsent - set(bound)
        for name in self._altered:
            self._fetched.pop(name, None)
        for name in self._unsent:
            self._fetched.pop(name, None)
            theirs = name in self.rules.volatile or is_proxy(bound.get(name))
            if theirs and name in self.ceded:
                self.pop(name, None)
        altered = {name: value for name, value in self._altered.items() if name not in deleted}
        self._unsent, self._altered = set(), {}
        return {"bound": altered | bound, "deleted": deleted} if altered or bound or deleted else {}


class Main:
    """The namespace as a module, for `import __main__` and `mock.patch("__main__.f")`."""

    def __init__(self, namespace: Namespace) -> None:
        object.__setattr__(self, "__dict__", namespace)

    def __getattr__(self, name: str) -> Any:
        try:
            return vars(self)[name]
        except KeyError:
            raise AttributeError(name) from None

    def __setattr__(self, name: str, value: Any) -> None:
        vars(self)[name] = value

    def __delattr__(self, name: str) -> None:
        del vars(self)[name]


def _type_of(value: Any) -> Any:
    if not is_proxy(value):
        return type(value)
    local = value.__class__
    is_exact = local is not type(value) and local.__name__ == type(value).__name__
    return local if is_exact else peer_of(value).ask("type", value)
