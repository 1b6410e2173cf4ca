"""Keeps what an application writes, from one play to the next."""

import re
from collections.abc import Mapping
from pathlib import Path

from platformdirs import user_data_path

from opl_export.portable.errors import PsionError
from opl_export.problems import Problem
from s3a.backends.control import control_path, log_path
from s3a.device.storage.disks import Disk, Location, key_of
from s3a.device.storage.folder import FolderDisk
from s3a.host import host_name, host_path
from s3a.output import Outputs


def saves_folder(name: str) -> Path:
    """The first release kept only a name's letters, digits and underscores."""
    root = user_data_path("s3a", appauthor=False) / "saves"
    folder, old = root / host_name(name), root / host_name(re.sub(r"(?a)\W", "", name) or name)
    return old if old.is_dir() and not folder.is_dir() else folder


class Saves:
    """The files and folders of one drive that differ from those that the application came with."""

    def __init__(self, name: str, drive: str, shipped: Mapping[str, bytes]) -> None:
        self._folder, self._shipped = saves_folder(name) / drive, _with_folders(shipped)
        self._passing = {control_path(name), log_path(name)}
        try:
            self._kept = contents(FolderDisk(self._folder)) if self._folder.is_dir() else {}
        except PsionError:
            raise Problem(f"{self._folder}: a saved file is unreadable, or over 8 MB") from None

    @property
    def files(self) -> dict[str, bytes]:
        """All that belongs on the drive."""
        return {**self._shipped, **self._kept}

    def store(self, drive: Mapping[str, bytes], lent: Mapping[str, bytes] | None = None) -> None:
        """`lent` are a package's loose files, where they have turned up."""
        given = {**self._shipped, **_with_folders(lent or {})}
        own = {
            path: data
            for path, data in _with_folders(drive).items()
            if path not in self._passing and given.get(path) != data
        }
        own, outputs = _with_folders(own), Outputs()
        for path, data in own.items() - self._kept.items():
            if path.endswith("/"):
                outputs.make_folder(host_path(self._folder, path))
            else:
                outputs.write(host_path(self._folder, path), data)
        for path in self._kept.keys() - own.keys():
            outputs.remove(host_path(self._folder, path))
        outputs.commit()
        self._kept = own


def contents(disk: Disk, folder: Location = ()) -> dict[str, bytes]:
    """As `Disk.files`, with a path that ends in / for each folder."""
    found: dict[str, bytes] = {}
    for location in ((*folder, name) for name in disk.listing(folder)):
        path = key_of(location)
        if disk.is_folder(location):
            found |= {f"{path}/": b"", **contents(disk, location)}
        else:
            found[path] = disk.read(location)
    return found


def _with_folders(files: Mapping[str, bytes]) -> dict[str, bytes]:
    folders = (path[: at + 1] for path in files for at, each in enumerate(path) if each == "/")
    return {**dict.fromkeys(folders, b""), **files}
