"""Runs a script with the host's standard streams for its console's."""

import io
import secrets
from calendar import timegm
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from time import localtime
from typing import TextIO

from opl_export.portable.clock import START
from opl_export.portable.console import ASKS, ERROR, EXIT, OUTPUT, PIPED
from opl_export.portable.terminal import PAUSES
from opl_export.portable.trial import END_MARKER
from opl_export.problems import Problem
from s3a.backends.base import Emulator, Fault, ProgramError, Status, perform
from s3a.backends.control import log_path
from s3a.backends.errors import clearer, second_look
from s3a.backends.headless import PATIENCE, check_screenshot, keeping_last_screen
from s3a.backends.scripts.transcript import EVENT, Record, records
from s3a.backends.start import Setup, start
from s3a.backends.target import Target
from s3a.device.input.keys import KeyPress, Modifier, parse_key
from s3a.formats.pictures import png
from s3a.keyscript import SEEDS, Press, Step, Wait
from s3a.output import write_atomically

_END_OF_INPUT = KeyPress("d", Modifier.CONTROL)
_GO_ON = KeyPress("Space")
_KEY_NAMES = {"\n": "Enter", "\t": "Tab"}


@dataclass(frozen=True)
class Streams:
    input: TextIO
    output: TextIO
    error: TextIO


def run_piped(
    target: Target,
    setup: Setup,
    streams: Streams,
    steps: Sequence[Step] = (),
    screenshot: Path | None = None,
    on_step: Callable[[Step, str | None], None] = lambda step, answer: None,
    trace: Callable[[str], None] | None = None,
) -> int | None:
    """The exit status; None if the script was left waiting for a key.

    With `steps`, the console behaves as for a person, and standard input is not read.
    `on_step` hears of each step that is taken, and with an answer's first key, of that answer.
    `trace` gets what the script passes to `psion.trace`.
    """
    check_screenshot(screenshot)
    fresh = {"seed": secrets.randbelow(SEEDS), START: timegm(localtime())}
    setup = replace(setup, options={**(setup.options or fresh), PIPED: int(not steps)})
    run = _Run(target, setup, streams, steps)
    run.on_step, run.trace = on_step, trace
    try:
        with keeping_last_screen(screenshot):
            run.go(screenshot)
    except ProgramError as error:
        raise run.with_source_line(error) from None
    finally:
        if not run.status:
            run.pass_on_errors()
    if run.status:
        run.pass_on_errors(run.find_traceback())
    return run.status


def read_on(emulator: Emulator, name: str) -> None:
    """Turn the console's pages until the script asks for something else, or has ended."""
    seen = b""
    while emulator.status is Status.KEY:
        seen, before = emulator.own_files().get(log_path(name), b""), seen
        if seen == before or not seen.endswith(bytes([PAUSES]) + b"\r\n"):
            return
        emulator.press(_GO_ON)


class _Run:
    def __init__(
        self, target: Target, setup: Setup, streams: Streams, steps: Sequence[Step]
    ) -> None:
        self._target, self._streams, self._steps = target, streams, steps
        self._setup = replace(setup, report=self._note_traceback)
        self._read = 0  # bytes of the log
        self._last = Record(EVENT, "")
        self._answers: list[str] = []
        self._errors = ""  # held back, as the last of them may want a traceback before it
        self._traceback = ""
        self.status: int | None = None
        self.trace: Callable[[str], None] | None = None
        self.on_step: Callable[[Step, str | None], None] = lambda step, answer: None

    def _note_traceback(self, text: str) -> None:
        self._traceback = text

    def go(self, screenshot: Path | None) -> None:
        try:
            with start(self._target, self._setup) as emulator:
                self._serve(emulator)
                if screenshot:
                    write_atomically(screenshot, png(emulator.frame()))
        except Fault as fault:
            self._take(fault.files())
            raise

    def _serve(self, emulator: Emulator) -> None:
        self._perform(emulator, self._steps)
        is_patient = True
        while True:
            is_new = self._take(emulator.own_files())
            if self.status is not None:
                return
            if emulator.status is Status.ENDED:
                if self._last.text != END_MARKER:
                    raise Problem("the script stopped, or printed more than its disk holds")
                self.status = 0  # it was closed
                return
            self.pass_on_errors()
            if is_new and self._last.kind == PAUSES:
                self._perform(emulator, [Press(_GO_ON)])
            elif is_new and self._last.kind == ASKS and not self._steps:
                keys = self._next_answer()
                self._perform(emulator, [*map(Press, keys)], self._answers[-1])
            elif is_patient and emulator.may_go_on:
                is_patient = False
                self._perform(emulator, [Wait(PATIENCE)])
            else:
                return

    def _perform(
        self, emulator: Emulator, steps: Sequence[Step], answer: str | None = None
    ) -> None:
        for step in steps:
            if emulator.status is not Status.ENDED:
                self.on_step(step, answer)  # beforehand, as the step may end in a fault
                answer = None
                list(perform(emulator, [step]))

    def _take(self, files: dict[str, bytes]) -> bool:
        """Pass on what is new in the log, and say whether there was any."""
        new = files.get(log_path(self._target.name), b"")[self._read :]
        self._read += len(new)
        for self._last in records(new):
            kind, text = self._last
            if kind == OUTPUT:
                self.pass_on_errors()
                self._streams.output.write(text)
            elif kind == ERROR:
                self._errors += text
            elif kind == EXIT:
                self.status = int(text)
            elif kind == EVENT and self.trace:
                self._streams.output.flush()
                self.trace(text)
        self._streams.output.flush()
        return bool(new)

    def _next_answer(self) -> list[KeyPress]:
        try:
            line = self._streams.input.readline()
        except UnicodeDecodeError as error:
            raise Problem(f"standard input is not {error.encoding}") from None
        self._answers.append(line)
        text = line.replace("\r\n", "\n").removeprefix("\ufeff")
        keys = []
        for each in text:
            try:
                keys.append(parse_key(_KEY_NAMES.get(each, each)))
            except Problem:
                where = f"line {len(self._answers)} of standard input"
                raise Problem(f"{where}: the Psion has no key for {each!r}") from None
        return keys if text.endswith("\n") else [*keys, _END_OF_INPUT]

    def pass_on_errors(self, traceback: str = "") -> None:
        if self._errors or traceback:
            self._streams.output.flush()
            self._streams.error.write(traceback + self._errors)
            self._errors = ""

    def _again(self, target: Target) -> "_Run":
        streams = Streams(io.StringIO("".join(self._answers)), io.StringIO(), io.StringIO())
        return _Run(target, replace(self._setup, on="embedded", meter=None), streams, self._steps)

    def find_traceback(self) -> str:
        is_fault = self._traceback or (self._setup.on == "mame" and self._errors)
        if is_fault and (spared := second_look(self._target, self._setup)):
            again = self._again(spared)
            with suppress(Problem):
                again.go(None)
            if again._errors == self._errors and again._traceback:
                return again._traceback
        return self._traceback

    def with_source_line(self, error: ProgramError) -> ProgramError:
        if spared := second_look(self._target, self._setup, error.code):
            with suppress(Problem):
                try:
                    self._again(spared).go(None)
                except ProgramError as again:
                    return clearer(error, again, self._setup.on)
        return error
