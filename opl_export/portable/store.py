"""What an app remembers between runs, in a text file that a cut or a bad disk cannot spoil.

NAME.SAV holds a version, one value a line, and a checksum. Later versions must keep the first
and the last line as they are. A save goes to NAME.NEW, which is then renamed.

Both exporters read this file, so it keeps to what formats 1 and 2 have in common.
"""

from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated

from opl_export.portable.checksum import FIRST_CHECKSUM, checksum_with
from opl_export.portable.errors import PsionError
from opl_export.portable.psion import Psion
from opl_export.portable.values import Capacity, Long

_DISK_FULL = -37
_MOST_SET_ASIDE = 999


class Trouble(IntEnum):
    """What the user must be told. The app can go on in every case."""

    NONE = 0
    DAMAGED = 1  # the file was renamed to NAME.1, NAME.2, ... and a new one can be saved
    UNREADABLE = 2  # it could not even be renamed, so it stays and nothing is saved
    NEWER = 3  # a later version wrote it, so it stays and nothing is saved
    FULL = 4  # not saved; the last save stays
    READ_ONLY = 5  # the same, for any other refusal of the disk


@dataclass
class Store:
    """An app lists its values once, for both directions, between a `begin_` and `finish`."""

    psion: Psion
    name: Annotated[str, Capacity(8)]
    version: int
    found_version: int = 0  # of the file being read or written
    saving: bool = False
    reading: bool = False
    locked: bool = False
    trouble: Trouble = Trouble.NONE
    checksum: Long = 0

    def begin_load(self) -> bool:
        """Whether there are values to read. Call `finish` either way."""
        self.saving = False
        self.trouble = Trouble.NONE
        saved = f"{self.name}.SAV"
        new = f"{self.name}.NEW"
        try:
            if self._is_whole(new):  # the last save was cut before its renaming
                self.psion.replace_file(new, saved)
            elif not self._is_whole(saved):
                if not self.psion.file_exists(saved):
                    return False
                copy = 1
                while copy < _MOST_SET_ASIDE and self.psion.file_exists(f"{self.name}.{copy}"):
                    copy += 1
                self.psion.replace_file(saved, f"{self.name}.{copy}")
                self.trouble = Trouble.DAMAGED
                return False
            self.psion.open_file(saved)
            self.reading = True
            self.found_version = self.number(0)
            if self.found_version > self.version:
                self.trouble = Trouble.NEWER
        except PsionError:
            self.trouble = Trouble.UNREADABLE
        self.locked = self.trouble != Trouble.NONE
        self.reading = not self.locked
        return self.reading

    def begin_save(self) -> bool:
        """Whether values may be written. Call `finish` either way."""
        self.saving = not self.locked
        if self.saving:
            self.trouble = Trouble.NONE
            self.checksum = FIRST_CHECKSUM
            try:
                self.psion.create_file(f"{self.name}.NEW")
            except PsionError as error:
                self._refused(error.code)
            self.found_version = self.number(self.version)
        return self.saving

    def number(self, value: Long) -> Long:
        """Write `value` and give it back, or read what was written in its place."""
        return int(self.text(f"{value:d}"))

    def text(self, value: str) -> str:
        """The same for one line of up to 254 characters.

        After trouble, and beyond the last value of the file, values are given back unchanged.
        """
        if self.saving:
            self._write(f"={value}")
        elif self.reading:
            try:
                line = self.psion.read_line()
                if line[:1] == "=":
                    return line[1:]
            except PsionError as error:
                self._refused(error.code)
            self.reading = False
        return value

    def finish(self) -> Trouble:
        """End a load or a save."""
        new = f"{self.name}.NEW"
        self.reading = False
        if self.saving:
            self._write(f"#{self.checksum}")
        try:
            self.psion.close_file()
            if self.saving:
                # The ROM buffers lines, and drops them without a word if the disk is full.
                if self._is_whole(new):
                    self.psion.replace_file(new, f"{self.name}.SAV")
                else:
                    self._refused(_DISK_FULL)
                    self.psion.delete_file(new)
        except PsionError as error:
            self._refused(error.code)
        return self.trouble

    def _write(self, line: str) -> None:
        self.checksum = checksum_with(self.checksum, line)
        try:
            self.psion.write_line(line)
        except PsionError as error:
            self._refused(error.code)

    def _refused(self, code: int) -> None:
        if not self.saving:
            self.locked = True
            self.trouble = Trouble.UNREADABLE
        elif not self.trouble:
            self.trouble = Trouble.FULL if code == _DISK_FULL else Trouble.READ_ONLY

    def _is_whole(self, file: str) -> bool:
        checksum: Long = FIRST_CHECKSUM
        try:
            self.psion.open_file(file)
            line = self.psion.read_line()
            while line[:1] == "=":
                checksum = checksum_with(checksum, line)
                line = self.psion.read_line()
        except PsionError:
            line = ""
        self.psion.close_file()
        return line == f"#{checksum}"
