"""Writes a decompiled source and its icon, and never over work that has been done on either."""

import re
from itertools import chain, count
from pathlib import Path

from opl_export.decompiler import decompile
from opl_export.language.opo import read_module
from opl_export.problems import Problem
from s3a.build.downloads import stem_of
from s3a.build.foreign import load_module, split_choice
from s3a.build.installing import short_stem
from s3a.output import Outputs, holds


def write_decompilation(
    given: Path, output: Path | None, encoding: str, force: bool
) -> tuple[str, ...]:
    """With no `output`, it goes beside the program or its package. Returns the notes."""
    program, choice = split_choice(given)
    inside, data = load_module(program, choice)
    module = read_module(data, str(program / inside))
    stem = short_stem(stem_of(inside)) if inside else program.stem
    beside = program.parent / f"{stem}.OPL"
    path = output or beside
    if path.exists() and path.samefile(program):
        raise Problem(f"{path} is the program itself: name another file with -o")
    outputs = Outputs(force)
    if module.app and module.app.icon:
        is_stream = path.exists() and not path.is_file()
        icon = _icon_path(beside if is_stream else path, module.app.icon)
        outputs.write(icon, module.app.icon)
        result = decompile(module, icon.name)
    else:
        result = decompile(module)
    text = result.text.replace("\n", "\r\n") if encoding == "cp850" else result.text
    outputs.offer(path, text.encode(encoding))
    outputs.commit()
    return result.notes


def _icon_path(source: Path, icon: bytes) -> Path:
    """A name that a Psion can have. A program's own pictures often have the first choice."""
    stem = re.sub("[^A-Z0-9_-]", "", source.stem.upper()) or "ICON"
    others = list(source.parent.iterdir()) if source.parent.is_dir() else []
    taken = {each.name.upper() for each in others if not holds(each, icon)} | {source.name.upper()}
    numbers = chain([""], map(str, count(2)))
    names = (f"{stem[: 8 - len(number)]}{number}.PIC" for number in numbers)
    return source.parent / next(name for name in names if name not in taken)
