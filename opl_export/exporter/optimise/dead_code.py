"""Drops what the whole program never needs: variables, parameters, results and procedures.

Each of these can make more of them dead, or a procedure simpler, so it runs to a fixed point.
"""

from collections import defaultdict
from collections.abc import Sequence

from opl_export.exporter.ir.nodes import (
    Assign,
    Block,
    Const,
    Do,
    Expr,
    Proc,
    Return,
    Stmt,
    Var,
    call_in,
    callees,
    globals_written,
    mapped,
    reached,
    walk,
    with_exprs,
)
from opl_export.exporter.optimise.fold import folded
from opl_export.exporter.optimise.simplify import discarded, simplify
from opl_export.exporter.optimise.widths import stores
from opl_export.language.keywords import STRING


def eliminate_dead_code(top: Proc, final: bool = False) -> list[Proc]:
    """Gives the procedures that are left."""
    dirty = set(procs := reached([top]))
    while dirty:
        written = globals_written(procs)
        for proc in procs:
            if proc in dirty:
                simplify(proc, written, final)
        procs = reached([top])
        dirty = _drop_unread(procs)
        if not final:
            dirty |= _drop_from_calls(procs) | _spread_strings(procs)
    return procs


def _drop_unread(procs: Sequence[Proc]) -> set[Proc]:
    read = {var for proc in procs for stmt in proc.body for var in stmt.reads}

    def kept(stmt: Stmt) -> Block:
        if isinstance(stmt, Assign) and stmt.cell not in read and not stmt.cell.is_kept:
            return [stmt] if (rest := discarded(stmt)) is None else rest
        return [stmt]

    changed = set()
    for proc in procs:
        is_wasteful = any(var not in read for stmt in proc.body for var in stmt.writes)
        if is_wasteful and (body := mapped(proc.body, kept)) != proc.body:
            proc.body = body
            changed.add(proc)
    return changed


def _drop_from_calls(procs: Sequence[Proc]) -> set[Proc]:
    """Parameters that are never read, and results that are never taken."""
    kept: dict[Proc, list[bool]] = {}
    taken: set[Proc] = set()
    for proc in procs:
        read = {var for stmt in proc.body for var in stmt.reads}
        read.update(parameter for parameter in proc.parameters if parameter.is_kept)
        if not read.issuperset(proc.parameters):
            kept[proc] = [parameter in read for parameter in proc.parameters]
            proc.parameters = [parameter for parameter in proc.parameters if parameter in read]
        taken.update(c.proc for s in walk(proc.body) if (c := call_in(s)) and not isinstance(s, Do))

    def shorter(stmt: Stmt) -> Block:
        if (call := call_in(stmt)) and call.proc in kept:
            args = (arg for arg, keep in zip(call.args, kept[call.proc], strict=True) if keep)
            return [stmt.rebuilt([*stmt.exprs[:-1], call.with_args(args)])]
        return [stmt]

    changed = set()
    for proc in procs:
        if not kept.keys().isdisjoint(callees(proc.body)):
            proc.body = mapped(proc.body, shorter)
            changed.add(proc)
        if proc.result and proc not in taken:
            proc.result = None
            proc.body = mapped(
                proc.body, lambda s: [Return(s.place) if isinstance(s, Return) else s]
            )
            changed.add(proc)
    return changed


def _spread_strings(procs: Sequence[Proc]) -> set[Proc]:
    """A parameter or global that is only ever given one short string is that string."""
    given: dict[Var, set[Expr]] = defaultdict(set)
    for proc in procs:
        for stmt in walk(proc.body):
            for var, value in stores(proc, stmt):
                if var.kind == STRING and not (var.size or var.is_aliased or var.is_kept):
                    given[var].add(value)
    constants: dict[Expr, Expr] = {
        var: value
        for var, (value, *others) in given.items()
        if not others and isinstance(value, Const) and value.width <= 16
    }

    for var in given:
        var.became = constants.get(var, var.became)

    def spread(expr: Expr) -> Expr:
        return constants.get(expr, expr) if isinstance(expr, Var) else folded(expr)

    changed = {p for p in procs if any(v in constants for stmt in p.body for v in stmt.reads)}
    for proc in changed:
        proc.body = mapped(proc.body, lambda stmt: [with_exprs(stmt, spread)])
    return changed
