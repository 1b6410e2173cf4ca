"""The small, untyped language that a script is rewritten in before its types are inferred.

Each instruction does one thing to variables and constants, so the order of side effects is the
order of the instructions. `total += price(item)` becomes

    t1 = Call(price, item)
    total = Binary("add", total, t1, in_place)
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from opl_export.exporter.scripts.entities import Class, Constant, Global
from opl_export.problems import Place


@dataclass(eq=False)
class Variable:
    name: str = ""
    is_temporary: bool = True
    """Assigned by one instruction, which comes before all its uses."""


Operand: TypeAlias = Variable | Constant


class Argument(NamedTuple):
    value: Operand
    name: str = ""
    """A keyword, or * or **."""


class Label:
    """Tells one loop or scope from another."""


@dataclass(eq=False)
class Instruction:
    place: Place = field(init=False)
    target: Variable | None = field(init=False, default=None)


Block: TypeAlias = list[Instruction]


@dataclass(eq=False)
class Copy(Instruction):
    source: Operand


@dataclass(eq=False)
class Unset(Instruction):
    """`del` of the target."""


@dataclass(eq=False)
class LoadGlobal(Instruction):
    variable: Global


@dataclass(eq=False)
class StoreGlobal(Instruction):
    variable: Global
    value: Operand


@dataclass(eq=False)
class New(Instruction):
    """An object with these fields, and no `__init__` called."""

    cls: Class
    fields: dict[str, Operand]


@dataclass(eq=False)
class GetAttribute(Instruction):
    owner: Operand
    name: str
    after: Class | None = None
    """With `super()`, the class after which the search starts."""


@dataclass(eq=False)
class SetAttribute(Instruction):
    owner: Operand
    name: str
    value: Operand


@dataclass(eq=False)
class Call(Instruction):
    function: Operand
    arguments: list[Argument]


@dataclass(eq=False)
class CallMethod(Instruction):
    owner: Operand
    name: str
    arguments: list[Argument]
    after: Class | None = None
    lack: str = ""
    """Of a special method: the TypeError for a class without it, with {} for the class."""


@dataclass(eq=False)
class Binary(Instruction):
    operator: str
    """As in the name of its special method, or "is"."""
    left: Operand
    right: Operand
    in_place: bool = False


class Truth(NamedTuple):
    block: Block
    value: Operand


class Not(NamedTuple):
    test: Test


class Lazy(NamedTuple):
    """`and` or `or`."""

    is_and: bool
    first: Test
    second: Test


Test: TypeAlias = Truth | Not | Lazy


@dataclass(eq=False)
class Branch(Instruction):
    test: Test
    then: Block
    otherwise: Block


@dataclass(eq=False)
class Loop(Instruction):
    """Repeats until it is left."""

    label: Label
    body: Block


@dataclass(eq=False)
class Scope(Instruction):
    label: Label
    body: Block


@dataclass(eq=False)
class Leave(Instruction):
    label: Label


@dataclass(eq=False)
class Again(Instruction):
    label: Label


@dataclass(eq=False)
class Return(Instruction):
    value: Operand


@dataclass(eq=False)
class Suspend(Instruction):
    """A generator returns True, and goes on from here when it is called again."""


@dataclass(eq=False)
class Raise(Instruction):
    error: Operand


@dataclass(eq=False)
class Try(Instruction):
    body: Block
    handler: Block


@dataclass(eq=False)
class Refuse(Instruction):
    """Refuses the script, if this can be reached."""

    cause: str
    advice: str


class Body(NamedTuple):
    parameters: list[Variable]
    block: Block
