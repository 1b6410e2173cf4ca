"""Gives every list and object its cells in OPL's globals.

Each column of a pool becomes an array, which a handle indexes. A list's handle is the cell that
holds its length, and its items follow. A pool with one member needs no handles, and its fields
become plain variables.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial

from opl_export.exporter.backend.symbols import Describe
from opl_export.exporter.ir import operations as ops
from opl_export.exporter.ir.nodes import (
    ONE,
    ZERO,
    Assign,
    Call,
    Const,
    Expr,
    If,
    Item,
    Label,
    Loop,
    Native,
    NativeCall,
    Proc,
    Stmt,
    Var,
    mapped,
    rewritten,
    walk,
    with_exprs,
)
from opl_export.exporter.ir.objects import (
    Allocate,
    AssignObject,
    Catches,
    Load,
    Overflows,
    OwnedHandle,
    Site,
    SiteHandle,
)
from opl_export.exporter.ir.types import Bound, Column, ListType, Pool, ScalarType
from opl_export.exporter.memory.arenas import slot_finder
from opl_export.exporter.memory.shapes import Shapes
from opl_export.exporter.optimise.fold import folded, op, plus
from opl_export.language.keywords import INT
from opl_export.portable import PsionError
from opl_export.problems import Place, SourceProblem, refuse

_IS_PSION_ERROR = Native("refused%:({})", (INT,), INT, pure=True, interval=(0, 1))


def lay_out(procs: Sequence[Proc], errors: Mapping[type, int]) -> Describe:
    layout = _Layout(procs, errors)
    for proc in procs:
        proc.body = mapped(proc.body, layout.statement)
    return partial(Shapes, layout.entry)


class _Layout:
    def __init__(self, procs: Sequence[Proc], errors: Mapping[type, int]) -> None:
        self._errors = errors
        self._sites: dict[Pool, dict[Site, None]] = defaultdict(dict)
        self._owners: dict[Pool, dict[Column, None]] = defaultdict(dict)
        self._owning: set[Column] = set()
        self._pointing: set[Column] = set()
        self._lists: dict[ListType, None] = {}
        self._variables: dict[Column, Var] = {}
        self._handles = cache(self._allot)
        self._slots = cache(self._count_slots)
        self._finders = cache(self._finder)
        for proc in procs:
            for stmt in walk(proc.body):
                self._survey(stmt)
        self._size_lists()

    def _survey(self, stmt: Stmt) -> None:
        for expr in stmt.exprs:
            rewritten(expr, self._note)
        if not isinstance(stmt, AssignObject):
            return
        transfer = stmt.transfer
        if transfer.copied:
            self._note(transfer.slot)
        if (
            isinstance(stmt.target, Load)
            and (transfer.copied or transfer.built_there)
            and not transfer.in_arena
        ):
            self._owning.add(stmt.cell.root())
            self._owners[transfer.pool.root()][stmt.cell.root()] = None
        elif isinstance(stmt.target, Load) and not isinstance(stmt.value, Const):
            self._pointing.add(stmt.cell.root())

    def _note(self, expr: Expr) -> Expr:
        if isinstance(expr, SiteHandle):
            site, pool = expr.site, expr.site.pool.root()
            if isinstance(pool, ListType):
                self._lists[pool] = None
            if site.moved_to:
                self._note(site.moved_to)
            elif site not in self._sites[pool]:
                self._sites[pool][site] = None
                for column, values in (site.contents or {}).items():
                    self._pointing.add(column.root())
                    for component in values:
                        self._note(component)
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
        refusals = []
        for pool in self._lists:
            for bound, place in pool.needs:
                if not pool.declared and ((most := bound()) is None or most > pool.capacity):
                    refusals.append(_no_capacity(pool, place))
                    break
        refuse(refusals)

    def _count_slots(self, pool: Pool) -> int:
        """How many of its members can be changed."""
        own = sum(self._count(site) for site in self._sites[pool] if site.contents is None)
        return own + sum(map(self._instances, self._owners[pool]))

    def _count(self, site: Site) -> int:
        """An arena has room for all that can be pointed at, and for what is being made."""
        return 1 + sum(self._instances(h) if isinstance(h, Column) else 1 for h in site.holders)

    def _instances(self, column: Column) -> int:
        parent = column.pool.root()
        return self._slots(parent) * (self._stride(parent) if column.indexed else 1)

    def _is_single(self, pool: Pool) -> bool:
        constants = sum(site.contents is not None for site in self._sites[pool])
        return self._slots(pool) + constants <= 1

    def _stride(self, pool: Pool) -> int:
        if not isinstance(pool, ListType):
            return 1
        return pool.capacity + (not self._is_single(pool))

    def _allot(self, pool: Pool) -> dict[Site | Column | None, int]:
        """The first handle of each site and owner, and under None the one after the last."""
        handles: dict[Site | Column | None, int] = {}
        is_list = isinstance(pool, ListType)
        free = 0 if is_list and self._is_single(pool) else 1
        for site in (site for site in self._sites[pool] if site.contents is None):
            handles[site], free = free, free + self._count(site) * self._stride(pool)
        for column in self._owners[pool]:
            handles[column], free = free, free + self._instances(column) * self._stride(pool)
        for site in self._sites[pool]:
            if site.contents is not None:
                count = next(iter(site.contents.values()), [ONE])[0]
                items = count.value if is_list and isinstance(count, Const) else 0
                handles[site], free = free, free + items + (not (is_list and free == 0))
        return handles | {None: free}

    def _variable(self, column: Column) -> Var:
        if column in self._variables:
            return self._variables[column]
        pool, component = column.pool.root(), column.component
        single = self._is_single(pool)
        name = column.name
        if isinstance(pool, ListType):
            name = ("lists" if len(pool.holders) > 1 else pool.name or "list") + name
        var = self._variables[column] = Var(name, column.kind, local=False)
        var.family = (
            min(pool.holders, default=("",))[0] if isinstance(pool, ListType) else pool.name
        )
        if isinstance(component, ScalarType):
            var.may_widen, var.capacity = not component.declared, component.capacity
            var.is_bool = component.cls is bool
        if column.indexed or not single:
            var.size = max(self._handles(pool)[None] - (not single), 1)
        if isinstance(pool, ListType) and column is pool.length:
            var.limits = 0, pool.most()
            hosts = [s for s in pool.item_columns() if isinstance(s.component, ScalarType)]
            var.within = self._variable(hosts[0]) if hosts and not single else None
        for site in self._sites[pool]:
            for own, values in (site.contents or {}).items():
                if own.root() is column:
                    start = self._handles(pool)[site] + column.indexed
                    for cell, value in enumerate(map(self._expression, values), start):
                        assert isinstance(value, Const)
                        var.initial[cell] = value.value
                        var.kind = max(var.kind, value.kind)
        return var

    def _cell(self, column: Column, handle: Expr, index: Expr | None = None) -> Expr:
        pool = column.pool.root()
        if self._is_single(pool):
            handle = ZERO if isinstance(pool, ListType) else ONE
        var = self._variable(column)
        if not var.size:
            return var
        return Item(var, handle if index is None else plus(op(ops.ADD, handle, index), 1))

    def _own(self, column: Column, handle: Expr, index: Expr | None = None) -> Expr:
        parent = column.pool.root()
        assert isinstance(column.component, Pool)
        child = column.component.root()
        if self._is_single(parent):
            handle = ZERO if isinstance(parent, ListType) else ONE
        if index is None:
            ordinal = plus(handle, -1)
        else:
            assert isinstance(parent, ListType)
            ordinal = op(ops.ADD, handle, index)
        if self._instances(column) == 1:
            ordinal = ZERO
        elif self._stride(child) > 1:
            ordinal = op(ops.WITHIN, ordinal, Const(self._instances(column)))
        return plus(op(ops.MUL, ordinal, Const(self._stride(child))), self._handles(child)[column])

    def _is_computed(self, column: Column) -> bool:
        """Whether it always leads to its own slot, and so needs no cell."""
        return column in self._owning and column not in self._pointing

    def _load(self, column: Column, *address: Expr) -> Expr:
        if self._is_computed(column):
            return self._own(column, *address)
        cell = self._cell(column, *address)
        if isinstance(cell, Var) and cell.initial:
            return Const(next(iter(cell.initial.values())), cell.kind)
        return folded(cell)

    def entry(self, column: Column, *address: Expr) -> Expr | None:
        """As the code reads it, if the column has any entries."""
        has_members = self._sites[column.pool.root()] or self._owners[column.pool.root()]
        return self._load(column, *address) if has_members else None

    def _expression(self, expr: Expr) -> Expr:
        return rewritten(expr, self._rule)

    def _rule(self, expr: Expr) -> Expr:
        if isinstance(expr, Load):
            return self._load(expr.column.root(), *expr.args)
        if isinstance(expr, OwnedHandle):
            return self._own(expr.column.root(), *expr.args)
        if isinstance(expr, SiteHandle):
            site = expr.site
            if site.moved_to:
                return self._expression(site.moved_to)
            if site.is_arena:
                return Call(self._finders(site))
            return Const(self._handles(site.pool.root())[site])
        if isinstance(expr, Overflows):
            return self._overflows(expr.pool.root(), expr.bound, expr.args[0])
        if isinstance(expr, Catches):
            return self._catches(expr.classes, expr.args[0])
        return folded(expr)

    def _finder(self, arena: Site) -> Proc:
        pool = arena.pool.root()
        first, stride = self._handles(pool)[arena], self._stride(pool)
        slots = range(first, first + self._count(arena) * stride, stride)
        holders = [self._variable(h) if isinstance(h, Column) else h for h in arena.holders]
        return slot_finder(pool.name or "list", slots, holders, arena.place)

    def _overflows(self, pool: ListType, bound: Bound, count: Expr) -> Expr:
        most = bound()
        ends_with_array = self._is_single(pool) and all(
            isinstance(column.component, ScalarType) for column in pool.item_columns()
        )
        if most is not None and most <= pool.capacity:
            return ZERO
        if ends_with_array:
            for column in pool.item_columns():
                self._variable(column).stands_alone = True
            return ZERO
        return op(ops.GT, count, Const(pool.capacity))

    def _catches(self, classes: tuple[type, ...], error: Expr) -> Expr:
        test: Expr = ZERO
        if PsionError in classes:
            test = op(ops.NE, NativeCall(_IS_PSION_ERROR, error), ZERO)
        for raised, number in self._errors.items():
            if issubclass(raised, classes):
                test = op(ops.OR_ELSE, test, op(ops.EQ, error, Const(number)))
        return test

    def statement(self, stmt: Stmt) -> Iterator[Stmt]:
        if isinstance(stmt, Allocate):
            return
        if not isinstance(stmt, Assign):
            yield with_exprs(stmt, self._rule)
            return
        target, value = stmt.target, self._expression(stmt.value)
        if isinstance(stmt, AssignObject) and stmt.transfer.copied:
            source, slot = Var("", INT), Var("", INT)
            yield Assign(stmt.place, source, value)
            yield Assign(stmt.place, slot, self._expression(stmt.transfer.slot))
            copying = list(self._copy(stmt.place, stmt.transfer.pool.root(), slot, source))
            yield If(stmt.place, op(ops.NE, source, ZERO), copying)
            value = slot
        if isinstance(target, Load):
            if self._is_computed(target.column.root()):
                return
            target = self._cell(target.column.root(), *map(self._expression, target.args))
        yield Assign(stmt.place, target, value)

    def _copy(self, place: Place, pool: Pool, to: Expr, source: Expr) -> Iterator[Stmt]:
        for column in pool.columns():
            if not column.indexed:
                yield from self._copy_column(place, column, (to,), (source,))
        if isinstance(pool, ListType):
            at = Var("", INT)
            body = [
                s
                for column in pool.item_columns()
                for s in self._copy_column(place, column, (to, at), (source, at))
            ]
            body.append(Assign(place, at, plus(at, 1)))
            yield Assign(place, at, ZERO)
            test = op(ops.LT, at, self._load(pool.length, source))
            yield Loop(place, test, body, Label())

    def _copy_column(
        self, place: Place, column: Column, to: tuple[Expr, ...], source: tuple[Expr, ...]
    ) -> Iterator[Stmt]:
        if column not in self._owning:
            yield Assign(place, self._cell(column, *to), self._load(column, *source))
            return
        assert isinstance(column.component, Pool)
        slot, old = Var("", INT), Var("", INT)
        yield Assign(place, slot, self._own(column, *to))
        yield Assign(place, old, self._load(column, *source))
        inner = list(self._copy(place, column.component.root(), slot, old))
        if self._is_computed(column):
            yield from inner
            return
        cell = self._cell(column, *to)
        is_own = op(ops.EQ, old, self._own(column, *source))
        yield If(place, is_own, [*inner, Assign(place, cell, slot)], [Assign(place, cell, old)])


def _no_capacity(pool: ListType, place: Place) -> SourceProblem:
    item = str(pool.item).replace("...", "int")
    return SourceProblem(
        place,
        f"there is no telling how long {pool.name or 'this list'} can get, and arrays are fixed",
        f"annotate it where it is made or kept: Annotated[list[{item}], Capacity(20)]",
    )
