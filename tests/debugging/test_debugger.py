import re
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image

from s3a.cli import main
from tests.debugging.test_tracebacks import OPL, STATIC
from tests.test_docs import blocks

STEPS = """
    def double(n):
        twice = n + n
        return twice
    def main(psion):
        total = 0
        for i in range(3):
            if i in [1, 5]:
                total += double(i)
            else:
                total -= 1
        psion.text(0, 20, str(total))
        psion.wait_key()
"""


def debug(program, commands, *options):
    typed = commands.replace("; ", "\n") + "\n"
    result = CliRunner().invoke(main, ["debug", program, *options], typed, catch_exceptions=False)
    result.stops = [int(line) for line in re.findall(r"(?<!-)> \S+\((\d+)\)", result.stdout)]
    result.said = result.stdout.replace("(s3a) ", "").splitlines()
    return result


@pytest.fixture(params=["static", "script"])
def steps(request, write, static_app):
    return static_app(STEPS) if request.param == "static" else write("main.py", STEPS)


def test_stepping(steps):
    assert debug(steps, "s; " * 9 + "s").stops == [5, 6, 7, 10, 6, 7, 8, 2, 3, 6, 7]
    assert debug(steps, "b 8; c; n; ; until 11").stops == [5, 8, 6, 7, 11]
    assert debug(steps, "b double; c; up; down; r").stops == [5, 2, 8, 2, 6]


def test_variables_come_as_they_are_assigned(steps):
    said = debug(steps, "b 2; c; p twice; n; twice * 10; up; a").said
    assert "*** twice has no value here, or the device does not keep it" in said
    assert "20" in said and said[-2:] == ["total = -1", "i = 1"]


def test_breakpoints(steps):
    result = debug(steps, "b 7, i == 2; tbreak main.py:10; c; c; p i; disable 1; b; c")
    assert result.stops == [5, 10, 7, 12] and "2" in result.said
    assert any(line.endswith("main.py:7, if i == 2, disabled, hits: 1") for line in result.said)
    assert debug(steps, "b 7; cl 1; c; keys x").said[-1] == "The program has ended."


def test_a_handler_that_does_not_run_is_not_stepped_through(write):
    code = "try:\n    n = int('7')\nexcept ValueError:\n    n = 0\nprint(n)"
    result = debug(write("s.py", code), "n; n")
    assert result.stops == [2, 5] and result.said[-2:] == ["7", "The program has ended."]


def test_the_screen(steps):
    said = debug(steps, "c; screen text; screen; screen s.png").said
    assert "0" in said and len([line for line in said if "\u2800" in line]) == 40
    with Image.open("s.png") as picture:
        assert picture.size == (240, 160)


@pytest.mark.parametrize(
    "command",
    ["b 99", "b nothing", "b x.opl:1", "cl 7", "up", "down", "l x", "p (", "z%", "keys Nope",
     "screen a.txt", "help me", "until -1", "condition"],
)  # fmt: skip
def test_a_wrong_command_is_told_and_the_next_is_taken(write, command):
    said = debug(write("p.opl", OPL), f"{command}; p 6*7").said
    assert said[-2].startswith("*** ") and said[-1] == "42"


def test_opl(write):
    commands = 'b part; c; n; p ROW%(2)+n%; names$(2)="Ann" and k$<>""; row%(); row%(4); w; c; p n%'
    result = debug(write("p.opl", OPL), commands)
    assert result.stops == [4, 12, 13, 13, 13] and result.exit_code == 1
    assert {"before", "10", "True", "[0, 7, 0]", "3"} <= set(result.said)
    assert "The program has failed: Divide by zero (-8)" in result.said


def test_after_a_fault_the_stack_can_be_walked(static_app):
    said = debug(static_app(STATIC), "c; up; seats[1].cards[0] + spot.y; c").said
    assert "5" in said


def test_an_apps_opl(static_app):
    said = debug(static_app(STEPS), "b main; c; ll", "--opl").said
    assert any("PROC main:" in line for line in said)


def test_the_window_takes_the_keys(write, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    write("p.opl", "PROC a:\nLOCAL k%\nk%=GET\nPRINT k%\nENDP")
    result = debug("p.opl", "b 4; c; k%; q", "--window", "--keys", "x")
    assert result.stops == [3, 4] and "120" in result.said


@pytest.mark.parametrize("step", ["Close", "New=TWO", "a:1s"])
def test_the_window_refuses_a_step_that_it_cannot_take(write, step):
    write("p.opl", "PROC a:\nGET\nENDP")
    result = CliRunner().invoke(main, ["debug", "p.opl", "--window", "--keys", step, "-c", "q"])
    assert result.stderr == f"a window can replay presses and waits, but not {step}\n"


def test_the_page_is_true(write):
    for language, file, text in blocks("debugging.md"):
        if file:
            write(file, text)
        elif language == "console":
            command, shown = text.split("\n", 1)
            typed = re.findall(r"^\(s3a\) (.*\n)", shown, re.MULTILINE)
            result = CliRunner().invoke(main, command.split()[2:], "".join(typed))
            ours = re.sub(rf"{re.escape(str(Path.cwd()))}.|\(s3a\) ", "", result.output)
            assert ours == re.sub(r"\(s3a\) .*\n", "", shown)


def test_opls_logic_works_on_bits(write):
    program = write("p.opl", "PROC p:\nLOCAL f%\nWHILE f%<9\nf%=f%+1\nENDWH\nENDP\n")
    asked = "f% AND 3", "f% OR $10", "NOT f%", "$FFFF", "f%>1 AND 6", "NOT 1.5", "f%=4 OR f%=5"
    said = debug(program, "b 4, f% AND 4; c; " + "; ".join(f"p {each}" for each in asked)).said
    assert said[5:12] == ["0", "20", "-5", "-1", "6", "False", "True"]


@pytest.mark.parametrize(
    ("encoding", "first"), [("utf-8-sig", "#"), ("latin-1", "# coding: latin-1")]
)
def test_a_source_is_listed_as_python_reads_it(write, encoding, first):
    Path("p.py").write_bytes(f'{first}\r\nprint("é")\r\n'.encode(encoding))
    said = debug("p.py", "l; p 10**5000; p 7").said
    assert said[2:5] == [f"  1     {first}", '  2  -> print("é")', "[EOF]"]
    assert said[5].startswith("*** ") and said[6] == "7"
