"""Programs that come as a file: OPL to translate, a translated module, or a disk image."""

import re
from pathlib import Path

from opl_export.language.opo import read_module
from opl_export.problems import Problem
from s3a.build.program import Program, Source
from s3a.device.storage.folder import FolderDisk
from s3a.formats.ssd import is_ssd, read_ssd
from s3a.input import read_as, read_bytes

_PROGRAM_FOLDERS = ("APP", "OPL", "OPO")
_COMPANION_FOLDERS = ("APP", "OPD", "OPO", "WVE")


def load_program(path: Path, encoding: str = "utf-8") -> Program:
    if path.suffix.upper() == ".OPL":
        from opl_export.translator import read_source, translate_file

        translation = translate_file(path, encoding=encoding)
        data, source = translation.data, Source(str(path), read_source(path, encoding), translation)
    elif path.suffix.upper() == ".SSD" or is_ssd(read_bytes(path)):
        return _first_on_disk(path)
    else:
        data, source = read_bytes(path), None
    stem = re.sub(r"[^A-Z0-9_]", "", path.stem.upper())[:8] or "PROGRAM"
    entry = f"APP/{stem}.OPA" if read_module(data, str(path)).app else f"OPO/{stem}.OPO"
    return Program(entry, _companions(path) | {entry: data}, {entry: source} if source else {})


def _first_on_disk(path: Path) -> Program:
    files = read_as(read_ssd, path)
    programs = sorted(name for name in files if re.fullmatch(r"APP/\w+\.OPA|OPO/\w+\.OPO", name))
    if not programs:
        raise Problem(f"{path}: the disk has no OPA in \\APP\\ and no OPO in \\OPO\\")
    return Program(programs[0], files)


def _companions(path: Path) -> dict[str, bytes]:
    """A program in a folder that is laid out like a disk comes with copies of its files."""
    folder = path.resolve().parent
    if folder.name not in _PROGRAM_FOLDERS:
        return {}
    disk = FolderDisk(folder.parent)
    return {
        key: data
        for name in _COMPANION_FOLDERS
        if disk.is_folder((name,))
        for key, data in disk.files((name,)).items()
    }
