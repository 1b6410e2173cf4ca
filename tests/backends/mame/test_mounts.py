import tempfile
from contextlib import suppress

import pytest

from opl_export.problems import Problem
from s3a.backends.mame.mounts import Mount, write_back_all
from s3a.formats.ssd import read_ssd, write_ssd
from s3a.host import host_name
from s3a.qcode.keywords.strings import UPPER
from tests.commands import s3a
from tests.faults import fail_each_step, state


def test_only_what_the_program_changed_comes_back(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "empty").mkdir()
    (tmp_path / "data/score.txt").write_bytes(b"1")
    (tmp_path / "gone.txt").write_bytes(b"2")
    (tmp_path / "a long name.txt").write_bytes(b"3")
    mount = Mount(tmp_path, {"OPO/T.OPO": b"program"})
    assert set(mount.files) == {"DATA/", "DATA/SCORE.TXT", "EMPTY/", "GONE.TXT", "OPO/T.OPO"}
    mount.write_back(
        write_ssd({"DATA/SCORE.TXT": b"9", "DATA/NEW": b"", "OPO/T.OPO": b"program", "OPD/": b""})
    )
    names = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*")}
    assert names == {"OPD", "a long name.txt", "data", "data/NEW", "data/score.txt"}
    assert (tmp_path / "data/score.txt").read_bytes() == b"9"


def test_a_link_is_neither_read_nor_written_through(tmp_path):
    inside, outside = tmp_path / "in", tmp_path / "out"
    inside.mkdir()
    outside.mkdir()
    (outside / "mine").write_bytes(b"mine")
    (inside / "LINK").symlink_to(outside)
    mount = Mount(inside, {})
    assert mount.files == {}
    with pytest.raises(Problem, match="is a link"):
        mount.write_back(write_ssd({"LINK/mine": b"changed"}))
    assert (outside / "mine").read_bytes() == b"mine"


def test_a_folder_too_large_for_a_disk_is_refused(tmp_path):
    with (tmp_path / "big").open("wb") as file:
        file.truncate(9 * 2**20)
    with pytest.raises(Problem, match="8 MB"):
        Mount(tmp_path, {})


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))  # where a disk is rescued to
    (tmp_path / "m/old").mkdir(parents=True)
    for name in ("DATA.TXT", "old/a", "changed"):
        (tmp_path / "m" / name).write_bytes(b"precious")
    return tmp_path / "m"


def test_each_write_of_the_write_back_fails_in_turn(folder):
    mount = Mount(folder, {})

    def write_back():
        with suppress(Problem):
            mount.write_back(
                write_ssd({"NEW/DATA.TXT": b"precious", "OLD": b"1", "CHANGED": b"2", "E/": b""})
            )
            return True
        return False

    assert fail_each_step(folder, write_back) > 10
    assert set(state(folder)) == {"NEW", "NEW/DATA.TXT", "OLD", "changed", "E"}


def test_a_rename_onto_a_link_loses_nothing(folder):
    (folder / "LOG.TXT").symlink_to("elsewhere")
    mount, before = Mount(folder, {}), state(folder)
    with pytest.raises(Problem, match="is a link") as refusal:
        mount.write_back(write_ssd({"LOG.TXT": b"precious"}))
    (rescued,) = folder.parent.glob("*.SSD")
    assert str(rescued) in str(refusal.value)
    assert (state(folder), read_ssd(rescued.read_bytes())) == (before, {"LOG.TXT": b"precious"})


def test_what_the_user_saved_meanwhile_stays(folder):
    mount = Mount(folder, {})
    (folder / "DATA.TXT").write_bytes(b"newer")
    with pytest.raises(Problem, match="has not seen"):
        mount.write_back(write_ssd({"DATA.TXT": b"the program's"}))
    mount.write_back(write_ssd({}))
    assert state(folder) == {"DATA.TXT": b"newer"}


@pytest.mark.parametrize("files", [{}, {"DATA.TXT": b"new"}])
def test_a_read_only_file_stays(folder, files):
    (folder / "DATA.TXT").chmod(0o444)
    before = state(folder)
    with pytest.raises(Problem, match="is read-only"):
        Mount(folder, {}).write_back(write_ssd(files))
    assert state(folder) == before


def test_one_drives_failure_spares_the_other(folder):
    (folder / "LOG").symlink_to("elsewhere")
    mounts = {"A": Mount(folder, {}), "B": Mount(folder / "old", {})}
    with pytest.raises(Problem, match="is a link"):
        write_back_all(mounts, lambda _: write_ssd({"LOG": b"1"}))
    assert state(folder / "old") == {"LOG": b"1"}


def test_names_suit_the_host(tmp_path):
    (tmp_path / "U\u0308BEL.TXT").touch()
    files = {"ÜBEL.TXT": b"1", "CON": b"2", "A|B": b"3"}
    Mount(tmp_path, {}).write_back(write_ssd(files))
    assert set(state(tmp_path)) == {"U\u0308BEL.TXT", "\uff23ON", "A\uff5cB"}
    assert Mount(tmp_path, {}).files == files


def test_a_disk_that_we_cannot_read_is_kept(folder):
    torn = write_ssd({"A": b"1", "B": b"2"}).replace(b"B".ljust(11), b"A".ljust(11))
    with pytest.raises(Problem, match="is on it twice"):
        Mount(folder, {}).write_back(torn)
    assert [path.read_bytes() for path in folder.parent.glob("*.SSD")] == [torn]


EVERY_CHARACTER = r"""PROC main:
LOCAL code%,h%
MKDIR "A:\D"
WHILE code%<255
  code%=code%+1
  IF IOOPEN(h%,"A:\D\X"+CHR$(code%)+"Y",$102)=0 :IOWRITE(h%,ADDR(code%),1) :IOCLOSE(h%) :ENDIF
ENDWH
ENDP
"""


@pytest.mark.parametrize("on", ["embedded", pytest.param("mame", marks=pytest.mark.rom)])
def test_every_character_in_a_name_is_as_on_the_rom(tmp_path, on):
    (tmp_path / "t.opl").write_text(EVERY_CHARACTER)
    assert s3a("run", tmp_path / "t.opl", "--on", on, "--drive", f"A={tmp_path}").exit_code == 0
    capitals = UPPER[:0xA6] + b"\xa6\xa7" + UPPER[0xA8:]  # the Siena leaves ª and º
    expected = {
        host_name(f"X{bytes([capitals[code]]).decode('cp850')}Y"): bytes([code])
        for code in range(1, 256)
        if chr(code) not in " *?\\"
    }
    assert state(tmp_path / "D") == expected


@pytest.mark.rom
def test_any_name_that_the_rom_takes_comes_back(tmp_path):
    names = ["SCORES.TXT", "C++.TXT", "A/B", "A:B", "NUL"]
    lines = [f'LOPEN "A:\\{name}." :LPRINT "x" :LCLOSE'.replace(".TXT.", ".TXT") for name in names]
    (tmp_path / "t.opl").write_text("\n".join(["PROC main:", *lines, "ENDP"]))
    (folder := tmp_path / "m").mkdir()
    assert s3a("run", tmp_path / "t.opl", "--on", "mame", "--drive", f"A={folder}").exit_code == 0
    assert state(folder) == dict.fromkeys(map(host_name, names), b"x\r\n")
