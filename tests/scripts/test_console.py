"""The console by itself, in an app of format 1 that repeats what is typed."""

import os
from pathlib import Path

import pytest

from s3a.backends.start import Setup
from s3a.backends.target import Target
from s3a.build.manifest import DEFAULT_ICON
from s3a.device.models import PSION_3A, SIENA
from s3a.keyscript import load_script
from s3a.parity.check import Check, Choice
from s3a.testing import start

APP = r"""
from opl_export.portable import Psion, clock, console

def say(psion: Psion, text: str) -> None:
    console.write(psion, console.OUTPUT, text)

def main(psion: Psion) -> None:
    say(psion, "A\x03 K\x04 Q\x05 J\x06\ttab \x1b[1mbold\x1b[0m\nxx\rab_\bc\n")
    say(psion, "The quick brown fox jumps over the wonderfully lazy dog.\n")
    say(psion, "=" * 80 + "\n")
    while True:
        say(psion, "> ")
        line = console.read(psion)
        if not line:
            break
        if line == "many\n":
            for number in range(40):
                say(psion, f"line {number}\n")
        elif line == "nap\n":
            clock.sleep(psion, 20)
        say(psion, line)
    console.finish(psion, 3)
"""
EDITS = '"bd" Left "c" Psion+Left "a" Psion+Right "ex" Delete Left Left Shift+Delete Enter'


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    folder = tmp_path_factory.mktemp("console")
    (folder / "icon.png").write_bytes(DEFAULT_ICON.read_bytes())
    (folder / "app.toml").write_text('format = 1\nname = "Echo"\nicon = "icon.png"\n')
    (folder / "main.py").write_text(APP)
    return folder


def rows(session):
    return [" ".join(row.split()) for row in session.text.splitlines() if row.strip()]


def test_the_3a_has_80_columns(app):
    with start(app, on="reference", screen="480x160") as session:
        assert rows(session)[0] == "A K Q J tab bold"
        assert rows(session)[-2:] == ["=" * 80, ">"]


def test_the_siena_wraps_at_a_space(app):
    with start(app, on="reference") as session:
        assert rows(session)[2:6] == [
            "The quick brown fox jumps over the",
            "wonderfully lazy dog.",
            "=" * 40,
            "=" * 40,
        ]


def test_a_line_can_be_edited(app):
    with start(app, on="reference") as session:
        session.keys(f'"junk" Esc {EDITS} "{"x" * 60}" Enter')
        typed = [event for event in session.events if event.startswith("input")]
        assert typed == [r"input: 'abce\n'", rf"input: '{'x' * 60}\n'"]


def test_nothing_scrolls_away_unread_and_the_last_screen_stays(app):
    with start(app, on="reference") as session:
        session.type("many\n")
        seen = rows(session)
        while rows(session)[-1] == "More: press a key":
            session.press("Space")
            seen += rows(session)
        assert {f"line {number}" for number in range(40)} <= set(seen)
        session.press("Control+d")
        assert session.running and rows(session)[-1] == "Finished: press a key"
        session.press("Esc")
        assert not session.running and session.events[-2:] == ["exit: 3", "end"]


@pytest.mark.parametrize("keys", ["", '"many" Enter', "Control+d"])
def test_close_ends_it_at_each_wait(app, keys):
    with start(app, on="reference") as session:
        session.keys(f"{keys} Close")
        assert not session.running and session.events[-1] == "end"


@pytest.mark.parametrize("model", [PSION_3A, SIENA], ids=lambda model: model.name)
@pytest.mark.parametrize("on", ["embedded", pytest.param("mame", marks=pytest.mark.rom)])
def test_parity(app, tmp_path, on, model):
    roms = Path(os.environ["S3A_ROMS"]) if on == "mame" else None
    steps = tuple(load_script(f'{EDITS} "many" Enter Space Space "nap" Enter Control+d'))
    check = Check(Target(app), Setup(on, model, roms=roms), Choice(steps=steps), tmp_path)
    list(check.run())
    assert check.events > 50 and check.frames == len(steps) + 1
