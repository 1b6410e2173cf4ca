"""One running program, driven by its caller."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Self

from PIL import Image

from opl_export.problems import Problem
from s3a.backends import start as starting
from s3a.backends.base import Status, perform
from s3a.backends.control import read_log
from s3a.backends.local import LocalEmulator
from s3a.backends.target import Target
from s3a.device.input.keys import parse_key
from s3a.device.machine import Machine
from s3a.device.models import choose_model
from s3a.keyscript import MAX_SECONDS, Press, Step, Wait, load_script
from s3a.testing.snapshots import check_snapshot


class Session:
    """Every method returns when the program is idle again: it waits for a key, or has ended."""

    def __init__(self, target: Target, setup: starting.Setup) -> None:
        self._target, self._setup = target, setup
        self._emulator = starting.start(target, setup)
        self._history: list[Step] = []
        self.snapshots = Path("snapshots")
        self.update_snapshots = False

    def press(self, key: str, hold: float = 0) -> None:
        """One key, such as "Enter" or "Psion+x", held down for `hold` emulated seconds."""
        self._perform([Press(parse_key(key), _checked(hold))])

    def type(self, text: str) -> None:
        self._perform([Press(parse_key("Enter" if each == "\n" else each)) for each in text])

    def wait(self, seconds: float) -> None:
        """Let emulated time pass."""
        self._perform([Wait(_checked(seconds))])

    def keys(self, script: str) -> None:
        """A key script, such as "Enter Left*2 1.5s"."""
        self._perform(list(load_script(script)))

    @property
    def running(self) -> bool:
        return self._emulator.status is not Status.ENDED

    @property
    def elapsed(self) -> float:
        """Emulated seconds since the start."""
        return self._emulator.elapsed

    @property
    def screen(self) -> Image.Image:
        """A new picture in mode P: 0 is white, 1 grey, 2 black."""
        return self._emulator.frame()

    @property
    def text(self) -> str:
        """The text on the screen, line by line.

        MAME shows only pixels, so there we repeat the run on our emulator, and give its text if
        its pixels are the same.
        """
        if self._setup.on != "mame":
            return self.machine.text()
        with Session(self._target, replace(self._setup, on="embedded")) as twin:
            twin._perform(self._history)
            if twin.screen != self.screen:
                raise Problem("the ROM's screen differs from ours, so its text is unknown")
            return twin.text

    def assert_screen(self, name: str) -> None:
        """Fail unless the screen equals the snapshot `name`, and leave a picture of the change."""
        __tracebackhide__ = True
        path = self.snapshots / f"{name}-{self._setup.model.screen}.png"
        check_snapshot(self.screen, path, self.update_snapshots)

    @property
    def printed(self) -> str:
        """All that an OPL program has PRINTed."""
        return self._emulator.printed

    @property
    def files(self) -> dict[str, bytes]:
        """Drive A, by paths such as "OPD/GAME.SAV"."""
        return self._emulator.files()

    @property
    def events(self) -> list[str]:
        """What an app has traced so far."""
        return read_log(self.files, self._target.name)

    @property
    def machine(self) -> Machine:
        """The simulated device. It is no part of the public API."""
        if not isinstance(self._emulator, LocalEmulator):
            raise Problem("a program in MAME has no simulated machine")
        return self._emulator.machine

    def close(self) -> None:
        self._emulator.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _perform(self, steps: list[Step]) -> None:
        done = list(perform(self._emulator, steps))
        self._history += done
        if len(done) < len(steps):
            raise Problem(f"the program had ended before {steps[len(done)]}")


def _checked(seconds: float) -> float:
    if not 0 <= seconds <= MAX_SECONDS:
        raise Problem(f"a step lasts 0 to {MAX_SECONDS} seconds, not {seconds}")
    return seconds


def start(
    program: str | Path,
    *,
    on: str = "embedded",
    screen: str | None = None,
    machine: str | None = None,
    seed: int = 1,
    options: Mapping[str, int] | None = None,
    files: Mapping[str, bytes | None] | None = None,
    roms: str | Path | None = None,
    timeout: float = 60,
) -> Session:
    """Start an app or a program file, and run it until it is idle.

    `files` are added to drive A; None takes one away. Without `roms`, system fonts are our own on
    every computer, and MAME looks in S3A_ROMS.
    """
    target = Target(program)
    roms = roms or (os.environ.get("S3A_ROMS") if on == "mame" else None)
    setup = starting.Setup(
        on,
        choose_model(screen, machine),
        {"seed": seed, **(options or {})} if target.is_app else None,
        files or {},
        timeout=timeout,
        roms=Path(roms) if roms else None,
    )
    try:
        return Session(target, setup)
    except OSError as error:
        raise Problem(str(error)) from error
