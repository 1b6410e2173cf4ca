"""Warns where a Long is put into a 16-bit place, unless its interval shows that it fits."""

from collections.abc import Container, Iterator, Sequence

from opl_export.exporter.ir import operations as ops
from opl_export.exporter.ir.intervals import INT_RANGE, inside
from opl_export.exporter.ir.nodes import (
    Block,
    Call,
    Expr,
    Item,
    NativeCall,
    Op,
    Proc,
    Stmt,
    Var,
    call_in,
    walk,
)
from opl_export.exporter.optimise.ranges import Facts, Ranges
from opl_export.exporter.optimise.widths import stores
from opl_export.language.keywords import INT, LONG
from opl_export.problems import SourceProblem, SourceProblems

_ADVICE = "annotate the place as Long; or put int() round the value, if it is sure to fit"


def overflow_warnings(
    procs: Sequence[Proc], vouched: Container[tuple[str, int]]
) -> list[SourceProblem]:
    """`vouched` holds the files and lines that are to get none."""
    longs = _Longs(procs, vouched)
    suspects = [p for p in procs if any(any(longs.narrowed(p, stmt)) for stmt in walk(p.body))]
    if not suspects:
        return []
    ranges = Ranges(procs)
    found = [warning for proc in suspects for warning in _warnings(proc, longs, ranges)]
    return SourceProblems(found).problems if found else []


class _Longs:
    """Those of the author's making. Any number from an OnDisk table takes 32 bits too."""

    def __init__(self, procs: Sequence[Proc], vouched: Container[tuple[str, int]]) -> None:
        self._vouched = vouched
        given = [pair for proc in procs for stmt in walk(proc.body) for pair in stores(proc, stmt)]
        widened = [(var, value) for var, value in given if var.kind == LONG and var.may_widen]
        self._innocent = {var for var, _ in widened if not var.initial}
        while more := {var for var, new in widened if var in self._innocent and self._is_long(new)}:
            self._innocent -= more

    def _is_long(self, expr: Expr) -> bool:
        if expr.kind != LONG or isinstance(expr, NativeCall):
            return False
        if isinstance(expr, Op) and expr.operation is not ops.LONG:
            return any(map(self._is_long, expr.args))
        holder = expr.proc.result if isinstance(expr, Call) else expr
        return (expr.array if isinstance(expr, Item) else holder) not in self._innocent

    def narrowed(self, proc: Proc, stmt: Stmt) -> Iterator[tuple[Var, Expr]]:
        if not proc.is_library and (stmt.place.file, stmt.place.line) not in self._vouched:
            for var, value in stores(proc, stmt):
                if var.kind == INT and self._is_long(value):
                    yield var, value


def _warnings(proc: Proc, longs: _Longs, ranges: Ranges) -> list[SourceProblem]:
    found = []

    def visit(stmt: Stmt, facts: Facts, _: list[Block]) -> Sequence[Stmt]:
        for var, value in longs.narrowed(proc, stmt):
            if not inside(ranges.interval(value, facts), (INT_RANGE[0], INT_RANGE[-1])):
                cause = f"warning: a Long is put into {_described(var, proc, stmt)}, of 16 bits"
                found.append(SourceProblem(stmt.place, f"{cause}, and may overflow", _ADVICE))
        return ()

    ranges.flow(proc.body, {}, visit)
    return found


def _described(var: Var, proc: Proc, stmt: Stmt) -> str:
    if (call := call_in(stmt)) and var in call.proc.parameters:
        return f"{var.name} of {call.proc.name}()"
    return f"the result of {proc.name}()" if var is proc.result else var.name or "an int"
