"""The four operations. They are IEEE's, but a tie rounds away from zero and nothing is infinite."""

import sys
from collections.abc import Sequence
from functools import reduce
from math import copysign, frexp, inf, ldexp, nextafter

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError

# What a variable may hold. Results along the way have the range of a double.
SMALLEST, LARGEST = 9.999999999999998e-100, 9.999999999999998e99
_TINY = sys.float_info.min


def storable(value: float) -> float:
    if SMALLEST <= abs(value) <= LARGEST:
        return value
    if value == 0:
        return 0.0
    raise PsionError(Error.UNDERFLOW if abs(value) < SMALLEST else Error.OVERFLOW)


def _out_of_range(value: float) -> PsionError:
    return PsionError(Error.UNDERFLOW if abs(value) < 1 else Error.OVERFLOW)


def add(a: float, b: float) -> float:
    total = a + b
    if total - a == b and total - b == a:
        return total
    if not abs(total) < inf:
        raise _out_of_range(total)
    # Inexact: the machine lines both up in 64 bits, and drops what falls off the end.
    shift = 64 - frexp(max(abs(a), abs(b)))[1]
    wide = int(ldexp(a, shift)) + int(ldexp(b, shift))
    spare = wide.bit_length() - 54
    rounded = ((abs(wide) >> spare) + 1) >> 1
    return copysign(rounded * 2.0 ** (spare + 1 - shift), total)


def subtract(a: float, b: float) -> float:
    return add(a, -b)


def multiply(a: float, b: float) -> float:
    product = a * b
    if not _TINY <= abs(product) < inf:
        if a == 0 or b == 0:
            return 0.0
        raise _out_of_range(product)
    exact = abs(a.as_integer_ratio()[0] * b.as_integer_ratio()[0])
    if exact >> 53:
        odd = exact // (exact & -exact)
        if odd >> 53 == 1 and odd & 3 == 1:  # a tie that the host has rounded down, to even
            return nextafter(product, product * 2)
    return product


def divide(a: float, b: float) -> float:
    if b == 0:
        raise PsionError(Error.DIVIDE_BY_ZERO)
    quotient = a / b
    if _TINY <= abs(quotient) < inf:
        return quotient
    if a == 0:
        return 0.0
    raise _out_of_range(quotient)


def add_percent(a: float, percent: float) -> float:
    return divide(multiply(a, add(percent, 100.0)), 100.0)


def subtract_percent(a: float, percent: float) -> float:
    return add_percent(a, -percent)


def multiply_percent(a: float, percent: float) -> float:
    return divide(multiply(a, percent), 100.0)


def divide_percent(a: float, percent: float) -> float:
    return divide(multiply(a, 100.0), percent)


def before_percent(a: float, percent: float) -> float:
    """`a>5%`: the number that gives `a` when it grows by 5%."""
    return divide(multiply(a, 100.0), add(percent, 100.0))


def percent_within(a: float, percent: float) -> float:
    """`a<5%`: how much of `a` is that growth."""
    return divide(multiply(a, percent), add(percent, 100.0))


def total(values: Sequence[float]) -> float:
    return reduce(add, values)


def mean(values: Sequence[float]) -> float:
    return divide(total(values), len(values))


def variance(values: Sequence[float]) -> float:
    centre = mean(values)
    offsets = [subtract(value, centre) for value in values]
    return divide(total([multiply(offset, offset) for offset in offsets]), len(values) - 1)
