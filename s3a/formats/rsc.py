"""Resource files (RSC), and the pages of help in them.

Two words give the place and the size of an index. That holds where each resource starts, and where
the last one ends. Resources count from 1.
"""

import struct
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from opl_export.problems import Problem


class HelpPage(NamedTuple):
    title: str
    lines: Sequence[str]
    topics: Sequence[int] = ()  # the resources of the pages that it leads to


def read_resources(data: bytes) -> list[bytes]:
    start, size = struct.unpack("<HH", data[:4].ljust(4, b"\0"))
    index = data[start : start + size]
    offsets = struct.unpack_from(f"<{len(index) // 2}H", index)
    if len(index) != size or len(offsets) < 2 or sorted([4, *offsets, start])[1:-1] != [*offsets]:
        raise Problem("not a resource file, or a compressed one")
    return [data[begin:end] for begin, end in pairwise(offsets)]


def read_help_page(resources: Sequence[bytes], number: int) -> HelpPage:
    """A link to a list of topics, a title, and a count of lines. Raises IndexError if damaged."""
    page = _resource(resources, number)
    title, _, rest = page[2:].partition(b"\0")
    lines = rest[1:].split(b"\0")[: rest[0]]
    listed = b"\0"
    if link := int.from_bytes(page[:2], "little"):
        listed = _resource(resources, link)
    topics = [listed[1 + 2 * at] | listed[2 + 2 * at] << 8 for at in range(listed[0])]
    return HelpPage(title.decode("cp850"), [line.decode("cp850") for line in lines], topics)


def _resource(resources: Sequence[bytes], number: int) -> bytes:
    if number < 1:
        raise IndexError(number)
    return resources[number - 1]
