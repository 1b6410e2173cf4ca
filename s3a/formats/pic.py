"""PIC files: lists of one-bit bitmaps. A three-shade picture is a black plane, then a grey one."""

import struct
from binascii import crc_hqx
from collections.abc import Sequence

from PIL import Image

from opl_export.problems import Problem
from s3a.formats.bitmaps import pack_bitmap, row_bytes, unpack_bitmap
from s3a.formats.shades import BLACK, GREY, shaded_image

SIGNATURE = b"PIC\xdc"
_VERSIONS = b"00"  # the ROM looks only at the high four bits of the first

_HEADER = struct.Struct("<6sH")
_DESCRIPTOR = struct.Struct("<4HI")
# Light is 0 to 255. The ranges take in both the usual mid-grey, 128, and our own, 170.
_BLACK_INK = [255 * (light < 85) for light in range(256)]
_GREY_INK = [255 * (85 <= light < 213) for light in range(256)]


def read_pic(data: bytes) -> list[Image.Image]:
    """Every bitmap in the file, as `s3a.formats.bitmaps` describes them."""
    if not data.startswith(SIGNATURE):
        raise Problem("not a Psion picture: it does not start with PIC")
    count = int.from_bytes(data[_HEADER.size - 2 : _HEADER.size], "little")
    unclaimed = len(data) - _HEADER.size - count * _DESCRIPTOR.size
    if unclaimed < 0:
        raise Problem("the picture is cut short")
    if data[4] >> 4 != _VERSIONS[0] >> 4:
        raise Problem(f"the picture has version ${data[4]:02X}, which no Psion of this kind loads")
    bitmaps = []
    for index in range(count):
        at = _HEADER.size + index * _DESCRIPTOR.size
        crc, width, height, size, offset = _DESCRIPTOR.unpack_from(data, at)
        start = at + _DESCRIPTOR.size + offset
        rows = data[start : start + size]
        unclaimed -= size
        if size != row_bytes(width) * height:
            raise Problem(f"bitmap {index} is damaged: {size} bytes are not {width}x{height}")
        if len(rows) < size or unclaimed < 0:
            raise Problem(f"the picture is cut short in bitmap {index}")
        if crc_hqx(rows, 0) != crc:
            raise Problem(f"bitmap {index} is damaged: its checksum is wrong")
        # Pillow spends memory on each row, even of a bitmap that has no width.
        bitmaps.append(unpack_bitmap((width, height) if size else (0, 0), rows))
    return bitmaps


def write_pic(bitmaps: Sequence[Image.Image]) -> bytes:
    """A file of one-bit bitmaps, which gLOADBIT numbers from 0."""
    if len(bitmaps) > 0xFFFF:
        raise Problem(f"a PIC file holds 65535 bitmaps, not {len(bitmaps)}")
    descriptors, pixels = bytearray(), bytearray()
    for index, bitmap in enumerate(bitmaps):
        width, height = bitmap.size
        if bitmap.mode != "1":
            raise Problem(f"bitmap {index} has more than one bit a pixel: split it into planes")
        if max(width, height, row_bytes(width) * height) > 0xFFFF:
            raise Problem(f"bitmap {index} is too large: {width}x{height} takes over 64 KB")
        rows = pack_bitmap(bitmap)
        offset = (len(bitmaps) - index - 1) * _DESCRIPTOR.size + len(pixels)
        descriptors += _DESCRIPTOR.pack(crc_hqx(rows, 0), width, height, len(rows), offset)
        pixels += rows
    return _HEADER.pack(SIGNATURE + _VERSIONS, len(bitmaps)) + descriptors + pixels


def lightness(picture: Image.Image) -> Image.Image:
    """The picture in 256 greys, laid on white paper."""
    paper = Image.new("RGBA", picture.size, "white")
    return Image.alpha_composite(paper, picture.convert("RGBA")).convert("L")


def split_planes(picture: Image.Image) -> tuple[Image.Image, Image.Image]:
    """The black and the grey plane of any picture, by nearest shade. Transparent is white."""
    light = lightness(picture)
    return light.point(_BLACK_INK, "1"), light.point(_GREY_INK, "1")


def join_planes(black: Image.Image, grey: Image.Image | None = None) -> Image.Image:
    """The three-shade picture that the screen would show: black covers grey."""
    picture = shaded_image(black.size, bytes(black.width * black.height))
    if grey is not None:
        if grey.size != black.size:
            raise Problem("the black and the grey plane differ in size")
        picture.paste(GREY, mask=grey)
    picture.paste(BLACK, mask=black)
    return picture
