"""Shapes of code that strain the compiler, and QCode that no translator wrote."""

import contextlib
import random
import struct
from dataclasses import replace

import pytest

from opl_export.language.opo import Callee, External, write_module
from opl_export.problems import Problem
from s3a.device.input.keys import KeyPress
from s3a.qcode.errors import RunError
from tests.qcode.programs import machine_with, output_of, run_on, translated


def with_changes(body, **changes):
    module = translated(body).module
    return write_module(replace(module, procedures=(replace(module.procedures[0], **changes),)))


def random_jumps(seed):
    """A procedure of labelled lines that jump anywhere, and what it prints."""
    chance = random.Random(seed)
    jumps = [(chance.randrange(16), chance.randrange(1, 4)) for _ in range(chance.randrange(16))]
    jumps += [(16, 1)] * (16 - len(jumps))
    chance.shuffle(jumps)
    lines = ["LOCAL n%"]
    for number, (target, every) in enumerate(jumps):
        jump = (
            f"GOTO l{target}" if every == 1 else f"IF n%/{every}*{every}=n% :GOTO l{target} :ENDIF"
        )
        jump = "" if target == 16 else jump
        lines += [f"l{number}::", f"n%=n%+1 :PRINT {number}, :IF n%=60 :RETURN :ENDIF", jump]
    visited, at = [], 0
    while at < 16 and len(visited) < 60:
        visited.append(str(at))
        target, every = jumps[at]
        at = target if target < 16 and len(visited) % every == 0 else at + 1
    return "\n".join(lines), " ".join(visited)


@pytest.mark.parametrize("seed", range(60))
def test_any_tangle_of_gotos(seed):
    body, printed = random_jumps(seed)
    assert output_of(body) == printed


def test_loops_nested_deeper_than_python_allows():
    starts = [f"l{n}::\nn%=n%+1" for n in range(30)]
    ends = [f"IF n%<{60 - n} :GOTO l{n} :ENDIF" for n in reversed(range(30))]
    assert output_of("\n".join(["LOCAL n%", *starts, *ends, "PRINT n%"])) == "61"


def test_a_long_chain_of_elseifs():
    arms = "\n".join(f"ELSEIF n%={n} :PRINT {n}" for n in range(1, 900))
    assert output_of(f"LOCAL n%\nn%=850\nIF n%=0\n{arms}\nENDIF\nPRINT 0") == "850\n0"


def test_a_long_expression_keeps_its_order():
    helper = "PROC n%:\ng%=g%+1\nRETURN g%\nENDP"
    body = "GLOBAL g%,a%(1)\na%(g%+1)=" + "-".join(["n%:", "g%"] * 30) + "\nPRINT a%(1)"
    assert output_of(body, helper) == str(2 - 2 * sum(range(31)))


def test_text_and_names_stay_data():
    attack = "'\\\");import os#"
    assert output_of(f'PRINT "{attack.replace(chr(34), chr(34) * 2)}"') == attack
    name = "x);1/0#\n"
    for body, changes, code in [
        ("other:", {"callees": (Callee(name, 0),)}, -99),
        ("PRINT g%", {"externals": (External(name, 0, False),)}, -98),
    ]:
        with pytest.raises(RunError) as caught:
            run_on(machine_with(with_changes(body, **changes)))
        assert caught.value.code == code
        assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    "code",
    [
        b"",
        b"\x48",  # a sum of nothing
        b"\x4f\x01\x2b\x00\x48",  # a number and a string
        b"\xbf\x01\x00",  # into the middle of an instruction
        b"\x00\xff\x7f\x80\x76",  # a variable outside the frame
        b"\x08\x12\x00\x80\x76",  # no such parameter
        b"\x53\x12\x00\x82\x76",  # no such callee
        b"\x2a" + struct.pack("<d", float("nan")) + b"\x82\x76",
        b"\x4f\x01\x76",  # a value left over
        b"\xfd",
    ],
)
def test_damaged_qcode_gives_one_line(code):
    with pytest.raises(RunError, match="damaged QCode") as caught:
        run_on(machine_with(with_changes("", code=code)))
    assert "\n" not in str(caught.value)


def test_a_change_to_any_byte_gives_at_worst_a_problem():
    body = 'GLOBAL g$(2,5)\nLOCAL a%(2),x\ng$(2)="ab" :a%(1)=ADDR(x) :x=f:(LEN(g$(2)))/2 :PRINT x'
    program = translated(body, "PROC f:(n%)\nRETURN n%*SIN(ASC(g$(1)))\nENDP").data
    assert run_on(machine_with(program)) == "0"
    for place in range(len(program)):
        for flip in 0x01, 0x84:
            damaged = program[:place] + bytes([program[place] ^ flip]) + program[place + 1 :]
            machine = machine_with(damaged)
            machine.on_wait = lambda *_, events=machine.events: events.press(KeyPress("Enter"))
            with contextlib.suppress(Problem):
                run_on(machine)
