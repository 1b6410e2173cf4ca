"""One target on one machine: runs every case both ways, and stops at the first difference."""

import hashlib
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from opl_export.problems import Problem
from s3a.backends.base import Status
from s3a.backends.start import Setup
from s3a.backends.target import Target
from s3a.build.manifest import Scene
from s3a.keyscript import Step
from s3a.parity.cases import choose_cases
from s3a.parity.compare import Comparison, Difference
from s3a.parity.recordings import (
    Recording,
    case_key,
    needs_renewal,
    recording_path,
    stored_recording,
    write_recording,
)
from s3a.parity.report import Mismatch, mismatch, title_of
from s3a.parity.runs import Run, is_trial, run_case, run_cases

MAMES_FAULT = (
    "The only cause is MAME's multiplication of 16-bit integers, which is wrong for negative "
    "and overflowing products. Our emulator follows the real machine."
)
NEEDS_FONTS = "Screens in a system font need the ROM: give --roms, or call psion.trace"
NEW_BUILD = "The ROM has not seen this build: it ran on the embedded emulator"


@dataclass(frozen=True)
class Choice:
    """Which cases to run."""

    games: int | None = None
    seed: int | None = None
    only: tuple[str, ...] = ()
    steps: tuple[Step, ...] = ()


class Check:
    """Compares `setup.on` with the reference; for a file, which has none, with our emulator."""

    def __init__(
        self, target: Target, setup: Setup, choice: Choice, failures: Path, strict: bool = False
    ) -> None:
        if not target.is_app and setup.on != "mame":
            raise Problem(f"{target.given} has no Python reference: compare it with --on mame")
        self._target, self._setup, self._failures = target, setup, failures
        self._ours = replace(setup, on="reference" if target.is_app else "embedded")
        self._recording = Recording(target.program.digest, choice.games, choice.seed)
        if setup.on == "recorded":
            if choice.games is not None or choice.seed is not None:
                raise Problem("a recording has its own games and seed: leave out --games, --seed")
            self._recording = stored_recording(target, setup.model, strict)
            choice = replace(choice, games=self._recording.games, seed=self._recording.seed)
        self._is_new_build = self._recording.build != target.program.digest
        self._whole = not (choice.only or choice.steps)
        self.cases = choose_cases(target, **vars(choice))
        self.title = title_of(target, setup)
        self.games = self.events = self.frames = self.modules = 0

    def run(self) -> Generator[Scene, None, None]:
        """Yields each case that agrees."""
        with closing(self._their_runs()) as their_runs:
            for case in self.cases:
                theirs = next(their_runs)
                self._compare(case, theirs)
                if untraced := self._untraced_run(case, their_runs):
                    self._compare_untraced(case, theirs, untraced)
                yield case
        rom_saw_it = self._setup.on != "embedded" and not self._is_new_build
        if self._whole and self._target.is_app and rom_saw_it:
            self._compare_translations()
        if not (self.events or self.frames):
            advice = "" if Status.SYSTEM in self._screens() else f". {NEEDS_FONTS}"
            raise Mismatch(f"{self.title}: there was no event and no frame to compare{advice}")

    def summary(self) -> str:
        counts = {
            "games": self.games,
            "events": self.events,
            "frames": self.frames,
            "translated modules": self.modules,
        }
        listed = (f"{n:,} {what.removesuffix('s' * (n == 1))}" for what, n in counts.items() if n)
        caveat = f". {NEW_BUILD}" if self._is_new_build else ""
        return f"{self.title}: no difference in {', '.join(listed)}{caveat}"

    def record(self) -> Path:
        path = recording_path(self._target.app, self._setup.model)
        write_recording(path, self._recording)
        return path

    def _compare(self, case: Scene, theirs: Run) -> None:
        comparison = self._comparison(case, self._ours, theirs)
        difference = comparison.difference()
        if difference and not self._target.is_app:
            like_mame = self._comparison(case, replace(self._ours, like_mame=True), theirs)
            if not like_mame.difference():
                difference = replace(difference, cause=f"{difference.cause}\n{MAMES_FAULT}")
        if not difference and self._is_new_build:
            embedded = replace(self._setup, on="embedded")
            difference = self._comparison(case, embedded, theirs).difference()
        if not difference and case.games and not comparison.event_count:
            difference = Difference("the batch traced no event")
        if difference:
            raise mismatch(self._target, self._setup, case, difference, self._failures)
        self.games += case.games
        self.events += comparison.event_count
        self.frames += comparison.frame_count
        if self._setup.on == "mame":
            frames = [replace(frame, packed=b"") for frame in theirs.frames]
            self._recording.runs[case_key(case)] = replace(theirs, frames=frames)

    def _untraced_run(self, case: Scene, their_runs: Iterator[Run]) -> Run | None:
        """A build that the ROM recorded had this run then."""
        if not is_trial(self._target, case):
            return None
        if self._setup.on != "recorded":
            return next(their_runs)
        embedded = replace(self._setup, on="embedded", traced=False)
        return run_case(self._target, embedded, case) if self._is_new_build else None

    def _compare_untraced(self, case: Scene, traced: Run, untraced: Run) -> None:
        # A recording does not say where the status window was.
        untraced.blank_status_window(untraced if self._setup.on == "recorded" else traced)
        comparison = Comparison(traced, untraced, case.steps, self._screens(), is_app=True)
        if difference := comparison.visible_difference():
            difference = replace(difference, cause=f"without tracing, {difference.cause}")
            raise mismatch(self._target, self._setup, case, difference, self._failures)

    def _comparison(self, case: Scene, setup: Setup, theirs: Run) -> Comparison:
        ours = run_case(self._target, setup, case)
        if self._target.is_app:
            ours.blank_status_window(ours)
            theirs.blank_status_window(ours)
        return Comparison(ours, theirs, case.steps, self._screens(), self._target.is_app)

    def _screens(self) -> frozenset[Status]:
        """Dialogs can only match the ROM's when we draw them in its fonts."""
        screens = {Status.KEY} if self._target.is_app else {Status.KEY, Status.ENDED}
        if self._setup.on == "embedded" or self._setup.has_rom:
            screens.add(Status.SYSTEM)
        return frozenset(screens)

    def _their_runs(self) -> Generator[Run, None, None]:
        if self._setup.on == "recorded":
            return (self._recorded_run(case) for case in self.cases)
        return run_cases(self._target, self._setup, self.cases)

    def _compare_translations(self) -> None:
        program = self._target.program
        if self._setup.on == "mame":
            from s3a.parity.translation import rom_translations

            theirs = rom_translations(program, self._setup)
            self._recording.translations = {path: _digest(data) for path, data in theirs.items()}
        for path in program.editable_sources:
            if self._recording.translations.get(path) != _digest(program.files[path]):
                raise Mismatch(f"{self.title}: the ROM translates {path} to other bytes")
            self.modules += 1

    def _recorded_run(self, case: Scene) -> Run:
        if case_key(case) not in self._recording.runs:
            cause = f"the recording lacks {case.name} as it is now"
            raise needs_renewal(self._target, self._setup.model, cause)
        return self._recording.runs[case_key(case)]


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
