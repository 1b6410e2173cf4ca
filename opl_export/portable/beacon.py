"""How a back end watches the app: the log, and eight words in RAM that docs/parity.md describes."""

from opl_export.portable import opl
from opl_export.portable.channels import FLUSH

WAITS, STATE, GRANTED, LEFT = 5, 6, 7, 8  # the words after the signature
BUSY, AT_KEY, IN_SYSTEM, ENDED = range(4)

beacon = opl.IntArray(8)
log = opl.IntVar()  # its handle, or 0 if the app is not traced


def announce(state: int) -> None:
    """Show what is drawn and logged, and say what the app now waits in."""
    opl.gUPDATE()
    if log.value:
        opl.IOW(log.value, FLUSH, 0, 0)
    beacon[STATE] = state
    if beacon[WAITS] < 30000:
        beacon[WAITS] += 1
    else:
        beacon[WAITS] = 1
