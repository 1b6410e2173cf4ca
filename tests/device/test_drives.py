import pytest

from opl_export.portable.errors import PsionError
from s3a.device.models import PSION_3A
from s3a.device.storage import files
from s3a.device.storage.disks import FolderDisk, MemoryDisk
from s3a.device.storage.drives import Drives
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
    "name",
    ["A:\\..\\other.txt", "A:..\\other.txt", "A:\\../other.txt", "A:/tmp/x", "A:\\..", "A:\\\0"],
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
