"""All that exportable Python imports."""

from opl_export.portable import opl
from opl_export.portable.dialogs import Dialogs
from opl_export.portable.drawing import SCREEN, Align, Drawing, Mode, Shade, Style
from opl_export.portable.errors import PsionError
from opl_export.portable.files import Files
from opl_export.portable.keyboard import Keyboard
from opl_export.portable.keys import Key
from opl_export.portable.sound import Sound
from opl_export.portable.trial import Trial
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
    "Style",
    "at_export",
    "opl",
]


class Psion(Drawing, Keyboard, Dialogs, Sound, Files, Trial):
    """The machine, as an app's `main(psion)` sees it."""
