"""The `opl` module does the same as Python and as exported OPL."""

import subprocess
import sys
from unittest.mock import create_autospec

import pytest

import opl_export.portable
import s3a
from opl_export.portable.keywords import KEYWORDS
from opl_export.problems import Problem
from s3a.backends.target import Target
from s3a.testing import start
from tests.commands import s3a as command
from tests.tour import ROOT, app
from tools.type_opl import STUB, current_stub

HERE = ["reference", "embedded"]
BACK_ENDS = [*HERE, pytest.param("mame", marks=pytest.mark.rom)]


def events(folder, on, keys=""):
    with start(folder, on=on) as session:
        session.keys(keys)
        assert not session.running
        return session.events[:-1]


def test_the_stub_is_current():
    assert STUB.read_text("utf-8") == current_stub(), "run: python -m tools.type_opl"


def test_both_imports_give_the_same_things():
    names = opl_export.portable.__all__
    assert set(s3a.__all__) == {*names, "Records", "ScrollingList"}
    assert all(getattr(s3a, name) is getattr(opl_export.portable, name) for name in names)


def test_the_command_line_does_not_load_what_apps_import():
    code = "import s3a.cli, sys; assert 'opl_export.portable' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("on", BACK_ENDS)
def test_keywords_take_values_and_give_results(tmp_path, on):
    body = """
        opl.gAT(10, 20)
        opl.gMOVE(-3, 4)
        psion.trace(f"{opl.gX()} {opl.gY()} {opl.DAYS(2, 1, 1994)} {opl.HEX_S(70000)}")
        psion.trace(f"{opl.LEN('Zoë')} {opl.CHR_S(130)} {opl.UADD(32767, 1)} {opl.IABS(-9)}")
        psion.trace(f"{opl.FIX_S(opl.MAX(1, 2.5, 2), 2, 9)} {opl.CMD_S(1)[-12:]}")
        psion.trace(f"{opl.TRAP_DELETE('NONE')} {opl.TRAP_MKDIR('NEW')}")
        try:
            opl.gUSE(7)
        except PsionError as error:
            psion.trace(f"{error.code}")
    """
    assert events(app(tmp_path, body), on) == [
        "7 24 34334 11170",
        "3 é -32768 9",
        "2.50 \\APP\\TRY.OPA",
        "-33 0",
        "-118",
    ]


@pytest.mark.parametrize("on", BACK_ENDS)
def test_keywords_change_variables(tmp_path, on):
    before = """
        calls = opl.IntVar()

        def fresh() -> int:
            word = opl.IntVar()
            first = word.value
            opl.POKEW(opl.ADDR(word), 5)
            calls.value += 1
            return first + word.value
    """
    body = """
        psion.trace(f"{fresh()} {fresh()} {calls.value}")
        year = opl.IntVar()
        rest = opl.IntArray(6)
        year.value = 1
        before = year.value
        opl.SECSTODATE(
            86400 * 33, year, rest, rest.at(2), rest.at(3), rest.at(4), rest.at(5), rest.at(6)
        )
        if year.value > before:
            psion.trace(f"{before} {year.value} {rest[1]} {rest[2]} {rest[6]}")
        names = opl.StrArray(2, 4)
        size = opl.LongVar()
        names[2] = "Al"
        opl.dINIT("Who")
        opl.dEDIT(names.at(2), "Name")
        opl.dLONG(size, "Size", 0, 99999)
        psion.trace(f"{opl.DIALOG() > 0} {names[2]} {size.value}")
        psion.trace(opl.PEEK_S(opl.ADDR(names.at(2))))
        line = opl.StrVar(9)
        opl.INPUT(line)
        opl.EDIT(line)
        opl.PRINT(line.value)
        opl.PRINT()
        psion.trace(line.value)
    """
    keys = '"Annabel" Down "70000" Enter "ab" Enter Right Right "c" Enter'
    assert events(app(tmp_path, body, before), on, keys) == [
        "5 5 2",
        "1 1970 2 3 34",
        "True Anna 70000",
        "Anna",
        "abc",
    ]


@pytest.mark.parametrize("on", HERE)
def test_each_machine_has_its_own_globals(tmp_path, on):
    body = "while True:\n    total.value += psion.wait_key()\n    psion.trace(f'{total.value}')"
    folder = app(tmp_path, body, "total = opl.LongVar()")
    with start(folder, on=on) as one, start(folder, on=on) as other:
        one.keys("a")
        other.keys("b")
        one.keys("a")
        assert (one.events, other.events) == (["97", "194"], ["98"])


@pytest.mark.parametrize("on", HERE)
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("opl.gAT(1)", r"opl.gAT\(\) takes 2 arguments, not 1"),
        ("opl.gAT(1, 'x')", "str"),
        ("opl.gAT(1, 40000)", "40000 does not fit in .*16 bits"),
        ("opl.gINFO(opl.IntVar())", r"opl.gINFO\(\) wants an opl.IntArray"),
        ("opl.dCHOICE(3, 'a', 'b')", "wants an opl.IntVar"),
        ("opl.StrVar(256)", "1 to 255 characters"),
        ("psion.trace(str(opl.IntArray(3)[0]))", "elements 1 to 3"),
    ],
)
def test_a_wrong_use_is_named_at_its_line(tmp_path, on, line, cause):
    with pytest.raises(Problem, match=rf"main\.py:4:.*{cause}"):
        start(app(tmp_path, line), on=on)


def test_a_keyword_needs_a_machine():
    with pytest.raises(Problem, match="there is no machine here"):
        s3a.opl.gCLS()


@pytest.mark.parametrize("on", BACK_ENDS)
def test_a_data_file_is_written_and_read(tmp_path, on):
    before = 'name, score = opl.StrField("B", "name"), opl.LongField("B", "score")'
    body = """
        psion.trace(f"{opl.TRAP_OPEN('BEST', name, score)}")
        opl.CREATE("BEST", name, score)
        for number in range(3):
            name.value = "é" * number
            score.value = 70000 + number
            opl.APPEND()
        opl.USE("B")
        opl.POSITION(2)
        psion.trace(f"{opl.COUNT()} {name.value} {score.value}")
        opl.CLOSE()
    """
    assert events(app(tmp_path, body, before), on) == ["-33", "3 é 70001"]


@pytest.mark.parametrize("on", BACK_ENDS)
def test_a_keyword_raises_even_if_its_result_is_unused(tmp_path, on):
    body = """
        try:
            opl.MID_S("abc", 0, 1)
        except PsionError as error:
            psion.trace(f"{error.code} {int(opl.MAX(1.5, psion.seed() + 1.5)) == 2}")
    """
    assert events(app(tmp_path, body), on) == ["-2 True"]


def test_every_keyword_exports_as_opl_that_translates(tmp_path):
    made = "i, l, f, s = opl.IntVar(), opl.LongVar(), opl.FloatVar(), opl.StrVar(9)\n"
    made += "w, fs, ss = opl.IntArray(9), opl.FloatArray(9), opl.StrArray(9, 9)\n"
    suited = {"i": "I%", "l": "L&", "f": ".v", "s": "X$", "w": "W", "fs": "F", "ss": "SV"}
    given = {letter: name for name, letters in suited.items() for letter in letters}
    given |= {"s": "'x'", "N": "'x'", "D": "opl.IntField('A', 'n')", "U": "'A'"}
    calls = [
        f"opl.{keyword.name}({', '.join(given.get(letter, '1') for letter in letters)})"
        for keyword in KEYWORDS.values()
        for letters in {keyword.letters[:count] for count in sorted(keyword.counts)[:8]}
    ]
    program = Target(app(tmp_path, made + "\n".join(calls))).program
    text = program.sources[program.entry].text
    assert len(calls) > 350
    for line in ("gCLOCK ON,1,1", "ESCAPE OFF", "TRAP gUSE 1", "PRINT 1;", 'CREATE "x",A,n%'):
        assert line in text


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("while psion.wait_key(): opl.gINFO(opl.IntArray(32))", "cannot be made in a loop"),
        ("opl.IntArray(psion.wait_key())", "fixes its sizes"),
        ("n = opl.IntVar(); use(lambda: n.value)", "local to another function"),
        ("opl.IntField('A', 'no name')", "cannot be the name of a field"),
        ("opl.CREATE('x', opl.IntField('A', 'a'), opl.IntField('B', 'b'))", "one logical name"),
        ("opl.USE('E')", 'a data file is "A"'),
        ("opl.gAT(x=1, y=2)", "by position"),
    ],
)
def test_what_opl_cannot_do_is_refused(tmp_path, body, cause):
    with pytest.raises(Problem, match=rf"main\.py:\d+:\d+: .*{cause}"):
        start(app(tmp_path, body, "def use(get): return get()"))


def test_a_menu_must_be_begun_and_shown_by_one_function(tmp_path):
    before = "def begin(psion: Psion) -> None:\n    psion.menu()"
    folder = app(tmp_path, "begin(psion)\npsion.menu_card('File', 'New', 110)", before)
    with pytest.raises(Problem, match="Structure fault"):
        start(folder, on="reference")


def test_a_test_may_stand_in_for_the_machine():
    class Scripted(s3a.Psion):
        def __init__(self, *keys):
            self.keys = list(keys)

        def wait_key(self):
            return self.keys.pop(0)

    assert Scripted(13).wait_key() == 13
    with pytest.raises(Problem, match="override this method"):
        Scripted().fill(0, 0, 1, 1)
    mock = create_autospec(s3a.Psion, instance=True)
    mock.text(1, 2, "Hi", align=s3a.Align.RIGHT)
    mock.text.assert_called_once_with(1, 2, "Hi", align=s3a.Align.RIGHT)
    with pytest.raises(TypeError):
        mock.text(1)


@pytest.mark.parametrize("on", ["embedded", pytest.param("mame", marks=pytest.mark.rom)])
def test_the_example_of_the_docs_has_parity(tmp_path, on):
    page = (ROOT / "docs/opl-module.md").read_text("utf-8")
    folder = app(tmp_path, "pass")
    (folder / "main.py").write_text(page.split("```python\n")[1].partition("```")[0], "utf-8")
    result = command("parity", folder, "--on", on, "--keys", "Enter 3s", "--failures", tmp_path)
    assert result.exit_code == 0, result.output
