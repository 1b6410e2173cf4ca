"""Programs that are not ours: a source, a translated module, a disk image, a ZIP or a folder."""

import logging
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath

from opl_export.language import opo
from opl_export.portable.errors import PsionError
from opl_export.problems import Problem
from s3a.build.downloads import choose_module, choose_program, is_source, read_download, stem_of
from s3a.build.installing import PROGRAM_FOLDERS, place_loose, short_stem, split_package
from s3a.build.mentions import loaded_names, mentions
from s3a.build.program import Program, Source
from s3a.device.storage.disks import key_of
from s3a.device.storage.folder import FolderDisk
from s3a.formats.archive import is_zip
from s3a.formats.ssd import SIZES, is_ssd, read_ssd
from s3a.formats.volumes import disk_path, fold, tree
from s3a.input import read_as, read_bytes

_COMPANION_FOLDERS = ("APP", "OPD", "OPO", "WVE")
_notes = logging.getLogger("s3a")


def split_choice(given: str | Path) -> tuple[Path, str]:
    """`games.zip:CHESS` is one program of a package."""
    package, _, choice = str(given).rpartition(":")
    if package and Path(package).exists() and not Path(given).exists():
        return Path(package), choice
    return Path(given), ""


def load_program(path: Path, encoding: str = "utf-8", choice: str = "") -> Program:
    if is_package(path):
        return load_package(path, choice)
    if _is_disk(path):
        return _on_disk(path, choice)
    refuse_choice(path, choice)
    return _lone_file(path, read_bytes(path), encoding)


def load_module(path: Path, choice: str = "") -> tuple[str, bytes]:
    """A file as it is, or one program out of many files, with its path among them."""
    if is_package(path) or _is_disk(path):
        files = read_download(path) if is_package(path) else read_as(read_ssd, path)
        inside = choose_module(files, choice, str(path))
        return inside, files[inside]
    refuse_choice(path, choice)
    return "", read_bytes(path)


def is_package(path: Path) -> bool:
    return path.is_dir() or path.suffix.upper() == ".ZIP" or is_zip(_content(path))


def _is_disk(path: Path) -> bool:
    return path.suffix.upper() == ".SSD" or (is_ssd(_content(path)) and not is_source(path.name))


def _content(path: Path) -> bytes:
    """A pipe can be read only once, so it is taken for a single program."""
    return read_bytes(path) if path.is_file() else b""


def refuse_choice(path: Path, choice: str) -> None:
    if choice:
        raise Problem(f"{path} is no ZIP or folder of programs: leave out :{choice}")


def load_package(path: Path, choice: str = "") -> Program:
    """On drive A, and installed on drive M too."""
    files = read_download(path)
    chosen = choose_program(files, choice, str(path))
    placed, loose = split_package(files, chosen)

    def translated(inside: str) -> Source:
        data = files[inside]
        icon = partial(_icon_among, files)
        return _translated(data, str(path / inside), likely_encoding(data), icon)

    source = translated(chosen) if is_source(chosen) else None
    data = source.translation.data if source else files[chosen]
    entry = _entry(stem_of(chosen), data, str(path / chosen))
    if not source:  # it stays where the package has it, if that is a place to start it from
        twins = (each for each in placed if each.endswith(entry[3:]) and placed[each] == data)
        entry = next(twins, entry)
    ready = {stem_of(each) for each in files if each.upper().endswith(".OPO")} | {stem_of(chosen)}
    others = {stem_of(p): p for p in files if is_source(p) and stem_of(p) not in ready}
    modules = [each for each in (data, *files.values()) if each.startswith(opo.SIGNATURE)]
    sources = _loaded_sources(modules, {name: partial(translated, p) for name, p in others.items()})
    loose |= _as_modules(sources, entry)
    laid_out = place_loose(loose, placed | {entry: data}, entry)
    tree(laid_out, {})  # refuses a file that is a folder too
    if sum(map(len, laid_out.values())) > SIZES[-1]:
        raise Problem(f"{path}: the files do not fit on a Psion's disk, which holds 8 MB at most")
    return Program(
        entry,
        laid_out,
        sources | ({entry: source} if source else {}),
        installed=laid_out,
        loose=loose,
    )


def likely_encoding(source: bytes) -> str:
    return "utf-8" if source.decode(errors="ignore").encode() == source else "cp850"


def _lone_file(path: Path, data: bytes, encoding: str) -> Program:
    source = _translated_file(path, encoding) if is_source(path.name) else None
    data = source.translation.data if source else data
    entry = _entry(path.stem, data, str(path))
    program = Program(entry, _companions(path) | {entry: data}, {entry: source} if source else {})
    if not data.startswith(opo.SIGNATURE):
        return program
    beside = {fold(each.name): each for each in sorted(path.parent.iterdir()) if each.is_file()}
    had = {stem_of(each) for each in program.files if each.endswith(".OPO") or each == entry}
    makers = {
        stem_of(name): partial(_translated_file, each, encoding)
        for name, each in beside.items()
        if is_source(name) and stem_of(name) not in had
    }
    sources = _loaded_sources([data], makers)
    loose = _as_modules(sources, entry)
    for name in {f"{stem}.OPO" for each in (data, *loose.values()) for stem in loaded_names(each)}:
        if name in beside and stem_of(name) not in had:
            loose.setdefault(name, read_bytes(beside[name]))
    modules = place_loose(loose, {entry: data}, entry) if loose else {}
    return replace(
        program,
        files={**modules, **program.files},
        sources={**sources, **program.sources},
        installed=modules,
        loose=loose,
    )


def _entry(stem: str, data: bytes, file: str) -> str:
    stem = short_stem(stem)
    if data.startswith(opo.NATIVE_SIGNATURE) and file.upper().endswith(".APP"):
        return f"APP/{stem}.APP"
    return f"APP/{stem}.OPA" if opo.read_module(data, file).app else f"OPO/{stem}.OPO"


def _loaded_sources(
    modules: list[bytes], makers: Mapping[str, Callable[[], Source]]
) -> dict[str, Source]:
    """The sources that these modules may load, and so on, by the name of each one's OPO."""
    found: dict[str, Source] = {}
    left = dict(makers)
    for module in modules:
        certain = loaded_names(module)
        for name in sorted(left.keys() & {spec.name for spec in mentions(module)}):
            # A text that only happens to be a source's name must not stop the program.
            with suppress(*[] if name in certain else [Problem]):
                found[f"{name}.OPO"] = source = left[name]()
                modules.append(source.translation.data)
                del left[name]
    return found


def _as_modules(sources: Mapping[str, Source], entry: str) -> dict[str, bytes]:
    """Where a name has no extension, LOADM adds the program's own."""
    return {
        stem_of(name) + extension: source.translation.data
        for name, source in sources.items()
        for extension in (".OPO", PurePosixPath(entry).suffix)
    }


def _translated_file(path: Path, encoding: str) -> Source:
    from opl_export.translator.source import read_icon_near

    return _translated(read_bytes(path), str(path), encoding, partial(read_icon_near, path))


def _translated(data: bytes, file: str, encoding: str, read_icon: Callable[[str], bytes]) -> Source:
    from opl_export.translator import translate
    from opl_export.translator.source import decode_source

    def icon_or_none(name: str) -> bytes:
        try:
            return read_icon(name)
        except FileNotFoundError:
            _notes.warning("%s: the icon %s is missing, so it runs with none", file, name)
            return b""

    text = decode_source(data, file, encoding)
    return Source(file, text, translate(text, file=file, read_icon=icon_or_none))


def _icon_among(files: Mapping[str, bytes], name: str) -> bytes:
    wanted = fold(PureWindowsPath(name.rpartition(":")[2]).name)
    for path, data in files.items():
        if fold(PurePosixPath(path).name) in (wanted, f"{wanted}.PIC"):
            return data
    raise FileNotFoundError(name)


def _on_disk(path: Path, choice: str) -> Program:
    files = read_as(read_ssd, path)
    if choice:
        return Program(choose_module(files, choice, str(path)), files)
    for pattern in (r"APP/[^/]+\.OPA|OPO/[^/]+\.OPO", r"APP/[^/]+\.APP"):
        if programs := sorted(name for name in files if re.fullmatch(pattern, name)):
            return Program(programs[0], files)
    raise Problem(f"{path}: the disk has no OPA in \\APP\\ and no OPO in \\OPO\\")


def _companions(path: Path) -> dict[str, bytes]:
    """A program in a folder that is laid out like a disk comes with copies of its files."""
    folder = path.resolve().parent
    if folder.name.upper() not in PROGRAM_FOLDERS:
        return {}
    disk, files = FolderDisk(folder.parent), {}
    for name in _COMPANION_FOLDERS:
        # The likeness may be chance, so what a Psion could not name or read is left out.
        with suppress(PsionError):
            for location in disk.walk((name,)) if disk.is_folder((name,)) else ():
                with suppress(PsionError, Problem):
                    files[disk_path(key_of(location))] = disk.read(location)
    return files
