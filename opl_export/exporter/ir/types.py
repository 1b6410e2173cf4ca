"""What is known of a value at export, and of the pools in which lists and objects live.

A value is a row of leaves, each one an OPL value. A tuple is its items' leaves, an optional
value has a flag in front, and a list or object is one leaf: its handle within its pool.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from typing import Any

from opl_export.exporter.ir.nodes import Assign, Expr, Op, Stmt, Var
from opl_export.language.keywords import FLOAT, INT, LONG, STRING, Type
from opl_export.problems import Place


class Shape:
    def settled(self) -> Shape:
        return self

    def leaves(self) -> Iterator[tuple[str, Scalar | Pool]]:
        """Each with what it adds to its holder's name."""
        return iter(())

    def key(self) -> Hashable:
        """Equal for shapes that one procedure can serve."""
        return self

    def count(self) -> int:
        return sum(1 for _ in self.leaves())


@dataclass(frozen=True)
class Scalar(Shape):
    cls: type
    long: bool = False
    capacity: int = 0
    declared: bool = False

    @property
    def kind(self) -> Type:
        if self.cls in (str, bytes):
            return STRING
        return FLOAT if self.cls is float else LONG if self.long else INT

    @property
    def is_integer(self) -> bool:
        return issubclass(self.cls, int)

    @property
    def is_enum(self) -> bool:
        return issubclass(self.cls, Enum)

    def leaves(self) -> Iterator[tuple[str, Scalar | Pool]]:
        yield "", self

    def key(self) -> Hashable:
        return self.cls

    def __str__(self) -> str:
        return self.cls.__name__


INTEGER, BOOL, REAL, TEXT = Scalar(int), Scalar(bool), Scalar(float), Scalar(str)


@dataclass(frozen=True, eq=False)
class Fixed(Shape):
    """Always the same thing, so that it needs no room: None, the machine, a function."""

    value: Any

    def key(self) -> Hashable:
        return id(self.value)

    def __str__(self) -> str:
        return str(getattr(self.value, "__name__", self.value))


@dataclass(eq=False)
class Open(Shape):
    """Takes the shape of the first value that it is given."""

    shape: Shape | None = None

    def settled(self) -> Shape:
        return self.shape.settled() if self.shape else self

    def leaves(self) -> Iterator[tuple[str, Scalar | Pool]]:
        return self.shape.leaves() if self.shape else iter(())

    def key(self) -> Hashable:
        return self.shape.key() if self.shape else None

    def __str__(self) -> str:
        return str(self.shape or "...")


@dataclass(frozen=True)
class Row(Shape):
    """A tuple of a fixed length; with `cls`, a named tuple or a small frozen dataclass."""

    items: tuple[Shape, ...]
    cls: type | None = None
    names: tuple[str, ...] = ()

    def leaves(self) -> Iterator[tuple[str, Scalar | Pool]]:
        for number, item in enumerate(self.items):
            name = self.names[number] if self.names else str(number)
            yield from ((f"_{name}{more}", leaf) for more, leaf in item.leaves())

    def key(self) -> Hashable:
        return self.cls, tuple(item.key() for item in self.items)

    def __str__(self) -> str:
        return self.cls.__name__ if self.cls else f"tuple[{', '.join(map(str, self.items))}]"


@dataclass(frozen=True)
class Maybe(Shape):
    inner: Shape

    def leaves(self) -> Iterator[tuple[str, Scalar | Pool]]:
        yield "_set", BOOL
        yield from self.inner.leaves()

    def key(self) -> Hashable:
        return None, self.inner.key()

    def __str__(self) -> str:
        return f"{self.inner} | None"


@dataclass(frozen=True)
class Disk(Shape):
    """An OnDisk table: the number of its first entry in the data file, and its length."""

    item: Shape

    def leaves(self) -> Iterator[tuple[str, Scalar | Pool]]:
        yield "", INTEGER
        yield "_len", INTEGER

    def key(self) -> Hashable:
        return Disk, self.item.key()

    def __str__(self) -> str:
        return f"OnDisk[{self.item}]"


@dataclass(frozen=True)
class Caught(Shape):
    """An exception that is being handled: its number."""

    cls: type

    def leaves(self) -> Iterator[tuple[str, Scalar | Pool]]:
        yield "", INTEGER

    def __str__(self) -> str:
        return self.cls.__name__


@dataclass(eq=False)
class Slot:
    """One leaf of every object of a pool or, if `indexed`, of every item of its lists."""

    pool: Pool
    name: str
    leaf: Scalar | Pool
    indexed: bool = False
    merged: Slot | None = None

    def root(self) -> Slot:
        return self.merged.root() if self.merged else self

    @property
    def kind(self) -> Type:
        leaf = self.root().leaf
        return leaf.kind if isinstance(leaf, Scalar) else INT

    def at(self, *address: Expr) -> Op:
        return Op("load", *address, about=self)


class Pool(Shape):
    """All the objects of one class, or all the lists that can meet in one variable."""

    name = ""

    def root(self) -> Pool:
        return self

    def leaves(self) -> Iterator[tuple[str, Scalar | Pool]]:
        yield "", self

    def slots(self) -> list[Slot]:
        raise NotImplementedError


class Record(Pool):
    def __init__(self, cls: type, frozen: bool) -> None:
        self.cls, self.frozen, self.name = cls, frozen, cls.__name__
        self.fields: dict[str, Shape] = {}
        self._slots: dict[tuple[str, int], Slot] = {}

    def field_slots(self, name: str) -> list[Slot]:
        return [
            self._slots.setdefault((name, number), Slot(self, name + suffix, leaf))
            for number, (suffix, leaf) in enumerate(self.fields[name].leaves())
        ]

    def slots(self) -> list[Slot]:
        return [slot for name in self.fields for slot in self.field_slots(name)]

    def __str__(self) -> str:
        return self.name


Bound = Callable[[], int | None]
"""The most items that something gives, once all pools are sized; None if there is no telling."""


_CLOCK = itertools.count()


class Series(Pool):
    """Lists, and tuples of any length."""

    def __init__(self, item: Shape, capacity: int = 0, frozen: bool = False) -> None:
        self.item, self.declared, self.frozen = item, capacity, frozen
        self.age = next(_CLOCK)
        self.holders: set[tuple[str, str]] = set()
        """The classes and fields that hold its lists."""
        self.needs: list[tuple[Bound, Place]] = []
        self.capacity = 0
        self.least = 0
        """The longest display, which is stored unchecked."""
        self.longest_constant = 0
        self.shrinks = self.copies_constants = False
        self.length = Slot(self, "_len", Scalar(int, declared=True))
        self._items: list[Slot] = []
        self._merged: Series | None = None

    def root(self) -> Series:
        series = self
        while series._merged:
            series = series._merged
        return series

    def settled(self) -> Shape:
        return self.root()

    def key(self) -> Hashable:
        return Series, self.root().item.key()

    def item_slots(self) -> list[Slot]:
        for suffix, leaf in list(self.item.leaves())[len(self._items) :]:
            self._items.append(Slot(self, suffix, leaf, indexed=True))
        return self._items

    def slots(self) -> list[Slot]:
        return [self.length, *self.item_slots()]

    def most(self) -> int:
        return max(self.root().capacity, self.root().longest_constant)

    def absorb(self, other: Series) -> None:
        other._merged = self
        self.name = self.name or other.name
        self.holders |= other.holders
        self.declared = max(self.declared, other.declared)
        self.longest_constant = max(self.longest_constant, other.longest_constant)
        self.least = max(self.least, other.least)
        self.needs += other.needs
        self.shrinks |= other.shrinks
        self.frozen &= other.frozen
        for mine, theirs in zip(self.slots(), other.slots(), strict=True):
            theirs.merged = mine
            if isinstance(mine.leaf, Scalar) and isinstance(theirs.leaf, Scalar):
                a, b = mine.leaf, theirs.leaf
                declared = a.declared or b.declared
                long = any(leaf.long for leaf in (a, b) if leaf.declared == declared)
                mine.leaf = Scalar(a.cls, long, max(a.capacity, b.capacity), declared)

    def __str__(self) -> str:
        return f"list[{self.root().item}]"


def unify(one: Shape, other: Shape) -> bool:
    """Make two shapes one, so that a value of either can be kept as the other."""
    one, other = one.settled(), other.settled()
    if one is other:
        return True
    if isinstance(one, Open):
        one.shape = other
    elif isinstance(other, Open):
        other.shape = one
    elif isinstance(one, Scalar) and isinstance(other, Scalar):
        classes = {one.cls, other.cls} - {int}
        return one.cls is other.cls or (len(classes) == 1 and issubclass(classes.pop(), IntEnum))
    elif isinstance(one, Series) and isinstance(other, Series):
        if not unify(one.item, other.item):
            return False
        older, newer = sorted((one.root(), other.root()), key=lambda series: series.age)
        older.absorb(newer)
    elif isinstance(one, Row) and isinstance(other, Row):
        alike = one.cls is other.cls and len(one.items) == len(other.items)
        return alike and all(map(unify, one.items, other.items))
    elif isinstance(one, Maybe) and isinstance(other, Maybe):
        return unify(one.inner, other.inner)
    elif isinstance(one, Disk) and isinstance(other, Disk):
        return unify(one.item, other.item)
    else:
        return isinstance(one, Fixed) and isinstance(other, Fixed) and one.value is other.value
    return True


@dataclass(eq=False)
class Site:
    """Room for one list or object, which is used again each time that its place runs."""

    pool: Pool
    place: Place
    contents: dict[Slot, list[Expr]] | None = None
    """Of a constant."""
    moved_to: Expr | None = None
    """Where it is built instead, so that it needs no room of its own."""
    spares_others: Callable[[], bool] = field(default=lambda: False)
    """Whether it is built where nothing was before."""
    is_arena: bool = False
    """An arena has many rooms, and hands out one that none of its `holders` points at."""
    holders: list[Slot | Var] = field(default_factory=list)

    def handle(self) -> Op:
        return Op("home", about=self)


@dataclass(eq=False)
class Gift:
    """How a `Give` is done: the target points at the value, or has it in its own room."""

    room: Expr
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


class Give(Assign):
    """Assigns a list or object. `about` is a `Gift`."""


class Renew(Stmt):
    """From here on, the room of `value` holds a new list or object. `about` is its site.

    Without one, it only says that whatever the variable led to is forgotten.
    """
