"""Finding and reading a source file, and the icon that it names."""

import re
import unicodedata
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from pathlib import Path, PureWindowsPath

from opl_export.language.opo import SIGNATURE, other_program
from opl_export.problems import Problem
from opl_export.text import without_end_mark

LARGEST_SOURCE = 4 * 1024 * 1024
LARGEST_ICON = 0x7FFF
_CURE = "use --encoding cp850"


def read_source(path: Path, encoding: str = "utf-8", cure: str = _CURE) -> str:
    """The text of an OPL file. `encoding` is "cp850" for one that came from a Psion."""
    with path.open("rb") as file:
        return decode_source(file.read(LARGEST_SOURCE + 1), str(path), encoding, cure)


def decode_source(data: bytes, path: str, encoding: str, cure: str = _CURE) -> str:
    if len(data) > LARGEST_SOURCE:
        raise Problem(f"{path}: a source can have 4 MB at most")
    if what := "already translated" if data.startswith(SIGNATURE) else other_program(data):
        raise Problem(f"{path}: not OPL source: it is {what}")
    if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) or b"P\0R\0O\0C" in data.upper():
        raise Problem(f"{path}: this is UTF-16, or Notepad's Unicode: save the file as UTF-8")
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = len(data[: error.start + 1].splitlines())
        raise Problem(
            f"{path}:{line}: not {encoding.upper()} text; if it came from a Psion, {cure}"
        ) from None


def split_lines(text: str) -> list[str]:
    """The lines of a source, whatever ends them."""
    text = unicodedata.normalize("NFC", without_end_mark(text.removeprefix("\ufeff")))
    text = text.replace("\0", " ")  # as the editor does
    return re.split("\r\n?|\n", text.removesuffix("\n").removesuffix("\r"))


def read_icon_near(source: Path, name: str) -> bytes:
    """Read the file that ICON names, such as `M:\\OPD\\X.PIC`, in any letter case.

    The source's folder stands for the disk, or the folder above does, as when the source is in
    OPL. A Psion looks for a bare name in APP. Failing that, the file may lie beside the source.
    """
    wanted = PureWindowsPath(name.rpartition(":")[2].lstrip("\\"))
    if not wanted.suffix:
        wanted = wanted.parent / f"{wanted.name}.PIC"
    folder = source.absolute().parent
    for root, parts in (
        (folder, wanted.parts),
        (folder.parent, wanted.parts),
        (folder.parent, ("APP", *wanted.parts)),
        (folder, (wanted.name,)),
    ):
        if found := _find(root, parts):
            with found.open("rb") as file:
                return file.read(LARGEST_ICON + 1)
    raise FileNotFoundError(name)


def _find(path: Path, parts: tuple[str, ...]) -> Path | None:
    if not parts:
        return path if path.is_file() else None
    entries = sorted(path.iterdir()) if path.is_dir() else []
    matches = (entry for entry in entries if entry.name.upper() == parts[0].upper())
    return next(filter(None, (_find(entry, parts[1:]) for entry in matches)), None)
