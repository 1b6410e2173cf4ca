"""Data files: OPEN, the fields, and moving among the records."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from opl_export.language.errors import Error
from opl_export.language.keywords import FLOAT, STRING
from opl_export.portable.errors import PsionError
from s3a.device.storage import files
from s3a.formats import dbf
from s3a.qcode.datafile import DataFile
from s3a.qcode.errors import FatalError, require
from s3a.qcode.keywords.binding import Group, as_name, keyword
from s3a.qcode.keywords.files import DATA_EXTENSION
from s3a.qcode.keywords.strings import FOLD
from s3a.qcode.numbers.floats import storable
from s3a.qcode.numbers.integers import signed_word

Declaration = tuple[int, tuple[tuple[bytes, int], ...]]  # the logical file; names and types

_BUFFERS = 1100  # bytes of the heap for each open file
_FORWARDS, _FROM_AN_END, _MATCH_CASE = 1, 2, 16  # FINDFIELD's flags


class Table:
    """An open data file, and its current record, which the fields read and change."""

    def __init__(self, file: DataFile, names: Iterable[bytes], cell: int) -> None:
        self.file, self.cell = file, cell
        self.columns = {name: column for column, name in reversed([*enumerate(names)])}
        # A damaged type counts as text. No program can have declared that field.
        self.types = [min(kind, STRING) for kind in file.types]
        sizes = [1 if kind == STRING else dbf.NUMBERS[kind].size for kind in self.types]
        # A record of nothing but text leaves out the empty fields at its end.
        self.is_all_text = set(self.types) == {STRING}
        self.blank = b"" if self.is_all_text else bytes(sum(sizes))
        self.go(0)

    def go(self, index: int) -> None:
        records = self.file.records
        self.index = min(max(index, 0), len(records))
        self.record = self.blank if self.at_end else records[self.index].data

    @property
    def at_end(self) -> bool:
        return self.index >= len(self.file.records)

    def field(self, name: bytes, kind: int) -> tuple[int, int]:
        require(name in self.columns, Error.NO_SUCH_FIELD)
        require(self.types[self.columns[name]] == kind, Error.NO_SUCH_FIELD)
        *_, span = dbf.spans(self.types[: self.columns[name] + 1], self.record)
        return span

    def texts(self, index: int) -> list[bytes]:
        record = self.file.records[index].data
        fields = zip(self.types, dbf.spans(self.types, record), strict=True)
        spans = [span for kind, span in fields if kind == STRING]
        return [record[start + 1 : end] for start, end in spans if start < len(record)]


class Database(Group):
    def start(self) -> None:
        self.tables: dict[int, Table] = {}
        self._current = -1
        self.on_change: Callable[[], None] = lambda: None  # after a file is opened or closed

    def _table(self, logical: int | None = None) -> Table:
        table = self.tables.get(self._current if logical is None else logical)
        if table is None:
            raise PsionError(Error.FILE_NOT_OPEN)
        return table

    @property
    def current(self) -> Table:
        return self._table()

    def _read(self, name: str, mode: int) -> DataFile:
        file = self.machine.drives.open(name, mode | files.RANDOM, DATA_EXTENSION)
        try:
            return DataFile(file)
        except PsionError:
            file.close()
            raise

    def _open(self, hidden: int, name: bytes, declaration: Declaration, mode: int) -> None:
        logical, fields = declaration
        types = bytes(kind for _, kind in fields)
        require(logical not in self.tables, Error.FILE_ALREADY_OPEN)
        if mode & files.CREATE:
            created = self.machine.drives.open(as_name(name), mode, DATA_EXTENSION)
            created.close()
            self.machine.drives.write(created.name, dbf.new_file(types))
        file = self._read(as_name(name), mode & ~files.CREATE)
        try:
            require(len(types) <= len(file.types), Error.NO_SUCH_FIELD)
            require(file.types.startswith(types))
            cell = self.context.heap.claim(_BUFFERS + 10 * len(fields), hidden)
        except PsionError:
            file.close()
            raise
        self.tables[logical] = Table(file, (name for name, _ in fields), cell)
        self._current = logical
        self.on_change()

    @keyword("CREATE", allocates=True)
    def create(self, hidden: int, name: bytes, declaration: Declaration) -> None:
        self._open(hidden, name, declaration, files.CREATE | files.UPDATE)

    @keyword("OPEN", allocates=True)
    def open(self, hidden: int, name: bytes, declaration: Declaration) -> None:
        self._open(hidden, name, declaration, files.UPDATE)

    @keyword("OPENR", allocates=True)
    def open_to_read(self, hidden: int, name: bytes, declaration: Declaration) -> None:
        self._open(hidden, name, declaration, files.SHARE)

    @keyword("CLOSE")
    def close(self) -> None:
        table = self._table()
        self.on_change()
        del self.tables[self._current]
        self._current = min(self.tables, default=-1)
        self.context.heap.free(table.cell)
        table.file.close()
        self.on_change()

    def close_all(self) -> None:
        while self.tables:
            self.close()

    @keyword("USE")
    def use(self, logical: int) -> None:
        self._table(logical)
        self._current = logical

    @keyword("field")
    def field(self, logical: int, name: bytes, kind: int) -> Any:
        table = self._table(logical)
        start, end = table.field(name, kind)
        return dbf.unpack_field(kind, table.record[start:end])

    @keyword("set_field")
    def set_field(self, logical: int, name: bytes, kind: int, value: Any) -> None:
        table = self._table(logical)
        start, end = table.field(name, kind)
        if start >= len(table.record) and not table.is_all_text:
            raise FatalError("the record ends before this field: to set it would crash a Psion")
        data = dbf.pack_field(kind, storable(value) if kind == FLOAT else value)
        record = table.record[:start].ljust(start, b"\0") + data + table.record[end:]
        require(len(record) <= dbf.LONGEST_OPL_RECORD, Error.RECORD_TOO_BIG)
        table.record = record

    @keyword("APPEND")
    def append(self) -> None:
        table = self._table()
        table.file.append(table.record)
        table.index = len(table.file.records) - 1

    @keyword("UPDATE")
    def update(self) -> None:
        table = self._table()
        require(not table.at_end, Error.END_OF_FILE)
        table.file.append(table.record)
        table.file.erase(table.index)
        table.index = len(table.file.records) - 1

    @keyword("ERASE")
    def erase(self) -> None:
        table = self._table()
        require(not table.at_end, Error.END_OF_FILE)
        table.file.erase(table.index)
        table.go(table.index)

    @keyword("FIRST")
    def first(self) -> None:
        self._table().go(0)

    @keyword("LAST")
    def last(self) -> None:
        self._table().go(len(self._table().file.records) - 1)

    @keyword("NEXT")
    def next(self) -> None:
        self._table().go(self._table().index + 1)

    @keyword("BACK")
    def back(self) -> None:
        self._table().go(self._table().index - 1)

    @keyword("POSITION")
    def position(self, number: int) -> None:
        self._table().go((number & 0xFFFF) - 1)

    @keyword("POS")
    def number(self) -> int:
        return signed_word(self._table().index + 1)

    @keyword("COUNT")
    def count(self) -> int:
        return signed_word(len(self._table().file.records))

    @keyword("EOF")
    def at_end(self) -> int:
        return -self._table().at_end

    @keyword("RECSIZE")
    def record_size(self) -> int:
        return len(self._table().record)

    @keyword("SPACE")
    def space(self) -> int:
        return self.machine.drives.free(self._table().file.file.name)

    @keyword("FIND")
    def find(self, pattern: bytes) -> int:
        return self.find_field(pattern, 1, 255, _FORWARDS)

    @keyword("FINDFIELD")
    def find_field(self, pattern: bytes, first: int, count: int, flags: int) -> int:
        require(not flags & 0xEC)
        table, fold = self._table(), None if flags & _MATCH_CASE else FOLD
        total, wanted = len(table.file.records), wildcards(pattern.translate(fold))
        if flags & _FORWARDS:
            indices = range(0 if flags & _FROM_AN_END else table.index, total)
        else:
            indices = range(min(total if flags & _FROM_AN_END else table.index, total - 1), -1, -1)
        for index in indices:
            texts = table.texts(index)[max(first - 1, 0) :][: count & 0xFF]
            if any(wanted.fullmatch(text.translate(fold)) for text in texts):
                table.go(index)
                return signed_word(index + 1)
        table.go(total)
        if total and not flags & _FORWARDS:  # the machine lands on a blank first record
            table.index = 0
        return int(not table.at_end)

    @keyword("COMPRESS")
    def compress(self, pattern: bytes, target: bytes) -> None:
        drives = self.machine.drives
        names = drives.find(str(drives.parse(as_name(pattern), DATA_EXTENSION)))
        require(names, Error.NO_SUCH_FILE)
        for name in names:
            source = self._read(name, files.SHARE)
            source.close()
            copy = str(drives.parse(as_name(target), drives.parse(name).leaf))
            require(copy != name, Error.FILE_IN_USE)
            if not drives.exists(copy):
                drives.write(copy, source.compressed())
                continue
            existing = self._read(copy, files.UPDATE)
            try:
                require(existing.types == source.types, Error.WRONG_FILE_TYPE)
                for record in source.records:
                    existing.append(record.data)
            finally:
                existing.close()


def wildcards(pattern: bytes) -> re.Pattern[bytes]:
    """Each `*` but the last takes the least that it can, for good, so that time stays linear."""
    first, *rest = (re.escape(part).replace(rb"\?", b".") for part in pattern.split(b"*"))
    middle = b"".join(b"(?>.*?" + part + b")" for part in rest[:-1])
    return re.compile(first + middle + (b".*" + rest[-1] if rest else b""), re.DOTALL)
