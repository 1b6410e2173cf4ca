"""A parsed procedure. Every expression has its type, and every conversion is a node."""

from collections.abc import Sequence
from dataclasses import dataclass

from opl_export.language.keywords import Type
from opl_export.translator.scope import Scope, Symbol
from opl_export.translator.tokens import Token

STACK_BYTES = (2, 4, 8, 0)
"""What the ROM's translator counts for a value of each type. It leaves strings out."""
REFERENCE_BYTES = 6


@dataclass(slots=True)
class Value:
    """A constant, a field, a function's result: whatever `code` makes of its operands."""

    type: Type
    operands: Sequence["Expression"]
    code: bytes
    size: int


@dataclass(slots=True)
class Variable:
    type: Type
    symbol: Symbol
    index: "Expression | None"
    is_reference: bool


@dataclass(slots=True)
class Call:
    type: Type
    callee: "Symbol | Expression"
    """A procedure, or a string that names one."""
    arguments: Sequence["Expression"]
    size: int


@dataclass(slots=True)
class Unary:
    """A conversion, a minus sign or NOT. The stack grows by `growth` bytes."""

    type: Type
    operand: "Expression"
    opcode: int
    growth: int


@dataclass(slots=True)
class Binary:
    type: Type
    left: "Expression"
    widening: Unary | None
    """The conversion of `left`, if it is the narrower."""
    right: "Expression"
    opcode: int
    growth: int


Expression = Value | Variable | Call | Unary | Binary


@dataclass(slots=True)
class Command:
    """Any statement that runs straight through: its operands, then `code`."""

    token: Token
    operands: Sequence[Expression]
    code: bytes


@dataclass(slots=True)
class Label:
    token: Token


@dataclass(slots=True)
class Jump:
    """GOTO, ONERR or VECTOR: `code`, then the distance to each label."""

    token: Token
    operands: Sequence[Expression]
    code: bytes
    labels: Sequence[Token]


@dataclass(slots=True)
class LoopJump:
    """BREAK or CONTINUE."""

    token: Token


@dataclass(slots=True)
class Branch:
    """A condition, and the statements that it governs."""

    token: Token
    condition: Expression
    body: Sequence["Statement"]


@dataclass(slots=True)
class If:
    branches: Sequence[Branch]
    otherwise: Sequence["Statement"] | None


class While(Branch):
    __slots__ = ()


class DoUntil(Branch):
    __slots__ = ()


Statement = Command | Label | Jump | LoopJump | If | While | DoUntil


@dataclass(slots=True)
class Procedure:
    name: Token
    scope: Scope
    body: Sequence[Statement]
