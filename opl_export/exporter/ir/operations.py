"""The one table of operations: Python's, which an `Op` applies, and OPL's operators.

To add an operation, add its entry. If OPL has no direct equal, add a rule to `backend/select.py`.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Any

from opl_export.exporter.ir import intervals as iv
from opl_export.language.keywords import Type


class Operator(Enum):
    """One of OPL's operators. A comparison gives -1 or 0; AND, OR and NOT work on bits."""

    AND = "AND", 1
    OR = "OR", 1
    EQUAL = "=", 2
    UNEQUAL = "<>", 2
    LESS = "<", 2
    AT_MOST = "<=", 2
    GREATER = ">", 2
    AT_LEAST = ">=", 2
    PLUS = "+", 3
    MINUS = "-", 3
    TIMES = "*", 4
    OVER = "/", 4
    NOT = "NOT", 5
    NEGATE = "-", 5
    POWER = "**", 6

    def __init__(self, sign: str, precedence: int) -> None:
        self.sign, self.precedence = sign, precedence


@dataclass(frozen=True, eq=False, repr=False)
class Operation:
    """None of them has an effect."""

    name: str
    operands: str
    """A letter for each: `i` an integer, `n` any number, `s` a string, `a` any of them."""
    result: Type | None = None
    """None for the widest of its operands' types."""
    evaluate: Callable[..., Any] | None = None
    """Folds constants. It gives None for those that it leaves to the device."""
    interval: Callable[..., iv.Interval] | None = None
    """The result's interval, from those of the operands."""
    in_opl: Operator | str | None = None
    """The operator or the function of OPL that does just the same."""
    may_fail: bool = False
    """Whether that can raise an error."""
    is_test: bool = False
    """Whether it gives 1 or 0."""
    is_lazy: bool = False
    """Whether its second operand is worked out only if the first does not decide."""
    is_subscript: bool = False
    """Whether it makes a position from an index and a length."""
    is_free: bool = False
    """Whether, as a rule, it adds no code to that of its first operand."""
    peeks: bool = False
    """Whether it reads the machine's state."""

    def __repr__(self) -> str:
        return self.name


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Operation):
    @property
    def operator(self) -> Operator:
        assert isinstance(self.in_opl, Operator)
        return self.in_opl

    @property
    def opposite(self) -> Comparison:
        return {EQ: NE, NE: EQ, LT: GE, GE: LT, GT: LE, LE: GT}[self]

    @property
    def mirror(self) -> Comparison:
        """The same, with its operands swapped."""
        return {LT: GT, GT: LT, LE: GE, GE: LE}.get(self, self)


def _comparison(name: str, sign: Operator, interval: Callable[..., iv.Interval]) -> Comparison:
    return Comparison(name, "aa", Type.INT, getattr(operator, name), interval, sign, is_test=True)


def _power(base: float, exponent: int) -> float | None:
    return base**exponent if 0 <= exponent < 32 else None


def _mid(text: str, start: int, count: int) -> str | None:
    return text[start : start + count] if start >= 0 else None


ADD = Operation("add", "aa", None, operator.add, lambda a, b: (a[0] + b[0], a[1] + b[1]))
SUB = Operation("sub", "nn", None, operator.sub, lambda a, b: (a[0] - b[1], a[1] - b[0]))
MUL = Operation("mul", "nn", None, operator.mul, iv.of_mul)
DIVIDE = Operation("divide", "nn", Type.FLOAT, in_opl=Operator.OVER, may_fail=True)
FLOORDIV = Operation("floordiv", "ii", None, operator.floordiv, iv.of_floordiv)
MOD = Operation("mod", "ii", None, operator.mod, iv.of_mod)
POWER = Operation("power", "nn", None, _power, iv.of_power)
NEG = Operation("neg", "n", None, operator.neg, lambda a: (-a[1], -a[0]))
ABS = Operation("abs", "n", None, abs, iv.of_abs)
MIN = Operation("min", "ii", None, min, iv.of_min)
MAX = Operation("max", "ii", None, max, iv.of_max)

AND = Operation("and", "ii", None, operator.and_, iv.of_and, Operator.AND)
OR = Operation("or", "ii", None, operator.or_, iv.of_bits, Operator.OR)
XOR = Operation("xor", "ii", None, operator.xor, iv.of_bits)
INVERT = Operation("invert", "i", None, operator.invert, lambda a: (~a[1], ~a[0]), Operator.NOT)

LONG = Operation("long", "i", Type.LONG, None, lambda a: a, is_free=True)
FLOAT = Operation("float", "n", Type.FLOAT, float)
TRUNCATE = Operation("truncate", "n", Type.LONG, in_opl="INT", may_fail=True)

EQ = _comparison("eq", Operator.EQUAL, iv.of_equal)
NE = _comparison("ne", Operator.UNEQUAL, lambda a, b: iv.of_not(iv.of_equal(a, b)))
LT = _comparison("lt", Operator.LESS, iv.of_less)
LE = _comparison("le", Operator.AT_MOST, lambda a, b: iv.of_not(iv.of_less(b, a)))
GT = _comparison("gt", Operator.GREATER, lambda a, b: iv.of_less(b, a))
GE = _comparison("ge", Operator.AT_LEAST, lambda a, b: iv.of_not(iv.of_less(a, b)))
COMPARISONS = (EQ, NE, LT, LE, GT, GE)

# The operands of these three are 1 or 0.
NOT = Operation("not", "i", Type.INT, operator.not_, iv.of_not, is_test=True)
AND_THEN = Operation("and_then", "ii", Type.INT, None, iv.of_min, is_test=True, is_lazy=True)
OR_ELSE = Operation("or_else", "ii", Type.INT, None, iv.of_max, is_test=True, is_lazy=True)

INDEX = Operation("index", "ii", Type.INT, None, iv.of_index, is_subscript=True, is_free=True)
"""An index that counts from the end if it is negative, and is taken to be in range."""
WITHIN = Operation("within", "ii", Type.INT, None, iv.of_within, is_subscript=True, is_free=True)
"""An index that is taken to be at least 0, and below the length."""
WRAP = Operation("wrap", "ii", Type.INT, None, iv.of_wrap, is_subscript=True)
"""The end of a slice, which counts from the end if it is negative."""

BOUNDED = Operation(
    "bounded", "ii", None, lambda a, _: a, lambda a, most: iv.clamp(a, (0, most[1])), is_free=True
)
"""A count or an index that the library of scripts knows to be from 0 to a constant."""

LEN = Operation("len", "s", Type.INT, len, lambda text: text, "LEN")
LOCATE = Operation("locate", "ss", Type.INT, None, lambda text, _: (0, max(text[1], 1)), "LOC")
"""Counts from 1, and ignores case."""
BYTE = Operation("byte", "s", Type.INT, None, lambda _: (0, 255), "ASC")
"""The first character's number in the device's code page; `ORD` gives Unicode's."""
ORD = Operation("ord", "s", Type.INT, ord, lambda _: (0, 255))
CHR = Operation("chr", "i", Type.STRING, None, lambda _: (1, 1))
STR = Operation("str", "i", Type.STRING, str, iv.of_str)
MID = Operation("mid", "sii", Type.STRING, _mid, iv.of_mid)
"""Takes a start from 0, and a count."""
SLICE = Operation("slice", "sii", Type.STRING, lambda text, a, b: text[a:b], iv.of_slice)
REPEAT = Operation("repeat", "si", Type.STRING, None, iv.of_mul, "REPT$", may_fail=True)
UPPER = Operation("upper", "s", Type.STRING, None, lambda text: (text[0], 2 * text[1]))
LOWER = Operation("lower", "s", Type.STRING, None, lambda text: text, "LOWER$")

ERROR = Operation("error", "", Type.INT, None, lambda: (-128, 127), "ERR", peeks=True)
"""The number of the error that is being handled."""
