"""What runs before an app's `main`, and after it."""

from opl_export.portable import opl, tunes
from opl_export.portable.beacon import ENDED, announce, beacon, log
from opl_export.portable.channels import READ_TEXT, WRITE_TEXT
from opl_export.portable.documents import adopt_first
from opl_export.portable.events import lockstep
from opl_export.portable.home import FOLDER, home
from opl_export.portable.host import facts
from opl_export.portable.speaker import has_codec
from opl_export.portable.trial import END_MARKER, NO_LOG, control, read_option, write_log

_SIENA_WIDTH = 240


def begin() -> None:
    """Set the machine up, and obey the control file if there is one."""
    file = opl.IntVar()
    opl.ESCAPE_OFF()
    opl.TRAP_CACHE(facts().cache, facts().cache)
    if facts().grey:
        opl.DEFAULTWIN(1)
    opl.gUPDATE_OFF()
    has_codec.value = opl.gWIDTH() > _SIENA_WIDTH
    home.value = opl.LEFT_S(opl.CMD_S(1), 7) + FOLDER
    # The signature must be nowhere else in memory, so it is put together only now.
    beacon[1], beacon[2], beacon[3], beacon[4] = 0x5333, 0x6121, 0x4265, 0x6163
    if facts().extension:
        adopt_first()
    if opl.IOOPEN(file, home.value + (facts().name.upper() + ".CTL"), READ_TEXT) < 0:
        return
    size = opl.IOREAD(file.value, opl.UADD(opl.ADDR(control), 1), control.capacity)
    opl.POKEB(opl.ADDR(control), max(size, 0))
    opl.IOCLOSE(file.value)
    lockstep.value = read_option("lockstep")
    if read_option(NO_LOG):
        return
    if opl.IOOPEN(file, home.value + (facts().name.upper() + ".LOG"), WRITE_TEXT) >= 0:
        log.value = file.value


def finish() -> None:
    if log.value:
        write_log(END_MARKER)
        opl.IOCLOSE(log.value)
        log.value = 0
    announce(ENDED)
    if tunes.wanted.value:
        tunes.mute()
