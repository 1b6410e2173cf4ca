"""What an SSD of either kind holds: names, folders and dates."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import TypeAlias

from opl_export.problems import Problem

MAX_PATH = 119  # with `LOC::A:\` before it and a NUL after, the machine's 128 bytes
VOLUME, DIRECTORY, ARCHIVE = 0x08, 0x10, 0x20  # an entry's attributes
SLASH = "\N{FULLWIDTH SOLIDUS}"  # in a path, a / that is part of a name

UNDATED = datetime(1994, 1, 1)  # fixed, so that a build is reproducible
_EARLIEST, _LATEST = datetime(1980, 1, 1), datetime(2107, 12, 31, 23, 59, 58)
NAME_CHARACTER = r"[^\0 *.?\\]"  # the ROM takes any other, even a control code
_NAME = re.compile(rf"{NAME_CHARACTER}{{1,8}}(\.{NAME_CHARACTER}{{1,3}})?")
_ODD_CAPITALS = {"ÿ": "Y"} | {each: each for each in "ßµıƒ"}


@dataclass(frozen=True)
class Volume:
    """Paths look like `APP/BANGKOK.OPA`. A folder's ends in /, and its content is empty."""

    files: dict[str, bytes] = field(default_factory=dict)
    dates: dict[str, datetime] = field(default_factory=dict)  # local time, to two seconds

    def add(self, path: str, data: bytes, stamp: int) -> None:
        """Take in what a reader found. An impossible date is no reason to lose a file."""
        if {path.removesuffix("/"), path.removesuffix("/") + "/"} & self.files.keys():
            raise damaged(f"{path} is on it twice")
        self.files[path] = data
        if date := _date(stamp):
            self.dates[path] = date


@dataclass
class Node:
    """A file or a folder, ready to be written."""

    content: "bytes | Folder"
    stamp: int


Folder: TypeAlias = dict[str, Node]


def damaged(cause: str) -> Problem:
    return Problem(f"the SSD image is damaged: {cause}")


def is_plain_name(name: str) -> bool:
    """Whether a file or folder can have this name on a Psion."""
    return bool(_NAME.fullmatch(name))


def fold(name: str) -> str:
    """In the ROM's capitals. ª and º stay, since the Siena tells them from A and O."""
    if name.isascii():
        return name.upper()
    return "".join(_ODD_CAPITALS.get(letter) or letter.upper() for letter in name)


def stored_path(folder: str, stored: bytes) -> str:
    """The path of an entry, from its eleven bytes. It cannot lead out of `folder`."""
    name = (stored[:8].rstrip(b" ") + b"." + stored[8:].rstrip(b" ")).decode("cp850")
    name = name.removesuffix(".").replace("/", SLASH)
    if not _NAME.fullmatch(name) or len(folder + name) > MAX_PATH:
        raise damaged(f"{folder + name!r} cannot be a name on it")
    return disk_path(folder + name)


def stored_name(name: str) -> bytes:
    stem, _, extension = name.replace(SLASH, "/").encode("cp850").partition(b".")
    return stem.ljust(8) + extension.ljust(3)


def disk_path(path: str) -> str:
    """`path` as the disk spells it."""
    if len(path) > MAX_PATH:
        raise Problem(f"{path} is too long: a path on a Psion has {MAX_PATH} characters")
    for name in path.removesuffix("/").split("/"):
        stored = name.replace(SLASH, "/").encode("cp850", "ignore")
        if not _NAME.fullmatch(name) or len(stored) < len(name):
            raise Problem(f"{path!r} cannot go on an SSD: names are like EIGHTMAX.EXT")
    return fold(path)


def tree(files: Mapping[str, bytes], dates: Mapping[str, datetime]) -> Folder:
    root: Folder = {}
    for path, data in sorted(files.items(), key=lambda file: disk_path(file[0])):
        *folders, name = disk_path(path).split("/")
        here = Node(root, 0)
        for folder in folders:
            if not isinstance(here.content, bytes):
                here = here.content.setdefault(folder, Node({}, _stamp(UNDATED)))
        if isinstance(here.content, bytes) or name in here.content:
            raise Problem(f"{path} clashes with another name: a Psion ignores letter case")
        stamp = _stamp(dates.get(path, UNDATED))
        if name:
            here.content[name] = Node(bytes(data), stamp)
        else:
            here.stamp = stamp
    return root


def _stamp(date: datetime) -> int:
    """As DOS packs it."""
    date = min(max(date, _EARLIEST), _LATEST)
    day = (date.year - _EARLIEST.year) << 9 | date.month << 5 | date.day
    return day << 16 | date.hour << 11 | date.minute << 5 | date.second // 2


def _date(stamp: int) -> datetime | None:
    day = _EARLIEST.year + (stamp >> 25), stamp >> 21 & 15, stamp >> 16 & 31
    try:
        return datetime(*day, stamp >> 11 & 31, stamp >> 5 & 63, (stamp & 31) * 2)
    except ValueError:
        return None
