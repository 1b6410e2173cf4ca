"""What a drive holds: files in memory, or a folder of the host."""

import errno
import shutil
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from opl_export.problems import Problem
from s3a.device.storage.paths import fold, is_plain_name
from s3a.output import write_atomically

Location = tuple[str, ...]  # folders, then the name; valid Psion names in capitals
LARGEST_DISK = 8 * 1024 * 1024
WRITABLE, HIDDEN, SYSTEM, MODIFIED = 1, 2, 4, 0x20  # the attributes that a program can set


class Disk(ABC):
    """Plain storage. `Drives` checks names, locks and free space before it comes here."""

    def __init__(self, read_only: bool) -> None:
        self.read_only = read_only
        # Only those that were set. They last for one run, and never reach the host's files.
        self.attributes: dict[Location, int] = {}
        self.written: set[Location] = set()  # the files that changed in this run

    @abstractmethod
    def listing(self, folder: Location) -> list[str]: ...
    @abstractmethod
    def is_folder(self, location: Location) -> bool: ...
    @abstractmethod
    def is_file(self, location: Location) -> bool: ...
    @abstractmethod
    def read(self, location: Location) -> bytes: ...
    @abstractmethod
    def write(self, location: Location, data: bytes) -> None: ...
    @abstractmethod
    def patch(self, location: Location, offset: int, data: bytes) -> None: ...
    @abstractmethod
    def make_folder(self, location: Location) -> None: ...
    @abstractmethod
    def remove(self, location: Location) -> None: ...
    @abstractmethod
    def rename(self, old: Location, new: Location) -> None: ...
    @abstractmethod
    def free(self) -> int: ...

    def attributes_of(self, location: Location) -> int:
        return self.attributes.get(location, WRITABLE | MODIFIED * self.is_file(location))

    def walk(self, folder: Location = ()) -> Iterator[Location]:
        """Every file under `folder`."""
        for name in self.listing(folder):
            if self.is_folder(inner := (*folder, name)):
                yield from self.walk(inner)
            else:
                yield inner

    def files(self) -> dict[str, bytes]:
        """Every file, under a key like "APP/X.OPA"."""
        return {"/".join(location): self.read(location) for location in self.walk()}


class MemoryDisk(Disk):
    """`files` has keys like "APP/X.OPA"; one that ends in "/" makes an empty folder."""

    def __init__(
        self,
        files: Mapping[str, bytes] | None = None,
        capacity: int = LARGEST_DISK,
        read_only: bool = False,
    ) -> None:
        super().__init__(read_only)
        self.capacity = capacity
        self._entries: dict[Location, bytearray | None] = {(): None}  # None is a folder
        for key, data in (files or {}).items():
            *folders, name = fold(key).split("/")
            for depth in range(len(folders)):
                self.make_folder(tuple(folders[: depth + 1]))
            if name:
                self.write((*folders, name), data)

    def listing(self, folder: Location) -> list[str]:
        return [entry[-1] for entry in self._entries if entry and entry[:-1] == folder]

    def is_folder(self, location: Location) -> bool:
        return self._entries.get(location, b"") is None

    def is_file(self, location: Location) -> bool:
        return self._entries.get(location) is not None

    def read(self, location: Location) -> bytes:
        return bytes(self._content(location))

    def write(self, location: Location, data: bytes) -> None:
        self._entries[location] = bytearray(data)

    def patch(self, location: Location, offset: int, data: bytes) -> None:
        self._content(location)[offset : offset + len(data)] = data

    def make_folder(self, location: Location) -> None:
        self._entries[location] = None

    def remove(self, location: Location) -> None:
        del self._entries[location]

    def rename(self, old: Location, new: Location) -> None:
        self._entries = {
            new + entry[len(old) :] if entry[: len(old)] == old else entry: content
            for entry, content in self._entries.items()
        }

    def free(self) -> int:
        return max(self.capacity - sum(map(len, filter(None, self._entries.values()))), 0)

    def _content(self, location: Location) -> bytearray:
        content = self._entries.get(location)
        if content is None:
            raise PsionError(Error.NO_SUCH_FILE)
        return content


class FolderDisk(Disk):
    """A folder of the host, in any letter case.

    A program sees neither names that a Psion cannot have nor links that lead out of the folder.
    """

    def __init__(self, root: Path, read_only: bool = False) -> None:
        if not root.is_dir():
            raise Problem(f"cannot mount {root}: it is not a folder")
        super().__init__(read_only)
        self.root = root.resolve()

    def listing(self, folder: Location) -> list[str]:
        with _as_psion_error():
            paths = self._host(folder).iterdir()
            return sorted({fold(path.name) for path in paths if self._shows(path)})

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
        with _as_psion_error():
            write_atomically(self._host(location), data)

    def patch(self, location: Location, offset: int, data: bytes) -> None:
        with _as_psion_error(), self._host(location).open("r+b") as file:
            file.seek(offset)
            file.write(data)

    def make_folder(self, location: Location) -> None:
        with _as_psion_error():
            self._host(location).mkdir()

    def remove(self, location: Location) -> None:
        with _as_psion_error():
            path = self._host(location)
            path.rmdir() if path.is_dir() else path.unlink()

    def rename(self, old: Location, new: Location) -> None:
        with _as_psion_error():
            self._host(old).rename(self._host(new))

    def free(self) -> int:
        with _as_psion_error():
            return min(shutil.disk_usage(self.root).free, LARGEST_DISK)

    def _shows(self, path: Path) -> bool:
        if not (is_plain_name(path.name) and (path.is_file() or path.is_dir())):
            return False
        target = path.resolve()
        leads_back_up = path.parent.resolve().is_relative_to(target)
        return target.is_relative_to(self.root) and not leads_back_up

    def _host(self, location: Location) -> Path:
        path = self.root
        for name in location:
            siblings = path.iterdir() if path.is_dir() else ()
            found = min((other for other in siblings if fold(other.name) == name), default=None)
            if not is_plain_name(name) or (found and not self._shows(found)):
                raise PsionError(Error.ACCESS_DENIED)
            path = found or path / name
        return path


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
