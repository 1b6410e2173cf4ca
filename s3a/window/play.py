"""One play from start to end: its disks, its seed, its window and its recording."""

import os
import secrets
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from opl_export.problems import Problem
from s3a.backends.control import control_path, write_control
from s3a.backends.start import Setup, launch_of, local_run
from s3a.backends.target import Target
from s3a.device.machine import Machine
from s3a.device.storage.disks import MemoryDisk
from s3a.keyscript import SEEDS, Close, NewFile, Press, Step, read_script
from s3a.output import write_atomically
from s3a.qcode.timing.meter import Meter
from s3a.window.live import LiveRun
from s3a.window.recorder import Recorder
from s3a.window.saves import Saves, contents


class Play:
    """On the simulated device. A recorded play starts from a clean disk, and keeps nothing.

    So does one with a `replay`, even an empty one.
    """

    def __init__(
        self,
        target: Target,
        setup: Setup,
        seed: int | None = None,
        record: Path | None = None,
        replay: Sequence[Step] | None = None,
    ) -> None:
        for step in replay or ():
            if isinstance(step, Close | NewFile) or (isinstance(step, Press) and step.hold):
                raise Problem(f"a window can replay presses and waits, but not {step}")
        repeats = bool(record) or replay is not None
        if repeats and seed is None and target.is_app:
            seed = secrets.randbelow(SEEDS)
        self._name, self._seed, self._record = target.name, seed, record
        options = None if seed is None else {"seed": seed}
        meter = Meter(setup.model) if setup.on == "embedded" else None
        machine, runner = local_run(target, replace(setup, options=options, meter=meter))
        is_application = target.is_application
        self._saves = _restore(target.name, machine) if is_application and not repeats else {}
        self._recorder = Recorder() if repeats else None
        self.run = LiveRun(
            machine,
            runner,
            is_application=is_application,
            pauses_eat_keys=target.is_app,
            recorder=self._recorder,
            save=self._try_to_save,
            meter=meter,
            replay=replay or (),
        )

    def in_window(
        self, scale: int | None, *, speed: float, fast: bool, mute: bool, full_screen: bool
    ) -> None:
        need_pygame()
        from s3a.window.desktop import Desktop
        from s3a.window.switches import Switches

        desktop = Desktop(self.run, self._name, scale, Switches(speed, fast, mute, full_screen))
        self._check_writable()
        try:
            desktop.loop()
        finally:
            self.finish()

    def finish(self) -> None:
        """Write what is to be kept, and then raise the program's error if it had one."""
        if self._record and self._recorder:
            script = self._recorder.script(self.run.machine.model.name, self._seed)
            write_atomically(self._record, script)
        self._save()
        if self.run.failure:
            raise self.run.failure

    def _check_writable(self) -> None:
        """Before the play, not after it."""
        if self._record:
            self._record.parent.mkdir(parents=True, exist_ok=True)
            if self._record.is_dir() or not os.access(self._record.parent, os.W_OK):
                raise Problem(f"--record {self._record}: a file cannot be written there")
            try:
                if self._record.is_file():
                    read_script(f"@{self._record.absolute()}")
            except Problem:
                raise Problem(f"--record {self._record}: it exists, and is no key script") from None

    def _save(self) -> None:
        drives = self.run.machine.drives
        for letter, saves in self._saves.items():
            lent = {path: data for (on, path), data in drives.loose.found.items() if on == letter}
            saves.store(contents(drives.disks[letter]), lent)

    def _try_to_save(self) -> None:
        with suppress(OSError):  # `finish` tries again, and reports
            self._save()


def need_pygame() -> None:
    if not find_spec("pygame"):
        raise Problem("the window needs pygame-ce: pip install pygame-ce")
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")


def play_in_mame(
    target: Target, setup: Setup, seed: int | None, scale: int | None, mute: bool
) -> None:
    from s3a.backends.mame.window import play_in_window

    displays = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
    if sys.platform == "linux" and not any(map(os.environ.get, displays)):
        raise Problem("there is no display for MAME's window: `s3a run --on mame` needs none")
    if seed is None and target.is_app:
        seed = secrets.randbelow(SEEDS)  # MAME's clock starts at the same second every time
    if seed is not None:
        # Not through `options`, which would also stop the app's timer for a key script.
        setup = replace(setup, files={control_path(target.name): write_control({"seed": seed})})
    launch = launch_of(target, setup)
    if "A" in setup.mounts or not target.is_application:
        play_in_window(launch, setup.mame, scale, mute)
    else:
        saves = Saves(target.name, "A", launch.files)
        play_in_window(replace(launch, files=saves.files), setup.mame, scale, mute, saves.store)


def _restore(name: str, machine: Machine) -> dict[str, Saves]:
    """Put back what earlier plays left on the drives that are not the user's folders."""
    restored = {}
    for letter, disk in machine.drives.disks.items():
        if isinstance(disk, MemoryDisk):
            restored[letter] = Saves(name, letter, {"OPD/": b"", **contents(disk)})
            machine.drives.disks[letter] = MemoryDisk(restored[letter].files)
    return restored
