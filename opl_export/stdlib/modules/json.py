"""Python's `json`."""

from typing import Any

from opl_export.stdlib.primitives import stop, type_name
from opl_export.stdlib.runtime.infinity import Infinity

_SHORT = '"\\bfnrt/'
_MEANT = '"\\\b\f\n\r\t/'


class JSONDecodeError(ValueError):
    def __init__(self, msg: str, doc: str, pos: int) -> None:
        self.msg = msg
        self.doc = doc
        self.pos = pos
        self.lineno = 1
        self.colno = pos + 1
        at = doc.find("\n")
        while 0 <= at < pos:
            self.lineno += 1
            self.colno = pos - at
            at = doc.find("\n", at + 1)
        super().__init__(f"{msg}: line {self.lineno} column {self.colno} (char {pos})")


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0

    def error(self, cause: str, at: int) -> JSONDecodeError:
        return JSONDecodeError(cause, self.text, at)

    def code(self, at: int) -> int:
        return ord(self.text[at]) if at < len(self.text) else -1

    def peek(self) -> int:
        """Skip blanks. -1 is the end."""
        text = self.text
        for at in range(self.at, len(text)):
            code = ord(text[at])
            if code != 32 and code != 10 and code != 13 and code != 9:
                self.at = at
                return code
        self.at = len(text)
        return -1

    def take(self, code: int) -> bool:
        if self.peek() != code:
            return False
        self.at += 1
        return True

    def need(self, code: int) -> None:
        if not self.take(code):
            raise self.error(f"Expecting '{chr(code)}' delimiter", self.at)

    def word(self, word: str) -> bool:
        if self.text[self.at : self.at + len(word)] != word:
            return False
        self.at += len(word)
        return True

    def value(self) -> Any:
        code = self.peek()
        if code == 34:
            return self.string()
        if code == 91:
            self.at += 1
            items: list[Any] = []
            while not self.take(93):
                if items:
                    self.need(44)
                items.append(self.value())
            return items
        if code == 123:
            self.at += 1
            members: dict[str, Any] = {}
            while not self.take(125):
                if members:
                    self.need(44)
                if self.peek() != 34:
                    raise self.error("Expecting property name enclosed in double quotes", self.at)
                key = self.string()
                self.need(58)
                members[key] = self.value()
            return members
        if 48 <= self.code(self.at + (code == 45)) <= 57:
            return self.number()
        if self.word("true") or self.word("false"):
            return code == 116
        if self.word("null"):
            return None
        if self.word("NaN") or self.word("Infinity") or self.word("-Infinity"):
            stop("a float cannot be nan or inf")
        raise self.error("Expecting value", self.at)

    def digits(self, at: int) -> None:
        """Move past the digits that start there, if any do."""
        while 48 <= self.code(at) <= 57:
            at += 1
            self.at = at

    def number(self) -> Any:
        start = self.at
        self.take(45)
        if not self.word("0"):
            self.digits(self.at)
        whole = self.at
        if self.code(self.at) == 46:
            self.digits(self.at + 1)
        if self.code(self.at) | 32 == 101:
            sign = self.code(self.at + 1)
            self.digits(self.at + (2 if sign == 43 or sign == 45 else 1))
        text = self.text[start : self.at]
        return int(text) if self.at == whole else float(text)

    def string(self) -> str:
        text = self.text
        made = ""
        at = done = self.at + 1
        while at < len(text):
            code = ord(text[at])
            if code == 34:
                self.at = at + 1
                return made + text[done:at]
            if code < 32:
                raise self.error("Invalid control character at", at)
            if code == 92 and at + 1 < len(text):
                made += text[done:at] + self.escaped(at + 1)
                at = done = at + (6 if ord(text[at + 1]) == 117 else 2)
            else:
                at += 1
        raise self.error("Unterminated string starting at", self.at)

    def escaped(self, at: int) -> str:
        if self.code(at) != 117:
            place = _SHORT.find(self.text[at])
            if place < 0:
                raise self.error("Invalid \\escape", at - 1)
            return _MEANT[place]
        code = 0
        for place in range(at + 1, at + 5):
            digit = "0123456789abcdef".find(self.text[place : place + 1].lower())
            if digit < 0 or at + 5 >= len(self.text):
                raise self.error("Invalid \\uXXXX escape", at)
            code = code * 16 + digit
        return chr(code)


def loads(s: str) -> Any:
    reader = _Reader(s)
    value = reader.value()
    if reader.peek() >= 0:
        raise reader.error("Extra data", reader.at)
    return value


def load(fp: Any) -> Any:
    return loads(fp.read())


class _Writer:
    def __init__(self, indent: Any, separators: Any, sort: Any, ascii: bool, default: Any) -> None:
        self.step = "" if indent is None else indent if isinstance(indent, str) else " " * indent
        self.comma = ", " if indent is None else ","
        self.colon = ": "
        self.sort = sort
        self.highest = 126 if ascii else 65535
        self.default = default
        if separators is not None:
            self.comma, self.colon = separators

    def text(self, value: Any, margin: str) -> str:
        """The margin is a line end and the indentation, or empty for all on one line."""
        if isinstance(value, str):
            return self.string(value)
        if value is None or isinstance(value, (int, float, Infinity)):
            return _plain(value)
        inner = margin + self.step
        made = ""
        if isinstance(value, (list, tuple)):
            for item in value:
                made += (self.comma if made else "[") + inner + self.text(item, inner)
            return made + margin + "]" if made else "[]"
        if isinstance(value, dict):
            sort = self.sort
            for key in sorted(value) if sort is not None and sort else value:
                made += (self.comma if made else "{") + inner + self.string(_key(key))
                made += self.colon + self.text(value[key], inner)
            return made + margin + "}" if made else "{}"
        default = self.default
        if default is None:
            raise TypeError("Object of type " + type_name(value) + " is not JSON serializable")
        return self.text(default(value), margin)

    def string(self, text: str) -> str:
        made = '"'
        done = 0
        for at in range(len(text)):
            code = ord(text[at])
            if code < 32 or code == 34 or code == 92 or code > self.highest:
                place = _MEANT.find(text[at])
                made += text[done:at] + "\\"
                made += _SHORT[place] if place >= 0 else "u" + hex(code + 65536)[3:]
                done = at + 1
        return made + text[done:] + '"'


def _plain(value: Any) -> str:
    if value is None:
        return "null"
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, Infinity):
        return "Infinity" if value > 0 else "-Infinity"
    return repr(value + 0)


def _key(key: Any) -> str:
    if isinstance(key, str):
        return key
    if key is None or isinstance(key, (int, float, Infinity)):
        return _plain(key)
    raise TypeError("keys must be str, int, float, bool or None, not " + type_name(key))


def dumps(
    obj: Any,
    *,
    indent: Any = None,
    separators: Any = None,
    sort_keys: Any = None,
    ensure_ascii: bool = True,
    default: Any = None,
) -> str:
    writer = _Writer(indent, separators, sort_keys, ensure_ascii, default)
    return writer.text(obj, "" if indent is None else "\n")


def dump(obj: Any, fp: Any, **options: Any) -> None:
    fp.write(dumps(obj, **options))
