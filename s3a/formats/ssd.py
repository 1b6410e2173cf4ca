"""SSD images, RAM or Flash. Paths look like `APP/BANGKOK.OPA`."""

from collections.abc import Mapping
from datetime import datetime

from opl_export.problems import Problem
from s3a.formats.fat import JUMPS, fat_label, read_fat, write_fat
from s3a.formats.flash import SIGNATURE, read_flash, write_flash
from s3a.formats.volumes import UNDATED, Volume, disk_path, tree

__all__ = ["SIZES", "disk_path", "is_fresh", "is_ssd", "read_ssd", "read_volume", "write_ssd"]

SIZES = tuple(0x10000 << doubling for doubling in range(8))  # 64 KB to 8 MB

_LABEL = b"S3A".ljust(11)


def is_ssd(data: bytes) -> bool:
    return data.startswith((*JUMPS, SIGNATURE))


def read_volume(image: bytes) -> Volume:
    """Every file and folder on the disk, with its date."""
    if len(image) > SIZES[-1]:
        raise Problem("not an SSD image: the largest has 8 MB")
    return read_flash(image) if image.startswith(SIGNATURE) else read_fat(image)


def is_fresh(image: bytes) -> bool:
    """Whether this is a RAM image as a build writes it. A Psion dates whatever it saves."""
    volume = read_volume(image)
    return fat_label(image) == _LABEL and set(volume.dates.values()) == {UNDATED}


def read_ssd(image: bytes, *, empty_folders: bool = False) -> dict[str, bytes]:
    """Every file on the disk. If asked, an empty folder comes too, as `{"OPD/": b""}`."""
    files = read_volume(image).files
    in_use = {path[: path.rfind("/", 0, -1) + 1] for path in files}
    return {
        path: data
        for path, data in files.items()
        if not path.endswith("/") or (empty_folders and path not in in_use)
    }


def write_ssd(
    files: Mapping[str, bytes],
    size: int | None = None,
    *,
    dates: Mapping[str, datetime] | None = None,
    flash: bool = False,
) -> bytes:
    """An image of `size` bytes, or the smallest that fits. A path that ends in / is a folder."""
    if size is not None and size not in SIZES:
        raise Problem(f"an SSD's size is a power of two from 64 KB to 8 MB, not {size} bytes")
    root, total = tree(files, dates or {}), sum(map(len, files.values()))
    write = write_flash if flash else write_fat
    for candidate in [size] if size else SIZES:
        if total < candidate and (image := write(root, candidate, _LABEL)):
            return image
    raise Problem(f"the files do not fit on an SSD of {candidate // 1024} KB")
