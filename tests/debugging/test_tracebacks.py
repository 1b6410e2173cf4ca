import bdb
import re
import sys
import time
from pathlib import Path

import pytest
from PIL import Image

from opl_export.problems import Problem
from s3a.testing import start
from tests.commands import s3a

IN_MAME = pytest.param("mame", marks=pytest.mark.rom)

OPL = """
    PROC main:
     GLOBAL Total&,names$(2,5)
     LOCAL x
     x=1.5 :names$(2)="Ann"
     ONERR oops
     PRINT "before" :part:(3,"k")
     oops:: :ONERR OFF
     RAISE ERR
    ENDP
    PROC part:(n%,k$)
     LOCAL row%(3),unused$(4)
     row%(2)=7 :Total&=70000
     PRINT 1/row%(n%)
    ENDP
"""

STATIC = """
    from dataclasses import dataclass, field
    from enum import Enum
    from typing import Annotated, NamedTuple
    from s3a import Capacity, PsionError
    class Suit(Enum):
        RED = "r"
        BLACK = "b"
    class Spot(NamedTuple):
        x: int
        y: int
    @dataclass
    class Seat:
        name: str
        suit: Suit
        cards: Annotated[list[int], Capacity(4)] = field(default_factory=list)
    def share(total: int, among: int) -> int:
        return total // among
    def deal(psion, seats: list[Seat], best: int | None) -> None:
        spot = Spot(psion.option("x"), 2)
        for seat in seats:
            seat.cards.append(len(seat.name))
            psion.trace(f"{seat.name} {seat.suit is Suit.RED} {seat.cards[0]} {best} {spot.y}")
        try:
            psion.trace(str(share(12, spot.x)))
        except PsionError:
            pass
        finally:
            psion.trace("out")
    def main(psion) -> None:
        seats = [Seat("Al", Suit.RED), Seat("Bea", Suit.BLACK)]
        psion.text(0, 20, "dealt")
        deal(psion, seats, None if len(seats) > 1 else 3)
"""

SCRIPT = """
    from collections import deque
    from enum import Enum
    class Suit(Enum):
        RED = 1
    class Player:
        def __init__(self, name):
            self.name, self.suit, self.friend = name, Suit.RED, self
    def grow(n):
        return n * 1000
    def play(who):
        scores = {"a": 1.5, "gone": 0, "b": None}
        del scores["gone"]
        bits = ({2, 1}, deque([70000]), range(3), True)
        total = 1
        for turn in range(9):
            junk = [str(each) for each in range(300)]
            try:
                total = grow(total)
            except ValueError:
                print(junk)
        print(total, scores, bits, who.name)
    ann = Player("Ann♥")
    play(ann)
"""


def calls(text):
    return [(int(line), name) for line, name in re.findall(r'", line (\d+), in (.*)', text)]


def variables(text):
    return re.findall(r"^      (\S+ = .*)", text, re.MULTILINE)


@pytest.mark.parametrize("on", ["embedded", IN_MAME])
def test_opl_is_blamed_where_the_error_began(write, on):
    result = s3a("run", write("p.opl", OPL), "--on", on, "--screenshot", "last.png")
    assert "p.opl:13: the program failed: Divide by zero" in result.stderr
    assert calls(result.stderr) == [(6, "main:"), (13, "part:")]
    assert variables(result.stderr) == [
        *("Total& = 70000", "names$() = ['', 'Ann']", "x = 1.5", "n% = 3", "k$ = 'k'"),
        *("row%() = [0, 7, 0]", "unused$ = ''", "Total& = 70000"),
    ]
    with Image.open("last.png") as last:
        assert result.exit_code == 1 and len(last.getcolors()) > 1


def test_a_new_error_with_an_old_number_has_its_own_line(write):
    code = "PROC a:\nONERR e\nRAISE -2\ne::\nONERR OFF\nRAISE -2\nENDP"
    assert calls(s3a("run", write("p.opl", code)).stderr) == [(6, "a:")]


def test_a_deep_recursion_is_cut_short(write):
    code = "PROC a:\nb:(1)\nENDP\nPROC b:(n%)\nb:(n%+1)\nENDP"
    text = s3a("run", write("p.opl", code)).stderr
    assert len(calls(text)) == 5 and "[Previous line repeated" in text


def test_a_translated_file_has_its_procedures_and_globals(write):
    s3a("translate", write("p.opl", OPL), "-o", "P.OPO")
    text = s3a("run", "P.OPO").stderr
    assert re.findall(r", in (.*)", text) == ["MAIN:", "PART:"] and "TOTAL& = 70000" in text


@pytest.mark.parametrize("on", ["reference", "embedded", IN_MAME])
def test_a_static_app(static_app, on):
    text = s3a("run", static_app(STATIC), "--on", on, "--trace").stderr
    assert calls(text) == [(32, "main"), (24, "deal"), (17, "share")]
    assert text.startswith("trace: Al True 2 None 2\ntrace: Bea False 3 None 2\ntrace: out\n")
    seats = "[Seat(name='Al', suit=Suit.RED, cards=[2]), Seat(name='Bea', suit=Suit.BLACK, c"
    if on != "reference":
        assert f"seats = {seats}" in text
        assert {"best = None", "spot = Spot(x=0, y=2)", "total = 12", "among = 0"} <= {
            *variables(text)
        }


def test_a_limit_inside_try_in_a_script(write):
    text = s3a("run", write("s.py", SCRIPT)).stderr
    assert "s.py:9: the program failed: Overflow" in text
    assert calls(text) == [(23, "<module>"), (18, "play"), (9, "grow")]
    ann = "Player(name='Ann♥', suit=Suit.RED, friend=...)"
    assert [each for each in variables(text) if not each.startswith("junk = ['0', '1', ")] == [
        *(f"ann = {ann}", f"who = {ann}", "scores = {'a': 1.5, 'b': None}"),
        "bits = ({1, 2}, deque([70000]), range(0, 3), True)",
        *("total = 1000000000", "turn = 3", "n = 1000000000"),
    ]


def test_the_shipped_code_shows_no_value_that_is_wrong(write):
    exact = variables(s3a("run", write("s.py", SCRIPT)).stderr)
    with pytest.raises(Problem) as caught:
        start("s.py")
    assert calls(str(caught.value))[:2] == [(23, "<module>"), (18, "play")]
    assert "total = 1000000000" in variables(str(caught.value))
    assert set(variables(str(caught.value))) <= set(exact)


@pytest.mark.parametrize("on", ["reference", "embedded", IN_MAME])
def test_an_exception_keeps_its_lines_through_handlers(write, on):
    code = """
        def pick(items, at):
            return items[at]
        def tidy():
            try:
                int("x")
            except ValueError:
                pass
        for at in (5, 6):
            try:
                pick([1], at)
            except IndexError:
                if at == 6:
                    raise
            finally:
                tidy()
    """
    text = s3a("run", write("s.py", code), "--on", on).stderr
    assert calls(text) == [(10, "<module>"), (2, "pick")]
    assert text.endswith("IndexError: list index out of range\n")
    assert on == "reference" or variables(text)[-2:] == ["items = [1]", "at = 6"]


@pytest.mark.parametrize(
    ("code", "line"), [("while True:\n    input()", 2), ("print(1)\n\nraise KeyError(1)", 3)]
)
def test_a_script_that_can_only_fail_has_its_traceback(write, code, line):
    assert calls(s3a("run", write("s.py", code)).stderr) == [(line, "<module>")]


@pytest.mark.parametrize(
    ("last", "cause"),
    [("print(chr(n))", "code page 850"), ("while True: kept.append([n])", "memory")],
)
def test_other_limits_of_a_script(write, last, cause):
    code = (
        f"def f(n):\n    kept = []\n    try:\n        {last}\n    finally:\n        n = 0\nf(9000)"
    )
    text = s3a("run", write("s.py", code)).stderr
    assert calls(text) == [(7, "<module>"), (4, "f")] and cause in text


@pytest.mark.parametrize("on", ["reference", "embedded"])
def test_a_time_limit_says_where_the_program_was(write, on):
    code = "def spin(n):\n    while n: n = n % 7 + 1\nspin(1)"
    text = s3a("run", write("s.py", code), "--on", on, "--timeout", 0.5).stderr
    assert "still busy" in text and calls(text) == [(3, "<module>"), (2, "spin")]


def test_no_time_limit_cuts_a_breakpoint_short(write, monkeypatch):
    class Slow(bdb.Bdb):
        def user_line(self, frame):
            time.sleep(1)
            self.set_continue()

    monkeypatch.setattr(sys, "breakpointhook", lambda: Slow().set_trace(sys._getframe(1)))
    result = s3a("run", write("s.py", "breakpoint()\nprint(1)"), "--on=reference", "--timeout=.5")
    assert (result.exit_code, result.stdout) == (0, "1\n")


@pytest.mark.parametrize(("output", "file"), [("a.png",) * 2, ("a.gif",) * 2, ("a", "a/fault.png")])
def test_a_failed_preview_leaves_its_last_picture(write, output, file):
    write("p.opl", "PROC a:\nGET :gFILL 999,999,0 :RAISE -2\nENDP")
    result = s3a("preview", "p.opl", "--keys", "x", "-o", output)
    assert result.exit_code == 1 and calls(result.stderr) == [(2, "a:")]
    with Image.open(Path(file)) as picture:
        picture.seek(getattr(picture, "n_frames", 1) - 1)
        assert picture.convert("L").getextrema()[1] < 100
