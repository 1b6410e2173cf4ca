"""`int(...)` and the methods of int. `numbers.py` has its operators."""

from typing import Any

from opl_export.portable import opl
from opl_export.stdlib.primitives import cold, hot, inline, plain_number, stop, type_name
from opl_export.stdlib.runtime.decimals import digits_of
from opl_export.stdlib.runtime.formatting import format_int, parse
from opl_export.stdlib.runtime.indexing import integer


@inline
def construct(value: Any = 0, /, base: int | None = None) -> Any:
    if isinstance(value, str):
        return _decimal(value) if base is None else _in_base(value, base)
    if base is not None:
        raise TypeError("int() can't convert non-string with explicit base")
    if isinstance(value, int):
        return value + 0
    if isinstance(value, float):
        return _truncated(value)
    if hasattr(value, "__int__"):
        return value.__int__()
    raise TypeError(
        "int() argument must be a string, a bytes-like object or a real number, not '"
        + type_name(value)
        + "'"
    )


def _truncated(value: float) -> int:
    if not -2147483649.0 < value < 2147483648.0:
        stop("an int needs more than 32 bits")
    return opl.INT(value)


@hot
def _decimal(text: str) -> int:
    number = plain_number(text) if 0 < len(text) <= 4 else -1
    return _any_decimal(text) if number < 0 else number


@cold
def _any_decimal(text: str) -> int:
    number = digits_of(text)
    return _digits(text, text.strip(), 10, 10) if number < 0 else number


def _digits(given: str, text: str, base: int, named_base: int) -> int:
    """A sign, then digits with single underscores between them."""
    sign = -1 if text[:1] == "-" else 1
    number = 0.0  # so that a long text that is no number raises ValueError
    after_digit = False
    for at in range(1 if sign < 0 or text[:1] == "+" else 0, len(text)):
        code = ord(text[at])
        digit = code - 48 if 48 <= code <= 57 else (code | 32) - 87 if code > 64 else -1
        if 0 <= digit < base and (digit > 9 or code < 58):
            number = min(number * base + digit, 1e10)
            after_digit = True
        elif code == 95 and after_digit:
            after_digit = False
        else:
            after_digit = False
            break
    if not after_digit:
        raise _invalid(given, named_base)
    return int(construct(number * sign))


def _invalid(text: str, base: int) -> ValueError:
    return ValueError(f"invalid literal for int() with base {base}: {text!r}")


def _in_base(given: str, base: int) -> int:
    if base < 0 or base == 1 or base > 36:
        raise ValueError("int() base must be >= 2 and <= 36, or 0")
    text = given.strip().lower()
    sign = text[:1] if text[:1] in "+-" else ""
    prefix = text[len(sign) : len(sign) + 2]
    marked = 16 if prefix == "0x" else 8 if prefix == "0o" else 2 if prefix == "0b" else -1
    if marked > 0 and (base == 0 or base == marked) and len(text) > len(sign) + 2:
        return _digits(given, sign + "0" + text[len(sign) + 2 :], marked, base)
    number = _digits(given, text, base or 10, base)
    if base == 0 and number and prefix[0] == "0":
        raise _invalid(given, base)
    return number


def __repr__(self: int) -> str:
    return str(self + 0)


def __format__(self: int, spec: str) -> str:
    if not spec:
        return str(self)
    return format_int(self + 0, parse(spec, type_name(self)), type_name(self))


def __round__(self: int, ndigits: int | None = None) -> int:
    if ndigits is None or integer(ndigits) >= 0:
        return self + 0
    if ndigits < -9:
        return 0
    unit = 1
    for _ in range(-ndigits):
        unit *= 10
    count = self // unit
    twice = self % unit * 2
    if twice > unit or (twice == unit and count & 1):
        count += 1
    return count * unit


def bit_length(self: int) -> int:
    count = 0
    rest = self + 0
    while rest:
        rest = (rest + 1 if rest < 0 else rest) >> 1
        count += 1
    return count


def bit_count(self: int) -> int:
    count = 0
    rest = self + 0
    while rest:
        count += rest & 1
        rest = (rest + 1 if rest < 0 else rest) >> 1
    return count
