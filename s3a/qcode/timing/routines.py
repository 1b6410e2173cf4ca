"""Procedures as the meter sees them: their statements, and the chains of calls that reach them."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from opl_export.language.opo import Procedure
from opl_export.language.statements import statements
from s3a.qcode.timing.disk import FileCursor
from s3a.qcode.timing.tariff import Tariff
from s3a.qcode.timing.terms import terms_of


@dataclass(eq=False, slots=True)
class Site:
    """A statement. Only a profile keeps `runs` and `spent`."""

    offset: int
    price: int = 0
    runs: int = 0
    spent: int = 0


@dataclass(eq=False, slots=True)
class Routine:
    """A procedure in a loaded module."""

    module: str  # its path; empty for what EVAL runs
    procedure: Procedure
    sites: list[Site]
    file: FileCursor = field(default_factory=FileCursor)
    start: int = 0  # in the file
    size: int = 0
    place: int = 0  # among the procedures of all modules
    may_be_cached: bool = False
    is_cached: bool = False
    load_prices: dict[int, tuple[int, int]] = field(default_factory=dict)  # see `Calls`


class Call:
    """A routine, as reached by one chain of calls. It serves every call down that chain."""

    __slots__ = (
        *("callees", "caller", "depth", "entry", "frame_size", "heap_price", "heap_version"),
        *("loads", "routine", "site", "sites"),
    )

    def __init__(self, caller: "Call | None", site: Site, routine: Routine) -> None:
        self.caller, self.site, self.routine = caller, site, routine
        self.depth: int = caller.depth + 1 if caller else 0
        self.callees: dict[Routine, Call] = {}
        self.sites: Sequence[Site] | Mapping[int, Site] = routine.sites
        self.entry = Site(0)  # what the call itself costs
        self.loads = 0
        self.frame_size, self.heap_price, self.heap_version = 0, 0, -1

    def chain(self) -> Iterator["Call"]:
        """This call and its callers. The root, which stands for the system, is left out."""
        call = self
        while call.caller:
            yield call
            call = call.caller


def sites_of(procedure: Procedure, offsets: Sequence[int], tariff: Tariff) -> list[Site]:
    """`offsets` are where the statements start."""
    sites = [Site(offset) for offset in offsets]
    for offset, instructions in statements(procedure.code):
        terms = (term for instruction in instructions for term in terms_of(instruction))
        sites[bisect_left(offsets, offset)].price = sum(tariff[term] * n for term, n in terms)
    return sites
