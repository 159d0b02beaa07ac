"""Compiles the master's statements once, for every judge that will run them."""

import ast
import copy
import marshal

FILENAME = "<master>"
TYPE = "__type_of__"


class _AskForTypes(ast.NodeTransformer):
    """`type(x)` must give the class of the student's object, not that of its proxy."""

    def visit_Call(self, node: ast.Call) -> ast.Call:
        self.generic_visit(node)
        if isinstance(node.func, ast.Name) and node.func.id == "type" and len(node.args) == 1:
            node.func.id = TYPE
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        self.generic_visit(node)
        if node.attr != "__class__" or not isinstance(node.ctx, ast.Load):
            return node
        return ast.copy_location(ast.Call(ast.Name(TYPE, ast.Load()), [node.value], []), node)


def compiled(statement: ast.stmt) -> bytes:
    node = ast.fix_missing_locations(_AskForTypes().visit(copy.deepcopy(statement)))
    try:
        if isinstance(node, ast.Expr):
            code = compile(ast.Expression(node.value), FILENAME, "eval", optimize=0)
        else:
            code = compile(ast.Module([node], []), FILENAME, "exec", optimize=0)
    except SyntaxError as error:  # such as `await` outside a function
        code = compile(f"raise SyntaxError({error.msg!r})", FILENAME, "exec")
    return marshal.dumps(code)


def hidden_lines(python: str, markers: tuple[str, str]) -> set[int]:
    """Line numbers from each opening marker to its closing one, as nbgrader finds them."""
    hidden, inside = set(), False
    for number, line in enumerate(python.split("\n"), start=1):
        inside = inside or markers[0] in line
        if inside:
            hidden.add(number)
        inside = inside and markers[1] not in line
    return hidden
