"""A launch on a machine: its disks go in, its program starts, and its changes come back."""

from collections.abc import Sequence
from pathlib import Path

from opl_export.language.opo import NATIVE_SIGNATURE, read_module
from opl_export.problems import Problem
from s3a.backends.base import Launch, ProgramError
from s3a.backends.mame import shell
from s3a.backends.mame.internal import fill_drive_m
from s3a.backends.mame.machine import Machine
from s3a.backends.mame.monitor import Monitor
from s3a.backends.mame.mounts import Mount, write_back_all
from s3a.device.clock import DEFAULT_START
from s3a.device.input.keys import KeyPress
from s3a.formats.ssd import disk_path

_START = 5  # emulated seconds: the System screen takes well under one to start a program


class Session:
    def __init__(
        self,
        launch: Launch,
        mame: Path | None,
        *,
        wav: Path | None = None,
        window: Sequence[str] = (),
    ) -> None:
        files = {disk_path(path): data for path, data in launch.files.items()}
        self._mounts = {
            drive.upper(): Mount(folder, files if drive.upper() == "A" else {})
            for drive, folder in launch.mounts.items()
        }
        self._disks = {"A": files} | {drive: mount.files for drive, mount in self._mounts.items()}
        self._path = disk_path(launch.program)
        if self._path not in self._disks["A"]:
            raise Problem(f"{launch.program} is not on drive A")
        program = self._disks["A"][self._path]
        is_native = program.startswith(NATIVE_SIGNATURE)
        self.app = None if is_native else read_module(program, launch.program).app
        self._is_app = is_native or self.app is not None
        self._has_disks = False
        self.machine = Machine(
            launch.model,
            mame=mame,
            roms=launch.roms,
            timeout=launch.timeout,
            wav=wav,
            window=window,
            stop=launch.stop,
        )
        try:
            if launch.installed:
                fill_drive_m(self.machine, launch.installed)
            self.monitor = Monitor(self.machine, is_native)
        except BaseException:
            self.machine.close()
            raise

    def start(self) -> float:
        """Start the program, and give the emulated time at which the System screen did."""
        machine, monitor = self.machine, self.monitor
        machine.start_stopwatch()
        machine.set_clock(DEFAULT_START)  # early, or the program would be told of a new date
        machine.insert(self._disks)
        self._has_disks = True
        machine.settle()
        (shell.install if self._is_app else shell.choose_opo)(machine, self._path)
        machine.set_clock(DEFAULT_START)  # as on the other back ends
        machine.strike(KeyPress("Enter"))
        give_up = machine.now + _START
        machine.run_until(lambda: monitor.has_begun or machine.now > give_up)
        if monitor.started is None or not monitor.has_begun:
            raise Problem(f"the {machine.model.title} would not start {self._path}")
        machine.sound_starts = monitor.started
        return monitor.started

    def select_on_system_screen(self) -> None:
        if self._is_app:
            self.machine.type("System")
        elif any(path.startswith("OPO/") and path.endswith(".OPO") for path in self._disks["A"]):
            # The second press updates the lists, of which RunOpl is the last.
            self.machine.type("System", "System", shell.psion("Right"))
        else:
            raise Problem("the System screen shows no running OPO unless there is one in \\OPO")

    def dismiss_error(self) -> None:
        """Let a failed program end, which closes its files."""
        self.machine.settle()
        self.machine.type("Esc")
        self.machine.run_until(lambda: self.monitor.ended is not None)

    def failure(self) -> ProgramError | None:
        """What the ROM said of the ended program, if it failed."""
        self.machine.settle()
        return self.monitor.error or self.monitor.panic()

    def close(self) -> None:
        has_disks, self._has_disks = self._has_disks, False
        try:
            if has_disks and self._mounts:
                if not self.machine.power_down():
                    raise Problem("MAME failed, so the mounted folders were left as they were")
                write_back_all(self._mounts, self.machine.written_image)
        finally:
            self.machine.close()
