"""Asynchronous requests. Each ends by setting its status word and giving one signal."""

from collections.abc import Callable
from typing import NamedTuple

from opl_export.language.errors import Error
from s3a.device.clock import Timer
from s3a.device.input.events import Event
from s3a.device.machine import Machine
from s3a.qcode.errors import FatalError
from s3a.qcode.memory import Memory

_INSTANT = 1e-6


class _Reader(NamedTuple):
    status: int
    deliver: Callable[[Event], None]
    keys_only: bool


class Requests:
    """One that ends after some time is known by its Timer, as two may share a status word."""

    def __init__(self, machine: Machine, memory: Memory) -> None:
        self._machine, self._memory = machine, memory
        self._timers: dict[Timer, int] = {}  # with their status words
        self._of_sounds: set[int] = set()  # the status words that sounds have had
        self._reader: _Reader | None = None
        self._read_is_new = False
        self._idle_polls = 0
        self.signals = 0

    def begin(self, status: int) -> None:
        self._memory.set_words(status, Error.PENDING)

    def complete(self, status: int, result: int = 0) -> None:
        self._memory.set_words(status, result)
        self.signals += 1

    def complete_after(self, seconds: float, status: int, is_sound: bool = False) -> Timer:
        self.begin(status)
        timer: Timer = self._machine.clock.after(seconds, lambda: self._end(timer, 0))
        self._timers[timer] = status
        if is_sound:
            self._of_sounds.add(status)
        return timer

    def pending(self, *, sounds: bool) -> list[Timer]:
        """A timer with a sound's status word is a rest in the music, and counts as a sound."""
        return [each for each, word in self._timers.items() if (word in self._of_sounds) == sounds]

    def is_pending(self, timer: Timer | None) -> bool:
        return timer in self._timers

    def cancel(self, timer: Timer | None) -> None:
        if timer in self._timers:
            self._end(timer, Error.CANCELLED)

    def _end(self, timer: Timer, result: int) -> None:
        timer.cancel()
        self.complete(self._timers.pop(timer), result)

    def read_event(self, status: int, deliver: Callable[[Event], None], keys_only: bool) -> None:
        if self._reader:
            raise FatalError("the keyboard is already being read, and a second read would crash")
        self.begin(status)
        self._reader, self._read_is_new = _Reader(status, deliver, keys_only), True
        self._deliver()

    def cancel_read(self) -> None:
        self._deliver()
        if self._reader:
            self.complete(self._reader.status, Error.CANCELLED)
            self._reader = None

    def wait(self) -> None:
        """IOWAIT."""
        self._deliver()
        while not self.signals:
            timer = min(self._timers, key=lambda each: each.due, default=None)
            if timer is None and self._reader is None:
                raise FatalError("it waits for a request to end, but has made none")
            clock = self._machine.clock
            self._pass(None if timer is None else timer.due - clock.elapsed)
            if timer in self._timers and timer.due < clock.elapsed + _INSTANT:
                timer.action()
        self.signals -= 1

    def wait_for(self, status: int) -> int:
        """IOWAITSTAT. Gives the result."""
        others = 0
        self.wait()
        while self._memory.word(status) == Error.PENDING:
            self.wait()
            others += 1
        self.signals += others
        return self._memory.word(status)

    def poll(self) -> None:
        """Let a moment pass, for a program that watches a status word."""
        if self._read_is_new:  # it only lets the read that has just begun see what is queued
            self._read_is_new = False
        elif self._reader:
            self.look_for_event()
            self._deliver()
        elif self._timers:
            self._machine.sleep(self._machine.poll_seconds)

    def look_for_event(self, keys_only: bool = False) -> bool:
        """Whether an event is queued. One look, as in `WHILE KEY :ENDWH`, is not yet a wait."""
        machine = self._machine
        wait = machine.wait_for_key if keys_only else machine.wait
        if wait(0):
            return True
        self._idle_polls += 1
        if self._idle_polls > machine.idle_polls:
            return wait(machine.poll_seconds)
        machine.sleep(machine.poll_seconds)
        return wait(0)

    def note_input(self) -> None:
        self._idle_polls = 0

    def sleep(self, seconds: float) -> None:
        end = self._machine.clock.elapsed + seconds
        if self._reader:
            self._pass(seconds or self._machine.poll_seconds)
            seconds = end - self._machine.clock.elapsed
        self._machine.sleep(seconds)

    def _pass(self, seconds: float | None) -> None:
        """Let time pass, but no more of it than it takes for an awaited event to come."""
        if self._reader:
            self._machine.wait(seconds)
            self._deliver()
        else:
            self._machine.sleep(seconds or 0)

    def _deliver(self) -> None:
        while self._reader and (event := self._machine.events.take()):
            if event.is_key or not self._reader.keys_only:
                self._reader.deliver(event)
                self.complete(self._reader.status)
                self._reader = None
