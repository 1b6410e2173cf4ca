"""Writes a translated module, and never over a source or somebody else's program."""

import re
from pathlib import Path

from opl_export.language.opo import SIGNATURE, read_module
from opl_export.problems import Problem
from opl_export.translator import Translation
from s3a.input import read_bytes
from s3a.output import Outputs

_PROCEDURE = re.compile(rb"(?i)\bPROC\s+\w+[%&$]?:")


def write_translation(new: Translation, source: Path, output: Path | None, force: bool) -> None:
    """With no `output`, it goes beside its source."""
    outputs = Outputs(force)
    path = output or source.with_suffix(".OPA" if new.is_app else ".OPO")
    if path.exists() and path.samefile(source):
        raise Problem(f"{path} is the source itself: name another file with -o")
    if output is None:
        outputs.offer(path, new.data, lambda old: _has_same_source(old, new))
    elif path.is_file() and not force and _is_source(path):
        raise Problem(f"{path} is a source, so nothing was written: --force replaces it")
    else:
        outputs.write(path, new.data)
    outputs.commit()


def _has_same_source(path: Path, new: Translation) -> bool:
    try:
        old = read_module(read_bytes(path), str(path))
    except Problem:
        return False
    return old.source_name == read_module(new.data, str(path)).source_name


def _is_source(path: Path) -> bool:
    data = read_bytes(path)
    if not data or data.startswith(SIGNATURE):
        return False
    return path.suffix.upper() in (".OPL", ".PY") or bool(_PROCEDURE.search(data))
