"""Makes a variable without an annotation 32 bits wide if it is ever given a Long.

That can widen what is worked out from it, in any procedure, so it runs to a fixed point.
"""

from collections.abc import Iterator, Sequence

from opl_export.exporter.ir.nodes import Apply, Assign, Expr, Proc, Return, Stmt, Var, call_in, walk
from opl_export.language.keywords import INT, LONG


def stores(proc: Proc, stmt: Stmt) -> Iterator[tuple[Var, Expr]]:
    """Each variable, array, parameter or result to which a statement gives a value."""
    if call := call_in(stmt):
        yield from zip(call.proc.parameters, call.args, strict=True)
    if isinstance(stmt, Assign):
        yield stmt.cell, stmt.value
    elif isinstance(stmt, Return) and stmt.exprs and proc.result:
        yield proc.result, stmt.value


def settle_widths(procs: Sequence[Proc]) -> None:
    statements = [(proc, stmt) for proc in procs for stmt in walk(proc.body)]
    widened: set[object] | None = None
    while widened is None or widened:
        changed, widened = widened, set()
        for proc, stmt in statements:
            if changed is None or not changed.isdisjoint((*stmt.head_reads, *stmt.calls)):
                for expr in stmt.exprs:
                    _refresh(expr)
                for var, value in stores(proc, stmt):
                    if var.may_widen and var.kind == INT and value.kind == LONG:
                        var.kind = LONG
                        widened |= {var, proc} if var is proc.result else {var}


def _refresh(expr: Expr) -> None:
    if isinstance(expr, Apply):
        for arg in expr.args:
            _refresh(arg)
        expr.kind = max(expr.kind, expr.natural_kind())
