"""One line of source to tokens.

The kind of a command word, an operator or a mark is its own text, in capitals. The other kinds are
in lower case. What cannot be read becomes a token too, so that faults are met in their order.
"""

import re
import unicodedata
from functools import lru_cache
from typing import Any

from opl_export.language import decimals
from opl_export.language.errors import Error
from opl_export.language.keywords import (
    FLOAT,
    FUNCTIONS,
    INT,
    LONG,
    RESERVED,
    STRING,
    SUFFIXES,
    Type,
)
from opl_export.translator.refusals import PendingRefusal

LONGEST_LINE = 254
"""The editor hands no more to the ROM's translator, and silently drops the rest."""
LONGEST_NAME = 8
LOGICAL_NAMES = ("A", "B", "C", "D")


class Token:
    """`value` is a name in capitals, a constant, a Keyword, or an error's PendingRefusal."""

    __slots__ = ("column", "kind", "line", "type", "value")

    def __init__(self, kind: str, value: Any, type: Type, line: int, column: int) -> None:
        self.kind, self.value, self.type, self.line, self.column = kind, value, type, line, column

    def no_name(self, otherwise: str) -> str:
        """Why this cannot serve as a name."""
        word = self.value.name if self.kind == "function" else self.kind
        if self.kind == "memory":
            return f"{self.value} is a memory of the calculator"
        return f"{word} is a keyword" if word.upper() in RESERVED else otherwise

    def refusal(self, code: Error, detail: str) -> PendingRefusal:
        return PendingRefusal(code, detail, self.line, self.column)


class _Unreadable(Exception):
    pass


_Meaning = tuple[str, Any, Type]

_ACCENTED = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜøØáíóúñÑªºÁÂÀãÃðÐÊËÈÍÎÏÌÓßÔÒõÕµþÞÚÛÙýÝ"
# Names are compared without their accents.
_FOLDED = str.maketrans(
    {letter: unicodedata.normalize("NFD", letter)[0].upper() for letter in _ACCENTED}
    | {letter: letter for letter in "ßµðªº"}
    | {chr(code): chr(code).upper() for code in range(ord("a"), ord("z") + 1)}
)
_NAME = f"[A-Za-z{_ACCENTED}][A-Za-z0-9{_ACCENTED}]*[:%&$.]*"
_FIELD_NAME = re.compile(_NAME)
_TOKEN = re.compile(
    rf"""[ \t\v\f]*(?:
      (?P<name>{_NAME})
    | (?P<mark><[=>]?|>=?|\*\*?|[-=+/(),;\#:%])
    | (?P<number>(?=[0-9.])[0-9]*\.?[0-9]*(?:[eE][+-]?[0-9]*)?|[$&][0-9A-Fa-f]*)
    | (?P<string>"[^"]*(?:""[^"]*)*"(?!"))
    | (?P<by_name>@[%&$]?\()
    | (?P<other>.|$))""",
    re.VERBOSE,
)
_TYPES = {suffix: type for type, suffix in SUFFIXES.items()}
# After one of these, % is an operator. Anywhere else it gives the code of the next character.
_OPERAND_ENDS = frozenset(
    {"constant", "character", "variable", "field", "memory", "call", "function", ")", "%"}
)


def tokenize(text: str, line: int) -> list[Token]:
    """The tokens of a line. The last is an "end" or an "error"; a colon is an "end" too."""
    tokens: list[Token] = []
    at = start = 0
    kind = "end"
    try:
        while True:
            found = _TOKEN.match(text, at)
            assert found is not None and found.lastgroup is not None
            group = found.lastgroup
            start, at = found.span(group)
            word = text[start:at]
            if group == "name":
                kind, value, type = _name(word)
                if kind == "REM" and at <= LONGEST_LINE:
                    break
                if kind == "logical":
                    (kind, value, type), at = _field(value, text, at)
                elif text[at : at + 1] == "(" and kind in ("variable", "memory"):
                    kind, at = "array", at + 1
            elif group == "mark":
                if word == "%" and kind not in _OPERAND_ENDS:
                    kind, value, type = "character", _encode(text[at : at + 1]), INT
                    at = min(at + 1, len(text))
                else:
                    kind, value, type = "end" if word == ":" else word, word, INT
            elif group == "number":
                kind, value, type = _number(word)
            elif group == "string":
                kind, value, type = "constant", _encode(word[1:-1].replace('""', '"')), STRING
            elif group == "by_name":
                kind, value, type = "by_name", word, _TYPES[word[1:-1]]
            elif word:
                raise _stray(word)
            else:
                break
            if at > LONGEST_LINE:
                raise _Unreadable(Error.RECORD_TOO_LARGE, f"a line holds {LONGEST_LINE} characters")
            tokens.append(Token(kind, value, type, line, start + 1))
    except _Unreadable as unreadable:
        code, detail = unreadable.args
        tokens.append(
            Token("error", PendingRefusal(code, detail, line, start + 1), INT, line, start + 1)
        )
    else:
        tokens.append(Token("end", "", INT, line, start + 1))
    return tokens


@lru_cache(maxsize=4096)
def _name(word: str) -> _Meaning:
    word = word.translate(_FOLDED)
    if function := FUNCTIONS.get(word):
        assert function.result is not None
        return "function", function, function.result
    if word in RESERVED:
        return word, word, INT
    suffix = word[len(word.rstrip(":%&$.")) :]
    name = word.rstrip(":")
    if len(suffix) <= 2 and len(name) > LONGEST_NAME:
        raise _Unreadable(
            Error.NAME_TOO_LONG, f"a name has {LONGEST_NAME} characters at most, with its %, & or $"
        )
    if suffix in _TYPES:
        return "memory" if re.fullmatch("M[0-9]", name) else "variable", name, _TYPES[suffix]
    if suffix == "::":
        return "label", name, INT
    if suffix == ".":
        if name[:-1] not in LOGICAL_NAMES:
            raise _Unreadable(Error.BAD_LOGICAL_NAME, "a dot makes a name into that of a field")
        return "logical", LOGICAL_NAMES.index(name[0]), INT
    if suffix[-1] == ":" and suffix[:-1] in _TYPES:
        return "call", name, _TYPES[suffix[:-1]]
    raise _Unreadable(Error.BAD_SUFFIX, f"a name cannot end in {suffix}")


def _field(logical: int, text: str, at: int) -> tuple[_Meaning, int]:
    if found := _FIELD_NAME.match(text, at):
        try:
            kind, name, type = _name(found[0])
        except _Unreadable as unreadable:
            if unreadable.args[0] != Error.BAD_LOGICAL_NAME:
                raise
        else:
            if kind == "variable" and not text.startswith("(", found.end()):
                return ("field", (logical, name), type), found.end()
    raise _Unreadable(Error.BAD_FIELD_NAME, "a field is named like a simple variable")


@lru_cache(maxsize=4096)
def _number(word: str) -> _Meaning:
    if word[0] in "$&":
        type, bits = (INT, 16) if word[0] == "$" else (LONG, 32)
        if not word[1:] or (value := int(word[1:], 16)) >> bits:
            raise _Unreadable(Error.BAD_NUMBER, f"{word[0]} takes 1 to {bits // 4} hex digits")
        return "constant", value - (value >> bits - 1 << bits), type
    if word.isdigit() and len(word) <= LONGEST_LINE and (value := int(word)) < 1 << 31:
        return "constant", value, INT if value < 1 << 15 else LONG
    try:
        return "constant", decimals.parse_float(word), FLOAT
    except OverflowError:
        raise _Unreadable(Error.BAD_NUMBER, "the exponent is too far from 0") from None
    except ValueError:
        raise _Unreadable(Error.BAD_NUMBER, "a digit is missing") from None


def _encode(text: str) -> bytes:
    try:
        return text.replace("\v", "\n").encode("cp850")  # the editor's own line break
    except UnicodeEncodeError as error:
        missing = error.object[error.start]
        raise _Unreadable(Error.ILLEGAL_CHARACTER, f"a Psion has no {missing!r}") from None


def _stray(character: str) -> _Unreadable:
    if character == '"':
        return _Unreadable(Error.MISSING_QUOTE, "this string does not end on its line")
    if character == "@":
        return _Unreadable(Error.SYNTAX, "a call by name is written @(name$):")
    return _Unreadable(Error.ILLEGAL_CHARACTER, f"{character!r} has no meaning here")
