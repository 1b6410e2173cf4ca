"""Python's `datetime`, without time zones."""

from typing import Any

import opl_export.stdlib.modules.time as _time
from opl_export.stdlib.primitives import (
    blank_of,
    cold,
    count,
    head,
    joined,
    piece,
    place,
    plain_date,
    plain_number,
    plain_time,
    stop,
)
from opl_export.stdlib.runtime.decimals import digits_of
from opl_export.stdlib.runtime.indexing import integer

MINYEAR = 1
MAXYEAR = 9999
_PAIRS = "0001020304050607080910111213141516171819202122232425262728293031"


class _Ordered:
    def _order(self, other: Any) -> Any:
        """Negative, zero or positive; or None if the two do not compare."""
        raise NotImplementedError

    def __eq__(self, other: object) -> bool:
        order = self._order(other)
        return order is not None and order == 0

    def __lt__(self, other: Any) -> Any:
        order = self._order(other)
        return NotImplemented if order is None else order < 0

    def __le__(self, other: Any) -> Any:
        order = self._order(other)
        return NotImplemented if order is None else order <= 0

    def __gt__(self, other: Any) -> Any:
        order = self._order(other)
        return NotImplemented if order is None else order > 0

    def __ge__(self, other: Any) -> Any:
        order = self._order(other)
        return NotImplemented if order is None else order >= 0


def _two(number: int) -> str:
    return "0" + str(number) if number < 10 else str(number)


def _clock(seconds: int, micro: int) -> str:
    text = _two(seconds // 3600) + ":" + _two(seconds // 60 % 60) + ":" + _two(seconds % 60)
    return text + "." + str(micro + 1000000)[1:] if micro else text


class timedelta(_Ordered):
    def __init__(
        self,
        days: Any = 0,
        seconds: Any = 0,
        microseconds: Any = 0,
        milliseconds: Any = 0,
        minutes: Any = 0,
        hours: Any = 0,
        weeks: Any = 0,
    ) -> None:
        self._days = 0
        self._seconds = 0
        self._micro = 0
        fraction = self._take(weeks * 7, 86400) + self._take(days, 86400) + self._take(hours, 3600)
        fraction += self._take(minutes, 60) + self._take(seconds, 1)
        fraction += self._take(milliseconds // 1000, 1) + self._take(microseconds // 1000000, 1)
        micro = round(fraction * 1000000 + milliseconds % 1000 * 1000 + microseconds % 1000000)
        self._take(micro // 1000000, 1)
        self._micro = micro % 1000000

    def _take(self, amount: Any, unit: int) -> Any:
        """Add so many units of seconds, and return the fraction of a second that is left."""
        in_day = 86400 // unit
        self._days += int(amount // in_day)
        seconds = amount % in_day * unit
        self._seconds += int(seconds)
        if self._seconds >= 86400:
            self._seconds -= 86400
            self._days += 1
        return seconds - int(seconds)

    @property
    def days(self) -> int:
        return self._days

    @property
    def seconds(self) -> int:
        return self._seconds

    @property
    def microseconds(self) -> int:
        return self._micro

    def _microseconds(self) -> float:
        return (self._days * 86400.0 + self._seconds) * 1e6 + self._micro

    def total_seconds(self) -> float:
        return self._microseconds() / 1e6

    def _order(self, other: Any) -> Any:
        if not isinstance(other, timedelta):
            return None
        return (
            self._days - other._days or self._seconds - other._seconds or self._micro - other._micro
        )

    def __hash__(self) -> int:
        return self._days + self._seconds

    def __bool__(self) -> bool:
        return self._days != 0 or self._seconds != 0 or self._micro != 0

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, timedelta):
            return NotImplemented
        return timedelta(
            self._days + other._days, self._seconds + other._seconds, self._micro + other._micro
        )

    def __neg__(self) -> "timedelta":
        return timedelta(-self._days, -self._seconds, -self._micro)

    def __abs__(self) -> "timedelta":
        return -self if self._days < 0 else self

    def __sub__(self, other: Any) -> Any:
        return self + -other if isinstance(other, timedelta) else NotImplemented

    def __mul__(self, times: Any) -> Any:
        if not isinstance(times, (int, float)):
            return NotImplemented
        return timedelta(microseconds=self._microseconds() * times)

    def __rmul__(self, times: Any) -> Any:
        return self.__mul__(times)

    def __truediv__(self, by: Any) -> Any:
        if isinstance(by, timedelta):
            return self._microseconds() / by._microseconds()
        return timedelta(microseconds=self._microseconds() / by)

    def __floordiv__(self, by: Any) -> Any:
        if isinstance(by, timedelta):
            return int(self._microseconds() // by._microseconds())
        return timedelta(microseconds=self._microseconds() // integer(by))

    def __str__(self) -> str:
        text = _clock(self._seconds, self._micro)
        if self._seconds < 36000:
            text = text[1:]
        if self._days:
            text = str(self._days) + (" day, " if abs(self._days) == 1 else " days, ") + text
        return text

    def __repr__(self) -> str:
        parts = ("days", self._days), ("seconds", self._seconds), ("microseconds", self._micro)
        text = ", ".join([f"{name}={number}" for name, number in parts if number])
        return "datetime.timedelta(" + (text or "0") + ")"


def _ordinal(year: int, month: int, day: int) -> int:
    return _time._days_to(year, month) + day + 719162


def _packed(year: int, month: int, day: int) -> int:
    """One int that sorts as dates do."""
    if not 1 <= integer(year) <= 9999:
        raise ValueError(f"year {year} is out of range")
    if not 1 <= integer(month) <= 12:
        raise ValueError("month must be in 1..12")
    if integer(day) < 1 or (day > 28 and _ordinal(year, month, day) > _ordinal(year, month + 1, 0)):
        raise ValueError("day is out of range for month")
    return year * 512 + month * 32 + day


def _day_of(ordinal: int) -> tuple[int, int, int]:
    year = ordinal // 366
    while _ordinal(year + 1, 1, 1) <= ordinal:
        year += 1
    month = (ordinal - _ordinal(year, 1, 1)) // 31 + 1
    if _ordinal(year, month + 1, 1) <= ordinal:
        month += 1
    return year, month, ordinal - _ordinal(year, month, 0)


def _moved(ordinal: int) -> tuple[int, int, int]:
    if not 1 <= ordinal <= 3652059:
        raise OverflowError("date value out of range")
    return _day_of(ordinal)


def _number(text: str, start: int, end: int) -> int:
    """The digits of an ISO date there."""
    number = digits_of(piece(text, start, end - start)) if end <= len(text) else -1
    if number < 0:
        raise _not_iso(text)
    return number


def _not_iso(text: str) -> ValueError:
    if text[4:5] == "W" or text[4:6] == "-W":
        stop("dates by the week cannot be read")
    return ValueError("Invalid isoformat string: " + repr(text))


def _iso_day(text: str, size: int) -> int:
    """As its eight digits."""
    if size == 8:
        return _number(text, 0, 8)
    if size != 10 or len(text) < 10 or piece(text, 4, 1) != "-" or piece(text, 7, 1) != "-":
        raise _not_iso(text)
    year = plain_number(piece(text, 0, 4))
    rest = plain_number(joined(piece(text, 5, 2), piece(text, 8, 2)))
    if year < 0 or rest < 0:
        raise _not_iso(text)
    return year * 10000 + rest


class _Fields:
    """A time tuple that works out only what is asked of it."""

    def __init__(self, moment: "date") -> None:
        self._moment = moment

    def __getitem__(self, at: int) -> int:
        moment = self._moment
        if at < 3:
            return moment.year if at == 0 else moment.month if at == 1 else moment.day
        if at < 6:
            second = moment._second()
            return second // 3600 if at == 3 else second // 60 % 60 if at == 4 else second % 60
        return moment.weekday() if at == 6 else moment.toordinal() - _ordinal(moment.year, 1, 0)


class date(_Ordered):
    def __init__(self, year: int, month: int, day: int) -> None:
        self._day = _packed(year, month, day)

    @classmethod
    def today(cls) -> Any:
        return cls.fromtimestamp(_time.time())

    @classmethod
    def fromtimestamp(cls, seconds: float) -> Any:
        return cls.fromordinal(int(seconds // 86400) + 719163)

    @classmethod
    def fromordinal(cls, ordinal: int) -> Any:
        if ordinal < 1:
            raise ValueError("ordinal must be >= 1")
        return cls(*_day_of(ordinal))

    @classmethod
    def fromisoformat(cls, text: str) -> Any:
        if cls is date and isinstance(text, str) and (packed := plain_date(text)) > 0:
            made = blank_of(date)
            made._day = packed
            return made
        return _read_date(cls, text)

    @property
    def year(self) -> int:
        return self._day >> 9

    @property
    def month(self) -> int:
        return self._day >> 5 & 15

    @property
    def day(self) -> int:
        return self._day & 31

    def toordinal(self) -> int:
        return _ordinal(self.year, self.month, self.day)

    def weekday(self) -> int:
        return (self.toordinal() + 6) % 7

    def isoweekday(self) -> int:
        return self.weekday() + 1

    def _changed(self, year: Any, month: Any, day: Any) -> tuple[int, int, int]:
        return (
            self.year if year is None else year,
            self.month if month is None else month,
            self.day if day is None else day,
        )

    def replace(self, year: Any = None, month: Any = None, day: Any = None) -> Any:
        return date(*self._changed(year, month, day))

    def _second(self) -> int:
        return 0

    def _microsecond(self) -> int:
        return 0

    def timetuple(self) -> _time.struct_time:
        t = _Fields(self)
        return _time.struct_time(t[0], t[1], t[2], t[3], t[4], t[5], t[6], t[7], -1)

    def strftime(self, format: str) -> str:
        """The commonest codes are written here, in a third of the time."""
        if len(format) > 100:
            return self._formatted(format)
        text, rest = "", head(format)
        month_and_day = count(self._day & 511)
        while at := place(rest, "%"):
            code = piece(rest, at, 1)
            if code == "d":
                part = piece(_PAIRS, count(month_and_day % 32 * 2), 2)
            elif code == "b":
                part = piece(_time._MONTHS, count(month_and_day // 32 * 9 - 9), 3)
            elif code == "m":
                part = piece(_PAIRS, count(month_and_day // 32 * 2), 2)
            elif code == "y":
                part = piece(str(count(self._day >> 9) % 100 + 100), 1, 2)
            elif code == "Y":
                part = head(str(self._day >> 9))
            else:
                return self._formatted(format)
            text = joined(joined(text, piece(rest, 0, at - 1)), part)
            rest = piece(rest, at + 1, 100)
        return joined(text, rest)

    @cold
    def _formatted(self, format: str) -> str:
        if "%f" in format:
            return _time._formatted(self._with_fraction(format), _Fields(self))
        return _time._formatted(format, _Fields(self))

    def _with_fraction(self, format: str) -> str:
        at = format.find("%")
        while at >= 0:
            if format[at + 1 : at + 2] == "f":
                format = format[:at] + str(self._microsecond() + 1000000)[1:] + format[at + 2 :]
            at = format.find("%", at + 2)
        return format

    def __format__(self, spec: str) -> str:
        return self.strftime(spec) if spec else str(self)

    def ctime(self) -> str:
        return self.strftime("%c")

    def isoformat(self) -> str:
        month_and_day = count(self._day & 511)
        year = piece(str(self.year + 10000), 1, 4)
        month = piece(_PAIRS, count(month_and_day // 32 * 2), 2)
        day = piece(_PAIRS, count(month_and_day % 32 * 2), 2)
        return joined(joined(joined(year, "-"), joined(month, "-")), day)

    def __str__(self) -> str:
        return self.isoformat()

    def __repr__(self) -> str:
        return f"datetime.date({self.year}, {self.month}, {self.day})"

    def __hash__(self) -> int:
        return self._day

    def _order(self, other: Any) -> Any:
        if not isinstance(other, date) or isinstance(other, datetime):
            return None
        return self._day - other._day

    def __add__(self, span: Any) -> Any:
        if not isinstance(span, timedelta):
            return NotImplemented
        return date(*_moved(self.toordinal() + span._days))

    def __radd__(self, span: Any) -> Any:
        return self.__add__(span)

    def __sub__(self, other: Any) -> Any:
        if isinstance(other, timedelta):
            return date(*_moved(self.toordinal() - other._days))
        if not isinstance(other, date) or isinstance(other, datetime):
            return NotImplemented
        return timedelta(self.toordinal() - other.toordinal())


@cold
def _read_date(cls: type[date], text: str) -> date:
    year, rest = divmod(_iso_day(text, len(text)), 10000)
    return cls(year, rest // 100, rest % 100)


def _within(name: str, number: int, highest: int) -> int:
    if not 0 <= integer(number) <= highest:
        raise ValueError(f"{name} must be in 0..{highest}")
    return number


def _second_of_day(hour: int, minute: int, second: int) -> int:
    minutes = _within("hour", hour, 23) * 60 + _within("minute", minute, 59)
    return minutes * 60 + _within("second", second, 59)


@cold
def _read_clock(text: str, start: int) -> tuple[int, int, int, int]:
    """The ISO time from there on."""
    rest = text[start:]
    if "+" in rest or "-" in rest or rest[-1:] == "Z":
        stop("time zones cannot be read")
    clock, _, fraction = rest.partition(".")
    step = 3 if clock[2:3] == ":" else 2
    is_whole = len(clock) in (2, 2 + step, 2 + 2 * step) and (fraction + "0").isdecimal()
    if not is_whole or (len(clock) == 8 and clock[5] != ":"):
        raise _not_iso(text)
    minute = _number(text, start + step, start + step + 2) if len(clock) > 2 else 0
    second = _number(text, start + 2 * step, start + len(clock)) if len(clock) > 5 else 0
    return _number(text, start, start + 2), minute, second, _number(fraction + "000000", 0, 6)


def _iso_clock(seconds: int, micro: int, timespec: str) -> str:
    clock = _clock(seconds, micro)
    if timespec != "auto":
        units = ("hours", "minutes", "seconds", "milliseconds", "microseconds")
        if timespec not in units:
            raise ValueError("Unknown timespec value")
        clock = (clock + ".000000")[: (2, 5, 8, 12, 15)[units.index(timespec)]]
    return clock


def _only_the_day(moment: date) -> date:
    return date(moment.year, moment.month, moment.day)


class datetime(date):
    def __init__(
        self,
        year: int,
        month: int,
        day: int,
        hour: int = 0,
        minute: int = 0,
        second: int = 0,
        microsecond: int = 0,
    ) -> None:
        self._day = _packed(year, month, day)
        self._seconds = _second_of_day(hour, minute, second)
        self._micro = _within("microsecond", microsecond, 999999)

    @classmethod
    def now(cls) -> Any:
        return cls.fromtimestamp(_time.time())

    @classmethod
    def utcnow(cls) -> Any:
        return cls.now()

    @classmethod
    def fromtimestamp(cls, seconds: float) -> Any:
        days = int(seconds // 86400)
        rest = seconds - days * 86400.0
        return _at(days + 719163, int(rest), round((rest - int(rest)) * 1e6))

    @classmethod
    def fromisoformat(cls, text: str) -> Any:
        size = 10 if text[4:5] == "-" else 8
        year, rest = divmod(_iso_day(text, size), 10000)
        month, day = divmod(rest, 100)
        if len(text) == size:
            return cls(year, month, day)
        hour, minute, second, micro = _read_clock(text, size + 1)
        return cls(year, month, day, hour, minute, second, micro)

    @classmethod
    def strptime(cls, text: str, format: str, /) -> Any:
        f = _Parser(text, format).fields
        return cls(f[0], f[1], f[2], f[3], f[4], f[5], f[6])

    @property
    def hour(self) -> int:
        return self._seconds // 3600

    @property
    def minute(self) -> int:
        return self._seconds // 60 % 60

    @property
    def second(self) -> int:
        return self._seconds % 60

    @property
    def microsecond(self) -> int:
        return self._micro

    def _second(self) -> int:
        return self._seconds

    def _microsecond(self) -> int:
        return self._micro

    def timestamp(self) -> float:
        return (self.toordinal() - 719163) * 86400.0 + self._seconds + self._micro / 1e6

    def replace(
        self,
        year: Any = None,
        month: Any = None,
        day: Any = None,
        hour: Any = None,
        minute: Any = None,
        second: Any = None,
        microsecond: Any = None,
    ) -> Any:
        return datetime(
            *self._changed(year, month, day),
            self.hour if hour is None else hour,
            self.minute if minute is None else minute,
            self.second if second is None else second,
            self._micro if microsecond is None else microsecond,
        )

    def isoformat(self, sep: str = "T", timespec: str = "auto") -> str:
        return super().isoformat() + sep + _iso_clock(self._seconds, self._micro, timespec)

    def __str__(self) -> str:
        return super().isoformat() + " " + _clock(self._seconds, self._micro)

    def __repr__(self) -> str:
        text = f"{self.year}, {self.month}, {self.day}, {self.hour}, {self.minute}"
        if self.second or self._micro:
            text += f", {self.second}"
        if self._micro:
            text += f", {self._micro}"
        return "datetime.datetime(" + text + ")"

    def __hash__(self) -> int:
        return self._day + self._seconds

    def _order(self, other: Any) -> Any:
        if not isinstance(other, datetime):
            return None
        return (
            self._day - other._day or self._seconds - other._seconds or self._micro - other._micro
        )

    def __add__(self, span: Any) -> Any:
        if not isinstance(span, timedelta):
            return NotImplemented
        return _at(
            self.toordinal() + span._days, self._seconds + span._seconds, self._micro + span._micro
        )

    def __sub__(self, other: Any) -> Any:
        if isinstance(other, timedelta):
            return self + -other
        if not isinstance(other, datetime):
            return NotImplemented
        days = self.toordinal() - other.toordinal()
        return timedelta(days, self._seconds - other._seconds, self._micro - other._micro)

    def date(self) -> Any:
        return _only_the_day(self)

    def time(self) -> Any:
        return _time_of(self)

    @classmethod
    def combine(cls, date: Any, time: Any) -> Any:
        return cls(
            date.year, date.month, date.day, time.hour, time.minute, time.second, time.microsecond
        )


class time(_Ordered):
    def __init__(
        self, hour: int = 0, minute: int = 0, second: int = 0, microsecond: int = 0
    ) -> None:
        self._seconds = _second_of_day(hour, minute, second)
        self._micro = _within("microsecond", microsecond, 999999)

    @classmethod
    def fromisoformat(cls, text: str) -> Any:
        if cls is time and isinstance(text, str) and (seconds := plain_time(text)) >= 0:
            made = blank_of(time)
            made._seconds = seconds
            made._micro = 0
            return made
        return _read_time(cls, text)

    @property
    def hour(self) -> int:
        return self._seconds // 3600

    @property
    def minute(self) -> int:
        return self._seconds // 60 % 60

    @property
    def second(self) -> int:
        return self._seconds % 60

    @property
    def microsecond(self) -> int:
        return self._micro

    def _moment(self) -> datetime:
        """That time on the day from which Python formats it."""
        return datetime(1900, 1, 1, self.hour, self.minute, self.second, self._micro)

    def replace(
        self, hour: Any = None, minute: Any = None, second: Any = None, microsecond: Any = None
    ) -> Any:
        return _time_of(self._moment().replace(None, None, None, hour, minute, second, microsecond))

    def isoformat(self, timespec: str = "auto") -> str:
        return _iso_clock(self._seconds, self._micro, timespec)

    def strftime(self, format: str) -> str:
        return self._moment().strftime(format)

    def __format__(self, spec: str) -> str:
        return self.strftime(spec) if spec else str(self)

    def __str__(self) -> str:
        return _clock(self._seconds, self._micro)

    def __repr__(self) -> str:
        return "datetime.time(" + repr(self._moment())[30:]

    def __hash__(self) -> int:
        return self._seconds

    def _order(self, other: Any) -> Any:
        if not isinstance(other, time):
            return None
        return self._seconds - other._seconds or self._micro - other._micro


@cold
def _read_time(cls: type[time], text: str) -> time:
    hour, minute, second, micro = _read_clock(text, 1 if text[:1] == "T" else 0)
    return cls(hour, minute, second, micro)


def _time_of(moment: datetime) -> time:
    return time(moment.hour, moment.minute, moment.second, moment.microsecond)


def _at(ordinal: int, seconds: int, micro: int) -> datetime:
    """The seconds and microseconds may carry."""
    seconds += micro // 1000000
    year, month, day = _moved(ordinal + seconds // 86400)
    return datetime(
        year, month, day, seconds // 3600 % 24, seconds // 60 % 60, seconds % 60, micro % 1000000
    )


class _Parser:
    """For strptime."""

    def __init__(self, text: str, format: str) -> None:
        self.text = text
        self.format = format
        self.at = 0
        self.fields = [1900, 1, 1, 0, 0, 0, 0]
        self.afternoon = False
        self.twelve = False
        at = 0
        while at < len(format):
            if format[at] == "%" and format[at + 1 : at + 2] != "%":
                self.field(format[at + 1 : at + 2])
                at += 1
            elif format[at].isspace():
                if not (at and format[at - 1].isspace()):
                    self.blanks()
            elif text[self.at : self.at + 1].lower() == format[at].lower():
                self.at += 1
                at += format[at] == "%"
            else:
                raise self.mismatch()
            at += 1
        if self.at < len(text):
            raise ValueError("unconverted data remains: " + text[self.at :])
        if self.twelve:
            self.fields[3] = self.fields[3] % 12 + (12 if self.afternoon else 0)

    def mismatch(self) -> ValueError:
        return ValueError(f"time data {self.text!r} does not match format {self.format!r}")

    def blanks(self) -> None:
        end = len(self.text) - len(self.text[self.at :].lstrip())
        if end == self.at:
            raise self.mismatch()
        self.at = end

    def number(self, fewest: int, most: int, lowest: int, highest: int) -> int:
        """The longest that is in range."""
        for size in range(most, fewest - 1, -1):
            digits = self.text[self.at : self.at + size]
            if len(digits) == size and digits.isdecimal() and lowest <= int(digits) <= highest:
                self.at += size
                return int(digits)
        raise self.mismatch()

    def name(self, code: str, choices: int) -> int:
        for number in range(choices):
            moment = _time.struct_time(1900, number + 1, 1, number * 12, 0, 0, number % 7, 1, -1)
            name = _time.strftime("%" + code, moment).lower()
            if self.text[self.at : self.at + len(name)].lower() == name:
                self.at += len(name)
                return number
        raise self.mismatch()

    def field(self, code: str) -> None:
        place = " mdHMS".find(code)
        if code == "d" and self.text[self.at : self.at + 1] == " ":
            self.at += 1
        if place > 0:
            self.fields[place] = self.number(1, 2, int(place < 3), (0, 12, 31, 23, 59, 61)[place])
        elif code == "Y":
            self.fields[0] = self.number(4, 4, 0, 9999)
        elif code == "y":
            self.fields[0] = (self.number(2, 2, 0, 99) + 31) % 100 + 1969
        elif code == "I":
            self.fields[3] = self.number(1, 2, 1, 12)
            self.twelve = True
        elif code == "f":
            start = self.at
            self.number(1, 6, 0, 999999)
            self.fields[6] = int(self.text[start : self.at].ljust(6, "0"))
        elif code == "b" or code == "B":
            self.fields[1] = self.name(code, 12) + 1
        elif code == "a" or code == "A":
            self.name(code, 7)
        elif code == "p":
            self.afternoon = self.name(code, 2) == 1
        else:
            stop("strptime has no %" + code)
