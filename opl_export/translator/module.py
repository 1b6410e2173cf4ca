"""Parses the outline of a source: the APP block, procedures and their declarations."""

import re
from collections.abc import Callable

from opl_export.language import opo
from opl_export.language.errors import Error
from opl_export.language.keywords import FLOAT, INT, STRING, Type
from opl_export.translator.cursor import Cursor
from opl_export.translator.scope import Scope, Storage, Symbol
from opl_export.translator.source import LARGEST_ICON
from opl_export.translator.statements import Statements
from opl_export.translator.tokens import Token
from opl_export.translator.tree import Procedure

LONGEST_STRING = 255
LONGEST_EXTENSION = 3
LONGEST_PATH = 19
DEFAULT_EXTENSION, DEFAULT_PATH = "ODB", "\\OPD\\"

_LETTER = r"[^ .:\\*?]"
_EXTENSION = re.compile(f"{_LETTER}+")
_PATH = re.compile(rf"(\w+::)?(\w:)?\\({_LETTER}{{1,8}}(\.{_LETTER}{{0,3}})?\\)*")


def parse_app(cursor: Cursor, read_icon: Callable[[str], bytes] | None) -> opo.App | None:
    """app = APP name end+ ((TYPE integer | ICON string | EXT string | PATH string) end+)* ENDA"""
    cursor.skip_empty_statements()
    if not cursor.accept("APP"):
        return None
    token = _exactly(cursor, "variable", FLOAT, "the name of the application")
    name = cursor.lines[token.line - 1][token.column - 1 :][: len(token.value)]
    extension, path, type, icon = DEFAULT_EXTENSION, DEFAULT_PATH, 0, b""
    unused = {"TYPE", "ICON", "EXT", "PATH"}
    while True:
        cursor.end_statement()
        cursor.skip_empty_statements()
        if cursor.accept("ENDA"):
            return opo.App(name, extension, path, type, icon)
        if cursor.token.kind not in unused:
            raise cursor.refusal(Error.SYNTAX, "APP takes TYPE, ICON, EXT and PATH once, then ENDA")
        word = cursor.advance().kind
        unused.remove(word)
        if word == "TYPE":
            type = _exactly(cursor, "constant", INT, "an integer").value & 0xFFFF
            continue
        token = _exactly(cursor, "constant", STRING, "a string in quotes")
        text = token.value.decode("cp850")
        if word == "ICON":
            icon = _icon(token, text, read_icon)
        elif word == "EXT":
            extension = _file_name_part(token, text, LONGEST_EXTENSION, _EXTENSION)
        else:
            folder = text and text.removesuffix("\\") + "\\"
            path = _file_name_part(token, folder, LONGEST_PATH, _PATH)


def _exactly(cursor: Cursor, kind: str, type: Type, what: str) -> Token:
    if (cursor.token.kind, cursor.token.type) != (kind, type):
        raise cursor.refusal(Error.SYNTAX, f"{what} is needed here")
    return cursor.advance()


def _file_name_part(token: Token, text: str, longest: int, form: re.Pattern[str]) -> str:
    if len(text) > longest:
        raise token.refusal(Error.LITERAL_TOO_LONG, f"there is room for {longest} characters")
    if not form.fullmatch(text):
        raise token.refusal(Error.INVALID_NAME, 'write it as in EXT "ODB" or PATH "\\OPD"')
    return "".join(letter if letter in "ßµÿ" else letter.upper() for letter in text)


def _icon(token: Token, name: str, read_icon: Callable[[str], bytes] | None) -> bytes:
    if not name or re.search("[*?]", name):
        raise token.refusal(Error.INVALID_NAME, "ICON names one file")
    try:
        if read_icon is None:
            raise FileNotFoundError(name)
        icon = read_icon(name)
    except FileNotFoundError:
        raise token.refusal(
            Error.NO_SUCH_FILE, "put the icon's PIC file beside the source"
        ) from None
    if len(icon) > LARGEST_ICON:
        raise token.refusal(Error.VARIABLES_TOO_LARGE, "an icon's file must be under 32 KB")
    return icon


def parse_procedure(cursor: Cursor) -> Procedure:
    """procedure = PROC name ":" ("(" declarations ")")? end+
    ((LOCAL | GLOBAL) declarations end+)* body
    """
    if cursor.token.kind == "call":
        raise cursor.refusal(
            Error.SYNTAX,
            "PROC is missing; OPL for the Organiser II, which has none, is not supported",
        )
    start = cursor.expect("PROC", Error.SYNTAX, "a procedure must start here, with PROC")
    name = cursor.expect("call", Error.SYNTAX, "a procedure's name ends with a colon")
    scope = Scope()
    if cursor.accept("("):
        _declarations(cursor, scope, Storage.PARAMETER, ")")
    cursor.end_statement()
    cursor.skip_empty_statements()
    while cursor.token.kind in ("LOCAL", "GLOBAL"):
        _declarations(cursor, scope, Storage[cursor.advance().kind], "end")
        cursor.skip_empty_statements()
    body = Statements(cursor, scope, name.type).body()
    # The ROM notices this only when it comes back to the line, for its second pass.
    if cursor.lines[start.line - 1][: start.column - 1].strip():
        raise start.refusal(Error.SYNTAX, "PROC must start its line")
    return Procedure(name, scope, body)


def _declarations(cursor: Cursor, scope: Scope, storage: Storage, end: str) -> None:
    """declarations = declaration ("," declaration)*"""
    while True:
        token = cursor.token
        scope.declare(token, _declaration(cursor, storage))
        if not cursor.accept(","):
            break
    cursor.expect(end, Error.SYNTAX, "a comma or the end of the list must follow")


def _declaration(cursor: Cursor, storage: Storage) -> Symbol:
    """declaration = name | name "(" size ")" | string "(" (size ",")? size ")" """
    token = cursor.token
    if token.kind not in ("variable", "array"):
        raise cursor.refusal(Error.BAD_DECLARATION, token.no_name("a name is needed here"))
    symbol = Symbol(token.value, token.type, storage)
    cursor.advance()
    if token.kind == "variable":
        if token.type == STRING and storage is not Storage.PARAMETER:
            raise token.refusal(Error.BAD_DECLARATION, "a string needs its length, as in a$(20)")
        return symbol
    if storage is Storage.PARAMETER:
        raise token.refusal(Error.BAD_DECLARATION, "a parameter takes no brackets")
    sizes = [_size(cursor)]
    if token.type == STRING:
        if cursor.accept(","):
            sizes.append(_size(cursor))
        symbol.capacity = sizes.pop()
        if symbol.capacity > LONGEST_STRING:
            raise token.refusal(Error.LITERAL_TOO_LONG, f"a string holds {LONGEST_STRING} at most")
    if sizes:
        symbol.is_array, symbol.length = True, sizes[0]
    cursor.expect(")", Error.BAD_DECLARATION, "an array has one dimension")
    return symbol


def _size(cursor: Cursor) -> int:
    token = cursor.token
    if (token.kind, token.type) != ("constant", INT) or token.value <= 0:
        raise cursor.refusal(Error.BAD_ARRAY_SIZE, "a size is a plain number from 1 to 32767")
    return int(cursor.advance().value)
