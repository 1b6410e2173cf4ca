"""Whole files and folders, and LPRINT."""

from collections.abc import Iterator

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from s3a.qcode.context import Context
from s3a.qcode.errors import require
from s3a.qcode.keywords.binding import Group, as_name, as_string, keyword
from s3a.qcode.keywords.channels import PRINTER, Channels
from s3a.qcode.numbers import formats

DATA_EXTENSION = ".ODB"
_REPLACE_FOR_UPDATE = 0x302


class Files(Group):
    def __init__(self, context: Context, channels: Channels) -> None:
        super().__init__(context)
        self._channels = channels
        self._drives = self.machine.drives
        self._listing: Iterator[str] = iter(())

    @keyword("EXIST")
    def exists(self, name: bytes) -> int:
        return -self._drives.exists(as_name(name), DATA_EXTENSION)

    @keyword("DELETE")
    def delete(self, pattern: bytes) -> None:
        self._drives.delete(as_name(pattern), DATA_EXTENSION)

    @keyword("COPY")
    def copy(self, pattern: bytes, target: bytes) -> None:
        self._drives.copy(as_name(pattern), as_name(target))

    @keyword("RENAME")
    def rename(self, old: bytes, new: bytes) -> None:
        self._drives.rename(as_name(old), as_name(new), DATA_EXTENSION)

    @keyword("MKDIR")
    def make_folder(self, name: bytes) -> None:
        self._drives.make_folder(as_name(name))

    @keyword("RMDIR")
    def remove_folder(self, name: bytes) -> None:
        self._drives.remove_folder(as_name(name))

    @keyword("SETPATH")
    def set_path(self, name: bytes) -> None:
        self._drives.set_path(as_name(name))

    @keyword("DIR$")
    def next_match(self, pattern: bytes) -> bytes:
        if pattern:
            self._listing = iter(())
            self._listing = iter(self._drives.find(as_name(pattern)))
        return as_string(next(self._listing, ""))

    @keyword("PARSE$")
    def parse(self, name: bytes, related: bytes, address: int) -> bytes:
        spec = self._drives.parse(as_name(name), as_name(related))
        self.memory.set_words(address, *spec.offsets)
        return as_string(str(spec))

    @keyword("LOPEN")
    def open_printer(self, name: bytes) -> None:
        require(PRINTER not in self._channels.open, Error.DEVICE_ALREADY_OPEN)
        self._channels.add(as_name(name), _REPLACE_FOR_UPDATE, PRINTER)

    @keyword("LCLOSE")
    def close_printer(self) -> None:
        self._channels.close(PRINTER)

    @keyword("LPRINT STRING")
    def print(self, string: bytes) -> None:
        printer = self._channels.open.get(PRINTER)
        if printer is None:
            raise PsionError(Error.NO_SUCH_DEVICE)
        printer.write(string)

    @keyword("LPRINT INT", "LPRINT LONG")
    def print_whole(self, number: int) -> None:
        self.print(b"%d" % number)

    @keyword("LPRINT FLOAT")
    def print_float(self, number: float) -> None:
        self.print(formats.general(number))

    @keyword("lprint_space")
    def print_space(self) -> None:
        self.print(b" ")

    @keyword("lprint_line")
    def print_line(self) -> None:
        self.print(b"\r\n")
