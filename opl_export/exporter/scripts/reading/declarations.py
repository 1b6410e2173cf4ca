"""A function under `@opl_procedure`, as the static front end takes it."""

import ast
from collections.abc import Callable
from copy import deepcopy

from opl_export.exporter.scripts.entities import Unsupported
from opl_export.portable import opl_procedure

_TYPES = {"int": int, "Long": int, "float": float, "str": str, "None": None}


def declaration_of(node: ast.FunctionDef) -> Callable[..., object]:
    hints = [*(each.annotation for each in node.args.args), node.returns]
    is_plain = ast.unparse(node.args) == ", ".join(map(ast.unparse, node.args.args))
    if not is_plain or not all(hint and ast.unparse(hint) in _TYPES for hint in hints):
        advice = "annotate each parameter and the result as int, float or str, with no defaults"
        raise Unsupported("this declaration of an OPL procedure lacks its types", advice, node)
    head = deepcopy(node)
    head.decorator_list, head.body = [], [ast.Pass()]
    names: dict[str, Callable[..., object]] = {}
    module = ast.fix_missing_locations(ast.Module([head], []))
    exec(compile(module, "<declaration>", "exec"), dict(_TYPES), names)
    return opl_procedure(names[node.name])
