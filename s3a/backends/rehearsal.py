"""Finds the places of a package's loose files for MAME, where none can turn up during a run."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

from opl_export.problems import Problem
from s3a.backends.base import Launch
from s3a.backends.embedded import run_embedded
from s3a.backends.local import LocalEmulator, new_machine
from s3a.device.input.keys import KeyPress

_KEYS = "Enter", "Enter", "Space", "Help", "Esc"
_PATIENCE, _LOOK = 5, 3  # real seconds for each step, and emulated ones after it


def rehearsed(launch: Launch) -> Launch:
    """Runs the start on our emulator, with none of the user's folders, and sees what it opens.

    Files of a kind go together, so one that it did not get to goes where the others were found.
    """
    trial = replace(launch, mounts={})
    machine = new_machine(trial)
    runner = partial(run_embedded, launch=trial)
    with suppress(Problem), LocalEmulator(machine, runner, _PATIENCE) as emulator:
        for key in _KEYS:
            emulator.wait(_LOOK)
            emulator.press(KeyPress(key))
    disks = {"A": dict(launch.files), "M": dict(launch.installed)}
    for drive, path in machine.drives.loose.found:
        found = PurePosixPath(path)
        for name, data in launch.loose.items():
            if PurePosixPath(name).suffix == found.suffix:
                disks[drive].setdefault(str(found.with_name(name)), data)
    return replace(launch, files=disks["A"], installed=disks["M"], loose={})
