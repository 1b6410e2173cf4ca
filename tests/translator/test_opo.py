from dataclasses import replace

import pytest

from opl_export.language import opo
from opl_export.language.decimals import parse_float
from opl_export.language.disassembly import disassemble
from opl_export.language.errors import error_text
from opl_export.language.instructions import BadQCode, decode
from opl_export.problems import Problem
from opl_export.translator import translate

SOURCE = """APP Demo
ENDA
PROC main:(p%)
GLOBAL g$(2,9)
ONERR top
top:: OPEN g$(p%),B,f% :B.f%=far&+@%("x"):(1)
gCLOCK ON,2 :other:
ENDP
"""
TRANSLATION = translate(SOURCE, file="demo")


def test_a_module_is_read_as_it_was_written():
    assert opo.read_module(TRANSLATION.data, "f") == TRANSLATION.module


def test_a_series_3_module_has_no_size_before_its_headers():
    old = replace(TRANSLATION.module, translator_version=opo.SERIES_3, runtime_version=opo.SERIES_3)
    data = opo.write_module(old)
    assert len(data) == len(TRANSLATION.data) - 2
    assert opo.read_module(data, "f") == old


def test_a_cut_file_is_one_line():
    for size in range(len(TRANSLATION.data) - 1):
        with pytest.raises(Problem, match=r"\Af: [^\n]+\Z"):
            opo.read_module(TRANSLATION.data[:size], "f")


def test_a_damaged_file_is_read_or_refused():
    refused = 0
    for at in range(len(TRANSLATION.data)):
        for byte in (0, 5, 0x7F, 0xFF):
            data = bytearray(TRANSLATION.data)
            data[at] = byte
            try:
                list(disassemble(opo.read_module(bytes(data), "f")))
            except Problem as problem:
                assert "\n" not in str(problem)
                refused += 1
    assert refused > 150


@pytest.mark.parametrize(
    ("start", "words"), [(b"\x37\0\0\x10", "Series 5"), (b"ImageFileType**\0", "machine code")]
)
def test_other_programs_are_named(start, words):
    with pytest.raises(Problem, match=words):
        opo.read_module(start + bytes(99), "f")


@pytest.mark.parametrize("code", [b"\x2c", b"\x28\x01", b"\x2b\x05ab", b"\x57", b"\xbe\x04"])
def test_bad_qcode_gives_its_offset(code):
    with pytest.raises(BadQCode) as damage:
        list(decode(b"\xa2" + code))
    assert damage.value.offset == 1


def test_the_disassembly_names_what_it_can():
    lines = [" ".join(line.split()) for line in disassemble(TRANSLATION.module)]
    assert lines[2:6] == [
        "APP Demo: TYPE $0, EXT ODB, PATH \\OPD\\",
        "icon: none",
        "",
        "PROC MAIN:(int)",
    ]
    assert lines[7:13] == [
        "globals: G$()",
        "externals: FAR&",
        "0 ONERR -> 3",
        "3 indirect int parameter 1",
        "6 local_element string G$()",
        "9 OPEN B,F%",
    ]
    text = "\n".join(lines)
    for words in (
        "indirect long FAR&",
        "convert int to long",
        "gCLOCK ON (takes 1)",
        "call OTHER:",
    ):
        assert words in text


def test_floats_are_rounded_as_the_rom_rounds_them():
    assert parse_float("0.3").hex() == "0x1.3333333333334p-2"
    with pytest.raises(OverflowError):
        parse_float("1e120")
    with pytest.raises(ValueError):
        parse_float("1e")


def test_error_texts():
    texts = [error_text(code) for code in (-8, 255, -30, 200)]
    assert texts == ["Divide by zero", "General failure", "Unknown error[-30]", "Serial frame"]
