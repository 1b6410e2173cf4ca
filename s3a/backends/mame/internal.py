"""Puts files on drive M. MAME has no image of it, so a program copies them from a disk."""

import logging
from collections.abc import Mapping

from opl_export.problems import Problem
from s3a.backends.mame import shell
from s3a.backends.mame.machine import Machine
from s3a.backends.mame.monitor import Monitor
from s3a.device.input.keys import KeyPress

_COPIER, _LIST = "SYS$COPY/COPY.OPO", "SYS$COPY/COPY.TXT"
_ROOM_TO_RUN = 128 * 1024  # drive M shares the memory in which programs run
# Each line of the list has a file's size, in 16s of bytes, and its path.
_SOURCE = rf"""PROC copy:
LOCAL list%,length%,line$(255),path$(128),at%(6),whole$(128),left%
IOOPEN(list%,"A:\SYS$COPY\COPY.TXT",$20)
WHILE 1
  length%=IOREAD(list%,UADD(ADDR(line$),1),255)
  IF length%<0 :BREAK :ENDIF
  POKEB ADDR(line$),length%
  path$=MID$(line$,8,128)
  whole$=PARSE$("M:"+path$,"",at%())
  IF (CALL($80) AND &FFFF)>VAL(LEFT$(line$,7))+{_ROOM_TO_RUN // 16}
    TRAP MKDIR LEFT$(whole$,at%(4)-1)
    TRAP COPY "A:"+path$,whole$
  ELSE
    PRINT path$
  ENDIF
ENDWH
ENDP
"""


def fill_drive_m(machine: Machine, files: Mapping[str, bytes]) -> None:
    """The smallest first. It leaves the machine as it found it, with no disk in."""
    from opl_export.translator import translate

    lines = [
        f"{len(files[path]) // 16:07}\\{path.replace('/', chr(92))}\r\n"
        for path in sorted(files, key=lambda path: len(files[path]))
    ]
    copier = translate(_SOURCE, file="COPY").data
    machine.start_stopwatch()
    machine.insert({"A": {**files, _COPIER: copier, _LIST: "".join(lines).encode("cp850")}})
    machine.settle()
    monitor = Monitor(machine)
    shell.choose_opo(machine, _COPIER)
    machine.strike(KeyPress("Enter"))
    machine.run_until(lambda: monitor.ended is not None or monitor.error)
    if monitor.error:
        raise Problem(f"the files could not be copied to drive M: {monitor.error}")
    machine.settle()
    machine.eject("A")
    shell.restore_data(machine)
    if left_out := monitor.printed.split():
        logging.getLogger("s3a").warning(
            "Drive M is full, so these are only on A: %s. --machine psion3a2 has more room.",
            ", ".join(left_out),
        )
