"""Folders of the host as disks. MAME takes only images, so a folder is copied in and back."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from opl_export.problems import Problem
from s3a.formats.ssd import SIZES, disk_path
from s3a.output import write_atomically


class Mount:
    """Links, and names that a Psion cannot spell, stay out of the program's sight and reach."""

    def __init__(self, folder: Path, overlay: Mapping[str, bytes]) -> None:
        """`overlay` goes on the disk too, and into the folder only if the program changes it."""
        if not folder.is_dir():
            raise Problem(f"{folder} is not a folder")
        self._places = {"": folder}
        for path, place in _walk(folder, ""):
            if self._places.setdefault(path, place) != place:
                raise Problem(f"{place} and {self._places[path].name} are one name to a Psion")
        found = {path: place for path, place in self._places.items() if place.is_file()}
        if sum(place.stat().st_size for place in found.values()) > SIZES[-1]:
            raise Problem(f"{folder} holds more than the largest SSD, 8 MB")
        self.files = {path: b"" for path in self._places if path.endswith("/")}
        self.files |= {path: place.read_bytes() for path, place in found.items()} | dict(overlay)

    def write_back(self, now: Mapping[str, bytes]) -> None:
        """Do to the folder what the program did to the disk."""
        for path in sorted(self.files.keys() - now.keys(), reverse=True):
            if path in self._places and not path.endswith("/"):
                self._places[path].unlink(missing_ok=True)
            elif path in self._places and not any(kept.startswith(path) for kept in now):
                with suppress(OSError):  # it holds files that the program could not see
                    self._places[path].rmdir()
        for path, data in now.items():
            if self.files.get(path) == data:
                continue
            if path.endswith("/"):
                self._place(path).mkdir(parents=True, exist_ok=True)
            else:
                write_atomically(self._place(path), data)
        self.files = dict(now)

    def _place(self, path: str) -> Path:
        if path not in self._places:
            folder, slash, name = path.removesuffix("/").rpartition("/")
            place = self._place(folder + slash) / name
            if place.is_symlink():
                raise Problem(f"the program wrote to {place}, which is a link: it was left alone")
            self._places[path] = place
        return self._places[path]


def _walk(folder: Path, prefix: str) -> Iterator[tuple[str, Path]]:
    for place in sorted(folder.iterdir()):
        try:
            path = disk_path(prefix + place.name)
        except Problem:
            continue
        if place.is_symlink():
            continue
        if place.is_dir():
            yield path + "/", place
            yield from _walk(place, path + "/")
        elif place.is_file():
            yield path, place
