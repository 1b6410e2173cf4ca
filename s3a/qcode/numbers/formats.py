"""Floats as text and back: PRINT, FIX$, SCI$, NUM$, GEN$ and VAL."""

from dataclasses import dataclass
from functools import cache
from math import frexp, isfinite
from typing import Self

from opl_export.language.decimals import parse_float
from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError

_PRINT_WIDTH = 20


@dataclass
class _Decimal:
    """The number 0.`digits` x 10 ** `point`. Zero has no digits."""

    sign: str
    digits: str
    point: int

    @classmethod
    def of(cls, value: float) -> Self:
        if not isfinite(value):
            raise PsionError(Error.INVALID_ARGUMENTS)
        if value == 0:
            return cls("", "", 0)
        exponent = frexp(value)[1]
        if abs(exponent) > 350:
            raise PsionError(Error.OVERFLOW if exponent > 0 else Error.UNDERFLOW)
        point = (exponent * 90 + 100) // 299
        # The digits are those of a division by the machine's own, inexact, power of ten.
        top, bottom = abs(value).as_integer_ratio()
        unit_top, unit_bottom = _power_of_ten(point)
        top, bottom = top * unit_bottom, bottom * unit_top
        if top >= bottom:
            point, bottom = point + 1, bottom * 10
        whole, rest = divmod(top * 10**16, bottom)
        digits = f"{whole:016}"
        number = cls("-" * (value < 0), digits if rest else digits.rstrip("0"), point)
        if rest:
            number.round(15)
            number.digits = number.digits[:15]
        return number

    def round(self, count: int) -> bool:
        """Round the first `count` digits, and say whether that carried into a new one."""
        if count < 0 or self.digits[count : count + 1] < "5":
            return False
        head = str(int("0" + self.digits[:count]) + 1).zfill(count)
        self.digits = head + self.digits[len(head) :]
        self.point += len(head) - count
        return len(head) > count

    def _check_exponent(self) -> None:
        if abs(self.point - 1) > 99:
            raise PsionError(Error.OVERFLOW if self.point > 0 else Error.UNDERFLOW)

    def fixed(self, decimals: int) -> str:
        self._check_exponent()
        whole = max(self.point, 1)
        digits = ("0" * (whole - self.point) + self.digits).ljust(whole + max(decimals, 0), "0")
        fraction = "." + digits[whole : whole + decimals] if decimals > 0 else ""
        return self.sign + digits[:whole] + fraction

    def scientific(self, decimals: int) -> str:
        self._check_exponent()
        mantissa = _Decimal(self.sign, self.digits, 1).fixed(decimals)
        return f"{mantissa}E{self.point - 1 if self.digits else 0:+03}"

    def general(self, width: int, may_round: bool = True) -> str:
        room, count = width - len(self.sign), len(self.digits)
        scientific = room > 4 and not -4 < self.point <= room
        if scientific:
            count = min(count, room - 4)
            count -= 1 < count == room - 4  # the point needs a place
        elif self.digits and self.point <= 0:
            count = min(count, room - 2 + self.point)
        elif count != self.point:
            count = min(count, room - (self.point < min(count, room)))
        if may_round and self.round(count):
            return self.general(width, may_round=False)
        decimals = count - (1 if scientific else self.point)
        while decimals > 0 and count > 0 and self.digits[count - 1] == "0":
            decimals, count = decimals - 1, count - 1
        if decimals < 0 and self.digits and self.point <= 0:
            return "*" * (width + 1)
        return self.scientific(decimals) if scientific else self.fixed(decimals)


def _field(text: str, width: int) -> bytes:
    """A negative width pads on the left. What does not fit turns to stars."""
    if abs(width) > 127:
        raise PsionError(Error.INVALID_ARGUMENTS)
    return (text.rjust(-width) if len(text) <= abs(width) else "*" * abs(width)).encode()


@cache
def _power_of_ten(exponent: int) -> tuple[int, int]:
    return parse_float(f"1e{exponent}").as_integer_ratio()


def _is_plain(value: float, width: int) -> bool:
    """Whether it is a whole number that needs no rounding or padding, as most are."""
    return abs(value) < 1e9 and value.is_integer() and len(b"%d" % value) <= width <= 127


def fixed(value: float, decimals: int, width: int) -> bytes:
    if not decimals and _is_plain(value, width):
        return b"%d" % value
    number, decimals = _Decimal.of(value), decimals & 0xFF
    if decimals + number.point <= 14:
        number.round(decimals + number.point)
    return _field(number.fixed(decimals), width)


def scientific(value: float, decimals: int, width: int) -> bytes:
    number, decimals = _Decimal.of(value), decimals & 0xFF
    if decimals < 14:
        number.round(decimals + 1)
    return _field(number.scientific(decimals), width)


def general(value: float, width: int = _PRINT_WIDTH) -> bytes:
    if _is_plain(value, width):
        return b"%d" % value
    return _field(_Decimal.of(value).general(abs(width)), width)


def parse(text: bytes) -> float:
    sign = text[:1] if text[:1] in b"+-" else b""
    try:
        size = parse_float(text.removeprefix(sign).decode("ascii"))
    except (ValueError, OverflowError):
        raise PsionError(Error.INVALID_ARGUMENTS) from None
    return 0.0 - size if sign == b"-" else size
