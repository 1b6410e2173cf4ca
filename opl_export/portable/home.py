"""Finds the app's own files, and ends the app if one is lost."""

from opl_export.portable import opl
from opl_export.portable.beacon import ENDED, IN_SYSTEM, announce

FOLDER = "\\OPD\\"

home = opl.StrVar(12)  # that folder on the app's own disk


def find(name: str) -> str:
    """The path of a file of the app, on its own disk or the default one.

    Looking takes as long as opening, so callers first try `path_of`, and come here if that fails.
    """
    parts = opl.IntArray(6)
    if opl.EXIST(home.value + name):
        return home.value + name
    if not opl.EXIST(FOLDER + name):
        fatal(name + " is missing", "Copy it to " + opl.MID_S(home.value, 6, 7))
    return opl.PARSE_S(FOLDER + name, "", parts)  # LOADM would not take the default disk


def path_of(name: str) -> str:
    """A file in the app's folder, unless it has a full name such as a dialog gives."""
    return name if opl.LOC(name, "::") == 4 else home.value + name


def folder_of(path: str) -> str:
    end = len(path)
    while end > 0 and opl.MID_S(path, end, 1) != "\\":
        end -= 1
    return opl.LEFT_S(path, end)


def make_folder_of(path: str) -> None:
    opl.TRAP_MKDIR(folder_of(path))


def fatal(cause: str, cure: str) -> None:
    opl.LOCK_ON()
    announce(IN_SYSTEM)
    opl.ALERT(cause, cure)
    announce(ENDED)
    opl.STOP()
