"""Lays out a package's files as its owner would on a Psion."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from opl_export.language import opo
from s3a.build.mentions import mentions
from s3a.device.storage.paths import FileSpec
from s3a.formats.volumes import MAX_PATH, NAME_CHARACTER, fold, is_plain_name

PROGRAM_FOLDERS = ("APP", "OPL", "OPO")
_HOMES = {".OPA": "APP/", ".APP": "APP/", ".OPL": "OPL/", ".WVE": "WVE/", ".IMG": "IMG/"}
_FOR_A_PC = (".TXT", ".DOC", ".BAT", ".DIZ", ".ME", ".1ST", ".MD", ".HTM", ".GIF", ".PNG", ".ZIP")


def short_stem(stem: str) -> str:
    """The nearest name that a Psion can have."""
    spelt = fold(stem).encode("cp850", "ignore").decode("cp850")
    kept = (each for each in re.findall(NAME_CHARACTER, spelt) if each.isprintable())
    return "".join(each for each in kept if each not in ":/")[:8] or "PROGRAM"


def split_package(
    files: Mapping[str, bytes], program: str
) -> tuple[dict[str, bytes], dict[str, bytes]]:
    """The files that have their places, by path; and the loose ones, by name.

    A package is laid out like a disk if its program lies in or below APP, OPL or OPO, and it has
    another folder. Whatever wraps that is dropped, as is a file whose name no Psion could ask for.
    """
    folders = fold(program).split("/")[:-1]
    depths = [depth for depth, name in enumerate(folders) if name in PROGRAM_FOLDERS]
    root = "".join(f"{name}/" for name in (folders[: depths[-1]] if depths else folders))
    used = {fold(path).removeprefix(root).rpartition("/")[0] for path in files} - {""}
    is_like_a_disk = bool(depths) and len(used) > 1
    placed: dict[str, bytes] = {}
    loose: dict[str, bytes] = {}
    for path in sorted(files, key=lambda path: (not fold(path).startswith(root), path.count("/"))):
        whole = fold(path)
        inside = whole.removeprefix(root) if whole.startswith(root) else ""
        has_place = "/" in inside and _fits(inside)
        if has_place:
            placed.setdefault(inside, files[path])
        if not (has_place and is_like_a_disk) and _fits(name := whole.rpartition("/")[2]):
            loose.setdefault(name, files[path])
    return placed, loose


def place_loose(
    loose: Mapping[str, bytes], placed: Mapping[str, bytes], entry: str
) -> dict[str, bytes]:
    """`placed`, and each loose file in the folders where the programs seem to look for it."""
    modules = {
        data for data in (*placed.values(), *loose.values()) if data.startswith(opo.SIGNATURE)
    }
    specs = sorted({spec for module in modules for spec in mentions(module) if spec.folder})
    files = dict(placed)
    folders = {path[: at + 1] for path in files for at, each in enumerate(path) if each == "/"}
    for name, data in loose.items():
        for folder in _folders_for(name, specs, entry):
            above = [folder[: at + 1] for at, each in enumerate(folder) if each == "/"]
            is_free = f"{folder}{name}/" not in folders and not any(f[:-1] in files for f in above)
            if is_free and _fits(folder + name):
                files.setdefault(folder + name, data)
                folders.update(above)
    return files


def _folders_for(name: str, specs: Sequence[FileSpec], entry: str) -> list[str]:
    suffix, program = PurePosixPath(name).suffix, PurePosixPath(entry)
    if named := [_folder(spec) for spec in specs if _names(spec, name)]:
        return named
    if suffix in _FOR_A_PC:
        return [""]
    if suffix in _HOMES:
        return [_HOMES[suffix]]
    beside = [f"{program.parent}/"] * (suffix == ".OPO")  # where LOADM looks
    bare = [_folder(spec) for spec in specs if spec.folders and not spec.leaf]
    return beside + bare or [f"APP/{program.stem}/"]


def _names(spec: FileSpec, name: str) -> bool:
    """A program may add a number to a name, and a keyword its own extension."""
    if not spec.name.strip("*") and not spec.extension.strip(".*"):
        return False
    if spec.extension:
        return spec.matches(name)
    stem = name.partition(".")[0]
    return not name.endswith((*_FOR_A_PC, ".OPA", ".OPL")) and spec.name in (
        stem,
        stem.rstrip("0123456789"),
    )


def _folder(spec: FileSpec) -> str:
    return "".join(f"{name}/" for name in spec.folders)


def _fits(path: str) -> bool:
    is_spelt = path.encode("cp850", "ignore").decode("cp850") == path and ":" not in path
    return is_spelt and len(path) <= MAX_PATH and all(map(is_plain_name, path.split("/")))
