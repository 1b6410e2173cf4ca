"""What a built app takes on the device, against what the device has."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from opl_export.language.opo import Procedure, read_module
from opl_export.problems import TooLarge
from s3a.build.program import Program

EDITOR_BYTES = 38_900  # the longest source that the ROM's editor was seen to translate
MEMORY_BYTES = 57_800  # what an empty program can allocate


class Size(NamedTuple):
    what: str
    bytes: int
    limit: int | None = None
    cure: str = ""

    def __str__(self) -> str:
        room = f" of {self.limit:,}" if self.limit else ""
        return f"{self.what:<44}{self.bytes:>8,}{room}"


def measure(program: Program, cache_bytes: int) -> list[Size]:
    sizes = []
    procedures: dict[str, Procedure] = {}
    for path, source in program.sources.items():
        module = read_module(program.files[path], path)
        procedures |= {procedure.name: procedure for procedure in module.procedures}
        sizes.append(Size(path, len(program.files[path])))
        sizes.append(Size(source.file, len(program.files[source.file]), EDITOR_BYTES))
    needed = cache_bytes + _deepest_calls(procedures)
    cure = "give strings and lists a smaller Capacity, keep tables OnDisk, or lower `cache`"
    return [
        *sizes,
        Size("memory: variables, deepest calls and cache", needed, MEMORY_BYTES, cure),
        Size("disk, without OPL and sounds", _bytes_without(program, "OPL/", "WVE/")),
        Size("disk, all files", _bytes_without(program)),
    ]


def refuse_excess(name: str, sizes: list[Size]) -> None:
    for size in sizes:
        if size.limit and size.bytes > size.limit:
            excess = f"{size.what} takes {size.bytes:,} bytes of {size.limit:,}"
            raise TooLarge(": ".join(filter(None, [f"{name} cannot fit", excess, size.cure])))


def _deepest_calls(procedures: Mapping[str, Procedure]) -> int:
    """The most that one chain of calls holds at once. A recursion counts as one level."""
    running: set[str] = set()

    @cache
    def need(name: str) -> int:
        procedure = procedures[name]
        running.add(name)
        callees = [each.name for each in procedure.callees if each.name in procedures]
        below = max((need(callee) for callee in callees if callee not in running), default=0)
        running.remove(name)
        return procedure.frame_size + len(procedure.code) + below

    return need(next(iter(procedures)))


def _bytes_without(program: Program, *folders: str) -> int:
    return sum(len(data) for path, data in program.files.items() if not path.startswith(folders))
