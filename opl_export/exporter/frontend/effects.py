"""For what is worked out only for its effects: the line of a trace, and an error's message."""

import ast
from collections.abc import Sequence

from opl_export.exporter.frontend.frame import Frame, Local, Static
from opl_export.exporter.ir.nodes import Proc, Raise, Stmt, callees, reached, walk
from opl_export.exporter.ir.types import Column

_CONDITIONAL = (ast.IfExp, ast.BoolOp, ast.ListComp, ast.GeneratorExp, ast.Lambda)


def with_callees(block: Sequence[Stmt]) -> list[Stmt] | None:
    """All that a block may run. None if it calls a function that is still being lowered."""
    procs = reached(callees(block))
    if any(proc.body == () for proc in procs):
        return None
    return [*block, *(stmt for proc in procs for stmt in proc.body)]


def last_effect(f: Frame, block: Sequence[Stmt]) -> int:
    """The number of statements after which the rest only fills temporaries."""
    return next((at for at in range(len(block), 0, -1) if _has_effect(f, block[at - 1])), 0)


def _has_effect(f: Frame, statement: Stmt) -> bool:
    """Whether it may raise an error, or change anything but temporaries."""
    everything = with_callees([statement])
    if everything is None:
        return True
    of_opl = {var for var, _ in f.program.variables.values()}
    for cell in (cell for stmt in everything for cell in stmt.writes):
        local = f.names.find(cell.name)
        is_named = isinstance(local, Local) and cell in local.variables
        if is_named or isinstance(cell, Column) or cell in of_opl:
            return True
    if any(isinstance(stmt, Raise) for stmt in walk(everything)):
        return True
    return any(not isinstance(called, Proc) for stmt in everything for called in stmt.calls)


def for_effects(f: Frame, node: ast.expr) -> None:
    """Its value may be one that the device cannot make, such as the text of a float."""
    with f.into() as work:
        value = f.attempt(lambda: f.value(node))
    if value:
        f.block += work[: last_effect(f, work)]
    elif not _may_call_program(f, node):
        return
    elif isinstance(node, _CONDITIONAL) or _is_call_of_program(f, node):
        f.value(node)  # to be refused
    else:
        for part in ast.iter_child_nodes(node):
            inner = part.value if isinstance(part, ast.keyword) else part
            if isinstance(inner, ast.expr):
                for_effects(f, inner)


def _may_call_program(f: Frame, node: ast.expr) -> bool:
    parts = ast.walk(node)
    return any(isinstance(part, ast.NamedExpr) or _is_call_of_program(f, part) for part in parts)


def _is_call_of_program(f: Frame, node: ast.AST) -> bool:
    """Rather than of a function of Python's, or a method of a string."""
    if not isinstance(node, ast.Call):
        return False
    if isinstance(node.func, ast.Attribute):
        return not hasattr(str, node.func.attr)
    with f.into():
        function = f.attempt(lambda: f.value(node.func))
    if not isinstance(function, Static):
        return True
    return getattr(function.value, "__module__", "builtins") != "builtins"
