"""Runs whole programs both ways, step by step: the estimate, and the time in MAME.

To strike a key in MAME takes longer than the program needs for it, and a sound plays on meanwhile.
So our machine stands idle just as long, and what the sound costs in that time is left out of both.
"""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from s3a.backends.base import Status, perform
from s3a.backends.local import LocalEmulator
from s3a.backends.mame.emulator import MameEmulator
from s3a.backends.start import launch_of, start
from s3a.backends.target import Target
from s3a.profiling.run import Plan
from s3a.qcode.timing.meter import Meter
from tools.timing.kept import kept


class Pair(NamedTuple):
    label: str
    estimate: float
    on_rom: float  # seconds in which the processor had work

    @property
    def error(self) -> float:
        return self.estimate / self.on_rom - 1


def compare(target: Target, plan: Plan, mame: Path | None) -> list[Pair]:
    """Up to the wait after the last step, or the program's end."""
    launch = launch_of(target, replace(plan.setup, on="mame"))
    steps = [step for turn in plan.turns for step in turn.steps]

    def measure() -> list[tuple[float, float]]:
        with MameEmulator(launch, mame, timed=True) as rom:
            first = rom.busy, rom.overrun
            return [first, *((rom.busy, rom.overrun) for _ in perform(rom, steps))]

    marks, meter = iter(kept(launch, steps, mame, measure)), Meter(plan.setup.model)
    pairs: list[Pair] = []
    in_overruns = 0.0
    with start(target, replace(plan.setup, like_mame=True, meter=meter)) as ours:
        assert isinstance(ours, LocalEmulator)

        def note(label: str) -> None:
            nonlocal in_overruns
            busy, overrun = next(marks)
            meter.on_period(meter.site)
            before = meter.seconds
            if ours.status is not Status.ENDED:
                ours.machine.sleep(overrun)
                meter.on_period(meter.site)
            in_overruns += meter.seconds - before
            _, estimated, measured = whole("", pairs)
            estimate, on_rom = meter.seconds - in_overruns, busy - in_overruns
            pairs.append(Pair(label, estimate - estimated, on_rom - measured))

        note("start")
        for step in perform(ours, steps):
            note(str(step))
    return pairs


def whole(name: str, pairs: list[Pair]) -> Pair:
    return Pair(name, sum(p.estimate for p in pairs), sum(p.on_rom for p in pairs))
