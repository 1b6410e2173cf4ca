"""Runs a program to its end, with no window."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from opl_export.problems import Problem
from s3a.backends.base import Emulator, Fault, ProgramError, Status, TimeLimit, perform
from s3a.backends.control import read_log
from s3a.backends.errors import with_source_line
from s3a.backends.start import Setup, start
from s3a.backends.target import Target
from s3a.device.machine import Machine
from s3a.formats.pictures import png
from s3a.keyscript import Step
from s3a.output import write_atomically

PATIENCE = 30  # emulated seconds for which a wait with a time limit may still end by itself
_MOST_WORK = 3  # seconds of this computer's, which are minutes of a Psion's


def check_screenshot(path: Path | None) -> None:
    if path and path.suffix.lower() != ".png":
        raise Problem(f"{path}: the name of a screenshot ends in .png")


@contextmanager
def keeping_last_screen(path: Path | None, scale: int = 1) -> Iterator[None]:
    try:
        yield
    except Fault as fault:
        if path and fault.screen:
            with suppress(OSError):  # the fault matters more
                write_atomically(path, png(fault.screen, scale))
        raise


def run_headless(
    target: Target,
    setup: Setup,
    steps: Sequence[Step],
    show: Callable[[str], None],
    screenshot: Path | None = None,
    trace: Callable[[str], None] | None = None,
) -> bool:
    """Pass what is PRINTed to `show`. False if the program was left waiting for a key.

    `trace` gets each of an app's events, at the end.
    """
    check_screenshot(screenshot)
    if trace and target.is_app:
        setup = replace(setup, options=setup.options or {})

    def listen(machine: Machine) -> None:
        machine.console.on_print = show

    def tell_events(files: Callable[[], dict[str, bytes]]) -> None:
        if trace:
            for event in read_log(files(), target.name):
                trace(event)

    try:
        with keeping_last_screen(screenshot), start(target, setup, listen) as emulator:
            list(perform(emulator, steps))
            let_finish(emulator)
            show(emulator.printed)  # MAME's, which cannot be heard as it comes
            if screenshot:
                write_atomically(screenshot, png(emulator.frame()))
            tell_events(emulator.own_files)
            return emulator.status is Status.ENDED
    except TimeLimit as limit:
        tell_events(limit.files)
        raise
    except ProgramError as error:
        show(error.printed)
        explained = with_source_line(error, target, setup, steps, let_finish)
        tell_events(explained.files)
        raise explained from None


def let_finish(emulator: Emulator) -> None:
    """Work takes no emulated time, so a game that polls between heavy frames needs a limit too."""
    left, step, end = float(PATIENCE), 0.1, time.process_time() + _MOST_WORK
    while left and emulator.may_go_on and time.process_time() < end:
        emulator.wait(step)
        left -= step
        step = min(2 * step, left)
