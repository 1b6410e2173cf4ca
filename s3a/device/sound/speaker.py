"""Sound, as timed events for a listener. Times are the clock's `elapsed`, in seconds."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from opl_export.problems import Problem
from s3a.device.clock import TICK, Clock
from s3a.device.models import Model
from s3a.device.storage.drives import LETTERS, Drives

if TYPE_CHECKING:
    from s3a.formats.wve import Sound

LONGEST_BEEP = 3840  # ticks


class Beep(NamedTuple):
    start: float
    seconds: float
    hertz: float


class Sample(NamedTuple):
    start: float
    seconds: float  # the sound, with its repeats, is cut or padded to this
    name: str
    sound: "Sound"
    volume: int  # 0 is the loudest, 5 the softest


class Notes(NamedTuple):
    start: float
    seconds: float
    voice: int  # 1 or 2
    notes: tuple[tuple[int, float], ...]  # hertz (0 is a rest) and seconds
    volume: int


class Silence(NamedTuple):
    """Whatever was playing stops."""

    start: float


SoundEvent = Beep | Sample | Notes | Silence


class Speaker:
    """`on_sound` hears each event as it starts. Nothing waits for its own sound to end."""

    def __init__(
        self, model: Model, clock: Clock, drives: Drives, sleep: Callable[[float], None]
    ) -> None:
        self._model, self._clock, self._drives, self._sleep = model, clock, drives, sleep
        self.on_sound: Callable[[SoundEvent], None] | None = None
        self.busy_until = 0.0
        self.voices_open = False
        self.last: Beep | Sample | Notes | None = None
        self.tempo, self.volume = 120, 2  # of SND:, in beats a minute and as for a sample
        self._waiting: dict[int, Sequence[tuple[int, int]]] = {}

    @property
    def busy(self) -> bool:
        return self._clock.elapsed < self.busy_until - 1e-9

    def beep(self, ticks: int, pitch: int) -> None:
        """BEEP. With negative `ticks` it gives up if the speaker is busy; otherwise it waits."""
        if self.voices_open or (ticks < 0 and self.busy):
            return
        self._sleep(self.busy_until - self._clock.elapsed)
        seconds = min(abs(ticks), LONGEST_BEEP) * TICK
        self._start(Beep(self._clock.elapsed, seconds, 512_000 / ((pitch & 0xFFFF) + 1)))

    def play(self, name: str, ticks: int = 0, volume: int = 0) -> float:
        """Start a WVE file, and say how many seconds it takes. "*DICE" searches ROM:: and \\WVE."""
        from s3a.formats.wve import RATE, read_wve

        if not self._model.has_codec:
            raise PsionError(Error.NOT_SUPPORTED)
        if self.voices_open or self.busy:
            raise PsionError(Error.IN_USE)
        if name.startswith("*"):
            places = (f"{letter}:\\WVE\\{name[1:]}.WVE" for letter in LETTERS)
            name = next(filter(self._drives.exists, (f"ROM::{name[1:]}.WVE", *places)), "")
            if not name:
                raise PsionError(Error.NO_SUCH_FILE)
        try:
            sound = read_wve(self._drives.read(name, ".WVE"))
        except Problem:
            raise PsionError(Error.WRONG_FILE_TYPE) from None
        seconds = (len(sound.samples) / RATE + sound.silence * TICK) * max(sound.repeats, 1)
        if ticks:
            seconds = min(seconds, ticks * TICK) if ticks > 0 else -ticks * TICK
        self._start(Sample(self._clock.elapsed, seconds, name, sound, volume))
        return seconds

    def cancel(self) -> None:
        """Stop the sample or the notes."""
        self._waiting.clear()
        if self.busy:
            self.busy_until = self._clock.elapsed
            if self.on_sound:
                self.on_sound(Silence(self.busy_until))

    def open_voices(self) -> None:
        """Open SND:."""
        if self.voices_open or (self.busy and isinstance(self.last, Sample)):
            raise PsionError(Error.IN_USE)
        self.voices_open = True

    def close_voices(self) -> None:
        if self.voices_open:
            self.cancel()
            self.voices_open = False

    def play_notes(self, voice: int, notes: Sequence[tuple[int, int]]) -> dict[int, float]:
        """Give voice 1 or 2 its notes, as hertz and eighths of a beat.

        Nothing sounds until both have theirs. Then the result says how many seconds each voice
        takes; before that it is empty.
        """
        if not self.voices_open:
            raise PsionError(Error.NOT_OPEN)
        if not self._model.has_codec:
            raise PsionError(Error.INVALID_REQUEST)
        if self.busy:
            raise PsionError(Error.IN_USE)
        self._waiting[voice] = notes
        if len(self._waiting) < 2:
            return {}
        lengths = {}
        for number, tune in sorted(self._waiting.items()):
            timed = tuple((hertz, eighths / 8 * 60 / self.tempo) for hertz, eighths in tune)
            lengths[number] = sum(seconds for _, seconds in timed)
            self._start(Notes(self._clock.elapsed, lengths[number], number, timed, self.volume))
        self._waiting.clear()
        return lengths

    def _start(self, event: Beep | Sample | Notes) -> None:
        self.last = event
        self.busy_until = max(self.busy_until, event.start + event.seconds)
        if self.on_sound:
            self.on_sound(event)
