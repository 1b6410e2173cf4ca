"""Runs whole programs both ways, turn by turn: the estimate, and the time in MAME."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from s3a.backends.base import Status, perform
from s3a.backends.mame.emulator import MameEmulator
from s3a.backends.start import launch_of
from s3a.backends.target import Target
from s3a.profiling.run import Plan, profile
from tools.timing.kept import kept


class Pair(NamedTuple):
    label: str
    estimate: float
    on_rom: float  # seconds in which the processor had work

    @property
    def error(self) -> float:
        return self.estimate / self.on_rom - 1


def compare(target: Target, plan: Plan, mame: Path | None) -> list[Pair]:
    launch = launch_of(target, replace(plan.setup, on="mame"))

    def measure() -> list[float]:
        totals: list[float] = []
        with MameEmulator(launch, mame, timed=True) as emulator:
            for _, steps in plan.turns:
                if list(perform(emulator, steps)) or not totals:
                    totals.append(emulator.busy)
            if emulator.may_go_on and len(laps) > len(totals):
                while emulator.status is not Status.ENDED:
                    emulator.wait(1)
                totals.append(emulator.busy)
        return totals

    laps = profile(target, plan._replace(setup=replace(plan.setup, like_mame=True)))[0].laps
    totals = kept(launch, plan.turns, mame, measure)
    times = [end - start for start, end in zip([0, *totals], totals, strict=False)]
    return [Pair(lap.label, lap.seconds, time) for lap, time in zip(laps, times, strict=True)]


def whole(name: str, pairs: list[Pair]) -> Pair:
    return Pair(name, sum(p.estimate for p in pairs), sum(p.on_rom for p in pairs))
