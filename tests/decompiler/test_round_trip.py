"""From QCode to OPL and back to the same QCode, and the text on the way."""

from dataclasses import replace

import pytest

from opl_export.decompiler import decompile
from opl_export.decompiler.source import is_same
from opl_export.language.opo import read_module
from opl_export.translator import translate
from s3a.build.apps import build_app
from s3a.build.manifest import load_app
from tests.qcode.programs import translated
from tests.qcode.test_compiler import random_jumps
from tests.translator.test_recorded import SOURCES, TRANSLATED, title
from tools import random_opl
from tools.conformance.suite import suites


def round_trip(module):
    result = decompile(module)
    again = translate(result.text, file="again", read_icon=lambda _: module.app.icon).module
    assert result.notes == () and again.app == module.app
    assert all(is_same(*pair) for pair in zip(module.procedures, again.procedures, strict=True))
    return result.text


def body_of(body):
    """Without its indents, and in one line."""
    lines = round_trip(translated(body).module).split("\n")[1:-2]
    return " :".join(line.strip() for line in lines)


# The ROM translates a percentage of a string, but to code that cannot run.
@pytest.mark.parametrize("name", [n for n in TRANSLATED if '"a"+1%' not in SOURCES[n]], ids=title)
def test_what_the_rom_translated(name):
    round_trip(read_module(TRANSLATED[name], name))


@pytest.mark.parametrize("suite", suites(), ids=lambda suite: suite.name)
def test_the_conformance_suite(suite):
    round_trip(read_module(suite.program, suite.name))


@pytest.mark.parametrize("game", ["bangkok", "sunshine"])
def test_the_games(game):
    program = build_app(load_app(game), cached=True)
    for path in program.sources:
        round_trip(read_module(program.files[path], path))


def test_random_procedures():
    round_trip(translate(random_opl.program(1, 40, avoid_multiply_fault=False), file="r").module)


def test_tangles_of_gotos():
    for seed in range(20):
        round_trip(translated(random_jumps(seed)[0]).module)


def test_a_whole_procedure_reads_as_it_was_typed():
    text = """PROC score&:(p1%,p2$)
  GLOBAL best&,names$(4,10)
  LOCAL v1%,a1(3)
  ONERR lab1
  WHILE v1%<p1% AND NOT EOF
    v1%=v1%+1
    IF p2$=names$(v1%)
      BREAK
    ENDIF
    IF a1(v1%)>0.5
      PRINT "Top",v1%;"!"
    ELSEIF far&
      DO
        TRAP DELETE p2$
      UNTIL ERR
    ELSE
      other:(v1%,-2)
    ENDIF
  ENDWH
  RETURN best&*(v1%+1)
lab1::
  ONERR OFF
ENDP
"""
    assert round_trip(translate(text, file="score").module) == text


@pytest.mark.parametrize(
    "body",
    [
        "x=a-b-(c-d)*-e/(f*g)",
        "x=(-a)**b**-c+-(d+e)**2+(a**b)**c",
        "x%=NOT (a%=1) OR (b% AND c%)",
        "x=(a+5%)*(b*c-(d)%)",
        "x&=&5+$FFFF+70000+&FFFFFFFF+-1",
        "x=0.3+1E+20+2.5E-07",
        'PRINT "a""b\vc", :PRINT :LPRINT 1; :gPRINT 1,2 :gPRINT 3',
        'x$=@$("a"):(1,b&)+c$:',
        "x=MAX(a(),3)+MAX(a(1),3)",
        'IOW(h%,1,a%(),#p%+2) :IOOPEN(h%,ADDR(s$),0) :gINFO #ADDR(i%) :dEDIT s$,"t",9',
        'TRAP OPEN "f",B,n$,k% :B.k%=M3 :INPUT B.n$ :USE B',
        "gCLOCK ON,6,1 :STATUSWIN ON :CURSOR OFF :gUPDATE :OFF 2 :x%=MENU",
        "IF l& :ENDIF :IF l&<>0 :ENDIF :IF i%<>0.0 :ENDIF",
        "IF a% :b: :ELSE :IF c% :d: :ENDIF :e: :ENDIF",
        "RETURN 1 :CLS",
    ],
)
def test_text_comes_back(body):
    assert body_of(body) == body


def test_variables_that_no_code_names_keep_their_room():
    body = "LOCAL ax%,bx%,cx&,s$(2,3),t(2),last% :OS(1,ADDR(ax%)) :last%=1"
    assert body_of(body).startswith("LOCAL v1%,u1%,u2%,u3%,u4$(2,3),u5(2),v2% :")


def test_invented_names_hide_no_others():
    assert body_of("LOCAL a% :a%=v1%") == "LOCAL v2% :v2%=v1%"


def test_a_full_line_still_fits():
    for line in ("a=" + "+".join("a" * 126), "a=" + "OR".join(["(a OR .5)"] * 23)):
        round_trip(translated(f"LOCAL a\nIF a\n{line}\nENDIF").module)


def test_a_goto_is_no_else_where_that_would_nest_too_deeply():
    body = "IF a% :CLS :GOTO z :ENDIF :CLS\n" + "IF b%\n" * 8 + "CLS\n" + "ENDIF\n" * 8 + "z::"
    assert "ELSE" not in body_of(body)


def test_a_long_chain_of_elseifs():
    arms = "".join(f"ELSEIF n%={n} :PRINT {n}\n" for n in range(1, 1200))
    assert body_of(f"IF n%=0\n{arms}ENDIF").count("ELSEIF") == 1199


def test_a_difference_is_noted():
    module = translated('PRINT "a"').module
    (procedure,) = module.procedures
    changed = replace(procedure, code=procedure.code.replace(b"a", b"\r"))
    result = decompile(replace(module, procedures=(changed,)))
    assert 'PRINT (""+CHR$(13)+"")' in result.text
    assert result.notes == ("the source translates to other QCode or names in main:",)
