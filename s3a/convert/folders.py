"""A folder of the host, to and from what an SSD holds."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from opl_export.problems import Problem
from s3a.formats.ssd import SIZES
from s3a.formats.volumes import SLASH, Volume, disk_path
from s3a.host import host_path, psion_name
from s3a.output import Outputs


def read_folder(root: Path, image: Path, tell: Callable[[str], None]) -> Volume:
    """All but links, hidden files and the `image` that is being made."""
    volume, room, folders = Volume(), SIZES[-1], [root]
    for folder in folders:
        for path in sorted(folder.iterdir()):
            is_ordinary = not path.is_symlink() and (path.is_dir() or path.is_file())
            if not is_ordinary or path.name.startswith(".") or path.resolve() == image.resolve():
                tell(f"left out {path}")
                continue
            name = "/".join(psion_name(p).replace("/", SLASH) for p in path.relative_to(root).parts)
            disk_path(name)  # refuse a name before reading what is under it
            if name in volume.files or f"{name}/" in volume.files:
                raise Problem(f"{path} and another file beside it are one name to a Psion")
            facts = path.stat()
            if path.is_dir():
                folders.append(path)
                name += "/"
            elif (room := room - facts.st_size) < 0:
                raise Problem("the files do not fit on an SSD, which holds 8 MB at most")
            volume.files[name] = b"" if path.is_dir() else path.read_bytes()
            volume.dates[name] = datetime.fromtimestamp(facts.st_mtime)
    return volume


def write_folder(root: Path, volume: Volume, force: bool) -> None:
    """Add to `root`."""
    outputs = Outputs(force)
    outputs.make_folder(root)
    for name, data in volume.files.items():
        path = host_path(root, name)
        _check_place(root, path, name.endswith("/"))
        if name.endswith("/"):
            outputs.make_folder(path)
        else:
            outputs.offer(path, data)
        if name in volume.dates:
            outputs.date(path, volume.dates[name].timestamp())
    outputs.commit()


def _check_place(root: Path, path: Path, is_folder: bool) -> None:
    if path.is_symlink() or not path.resolve().is_relative_to(root.resolve()):
        raise Problem(f"{path} is a link, so nothing was written")
    if path.exists() and not (path.is_dir() if is_folder else path.is_file()):
        raise Problem(f"{path} is in the way, so nothing was written")
