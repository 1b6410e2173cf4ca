import time
from pathlib import Path

import pygame
import pytest

from s3a.backends.start import Setup
from s3a.build.manifest import DEFAULT_ICON
from s3a.device.input.keys import parse_key
from s3a.device.models import PSION_3A
from s3a.window.switches import Switches
from s3a.window.watch import WatchingDesktop
from tests.commands import s3a

ECHO = 'PRINT "{}"; :DO :PRINT CHR$(GET); :PAUSE {} :UNTIL 0'


class Author(WatchingDesktop):
    def until(self, condition):
        give_up = time.monotonic() + 30
        while not condition():
            assert self.tick() and time.monotonic() < give_up, self.notice

    def sees(self, text):
        self.until(lambda: self.play and self.is_idle() and text in self._run.machine.text())

    def is_idle(self):
        return self._run._busy_since > time.monotonic()

    def press(self, keys):
        for key in keys.split():
            self._run.press(parse_key(key))


@pytest.fixture
def watch(monkeypatch):
    monkeypatch.setattr("s3a.window.watch._LOOK", 0)
    authors = []

    def start(program, replays=False, on="embedded"):
        authors.append(Author(program, "utf-8", Setup(on, PSION_3A), None, replays, 1, Switches()))
        authors[-1]._run.start()
        return authors[-1]

    yield start
    for author in authors:
        author._run.stop()


def test_a_save_starts_it_afresh(watch, opl):
    author = watch(opl(ECHO.format("one:", 1)))
    author.sees("one:")
    author.press("a")
    author.sees("one:a")
    opl(ECHO.format("second:", 1))
    author.sees("second:")
    author.press("b")
    author.sees("second:b")


def test_the_keys_outlast_a_refusal_and_a_fault_and_take_no_time(watch, opl):
    author = watch(opl(ECHO.format("one:", 1)), replays=True)
    author.sees("one:")
    author.press("a b c")
    author.sees("one:abc")
    opl("PRINT (")
    author.until(lambda: "t.opl:2:" in author.notice)
    opl("GET :RAISE -2")
    author.until(lambda: "the program failed" in author.notice)
    opl(ECHO.format("third:", 20_000))
    author.sees("third:abc")
    assert not author.notice


def test_a_replay_has_its_waits(watch, opl):
    counts = 'LOCAL n%\nPRINT "{}"\nDO :n%=n%+1 :PAUSE 1 :UNTIL KEY\nPRINT "counted",n%;"." :GET'
    author = watch(opl(counts.format("one")), replays=True)
    author.until(lambda: author._run.machine.clock.elapsed > 0.4)
    author.press("a")
    author.sees("counted")
    count = author._run.machine.text().removeprefix("one")
    opl(counts.format("second"))
    author.sees(f"second{count}")


@pytest.mark.parametrize("on", ["reference", "embedded"])
def test_modules_and_assets_are_watched(watch, on):
    Path("app.toml").write_text('format = 1\nname = "Test"\nicon = "icon.png"\n')
    Path("words.py").write_text("WORD = 'one'")
    code = "from words import WORD\ndef main(psion):\n psion.text(0, 20, WORD)\n psion.wait_key()"
    Path("main.py").write_text(code)
    author = watch(".", on=on)
    author.until(lambda: "icon.png" in author.notice)
    Path("icon.png").write_bytes(DEFAULT_ICON.read_bytes())
    author.sees("one")
    Path("words.py").write_text("WORD = 'second'")
    author.sees("second")
    Path("icon.png").write_text("no picture")
    author.until(lambda: "icon.png" in author.notice)
    pygame.event.post(pygame.event.Event(pygame.QUIT))
    assert not author.tick()


def test_a_wrong_name_opens_no_window():
    result = s3a("play", "nothing.py", "--watch")
    assert (result.exit_code, result.stderr) == (1, "there is no file nothing.py\n")


def test_an_apps_own_opl_is_watched(watch):
    Path("app.toml").write_text('format = 2\nname = "Test"\nopl = ["own.opl"]\n')
    Path("main.py").write_text(
        "from s3a import opl_procedure\n@opl_procedure\ndef word() -> str: ...\ninput(word())"
    )
    Path("own.opl").write_text('PROC word$:\nRETURN "one"\nENDP')
    author = watch(".", on="reference")
    author.sees("one")
    Path("own.opl").write_text('PROC word$:\nRETURN "second"\nENDP')
    author.sees("second")


def test_a_chosen_program_of_a_package_is_watched(watch):
    Path("pack").mkdir()
    for name in ("a", "b"):
        Path(f"pack/{name}.opl").write_text('PROC m:\nPRINT "one" :GET\nENDP')
    author = watch("pack:b")
    author.sees("one")
    Path("pack/b.opl").write_text('PROC m:\nPRINT "second" :GET\nENDP')
    author.sees("second")
