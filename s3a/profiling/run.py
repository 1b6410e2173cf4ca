"""Runs a program with a ledger, and notes the time of each thing that it is given."""

import io
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, TextIO

from PIL import Image

from opl_export.portable.console import PIPED
from s3a.backends.base import Fault, ProgramError, Status, TimeLimit, perform
from s3a.backends.headless import let_finish
from s3a.backends.scripts.piped import Streams, run_piped
from s3a.backends.start import Setup, start
from s3a.backends.target import Target
from s3a.device.machine import Machine
from s3a.keyscript import Step
from s3a.profiling.census import Census
from s3a.profiling.ledger import Ledger
from s3a.profiling.sources import Sources
from s3a.profiling.summary import Lap, Profile, summarise
from s3a.qcode.process import Process
from s3a.qcode.stack import Stack


class Turn(NamedTuple):
    """The start, one step of a key script, or one answer to a script with the pages after it."""

    label: str
    steps: list[Step]


class Plan(NamedTuple):
    """A run with no log, since a person's has none."""

    setup: Setup
    turns: list[Turn]
    ending: str = ""  # if it is known beforehand
    fault: Fault | None = None  # likewise


class Outcome(NamedTuple):
    profile: Profile
    last_screen: Image.Image
    fault: Fault | None  # the profile is of the work up to it


class _Witness:
    """An `Inspector`. A script catches its own faults, to show them, so its run ends well."""

    traceback = ""
    fault: Fault | None = None

    def attach(self, process: Process) -> None:
        """There is no stepping."""

    def report(self, traceback: str) -> None:
        self.traceback = traceback

    def on_fault(self, stack: Stack, cause: str) -> None:
        self.fault = ProgramError(self.traceback + cause)


def plan_keys(setup: Setup, steps: Sequence[Step]) -> Plan:
    turns = [Turn("start", []), *(Turn(str(step), [step]) for step in steps)]
    return Plan(replace(setup, traced=False), turns)


def plan_answers(target: Target, setup: Setup, answers: TextIO) -> Plan:
    """Only its log tells when a script asks for a line, so a first run with one finds the keys.

    That run gets copies of the mounted folders.
    """
    setup, turns = replace(setup, options=setup.options or {"seed": 1}), [Turn("start", [])]

    def note(step: Step, answer: str | None) -> None:
        if answer is not None:
            turns.append(Turn(repr(answer.rstrip("\r\n")) if answer else "end of input", []))
        turns[-1].steps.append(step)

    errors, status, fault = io.StringIO(), None, None
    with TemporaryDirectory() as spare:
        copies = {
            letter: shutil.copytree(folder, Path(spare, letter), symlinks=True)
            for letter, folder in setup.mounts.items()
        }
        streams = Streams(answers, io.StringIO(), errors)
        try:
            status = run_piped(target, replace(setup, mounts=copies), streams, on_step=note)
        except Fault as met:
            fault = met
    last_error = errors.getvalue().rstrip().rpartition("\n")[2]
    ending = f"ended with status {status}: {last_error}".rstrip(": ") if status else "ended"
    setup = replace(setup, options={**(setup.options or {}), PIPED: 1}, traced=False)
    return Plan(setup, turns, "" if status is None else ending, fault)


def profile(target: Target, plan: Plan, in_opl: bool = False) -> Outcome:
    model, sources = plan.setup.model, Sources(target.program, in_opl)
    ledger, laps = (Census if target.is_script else Ledger)(model), list[Lap]()
    machines = list[Machine]()  # a fault at the start leaves no emulator to ask
    label, worked, waited = plan.turns[0].label, 0.0, 0.0
    witness = _Witness()
    setup = replace(plan.setup, meter=ledger, report=witness.report, inspector=witness)

    def end_lap() -> None:
        nonlocal worked, waited
        ledger.take_stock()
        elapsed = machines[0].clock.elapsed
        laps.append(Lap(label, ledger.seconds - worked, elapsed - waited))
        worked, waited = ledger.seconds, elapsed

    try:
        with start(target, setup, machines.append) as emulator:
            for turn in plan.turns:
                label = turn.label
                if list(perform(emulator, turn.steps)) or not laps:
                    end_lap()
            ending = "ended" if emulator.status is Status.ENDED else "waits for a key"
            result = summarise(sources, model, ledger, laps, plan.ending or ending)
            if emulator.may_go_on and not plan.ending:
                label = "the rest"
                let_finish(emulator)  # which counts only if it does finish
                if emulator.status is Status.ENDED:
                    end_lap()
                    result = summarise(sources, model, ledger, laps, "ended")
            return Outcome(result, emulator.frame(), plan.fault or witness.fault)
    except Fault as fault:
        if not (fault.screen and ledger.seconds):
            raise
        end_lap()
        ending = "was stopped" if isinstance(fault, TimeLimit) else "failed"
        result = summarise(sources, model, ledger, laps, ending)
        return Outcome(result, fault.screen, plan.fault or fault)
