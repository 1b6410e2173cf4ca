"""Writes an app's OPL, and beside it whatever else it takes to translate and run it."""

import hashlib
import json
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from opl_export.exporter import export, export_script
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

_RECORD_VERSION = 1


def export_app(app: App, target: Path, force: bool = False) -> list[Path]:
    if target.suffix.upper() != ".OPL":
        raise Problem(f"{target}: the name of an export ends in .OPL")
    if target.exists() and any(target.samefile(own.path) for own in app.opl):
        raise Problem(f"{target} is a source of the app itself: name another file with -o")
    program = build_app(app)
    main, *modules = (source.file for source in program.sources.values())
    beside = {
        host_name(PurePosixPath(path).name): program.files[path]
        for path in [*modules, icon_path(app), f"OPD/{program.name}.DAT"]
        if path in program.files
    }
    if target.name.upper() in beside:
        raise Problem(f"{target}: a further module of the app has this name")
    outputs = Outputs(force)
    outputs.write(target, program.files[main])
    _put_beside(outputs, target, program.name, beside)
    outputs.commit()
    return [target, *map(target.with_name, beside)]


def _put_beside(outputs: Outputs, target: Path, app: str, files: Mapping[str, bytes]) -> None:
    """A hidden record of their digests tells the next export which of them are still ours."""
    record = target.with_name(f".s3a-export-{app}.json")
    last = _read_record(record)

    def is_ours(path: Path) -> bool:
        if last:
            return last.get(path.name) == _digest(read_bytes(path))
        return _is_of_first_release(path, _earlier_exports(path.parent, app))

    for name, data in files.items():
        outputs.offer(target.with_name(name), data, is_ours)
    for path in target.parent.iterdir() if last else ():
        is_stale = path.name in last.keys() - files.keys() - {target.name.upper()}
        if is_stale and path.is_file() and not path.is_symlink() and is_ours(path):
            outputs.remove(path)
    digests = {name: _digest(data) for name, data in files.items()}
    text = json.dumps({"format": _RECORD_VERSION, "files": digests}, indent=1)
    outputs.offer(record, f"{text}\n".encode(), lambda _: bool(last))


def _read_record(path: Path) -> dict[str, str]:
    with suppress(OSError, ValueError, KeyError, TypeError):
        record = json.loads(read_bytes(path))
        if record["format"] == _RECORD_VERSION:
            return dict(record["files"])
    return {}


def _digest(data: bytes) -> str:
    """Other line ends, as Git may give a file, are no change."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:16]


def show_passes(app: App, show: Callable[[str], None]) -> None:
    def observer(name: str, procs: Sequence[Proc]) -> None:
        show(f"==== after {name} ====\n{dump(procs)}")

    if app.is_script:
        export_script(app.main, app_facts(app), app.calls_main, observer)
    else:
        export(import_main(app), app_facts(app), observer)


def is_export(source: bytes, name: str) -> bool:
    """Whether this is the main module of the app `name`, as any release exports it."""
    heading = [line.strip() for line in source[:1000].upper().splitlines()]
    return {f"APP {name}".encode(), f'ICON "A:\\OPD\\{name}.ICN"'.encode()} <= set(heading)


def _earlier_exports(folder: Path, name: str) -> bytes:
    paths = (path for path in folder.iterdir() if path.suffix.upper() == ".OPL" and path.is_file())
    return b"".join(text for text in map(read_bytes, paths) if is_export(text, name)).upper()


def _is_of_first_release(path: Path, earlier: bytes) -> bool:
    """That kept no record, so a file is ours if it is of the right kind and an export needs it."""
    if path.suffix == ".OPL":
        return f'{path.stem}.OPO"'.encode() in earlier
    if path.suffix == ".DAT":
        data = read_bytes(path)
        return data[:4] == (zlib.crc32(data[4:]) >> 1).to_bytes(4, "little")
    try:
        return bool(earlier) and [each.size for each in read_as(read_pic, path)] == [ICON_SIZE] * 2
    except Problem:
        return False
