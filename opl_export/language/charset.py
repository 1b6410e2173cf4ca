"""The characters of scripts: code page 850, with the card suits in place of the codes 3 to 6."""

import codecs

SUITS = "♥♦♣♠"
_PAGE = bytes(range(256)).decode("cp850")
CHARACTERS = _PAGE[:3] + SUITS + _PAGE[7:]
"""By their codes."""

_CODES = {ord(character): code for code, character in enumerate(CHARACTERS)}


def encode(text: str) -> bytes:
    """Raises UnicodeEncodeError at a character that the device lacks."""
    return codecs.charmap_encode(text, "strict", _CODES)[0]


def decode(data: bytes) -> str:
    return codecs.charmap_decode(data, "strict", CHARACTERS)[0]
