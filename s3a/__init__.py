"""A port toolkit for the Psion Series 3a. An app starts with `from s3a import Psion`."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "SCREEN",
    "Align",
    "Capacity",
    "Key",
    "Long",
    "Mode",
    "OnDisk",
    "Psion",
    "PsionError",
    "Records",
    "ScrollingList",
    "Shade",
    "Store",
    "Style",
    "Trouble",
    "at_export",
    "opl",
    "opl_procedure",
]
_ORGANISER = {"Records": "records", "ScrollingList": "scrolling"}

if TYPE_CHECKING:
    from opl_export.portable import (
        SCREEN,
        Align,
        Capacity,
        Key,
        Long,
        Mode,
        OnDisk,
        Psion,
        PsionError,
        Shade,
        Store,
        Style,
        Trouble,
        at_export,
        opl,
        opl_procedure,
    )
    from opl_export.stdlib.organiser.records import Records
    from opl_export.stdlib.organiser.scrolling import ScrollingList
else:

    def __getattr__(name: str) -> object:
        """Imports on first use, so that `s3a --help` stays quick."""
        if name not in __all__:
            raise AttributeError(f"module 's3a' has no attribute {name!r}")
        home = f"stdlib.organiser.{_ORGANISER[name]}" if name in _ORGANISER else "portable"
        return getattr(import_module(f"opl_export.{home}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
