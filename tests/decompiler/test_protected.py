"""Programs that no translator wrote: their source must still do what they do."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from opl_export.decompiler import decompile
from opl_export.language.opo import SERIES_3, read_module, write_module
from opl_export.language.statements import statements
from opl_export.translator import translate
from tests.qcode.programs import machine_with, run_on, translated
from tests.qcode.test_protected import OVERLAPPING, SOURCE
from tools.fuzz_decompiler import damaged, outcome
from tools.protect import protected


def printed_by_source(module):
    return run_on(machine_with(translate(decompile(module).text, file="again").data))


def with_code(module, code):
    return replace(module, procedures=(replace(module.procedures[0], code=bytes(code)),))


def test_random_bytes_are_left_out():
    for seed in range(50):
        module = protected(SOURCE, seed)
        assert printed_by_source(module) == "2 4 8", seed
        assert "  WHILE " in decompile(module).text, seed


def test_a_remark_marks_where_they_were():
    module = translated("IF 0 :CLS :ENDIF :IF n% :CLS :ENDIF").module
    result = decompile(with_code(module, module.procedures[0].code.replace(b"\xa2", b"\xfd")))
    assert result.text.splitlines()[1:-1] == [
        "  IF 0",
        "    REM no QCode at offset 5, which never runs",
        "  ENDIF",
        "  IF n%",
        "    RAISE -96 :REM no QCode at offset 12",
        "  ENDIF",
    ]
    assert result.notes == ("protected or damaged: a REM marks the bytes left out of main:",)


@pytest.mark.parametrize("first", [b"\x4f\x00", b"\x4f\x01"])
def test_statements_that_overlap(first):
    module = with_code(translated("").module, first + OVERLAPPING)
    assert printed_by_source(module) == run_on(machine_with(write_module(module)))


def test_conditional_jumps_that_cross():
    line = "n%=n%+1 :PRINT {0}, :IF n%=60 :RETURN :ENDIF :IF n% AND {0} :ENDIF"
    module = translated("\n".join(["LOCAL n%", *map(line.format, range(1, 15))])).module
    found = statements(module.procedures[0].code)
    starts = [each.offset for each in found if each.name == "assign"]
    tests = [each.end - 3 for each in found if each.targets == (each.end,)]
    for seed in range(30):
        chance, code = random.Random(seed), bytearray(module.procedures[0].code)
        for at in tests:
            code[at + 1 : at + 3] = (chance.choice(starts) - at & 0xFFFF).to_bytes(2, "little")
        crossed = with_code(module, code)
        assert printed_by_source(crossed) == run_on(machine_with(write_module(crossed))), seed


def test_names_that_are_not_opl_are_replaced_throughout():
    data = translated("GLOBAL fonx :fonx=2 :zap:", "PROC zap:\nPRINT fonx\nENDP").data
    module = read_module(data.replace(b"FONX", b"FONT").replace(b"ZAP", b"\n\x1b "), "file")
    assert printed_by_source(module) == "2"
    assert decompile(module).notes[:2] == (
        "the name 'FONT' is not OPL, and became name1",
        "the name '\\n\\x1b ' is not OPL, and became name2",
    )


def test_a_program_for_the_series_3_gets_a_note():
    module = replace(translated("CLS").module, runtime_version=SERIES_3)
    assert "Series 3" in decompile(module).notes[0]


def test_damaged_files_give_a_source_or_a_problem():
    outcomes = Counter(outcome(damaged(seed)) for seed in range(400))
    assert min(outcomes["refused"], outcomes["noted"], outcomes["same QCode"]) > 10
    assert outcomes["needs mending"] < 10
