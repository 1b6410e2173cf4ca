"""Finds a free slot for an object that may outlive the next one made in its place.

An arena has one slot more than there are cells that can point into it, so the search always ends.
"""

from collections.abc import Sequence

from opl_export.exporter.ir import operations as ops
from opl_export.exporter.ir.nodes import (
    ONE,
    Again,
    Assign,
    Const,
    Expr,
    If,
    Item,
    Label,
    Loop,
    Proc,
    Return,
    Stmt,
    Var,
)
from opl_export.exporter.optimise.fold import op, plus
from opl_export.language.keywords import INT
from opl_export.problems import Place


def slot_finder(name: str, slots: range, holders: Sequence[Var], place: Place) -> Proc:
    """Tries the slots in turn, and gives the first handle that no cell of `holders` has."""
    last = Var(f"last_{name}", INT, local=False, limits=(0, slots.stop), initial={1: 0})
    trying = Label()

    def unless_taken(cell: Expr) -> Stmt:
        return If(place, op(ops.EQ, cell, last), [Again(place, trying)])

    is_beyond = op(
        ops.OR_ELSE, op(ops.LT, last, Const(slots[0])), op(ops.GE, last, Const(slots[-1]))
    )
    first, following = (
        Assign(place, last, Const(slots[0])),
        Assign(place, last, plus(last, slots.step)),
    )
    body: list[Stmt] = [If(place, is_beyond, [first], [following])]
    for holder in holders:
        if not holder.size:
            body.append(unless_taken(holder))
            continue
        at = Var("at", INT)
        step = [unless_taken(Item(holder, at)), Assign(place, at, plus(at, 1))]
        test = op(ops.LE, at, Const(holder.size))
        body += [Assign(place, at, ONE), Loop(place, test, step, Label())]
    finder = Proc(f"new_{name}", place, title=f"A free room for a {name}")
    finder.result = Var("", INT, limits=(slots[0], slots[-1]))
    finder.body = [Loop(place, ONE, [*body, Return(place, last)], trying)]
    return finder
