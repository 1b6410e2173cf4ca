"""Finds the first place where two runs part."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from PIL import Image

from opl_export.portable.trial import END_MARKER
from s3a.backends.base import ProgramError, Status
from s3a.backends.gallery import contact_sheet
from s3a.keyscript import Step
from s3a.parity.runs import Frame, Run

_CONTEXT = 3
_DOING = {
    Status.KEY: "waits for a key",
    Status.SYSTEM: "shows a dialog or menu",
    Status.ENDED: "has ended",
}


@dataclass(frozen=True)
class Difference:
    cause: str
    picture: Image.Image | None = None


@dataclass(frozen=True)
class Comparison:
    """`screens` says which kinds of frame count. An app, unlike a file, must end its log."""

    expected: Run
    actual: Run
    steps: Sequence[Step]
    screens: frozenset[Status]
    is_app: bool

    @property
    def event_count(self) -> int:
        return len(self.expected.events) - self.is_app

    @property
    def frame_count(self) -> int:
        return sum(map(self._counts, self.expected.frames))

    def _counts(self, frame: Frame) -> bool:
        """Text in a system font can match where a dialog can."""
        return (Status.SYSTEM if frame.has_stand_ins else frame.status) in self.screens

    def difference(self) -> Difference | None:
        return self._failure() or self._events() or self._frames() or self._unfinished()

    def visible_difference(self) -> Difference | None:
        return self._failure() or self._frames()

    def _failure(self) -> Difference | None:
        failed = [run for run in (self.expected, self.actual) if run.failure]
        codes = [run.failure.code for run in failed if isinstance(run.failure, ProgramError)]
        if not self.is_app and len(codes) == 2 and codes[0] is not None and codes[0] == codes[1]:
            return None
        return Difference("\n".join(f"on {r.on}: {r.failure}" for r in failed)) if failed else None

    def _events(self) -> Difference | None:
        runs = self.expected, self.actual
        for index, pair in enumerate(zip_longest(*(run.events for run in runs))):
            if pair[0] != pair[1]:
                before = self.expected.events[max(index - _CONTEXT, 0) : index]
                rows = [("both", event) for event in before] + [
                    (run.on, "(no more events)" if event is None else event)
                    for run, event in zip(runs, pair, strict=True)
                ]
                lines = "".join(f"\n  {who:>9}: {event}" for who, event in rows)
                return Difference(f"event {index + 1} differs{lines}")
        return None

    def _frames(self) -> Difference | None:
        pairs = zip(self.expected.frames, self.actual.frames, strict=False)
        for index, (expected, actual) in enumerate(pairs):
            when = f"after step {index} ({self.steps[index - 1]})" if index else "at the start"
            if not _same_status(expected.status, actual.status, self.is_app):
                return Difference(
                    f"{when}, {self.expected.on} {_DOING[expected.status]} "
                    f"but {self.actual.on} {_DOING[actual.status]}",
                    self._panels(expected, actual),
                )
            if self._counts(expected) and self._counts(actual) and expected.digest != actual.digest:
                cause = f"the frame {when} differs{_pixels(expected, actual)}"
                return Difference(cause, self._panels(expected, actual))
        if (wanted := len(self.expected.frames)) != (given := len(self.actual.frames)):
            return Difference(f"{self.actual.on} has {given} frames, not {wanted}")
        return None

    def _unfinished(self) -> Difference | None:
        if not self.is_app:
            return None
        if self.expected.events[-1:] != [END_MARKER]:
            return Difference(
                "the log has no end marker: the keys must not stop in a dialog, "
                "and main must return on Key.CLOSE"
            )
        if (done := len(self.expected.frames) - 1) < len(self.steps):
            return Difference(f"the app ended before step {done + 1} ({self.steps[done]})")
        return None

    def _panels(self, expected: Frame, actual: Frame) -> Image.Image | None:
        if not (expected.picture and actual.picture):
            return expected.picture
        return difference_picture(
            {self.expected.on: expected.picture, self.actual.on: actual.picture}
        )


def _same_status(expected: Status, actual: Status, is_app: bool) -> bool:
    """Only an app tells MAME for certain whose screen it waits on."""
    return expected is actual or not (is_app or Status.ENDED in (expected, actual))


def differing_pixels(first: Image.Image, second: Image.Image) -> list[tuple[int, int]]:
    pairs = enumerate(zip(first.tobytes(), second.tobytes(), strict=True))
    return [(at % first.width, at // first.width) for at, (one, other) in pairs if one != other]


def difference_picture(two: dict[str, Image.Image]) -> Image.Image:
    """Both screens under their names, and a pale third in which what differs is red."""
    first, second = two.values()
    marked = Image.blend(first.convert("RGB"), Image.new("RGB", first.size, "white"), 0.75)
    for point in differing_pixels(first, second):
        marked.putpixel(point, (255, 0, 0))
    return contact_sheet(two | {"difference": marked})


def _pixels(expected: Frame, actual: Frame) -> str:
    if not (expected.picture and actual.picture):
        return ""
    points = differing_pixels(expected.picture, actual.picture)
    return f" in {len(points)} pixel{'s' * (len(points) > 1)}, first at {points[0]}"
