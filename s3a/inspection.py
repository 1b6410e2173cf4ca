"""Describes a Psion file. Its content says what it is; its name says nothing."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from opl_export.language import opo
from opl_export.language.disassembly import disassemble
from opl_export.problems import Problem
from s3a.formats import dbf, flash, fon, pic, ssd, wrd, wve
from s3a.formats.archive import is_zip, read_zip
from s3a.formats.sheets import headings
from s3a.formats.tables import read_table
from s3a.input import read_bytes

_PROCEDURE = re.compile(rb"(?im)(?:^|\r|\A\xef\xbb\xbf)[ \t]*PROC[ \t]+[^\s:]+:")
_ORGANISER_PROCEDURE = re.compile(rb"(?is)[a-z]\w{0,7}[%$]?:(\([^\n]*\))?\s*\n.*(RETURN|LOCAL)")
_NAMED_ONLY = {
    b"AgendaFileType*\0": "a diary of Agenda",
    b"SPREADSHEET\0": "a worksheet of Sheet",
}


def describe(path: Path) -> str:
    """What the file is, in its first line, and then what it holds."""
    data = read_bytes(path)
    module = opo.read_module(data, str(path)) if data.startswith(opo.SIGNATURE) else None
    try:
        first, *rest = disassemble(module) if module else _describer(data)(data)
    except Problem as problem:
        raise Problem(f"{path}: {problem}") from None
    return "\n".join([f"{path}: {_printable(first)}", *map(_printable, rest)])


def _describer(data: bytes) -> Callable[[bytes], Iterable[str]]:
    if data.startswith(pic.SIGNATURE):
        return _picture
    if data.startswith(wve.SIGNATURE):
        return _sound
    if data.startswith((fon.SIGNATURE, fon.FAST_SIGNATURE)):
        return _font
    if data.startswith(dbf.SIGNATURE):
        return _data_file
    if data.startswith(wrd.SIGNATURE):
        return _document
    if ssd.is_ssd(data):
        return _disk
    return _package if is_zip(data) else _other


def _picture(data: bytes) -> Iterator[str]:
    bitmaps = pic.read_pic(data)
    yield f"picture (PIC) of {_count(len(bitmaps), 'bitmap')}"
    for number, bitmap in enumerate(bitmaps):
        yield f"{number:5}  {bitmap.width}x{bitmap.height}"


def _sound(data: bytes) -> Iterator[str]:
    sound = wve.read_wve(data)
    yield f"sound (WVE) of {len(sound.samples) / wve.RATE:.2f} s"
    yield f"{_count(len(sound.samples), 'sample')}, then {sound.silence / 32:.2f} s of silence"
    yield f"plays {_count(max(sound.repeats, 1), 'time')}"


def _font(data: bytes) -> Iterator[str]:
    font = fon.read_fon(data)
    yield f"{'fast ' * data.startswith(fon.FAST_SIGNATURE)}font (FON) {font.name}"
    yield f"height {font.height}, ascent {font.ascent}, descent {font.descent}"
    codes = f", codes {min(font.glyphs)} to {max(font.glyphs)}" if font.glyphs else ""
    yield _count(len(font.glyphs), "glyph") + codes


def _disk(data: bytes) -> Iterator[str]:
    files = ssd.read_ssd(data, empty_folders=True)
    count = sum(not path.endswith("/") for path in files)
    kind = "Flash" if data.startswith(flash.SIGNATURE) else "RAM"
    yield f"{kind} SSD image of {len(data) // 1024} KB with {_count(count, 'file')}"
    yield from _listing(files)


def _package(data: bytes) -> Iterator[str]:
    files = read_zip(data)
    yield f"ZIP of {_count(len(files), 'file')}"
    yield from _listing(files)


def _listing(files: Mapping[str, bytes]) -> Iterator[str]:
    return (f"{len(content):8}  {path}" for path, content in sorted(files.items()))


def _data_file(data: bytes) -> Iterator[str]:
    table = read_table(data)
    fields, records = _count(len(table.types), "field"), _count(len(table.rows), "record")
    yield f"data file (DBF or ODB) of {fields} and {records}"
    yield " " * 7 + " | ".join(headings(table))
    for number, row in table.rows.items():
        yield f"{number:5}  {' | '.join(map(str, row))}".rstrip()
    if table.is_cut_short:
        yield "one more record is cut short"


def _document(data: bytes) -> Iterator[str]:
    if wrd.has_password(data):
        yield "document of Word (WRD) with a password"
        return
    text = wrd.read_wrd(data)
    yield f"document of Word (WRD) of {_count(len(text.split()), 'word')}"
    yield from text.expandtabs().split("\n")[:-1]


def _other(data: bytes) -> Iterator[str]:
    named = (what for start, what in _NAMED_ONLY.items() if data.startswith(start))
    if what := opo.other_program(data) or next(named, None):
        yield what
    elif b"\0" not in data and (procedures := _PROCEDURE.findall(data)):
        lines = _count(len(data.splitlines()), "line")
        yield f"OPL source of {lines} with {_count(len(procedures), 'procedure')}"
    elif b"\0" not in data and _ORGANISER_PROCEDURE.match(data):
        yield "OPL source for the Organiser II; only Series 3 and 3a OPL is supported"
    else:
        raise Problem("not a kind of Psion file that s3a knows" if data else "the file is empty")


def _count(number: int, thing: str) -> str:
    return f"{number} {thing}{'s' * (number != 1)}"


def _printable(line: str) -> str:
    """Names and strings come from the file, and must not act on the terminal."""
    return re.sub(r"[\x00-\x1f\x7f]", lambda control: f"\\x{ord(control[0]):02x}", line)
