"""What is known of a value at export, and of the pools in which lists and objects live.

A value is a sequence of components, each one an OPL value. A tuple is its items' components, an
optional value has a flag in front, and a list or object is one component: its handle in its pool.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from enum import Enum, IntEnum
from typing import Any

from opl_export.language.keywords import FLOAT, INT, LONG, STRING, Type
from opl_export.problems import Place


class ValueType:
    def settled(self) -> ValueType:
        return self

    def components(self) -> Iterator[tuple[str, ScalarType | Pool]]:
        """Each with what it adds to its holder's name."""
        return iter(())

    def key(self) -> Hashable:
        """Equal for types that one procedure can serve."""
        return self

    def count(self) -> int:
        return sum(1 for _ in self.components())


@dataclass(frozen=True)
class ScalarType(ValueType):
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

    def components(self) -> Iterator[tuple[str, ScalarType | Pool]]:
        yield "", self

    def key(self) -> Hashable:
        return self.cls

    def __str__(self) -> str:
        return self.cls.__name__


INTEGER, BOOL, REAL, TEXT = ScalarType(int), ScalarType(bool), ScalarType(float), ScalarType(str)


@dataclass(frozen=True, eq=False)
class SingletonType(ValueType):
    """Always the same thing, so that it needs no storage: None, the machine, a function."""

    value: Any

    def key(self) -> Hashable:
        return id(self.value)

    def __str__(self) -> str:
        return str(getattr(self.value, "__name__", self.value))


@dataclass(eq=False)
class TypeVariable(ValueType):
    """Takes the type of the first value that it is given."""

    type: ValueType | None = None
    origin: Hashable = None
    """What it is the type of, if that has no annotation, and so may be made optional."""

    def settled(self) -> ValueType:
        return self.type.settled() if self.type else self

    def components(self) -> Iterator[tuple[str, ScalarType | Pool]]:
        return self.type.components() if self.type else iter(())

    def key(self) -> Hashable:
        return self.type.key() if self.type else None

    def __str__(self) -> str:
        return str(self.type or "...")


@dataclass(frozen=True)
class TupleType(ValueType):
    """A tuple of a fixed length; with `cls`, a named tuple or a small frozen dataclass."""

    items: tuple[ValueType, ...]
    cls: type | None = None
    names: tuple[str, ...] = ()

    def components(self) -> Iterator[tuple[str, ScalarType | Pool]]:
        for number, item in enumerate(self.items):
            name = self.names[number] if self.names else str(number)
            yield from ((f"_{name}{more}", component) for more, component in item.components())

    def key(self) -> Hashable:
        return self.cls, tuple(item.key() for item in self.items)

    def __str__(self) -> str:
        return self.cls.__name__ if self.cls else f"tuple[{', '.join(map(str, self.items))}]"


@dataclass(frozen=True)
class OptionalType(ValueType):
    inner: ValueType

    def components(self) -> Iterator[tuple[str, ScalarType | Pool]]:
        yield "_set", BOOL
        yield from self.inner.components()

    def key(self) -> Hashable:
        return None, self.inner.key()

    def __str__(self) -> str:
        return f"{self.inner} | None"


@dataclass(frozen=True)
class DiskType(ValueType):
    """An OnDisk table: the number of its first entry in the data file, and its length."""

    item: ValueType

    def components(self) -> Iterator[tuple[str, ScalarType | Pool]]:
        yield "", INTEGER
        yield "_len", INTEGER

    def key(self) -> Hashable:
        return DiskType, self.item.key()

    def __str__(self) -> str:
        return f"OnDisk[{self.item}]"


@dataclass(frozen=True)
class ExceptionType(ValueType):
    """An exception that is being handled: its number."""

    cls: type
    caught: tuple[type, ...] = ()
    """The classes of its handler, of which it may be any subclass. Empty if it is just `cls`."""

    def components(self) -> Iterator[tuple[str, ScalarType | Pool]]:
        yield "", INTEGER

    def __str__(self) -> str:
        return self.cls.__name__


@dataclass(eq=False)
class Column:
    """One component of every object of a pool or, if `indexed`, of every item of its lists."""

    pool: Pool
    name: str
    component: ScalarType | Pool
    indexed: bool = False
    merged: Column | None = None

    def root(self) -> Column:
        return self.merged.root() if self.merged else self

    @property
    def kind(self) -> Type:
        component = self.root().component
        return component.kind if isinstance(component, ScalarType) else INT


class Pool(ValueType):
    """All the objects of one class, or all the lists that can meet in one variable."""

    name = ""

    def root(self) -> Pool:
        return self

    def components(self) -> Iterator[tuple[str, ScalarType | Pool]]:
        yield "", self

    def columns(self) -> list[Column]:
        raise NotImplementedError


class RecordType(Pool):
    def __init__(self, cls: type, frozen: bool) -> None:
        self.cls, self.frozen, self.name = cls, frozen, cls.__name__
        self.fields: dict[str, ValueType] = {}
        self._columns: dict[tuple[str, int], Column] = {}

    def field_columns(self, name: str) -> list[Column]:
        return [
            self._columns.setdefault((name, number), Column(self, name + suffix, component))
            for number, (suffix, component) in enumerate(self.fields[name].components())
        ]

    def columns(self) -> list[Column]:
        return [column for name in self.fields for column in self.field_columns(name)]

    def __str__(self) -> str:
        return self.name


Bound = Callable[[], int | None]
"""The most items that something gives, once all pools are sized; None if there is no telling."""


_CLOCK = itertools.count()


class ListType(Pool):
    """Lists, and tuples of any length."""

    def __init__(self, item: ValueType, capacity: int = 0, frozen: bool = False) -> None:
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
        self.length = Column(self, "_len", ScalarType(int, declared=True))
        self._items: list[Column] = []
        self._merged: ListType | None = None

    def root(self) -> ListType:
        list_type = self
        while list_type._merged:
            list_type = list_type._merged
        return list_type

    def settled(self) -> ValueType:
        return self.root()

    def key(self) -> Hashable:
        return ListType, self.root().item.key()

    def item_columns(self) -> list[Column]:
        for suffix, component in list(self.item.components())[len(self._items) :]:
            self._items.append(Column(self, suffix, component, indexed=True))
        return self._items

    def columns(self) -> list[Column]:
        return [self.length, *self.item_columns()]

    def most(self) -> int:
        return max(self.root().capacity, self.root().longest_constant)

    def absorb(self, other: ListType) -> None:
        other._merged = self
        self.name = self.name or other.name
        self.holders |= other.holders
        self.declared = max(self.declared, other.declared)
        self.longest_constant = max(self.longest_constant, other.longest_constant)
        self.least = max(self.least, other.least)
        self.needs += other.needs
        self.shrinks |= other.shrinks
        self.frozen &= other.frozen
        for mine, theirs in zip(self.columns(), other.columns(), strict=True):
            theirs.merged = mine
            if isinstance(mine.component, ScalarType) and isinstance(theirs.component, ScalarType):
                a, b = mine.component, theirs.component
                declared = a.declared or b.declared
                long = any(component.long for component in (a, b) if component.declared == declared)
                mine.component = ScalarType(a.cls, long, max(a.capacity, b.capacity), declared)

    def __str__(self) -> str:
        return f"list[{self.root().item}]"


def unify(one: ValueType, other: ValueType) -> bool:
    """Make two types one, so that a value of either can be kept as the other."""
    one, other = one.settled(), other.settled()
    if one is other:
        return True
    if isinstance(one, TypeVariable):
        one.type = other
    elif isinstance(other, TypeVariable):
        other.type = one
    elif isinstance(one, ScalarType) and isinstance(other, ScalarType):
        classes = {one.cls, other.cls} - {int}
        return one.cls is other.cls or (len(classes) == 1 and issubclass(classes.pop(), IntEnum))
    elif isinstance(one, ListType) and isinstance(other, ListType):
        if not unify(one.item, other.item):
            return False
        older, newer = sorted((one.root(), other.root()), key=lambda list_type: list_type.age)
        older.absorb(newer)
    elif isinstance(one, TupleType) and isinstance(other, TupleType):
        alike = one.cls is other.cls and len(one.items) == len(other.items)
        return alike and all(map(unify, one.items, other.items))
    elif isinstance(one, OptionalType) and isinstance(other, OptionalType):
        return unify(one.inner, other.inner)
    elif isinstance(one, DiskType) and isinstance(other, DiskType):
        return unify(one.item, other.item)
    else:
        return (
            isinstance(one, SingletonType)
            and isinstance(other, SingletonType)
            and one.value is other.value
        )
    return True


def types_within(typ: ValueType) -> set[ValueType]:
    """A type and all that it is made of, with each type variable on the way."""
    found: set[ValueType] = set()
    waiting = [typ]
    while waiting:
        if (part := waiting.pop()) in found:
            continue
        found.add(part)
        match part:
            case TypeVariable(type=ValueType() as inner) | OptionalType(inner=inner):
                waiting.append(inner)
            case TupleType():
                waiting += part.items
            case ListType():
                waiting += [part.item, part.root().item]
            case RecordType():
                waiting += part.fields.values()
    return found
