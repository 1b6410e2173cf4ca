"""Decimal digits to a float, rounded as the ROM rounds them: 0.3 is not Python's 0.3."""

import math
import re
from functools import cache

NUMBER = re.compile(r"(?=\.?[0-9])([0-9]*)\.?([0-9]*)(?:[eE]([+-]?[0-9]+))?")
"""A number without a sign: its whole part, fraction and exponent."""

_DIGITS_KEPT = 17
_BITS = 53
_EXPONENTS = range(-120, 120)  # of the last digit that is kept
_WRITTEN_EXPONENTS = range(-0x8000, 0x8000)


def parse_float(text: str) -> float:
    """The value of a number without a sign. Raises ValueError, or OverflowError if out of range."""
    number = NUMBER.fullmatch(text)
    if not number:
        raise ValueError(f"not a number: {text!r}")
    whole, fraction = number[1].lstrip("0"), number[2]
    digits = (whole + fraction)[:_DIGITS_KEPT]
    mantissa = int(digits or 0)
    written = int(number[3] or 0)
    exponent = written + len(whole) - len(digits)
    if written not in _WRITTEN_EXPONENTS or (mantissa and exponent not in _EXPONENTS):
        raise OverflowError(f"out of range: {text}")
    if not mantissa:
        return 0.0
    excess = max(mantissa.bit_length() - _BITS, 0)
    return _multiply(float(mantissa >> excess << excess), _power_of_ten(exponent))


@cache
def _power_of_ten(exponent: int) -> float:
    if abs(exponent) <= 10:
        return float(f"1e{exponent}")
    coarse = (exponent + 8) // 16 * 16
    return _multiply(float(f"1e{exponent - coarse}"), float(f"1e{coarse}"))


def _multiply(left: float, right: float) -> float:
    """The product of two positive floats, with a tie rounded up."""
    (a, a_scale), (b, b_scale) = left.as_integer_ratio(), right.as_integer_ratio()
    product = a * b
    excess = max(product.bit_length() - _BITS, 0)
    rounded = (product + (1 << excess >> 1)) >> excess
    return math.ldexp(rounded, excess + 1 - (a_scale * b_scale).bit_length())
