"""A folder of the host, to and from what an SSD holds."""

import os
import tempfile
import unicodedata
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from opl_export.problems import Problem
from s3a.formats.ssd import SIZES
from s3a.formats.volumes import Volume, disk_path


def read_folder(root: Path, image: Path, tell: Callable[[str], None]) -> Volume:
    """All but links, hidden files and the `image` that is being made."""
    volume, room, folders = Volume(), SIZES[-1], [root]
    for folder in folders:
        for path in sorted(folder.iterdir()):
            is_ordinary = not path.is_symlink() and (path.is_dir() or path.is_file())
            if not is_ordinary or path.name.startswith(".") or path.resolve() == image.resolve():
                tell(f"left out {path}")
                continue
            name = unicodedata.normalize("NFC", path.relative_to(root).as_posix())
            disk_path(name)  # refuse a name before reading what is under it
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
    """Add to `root`. Nothing in it changes until all is checked, and written under other names."""
    for name, data in volume.files.items():
        _check_place(root, name, data, force)
    root.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".s3a-", dir=root) as drafts:
        for number, data in enumerate(volume.files.values()):
            Path(drafts, str(number)).write_bytes(data)
        for number, name in enumerate(volume.files):
            if name.endswith("/"):
                (root / name).mkdir(exist_ok=True)
            else:
                Path(drafts, str(number)).replace(root / name)
    for name, date in volume.dates.items():
        os.utime(root / name, (date.timestamp(), date.timestamp()))


def _check_place(root: Path, name: str, data: bytes, force: bool) -> None:
    path = root / name
    if path.is_symlink() or not path.resolve().is_relative_to(root.resolve()):
        raise Problem(f"{path} is a link, so nothing was written")
    if not path.exists():
        return
    if not (path.is_dir() if name.endswith("/") else path.is_file()):
        raise Problem(f"{path} is in the way, so nothing was written")
    if (
        path.is_file()
        and not force
        and (path.stat().st_size != len(data) or path.read_bytes() != data)
    ):
        raise Problem(f"{path} exists and differs, so nothing was written: --force replaces it")
