"""The machine's side of the `time` module of scripts."""

from opl_export.portable import Key, Psion, opl
from opl_export.portable.console import PIPED
from opl_export.portable.events import doze, held, next_event
from opl_export.portable.terminal import close, row
from opl_export.portable.values import Long

START = "clock"  # the option that sets the virtual clock, in seconds since 1970
DEFAULT_START = 833_792_400  # 9:00 on 3 June 1996, as the emulators' own clocks


def virtual_start(psion: Psion) -> Long:
    """Where the virtual clock starts; 0 in a run without a seed, which has the real one."""
    if psion.seed() != psion.option("seed"):
        return 0
    return psion.option(START) or DEFAULT_START


def seconds(psion: Psion) -> float:
    """Since 1970, by the machine's clock."""
    while True:
        second = opl.SECOND()
        days = opl.DAYS(opl.DAY(), opl.MONTH(), opl.YEAR()) - opl.DAYS(1, 1, 1970)
        minutes = opl.HOUR() * 60 + opl.MINUTE()
        if opl.SECOND() >= second:  # no minute began meanwhile
            return days * 86400.0 + minutes * 60.0 + second


def sleep(psion: Psion, tenths: Long) -> None:
    """Keys wait their turn. Nobody watches a piped run, so that does not sleep."""
    opl.gUPDATE()
    if psion.option(PIPED):
        return
    while tenths > 0:
        doze()
        tenths -= 1
        if row.value and not held.value:
            key = next_event(False)
            if key == Key.CLOSE:
                close()
            if key < Key.FOREGROUND:
                held.value = key
