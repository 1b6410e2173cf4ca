"""Notices why a script ends. It catches its own faults, to show them on the device."""

import sys
from collections.abc import Callable, Hashable

from opl_export.stdlib.runtime import layout
from opl_export.stdlib.runtime.codes import EXCEPTION
from s3a.qcode.process import Process
from s3a.qcode.stack import Stack
from s3a.stacks.frames import Framer


def watch_ending(process: Process, framer: Framer, on_fault: Callable[[Stack, str], None]) -> None:
    """`on_fault` gets the stack of an uncaught exception, or of a limit of the library."""
    raised, stacks = framer.symbols.raised, process.stacks

    def identify(code: int, stack: Stack) -> Hashable:
        """An exception's address may be used again, but hardly with the same first field."""
        if code != EXCEPTION or not raised or not stack.calls:
            return None
        address = (framer.reader(stack).part(raised.parts[0]) or 0) & 0xFFFF
        return address, stack.memory[address + layout.TAG : address + layout.ITEMS]

    def finishing(status: int = 0) -> None:
        stack = stacks.at(sys._getframe())
        statements = (framer.statement(c.module, c.procedure, c.offset) for c in stack.calls)
        if status and any(statements):
            on_fault(stack, "a limit of the device")
        elif status and raised and (origin := stacks.last_caught):
            exception = repr(framer.reader(stack).read(raised))
            if not exception.startswith("SystemExit("):
                on_fault(origin, exception)

    stacks.identify = identify
    process.linker.spies[framer.symbols.finish] = finishing
