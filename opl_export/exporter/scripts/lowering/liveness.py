"""Which variables hold a value that is still wanted after a statement."""

from collections.abc import Callable

from opl_export.exporter.ir.nodes import (
    ONE,
    Again,
    Assign,
    Block,
    If,
    Label,
    Leave,
    Loop,
    Raise,
    Return,
    Scope,
    Stmt,
    Try,
    Var,
)

Live = frozenset[Var]


def live_across(
    body: Block, is_wanted: Callable[[Var], bool], is_watched: Callable[[Stmt], bool]
) -> dict[Stmt, Live]:
    """For each watched statement, the wanted variables whose values outlast it."""
    found: dict[Stmt, Live] = {}
    leaving: dict[Label, Live] = {}
    repeating: dict[Label, Live] = {}

    def before_block(block: Block, live: Live, rescued: Live) -> Live:
        for stmt in reversed(block):
            live = before(stmt, live, rescued) | rescued
            if reads := [var for var in stmt.head_reads if is_wanted(var)]:
                live = live.union(reads)
        return live

    def before(stmt: Stmt, live: Live, rescued: Live) -> Live:
        if isinstance(stmt, If):
            return Live().union(*(before_block(block, live, rescued) for block in stmt.blocks))
        if isinstance(stmt, Try):
            handled = before_block(stmt.blocks[1], live, rescued)
            return before_block(stmt.blocks[0], live, handled | rescued)
        if isinstance(stmt, Scope):
            leaving[stmt.label] = live
            return before_block(stmt.blocks[0], live, rescued)
        if isinstance(stmt, Loop):
            leaving[stmt.label] = live
            head = repeating.get(stmt.label, Live()).union(filter(is_wanted, stmt.head_reads))
            head |= live if stmt.value != ONE else Live()
            while True:
                repeating[stmt.label] = head
                head = head | before_block(stmt.blocks[0], head, rescued)
                if head == repeating[stmt.label]:
                    return head
        if isinstance(stmt, Leave | Again):
            return (leaving if isinstance(stmt, Leave) else repeating)[stmt.label]
        if isinstance(stmt, Return | Raise):
            return Live()
        if isinstance(stmt, Assign) and stmt.target in live:
            live = live - {stmt.target}
        if is_watched(stmt):
            found[stmt] = found.get(stmt, Live()) | live | rescued
        return live

    before_block(body, Live(), Live())
    return found
