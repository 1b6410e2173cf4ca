"""What the machine shows beside an app's own screen."""

from opl_export.portable import opl
from opl_export.portable.drawing import SCREEN
from opl_export.portable.host import inline

_NARROW, _WIDE = 1, 2
_SHOWN = -1  # asks STATWININFO about the status window that is there

informed = opl.IntVar()  # whether a message may be showing


class Messages:
    def info(self, text: str) -> None:
        """Show up to 63 characters in the corner, for two seconds or until the next key."""
        opl.gIPRINT(opl.LEFT_S(text, 63))
        informed.value = 1

    def busy(self, text: str) -> None:
        """Flash up to 19 characters in the other corner, until `busy("")`."""
        if text:
            opl.BUSY(opl.LEFT_S(text, 19))
        else:
            opl.BUSY_OFF()
        opl.gUPDATE()

    def status_window(self, shown: bool, wide: bool = False) -> None:
        """Show or hide the status window, and use the screen, which gets the width that is left.

        Draw the screen afresh after it.
        """
        area = opl.IntArray(4)
        if shown:
            opl.STATUSWIN_ON(_WIDE if wide else _NARROW)
        else:
            opl.STATUSWIN_OFF()
        opl.STATWININFO(_SHOWN, area)
        opl.gUSE(SCREEN)
        opl.gSETWIN(0, 0, area[1], opl.gHEIGHT())


@inline
def clear_info() -> None:
    if informed.value:
        informed.value = 0
        opl.gIPRINT("")
