"""Follows an OPL program through its system calls, to tell what it waits for and how it ended."""

import re
import struct
from dataclasses import dataclass

from opl_export.language.errors import Error
from opl_export.language.keywords import OPCODES, STRING, Op
from s3a.backends.base import ProgramError, Status
from s3a.backends.mame import epoc
from s3a.backends.mame.epoc import Call, Process, Service, text_at
from s3a.backends.mame.machine import Machine

# What the interpreter asks of the console.
_GET, _PRINT, _CANCEL, _KEY, _EDIT, _GETEVENT, _TESTEVENT = 1, 2, 4, 10, 11, 14, 15
_READS, _POLLS = (_GET, _EDIT, _GETEVENT), (_CANCEL, _KEY, _TESTEVENT)

_LINE_END, _ASK_AGAIN = b"\r\n", b"\r\n?"
_NUMERIC_INPUTS = range(OPCODES["INPUT"], OPCODES["INPUT"] + STRING)
_POLLING = 0.25  # emulated seconds of finding no key, after which a loop counts as a wait

# Native code waits in ways of its own, so we give it these emulated seconds after each key.
_NATIVE_IDLE, _NATIVE_BUSY = 1, 10

_BEACON = struct.Struct("<8s4h")
_SIGNATURE = struct.pack("<4H", 0x5333, 0x6121, 0x4265, 0x6163)
_COUNTER, _CREDIT = 8, 12  # offsets in the beacon
_AT_OWN_WAIT = 1


@dataclass(frozen=True)
class Beacon:
    """What an app of ours tells of itself."""

    counter: int
    kind: int
    credit: int
    timer_left: int


@dataclass(frozen=True)
class Wait:
    status: Status
    since: float
    needs_key: bool = False  # nothing else can end it
    takes_credit: bool = False  # the app's timer runs on what we grant it


class Monitor:
    """Follows the next program that the System screen starts."""

    def __init__(self, machine: Machine, is_native: bool = False) -> None:
        self._is_native, self._asked = is_native, 0.0
        self._machine, self._kernel = machine, machine.kernel
        self._others = {process.pid for process in self._kernel.processes()}
        self.started: float | None = None
        self.busy_at_start = self.busy_at_end = 0.0
        self.ended: float | None = None
        self.error: ProgramError | None = None
        self._printed = bytearray()
        self._line_is_ended = False
        self.largest_size = 0
        self._process: Process | None = None
        self._pid: int | None = None
        self._interpreter: int | None = None  # its code segment
        self._console: int | None = None
        self._nested: list[Call] = []  # calls that may still be under way, outermost first
        self._previous: Call | None = None
        self._alert: Call | None = None
        self._read: Call | None = None
        self._polls: list[float] = []  # the first and the last two since a key was read
        self._beacon_offset: int | None = None
        self._beacon: Beacon | None = None
        self._bumped = 0.0
        machine.observer = self._observe

    @property
    def has_begun(self) -> bool:
        return self._pid is not None

    @property
    def printed(self) -> str:
        return self._printed.decode("cp850")

    def _observe(self, calls: list[Call]) -> None:
        for call in calls:
            if self.started is None:
                self.started = call.time if call.service is Service.EXECUTE else None
                self.busy_at_start = call.busy
            elif self._pid is None and call.pid not in self._others:
                self._pid = call.pid
                self._machine.photograph_at(Service.CLOSE, call.pid)  # it ends by closing its file
            if call.pid == self._pid and self.ended is None:
                self._note(call)
        if self._pid is not None and self.ended is None:
            self._process = self._kernel.process(self._pid)
            if self._process is None:
                self.ended, self._machine.watched = self._machine.now, None
                if last := self._previous:
                    self.busy_at_end = last.busy + self.ended - last.time
            else:
                self._look_into(self._process)

    def _note(self, call: Call) -> None:
        previous, self._previous = self._previous, call
        self._nested = [*(outer for outer in self._nested if outer.sp > call.sp), call]
        match call.service:
            case Service.OPEN if self._interpreter is None and call.at_bx.startswith(b"CON:"):
                self._interpreter = call.cs
            case Service.ALERT if call.cs == self._interpreter:
                self._alert = call
            case Service.ALERT if previous and previous.service is Service.ERROR_TEXT:
                said = ": ".join(filter(None, map(text_at, (call.at_dx, call.at_bx))))
                code = (previous.al ^ 0x80) - 0x80
                self.error = ProgramError(f"{said} ({code})", code, self.printed)
            case Service.DO_IO if self._console is None and call.cs == self._interpreter:
                self._console = call.bx
            case Service.DO_IO if call.bx == self._console:
                self._note_console(call)
            case Service.START_IO | Service.START_IO_QUIETLY if call.bx == self._console:
                self._read = call if call.al in _READS else self._read

    def _note_console(self, call: Call) -> None:
        if call.al == _PRINT:
            self._note_print(call)
        elif call.al in _POLLS:
            self._polls = [*self._polls[:1], *self._polls[1:][-1:], call.time]
        elif call.al in _READS:
            self._polls = []
            self._line_is_ended &= call.al != _EDIT

    def _note_print(self, call: Call) -> None:
        """PRINT puts off its line end until there is more to print, so we go by the QCode at SI."""
        text = call.at_cx[: int.from_bytes(call.at_dx[:2], "little")]
        this_opcode, next_opcode = call.around_si.to_bytes(2, "little")
        if text == _ASK_AGAIN and this_opcode in _NUMERIC_INPUTS:
            self._printed += b"\n?"
        elif text == _LINE_END:
            self._printed += b"" if self._line_is_ended else b"\n"
            self._line_is_ended = this_opcode == Op.PRINT_LINE
        else:
            self._printed += text
            self._line_is_ended = next_opcode == Op.PRINT_LINE
        self._printed += b"\n" if self._line_is_ended else b""

    def _look_into(self, process: Process) -> None:
        if self._machine.is_idle:  # else its memory may be on the move
            self.largest_size = max(self.largest_size, process.size)
        if self._beacon_offset is None:
            self._beacon_offset = self._kernel.find(process, _SIGNATURE)
        if self._beacon_offset is not None:
            address = process.address + self._beacon_offset
            self._machine.watched = address + _COUNTER
            signature, *words = _BEACON.unpack(self._kernel.peek(address, _BEACON.size))
            if signature == _SIGNATURE:
                if self._beacon is None or self._beacon.counter != words[0]:
                    self._bumped = self._machine.now
                self._beacon = Beacon(*words)

    def grant(self, tenths: int) -> None:
        """Let the timer of an app in lockstep run on."""
        self._machine.settle()
        assert self._process and self._beacon_offset is not None
        self._kernel.poke_word(self._process.address + self._beacon_offset + _CREDIT, tenths)
        self._machine.step()

    def forget_polls(self) -> None:
        self._polls, self._asked = [], self._machine.now

    def current_wait(self) -> Wait | None:
        """The wait that the program has come to, or None while it is busy."""
        if self.ended is not None:
            return Wait(Status.ENDED, self.ended)
        if self._process is None:
            return None
        if self._is_native:
            patience = _NATIVE_IDLE if self._machine.is_idle else _NATIVE_BUSY
            is_due = self._machine.now >= self._asked + patience
            return Wait(Status.KEY, self._machine.now, needs_key=True) if is_due else None
        if self._machine.is_idle and (wait := self._blocked_wait(self._process)):
            if self._beacon and self._beacon.kind == _AT_OWN_WAIT:
                return Wait(wait.status, self._bumped, needs_key=self._beacon.timer_left == 0)
            return wait
        if self._beacon is None:
            is_polling = len(self._polls) > 2 and self._polls[-1] - self._polls[0] >= _POLLING
            return Wait(Status.KEY, self._polls[0]) if is_polling else None
        # In lockstep, an app polls. A key that came while it slept may show only at the second try.
        found_nothing = sum(time > self._bumped for time in self._polls) >= 2
        is_waiting = self._beacon.kind == _AT_OWN_WAIT and self._beacon.credit == 0
        if is_waiting and found_nothing and self._machine.is_idle and self._beacon.timer_left > 0:
            return Wait(Status.KEY, self._bumped, takes_credit=True)
        return None

    def _blocked_wait(self, process: Process) -> Wait | None:
        for call in self._nested:
            if not self._kernel.is_blocked_in(process, call):
                continue
            if self._awaits_key(process, call):
                return Wait(Status.KEY, call.time, needs_key=call.service is Service.DO_IO)
            in_dialog = call.service is Service.AWAIT_SIGNAL and call.cs != self._interpreter
            in_alert = self._alert and (call.cs, call.di) == (self._alert.cs, self._alert.di)
            if in_dialog or (in_alert and call.service is Service.AWAIT_STATUS):
                return Wait(Status.SYSTEM, call.time, needs_key=True)
        return None

    def _awaits_key(self, process: Process, call: Call) -> bool:
        if call.service is Service.DO_IO:
            return call.bx == self._console and call.al in _READS
        if self._read is None or call.cs != self._interpreter:
            return False
        awaits_read = call.service is Service.AWAIT_SIGNAL or (
            call.service is Service.AWAIT_STATUS and call.di == self._read.di
        )
        return awaits_read and self._kernel.words(process.address + self._read.di, 1) == (
            Error.PENDING,
        )

    def panic(self) -> ProgramError | None:
        """What the window server says of a program that EPOC had to stop."""
        server = self._kernel.process(epoc.WINDOW_SERVER)
        assert server
        said = re.search(rb"Exit number \d+", self._kernel.peek(server.address, server.size))
        return said and ProgramError(f"Process exited: {said[0].decode()}", None, self.printed)
