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
from s3a.testing import start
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


def test_the_pages_example(tmp_path):
    page = (ROOT / "docs/organiser.md").read_text("utf-8")
    (tmp_path / "trips.py").write_text(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0])
    with start(tmp_path / "trips.py") as psion:
        psion.keys('Enter Down "Leeds" Down "12.5" Enter')
        assert "03 Jun Leeds 12.5" in psion.text
