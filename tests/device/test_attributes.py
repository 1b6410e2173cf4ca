"""Attributes on a mounted folder, and ROM::. The conformance suite has the ROM's own answers."""

import os
from pathlib import Path

import pytest

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from s3a.device.machine import Machine
from s3a.device.models import MODELS, PSION_3A
from s3a.device.roms import load_rom
from s3a.device.storage import files
from s3a.device.storage.disks import WRITABLE
from s3a.device.storage.drives import Drives
from s3a.device.storage.folder import FolderDisk
from s3a.formats.wve import read_wve


def code_of(action, *arguments):
    with pytest.raises(PsionError) as raised:
        action(*arguments)
    return raised.value.code


def test_a_read_only_file_is_protected_and_the_hosts_permissions_stay(tmp_path):
    (path := tmp_path / "keep.txt").write_bytes(b"mine")
    mode, drives, name = path.stat().st_mode, Drives({"A": FolderDisk(tmp_path)}), r"A:\KEEP.TXT"
    drives.set_attributes(name, WRITABLE, 0)
    assert code_of(drives.delete, name) == Error.ACCESS_DENIED
    assert code_of(drives.write, name, b"lost") == Error.ACCESS_DENIED
    assert code_of(drives.open, name, files.UPDATE) == Error.ACCESS_DENIED
    assert (path.read_bytes(), path.stat().st_mode) == (b"mine", mode)
    drives.set_attributes(name, WRITABLE, WRITABLE)
    drives.delete(name)
    assert not path.exists()


def test_attributes_cannot_be_set_outside_the_mounted_folder(tmp_path):
    (outside := tmp_path / "out.txt").write_bytes(b"")
    (folder := tmp_path / "disk").mkdir()
    (folder / "link.txt").symlink_to(outside)
    drives = Drives({"A": FolderDisk(folder)})
    assert code_of(drives.set_attributes, r"A:\LINK.TXT", WRITABLE, 0) == Error.ACCESS_DENIED
    assert code_of(drives.set_attributes, r"A:\..\OUT.TXT", WRITABLE, 0) == Error.INVALID_NAME


def machine_with_rom(model):
    return Machine(model, rom=load_rom(model, Path(os.environ["S3A_ROMS"])))


@pytest.mark.rom
@pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
def test_every_font_in_rom_loads_and_none_can_be_deleted(model):
    machine = machine_with_rom(model)
    names = machine.drives.find("ROM::*.FON")
    assert {"ROM::S3.FON", "ROM::SA37SND.FON"} <= set(names)
    assert len({machine.graphics.load_font(name) for name in names}) == len(names)
    assert code_of(machine.drives.delete, names[0]) == Error.NOT_SUPPORTED


@pytest.mark.rom
def test_a_star_finds_the_roms_sounds():
    machine = machine_with_rom(PSION_3A)
    assert len(read_wve(machine.drives.read("ROM::SYS$AL01.WVE")).samples) == 0x3800
    assert machine.speaker.play("*SYS$AL01") == pytest.approx(3 * 0x3800 / 8000)


@pytest.mark.parametrize("name", ["ROM::SA11S", "rom::sa11s.fon"])
def test_without_a_rom_its_text_fonts_have_stand_ins(name):
    machine = Machine(PSION_3A)
    loaded = machine.fonts.typeface(machine.graphics.load_font(name))
    assert loaded.width("Swiss") == machine.fonts.typeface(10).width("Swiss")
    assert code_of(machine.graphics.load_font, "ROM::SA37SND") == Error.NO_SUCH_FILE
