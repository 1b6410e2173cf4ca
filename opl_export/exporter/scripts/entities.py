"""What exists at export: modules, classes, functions and the places of global variables."""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from inspect import Signature
from typing import NamedTuple, TypeAlias

from opl_export.exporter.ir.nodes import Inlining
from opl_export.exporter.scripts.reading.scopes import Scope, Scopes
from opl_export.problems import Place


@dataclass(eq=False)
class Source:
    """A parsed file, or code that the compiler wrote."""

    file: str
    lines: list[str]
    scopes: Scopes

    def place(self, node: ast.AST) -> Place:
        line, offset = getattr(node, "lineno", 1), getattr(node, "col_offset", 0)
        text = self.lines[line - 1] if self.lines else ""
        return Place(self.file, line, len(text.encode()[:offset].decode()) + 1, text)


@dataclass(eq=False)
class Module:
    name: str
    source: Source | None = None
    is_library: bool = True
    real: object = None
    """The Python module that stands behind one with no source."""
    globals: dict[str, Global | None] = field(default_factory=dict)
    binders: dict[str, list[ast.stmt]] = field(default_factory=dict)
    """The statements of the top level that plainly bind each name."""


class Where(NamedTuple):
    """The surroundings of a piece of code."""

    module: Module
    source: Source
    scope: Scope
    owner: Class | None = None

    def inside(self, node: ast.AST) -> Where:
        return self._replace(scope=self.source.scopes.of[node])


class Unsupported(Exception):
    """Becomes a refusal at the line in hand, if that line can be reached."""

    def __init__(self, cause: str, advice: str, node: ast.AST | None = None) -> None:
        self.cause, self.advice, self.node = cause, advice, node


@dataclass(eq=False)
class Global:
    """A variable of a module or class."""

    name: str
    constant: Constant | None = None
    """What it holds, if only one statement ever assigns it."""
    initialiser: Function | None = None
    """Of the library's, which is called at the start only if the variable is used."""
    is_library: bool = False


@dataclass(eq=False)
class Function:
    """Also the top level of a module, and the expression of an initialiser."""

    name: str
    node: ast.AST
    where: Where
    signature: Signature = field(default_factory=Signature)
    """A default is a Constant, a Global, or the name of a field of the closure."""
    defaults: list[tuple[Global | str, ast.expr]] = field(default_factory=list)
    """Those that are worked out when the definition runs."""
    closure: Class | None = None
    """Of the object that holds what it captures, which is then a hidden first argument."""
    resumes: Function | None = None
    """The generator function of which this runs one step."""
    inlining: Inlining = Inlining.IF_SMALL

    @property
    def is_library(self) -> bool:
        return self.where.module.is_library

    @property
    def title(self) -> str:
        return f"{self.where.owner.name}.{self.name}" if self.where.owner else self.name


class Storage(Enum):
    NONE = "only one value, so no storage"
    BOOL = "0 or 1"
    MEMBER = "a number for each member of an Enum"
    INT = "32 bits"
    SHORT = "16 bits: of a field or an item, never of a class"
    FLOAT = "OPL's float"
    TEXT = "OPL's string"
    OBJECT = "a cell of the heap"


class Method(NamedTuple):
    function: Function
    binds: str = "instance"
    """Or "class" or "static"."""


class Property(NamedTuple):
    getter: Function
    setter: Function | None = None


@dataclass(eq=False)
class Class:
    name: str
    storage: Storage = Storage.OBJECT
    ancestors: tuple[Class, ...] = ()
    """In the order in which attributes are looked up."""
    members: dict[str, Member] = field(default_factory=dict)
    find_member: Callable[[str], Member | None] | None = None
    """For members that are read only when they are asked for."""
    is_library: bool = True
    is_generic: bool = False
    """Whether each place that makes an instance has its own types of fields."""
    real: type | None = None
    """Python's own class, which tells an attribute that we lack from one that Python lacks."""
    only_value: Static = None
    call: Function | None = None
    """Of a closure."""
    items: tuple[str, ...] | None = None
    """The fields of a tuple of a fixed length, or of a call's `**kwargs`."""
    aliases: dict[str, str] = field(default_factory=dict)
    """The item that each name of a NamedTuple stands for."""
    fields: dict[str, DataField] = field(default_factory=dict)
    enum: dict[str, int] | None = None
    initialised: list[str] | None = None
    """The fields that are set before they can be read, in that order. None means all."""
    steps: list[tuple[Global, ast.AST] | Function] = field(default_factory=list)
    """What its body does when it runs: assignments, and definitions with their defaults."""
    counts: set[str] = field(default_factory=set)
    """The fields that the library declares as `Count`."""
    is_frozen: bool = False
    abstract: set[str] = field(default_factory=set)
    """Its own methods that are marked so."""
    is_abc: bool = False
    """Only then does an abstract method keep it from being made."""
    is_protocol: bool = False
    module: str = "builtins"
    outer: Class | None = None
    """In whose body it is defined."""

    @property
    def qualified_name(self) -> str:
        return f"{self.outer.qualified_name}.{self.name}" if self.outer else self.name

    @property
    def positional_fields(self) -> dict[str, DataField]:
        """Those that `__init__` and a pattern take by their positions."""
        return {
            name: field
            for name, field in self.fields.items()
            if "init" not in field.left_out and not field.is_keyword_only
        }

    @property
    def mro(self) -> tuple[Class, ...]:
        return (self, *self.ancestors)

    def is_a(self, other: Class) -> bool:
        return self is other or other in self.ancestors

    def freezes(self, name: str) -> bool:
        """A plain heir of a frozen class may have attributes of its own."""
        return self.is_frozen or any(a.is_frozen and name in a.fields for a in self.ancestors)

    def own(self, name: str) -> Member | None:
        return self.members.get(name) or (self.find_member(name) if self.find_member else None)

    def lookup(self, name: str, after: Class | None = None) -> Member | None:
        classes = self.mro[self.mro.index(after) + 1 :] if after else self.mro
        return next(filter(None, (cls.own(name) for cls in classes)), None)

    def hook(self, name: str) -> Member | None:
        """The library's member, and not a method of the user's that has the same name."""
        return next(filter(None, (cls.own(name) for cls in self.mro if cls.is_library)), None)

    @property
    def unwritten(self) -> list[str]:
        """The abstract methods that nothing overrides."""
        names = {n for cls in self.mro for n in cls.abstract if self.lookup(n) is cls.own(n)}
        return sorted(names) if any(cls.is_abc for cls in self.mro) else []


class DataField(NamedTuple):
    """Of a dataclass or NamedTuple."""

    annotation: str
    default: Global | None = None
    factory: Global | None = None
    left_out: frozenset[str] = frozenset()
    """Which of init, repr and compare."""
    is_keyword_only: bool = False


@dataclass(frozen=True)
class Primitive:
    """A function that the compiler knows by its name."""

    name: str


@dataclass(frozen=True)
class Foreign:
    """A function that the static front end exports, or one of OPL's keywords."""

    function: Callable[..., object]


@dataclass(frozen=True)
class Marker:
    """A name that only shapes a definition, such as `dataclass` or a type in an annotation."""

    name: str


class EnumMember(NamedTuple):
    cls: Class
    number: int


Literal: TypeAlias = int | float | str | None
Entity: TypeAlias = Module | Function | Class | Primitive | Foreign | Marker
Static: TypeAlias = Literal | Entity | EnumMember
Member: TypeAlias = Method | Property | Global


def is_users(member: Member | None) -> bool:
    return bool(member) and not (isinstance(member, Method) and member.function.is_library)


@dataclass(frozen=True, eq=False)
class Constant:
    value: Static
