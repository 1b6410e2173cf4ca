"""The window server's pictures, read from the user's ROM: dials, blank icons and indicators."""

import re
from collections.abc import Sequence
from functools import lru_cache

from s3a.device.screen.plane import SET, Plane

# Its picture file is the one that starts with a bitmap of 36x32.
_SERVER_PICTURES = re.compile(rb"(?s)PIC\xdc00.{4}\x24\0\x20\0")


@lru_cache(maxsize=8)
def server_pictures(rom: bytes) -> list[Plane]:
    from s3a.formats.pic import read_pic

    found = _SERVER_PICTURES.search(rom)
    assert found, "every ROM that we know has it"
    return [Plane.from_image(bitmap) for bitmap in read_pic(rom[found.start() :])]


def stamp(planes: Sequence[Plane], pictures: Sequence[Plane], x: int, y: int) -> None:
    """Draw a black picture, and its grey one if it has one."""
    for plane, picture in zip(planes, pictures, strict=False):
        plane.copy(x, y, picture, (0, 0, picture.width, picture.height), SET)
