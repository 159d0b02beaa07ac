"""The names that a theorem declares, and how typed names are matched to them."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from difflib import get_close_matches

from lark import Token, Tree

from ..kernel.errors import IllFormed
from ..kernel.tree import OPEN, Index, Node, Symbol
from .spelling import Spelling, plain, spell

_BUILT_IN = {
    "E": "E expect",
    "var": "var variance",
    "cov": "cov covariance",
    "sd": "sd std",
    "corr": "corr cor",
    "sum": "sum ∑",
    "mean": "mean avg",
    "inv": "inv inverse",
    "tr": "tr trace",
    "transpose": "transpose",
    "sqrt": "sqrt √",
    "abs": "abs",
    "diff": "diff deriv grad",
    "invertible": "invertible",
    "full_rank": "full_rank",
    "symmetric": "symmetric",
    "uncorrelated": "uncorrelated",
}
BUILT_IN = {typed: name for name, ways in _BUILT_IN.items() for typed in ways.split()}
_OPENING = ("(", "[", "{")
_LONGEST_RUN = 24  # of names typed with nothing between them


@dataclass(frozen=True)
class Macro:
    """An abbreviation with arguments. Its body is read afresh at each use."""

    name: str
    parameters: tuple[str, ...]
    body: Tree
    scope: Scope


@dataclass
class Scope:
    values: dict[Spelling, Node] = field(default_factory=dict)
    functions: dict[str, Macro | None] = field(default_factory=dict)
    indices: dict[str, Index] = field(default_factory=dict)
    traced_size: str = ""  # the size to give I in tr(I), where nothing else settles it

    def copy(self) -> Scope:
        return Scope(dict(self.values), dict(self.functions), dict(self.indices))

    @property
    def symbols(self) -> list[Symbol]:
        return [node.symbol for node in self.values.values() if node.symbol]

    @property
    def sizes(self) -> list[str]:
        return [symbol.name for symbol in self.symbols if symbol.is_size]

    def claim(self, name: str) -> None:
        """Refuse a name that already means something."""
        taken = name in self.functions or name in BUILT_IN or name in self.indices or name == "I"
        if taken or spell(name) in self.values:
            raise IllFormed(f"The name {name} is already in use. Choose another.")

    def declare(self, symbol: Symbol) -> None:
        self.claim(symbol.name)
        index = self.first_index(symbol.over) if symbol.over else None
        node = Node("symbol", (), symbol.shape, symbol.name, symbol=symbol, index=index)
        self.values[spell(symbol.name)] = node

    def declare_size(self, name: str) -> None:
        known = self.values.get(spell(name))
        if name != "1" and not (known and known.symbol and known.symbol.is_size):
            self.declare(Symbol(name, is_size=True))

    def first_index(self, over: str) -> Index:
        return next(index for index in self.indices.values() if index.over == over)

    def subscripted(self, name: str) -> tuple[str, Index | None]:
        """Split `X_i` into its stem and its index."""
        stem, _, letter = name.rpartition("_")
        return (stem, self.indices[letter]) if stem and letter in self.indices else (name, None)

    def lookup(self, name: str) -> tuple[Node, Index | None] | None:
        """The value that a name stands for, and the index typed with it."""
        stem, index = self.subscripted(name)
        if node := self._value(stem):
            return node, index
        node = self._value(name[:-1]) if name[-1] in self.indices and name[:-1] else None
        return (node, self.indices[name[-1]]) if node and node.free else None

    def _value(self, name: str) -> Node | None:
        spelling = spell(name)
        if spelling in self.values:
            return self.values[spelling]
        if name == "I":
            return Node("identity", shape=(OPEN, OPEN))
        size = self.values.get(spell(name[2:])) if name.startswith("I_") else None
        if size and size.symbol and size.symbol.is_size:
            return Node("identity", shape=(size.name, size.name), name=size.name)
        if spelling.accent == "bar" or name.endswith("bar"):
            averaged = self.values.get(spell(name.replace("bar", "")))
            if averaged and len(averaged.free) == 1:
                return Node("mean", (averaged,), averaged.shape, index=next(iter(averaged.free)))
        return None

    def function(self, name: str) -> str | None:
        """The standard spelling of a function's name. A sum keeps its index: `sum_j`."""
        if name in self.functions:
            return name
        if self.lookup(name):
            return None
        stem, index = self.subscripted(name)
        standard = BUILT_IN.get(stem) or BUILT_IN.get(stem.lower())
        standard = standard or {"Sigma": "sum", "V": "var"}.get(stem)
        if index:
            return f"{standard}_{index.letter}" if standard in ("sum", "mean") else None
        return standard

    def split(self, token: Token, after: str) -> list[Token]:
        name = plain(token)
        function = self.function(name) or ""
        # `sum(a)^2` squares a sum, but `Σ(a)^2` and `sum (a)^2` sum squares, as in print.
        if function.partition("_")[0] == "sum" and (
            token[0] in "Σ∑" or not after.startswith(_OPENING)
        ):
            return [Token.new_borrow_pos("SIGMA", function, token)]
        pieces = self._pieces(name, after.lstrip().startswith(_OPENING), {})
        if pieces is None:
            raise IllFormed(self._unknown(name), token.start_pos)
        return [Token.new_borrow_pos(kind, text, token) for kind, text in pieces]

    def _pieces(
        self, name: str, bracket: bool, seen: dict[str, list[tuple[str, str]] | None]
    ) -> list[tuple[str, str]] | None:
        if bracket and (function := self.function(name)):
            return [("FUNCTION", function)]
        if self.lookup(name):
            return [("NAME", name)]
        if name not in seen and len(name) <= _LONGEST_RUN:
            seen[name] = None
            for cut in range(len(name) - 1, 0, -1):
                head, tail = name[:cut], name[cut:]
                if self.lookup(head) and (rest := self._pieces(tail, bracket, seen)):
                    seen[name] = [("NAME", head), *rest]
                    break
        return seen.get(name)

    def _unknown(self, name: str) -> str:
        if self.function(name):
            return f"{name} needs brackets around what it applies to: {name}(...)."
        names = [_typed(node) for node in self.values.values()]
        choices = {choice.lower(): choice for choice in [*_BUILT_IN, *self.functions, *names]}
        close = get_close_matches(name.lower(), choices, n=1, cutoff=0.67)
        hint = f"Did you mean {choices[close[0]]}?" if close else f"Use {', '.join(names)}."
        return f"{name} is not a name in this theorem. {hint}"

    def binding(self, names: tuple[str, ...], values: list[Node]) -> Scope:
        bound = {spell(name): value for name, value in zip(names, values, strict=True)}
        return replace(self, values=self.values | bound)


def _typed(node: Node) -> str:
    return "_".join([node.name, *sorted(index.letter for index in node.free)])
