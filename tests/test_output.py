import os
from contextlib import suppress

import pytest

from s3a.output import Outputs, write_atomically
from tests.faults import fail_each_step, state

posix = pytest.mark.skipif(os.name != "posix", reason="needs links, pipes and permissions")


@posix
def test_a_link_and_the_permissions_outlive_a_write(tmp_path):
    file, link = tmp_path / "file", tmp_path / "link"
    file.touch(0o600)
    link.symlink_to(file)
    write_atomically(link, b"new")
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (b"new", 0o600)
    assert sorted(tmp_path.iterdir()) == [file, link]
    assert link.is_symlink()


@posix
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(pipe, b"new")
        assert reader.read() == b"new"


def test_the_longest_name_can_be_written(tmp_path):
    write_atomically(path := tmp_path / ("x" * 255), b"new")
    assert path.read_bytes() == b"new"


def test_ctrl_c_at_any_step_leaves_the_old_state(tmp_path):
    (tmp_path / "folder").mkdir()
    for name in ("folder/inner", "file", "changed"):
        (tmp_path / name).write_bytes(b"old")

    def trade_places():
        outputs = Outputs()
        for name in ("folder", "folder/inner", "file"):
            outputs.remove(tmp_path / name)
        for name in ("folder", "file/inner", "changed"):
            outputs.write(tmp_path / name, b"new")
        with suppress(KeyboardInterrupt):
            outputs.commit()
            return True
        return False

    assert fail_each_step(tmp_path, trade_places, KeyboardInterrupt()) == 11
    new = dict.fromkeys(["folder", "file/inner", "changed"], b"new")
    assert state(tmp_path) == {"file": False, **new}
