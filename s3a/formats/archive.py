"""ZIP archives, read in memory and within limits. Paths look like `Game/App/game.opa`."""

import io
import re
import stat
import struct
import zipfile
import zlib
from contextlib import suppress

from opl_export.problems import Problem
from s3a.formats.pkzip1 import explode, unshrink

MOST_BYTES = 32 * 1024 * 1024
MOST_FILES = 5000

_STARTS = (b"PK\3\4", b"PK\5\6", b"PK00PK")  # a file, no file, and a span of one floppy disk
_DOS_PROGRAM = b"MZ"
_LOCKED, _UTF8 = 1, 0x800  # an entry's flags
_SHRUNK, _IMPLODED = 1, 6
_OTHER_METHODS = dict.fromkeys(range(2, 6), "reduce")
_LOCAL_HEADER = struct.Struct("<26x2H")  # it ends with the lengths of two more parts
_FAULTS = (
    zipfile.BadZipFile, zlib.error, struct.error, EOFError, NotImplementedError, OverflowError,
    ValueError,
)  # fmt: skip


def is_zip(data: bytes) -> bool:
    """Or a DOS program that unpacks itself."""
    if data.startswith(_DOS_PROGRAM):
        with suppress(*_FAULTS):
            return zipfile.is_zipfile(io.BytesIO(data))
    return data.startswith(_STARTS)


def read_zip(data: bytes) -> dict[str, bytes]:
    """Every file but links, and those that the packer's own system hides."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = archive.infolist()
            check_amount(len(entries), sum(entry.file_size for entry in entries))
            named = ((_path(entry), entry) for entry in entries)
            return {path: _content(archive, entry, data) for path, entry in named if path}
    except _FAULTS as fault:
        raise Problem(f"the ZIP is damaged or cut short: {str(fault) or 'it ends early'}") from None


def check_amount(files: int, size: int) -> None:
    if files > MOST_FILES or size > MOST_BYTES:
        limits = f"{MOST_FILES:,} files and {MOST_BYTES >> 20} MB"
        raise Problem(f"too large for a Psion's program: the limits are {limits}, unpacked")


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


def _path(entry: zipfile.ZipInfo) -> str:
    """Empty for what is no file of the package. DOS packers wrote drives and backslashes."""
    name = entry.filename
    if not entry.flag_bits & _UTF8:
        name = name.encode("cp437", "replace").decode("cp850")
    *folders, leaf = re.split(r"[/\\]", re.sub(r"^[A-Za-z]:", "", name))
    parts = [part for part in (*folders, leaf) if part not in ("", ".")]
    if ".." in parts:
        raise Problem(f"{name!r} leads out of the ZIP")
    is_file = leaf not in ("", ".") and not stat.S_ISLNK(entry.external_attr >> 16)
    return "/".join(parts) if is_file and not any(map(is_hidden, parts)) else ""


def _content(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, data: bytes) -> bytes:
    advice = "unpack the ZIP with unzip or 7-Zip, and give the folder"
    if entry.flag_bits & _LOCKED:
        raise Problem(f"{entry.filename!r} needs a password: {advice}")
    if entry.compress_type in (_SHRUNK, _IMPLODED):
        return _from_pkzip_1(entry, data)
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        method = _OTHER_METHODS.get(entry.compress_type, entry.compress_type)
        raise Problem(f"{entry.filename!r} is packed by the method {method}: {advice}")
    with archive.open(entry) as file:
        return file.read(entry.file_size + 1)  # with no count, a false size would be no limit


def _from_pkzip_1(entry: zipfile.ZipInfo, data: bytes) -> bytes:
    start, size = entry.header_offset, entry.file_size
    start += _LOCAL_HEADER.size + sum(_LOCAL_HEADER.unpack_from(data, start))
    packed = data[start : start + entry.compress_size]
    is_shrunk = entry.compress_type == _SHRUNK
    content = unshrink(packed, size) if is_shrunk else explode(packed, size, entry.flag_bits)
    if len(content) != size or zlib.crc32(content) != entry.CRC:
        raise zipfile.BadZipFile(f"{entry.filename!r} has the wrong checksum")
    return content
