"""Reading the user's files, with the file's name in whatever goes wrong."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from opl_export.problems import Problem
from opl_export.text import without_end_mark

MAX_BYTES = 64 * 1024 * 1024

Content = TypeVar("Content")


def read_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise Problem(f"{path}: too large: the limit is {MAX_BYTES >> 20} MB")
    return data


def read_text(path: Path) -> str:
    """With LF for any line end."""
    data = read_bytes(path).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    try:
        return without_end_mark(data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise Problem(f"{path}:{line}: this is not UTF-8: save the file as UTF-8") from None


def read_as(reader: Callable[[bytes], Content], path: Path) -> Content:
    """What `reader` makes of the file's bytes."""
    data = read_bytes(path)
    try:
        return reader(data)
    except Problem as problem:
        raise Problem(f"{path}: {problem}") from None
