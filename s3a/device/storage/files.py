"""A file that a program has open."""

import re
from collections.abc import Callable

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from s3a.device.storage.disks import LARGEST_DISK, MODIFIED, Disk, Location

# IOOPEN's mode: one of the first five, and any of the rest.
OPEN, CREATE, REPLACE, APPEND, UNIQUE = range(5)
TEXT, UPDATE, RANDOM, SHARE = 0x20, 0x100, 0x200, 0x400
# IOSEEK's modes.
FROM_START, FROM_END, FROM_HERE, REWIND = 1, 2, 3, 6

MAX_RECORD = 256
_RECORD = re.compile(rb"([^\r\n\x1a]*)(\r\n|\n\r|\r|\n)?")


class OpenFile:
    """Every write goes straight to the disk, so a program that is stopped loses nothing."""

    def __init__(
        self,
        name: str,
        disk: Disk,
        location: Location,
        mode: int,
        on_close: Callable[["OpenFile"], None],
    ) -> None:
        self.name, self.disk, self.location, self.mode = name, disk, location, mode
        self._on_close = on_close
        self._data = bytearray(disk.read(location))
        self.position = len(self._data) if mode & 0xF == APPEND else 0

    @property
    def size(self) -> int:
        return len(self._data)

    def read(self, count: int) -> bytes:
        """Up to `count` bytes. At the end of the file it raises -36."""
        if self.position >= self.size:
            raise PsionError(Error.END_OF_FILE)
        self.disk.light.note_use()
        data = bytes(self._data[self.position : self.position + count])
        self.position += len(data)
        return data

    def read_record(self) -> bytes:
        """The next line, whole and without its end. After the last it raises -36."""
        record = _RECORD.match(self._data, self.position)
        if not record or not record[0]:
            raise PsionError(Error.END_OF_FILE)
        self.disk.light.note_use()
        self.position = record.end()
        return bytes(record[1])

    def write(self, data: bytes) -> None:
        end = self.position + len(data)
        self._check_room(end)
        self.disk.patch(self.location, self.position, data)
        self._data[self.position : end] = data
        self.position = end
        self._mark_modified()

    def write_record(self, line: bytes) -> None:
        if len(line) > MAX_RECORD:
            raise PsionError(Error.RECORD_TOO_LARGE)
        self.write(line + b"\r\n")

    def seek(self, mode: int, offset: int) -> int:
        """IOSEEK. Gives the new position, which stays inside the file."""
        origins = {FROM_START: 0, FROM_END: self.size, FROM_HERE: self.position, REWIND: -offset}
        fits_format = (mode == REWIND) == bool(self.mode & TEXT)
        if not (mode in origins and fits_format and self.mode & RANDOM):
            raise PsionError(Error.INVALID_REQUEST)
        self.position = min(max(origins[mode] + offset, 0), self.size)
        return self.position

    def set_size(self, size: int) -> None:
        """Cut the file short, or pad it with zeros."""
        if size < 0:
            raise PsionError(Error.INVALID_ARGUMENTS)
        self._check_room(size)
        self.replace(bytes(self._data[:size]).ljust(size, b"\0"))

    def replace(self, data: bytes) -> None:
        """In one step, so that a mounted file survives a kill. The caller has seen to the room."""
        self._data = bytearray(data)
        self.disk.write(self.location, data)
        self.position = min(self.position, len(data))
        self._mark_modified()

    def close(self) -> None:
        self._on_close(self)

    def _mark_modified(self) -> None:
        self.disk.light.note_use()
        self.disk.written.add(self.location)
        if self.location in self.disk.attributes:
            self.disk.attributes[self.location] |= MODIFIED

    def _check_room(self, size: int) -> None:
        if not self.mode & UPDATE:
            raise PsionError(Error.READ_ONLY_FILE)
        if size > self.size and (size > LARGEST_DISK or size - self.size > self.disk.free()):
            raise PsionError(Error.DISK_FULL)
