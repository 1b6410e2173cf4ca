"""Packs the busiest integer fields of a large app into one array for each class.

Whenever a procedure is called, OPL searches the list of globals for each one that it names. Fields
that share an array share one search, but lose their names. So classes are packed only until the
searches are cheap enough, the one that saves most first. Arrays and tables always keep their names.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import fsum

from opl_export.exporter.ir.nodes import (
    Block,
    Const,
    Expr,
    Item,
    Proc,
    Stmt,
    Var,
    mapped,
    rewritten,
)
from opl_export.exporter.optimise.frequency import call_shares
from opl_export.language.keywords import INT

_STEP = 0.013
"""Milliseconds that the ROM takes to pass one name in the list."""
_AFFORDABLE = 0.25
"""Milliseconds of searching for the average call, which takes about 1 without."""
_FEWEST_IN_A_PACK = 2

Legend = dict[Var, list[str]]
"""What the cells of each pack hold."""


def pack(procs: Sequence[Proc]) -> Legend:
    variables = globals_of(procs)
    for var in variables:
        if var.within and (var.within not in variables or var.within.kind != var.kind):
            var.within = None  # it needs an array of its own after all
    legend: Legend = {}
    cells: dict[Expr, Item] = {}
    for members in _worth_packing(procs, variables):
        array = Var(members[0].family or "shared", INT, local=False, size=len(members))
        legend[array] = [var.name for var in members]
        cells |= {var: Item(array, Const(cell)) for cell, var in enumerate(members, 1)}
        for var in members:
            var.became = cells[var]

    def changed(stmt: Stmt) -> Block:
        return [stmt.rebuilt([rewritten(expr, lambda e: cells.get(e, e)) for expr in stmt.exprs])]

    for proc in procs if cells else ():
        proc.body = mapped(proc.body, changed)
    return legend


def _worth_packing(procs: Sequence[Proc], variables: list[Var]) -> list[list[Var]]:
    shares = call_shares(procs)
    users: dict[Var, set[Proc]] = defaultdict(set)
    for proc in procs:
        for var in _named_in(proc):
            users[var.within or var].add(proc)

    def demand(members: Iterable[Var]) -> float:
        """The share of calls that search for an array of these."""
        return fsum(shares[proc] for proc in set[Proc]().union(*(users[var] for var in members)))

    demands = {var: demand([var]) for var in users}
    families: dict[str, list[Var]] = defaultdict(list)
    for var in variables:
        if var.kind == INT and not (var.size or var.initial or var.within or var.is_aliased):
            families[var.family].append(var)
    choices = [(members, demand(members)) for members in families.values()]
    choices = [choice for choice in choices if len(choice[0]) >= _FEWEST_IN_A_PACK]

    def after(choice: tuple[list[Var], float]) -> dict[Var, float]:
        members, together = choice
        return demands | dict.fromkeys(members, 0.0) | {members[0]: together}

    packs = []
    while choices and _search_time(demands) > _AFFORDABLE:
        best = min(choices, key=lambda choice: _search_time(after(choice)))
        choices.remove(best)
        packs.append(best[0])
        demands = after(best)
    return packs


def _search_time(demands: Mapping[Var, float]) -> float:
    """The listing declares the most wanted first."""
    ordered = sorted(demands.values(), reverse=True)
    return _STEP * sum(position * demand for position, demand in enumerate(ordered, 1))


def _named_in(proc: Proc) -> list[Var]:
    cells = (cell for stmt in proc.body for cell in (*stmt.reads, *stmt.writes))
    return list(dict.fromkeys(cell for cell in cells if not cell.local))


def globals_of(procs: Sequence[Proc]) -> list[Var]:
    """The most named first, so that they get the best names."""
    return [var for var, _ in Counter(v for proc in procs for v in _named_in(proc)).most_common()]
