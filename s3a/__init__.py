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
    "Shade",
    "Store",
    "Style",
    "Trouble",
    "at_export",
    "opl",
]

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
    )
else:

    def __getattr__(name: str) -> object:
        """Imports on first use, so that `s3a --help` stays quick."""
        if name not in __all__:
            raise AttributeError(f"module 's3a' has no attribute {name!r}")
        return getattr(import_module("opl_export.portable"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
