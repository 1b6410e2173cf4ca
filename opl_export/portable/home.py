"""Finds the app's own files, and ends the app if one is lost."""

from opl_export.portable import opl
from opl_export.portable.beacon import ENDED, IN_SYSTEM, announce

FOLDER = "\\OPD\\"

home = opl.StrVar(12)  # that folder on the app's own disk


def find(name: str) -> str:
    """The path of a file of the app, on its own disk or the default one."""
    if opl.EXIST(home.value + name):
        return home.value + name
    if not opl.EXIST(FOLDER + name):
        fatal(name + " is missing", "Copy it to " + opl.MID_S(home.value, 6, 7))
    return FOLDER + name


def fatal(cause: str, cure: str) -> None:
    opl.LOCK_ON()
    announce(IN_SYSTEM)
    opl.ALERT(cause, cure)
    announce(ENDED)
    opl.STOP()
