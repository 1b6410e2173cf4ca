"""Turns the body of a generator into a procedure that runs it from one `yield` to the next.

Its variables wait in a frame on the heap. To go on, it enters the statements round the `yield`
again, and skips all the others while `state` holds that yield's number.
"""

from collections.abc import Callable
from itertools import groupby

from opl_export.exporter.ir import operations as ops
from opl_export.exporter.ir.nodes import (
    ONE,
    ZERO,
    Assign,
    Block,
    Const,
    Expr,
    If,
    Proc,
    Return,
    Stmt,
    Var,
    walk,
)
from opl_export.exporter.optimise.fold import op
from opl_export.exporter.scripts.lowering import memory
from opl_export.exporter.scripts.lowering.liveness import live_across
from opl_export.language.keywords import FLOAT, INT, LONG, STRING
from opl_export.stdlib.runtime import layout

_SIZES = {INT: 2, LONG: 4, FLOAT: 8, STRING: 2}
_FINISHED = Const(-1)

Helper = Callable[..., Stmt]
"""Assigns to a variable the result of one of the library's functions."""


class Yield(Stmt):
    pass


def make_resumable(proc: Proc, frame_address: Expr, helper: Helper) -> None:
    place, this = proc.place, proc.parameters[0]
    live = live_across(
        proc.body, lambda var: var.local and var is not this, lambda stmt: isinstance(stmt, Yield)
    )
    numbers = {stmt: at for at, stmt in enumerate(filter(live.__contains__, walk(proc.body)), 1)}
    named = dict.fromkeys(var for stmt in proc.body for var in stmt.reads)
    saved = [var for var in named if any(var in each for each in live.values())]
    traced = [var for var in saved if var.is_traced or var.kind == STRING]
    frame, state = Var("frame", INT, is_traced=True), Var("state", INT)
    # The first field is left empty, so that the frame counts as traced, and starts as zeros.
    homes, size = {}, layout.FIELDS + 2
    for var in [*dict.fromkeys([*traced, *saved]), state]:
        homes[var] = memory.address(frame, size)
        size += _SIZES[var.kind]

    def save(var: Var) -> Block:
        if var.kind != STRING:
            return [memory.poke(place, var.kind, homes[var], var)]
        text = Var("", INT, is_traced=True)
        return [helper("text.stored", text, var), memory.poke(place, INT, homes[var], text)]

    def restored(var: Var) -> Expr:
        if var.kind == STRING:
            return memory.head(memory.peek(INT, homes[var]))
        return memory.peek(var.kind, homes[var])

    is_running = op(ops.EQ, state, ZERO)

    def last_yield(block: Block) -> Const:
        return Const(max((numbers.get(stmt, 0) for stmt in walk(block)), default=0))

    def entered(stmt: Stmt) -> Block:
        if isinstance(stmt, Yield):
            pause = [step for var in saved if var in live[stmt] for step in save(var)]
            pause += [
                memory.poke(place, INT, homes[state], Const(numbers[stmt])),
                Return(place, ONE),
            ]
            return [If(place, is_running, pause), Assign(place, state, ZERO)]
        blocks = [resumable(block) for block in stmt.blocks]
        if not isinstance(stmt, If):
            return [stmt.rebuilt(blocks=blocks)]
        inside = op(
            ops.AND_THEN, op(ops.GT, state, ZERO), op(ops.LE, state, last_yield(stmt.blocks[0]))
        )
        test = op(ops.OR_ELSE, inside, op(ops.AND_THEN, is_running, stmt.value))
        return [stmt.rebuilt([test], blocks)]

    def resumable(block: Block) -> Block:
        result: list[Stmt] = []
        last = last_yield(block)
        if not last.value:
            return block
        for number, run in groupby(block, lambda stmt: last_yield([stmt])):
            if last is ZERO:
                result += run
            elif not number.value:
                result.append(If(place, is_running, [*run]))
            elif number == last:
                result, last = [*result, *entered(*run)], ZERO
            else:
                result.append(If(place, op(ops.LE, state, number), entered(*run)))
        return result

    header = Const((len(traced) + 1) << 8)
    making = [helper("heap.cleared", frame, Const(size), header)]
    proc.body = [
        Assign(place, frame, memory.peek(INT, frame_address)),
        If(
            place, op(ops.EQ, frame, ZERO), [*making, memory.poke(place, INT, frame_address, frame)]
        ),
        Assign(place, state, restored(state)),
        If(place, op(ops.EQ, state, _FINISHED), [Return(place, ZERO)]),
        memory.poke(place, INT, homes[state], _FINISHED),
        *(Assign(place, var, restored(var)) for var in saved),
        *resumable(proc.body),
    ]
