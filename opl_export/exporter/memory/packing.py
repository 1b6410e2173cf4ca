"""Packs the integer globals of a large app into one array for each class.

Whenever a procedure is called, OPL searches the list of globals for each one that it names, and
the names themselves take slot in its code. A small app keeps its names, which read better.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

from opl_export.exporter.ir.machine import OplOp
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
    split_off_constant,
)
from opl_export.exporter.ir.operations import Operator
from opl_export.language.keywords import INT

_MOST_UNPACKED = 64
_FEWEST_IN_A_PACK = 3

Legend = dict[Var, list[str]]
"""What the cells of each pack hold."""


def pack(procs: Sequence[Proc]) -> Legend:
    variables = globals_of(procs)
    for var in variables:
        if var.within and (var.within not in variables or var.within.kind != var.kind):
            var.within = None  # it needs an array of its own after all
    if len(variables) <= _MOST_UNPACKED:
        return {}
    written = {var.within or var for proc in procs for stmt in proc.body for var in stmt.writes}
    families: dict[str, list[Var]] = defaultdict(list)
    for var in variables:
        if var.kind == INT and not (var.within or var.stands_alone or var.is_aliased):
            families[var.family if var in written else "tables"].append(var)
    for family in [name for name, members in families.items() if len(members) < _FEWEST_IN_A_PACK]:
        families[""] += families.pop(family)
    legend: Legend = {}
    homes: dict[Expr, tuple[Var, int]] = {}
    for family, members in families.items():
        array = Var(family or "others", INT, local=False)
        for var in sorted(members, key=lambda member: member.size):
            homes[var] = array, array.size
            cells = f"{array.size + 1}" + (f"-{array.size + var.size}" if var.size > 1 else "")
            legend.setdefault(array, []).append(f"{cells} {var.name}")
            array.size += max(var.size, 1)
    homes |= {var: homes[var.within] for var in variables if var.within in homes}
    for var in (var for var in variables if var in homes):
        array, offset = homes[var]
        array.initial |= {cell + offset: value for cell, value in var.initial.items()}

    def moved(expr: Expr) -> Expr:
        if expr in homes and isinstance(expr, Var):
            return Item(homes[expr][0], Const(homes[expr][1] + 1))
        if isinstance(expr, Item) and expr.array in homes:
            array, offset = homes[expr.array]
            return Item(array, _plus(expr.args[0], offset))
        return expr

    def changed(stmt: Stmt) -> Block:
        return [stmt.rebuilt([rewritten(expr, moved) for expr in stmt.exprs])]

    for proc in procs:
        proc.body = mapped(proc.body, changed)
    return legend


def _plus(index: Expr, offset: int) -> Expr:
    if isinstance(index, Const):
        return Const(index.value + offset)
    if (parts := split_off_constant(index, Operator.PLUS)) and parts[1].kind == INT:
        index, offset = parts[0], offset + parts[1].value
    return OplOp(Operator.PLUS, index.kind, index, Const(offset)) if offset else index


def globals_of(procs: Sequence[Proc]) -> list[Var]:
    """The most named first, so that they get the best names."""
    named: Counter[Var] = Counter()
    for proc in procs:
        cells = (cell for stmt in proc.body for cell in (*stmt.reads, *stmt.writes))
        named.update(list(dict.fromkeys(cell for cell in cells if not cell.local)))
    return [var for var, _ in named.most_common()]
