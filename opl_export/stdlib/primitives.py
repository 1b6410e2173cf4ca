"""What the library of scripts is built on. The compiler knows each of these by its name.

The bodies say what each one means, and let the library's tests run on CPython.
"""

import datetime
import functools
from collections.abc import Callable
from typing import Any, Generic, NoReturn, TypeVar

Item = TypeVar("Item")
Class = TypeVar("Class", bound=type)
Function = TypeVar("Function", bound=Callable[..., Any])
Count = int
"""Declares a field that holds 0 to 32,000, and so needs only 16 bits."""


class Array(Generic[Item]):
    """A block of memory for `size` items of one inferred type. Nothing checks an index."""

    def __init__(self, size: int) -> None:
        self._items: list[Any] = [None] * size

    def size(self) -> int:
        return len(self._items)

    def get(self, index: int) -> Item:
        """Only an item that was set may be read."""
        item: Item = self._items[index]
        return item

    def set(self, index: int, item: Item) -> None:
        self._items[index] = item

    def move(self, to: int, source: "Array[Item]", start: int, count: int) -> None:
        """Copy items in one step, overlapping or not. Both arrays get the same item type."""
        self._items[to : to + count] = source._items[start : start + count]

    def forget(self, start: int, count: int) -> None:
        """Let the collector have what these places refer to."""
        self._items[start : start + count] = [None] * count


def shorts(size: int) -> Array[int]:
    """An array of ints that fit 16 bits."""
    return Array(size)


def count(number: int) -> int:
    """The number, which is known to be from 0 to 32,000."""
    assert 0 <= number <= 32000
    return number


def plain_number(text: str) -> int:
    """What one to four digits spell, or -1 for other characters."""
    return int(text) if text.isdecimal() else -1


def long_number(text: str) -> int:
    """The same for five to eight digits."""
    return plain_number(text)


def plain_decimal(text: str) -> float:
    """What up to eight characters spell, if they are digits with perhaps a point; or else -1."""
    return float(text) if text.replace(".", "", 1).isdecimal() else -1.0


def plain_date(text: str) -> int:
    """Year * 512 + month * 32 + day of a date such as 1996-06-03, or else -1."""
    try:
        day = datetime.date.fromisoformat(text)
    except ValueError:
        return -1
    return day.year * 512 + day.month * 32 + day.day if str(day) == text else -1


def plain_time(text: str) -> int:
    """The second of the day of a time such as 09:30:00, or -1."""
    try:
        moment = datetime.time.fromisoformat(text)
    except ValueError:
        return -1
    is_plain = f"{moment:%H:%M:%S}" == text
    return moment.hour * 3600 + moment.minute * 60 + moment.second if is_plain else -1


def inline(function: Function) -> Function:
    """Has it written out wherever it is called."""
    return function


def hot(function: Function) -> Function:
    """Has it written out where a loop calls it."""
    return function


def cold(function: Function) -> Function:
    """Keeps it a procedure: it is seldom called, or too long to repeat."""
    return function


def is_exactly(value: object, cls: type) -> bool:
    return type(value) is cls


def named(name: str) -> Callable[[Class], Class]:
    """Give a class the name that scripts know it by: `@named("list")`."""

    def rename(cls: Class) -> Class:
        cls.__name__ = name
        return cls

    return rename


def stateless(cls: Class) -> Class:
    """Has all its instances be one value, which needs no storage."""
    return cls


def total_ordering(cls: Class) -> Class:
    functools.total_ordering(cls)
    return cls


def has_arity(items: tuple[object, ...], count: int) -> bool:
    """Whether this is a tuple known to have `count` items; decided at export.

    The `*args` of a call without `*` is one, and `args[0]` then has that argument's own type.
    """
    return len(items) == count


def overridden(earlier: dict[str, Any], later: dict[str, Any]) -> dict[str, Any]:
    """The `**kwargs` of one call, without those that a later call also gives."""
    return {name: value for name, value in earlier.items() if name not in later}


def type_name(value: object) -> str:
    return type(value).__name__


def address(value: object) -> int:
    """A number from 0 to 32767 that stays with an object, for its hash."""
    return id(value) // 16 % 32768


def refuse(cause: str, advice: str) -> NoReturn:
    """Refuse the script at the line that leads here, unless types show this call unreachable."""
    raise NotImplementedError(f"{cause}: {advice}")


def stop(cause: str) -> NoReturn:
    """End the program at a limit that Python does not have. No `except` catches it."""
    raise SystemExit(cause)


def head(text: str) -> str:
    """Its first 255 characters, as one of OPL's strings."""
    return text[:255]


def piece(text: str, start: int, count: int) -> str:
    """At most 255 characters that it is known to have, as one of OPL's strings."""
    return text[start : start + count]


def place(text: str, separator: str) -> int:
    """In a short text, from 1, or else 0. The separator has no letters, as LOC ignores case."""
    return text.find(separator) + 1


def joined(first: str, second: str) -> str:
    """Two short texts that are known to fit one."""
    return first + second


def _only_on_the_device() -> NoReturn:
    raise NotImplementedError("the compiler of scripts supplies this")


def run_script() -> None:
    """The script's top level, and then an app's `main`."""
    _only_on_the_device()


def error_code() -> int:
    """OPL's ERR."""
    _only_on_the_device()


def raise_code(code: int) -> NoReturn:
    """OPL's RAISE."""
    _only_on_the_device()


def word(value: object) -> int:
    """An object's address."""
    _only_on_the_device()


def is_short(text: str) -> bool:
    """Whether it is sure to fit one of OPL's strings; decided at export."""
    return len(text) <= 255


def fits(value: object) -> bool:
    """Whether it is a text of at most 255 characters; decided at export for a short one."""
    return isinstance(value, str) and len(value) <= 255


def in_heap(text: str) -> bool:
    """Decided at export."""
    _only_on_the_device()


def new_text(size: int) -> str:
    """A text in the heap, whose characters the caller fills in."""
    _only_on_the_device()


def described(value: object) -> str:
    """Its default `repr`, without an address."""
    _only_on_the_device()


def is_record(value: object) -> bool:
    """Whether it is an object with fields that is no closure or array."""
    _only_on_the_device()


def blank(value: Item) -> Item:
    """A new object of the same class, with no field set."""
    _only_on_the_device()


def blank_of(cls: type[Item]) -> Item:
    """The same, given the class."""
    return object.__new__(cls)


def copy_fields(old: Item, new: Item, function: Callable[[Any], Any]) -> None:
    """Each that is set, passed through the function."""
    _only_on_the_device()


def like(value: Item, address: int) -> Item:
    """The object at this address, which has the value's class."""
    _only_on_the_device()
