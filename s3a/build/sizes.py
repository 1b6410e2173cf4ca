"""What a built app takes on the device, against what the device has."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

from opl_export.language.instructions import decode
from opl_export.language.opo import LARGEST_SOURCE, Procedure, read_module
from opl_export.problems import Place, TooLarge
from s3a.build.program import Program

_MOST_NAMED = 6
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
        if (size := len(program.files[source.file])) > LARGEST_SOURCE:
            sizes.append(Size(f"{source.file}, too long to edit there", size))
        else:
            sizes.append(Size(source.file, size, LARGEST_SOURCE))
    chain = _deepest_calls(procedures)
    needed = cache_bytes + sum(map(_resident, chain))
    cure = _costliest(program, chain, cache_bytes) if needed > MEMORY_BYTES else ""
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
            raise TooLarge(f"{name} cannot fit: {excess}\n{size.cure}")


def _resident(procedure: Procedure) -> int:
    return procedure.frame_size + len(procedure.code)


def _costliest(program: Program, chain: Sequence[Procedure], cache_bytes: int) -> str:
    """Which lines cost what, and what to do about it."""
    costs = Counter({"the cache of procedures: lower `cache` in app.toml": cache_bytes})
    for procedure in chain:
        lines = Counter[Place | None]()
        source = next(s for s in program.sources.values() if procedure.name in s.translation.lines)
        offsets = [instruction.offset for instruction in decode(procedure.code)]
        for start, end in pairwise([*offsets, len(procedure.code)]):
            lines[source.python.get(source.translation.line_of(procedure.name, start))] += (
                end - start
            )
        own = [place for place in lines if place and place.file.endswith(".py")]
        if own:
            first, last = min(p.line for p in own), max(p.line for p in own)
            worst = max(own, key=lambda place: lines[place])
            code = f"{own[0].file}:{first} to {last}: the code that runs"
            costs[f"{code}, most at line {worst.line}: split it into functions"] = len(
                procedure.code
            )
            costs[f"{own[0].file}:{first} to {last}: its variables"] = procedure.frame_size
        elif procedure is chain[0]:
            cure = "give strings and lists a smaller Capacity, or keep tables OnDisk"
            costs[f"objects, lists and tables: {cure}"] = procedure.frame_size
    return "\n".join(f"{size:>10,}  {what}" for what, size in costs.most_common(_MOST_NAMED))


def _deepest_calls(procedures: Mapping[str, Procedure]) -> tuple[Procedure, ...]:
    """The chain of calls that holds most at once. A recursion counts as one level."""
    running: set[str] = set()

    @cache
    def need(name: str) -> tuple[int, tuple[Procedure, ...]]:
        procedure = procedures[name]
        running.add(name)
        callees = [each.name for each in procedure.callees if each.name in procedures]
        below = (need(callee) for callee in callees if callee not in running)
        size, chain = max(below, key=itemgetter(0), default=(0, ()))
        running.remove(name)
        return _resident(procedure) + size, (procedure, *chain)

    return need(next(iter(procedures)))[1]


def _bytes_without(program: Program, *folders: str) -> int:
    return sum(len(data) for path, data in program.files.items() if not path.startswith(folders))
