"""Runs translated OPL on the simulated device."""

from collections.abc import Callable, Mapping
from pathlib import PureWindowsPath
from typing import TYPE_CHECKING

from opl_export.problems import Place
from s3a.backends.base import Launch, ProgramError
from s3a.backends.local import program_drive
from s3a.device.machine import Machine
from s3a.qcode import process
from s3a.qcode.errors import RunError

if TYPE_CHECKING:
    from s3a.qcode.timing.meter import Meter

Locate = Callable[[str, str, int], Place | None]  # module, procedure and offset to a source line


def run_embedded(
    machine: Machine,
    launch: Launch,
    locate: Locate,
    like_mame: bool = False,
    exceptions: Mapping[int, str] | None = None,
    meter: "Meter | None" = None,
) -> None:
    """`like_mame` imitates the fault in MAME's multiplication of 16-bit integers."""
    path = f"{program_drive(launch)}:\\{PureWindowsPath(launch.program)}"
    try:
        process.run(machine, path, like_mame, meter)
    except RunError as error:
        what = "s3a cannot go on" if error.code is None else "the program failed"
        message = f"{error}"
        spots = [(error.module, error.procedure, error.offset), *error.callers]
        places = [locate(PureWindowsPath(module).stem, name, at) for module, name, at in spots]
        # The OPL behind a method of Psion has no Python of its own, but its caller has.
        if place := next((p for p in places if p and p.file.endswith(".py")), places[0]):
            cause = (exceptions or {}).get(error.code or 0, error.cause)
            message = f"{place.file}:{place.line}: {what}: {cause}\n    {place.text.strip()}"
        raise ProgramError(message, error.code) from None
