"""Constants as text that the translator reads back to the same type and value."""

import re
from functools import lru_cache

from opl_export.language.decimals import float_literals, spell_float
from opl_export.language.keywords import INT, LONG, Type

_UNTYPABLE = re.compile(rb"([\0\v\r])")


def whole_number(value: int, type: Type) -> str:
    """A minus sign is an operator, so only hexadecimal gives a negative constant."""
    if type == INT:
        return str(value) if value >= 0 else f"${value & 0xFFFF:X}"
    assert type == LONG
    return str(value) if value > 0x7FFF else f"&{value & 0xFFFFFFFF:X}"


@lru_cache(maxsize=4096)
def real_number(value: float, is_terse: bool) -> str:
    if value < 0:
        return f"(-{real_number(-value, is_terse)})"
    found = float_literals(abs(value))
    literal = min(found, key=len, default="") if is_terse else next(found, "")
    return literal.upper() or f"({spell_float(value).upper()})"


def string(value: bytes) -> str:
    first, *rest = _UNTYPABLE.split(value)
    text = _quoted(first)
    for character, following in zip(rest[::2], rest[1::2], strict=True):
        text += f"+CHR$({character[0]})+{_quoted(following)}"
    return f"({text})" if rest else text


def _quoted(value: bytes) -> str:
    return '"' + value.decode("cp850").replace('"', '""').replace("\n", "\v") + '"'
