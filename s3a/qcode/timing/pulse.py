"""What is seen to after each few milliseconds of work: sound's share, and the passing of time."""

import sys
from collections.abc import Mapping

from s3a.device.clock import Timer
from s3a.device.sound.speaker import Sample
from s3a.qcode.context import Context
from s3a.qcode.timing.meter import Meter
from s3a.qcode.timing.routines import Site

_PERIOD = 4_000_000  # nanoseconds
# Microseconds: a sample is played in whole buffers, and the codec then stays on for a while.
_BUFFER, _AFTER_SAMPLE = 256_000, 210_000


class Pulse:
    """The processor itself feeds the loudspeaker, so a sound slows the program down.

    Outside a play the clock knows only of waits, so work brings the ends of sounds and timers
    forward. A timer gets that only at a PAUSE: one that is awaited together with the keys must
    tick as often for a key script as it does with no meter.
    """

    def __init__(self, meter: Meter, context: Context) -> None:
        self._meter, self._requests = meter, context.requests
        self._speaker, self._clock = context.machine.speaker, context.machine.clock
        self._owed: dict[Timer, float] = {}  # seconds of work that each timer has yet to get
        self._worked, self._elapsed = 0, 0.0  # nanoseconds and the clock, at the last beat
        self._sound, self._sound_ends = "", 0.0
        self._left = 0.0  # microseconds of the sound
        self._drives = context.machine.drives
        context.machine.is_paced = meter.on_work is not None
        meter.on_period = self.beat

    def listen(self, site: Site) -> None:
        if self._speaker.busy_until != self._sound_ends:
            self.beat(site)

    def beat(self, site: Site) -> None:
        meter, speaker = self._meter, self._speaker
        in_waits = self._share(site) if self._left > 0 else 0
        if is_new := speaker.busy_until != self._sound_ends:
            self._sound, self._sound_ends = type(speaker.last).__name__.lower(), speaker.busy_until
            self._left = (self._sound_ends - self._clock.elapsed) * 1e6
            if self._left > 0 and isinstance(speaker.last, Sample):
                self._left += -self._left % _BUFFER + _AFTER_SAMPLE
        before, self._worked = self._worked, meter.tariff.nanoseconds(meter.spent)
        meter.due = self._worked + _PERIOD if self._left > 0 or meter.on_work else sys.maxsize
        seconds = (self._worked - before - in_waits) / 1e9
        if meter.on_work:
            self._light_disks(seconds)
            meter.on_work(seconds)
        else:
            timers = self._requests.pending(sounds=False)
            self._owed = {timer: self._owed.get(timer, 0) + seconds for timer in timers}
            if not is_new:
                self._sound_ends = speaker.busy_until = speaker.busy_until - seconds
                self._bring_forward(dict.fromkeys(self._requests.pending(sounds=True), seconds))
        self._elapsed = self._clock.elapsed

    def settle_timers(self, site: Site) -> None:
        self.beat(site)
        self._bring_forward(self._owed)
        self._owed = {}

    def _light_disks(self, seconds: float) -> None:
        loaded, self._meter.loaded, now = self._meter.loaded, "", self._clock.elapsed
        for letter, disk in self._drives.disks.items():
            if loaded.startswith(f"LOC::{letter}:"):
                disk.light.note_use()
            disk.light.note_work(now, now + seconds)

    def _bring_forward(self, timers: Mapping[Timer, float]) -> None:
        for timer, seconds in timers.items():
            timer.due -= seconds
        self._clock.advance(0)

    def _share(self, site: Site) -> int:
        """Both terms are for a microsecond. Gives the nanoseconds that held nothing up."""
        meter, tariff = self._meter, self._meter.tariff
        waiting, working = (
            tariff[f"sound: {each} during {self._sound}"] for each in ("waits", "work")
        )
        slowness = 1 + tariff.nanoseconds(working) / 1000
        waited = min((self._clock.elapsed - self._elapsed) * 1e6, self._left)
        worked = (tariff.nanoseconds(meter.spent) - self._worked) / 1000
        worked = min(worked, (self._left - waited) / slowness)
        self._left = round(self._left - waited - worked * slowness)
        meter.pay(site, waiting * round(waited) + working * round(worked))
        return tariff.nanoseconds(waiting * round(waited))
