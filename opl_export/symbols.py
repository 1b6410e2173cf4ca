"""What an export says of its OPL, for tracebacks and the debugger. None of it goes to the device.

A shape tells how the numbers and strings that OPL holds make up one of Python's values.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from opl_export.language.keywords import Type
from opl_export.problems import Place

Plain: TypeAlias = int | float | str


class Stored(NamedTuple):
    """One of OPL's variables, or an element of an array."""

    name: str
    element: int = 0


Part: TypeAlias = Stored | Plain | None
"""Where a value is, or the value itself if it never changes. None if the optimiser dropped it."""


class Shape:
    pass


@dataclass(eq=False)
class Fixed(Shape):
    """It needs no part. A value that is no number or text has only a `label`."""

    value: Plain | None = None
    label: str = ""


@dataclass(eq=False)
class Scalar(Shape):
    is_bool: bool = False
    members: Mapping[Plain, str] = field(default_factory=dict)  # of an enum


@dataclass(eq=False)
class Flagged(Shape):
    """The first part says whether there is a value. If not, it is None, or the name is unbound."""

    inner: Shape
    is_optional: bool


@dataclass(eq=False)
class Row(Shape):
    """A tuple or small dataclass, whose parts are those of its items."""

    items: list[Shape]
    name: str = ""
    fields: tuple[str, ...] = ()


class Column(NamedTuple):
    """The entry for a handle and an index, by one linear formula. With no `array`, its result."""

    array: Stored | Mapping[int, Plain] | None
    start: int
    per_handle: int = 0
    per_index: int = 0


Columns: TypeAlias = tuple[Shape, list[Column | None]]


@dataclass(eq=False)
class Pooled(Shape):
    """The handle of an object or, if it has `items`, of a list, in an app of format 1."""

    name: str
    fields: dict[str, Columns] = field(default_factory=dict)
    length: Column | None = None
    items: Columns | None = None


class Field(NamedTuple):
    offset: int
    type: Type | None
    shape: Shape


@dataclass(eq=False)
class Instance:
    """An object in a script's heap. `kind` is the library's class that lays it out, if any."""

    name: str
    kind: str = ""
    fields: dict[str, Field] = field(default_factory=dict)
    members: Mapping[Plain, str] = field(default_factory=dict)  # of an IntEnum


@dataclass(eq=False)
class Word(Shape):
    """A script's word, which is a value by itself or the address of one with a tag."""

    immediates: dict[int, Fixed] = field(default_factory=dict)
    instances: dict[int, Instance] = field(default_factory=dict)


@dataclass(eq=False)
class Variable:
    name: str
    place: Place
    """Where it is first given a value. Its `caller` tells one inlined call from another."""
    shape: Shape
    parts: tuple[Part, ...]
    lines: range
    """Those of its function on which it has this value, as far as its parts cannot tell."""


class Statement(NamedTuple):
    place: Place
    variables: tuple[Variable, ...] = ()


@dataclass
class Symbols:
    statements: dict[tuple[str, int], tuple[Statement | None, ...]] = field(default_factory=dict)
    """By module and line: one for each piece that " :" parts the line into."""
    files: set[str] = field(default_factory=set)
    """The app's own Python."""
    opl: dict[tuple[str, int], Place] = field(default_factory=dict)
    """By module and line, the lines that come from the app's own OPL files."""
    globals: list[Variable] = field(default_factory=list)
    raised: Variable | None = None
    """A script's last exception."""
    finish: str = ""
    """The procedure that a script calls last, with its exit status."""
