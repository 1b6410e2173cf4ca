"""The program after inference: every value has a type, and every operation one meaning.

What depends on a class at run time has become an `If` on `IsA`. Nothing here says how a value
is stored; lowering converts each value to the storage of the cell that it goes to.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self, TypeAlias

from opl_export.exporter.ir.operations import Operation
from opl_export.exporter.scripts.core import Label, Variable
from opl_export.exporter.scripts.entities import Class, Function, Global, Static
from opl_export.exporter.scripts.folding import LONGEST_TEXT
from opl_export.exporter.scripts.inference.types import Cell, Type
from opl_export.problems import Place


@dataclass(eq=False)
class Context:
    """A function, as it is typed for some arguments. It becomes one procedure."""

    number: int
    function: Function
    parameters: list[Cell]
    result: Cell
    caller: Context | None
    """The first."""
    body: Block = field(default_factory=list)
    memory: dict[Hashable, object] = field(default_factory=dict)
    """What stays from one analysis of it to the next: cells, records and types at loops."""


@dataclass(eq=False)
class Value:
    type: Type
    longest: int = field(init=False, default=LONGEST_TEXT)
    """Of a short text."""

    def of_length(self, longest: int) -> Self:
        self.longest = longest
        return self


@dataclass(eq=False)
class Literal(Value):
    value: Static


@dataclass(eq=False)
class Local(Value):
    """Its type may be narrower than its cell's."""

    cell: Cell
    variable: Variable | None = None


@dataclass(eq=False)
class Field(Value):
    """Of an object or, with no owner, a global."""

    cell: Cell
    owner: Value | None = None


@dataclass(eq=False)
class Item(Value):
    cell: Cell
    array: Value
    index: Value


Storable: TypeAlias = Local | Field | Item


@dataclass(eq=False)
class Arithmetic(Value):
    operation: Operation
    operands: Sequence[Value]


@dataclass(eq=False)
class IsA(Value):
    value: Value
    classes: frozenset[Class]


@dataclass(eq=False)
class IsSet(Value):
    place: Local | Field


@dataclass(eq=False)
class Word(Value):
    """Any value as the one word that stands for it in a union: an object's address."""

    value: Value


@dataclass(eq=False)
class Pointer(Value):
    """An address as the object there, which the collector does not own."""

    address: Value


@dataclass(eq=False)
class Head(Value):
    """The first 255 characters of a str."""

    text: Value


@dataclass(eq=False)
class ErrorCode(Value):
    pass


@dataclass(eq=False)
class Allocate(Value):
    """A size is an array's number of items, or a str's of bytes."""

    size: Value | None = None
    filled: frozenset[str] = frozenset()
    """The fields that are given their values at once."""


@dataclass(eq=False)
class Invoke(Value):
    context: Context
    arguments: Sequence[Value]


@dataclass(eq=False)
class InvokeForeign(Value):
    function: Callable[..., object]
    arguments: Sequence[Value]
    constants: Mapping[int, object] = field(default_factory=dict)
    """Further arguments, which only the static front end understands, by their positions."""


@dataclass(eq=False)
class Statement:
    place: Place = field(init=False)

    @property
    def blocks(self) -> Sequence[Block]:
        return ()


Block: TypeAlias = list[Statement]


@dataclass(eq=False)
class Assign(Statement):
    """Only here may a value have an effect, or read memory."""

    target: Storable | None
    value: Value


@dataclass(eq=False)
class Unset(Statement):
    cell: Cell


@dataclass(eq=False)
class Require(Statement):
    """A NameError, unless the global has been assigned."""

    variable: Global
    cell: Cell


@dataclass(eq=False)
class MoveItems(Statement):
    """Without a source, they are cleared."""

    target: Item
    source: Item | None
    count: Value


@dataclass(eq=False)
class If(Statement):
    test: Value
    then: Block
    otherwise: Block

    @property
    def blocks(self) -> Sequence[Block]:
        return self.then, self.otherwise


@dataclass(eq=False)
class Scope(Statement):
    label: Label
    body: Block
    repeats: bool = False

    @property
    def blocks(self) -> Sequence[Block]:
        return (self.body,)


@dataclass(eq=False)
class Jump(Statement):
    label: Label
    is_back: bool


@dataclass(eq=False)
class Return(Statement):
    value: Value


@dataclass(eq=False)
class Suspend(Statement):
    pass


@dataclass(eq=False)
class Raise(Statement):
    """Of an OPL error; with no code, the one that stands for any Python exception."""

    code: Value | None = None


@dataclass(eq=False)
class Try(Statement):
    body: Block
    handler: Block

    @property
    def blocks(self) -> Sequence[Block]:
        return self.body, self.handler


@dataclass(eq=False)
class Refusal(Statement):
    cause: str
    advice: str


def walk(block: Block) -> Iterator[Statement]:
    for statement in block:
        yield statement
        for inner in statement.blocks:
            yield from walk(inner)


def callee(statement: Statement) -> Context | None:
    is_call = isinstance(statement, Assign) and isinstance(statement.value, Invoke)
    return statement.value.context if is_call else None  # type: ignore[attr-defined]
