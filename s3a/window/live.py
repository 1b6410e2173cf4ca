"""A program on the simulated device at the pace of the wall clock, in a thread of its own."""

import math
import queue
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from enum import Enum, auto

from opl_export.portable.keys import Key
from s3a.backends.local import Halt, Runner, halt
from s3a.device.input.events import Event, key_event
from s3a.device.input.keys import KeyPress
from s3a.device.machine import POLL_SECONDS, Machine
from s3a.keyscript import Press, Step, Wait
from s3a.qcode.timing.meter import Meter
from s3a.window.pace import Pace
from s3a.window.recorder import Recorder

_TENTH = 0.1  # time passes in these while a timer runs, as in a replay on the ROM
_INSTANT = 1e-6
_TIMED_POLL = 1e-5  # next to nothing, where the meter has a poll's true cost
_FRAME = 1 / 70  # the least time between two pictures of a program that never rests long
_BUSY = 0.25  # after so long without a rest, we show the drawing as it goes
_MOST_LAG = 0.25  # a program that is further behind does not try to catch up
_PATIENCE = 5  # for an application to close
_MOST_ESCAPES = 20
_ESC = KeyPress("Esc")


class _Closing(Enum):
    """What comes next, in the order of the System screen."""

    BACKGROUND = auto()
    COMMAND = auto()
    FOREGROUND = auto()
    HALT = auto()


class LiveRun:
    """The public methods are for the window's thread.

    With a `recorder`, the machine gets keys only where a key script could give them, and keeps
    the date of a replay. `pauses_eat_keys` says that the program uses `psion.pause`.
    With the runner's `meter`, work takes the time that it would on the machine.
    The presses and waits of `replay`, which needs a recorder, come first and take no real time.
    """

    def __init__(
        self,
        machine: Machine,
        runner: Runner,
        *,
        is_application: bool,
        pauses_eat_keys: bool = False,
        recorder: Recorder | None = None,
        save: Callable[[], None] = lambda: None,
        meter: Meter | None = None,
        replay: Sequence[Step] = (),
    ) -> None:
        self._replay, self.is_replaying = deque(replay), bool(replay)
        self.machine, self.is_application = machine, is_application
        self.failure: Exception | None = None
        self._pauses_eat_keys, self._recorder, self._save = pauses_eat_keys, recorder, save
        self._picture = self._glimpse = machine.frame().tobytes()
        self._keys: deque[KeyPress] = deque()
        self._bell: queue.SimpleQueue[None] = queue.SimpleQueue()
        self._meter, self._pace = meter, Pace()
        self._speed, self._is_fast = 1.0, False
        self._pictured = 0.0  # in real time
        self._busy_since = math.inf
        self._last_wait: float | None = None  # on the machine's clock; None after a key
        self._hurried = self._has_asked = self._halting = False
        self._closing: _Closing | None = None
        self._give_up = math.inf
        self._escapes = 0
        machine.on_wait, machine.on_sleep = self._on_wait, self._on_sleep
        if meter:
            meter.on_work = self._on_work
        self.set_speed(1, is_fast=False)
        self._thread = threading.Thread(target=self._main, args=(runner,), daemon=True)

    def start(self) -> None:
        self._busy_since = time.monotonic()
        self._pace.set(self.machine.clock.elapsed)
        self._set_date()
        self._thread.start()

    @property
    def is_over(self) -> bool:
        return not self._thread.is_alive() or time.monotonic() > self._give_up

    @property
    def is_closing(self) -> bool:
        return self._closing is not None

    @property
    def history(self) -> list[Step]:
        """What was played, and what a fault has left of the replay."""
        return [*(self._recorder.steps if self._recorder else ()), *self._replay]

    def picture(self) -> bytes:
        """One shade for each pixel."""
        if time.monotonic() - self._busy_since > _BUSY:
            with suppress(Exception):  # the program changes its windows under us; next time, then
                self._glimpse = self.machine.frame().tobytes()
            return self._glimpse  # kept apart, lest it replace a picture that came meanwhile
        self._glimpse = self._picture
        return self._picture

    def set_speed(self, speed: float, is_fast: bool) -> None:
        """All time passes `speed` times as quickly, so 0 pauses. If fast, work takes none."""
        work_is_on_the_clock = self._meter and not (is_fast or self._recorder)
        self.machine.poll_seconds = _TIMED_POLL if work_is_on_the_clock else POLL_SECONDS
        if (speed, is_fast) != (self._speed, self._is_fast):
            self._speed, self._is_fast = speed, is_fast
            self._bell.put(None)

    def press(self, key: KeyPress, is_repeat: bool = False) -> None:
        """Repeats never pile up, so that what a held key does ends as it comes up."""
        if self._speed and not (is_repeat and (self._keys or self.machine.events.peek())):
            self._keys.append(key)
            self._bell.put(None)

    def hold(self, key: KeyPress | None) -> None:
        """Say which key is down, for a program that scans the keyboard."""
        if not self._recorder:
            self.machine.events.down = key

    def ask_to_close(self) -> None:
        """The first time, an application may save. Anything else just ends."""
        may_save = self.is_application and not self._has_asked
        self._has_asked = True
        self.hold(None)
        self._give_up = time.monotonic() + _PATIENCE * may_save
        self._closing = _Closing.BACKGROUND if may_save else _Closing.HALT
        self._bell.put(None)

    def stop(self) -> None:
        self._halting = True
        self._bell.put(None)
        halt(self._thread)

    def _main(self, runner: Runner) -> None:
        with suppress(Halt):
            try:
                runner(self.machine)
            except Exception as error:
                self.failure = error
            self._picture, self._busy_since = self.machine.frame().tobytes(), math.inf

    def _on_work(self, seconds: float) -> None:
        if self.is_replaying:
            return
        if self._is_fast or not seconds:
            if self._speed:
                return
        elif self._recorder:  # the clock of a replay knows nothing of work
            self._pace.hold_back(seconds)
        else:
            self.machine.sleep(seconds)
            return
        while not (self._hurried or self._closing) and self._rest(self.machine.clock.elapsed):
            pass

    def _on_sleep(self, seconds: float) -> None:
        """The clock has gone ahead: let real time catch up with it."""
        while not (self._hurried or self._closing or self.is_replaying):
            if not self._recorder:
                while self._keys:
                    self._give(self._keys.popleft())
            elif self._keys and self._pauses_eat_keys:
                self._hurry()
                return
            if not self._rest(self.machine.clock.elapsed):
                return

    def _hurry(self) -> None:
        """Stand in for `psion.pause`, which ends at a key and hands on only a command."""
        self._hurried = True
        code = key_event(self._keys[0], self.machine.model).code
        if code != Key.ESC and code < Key.MENU:
            self._keys.popleft()

    def _on_wait(self, timeout: float | None, system: bool) -> None:
        clock = self.machine.clock
        polls = timeout is not None and timeout <= POLL_SECONDS + _INSTANT
        if self._meter and not polls:  # a dialog works between its keys, in one statement
            before = clock.elapsed
            self._meter.on_period(self._meter.site)
            if clock.elapsed != before:
                return  # a key may have come, or a timer ended
        if self._last_wait is None:
            self._save()
        elif polls and self._recorder:  # as in a replay, the time between polls is waiting too
            self._note_wait(clock.elapsed - self._last_wait)
        if self.is_replaying and not self._closing and self._replay_step(timeout):
            return
        if self._hurried:
            self._hurried = False
            self._pace.set(clock.elapsed)
        while not (self._closing or self._keys):
            if self._pass_time(timeout):
                self._last_wait = clock.elapsed
                return
        self._last_wait = clock.elapsed
        if self._closing:
            self._go_on_closing(system)
        else:
            self._give(self._keys.popleft())

    def _note_wait(self, seconds: float) -> None:
        if self._recorder:
            self._recorder.wait(seconds)
        if self._replay and isinstance(step := self._replay[0], Wait):
            self._replay[0] = Wait(max(step.seconds - seconds, 0))

    def _replay_step(self, timeout: float | None) -> bool:
        """False when there are no more."""
        while self._replay:
            step = self._replay[0]
            if isinstance(step, Wait) and step.seconds > _INSTANT:
                seconds = min(step.seconds, step.seconds if timeout is None else timeout)
                self.machine.clock.advance(seconds)
                self._note_wait(seconds)
                self._last_wait = self.machine.clock.elapsed
                return True
            self._replay.popleft()
            if isinstance(step, Press):
                self._give(step.key)
                return True
        self.is_replaying, self._hurried = False, True
        return False

    def _pass_time(self, timeout: float | None) -> bool:
        """Rest until the window rings, or (True) until some of a timer has run."""
        machine, clock = self.machine, self.machine.clock
        if timeout is None and not (clock.has_timers or machine.screen.moves):
            self._rest(math.inf)
            clock.advance(max(self._pace.now() - clock.elapsed, 0))
            self._set_date()
            return False
        step = _TENTH if timeout is None else min(timeout, _TENTH)
        if self._rest(clock.elapsed + step):
            return False
        clock.advance(step)
        self._set_date()
        self._note_wait(step)
        return True

    def _rest(self, until: float) -> bool:
        """Idle until the machine's clock should show `until`, or (True) the window rings."""
        if self._halting:
            raise Halt
        self._pace.go_on_at(self._speed)
        now, left = time.monotonic(), self._pace.real_seconds_until(until)
        if left < -_MOST_LAG:
            self._pace.set(until)
        due = now + left
        if max(due - now, now - self._pictured) >= _FRAME:
            self._picture, self._pictured = self.machine.frame().tobytes(), now
        self._busy_since = math.inf
        try:
            self._bell.get(timeout=None if due == math.inf else max(due - time.monotonic(), 0))
        except queue.Empty:
            return False
        finally:
            self._busy_since = time.monotonic()
        return True

    def _set_date(self) -> None:
        """It never goes back, so fast-forward leaves it ahead."""
        if not self._recorder:
            clock = self.machine.clock
            clock.start = max(clock.start, datetime.now() - timedelta(seconds=clock.elapsed))

    def _give(self, key: KeyPress) -> None:
        self.machine.events.press(key)
        self._last_wait = None
        if self._recorder:
            self._recorder.press(key)

    def _go_on_closing(self, in_dialog: bool) -> None:
        events = self.machine.events
        match self._closing:
            case _Closing.BACKGROUND | _Closing.COMMAND if in_dialog:
                self._escapes += 1  # a dialog locks an application against the request
                if self._escapes > _MOST_ESCAPES:
                    raise Halt
                self._give(_ESC)
            case _Closing.BACKGROUND:
                events.post(Event(Key.BACKGROUND))
                self._closing = _Closing.COMMAND
            case _Closing.COMMAND:
                events.send_command()
                self._closing = _Closing.FOREGROUND
            case _Closing.FOREGROUND:
                events.post(Event(Key.FOREGROUND))
                self._closing = _Closing.HALT
                if in_dialog:  # it has a question for the player
                    self._closing, self._give_up = None, math.inf
            case _:
                raise Halt
