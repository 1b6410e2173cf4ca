"""The operators of int and float that are not one of OPL's own."""

from typing import Any

from opl_export.portable import opl
from opl_export.stdlib.modules import math
from opl_export.stdlib.primitives import stop
from opl_export.stdlib.runtime.indexing import integer


def index(value: object) -> int:
    return integer(value) + 0


def __neg__(self: float) -> float:
    return 0 - self


def __pos__(self: float) -> float:
    return self + 0


def __invert__(self: int) -> int:
    return -1 - integer(self)


def __hash__(self: float) -> int:
    """Equal numbers have equal hashes, whatever their types."""
    if isinstance(self, int):
        return self + 0
    return opl.INT(self) if opl.ABS(self) <= 2147483647 else 0


def _floor(number: float) -> float:
    whole = opl.INTF(number)
    return whole - 1 if whole > number else whole


def _remainder(number: float, divisor: float) -> float:
    """Exact, by taking away the divisor's doubles, where a quotient would round."""
    rest = opl.ABS(number)
    unit = opl.ABS(divisor)
    step = unit
    while step + step <= rest:
        step += step
    while step >= unit:
        if rest >= step:
            rest -= step
        step *= 0.5
    if number < 0:
        rest = 0 - rest
    return rest + divisor if rest and (number < 0) != (divisor < 0) else rest


def __mod__(self: float, other: Any) -> Any:
    if not isinstance(other, (int, float)):
        return NotImplemented
    if other == 0:
        raise ZeroDivisionError("float modulo")
    return _remainder(self + 0.0, other + 0.0)


def __floordiv__(self: float, other: Any) -> Any:
    if not isinstance(other, (int, float)):
        return NotImplemented
    if other == 0:
        raise ZeroDivisionError("float floor division by zero")
    return _floor((self - _remainder(self + 0.0, other + 0.0)) / other + 0.5)


def power(base: Any, times: int) -> Any:
    """By multiplying, since OPL's ** is not exact. `times` is not negative."""
    base = base + 0
    result = base * 0 + 1
    while times:
        if times & 1:
            result *= base
        times >>= 1
        if times:
            base *= base
    return result


def __pow__(self: float, other: Any) -> Any:
    if not isinstance(other, (int, float)):
        return NotImplemented
    if isinstance(self, int) and isinstance(other, int) and other >= 0:
        return power(self, other + 0)
    return _float_power(self + 0.0, other + 0.0)


def _float_power(base: float, exponent: float) -> Any:
    if base == 0 and exponent < 0:
        raise ZeroDivisionError("0.0 cannot be raised to a negative power")
    if exponent == opl.INTF(exponent) and opl.ABS(exponent) < 1e9:
        result = power(base, opl.INT(opl.ABS(exponent)))
        return 1 / result if exponent < 0 else result
    if base < 0:
        stop("a number cannot be complex")
    if base == 0:
        return 0.0
    return math._root(base) if exponent == 0.5 else opl.EXP(opl.LN(base) * exponent)


def _shift_count(count: int) -> int:
    if count < 0:
        raise ValueError("negative shift count")
    return count + 0


def __lshift__(self: int, other: Any) -> Any:
    if not (isinstance(self, int) and isinstance(other, int)):
        return NotImplemented
    return self * power(2, _shift_count(other) if self else 0)


def __rshift__(self: int, other: Any) -> Any:
    if not (isinstance(self, int) and isinstance(other, int)):
        return NotImplemented
    if _shift_count(other) > 30:
        return -1 if self < 0 else 0
    return self // power(2, other + 0)
