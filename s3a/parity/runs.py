"""What one back end did with one case."""

import hashlib
import os
import zlib
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from operator import call
from threading import Event

from PIL import Image

from s3a.backends.base import Emulator, ProgramError, Status, TimeLimit, perform
from s3a.backends.control import read_log
from s3a.backends.errors import with_source_line
from s3a.backends.scripts.piped import read_on
from s3a.backends.start import Setup, start
from s3a.backends.target import Target
from s3a.build.manifest import Scene
from s3a.formats.shades import shaded_image
from s3a.keyscript import Close
from s3a.parity.cases import options_of

GAMES_A_LIMIT = 4  # a batch never waits for a key, so its time limit grows with its games


@dataclass(frozen=True)
class Frame:
    """The screen at a wait. A recording keeps its digest, and not its picture."""

    status: Status
    digest: str
    size: tuple[int, int] = (0, 0)
    packed: bytes = b""  # a run keeps thousands, and looks at one only if it differs
    has_stand_ins: bool = False
    status_width: int = 0

    @classmethod
    def of(cls, emulator: Emulator) -> "Frame":
        blank = cls(emulator.status, "", has_stand_ins=emulator.shows_stand_ins)
        return blank._showing(emulator.frame(), emulator.status_width)

    def _showing(self, picture: Image.Image, status_width: int) -> "Frame":
        pixels = picture.tobytes()
        digest, packed = hashlib.sha256(pixels).hexdigest()[:16], zlib.compress(pixels, 1)
        size = picture.size
        return replace(self, digest=digest, size=size, packed=packed, status_width=status_width)

    def without_status_window(self, width: int) -> "Frame":
        """On the ROM, its clock and the lamps of its disks change with the time that work takes."""
        if not (width and (picture := self.picture)):
            return self
        picture.paste(0, (picture.width - width, 0, *picture.size))
        return self._showing(picture, width)

    @property
    def picture(self) -> Image.Image | None:
        return shaded_image(self.size, zlib.decompress(self.packed)) if self.packed else None


@dataclass
class Run:
    on: str
    events: list[str] = field(default_factory=list)
    frames: list[Frame] = field(default_factory=list)  # at the start, and after each step
    failure: ProgramError | TimeLimit | None = None

    def blank_status_window(self, guide: "Run") -> None:
        """Where the guide, which ran the same keys, shows one."""
        for at, frame in enumerate(guide.frames[: len(self.frames)]):
            self.frames[at] = self.frames[at].without_status_window(frame.status_width)


def is_trial(target: Target, case: Scene) -> bool:
    """An app's run with keys, whose frames can be compared without a log."""
    return target.is_app and not case.games


def run_cases(target: Target, setup: Setup, cases: Sequence[Scene]) -> Generator[Run, None, None]:
    """In order, each trial followed by its run without tracing.

    MAME runs them side by side, and stops at once when no more are wanted.
    """
    stop = Event()
    jobs = [
        partial(run_case, target, replace(setup, stop=stop, traced=traced), case)
        for case in cases
        for traced in ((True, False) if is_trial(target, case) else (True,))
    ]
    if setup.on != "mame":
        yield from map(call, jobs)
        return
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        try:
            yield from pool.map(call, jobs)
        finally:
            stop.set()


def run_case(target: Target, setup: Setup, case: Scene) -> Run:
    run = Run(setup.on if setup.traced else f"{setup.on} without tracing")
    setup = replace(setup, options=options_of(case) if target.is_app else None, files=case.files)
    setup = replace(setup, timeout=setup.timeout * max(case.games / GAMES_A_LIMIT, 1))
    try:
        with start(target, setup) as emulator:
            run.frames.append(Frame.of(emulator))
            run.frames.extend(Frame.of(emulator) for _ in perform(emulator, case.steps))
            _finish(target, emulator)
            if target.is_app:
                run.events = read_log(emulator.files(), target.name)
            else:
                run.events = _output(emulator, target)
    except ProgramError as failure:
        run.failure = with_source_line(failure, target, setup, case.steps, partial(_finish, target))
        if not target.is_app:  # its files do not count, as the ROM may lose their ends
            run.events = [*_print_events(failure.printed), f"error: {failure.code}"]
    except TimeLimit as failure:
        run.failure = failure
    return run


def _finish(target: Target, emulator: Emulator) -> None:
    """An app writes its end marker as it ends."""
    if target.is_script:
        read_on(emulator, target.name)
    if target.is_app and emulator.status is Status.KEY:
        list(perform(emulator, [Close()]))


def _print_events(printed: str) -> list[str]:
    return [f"PRINT: {line}" for line in printed.splitlines()]


def _output(emulator: Emulator, target: Target) -> list[str]:
    """The events of a program that has no trace mode: what it printed and what it wrote."""
    events, program = _print_events(emulator.printed), target.program
    for path, data in sorted(emulator.files().items()):
        if data not in (program.files.get(path), program.loose.get(path.rpartition("/")[2])):
            events += [f"{path}: {line.decode('cp850')!r}" for line in data.splitlines(True)]
    return events
