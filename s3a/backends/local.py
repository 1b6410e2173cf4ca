"""Runs a program on the simulated device, in a thread that stands still between our calls."""

import ctypes
import queue
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from PIL import Image

from opl_export.portable.keys import Key
from opl_export.problems import Problem
from s3a.backends.base import (
    Emulator,
    Fault,
    Launch,
    ProgramError,
    Status,
    TimeLimit,
    new_file_path,
)
from s3a.device.input.events import Event
from s3a.device.input.keys import KeyPress
from s3a.device.machine import POLL_SECONDS, Machine
from s3a.device.roms import load_rom
from s3a.device.storage.disks import Disk, MemoryDisk
from s3a.device.storage.drives import NEW_MACHINE, Drives
from s3a.device.storage.folder import FolderDisk

Runner = Callable[[Machine], None]

_INSTANT = 1e-6
_GLANCE = 1  # real seconds between looks for a debugger


class Halt(BaseException):
    """Unwinds the program's thread; no `except Exception` of the program catches it."""

    traceback: Callable[[], str] = staticmethod(str)  # where the program was


def halt(thread: threading.Thread) -> None:
    """End a program's thread, if it does not end by itself in a moment."""
    thread.join(0.05)
    if thread.is_alive():
        # Only this reaches a loop that never waits, and it costs a running program nothing.
        identity = ctypes.c_ulong(thread.ident or 0)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(identity, ctypes.py_object(Halt))
        thread.join(1)


def _is_in_debugger(thread: threading.Thread) -> bool:
    """An IDE's may stop every thread at once, so under that there is no telling."""
    frame = sys._current_frames().get(thread.ident or 0)
    while frame and frame.f_globals.get("__name__") != "bdb":
        frame = frame.f_back
    return frame is not None or "pydevd" in sys.modules


def program_drive(launch: Launch) -> str:
    """Drive A, unless a folder is mounted there: we put nothing into the user's folders."""
    for letter in "ABM":
        if letter not in launch.mounts or not launch.files:
            return letter
    raise Problem("one of the drives A, B and M must stay free for the program itself")


def new_machine(launch: Launch) -> Machine:
    disks: dict[str, Disk] = {"M": MemoryDisk({**NEW_MACHINE, **launch.installed})}
    disks[program_drive(launch)] = MemoryDisk(launch.files)
    disks |= {letter: FolderDisk(folder) for letter, folder in launch.mounts.items()}
    rom = load_rom(launch.model, launch.roms) if launch.roms else None
    return Machine(launch.model, Drives(disks, launch.loose), rom)


def home_files(machine: Machine) -> dict[str, bytes]:
    return machine.drives.disks[machine.home_drive or "A"].files()


class LocalEmulator(Emulator):
    def __init__(
        self, machine: Machine, runner: Runner, timeout: float, is_application: bool = True
    ) -> None:
        self.machine = machine
        self._is_application = is_application
        self._timeout = timeout
        self._status = Status.KEY
        self._waiting_left = 0.0
        self._last_wait = 0.0
        self._go = threading.Semaphore(0)
        self._stops: queue.SimpleQueue[Status | BaseException] = queue.SimpleQueue()
        self._closing = False
        self._timed = False
        self._printed: list[str] = []
        machine.on_wait = self._on_wait
        machine.console.on_print = machine.console.on_print or self._printed.append
        self._thread = threading.Thread(target=self._main, args=(runner,), daemon=True)
        self._thread.start()
        self._run()

    @property
    def status(self) -> Status:
        return self._status

    @property
    def elapsed(self) -> float:
        return self.machine.clock.elapsed

    @property
    def printed(self) -> str:
        """Unless someone else listens to the text window."""
        return "".join(self._printed)

    @property
    def may_go_on(self) -> bool:
        return self._timed and self._status is not Status.ENDED

    def press(self, key: KeyPress, hold: float = 0) -> None:
        if hold:
            self.machine.events.hold(key, hold)
        else:
            self.machine.events.press(key)
        self._run()

    def wait(self, seconds: float) -> None:
        self._waiting_left = seconds
        self._run()

    def ask_to_close(self) -> None:
        if not self._is_application:
            self.close()  # the System screen does not ask an OPO
        if self._status is not Status.KEY:
            return  # a dialog locks the app against the request
        self._send_command("X")

    def ask_for_new_file(self, name: str) -> None:
        path = new_file_path(self.machine.app, name, self.files())
        self._send_command("CLOC::A:\\" + path.replace("/", "\\"))

    def _send_command(self, command: str) -> None:
        events = self.machine.events
        events.post(Event(Key.BACKGROUND))  # the user is on the System screen by then
        self._run()
        events.send_command(command)
        self._run()
        events.post(Event(Key.FOREGROUND))
        self._run()

    def frame(self) -> Image.Image:
        return self.machine.frame()

    @property
    def status_width(self) -> int:
        return self.machine.model.width - self.machine.console.free_area[2]

    @property
    def shows_stand_ins(self) -> bool:
        return any(caption.is_stand_in for caption in self.machine.screen.captions())

    def files(self) -> dict[str, bytes]:
        return self.machine.drives.disks["A"].files()

    def own_files(self) -> dict[str, bytes]:
        return home_files(self.machine)

    def close(self) -> None:
        self._status, self._closing = Status.ENDED, True
        self._go.release()
        halt(self._thread)

    def _run(self) -> None:
        if self._status is Status.ENDED:
            return
        self._busy_since = time.monotonic()
        self._go.release()
        stop = self._next_stop()
        if isinstance(stop, BaseException):
            self.close()
            if isinstance(stop, TimeLimit) and not self._stops.empty():
                where = halted.traceback() if isinstance(halted := self._stops.get(), Halt) else ""
                stop = TimeLimit(f"{stop}\n{where}".rstrip())
            if isinstance(stop, Fault):
                stop.screen, stop.files = self.frame(), self.own_files
            if isinstance(stop, ProgramError):
                stop.printed = self.printed
            raise stop
        self._status = stop

    def _next_stop(self) -> Status | BaseException:
        while (left := self._busy_since + self._timeout - time.monotonic()) > 0:
            with suppress(queue.Empty):
                return self._stops.get(timeout=min(left, self._timeout / 4, _GLANCE))
            if _is_in_debugger(self._thread):
                self._busy_since = time.monotonic()
        return TimeLimit(f"stopped: the program was still busy after {self._timeout:g} s")

    def _main(self, runner: Runner) -> None:
        self._go.acquire()
        try:
            runner(self.machine)
            self._stops.put(Status.ENDED)
        except BaseException as error:
            self._stops.put(error)

    def _on_wait(self, timeout: float | None, system: bool) -> None:
        self._timed = timeout is not None
        self._busy_since = time.monotonic()  # a game that polls may be slow, but is not stuck
        if timeout is not None and abs(timeout - POLL_SECONDS) < _INSTANT:
            # A polling program does its waiting between the polls.
            self._waiting_left -= self.elapsed - self._last_wait
        while self._waiting_left < _INSTANT and self.machine.events.peek() is None:
            self._waiting_left = 0
            if not self._closing:
                self._stops.put(Status.SYSTEM if system else Status.KEY)
                self._go.acquire()
            if self._closing:
                raise Halt
        if self._waiting_left >= _INSTANT:
            seconds = self._waiting_left if timeout is None else min(timeout, self._waiting_left)
            self._waiting_left -= seconds
            self.machine.sleep(seconds)
        self._last_wait = self.elapsed
