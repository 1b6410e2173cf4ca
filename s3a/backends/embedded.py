"""Runs translated OPL on the simulated device."""

from collections.abc import Callable
from pathlib import PureWindowsPath
from typing import TYPE_CHECKING, Protocol

from s3a.backends.base import Launch, ProgramError
from s3a.backends.local import Halt, program_drive
from s3a.build.program import Program
from s3a.device.machine import Machine
from s3a.qcode.errors import RunError
from s3a.qcode.process import Process
from s3a.qcode.stack import Stack
from s3a.stacks.endings import watch_ending
from s3a.stacks.frames import Framer
from s3a.stacks.tracebacks import written

if TYPE_CHECKING:
    from s3a.qcode.timing.meter import Meter


class Inspector(Protocol):
    """A debugger. It is called in the program's thread."""

    def attach(self, process: Process) -> None: ...

    def on_fault(self, stack: Stack, cause: str) -> None: ...


def run_embedded(
    machine: Machine,
    launch: Launch,
    program: Program | None = None,
    like_mame: bool = False,
    meter: "Meter | None" = None,
    report: Callable[[str], None] = lambda _: None,
    inspector: Inspector | None = None,
) -> None:
    """`like_mame` imitates the fault in MAME's multiplication of 16-bit integers.

    `report` gets the traceback of a fault that a script shows by itself.
    """
    program = program or Program(launch.program, {})
    path = f"{program_drive(launch)}:\\{PureWindowsPath(launch.program)}"
    process, framer = Process(machine, path, like_mame), Framer(program)

    def on_fault(stack: Stack, cause: str) -> None:
        report(written(framer.frames(stack)))
        if inspector:
            inspector.on_fault(stack, cause)

    if program.symbols.finish:
        watch_ending(process, framer, on_fault)
    if inspector:
        inspector.attach(process)
    try:
        if meter:
            process.run_timed(meter)
        else:
            process.run()
    except Halt as halt:
        stack = process.stacks.of(halt)
        halt.traceback = lambda: written(framer.frames(stack))
        raise
    except RunError as error:
        cause = program.exceptions.get(error.code or 0, error.cause)
        message = _described(error, cause, program)
        if inspector and error.stack:
            inspector.on_fault(error.stack, cause)
        raise ProgramError(message, error.code) from None


def _described(error: RunError, cause: str, program: Program) -> str:
    stack = error.stack or Stack([], b"")
    # The start and the end of an app have no Python.
    frames = Framer(program).frames(stack) or Framer(program, in_opl=True).frames(stack)
    heading = str(error)
    if frames and (place := frames[-1].place).line:
        what = "s3a cannot go on" if error.code is None else "the program failed"
        heading = f"{place.file}:{place.line}: {what}: {cause}\n    {place.text.strip()}"
    return f"{heading}\n{written(frames)}".rstrip()
