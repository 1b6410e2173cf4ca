"""Warns where a Long is put into a 16-bit place, unless its interval shows that it fits."""

from collections.abc import Container, Iterator, Sequence

from opl_export.exporter.ir.intervals import INT_RANGE, inside
from opl_export.exporter.ir.nodes import Block, Expr, Proc, Stmt, Var, call_in, walk
from opl_export.exporter.optimise.ranges import Facts, Ranges
from opl_export.exporter.optimise.widths import stores
from opl_export.language.keywords import INT, LONG
from opl_export.problems import Place, SourceProblem, SourceProblems

_ADVICE = "annotate the place as Long; or put int() round the value, if it is sure to fit"


def overflow_warnings(
    procs: Sequence[Proc], vouched: Container[tuple[str, int]]
) -> list[SourceProblem]:
    """`vouched` holds the files and lines that are to get none."""

    def is_open(place: Place) -> bool:
        return (place.file, place.line) not in vouched

    suspects = [
        proc
        for proc in procs
        if not proc.is_library
        and any(any(_narrowings(proc, stmt)) and is_open(stmt.place) for stmt in walk(proc.body))
    ]
    if not suspects:
        return []
    ranges = Ranges(procs)
    found = [each for proc in suspects for each in _warnings(proc, ranges) if is_open(each.place)]
    return SourceProblems(found).problems if found else []


def _narrowings(proc: Proc, stmt: Stmt) -> Iterator[tuple[Var, Expr]]:
    return (pair for pair in stores(proc, stmt) if (pair[0].kind, pair[1].kind) == (INT, LONG))


def _warnings(proc: Proc, ranges: Ranges) -> list[SourceProblem]:
    found = []

    def visit(stmt: Stmt, facts: Facts, _: list[Block]) -> Sequence[Stmt]:
        for var, value in _narrowings(proc, stmt):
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
