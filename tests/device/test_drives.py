import os
from pathlib import Path

import pytest

from opl_export.portable.errors import PsionError
from s3a.device.machine import Machine
from s3a.device.models import PSION_3A, SIENA
from s3a.device.storage import files
from s3a.device.storage.disks import LARGEST_DISK, MemoryDisk
from s3a.device.storage.drives import Drives
from s3a.device.storage.folder import FolderDisk
from s3a.host import host_name
from tools.compare_device import recordings, scenes
from tools.compare_device.driver import Driver


def error_of(action, *arguments):
    with pytest.raises(PsionError) as raised:
        action(*arguments)
    return raised.value.code


@pytest.fixture
def mounted(tmp_path):
    root = tmp_path / "root"
    (root / "opd").mkdir(parents=True)
    (root / "opd" / "Score.txt").write_bytes(b"12")
    (root / "a long name.txt").write_bytes(b"")
    (tmp_path / "other.txt").write_bytes(b"outside")
    return root, Drives({"a": FolderDisk(root)})


def test_a_host_folder_behaves_as_the_roms_disk(tmp_path):
    for name, data in scenes.disk().items():
        (tmp_path / name.lower()).write_bytes(data)
    machine, group = Driver(PSION_3A, {}), recordings.GROUPS["files"]
    machine.drives.disks["A"] = FolderDisk(tmp_path)
    results = [machine.perform(*step) for step in recordings.steps_of(group)]
    assert recordings.hashes(group, results) == recordings.recorded("files", PSION_3A)


def test_a_host_folder_takes_any_case_and_each_write_at_once(mounted):
    root, drives = mounted
    drives.open("A:\\OPD\\SCORE.TXT", files.APPEND | files.UPDATE).write(b"3")
    assert (root / "opd" / "Score.txt").read_bytes() == b"123"
    assert drives.disks["A"].files() == {"OPD/SCORE.TXT": b"123"}


@pytest.mark.parametrize(
    "name", ["A:\\..\\other.txt", "A:..\\other.txt", "A:\\../other.txt", "A:\\..", "A:\\\0"]
)
def test_no_name_leads_out_of_a_folder(mounted, name):
    _, drives = mounted
    assert error_of(drives.read, name) == error_of(drives.write, name, b"") == -38


def test_no_link_leads_out_of_a_folder(mounted):
    root, drives = mounted
    outside = root.parent
    for name, target in {"file": "other.txt", "up": ".", "new": "new.txt", "loop": "root"}.items():
        (root / name).symlink_to(outside / target)
    for name in ("file", "up\\other.txt", "new", "up\\new.txt"):
        assert error_of(drives.read, f"A:\\{name}") == -39
        assert error_of(drives.write, f"A:\\{name}", b"") == -39
    assert list(drives.disks["A"].files()) == ["OPD/SCORE.TXT"]
    assert sorted(path.name for path in outside.iterdir()) == ["other.txt", "root"]


def test_a_full_disk_keeps_the_old_file():
    disk = MemoryDisk({"X": b"old"}, capacity=5)
    drives = Drives({"A": disk})
    assert error_of(drives.write, "A:\\X", b"too long") == -37
    assert error_of(drives.open("A:\\X", files.APPEND | files.UPDATE).write, b"abc") == -37
    assert disk.files() == {"X": b"old"}


def test_a_read_only_disk_refuses_every_change():
    drives = Drives({"A": MemoryDisk({"D/X.A": b"x"}, read_only=True)})
    assert drives.read("a:\\d\\x.a") == b"x"
    assert error_of(drives.write, "A:\\Y", b"") == -65
    assert error_of(drives.open, "A:\\D\\X.A", files.UPDATE) == -65
    assert error_of(drives.delete, "A:\\D\\*.*") == -65
    assert error_of(drives.rename, "A:\\D\\X.A", "A:\\Y") == -65
    assert error_of(drives.make_folder, "A:\\E") == -65


def test_a_read_only_file_of_the_host_is_not_lost(mounted):
    root, drives = mounted
    (root / "opd/Score.txt").chmod(0o444)
    assert error_of(drives.open, "A:\\OPD\\SCORE.TXT", files.REPLACE | files.UPDATE) == -39
    assert error_of(drives.delete, "A:\\OPD\\*.*") == -39
    assert drives.read("A:\\OPD\\SCORE.TXT") == b"12"


def test_a_decomposed_name_is_found_and_kept(mounted):
    root, drives = mounted
    (root / "U\u0308bel.txt").write_bytes(b"old")
    assert drives.find("A:\\*.TXT") == ["LOC::A:\\ÜBEL.TXT"]
    assert drives.read("A:\\übel.txt") == b"old"
    drives.write("A:\\ÜBEL.TXT", b"new")
    assert [path.read_bytes() for path in root.glob("*[Bb][Ee][Ll].*")] == [b"new"]


def test_a_slash_is_part_of_a_name(mounted):
    root, drives = mounted
    drives.write("A:/tmp/x", b"1")
    assert (root / "opd" / host_name("/TMP/X")).read_bytes() == b"1"
    copy = Drives({"A": MemoryDisk(drives.disks["A"].files())})
    assert copy.find("A:/*") == ["LOC::A:\\OPD\\/TMP/X"]


@pytest.mark.parametrize(
    "name", ["CON", "nul.txt", "COM1.A", "A<B", "A>B", 'A"B', "A.|", "C:X", "A\t"]
)
def test_a_name_that_windows_forbids_does_not_reach_the_host(mounted, name):
    root, drives = mounted
    drives.make_folder(f"A:\\{name}")
    drives.write(f"A:\\{name}\\X", b"1")
    drives.rename(f"A:\\{name}\\X", f"A:\\{name}\\{name}")
    (path,) = (path for path in root.glob("*/*") if path.parent.name != "opd")
    assert path.name == path.parent.name == host_name(name.upper()) != name.upper()
    assert FolderDisk(root).files()[f"{name}/{name}".upper()] == b"1"


def test_such_a_file_that_is_already_there_is_used(mounted):
    root, drives = mounted
    (root / "A<B").write_bytes(b"old")
    drives.write("A:\\A<B", drives.read("A:\\A<B") + b"er")
    assert (root / "A<B").read_bytes() == b"older"


def test_a_folder_is_listed_once_however_many_files_come_and_go(mounted, monkeypatch):
    listed, iterdir = [], Path.iterdir
    monkeypatch.setattr(Path, "iterdir", lambda path: listed.append(path) or iterdir(path))
    root, drives = mounted
    for number in range(20):
        drives.write(f"A:\\OPD\\F{number}", b"1")
        drives.rename(f"A:\\OPD\\F{number}", f"A:\\OPD\\G{number}")
        assert drives.exists(f"A:\\OPD\\G{number}") and not drives.exists(f"A:\\OPD\\F{number}")
        drives.delete(f"A:\\OPD\\G{number}")
    assert listed == [root, root / "opd"]


def test_the_hosts_own_changes_are_seen(mounted):
    root, drives = mounted
    os.utime(root / "opd", (0, 0))  # or the change might fall within one tick of its clock
    assert drives.exists("A:\\OPD\\SCORE.TXT")
    (root / "opd/Score.txt").rename(root / "opd/Other.txt")
    assert not drives.exists("A:\\OPD\\SCORE.TXT") and drives.exists("A:\\OPD\\OTHER.TXT")


def test_the_siena_has_no_second_slot():
    errors = [error_of(Machine(model).drives.read, "B:\\X") for model in (PSION_3A, SIENA)]
    assert errors == [-62, -4]


def test_a_folder_shows_no_name_beyond_the_code_page_and_gives_no_file_beyond_a_disk(tmp_path):
    (tmp_path / "日本.txt").write_bytes(b"a")
    (tmp_path / "café.txt").write_bytes(b"b")
    with (tmp_path / "large.bin").open("wb") as large:
        large.truncate(LARGEST_DISK + 1)
    disk = FolderDisk(tmp_path)
    assert disk.listing(()) == ["CAFÉ.TXT", "LARGE.BIN"]
    assert disk.files() == {"CAFÉ.TXT": b"b"}
