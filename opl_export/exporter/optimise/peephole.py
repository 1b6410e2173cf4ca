"""Small savings that pay on the device, where code and look-ups are dear."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from opl_export.exporter.ir import operations as ops
from opl_export.exporter.ir.nodes import (
    Apply,
    Assign,
    Block,
    Call,
    Const,
    Expr,
    If,
    Item,
    Labelled,
    Proc,
    Stmt,
    Var,
    callees,
    falls_through,
    globals_written,
    mapped,
    reached,
    walk,
    with_exprs,
)
from opl_export.exporter.optimise.fold import op

_MOST_CHOICES = 4


def unpack_chosen_constants(procs: Sequence[Proc]) -> None:
    """A small table that one global alone indexes becomes a variable, set whenever that global is.

    So the fields of a layout that was chosen for the screen are plain variables.
    """
    indices: dict[Var, set[Expr]] = defaultdict(set)
    assignments: dict[Var, int] = defaultdict(int)

    def note(expr: Expr) -> Expr:
        if isinstance(expr, Item):
            indices[expr.array].add(expr.args[0])
        return expr

    for stmt in (stmt for proc in procs for stmt in walk(proc.body)):
        with_exprs(stmt, note)
        if isinstance(stmt, Assign):
            assignments[stmt.cell] += 1
    chosen_by: dict[Expr, list[Var]] = defaultdict(list)
    plain: dict[Var, Var] = {}
    for table, (index, *others) in indices.items():
        is_small = len(table.initial) == table.size <= _MOST_CHOICES and not assignments[table]
        is_chosen = (
            isinstance(index, Var)
            and not index.local
            and assignments[index] == 1
            and not index.is_aliased
        )
        if is_small and is_chosen and table.family and not others and not table.is_aliased:
            chosen_by[index].append(table)
            plain[table] = Var(table.name, table.kind, local=False, family=table.family)

    def read(expr: Expr) -> Expr:
        return plain.get(expr.array, expr) if isinstance(expr, Item) else expr

    def changed(stmt: Stmt) -> Block:
        stmt = with_exprs(stmt, read)
        if not isinstance(stmt, Assign) or stmt.target not in chosen_by:
            return [stmt]
        tables, setting = chosen_by[stmt.target], list[Stmt]()
        for cell in range(max(table.size for table in tables), 0, -1):
            then = [
                Assign(stmt.place, plain[t], Const(t.initial[cell]))
                for t in tables
                if cell <= t.size
            ]
            test = op(ops.EQ, stmt.target, Const(cell))
            setting = [If(stmt.place, test, then, setting)] if setting else [*then]
        return [stmt, *setting]

    for proc in procs if plain else ():
        proc.body = mapped(proc.body, changed)


def merge_twins(procs: Sequence[Proc]) -> None:
    """Let one procedure stand for all that have the same code."""
    firsts: dict[Hashable, Proc] = {}
    twins: dict[Proc, Proc] = {}

    def redirected(expr: Expr) -> Expr:
        if isinstance(expr, Call) and expr.proc in twins:
            return Call(twins[expr.proc], *expr.args)
        return expr

    names = Counter(proc.name for proc in procs)
    for proc in reversed(procs):
        if (
            names[proc.name] > 1
            and (first := firsts.setdefault(fingerprint(proc), proc)) is not proc
        ):
            twins[proc] = first
            first.stand_for(proc)
    for proc in procs:
        if not twins.keys().isdisjoint(callees(proc.body)):
            proc.body = mapped(proc.body, lambda stmt: [with_exprs(stmt, redirected)])


def fingerprint(proc: Proc) -> Hashable:
    """Equal for procedures that have the same code."""
    numbers: dict[object, int] = {}

    def of_expr(expr: Expr) -> Hashable:
        if isinstance(expr, Apply):
            return type(expr).__name__, expr.head, expr.kind, *map(of_expr, expr.args)
        if isinstance(expr, Var) and expr.local:
            return numbers.setdefault(expr, len(numbers)), expr.kind, expr.is_bool, expr.is_traced
        return expr, expr.kind

    def of_block(block: Block) -> tuple[object, ...]:
        return tuple(
            (
                type(stmt).__name__,
                isinstance(stmt, Labelled) and numbers.setdefault(stmt.label, len(numbers)),
                *map(of_expr, stmt.exprs),
                *map(of_block, stmt.blocks),
            )
            for stmt in block
        )

    result = proc.result and of_expr(proc.result)
    return proc.title, result, tuple(map(of_expr, proc.parameters)), of_block(proc.body)


def drop_first_zeros(top: Proc) -> None:
    """Globals start as 0 or empty, so `main` need not begin by making them so."""
    procs = reached([top])
    written = globals_written(procs)
    if len(procs) < 2 or any(procs[1] in callees(proc.body) for proc in procs[1:]):
        return
    used: set[object] = set()

    def is_blank(stmt: Stmt) -> bool:
        return isinstance(stmt, Assign) and isinstance(stmt.value, Const) and not stmt.value.value

    def kept(stmt: Stmt) -> Block:
        is_idle = (
            isinstance(stmt, Assign) and is_blank(stmt) and not (stmt.calls or stmt.cell.is_aliased)
        )
        return [] if is_idle and not stmt.writes[0].local and stmt.writes[0] not in used else [stmt]

    body: list[Stmt] = []
    for stmt in procs[1].body:
        used.update(s.cell for s in walk([stmt]) if isinstance(s, Assign) and not is_blank(s))
        used.update(*(written[callee] for callee in callees([stmt])))
        body += mapped([stmt], kept)
    procs[1].body = body


def drop_needless_else(proc: Proc) -> None:
    proc.body = mapped(proc.body, _without_else)


def _without_else(stmt: Stmt) -> Block:
    if not isinstance(stmt, If) or not stmt.blocks[0] or not (otherwise := stmt.blocks[1]):
        return [stmt]
    then, first = stmt.blocks[0], otherwise[0]
    if not falls_through(then) and not (len(otherwise) == 1 and isinstance(first, If)):
        return [stmt.rebuilt(blocks=[then, []]), *otherwise]
    if len(otherwise) > 1 or not (isinstance(first, Assign) and isinstance(then[-1], Assign)):
        return [stmt]
    var = first.target
    is_free = isinstance(var, Var) and var.local and not var.name and var not in stmt.reads
    if is_free and first.value == Const(0) and then[-1].target is var:
        return [first, stmt.rebuilt(blocks=[then, []])]
    return [stmt]
