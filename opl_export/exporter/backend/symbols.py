"""Finds which of Python's variables can be read at each statement, and where.

A variable is shown only where it is sure to have been assigned, and where neither another with the
same name in OPL nor the garbage collector can have overwritten it.
"""

from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Protocol

from opl_export.exporter.backend.emit import Line
from opl_export.exporter.ir.nodes import (
    JUMPS,
    ONE,
    Assign,
    Block,
    Const,
    Expr,
    If,
    Inlining,
    Item,
    Label,
    Leave,
    Loop,
    Named,
    Proc,
    Scope,
    Stmt,
    Try,
    Var,
    successor,
    walk,
)
from opl_export.problems import Place
from opl_export.symbols import Part, Shape, Statement, Stored, Symbols, Variable

LAST_LINE = 10**9
_LIBRARY = Path(__file__).parents[2]
Valid = frozenset[Hashable]


class Describer(Protocol):
    """A front end's account of its types."""

    def shape(self, type: Any) -> Shape: ...

    def complete(self, symbols: Symbols) -> None: ...


Describe = Callable[[Mapping[Var | Proc, str]], Describer]
"""Is given OPL's name for each global and procedure."""


def own_files(procs: Sequence[Proc]) -> set[str]:
    files = {stmt.place.file for proc in procs for stmt in walk(proc.body)}
    return {f for f in files if not (f.startswith("<") or Path(f).is_relative_to(_LIBRARY))}


def keep_for_debugger(procs: Sequence[Proc], own: Container[str]) -> None:
    for proc in procs:
        if proc.place.file in own and not proc.is_pythons:
            if proc.inlining is not Inlining.ALWAYS:
                proc.inlining = Inlining.NEVER
            shared = (var for stmt in proc.body for var in stmt.writes if not var.local)
            for var in (*shared, *(var for named in proc.variables for var in named.parts)):
                var.is_kept = True


def symbols_of(
    modules: Mapping[str, list[Line]], procs: Sequence[Proc], own: set[str], describer: Describer
) -> Symbols:
    # In format 1, a built-in function has the place of its first caller, and the start has main's.
    borrowers = (proc for proc in procs if proc.is_pythons or proc.place == procs[0].place)
    lent = {stmt for proc in borrowers for stmt in walk(proc.body) if stmt.place == proc.place}
    lent |= {stmt for proc in procs for stmt in walk(proc.body) if stmt.place is proc.place}

    def statement(stmt: Stmt) -> Statement | None:
        place: Place | None = stmt.place
        while place and place.file not in own:
            place = place.caller
        return Statement(place, stmt.variables) if place and stmt not in lent else None

    symbols = Symbols(files=own)
    for name, lines in modules.items():
        for number, line in enumerate(lines, 1):
            if any(found := tuple(map(statement, line.stmts))):
                symbols.statements[name, number] = found
            elif line.place and line.place.text == line.text and not line.stmts:
                symbols.opl[name, number] = line.place
    describer.complete(symbols)
    return symbols


def part_of(expr: Expr, names: Mapping[Any, str]) -> Part:
    match successor(expr):
        case Const() as constant:
            plain: Part = constant.value
            return plain
        case Item(array=array, args=(Const() as index,)) if array in names:
            return Stored(names[array].upper(), index.value)
        case Var() as var if var in names:
            return Stored(names[var].upper())
    return None


def _key(expr: Expr) -> Hashable:
    if isinstance(expr, Item):
        return expr.array, expr.args[0] if isinstance(expr.args[0], Const) else None
    return expr


class Visibility:
    """`names` has OPL's for the procedure's locals."""

    def __init__(self, proc: Proc, names: Mapping[Var, str], describer: Describer) -> None:
        self._proc, self._names = proc, names
        self._needs: dict[Variable, Valid] = {}
        self._rivals: dict[Hashable, set[Hashable]] = defaultdict(set)
        self._exits: dict[Label, Valid | None] = {}
        self._visible = cache(lambda valid: tuple(v for v, n in self._needs.items() if n <= valid))
        namesakes: dict[Hashable, list[Named]] = defaultdict(list)
        for named in proc.variables:
            namesakes[named.name, named.place.caller].append(named)
        for group in namesakes.values():
            for named in group:
                self._add(named, group, describer.shape(named.type))
        self._wanted = Valid().union(*self._needs.values())
        sharers: dict[str, set[Var]] = defaultdict(set)
        for var, name in names.items():
            sharers[name].add(var)
        for var, name in names.items():
            self._rivals[var] |= sharers[name] - {var}
        self._unrooted = {var for var in names if var.is_traced}

    def _cells(self, named: Named) -> Valid:
        parts = map(successor, named.parts)
        return Valid(_key(p) for p in parts if isinstance(part_of(p, self._names), Stored))

    def _add(self, named: Named, namesakes: list[Named], shape: Shape) -> None:
        cells, line = self._cells(named), named.place.line
        is_own = cells and not any(isinstance(var.became, Var | Const) for var in named.parts)
        first = 0 if is_own else line + 1
        later = (other for other in namesakes if other.place.line > line)
        ends = [other.place.line for other in later if not (cells and self._cells(other))]
        ends += [var.last_line for var in named.parts if var.last_line]
        parts = tuple(part_of(var, self._names) for var in named.parts)
        lines = range(first, min(ends, default=LAST_LINE) + 1)
        self._needs[Variable(named.name, named.place, shape, parts, lines)] = cells
        for cell in cells:
            self._rivals[cell].update(*(self._cells(other) - cells for other in namesakes))

    def annotate(self) -> None:
        self._block(self._proc.body, self._wanted.intersection(self._proc.parameters))

    def _block(self, block: Block, valid: Valid | None) -> Valid | None:
        """Gives None if its end cannot be reached."""
        for stmt in block:
            if valid is None:
                break
            if isinstance(stmt, Loop):
                valid = self._surviving(stmt, valid)
            stmt.variables = self._visible(valid)
            valid = self._after(stmt, valid)
        return valid

    def _after(self, stmt: Stmt, valid: Valid) -> Valid | None:
        if isinstance(stmt, If):
            return _common(*(self._block(block, valid) for block in stmt.blocks))
        if isinstance(stmt, Try):
            body, handler = stmt.blocks
            rescued = self._surviving(stmt, valid)
            return _common(self._block(body, valid), self._block(handler, rescued))
        if isinstance(stmt, Loop | Scope):
            end = self._block(stmt.blocks[0], valid)
            if isinstance(stmt, Loop):
                end = None if stmt.value == ONE else valid
            return _common(end, self._exits.pop(stmt.label, None))
        if isinstance(stmt, Leave):
            self._exits[stmt.label] = _common(valid, self._exits.get(stmt.label))
        if isinstance(stmt, JUMPS):
            return None
        valid = self._surviving(stmt, valid)
        is_wanted = isinstance(stmt, Assign) and _key(stmt.target) in self._wanted
        return valid | {_key(stmt.exprs[0])} if is_wanted else valid

    def _surviving(self, stmt: Stmt, valid: Valid) -> Valid:
        if any(isinstance(callee, Proc) and callee.may_collect for callee in stmt.calls):
            valid -= self._unrooted
        for inner in walk([stmt]) if valid else ():
            if isinstance(inner, Assign) and (rivals := self._rivals.get(_key(inner.target))):
                valid -= rivals
        return valid


def _common(one: Valid | None, other: Valid | None) -> Valid | None:
    return other if one is None else one if other is None else one & other
