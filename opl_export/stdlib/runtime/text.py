"""The operators of str.

A text that is sure to fit 255 characters is short. It is one of OPL's strings, until a field or a
list holds it; that one, and any other text, is in the heap. Each function here serves all three,
and `is_short` and `in_heap` pick its way at export.
"""

from collections.abc import Iterator
from typing import Any

from opl_export.portable import opl
from opl_export.stdlib.primitives import (
    cold,
    fits,
    head,
    hot,
    in_heap,
    inline,
    is_short,
    joined,
    new_text,
    stop,
    type_name,
    word,
)
from opl_export.stdlib.primitives import count as counted
from opl_export.stdlib.runtime.chunks import any_cell
from opl_export.stdlib.runtime.codepage import code_of, unicode_of
from opl_export.stdlib.runtime.indexing import bound, end_of, first_of, from_end, steps
from opl_export.stdlib.runtime.layout import FIELDS, ITEMS, STR

_CHARACTERS = ITEMS + 1
_COPY_BYTES = 0xA1
_PIECE = 255


def construct(value: object = "", /) -> Any:
    if isinstance(value, str):
        return value
    text: object = value.__str__()
    if not isinstance(text, str):
        raise TypeError("__str__ returned non-string (type " + type_name(text) + ")")
    return text


def __str__(self: str) -> str:
    return self


@hot
def stored(text: str) -> int:
    """The address of a copy of a short text in the heap."""
    size = opl.LEN(text)
    cell = any_cell(size + _CHARACTERS, STR)
    opl.POKEW(opl.UADD(cell, FIELDS), size)
    opl.POKE_S(opl.UADD(cell, ITEMS), text)
    return cell


def short(text: str) -> str:
    if not fits(text):
        stop("a text of over 255 characters was given to the machine")
    return head(text)


@inline
def __len__(self: str) -> int:
    return counted(opl.PEEKW(opl.UADD(word(self), FIELDS))) if in_heap(self) else opl.LEN(self)


@inline
def _byte(text: str, index: int) -> int:
    if in_heap(text):
        return opl.PEEKB(opl.UADD(word(text), counted(index) + _CHARACTERS))
    return opl.ASC(opl.MID_S(text, counted(index) + 1, 1))


@inline
def _piece(text: str, start: int, count: int) -> str:
    """At most 255 characters, as a short text."""
    if is_short(text):
        return opl.MID_S(text, counted(start) + 1, count)
    return _lent(text, counted(start), counted(count))


def _lent(text: str, start: int, count: int) -> str:
    """The characters are lent a length byte."""
    at = opl.UADD(word(text), start + ITEMS)
    covered = opl.PEEKB(at)
    opl.POKEB(at, count)
    piece = opl.PEEK_S(at)
    opl.POKEB(at, covered)
    return piece


def _put(text: str, start: int, part: str) -> None:
    at = opl.UADD(word(text), start + ITEMS)
    if not in_heap(part):
        covered = opl.PEEKB(at)
        opl.POKE_S(at, part)
        opl.POKEB(at, covered)
    else:
        opl.CALL(_COPY_BYTES, 0, len(part), 0, opl.UADD(word(part), _CHARACTERS), opl.UADD(at, 1))


@inline
def _part(text: str, start: int, count: int) -> str:
    return _piece(text, start, count) if is_short(text) else _copy(text, start, count)


def _copy(text: str, start: int, count: int) -> str:
    part = new_text(count)
    source = opl.UADD(word(text), counted(start) + _CHARACTERS)
    opl.CALL(_COPY_BYTES, 0, count, 0, source, opl.UADD(word(part), _CHARACTERS))
    return part


@inline
def _has(self: str, index: int) -> bool:
    return index < len(self)


@inline
def _at(self: str, index: int) -> str:
    return opl.CHR_S(_byte(self, index)) if in_heap(self) else opl.MID_S(self, index + 1, 1)


def __iter__(self: str) -> Iterator[str]:
    yield from self


@hot
def __getitem__(self: str, index: int) -> str:
    if not isinstance(index, int):
        raise TypeError("string indices must be integers, not '" + type_name(index) + "'")
    if index < 0 or index >= len(self):
        index = from_end(index, len(self), "string index out of range")
    return _at(self, index)


@hot
def code_at(text: Any, index: Any) -> int:
    """`ord(text[index])`"""
    code = 0
    if isinstance(text, str) and isinstance(index, int) and 0 <= index < len(text):
        code = _byte(text, index)
    return code if 6 < code < 128 else _odd_code(text, index)


@cold
def _odd_code(text: Any, index: Any) -> int:
    return ord(text[index])


@hot
def _slice(self: str, start: int | None, stop: int | None, step: int | None) -> str:
    if step is not None:
        return _spaced(self, start, stop, step)
    size = len(self)
    at = 0 if start is None else bound(start, size, 0)
    end = size if stop is None else bound(stop, size, size)
    return _part(self, at, end - at if end > at else 0)


def _spaced(text: str, start: int | None, stop: int | None, step: int) -> str:
    at = first_of(start, step, len(text))
    part = new_text(steps(at, end_of(stop, step, len(text)), step))
    for number in range(len(part)):
        opl.POKEB(opl.UADD(word(part), number + _CHARACTERS), _byte(text, at + number * step))
    return head(part) if is_short(text) else part


def __add__(self: str, other: Any) -> Any:
    if not isinstance(other, str):
        return NotImplemented
    size = len(self) + len(other)
    if size <= _PIECE:
        return joined(head(self), head(other))
    both = new_text(size)
    _put(both, 0, self)
    _put(both, len(self), other)
    return both


def __mul__(self: str, times: Any) -> Any:
    if not isinstance(times, int):
        return NotImplemented
    size = len(self)
    whole = new_text(size * times if times > 0 else 0)
    if 0 < len(whole) <= _PIECE:
        opl.POKE_S(opl.UADD(word(whole), ITEMS), opl.REPT_S(head(self), times))
    else:
        at = 0
        while at < len(whole):
            _put(whole, at, self)
            at += size
    return whole


def __rmul__(self: str, times: Any) -> Any:
    return __mul__(self, times)


def _holds(text: str, start: int, part: str) -> bool:
    """Whether `part` stands there; it is known to fit."""
    if is_short(part):
        return _piece(text, start, len(part)) == part
    done = 0
    while done < len(part):
        count = min(len(part) - done, _PIECE)
        if _piece(text, start + done, count) != _piece(part, done, count):
            return False
        done += count
    return True


@hot
def __eq__(self: str, other: object) -> bool:
    if not isinstance(other, str):
        return NotImplemented
    if is_short(self) and is_short(other):
        return head(self) == head(other)
    if len(self) != len(other) or head(self) != head(other):
        return False
    return is_short(self) or is_short(other) or fits(self) or _holds(self, 0, other)


def _order(one: str, other: str) -> int:
    """Below, at or above 0. The device's codes are not in Unicode's order."""
    for at in range(min(len(one), len(other))):
        if _byte(one, at) != _byte(other, at):
            return code_at(one, at) - code_at(other, at)
    return len(one) - len(other)


def __lt__(self: str, other: Any) -> Any:
    return _order(self, other) < 0 if isinstance(other, str) else NotImplemented


def __le__(self: str, other: Any) -> Any:
    return _order(self, other) <= 0 if isinstance(other, str) else NotImplemented


def __gt__(self: str, other: Any) -> Any:
    return _order(self, other) > 0 if isinstance(other, str) else NotImplemented


def __ge__(self: str, other: Any) -> Any:
    return _order(self, other) >= 0 if isinstance(other, str) else NotImplemented


def __hash__(self: str) -> int:
    """Of its length and four of its characters, since each costs a step."""
    size = len(self)
    if size == 0:
        return 0
    code = _byte(self, 0) * 961 + _byte(self, size >> 1) * 131 + _byte(self, size - 1) * 7
    return code + _byte(self, size - 2 if size > 1 else 0) * 31 + size


@cold
def _search(text: str, part: str, at: int, end: int) -> int:
    """OPL's LOC ignores case, so it only proposes places."""
    size = len(part)
    lead = opl.LEFT_S(head(part), 16)
    while at + size <= end:
        count = end - at if end - at < _PIECE else _PIECE
        found = opl.LOC(_piece(text, at, count), lead)
        if found == 0:
            at += _PIECE - 16
        elif at + found - 1 + size <= end and _holds(text, at + found - 1, part):
            return at + found - 1
        else:
            at += found
    return -1


@hot
def locate(text: str, part: str, at: int) -> int:
    """From `at`, which is not beyond its end. The part is not empty."""
    if not (fits(text) and fits(part)):
        return _search(text, part, at, len(text))
    found = opl.LOC(opl.MID_S(head(text), counted(at) + 1, _PIECE), head(part))
    if found == 0:
        return -1
    found += counted(at)
    if opl.MID_S(head(text), found, len(part)) == head(part):
        return found - 1
    return _search(text, part, found, len(text))


def find(self: str, part: Any, start: int | None = None, end: int | None = None, /) -> int:
    if not isinstance(part, str):
        raise TypeError("must be str, not " + type_name(part))
    size = len(self)
    at = 0 if start is None else start + 0 if start >= 0 else bound(start, size, 0)
    stop = size if end is None else bound(end, size, size)
    if at > stop:
        return -1
    if not part:
        return at
    return locate(self, part, at) if end is None else _search(self, part, at, stop)


@hot
def __contains__(self: str, part: Any) -> bool:
    if not isinstance(part, str):
        raise TypeError("'in <string>' requires string as left operand, not " + type_name(part))
    return not part or locate(self, part, 0) >= 0


@inline
def _in_case(text: str, is_upper: bool) -> str:
    if not fits(text):
        return _long_in_case(text, is_upper)
    return opl.UPPER_S(head(text)) if is_upper else opl.LOWER_S(head(text))


@cold
def _long_in_case(text: str, is_upper: bool) -> str:
    changed = new_text(len(text))
    for at in range(0, len(text), _PIECE):
        _put(changed, at, _in_case(_piece(text, at, min(len(text) - at, _PIECE)), is_upper))
    return changed


def upper(self: str) -> str:
    """The machine leaves ß alone. The capitals of the others here are not on it."""
    changed = _in_case(self, True)
    if fits(self):
        odd = head(self)  # LOC takes y for ÿ and the like, so this only rules them out
        if not (
            opl.LOC(odd, "ß")
            | opl.LOC(odd, "ÿ")
            | opl.LOC(odd, "µ")
            | opl.LOC(odd, "ƒ")
            | opl.LOC(odd, "\u0131")
        ):
            return changed
    return _with_double_s(changed) if _has_sharp_s(self) else changed


def _has_sharp_s(text: str) -> bool:
    found = False
    for at in range(len(text)):
        if _byte(text, at) > 127:
            if _at(text, at) in ("ÿ", "µ", "ƒ", "\u0131"):
                stop("a capital letter is not in code page 850")
            found = found or _at(text, at) == "ß"
    return found


def _with_double_s(text: str) -> str:
    at = text.find("ß")
    while at >= 0:
        text = text[:at] + "SS" + text[at + 1 :]
        at = text.find("ß")
    return text


@hot
def lower(self: str) -> str:
    return _in_case(self, False)


def ord(char: Any, /) -> int:
    if not isinstance(char, str) or len(char) != 1:
        raise TypeError("ord() expected a character")
    code = _byte(char, 0)
    return code if code < 3 or 6 < code < 128 else unicode_of(code)


def chr(code: Any, /) -> str:
    if not isinstance(code, int):
        raise TypeError("'" + type_name(code) + "' object cannot be interpreted as an integer")
    return opl.CHR_S(code if 6 < code < 128 or 0 <= code < 3 else code_of(code))
