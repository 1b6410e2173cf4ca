"""A window that starts its program again whenever one of its files is saved."""

import math
import secrets
import sys
import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

from opl_export.problems import Problem
from s3a.backends.start import Setup
from s3a.backends.target import Target
from s3a.build.foreign import split_choice
from s3a.build.watching import Watcher, forget_bundled
from s3a.device.machine import Machine
from s3a.device.storage.drives import Drives
from s3a.keyscript import SEEDS, Step
from s3a.window.desktop import Desktop
from s3a.window.live import LiveRun
from s3a.window.play import Play
from s3a.window.switches import Switches

_LOOK = 0.2  # seconds between looks at the files


class WatchingDesktop(Desktop):
    """With `replays`, each start has the same seed, a clean disk, and the keys pressed so far."""

    def __init__(
        self,
        program: str,
        encoding: str,
        setup: Setup,
        seed: int | None,
        replays: bool,
        scale: int | None,
        switches: Switches,
    ) -> None:
        self._load, given = partial(Target, program, encoding), split_choice(program)[0]
        if not given.exists():  # one of our games, or a wrong name that no save would mend
            target = self._load()
            given = target.app.folder if target.is_app else Path(target.program.entry)
        idle = LiveRun(Machine(setup.model, Drives({})), lambda _: None, is_application=False)
        super().__init__(idle, given.resolve().stem, scale, switches)
        self._setup, self._watcher = setup, Watcher(given)
        self._seed = secrets.randbelow(SEEDS) if replays and seed is None else seed
        self._steps: Sequence[Step] | None = () if replays else None
        self._builder = ThreadPoolExecutor(1)
        self._next_look = 0.0
        self.play: Play | None = None
        self._building: Future[Play] | None = self._builder.submit(self._build)
        self.tell("Starting", math.inf)

    def _build(self) -> Play:
        forget_bundled()
        target = self._load()
        try:
            return Play(
                target, self._setup, self._seed if target.is_app else None, None, self._steps
            )
        finally:
            self._watcher.follow(target.app if target.is_app else None)

    def loop(self) -> None:
        try:
            super().loop()
        finally:
            self._finish()

    def tick(self) -> bool:
        if self._building and self._building.done():
            self._begin(self._building)
        elif not (self._building or self._run.is_closing) and time.monotonic() > self._next_look:
            self._next_look = time.monotonic() + _LOOK
            if changed := self._watcher.changed(widely=bool(self.notice)):
                self._restart(changed)
        return super().tick()

    def _restart(self, changed: Path) -> None:
        self._run.stop()
        self._finish()
        self.notice, self._building = "", self._builder.submit(self._build)
        self.tell(f"{changed.name} has changed: starting again", math.inf)

    def _begin(self, built: Future[Play]) -> None:
        self._building = None
        try:
            self.play = built.result()
        except (Problem, OSError) as refusal:
            self._report(refusal)
        else:
            self.tell("")
            self.take(self.play.run)

    def _finish(self) -> None:
        """Keep the saves or the keys of the play that has ended."""
        if self.play:
            self._steps = None if self._steps is None else self.play.run.history
            with suppress(Problem):  # a fault has been shown
                self.play.finish()
        self.play = None

    def _is_done(self) -> bool:
        if self._run.is_closing:
            return True
        if self.play and self._run.failure and not self.notice:
            self._report(self._run.failure)
        elif self.play and not self.notice:
            self.tell("The program has ended. Save a file to start it again", math.inf)
        return False

    def _report(self, problem: Exception) -> None:
        print(problem, file=sys.stderr)
        self.notice = str(problem).replace(str(self._watcher.folder / "_")[:-1], "")
        self.tell("Save a file to start again", math.inf)
