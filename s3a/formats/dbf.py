"""Data files (DBF, ODB): a header, a record of the field types, and then the other records."""

import struct
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from opl_export.language.keywords import FLOAT, INT, LONG, STRING
from opl_export.problems import Problem

SIGNATURE = b"OPLDatabaseFile\0"
MOST_FIELDS = 32  # that have a type. If all 32 are text, a record may go on with more text
MOST_RECORDS = 65534
LONGEST_STRING = 255
LONGEST_RECORD, LONGEST_OPL_RECORD = 4094, 1022
DELETED, DATA, FIELD_TYPES, SETTINGS, _UNWRITTEN = 0, 1, 2, 3, 15  # the kinds of record
NUMBERS: dict[int, struct.Struct] = {
    INT: struct.Struct("<h"),
    LONG: struct.Struct("<i"),
    FLOAT: struct.Struct("<d"),
}

Value = int | float | bytes

_HEADER = struct.Struct(
    "<16s3H"
)  # the signature, its maker's version, its size, the version needed


class Record(NamedTuple):
    """Its first word holds the kind in the top four bits, and the length in the rest."""

    kind: int
    data: bytes
    offset: int = 0

    @property
    def end(self) -> int:
        return self.offset + 2 + len(self.data)

    def packed(self) -> bytes:
        return struct.pack("<H", self.kind << 12 | len(self.data)) + self.data


def new_file(types: Sequence[int], records: Iterable[Record] = ()) -> bytes:
    header = _HEADER.pack(SIGNATURE, 0x111F, _HEADER.size, 0x110F)
    return header + b"".join(map(Record.packed, (Record(FIELD_TYPES, bytes(types)), *records)))


def read_records(data: bytes) -> list[Record]:
    """All of a file's records. The first holds the types of the fields."""
    if not data.startswith(SIGNATURE):
        raise Problem("not a Psion data file: it does not start with OPLDatabaseFile")
    if len(data) < _HEADER.size:
        raise Problem("the data file is cut short in its header")
    records = list(split_records(data, _HEADER.unpack_from(data)[2]))
    if not records or records[0].kind != FIELD_TYPES:
        raise Problem("the data file is damaged: it does not say what its fields are")
    return records


def split_records(data: bytes, offset: int = 0) -> Iterator[Record]:
    """An odd byte or Flash's blank FF ends the file. Zeros fill a last record that is cut short."""
    while offset + 2 <= len(data):
        kind, length = divmod(int.from_bytes(data[offset : offset + 2], "little"), 0x1000)
        if kind == _UNWRITTEN:
            return
        yield Record(kind, data[offset + 2 : offset + 2 + length].ljust(length, b"\0"), offset)
        offset += 2 + length


def spans(types: Iterable[int], record: bytes) -> Iterator[tuple[int, int]]:
    """Where each field starts and ends. Empty fields may lie beyond the record's end."""
    end = 0
    for kind in types:
        start = end
        end += 1 + sum(record[end : end + 1]) if kind == STRING else NUMBERS[kind].size
        yield start, end


def pack_field(kind: int, value: Value) -> bytes:
    return bytes([len(value)]) + value if isinstance(value, bytes) else NUMBERS[kind].pack(value)


def unpack_field(kind: int, data: bytes) -> Value:
    """A field that the record lacks is empty, or 0."""
    if kind == STRING:
        return data[1:]
    number: int | float = NUMBERS[kind].unpack(data.ljust(NUMBERS[kind].size, b"\0"))[0]
    return number
