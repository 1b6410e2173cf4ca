"""The whole program as text: its names, its globals, its procedures and their support."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum

from opl_export.exporter.backend.emit import Line, ProcedureWriter, declaration, declarations
from opl_export.exporter.backend.names import ascii_text, fresh_name
from opl_export.exporter.backend.symbols import Describe, Visibility
from opl_export.exporter.ir.nodes import Const, Item, Proc, Var, reached, subexpressions, walk
from opl_export.exporter.memory.datafile import DataFile
from opl_export.exporter.memory.packing import Legend, globals_of
from opl_export.exporter.optimise.frequency import call_shares
from opl_export.language.keywords import FLOAT, INT, LONG, STRING, SUFFIXES
from opl_export.problems import TooLarge
from opl_export.support import AppFacts, link, reserved_names

_MOST_GLOBAL_BYTES = 32_000
_LONGEST_REMARK = 96
_FOLLOWING = 4000  # bytes of the heap, for the modules' names and the first variables
_LOAD_MODULE = " TRAP LOADM pathOf$:({0}) :IF ERR :LOADM find$:({0}) :ENDIF"


class Detail(IntEnum):
    """What a listing has beside its code. Each includes those before it."""

    NOTHING = 0
    NAMES = 1
    SPACING = 2
    SUMMARIES = 3
    CELLS = 4


@dataclass(eq=False)
class Piece:
    """One procedure."""

    proc: Proc
    heading: Line
    body: list[Line]
    legend: list[Line]
    """Remarks that name the packed cells which it uses."""

    def lines(self, detail: Detail) -> list[Line]:
        """Its remark can give the Python name, and the first sentence of the docstring."""
        title = ascii_text(self.proc.title)
        summary = (
            ascii_text(self.proc.summary).partition(". ")[0] if detail >= Detail.SUMMARIES else ""
        )
        remark = textwrap.shorten(f"{title}: {summary}", _LONGEST_REMARK, placeholder="...")
        is_news = summary or f"PROC {title}:" not in re.sub("[%&$]", "", self.heading.text)
        is_named = is_news and detail >= Detail.NAMES
        remarks = [Line(f" REM {remark.rstrip(':')}", self.proc.place)] if is_named else []
        remarks += self.legend if detail >= Detail.CELLS else []
        return [Line(""), self.heading, *remarks, *self.body, Line("ENDP")]


class Listing:
    """The first of `procs` is the top one."""

    def __init__(
        self,
        procs: Sequence[Proc],
        facts: AppFacts,
        data: DataFile,
        legend: Legend,
        errors: Mapping[int, str],
        describe: Describe,
    ) -> None:
        self.facts = facts
        variables = globals_of(procs)
        _check_memory(variables)
        names = _names(procs, variables, facts)
        writers = [ProcedureWriter(procs[0], names, facts.opl.names)]
        writers += [ProcedureWriter(proc, names) for proc in procs[1:]]
        self.describer = describe(names)
        for proc, writer in zip(procs, writers, strict=True):
            if proc.variables and not proc.is_library:
                Visibility(proc, writer.locals, self.describer).annotate()
        pieces = [
            Piece(proc, writer.heading(), writer.body(), _cells_in(proc, legend, names))
            for proc, writer in zip(procs, writers, strict=True)
        ]
        self._top, *others = pieces
        early = set(reached(proc for proc in procs if proc.is_entry))
        self.early = [piece for piece in others if piece.proc in early]
        """What is called before any further module is loaded."""
        later = (piece for piece in others if piece.proc not in early)
        self.pieces = sorted(later, key=lambda piece: piece.proc.is_library)
        self.own = [
            [Line(""), *(Line(place.text, place) for place in procedure.lines)]
            for procedure in facts.opl.procedures
        ]
        """The procedures of the app's own OPL files."""
        # Each growth of the heap takes 70 ms, so it grows once: for the cache, its index and more.
        room = facts.cache + facts.cache // 4 + _FOLLOWING
        self._opening = [f" FREEALLOC ALLOC(${room:X})", " begin:"]
        if data:
            layout = f"&{data.stamp:X},{data.first_entry},{data.entry_size}"
            self._opening.append(f' opendat:("{facts.name.upper()}.DAT",{layout})')
        bodies = ["\n".join(line.text for line in piece.body) for piece in pieces]
        linked = link("\n".join([*self._opening, *bodies]))
        support = [*linked.procedures, *facts.opl.guards("\n".join(bodies))]
        self.support = [Line(s) for text in support for s in ("", *text.splitlines())]
        own = [
            declaration(names[var], var.size, var.declared_length)
            for var in variables
            if not var.within
        ]
        shares = call_shares(procs)
        texts = [(body, shares[piece.proc]) for body, piece in zip(bodies, pieces, strict=True)]
        texts += [(text, 1 / len(procs)) for text in linked.procedures]
        self._declared = _by_use([*own, *linked.globals, *facts.opl.globals], texts)
        self._keys = {
            names[array]: [f"{cell} {name}" for cell, name in enumerate(cells, 1)]
            for array, cells in legend.items()
        }
        if errors:
            self._keys["RAISE"] = [f"{number} {error}" for number, error in errors.items()]

    def start(self, modules: Sequence[str] = ()) -> list[Line]:
        """The application's header, and its top procedure, which loads `modules`."""
        facts = self.facts
        files = [f' PATH "\\{facts.extension}"', f' EXT "{facts.extension}"'] * bool(
            facts.extension
        )
        header = [f"APP {facts.name}", f" TYPE ${facts.type:X}", *files, f' ICON "{facts.icon}"']
        header += ["ENDA", ""]
        keys = (f"{key}: {', '.join(items)}" for key, items in self._keys.items())
        return [
            *map(Line, header),
            self._top.heading,
            *declarations("GLOBAL", self._declared),
            *(line for key in keys for line in _remark(key)),
            *map(Line, self._opening),
            *(Line(_LOAD_MODULE.format(f'"{module}.OPO"')) for module in modules),
            *self._top.body,
            *map(Line, [" finish:", "ENDP"]),
        ]


def _remark(text: str) -> list[Line]:
    return [Line(f" REM {line}") for line in textwrap.wrap(ascii_text(text), _LONGEST_REMARK)]


def _cells_in(proc: Proc, legend: Legend, names: Mapping[Var | Proc, str]) -> list[Line]:
    exprs = (expr for stmt in walk(proc.body) for expr in stmt.exprs) if legend else ()
    used = {
        (names[part.array], cell.value, legend[part.array][cell.value - 1])
        for expr in exprs
        for part in subexpressions(expr)
        if isinstance(part, Item)
        and part.array in legend
        and isinstance(cell := part.args[0], Const)
    }
    return _remark(" ".join(f"{array}({cell})={name}" for array, cell, name in sorted(used)))


def _by_use(declared: list[str], procedures: list[tuple[str, float]]) -> list[str]:
    """The most wanted first, since a procedure searches for each one whenever it is called."""
    demand: dict[str, float] = defaultdict(float)
    for text, share in procedures:
        for name in set(re.findall(r"\w+\b[%&$]?(?![%&$:])", text)):
            demand[name] += share
    return sorted(declared, key=lambda item: -demand[item.partition("(")[0]])


def _names(procs: Sequence[Proc], variables: list[Var], facts: AppFacts) -> dict[Var | Proc, str]:
    names: dict[Var | Proc, str] = {}
    taken = {*reserved_names(), *facts.opl.names}
    for proc in sorted(procs, key=lambda proc: not proc.is_entry):
        suffix = SUFFIXES[proc.result.kind] if proc.result else ""
        names[proc] = fresh_name(proc.name or facts.name, proc.family, suffix, taken)
    taken = {*reserved_names(), *facts.opl.names}
    for var in variables:
        host = var.within or var
        if host not in names:
            names[host] = fresh_name(host.name, host.family, SUFFIXES[host.kind], taken)
        names[var] = names[host]
    return names


def _check_memory(variables: Sequence[Var]) -> None:
    total = sum(map(_bytes_of, variables))
    if total > _MOST_GLOBAL_BYTES:
        largest = sorted(variables, key=_bytes_of, reverse=True)[:3]
        raise TooLarge(
            f"the lists and tables take {total:,} bytes, and OPL allows {_MOST_GLOBAL_BYTES:,}; "
            f"the largest are {', '.join(f'{var.name} ({_bytes_of(var):,})' for var in largest)}: "
            "give strings a Capacity, and make large tables OnDisk"
        )


def _bytes_of(var: Var) -> int:
    each = {INT: 2, LONG: 4, FLOAT: 8, STRING: var.declared_length + 1}[var.kind]
    return 0 if var.within else each * max(var.size, 1)
