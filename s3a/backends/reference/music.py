"""Plays a tune round and round, by the machine's clock: the twin of tunes.opl.

Only the device holds the tune while it answers a key: here that takes no time.
"""

from collections.abc import Callable
from functools import cached_property

from s3a.backends.reference.app import ReferenceApp
from s3a.device.clock import Timer
from s3a.device.machine import Machine
from s3a.formats.tune import Tune

VOLUME = 3
BREATH = 0.8  # seconds of quiet before the tune goes on, so that it does not stutter between clips
PATIENCE = 60  # seconds of music with no key, after which it starts nothing new
LONGEST_PIP = 6  # ticks
PIP_ENDED = 0.2  # seconds


class Music:
    def __init__(self, machine: Machine) -> None:
        self._clock, self._speaker = machine.clock, machine.speaker
        self._has_voices = machine.model.has_codec
        self._tune: Tune | None = None
        self._next: Timer | None = None
        self._since = self._heard = 0.0
        self._played = self._note = self._owed = 0

    def play(self, tune: Tune | None) -> None:
        self.mute()
        self._tune = tune
        self._played = self._heard = self._note = 0
        self._after(0, self._go_on)

    def mute(self) -> None:
        """Keep quiet until `resume`."""
        if self._next:
            self._next.cancel()
            self._next = None
        if self._speaker.voices_open:
            self._speaker.close_voices()
            seconds = self._clock.elapsed - self._since
            self._played += round(seconds * self._speaker.tempo / 7.5)
            self._heard += seconds

    def resume(self) -> None:
        """Go on a little after whatever sounds now."""
        self.mute()
        self._heard += BREATH
        self._after(max(self._speaker.busy_until - self._clock.elapsed, 0) + BREATH, self._go_on)

    def notice_user(self) -> None:
        is_idle = self._heard >= PATIENCE
        self._heard = self._since - self._clock.elapsed if self._speaker.voices_open else 0
        if not self._next:
            self._after(0 if is_idle else BREATH, self._go_on)

    def make_way(self, beep: Callable[[], None]) -> None:
        """Sound an app's beep, as soon as the tune's own has ended."""

        def beep_and_resume() -> None:
            beep()
            self.resume()

        self.mute()
        if self._tune and not self._has_voices and self._speaker.busy:
            self._after(PIP_ENDED, beep_and_resume)
        else:
            beep_and_resume()

    def _after(self, seconds: float, action: Callable[[], None]) -> None:
        self._next = self._clock.after(seconds, action) if self._tune else None

    def _go_on(self) -> None:
        self._next = None
        if not self._tune or self._heard >= PATIENCE:
            return
        if not self._has_voices:
            self._pip(self._tune)
        elif self._speaker.busy:
            self.resume()
        else:
            self._start_voices(self._tune)

    def _start_voices(self, tune: Tune) -> None:
        speaker = self._speaker
        if not tune.after(self._played).seconds:
            self._played = 0
        speaker.open_voices()
        speaker.tempo, speaker.volume = tune.tempo, VOLUME
        first, second = tune.after(self._played).voices
        speaker.play_notes(1, first)
        self._after(speaker.play_notes(2, second)[1], self._repeat)
        self._since = self._clock.elapsed

    def _repeat(self) -> None:
        self.mute()
        self._played = 0
        self._go_on()

    def _pip(self, tune: Tune) -> None:
        """One note of the first voice, with the rest that follows it."""
        melody = tune.voices[0]
        self._note %= len(melody)
        hertz, eighths = melody[self._note]
        self._note += 1
        while self._note < len(melody) and not melody[self._note].hertz:
            eighths += melody[self._note].eighths
            self._note += 1
        tenths, self._owed = divmod(eighths * 75 + self._owed, tune.tempo)
        if hertz:
            self._speaker.beep(-max(1, min(LONGEST_PIP, 3 * tenths - 2)), 512_000 // hertz - 1)
        self._heard += tenths / 10
        self._after(tenths / 10, self._go_on)


class MusicalApp(ReferenceApp):
    """Shares the music between the sounds and the keys."""

    @cached_property
    def _music(self) -> Music:
        return Music(self._machine)
