"""What lets parity steer and watch the shipped app: a control file in, a log out."""

from opl_export.portable import opl
from opl_export.portable.beacon import log
from opl_export.portable.host import inline
from opl_export.portable.values import Long

END_MARKER = "end"
NO_LOG = "no-log"  # no option of an app can have this name
_LARGEST = 2**31 - 1

control = opl.StrVar(136)  # 127 characters, and room for NO_LOG


class Trial:
    def seed(self) -> Long:
        """A number from 0 up to start a generator with: the control file's, else the clock's."""
        if opl.LOC(control.value, " seed="):
            return read_option("seed") & _LARGEST
        year, month, day = opl.YEAR(), opl.MONTH(), opl.DAY()
        return opl.DATETOSECS(year, month, day, opl.HOUR(), opl.MINUTE(), opl.SECOND()) & _LARGEST

    @inline
    def option(self, name: str) -> Long:
        """A number that the control file sets; 0 in ordinary use."""
        return read_option(name)

    @inline
    def trace(self, line: str) -> None:
        """Log one event, if there is a control file. The app does the same either way."""
        if log.value:
            write_log(line)


def read_option(name: str) -> Long:
    at = opl.LOC(control.value, " " + name + "=")
    if not at:
        return 0
    rest = opl.MID_S(control.value, at + len(name) + 2, 127) + " "
    return int(opl.VAL(opl.LEFT_S(rest, opl.LOC(rest, " ") - 1)))


def write_log(line: str) -> None:
    """An error here must not reach the app. It leaves the log without its end."""
    copy = opl.StrVar(255)
    copy.value = line
    opl.IOWRITE(log.value, opl.UADD(opl.ADDR(copy), 1), len(line))
