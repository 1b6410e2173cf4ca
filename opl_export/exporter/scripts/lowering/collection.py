"""What the garbage collector needs of the code: places to run, and the variables in use.

It runs only at the top of a loop or a recursion that makes objects. A variable whose object
outlasts such a place moves into the procedure's array of roots, and these arrays are chained.
Most procedures have neither, and pay nothing.
"""

from collections.abc import Sequence

from opl_export.exporter.ir import operations as ops
from opl_export.exporter.ir.keywords import Reference
from opl_export.exporter.ir.nodes import (
    JUMPS,
    ONE,
    Assign,
    Block,
    Call,
    Const,
    Do,
    Expr,
    If,
    Item,
    Leave,
    Loop,
    Proc,
    Raise,
    Return,
    Stmt,
    Try,
    Var,
    callees,
    falls_through,
    gathered,
    mapped,
    recursive_among,
    with_exprs,
)
from opl_export.exporter.optimise.fold import op
from opl_export.exporter.scripts.lowering import memory
from opl_export.exporter.scripts.lowering.liveness import live_across
from opl_export.language.keywords import INT
from opl_export.problems import Place

DUE = 0
"""The budget below which it runs."""


def add_polls(procs: Sequence[Proc], allocate: Proc, collect: Proc, budget: Var) -> None:
    allocating = {allocate}

    def allocates(block: Block) -> bool:
        """Making an exception counts where that is caught."""
        if block and isinstance(block[-1], Raise):
            block = list(block[:-1])
            while block and not block[-1].blocks and not isinstance(block[-1], JUMPS):
                block.pop()
        return any(
            isinstance(stmt, Try) or any(map(allocates, stmt.blocks))
            if stmt.blocks
            else not allocating.isdisjoint(stmt.calls)
            for stmt in block
        )

    def poll(place: Place) -> Stmt:
        return If(place, op(ops.LT, budget, Const(DUE)), [Do(place, Call(collect))])

    def polled(stmt: Stmt) -> Block:
        if isinstance(stmt, Loop) and allocates(body := stmt.blocks[0]):
            at = int(isinstance(body[0], If) and not allocates(body[:1]) and _only_leaves(body[0]))
            return [stmt.rebuilt(blocks=[[*body[:at], poll(stmt.place), *body[at:]]])]
        return [stmt]

    while more := [proc for proc in procs if proc not in allocating and allocates(proc.body)]:
        allocating.update(more)
    recursive = allocating.intersection(recursive_among(procs))
    for proc in (proc for proc in procs if not proc.is_library):
        # At the start of `__init__`, the object's fields still hold what was there before.
        starts = proc in recursive and not proc.title.endswith("__init__")
        proc.body = [poll(proc.place)] * starts + mapped(proc.body, polled)


def _only_leaves(test: Stmt) -> bool:
    """A loop's own test stays first, so that it can become the WHILE."""
    return [len(block) for block in test.blocks] == [1, 0] and isinstance(test.blocks[0][0], Leave)


def link(place: Place, roots: Var, chain: Var) -> Block:
    return [Assign(place, Item(roots, ONE), chain), Assign(place, chain, _address(roots))]


def _address(roots: Var) -> Expr:
    return memory.keyword("ADDR", Reference(roots))


def add_roots(procs: Sequence[Proc], collect: Proc, chain: Var) -> None:
    reach = gathered(procs, lambda proc: [proc] * (proc is collect))
    collecting = {proc for proc in procs if reach[proc]}
    for proc in procs:
        proc.may_collect = proc in collecting
        if proc in collecting and proc is not collect:
            _add_roots(proc, collecting, chain)


def _add_roots(proc: Proc, collecting: set[Proc], chain: Var) -> None:
    place = proc.place
    across = live_across(
        proc.body,
        lambda var: var.local and var.is_traced,
        lambda stmt: not collecting.isdisjoint(stmt.calls),
    )
    kept = [v for named in proc.variables for v in named.parts if v.is_kept and v.is_traced]
    live = frozenset(kept).union(*across.values())
    read = (var for stmt in proc.body for var in stmt.reads)
    held = [var for var in dict.fromkeys([*read, *kept]) if var in live]
    roots, outer = Var("roots", INT, size=len(held) + 1), Var("outer", INT)
    homes: dict[Expr, Expr] = {var: Item(roots, Const(at)) for at, var in enumerate(held, 2)}
    for var in held:
        var.became = homes[var]
    unlink = [Assign(place, chain, Item(roots, ONE))] if held else []

    def rooted(stmt: Stmt) -> Block:
        stmt = with_exprs(
            stmt, lambda expr: homes.get(expr, expr) if isinstance(expr, Var) else expr
        )
        if isinstance(stmt, Assign) and stmt.target in live:
            return [Assign(stmt.place, homes[stmt.target], stmt.value)]
        if isinstance(stmt, Try) and not collecting.isdisjoint(callees(stmt.blocks[0])):
            # The procedures that the error cut short have left their arrays in the chain.
            mend = Assign(stmt.place, chain, _address(roots) if held else outer)
            return [stmt.rebuilt(blocks=[stmt.blocks[0], [mend, *stmt.blocks[1]]])]
        return [*unlink, stmt] if isinstance(stmt, Return) else [stmt]

    body = mapped(proc.body, rooted)
    given = [Assign(place, homes[var], var) for var in proc.parameters if var in live]
    opening = [*link(place, roots, chain), *given] if held else [Assign(place, outer, chain)]
    if held or any(outer in stmt.reads for stmt in body):
        proc.body = [*opening, *body, *unlink * falls_through(body)]
