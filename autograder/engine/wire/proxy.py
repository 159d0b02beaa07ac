"""A stand-in for an object that lives in the other process."""

import enum
import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from autograder.engine.wire.peer import Peer


def _dunders(names: str) -> frozenset[str]:
    return frozenset(f"__{name}__" for name in names.split())


def _binary(names: str) -> frozenset[str]:
    return frozenset(f"__{form}{name}__" for name in names.split() for form in ("", "r", "i"))


# With these an object could pass `abs(answer - expected) < 1e-9` whatever is expected. The judge
# uses one only if the master defines it too.
OPERATORS = _binary("add sub truediv floordiv mod divmod and or xor lshift rshift")
OPERATORS |= _dunders("lt le gt ge contains")
SPECIAL = OPERATORS | _binary("mul matmul pow")
SPECIAL |= _dunders(
    "call len iter next reversed getitem setitem delitem enter exit array bool int float complex "
    "index round abs neg pos invert str repr format dir instancecheck subclasscheck"
)


class Proxy:
    """Attributes, calls and the special methods above are passed on. `==` never is."""

    __slots__ = ("_peer", "_handle", "__weakref__")
    _local: type | None  # the nearest class of the object's that this process also has
    _compares: bool  # whether the object's class defines `==`

    def __init__(self, peer: "Peer", handle: int) -> None:
        object.__setattr__(self, "_peer", peer)
        object.__setattr__(self, "_handle", handle)

    def __getattribute__(self, name: str) -> Any:
        if name == "__class__":
            return type(self)._local or type(self)
        if name in ("__probe__", "__deepcopy__", "__array__"):
            return object.__getattribute__(self, name)
        # numpy would follow a memory address given to it under one of these names.
        if name.startswith("__array") or name in peer_of(self).withheld:
            raise AttributeError(name)
        return peer_of(self).ask("getattr", self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        peer_of(self).ask("setattr", self, name, value)

    def __delattr__(self, name: str) -> None:
        peer_of(self).ask("delattr", self, name)

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        return peer_of(self).ask("copy", self)

    def __probe__(self, *arguments: Any, **options: Any) -> Any:
        return peer_of(self).ask("probe", self, arguments, options)

    def __eq__(self, other: object) -> bool:
        """Objects with an `==` of their own are equal when they hold equal data."""
        if self is other or not type(self)._compares:
            return self is other
        mine = peer_of(self).ask("contents", self)
        if mine is self:  # it keeps its data out of sight
            return False
        theirs = peer_of(other).ask("contents", other) if is_proxy(other) else contents(other)
        return bool(mine == theirs)

    def __hash__(self) -> int:
        return 0 if type(self)._compares else handle_of(self)


def is_proxy(value: object) -> bool:
    return issubclass(type(value), Proxy)


def peer_of(proxy: object) -> "Peer":
    return object.__getattribute__(proxy, "_peer")


def handle_of(proxy: object) -> int:
    return object.__getattribute__(proxy, "_handle")


def contents(value: Any) -> Any:
    """What `==` compares: the items of a container, or else a class's name and the attributes."""
    if isinstance(value, enum.Enum) and isinstance(value, int | str):
        return value.value
    for base in (list, tuple, dict, set, frozenset):
        if isinstance(value, base):
            return base(value)
    state = object.__getstate__(value)
    return (
        value
        if state is None and type(value).__module__ != "__main__"
        else {
            "class": type(value).__name__,
            "state": state,
        }
    )


@functools.cache
def proxy_class(name: str, special: frozenset[str], compares: bool, local: type | None) -> type:
    """A kind of proxy with just the special methods that the object has."""
    methods = {method: _forward(method) for method in special}
    return type(name, (Proxy,), {"__slots__": (), "_local": local, "_compares": compares} | methods)


def _forward(name: str) -> Callable[..., Any]:
    def method(self: Proxy, /, *arguments: Any, **keywords: Any) -> Any:
        return peer_of(self).call(self, name, arguments, keywords)

    return method
