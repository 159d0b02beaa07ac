"""Spots a test that changes or watches its own process, in order to test the code in it.

Such a test must run beside the student's code. Trying it on the master's answer would not show
this: a test that bans `np.mean`, or expects nothing to be printed, passes whatever another process
does.
"""

import ast
import builtins
import re

from autograder.engine.plan import names

# Libraries whose state belongs to a process, or that look inside one.
LIBRARIES = {"__main__", "builtins", "gc", "inspect", "logging", "matplotlib", "mock", "os"}
LIBRARIES |= {"pathlib", "pylab", "signal", "sys", "tempfile", "tracemalloc", "warnings"}
TOOLS = re.compile(
    r"patch|MonkeyPatch|redirect_std\w+|capture_output|\w*[wW]arn(s\w*|ings)|assert\w*Logs"
    r"|\w*shares?_memory|errstate|seterr|get_ipython|__builtins__"
)
FILE_MODES = re.compile(r"[rbt]*[wax+][bt+]*")


def intrudes(statement: ast.stmt, libraries: dict[str, str], theirs: set[str]) -> bool:
    """`theirs` are the names that the master's answers depend on."""
    altered = names.changes_in_place(statement) & (theirs | libraries.keys())
    rebound = names.names_in(ast.unparse(statement)).binds & theirs & vars(builtins).keys()
    nodes = ast.walk(statement)
    return bool(altered or rebound) or any(_intrudes(node, libraries, theirs) for node in nodes)


def _intrudes(node: ast.AST, libraries: dict[str, str], theirs: set[str]) -> bool:
    match node:
        case ast.Name(id=name, ctx=ast.Del()):
            return name in theirs
        case ast.Name(id=name):
            parts = libraries.get(name, "").split(".")
            return parts[0] in LIBRARIES or any(map(TOOLS.fullmatch, [name, *parts]))
        case ast.Attribute(attr=name):
            return bool(TOOLS.fullmatch(name))
        case ast.Call(func=ast.Name(id="open"), args=[_, ast.Constant(value=str(mode)), *_]):
            return bool(FILE_MODES.fullmatch(mode))
    return False
