"""How the library of scripts gets the `psion`. The compiler knows `machine` by its name."""

from opl_export.portable import Psion


def machine() -> Psion:
    """A `Psion` has no state: it stands for the machine that this thread runs on."""
    return Psion()
