"""Sources as people have them, and what they are told about faulty ones."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from opl_export.language.instructions import decode
from opl_export.language.keywords import RESERVED
from opl_export.problems import Problem
from opl_export.translator import Refusal, read_source, translate, translate_file

CLEAN = 'PROC main:\n  LOCAL n%\n  n%=ASC("£")\n  PRINT n%\nENDP\n'
APP = 'APP Demo\nICON "{}"\nENDA\nPROC main:\nENDP\n'


def translated(text):
    return translate(text, file="t.opl")


def refusal_of(body):
    with pytest.raises(Refusal) as caught:
        translated(f"PROC a:\n{body}\nENDP\n")
    return caught.value


@pytest.mark.parametrize(
    ("data", "encoding"),
    [
        (CLEAN.encode("utf-8-sig"), "utf-8"),
        (CLEAN.encode("cp850"), "cp850"),
        (CLEAN.replace("\n", "\r\n").encode(), "utf-8"),
        (CLEAN.replace("\n", "\r").encode(), "utf-8"),
        (CLEAN.replace("\n", "\r\n").encode() + b"\x1a", "utf-8"),
        (CLEAN.encode() + b"\x1a\r\n", "utf-8"),
        (CLEAN.rstrip().encode().ljust(128, b"\x1a"), "utf-8"),
        (CLEAN.replace(" ", "\t").replace("\n", " \n").encode(), "utf-8"),
        (CLEAN.rstrip().swapcase().encode(), "utf-8"),
        (CLEAN.replace("PRINT n%", "PRINT n% REM € " + "x" * 300).encode(), "utf-8"),
    ],
)
def test_a_file_as_saved_gives_the_same_bytes(tmp_path, data, encoding):
    (tmp_path / "t.opl").write_bytes(data)
    result = translate_file(tmp_path / "t.opl", encoding=encoding).data
    assert result == translated(CLEAN).data
    assert b"\x2b\x01\x9c" in result


def test_an_accent_may_be_a_character_of_its_own():
    composed, decomposed = (f'PROC a:\nPRINT "{e}"\nENDP' for e in ("\u00e9", "e\u0301"))
    assert translated(decomposed).data == translated(composed).data


def test_a_file_from_a_psion_is_told_of_the_option(tmp_path):
    (tmp_path / "t.opl").write_bytes(CLEAN.encode("cp850"))
    with pytest.raises(Problem, match=r"t\.opl:3: .*--encoding cp850"):
        read_source(tmp_path / "t.opl")


@pytest.mark.parametrize("saved_as", ["utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp850"])
def test_utf_16_is_named(tmp_path, saved_as, encoding):
    (tmp_path / "t.opl").write_bytes(CLEAN.encode(saved_as))
    with pytest.raises(Problem, match=r"is UTF-16.*save the file as UTF-8"):
        read_source(tmp_path / "t.opl", encoding)


def test_a_huge_source_is_refused(tmp_path):
    (tmp_path / "t.opl").write_bytes(b"\n" * (4 * 1024 * 1024 + 1))
    with pytest.raises(Problem, match="4 MB"):
        read_source(tmp_path / "t.opl")


def test_a_refusal_shows_its_place_and_number():
    assert str(refusal_of('\tn%=1+"a"')).splitlines() == [
        "t.opl:2:6: Type mismatch (error -80): + cannot take a string and a number",
        '    n%=1+"a"',
        "        ^",
    ]


@pytest.mark.parametrize(
    ("body", "column", "words"),
    [
        ("PRINT MAX()", 11, "a value is needed"),
        ('PRINT "€"', 7, "a Psion has no '€'"),
        ("#include <x.oph>", 1, "preprocessor"),
        ("CONST KMax%=3", 7, "Series 5"),
        ("GOTO last", 6, "LAST is a keyword"),
        ("x=1" + "+1" * 126, 255, "254 characters"),
        ("x=" + "(" * 100_000, 255, "254 characters"),
        ("x=" + "9" * 100_000, 3, "Bad number"),
        ("x=" + "MAX(" * 60, 211, "nested too deeply"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_refusal_names_its_cause(body, column, words):
    refusal = refusal_of(body)
    assert (refusal.place.line, refusal.place.column) == (2, column)
    assert words in str(refusal)


def test_the_organisers_dialect_is_named():
    with pytest.raises(Refusal, match="Organiser II"):
        translated("DOUBLE:(x)\nRETURN 2*x\n")


def test_a_procedure_too_long_for_the_machine_is_refused():
    assert refusal_of(f'PRINT "{"x" * 200}"\n' * 330).code == -10


def test_each_instruction_knows_its_line():
    text = "PROC a:\nIF 0\nCLS\nELSEIF KEY\nDO\nSTOP\nUNTIL EOF\nENDIF\nENDP"
    translation = translated(text)
    code = translation.module.procedures[0].code
    lines = {each.name: translation.line_of("A", each.offset) for each in decode(code)}
    assert [lines[name] for name in ("CLS", "KEY", "STOP", "EOF", "return_nothing")] == [
        3,
        4,
        6,
        7,
        9,
    ]


def test_the_source_name():
    assert translate(CLEAN, file="x/game.opl").module.source_name == "LOC::A:\\OPL\\GAME.OPL"
    assert translate(CLEAN, file="t", source_name="M:\\G").data[20:26] == b"\x05M:\\G\0"
    for name in ("€", "x" * 255):
        with pytest.raises(Problem, match="source name"):
            translate(CLEAN, file="t", source_name=name)


@pytest.mark.parametrize(
    ("name", "place"),
    [
        ("M:\\OPD\\DEMO.PIC", "opd/Demo.pic"),
        ("LOC::A:\\opd\\demo", "OPL/OPD/DEMO.PIC"),
        ("\\PIC\\DEMO.ICN", "OPL/demo.icn"),
        ("demo", "APP/DEMO.PIC"),
    ],
)
def test_the_icon_is_found(tmp_path, name, place):
    for path, data in ((place, b"icon"), ("OPL/DEMO.OPL", APP.format(name).encode())):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_bytes(data)
    assert translate_file(tmp_path / "OPL/DEMO.OPL").module.app.icon == b"icon"


@pytest.mark.parametrize("name", ["\\OPD\\NONE", "..\\..\\OUTSIDE.PIC", "\\", ".", "..", "/"])
def test_an_icon_elsewhere_is_not_found(tmp_path, name):
    (tmp_path / "OUTSIDE.PIC").write_bytes(b"icon")
    source = tmp_path / "disk/OPL/DEMO.OPL"
    source.parent.mkdir(parents=True)
    source.write_text(APP.format(name))
    with pytest.raises(Refusal) as refusal:
        translate_file(source)
    assert (refusal.value.code, refusal.value.place.line) == (-33, 2)


PIECES = [*sorted(RESERVED), *' \n:,;#%()"@.+-*<=$&1', "a", "a%(", "f:", "l::", "A.x", "é", "€"]


@given(st.lists(st.sampled_from(PIECES) | st.sampled_from(PIECES[-27:]), max_size=8))
def test_any_text_is_translated_or_refused(pieces):
    try:
        assert translated(f"PROC a:\n{' '.join(pieces)}\nENDP").module.procedures
    except Refusal as refusal:
        assert -95 <= refusal.code <= -70
