"""Work on the whole program: inlining, and dropping what no procedure needs."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from opl_export.exporter.ir.nodes import (
    Assign,
    Block,
    Call,
    Const,
    Do,
    Expr,
    If,
    Loop,
    Proc,
    Return,
    Scope,
    Stmt,
    Try,
    Var,
    callees,
    falls_through,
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

_HEADING = 50  # characters of PROC, REM and ENDP
_LONGEST_INLINED = 110
_ALWAYS_INLINED = 30


def _call_in(stmt: Stmt) -> Call | None:
    if stmt.blocks or not stmt.calls:
        return None
    return stmt.value if isinstance(stmt.value, Call) else None


def inline(top: Proc) -> None:
    """Simplify each procedure, with its small callees written out in it."""
    procs = reached([top])
    written = globals_written(procs)
    sites = Counter(callee for proc in procs for callee in callees(proc.body))
    bodies: dict[Proc, Block | None] = {}

    def expand(stmt: Stmt) -> Block:
        call = _call_in(stmt)
        body = bodies.get(call.proc) if call else None
        return [stmt] if call is None or body is None else _written_out(stmt, call, body)

    def visit(proc: Proc) -> None:
        bodies[proc] = None
        for callee in callees(proc.body):
            if callee not in bodies:
                visit(callee)
        if proc is not top:
            proc.body = mapped(proc.body, expand)
        simplify(proc, written)
        if _is_small(proc, sites[proc]) and proc not in reached(callees(proc.body)):
            bodies[proc] = _without_returns(proc.body, proc.result)

    visit(top)


def _is_small(proc: Proc, sites: int) -> bool:
    width = sum(stmt.width for stmt in proc.body)
    if width > _LONGEST_INLINED or (
        sites > 1 and any(isinstance(s, Loop | Scope | Try) for s in walk(proc.body))
    ):
        return False
    if any(var.local and (var.size or var.is_aliased) for s in proc.body for var in s.reads):
        return False
    saved = 10 + 7 * len(proc.parameters)
    return width <= _ALWAYS_INLINED or sites * (width - saved) <= width + _HEADING


def _without_returns(block: Block, result: Var | None) -> Block | None:
    """The block with its result assigned, if each return can be made the end of a branch."""
    for at, stmt in enumerate(block):
        if isinstance(stmt, Return):
            giving = [Assign(stmt.place, result, stmt.value)] if result and stmt.exprs else []
            return [*block[:at], *giving]
        if any(isinstance(inner, Return) for inner in walk([stmt])):
            rest = block[at + 1 :]
            if not isinstance(stmt, If) or (rest and all(map(falls_through, stmt.blocks))):
                return None
            ways = [[*inner, *rest] if falls_through(inner) else inner for inner in stmt.blocks]
            then, otherwise = (_without_returns(way, result) for way in ways)
            if then is None or otherwise is None:
                return None
            return [*block[:at], stmt.rebuilt(blocks=[then, otherwise])]
    return block


def _written_out(stmt: Stmt, call: Call, body: Block) -> Block:
    proc = call.proc
    copies: dict[Var, Var] = {}

    def own(expr: Expr) -> Expr:
        if not (isinstance(expr, Var) and expr.local):
            return expr
        if expr not in copies:
            copies[expr] = replace(expr, name="" if expr is proc.result else expr.name)
        return copies[expr]

    def copied(inner: Stmt) -> Block:
        inner = with_exprs(inner, own)
        if isinstance(inner, Assign):
            inner = inner.rebuilt([own(inner.target), inner.value])
        return [inner.rebuilt()]

    pairs = zip(proc.parameters, call.args, strict=True)
    block: list[Stmt] = [
        Assign(stmt.place, own(parameter), argument) for parameter, argument in pairs
    ]
    block += mapped(body, copied)
    return (
        [*block, stmt.rebuilt([stmt.exprs[0], own(proc.result)])]
        if isinstance(stmt, Assign) and proc.result
        else block
    )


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
        if isinstance(stmt, Assign) and stmt.cell not in read:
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
        if not read.issuperset(proc.parameters):
            kept[proc] = [parameter in read for parameter in proc.parameters]
            proc.parameters = [parameter for parameter in proc.parameters if parameter in read]
        taken.update(
            c.proc for s in walk(proc.body) if (c := _call_in(s)) and not isinstance(s, Do)
        )

    def shorter(stmt: Stmt) -> Block:
        if (call := _call_in(stmt)) and call.proc in kept:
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
                if var.kind == STRING and not var.size and not var.is_aliased:
                    given[var].add(value)
    constants: dict[Expr, Expr] = {
        var: value
        for var, (value, *others) in given.items()
        if not others and isinstance(value, Const) and value.width <= 16
    }

    def spread(expr: Expr) -> Expr:
        return constants.get(expr, expr) if isinstance(expr, Var) else folded(expr)

    changed = {p for p in procs if any(v in constants for stmt in p.body for v in stmt.reads)}
    for proc in changed:
        proc.body = mapped(proc.body, lambda stmt: [with_exprs(stmt, spread)])
    return changed
