"""Folders of the host as disks. MAME takes only images, so a folder is copied in and back."""

import tempfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from opl_export.problems import Problem
from s3a.formats.ssd import SIZES, disk_path, read_ssd
from s3a.formats.volumes import SLASH
from s3a.host import host_name, is_write_protected, psion_name
from s3a.output import Outputs, holds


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

    def write_back(self, image: bytes) -> None:
        """Do to the folder all that the program did to the disk, or else keep the disk aside."""
        try:
            now = read_ssd(image, empty_folders=True)
            self._changes(now).commit()
        except (OSError, Problem) as error:
            cause = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) else error
            raise Problem(f"{cause}\n{self._places['']} is as it was; {_rescued(image)}") from None
        self.files = now

    def _changes(self, now: Mapping[str, bytes]) -> Outputs:
        outputs = Outputs()
        kept = {path[: at + 1] for path in now for at, each in enumerate(path) if each == "/"}
        for path in (self.files.keys() - now.keys() - kept) & self._places.keys():
            place = self._places[path]
            if place.is_dir() if path.endswith("/") else holds(place, self.files[path]):
                outputs.remove(_unprotected(place))
        for path, data in now.items():
            if self.files.get(path) == data:
                continue
            place = self._place(path)
            if path.endswith("/"):
                outputs.make_folder(place)
            elif not place.is_file() or holds(place, self.files.get(path)) or holds(place, data):
                outputs.write(_unprotected(place), data)
            else:
                raise Problem(f"the program wrote to {place}, which holds what it has not seen")
        return outputs

    def _place(self, path: str) -> Path:
        if not path:
            return self._places[path]
        folder, slash, name = path.removesuffix("/").rpartition("/")
        parent = self._place(folder + slash)
        place = self._places.setdefault(path, parent / host_name(name))
        if place.is_symlink():
            raise Problem(f"the program wrote to {place}, which is a link")
        if place.exists() and not (place.is_file() or place.is_dir()):
            raise Problem(f"the program wrote to {place}, which is no ordinary file")
        return place


def write_back_all(mounts: Mapping[str, Mount], image: Callable[[str], bytes]) -> None:
    """One drive's failure must not lose what the program wrote to another."""
    failures = []
    for drive, mount in mounts.items():
        try:
            mount.write_back(image(drive))
        except Problem as problem:
            failures.append(str(problem))
    if failures:
        raise Problem("\n".join(failures))


def _unprotected(place: Path) -> Path:
    if is_write_protected(place):
        raise Problem(f"the program changed {place}, which is read-only")
    return place


def _rescued(image: bytes) -> str:
    try:
        with tempfile.NamedTemporaryFile(prefix="s3a-", suffix=".SSD", delete=False) as file:
            file.write(image)
    except OSError as error:
        return f"the program's disk could not be kept either ({error})"
    return f"the program's disk is kept as {file.name}, for `s3a convert` or MAME"


def _walk(folder: Path, prefix: str) -> Iterator[tuple[str, Path]]:
    for place in sorted(folder.iterdir()):
        try:
            path = disk_path(prefix + psion_name(place.name).replace("/", SLASH))
        except Problem:
            continue
        if place.is_symlink():
            continue
        if place.is_dir():
            yield path + "/", place
            yield from _walk(place, path + "/")
        elif place.is_file():
            yield path, place
