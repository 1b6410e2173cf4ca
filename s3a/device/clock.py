"""Virtual time: it passes only when told to."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

DEFAULT_START = datetime(1996, 6, 3, 9, 0)
EPOCH = datetime(1970, 1, 1)
_SPAN = timedelta(seconds=2**32)
TICK = 1 / 32  # the system's unit, in seconds


@dataclass(eq=False)
class Timer:
    due: float
    action: Callable[[], None]
    pending: list["Timer"]

    def cancel(self) -> None:
        if self in self.pending:
            self.pending.remove(self)


class Clock:
    def __init__(self, start: datetime = DEFAULT_START) -> None:
        self.start = start
        self.elapsed = 0.0  # seconds
        self._timers: list[Timer] = []

    def now(self) -> datetime:
        """The machine counts seconds in 32 bits, and so comes round in 2106."""
        return EPOCH + (self.start - EPOCH + timedelta(seconds=self.elapsed)) % _SPAN

    @property
    def has_timers(self) -> bool:
        return bool(self._timers)

    def after(self, seconds: float, action: Callable[[], None]) -> Timer:
        """Call `action` once the clock has gone on by `seconds`."""
        self._timers.append(Timer(self.elapsed + seconds, action, self._timers))
        return self._timers[-1]

    def advance(self, seconds: float) -> None:
        end = self.elapsed + seconds
        while self._timers and (first := min(self._timers, key=lambda t: t.due)).due <= end:
            first.cancel()
            self.elapsed = max(self.elapsed, first.due)
            first.action()
        self.elapsed = max(self.elapsed, end)
