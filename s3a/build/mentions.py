"""The files that a program names, as far as its text constants tell.

QCode is searched, not decoded, since protectors fill the gaps in it with random bytes.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

from opl_export.language import opo
from opl_export.portable.errors import PsionError
from s3a.device.storage.paths import FileSpec, parse

# A text constant in QCode has this opcode, and then its length.
_CONSTANT = re.compile(rb"\x2b(?=([\x01-\x7f]))")
_LOADM = (b"\xae", b"\xbc\xae")  # without TRAP, and with it
_QUOTED = re.compile(rb'(?i)(LOADM[ \t(]*)?"([^"\r\n]*)"')
_DRIVE = re.compile(r"^[^\\]*:")  # or what is left of one: d$+":\APP\"


def mentions(program: bytes) -> list[FileSpec]:
    """Every text of a module or a source that could be a file's name, or a part of one."""
    return [spec for spec, _ in _specs(program)]


def loaded_names(program: bytes) -> set[str]:
    """The modules whose names stand right after a LOADM."""
    return {spec.name for spec, is_loaded in _specs(program) if is_loaded}


def _specs(program: bytes) -> Iterator[tuple[FileSpec, bool]]:
    for text, is_loaded in _texts(program):
        name = _DRIVE.sub("", text.decode("cp850"))
        if name.isprintable():
            with suppress(PsionError):
                yield parse(name), is_loaded


def _texts(program: bytes) -> Iterator[tuple[bytes, bool]]:
    if program.startswith(opo.SIGNATURE):
        for match in _CONSTANT.finditer(program):
            end = match.end(1) + match[1][0]
            yield program[match.end(1) : end], program.startswith(_LOADM, end)
    else:
        yield from ((match[2], bool(match[1])) for match in _QUOTED.finditer(program))
