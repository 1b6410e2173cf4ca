"""The items that are made of numeric fields: dLONG, dDATE and dTIME."""

from abc import abstractmethod
from calendar import monthrange
from dataclasses import dataclass
from datetime import date, timedelta

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from opl_export.portable.keys import Key
from s3a.device.input.events import Event
from s3a.device.machine import Machine
from s3a.device.ui.calendar import FIRST_DAY, LAST_DAY, Calendar
from s3a.device.ui.item import Item, Refusal
from s3a.device.ui.panel import Panel, typed_character, typeface_of

WITH_SECONDS, DURATION = 1, 2  # dTIME's kinds
_OUT_OF_RANGE = "Out of range - reset to limit"
_MOST_DAYS = (LAST_DAY - FIRST_DAY).days
_END_OF_2155 = 93501
_HOUR = 3600
_NUDGES = {".": 1, ">": 1, ",": -1, "<": -1}


@dataclass
class _Field:
    size: int  # in characters
    low: int
    high: int
    separator: str = ""  # before it
    padded: bool = True
    names: tuple[str, ...] = ()  # shown instead of the number
    number: int = 0

    def __str__(self) -> str:
        if self.names:
            return self.names[self.number]
        return str(self.number).zfill(self.size if self.padded else 0)


class _Fields(Item):
    """The current field is selected until the user types in it; `_typed` is None until then."""

    def __init__(self, prompt: str, value: int, low: int, high: int, fields: list[_Field]) -> None:
        if low > high:
            raise PsionError(Error.INVALID_ARGUMENTS)
        self.prompt, self.value, self._low, self._high = prompt, value, low, high
        self._fields, self._at = fields, 0
        self._typed: str | None = None
        self._show(min(max(value, low), high))

    @abstractmethod
    def _split(self, value: int) -> list[int]: ...

    @abstractmethod
    def _join(self, numbers: list[int]) -> int: ...

    def width(self, machine: Machine) -> int:
        characters = sum(field.size + len(field.separator) for field in self._fields)
        return characters * typeface_of(machine).digit_width

    def draw(self, panel: Panel, x: int, y: int, width: int, current: bool) -> None:
        typeface = panel.typeface
        for index, field in enumerate(self._fields):
            panel.text(field.separator, x, y)
            x += typeface.width(field.separator)
            active = current and index == self._at
            text = self._typed if active and self._typed is not None else str(field)
            panel.text(text, x, y)
            if active and self._typed is None:
                panel.invert(x - 1, y, typeface.width(text) + 1)
            elif active:
                panel.invert(x + typeface.width(text), y, 3)
            x += field.size * typeface.digit_width

    def press(self, machine: Machine, event: Event) -> None:
        field, character = self._fields[self._at], typed_character(event)
        is_sign = character in ("+", "-") and (field.low < 0 or self._typed == "")
        if event.code in (Key.LEFT, Key.RIGHT, Key.TAB, Key.SPACE):
            self._step(-1 if event.code == Key.LEFT else 1)
        elif event.code == Key.DELETE:
            self._delete()
        elif character in _NUDGES and self._typed is None:
            self._is_edited = True
            span = field.high - field.low + 1
            field.number = field.low + (field.number + _NUDGES[character] - field.low) % span
        elif field.names:
            field.number ^= character.isalpha()
        elif character.isdecimal() or (is_sign and not self._typed):
            self._typed = (self._typed or "") + character.strip("+")
            if len(self._typed) == field.size:
                self._step(self._at + 1 < len(self._fields))
        elif is_sign or character in _NUDGES:
            self._settle()

    def leave(self, finishing: bool) -> None:
        fitted = self._settle()
        self._at = self._at if finishing and fitted else 0
        numbers = [field.number for field in self._fields]
        self._show(min(max(self._join(numbers), self._low), self._high))
        if numbers != [field.number for field in self._fields] or (finishing and not fitted):
            raise Refusal(_OUT_OF_RANGE)

    def store(self) -> None:
        self.value = self._join([field.number for field in self._fields])

    def _show(self, value: int) -> None:
        self._is_edited = False
        for field, number in zip(self._fields, self._split(value), strict=True):
            field.number = number

    def _step(self, fields: int) -> None:
        self._settle()
        self._at = (self._at + fields) % len(self._fields)

    def _delete(self) -> None:
        if self._typed:
            self._typed = self._typed[:-1]
        elif self._typed is None or len(self._fields) > 1:
            self._step(-1)
            if self._fields[self._at].names:
                self._step(-1)
            self._typed = str(self._fields[self._at].number)[:-1]

    def _settle(self) -> bool:
        """Take what was typed into the field, and say whether it lay within its limits."""
        field, typed, self._typed = self._fields[self._at], self._typed, None
        if typed is None:
            return True
        number = int(typed) if typed.strip("-") else field.high + 1
        field.number, self._is_edited = min(max(number, field.low), field.high), True
        return field.number == number


class LongItem(_Fields):
    def __init__(self, prompt: str, value: int, low: int, high: int) -> None:
        size = max(len(str(low)) + (low < 0), len(str(high)))
        super().__init__(prompt, value, low, high, [_Field(size, low, high, padded=False)])

    def _split(self, value: int) -> list[int]:
        return [value]

    def _join(self, numbers: list[int]) -> int:
        return numbers[0]


class DateItem(_Fields):
    """Values are days since 1 January 1900."""

    def __init__(self, prompt: str, value: int, low: int, high: int) -> None:
        if not all(0 <= days <= _END_OF_2155 for days in (value, low, high)):
            raise PsionError(Error.OVERFLOW)
        low, high = (min(days, _MOST_DAYS) for days in (low, high))
        years = (self._split(days)[2] for days in (low, high))
        fields = [_Field(2, 1, 31), _Field(2, 1, 12, "/"), _Field(4, next(years), next(years), "/")]
        super().__init__(prompt, value, low, high, fields)

    def press(self, machine: Machine, event: Event) -> None:
        if event.code != Key.TAB:
            super().press(machine, event)
            return
        is_edited = self._is_edited or self._typed is not None
        self.leave(finishing=not is_edited)
        days = self._join([field.number for field in self._fields])
        if day := Calendar(machine, FIRST_DAY + timedelta(days)).run():
            self._take(day)

    def _take(self, day: date) -> None:
        """A year that is out of range gives way first, and then the date."""
        days, year = (day - FIRST_DAY).days, self._fields[-1]
        self._show(days)
        if not self._low <= days <= self._high:
            year.number = min(max(day.year, year.low), year.high)
            self.leave(finishing=year.number == day.year)
            raise Refusal(_OUT_OF_RANGE)

    def _split(self, value: int) -> list[int]:
        day = FIRST_DAY + timedelta(value)
        return [day.day, day.month, day.year]

    def _join(self, numbers: list[int]) -> int:
        day, month, year = numbers
        return (date(year, month, min(day, monthrange(year, month)[1])) - FIRST_DAY).days


class TimeItem(_Fields):
    """Values are seconds. A time of day has the twelve-hour clock that a new machine has."""

    def __init__(self, prompt: str, value: int, kind: int, low: int, high: int) -> None:
        self._has_seconds, self._is_duration = kind & WITH_SECONDS, kind & DURATION
        fields = [_Field(2, low // _HOUR, high // _HOUR) if self._is_duration else _Field(2, 1, 12)]
        fields += [_Field(2, 0, 59, ":") for _ in range(2 if self._has_seconds else 1)]
        if not self._is_duration:
            fields.append(_Field(2, 0, 1, " ", names=("am", "pm")))
        super().__init__(prompt, value, low, high, fields)

    def _split(self, value: int) -> list[int]:
        hours, rest = divmod(value, _HOUR)
        smaller = divmod(rest, 60)[: 2 if self._has_seconds else 1]
        if self._is_duration:
            return [hours, *smaller]
        return [hours % 12 or 12, *smaller, hours // 12 % 2]

    def _join(self, numbers: list[int]) -> int:
        hours = numbers[0] if self._is_duration else numbers[0] % 12 + 12 * numbers[-1]
        return hours * _HOUR + numbers[1] * 60 + (numbers[2] if self._has_seconds else 0)
