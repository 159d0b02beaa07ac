"""Serves the judge: runs cells, and hands over what they defined."""

import copy
import importlib
import inspect
import os
import pkgutil
import signal
import socket
import sys
import warnings
from contextlib import ExitStack, suppress
from types import FrameType
from typing import Any
from unittest import mock

from autograder.engine import chance
from autograder.engine.outputs import TEXT_SHOWN
from autograder.engine.student import figures
from autograder.engine.student.shell import Shell, describe, recorder, text_of
from autograder.engine.types import MB
from autograder.engine.wire.peer import Peer
from olslib.check.probe import probe


class Student(Peer):
    def __init__(self, connection: socket.socket, shell: Shell) -> None:
        super().__init__(connection)
        self.shell = shell
        self.services |= {
            "run": self.run,
            "fetch": self.fetch,
            "probe": self.probe,
            "getattr": _attribute,
            "setattr": setattr,
            "delattr": delattr,
            "type": type,
            "copy": copy.deepcopy,
            "source": inspect.getsource,
            "module": importlib.import_module,
        }
        self._depth = 0
        self._scene = ("", False, False)
        self._patches: list[tuple[str, str, Any]] = []
        self._warnings: list[warnings.WarningMessage] = []
        self._out_of_memory = False
        signal.signal(signal.SIGINT, self._interrupt)

    def run(self, source: str) -> bool:
        """Run a cell, and say whether it met a missing name or called a stub."""
        result = self.shell.run_cell(source)
        error = result.error_in_exec
        self._out_of_memory |= isinstance(error, MemoryError)
        if isinstance(error, NotImplementedError):
            return len(describe(error)) > 2  # otherwise the cell is itself the stub
        return isinstance(error, NameError)

    def fetch(self, name: str) -> bytes | None:
        names = self.shell.user_ns
        return self.dumps(names[name]) if name in names else None

    def probe(self, function: Any, arguments: Any, options: Any) -> Any:
        results = probe(function, *arguments, **options)
        self._out_of_memory |= any(result["error"] == "MemoryError" for result in results)
        return results

    def perform(self, service: str, arguments: tuple[Any, ...]) -> Any:
        with ExitStack() as stack:
            if not self._depth:
                sys.stdout, sys.stderr = recorder.stdout, recorder.stderr
                signal.signal(signal.SIGINT, self._interrupt)
                recorder.reset(TEXT_SHOWN if service == "run" else MB)
                recorder.hides_displays = self._scene[2]
            if service == "call":
                self._warnings = stack.enter_context(warnings.catch_warnings(record=True))
                warnings.simplefilter("always")
                for module, name, value in self._patches:
                    stack.enter_context(mock.patch(f"{module}.{name}", value, create=True))
            self._depth += 1
            try:
                return super().perform(service, arguments)
            except MemoryError:
                self._out_of_memory = True
                raise
            finally:
                self._depth -= 1

    def _interrupt(self, number: int, frame: FrameType | None) -> None:
        if self._depth:
            raise KeyboardInterrupt

    def hear(self, news: dict[str, Any]) -> None:
        cell_id, in_test, hidden = scene = news["scene"]
        if cell_id != self._scene[0]:
            # Set-up must draw what the judge drew, and a function under test must not.
            chance.start_cell(f"{cell_id} called" if in_test else cell_id)
        if scene != self._scene and (cell_id != self._scene[0] or not hidden):
            figures.close_all()  # those left open by a test
        self._scene = scene
        self._patches = news.get("patches", [])
        chance.adopt(news.get("seeds", {}))
        self.shell.user_ns.update(news.get("bound", {}) | news.get("generators", {}))
        for name in news.get("deleted", ()):
            self.shell.user_ns.pop(name, None)

    def tell(self) -> Any:
        raised = [(w.category, str(w.message)) for w in self._warnings[:20]]
        self._warnings.clear()
        written, recorder.written = recorder.written, 0
        return recorder.take(), written, raised, self._out_of_memory

    def attributes(self, error: BaseException) -> dict[str, Any]:
        extra = {"_where": describe(error)[:-1], "_text": text_of(error)}
        with suppress(Exception):
            return super().attributes(error) | extra
        return extra

    def resolve(self, tag: str, *parts: Any) -> Any:
        if tag != "library":
            return super().resolve(tag, *parts)
        return pkgutil.resolve_name(parts[0])


def _attribute(target: Any, name: str) -> Any:
    if name == "__signature__" and callable(target):
        return inspect.signature(target)
    return getattr(target, name)


def serve(judge: socket.socket) -> None:
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=judge.close)  # only this process may reply
    Student(judge, Shell.instance()).serve_forever()
