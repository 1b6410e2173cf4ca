"""What the operators of the built-in classes mean, and the type that each gives."""

import ast
from dataclasses import dataclass
from enum import Enum, Flag, auto

from opl_export.exporter.frontend.inference import InferenceError
from opl_export.exporter.ir.types import INTEGER, REAL, TEXT, ScalarType


class Meaning(Enum):
    INTEGERS = auto()
    FLOATS = auto()
    """Both operands are converted to float."""
    CONCATENATE = auto()
    REPEAT = auto()
    """One operand is a string, and the other an integer."""


@dataclass(frozen=True)
class Signature:
    meaning: Meaning
    result: ScalarType


def binary_signature(sign: ast.operator, left: type, right: type) -> Signature | None:
    """None if the operator takes no such numbers or strings."""
    if issubclass(left, int | float) and issubclass(right, int | float):
        return _of_numbers(sign, left, right)
    if isinstance(sign, ast.Add) and left is right and left in (str, bytes):
        return Signature(Meaning.CONCATENATE, ScalarType(left))
    text, times = (right, left) if issubclass(right, str) else (left, right)
    if isinstance(sign, ast.Mult) and issubclass(text, str) and issubclass(times, int):
        return Signature(Meaning.REPEAT, TEXT)
    return None


def _of_numbers(sign: ast.operator, left: type, right: type) -> Signature:
    if isinstance(sign, ast.MatMult):
        raise InferenceError("@ cannot be exported", "use loops")
    if isinstance(sign, ast.Div) or issubclass(left, float) or issubclass(right, float):
        is_whole_power = isinstance(sign, ast.Pow) and issubclass(right, int)
        if not (is_whole_power or isinstance(sign, ast.Add | ast.Sub | ast.Mult | ast.Div)):
            raise InferenceError("this operator cannot be exported for a float", "use int() first")
        return Signature(Meaning.FLOATS, REAL)
    is_bitwise = isinstance(sign, ast.BitAnd | ast.BitOr | ast.BitXor)
    keeps_class = is_bitwise and left is right and issubclass(left, bool | Flag)
    return Signature(Meaning.INTEGERS, ScalarType(left) if keeps_class else INTEGER)


def unary_type(sign: ast.unaryop, operand: type) -> ScalarType | None:
    if issubclass(operand, float) and not isinstance(sign, ast.Invert):
        return REAL
    return INTEGER if issubclass(operand, int) and not issubclass(operand, Flag) else None


def are_comparable(left: type, right: type) -> bool:
    """Whether OPL's own comparisons serve."""
    numbers = issubclass(left, int | float) and issubclass(right, int | float)
    return numbers or (left is right and left in (str, bytes))
