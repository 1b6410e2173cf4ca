"""The control file and the log."""

from contextlib import suppress
from datetime import datetime

from opl_export.portable import PsionError
from opl_export.portable.trial import Trial
from opl_export.support import AppFacts
from s3a.backends.control import END_MARKER, read_control
from s3a.backends.reference.app import HOME, ReferenceApp, fitting
from s3a.backends.reference.files import LINE, WRITE
from s3a.device.machine import Machine
from s3a.device.storage.files import OpenFile

_EPOCH = datetime(1970, 1, 1)


class ReferenceTrial(ReferenceApp, Trial):
    def __init__(self, machine: Machine, facts: AppFacts) -> None:
        super().__init__(machine, facts)
        self._options: dict[str, int] = {}
        self._log: OpenFile | None = None
        with suppress(PsionError):  # no control file, or no room for the log
            self._options = read_control(machine.drives.read(f"{HOME}{facts.name}.CTL"))
            self._log = machine.drives.open(f"{HOME}{facts.name}.LOG", WRITE)

    def seed(self) -> int:
        seconds = int((self._machine.clock.now() - _EPOCH).total_seconds())
        return self._options.get("seed", seconds & 0x7FFFFFFF)

    def option(self, name: str) -> int:
        return self._options.get(name.lower(), 0)

    def trace(self, line: str) -> None:
        if self._log:
            self._log.write_record(fitting(line, LINE).encode("cp850"))

    def end_trace(self) -> None:
        self.trace(END_MARKER)
        if self._log:
            self._log.close()
