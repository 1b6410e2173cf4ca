"""Keeps what an application writes, from one play to the next."""

import re
from collections.abc import Mapping
from pathlib import Path

from platformdirs import user_data_path

from s3a.backends.control import control_path, log_path
from s3a.device.storage.folder import FolderDisk
from s3a.host import host_name, host_path
from s3a.output import Outputs


def saves_folder(name: str) -> Path:
    """The first release kept only a name's letters, digits and underscores."""
    root = user_data_path("s3a", appauthor=False) / "saves"
    folder, old = root / host_name(name), root / host_name(re.sub(r"(?a)\W", "", name) or name)
    return old if old.is_dir() and not folder.is_dir() else folder


class Saves:
    """The files of one drive that differ from those that the application came with."""

    def __init__(self, name: str, drive: str, shipped: Mapping[str, bytes]) -> None:
        self._folder, self._shipped = saves_folder(name) / drive, shipped
        self._passing = {control_path(name), log_path(name)}
        self._kept = FolderDisk(self._folder).files() if self._folder.is_dir() else {}

    @property
    def files(self) -> dict[str, bytes]:
        """All that belongs on the drive."""
        return {**self._shipped, **self._kept}

    def store(self, drive: Mapping[str, bytes]) -> None:
        own = {
            path: data
            for path, data in drive.items()
            if path not in self._passing and self._shipped.get(path) != data
        }
        outputs = Outputs()
        for path, data in own.items():
            if self._kept.get(path) != data:
                outputs.write(host_path(self._folder, path), data)
        for path in self._kept.keys() - own.keys():
            outputs.remove(host_path(self._folder, path))
        outputs.commit()
        self._kept = own
