"""What is seen to after each few milliseconds of work: sound's share, and the pace of a play."""

import sys

from s3a.device.machine import Machine
from s3a.device.sound.speaker import Sample
from s3a.qcode.timing.meter import Meter
from s3a.qcode.timing.routines import Site

_PERIOD = 4_000_000  # nanoseconds
# Microseconds: a sample is played in whole buffers, and the codec then stays on for a while.
_BUFFER, _AFTER_SAMPLE = 256_000, 210_000


class Pulse:
    """The processor itself feeds the loudspeaker, so a sound slows the program down.

    A sound's time is used up by waits and by work, although the clock may know only of the waits.
    """

    def __init__(self, meter: Meter, machine: Machine) -> None:
        self._meter, self._speaker, self._clock = meter, machine.speaker, machine.clock
        self._worked, self._elapsed = 0, 0.0  # nanoseconds and the clock, at the last beat
        self._sound, self._sound_ends = "", 0.0
        self._left = 0.0  # microseconds of the sound
        meter.on_period = self.beat

    def listen(self, site: Site) -> None:
        if self._speaker.busy_until != self._sound_ends:
            self.beat(site)

    def beat(self, site: Site) -> None:
        meter, speaker = self._meter, self._speaker
        in_waits = self._share(site) if self._left > 0 else 0
        if speaker.busy_until != self._sound_ends:
            self._sound, self._sound_ends = type(speaker.last).__name__.lower(), speaker.busy_until
            self._left = (self._sound_ends - self._clock.elapsed) * 1e6
            if self._left > 0 and isinstance(speaker.last, Sample):
                self._left += -self._left % _BUFFER + _AFTER_SAMPLE
        before, self._worked = self._worked, meter.tariff.nanoseconds(meter.spent)
        meter.due = self._worked + _PERIOD if self._left > 0 or meter.on_work else sys.maxsize
        if meter.on_work:
            meter.on_work((self._worked - before - in_waits) / 1e9)
        self._elapsed = self._clock.elapsed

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
