"""What is seen to after each few milliseconds of work: sound's share, and the pace of a play."""

import sys

from s3a.device.machine import Machine
from s3a.qcode.timing.meter import Meter
from s3a.qcode.timing.routines import Site

_PERIOD = 4_000_000  # nanoseconds


class Pulse:
    def __init__(self, meter: Meter, machine: Machine) -> None:
        self._meter, self._speaker, self._clock = meter, machine.speaker, machine.clock
        self._seen = 0  # nanoseconds
        self._sound_ends = 0.0  # by the clock
        self._sounded = 0.0  # seconds of work since the sound began, which the clock has missed
        self._sound = ""
        meter.on_period = self.beat

    def listen(self, site: Site) -> None:
        if self._speaker.busy_until != self._sound_ends:
            self.beat(site)

    def beat(self, site: Site) -> None:
        meter, tariff = self._meter, self._meter.tariff
        work = tariff.nanoseconds(meter.spent) - self._seen
        left = self._sound_ends - self._clock.elapsed - self._sounded
        if left > 0:
            # The processor itself feeds the loudspeaker. The term is for a microsecond of work.
            price = tariff[f"sound: work during {self._sound}"]
            meter.pay(
                site, price * int(min(work / 1000, left * 1e9 / (1000 + tariff.nanoseconds(price))))
            )
        now = tariff.nanoseconds(meter.spent)
        seconds, self._seen = (now - self._seen) / 1e9, now
        self._sounded += 0 if meter.moves_clock else seconds
        if self._speaker.busy_until != self._sound_ends:
            self._sound_ends, self._sound = self._speaker.busy_until, self._speaker.playing
            self._sounded, left = 0, self._sound_ends - self._clock.elapsed
        meter.due = now + _PERIOD if left > 0 or meter.on_work else sys.maxsize
        if meter.on_work:
            meter.on_work(seconds)
