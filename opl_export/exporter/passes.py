"""The order of the passes. docs/exporter.md follows one function through them."""

import gc
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from opl_export.exporter.backend.listing import Listing
from opl_export.exporter.backend.modules import modules_of
from opl_export.exporter.backend.select import select
from opl_export.exporter.backend.symbols import Describe, keep_for_debugger, own_files, symbols_of
from opl_export.exporter.frontend.functions import lower
from opl_export.exporter.ir.nodes import Proc, callees, reached
from opl_export.exporter.ir.verifier import Dialect, verify
from opl_export.exporter.memory.datafile import DataFile
from opl_export.exporter.memory.layout import lay_out
from opl_export.exporter.memory.lifetimes import check_lifetimes
from opl_export.exporter.memory.packing import pack
from opl_export.exporter.memory.tables import table_filler
from opl_export.exporter.optimise.checks import drop_needless_checks
from opl_export.exporter.optimise.dead_code import eliminate_dead_code
from opl_export.exporter.optimise.inline import inline, offer_lone_calls
from opl_export.exporter.optimise.overflows import overflow_warnings
from opl_export.exporter.optimise.peephole import (
    drop_first_zeros,
    drop_needless_else,
    merge_twins,
    unpack_chosen_constants,
)
from opl_export.exporter.optimise.ranges import Ranges
from opl_export.exporter.optimise.widths import settle_widths
from opl_export.problems import Place, Problem, gathering, refuse
from opl_export.support import AppFacts
from opl_export.symbols import Symbols

_DEEPEST = 4000  # Python's frames; a call in the app takes about 15 while it is lowered

Observer = Callable[[str, Sequence[Proc]], None]
"""Is shown the program after each pass, with the name of that pass."""


@dataclass(frozen=True)
class Export:
    modules: Mapping[str, str]
    """OPL by the name of its file on the device. The first is the application."""
    data: bytes
    """The file of OnDisk tables; empty if there are none."""
    places: Mapping[tuple[str, int], Place]
    """The Python behind a module's line, counted from 1."""
    errors: Mapping[int, str]
    """The exception class for which each error number above 0 stands."""
    symbols: Symbols = field(compare=False)
    warnings: tuple[str, ...] = ()


@contextmanager
def deep_recursion(facts: AppFacts) -> Iterator[None]:
    """Every pass recurses as deeply as the program nests, and makes many nodes but few cycles."""
    limit, was_collecting = sys.getrecursionlimit(), gc.isenabled()
    gc.disable()
    sys.setrecursionlimit(_DEEPEST)
    try:
        yield
    except RecursionError:
        raise Problem(
            f"{facts.name} nests calls, branches or operators too deeply to export: "
            "use a table for a long chain of elif"
        ) from None
    finally:
        sys.setrecursionlimit(limit)
        if was_collecting:
            gc.enable()


def export(main: Callable[..., None], facts: AppFacts, observer: Observer | None = None) -> Export:
    with deep_recursion(facts):
        top, program = lower(main, facts)
        done = _Progress(top, observer, Dialect.OBJECTS)
        refusals = program.refusals
        with gathering(refusals):
            check_lifetimes(reached([top]) if refusals else done("lower"))
        with gathering(refusals):
            describe = lay_out(reached([top]) if refusals else done("lifetimes"), program.errors)
        refuse(refusals)
        settle_widths(procs := reached([top]))
        warnings = tuple(map(str, overflow_warnings(procs, program.vouched)))
        if not facts.compact:
            offer_lone_calls(procs)
        errors = {number: error.__name__ for error, number in program.errors.items()}
        made = generate(top, facts, program.data, errors, describe, observer)
        return replace(made, warnings=warnings)


def generate(
    top: Proc,
    facts: AppFacts,
    data: DataFile,
    errors: Mapping[int, str],
    describe: Describe,
    observer: Observer | None = None,
    finish: Callable[[Sequence[Proc]], None] | None = None,
) -> Export:
    """Optimise, select and list `top` and all that it calls, which name no lists or objects.

    `top` becomes the application's first procedure. Nothing is inlined into it. Its last statement
    is the one from `link_entry_points`. `finish` may change the procedures before selection.
    """
    done = _Progress(top, observer, Dialect.PYTHON)
    own = own_files(done("layout"))
    for proc in reached([top]):
        proc.variables = [named for named in proc.variables if named.place.file in own]
    if facts.for_debugger:
        keep_for_debugger(reached([top]), own)
    _optimise(top, done)
    if finish:
        finish(done("optimise"))
    procs = _select(top, done)
    legend = pack(procs)
    table_filler(procs, data)
    done("pack")
    (entries,) = callees(top.body[-1:])
    top.body = top.body[:-1]
    for uses_files in dict.fromkeys([bool(data), True]):
        procs = _linked(top, callees(entries.body), uses_files)
        listing = Listing(procs, facts, data, legend, errors, describe)
        modules = modules_of(listing, may_grow=bool(finish) or facts.for_debugger)
        if len(modules) == 1:
            break
    texts = {name: "".join(f"{line.text}\n" for line in lines) for name, lines in modules.items()}
    places = {
        (name, number): line.place
        for name, lines in modules.items()
        for number, line in enumerate(lines, 1)
        if line.place and line.place.file in own
    }
    symbols = symbols_of(modules, procs, own, listing.describer)
    return Export(texts, data.contents(), places, errors, symbols)


def _linked(top: Proc, entries: list[Proc], uses_files: bool) -> list[Proc]:
    """The listing calls the other entry points only for a data file or a further module."""
    wanted = [proc for proc in entries if uses_files or proc.name in ("begin", "finish")]
    return reached([top, *wanted])


@dataclass
class _Progress:
    top: Proc
    observer: Observer | None
    dialect: Dialect

    def __call__(self, finished: str) -> list[Proc]:
        """Gives the procedures that are left after a pass."""
        procs = reached([self.top])
        if self.observer:
            self.observer(finished, procs)
        if os.environ.get("S3A_VERIFY_IR"):
            verify(procs, self.dialect, finished)
        return procs


def _optimise(top: Proc, done: _Progress) -> None:
    inline(top)
    procs = done("inline")
    ranges = Ranges(procs)
    for proc in procs:
        ranges.reduce(proc)
    drop_needless_checks(done("ranges"), ranges)
    done("checks")
    merge_twins(eliminate_dead_code(top))
    done("dead code")
    inline(top)
    unpack_chosen_constants(done("inline again"))
    eliminate_dead_code(top)


def _select(top: Proc, done: _Progress) -> list[Proc]:
    procs = done("peephole")
    ranges = Ranges(procs)
    for proc in procs:
        ranges.size_strings(proc)
        ranges.reduce(proc)
        select(proc, ranges)
    done.dialect = Dialect.OPL
    done("select")
    drop_first_zeros(top)
    for proc in eliminate_dead_code(top, final=True):
        drop_needless_else(proc)
    return done("nest calls")
