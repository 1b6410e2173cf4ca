"""The scrolling list, file applications and the page that describes them."""

import random
import re

import pytest

from opl_export.problems import Problem
from s3a.backends import start as starting
from s3a.backends.base import Status
from s3a.backends.target import Target
from s3a.device.input.keys import KeyPress
from s3a.device.storage import files
from s3a.formats.sheets import read_csv
from s3a.formats.tables import write_table
from s3a.testing import start
from tests.commands import s3a
from tests.tour import ORGANISER, ROOT


def test_scrolling_leaves_what_drawing_afresh_does(app):
    body = """
        view = ScrollingList([f"Item {n}" for n in range(30)], str, top=20, bottom=140)
        psion.fill(0, 0, 240, 160)
        view.draw()
        while True:
            key = psion.wait_key()
            if key == ord("d"):
                view.draw()
            elif key < 128:
                view.find(chr(key))
            else:
                view.handle(key)
            psion.trace(str(view.cursor))
    """
    keys = ["Up", "Down", "Psion+Up", "Psion+Down", "Psion+Left", "Psion+Right", "5", "7", "z"]
    with start(app(body), on="reference") as psion:
        psion.keys("Down*10 Psion+Down Up 5 5 z Psion+Right Down Psion+Left")
        assert psion.events[9:] == ["10", "19", "18", "25", "5", "5", "29", "29", "0"]
        for key in random.Random(1).choices(keys, k=60):
            psion.press(key)
            scrolled = psion.screen
            psion.press("d")
            assert psion.screen == scrolled, key


def test_a_move_reads_only_the_row_that_comes_in(app):
    body = """
        def cells(item):
            psion.trace(str(item))
            return str(item)
        view = ScrollingList(range(100), cells, bottom=40)
        view.draw()
        while view.handle(psion.wait_key()):
            pass
    """
    with start(app(body), on="reference") as psion:
        psion.keys("Down*4 Up*3")
        assert psion.events == ["0", "1", "2", "3", "4", "1"]


def test_a_file_that_is_in_use_gets_a_message():
    def hold(machine):
        machine.drives.open("A:\\ORG\\ORGAN.ORG", files.UPDATE)

    setup = starting.Setup("reference", files={"ORG/ORGAN.ORG": b"theirs"})
    with starting.start(Target(ORGANISER), setup, hold) as emulator:
        assert "File or device in use" in emulator.machine.text()
        emulator.press(KeyPress("Esc"))
        assert emulator.status is Status.ENDED
        assert emulator.files()["ORG/ORGAN.ORG"] == b"theirs"


def test_an_app_without_files_cannot_be_given_one(app):
    with start(app("psion.wait_key()\npsion.document()"), on="reference") as psion:
        with pytest.raises(Problem, match="owns no files"):
            psion.keys("New=two")
        psion.press("Enter")
        assert "Give it an extension" in psion.text


@pytest.mark.parametrize("on", ["embedded", pytest.param("mame", marks=pytest.mark.rom)])
def test_a_new_file_needs_a_new_name(on):
    with start(ORGANISER, on=on) as psion:
        psion.keys("New=two")
        for name in ("TWO", "ORGAN"):
            with pytest.raises(Problem, match=f"ORG/{name}.ORG is there already"):
                psion.keys(f"New={name}")


def test_the_pages_example(tmp_path):
    page = (ROOT / "docs/organiser.md").read_text("utf-8")
    (tmp_path / "trips.py").write_text(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0])
    with start(tmp_path / "trips.py") as psion:
        psion.keys('Enter Down "Leeds" Down "12.5" Enter')
        assert "03 Jun Leeds 12.5" in psion.text


@pytest.mark.parametrize("on", ["reference", "embedded"])
def test_dates_out_of_range(app, on):
    body = """
        early, late = date(1995, 3, 4), date(9999, 1, 1)
        for day, earliest in (date(1850, 1, 1), None), (late, None), (date(1990, 9, 9), early):
            try:
                psion.dialog("When")
                field = psion.dialog_date("Day", day, earliest, late)
                psion.show_dialog()
                psion.trace(str(psion.field_date(field)))
            except ValueError as error:
                psion.trace(str(error)[:38])
    """
    with start(app(body, "from datetime import date"), on=on) as psion:
        psion.press("Enter")
        assert psion.events == [
            *["a dialog takes dates from 1900 to 2154"] * 2,
            "1995-03-04",
            "end",
        ]


@pytest.mark.parametrize("days", ["&0-1,&0,&9", "&5,&0-1,&9", "&5,&0,&16D3E"])
def test_ddate_overflows_as_the_roms_does(tmp_path, days):
    value, limits = days.split(",", 1)
    source = f'PROC a:\nLOCAL d&\nd&={value} :dINIT :dDATE d&,"",{limits} :DIALOG\nENDP'
    (tmp_path / "a.opl").write_text(source)
    with pytest.raises(Problem, match="Overflow"):
        start(tmp_path / "a.opl")


def test_a_list_keeps_to_its_part_of_a_screen_without_grey(app):
    body = """
        psion.fill(0, 0, 240, 160)
        view = ScrollingList(range(50), str, right=100)
        view.draw()
        while view.handle(psion.wait_key()):
            pass
    """
    with start(app(body, settings="grey = false"), on="reference") as psion:
        before = psion.screen.crop((100, 0, 240, 160))
        psion.keys("Psion+Down Down Psion+Right")
        assert "49" in psion.text
        assert psion.screen.crop((100, 0, 240, 160)) == before
        assert before.getcolors() == [(140 * 160, 2)]


def test_run_puts_a_file_on_the_disk(tmp_path):
    (tmp_path / "show.py").write_text('print(open("notes.txt").read())')
    (tmp_path / "mine").write_text("Hello")
    command = ["run", str(tmp_path / "show.py"), "--file"]
    result = s3a(*command, f"opd/notes.txt={tmp_path / 'mine'}")
    assert result.output == "Hello\n"
    result = s3a(*command, "mine")
    assert (result.exit_code, "write PATH=FILE" in result.output) == (1, True)


@pytest.mark.parametrize(
    ("cells", "widths"),
    [
        ("(str(n), f'<{n}>')", "(30, -60)"),
        ("(str(n), 'of', 'many', '!')", "[-30, 0, 40, 20]"),
        ("[str(n)] * 3", "(30, 0, -30)"),
        ("str(n) if n % 2 else ('', str(n), 'even')", "(30, 0, -40)"),
    ],
)
def test_each_shape_of_row_is_exported_as_it_runs(app, cells, widths):
    body = f"""
        view = ScrollingList(range(40), lambda n: {cells}, {widths}, top=10, bottom=90)
        view.draw()
        while view.handle(psion.wait_key()):
            pass
    """
    folder = app(body)
    with start(folder, on="reference") as python, start(folder) as exported:
        for keys in ("Up Down*8", "Psion+Down Up*7", "Psion+Right Down", "Psion+Up Psion+Up"):
            python.keys(keys)
            exported.keys(keys)
            assert exported.screen == python.screen, keys


def test_no_move_of_the_example_has_much_more_work_than_the_others():
    """A key takes up to 45 ms to be seen, and the whole move may take 0.2 s."""
    text = "Day,Minute (long),Kind (long),What,Pence (long),Receipt (long)\n"
    text += "1996-06-03,570,1,Train to Leeds,4650,1\n" * 70
    log = {"EXP/EXPENSES.EXP": write_table(read_csv(text, typed=True), for_data=False)}
    with start(ROOT / "examples/expenses", machine="psion3a", files=log) as psion:
        for _ in range(55):  # with a collection among them
            before = psion.device_seconds
            psion.press("Up")
            assert psion.device_seconds - before < 0.16
