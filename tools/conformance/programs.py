"""Anyone's programs, on the ROM and on our emulator: the same first screen, and the same keys?"""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from opl_export.problems import Problem
from opl_export.translator import Translation, translate_file
from s3a.backends.base import Emulator, Launch, ProgramError, Status
from s3a.backends.embedded import run_embedded
from s3a.backends.local import LocalEmulator, new_machine
from s3a.backends.mame.emulator import MameEmulator
from s3a.device.input.keys import parse_key
from s3a.device.models import PSION_3A
from tools.conformance.suite import start_embedded

_KEYS = "1", "Enter", "Esc"
_SECONDS = 20
_EARLY = 2  # emulated seconds


class Outcome(NamedTuple):
    first_screen: bytes | None  # None if it never came to one
    steps: list[str]  # how it stood at first, and after each key


def _translated(path: Path) -> Translation:
    try:
        return translate_file(path)
    except Problem:
        return translate_file(path, encoding="cp850")


def _launch(path: Path, roms: Path) -> Launch:
    """The modules that it loads come from the sources beside it."""
    translation = _translated(path)
    name = "APP/TRIED.OPA" if translation.is_app else "OPO/TRIED.OPO"
    files = {name: translation.data}
    loaded = re.findall(r'LOADM\s*"(\w+)', path.read_text("cp850").upper())
    for other in path.parent.iterdir():
        if other.stem.upper() in loaded and other.suffix.upper() == ".OPL":
            files[f"{Path(name).parent}/{other.stem.upper()}.OPO"] = _translated(other).data
    return Launch(name, files, PSION_3A, timeout=_SECONDS, roms=roms)


def _outcome(start: Callable[[Launch], Emulator], launch: Launch) -> Outcome:
    screen, steps = None, []
    try:
        with start(launch) as emulator:
            screen, steps = emulator.frame().tobytes(), [emulator.status.value]
            for key in _KEYS:
                if emulator.status is not Status.ENDED:
                    emulator.press(parse_key(key))
                    steps.append(emulator.status.value)
    except ProgramError as error:
        steps.append(f"error {error.code}" if error.code else str(error).splitlines()[0])
    except Problem as problem:
        steps.append(type(problem).__name__)
    return Outcome(screen, steps)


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
        launch = _launch(path, roms)
    except Problem as problem:
        return "does not translate", str(problem).splitlines()[0]
    theirs = _outcome(partial(MameEmulator, auto_off=True), launch)
    ours = _outcome(lambda launch: start_embedded(launch, like_mame=True), launch)
    detail = f"ROM {theirs.steps}, ours {ours.steps}"
    if theirs.first_screen is None:
        same = theirs.steps == ours.steps
        return f"fails on the ROM, {'as' if same else 'but not as'} on ours", detail
    if theirs.steps != ours.steps:
        return "takes keys differently", detail
    if theirs.first_screen != ours.first_screen:
        if _shows_soon(launch, theirs.first_screen):
            return "same, at another moment", ", ".join(ours.steps)
        pairs = zip(theirs.first_screen, ours.first_screen or b"", strict=True)
        return "first screen differs", f"{sum(a != b for a, b in pairs)} pixels"
    return "same", ", ".join(ours.steps)
