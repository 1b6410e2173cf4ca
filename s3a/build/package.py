"""Writes built programs out: as a folder, a ZIP archive and a disk image.

The archive and the image of the last build are also the record of what it put into the folder.
That is how a rebuild tells its own files from the user's.
"""

import io
import zipfile
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from opl_export.problems import Problem
from s3a.build.exports import is_export
from s3a.build.program import Program
from s3a.formats.ssd import disk_path, is_fresh, read_ssd, write_ssd
from s3a.host import host_name, host_path
from s3a.input import MAX_BYTES, read_bytes
from s3a.output import Outputs, holds

SHARED_DISK = "ALL.SSD"
ROOM_TO_SAVE = 16 * 1024
_DATE = (1996, 1, 1, 0, 0, 0)  # a fixed one keeps builds reproducible


def write_packages(programs: Sequence[Program], folder: Path, force: bool = False) -> list[Path]:
    """Gives the archives and disks. All is written, or nothing."""
    outputs, packed = Outputs(force), []
    for program in programs:
        archive, disk = (folder / host_name(f"{program.name}.{end}") for end in ("ZIP", "SSD"))
        last_build = _on_our_disk(disk) | _in_our_archive(archive)
        _lay_out(outputs, program, folder / host_name(program.name), last_build)
        outputs.offer(archive, _archive(program.files), lambda old: bool(_in_our_archive(old)))
        outputs.offer(disk, _disk(program.files), lambda old: bool(_on_our_disk(old)))
        packed += [archive, disk]
    if len(programs) > 1:
        if (shared := folder / SHARED_DISK) in packed:
            raise Problem(f"{shared} is the disk of all the apps: build the app All by itself")
        outputs.offer(shared, _disk(_merged(programs)), lambda old: bool(_on_our_disk(old)))
        packed.append(shared)
    outputs.commit()
    return packed


def _lay_out(outputs: Outputs, program: Program, root: Path, last: Mapping[str, bytes]) -> None:
    old = {host_path(root, path): data for path, data in last.items()}
    new = {host_path(root, path): data for path, data in program.files.items()}
    is_ours = _owner_test(old, host_path(root, f"OPL/{program.name}.OPL"), program.name)
    for path, data in new.items():
        outputs.offer(path, data, is_ours)
    in_use = {path.parent for path in new}
    for path in old.keys() - new.keys():
        if holds(path, old[path]) and not path.is_symlink():
            outputs.remove(path)
            if path.parent not in in_use and not path.parent.is_symlink():
                outputs.remove(path.parent)


def _owner_test(old: Mapping[Path, bytes], source: Path, name: str) -> Callable[[Path], bool]:
    if old:
        return lambda path: holds(path, old.get(path))
    # The archive and the image were moved away, so only the OPL can tell whose the folder is.
    return lambda _: source.is_file() and is_export(read_bytes(source), name)


def _in_our_archive(path: Path) -> dict[str, bytes]:
    """Nothing, unless a build wrote it."""
    faults = (OSError, Problem, zipfile.BadZipFile, zlib.error, RuntimeError, ValueError, EOFError)
    with suppress(*faults), zipfile.ZipFile(path) as archive:
        entries = archive.infolist()
        is_small = sum(entry.file_size for entry in entries) <= MAX_BYTES
        if is_small and all(entry.date_time == _DATE for entry in entries):
            return {disk_path(entry.filename): archive.read(entry) for entry in entries}
    return {}


def _on_our_disk(path: Path) -> dict[str, bytes]:
    """Nothing, unless a build wrote it and no Psion has saved on it since."""
    with suppress(OSError, Problem):
        if is_fresh(image := read_bytes(path)):
            return read_ssd(image)
    return {}


def _archive(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, data in sorted(files.items()):
            entry = zipfile.ZipInfo(path, _DATE)
            entry.create_system, entry.external_attr = 3, 0o100644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _disk(files: Mapping[str, bytes]) -> bytes:
    roomy = write_ssd({**files, "ROOM.TMP": bytes(ROOM_TO_SAVE)})
    return write_ssd(files, len(roomy))


def _merged(programs: Sequence[Program]) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for program in programs:
        for path, data in program.files.items():
            if files.setdefault(path, data) != data:
                raise Problem(f"two apps each have their own {path}: rename one, or build apart")
    return files
