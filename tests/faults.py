"""Makes each step that changes a disk fail in turn."""

import errno
import os
from itertools import count
from pathlib import Path

import pytest

STEPS = ("write_bytes", "replace", "mkdir")


def state(folder):
    """Every name under `folder`, hidden ones too, with its content or its link."""
    return {
        path.relative_to(folder).as_posix(): (
            path.readlink() if path.is_symlink() else path.is_file() and path.read_bytes()
        )
        for path in folder.rglob("*")
    }


def fail_each_step(folder, action, failure=None):
    """`action` gives True if it succeeded. Gives the number of steps that were made to fail."""
    before = state(folder)
    for doomed in count():
        with pytest.MonkeyPatch.context() as patch:
            steps = _sabotage(patch, doomed, failure)
            succeeded = action()
        if next(steps) <= doomed:
            assert succeeded
            assert state(folder) != before
            return doomed
        assert not succeeded
        assert state(folder) == before, f"step {doomed}"
    return None


def _sabotage(patch, doomed, failure):
    steps = count()

    def failing(name, real):
        def step(path, *arguments, **options):
            if next(steps) != doomed:
                return real(path, *arguments, **options)
            if name == "write_bytes":
                real(path, arguments[0][:1])
            raise failure or OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        return step

    for name in STEPS:
        patch.setattr(Path, name, failing(name, getattr(Path, name)))
    return steps
