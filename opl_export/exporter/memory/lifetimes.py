"""Makes static slots behave like Python's heap.

When a slot is allocated again, each variable that can lead to it dangles, and must be assigned
before it is used. Where one is not, the cheapest repair that works is taken: a copy; else an arena
in place of the slot; and then, if a variable holds on to a slot of an arena, the arena watches it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from opl_export.exporter.ir.nodes import (
    JUMPS,
    Again,
    Assign,
    Block,
    Const,
    If,
    Jump,
    Label,
    Leave,
    Loop,
    Proc,
    Scope,
    Stmt,
    Try,
    Var,
    call_in,
    callees,
    gathered,
    reached,
    recursive_among,
    walk,
)
from opl_export.exporter.ir.objects import Allocate, AssignObject, Load, Site, Transfer
from opl_export.exporter.ir.types import Column, ListType, Pool
from opl_export.exporter.memory.points_to import (
    Dangling,
    Flow,
    Invalidation,
    Path,
    PointsTo,
    flows_of,
    path_order,
)
from opl_export.problems import SourceProblem, refuse

State = dict[Var, Dangling]


class StaleUse(NamedTuple):
    proc: Proc
    stmt: Stmt
    var: Var
    stale: Dangling


def check_lifetimes(procs: Sequence[Proc]) -> None:
    recursive = recursive_among(procs)
    refusals = list(_recursive_making(recursive))
    _keep_old_values_whole(procs)
    repairs = _Repairs([flow for proc in procs for flow in flows_of(proc)], recursive)
    while True:
        points_to = PointsTo(repairs.flows, repairs.watched)
        invalidations = gathered(procs, points_to.invalidations_in)
        stale_uses = [
            use for proc in procs for use in _Search(points_to, invalidations, proc).stale_uses
        ]
        if refusals or not stale_uses:
            break
        repairs.apply(points_to, stale_uses)
    repairs.finish(points_to)
    for stmt in (stmt for proc in procs for stmt in walk(proc.body)):
        if isinstance(stmt, Assign) and isinstance(stmt.target, Load):
            refusals += _changing_constants(stmt, points_to.paths(stmt.target.args[0]))
    refuse(refusals)


class _Repairs:
    def __init__(self, flows: list[Flow], recursive: list[Proc]) -> None:
        self.flows, self._recursive = flows, recursive
        self.watched: dict[Var, Proc] = {}
        self._arenas: dict[Column | Site, Site] = {}

    def apply(self, points_to: PointsTo, stale_uses: Sequence[StaleUse]) -> None:
        if movers := [
            use.stale.invalidation.mover for use in stale_uses if use.stale.invalidation.mover
        ]:
            for transfer in movers:
                transfer.copied = transfer.may_copy = False
        elif copies := [
            flow
            for use in stale_uses
            for flow in points_to.repairs(use.var, use.stale.through, use.stale.invalidation.path)
        ]:
            for flow in copies:
                flow.transfer.copied = True
        else:
            for use in stale_uses:
                self._keep_alive(use)
        for flow in self.flows:
            if flow.cell in self._arenas and flow.is_placed:
                _build_in(self._arenas[flow.cell], flow.transfer)

    def _keep_alive(self, use: StaleUse) -> None:
        home = use.stale.slot[-1]
        if isinstance(home, Column) or not home.is_arena:
            pool = home.component if isinstance(home, Column) else home.pool
            assert isinstance(pool, Pool)
            arena = self._arenas.setdefault(home, Site(pool, use.stmt.place, is_arena=True))
            if isinstance(home, Site):
                home.moved_to = arena.handle()
        elif use.proc in self._recursive:
            where = use.stale.invalidation.place
            raise SourceProblem(
                use.stmt.place,
                "a recursive function cannot hold on to a list or object while another is made "
                f"in its place, at {where.file}:{where.line}",
                "take what you need from it first, or use a loop",
            )
        else:
            self.watched[use.var] = use.proc

    def finish(self, points_to: PointsTo) -> None:
        for flow in self.flows:
            if flow.is_placed and isinstance(pool := flow.transfer.pool.root(), ListType):
                pool.copies_constants |= any(
                    path[0].contents for path in points_to.paths(flow.source)
                )
        holders = points_to.holders()
        for arena in self._arenas.values():
            arena.holders += holders[arena]
        for var, proc in self.watched.items():
            seen = var
            if var in proc.parameters:
                seen = Var(var.name, var.kind)
                proc.body = [Assign(proc.place, seen, var), *proc.body]
            seen.local = False
            for site, *within in points_to.paths(var):
                if site.is_arena and not within:
                    site.holders.append(seen)


def _build_in(arena: Site, transfer: Transfer) -> None:
    transfer.slot, transfer.spares_others, transfer.in_arena = arena.handle(), lambda: False, True
    if transfer.site:
        transfer.site.moved_to, transfer.site.spares_others = transfer.slot, transfer.spares_others


def _keep_old_values_whole(procs: Sequence[Proc]) -> None:
    """If an error is caught, a value that was half built must not have replaced the old one."""
    tried = [s.blocks[0] for proc in procs for s in walk(proc.body) if isinstance(s, Try)]
    tried += [proc.body for proc in reached(c for block in tried for c in callees(block))]
    for stmt in (stmt for block in tried for stmt in walk(block)):
        if isinstance(stmt, AssignObject) and stmt.transfer.may_fail:
            _build_apart(stmt.transfer)


def _build_apart(transfer: Transfer) -> None:
    if transfer.site:
        transfer.site.moved_to, transfer.site.spares_others = None, lambda: False
        transfer.site, transfer.built_there = None, False


def _recursive_making(recursive: Sequence[Proc]) -> Iterator[SourceProblem]:
    for stmt in (stmt for proc in recursive for stmt in walk(proc.body)):
        if isinstance(stmt, Allocate) and stmt.site:
            yield SourceProblem(
                stmt.place,
                "a recursive function cannot make a list or object: each has one room",
                "make it in the caller and pass it down, or use a loop",
            )


def _changing_constants(stmt: Stmt, paths: Iterable[Path]) -> Iterator[SourceProblem]:
    if any(path[0].contents is not None for path in paths):
        yield SourceProblem(
            stmt.place,
            "this can change what a module holds, or a default argument",
            "make it in main(), and pass it to the functions that need it",
        )


class _Search:
    """Follows dangling variables through one procedure, and finds where they are used."""

    def __init__(
        self, points_to: PointsTo, invalidations: dict[Proc, set[Invalidation]], proc: Proc
    ) -> None:
        self._points_to, self._invalidations, self._proc = points_to, invalidations, proc
        self.stale_uses: list[StaleUse] = []
        reads = dict.fromkeys(cell for stmt in proc.body for cell in stmt.reads)
        handles = [cell for cell in reads if isinstance(cell, Var) and cell.is_handle]
        self._jumps: dict[tuple[type, Label], State] = defaultdict(dict)
        self._tries: list[State] = []
        self._spoiled = cache(self._spoiled_by)
        if invalidations[proc] and handles:
            self._exposures = points_to.exposures(handles)
            self._block(proc.body, {})

    def _block(self, block: Block, state: State) -> State:
        for stmt in block:
            state = self._statement(stmt, state)
        return state

    def _statement(self, stmt: Stmt, state: State) -> State:
        if state:
            used = (var for var in self._used(stmt) if var in state)
            self.stale_uses += [StaleUse(self._proc, stmt, var, state[var]) for var in used]
        if isinstance(stmt, If):
            return self._block(stmt.blocks[0], state) | self._block(stmt.blocks[1], state)
        if isinstance(stmt, Scope):
            return self._block(stmt.blocks[0], state) | self._jumps[Leave, stmt.label]
        if isinstance(stmt, Loop):
            after = self._block(stmt.blocks[0], state) | self._jumps[Again, stmt.label]
            if after.keys() - state.keys():
                return self._statement(stmt, after | state)
            return self._jumps[Leave, stmt.label] | ({} if stmt.value == Const(1) else state)
        if isinstance(stmt, Try):
            self._tries.append(dict(state))
            return self._block(stmt.blocks[0], state) | self._block(
                stmt.blocks[1], self._tries.pop()
            )
        if isinstance(stmt, Jump):
            self._jumps[type(stmt), stmt.label] |= state
        if isinstance(stmt, JUMPS):
            return {}
        state = self._spoiled(stmt) | state
        if call := call_in(stmt):
            state = self._spoiled(call.proc) | state
        if isinstance(stmt, Assign | Allocate) and isinstance(stmt.exprs[0], Var):
            state.pop(stmt.exprs[0], None)
        for seen in self._tries:
            seen |= state
        return state

    def _used(self, stmt: Stmt) -> Sequence[Any]:
        """Something that is being built has no old self to lose, unless an arena gives it away."""
        if not (
            isinstance(stmt, Allocate)
            or (isinstance(stmt, AssignObject) and stmt.transfer.built_there)
        ):
            return stmt.head_reads
        is_in_arena = any(len(p) == 1 and p[0].is_arena for p in self._points_to.paths(stmt.value))
        only_forgets = isinstance(stmt, Allocate) and not stmt.site
        return stmt.head_reads if is_in_arena and not only_forgets else stmt.head_reads[:-1]

    def _spoiled_by(self, cause: Stmt | Proc) -> State:
        found = (
            self._invalidations[cause]
            if isinstance(cause, Proc)
            else self._points_to.invalidations(cause)
        )
        state: State = {}
        for invalidation in sorted((i for i in found if i.path in self._exposures), key=_position):
            state |= self._points_to.dangling(self._exposures, invalidation)
        return state


def _position(invalidation: Invalidation) -> tuple[Any, ...]:
    path, certain, place, mover = invalidation
    return place.file, place.line, place.column, mover is not None, certain, path_order(path)
