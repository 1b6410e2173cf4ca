import math
import time

import pygame
import pytest

from s3a.backends.start import Setup
from s3a.backends.target import Target
from s3a.device.input.keys import parse_key
from s3a.device.models import PSION_3A
from s3a.window.desktop import Desktop
from s3a.window.play import Play
from s3a.window.switches import Switches


class Player:
    """Someone at the window."""

    def __init__(self, target, on, fast=True, speed=1, **more):
        self.play = Play(target, Setup(on, PSION_3A), **more)
        self.run = self.play.run
        self.printed = []
        self.run.machine.console.on_print = self.printed.append
        self.is_waiting = False
        self._on_wait, self.run.machine.on_wait = self.run.machine.on_wait, self._watch
        self.desktop = Desktop(self.run, target.name, 2, Switches(speed, fast))
        pygame.event.clear()
        self.run.start()

    def _watch(self, timeout, system):
        self.is_waiting = True
        self._on_wait(timeout, system)
        self.is_waiting = False

    def is_settled(self):
        """The program has used every key, and the window has its picture."""
        return not self.run._keys and self.is_waiting and self.run._busy_since == math.inf

    def until(self, condition):
        give_up = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < give_up, self.run.machine.text()
            self.desktop.tick()

    def sees(self, text):
        self.until(lambda: self.is_settled() and text in self.run.machine.text())

    def press(self, keys):
        for key in keys.split():
            self.run.press(parse_key(key))

    def post(self, kind, **details):
        pygame.event.post(pygame.event.Event(kind, details))

    def close(self):
        self.post(pygame.QUIT)
        self.until(lambda: not self.desktop.tick())
        self.run.stop()
        self.play.finish()


@pytest.fixture(autouse=True)
def no_devices(monkeypatch, tmp_path):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.setattr("s3a.window.saves.user_data_path", lambda *_, **__: tmp_path / "data")
    monkeypatch.delenv("S3A_ROMS", raising=False)  # a replay would borrow its fonts
    monkeypatch.chdir(tmp_path)
    yield
    pygame.quit()


@pytest.fixture
def opl(tmp_path):
    def write(body, application=False):
        header = "APP Test\nENDA\n" if application else ""
        (tmp_path / "t.opl").write_text(f"{header}PROC main:\n{body}\nENDP\n")
        return "t.opl"

    return write


@pytest.fixture
def play():
    players = []

    def start(program, on="embedded", **more):
        players.append(Player(Target(program), on, **more))
        return players[-1]

    yield start
    for player in players:
        player.run.stop()
