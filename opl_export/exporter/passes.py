"""The order of the passes."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from opl_export.exporter.backend.listing import Listing
from opl_export.exporter.backend.modules import modules_of
from opl_export.exporter.backend.select import select
from opl_export.exporter.frontend.functions import lower
from opl_export.exporter.ir.nodes import Proc, reached
from opl_export.exporter.memory.datafile import DataFile
from opl_export.exporter.memory.layout import lay_out
from opl_export.exporter.memory.lifetimes import check_lifetimes
from opl_export.exporter.memory.packing import pack
from opl_export.exporter.memory.tables import table_filler
from opl_export.exporter.optimise.dead_code import eliminate_dead_code, inline
from opl_export.exporter.optimise.peephole import (
    drop_first_zeros,
    drop_needless_else,
    merge_twins,
    unpack_chosen_constants,
)
from opl_export.exporter.optimise.ranges import Ranges
from opl_export.exporter.optimise.widths import settle_widths
from opl_export.problems import Place, Problem
from opl_export.support import AppFacts

_DEEPEST = 4000  # Python's frames; a call in the app takes about 15 while it is lowered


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


@contextmanager
def deep_recursion(facts: AppFacts) -> Iterator[None]:
    """Every pass recurses as deeply as the program nests."""
    limit = sys.getrecursionlimit()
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


def export(main: Callable[..., None], facts: AppFacts) -> Export:
    with deep_recursion(facts):
        top, program = lower(main)
        procs = reached([top])
        check_lifetimes(procs)
        lay_out(procs, program.errors)
        errors = {number: error.__name__ for error, number in program.errors.items()}
        return generate(top, facts, program.data, errors)


def generate(top: Proc, facts: AppFacts, data: DataFile, errors: Mapping[int, str]) -> Export:
    """Optimise, select and list `top` and all that it calls, which name no lists or objects.

    `top` becomes the application's first procedure. Nothing is inlined into it.
    """
    settle_widths(reached([top]))
    procs = _selected(_simplified(top))
    legend = pack(procs)
    procs += table_filler(procs, data)
    modules = modules_of(Listing(procs, facts, data, legend, errors))
    texts = {name: "".join(f"{line.text}\n" for line in lines) for name, lines in modules.items()}
    places = {
        (name, number): line.place
        for name, lines in modules.items()
        for number, line in enumerate(lines, 1)
        if line.place
    }
    return Export(texts, data.contents(), places, errors)


def _simplified(top: Proc) -> list[Proc]:
    inline(top)
    procs = reached([top])
    ranges = Ranges(procs)
    for proc in procs:
        ranges.reduce(proc)
    merge_twins(eliminate_dead_code(top))
    inline(top)
    unpack_chosen_constants(reached([top]))
    return eliminate_dead_code(top)


def _selected(procs: list[Proc]) -> list[Proc]:
    ranges = Ranges(procs)
    for proc in procs:
        ranges.size_strings(proc)
        ranges.reduce(proc)
        select(proc, ranges)
    drop_first_zeros(procs[0])
    procs = eliminate_dead_code(procs[0], final=True)
    for proc in procs:
        drop_needless_else(proc)
    return procs
