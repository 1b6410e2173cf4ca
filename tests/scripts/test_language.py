"""Whole scripts against CPython, and docs/python.md against both."""

import contextlib
import io
import os
import re
import runpy
from pathlib import Path

import pytest

from opl_export.exporter.scripts.reading.classes import HONOURED
from opl_export.problems import Problem
from s3a.backends.scripts.piped import Streams, run_piped
from s3a.backends.start import Setup
from s3a.backends.target import Target
from s3a.qcode.memory import HEAP_END
from tools.compare_random_scripts import compare

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/python.md").read_text("utf-8")
DATACLASS = "from dataclasses import dataclass\n@dataclass\nclass A:\n"
on_each = pytest.mark.parametrize("on", ["embedded", pytest.param("mame", marks=pytest.mark.rom)])


def on_python(path):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        runpy.run_path(str(path), run_name="__main__")
    return output.getvalue()


def on_device(target, on, answers=""):
    streams = Streams(io.StringIO(answers), io.StringIO(), io.StringIO())
    try:
        roms = Path(os.environ["S3A_ROMS"]) if on == "mame" else None
        run_piped(target, Setup(on, timeout=600, roms=roms), streams)
    except Problem as problem:
        streams.error.write(str(problem))
    return streams.output.getvalue(), streams.error.getvalue()


def written(folder, code):
    (folder / "page.py").write_text(code, "utf-8")
    return folder / "page.py"


def table(heading):
    section = PAGE.partition(f"## {heading}\n")[2].partition("\n## ")[0]
    rows = [line.strip("| ").split(" | ") for line in section.splitlines() if line[:3] == "| `"]
    assert rows
    return [[re.sub("^`([^`]*)`$", r"\1", cell) for cell in row] for row in rows]


@on_each
@pytest.mark.parametrize("path", sorted(ROOT.glob("fixtures/scripts/*.py")), ids=lambda p: p.stem)
def test_a_script_prints_what_python_prints(path, on):
    assert on_device(Target(path), on) == (on_python(path), "")


def test_garbage_leaves_room_for_calls_however_large_the_heap_is(monkeypatch):
    path = ROOT / "fixtures/scripts/garbage.py"
    target = Target(path)
    for less in (2000, 4000, 8000):
        monkeypatch.setattr("s3a.qcode.memory.HEAP_END", HEAP_END - less)
        assert on_device(target, "embedded") == (on_python(path), "")


@on_each
def test_the_examples_and_the_differences(tmp_path, on):
    rows = table("Differences")
    code = "".join(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL))
    path = written(tmp_path, code + "".join(f"print({row[0]})\n" for row in rows))
    *same, theirs = on_python(path).rsplit("\n", len(rows) + 1)[0], on_python(path).splitlines()
    assert theirs[-len(rows) :] == [row[1] for row in rows]
    ours = "\n".join([*same, *(row[2] for row in rows), ""])
    assert on_device(Target(path), on) == (ours, "")


def test_the_special_methods_are_those_honoured():
    listed = re.findall(r"`(\w+)`", PAGE.partition("is refused.\n")[2].partition("##")[0])
    forms = {f"__{form}{name}__" for name in listed for form in ("", "r", "i")}
    assert {f"__{name}__" for name in listed} <= HONOURED <= {*forms, "__slots__", "__doc__"}


def test_all_refusals_come_in_one_run(tmp_path):
    rows = table("What is refused")
    functions = "".join(f"def case{at}():\n    {row[0]}\n" for at, row in enumerate(rows))
    calls = "".join(f"if input(): list(case{at}() or ())\n" for at in range(len(rows)))
    with pytest.raises(Problem) as refusal:
        assert Target(written(tmp_path, functions + calls)).program
    for at, (_, cause) in enumerate(rows):
        assert re.search(rf"page.py:{2 * at + 2}:\d+: {re.escape(cause)}", str(refusal.value))


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("text = input()\nwhile text: text = text.encode()", "2:20: str.encode is not"),
        ("items = [1]\nitems.append(items[0].real)", "2:14: int.real is not"),
        ("class A(list):\n def f(self): self._size = 1", "1:1: _size is taken"),
        ("for n in 1, 2:\n class A: size = n", "2:2: a class inside a loop"),
        ("class A: pass\nvars(A()).update(a=1)", "2:1: an object's __dict__ cannot be changed"),
        (DATACLASS + " x: int = 1\n y: int", "3:1: y has no default"),
        (
            DATACLASS.replace("@dataclass", "@dataclass(order=True)") + " def __lt__(s, o): ...",
            "3:1: order=True would overwrite",
        ),
        (DATACLASS + " x: list = []", "4:12: the default of x is mutable"),
        ("import enum\n@enum.unique\nclass A(enum.Enum): B = 1; C = 1", "3:28: C has the value"),
        ("import typing\nclass P(typing.Protocol): ...\nisinstance(1, P)", "3:1: a test for the"),
        ("mark = '✓'\nprint(mark, len(mark))", "1:8: the device has no character"),
    ],
)
def test_what_would_go_wrong_unseen_is_refused(tmp_path, code, cause):
    with pytest.raises(Problem, match=cause):
        assert Target(written(tmp_path, code)).program


def test_no_except_catches_a_limit(tmp_path):
    rows = table("Limits")
    cases = "".join(f"    if case == {at}: {row[0]}\n" for at, row in enumerate(rows))
    code = f"case = int(input())\ntry:\n{cases}except:\n    print('caught')\n"
    target = Target(written(tmp_path, code))
    for at, (_, message) in enumerate(rows):
        output, errors = on_device(target, "embedded", f"{at}\n99\n")
        assert not output and message in errors


def test_random_scripts_agree():
    assert compare(range(8), "embedded") == ""
