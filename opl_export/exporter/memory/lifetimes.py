"""Makes static rooms behave like Python's heap.

When a room is renewed, each variable that can lead to it goes stale, and must be assigned before
it is used again. Where one is not, the cheapest cure that works is taken: a copy; else an arena in
place of the room; and then, if a variable holds on to a room of an arena, having the arena see it.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from opl_export.exporter.ir.nodes import (
    JUMPS,
    Again,
    Assign,
    Block,
    Const,
    If,
    Label,
    Leave,
    Loop,
    Op,
    Proc,
    Scope,
    Stmt,
    Try,
    Var,
    callees,
    gathered,
    reached,
    walk,
)
from opl_export.exporter.ir.types import Gift, Give, Pool, Renew, Series, Site, Slot
from opl_export.exporter.memory.points_to import Flow, Heap, Loss, Path, Staleness, flows_of
from opl_export.problems import SourceProblem

State = dict[Var, Staleness]


class Fault(NamedTuple):
    proc: Proc
    stmt: Stmt
    var: Var
    stale: Staleness


def check_lifetimes(procs: Sequence[Proc]) -> None:
    called = gathered(procs, lambda proc: callees(proc.body))
    recursive = [proc for proc in procs if proc in called[proc]]
    _refuse_recursive_making(recursive)
    _keep_old_values_whole(procs)
    cures = _Cures([flow for proc in procs for flow in flows_of(proc)], recursive)
    while True:
        heap = Heap(cures.flows, cures.watched)
        losses = gathered(procs, heap.losses_in)
        faults = [fault for proc in procs for fault in _Search(heap, losses, proc).faults]
        if not faults:
            break
        cures.apply(heap, faults)
    cures.finish(heap)
    for stmt in (stmt for proc in procs for stmt in walk(proc.body)):
        if isinstance(stmt, Assign) and isinstance(stmt.target, Op):
            _refuse_changing_constants(stmt, heap.paths(stmt.target.args[0]))


class _Cures:
    def __init__(self, flows: list[Flow], recursive: list[Proc]) -> None:
        self.flows, self._recursive = flows, recursive
        self.watched: dict[Var, Proc] = {}
        self._arenas: dict[Slot | Site, Site] = {}

    def apply(self, heap: Heap, faults: Sequence[Fault]) -> None:
        if movers := [fault.stale.loss.mover for fault in faults if fault.stale.loss.mover]:
            for gift in movers:
                gift.copied = gift.may_copy = False
        elif copies := [flow for fault in faults for flow in heap.cures(fault.var, fault.stale)]:
            for flow in copies:
                flow.stmt.about.copied = True
        else:
            for fault in faults:
                self._keep_alive(fault)
        for flow in self.flows:
            if flow.cell in self._arenas and flow.is_placed:
                _build_in(self._arenas[flow.cell], flow.stmt.about)

    def _keep_alive(self, fault: Fault) -> None:
        home = fault.stale.room[-1]
        if isinstance(home, Slot) or not home.is_arena:
            pool = home.leaf if isinstance(home, Slot) else home.pool
            assert isinstance(pool, Pool)
            arena = self._arenas.setdefault(home, Site(pool, fault.stmt.place, is_arena=True))
            if isinstance(home, Site):
                home.moved_to = arena.handle()
        elif fault.proc in self._recursive:
            where = fault.stale.loss.place
            raise SourceProblem(
                fault.stmt.place,
                "a recursive function cannot hold on to a list or object while another is made "
                f"in its place, at {where.file}:{where.line}",
                "take what you need from it first, or use a loop",
            )
        else:
            self.watched[fault.var] = fault.proc

    def finish(self, heap: Heap) -> None:
        for flow in self.flows:
            if flow.is_placed and isinstance(pool := flow.stmt.about.pool.root(), Series):
                pool.copies_constants |= any(path[0].contents for path in heap.paths(flow.source))
        for arena in self._arenas.values():
            arena.holders += heap.holders(arena)
        for var, proc in self.watched.items():
            seen = var
            if var in proc.parameters:
                seen = Var(var.name, var.kind)
                proc.body = [Assign(proc.place, seen, var), *proc.body]
            seen.local = False
            for arena in self._arenas.values():
                arena.holders += [seen] if (arena,) in heap.paths(var) else []


def _build_in(arena: Site, gift: Gift) -> None:
    gift.room, gift.spares_others, gift.in_arena = arena.handle(), lambda: False, True
    if gift.site:
        gift.site.moved_to, gift.site.spares_others = gift.room, gift.spares_others


def _keep_old_values_whole(procs: Sequence[Proc]) -> None:
    """If an error is caught, a value that was half built must not have replaced the old one."""
    tried = [s.blocks[0] for proc in procs for s in walk(proc.body) if isinstance(s, Try)]
    tried += [proc.body for proc in reached(c for block in tried for c in callees(block))]
    for stmt in (stmt for block in tried for stmt in walk(block)):
        if isinstance(stmt, Give) and stmt.about.may_fail:
            _build_apart(stmt.about)


def _build_apart(gift: Gift) -> None:
    if gift.site:
        gift.site.moved_to, gift.site.spares_others = None, lambda: False
        gift.site, gift.built_there = None, False


def _refuse_recursive_making(recursive: Sequence[Proc]) -> None:
    for stmt in (stmt for proc in recursive for stmt in walk(proc.body)):
        if isinstance(stmt, Renew) and stmt.about:
            raise SourceProblem(
                stmt.place,
                "a recursive function cannot make a list or object: each has one room",
                "make it in the caller and pass it down, or use a loop",
            )


def _refuse_changing_constants(stmt: Stmt, paths: Iterable[Path]) -> None:
    if any(path[0].contents is not None for path in paths):
        raise SourceProblem(
            stmt.place,
            "this can change what a module holds, or a default argument",
            "make it in main(), and pass it to the functions that need it",
        )


class _Search:
    """Follows staleness through one procedure."""

    def __init__(self, heap: Heap, losses: dict[Proc, set[Loss]], proc: Proc) -> None:
        self._heap, self._losses, self._proc = heap, losses, proc
        self.faults: list[Fault] = []
        reads = dict.fromkeys(cell for stmt in proc.body for cell in stmt.reads)
        self._handles = [cell for cell in reads if isinstance(cell, Var) and cell.is_handle]
        self._jumps: dict[tuple[type, Label], State] = defaultdict(dict)
        self._tries: list[State] = []
        self._spoiled: dict[Stmt, State] = {}
        if losses[proc] and self._handles:
            self._block(proc.body, {})

    def _block(self, block: Block, state: State) -> State:
        for stmt in block:
            state = self._statement(stmt, state)
        return state

    def _statement(self, stmt: Stmt, state: State) -> State:
        if state:
            used = (var for var in self._used(stmt) if var in state)
            self.faults += [Fault(self._proc, stmt, var, state[var]) for var in used]
        if isinstance(stmt, If):
            return self._block(stmt.blocks[0], state) | self._block(stmt.blocks[1], state)
        if isinstance(stmt, Scope):
            return self._block(stmt.blocks[0], state) | self._jumps[Leave, stmt.about]
        if isinstance(stmt, Loop):
            after = self._block(stmt.blocks[0], state) | self._jumps[Again, stmt.about]
            if after.keys() - state.keys():
                return self._statement(stmt, after | state)
            return self._jumps[Leave, stmt.about] | ({} if stmt.value == Const(1) else state)
        if isinstance(stmt, Try):
            self._tries.append(dict(state))
            return self._block(stmt.blocks[0], state) | self._block(
                stmt.blocks[1], self._tries.pop()
            )
        if isinstance(stmt, JUMPS):
            self._jumps[type(stmt), stmt.about] |= state
            return {}
        state = self._spoiled_by(stmt) | state
        if isinstance(stmt, Assign | Renew) and isinstance(stmt.exprs[0], Var):
            state.pop(stmt.exprs[0], None)
        for seen in self._tries:
            seen |= state
        return state

    def _used(self, stmt: Stmt) -> Sequence[Any]:
        """Something that is being built has no old self to lose, unless an arena gives it away."""
        if not (isinstance(stmt, Renew) or (isinstance(stmt, Give) and stmt.about.built_there)):
            return stmt.head_reads
        is_in_arena = any(len(p) == 1 and p[0].is_arena for p in self._heap.paths(stmt.value))
        return stmt.head_reads if is_in_arena and stmt.about else stmt.head_reads[:-1]

    def _spoiled_by(self, stmt: Stmt) -> State:
        if stmt not in self._spoiled:
            losses = list(self._heap.losses(stmt))
            for call in stmt.calls:
                losses += self._losses[call] if isinstance(call, Proc) else ()
            losses.sort(key=lambda loss: (loss.place.file, loss.place.line, loss.place.column))
            self._spoiled[stmt] = {
                var: stale
                for loss in losses
                for var in self._handles
                if (stale := self._heap.staleness(var, loss))
            }
        return self._spoiled[stmt]
