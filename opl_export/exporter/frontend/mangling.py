"""Gives `__name` inside a class the spelling that Python gives it, `_Class__name`."""

import ast

_SPELLINGS = {ast.Name: "id", ast.Attribute: "attr", ast.arg: "arg"}
_SPELLINGS |= dict.fromkeys(
    (ast.FunctionDef, ast.ExceptHandler, ast.MatchAs, ast.MatchStar), "name"
)


def mangle(node: ast.AST, owner: str = "") -> None:
    def mangled(name: str) -> str:
        is_private = name.startswith("__") and not name.endswith("__")
        return f"_{owner}{name}" if is_private and owner else name

    if (field := _SPELLINGS.get(type(node))) and getattr(node, field):
        setattr(node, field, mangled(getattr(node, field)))
    elif isinstance(node, ast.Global | ast.Nonlocal):
        node.names = [*map(mangled, node.names)]
    for child in ast.iter_child_nodes(node):
        is_member = isinstance(node, ast.ClassDef) and isinstance(child, ast.stmt)
        mangle(child, getattr(node, "name", "").lstrip("_") if is_member else owner)
    if isinstance(node, ast.ClassDef):
        node.name = mangled(node.name)
