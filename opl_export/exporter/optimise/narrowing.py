"""Makes a 32-bit variable 16 bits wide, where all that is stored in it is proved to fit."""

from collections.abc import Sequence

from opl_export.exporter.ir.intervals import LIMITS, inside
from opl_export.exporter.ir.nodes import Call, Expr, Item, Proc, mapped, with_exprs
from opl_export.exporter.optimise.ranges import Ranges
from opl_export.language.keywords import INT, LONG


def narrow(procs: Sequence[Proc]) -> None:
    ranges = Ranges(procs)
    written = [var for proc in procs for stmt in proc.body for var in stmt.writes]
    passed = [var for proc in procs for var in (*proc.parameters, proc.result) if var]
    # The support OPL calls an entry with the types that it was given.
    fixed = {var for proc in procs if proc.is_entry for var in (*proc.parameters, proc.result)}
    for var in {*written, *passed} - fixed:
        if var.kind == LONG and not var.size and inside(ranges.of(var), LIMITS[INT]):
            var.kind = INT

    def retyped(expr: Expr) -> Expr:
        if isinstance(expr, Call | Item):
            expr.kind = expr.natural_kind()
        return expr

    for proc in procs:
        proc.body = mapped(proc.body, lambda stmt: [with_exprs(stmt, retyped)])
