"""Gives every list and object its cells in OPL's globals.

Each slot of a pool becomes an array, which a handle indexes. A list's handle is the cell that
holds its length, and its items follow. A pool with one member needs no handles, and its fields
become plain variables.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from opl_export.exporter.ir.nodes import (
    ONE,
    ZERO,
    Assign,
    Const,
    Expr,
    If,
    Label,
    Loop,
    Native,
    Op,
    Proc,
    Stmt,
    Var,
    mapped,
    rewritten,
    walk,
    with_exprs,
)
from opl_export.exporter.ir.types import Bound, Give, Pool, Renew, Scalar, Series, Site, Slot
from opl_export.exporter.memory.arenas import room_finder
from opl_export.exporter.optimise.fold import folded, op, plus
from opl_export.language.keywords import INT
from opl_export.portable import PsionError
from opl_export.problems import Place, SourceProblem

_IS_PSION_ERROR = Native("refused%:({})", (INT,), INT, pure=True, span=(0, 1))


def lay_out(procs: Sequence[Proc], errors: Mapping[type, int]) -> None:
    layout = _Layout(procs, errors)
    for proc in procs:
        proc.body = mapped(proc.body, layout.statement)


class _Layout:
    def __init__(self, procs: Sequence[Proc], errors: Mapping[type, int]) -> None:
        self._errors = errors
        self._sites: dict[Pool, dict[Site, None]] = defaultdict(dict)
        self._owners: dict[Pool, dict[Slot, None]] = defaultdict(dict)
        self._owning: set[Slot] = set()
        self._pointing: set[Slot] = set()
        self._lists: dict[Series, None] = {}
        self._variables: dict[Slot, Var] = {}
        self._handles = cache(self._allot)
        self._rooms = cache(self._count_rooms)
        self._finders = cache(self._finder)
        for proc in procs:
            for stmt in walk(proc.body):
                self._survey(stmt)
        self._size_lists()

    def _survey(self, stmt: Stmt) -> None:
        for expr in stmt.exprs:
            rewritten(expr, self._note)
        if not isinstance(stmt, Give):
            return
        gift = stmt.about
        if gift.copied:
            self._note(gift.room)
        if isinstance(stmt.target, Op) and (gift.copied or gift.built_there) and not gift.in_arena:
            self._owning.add(stmt.cell.root())
            self._owners[gift.pool.root()][stmt.cell.root()] = None
        elif isinstance(stmt.target, Op) and not isinstance(stmt.value, Const):
            self._pointing.add(stmt.cell.root())

    def _note(self, expr: Expr) -> Expr:
        if isinstance(expr, Op) and expr.name == "home":
            site, pool = expr.about, expr.about.pool.root()
            if isinstance(pool, Series):
                self._lists[pool] = None
            if site.moved_to:
                self._note(site.moved_to)
            elif site not in self._sites[pool]:
                self._sites[pool][site] = None
                for slot, column in (site.contents or {}).items():
                    self._pointing.add(slot.root())
                    for leaf in column:
                        self._note(leaf)
        return expr

    def _size_lists(self) -> None:
        for _ in range(len(self._lists) + 2):
            before = [pool.capacity for pool in self._lists]
            for pool in self._lists:
                bounds = [pool.declared] if pool.declared else [b() or 0 for b, _ in pool.needs]
                copied = pool.longest_constant if pool.copies_constants else 0
                pool.capacity = max(pool.least, copied, *bounds)
            if before == [pool.capacity for pool in self._lists]:
                break
        for pool in self._lists:
            for bound, place in pool.needs:
                if not pool.declared and ((most := bound()) is None or most > pool.capacity):
                    raise _no_capacity(pool, place)

    def _count_rooms(self, pool: Pool) -> int:
        """How many of its members can be changed."""
        own = sum(self._count(site) for site in self._sites[pool] if site.contents is None)
        return own + sum(map(self._instances, self._owners[pool]))

    def _count(self, site: Site) -> int:
        """An arena has room for all that can be pointed at, and for what is being made."""
        return 1 + sum(self._instances(h) if isinstance(h, Slot) else 1 for h in site.holders)

    def _instances(self, slot: Slot) -> int:
        parent = slot.pool.root()
        return self._rooms(parent) * (self._stride(parent) if slot.indexed else 1)

    def _is_single(self, pool: Pool) -> bool:
        constants = sum(site.contents is not None for site in self._sites[pool])
        return self._rooms(pool) + constants <= 1

    def _stride(self, pool: Pool) -> int:
        if not isinstance(pool, Series):
            return 1
        return pool.capacity + (not self._is_single(pool))

    def _allot(self, pool: Pool) -> dict[Site | Slot | None, int]:
        """The first handle of each site and owner, and under None the one after the last."""
        handles: dict[Site | Slot | None, int] = {}
        is_list = isinstance(pool, Series)
        free = 0 if is_list and self._is_single(pool) else 1
        for site in (site for site in self._sites[pool] if site.contents is None):
            handles[site], free = free, free + self._count(site) * self._stride(pool)
        for slot in self._owners[pool]:
            handles[slot], free = free, free + self._instances(slot) * self._stride(pool)
        for site in self._sites[pool]:
            if site.contents is not None:
                count = next(iter(site.contents.values()), [ONE])[0]
                items = count.value if is_list and isinstance(count, Const) else 0
                handles[site], free = free, free + items + (not (is_list and free == 0))
        return handles | {None: free}

    def _variable(self, slot: Slot) -> Var:
        if slot in self._variables:
            return self._variables[slot]
        pool, leaf = slot.pool.root(), slot.leaf
        single = self._is_single(pool)
        name = slot.name
        if isinstance(pool, Series):
            name = ("lists" if len(pool.holders) > 1 else pool.name or "list") + name
        var = self._variables[slot] = Var(name, slot.kind, local=False)
        var.family = min(pool.holders, default=("",))[0] if isinstance(pool, Series) else pool.name
        if isinstance(leaf, Scalar):
            var.may_widen, var.capacity = not leaf.declared, leaf.capacity
            var.is_bool = leaf.cls is bool
        if slot.indexed or not single:
            var.size = max(self._handles(pool)[None] - (not single), 1)
        if isinstance(pool, Series) and slot is pool.length:
            var.limits = 0, pool.most()
            hosts = [s for s in pool.item_slots() if isinstance(s.leaf, Scalar)]
            var.within = self._variable(hosts[0]) if hosts and not single else None
        for site in self._sites[pool]:
            for own, column in (site.contents or {}).items():
                if own.root() is slot:
                    start = self._handles(pool)[site] + slot.indexed
                    for cell, value in enumerate(map(self._expression, column), start):
                        assert isinstance(value, Const)
                        var.initial[cell] = value.value
                        var.kind = max(var.kind, value.kind)
        return var

    def _cell(self, slot: Slot, handle: Expr, index: Expr | None = None) -> Expr:
        pool = slot.pool.root()
        if self._is_single(pool):
            handle = ZERO if isinstance(pool, Series) else ONE
        var = self._variable(slot)
        if not var.size:
            return var
        return Op("item", handle if index is None else plus(op("add", handle, index), 1), about=var)

    def _own(self, slot: Slot, handle: Expr, index: Expr | None = None) -> Expr:
        parent = slot.pool.root()
        assert isinstance(slot.leaf, Pool)
        child = slot.leaf.root()
        if self._is_single(parent):
            handle = ZERO if isinstance(parent, Series) else ONE
        if index is None:
            ordinal = plus(handle, -1)
        else:
            assert isinstance(parent, Series)
            ordinal = op("add", handle, index)
        if self._instances(slot) == 1:
            ordinal = ZERO
        elif self._stride(child) > 1:
            ordinal = op("within", ordinal, Const(self._instances(slot)))
        return plus(op("mul", ordinal, Const(self._stride(child))), self._handles(child)[slot])

    def _is_computed(self, slot: Slot) -> bool:
        """Whether it always leads to its own room, and so needs no cell."""
        return slot in self._owning and slot not in self._pointing

    def _load(self, slot: Slot, *address: Expr) -> Expr:
        if self._is_computed(slot):
            return self._own(slot, *address)
        cell = self._cell(slot, *address)
        if isinstance(cell, Var) and cell.initial:
            return Const(next(iter(cell.initial.values())), cell.kind)
        return folded(cell)

    def _expression(self, expr: Expr) -> Expr:
        return rewritten(expr, self._rule)

    def _rule(self, expr: Expr) -> Expr:
        if not isinstance(expr, Op):
            return expr
        if expr.name == "load":
            return self._load(expr.about.root(), *expr.args)
        if expr.name == "own":
            return self._own(expr.about.root(), *expr.args)
        if expr.name == "home":
            site = expr.about
            if site.moved_to:
                return self._expression(site.moved_to)
            if site.is_arena:
                return Op("call", about=self._finders(site))
            return Const(self._handles(site.pool.root())[site])
        if expr.name == "overflows":
            return self._overflows(expr.about[0].root(), expr.about[1], expr.args[0])
        if expr.name == "catches":
            return self._catches(expr.about, expr.args[0])
        return folded(expr)

    def _finder(self, arena: Site) -> Proc:
        pool = arena.pool.root()
        first, stride = self._handles(pool)[arena], self._stride(pool)
        rooms = range(first, first + self._count(arena) * stride, stride)
        holders = [self._variable(h) if isinstance(h, Slot) else h for h in arena.holders]
        return room_finder(pool.name or "list", rooms, holders, arena.place)

    def _overflows(self, pool: Series, bound: Bound, count: Expr) -> Expr:
        most = bound()
        ends_with_array = self._is_single(pool) and all(
            isinstance(slot.leaf, Scalar) for slot in pool.item_slots()
        )
        if most is not None and most <= pool.capacity:
            return ZERO
        if ends_with_array:
            for slot in pool.item_slots():
                self._variable(slot).stands_alone = True
            return ZERO
        return op("gt", count, Const(pool.capacity))

    def _catches(self, classes: tuple[type, ...], error: Expr) -> Expr:
        test: Expr = ZERO
        if PsionError in classes:
            test = op("ne", Op("native", error, about=_IS_PSION_ERROR), ZERO)
        for raised, number in self._errors.items():
            if issubclass(raised, classes):
                test = op("or_else", test, op("eq", error, Const(number)))
        return test

    def statement(self, stmt: Stmt) -> Iterator[Stmt]:
        if isinstance(stmt, Renew):
            return
        if not isinstance(stmt, Assign):
            yield with_exprs(stmt, self._rule)
            return
        target, value = stmt.target, self._expression(stmt.value)
        if isinstance(stmt, Give) and stmt.about.copied:
            source, room = Var("", INT), Var("", INT)
            yield Assign(stmt.place, source, value)
            yield Assign(stmt.place, room, self._expression(stmt.about.room))
            copying = list(self._copy(stmt.place, stmt.about.pool.root(), room, source))
            yield If(stmt.place, op("ne", source, ZERO), blocks=[copying, []])
            value = room
        if isinstance(target, Op):
            if self._is_computed(target.about.root()):
                return
            target = self._cell(target.about.root(), *map(self._expression, target.args))
        yield Assign(stmt.place, target, value)

    def _copy(self, place: Place, pool: Pool, to: Expr, source: Expr) -> Iterator[Stmt]:
        for slot in pool.slots():
            if not slot.indexed:
                yield from self._copy_slot(place, slot, (to,), (source,))
        if isinstance(pool, Series):
            at = Var("", INT)
            body = [
                s
                for slot in pool.item_slots()
                for s in self._copy_slot(place, slot, (to, at), (source, at))
            ]
            body.append(Assign(place, at, plus(at, 1)))
            yield Assign(place, at, ZERO)
            test = op("lt", at, self._load(pool.length, source))
            yield Loop(place, test, blocks=[body], about=Label())

    def _copy_slot(
        self, place: Place, slot: Slot, to: tuple[Expr, ...], source: tuple[Expr, ...]
    ) -> Iterator[Stmt]:
        if slot not in self._owning:
            yield Assign(place, self._cell(slot, *to), self._load(slot, *source))
            return
        assert isinstance(slot.leaf, Pool)
        room, old = Var("", INT), Var("", INT)
        yield Assign(place, room, self._own(slot, *to))
        yield Assign(place, old, self._load(slot, *source))
        inner = list(self._copy(place, slot.leaf.root(), room, old))
        if self._is_computed(slot):
            yield from inner
            return
        cell = self._cell(slot, *to)
        is_own = op("eq", old, self._own(slot, *source))
        yield If(
            place, is_own, blocks=[[*inner, Assign(place, cell, room)], [Assign(place, cell, old)]]
        )


def _no_capacity(pool: Series, place: Place) -> SourceProblem:
    item = str(pool.item).replace("...", "int")
    return SourceProblem(
        place,
        f"there is no telling how long {pool.name or 'this list'} can get, and arrays are fixed",
        f"annotate it where it is made or kept: Annotated[list[{item}], Capacity(20)]",
    )
