"""Anyone's programs, on the ROM and on our emulator: the same first screen, and the same keys?"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from operator import ne
from pathlib import Path
from typing import NamedTuple

from opl_export.problems import Problem
from s3a.backends.base import Emulator, Launch, ProgramError, perform
from s3a.backends.embedded import run_embedded
from s3a.backends.local import LocalEmulator, new_machine
from s3a.backends.mame.emulator import MameEmulator
from s3a.backends.start import Setup, launch_of
from s3a.backends.target import Target
from s3a.build.foreign import likely_encoding
from s3a.device.models import PSION_3A
from s3a.keyscript import parse_script
from tools.conformance.suite import start_embedded

_KEYS = "1 Enter Down Right Space Enter Menu Down Esc Esc"
_SECONDS = 20
_EARLY = 2  # emulated seconds


class Outcome(NamedTuple):
    screens: list[bytes]  # at first, and after each key
    steps: list[str]  # how it stood then


def _launches(path: Path, roms: Path) -> tuple[Launch, Launch]:
    """For the ROM, and for our emulator."""
    target = Target(path, "utf-8" if path.is_dir() else likely_encoding(path.read_bytes()))
    setup = Setup(model=PSION_3A, timeout=_SECONDS, roms=roms)
    return launch_of(target, replace(setup, on="mame")), launch_of(target, setup)


def _outcome(start: Callable[[Launch], Emulator], launch: Launch) -> Outcome:
    screens, steps = [], []
    try:
        with start(launch) as emulator:
            for _ in chain([None], perform(emulator, parse_script(_KEYS))):
                screens.append(emulator.frame().tobytes())
                steps.append(emulator.status.value)
    except ProgramError as error:
        steps.append(f"error {error.code}" if error.code else str(error).splitlines()[0])
    except Problem as problem:
        steps.append(type(problem).__name__)
    return Outcome(screens, steps)


def _shows_soon(launch: Launch, screen: bytes) -> bool:
    """A moving picture has no one first screen: the ROM's may be any of our early frames."""
    seen = set()
    machine = new_machine(launch)
    machine.on_sleep = lambda _: seen.add(machine.frame().tobytes())
    runner = partial(run_embedded, launch=launch, like_mame=True)
    with suppress(Problem), LocalEmulator(machine, runner, launch.timeout) as emulator:
        emulator.wait(_EARLY)
    return screen in seen


def verdict(path: Path, roms: Path) -> tuple[str, str]:
    """One of a few phrases, and the details."""
    try:
        for_rom, launch = _launches(path, roms)
    except Problem as problem:
        return "does not load", str(problem).splitlines()[0]
    theirs = _outcome(partial(MameEmulator, auto_off=True), for_rom)
    ours = _outcome(lambda launch: start_embedded(launch, like_mame=True), launch)
    detail = f"ROM {theirs.steps}, ours {ours.steps}"
    if not theirs.screens:
        same = theirs.steps == ours.steps
        return f"fails on the ROM, {'as' if same else 'but not as'} on ours", detail
    if theirs.steps != ours.steps:
        return "takes keys differently", detail
    pixels = [sum(map(ne, *screens)) for screens in zip(theirs.screens, ours.screens, strict=True)]
    if pixels[0] and _shows_soon(launch, theirs.screens[0]):
        return "same, at another moment", ", ".join(ours.steps)
    if any(pixels):
        return f"{'first' if pixels[0] else 'a later'} screen differs", f"pixels: {pixels}"
    return "same", ", ".join(ours.steps)
