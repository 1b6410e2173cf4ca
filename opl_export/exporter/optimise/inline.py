"""Writes small procedures out where they are called.

A call takes about a millisecond, as long as eight assignments, and a procedure's heading takes
room. So a procedure is inlined if it is tiny, or if that makes the program no longer.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from opl_export.exporter.ir.nodes import (
    Assign,
    Block,
    Call,
    Expr,
    If,
    Inlining,
    Loop,
    Named,
    Proc,
    Return,
    Scope,
    Stmt,
    Try,
    Var,
    call_in,
    callees,
    falls_through,
    globals_written,
    mapped,
    reached,
    recursive_among,
    successor,
    walk,
    with_exprs,
)
from opl_export.exporter.optimise.simplify import simplify
from opl_export.language.keywords import STRING
from opl_export.problems import Place

_HEADING = 50  # characters of PROC, REM and ENDP
_LONGEST_INLINED = 110
_ALWAYS_INLINED = 30
_LONGEST_HOT = 600
_LONGEST_JOINED = 3000  # so that many functions do not become one that no module holds
_LONGEST_EXPANDED = 4000  # a longer procedure is seldom an inner loop, and would crowd the cache


def inline(top: Proc) -> None:
    """Simplify each procedure, with its small callees written out in it."""
    procs = reached([top])
    written = globals_written(procs)
    recursive = set(recursive_among(procs))
    sites = Counter(callee for proc in procs for callee in callees(proc.body))
    looped = _bodies_of_loops(procs, sites)
    bodies: dict[Proc, Block | None] = {}
    hot: dict[Proc, Block | None] = {}
    named: list[Named] = []  # the variables that come with what is being written out
    lone: set[Proc] = set()  # the app's own that are not small, but have one call
    room = 0  # for more of those, in the procedure at hand

    def expand(stmt: Stmt) -> Block:
        call = call_in(stmt)
        body = bodies.get(call.proc) if call else None
        if call is None or body is None:
            return [stmt]
        if call.proc in lone:
            nonlocal room
            if (width := _width_of(body)) > room:
                return [stmt]
            room -= width
        return _written_out(stmt, call, body, named)

    def expand_hot(stmt: Stmt) -> Block:
        call = call_in(stmt)
        body = hot.get(call.proc) if call else None
        if call is None or body is None:
            return [stmt]
        return mapped(_written_out(stmt, call, body, named), expand_hot)

    def expand_in_loop(stmt: Stmt) -> Block:
        return mapped([stmt], expand_hot) if isinstance(stmt, Loop) else expand(stmt)

    def expand_all(stmt: Stmt) -> Block:
        return mapped(expand(stmt), expand_hot)

    def visit(proc: Proc) -> None:
        nonlocal room
        bodies[proc] = None
        for callee in callees(proc.body):
            if callee not in bodies:
                visit(callee)
        if proc is not top:
            room = _LONGEST_JOINED - _width_of(proc.body)
            is_huge = _width_of(proc.body) > _LONGEST_EXPANDED
            rule = expand_all if proc in looped else expand_in_loop
            proc.body = mapped(proc.body, rule if hot and not is_huge else expand)
            proc.variables += named
            named.clear()
        simplify(proc, written)
        if proc in recursive or proc.inlining is Inlining.NEVER:
            return
        is_modest = _width_of(proc.body) <= _LONGEST_HOT
        is_alone = sites[proc] == 1 and proc.inlining is not Inlining.IF_SMALL and is_modest
        if proc.inlining is Inlining.ALWAYS or _is_small(proc, sites[proc]):
            bodies[proc] = _without_returns(proc.body, proc.result)
        elif is_alone:
            bodies[proc] = _without_returns(proc.body, proc.result)
            if not proc.is_pythons:
                lone.add(proc)
        elif proc.inlining is Inlining.IN_LOOPS and is_modest:
            hot[proc] = _without_returns(proc.body, proc.result)

    visit(top)


def offer_lone_calls(procs: Sequence[Proc]) -> None:
    """Let a static app's function be written out if it has one caller, which saves loading it.

    Not one with strings or arrays of its own: they would take room for as long as the caller runs.
    """
    for proc in procs:
        own = (var for stmt in proc.body for var in (*stmt.reads, *stmt.writes) if var.local)
        if not (proc.is_library or any(v.kind == STRING or v.size or v.is_aliased for v in own)):
            proc.inlining = Inlining.IF_CALLED_ONCE


def _bodies_of_loops(procs: Sequence[Proc], sites: Counter[Proc]) -> set[Proc]:
    """The app's short procedures whose only call is a loop's own statement, not a branch's."""
    loops = (stmt for proc in procs for stmt in walk(proc.body) if isinstance(stmt, Loop))
    calls = filter(None, (call_in(stmt) for loop in loops for stmt in loop.blocks[0]))
    return {call.proc for call in calls if sites[call.proc] == 1 and not call.proc.is_pythons}


def _width_of(block: Block) -> int:
    return sum(stmt.width for stmt in block)


def _is_small(proc: Proc, sites: int) -> bool:
    width = _width_of(proc.body)
    if proc.is_library:
        return False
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


def _written_out(stmt: Stmt, call: Call, body: Block, named: list[Named]) -> Block:
    proc = call.proc
    copies: dict[Var, Var] = {}

    @cache
    def called(place: Place) -> Place:
        if not place.caller and proc.is_pythons:
            return stmt.place
        caller = called(place.caller) if place.caller else stmt.place
        return Place(place.file, place.line, place.column, place.text, caller)

    def moved(var: Var) -> Var:
        home = own(successor(var))
        return home if isinstance(home, Var) and not var.became else replace(var, became=home)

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
        inner = inner.rebuilt()
        inner.place = called(inner.place)
        return [inner]

    pairs = zip(proc.parameters, call.args, strict=True)
    block: list[Stmt] = [
        Assign(stmt.place, own(parameter), argument) for parameter, argument in pairs
    ]
    block += mapped(body, copied)
    named += [
        Named(v.name, called(v.place), v.type, [*map(moved, v.parts)]) for v in proc.variables
    ]
    return (
        [*block, stmt.rebuilt([stmt.exprs[0], own(proc.result)])]
        if isinstance(stmt, Assign) and proc.result
        else block
    )
