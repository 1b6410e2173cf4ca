"""What the IO keywords share: the numbers of their functions and modes, and waiting."""

from opl_export.language.errors import Error
from opl_export.portable import opl
from opl_export.portable.host import inline

PENDING = int(Error.PENDING)
"""What a status word holds until its request ends."""

CONSOLE = -2
READ, CANCEL, SET, FLUSH = 1, 4, 7, 9
DEVICE, READ_BYTES, READ_TEXT, WRITE_TEXT = -1, 0x600, 0x420, 0x122
UPDATE_BYTES, WRITE_BYTES = 0x300, 0x302


@inline
def finish_request(status: opl.IntVar) -> None:
    while status.value == PENDING:
        opl.IOWAIT()


@inline
def start_timer(timer: opl.IntVar, status: opl.IntVar, tenths: opl.LongVar) -> None:
    if not timer.value:
        opl.IOOPEN(timer, "TIM:", DEVICE)
    opl.IOC(timer.value, READ, status, tenths)


@inline
def stop_timer(timer: opl.IntVar, status: opl.IntVar) -> None:
    if status.value == PENDING:
        opl.IOW(timer.value, CANCEL, 0, 0)
    finish_request(status)
