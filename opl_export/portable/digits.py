"""Reads digits for the library of scripts, which has no OPL variables to look into.

Each word holds two characters. That is quicker than VAL, and takes nothing but digits.
"""

from opl_export.portable import opl
from opl_export.portable.host import inline
from opl_export.portable.values import Long


@inline
def _has_others(first: int, second: int) -> int:
    """A digit is from $30 to $39, and adding 6 leaves just those below $40."""
    return ((first | second | opl.UADD(first, 0x606) | opl.UADD(second, 0x606)) & -0x3F40) | (
        ~(first & second) & 0x3030
    )


@inline
def _pair(word: int) -> int:
    return (word & 15) * 10 + (word & 0xF00) // 256


def four_digits(text: str) -> int:
    """The number that one to four characters spell, or -1."""
    padded = opl.StrVar(4)
    padded.value = opl.RIGHT_S("000" + text, 4)
    at = opl.ADDR(padded)
    high, low = opl.PEEKW(opl.UADD(at, 1)), opl.PEEKW(opl.UADD(at, 3))
    if _has_others(high, low):
        return -1
    return _pair(high) * 100 + _pair(low)


def eight_digits(text: str) -> Long:
    """The same for five to eight."""
    padded = opl.StrVar(8)
    padded.value = opl.RIGHT_S("000" + text, 8)
    at = opl.ADDR(padded)
    first, second = opl.PEEKW(opl.UADD(at, 1)), opl.PEEKW(opl.UADD(at, 3))
    third, fourth = opl.PEEKW(opl.UADD(at, 5)), opl.PEEKW(opl.UADD(at, 7))
    if _has_others(first, second) | _has_others(third, fourth):
        return -1
    return Long(_pair(first) * 100 + _pair(second)) * 10000 + (_pair(third) * 100 + _pair(fourth))


def packed_date(text: str) -> Long:
    """As `primitives.plain_date`."""
    copy = opl.StrVar(10)
    if len(text) != 10:
        return -1
    copy.value = text
    at = opl.ADDR(copy)
    first, second = opl.PEEKW(opl.UADD(at, 1)), opl.PEEKW(opl.UADD(at, 3))
    third, fourth = opl.PEEKW(opl.UADD(at, 6)), opl.PEEKW(opl.UADD(at, 9))
    dashes = (opl.PEEKB(opl.UADD(at, 5)) - 45) | (opl.PEEKB(opl.UADD(at, 8)) - 45)
    if _has_others(first, second) | _has_others(third, fourth) | dashes:
        return -1
    year, month, day = _pair(first) * 100 + _pair(second), _pair(third), _pair(fourth)
    if year == 0 or month == 0 or month > 12 or day == 0:
        return -1
    if day > 28:
        is_leap = year & (3 if year % 100 else 15) == 0
        if day > (28 + is_leap if month == 2 else 30 + ((month + month // 8) & 1)):
            return -1
    return Long(year) * 512 + (month * 32 + day)


def packed_time(text: str) -> Long:
    """As `primitives.plain_time`."""
    copy = opl.StrVar(8)
    if len(text) != 8:
        return -1
    copy.value = text
    at = opl.ADDR(copy)
    first, second = opl.PEEKW(opl.UADD(at, 1)), opl.PEEKW(opl.UADD(at, 4))
    third = opl.PEEKW(opl.UADD(at, 7))
    colons = (opl.PEEKB(opl.UADD(at, 3)) - 58) | (opl.PEEKB(opl.UADD(at, 6)) - 58)
    if _has_others(first, second) | _has_others(third, third) | colons:
        return -1
    hour, minute, seconds = _pair(first), _pair(second), _pair(third)
    if hour > 23 or minute > 59 or seconds > 59:
        return -1
    return Long(hour * 60 + minute) * 60 + seconds


def short_decimal(text: str) -> float:
    """As `primitives.plain_decimal`."""
    padded = opl.StrVar(8)
    point, scale = opl.LOC(text, "."), Long(1)
    if len(text) == (point != 0):
        return -1.0
    padded.value = opl.RIGHT_S("0000000" + text, 8)
    at = opl.ADDR(padded)
    if point:
        places = len(text) - point
        padded.value = "0" + opl.LEFT_S(padded.value, 7 - places) + opl.RIGHT_S(text, places)
        while places:
            scale *= 10
            places -= 1
    first, second = opl.PEEKW(opl.UADD(at, 1)), opl.PEEKW(opl.UADD(at, 3))
    third, fourth = opl.PEEKW(opl.UADD(at, 5)), opl.PEEKW(opl.UADD(at, 7))
    if _has_others(first, second) | _has_others(third, fourth):
        return -1.0
    high = Long(_pair(first) * 100 + _pair(second))
    return (high * 10000 + (_pair(third) * 100 + _pair(fourth))) / scale
