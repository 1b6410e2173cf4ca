"""The text of a document of Word (WRD): one of the records that follow a header."""

import struct

from opl_export.problems import Problem

SIGNATURE = b"PSIONWPDATAFILE\0"

_HEADER = struct.Struct("<16sH22x")
_RECORD = struct.Struct("<HH")  # its kind and its length
_LOCKED_VERSION, _TEXT = 256, 8
# The end of a paragraph, a hyphen that never breaks, one that shows only at a break, a hard space.
_SIGNS = str.maketrans({"\0": "\n", "\x07": "-", "\x0e": "", "\x0f": "\xa0", "\x05": "☎"})


def has_password(data: bytes) -> bool:
    return len(data) >= _HEADER.size and _HEADER.unpack_from(data)[1] == _LOCKED_VERSION


def read_wrd(data: bytes) -> str:
    """A line for each paragraph. Styles, the header and the footer are left out."""
    if not data.startswith(SIGNATURE):
        raise Problem("not a document of Word: it does not start with PSIONWPDATAFILE")
    if has_password(data):
        raise Problem("the document has a password: take it off in Word, and save it again")
    offset = _HEADER.size
    while offset + _RECORD.size <= len(data):
        kind, length = _RECORD.unpack_from(data, offset)
        offset += _RECORD.size + length
        if kind == _TEXT and offset <= len(data):
            return data[offset - length : offset].decode("cp850").translate(_SIGNS) + "\n"
    raise Problem("the document is cut short before the end of its text")
