"""The whole program as text: its names, its globals, its procedures and their support."""

import re
import textwrap
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from opl_export.exporter.backend.emit import Line, ProcedureWriter, declaration, declarations
from opl_export.exporter.backend.names import SUFFIXES, ascii_text, fresh_name
from opl_export.exporter.ir.nodes import Proc, Var
from opl_export.exporter.memory.datafile import DataFile
from opl_export.exporter.memory.packing import Legend, globals_of
from opl_export.language.keywords import FLOAT, INT, LONG, STRING
from opl_export.problems import Problem
from opl_export.support import AppFacts, link, reserved_names

_MOST_GLOBAL_BYTES = 32_000
_LONGEST_REMARK = 96


@dataclass(eq=False)
class Piece:
    """One procedure."""

    proc: Proc
    heading: Line
    body: list[Line]

    def lines(self, named: bool = True, explained: bool = True) -> list[Line]:
        """Its remark can give the Python name, and the first sentence of the docstring."""
        title = ascii_text(self.proc.title)
        summary = ascii_text(self.proc.summary).partition(". ")[0] if explained else ""
        remark = textwrap.shorten(f"{title}: {summary}", _LONGEST_REMARK, placeholder="...")
        is_news = summary or f"PROC {title}:" not in re.sub("[%&$]", "", self.heading.text)
        remarks = [Line(f" REM {remark.rstrip(':')}", self.proc.place)] if named and is_news else []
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
    ) -> None:
        self.facts = facts
        variables = globals_of(procs)
        _check_memory(variables)
        names = _names(procs, variables, facts)
        writers = [ProcedureWriter(proc, names) for proc in procs]
        pieces = [Piece(p, w.heading(), w.body()) for p, w in zip(procs, writers, strict=True)]
        self._top, *self.pieces = pieces
        self._opening = [" begin:"]
        if data:
            layout = f"&{data.stamp:X},{data.first_entry},{data.entry_size}"
            self._opening.append(f' opendat:("{facts.name.upper()}.DAT",{layout})')
        bodies = ["\n".join(line.text for line in piece.body) for piece in pieces]
        linked = link("\n".join([*self._opening, *bodies]))
        self.support = [Line(s) for text in linked.procedures for s in ("", *text.splitlines())]
        own = [
            declaration(names[var], var.size, var.declared_length)
            for var in variables
            if not var.within
        ]
        self._declared = _by_use([*own, *linked.globals], [*bodies, *linked.procedures])
        self._keys = {names[array]: cells for array, cells in legend.items()}
        if errors:
            self._keys["RAISE"] = [f"{number} {error}" for number, error in errors.items()]

    def start(self, modules: Sequence[str] = ()) -> list[Line]:
        """The application's header, and its top procedure, which loads `modules`."""
        header = [f"APP {self.facts.name}", " TYPE $1000", f' ICON "{self.facts.icon}"', "ENDA", ""]
        keys = (ascii_text(f"{key}: {', '.join(items)}") for key, items in self._keys.items())
        return [
            *map(Line, header),
            self._top.heading,
            *declarations("GLOBAL", self._declared),
            *(Line(f" REM {s}") for key in keys for s in textwrap.wrap(key, _LONGEST_REMARK)),
            *map(Line, self._opening),
            *(Line(f' LOADM find$:("{module}.OPO")') for module in modules),
            *self._top.body,
            *map(Line, [" finish:", "ENDP"]),
        ]


def _by_use(declared: list[str], procedures: list[str]) -> list[str]:
    """The most named first, since a procedure searches for each one whenever it is called."""
    named = Counter(name for text in procedures for name in set(re.findall(r"\w+[%&$]", text)))
    return sorted(declared, key=lambda item: -named[item.partition("(")[0]])


def _names(procs: Sequence[Proc], variables: list[Var], facts: AppFacts) -> dict[Var | Proc, str]:
    names: dict[Var | Proc, str] = {}
    taken = set(reserved_names())
    for proc in sorted(procs, key=lambda proc: not proc.is_entry):
        suffix = SUFFIXES[proc.result.kind] if proc.result else ""
        names[proc] = fresh_name(proc.name or facts.name, proc.family, suffix, taken)
    taken = set(reserved_names())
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
        raise Problem(
            f"the lists and tables take {total:,} bytes, and OPL allows {_MOST_GLOBAL_BYTES:,}; "
            f"the largest are {', '.join(f'{var.name} ({_bytes_of(var):,})' for var in largest)}: "
            "give strings a Capacity, and make large tables OnDisk"
        )


def _bytes_of(var: Var) -> int:
    each = {INT: 2, LONG: 4, FLOAT: 8, STRING: var.declared_length + 1}[var.kind]
    return 0 if var.within else each * max(var.size, 1)
