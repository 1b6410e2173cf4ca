"""A data file (ODB): a header, a record of the field types, and then the records."""

import struct
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from opl_export.language.errors import Error
from s3a.device.storage import files
from s3a.device.storage.files import OpenFile
from s3a.qcode.errors import require

SIGNATURE = b"OPLDatabaseFile\0"
LONGEST_RECORD = 1022
_HEADER = SIGNATURE + struct.pack("<3H", 0x111F, 22, 0x110F)
_DELETED, _DATA, _FIELD_TYPES, _UNWRITTEN = 0, 1, 2, 15  # the top four bits of a record's length


class Record(NamedTuple):
    offset: int
    kind: int
    data: bytes

    def packed(self) -> bytes:
        return struct.pack("<H", self.kind << 12 | len(self.data)) + self.data


def new_file(types: Sequence[int]) -> bytes:
    return _HEADER + Record(0, _FIELD_TYPES, bytes(types)).packed()


def _records(data: bytes, offset: int) -> Iterator[Record]:
    """An odd byte or Flash's blank FF ends the file. Zeros fill a last record that is cut short."""
    while offset + 2 <= len(data):
        kind, length = divmod(int.from_bytes(data[offset : offset + 2], "little"), 0x1000)
        if kind == _UNWRITTEN:
            return
        yield Record(offset, kind, data[offset + 2 : offset + 2 + length].ljust(length, b"\0"))
        offset += 2 + length


class DataFile:
    """Every change goes to the disk at once. An erased record stays there until `close`."""

    def __init__(self, file: OpenFile) -> None:
        self.file = file
        data = file.read(file.size) if file.size else b""
        require(data.startswith(SIGNATURE) and len(data) >= len(_HEADER), Error.WRONG_FILE_TYPE)
        (offset,) = struct.unpack_from("<H", data, 18)
        self._header = data[:offset]
        everything = list(_records(data, offset))
        require(everything and everything[0].kind == _FIELD_TYPES, Error.WRONG_FILE_TYPE)
        self.types = everything[0].data
        self.records = [record for record in everything if record.kind == _DATA]
        require(all(len(r.data) <= LONGEST_RECORD for r in self.records), Error.RECORD_TOO_LARGE)
        self._others = [record for record in everything if record.kind > _DATA]
        self._has_gaps = False
        if file.mode & files.UPDATE:  # the ROM mends the end, so that it can append
            last = max(self._others + self.records)
            if (end := last.offset + 2 + len(last.data)) != file.size:
                file.set_size(end)
            self._has_gaps = any(record.kind == _DELETED for record in everything)

    def append(self, data: bytes) -> None:
        record = Record(self.file.seek(files.FROM_END, 0), _DATA, data)
        self.file.write(record.packed())
        self.records.append(record)

    def erase(self, index: int) -> None:
        record = self.records[index]
        self.file.seek(files.FROM_START, record.offset)
        self.file.write(record._replace(kind=_DELETED).packed())
        del self.records[index]
        self._has_gaps = True

    def compressed(self) -> bytes:
        kept = sorted(self._others + self.records)
        return self._header + b"".join(record.packed() for record in kept)

    def close(self) -> None:
        if self._has_gaps:
            self.file.set_size(0)
            self.file.write(self.compressed())
        self.file.close()
