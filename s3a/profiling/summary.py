"""From a ledger to the tables of a profile."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from opl_export.language.keywords import STRING
from opl_export.language.opo import Procedure
from s3a.device.models import Model
from s3a.profiling.census import Census
from s3a.profiling.ledger import Ledger
from s3a.profiling.sources import Function, Line, Sources
from s3a.qcode.memory import HEAP_END, HEAP_START, SIZE
from s3a.qcode.timing.routines import Call, Routine, Site

_SYSTEM = Function("(starting and ending)", "", 0)
_LARGE_GLOBAL = 200  # bytes
_OBJECT_HEAP = "the heap of objects, with its garbage and free room"
_LIBRARY = Line("", 0, "(the library)")


class Lap(NamedTuple):
    label: str
    seconds: float
    waited: float  # in pauses and on timers


@dataclass
class FunctionCost:
    calls: int = 0
    loads: int = 0  # from the disk
    own: float = 0  # seconds, with those of the library that it calls
    total: float = 0


@dataclass
class LineCost:
    runs: int = 0
    seconds: float = 0


@dataclass
class Objects:
    count: int = 0
    bytes: int = 0


@dataclass(frozen=True)
class Profile:
    """Each table is in order, the costliest first."""

    program: str
    model: Model
    ending: str
    seconds: float
    laps: list[Lap]
    kinds: dict[str, float]
    functions: dict[Function, FunctionCost]
    lines: dict[Line, LineCost]
    stacks: dict[tuple[str, ...], float]
    memory: int  # bytes of the 64 KB, at the peak
    holders: dict[str, int]
    objects: dict[Line, Objects]  # the most that a script could reach, by where they were made


class _Context(NamedTuple):
    """Where some work is booked."""

    functions: tuple[Function, ...]  # the user's, from the outermost
    line: Line | None
    frames: tuple[str, ...]  # with the library's procedures

    @property
    def innermost(self) -> Function:
        return self.functions[-1] if self.functions else _SYSTEM


class _Books:
    def __init__(self, sources: Sources, ledger: Ledger) -> None:
        self._sources, self._ledger = sources, ledger
        self.functions: dict[Function, FunctionCost] = defaultdict(FunctionCost)
        self.lines: dict[Line, LineCost] = defaultdict(LineCost)
        self.stacks: dict[tuple[str, ...], float] = defaultdict(float)
        self._calls: dict[Call, _Context] = {}
        self._of_users: set[Site] = set()
        self._sites = {ledger.root.entry: _Context((), None, ())}
        self._book(_Context((), None, (_SYSTEM.name,)), ledger.root.entry)
        runs: Counter[tuple[Routine, int]] = Counter()
        for call in ledger.calls:
            self._add(call, runs)
        most: Counter[tuple[Line, Routine]] = Counter()  # a line may be several statements
        for (routine, offset), count in runs.items():
            if line := sources.spot(routine, offset)[1]:
                most[line, routine] = max(most[line, routine], count)
        for (line, _), count in most.items():
            self.lines[line].runs += count

    def _add(self, call: Call, runs: Counter[tuple[Routine, int]]) -> None:
        routine, outer = call.routine, self._sites[call.site]
        function = self._sources.function(routine)
        named = function or self._sources.procedure(routine)
        functions = (*outer.functions, function) if function else outer.functions
        context = self._calls[call] = _Context(functions, outer.line, (*outer.frames, named.name))
        if function:
            self.functions[function].calls += call.entry.runs
            self.functions[function].loads += call.loads
        self._book(context, call.entry)
        assert isinstance(call.sites, dict)
        for site in call.sites.values():
            inner, line = self._sources.spot(routine, site.offset)
            here = context._replace(line=line or (None if function else context.line))
            if inner and inner != function:
                here = _Context((*functions, inner), line, (*context.frames, inner.name))
            self._sites[site] = here
            if line:
                self._of_users.add(site)
            runs[routine, site.offset] += site.runs
            self._book(here, site, (f"line {line.line}",) if line else ())

    def _book(self, context: _Context, site: Site, leaf: tuple[str, ...] = ()) -> None:
        seconds = self._ledger.tariff.seconds(site.spent)
        self.functions[context.innermost].own += seconds
        for function in {*context.functions, context.innermost}:
            self.functions[function].total += seconds
        if context.line:
            self.lines[context.line].seconds += seconds
        self.stacks[context.frames + leaf] += seconds

    def holders(self, holder: Hashable, size: int) -> Iterator[tuple[str, int]]:
        is_script = isinstance(self._ledger, Census)
        if isinstance(holder, Site) and is_script and holder not in self._of_users:
            yield _OBJECT_HEAP, size
        elif isinstance(holder, Site):
            context = self._sites[holder]
            line = context.line
            where = f"{line.file}:{line.line}" if line else context.innermost.name
            yield f"allocated at {where}", size
        elif isinstance(holder, Call):
            for name, taken in _large_globals(holder.routine.procedure):
                size -= taken
                yield f"GLOBAL {name}", taken
            yield f"the variables of {self._calls[holder].frames[-1]}", size
        else:
            yield str(holder), size

    def objects(self) -> dict[Line, Objects]:
        found: dict[Line, Objects] = defaultdict(Objects)
        if isinstance(self._ledger, Census):
            for site, size in self._ledger.sizes.items():
                made = found[self._sites[site].line or _LIBRARY]
                made.count += self._ledger.numbers[site]
                made.bytes += size
        return dict(sorted(found.items(), key=lambda item: -item[1].bytes))


def _large_globals(procedure: Procedure) -> Iterator[tuple[str, int]]:
    lengths, capacities = dict(procedure.arrays), dict(procedure.strings)
    for name, kind, is_array, offset in procedure.globals:
        each = capacities.get(offset - 1, 0) + 1 if kind == STRING else 2 << kind
        size = each * (lengths.get(offset - 2 - (kind == STRING), 0) if is_array else 1)
        if size >= _LARGE_GLOBAL:
            yield name.lower() + "()" * is_array, size


def summarise(
    sources: Sources, model: Model, ledger: Ledger, laps: Sequence[Lap], ending: str
) -> Profile:
    books, fixed = _Books(sources, ledger), SIZE - (HEAP_END - HEAP_START)
    holders = Counter({"OPL itself, with its stack": fixed})
    for holder, size in ledger.held_at_peak.items():
        for name, part in books.holders(holder, size):
            holders[name] += part
    kinds = Counter(ledger.tariff.tallies(ledger.spent))
    return Profile(
        sources.name,
        model,
        ending,
        ledger.seconds,
        list(laps),
        {kind: nanoseconds / 1e9 for kind, nanoseconds in kinds.most_common()},
        dict(sorted(books.functions.items(), key=lambda item: -item[1].own)),
        dict(sorted(books.lines.items(), key=lambda item: -item[1].seconds)),
        dict(books.stacks),
        fixed + ledger.most_in_use,
        dict(holders.most_common()),
        books.objects(),
    )
