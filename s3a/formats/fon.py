"""FON files: Psion's bitmap fonts, normal and fast."""

import struct
from binascii import crc_hqx
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

from PIL import Image

from opl_export.problems import Problem
from s3a.formats.bitmaps import pack_bitmap, row_bytes, unpack_bitmap

SIGNATURE = b"FON\xe3"
FAST_SIGNATURE = b"FN1\xc5"
# The ROM looks only at the high four bits of the first.
_VERSIONS = {SIGNATURE: b"00", FAST_SIGNATURE: b"\x10\x10"}
ASCII, CODE_PAGE_850, BOLD, ITALIC, SERIF = 1, 2, 4, 8, 16  # the bits of Font.flags

_HEADER = struct.Struct("<6s10H16s10H")
_UNCOUNTED = 10  # the stored length leaves out the signature, the CRC and itself
_MISSING = 1  # in the table of a normal font
_FAST_CELL = 8


@dataclass(frozen=True)
class Font:
    """A font. Each glyph is a bitmap as tall as the font and as wide as its advance."""

    name: str
    ascent: int
    descent: int
    glyphs: Mapping[int, Image.Image]  # by code in code page 850; a missing glyph is left out
    flags: int = ASCII | CODE_PAGE_850
    # What a file's header claims. When None, the writer measures the glyphs.
    code_range: tuple[int, int] | None = None
    digit_width: int | None = None
    widest: int | None = None

    @property
    def height(self) -> int:
        return self.ascent + self.descent


def fon_length(data: bytes) -> int:
    """The length that a font file claims to have, from its first ten bytes."""
    return int.from_bytes(data[8:_UNCOUNTED], "little") + _UNCOUNTED


def read_fon(data: bytes) -> Font:
    """Read a normal or a fast font."""
    if not data.startswith((SIGNATURE, FAST_SIGNATURE)):
        raise Problem("not a Psion font: it starts with neither FON nor FN1")
    if len(data) < max(fon_length(data), _HEADER.size):
        raise Problem("the font is cut short")
    signature, crc, _, low, high, height, descent, _, digit, widest, flags, name, *_ = (
        _HEADER.unpack_from(data)
    )
    if signature[4] >> 4 != _VERSIONS[signature[:4]][0] >> 4:
        raise Problem(f"the font has version ${data[4]:02X}, which no Psion of this kind loads")
    body = data[_HEADER.size : fon_length(data)]
    if crc_hqx(body, 0) != crc:
        raise Problem("the font is damaged: its checksum is wrong")
    if not (low <= high <= 255 and descent <= height and 0 < height <= 255):
        raise Problem("the font is damaged: its codes or its height make no sense")
    cut = _cut_fast_glyphs if signature.startswith(FAST_SIGNATURE) else _cut_glyphs
    return Font(
        name=name.decode("cp850").rstrip(" \0"),
        ascent=height - descent,
        descent=descent,
        glyphs=cut(body, range(low, high + 1), height),
        flags=flags,
        code_range=(low, high),
        digit_width=digit,
        widest=widest,
    )


def _cut_glyphs(body: bytes, codes: range, height: int) -> dict[int, Image.Image]:
    table = struct.Struct(f"<{len(codes) + 1}H")
    if len(body) < table.size:
        raise Problem("the font is damaged: its table of widths is cut short")
    entries = table.unpack_from(body)
    if any(left // 2 > right // 2 for left, right in pairwise(entries)):
        raise Problem("the font is damaged: its glyphs are out of order")
    strip = _strip(body[table.size :], entries[-1] // 2, height)
    return {
        code: strip.crop((left // 2, 0, right // 2, height))
        for code, (left, right) in zip(codes, pairwise(entries), strict=True)
        if not left & _MISSING
    }


def _cut_fast_glyphs(body: bytes, codes: range, height: int) -> dict[int, Image.Image]:
    strip = _strip(body[256:], 256 * _FAST_CELL, height)
    if max(body[:256]) > _FAST_CELL:
        raise Problem(f"the font is damaged: a fast font is at most {_FAST_CELL} pixels wide")
    return {
        code: strip.crop((code * _FAST_CELL, 0, code * _FAST_CELL + body[code], height))
        for code in codes
        if body[code]
    }


def _strip(rows: bytes, width: int, height: int) -> Image.Image:
    if len(rows) < row_bytes(width) * height:
        raise Problem("the font is damaged: its pixels are cut short")
    return unpack_bitmap((width, height), rows)


def write_fon(font: Font) -> bytes:
    """Write a normal font, which gLOADFONT takes."""
    _check(font)
    low, high = font.code_range or (min(font.glyphs), max(font.glyphs))
    widths = {code: glyph.width for code, glyph in font.glyphs.items()}
    strip = Image.new("1", (sum(widths.values()), font.height))
    entries, x = [], 0
    for code in range(low, high + 1):
        if code in widths:
            strip.paste(font.glyphs[code], (x, 0))
        entries.append(2 * x + (0 if code in widths else _MISSING))
        x += widths.get(code, 0)
    table_size, rows = 2 * (len(entries) + 1), pack_bitmap(strip)
    length = _HEADER.size + table_size + len(rows) - _UNCOUNTED
    # The machine builds a styled glyph in a buffer, whose size the header gives.
    glyph_bytes = max(2, max(widths.values()) // 8 + 1)
    buffer_size = 4 * font.height * glyph_bytes
    if max(length, 2 * x, buffer_size) > 0xFFFF:
        raise Problem("the font is too large for a FON file, which holds 64 KB")
    body = struct.pack(f"<{len(entries) + 1}H", *entries, 2 * x) + rows
    return (
        _HEADER.pack(
            SIGNATURE + _VERSIONS[SIGNATURE], crc_hqx(body, 0), length, low, high,
            font.height, font.descent, font.ascent,
            widths.get(ord("0"), 0) if font.digit_width is None else font.digit_width,
            max(widths.values()) if font.widest is None else font.widest,
            font.flags, font.name.encode("cp850", "replace").ljust(16),
            table_size, 0, 0, x, font.height, row_bytes(x), 0, buffer_size, glyph_bytes, 0,
        )
        + body
    )  # fmt: skip


def _check(font: Font) -> None:
    if not font.glyphs:
        raise Problem("the font has no glyphs")
    if min(font.ascent, font.descent) < 0 or not 0 < font.height <= 255:
        raise Problem("a font is 1 to 255 pixels tall, with its baseline inside it")
    low, high = font.code_range or (0, 255)
    for code, glyph in font.glyphs.items():
        if not low <= code <= high:
            raise Problem(f"glyph {code} is outside the font's codes, {low} to {high}")
        if glyph.height != font.height:
            raise Problem(f"glyph {code} is {glyph.height} pixels tall, the font {font.height}")
