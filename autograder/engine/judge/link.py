"""The judge's end of the conversation: it trusts nothing, and gives little away."""

import socket
import sys
import types
import warnings
from collections.abc import Callable
from typing import Any

from autograder.engine import chance
from autograder.engine.job import Rules
from autograder.engine.judge import patches
from autograder.engine.outputs import Recorder
from autograder.engine.wire import classes
from autograder.engine.wire.channel import Disconnected
from autograder.engine.wire.peer import Peer
from autograder.engine.wire.proxy import OPERATORS, is_proxy

# Through any of these, the student could read the tests.
SECRET = (types.FrameType, types.CodeType, types.TracebackType, types.CellType)
LOOKS = {"fetch", "getattr", "contents", "type", "source", "module"}  # requests that change nothing


class Stopped(BaseException):
    """The cell has run out of time, or ended an earlier attempt."""


class Link(Peer):
    def __init__(self, connection: socket.socket, rules: Rules, recorder: Recorder) -> None:
        super().__init__(connection)
        self.services |= {"getattr": _guarded(getattr), "setattr": _guarded(setattr)}
        self.withheld = (OPERATORS | {"equals"}) - rules.operators
        self.recorder = recorder
        self.postscript: dict[str, Any] = {}  # news for the next request alone
        self.name_changes: Callable[[], dict[str, Any]] = dict
        self.around_calls: Callable[[], None] = lambda: None
        self.relocate: Callable[[Any], Any] = lambda argument: argument
        self.given: set[str] = set()  # names that the set-up binds in both processes
        self.epoch = 0  # counts the requests that may have changed the student's variables
        self.cells_run = 0
        self.waiting = 0
        self.fatal = ""
        self.called_in_secret = False
        self.begin("", in_test=False)

    def begin(self, cell_id: str, in_test: bool) -> None:
        self.cell_id, self.in_test = cell_id, in_test
        self.hidden = self.stopped = self.met_stub = False
        self.written = 0

    def ask(self, service: str, *arguments: Any) -> Any:
        if self.fatal:
            raise Disconnected
        if self.stopped:
            raise Stopped
        acts = service not in LOOKS
        if acts:
            self.epoch += 1
            self.cells_run += service == "run"
            self.called_in_secret |= self.hidden
            self.around_calls()
            self.postscript |= self.name_changes()
            if self.in_test:  # a test's seed is for the student too
                self.postscript["seeds"] = chance.changed_states()
        self.waiting += 1
        try:
            return super().ask(service, *arguments)
        except Disconnected:
            self.fatal = self.fatal or "crash"
            raise
        finally:
            self.waiting -= 1
            if acts:
                self.around_calls()
            if self.stopped and self.in_test:
                raise Stopped

    def call(
        self, proxy: Any, method: str, arguments: tuple[Any, ...], keywords: dict[str, Any]
    ) -> Any:
        keywords = {name: self.relocate(value) for name, value in keywords.items()}
        try:
            return super().call(proxy, method, tuple(map(self.relocate, arguments)), keywords)
        except (NotImplementedError, NameError):
            self.met_stub = True
            raise

    def perform(self, service: str, arguments: tuple[Any, ...]) -> Any:
        # Otherwise the student could send a DataFrame, and have the judge call its `eval`.
        if not self.has_lent(arguments[0]):
            raise TypeError("only an object that a test has passed can be used")
        return super().perform(service, arguments)

    def tell(self) -> Any:
        scene = self.cell_id, self.in_test, self.hidden
        news = {"scene": scene, **self.postscript}
        self.postscript = {}
        if self.in_test:
            news |= {"patches": patches.active()}
        return news

    def hear(self, news: Any) -> None:
        outputs, written, raised, out_of_memory = news
        if out_of_memory:
            self.fatal = "memory"
            raise Disconnected
        self.written += int(written)
        for output in outputs:
            if self.in_test and output.get("name") == "stdout":
                sys.stdout.write(output["text"])  # where a test can capture it
            elif self.in_test and output.get("name") == "stderr":
                # Unless a test has captured it: nbgrader would give no marks for a warning.
                (self.recorder.stdout if sys.stderr is self.recorder.stderr else sys.stderr).write(
                    output["text"]
                )
            elif not self.in_test or output["output_type"] == "display_data":
                self.recorder.replay([output])
        self._raised = raised

    def _receive(self) -> tuple[str, Any]:
        kind, body = super()._receive()
        for category, message in self._raised:
            try:
                warnings.warn(message, category, stacklevel=1)
            except Warning as error:  # the test has made warnings errors
                if kind != "ask":
                    return "error", error
        return kind, body

    def refer(self, value: Any) -> list[Any]:
        if not is_proxy(value):
            if isinstance(value, SECRET):
                raise TypeError("this object cannot be sent to the student's code")
            if name := self._shared_name(value):
                return ["library", name]
        return super().refer(value)

    def is_common(self, kind: type) -> bool:
        given = kind.__module__ == "__main__" and kind.__qualname__ in self.given
        return given or super().is_common(kind)

    def _shared_name(self, value: Any) -> str:
        """The student's process has its own libraries and given classes, and should use those."""
        if isinstance(value, types.ModuleType):
            return value.__name__
        module, name = getattr(value, "__module__", None), getattr(value, "__qualname__", None)
        if not (isinstance(module, str) and isinstance(name, str)):
            return ""
        shared = module != "__main__" or (isinstance(value, type) and name in self.given)
        return f"{module}:{name}" if shared and classes.find((module, name)) is value else ""


def _guarded(access: Callable[..., Any]) -> Callable[..., Any]:
    """The student may use a test's objects as a caller would, but not look inside them."""

    def guarded(target: Any, name: str, *value: Any) -> Any:
        private = "__" if type(target).__module__ == "__main__" else "_"
        if type(name) is not str or (name.startswith(private) and name != "__name__"):
            raise AttributeError(name)
        return access(target, name, *value)

    return guarded
