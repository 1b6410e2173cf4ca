"""The ROM images that we know, found by their content in the user's folder."""

import hashlib
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from opl_export.problems import Problem
from s3a.device.models import Model
from s3a.host import with_home

_MEGABYTE = 1 << 20
_DEPTH = 3  # of folders, which also ends a circle of links
# zipfile raises RuntimeError for a password or an unknown method, and ValueError for a bad name.
_UNREADABLE = (
    OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error, lzma.LZMAError,
)  # fmt: skip


class RomFile(NamedTuple):
    name: str  # as MAME 0.289 has it
    size: int
    sha1: str


ROM_FILES = {
    "psion3a": RomFile("s3a_v3.22f_eng.bin", _MEGABYTE, "c1a320b43280cfdb74fc1cb1363fca88dd187487"),
    "siena": RomFile("vine_v4.20f_eng.bin", _MEGABYTE, "fe0e46540e0aac5aabb2dd1b96689da41e8f55fb"),
    "psion3a2": RomFile(
        "s3a_v3.40f_eng.bin", 2 * _MEGABYTE, "3eb4e7f1fc5611a4d6e65d27d336969ebae94395"
    ),
    "psion3c": RomFile(
        "oak_v5.20f_eng.bin", 2 * _MEGABYTE, "23e7570ddbecbfd50953ce6a6b7ead7128814402"
    ),
    "psion3mx": RomFile(
        "maple_v6.16f_uk.bin", 2 * _MEGABYTE, "8c657414513ed57ccf6beddc65dca1fe5ab600fb"
    ),
}


class Rom(NamedTuple):
    path: Path  # of its file, or of the ZIP that holds it
    image: bytes


def find_rom(model: Model, roms: Path) -> Rom | None:
    """The model's ROM under any name, loose or in a ZIP."""
    wanted = ROM_FILES[model.name]
    for path in _files(with_home(roms), model, _DEPTH):
        with suppress(*_UNREADABLE):  # what else the folder holds is not our concern
            for image in _images(path, wanted.size):
                if hashlib.sha1(image, usedforsecurity=False).hexdigest() == wanted.sha1:
                    return Rom(path, image)
    return None


def require_rom(model: Model, roms: Path) -> Rom:
    if rom := find_rom(model, roms):
        return rom
    name, _, sha1 = ROM_FILES[model.name]
    raise Problem(f"no ROM for the {model.title} in {roms}: it is {name}, with the SHA-1 {sha1}")


def load_rom(model: Model, roms: Path) -> bytes:
    return require_rom(model, roms).image


def _files(folder: Path, model: Model, depth: int) -> Iterator[Path]:
    """MAME's own names come first, as a collection has thousands. A clone may be in its parent."""
    paths: list[Path] = []
    with suppress(OSError):
        paths = sorted(folder.iterdir(), key=lambda p: (not model.name.startswith(p.stem), p.name))
    for path in paths:
        with suppress(OSError):
            if path.is_file():
                yield path
            elif depth and path.is_dir():
                yield from _files(path, model, depth - 1)


def _images(path: Path, size: int) -> Iterator[bytes]:
    if path.stat().st_size == size:
        yield path.read_bytes()
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive:
            for member in archive.infolist():
                if member.file_size == size:
                    with archive.open(member) as file:
                        yield file.read(size)
