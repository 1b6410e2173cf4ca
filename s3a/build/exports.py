"""Writes an app's OPL, and beside it whatever else it takes to translate and run it."""

import zlib
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path, PurePosixPath

from opl_export.exporter import export
from opl_export.exporter.ir.nodes import Proc
from opl_export.exporter.ir.printer import dump
from opl_export.problems import Problem
from s3a.build.apps import build_app
from s3a.build.assets import ICON_SIZE, app_facts, icon_path
from s3a.build.loading import import_main
from s3a.build.manifest import App
from s3a.formats.pic import read_pic
from s3a.host import host_name
from s3a.input import read_as, read_bytes
from s3a.output import Outputs


def export_app(app: App, target: Path, force: bool = False) -> list[Path]:
    if target.suffix.upper() != ".OPL":
        raise Problem(f"{target}: the name of an export ends in .OPL")
    program = build_app(app)
    main, *modules = (source.file for source in program.sources.values())
    earlier = cache(lambda: _earlier_exports(target.parent, program.name))
    outputs, written = Outputs(force), [target]
    outputs.write(target, program.files[main])
    for path in [*modules, icon_path(app), f"OPD/{program.name}.DAT"]:
        if path in program.files:
            name = PurePosixPath(path).name
            if name == target.name.upper():
                raise Problem(f"{target}: a further module of the app has this name")
            written.append(target.with_name(host_name(name)))
            outputs.offer(written[-1], program.files[path], lambda old: _is_ours(old, earlier()))
    outputs.commit()
    return written


def show_passes(app: App, show: Callable[[str], None]) -> None:
    def observer(name: str, procs: Sequence[Proc]) -> None:
        show(f"==== after {name} ====\n{dump(procs)}")

    export(import_main(app), app_facts(app), observer)


def is_export(source: bytes, name: str) -> bool:
    """Whether this is the main module of the app `name`, as any release exports it."""
    heading = [line.strip() for line in source[:1000].upper().splitlines()]
    return {f"APP {name}".encode(), f'ICON "A:\\OPD\\{name}.ICN"'.encode()} <= set(heading)


def _earlier_exports(folder: Path, name: str) -> bytes:
    paths = (path for path in folder.iterdir() if path.suffix.upper() == ".OPL" and path.is_file())
    return b"".join(text for text in map(read_bytes, paths) if is_export(text, name)).upper()


def _is_ours(path: Path, earlier: bytes) -> bool:
    """A file is ours if an earlier export in its folder needs it, and it is of the right kind."""
    if path.suffix == ".OPL":
        return f'{path.stem}.OPO"'.encode() in earlier
    if not earlier:
        return False
    if path.suffix == ".DAT":
        data = read_bytes(path)
        return data[:4] == (zlib.crc32(data[4:]) >> 1).to_bytes(4, "little")
    try:
        return [plane.size for plane in read_as(read_pic, path)] == [ICON_SIZE] * 2
    except Problem:
        return False
