"""What the template can usefully load for a homework. Students are given all of it anyway."""

import ast
import re
from collections.abc import Sequence

from autograder.engine.job import Preloads
from autograder.engine.plan import names
from autograder.engine.types import Cell

DATA = re.compile(r"""olslib\.data\(["'](\w+)""")


def preloads(setup: list[ast.stmt], cells: Sequence[Cell], markers: tuple[str, str]) -> Preloads:
    modules = {name for node in setup for name in names.imported(node).values()}
    modules |= {name.rpartition(".")[0] for name in modules}
    data = {name for cell in cells for name in DATA.findall(cell.master_source)}
    has_secrets = any(markers[0] in c.master_source for c in cells if c.role == "setup")
    return {
        "module": sorted(modules),
        "data": sorted(data),
        "theorems": [] if has_secrets else [_theorems(setup)],
    }


def _theorems(setup: list[ast.stmt]) -> str:
    """The statements `name = theorem(...)`. Stating a theorem is slow, and olslib remembers it."""
    known, program = {"theorem"}, []
    for node in setup:
        source = ast.unparse(node)
        found = names.names_in(source)
        if isinstance(node, ast.Assign) and "theorem" in found.reads and found.reads <= known:
            known |= found.binds
            program.append(source)
    return "\n".join(program)
