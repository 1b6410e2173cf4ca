"""Links the device library, `opl_export.portable`: the methods of `Psion`, and an app's frame."""

from collections.abc import Callable
from types import FunctionType

from opl_export.exporter.frontend.calls import bind, call
from opl_export.exporter.frontend.effects import last_effect, with_callees
from opl_export.exporter.frontend.frame import NONE, Frame, Static, Value, dynamic
from opl_export.exporter.frontend.keywords import TYPES, scalar, variable_of
from opl_export.exporter.frontend.methods import Keywords
from opl_export.exporter.frontend.storage import fit
from opl_export.exporter.ir import operations as ops
from opl_export.exporter.ir.keywords import KeywordCall
from opl_export.exporter.ir.nodes import (
    ZERO,
    Assign,
    Call,
    Const,
    Do,
    Expr,
    Proc,
    Var,
    callees,
    is_op,
    subexpressions,
    walk,
)
from opl_export.exporter.optimise.fold import op
from opl_export.language.keywords import COMMANDS, STRING
from opl_export.portable import Psion, app, beacon, home, trial
from opl_export.portable.dates import Dates

Arguments = Callable[[], tuple[list[Value], Keywords]]


def method(f: Frame, name: str, arguments: Arguments) -> Value:
    function = getattr(Psion, name, None)
    if not isinstance(function, FunctionType):
        raise f.refusal(f"Psion has no method {name}", "see docs/apps.md for those that it has")
    if hasattr(Dates, name):
        raise f.refusal(f"{name}() needs Python's date and time", "use format = 2 in app.toml")
    if function is Psion.trace:
        return _trace(f, arguments)
    args, keywords = arguments()
    return call(f, function, [Static(Psion), *args], keywords)


def _trace(f: Frame, arguments: Arguments) -> Value:
    """The line is worked out only for a log, unless the program could tell."""
    with f.into() as preparing:
        args, keywords = arguments()
        line = fit(f, bind(f, Psion.trace, [Static(Psion), *args], keywords)["line"], TYPES[STRING])
    everything = with_callees(preparing) or preparing
    if any(map(_may_fail, [line.expr, *(e for stmt in walk(everything) for e in stmt.exprs)])):
        kept = Var("line", STRING, capacity=255, is_aliased=True)  # so the optimiser leaves it here
        f.block += [*preparing, Assign(f.place, kept, line.expr)]
        line, preparing = scalar(kept), []
    else:
        needed = last_effect(f, preparing)
        f.block += preparing[:needed]
        del preparing[:needed]
    with f.when(op(ops.NE, variable_of(f, beacon.log), ZERO)):
        f.block += preparing
        f.call(trial.write_log, line)
    return NONE


def _may_fail(expr: Expr) -> bool:
    """As it would in Python. An overflow is the device's own fault, which parity reports."""
    for part in subexpressions(expr):
        if is_op(part, ops.FLOORDIV, ops.MOD, ops.DIVIDE):
            if not isinstance(divisor := part.args[1], Const) or not divisor.value:
                return True
        elif is_op(part, ops.POWER, ops.CHR, ops.TRUNCATE):
            return True
    return False


def link_entry_points(f: Frame) -> None:
    """End the top procedure with what the listing calls by name, such as begin, finish and find$.

    The optimiser must take these calls for real ones, with any arguments. `passes.generate` then
    removes them.
    """
    entries = Proc("entries", f.place, is_library=True)
    unknown = dynamic(TYPES[STRING], Var("", STRING, capacity=255, is_aliased=True))
    with f.into() as body:
        f.call(app.begin)
        for finder in (home.path_of, home.find):
            path = fit(f, f.call(finder, unknown), TYPES[STRING])
            f.emit(Do, KeywordCall(COMMANDS["LOADM"], path.expr))
        f.call(home.fatal, unknown, unknown)
        f.call(app.finish)
    entries.body = body
    for proc in callees(body):
        proc.is_entry = True
    f.emit(Do, Call(entries))
