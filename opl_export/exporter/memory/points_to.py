"""Where each handle can point, and which slots each statement takes over.

A slot is named by a path: a site, then the columns that lead down from it. The analysis ignores
the order of statements. It follows each assignment of a handle, and follows it again whenever
something that it read has come to point at more.
"""

from collections import defaultdict, deque
from collections.abc import Container, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from opl_export.exporter.ir.nodes import Assign, Call, Const, Expr, Proc, Return, Stmt, Var, walk
from opl_export.exporter.ir.objects import (
    Allocate,
    AssignObject,
    Load,
    OwnedHandle,
    Site,
    SiteHandle,
    Transfer,
)
from opl_export.exporter.ir.types import Column, Pool
from opl_export.problems import Place

Path = tuple[Any, ...]
Exposures = dict[Path, list[tuple[Var, Path, Path]]]
"""For a slot: each variable that leads into it, to which path, and through which reference."""


class Invalidation(NamedTuple):
    """The old contents of a slot are gone."""

    path: Path
    certain: bool
    """Whether the references inside the slot are surely gone with it."""
    place: Place
    mover: Transfer | None = None
    """What took a copy of it, if that is why."""


class Dangling(NamedTuple):
    invalidation: Invalidation
    through: Column | None
    slot: Path


@dataclass(frozen=True, eq=False)
class Flow:
    """A handle that is assigned, passed or returned."""

    target: Expr
    source: Expr
    stmt: Stmt

    @property
    def cell(self) -> Any:
        return _cell(self.target)

    @property
    def transfer(self) -> Transfer:
        assert isinstance(self.stmt, AssignObject)
        return self.stmt.transfer

    @property
    def is_placed(self) -> bool:
        """Whether the value is put into a slot, rather than pointed at where it is."""
        return isinstance(self.stmt, AssignObject) and (
            self.transfer.built_there or self.transfer.copied
        )

    @property
    def owns(self) -> bool:
        return self.is_placed and not self.transfer.in_arena


def _cell(expr: Expr) -> Any:
    if isinstance(expr, Call):
        return expr.proc.result
    return expr.column.root() if isinstance(expr, Load) else expr


def flows_of(proc: Proc) -> Iterator[Flow]:
    for stmt in walk(proc.body):
        if isinstance(stmt, AssignObject) or (isinstance(stmt, Assign) and _is_handle(stmt.target)):
            yield Flow(stmt.target, stmt.value, stmt)
        elif isinstance(stmt, Return) and proc.result and proc.result.is_handle:
            yield Flow(proc.result, stmt.value, stmt)
        if stmt.exprs and isinstance(call := stmt.value, Call):
            for parameter, argument in zip(call.proc.parameters, call.args, strict=False):
                if parameter.is_handle:
                    yield Flow(parameter, argument, stmt)


def _is_handle(expr: Expr) -> bool:
    return isinstance(expr, Var) and expr.is_handle


def _is_frozen(pool: Pool) -> bool:
    inner = (
        column.component for column in pool.root().columns() if isinstance(column.component, Pool)
    )
    return getattr(pool.root(), "frozen", False) and all(map(_is_frozen, inner))


def _starts(path: Path, start: Path) -> bool:
    return path[: len(start)] == start


def _prefixes(path: Path) -> Iterator[Path]:
    return (path[:end] for end in range(1, len(path) + 1))


def path_order(path: Path) -> tuple[int, list[str]]:
    """Sets of paths have no order of their own, and the repairs must not depend on chance."""
    return path[0].age, [column.name for column in path[1:]]


class PointsTo:
    """The sets that `paths` gives must not be changed."""

    def __init__(self, flows: Sequence[Flow], watched: Container[Var]) -> None:
        self._watched = watched
        self._flows: dict[Any, list[Flow]] = defaultdict(list)
        for flow in flows:
            self._flows[flow.cell].append(flow)
        self._owning = {flow.cell for flow in flows if flow.owns}
        self._targets: dict[Var | Path, set[Path]] = defaultdict(set)
        """Of each variable, and of each reference: a path whose last column holds a handle."""
        self._inside: dict[Path, list[Path]] = defaultdict(list)
        """The references that lie within each slot."""
        self._constants: set[Site] = set()
        self._readers: dict[Hashable, set[Flow]] = defaultdict(set)
        self._waiting, self._queued = deque(flows), set(flows)
        self._following: Flow | None = None
        while self._waiting:
            self._following = self._waiting.popleft()
            self._queued.remove(self._following)
            self._follow(self._following)
        self._following = None
        self._in_order = cache(lambda holder: sorted(self._read(holder), key=path_order))
        self._inside_in_order = cache(lambda slot: sorted(self._inside[slot], key=path_order))
        self._sources = cache(self._find_sources)
        self._can_copy = cache(self._may_be_copied)
        self.repairs = cache(self._repairs)

    def _read(self, holder: Var | Path) -> set[Path]:
        self._depend_on(holder)
        return self._targets.get(holder, set())

    def _depend_on(self, fact: Hashable) -> None:
        if self._following:
            self._readers[fact].add(self._following)

    def _add(self, holder: Var | Path, paths: set[Path]) -> None:
        if paths <= self._targets.get(holder, set()):
            return
        if isinstance(holder, tuple) and holder not in self._targets:
            for slot in _prefixes(holder[:-1]):
                self._inside[slot].append(holder)
                self._wake(("inside", slot))
        self._targets[holder] |= paths
        self._wake(holder)

    def _wake(self, fact: Hashable) -> None:
        woken = self._readers.get(fact, set()) - self._queued
        self._waiting += woken
        self._queued |= woken

    def _follow(self, flow: Flow) -> None:
        sources = self.paths(flow.source)
        if isinstance(flow.stmt, AssignObject) and flow.transfer.copied:
            slots = self.paths(flow.transfer.slot)
            for source in list(sources):
                self._depend_on(("inside", source))
                for key in list(self._inside[source]):
                    for slot in slots:
                        self._add(slot + key[len(source) :], self._read(key))
            sources = slots
        if isinstance(flow.target, Var):
            self._add(flow.target, sources)
        elif isinstance(flow.target, Load) and not flow.owns:
            for parent in list(self.paths(flow.target.args[0])):
                self._add((*parent, flow.cell), sources)

    def paths(self, expr: Expr) -> set[Path]:
        if isinstance(expr, Var):
            return self._read(expr)
        if isinstance(expr, Call) and expr.proc.result:
            return self._read(expr.proc.result)
        if isinstance(expr, SiteHandle):
            site = expr.site
            if site.contents and site not in self._constants:
                self._constants.add(site)
                for column, values in site.contents.items():
                    if isinstance(column.component, Pool):
                        self._add((site, column.root()), set().union(*map(self.paths, values)))
            return self.paths(site.moved_to) if site.moved_to else {(site,)}
        if not isinstance(expr, Load | OwnedHandle):
            return set()
        column = expr.column.root()
        keys: set[Path] = {(*parent, column) for parent in self.paths(expr.args[0])}
        owned = {key for key in keys if key[0].contents is None}
        if isinstance(expr, OwnedHandle):
            return owned
        found = owned if column in self._owning else set()
        return found.union(*map(self._read, keys))

    def holders(self) -> dict[Site, list[Column]]:
        """The columns that can point into each arena."""
        arenas: dict[Column, set[Site]] = defaultdict(set)
        for key, paths in self._targets.items():
            if isinstance(key, tuple):
                arenas[key[-1]].update(p[0] for p in paths if len(p) == 1 and p[0].is_arena)
        found: dict[Site, list[Column]] = defaultdict(list)
        for column in self._flows:
            for arena in arenas.get(column, ()):
                found[arena].append(column)
        return found

    def invalidations_in(self, proc: Proc) -> Iterator[Invalidation]:
        for stmt in walk(proc.body):
            yield from self.invalidations(stmt)

    def invalidations(self, stmt: Stmt) -> Iterator[Invalidation]:
        if isinstance(stmt, Allocate) and stmt.site and not stmt.site.spares_others():
            paths = self.paths(stmt.value)
            for path in paths:
                is_one = not (path[0].is_arena or any(column.indexed for column in path[1:]))
                yield Invalidation(path, is_one and len(paths) == 1, stmt.place)
        if isinstance(stmt, AssignObject) and (transfer := stmt.transfer).copied:
            if not transfer.spares_others():
                yield from (
                    Invalidation(path, False, stmt.place) for path in self.paths(transfer.slot)
                )
            if not _is_frozen(transfer.pool):
                yield from (
                    Invalidation(path, False, stmt.place, transfer)
                    for path in self.paths(stmt.value)
                )

    def exposures(self, variables: Iterable[Var]) -> Exposures:
        exposures: Exposures = defaultdict(list)
        for var in variables:
            found: list[tuple[Path, Path]] = [(path, ()) for path in self._in_order(var)]
            seen: set[Path] = set()
            for path, key in found:
                for slot in _prefixes(path):
                    exposures[slot].append((var, path, key))
                for inner in () if path[0].contents else self._inside_in_order(path):
                    if inner not in seen:
                        seen.add(inner)
                        found += [(pointed, inner) for pointed in self._in_order(inner)]
        return exposures

    def dangling(self, exposures: Exposures, invalidation: Invalidation) -> dict[Var, Dangling]:
        found: dict[Var, Dangling] = {}
        for var, path, key in exposures.get(invalidation.path, ()):
            is_gone = invalidation.certain and _starts(key, invalidation.path)
            is_watched = len(path) == 1 and path[0].is_arena and (key or var in self._watched)
            is_spared = (key and is_gone) or (is_watched and not invalidation.mover)
            if not is_spared and var not in found:
                found[var] = Dangling(invalidation, key[-1] if key else None, path)
        return found

    def _repairs(self, var: Var, through: Column | None, lost: Path) -> list[Flow]:
        """The nearest assignments that could take a copy, and so part from the lost slot."""
        cells: set[Any] = {through or var}
        seen = set(cells)
        temporaries: list[Flow] = []
        while cells:
            flows = [flow for cell in cells for flow in self._sources(cell).get(lost, ())]
            able = [flow for flow in flows if self._can_copy(flow)]
            if found := [flow for flow in able if flow.cell.name or isinstance(flow.cell, Column)]:
                return found
            temporaries += [flow for flow in able if flow.cell is var]
            cells = {_cell(flow.source) for flow in flows} - seen
            seen |= cells
        return temporaries

    def _find_sources(self, cell: Hashable) -> dict[Path, list[Flow]]:
        """The flows that can make a cell point at each slot, or at something within it."""
        found: dict[Path, list[Flow]] = defaultdict(list)
        for flow in self._flows.get(cell, ()):
            if not flow.is_placed:
                for slot in {slot for path in self.paths(flow.source) for slot in _prefixes(path)}:
                    found[slot].append(flow)
        return found

    def _may_be_copied(self, flow: Flow) -> bool:
        if not isinstance(flow.stmt, AssignObject) or isinstance(flow.source, Const):
            return False
        if not flow.transfer.may_copy:
            return False
        paths = self.paths(flow.source)
        is_loose = all(len(p) == 1 and p[0].contents is None and not p[0].is_arena for p in paths)
        return is_loose or _is_frozen(flow.transfer.pool)
