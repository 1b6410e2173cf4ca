"""The methods of str. `text.py` has its operators, `find`, `upper` and `lower`."""

from typing import Any

from opl_export.stdlib.primitives import type_name
from opl_export.stdlib.runtime.characters import (
    is_digit,
    is_letter,
    is_lower,
    is_numeric,
    is_printable,
    is_space,
    is_upper,
)
from opl_export.stdlib.runtime.formatting import format_text, parse
from opl_export.stdlib.runtime.indexing import bound, integer
from opl_export.stdlib.runtime.templates import Numbering, braces, percent


def __repr__(self: str) -> str:
    quote = '"' if "'" in self and '"' not in self else "'"
    text = quote
    done = 0
    for at in range(len(self)):
        code = ord(self[at])
        if code == 92 or code == ord(quote) or not is_printable(code):
            text += self[done:at] + _escape(code)
            done = at + 1
    return text + self[done:] + quote


def _escape(code: int) -> str:
    if 32 <= code < 127:
        return "\\" + chr(code)
    if code == 9 or code == 10 or code == 13:
        return "\\" + "tn..r"[code - 9]
    return "\\x" + "0123456789abcdef"[code >> 4] + "0123456789abcdef"[code & 15]


def __format__(self: str, spec: str) -> str:
    return format_text(self, parse(spec, "str")) if spec else self


def __mod__(self: str, values: Any) -> str:
    if isinstance(values, tuple):
        return percent(self, values, None)
    return percent(self, (values,), values if hasattr(values, "keys") else None)


def format(self: str, /, *values: Any, **kwargs: Any) -> str:
    if kwargs:
        return braces(self, values, dict(kwargs), Numbering())
    return braces(self, values, None, Numbering())


def format_map(self: str, mapping: Any, /) -> str:
    return braces(self, (), mapping, Numbering())


def join(self: str, items: Any, /) -> str:
    text = ""
    for count, item in enumerate(items):
        if not isinstance(item, str):
            raise _not_text(count, type_name(item))
        text = text + self + item if count else item
    return text


def _not_text(at: int, name: str) -> TypeError:
    return TypeError(f"sequence item {at}: expected str instance, {name} found")


def split(self: str, sep: str | None = None, maxsplit: int = -1) -> list[str]:
    parts: list[str] = []
    done = 0
    if sep is None:
        size = len(self)
        while True:
            while done < size and is_space(ord(self[done])):
                done += 1
            if done == size:
                return parts
            at = done + 1 if maxsplit else size
            while at < size and not is_space(ord(self[at])):
                at += 1
            parts.append(self[done:at])
            done = at
            maxsplit -= 1
    if not sep:
        raise ValueError("empty separator")
    while maxsplit:
        at = self.find(sep, done)
        if at < 0:
            break
        parts.append(self[done:at])
        done = at + len(sep)
        maxsplit -= 1
    parts.append(self[done:])
    return parts


def rsplit(self: str, sep: str | None = None, maxsplit: int = -1) -> list[str]:
    parts = split(self[::-1], None if sep is None else sep[::-1], maxsplit)
    return [part[::-1] for part in reversed(parts)]


def splitlines(self: str, keepends: bool = False) -> list[str]:
    lines: list[str] = []
    done = 0
    at = 0
    while at < len(self):
        code = ord(self[at])
        end = at
        at += 1
        if 10 <= code <= 13 or 28 <= code <= 30:
            if code == 13 and at < len(self) and ord(self[at]) == 10:
                at += 1
            lines.append(self[done : at if keepends else end])
            done = at
    if done < at:
        lines.append(self[done:])
    return lines


def partition(self: str, sep: str, /) -> tuple[str, str, str]:
    if not sep:
        raise ValueError("empty separator")
    at = self.find(sep)
    if at < 0:
        return self, "", ""
    return self[:at], sep, self[at + len(sep) :]


def rpartition(self: str, sep: str, /) -> tuple[str, str, str]:
    if not sep:
        raise ValueError("empty separator")
    at = rfind(self, sep)
    if at < 0:
        return "", "", self
    return self[:at], sep, self[at + len(sep) :]


def _stripped(text: str, at: int, chars: str | None) -> bool:
    return is_space(ord(text[at])) if chars is None else text[at] in chars


def lstrip(self: str, chars: str | None = None, /) -> str:
    at = 0
    while at < len(self) and _stripped(self, at, chars):
        at += 1
    return self[at:] if at else self


def rstrip(self: str, chars: str | None = None, /) -> str:
    end = len(self)
    while end and _stripped(self, end - 1, chars):
        end -= 1
    return self[:end] if end < len(self) else self


def strip(self: str, chars: str | None = None, /) -> str:
    return lstrip(rstrip(self, chars), chars)


def _is_beyond(text: str, start: int | None, end: int | None) -> bool:
    """Whether a search starts after its end, where not even "" is found."""
    if start is None:
        return False
    return start > len(text) or bound(start, len(text), 0) > bound(end, len(text), len(text))


def startswith(self: str, prefix: Any, start: int | None = None, end: int | None = None, /) -> bool:
    if start is not None or end is not None:
        return not _is_beyond(self, start, end) and startswith(self[start:end], prefix)
    if isinstance(prefix, tuple):
        return any(startswith(self, one) for one in prefix)
    if not isinstance(prefix, str):
        raise _not_an_affix("startswith", type_name(prefix))
    return self[: len(prefix)] == prefix


def endswith(self: str, suffix: Any, start: int | None = None, end: int | None = None, /) -> bool:
    if start is not None or end is not None:
        return not _is_beyond(self, start, end) and endswith(self[start:end], suffix)
    if isinstance(suffix, tuple):
        return any(endswith(self, one) for one in suffix)
    if not isinstance(suffix, str):
        raise _not_an_affix("endswith", type_name(suffix))
    return len(suffix) <= len(self) and self[len(self) - len(suffix) :] == suffix


def _not_an_affix(method: str, name: str) -> TypeError:
    return TypeError(f"{method} first arg must be str or a tuple of str, not {name}")


def removeprefix(self: str, prefix: str, /) -> str:
    return self[len(prefix) :] if startswith(self, prefix) else self


def removesuffix(self: str, suffix: str, /) -> str:
    return self[: len(self) - len(suffix)] if endswith(self, suffix) else self


def rfind(self: str, sub: str, start: int | None = None, end: int | None = None, /) -> int:
    if start is not None or end is not None:
        found = -1 if _is_beyond(self, start, end) else rfind(self[start:end], sub)
        return found if found < 0 else found + bound(start, len(self), 0)
    found = -1
    while found < len(self) and (at := self.find(sub, found + 1)) >= 0:
        found = at
    return found


def _found(at: int) -> int:
    if at < 0:
        raise ValueError("substring not found")
    return at


def index(self: str, sub: str, start: int | None = None, end: int | None = None, /) -> int:
    return _found(self.find(sub, start, end))


def rindex(self: str, sub: str, start: int | None = None, end: int | None = None, /) -> int:
    return _found(rfind(self, sub, start, end))


def count(self: str, sub: str, start: int | None = None, end: int | None = None, /) -> int:
    if start is not None or end is not None:
        return 0 if _is_beyond(self, start, end) else count(self[start:end], sub)
    if not sub:
        return len(self) + 1
    total = 0
    at = self.find(sub)
    while at >= 0:
        total += 1
        at = self.find(sub, at + len(sub))
    return total


def replace(self: str, old: str, new: str, count: int = -1, /) -> str:
    text = ""
    done = 0
    at = self.find(old)
    while at >= 0 and count:
        text += self[done:at] + new
        done = at + len(old)
        count -= 1
        at = self.find(old, done if old else done + 1)
    return text + self[done:]


def _fill(char: str, count: int) -> str:
    if len(char) != 1:
        raise TypeError("The fill character must be exactly one character long")
    return char * count


def ljust(self: str, width: int, fillchar: str = " ", /) -> str:
    return self + _fill(fillchar, integer(width) - len(self))


def rjust(self: str, width: int, fillchar: str = " ", /) -> str:
    return _fill(fillchar, integer(width) - len(self)) + self


def center(self: str, width: int, fillchar: str = " ", /) -> str:
    spare = max(integer(width) - len(self), 0)
    left = (spare + (width & 1)) >> 1
    return _fill(fillchar, left) + self + fillchar * (spare - left)


def zfill(self: str, width: int, /) -> str:
    zeros = "0" * (integer(width) - len(self))
    if self and self[0] in "+-":
        return self[0] + zeros + self[1:]
    return zeros + self


def expandtabs(self: str, tabsize: int = 8) -> str:
    text = ""
    done = 0
    column = 0
    for at in range(len(self)):
        code = ord(self[at])
        if code == 9:
            text += self[done:at] + " " * (tabsize - column % tabsize if tabsize > 0 else 0)
            done = at + 1
        column = 0 if code == 9 or code == 10 or code == 13 else column + 1
    return text + self[done:]


def _title_case(char: str) -> str:
    return "Ss" if char == "ß" else char.upper()


def capitalize(self: str) -> str:
    return _title_case(self[:1]) + self[1:].lower()


def title(self: str) -> str:
    text = ""
    within = False
    for char in self:
        text += char.lower() if within else _title_case(char)
        within = is_letter(ord(char))
    return text


def swapcase(self: str) -> str:
    text = ""
    for char in self:
        text += char.lower() if is_upper(ord(char)) else char.upper()
    return text


def casefold(self: str) -> str:
    return replace(self.lower(), "ß", "ss")


def _every(text: str, test: Any) -> bool:
    for at in range(len(text)):
        if not test(ord(text[at])):
            return False
    return len(text) > 0


def isalpha(self: str) -> bool:
    return _every(self, is_letter)


def isdecimal(self: str) -> bool:
    return _every(self, lambda code: 48 <= code <= 57)


def isdigit(self: str) -> bool:
    return _every(self, is_digit)


def isnumeric(self: str) -> bool:
    return _every(self, is_numeric)


def isalnum(self: str) -> bool:
    return _every(self, lambda code: is_letter(code) or is_numeric(code))


def isspace(self: str) -> bool:
    return _every(self, is_space)


def isascii(self: str) -> bool:
    return not self or _every(self, lambda code: code < 128)


def isprintable(self: str) -> bool:
    return not self or _every(self, is_printable)


def isidentifier(self: str) -> bool:
    return _every(self[:1], lambda code: is_letter(code) or code == 95) and _every(
        self, lambda code: is_letter(code) or 48 <= code <= 57 or code == 95 or code == 183
    )


def _is_all_one_case(text: str, upper: bool) -> bool:
    cased = False
    for at in range(len(text)):
        code = ord(text[at])
        if is_letter(code):
            if is_upper(code) != upper:
                return False
            cased = True
    return cased


def isupper(self: str) -> bool:
    return _is_all_one_case(self, True)


def islower(self: str) -> bool:
    return _is_all_one_case(self, False)


def istitle(self: str) -> bool:
    cased = False
    within = False
    for at in range(len(self)):
        code = ord(self[at])
        if is_upper(code) if within else is_lower(code):
            return False
        within = is_letter(code)
        cased = cased or within
    return cased


def maketrans(self: Any, to: str | None = None, drop: str | None = None, /) -> dict[int, Any]:
    """Called on the class, so `self` is its first argument."""
    table: dict[int, Any] = {}
    if to is None:
        for key, value in self.items():
            table[ord(key) if isinstance(key, str) else key] = value
        return table
    if len(self) != len(to):
        raise ValueError("the first two maketrans arguments must have equal length")
    for at in range(len(to)):
        table[ord(self[at])] = ord(to[at])
    if drop is not None:
        for char in drop:
            table[ord(char)] = None
    return table


def translate(self: str, table: Any, /) -> str:
    text = ""
    for char in self:
        try:
            new = table[ord(char)]
        except LookupError:
            text += char
            continue
        if isinstance(new, int):
            text += chr(new)
        elif new is not None:
            text += new
    return text
