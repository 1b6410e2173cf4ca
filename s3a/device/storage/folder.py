"""A folder of the host as a disk."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from opl_export.problems import Problem
from s3a.device.storage.disks import LARGEST_DISK, Disk, Location
from s3a.formats.volumes import fold, is_plain_name
from s3a.host import host_name, is_write_protected, psion_name
from s3a.output import write_atomically


class _Index:
    """The entries of one folder by their Psion names, so that a look-up needs no listing."""

    def __init__(self, folder: Path) -> None:
        self.stamp = _stamp(folder)
        self.paths: dict[str, set[Path]] = {}  # several, where they differ in case or accents
        for path in folder.iterdir():
            self.twins(path).add(path)

    def twins(self, path: Path) -> set[Path]:
        return self.paths.setdefault(fold(psion_name(path.name)), set())


class FolderDisk(Disk):
    """A folder of the host, in any letter case.

    A program sees neither names that a Psion cannot have nor links that lead out of the folder.
    """

    def __init__(self, root: Path, read_only: bool = False) -> None:
        if not root.is_dir():
            raise Problem(f"cannot mount {root}: it is not a folder")
        super().__init__(read_only)
        self.root = root.resolve()
        self._indexes: dict[Path, _Index] = {}

    def listing(self, folder: Location) -> list[str]:
        with _as_psion_error():
            path = self._host(folder)
            index = self._indexes[path] = _Index(path)
            return sorted(name for name, paths in index.paths.items() if self._shows(min(paths)))

    def is_listed(self, location: Location) -> bool:
        with suppress(PsionError):
            return super().is_listed(location)
        return False

    def is_folder(self, location: Location) -> bool:
        with _as_psion_error():
            return self._host(location).is_dir()

    def is_file(self, location: Location) -> bool:
        with _as_psion_error():
            return self._host(location).is_file()

    def read(self, location: Location) -> bytes:
        with _as_psion_error():
            path = self._host(location)
            if path.stat().st_size > LARGEST_DISK:
                raise PsionError(Error.NO_MEMORY)
            return path.read_bytes()

    def write(self, location: Location, data: bytes) -> None:
        with self._changing(location) as (path,):
            _refuse_if_protected(path)
            write_atomically(path, data)

    def patch(self, location: Location, offset: int, data: bytes) -> None:
        with _as_psion_error(), self._host(location).open("r+b") as file:
            file.seek(offset)
            file.write(data)

    def make_folder(self, location: Location) -> None:
        with self._changing(location) as (path,):
            path.mkdir()

    def remove(self, location: Location) -> None:
        with self._changing(location) as (path,):
            _refuse_if_protected(path)
            path.rmdir() if path.is_dir() else path.unlink()

    def rename(self, old: Location, new: Location) -> None:
        with self._changing(old, new) as (source, target):
            source.rename(target)

    def free(self) -> int:
        with _as_psion_error():
            return min(shutil.disk_usage(self.root).free, LARGEST_DISK)

    def _shows(self, path: Path) -> bool:
        name = psion_name(path.name)
        is_spelt = name.encode("cp850", "ignore").decode("cp850") == name
        if not (is_spelt and is_plain_name(name) and (path.is_file() or path.is_dir())):
            return False
        target = path.resolve()
        leads_back_up = path.parent.resolve().is_relative_to(target)
        return target.is_relative_to(self.root) and not leads_back_up

    def _host(self, location: Location) -> Path:
        path = self.root
        for name in location:
            twins = self._index(path).paths.get(name) if path.is_dir() else None
            path = min(twins) if twins else path / host_name(name)
            if not is_plain_name(name) or (os.path.lexists(path) and not self._shows(path)):
                raise PsionError(Error.ACCESS_DENIED)
        return path

    def _index(self, folder: Path) -> _Index:
        if folder not in self._indexes or self._indexes[folder].stamp != _stamp(folder):
            self._indexes[folder] = _Index(folder)
        return self._indexes[folder]

    @contextmanager
    def _changing(self, *locations: Location) -> Iterator[list[Path]]:
        """Our own changes go into the indexes, which only others' then put out of date."""
        with _as_psion_error():
            paths = [self._host(location) for location in locations]
            yield paths
            for path in paths:
                index = self._indexes[path.parent]
                (index.twins(path).add if path.exists() else index.twins(path).discard)(path)
                index.stamp = _stamp(path.parent)


@contextmanager
def _as_psion_error() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        known = {
            errno.ENOENT: Error.NO_SUCH_FILE,
            errno.ENOSPC: Error.DISK_FULL,
            errno.EROFS: Error.WRITE_PROTECTED,
        }
        raise PsionError(known.get(error.errno or 0, Error.ACCESS_DENIED)) from error


def _refuse_if_protected(path: Path) -> None:
    if is_write_protected(path):
        raise PsionError(Error.ACCESS_DENIED)


def _stamp(folder: Path) -> tuple[int, int]:
    """Changes when an entry comes or goes."""
    status = folder.stat()
    return status.st_ino, status.st_mtime_ns
