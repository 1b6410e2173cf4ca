"""What the machine's clock should show, by the wall clock."""

import math
import time


class Pace:
    def __init__(self) -> None:
        self._speed = 1.0
        self.set(0)

    def now(self) -> float:
        return self._shown + (time.monotonic() - self._since) * self._speed

    def set(self, seconds: float) -> None:
        self._shown, self._since = seconds, time.monotonic()

    def hold_back(self, seconds: float) -> None:
        self._shown -= seconds

    def go_on_at(self, speed: float) -> None:
        """0 stands still."""
        if speed != self._speed:
            self.set(self.now())
            self._speed = speed

    def real_seconds_until(self, seconds: float) -> float:
        return (seconds - self.now()) / self._speed if self._speed else math.inf
