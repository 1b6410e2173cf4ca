"""Keyword calls keep their order through the optimiser, in IR that no front end made."""

import pytest

from opl_export.exporter.frontend.library import Library
from opl_export.exporter.ir import operations as ops
from opl_export.exporter.ir.keywords import KeywordCall, Reference
from opl_export.exporter.ir.nodes import (
    Assign,
    Call,
    Const,
    Do,
    If,
    Item,
    Native,
    NativeCall,
    Op,
    Proc,
    Return,
    Var,
)
from opl_export.exporter.memory.datafile import DataFile
from opl_export.exporter.memory.layout import lay_out
from opl_export.exporter.passes import generate
from opl_export.language.keywords import COMMANDS, FUNCTIONS, INT, STRING
from opl_export.problems import Place
from tools.compare_exporter import FACTS, started

HERE = Place("made.py", 1, 1, "")


def function(name, *args):
    return KeywordCall(FUNCTIONS[name], *args)


def command(name, *args, **form):
    return Do(HERE, KeywordCall(COMMANDS[name], *args, **form))


def log(number):
    return Do(HERE, NativeCall(Native("PRINT {}", (STRING,)), Op(ops.STR, number)))


def exported(*body):
    main = Do(HERE, Call(Proc("main", HERE, body=body)))
    top = Proc("", HERE, body=[main, Library(FACTS).entry_points(HERE)])
    return generate(top, FACTS, DataFile(), {}, lay_out([], {}))


def logged(*body):
    with started(exported(*body), "embedded") as emulator:
        return [int(line) for line in emulator.printed.split()]


def test_a_peek_does_not_move_past_a_poke():
    cell, old = Var("cell", INT), Var("old", INT)
    assert logged(
        Assign(HERE, cell, function("ALLOC", Const(2))),
        command("POKEW", cell, Const(1)),
        Assign(HERE, old, function("PEEKW", cell)),
        command("POKEW", cell, Const(2)),
        log(old),
        log(function("PEEKW", cell)),
    ) == [1, 2]


@pytest.mark.parametrize("local", [True, False])
def test_a_variable_and_its_address_stay_in_step(local):
    x, at, old, seen = Var("x", INT, local), Var("at", INT), Var("old", INT), Var("seen", INT)
    assert logged(
        Assign(HERE, at, function("ADDR", Reference(x))),
        command("POKEW", at, Const(9)),
        Assign(HERE, x, Const(0)),
        Assign(HERE, old, x),
        command("POKEW", at, Const(6)),
        log(old),
        If(HERE, Op(ops.EQ, x, Const(6)), [log(x)]),
        Assign(HERE, seen, function("PEEKW", at)),
        Assign(HERE, x, Const(7)),
        log(seen),
        log(function("PEEKW", at)),
    ) == [0, 6, 6, 7]


def test_a_call_that_pokes_stays_before_a_later_peek():
    cell, at, result = Var("cell", INT), Var("at", INT), Var("", INT)
    poke = command("POKEW", at, Op(ops.ADD, function("PEEKW", at), Const(1)))
    bump = Proc("bump", HERE, parameters=[at], result=Var("", INT))
    bump.body = [poke] * 5 + [Return(HERE, function("PEEKW", at))]
    assert logged(
        Assign(HERE, cell, function("ALLOC", Const(2))),
        command("POKEW", cell, Const(0)),
        Assign(HERE, result, Call(bump, cell)),
        log(Op(ops.SUB, function("PEEKW", cell), result)),
    ) == [0]


def test_each_form_of_argument_is_written_as_opl_has_it():
    info, status = Var("info", INT, size=32), Var("status", INT)
    body = [
        command("GINFO", Reference(info)),
        command("GINFO", function("ADDR", Reference(info, Const(1)))),
        command("GUPDATE", switch="OFF"),
        command("DELETE", Const("NONE"), trap=True),
        Assign(HERE, status, function("IOCLOSE", Const(0))),
        log(Op(ops.GT, Item(info, Const(3)), Const(0))),
    ]
    text = exported(*body).modules["TEST"]
    for line in ("gINFO info%()", "gINFO #ADDR(info%(1))", "gUPDATE OFF", 'TRAP DELETE "NONE"'):
        assert line in text
    assert logged(*body) == [1]
