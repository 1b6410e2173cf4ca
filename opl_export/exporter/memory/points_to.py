"""Where each handle can point, and which rooms each statement takes over.

A room is named by a path: a site, then the slots that lead down from it.
"""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from opl_export.exporter.ir.nodes import Assign, Const, Expr, Op, Proc, Return, Stmt, Var, walk
from opl_export.exporter.ir.types import Gift, Give, Pool, Renew, Site, Slot
from opl_export.problems import Place

Path = tuple[Any, ...]


class Loss(NamedTuple):
    """The old contents of a room are gone."""

    path: Path
    certain: bool
    """Whether the references inside the room are surely gone with it."""
    place: Place
    mover: Gift | None = None
    """What took a copy of it, if that is why."""


class Staleness(NamedTuple):
    loss: Loss
    through: Slot | None
    room: Path


@dataclass(frozen=True)
class Flow:
    target: Expr
    source: Expr
    stmt: Stmt

    @property
    def cell(self) -> Any:
        return _cell(self.target)

    @property
    def is_placed(self) -> bool:
        """Whether the value is put into a room, rather than pointed at where it is."""
        gift = self.stmt.about
        return isinstance(self.stmt, Give) and (gift.built_there or gift.copied)

    @property
    def owns(self) -> bool:
        return self.is_placed and not self.stmt.about.in_arena


def _cell(expr: Expr) -> Any:
    if not isinstance(expr, Op):
        return expr
    return expr.about.result if expr.name == "call" else expr.name == "load" and expr.about.root()


def flows_of(proc: Proc) -> Iterator[Flow]:
    for stmt in walk(proc.body):
        if isinstance(stmt, Give) or (isinstance(stmt, Assign) and _is_handle(stmt.target)):
            yield Flow(stmt.target, stmt.value, stmt)
        elif isinstance(stmt, Return) and proc.result and proc.result.is_handle:
            yield Flow(proc.result, stmt.value, stmt)
        if stmt.exprs and isinstance(call := stmt.value, Op) and call.name == "call":
            for parameter, argument in zip(call.about.parameters, call.args, strict=False):
                if parameter.is_handle:
                    yield Flow(parameter, argument, stmt)


def _is_handle(expr: Expr) -> bool:
    return isinstance(expr, Var) and expr.is_handle


def _is_frozen(pool: Pool) -> bool:
    inner = (slot.leaf for slot in pool.root().slots() if isinstance(slot.leaf, Pool))
    return getattr(pool.root(), "frozen", False) and all(map(_is_frozen, inner))


def _starts(path: Path, start: Path) -> bool:
    return path[: len(start)] == start


class Heap:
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
        if isinstance(flow.stmt, Give) and flow.stmt.about.copied:
            rooms = self.paths(flow.stmt.about.room)
            for key, pointed in list(self._references.items()):
                for source in sources:
                    if len(key) > len(source) and _starts(key, source):
                        for room in rooms:
                            self._references[room + key[len(source) :]] |= pointed
            sources = rooms
        if isinstance(flow.target, Var):
            self._variables[flow.target] |= sources
        elif isinstance(flow.target, Op) and not flow.owns:
            for parent in self.paths(flow.target.args[0]):
                self._references[*parent, flow.cell] |= sources

    def paths(self, expr: Expr) -> set[Path]:
        if not isinstance(expr, Op):
            return set(self._variables[expr]) if isinstance(expr, Var) else set()
        if expr.name == "call":
            return self.paths(expr.about.result)
        if expr.name == "home":
            site = expr.about
            if site.contents and site not in self._constants:
                self._constants.add(site)
                for slot, column in site.contents.items():
                    if isinstance(slot.leaf, Pool):
                        self._references[site, slot.root()].update(*map(self.paths, column))
            return self.paths(site.moved_to) if site.moved_to else {(site,)}
        slot = expr.about.root()
        keys = {(*parent, slot) for parent in self.paths(expr.args[0])}
        owned = {key for key in keys if key[0].contents is None}
        if expr.name == "own":
            return owned
        found = owned if slot in self._owning else set()
        return found.union(*(self._references.get(key, ()) for key in keys))

    def holders(self, arena: Site) -> list[Slot]:
        found = {key[-1] for key, paths in self._references.items() if (arena,) in paths}
        return [slot for slot in dict.fromkeys(flow.cell for flow in self._flows) if slot in found]

    def losses_in(self, proc: Proc) -> Iterator[Loss]:
        for stmt in walk(proc.body):
            yield from self.losses(stmt)

    def losses(self, stmt: Stmt) -> Iterator[Loss]:
        is_copy = isinstance(stmt, Give) and stmt.about.copied
        if (is_copy or isinstance(stmt, Renew)) and stmt.about and not stmt.about.spares_others():
            paths = self.paths(stmt.about.room if is_copy else stmt.value)
            for path in paths:
                is_one = not (path[0].is_arena or any(slot.indexed for slot in path[1:]))
                yield Loss(path, is_one and len(paths) == 1 and not is_copy, stmt.place)
        if is_copy and not _is_frozen(stmt.about.pool):
            yield from (
                Loss(path, False, stmt.place, stmt.about) for path in self.paths(stmt.value)
            )

    def staleness(self, var: Var, loss: Loss) -> Staleness | None:
        if var not in self._exposures:
            self._exposures[var] = self._exposure(var)
        for path, key in self._exposures[var]:
            is_gone = loss.certain and _starts(key, loss.path)
            is_watched = len(path) == 1 and path[0].is_arena and (key or var in self._watched)
            is_spared = (key and is_gone) or (is_watched and not loss.mover)
            if _starts(path, loss.path) and not is_spared:
                return Staleness(loss, key[-1] if key else None, path)
        return None

    def _exposure(self, var: Var) -> list[tuple[Path, Path]]:
        """Each room that a variable leads to, with the reference that leads there."""
        found: list[tuple[Path, Path]] = [(path, ()) for path in self._variables[var]]
        unseen = {key: paths for key, paths in self._references.items() if not key[0].contents}
        for path, _ in found:
            for key in [key for key in unseen if len(key) > len(path) and _starts(key, path)]:
                found += [(pointed, key) for pointed in unseen.pop(key)]
        return found

    def cures(self, var: Var, stale: Staleness) -> list[Flow]:
        """The nearest assignments that could take a copy, and so part from the lost room."""
        cells: set[Any] = {stale.through or var}
        seen = set(cells)
        temporaries: list[Flow] = []
        while cells:
            flows = [
                flow
                for flow in self._flows
                if flow.cell in cells
                and not flow.is_placed
                and any(_starts(path, stale.loss.path) for path in self.paths(flow.source))
            ]
            able = [flow for flow in flows if self._can_copy(flow)]
            if found := [flow for flow in able if flow.cell.name or isinstance(flow.cell, Slot)]:
                return found
            temporaries += [flow for flow in able if flow.cell is var]
            cells = {_cell(flow.source) for flow in flows} - seen
            seen |= cells
        return temporaries

    def _can_copy(self, flow: Flow) -> bool:
        if not isinstance(flow.stmt, Give) or isinstance(flow.source, Const):
            return False
        if not flow.stmt.about.may_copy:
            return False
        paths = self.paths(flow.source)
        is_loose = all(len(p) == 1 and p[0].contents is None and not p[0].is_arena for p in paths)
        return is_loose or _is_frozen(flow.stmt.about.pool)
