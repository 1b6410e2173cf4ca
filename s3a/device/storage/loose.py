"""The files of a package that came with no folders: each turns up where a program looks for it."""

from collections.abc import Mapping

from s3a.device.storage.disks import Disk, Location, MemoryDisk
from s3a.device.storage.paths import FileSpec


class LooseFiles:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        """`files` is by name. `found` gathers them by drive and path, as they turn up."""
        self._files = files
        self.found: dict[tuple[str, str], bytes] = {}
        self._seen: set[tuple[str, Location]] = set()  # so that a deleted file stays away

    def offer(self, spec: FileSpec, disk: Disk) -> None:
        """Called before a program looks for `spec` on `disk`. A user's folder gets nothing."""
        if not isinstance(disk, MemoryDisk) or disk.read_only:
            return
        if spec.leaf == "*.*" and disk.is_folder(spec.folders):
            return  # it lists a folder, and looks for nothing
        for name in filter(spec.matches, self._files):
            location = (*spec.folders, name)
            if (spec.device, location) in self._seen:
                continue
            self._seen.add((spec.device, location))
            above = [spec.folders[: depth + 1] for depth in range(len(spec.folders))]
            if not disk.is_listed(location) and not any(map(disk.is_file, above)):
                for folder in above:
                    disk.make_folder(folder)
                disk.write(location, self._files[name])
                self.found[spec.device[0], "/".join(location)] = self._files[name]

    def forget(self, spec: FileSpec) -> None:
        """The program has removed this file."""
        self._seen.add((spec.device, (*spec.folders, spec.leaf)))
