"""Files, folders and drives."""

import struct

from opl_export.language.errors import Error
from s3a.device.clock import EPOCH
from s3a.device.storage.drives import LETTERS
from s3a.formats.volumes import UNDATED
from s3a.qcode.errors import require
from s3a.qcode.services.binding import Provider, Registers, service

_READABLE_STREAM, _FOLDER, _IN_ROM = 0x500, 0x10, 0x200  # attributes that no program sets
_INTERNAL_RAM, _REMOVABLE_RAM, _NO_BATTERY_LEVEL = 0xE804, 0x8804, -4


class FileServices(Provider):
    @service(0x0387)
    def _current_path(self, registers: Registers) -> None:
        self.set_text(registers.bx, self.machine.drives.path)

    @service(0x0487)
    def _set_path(self, registers: Registers) -> None:
        self.machine.drives.set_path(self.text(registers.bx))
        registers.ax = 0

    @service(0x0587)
    def _test_path(self, registers: Registers) -> None:
        drives = self.machine.drives
        drives.listing(drives.parse(self.text(registers.bx)))
        registers.ax = 0

    @service(0x0687)
    def _delete(self, registers: Registers) -> None:
        drives, name = self.machine.drives, self.text(registers.bx)
        (drives.delete if drives.exists(name) else drives.remove_folder)(name)
        registers.ax = 0

    @service(0x0787)
    def _rename(self, registers: Registers) -> None:
        self.machine.drives.rename(self.text(registers.bx), self.text(registers.cx))
        registers.ax = 0

    @service(0x0C87)
    def _make_folder(self, registers: Registers) -> None:
        self.machine.drives.make_folder(self.text(registers.bx).removesuffix("\\"))
        registers.ax = 0

    @service(0x0887)
    def _file_status(self, registers: Registers) -> None:
        drives, name = self.machine.drives, self.text(registers.bx)
        is_file, attributes = drives.exists(name), drives.attributes(name) | _READABLE_STREAM
        attributes |= _FOLDER * (not is_file) | _IN_ROM * (drives.parse(name).system == "ROM::")
        size = drives.size(name) if is_file else 0
        date = self.machine.clock.start if drives.was_written(name) else UNDATED
        written = int((date - EPOCH).total_seconds())
        self.memory.write(registers.cx, struct.pack("<HHII4x", 2, attributes, size, written))
        registers.ax = 0

    @service(0x0987)
    def _set_file_status(self, registers: Registers) -> None:
        self.machine.drives.set_attributes(self.text(registers.bx), registers.cx, registers.di)
        registers.ax = 0

    @service(0x0A87)
    def _drive_status(self, registers: Registers) -> None:
        """Every disk is RAM, and as large as its files and its free space."""
        drives, name = self.machine.drives, self.text(registers.bx)
        letter = drives.parse(name).device[:-1]
        require(letter in LETTERS, Error.NO_SUCH_DEVICE)
        free, is_internal = drives.free(name), letter == "M"
        size = free + sum(map(len, drives.disks[letter].files().values()))
        kind, label = (_INTERNAL_RAM, b"RAMDRIVE") if is_internal else (_REMOVABLE_RAM, b"")
        facts = 3, kind, not is_internal, size, free, label, _NO_BATTERY_LEVEL
        self.memory.write(registers.cx, struct.pack("<3H2I32sh", *facts))
        registers.ax = 0
