"""The one way to write the user's files: check all, stage all, then swap.

A failure or a signal at any point leaves the old state whole.
"""

import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from opl_export.problems import Problem


class Outputs:
    """The changes of one command. Nothing happens on disk before `commit`."""

    def __init__(self, force: bool = False) -> None:
        self._force = force
        self._files: dict[Path, bytes] = {}
        self._times: dict[Path, float] = {}
        self._folders: list[Path] = []
        self._removed: set[Path] = set()

    def write(self, path: Path, data: bytes) -> None:
        """A file that the user named, which is replaced if it exists."""
        self._files[path] = data

    def offer(self, path: Path, data: bytes, is_ours: Callable[[Path], bool] | None = None) -> None:
        """A file whose name we chose. It replaces another only if that `is_ours`, or by force."""
        if path.is_file() and not (self._force or holds(path, data) or (is_ours and is_ours(path))):
            raise Problem(f"{path} exists and differs, so nothing was written: --force replaces it")
        self.write(path, data)

    def date(self, path: Path, time: float) -> None:
        """Give one of the new files or folders a time of last change."""
        self._times[path] = time

    def make_folder(self, path: Path) -> None:
        self._folders.append(path)

    def remove(self, path: Path) -> None:
        """A file, or a folder if nothing is left in it."""
        self._removed.add(path)

    def commit(self) -> None:
        """Missing folders are made. A link stays a link, and a file keeps its permissions."""
        with _Swap(self._removed) as swap:
            drafts, streams = {}, {}
            for path, data in self._files.items():
                with _blaming(path):
                    if path.exists() and not path.is_file() and path not in self._removed:
                        streams[path] = data  # a pipe or a device takes the bytes; a folder fails
                    else:
                        drafts[path] = swap.stage(path, data)
            for path, data in streams.items():
                with _blaming(path):
                    path.write_bytes(data)
            for path in sorted(self._removed, reverse=True):
                with _blaming(path):
                    if path.is_file() or (path.is_dir() and not any(path.iterdir())):
                        swap.set_aside(path)
            for path in self._folders:
                with _blaming(path):
                    swap.make_folder(path)
            is_only_step = len(drafts) == 1 and not (self._removed or self._folders)
            for path, draft in drafts.items():
                with _blaming(path):
                    swap.put(draft, path, keep_old=not is_only_step)
        for path, time in self._times.items():
            with suppress(OSError):  # not every disk keeps dates
                os.utime(path, (time, time))


def write_atomically(path: Path, data: bytes) -> None:
    outputs = Outputs()
    outputs.write(path, data)
    outputs.commit()


def holds(path: Path, data: bytes | None) -> bool:
    """Whether `path` is a file with just these bytes."""
    is_as_long = data is not None and path.is_file() and path.stat().st_size == len(data)
    return is_as_long and path.read_bytes() == data


def is_draft(path: Path) -> bool:
    """Whether it is what a command leaves that is killed outright."""
    return path.match(".s3a-*.tmp")


class _Swap:
    """Steps that are taken back if the `with` block fails.

    Each notes how to undo it before it acts, so that a signal cannot come in between.
    """

    def __init__(self, doomed: set[Path]) -> None:
        self._doomed = {_real(path) for path in doomed}
        self._undo = ExitStack()
        self._old: list[Path] = []

    def __enter__(self) -> "_Swap":
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure:
            self._undo.close()
            return
        for old in self._old:
            with suppress(OSError):  # the new state is whole, so this is no failure
                old.rmdir() if old.is_dir() else old.unlink()

    def stage(self, path: Path, data: bytes) -> Path:
        draft = self._spare_name(_real(path))
        self._on_failure(draft.unlink)
        draft.write_bytes(data)
        with suppress(OSError):  # the file is new, or its disk knows no permissions
            if path.is_file():
                shutil.copymode(path, draft)
        return draft

    def set_aside(self, path: Path) -> None:
        old = self._spare_name(_real(path.parent) / path.name)
        self._old.append(old)
        self._on_failure(lambda: old.replace(path))
        path.replace(old)

    def make_folder(self, path: Path) -> None:
        if not path.is_dir():
            self.make_folder(path.parent)
            self._on_failure(path.rmdir)
            path.mkdir(exist_ok=True)

    def put(self, draft: Path, path: Path, keep_old: bool) -> None:
        target = _real(path)
        self.make_folder(target.parent)
        if keep_old and target.is_file():
            self.set_aside(target)
        if not target.exists():
            self._on_failure(target.unlink)
        draft.replace(target)

    def _spare_name(self, path: Path) -> Path:
        """In the nearest folder that is there and stays, which is on the same disk."""
        folder = next(each for each in path.parents if each.is_dir() and each not in self._doomed)
        return folder / f".s3a-{secrets.token_hex(8)}.tmp"

    def _on_failure(self, undo: Callable[[], object]) -> None:
        def attempt() -> None:
            with suppress(OSError):  # the step itself may be what failed
                undo()

        self._undo.callback(attempt)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    """An error names the user's file, not our draft of it."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
