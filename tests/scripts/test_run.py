"""`s3a run script.py` against `python script.py`."""

import builtins
import io
import os
import random
import subprocess
import sys
import textwrap
from datetime import date
from pathlib import Path

import pytest
from click.testing import CliRunner

from opl_export.stdlib.runtime.filenames import device_name
from s3a.build.manifest import load_app
from s3a.build.scripts import data_files, script_name
from s3a.cli import main
from s3a.device.storage.paths import is_plain_name
from s3a.testing import start

BACK_ENDS = ["reference", "embedded", pytest.param("mame", marks=pytest.mark.rom)]
on_each = pytest.mark.parametrize("on", BACK_ENDS)


@pytest.fixture
def script(tmp_path):
    def write(code, name="try it.py"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(textwrap.dedent(code).lstrip(), "utf-8")
        return tmp_path / name

    return write


def run(path, on, *options, answers=""):
    arguments = ["run", str(path), "--on", on, *options]
    return CliRunner().invoke(main, arguments, input=answers, catch_exceptions=False)


def is_as_python(path, on, answers=""):
    theirs = subprocess.run(
        [sys.executable, "-X", "utf8", "-B", path],
        input=answers.encode(),
        capture_output=True,
        cwd=path.parent,
    )
    ours = run(path, on, answers=answers)
    assert ours.stdout == theirs.stdout.decode().replace(os.linesep, "\n"), ours.stderr
    assert ours.exit_code == theirs.returncode
    assert ours.stderr.splitlines()[-1:] == theirs.stderr.decode().splitlines()[-1:]
    return ours


@on_each
def test_the_streams_are_pythons(script, on):
    code = r"""
        import sys
        print("A♠ é", 1, sep="\t", end="\r\a\0\n")
        print("long " * 120)
        print("aside", file=sys.stderr)
        for number in range(40):
            sys.stdout.write(f"{number} \n")
        while True:
            print("<" + input("? ") + ">")
    """
    result = is_as_python(script(code), on, f"Zoë\t1\n\n{'x' * 250}\nlast")
    assert result.stderr.startswith("aside\nTraceback")
    assert 'it.py", line 8, in <module>' in result.stderr


@on_each
@pytest.mark.parametrize("ending", ["", "sys.exit()", "sys.exit(7)", "sys.exit('no')", "quit()"])
def test_the_status_is_pythons(script, on, ending):
    is_as_python(script(f"import sys\nprint('a', end='')\n{ending}"), on)


@on_each
def test_input_that_is_not_wanted_is_not_read(script, on):
    class Blocked(io.BytesIO):
        def read1(self, size=-1):
            raise AssertionError("it was read")

    assert run(script("print(1)"), on, answers=Blocked()).stdout == "1\n"


@on_each
def test_a_seed_fixes_chance_and_clock(script, on):
    path = script("""
        import random, time
        from datetime import date
        start = time.time()
        first = random.random()
        random.seed()
        time.sleep(2)
        print(first, first == random.random(), date.today(), time.time() - start)
    """)
    once = run(path, on, "--seed", "0").stdout
    assert once == run(path, "reference", "--seed", "0").stdout
    assert once.endswith(" False 1996-06-03 2.03125\n")
    assert once != run(path, "reference", "--seed", "1").stdout
    assert str(date.today().year) in run(path, "reference").stdout.split()[2]


@on_each
def test_modules_and_data_come_along(script, on):
    script("one\r\ntwo ♥\n", "long list of words.txt")
    script("def words():\n    return open('long list of words.txt').read()", "rules.py")
    path = script("""
        import rules
        print(rules.words())
        with open("try.log", "w") as file:
            file.write("a\\n")
        with open("try.log") as file:
            print(file.read())
    """)
    assert run(path, on).stdout == "one\ntwo ♥\n\na\n\n"
    assert not path.with_name("try.log").exists()


@on_each
def test_paths_lead_to_the_same_disk(script, on):
    script("kept", "old.txt")
    path = script("""
        import os
        from pathlib import Path
        here = Path(__file__).resolve().parent
        (here / "new.txt").write_text((here / "old.txt").read_text() + "!")
        os.replace("new.txt", "old.txt")
        print(os.path.exists("new.txt"), open("old.txt").read())
    """)
    assert run(path, on).stdout == "False kept!\n"
    assert path.with_name("old.txt").read_text() == "kept"


@on_each
def test_an_app_that_never_prints_has_no_console(script, on):
    with start(script("def main(psion):\n    psion.trace('hello')"), on=on) as session:
        assert not session.running and session.events == ["hello", "end"]


@on_each
def test_no_except_keeps_a_closed_script_alive(script, on):
    path = script("while True:\n    try:\n        print(input('?'))\n    except:\n        pass")
    with start(path, on=on) as session:
        session.keys("a Enter Close")
        assert not session.running and session.printed == "?a\n?"


def test_the_reference_leaks_nothing(script):
    script("count = 0", "parts/state.py")
    path = script("""
        from __future__ import annotations
        import random
        from dataclasses import dataclass
        from typing import ClassVar
        from parts import state

        @dataclass
        class Die:
            sides: ClassVar[int] = 6
            face: int

        while input() == "":
            state.count += 1
            print(state.count, Die(random.randint(1, Die.sides)))
    """)
    before = builtins.print, sys.stdout, sys.modules["__main__"], random.getstate()
    with start(path, on="reference") as one, start(path, on="reference") as other:
        for session in (one, other, one, other):
            session.press("Enter")
        assert one.printed == other.printed and "\n2 Die(face=" in one.printed
        assert before == (builtins.print, sys.stdout, sys.modules["__main__"], random.getstate())
    assert "parts" not in sys.modules


@pytest.mark.parametrize(
    ("code", "answers", "message"),
    [
        ("print(1", "", "it.py:1:6: '(' was never closed"),
        ("try:\n    print('Ж')\nexcept:\n    pass", "", "the Psion has no 'Ж'"),
        ("input()", "☃\n", "line 1 of standard input: the Psion has no key for '☃'"),
    ],
)
def test_bad_input_is_named(script, code, answers, message):
    result = run(script(code), "reference", answers=answers)
    assert result.exit_code == 1 and message in result.stderr


def test_names_suit_the_device():
    names = ["hangman", "3d plot", "Käse_und_Brot", "word", "print", "игра"]
    expected = ["Hangman", "Py3dplot", "Kaseundb", "Pyword", "Pyprint", "Py"]
    assert [script_name(Path(f"{name}.py")) for name in names] == expected
    files = ["a.txt", "a", ".rc", "a.json", "a.jsonl", "a.dat", "x/a.txt", "a b.txt", "a.b.txt"]
    mapped = {device_name(name) for name in files}
    assert len(mapped) == len(files) and all(map(is_plain_name, mapped))
    assert device_name("./Words.txt") == "WORDS.TXT"


def test_only_named_files_inside_the_folder_are_packed(script):
    for name in ("outside.txt", "app/named.txt", "app/other.txt"):
        outside = script("a\n", name).parents[1] / "outside.txt"
    path = script(f"print('named.txt', '../outside.txt', {str(outside)!r}, '.')", "app/a.py")
    assert data_files(path) == {"OPD/NAMED.TXT": b"a\r\n"}


def test_format_2_needs_no_icon_and_its_main_module_stands_for_it(script):
    script('format = 2\nname = "Mine"', "app.toml")
    app = load_app(script("def main(psion): pass", "main.py"))
    assert (app.name, app.is_script, app.calls_main) == ("Mine", True, True)
    assert not load_app(script("def main(): pass\nmain()")).calls_main


@on_each
def test_a_symbol_that_the_psion_lacks_is_printed_as_itself(script, on):
    path = script('print("Won — 🎉", input("“Name”? "), end="…")')
    assert run(path, on, answers="Al\n").stdout == "“Name”? Won — 🎉 Al…"


@pytest.mark.parametrize("command", [["run"], ["debug", "-c", "continue"]])
def test_a_script_is_heard_with_a_folder_as_drive_a(script, tmp_path, command):
    (tmp_path / "data").mkdir()
    arguments = [*command, str(script("print(6 * 7)")), "--drive", f"A={tmp_path / 'data'}"]
    result = CliRunner().invoke(main, arguments)
    assert "42" in result.stdout.splitlines()
    assert "waits" not in result.output


@pytest.mark.parametrize("on", ["reference", "embedded"])
def test_a_file_is_for_reading_or_for_writing(script, on):
    code = r"""
        with open("a.txt", "w") as file:
            print(file.name, file.mode, file.write("é\n"))
            try:
                file.read()
            except OSError as error:
                print(error)
        with open("a.txt") as file:
            print(file.name, file.mode, file.readlines())
            try:
                file.write("b")
            except OSError as error:
                print(error)
        first, second = open("b.txt", "a"), open("b.txt", "a")
        for file, text in [(first, "1"), (second, "2"), (first, "3")]:
            file.write(text)
        print(open("b.txt").read())
    """
    said = ["a.txt w 2", "not readable", "a.txt r ['é\\n']", "not writable", "123"]
    assert run(script(code), on).stdout.splitlines() == said
