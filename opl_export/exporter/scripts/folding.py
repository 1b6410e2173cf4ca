"""Python's binary operators, and their results for constants that fit the device."""

import ast
import operator
from typing import Any, TypeGuard

from opl_export.exporter.ir.intervals import LONG_RANGE

SIGNS = {
    "add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%",
    "pow": "** or pow()", "lshift": "<<", "rshift": ">>", "or": "|", "xor": "^", "and": "&",
    "matmul": "@", "eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">=",
}  # fmt: skip
OPERATORS: dict[type, str] = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv",
    ast.FloorDiv: "floordiv", ast.Mod: "mod", ast.Pow: "pow", ast.LShift: "lshift",
    ast.RShift: "rshift", ast.BitOr: "or", ast.BitXor: "xor", ast.BitAnd: "and",
    ast.MatMult: "matmul", ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "lt", ast.LtE: "le",
    ast.Gt: "gt", ast.GtE: "ge",
}  # fmt: skip
MIRRORS = {"eq": "eq", "ne": "ne", "lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
LONGEST_TEXT = 255
_LONGEST_FOLDED = 100  # a longer text is cheaper to make than to spell out
_FLOATS = 1e-99, 1e100


def fits(value: object) -> TypeGuard[int | float | str | None]:
    """Whether OPL has a constant for it."""
    if isinstance(value, float):
        return not value or _FLOATS[0] <= abs(value) < _FLOATS[1]
    if isinstance(value, str):
        return len(value) <= LONGEST_TEXT
    return value is None or (isinstance(value, int) and value in LONG_RANGE)


def folded(name: str, left: Any, right: Any) -> int | float | str | None:
    """None for what is left to the device."""
    if not (isinstance(left, int | float | str) and isinstance(right, int | float | str)):
        return None
    counts = [abs(side) for side in (left, right) if isinstance(side, int)]
    is_text = isinstance(left, str) or isinstance(right, str)
    if (is_text or name in ("pow", "lshift")) and max(counts, default=0) > LONGEST_TEXT:
        return None
    if is_text and name == "mod":
        return None
    try:
        result: int | float | str = getattr(operator, f"__{name}__")(left, right)
    except (ArithmeticError, TypeError, ValueError):
        return None
    is_long = isinstance(result, str) and len(result) > _LONGEST_FOLDED
    return result if result is not None and fits(result) and not is_long else None
