"""Someone's package, as a ZIP or a folder: its files, and the programs among them."""

import re
from collections.abc import Iterator, Mapping
from enum import IntEnum
from itertools import chain
from pathlib import Path, PurePosixPath

from opl_export.language import opo
from opl_export.problems import Problem
from s3a.build.manifest import MANIFEST
from s3a.build.mentions import loaded_names
from s3a.formats.archive import check_amount, is_hidden, is_zip, read_zip
from s3a.formats.volumes import fold
from s3a.host import psion_name
from s3a.input import read_as, read_bytes

_APP_LINE = re.compile(rb"(?im)^[ \t]*APP[ \t]+\w")
_PROC_LINE = re.compile(rb"(?im)^[ \t]*PROC[ \t]+\w")


class Kind(IntEnum):
    """The first of these that a package has is what its owner would start."""

    APPLICATION = 0
    RENAMED_APPLICATION = 1  # an OPA with an extension of its own
    APPLICATION_SOURCE = 2
    MODULE = 3
    SOURCE = 4


def read_download(path: Path) -> dict[str, bytes]:
    """By paths as the package spells them."""
    if not path.is_dir():
        return read_as(read_zip, path)
    found, size = [], 0
    try:
        for file in _walk(path):
            found.append(file)
            check_amount(len(found), size := size + file.stat().st_size)
    except Problem as problem:
        raise Problem(f"{path}: {problem}") from None
    return {
        "/".join(map(psion_name, file.relative_to(path).parts)): read_bytes(file) for file in found
    }


def _walk(root: Path) -> Iterator[Path]:
    folders = [root]
    for folder in folders:
        for path in sorted(folder.iterdir()):
            if is_hidden(path.name) or path.is_symlink():
                continue
            if path.is_dir():
                folders.append(path)
            elif path.is_file():
                yield path


def programs_in(files: Mapping[str, bytes]) -> dict[str, Kind]:
    """With the likeliest first."""
    kinds = {path: kind for path in files if (kind := _kind(path, files[path])) is not None}
    return dict(sorted(kinds.items(), key=lambda each: (each[1], fold(each[0]))))


def choose_program(files: Mapping[str, bytes], choice: str, package: str) -> str:
    """`choice` is the end of a program's path, with or without its extension, or else empty."""
    kinds = programs_in(files)
    if not kinds:
        if manifest := next((p for p in files if PurePosixPath(p).name == MANIFEST), None):
            raise Problem(
                f"{package} holds an app in Python, {manifest!r}: give its own folder, unpacked"
            )
        others = (what for data in files.values() if (what := opo.other_program(data)))
        inner = (f"{path!r}, which you must unpack" for path in files if is_zip(files[path]))
        instead = next((f": it has {what}" for what in chain(others, inner)), "")
        raise Problem(f"{package} holds no app.toml, and no OPA, OPO, OPL or APP file{instead}")
    if choice in kinds:  # a whole path may be the end of another
        return choice
    if choice:
        wanted = "/" + fold(choice.replace("\\", "/"))
        named = [path for path in kinds if _is_named(path, wanted)]
    else:
        loaded = {
            name for path in kinds for name in loaded_names(files[path]) if name != stem_of(path)
        }
        named = [p for p in kinds if kinds[p] < Kind.MODULE or stem_of(p) not in loaded] or [*kinds]
    best = [path for path in named if kinds[path] == kinds[named[0]]]
    if len(best) == 1:
        return best[0]
    cause = "holds several programs" if best else f"has no program {choice!r}"
    names = [PurePosixPath(path).name for path in kinds]
    lines = (
        f"\n  {package}:{name if [*map(fold, names)].count(fold(name)) == 1 else path}"
        for path, name in zip(kinds, names, strict=True)
        if path in best or not best
    )
    raise Problem(f"{package} {cause}. Give one of:{''.join(lines)}")


def choose_module(files: Mapping[str, bytes], choice: str, package: str) -> str:
    """As `choose_program`, among those that are translated."""
    modules = {path: data for path, data in files.items() if not is_source(path)}
    if not programs_in(modules) and (sources := programs_in(files)):
        raise Problem(f"{package} holds no OPA or OPO, only source: {', '.join(sources)}")
    return choose_program(modules, choice, package)


def stem_of(path: str) -> str:
    return fold(PurePosixPath(path).stem)


def is_source(path: str) -> bool:
    return path.upper().endswith(".OPL")


def _is_named(path: str, wanted: str) -> bool:
    whole = "/" + fold(path)
    return whole.endswith(wanted) or whole.rpartition(".")[0].endswith(wanted)


def _kind(path: str, data: bytes) -> Kind | None:
    suffix = PurePosixPath(path).suffix.upper()
    if data.startswith(opo.NATIVE_SIGNATURE):
        return Kind.APPLICATION if suffix == ".APP" else None
    if data.startswith(opo.SIGNATURE):
        if suffix in (".OPA", ".APP"):
            return Kind.APPLICATION
        if _has_app_header(data):
            return Kind.RENAMED_APPLICATION
        return Kind.MODULE if suffix == ".OPO" else None
    if is_source(path) and _PROC_LINE.search(data := data.replace(b"\r", b"\n")):
        return Kind.APPLICATION_SOURCE if _APP_LINE.search(data) else Kind.SOURCE
    return None


def _has_app_header(data: bytes) -> bool:
    try:
        return opo.read_module(data, "").app is not None
    except Problem:
        return False
