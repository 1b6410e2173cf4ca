"""Runs a program as `s3a run` does, with a ledger, and notes the time of each thing that it is given."""

import io
from collections.abc import Sequence
from dataclasses import replace
from typing import TextIO

from s3a.backends.base import Emulator, Status, perform
from s3a.backends.headless import let_finish
from s3a.backends.scripts.piped import Streams, run_piped
from s3a.backends.start import Setup, start
from s3a.backends.target import Target
from s3a.keyscript import Step
from s3a.profiling.ledger import Ledger
from s3a.profiling.summary import Lap, Profile, summarise


class _Laps(list[Lap]):
    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._seconds, self._waited = ledger, 0.0, 0.0

    def note(self, label: str, emulator: Emulator) -> None:
        seconds, waited = self._ledger.seconds, emulator.elapsed
        self.append(Lap(label, seconds - self._seconds, waited - self._waited))
        self._seconds, self._waited = seconds, waited


def profile(target: Target, setup: Setup, steps: Sequence[Step], answers: TextIO) -> Profile:
    ledger = Ledger(setup.model)
    setup, laps = replace(setup, meter=ledger), _Laps(ledger)

    def summary(ending: str) -> Profile:
        return summarise(target.program, setup.model, ledger, laps, ending)

    if target.is_script:
        streams = Streams(answers, io.StringIO(), errors := io.StringIO())
        status = run_piped(target, setup, streams, steps, on_idle=laps.note)
        last_error = errors.getvalue().rstrip().rpartition("\n")[2]
        failure = f"ended with status {status}: {last_error}".rstrip(": ")
        return summary("waits for a key" if status is None else failure if status else "ended")
    with start(target, replace(setup, traced=False)) as emulator:
        laps.note("start", emulator)
        for step in perform(emulator, steps):
            laps.note(str(step), emulator)
        if emulator.status is Status.ENDED:
            return summary("ended")
        waiting = summary("waits for a key")
        let_finish(emulator)  # which counts only if it does finish
        laps.note("the rest", emulator)
        return (
            waiting if emulator.may_go_on or emulator.status != Status.ENDED else summary("ended")
        )
