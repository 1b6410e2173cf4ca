"""Finds the lines of an error by repeating the run, in an export that the optimiser has spared.

The ROM names only a procedure, and the optimiser merges lines and drops variables.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from opl_export.language.errors import Error
from opl_export.problems import Problem
from s3a.backends.base import Emulator, ProgramError, perform
from s3a.backends.start import Setup, start
from s3a.backends.target import Target
from s3a.keyscript import Step


def second_look(target: Target, setup: Setup, code: int | None = 0) -> Target | None:
    """What to repeat, unless that could change the user's folders again or would tell no more."""
    if setup.on == "reference" or setup.mounts or not target.program.sources:
        return None
    is_in_mame = setup.on == "mame"
    spared = target if code == Error.NO_MEMORY else target.for_debugger()
    return spared if is_in_mame or spared is not target else None


def clearer(error: ProgramError, again: ProgramError, on: str) -> ProgramError:
    if again.code == error.code and on == "mame":
        error.args = (f"{error}\n{again}",)
        error.files = again.files  # the ROM loses the log of a program that fails
    elif again.code == error.code and again.screen == error.screen:
        error.args = again.args
    return error


def with_source_line(
    error: ProgramError,
    target: Target,
    setup: Setup,
    steps: Sequence[Step],
    finish: Callable[[Emulator], None] = lambda _: None,
) -> ProgramError:
    """`finish` does what the run did after its steps."""
    if spared := second_look(target, setup, error.code):
        with suppress(Problem):
            try:
                with start(spared, replace(setup, on="embedded", meter=None)) as emulator:
                    list(perform(emulator, steps))
                    finish(emulator)
            except ProgramError as again:
                return clearer(error, again, setup.on)
    return error
