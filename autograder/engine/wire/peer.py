"""One end of the conversation between the judge and the student.

Either may ask. While one waits for a reply it serves the other's requests, which is how a
student's function calls a function that a test gave it.
"""

import abc
import enum
import functools
import inspect
import socket
import types
from collections.abc import Callable
from typing import Any

from autograder.engine.wire import channel, classes, values
from autograder.engine.wire.channel import Disconnected
from autograder.engine.wire.proxy import SPECIAL, contents, handle_of, is_proxy, proxy_class

COMMON = {"builtins", "collections", "datetime", "decimal", "fractions", "numpy", "pandas"}
UNNAMED = {classes.name_of(kind): kind for kind in vars(types).values() if isinstance(kind, type)}


class Peer:
    withheld: frozenset[str] = frozenset()  # methods that this end's proxies do not pass on

    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection
        self.services: dict[str, Callable[..., Any]] = {"call": self._call, "contents": contents}
        self._lent: list[Any] = []
        self._handles: dict[int, int] = {}
        self._proxies: dict[int, Any] = {}
        self._exceptions = classes.Exceptions()

    # Each request and reply carries news: what else the other end should know.

    def tell(self) -> Any:
        return None

    def hear(self, news: Any) -> None:
        pass

    def ask(self, service: str, *arguments: Any) -> Any:
        self._send("ask", (service, arguments))
        while True:
            kind, body = self._receive()
            if kind == "value":
                return body
            if kind == "error":
                raise body
            self._serve(*body)

    def serve_forever(self) -> None:
        while True:
            self._serve(*self._receive()[1])

    def perform(self, service: str, arguments: tuple[Any, ...]) -> Any:
        return self.services[service](*arguments)

    def call(
        self, proxy: Any, method: str, arguments: tuple[Any, ...], keywords: dict[str, Any]
    ) -> Any:
        """Call a special method, and repeat here whatever it did to its arguments."""
        given = [*arguments, *keywords.values()]
        packed = [self.dumps(argument) for argument in given]
        error, result, same, changed = self.ask("call", proxy, method, packed, list(keywords))
        for position, value in changed.items():
            values.overwrite(given[position], self.loads(value))
        if error is not None:
            raise error
        return result if same is None else given[same]

    def _call(self, target: Any, method: str, packed: list[bytes], names: list[str]) -> Any:
        if method not in SPECIAL:
            raise AttributeError(method)
        given = [self.loads(argument) for argument in packed]
        before = [self.dumps(argument) for argument in given]
        split = len(given) - len(names)
        keywords = dict(zip(names, given[split:], strict=True))
        error = result = None
        try:
            function = target if method == "__call__" else _bound(target, method)
            result = function(*given[:split], **keywords)
        except MemoryError:
            raise
        except Exception as raised:
            error = raised
        after = [self.dumps(argument) for argument in given]
        changed = {i: value for i, value in enumerate(after) if value != before[i]}
        same = next((i for i, argument in enumerate(given) if argument is result), None)
        return error, result if same is None else None, same, changed

    def _serve(self, service: str, arguments: tuple[Any, ...]) -> None:
        try:
            self._send("value", self.perform(service, arguments))
        except Disconnected:
            raise
        except BaseException as error:
            self._send("error", error)

    def _send(self, kind: str, body: Any) -> None:
        # The body goes first, so that no news is lost if it cannot be written.
        message = self.dumps((kind, self.dumps(body), self.tell()))
        if len(message) > channel.LONGEST:
            raise ValueError("the value is too large to send to a test")
        channel.send(self.connection, message)

    def _receive(self) -> tuple[str, Any]:
        message = channel.receive(self.connection)
        try:
            kind, body, news = self.loads(message)
            self.hear(news)
        except Exception as error:
            raise Disconnected from error
        try:
            return kind, self.loads(body)
        except Exception as error:
            if kind == "ask":
                raise Disconnected from error
            return "error", TypeError("the value is of a kind that cannot be sent to a test")

    def dumps(self, value: Any) -> bytes:
        return values.dumps(value, self.refer)

    def loads(self, message: bytes) -> Any:
        return values.loads(message, self.resolve)

    def refer(self, value: Any) -> list[Any]:
        """Describe an object that does not cross by value."""
        kind = type(value)
        if is_proxy(value):
            return ["yours", handle_of(value)]
        if issubclass(kind, BaseException):
            return ["exception", kind, value.args, self.attributes(value)]
        if issubclass(kind, type) and issubclass(value, BaseException):
            bases = [base for base in value.__bases__ if issubclass(base, BaseException)]
            return ["exception class", classes.name_of(value), bases]
        if issubclass(kind, enum.Enum) and value.name in kind.__members__:
            return ["member", kind, value.name, self._lend(value)]
        return self._lend(value)

    def _lend(self, value: Any) -> list[Any]:
        kind: type = type(value)
        handle = self._handles.setdefault(id(value), len(self._lent))
        if handle == len(self._lent):
            self._lent.append(value)
        own_name = classes.name_of(value) if issubclass(kind, type) else None
        return ["mine", handle, own_name, *_describe(kind)]

    def attributes(self, error: BaseException) -> dict[str, Any]:
        public = {name: value for name, value in vars(error).items() if name[0] != "_"}
        return public | {"_text": str(error)}

    def resolve(self, tag: str, *parts: Any) -> Any:
        if tag == "yours":
            return self._lent[parts[0]]
        if tag == "exception":
            return self._exceptions.instance(*parts)
        if tag == "exception class":
            return self._exceptions.kind(*parts)
        if tag == "member":
            kind, name, lent = parts
            return self.resolve(*lent) if is_proxy(kind) else kind.__members__[name]
        handle, own_name, ancestry, special, compares = parts
        if own_name and (common := _class(own_name)) and self.is_common(common):
            return common
        if handle not in self._proxies:
            names = [tuple(line.split(" ", 1)) for line in ancestry.splitlines()]
            local = next(filter(None, map(_class, names[:-1])), None)
            methods = (SPECIAL - self.withheld) & frozenset(special.split())
            kind = proxy_class(names[0][1].rpartition(".")[2], methods, compares, local)
            self._proxies[handle] = kind(self, handle)
        return self._proxies[handle]

    def is_common(self, kind: type) -> bool:
        """Whether a class means the same in both processes, and is harmless for a test to call."""
        is_data = classes.package_of(classes.name_of(kind)) in COMMON and values.is_data(kind)
        return is_data or kind in (object, types.NoneType, abc.ABC, inspect.Parameter.empty)

    def has_lent(self, value: Any) -> bool:
        return id(value) in self._handles


def _bound(target: Any, method: str) -> Any:
    return functools.partial(getattr(type(target), method), target)


def _class(name: Any) -> type | None:
    found = UNNAMED.get(name) or classes.find(name)
    return found if issubclass(type(found), type) else None


@functools.cache
def _describe(kind: type) -> tuple[str, str, bool]:
    ancestry = "\n".join(" ".join(classes.name_of(base)) for base in kind.__mro__)
    members = {name for base in kind.__mro__ for name, m in vars(base).items() if m is not None}
    compares = kind.__eq__ is not object.__eq__ and "__call__" not in members
    return ancestry, " ".join(sorted(SPECIAL & members)), compares
