"""All that exportable Python imports."""

from opl_export.portable import opl
from opl_export.portable.declarations import opl_procedure
from opl_export.portable.drawing import SCREEN, Align, Mode, Shade, Style
from opl_export.portable.errors import PsionError
from opl_export.portable.keys import Key
from opl_export.portable.psion import Psion
from opl_export.portable.store import Store, Trouble
from opl_export.portable.values import Capacity, Long, OnDisk, at_export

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
    "opl_procedure",
]
