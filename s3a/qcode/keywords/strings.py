"""Strings, and numbers as strings."""

from unicodedata import normalize

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from s3a.qcode.errors import require
from s3a.qcode.keywords.binding import Group, as_string, as_text, keyword
from s3a.qcode.numbers import formats

_SMALL = as_string("abcdefghijklmnopqrstuvwxyzüéâäàåçêëèïîìæôöòûùøáíóúñãðõþý")
_CAPITAL = as_string("ABCDEFGHIJKLMNOPQRSTUVWXYZÜÉÂÄÀÅÇÊËÈÏÎÌÆÔÖÒÛÙØÁÍÓÚÑÃÐÕÞÝ")
UPPER = bytes.maketrans(_SMALL + as_string("ÿªº"), _CAPITAL + b"YAO")
LOWER = bytes.maketrans(_CAPITAL, _SMALL)
# LOC and FIND ignore accents too.
_LETTERS = _SMALL.replace(as_string("ð"), b"") + _CAPITAL + as_string("ÿ")
_BARE = "".join(normalize("NFD", letter)[0] for letter in as_text(_LETTERS.translate(UPPER)))
FOLD = bytes.maketrans(_LETTERS, as_string(_BARE))


class Strings(Group):
    @keyword("MID$")
    def middle(self, text: bytes, first: int, count: int) -> bytes:
        if count < 0 or not 0 < first <= len(text) + 1:
            raise PsionError(Error.INVALID_ARGUMENTS)
        return text[first - 1 : first - 1 + count]

    @keyword("LEFT$")
    def left(self, text: bytes, count: int) -> bytes:
        require(count >= 0)
        return text[:count]

    @keyword("RIGHT$")
    def right(self, text: bytes, count: int) -> bytes:
        require(count >= 0)
        return text[-count:] if count else b""

    @keyword("REPT$")
    def repeat(self, text: bytes, count: int) -> bytes:
        require(len(text) * (count & 0xFFFF) <= 255, Error.STRING_TOO_LONG)
        return text * count

    @keyword("LOC")
    def locate(self, text: bytes, part: bytes) -> int:
        return text.translate(FOLD).find(part.translate(FOLD)) + 1

    @keyword("UPPER$")
    def upper(self, text: bytes) -> bytes:
        return text.translate(UPPER)

    @keyword("LOWER$")
    def lower(self, text: bytes) -> bytes:
        return text.translate(LOWER)

    @keyword("HEX$")
    def hexadecimal(self, number: int) -> bytes:
        return b"%X" % (number & 0xFFFF_FFFF)

    @keyword("FIX$")
    def fixed(self, number: float, decimals: int, width: int) -> bytes:
        return formats.fixed(number, decimals, width)

    @keyword("NUM$")
    def whole(self, number: float, width: int) -> bytes:
        return formats.fixed(number, 0, width)

    @keyword("SCI$")
    def scientific(self, number: float, decimals: int, width: int) -> bytes:
        return formats.scientific(number, decimals, width)

    @keyword("GEN$")
    def general(self, number: float, width: int) -> bytes:
        return formats.general(number, width)

    @keyword("VAL")
    def value(self, text: bytes) -> float:
        return formats.parse(text.partition(b"\0")[0].lstrip(b" "))
