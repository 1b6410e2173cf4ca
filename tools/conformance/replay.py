"""A run on the ROM with the time of each key and picture, and the same run on our emulator."""

import struct
from calendar import timegm
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from PIL import Image

from opl_export.problems import Problem
from s3a.backends.base import Emulator, Launch, ProgramError, Status
from s3a.backends.embedded import run_embedded
from s3a.backends.local import LocalEmulator, new_machine
from s3a.backends.mame import epoc
from s3a.backends.mame.emulator import MameEmulator
from s3a.device.clock import DEFAULT_START, TICK
from s3a.device.input.keys import KeyPress
from s3a.qcode.timing.meter import Meter

_POLL = 1e-5  # next to nothing, as the meter has a poll's true cost
_IDLE_POLLS = 2  # as in MAME, the third poll in vain can be a wait


@dataclass
class Stop:
    """The wait or the end that a program came to, from its start or from a key."""

    status: Status
    screen: Image.Image
    begun: float  # like `pictured`, in seconds on the machine's own clock
    pictured: float


@dataclass
class Run:
    stops: list[Stop] = field(default_factory=list)
    failure: str = ""
    failed_step: float = 0  # when the step began that came to no stop

    @property
    def steps(self) -> list[str]:
        return [*(stop.status.value for stop in self.stops), *filter(None, [self.failure])]

    def fill(self, stops: Iterable[Stop]) -> None:
        try:
            for stop in stops:
                self.stops.append(stop)
        except ProgramError as error:
            self.failure = f"error {error.code}" if error.code else str(error).splitlines()[0]
        except Problem as problem:
            self.failure = type(problem).__name__


class _Rom(MameEmulator):
    def clock(self) -> float:
        kernel = self._machine.kernel
        ticks_left, seconds = struct.unpack("<HI", kernel.peek(kernel.address + epoc.CLOCK, 6))
        return float(seconds + 1 - ticks_left * TICK - timegm(DEFAULT_START.timetuple()))

    def start_on_clock(self) -> float:
        return self.clock() - (self._machine.now - (self._monitor.started or 0))


def on_rom(launch: Launch, keys: Sequence[KeyPress]) -> Run:
    run = Run()

    def stops() -> Iterator[Stop]:
        with _Rom(launch, auto_off=True) as rom:
            yield Stop(rom.status, rom.frame(), rom.start_on_clock(), rom.clock())
            for key in _while_running(rom, keys):
                run.failed_step = begun = rom.clock()
                rom.press(key)
                yield Stop(rom.status, rom.frame(), begun, rom.clock())

    run.fill(stops())
    return run


def _while_running(emulator: Emulator, keys: Sequence[KeyPress]) -> Iterator[KeyPress]:
    return (key for key in keys if emulator.status is not Status.ENDED)


class _Follower(LocalEmulator):
    """Its work takes device time, so that its clock goes as the ROM's does."""

    def __init__(self, launch: Launch, start: float) -> None:
        machine, self._meter = new_machine(launch), Meter(launch.model)
        machine.clock.advance(start)
        machine.poll_seconds, self._meter.on_work = _POLL, machine.sleep
        machine.idle_polls = _IDLE_POLLS
        runner = partial(run_embedded, launch=launch, like_mame=True, meter=self._meter)
        super().__init__(machine, runner, launch.timeout)

    def wait_until(self, moment: float) -> None:
        """The work between polls takes time too, so a program that polls goes a poll at a time."""
        while self.status is not Status.ENDED and (left := moment - self.elapsed) > _POLL:
            self.wait(min(left, self._patience))

    def _on_wait(self, timeout: float | None, system: bool) -> None:
        self._patience = max(timeout or TICK, _POLL)
        if timeout is None or timeout > 2 * _POLL:  # a dialog works between keys, in one statement
            before = self.elapsed
            self._meter.on_period(self._meter.site)
            if self.elapsed != before:
                return  # a timer may have ended
        super()._on_wait(timeout, system)


def following(rom: Run, launch: Launch, keys: Sequence[KeyPress]) -> Run:
    """Each key and picture comes when it did on the ROM, or as soon after as the program waits."""
    begins = [*(stop.begun for stop in rom.stops), rom.failed_step]

    def picture(ours: _Follower, step: int, begun: float) -> Stop:
        if step < len(rom.stops):
            ours.wait_until(rom.stops[step].pictured)
        return Stop(ours.status, ours.frame(), begun, ours.elapsed)

    def stops() -> Iterator[Stop]:
        with _Follower(launch, begins[0]) as ours:
            yield picture(ours, 0, begins[0])
            for step, key in enumerate(_while_running(ours, keys), 1):
                ours.wait_until(begins[min(step, len(rom.stops))])
                begun = ours.elapsed
                ours.press(key)
                yield picture(ours, step, begun)

    run = Run()
    run.fill(stops())
    return run
