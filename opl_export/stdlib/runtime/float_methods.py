"""`float(...)` and the methods of float. `numbers.py` has its operators."""

from typing import Any

from opl_export.portable import opl
from opl_export.stdlib.primitives import (
    cold,
    inline,
    plain_decimal,
    stop,
    type_name,
)
from opl_export.stdlib.runtime.decimals import nearest, shifted, shortest
from opl_export.stdlib.runtime.formatting import format_float, parse
from opl_export.stdlib.runtime.indexing import integer


@inline
def construct(value: Any = 0.0, /) -> Any:
    if isinstance(value, float):
        return value
    if isinstance(value, int):
        return value + 0.0
    if isinstance(value, str):
        number = plain_decimal(value) if len(value) <= 8 else -1.0
        return number if number >= 0 else _from_text(value)
    if hasattr(value, "__float__"):
        return value.__float__()
    raise TypeError(
        "float() argument must be a string or a real number, not '" + type_name(value) + "'"
    )


@cold
def _from_text(given: str) -> float:
    """The digits as one whole number, then one exact power of ten: that rounds correctly."""
    text = given.strip()
    size = len(text)
    first = ord(text[0]) if size else 0
    at = 1 if first == 43 or first == 45 else 0
    whole = 0.0
    places = 0
    point = False
    found = False
    while at < size:
        code = ord(text[at])
        if 48 <= code <= 57:
            found = True
            if whole < 1e17:
                whole = whole * 10 + (code - 48)
            else:
                places += 1
            if point:
                places -= 1
        elif code == 46 and not point:
            point = True
        elif code != 95 or not _is_between_digits(text, at):
            break
        at += 1
    if at < size or not found:
        places += _exponent(given, text[at:].lower(), found, point)
    value = shifted(whole, places) if whole else 0.0
    return -value if first == 45 else value


def _is_between_digits(text: str, at: int) -> bool:
    return at > 0 and text[at - 1].isdecimal() and text[at + 1 : at + 2].isdecimal()


def _exponent(given: str, rest: str, found: bool, point: bool) -> int:
    if found and rest[:1] == "e" and rest[1:2].strip():
        try:
            return max(int(rest[1:]), -400)
        except ValueError:
            pass
    if not found and not point and (rest == "inf" or rest == "infinity" or rest == "nan"):
        stop("a float cannot be " + rest)
    raise ValueError("could not convert string to float: " + repr(given))


def __repr__(self: float) -> str:
    return "-" + shortest(-self) if self < 0 else shortest(self)


def __str__(self: float) -> str:
    return __repr__(self)


def __format__(self: float, spec: str) -> str:
    return format_float(self, parse(spec, "float")) if spec else __repr__(self)


def __round__(self: float, ndigits: int | None = None) -> Any:
    if ndigits is None:
        whole = int(self)
        excess = opl.ABS(self - whole)
        if excess > 0.5 or (excess == 0.5 and whole & 1):
            return whole - 1 if self < 0 else whole + 1
        return whole
    places = max(integer(ndigits), -400)
    size = opl.ABS(self)
    if size == 0 or opl.LOG(size) + places >= 15:
        return self
    rounded = shifted(nearest(size, places), -places)
    return -rounded if self < 0 else rounded


def is_integer(self: float) -> bool:
    return self == opl.INTF(self)
