"""Integer operations that are too rare or too odd to write inline."""

from typing import NoReturn

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from s3a.qcode.errors import require


def overflow() -> NoReturn:
    raise PsionError(Error.OVERFLOW)


def signed_byte(value: int) -> int:
    return ((value + 0x80) & 0xFF) - 0x80


def signed_word(value: int) -> int:
    return ((value + 0x8000) & 0xFFFF) - 0x8000


def signed_long(value: int) -> int:
    return ((value + 0x8000_0000) & 0xFFFF_FFFF) - 0x8000_0000


def subtract_at_edge(difference: int, right: int, lowest: int) -> int:
    """The machine subtracts by adding the negation, and the lowest number is its own negation."""
    result = difference + 2 * lowest
    return result if right == lowest and result >= lowest else overflow()


def long_quotient(left: int, right: int) -> int:
    """The ROM loses the sign of the divisor, and finds nothing wrong with 0/0."""
    if left == 0:
        return 0
    require(right, Error.DIVIDE_BY_ZERO)
    return int(left / signed_long(abs(right)))


def power(base: int, exponent: int, lowest: int) -> int:
    if base == 0 and exponent <= 0:
        raise PsionError(Error.INVALID_ARGUMENTS)
    if abs(base) <= 1:
        return base if exponent & 1 else abs(base)
    if exponent < 0:
        return 0
    result: int = base ** min(exponent, 32)
    return result if lowest <= result < -lowest else overflow()


def address_from(value: float) -> int:
    """An address from a long or a float. The machine drops the sign of a float."""
    whole = int(abs(value)) if isinstance(value, float) else value
    return signed_word(whole) if 0 <= whole <= 0xFFFF else overflow()


def product_in_mame(left: int, right: int) -> int:
    """MAME's processor calls a product an overflow just when its high word is not zero."""
    return signed_word(left * right) if 0 <= left * right <= 0xFFFF else overflow()


def power_in_mame(base: int, exponent: int) -> int:
    if abs(base) <= 1 or exponent <= 0:
        return power(base, exponent, -0x8000)
    result = 1
    for _ in range(exponent):
        result = product_in_mame(result, base)
    return result
