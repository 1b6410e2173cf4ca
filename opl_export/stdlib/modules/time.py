"""Python's `time`. The machine knows no zones, so local time is UTC.

With a seed the clock is virtual: it moves only when the script sleeps, and by a tick at each
reading, so a run repeats exactly. Its times are multiples of 1/1024 s, which floats hold exactly.
"""

from typing import Any, NamedTuple

from opl_export.portable import clock
from opl_export.stdlib.machine import machine
from opl_export.stdlib.primitives import count, head, joined, piece, place, stop

_TICK = 1 / 64
_DAYS = "Monday   Tuesday  WednesdayThursday Friday   Saturday Sunday"
_MONTHS = (
    "January  February March    April    May      June     "
    "July     August   SeptemberOctober  November December"
)

_passed = 0.0  # since the virtual clock started; on the real one, the last reading
_owed = 0  # of sleep, in 1/10240 s: the machine sleeps in whole tenths


class struct_time(NamedTuple):
    tm_year: int
    tm_mon: int
    tm_mday: int
    tm_hour: int
    tm_min: int
    tm_sec: int
    tm_wday: int
    tm_yday: int
    tm_isdst: int

    def __repr__(self) -> str:
        parts = [f"{name}={self[at]}" for at, name in enumerate(self._fields)]
        return "time.struct_time(" + ", ".join(parts) + ")"


def time() -> float:
    global _passed
    _passed += _TICK
    start = clock.virtual_start(machine())
    if start:
        return start + _passed
    second = clock.seconds(machine())  # which has no fraction, so ticks and sleeps stand in
    if _passed < second:
        _passed = second
    elif _passed >= second + 1:
        _passed = second + 1023 / 1024
    return _passed


def monotonic() -> float:
    return time()


def perf_counter() -> float:
    return time()


def sleep(seconds: float) -> None:
    global _passed, _owed
    if seconds < 0:
        raise ValueError("sleep length must be non-negative")
    parts = int(seconds * 1024)
    if parts < seconds * 1024:
        parts += 1
    _passed += parts / 1024
    _owed += parts * 10
    clock.sleep(machine(), _owed // 1024)
    _owed %= 1024


def localtime(seconds: float | None = None) -> struct_time:
    moment = time() if seconds is None else float(seconds)
    days = int(moment // 86400)
    rest = int(moment - days * 86400.0)
    year = 1971 + days // 365
    while _days_to(year, 1) > days:
        year -= 1
    month = 12
    while _days_to(year, month) > days:
        month -= 1
    day, day_of_year = days - _days_to(year, month) + 1, days - _days_to(year, 1) + 1
    return struct_time(
        year, month, day, rest // 3600, rest // 60 % 60, rest % 60, (days + 3) % 7, day_of_year, 0
    )


def gmtime(seconds: float | None = None) -> struct_time:
    return localtime(seconds)


def mktime(t: struct_time) -> float:
    days = _days_to(t[0], t[1]) + t[2] - 1
    return days * 86400.0 + (t[3] * 3600 + t[4] * 60 + t[5])


def _days_to(year: int, month: int) -> int:
    """From 1970 to the first of a month. Years count from March, so a leap day ends one."""
    year += (month - 3) // 12
    leap_days = year // 4 - year // 100 + year // 400
    return year * 365 + leap_days + ((month - 3) % 12 * 153 + 2) // 5 - 719468


def asctime(t: struct_time | None = None) -> str:
    return strftime("%c", t)


def ctime(seconds: float | None = None) -> str:
    return asctime(localtime(seconds))


def strftime(format: str, t: struct_time | None = None) -> str:
    return _formatted(format, localtime() if t is None else t)


def _formatted(format: str, t: Any) -> str:
    """In OPL's own strings, which is many times quicker."""
    if len(format) > 255:
        stop("the format of strftime has over 255 characters")
    text, rest = "", head(format)
    while 0 < (at := place(rest, "%")) < len(rest):
        is_bare = piece(rest, at, 1) == "-"
        code = piece(rest, at + is_bare, 1)
        text = joined(joined(text, piece(rest, 0, at - 1)), _field(code, t, 2 - is_bare))
        rest = piece(rest, at + is_bare + len(code), 255)
    return joined(text, rest)


def _field(code: str, t: Any, digits: int) -> str:
    if code == "Y":
        return str(t[0])
    if code in ("d", "m"):
        number = t[2 if code == "d" else 1]
    elif code in ("H", "M", "S"):
        number = t[3 if code == "H" else 4 if code == "M" else 5]
    elif code == "y":
        number = count(t[0]) % 100
    elif code == "I":
        number = (t[3] + 11) % 12 + 1
    elif code == "j":
        number = t[7]
        digits = 2 * digits - 1
    elif code == "U":
        number = (t[7] + 6 - (t[6] + 1) % 7) // 7
    elif code == "W":
        number = (t[7] + 6 - t[6]) // 7
    else:
        return _word(code, t)
    text = str(number)
    return joined(piece("00", 0, digits - len(text)), text) if len(text) < digits else text


def _word(code: str, t: Any) -> str:
    if code == "a" or code == "b":
        return piece(_DAYS, 9 * t[6], 3) if code == "a" else piece(_MONTHS, 9 * t[1] - 9, 3)
    if code == "A" or code == "B":
        name = piece(_DAYS, 9 * t[6], 9) if code == "A" else piece(_MONTHS, 9 * t[1] - 9, 9)
        return head(name.rstrip())
    if code == "p":
        return "AM" if t[3] < 12 else "PM"
    if code == "e":
        return head(str(t[2]).rjust(2))
    if code == "w":
        return str((t[6] + 1) % 7)
    if code == "u":
        return str(t[6] + 1)
    if code == "c":
        return _formatted("%a %b %e %X %Y", t)
    if code == "x" or code == "D":
        return _formatted("%m/%d/%y", t)
    if code == "X" or code == "T":
        return _formatted("%R:%S", t)
    if code == "R":
        return _formatted("%H:%M", t)
    if code == "F":
        return _formatted("%Y-%m-%d", t)
    if code != "%":
        stop("strftime has no %" + code)
    return code
