import pytest

from opl_export.problems import Problem
from s3a.backends.mame.mounts import Mount


def test_only_what_the_program_changed_comes_back(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "empty").mkdir()
    (tmp_path / "data/score.txt").write_bytes(b"1")
    (tmp_path / "gone.txt").write_bytes(b"2")
    (tmp_path / "a long name.txt").write_bytes(b"3")
    mount = Mount(tmp_path, {"OPO/T.OPO": b"program"})
    assert set(mount.files) == {"DATA/", "DATA/SCORE.TXT", "EMPTY/", "GONE.TXT", "OPO/T.OPO"}
    mount.write_back(
        {"DATA/SCORE.TXT": b"9", "DATA/NEW": b"", "OPO/T.OPO": b"program", "OPD/": b""}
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
        mount.write_back({"LINK/mine": b"changed"})
    assert (outside / "mine").read_bytes() == b"mine"


def test_a_folder_too_large_for_a_disk_is_refused(tmp_path):
    with (tmp_path / "big").open("wb") as file:
        file.truncate(9 * 2**20)
    with pytest.raises(Problem, match="8 MB"):
        Mount(tmp_path, {})
