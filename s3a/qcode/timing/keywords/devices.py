"""Requests to devices, and system calls."""

from s3a.qcode import drivers
from s3a.qcode.keywords.channels import Channels
from s3a.qcode.timing.keywords.measures import Measures, after, before

_COPY_BYTES = 0xA1
_SLOW_SERVICES = {0x1E86, 0x1F86, 0x2086, 0x288E, 0x0887, 0x0A87}
# Each with its functions that take longer than the rest. Any other device counts as a timer.
_DEVICES: dict[type, tuple[str, tuple[int, ...]]] = {
    drivers.ConsoleDriver: (
        "console",
        (drivers.READ, drivers.CANCEL, drivers.ConsoleDriver.READ_EVENT),
    ),
    drivers.TimerDriver: ("timer", (drivers.TimerDriver.RELATIVE, drivers.CANCEL)),
    drivers.SoundDriver: ("sound", (2, drivers.CANCEL)),
    drivers.FileDriver: ("file", ()),
}


class Devices(Measures):
    def _use(self, handle: int, action: str, function: int = 0) -> None:
        if driver := self.keywords.group(Channels).open.get(handle):
            device, slow = _DEVICES.get(type(driver), _DEVICES[drivers.TimerDriver])
            self.charge(f"system: {device} {action}")
            if function in slow:
                self.charge(f"system: {device} function {function}")

    @after("IOOPEN")
    def open(self, name: str, error: int, address: int, *_: object) -> None:
        if not error:
            self._use(self.keywords.context.memory.word(address), "opened")

    @before("IOCLOSE")
    def close(self, name: str, handle: int) -> None:
        self._use(handle, "closed")

    @before("IOW", "IOA", "IOC")
    def request(self, name: str, handle: int, function: int = 0, *_: int) -> None:
        if isinstance(self.keywords.group(Channels).open.get(handle), drivers.TimerDriver):
            self.pulse.beat(self.meter.site)  # earlier work is not this timer's
        self._use(handle, "requests", function)

    @before("IOWAIT", "IOWAITSTAT")
    def wait(self, name: str, *_: int) -> None:
        self.pulse.beat(self.meter.site)

    @before("PAUSE")
    def pause(self, name: str, twentieths: int) -> None:
        if twentieths > 0:
            self.pulse.settle_timers(self.meter.site)

    @before("CALL")
    def call(self, name: str, number: int, bx: int = 0, cx: int = 0, *_: int) -> None:
        if number & 0xFF == _COPY_BYTES:
            self.count(name, "bytes copied", cx & 0xFFFF)
        elif number in _SLOW_SERVICES:
            self.count(name, f"${number:04X}")

    @after("BEEP", "IOW", "IOA", "IOC", "IOCANCEL", "IOCLOSE", "CALL", "OS")
    def listen(self, name: str, *_: object) -> None:
        """These may start or stop a sound."""
        self.pulse.listen(self.meter.site)
