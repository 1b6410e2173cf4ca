"""How the library of scripts gets the `psion`. The compiler knows `machine` by its name."""

from contextvars import ContextVar

from opl_export.portable import Psion

PSION: ContextVar[Psion] = ContextVar("psion")
"""The reference sets it, in the thread that runs the script."""


def machine() -> Psion:
    return PSION.get()
