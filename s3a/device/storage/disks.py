"""What a drive holds: the interface, and a disk in memory."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import suppress

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from s3a.device.storage.light import Light
from s3a.formats.volumes import SLASH, fold

Location = tuple[str, ...]  # folders, then the name; valid Psion names in capitals
LARGEST_DISK = 8 * 1024 * 1024
WRITABLE, HIDDEN, SYSTEM, MODIFIED = 1, 2, 4, 0x20  # the attributes that a program can set


def key_of(location: Location) -> str:
    """Such as "APP/X.OPA"."""
    return "/".join(name.replace("/", SLASH) for name in location)


class Disk(ABC):
    """Plain storage. `Drives` checks names, locks and free space before it comes here."""

    def __init__(self, read_only: bool) -> None:
        self.read_only = read_only
        # Only those that were set. They last for one run, and never reach the host's files.
        self.attributes: dict[Location, int] = {}
        self.written: set[Location] = set()  # the files that changed in this run
        self.light = Light()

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

    def is_listed(self, location: Location) -> bool:
        return self.is_file(location) or self.is_folder(location)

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
        """Every file that a program could read, by `key_of` its location."""
        found = {}
        for location in self.walk():
            with suppress(PsionError):
                found[key_of(location)] = self.read(location)
        return found


class MemoryDisk(Disk):
    """`files` has keys like "APP/X.OPA"; one that ends in "/" makes an empty folder."""

    def __init__(
        self,
        files: Mapping[str, bytes] | None = None,
        capacity: int = LARGEST_DISK,
        read_only: bool = False,
    ) -> None:
        super().__init__(read_only)
        self.capacity, self._used = capacity, 0
        self._entries: dict[Location, bytearray | None] = {(): None}  # None is a folder
        for key, data in (files or {}).items():
            *folders, name = (each.replace(SLASH, "/") for each in fold(key).split("/"))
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
        self._used += len(data) - len(self._entries.get(location) or b"")
        self._entries[location] = bytearray(data)

    def patch(self, location: Location, offset: int, data: bytes) -> None:
        content = self._content(location)
        self._used += max(offset + len(data) - len(content), 0)
        content[offset : offset + len(data)] = data

    def make_folder(self, location: Location) -> None:
        self._entries[location] = None

    def remove(self, location: Location) -> None:
        self._used -= len(self._entries.pop(location) or b"")

    def rename(self, old: Location, new: Location) -> None:
        self._entries = {
            new + entry[len(old) :] if entry[: len(old)] == old else entry: content
            for entry, content in self._entries.items()
        }

    def free(self) -> int:
        return max(self.capacity - self._used, 0)

    def _content(self, location: Location) -> bytearray:
        content = self._entries.get(location)
        if content is None:
            raise PsionError(Error.NO_SUCH_FILE)
        return content
