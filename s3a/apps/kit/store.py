"""What a game remembers between runs, in a text file that a cut or a bad disk cannot spoil.

NAME.SAV holds a version, one value a line, and a checksum. Later versions must keep the first
and the last line as they are. A save goes to NAME.NEW, which is then renamed.

A game lists its values once, for both directions:

    def exchange(psion, store, options):
        options.speed = store.number(psion, options.speed)

    if store.begin_load(psion):        if store.begin_save(psion):
        exchange(psion, store, options)    exchange(psion, store, options)
    trouble = store.finish(psion)      trouble = store.finish(psion)
"""

from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated

from s3a import Capacity, Long, Psion, PsionError

_DISK_FULL = -37
_CHECKSUM_MASK = 0xFFFFF
_MOST_SET_ASIDE = 999


class Trouble(IntEnum):
    """What the player must be told. The game goes on in every case."""

    NONE = 0
    DAMAGED = 1  # the file was renamed to NAME.1, NAME.2, ... and a new one can be saved
    UNREADABLE = 2  # it could not even be renamed, so it stays and nothing is saved
    NEWER = 3  # a later version wrote it, so it stays and nothing is saved
    FULL = 4  # not saved; the last save stays
    READ_ONLY = 5  # the same, for any other refusal of the disk


@dataclass
class Store:
    name: Annotated[str, Capacity(8)]
    version: int
    found_version: int = 0  # of the file being read or written
    saving: bool = False
    locked: bool = False
    trouble: Trouble = Trouble.NONE
    checksum: Long = 0

    def begin_load(self, psion: Psion) -> bool:
        """Whether there are values to read. Call `finish` either way."""
        self.saving = False
        self.trouble = Trouble.NONE
        saved = f"{self.name}.SAV"
        new = f"{self.name}.NEW"
        try:
            if self._is_whole(psion, new):  # the last save was cut before its renaming
                psion.replace_file(new, saved)
            elif not psion.file_exists(saved):
                return False
            elif not self._is_whole(psion, saved):
                copy = 1
                while copy < _MOST_SET_ASIDE and psion.file_exists(f"{self.name}.{copy}"):
                    copy += 1
                psion.replace_file(saved, f"{self.name}.{copy}")
                self.trouble = Trouble.DAMAGED
                return False
            psion.open_file(saved)
            self.found_version = self.number(psion, 0)
            if self.found_version > self.version:
                self.trouble = Trouble.NEWER
        except PsionError:
            self.trouble = Trouble.UNREADABLE
        self.locked = self.trouble != Trouble.NONE
        return not self.locked

    def begin_save(self, psion: Psion) -> bool:
        """Whether values may be written. Call `finish` either way."""
        self.saving = not self.locked
        if self.saving:
            self.trouble = Trouble.NONE
            self.checksum = 1
            try:
                psion.create_file(f"{self.name}.NEW")
            except PsionError as error:
                self._refused(error.code)
            self.found_version = self.number(psion, self.version)
        return self.saving

    def number(self, psion: Psion, value: Long) -> Long:
        """Write `value` and give it back, or read what was written in its place."""
        return int(self.text(psion, f"{value:d}"))

    def digits(self, psion: Psion, values: list[int]) -> None:
        """The same for a list of 0 to 9, which is changed in place. It takes just one line."""
        text = self.text(psion, "".join(str(value) for value in values))
        values.clear()
        for digit in text.encode("cp850"):
            values.append(digit - ord("0"))

    def text(self, psion: Psion, value: str) -> str:
        """The same for a text of one line. After trouble, values are given back unchanged."""
        if self.saving:
            self._write(psion, f"={value}")
        elif not self.trouble:
            try:
                return psion.read_line()[1:]
            except PsionError as error:
                self._refused(error.code)
        return value

    def finish(self, psion: Psion) -> Trouble:
        """End a load or a save."""
        new = f"{self.name}.NEW"
        if self.saving:
            self._write(psion, f"#{self.checksum}")
        try:
            psion.close_file()
            if self.saving:
                # The ROM buffers lines, and drops them without a word if the disk is full.
                if self._is_whole(psion, new):
                    psion.replace_file(new, f"{self.name}.SAV")
                else:
                    self._refused(_DISK_FULL)
                    psion.delete_file(new)
        except PsionError as error:
            self._refused(error.code)
        return self.trouble

    def _write(self, psion: Psion, line: str) -> None:
        self._add_to_checksum(line)
        try:
            psion.write_line(line)
        except PsionError as error:
            self._refused(error.code)

    def _refused(self, code: int) -> None:
        if not self.saving:
            self.locked = True
            self.trouble = Trouble.UNREADABLE
        elif not self.trouble:
            self.trouble = Trouble.FULL if code == _DISK_FULL else Trouble.READ_ONLY

    def _is_whole(self, psion: Psion, file: str) -> bool:
        self.checksum = 1
        try:
            psion.open_file(file)
            line = psion.read_line()
            while line[:1] == "=":
                self._add_to_checksum(line)
                line = psion.read_line()
        except PsionError:
            line = ""
        psion.close_file()
        return line == f"#{self.checksum}"

    def _add_to_checksum(self, line: str) -> None:
        for byte in line.encode("cp850"):
            self.checksum = (self.checksum * 33 + byte) & _CHECKSUM_MASK
