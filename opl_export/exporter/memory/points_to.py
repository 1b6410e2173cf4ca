"""Where each handle can point, and which slots each statement takes over.

A slot is named by a path: a site, then the columns that lead down from it.
"""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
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


@dataclass(frozen=True)
class Flow:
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


class PointsTo:
    """Where each handle can point."""

    def __init__(self, flows: Sequence[Flow], watched: Container[Var]) -> None:
        self._flows, self._watched = flows, watched
        self._variables: dict[Var, set[Path]] = defaultdict(set)
        self._references: dict[Path, set[Path]] = defaultdict(set)
        self._constants: set[Any] = set()
        self._owning = {flow.cell for flow in flows if flow.owns}
        self._exposures: dict[Var, list[tuple[Path, Path]]] = {}
        size = -1
        while size != (size := self._size()):
            for flow in flows:
                self._follow(flow)

    def _size(self) -> int:
        return sum(map(len, (*self._variables.values(), *self._references.values())))

    def _follow(self, flow: Flow) -> None:
        sources = self.paths(flow.source)
        if isinstance(flow.stmt, AssignObject) and flow.transfer.copied:
            slots = self.paths(flow.transfer.slot)
            for key, pointed in list(self._references.items()):
                for source in sources:
                    if len(key) > len(source) and _starts(key, source):
                        for slot in slots:
                            self._references[slot + key[len(source) :]] |= pointed
            sources = slots
        if isinstance(flow.target, Var):
            self._variables[flow.target] |= sources
        elif isinstance(flow.target, Load) and not flow.owns:
            for parent in self.paths(flow.target.args[0]):
                self._references[*parent, flow.cell] |= sources

    def paths(self, expr: Expr) -> set[Path]:
        if isinstance(expr, Var):
            return set(self._variables[expr])
        if isinstance(expr, Call) and expr.proc.result:
            return self.paths(expr.proc.result)
        if isinstance(expr, SiteHandle):
            site = expr.site
            if site.contents and site not in self._constants:
                self._constants.add(site)
                for column, values in site.contents.items():
                    if isinstance(column.component, Pool):
                        self._references[site, column.root()].update(*map(self.paths, values))
            return self.paths(site.moved_to) if site.moved_to else {(site,)}
        if not isinstance(expr, Load | OwnedHandle):
            return set()
        column = expr.column.root()
        keys: set[Path] = {(*parent, column) for parent in self.paths(expr.args[0])}
        owned = {key for key in keys if key[0].contents is None}
        if isinstance(expr, OwnedHandle):
            return owned
        found = owned if column in self._owning else set()
        return found.union(*(self._references.get(key, ()) for key in keys))

    def holders(self, arena: Site) -> list[Column]:
        found = {key[-1] for key, paths in self._references.items() if (arena,) in paths}
        return [
            column for column in dict.fromkeys(flow.cell for flow in self._flows) if column in found
        ]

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

    def dangling(self, var: Var, invalidation: Invalidation) -> Dangling | None:
        if var not in self._exposures:
            self._exposures[var] = self._exposure(var)
        for path, key in self._exposures[var]:
            is_gone = invalidation.certain and _starts(key, invalidation.path)
            is_watched = len(path) == 1 and path[0].is_arena and (key or var in self._watched)
            is_spared = (key and is_gone) or (is_watched and not invalidation.mover)
            if _starts(path, invalidation.path) and not is_spared:
                return Dangling(invalidation, key[-1] if key else None, path)
        return None

    def _exposure(self, var: Var) -> list[tuple[Path, Path]]:
        """Each slot that a variable leads to, with the reference that leads there."""
        found: list[tuple[Path, Path]] = [(path, ()) for path in self._variables[var]]
        unseen = {key: paths for key, paths in self._references.items() if not key[0].contents}
        for path, _ in found:
            for key in [key for key in unseen if len(key) > len(path) and _starts(key, path)]:
                found += [(pointed, key) for pointed in unseen.pop(key)]
        return found

    def repairs(self, var: Var, stale: Dangling) -> list[Flow]:
        """The nearest assignments that could take a copy, and so part from the lost slot."""
        cells: set[Any] = {stale.through or var}
        seen = set(cells)
        temporaries: list[Flow] = []
        while cells:
            flows = [
                flow
                for flow in self._flows
                if flow.cell in cells
                and not flow.is_placed
                and any(_starts(path, stale.invalidation.path) for path in self.paths(flow.source))
            ]
            able = [flow for flow in flows if self._can_copy(flow)]
            if found := [flow for flow in able if flow.cell.name or isinstance(flow.cell, Column)]:
                return found
            temporaries += [flow for flow in able if flow.cell is var]
            cells = {_cell(flow.source) for flow in flows} - seen
            seen |= cells
        return temporaries

    def _can_copy(self, flow: Flow) -> bool:
        if not isinstance(flow.stmt, AssignObject) or isinstance(flow.source, Const):
            return False
        if not flow.transfer.may_copy:
            return False
        paths = self.paths(flow.source)
        is_loose = all(len(p) == 1 and p[0].contents is None and not p[0].is_arena for p in paths)
        return is_loose or _is_frozen(flow.transfer.pool)
