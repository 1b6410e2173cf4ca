import struct
from binascii import crc_hqx

import pytest
from PIL import Image

from opl_export.problems import Problem
from s3a.formats.bdf import read_bdf, write_bdf
from s3a.formats.fon import FAST_SIGNATURE, Font, read_fon, write_fon


def bitmap(*rows):
    image = Image.new("1", (len(rows[0]), len(rows)))
    image.putdata([255 * (pixel == "#") for row in rows for pixel in row])
    return image


FONT = Font("Tiny", 1, 1, {65: bitmap("#..", ".##"), 67: bitmap("#", "."), 156: bitmap(".#", "#.")})
BDF = b"""STARTFONT 2.1
FONTBOUNDINGBOX 3 2 0 -1
CHARSET_REGISTRY "ISO10646"
STARTCHAR sterling
ENCODING 163
DWIDTH 3 0
BBX 1 1 1 0
BITMAP
80
ENDCHAR
STARTCHAR Euro
ENCODING 8364
ENDCHAR
ENDFONT
"""


def test_fon_layout():
    data = write_fon(Font("Tiny", 1, 1, {code: FONT.glyphs[code] for code in (65, 67)}))
    assert struct.unpack_from("<8H", data, 8) == (64, 65, 67, 2, 1, 1, 0, 3)
    assert data[62:] == struct.pack("<4H", 0, 7, 6, 8) + bytes([0b1001, 0, 0b0110, 0])


@pytest.mark.parametrize(("write", "read"), [(write_fon, read_fon), (write_bdf, read_bdf)])
def test_a_font_survives(write, read):
    font = read(write(FONT))
    assert (font.name, font.ascent, font.descent, font.glyphs) == ("Tiny", 1, 1, FONT.glyphs)


def test_a_fast_font_is_read():
    body = bytearray(256 * 3)
    body[65], body[256 + 65], body[512 + 65] = 3, 0b001, 0b110
    header = (
        FAST_SIGNATURE
        + b"\x10\x10"
        + struct.pack("<7H", crc_hqx(body, 0), 52 + 768, 0, 255, 2, 1, 1)
    )
    assert read_fon(header.ljust(62, b"\0") + body).glyphs == {65: FONT.glyphs[65]}


def test_a_damaged_fon_is_refused():
    data = write_fon(FONT)
    for broken in [data[:size] for size in range(len(data))] + [data[:-1] + b"\xff"]:
        with pytest.raises(Problem):
            read_fon(broken)


@pytest.mark.parametrize(
    "text",
    [BDF, b"\xef\xbb\xbf" + BDF.replace(b"\n", b"\r\n\r\n"), BDF.lower().replace(b" ", b"\t")],
)
def test_bdf_glyphs_are_placed_and_mapped_to_code_page_850(text):
    assert read_bdf(text).glyphs == {156: bitmap(".#.", "...")}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"80\n", b"zz\n", "line 9: a row"),
        (b"BBX 1 1 1 0", b"BBX 1 1 1 5", "line 4: the glyph passes"),
        (b"DWIDTH 3", b"DWIDTH 99999", "line 6: DWIDTH"),
        (b"ENDFONT", b"", "cut short"),
    ],
)
def test_a_damaged_bdf_is_refused_with_its_line(old, new, message):
    with pytest.raises(Problem, match=message):
        read_bdf(BDF.replace(old, new))
