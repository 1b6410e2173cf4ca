"""Finds the source line of an error on the ROM, which names only the procedure."""

from collections.abc import Sequence
from dataclasses import replace

from s3a.backends.base import ProgramError, TimeLimit, perform
from s3a.backends.start import Setup, start
from s3a.backends.target import Target
from s3a.keyscript import Step


def with_source_line(
    error: ProgramError, target: Target, setup: Setup, steps: Sequence[Step]
) -> ProgramError:
    """Repeats the run on our emulator, unless that could change the user's folders again."""
    if setup.on != "mame" or setup.mounts or not target.program.sources:
        return error
    try:
        with start(target, replace(setup, on="embedded")) as emulator:
            list(perform(emulator, steps))
    except ProgramError as ours:
        if ours.code == error.code:
            return ProgramError(f"{error}\n{ours}", error.code, error.printed)
    except TimeLimit:
        pass
    return error
