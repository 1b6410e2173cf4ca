"""The drives M:, A: and B:, with the ROM's rules and errors."""

import struct
from collections.abc import Mapping
from functools import cached_property
from itertools import count

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from opl_export.problems import Problem
from s3a.device.storage import files, paths
from s3a.device.storage.disks import HIDDEN, MODIFIED, SYSTEM, WRITABLE, Disk, Location, MemoryDisk
from s3a.device.storage.files import OpenFile
from s3a.device.storage.loose import LooseFiles
from s3a.device.storage.paths import FileSpec
from s3a.device.storage.romdisk import rom_disk

LETTERS = ("M", "A", "B")
# The built-in applications make these as they first start. Their only file that OPL can OPEN is a
# data file of 32 strings, with no records.
_EMPTY_DATA = b"OPLDatabaseFile\0" + struct.pack("<4H", 0x100F, 22, 0x100F, 0x2020) + b"\3" * 32
NEW_MACHINE = {f"{name}/": b"" for name in ("WLD", "DAT", "SPR", "WRD", "AGN", "OPD")}
NEW_MACHINE["DAT/DATA.DBF"] = _EMPTY_DATA


class Drives:
    """`disks` maps drive letters to disks. M: is always there, if only as a new machine's.

    Names are as a program gives them. `related` fills in what a name lacks, such as ".PIC";
    the current `path` fills in the rest.
    """

    def __init__(
        self, disks: Mapping[str, Disk] | None = None, loose: Mapping[str, bytes] | None = None
    ) -> None:
        self.loose = LooseFiles(loose or {})
        self.disks: dict[str, Disk] = {"M": MemoryDisk(NEW_MACHINE)}
        for letter, disk in (disks or {}).items():
            if letter.upper() not in LETTERS:
                raise Problem(f"there is no drive {letter!r}: choose from {', '.join(LETTERS)}")
            self.disks[letter.upper()] = disk
        self.path = "LOC::M:\\OPD\\"
        self.rom: bytes | None = None  # holds the files of ROM::
        self.slots = "ABC"
        self._open: list[OpenFile] = []

    @cached_property
    def _rom_disk(self) -> Disk:
        return rom_disk(self.rom)

    def parse(self, name: str, related: str = "") -> FileSpec:
        """PARSE$."""
        return paths.parse(name, related, self.path)

    def set_path(self, name: str) -> None:
        """SETPATH. What follows the last backslash is ignored."""
        spec = self.parse(name).with_leaf("")
        self._disk_with_folder(spec)
        self.path = str(spec)

    def exists(self, name: str, related: str = "") -> bool:
        """Whether there is such a file. A bad name or a missing disk gives False."""
        try:
            disk, location = self._locate(self._sought(self.parse(name, related)))
            return disk.is_file(location)
        except PsionError:
            return False

    def is_folder(self, name: str) -> bool:
        spec = self._folder_spec(name)
        return self._disk(spec).is_folder(spec.folders)

    def read(self, name: str, related: str = "") -> bytes:
        file = self.open(name, files.OPEN | files.SHARE, related)
        data = file.read(file.size) if file.size else b""
        file.close()
        return data

    def write(self, name: str, data: bytes, related: str = "") -> None:
        """Create or replace a whole file. If it does not fit, the old one stays."""
        disk, location = self._locate(self.parse(name, related))
        self._check_writable(disk, location)
        if disk.is_folder(location) or disk.attributes_of(location) & (HIDDEN | SYSTEM):
            raise PsionError(Error.ACCESS_DENIED)
        if len(data) > disk.free() + (len(disk.read(location)) if disk.is_file(location) else 0):
            raise PsionError(Error.DISK_FULL)
        disk.write(location, data)
        disk.written.add(location)
        if data:
            disk.attributes.pop(location, None)

    def open(self, name: str, mode: int, related: str = "") -> OpenFile:
        """IOOPEN, with the modes in `files`."""
        spec, action = self.parse(name, related), mode & 0xF
        if action > files.UNIQUE:
            raise PsionError(Error.INVALID_ARGUMENTS)
        if action == files.UNIQUE:
            candidates = (spec.with_leaf(f"{number:08X}") for number in count(1))
            spec = next(other for other in candidates if not self.exists(str(other)))
        is_old = action in (files.OPEN, files.APPEND)
        disk, location = self._locate(self._sought(spec) if is_old else spec)
        if action == files.CREATE and disk.is_file(location):
            raise PsionError(
                Error.FILE_IN_USE if self._users(disk, location) else Error.FILE_EXISTS
            )
        if not is_old:
            self.write(str(spec), b"")
        elif not disk.is_file(location):
            raise PsionError(Error.NO_SUCH_FILE)
        if mode & files.UPDATE:
            self._check_writable(disk, location)
        modes = [file.mode for file in self._users(disk, location)]
        if modes and any(m & (files.SHARE | files.UPDATE) != files.SHARE for m in (mode, *modes)):
            raise PsionError(Error.FILE_IN_USE)
        self._open.append(OpenFile(str(spec), disk, location, mode, self._forget))
        return self._open[-1]

    def find(self, pattern: str) -> list[str]:
        """DIR$: the full names of the files and folders that match."""
        spec = self._sought(self.parse(pattern, "*.*"))
        return [str(spec.with_leaf(leaf)) for leaf in self._matches(spec)]

    def listing(self, spec: FileSpec) -> list[str]:
        """The names in the folder of a file."""
        return self._disk_with_folder(spec).listing(spec.folders)

    def delete(self, pattern: str, related: str = "") -> None:
        for spec in self._files(self.parse(pattern, related)):
            disk, location = self._locate(spec)
            self._remove(disk, location)
            self.loose.forget(spec)

    def copy(self, pattern: str, target: str) -> None:
        """COPY. A target without a name takes each source's."""
        sources, named = self.parse(pattern), self.parse(target)
        if named.leaf and sources.wildcards:
            raise PsionError(Error.INVALID_NAME)
        for spec in self._files(self._sought(sources)):
            copy = named.with_leaf(named.leaf or spec.leaf)
            if copy == spec:
                raise PsionError(Error.FILE_IN_USE)
            self.write(str(copy), self.read(str(spec)))

    def rename(self, old: str, new: str, related: str = "") -> None:
        old_spec, new_spec = self.parse(old, related), self.parse(new, related)
        if (old_spec.system, old_spec.device) != (new_spec.system, new_spec.device):
            raise PsionError(Error.NO_SUCH_DEVICE)
        disk, source = self._existing(str(old_spec))
        _, target = self._locate(new_spec)
        if disk.is_file(target) or disk.is_folder(target):
            raise PsionError(Error.FILE_EXISTS)
        if target[: len(source)] == source:
            raise PsionError(Error.ACCESS_DENIED)
        self._check_free_to_change(disk, source)
        inside = [source] if disk.is_file(source) else [*disk.attributes, *disk.written]
        disk.rename(source, target)
        self.loose.forget(old_spec)
        for place in (place for place in inside if place[: len(source)] == source):
            moved = target + place[len(source) :]
            if place in disk.attributes:
                disk.attributes[moved] = disk.attributes.pop(place)
            if place in disk.written:
                disk.written ^= {place, moved}

    def make_folder(self, name: str) -> None:
        """MKDIR, which also makes the folders above."""
        spec = self._folder_spec(name)
        disk, folders = self._disk(spec), spec.folders
        if disk.is_folder(folders):
            raise PsionError(Error.FILE_EXISTS if folders else Error.INVALID_NAME)
        for depth in range(1, len(folders) + 1):
            if disk.is_file(folders[:depth]):
                raise PsionError(Error.FILE_EXISTS)
            if not disk.is_folder(folders[:depth]):
                self._check_free_to_change(disk, folders[:depth])
                disk.make_folder(folders[:depth])

    def remove_folder(self, name: str) -> None:
        spec = self._folder_spec(name)
        disk = self._disk(spec)
        if not spec.folders:
            raise PsionError(Error.INVALID_NAME)
        if not disk.is_folder(spec.folders[:-1]):
            raise PsionError(Error.NO_SUCH_FOLDER)
        if not (disk.is_folder(spec.folders) or disk.is_file(spec.folders)):
            raise PsionError(Error.NO_SUCH_FILE)
        if disk.is_file(spec.folders):
            raise PsionError(Error.NO_SUCH_FOLDER)
        if disk.listing(spec.folders):
            raise PsionError(Error.ACCESS_DENIED)
        self._remove(disk, spec.folders)

    def attributes(self, name: str) -> int:
        """Those of a file or folder that a program can set."""
        disk, location = self._existing(name)
        return 0 if disk is self._rom_disk else disk.attributes_of(location)

    def size(self, name: str) -> int:
        """Of a file, which may be open."""
        disk, location = self._existing(name)
        return len(disk.read(location))

    def was_written(self, name: str) -> bool:
        """Whether a file has changed in this run."""
        disk, location = self._existing(name)
        return location in disk.written

    def set_attributes(self, name: str, mask: int, values: int) -> None:
        disk, location = self._existing(name)
        self._check_free_to_change(disk, location)
        mask &= WRITABLE | HIDDEN | SYSTEM | MODIFIED
        disk.attributes[location] = disk.attributes_of(location) & ~mask | values & mask

    def free(self, name: str) -> int:
        """The free bytes on the disk that `name` is on."""
        return self._disk(self.parse(name)).free()

    def _sought(self, spec: FileSpec) -> FileSpec:
        self.loose.offer(spec, self._disk(spec))
        return spec

    def _folder_spec(self, name: str) -> FileSpec:
        spec = self.parse(name)
        if spec.wildcards:
            raise PsionError(Error.INVALID_NAME)
        return spec._replace(folder=spec.folder + spec.leaf + "\\").with_leaf("")

    def _disk(self, spec: FileSpec) -> Disk:
        if spec.system != "LOC::":
            return self._rom_disk
        letter = spec.device[:-1]
        if letter in self.disks:
            self.disks[letter].light.note_use()
            return self.disks[letter]
        if letter in self.slots:
            raise PsionError(Error.NOT_READY)
        raise PsionError(Error.NOT_SUPPORTED if "A" <= letter <= "H" else Error.NO_SUCH_DEVICE)

    def _disk_with_folder(self, spec: FileSpec) -> Disk:
        disk = self._disk(spec)
        if not disk.is_folder(spec.folders):
            raise PsionError(Error.NO_SUCH_FOLDER)
        return disk

    def _locate(self, spec: FileSpec) -> tuple[Disk, Location]:
        if spec.wildcards or not spec.name:
            raise PsionError(Error.INVALID_NAME)
        return self._disk_with_folder(spec), (*spec.folders, spec.leaf)

    def _existing(self, name: str) -> tuple[Disk, Location]:
        disk, location = self._locate(self.parse(name))
        if not (disk.is_file(location) or disk.is_folder(location)):
            raise PsionError(Error.NO_SUCH_FILE)
        return disk, location

    def _remove(self, disk: Disk, location: Location) -> None:
        self._check_writable(disk, location)
        disk.remove(location)
        disk.attributes.pop(location, None)
        disk.written.discard(location)

    def _matches(self, spec: FileSpec) -> list[str]:
        disk = self._disk_with_folder(spec)
        if spec.wildcards or not spec.name:
            return list(filter(spec.matches, disk.listing(spec.folders)))
        return [spec.leaf] if disk.is_listed((*spec.folders, spec.leaf)) else []

    def _files(self, pattern: FileSpec) -> list[FileSpec]:
        if not pattern.name:
            raise PsionError(Error.INVALID_NAME)
        disk = self._disk(pattern)
        leaves = [leaf for leaf in self._matches(pattern) if disk.is_file((*pattern.folders, leaf))]
        if not leaves:
            raise PsionError(Error.NO_SUCH_FILE)
        return [pattern.with_leaf(leaf) for leaf in leaves]

    def _users(self, disk: Disk, location: Location) -> list[OpenFile]:
        """The open files at or under a location."""
        return [
            file
            for file in self._open
            if file.disk is disk and file.location[: len(location)] == location
        ]

    def _check_writable(self, disk: Disk, location: Location) -> None:
        self._check_free_to_change(disk, location)
        if not disk.attributes.get(location, WRITABLE) & WRITABLE:
            raise PsionError(Error.ACCESS_DENIED)

    def _check_free_to_change(self, disk: Disk, location: Location) -> None:
        if disk.read_only:
            is_rom = disk is self._rom_disk
            raise PsionError(Error.NOT_SUPPORTED if is_rom else Error.WRITE_PROTECTED)
        if self._users(disk, location):
            raise PsionError(Error.FILE_IN_USE)

    def _forget(self, file: OpenFile) -> None:
        self._open = [other for other in self._open if other is not file]
