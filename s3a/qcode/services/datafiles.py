"""ODBINFO, and the services for the data files that it tells of."""

import struct

from opl_export.language.errors import Error
from opl_export.language.keywords import STRING
from s3a.formats import dbf
from s3a.qcode.context import Context
from s3a.qcode.errors import FatalError, require
from s3a.qcode.keywords.binding import keyword
from s3a.qcode.keywords.database import Database, Table
from s3a.qcode.memory import DATA_FILE_BLOCKS
from s3a.qcode.services.binding import Provider, Registers, service

# As the manual has it: the handle, the record's offset, the names, how many fields, the buffer,
# a blank record's length, three flags, how many fields of text, and the device's name.
_BLOCK = struct.Struct("<6H4BH")
_READ_ONLY = 13  # that flag's place. A program may set it: only CLOSE looks, and leaves the gaps
_LOGICAL_FILES = 4
_VERSION = 0x100F


class DataServices(Provider):
    """A file's cell serves as its handle, and as the buffer for its descriptive record."""

    def __init__(self, context: Context, database: Database) -> None:
        super().__init__(context)
        self._database = database
        self._described: dict[int, Table] = {}

    @keyword("ODBINFO")
    def info(self, address: int) -> None:
        blocks = range(DATA_FILE_BLOCKS, 0x10000, _BLOCK.size)[:_LOGICAL_FILES]
        self.memory.set_words(address, *blocks)
        self._database.on_change = self._describe  # since a program may ask only once
        self._describe()

    def _describe(self) -> None:
        for logical, table in self._described.items():
            flag = DATA_FILE_BLOCKS + logical * _BLOCK.size + _READ_ONLY
            table.file.keeps_gaps = self.memory.read(flag, 1) != b"\0"
        self._described = dict(self._database.tables)
        tables = map(self._database.tables.get, range(_LOGICAL_FILES))
        blocks = (_block(table) if table else bytes(_BLOCK.size) for table in tables)
        self.memory.write(DATA_FILE_BLOCKS, b"".join(blocks))

    def _table(self, registers: Registers) -> Table:
        for table in self._database.tables.values():
            if table.cell == registers.bx:
                return table
        raise FatalError(f"${registers.bx:X} is not the handle of an open data file")

    @service(0x02D8, 0x03D8)
    def _flush(self, registers: Registers) -> None:
        self._table(registers)
        registers.ax = 0

    @service(0x07D8)
    def _size(self, registers: Registers) -> None:
        registers.di, registers.dx = divmod(self._table(registers).file.file.size, 0x10000)
        registers.ax = 0

    @service(0x0AD8)
    def _version(self, registers: Registers) -> None:
        registers.ax = _VERSION

    @service(0x15D8)
    def _position(self, registers: Registers) -> None:
        registers.ax = self._table(registers).index

    @service(0x16D8)
    def _count(self, registers: Registers) -> None:
        registers.ax = len(self._table(registers).file.records)

    @service(0x17D8)
    def _read_settings(self, registers: Registers) -> None:
        table = self._table(registers)
        settings = table.file.settings
        require(settings, Error.END_OF_FILE)
        assert settings
        require(len(settings.data) <= dbf.LONGEST_OPL_RECORD, Error.RECORD_TOO_LARGE)
        self.memory.write(table.cell, settings.packed())
        registers.ax = len(settings.data)

    @service(0x18D8)
    def _write_settings(self, registers: Registers) -> None:
        table = self._table(registers)
        require(registers.cx <= dbf.LONGEST_OPL_RECORD, Error.RECORD_TOO_LARGE)
        table.file.set_settings(self.memory.read(table.cell + 2, registers.cx))
        registers.ax = 0


def _block(table: Table) -> bytes:
    texts = table.types[: len(table.columns)].count(STRING)
    flags = 0xFF * table.is_all_text, table.file.keeps_gaps, 0xFF, texts
    return _BLOCK.pack(
        table.cell, 0, 0, len(table.columns), table.cell, len(table.blank), *flags, 0
    )
