"""Whether a student's functions might keep what a hidden test gives them.

If so, a later cell could print it, and the outputs are taken from a second run without hidden
tests. A needless yes costs only time.
"""

import ast
import re
from collections.abc import Iterator

from autograder.engine.plan import names
from autograder.engine.plan.names import DEFINITIONS, FUNCTIONS, IMPORTS

# Ways to reach a file, or state that the code does not name.
INDIRECT = re.compile(
    r"\b(exec|eval|open|globals|vars|[gs]etattr|__\w+__|get_ipython|global|nonlocal|class|yield"
    r"|sys|os|io|gc|builtins|logging|pathlib|pickle|shelve|sqlite3|subprocess|ctypes|inspect|mock"
    r"|threading|asyncio|multiprocessing|concurrent|signal|tempfile"
    r"|functools|operator|importlib|save(?!fig)\w*|tofile|to_(csv|json|pickle)|copyto|set_option)\b"
)
COMMENTS = re.compile(r"^\s*#.*$", re.MULTILINE)


def may_remember(sources: list[str]) -> bool:
    """`sources` are the student's own cells."""
    trees = []
    for source in sources:
        python = names.as_python(source)
        if INDIRECT.search(COMMENTS.sub("", python)):
            return True
        trees.append(ast.parse(python))
    statements = [statement for tree in trees for statement in tree.body]
    variables = set().union(*map(_variables, statements))
    return any(_keeps(node, variables) for tree in trees for node in _outside_functions(tree))


def _variables(statement: ast.stmt) -> set[str]:
    if isinstance(statement, DEFINITIONS + IMPORTS):
        return set()
    if isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Constant):
        return set()
    nodes = _outside_functions(statement)
    return {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}


def _outside_functions(node: ast.AST) -> Iterator[ast.AST]:
    """Every node, without going into any function."""
    pending = [node]
    while pending:
        yield (node := pending.pop())
        if not isinstance(node, FUNCTIONS):
            pending += ast.iter_child_nodes(node)


def _keeps(node: ast.AST, variables: set[str]) -> bool:
    if isinstance(node, ast.Assign):  # `f = seen.append`
        return isinstance(node.value, ast.Attribute) and node.value.attr in names.MUTATORS
    if not isinstance(node, FUNCTIONS):
        return False
    body = list(ast.walk(node))
    if getattr(node, "decorator_list", []) or _keeps_in_default(node.args, body, variables):
        return True
    if {n.id for n in body if isinstance(n, ast.Name)} & (variables - _locals(body)):
        return True
    return any(_alters_outside(list(ast.walk(n))) for n in body if isinstance(n, FUNCTIONS))


def _keeps_in_default(arguments: ast.arguments, body: list[ast.AST], variables: set[str]) -> bool:
    """A default outlives the call. Given data are safe there, if the function changes nothing."""
    defaults = [*arguments.defaults, *filter(None, arguments.kw_defaults)]
    kept = [default for default in defaults if not _is_constant(default)]
    if not kept:
        return False
    given = all(isinstance(default, ast.Name) and default.id not in variables for default in kept)
    return not given or any(target for node in body for target in names.altered(node))


def _locals(body: list[ast.AST]) -> set[str]:
    stored = {n.id for n in body if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    return stored | {n.arg for n in body if isinstance(n, ast.arg)}


def _alters_outside(body: list[ast.AST]) -> bool:
    own = _locals(body)
    # `notes = np.random` makes a local name for something that outlives the call.
    aliases = {
        names.root(target)
        for n in body
        if isinstance(n, ast.Assign) and names.root(n.value) not in own | {""}
        for target in n.targets
    }
    changed = {names.root(target) for n in body for target in names.altered(n)}
    return bool(changed - (own - aliases))


def _is_constant(node: ast.expr) -> bool:
    return isinstance(node.operand if isinstance(node, ast.UnaryOp) else node, ast.Constant)
