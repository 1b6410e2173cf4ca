"""The dialect of lists and objects, which lasts from the front end until layout.

Each list or object lies in a slot of its pool, and is known by that slot's number: its handle.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable
from dataclasses import dataclass, field

from opl_export.exporter.ir.nodes import Apply, Assign, Element, Expr, Stmt, Var
from opl_export.exporter.ir.types import Bound, Column, ListType, Pool
from opl_export.problems import Place


@dataclass(eq=False)
class Site:
    """An allocation site: the slot for one list or object, used again whenever its place runs."""

    pool: Pool
    place: Place
    contents: dict[Column, list[Expr]] | None = None
    """Of a constant."""
    moved_to: Expr | None = None
    """Where it is built instead, so that it needs no storage of its own."""
    spares_others: Callable[[], bool] = field(default=lambda: False)
    """Whether it is built where nothing was before."""
    is_arena: bool = False
    """An arena has many slots, and hands out one that none of its `holders` points at."""
    holders: list[Column | Var] = field(default_factory=list)
    age: int = field(default_factory=itertools.count().__next__)
    """Puts sites in an order that is the same at every export."""

    def handle(self) -> SiteHandle:
        return SiteHandle(self)


@dataclass(eq=False)
class Transfer:
    """How a `AssignObject` is done: the target points at the value, or has it in its own slot."""

    slot: Expr
    pool: Pool
    built_there: bool = False
    copied: bool = False
    in_arena: bool = False
    may_copy: bool = True
    site: Site | None = None
    """Of a value that is built there."""
    may_fail: bool = False
    """Whether an error can cut its building short."""
    spares_others: Callable[[], bool] = field(default=lambda: False)


class Load(Element):
    """A column's entry for a handle and, in a list, an index from 0."""

    def __init__(self, column: Column, *address: Expr) -> None:
        self.column = self.cell = column
        super().__init__(column, address)


class SiteHandle(Apply):
    """The handle of a site's slot."""

    def __init__(self, site: Site) -> None:
        self.site = site
        super().__init__(site, ())


class OwnedHandle(Apply):
    """The handle of the slot that belongs to one entry of a column, addressed as by `Load`."""

    def __init__(self, column: Column, *address: Expr) -> None:
        self.column = column
        super().__init__(column, address)


class Overflows(Apply):
    """Whether `count` items, which are never more than `bound`, are too many for a list."""

    def __init__(self, pool: ListType, bound: Bound, count: Expr) -> None:
        self.pool, self.bound = pool, bound
        super().__init__((pool, bound), (count,))


class Catches(Apply):
    """Whether an error's number stands for one of these exception classes."""

    def __init__(self, classes: tuple[type, ...], error: Expr) -> None:
        self.classes = classes
        super().__init__(classes, (error,))


class AssignObject(Assign):
    """Assigns a list or object, by reference, move or copy, as `transfer` says."""

    def __init__(self, place: Place, target: Expr, value: Expr, transfer: Transfer) -> None:
        super().__init__(place, target, value)
        self.transfer = transfer


class Allocate(Stmt):
    """From here on, the slot of `handle` holds a new list or object.

    Without a site, it only says that whatever the variable led to is forgotten.
    """

    def __init__(self, place: Place, handle: Expr, site: Site | None = None) -> None:
        super().__init__(place, handle)
        self.site = site
