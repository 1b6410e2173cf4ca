"""ROM::, the filing system that holds the machine's own fonts, sounds and programs."""

import re
import struct
from functools import lru_cache

from s3a.device.storage.disks import MemoryDisk

# The directory is a run of entries: an offset, a length of three bytes, a bank, and a name.
_ENTRY = struct.Struct("<HHBB14s")
_NAME_AT = 6
_NAME = re.compile(rb"([A-Z0-9$_]{1,8}\.[A-Z0-9$]{1,3})\0")
_IN_EVERY_DIRECTORY = b"SA13S.FON\0"


def rom_disk(rom: bytes | None) -> MemoryDisk:
    """Without a ROM it is empty."""
    return MemoryDisk(_files(rom) if rom else {}, capacity=0, read_only=True)


@lru_cache(maxsize=8)
def _files(rom: bytes) -> dict[str, bytes]:
    at = rom.index(_IN_EVERY_DIRECTORY) - _NAME_AT
    while _NAME.match(rom, at - _ENTRY.size + _NAME_AT):
        at -= _ENTRY.size
    files: dict[str, bytes] = {}
    while name := _NAME.match(rom, at + _NAME_AT):
        offset, low, high, bank, _ = _ENTRY.unpack_from(rom, at)
        start = (bank << 16 | offset) % len(rom)
        files.setdefault(name[1].decode(), rom[start : start + (high << 16 | low)])
        at += _ENTRY.size
    return files
