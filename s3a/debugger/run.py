"""Runs a program under the debugger, with keys from its prompt or from a window."""

import math
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from opl_export.portable.console import ERROR, EXIT, OUTPUT, TYPED
from s3a.backends.base import Emulator, Status, perform
from s3a.backends.control import log_path
from s3a.backends.headless import let_finish
from s3a.backends.local import Halt, home_files
from s3a.backends.scripts.piped import read_on
from s3a.backends.scripts.transcript import records
from s3a.backends.start import Setup, start
from s3a.backends.target import Target
from s3a.debugger.commands import Debugger
from s3a.device.machine import Machine
from s3a.keyscript import Step


class _Output:
    """Shows what the program prints, and starts a fresh line for the debugger."""

    def __init__(self, target: Target) -> None:
        self._log, self._read, self._is_in_line = log_path(target.name), 0, False
        self._is_script = target.is_script
        self.has_exited = False

    def listen(self, machine: Machine) -> None:
        self._machine = machine
        machine.console.on_print = (lambda _: None) if self._is_script else self._write

    def catch_up(self) -> None:
        self.follow()
        self._write("\n" * self._is_in_line)

    def follow(self) -> None:
        files = home_files(self._machine) if self._is_script else {}
        new = files.get(self._log, b"")[self._read :]
        self._read += len(new)
        for kind, text in records(new):
            self._write(text if kind in (OUTPUT, ERROR, TYPED) else "")
            self.has_exited |= kind == EXIT

    def _write(self, text: str) -> None:
        sys.stdout.write(text)
        self._is_in_line = not text.endswith("\n") if text else self._is_in_line


def debug(
    target: Target,
    setup: Setup,
    steps: Sequence[Step],
    commands: Sequence[str],
    in_opl: bool,
    window: bool,
) -> bool:
    """False if the program has failed."""
    if target.is_app and not in_opl:
        shipped, target = target, target.for_debugger()
        if target is shipped:
            print("The app fits only when optimised, so some lines and variables are missing.")
    debugger, output = Debugger(target.program, in_opl), _Output(target)
    debugger.catch_up, debugger.has_window = output.catch_up, window
    debugger.cmdqueue += commands
    setup = replace(setup, inspector=debugger, timeout=math.inf)
    with suppress(Halt), _interrupting(debugger):
        if window:
            from s3a.window.play import Play

            play = Play(target, setup, (setup.options or {}).get("seed"), replay=steps)
            debugger.on_quit = play.run.ask_to_close
            output.listen(play.run.machine)
            play.in_window(None, speed=1, fast=True, mute=False, full_screen=False)
        else:
            if target.is_script:
                setup = replace(setup, options=setup.options or {})  # its output is in its log
            debugger.steps += steps
            with start(target, setup, output.listen) as emulator:
                _serve(emulator, target, debugger, output)
        output.catch_up()
        print("The program has ended.")
    return not debugger.has_failed


def _serve(emulator: Emulator, target: Target, debugger: Debugger, output: _Output) -> None:
    while True:
        if not debugger.steps and target.is_script:
            read_on(emulator, target.name)
        if not debugger.steps:
            let_finish(emulator)
        output.follow()
        if output.has_exited or emulator.status is Status.ENDED:
            return
        if debugger.steps:
            list(perform(emulator, [debugger.steps.popleft()]))
        else:
            debugger.on_wait()


@contextmanager
def _interrupting(debugger: Debugger) -> Iterator[None]:
    """Ctrl+C stops the program at its next line."""
    before = signal.signal(signal.SIGINT, lambda *_: debugger.interrupt())
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
