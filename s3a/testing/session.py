"""One running program, driven by its caller."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from numbers import Integral, Real
from pathlib import Path
from types import NoneType
from typing import Self, TypeVar

from PIL import Image

from opl_export.problems import Problem
from s3a.backends import start as starting
from s3a.backends.base import Status, perform
from s3a.backends.control import log_path, read_log
from s3a.backends.local import LocalEmulator
from s3a.backends.scripts import transcript
from s3a.backends.target import Target
from s3a.device.input.keys import parse_key
from s3a.device.machine import Machine
from s3a.device.models import choose_model
from s3a.keyscript import MAX_SECONDS, Press, Step, Wait, load_script, typed
from s3a.qcode.timing.meter import Meter
from s3a.testing.snapshots import check_snapshot

Value = TypeVar("Value")

_FOR_EVER = 4_000_000  # seconds: the longest that a thread can wait on every system


@contextmanager
def _as_problem() -> Iterator[None]:
    """What Python says of a bad path or value is bad input too."""
    try:
        yield
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        raise Problem(cause) from error
    except ValueError as error:
        raise Problem(str(error)) from error


class Session:
    """Every method returns when the program is idle again: it waits for a key, or has ended."""

    def __init__(self, target: Target, setup: starting.Setup) -> None:
        self._target, self._setup = target, setup
        self._emulator = starting.start(target, setup)
        self._history: list[Step] = []
        self._timed_twin: tuple[Session, Meter] | None = None
        self._is_closed = False
        self.snapshots = Path("snapshots")
        self.update_snapshots = False

    def press(self, key: str, hold: float = 0) -> None:
        """One key, such as "Enter" or "Psion+x", held down for `hold` emulated seconds."""
        self._perform([Press(parse_key(_of_kind("key", key, str)), _checked(hold))])

    def type(self, text: str) -> None:
        self._perform(typed(_of_kind("text", text, str)))

    def wait(self, seconds: float) -> None:
        """Let emulated time pass."""
        self._perform([Wait(_checked(seconds))])

    @_as_problem()
    def keys(self, script: str) -> None:
        """A key script, such as "Enter Left*2 1.5s"."""
        self._perform(list(load_script(_of_kind("script", script, str))))

    @property
    def running(self) -> bool:
        return self._emulator.status is not Status.ENDED

    @property
    def elapsed(self) -> float:
        """Emulated seconds since the start."""
        return self._emulator.elapsed

    @property
    @_as_problem()
    def device_seconds(self) -> float:
        """How long the machine would have worked so far. Waits do not count.

        A person's run keeps no log, so a twin without one repeats this run, on our emulator.
        """
        if self._timed_twin is None:
            meter = Meter(self._setup.model)
            setup = replace(self._setup, on="embedded", traced=False, meter=meter)
            self._timed_twin = Session(self._target, setup), meter
        twin, meter = self._timed_twin
        twin._perform(self._history[len(twin._history) :])
        if self._is_closed:
            self.close()
        return meter.seconds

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
        with _as_problem():
            check_snapshot(self.screen, path, self.update_snapshots)

    @property
    def printed(self) -> str:
        """All that an OPL program has PRINTed, or a script's standard output."""
        if self._target.is_script:
            return transcript.printed(self.files.get(log_path(self._target.name), b""))
        return self._emulator.printed

    @property
    @_as_problem()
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

    @_as_problem()
    def close(self) -> None:
        self._is_closed = True
        if self._timed_twin:
            self._timed_twin[0].close()
            self._timed_twin = None
        self._emulator.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @_as_problem()
    def _perform(self, steps: list[Step]) -> None:
        done = list(perform(self._emulator, steps))
        self._history += done
        if len(done) < len(steps):
            raise Problem(f"the program had ended before {steps[len(done)]}")


def _checked(seconds: float) -> float:
    if not (isinstance(seconds, Real) and 0 <= seconds <= MAX_SECONDS):
        raise Problem(f"a step lasts 0 to {MAX_SECONDS} seconds, not {seconds!r}")
    return seconds


def _of_kind(what: str, value: Value, *kinds: type) -> Value:
    if not isinstance(value, kinds):
        raise Problem(f"{what} must be {kinds[0].__name__}, not {value!r}")
    return value


def _time_limit(seconds: float | None) -> float:
    if seconds is not None and not (isinstance(seconds, Real) and seconds >= 0):
        raise Problem(f"timeout must be a number of seconds, not {seconds!r}")
    return _FOR_EVER if seconds is None else min(seconds, _FOR_EVER)


@_as_problem()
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
    """Start a script, an app or a program file, and run it until it is idle.

    `files` are added to drive A; None takes one away. Without `roms`, system fonts are our own on
    every computer, and MAME looks in S3A_ROMS.
    """
    target = Target(_of_kind("program", program, str, os.PathLike))
    for what, mapping in (("options", options), ("files", files)):
        _of_kind(what, mapping or {}, Mapping)
    numbers = {
        _of_kind("an option's name", name, str): int(_of_kind(name, number, int, Integral))
        for name, number in {"seed": seed, **(options or {})}.items()
        if target.is_app
    }
    for what, name in (("screen", screen), ("machine", machine)):
        _of_kind(what, name or "", str)
    for path, data in (files or {}).items():
        _of_kind("a file's path", path, str)
        _of_kind(path, data, bytes, bytearray, memoryview, NoneType)
    roms = roms or (os.environ.get("S3A_ROMS") if on == "mame" else None)
    setup = starting.Setup(
        on,
        choose_model(screen, machine),
        numbers if target.is_app else None,
        files or {},
        timeout=_time_limit(timeout),
        roms=Path(_of_kind("roms", roms, str, os.PathLike)) if roms else None,
    )
    return Session(target, setup)
