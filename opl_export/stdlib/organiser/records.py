"""A list of dataclasses that lies in one of OPL's data files."""

from collections.abc import Iterator
from typing import Generic, NoReturn, TypeVar

from opl_export.portable import PsionError, datafiles, opl, streams
from opl_export.portable.home import folder_of, path_of
from opl_export.stdlib.organiser.schema import (
    labels_of,
    logical_of,
    open_records,
    read_record,
    types_of,
    use_records,
    write_record,
)
from opl_export.stdlib.primitives import cold, head, inline, joined
from opl_export.stdlib.runtime.filenames import device_name

Record = TypeVar("Record")

_HEADER = "OPLDatabaseFile\0\x1f\x11\x16\0\x0f\x11"
_TYPES, _SETTINGS, _LABELS = 0x20, 0x30, 0x40  # the kinds of record, as their second bytes
_FORWARDS = 1
_CLOSED = -1


class Records(Generic[Record]):
    """Opens the file, after making it if need be. Each change goes to the disk at once."""

    def __init__(self, kind: type[Record], name: str) -> None:
        self._kind = kind
        self._path = name if name[3:5] == "::" else _full_name(name)
        if not opl.LOC(opl.RIGHT_S(self._path, 4), "."):
            self._path += ".ODB"  # as OPEN would take it
        self._has_gaps = False
        self._ticket = datafiles.new_ticket()
        self._open()

    @cold
    def _open(self) -> None:
        """Files of one class share a logical name, and so take turns."""
        if self._ticket == _CLOSED:
            raise ValueError("these records are closed")
        if datafiles.holder(logical_of(self._kind)):
            self._release()
        error = open_records(self._kind, self._path)
        if error and not opl.EXIST(self._path):
            if not datafiles.recover(self._path):
                _create(self._path, types_of(self._kind), labels_of(self._kind))
            error = open_records(self._kind, self._path)
        if error:
            raise PsionError(error)
        datafiles.keep_gaps(logical_of(self._kind))
        datafiles.hold(logical_of(self._kind), self._ticket)

    def _release(self) -> None:
        use_records(self._kind)
        datafiles.hold(logical_of(self._kind), 0)
        opl.CLOSE()

    @inline
    def __len__(self) -> int:
        """It also makes this the file that OPL's keywords act on."""
        if datafiles.holder(logical_of(self._kind)) != self._ticket:
            self._open()
        use_records(self._kind)
        return opl.COUNT() & 0xFFFF

    @inline
    def _go_to(self, index: int) -> None:
        size = len(self)
        if index < 0:
            index += size
        if not 0 <= index < size:
            _refuse_index()
        opl.POSITION(index + 1)

    @inline
    def __getitem__(self, index: int) -> Record:
        self._go_to(index)
        record: Record = read_record(self._kind)
        return record

    def __iter__(self) -> Iterator[Record]:
        index = 0
        while index < len(self):
            opl.POSITION(index + 1)
            yield read_record(self._kind)
            index += 1

    def append(self, record: Record) -> None:
        opl.POSITION(len(self) + 1)  # to a blank record
        write_record(self._kind, record)
        opl.APPEND()

    def update(self, index: int, record: Record) -> None:
        """The record moves to the end. The new one is on the disk before the old one goes."""
        self._go_to(index)
        old = opl.POS()
        write_record(self._kind, record)
        opl.APPEND()
        self.erase(old - 1)

    def erase(self, index: int) -> None:
        self._go_to(index)
        opl.ERASE()
        self._has_gaps = True

    def find(self, text: str, start: int = 0) -> int:
        """The first record from `start` on with the text in a field of text, in any case; or -1."""
        if not 0 <= start < len(self) or len(text) > 253:
            return -1
        opl.POSITION(start + 1)
        return opl.FINDFIELD(joined(joined("*", head(text)), "*"), 1, 32, _FORWARDS) - 1

    def close(self) -> None:
        """This gives the room of erased records back."""
        ticket, self._ticket = self._ticket, _CLOSED
        if datafiles.holder(logical_of(self._kind)) == ticket:
            self._release()
        if self._has_gaps:
            self._has_gaps = False
            datafiles.pack(self._path)

    def __enter__(self) -> "Records[Record]":
        return self

    def __exit__(self, kind: object, error: object, trace: object) -> None:
        self.close()


@cold
def _full_name(name: str) -> str:
    return "LOC::" + name if name[1:3] == ":\\" else path_of(device_name(name))


@cold
def _refuse_index() -> NoReturn:
    raise IndexError("record index out of range")


def _framed(kind: int, data: str) -> str:
    return opl.CHR_S(len(data) % 256) + opl.CHR_S(kind + len(data) // 256) + data


@cold
def _create(path: str, types: str, labels: str) -> None:
    """By hand, since CREATE writes no labels. An end half-way leaves only a draft."""
    data = _HEADER + _framed(_TYPES, "".join([opl.CHR_S(int(digit)) for digit in types]))
    named = "".join([opl.CHR_S(len(label)) + label for label in labels.split(",")])
    data += _framed(_SETTINGS, _framed(_LABELS, named))
    draft = folder_of(path) + "RECORDS.$$$"
    error = streams.create(draft)
    for at in range(0, len(data), streams.LONGEST):
        error = error or streams.append(draft, data[at : at + streams.LONGEST])
    later_error = datafiles.put_in_place(draft, path, len(data))
    if later_error:
        raise PsionError(error or later_error)
