"""Turns what was played into a key script."""

import math
import textwrap
from itertools import groupby

from s3a.device.input.keys import KeyPress
from s3a.keyscript import HEADER, MAX_SECONDS, MAX_STEPS, Press, Step, Wait


class Recorder:
    def __init__(self) -> None:
        self._steps: list[Step] = []
        self._waited = 0.0

    @property
    def steps(self) -> list[Step]:
        """So far, with the wait that is going on."""
        ended = Recorder()
        ended._steps, ended._waited = [*self._steps], self._waited
        ended._end_wait()
        return ended._steps

    def wait(self, seconds: float) -> None:
        self._waited += seconds

    def press(self, key: KeyPress) -> None:
        self._end_wait()
        self._steps.append(Press(key))

    def _end_wait(self) -> None:
        # Rounded down, since a moment too much would take a replay past the wait.
        seconds, self._waited = math.floor(self._waited * 1000 + 1e-3) / 1000, 0
        while seconds > 0:
            self._steps.append(Wait(min(seconds, MAX_SECONDS)))
            seconds -= MAX_SECONDS

    def script(self, machine: str, seed: int | None) -> bytes:
        self._end_wait()
        lines = [HEADER, f"# Played with --machine {machine}"]
        if len(self._steps) > MAX_STEPS:
            lines.append(f"# Only the first {MAX_STEPS:,} steps fit a script")
        if seed is not None:
            lines.append(f"seed={seed}")
        runs = ((step, len(list(same))) for step, same in groupby(self._steps[:MAX_STEPS]))
        words = (f"{step}*{count}" if count > 1 else str(step) for step, count in runs)
        lines += textwrap.wrap(" ".join(words), 100, break_on_hyphens=False)
        return "".join(f"{line}\n" for line in lines).encode()
