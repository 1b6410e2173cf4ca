"""What every part of the reference shares: the machine, and finding the app's files."""

from opl_export.portable import PsionError
from opl_export.support import AppFacts
from s3a.device.machine import Machine

HOME = "A:\\OPD\\"
STRING_TOO_LONG = -112


class Fatal(BaseException):
    """Ends the app with the two lines of an alert, whatever the app catches."""


class ReferenceApp:
    def __init__(self, machine: Machine, facts: AppFacts) -> None:
        self._machine, self._facts = machine, facts
        self._away = False  # in the background

    def _find(self, name: str) -> str:
        for path in (HOME + name, f"\\OPD\\{name}"):
            if self._machine.drives.exists(path):
                return path
        raise Fatal(f"{name} is missing", f"Copy it to {HOME}")


def fitting(text: str, capacity: int) -> str:
    """`text`, if a string of the device with this capacity can hold it."""
    if len(text) > capacity:
        raise PsionError(STRING_TOO_LONG)
    return text
