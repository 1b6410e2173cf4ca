import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from s3a.cli import main
from s3a.testing import start
from tests.commands import s3a

CALLS = """PROC main:
LOCAL n%
GET
DO :n%=n%+1 :slow: :UNTIL n%=20
PAUSE 100 :GET
ENDP

PROC slow:
LOCAL n%
DO :n%=n%+1 :UNTIL n%=500
ENDP
"""
HOARD = """class Point:
    def __init__(self, x: int) -> None:
        self.x = x


{name} = len(input())
kept = []
for number in range(300):
    kept.append(Point(number))
    lost = [number + {name}] * 40
print(input(), len(kept), len(lost), {name})
"""


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def profile(name, source, *options, answers=""):
    Path(name).write_text(source)
    arguments = ["profile", name, "--machine", "psion3a", "--json", *options]
    result = CliRunner().invoke(main, arguments, input=answers)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_every_table_adds_up_to_what_a_session_counts():
    found = profile("calls.opl", CALLS, "--keys", "a b", "-o", "calls.folded")
    with start("calls.opl", machine="psion3a") as psion:
        psion.keys("a b")
        assert found["seconds"] == psion.device_seconds
    stacks = re.findall(r"^(.+) (\d+)$", Path("calls.folded").read_text(), re.M)
    sums = (
        found["start"] + sum(key["seconds"] for key in found["keys"]),
        sum(found["kinds"].values()),
        sum(function["own"] for function in found["functions"]),
        sum(int(time) for _, time in stacks) / 1e6,
    )
    assert sums == pytest.approx([found["seconds"]] * 4, abs=1e-4)
    assert max(stacks, key=lambda stack: int(stack[1]))[0] == "main:;slow:;line 10"
    assert [found["functions"][0][key] for key in ("name", "calls", "loads")] == ["slow:", 20, 20]
    assert [found["lines"][0][key] for key in ("line", "runs")] == [10, 10_000]
    assert [key["waits"] for key in found["keys"]] == [5, 0]


@pytest.mark.parametrize(
    ("use", "counts"),
    [
        ("", False),
        ("d%=ALLOC(900) :POKEW d%,c% :FREEALLOC d%", False),
        ("d%=ALLOC(900) :POKEW d%,7 :FREEALLOC d%", True),
        ("POKEW c%,7", True),
        ("other:", True),
    ],
)
def test_a_cell_that_only_tries_for_room_is_no_peak(use, counts):
    body = f"LOCAL c%,d%\nc%=ALLOC(20000)\n{use}\nFREEALLOC c%"
    memory = profile("room.opl", f"PROC m:\n{body}\nENDP\nPROC other:\nENDP\n")["memory"]
    assert (memory["peak"] > 20_000) == counts
    assert sum(memory["holders"].values()) == memory["peak"]


@pytest.mark.parametrize("name", ["size", "roots"])
def test_a_scripts_objects_are_booked_to_their_lines_and_garbage_is_not(name):
    memory = profile("hoard.py", HOARD.format(name=name), answers="a\nb\n")["memory"]
    made = {each["line"]: each for each in memory["objects"]}
    assert made[9]["count"] == 301  # the points, and the list's array
    assert made[9]["bytes"] >= 300 * (6 + 2)
    assert made[10]["count"] == 2
    assert not [holder for holder in memory["holders"] if holder.startswith("allocated")]


def test_a_script_changes_a_drive_only_once():
    Path("data").mkdir()
    source = 'with open("LOC::A:\\\\NOTES.TXT", "a") as file:\n    file.write(input())\n'
    found = profile("notes.py", source, "--drive", "A=data", answers="hi\n")
    assert (found["ending"], Path("data/NOTES.TXT").read_text()) == ("ended", "hi")
    assert {each["name"] for each in found["functions"]} == {"<module>", "(starting and ending)"}


def test_a_run_of_the_manifest_brings_its_files_and_keys():
    runner = CliRunner()
    runner.invoke(main, ["new", "count", "--template", "console"])
    Path("count/main.py").write_text('input()\nfor line in open("DATA.TXT"):\n    pass\ninput()\n')
    Path("count/data.in").write_bytes(b"a\r\n" * 77)
    with Path("count/app.toml").open("a") as manifest:
        manifest.write('\n[trials.full]\nkeys = "x"\nfiles = { "OPD/DATA.TXT" = "data.in" }\n')
    result = runner.invoke(main, ["profile", "count", "--json", "--run", "full", "--keys", "Enter"])
    found = json.loads(result.stdout)
    assert [key["key"] for key in found["keys"]] == ["x", "Enter"]
    assert {each["line"]: each["runs"] for each in found["lines"]}[2] in (77, 78)
    Path("few.in").write_bytes(b"a\r\n" * 9)
    given = ["--run", "full", "--keys", "Enter", "--file", "OPD/DATA.TXT=few.in"]
    found = json.loads(runner.invoke(main, ["profile", "count", "--json", *given]).stdout)
    assert {each["line"]: each["runs"] for each in found["lines"]}[2] in (9, 10)
    assert "has no run 'ful'" in runner.invoke(main, ["profile", "count", "--run", "ful"]).output


def test_the_stacks_do_not_replace_a_program():
    Path("calls.opl").write_text(CALLS)
    result = CliRunner().invoke(main, ["profile", "calls.opl", "-o", "calls.opl"])
    assert (result.exit_code, Path("calls.opl").read_text()) == (1, CALLS)


@pytest.mark.parametrize(
    ("body", "options", "ending", "keys", "cause"),
    [
        ("RAISE -2", [], "failed", [], "Invalid argument"),
        ("GET :RAISE -2", ["--keys", "a b"], "failed", ["a"], "Invalid argument"),
        ("PAUSE -20 :RAISE -2", [], "failed", ["the rest"], "Invalid argument"),
        ("DO :UNTIL 0", ["--timeout", "1"], "was stopped", [], "still busy"),
    ],
)
def test_a_fault_follows_the_profile_of_the_work_up_to_it(body, options, ending, keys, cause):
    Path("bad.opl").write_text(f"PROC m:\n{body}\nENDP\n")
    result = s3a("profile", "bad.opl", "--json", "--screenshot", "last.png", *options)
    found = json.loads(result.stdout)
    assert (result.exit_code, found["ending"]) == (1, ending) and cause in result.stderr
    assert [key["key"] for key in found["keys"]] == keys
    assert found["lines"][0]["line"] == 2 and Path("last.png").is_file()


def test_a_script_that_runs_out_of_memory_shows_what_holds_it():
    Path("full.py").write_text("kept = [[len(input())]]\nwhile kept:\n    kept.append([1] * 500)\n")
    result = CliRunner().invoke(main, ["profile", "full.py", "--json"], input="go\n")
    found = json.loads(result.stdout)
    assert (result.exit_code, found["ending"]) == (1, "failed")
    assert "full.py:3: the program failed: No system memory" in result.stderr
    most = found["memory"]["objects"][0]
    assert most["line"] == 3 and most["bytes"] > 20_000


@pytest.mark.parametrize("options", [[], ["--keys", "0 Enter"]])
def test_an_uncaught_exception_of_a_script_is_a_fault(options):
    Path("bad.py").write_text("import sys\nif 1 // int(input()):\n    sys.exit(3)\n")
    arguments = ["profile", "bad.py", "--json", *options]
    result = CliRunner().invoke(main, arguments, input="0\n")
    assert result.exit_code == 1 and json.loads(result.stdout)["seconds"] > 0
    assert 'bad.py", line 2' in result.stderr and "ZeroDivisionError" in result.stderr
    assert CliRunner().invoke(main, arguments[:3], input="1\n").exit_code == 0
