"""Each pass by itself, on IR made by hand, and the verifier that runs between them."""

import textwrap
from itertools import product

import pytest
from click.testing import CliRunner

from opl_export.exporter.backend.select import select
from opl_export.exporter.ir import operations as ops
from opl_export.exporter.ir.keywords import KeywordCall, Reference
from opl_export.exporter.ir.machine import OplOp
from opl_export.exporter.ir.nodes import (
    ONE,
    ZERO,
    Again,
    Assign,
    Call,
    Const,
    Do,
    If,
    Item,
    Label,
    Leave,
    Loop,
    Op,
    Proc,
    Return,
    Scope,
    Var,
    globals_written,
    reached,
)
from opl_export.exporter.ir.objects import Catches
from opl_export.exporter.ir.operations import Operation, Operator
from opl_export.exporter.ir.printer import dump
from opl_export.exporter.ir.verifier import Dialect, MalformedIR, verify
from opl_export.exporter.optimise.dead_code import eliminate_dead_code
from opl_export.exporter.optimise.fold import op
from opl_export.exporter.optimise.inline import inline
from opl_export.exporter.optimise.peephole import drop_needless_else, merge_twins
from opl_export.exporter.optimise.ranges import Ranges
from opl_export.exporter.optimise.simplify import simplify
from opl_export.exporter.optimise.widths import settle_widths
from opl_export.language.keywords import COMMANDS, FUNCTIONS, INT, LONG, STRING
from opl_export.problems import Place
from s3a.cli import main
from tests.tour import ROOT

HERE = Place("made.py", 1, 1, "")
OPERATIONS = [entry for entry in vars(ops).values() if isinstance(entry, Operation)]
FOLDED = [entry for entry in OPERATIONS if entry.evaluate and entry.interval]


def number(name="", **traits):
    return Var(name, INT, **traits)


def read(var):
    return Assign(HERE, var, KeywordCall(FUNCTIONS["GET"]))


def use(expr):
    return Do(HERE, KeywordCall(COMMANDS["PAUSE"], expr))


def proc(*body, name="f", **parts):
    return Proc(name, HERE, body=body, **parts)


def lines(procedure):
    """Its statements, as the printer shows them."""
    shown = textwrap.dedent(dump([procedure]).partition("\n")[2]).splitlines()
    return [line for line in shown if not line.startswith("local")]


def test_folding_brings_constants_together():
    x = number("x")
    folded = op(ops.LT, op(ops.ADD, op(ops.SUB, x, ONE), Const(3)), Const(7))
    assert lines(proc(use(folded))) == ["PAUSE(lt(x, 5))"]


def test_folding_leaves_an_error_to_the_device():
    assert lines(proc(use(op(ops.FLOORDIV, ONE, ZERO)))) == ["PAUSE(floordiv(1, 0))"]


@pytest.mark.parametrize("operation", [o for o in FOLDED if o is not ops.ORD], ids=str)
def test_an_operations_interval_holds_its_values(operation):
    bounds = [(-7, -2), (-3, 4), (0, 0), (0, 5), (2, 9)]
    choices = [bounds[2:] if letter == "s" else bounds for letter in operation.operands]
    for given in product(*choices):
        for point in product(*(range(low, high + 1) for low, high in given)):
            args = [
                "x" * n if letter == "s" else n
                for letter, n in zip(operation.operands, point, strict=True)
            ]
            if (operation in (ops.FLOORDIV, ops.MOD) and not args[1]) or (
                operation is ops.MID and args[2] < 0
            ):
                continue
            if operation is ops.BOUNDED and not 0 <= args[0] <= args[1]:
                continue
            if (value := operation.evaluate(*args)) is not None:
                low, high = Op(operation, *map(Const, args)).interval(given)
                assert low <= (len(value) if isinstance(value, str) else value) <= high, given


@pytest.mark.parametrize("operation", OPERATIONS, ids=str)
def test_every_operation_can_be_selected(operation):
    args = [Var("", STRING if letter == "s" else INT) for letter in operation.operands]
    value = Op(operation, *args)
    f = proc(Assign(HERE, Var("result", value.kind), value))
    verify([f], Dialect.PYTHON)
    select(f, Ranges([f]))
    verify([f], Dialect.OPL)


def test_a_long_widens_all_that_it_reaches():
    a, b, declared = number("a"), number("b"), number("c", may_widen=False)
    given = [Assign(HERE, b, Op(ops.ADD, a, ONE)), Assign(HERE, declared, b)]
    settle_widths([proc(*given, Assign(HERE, a, Const(70_000)))])
    assert (a.kind, b.kind, declared.kind) == (LONG, LONG, INT)


def test_a_temporary_goes_back_into_its_use_unless_its_value_changes():
    x, early, late = number("x"), number(), number()
    f = proc(
        read(x),
        Assign(HERE, early, Op(ops.NEG, x)),
        read(x),
        Assign(HERE, late, Op(ops.ABS, x)),
        use(Op(ops.ADD, early, late)),
    )
    simplify(f, globals_written([f]))
    assert lines(f) == ["x = GET()", "t1 = neg(x)", "x = GET()", "PAUSE(add(t1, abs(x)))"]


def test_a_loop_that_begins_by_leaving_gets_that_test():
    x, label = number("x"), Label()
    f = proc(Loop(HERE, ONE, [If(HERE, Op(ops.GT, x, ONE), [Leave(HERE, label)]), read(x)], label))
    simplify(f, globals_written([f]))
    assert lines(f) == ["loop L1 while le(x, 1):", "  x = GET()"]


def test_a_small_procedure_is_inlined():
    n, x, y = number("n"), number("x"), number("y")
    twice = proc(Return(HERE, Op(ops.ADD, n, n)), name="twice", parameters=[n], result=number())
    f = proc(read(x), Assign(HERE, y, Call(twice, x)), use(y))
    inline(proc(Do(HERE, Call(f))))
    assert lines(f) == ["x = GET()", "PAUSE(add(x, x))"]


def test_what_nothing_reads_goes_with_all_that_fed_it():
    unread, n, x = number("unread", local=False), number("n"), number("x")
    callee = proc(Assign(HERE, unread, n), use(ONE), name="g", parameters=[n])
    f = proc(Assign(HERE, x, Const(5)), Do(HERE, Call(callee, x)))
    eliminate_dead_code(f)
    assert (lines(f), lines(callee)) == (["call g()"], ["PAUSE(1)"])


def test_procedures_with_the_same_code_become_one():
    f = proc(*(Do(HERE, Call(proc(use(value), name="g"))) for value in (ONE, ZERO, ONE)))
    merge_twins(reached([f]))
    assert len(reached([f])) == 3


def test_ranges_decide_a_test_inside_another():
    x = number("x")
    inner = use(Op(ops.MAX, Op(ops.GT, x, ZERO), Op(ops.MOD, x, Const(9))))
    f = proc(read(x), If(HERE, Op(ops.EQ, x, Const(4)), [inner], [inner]))
    Ranges([f]).reduce(f)
    assert lines(f)[2:] == ["  PAUSE(4)", "else:", "  PAUSE(max(gt(x, 0), mod(x, 9)))"]


def test_division_needs_a_helper_only_where_it_may_be_negative():
    x = number("x")
    third = use(Op(ops.FLOORDIV, x, Const(3)))
    f = proc(read(x), If(HERE, Op(ops.GE, x, ZERO), [third], [third]))
    select(f, Ranges([f]))
    assert lines(f)[1:] == ["if (x >= 0):", "  PAUSE((x / 3))", "else:", "  PAUSE(`div%:(x,3)`)"]


def test_no_else_follows_a_return():
    f = proc(If(HERE, number("x"), [Return(HERE)], [use(ONE)]))
    drop_needless_else(f)
    assert lines(f) == ["if x:", "  return", "PAUSE(1)"]


PARAMETER, LABEL = number("n"), Label()
GIVING = proc(Return(HERE, ONE), result=number())
SHARED = number("shared")


@pytest.mark.parametrize(
    ("stmt", "complaint"),
    [
        (use(OplOp(Operator.NOT, INT, ONE)), "OplOp does not belong"),
        (use(Catches((KeyError,), ONE)), "Catches does not belong"),
        (use(Op(ops.NEG, Call(GIVING))), "not the whole value"),
        (use(Op(ops.LEN, ONE)), "len cannot take a INT"),
        (use(Op(ops.NEG, ONE, ONE)), "neg takes 1 operands"),
        (use(Const("text")), "argument of PAUSE"),
        (use(Reference(number())), "argument of PAUSE"),
        (use(number(size=3)), "no index"),
        (use(Item(number(), ONE)), "cannot be indexed"),
        (Do(HERE, KeywordCall(COMMANDS["GAT"], ONE)), "gAT cannot take 1"),
        (Do(HERE, Call(GIVING, ONE)), "needs 0 arguments"),
        (Do(HERE, Call(proc(read(SHARED)))), "share a local"),
        (Assign(HERE, number(), Call(proc())), "gives nothing"),
        (Assign(HERE, number(), Const("text")), "mixed"),
        (Assign(HERE, PARAMETER, ONE), "to a parameter"),
        (Return(HERE, ONE), "another type"),
        (Leave(HERE, LABEL), "outside its loop"),
        (Scope(HERE, [Again(HERE, LABEL)], LABEL), "scope is repeated"),
    ],
)
def test_the_verifier_names_each_broken_rule(stmt, complaint):
    with pytest.raises(MalformedIR, match=complaint):
        verify(reached([proc(read(SHARED), stmt, parameters=[PARAMETER])]), Dialect.PYTHON)


@pytest.mark.parametrize(("is_script", "first"), [(False, "lower"), (True, "layout")])
def test_dump_ir_prints_each_pass_and_runs_nothing(is_script, first, tmp_path):
    script = tmp_path / "greet.py"
    script.write_text("print(input())\n")
    app = script if is_script else ROOT / "fixtures/apps/tour"
    result = CliRunner().invoke(main, ["export", str(app), "--dump-ir"])
    assert result.exit_code == 0, result.output
    assert result.output.startswith(f"==== after {first} ====\nproc top():")
    assert "==== after select ====" in result.output
