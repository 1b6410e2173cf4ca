"""Finds a free room for an object that may outlive the next one made in its place."""

from collections.abc import Sequence

from opl_export.exporter.ir.nodes import (
    ONE,
    Again,
    Assign,
    Const,
    Expr,
    If,
    Label,
    Loop,
    Op,
    Proc,
    Return,
    Stmt,
    Var,
)
from opl_export.exporter.optimise.fold import op, plus
from opl_export.language.keywords import INT
from opl_export.problems import Place


def room_finder(name: str, rooms: range, holders: Sequence[Var], place: Place) -> Proc:
    """Tries the rooms in turn, and gives the first handle that no cell of `holders` has."""
    last = Var(f"last_{name}", INT, local=False, limits=(0, rooms.stop), initial={1: 0})
    trying = Label()

    def unless_taken(cell: Expr) -> Stmt:
        return If(place, op("eq", cell, last), blocks=[[Again(place, about=trying)], []])

    is_beyond = op("or_else", op("lt", last, Const(rooms[0])), op("ge", last, Const(rooms[-1])))
    first, following = (
        Assign(place, last, Const(rooms[0])),
        Assign(place, last, plus(last, rooms.step)),
    )
    body: list[Stmt] = [If(place, is_beyond, blocks=[[first], [following]])]
    for holder in holders:
        if not holder.size:
            body.append(unless_taken(holder))
            continue
        at = Var("at", INT)
        step = [unless_taken(Op("item", at, about=holder)), Assign(place, at, plus(at, 1))]
        test = op("le", at, Const(holder.size))
        body += [Assign(place, at, ONE), Loop(place, test, blocks=[step], about=Label())]
    finder = Proc(f"new_{name}", place, title=f"A free room for a {name}")
    finder.result = Var("", INT, limits=(rooms[0], rooms[-1]))
    finder.body = [Loop(place, ONE, blocks=[[*body, Return(place, last)]], about=trying)]
    return finder
