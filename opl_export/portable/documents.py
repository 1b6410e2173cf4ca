"""For an app whose `app.toml` has an `extension`, and which so owns files on the System screen."""

from opl_export.language.errors import Error
from opl_export.portable import opl
from opl_export.portable.beacon import ENDED, announce
from opl_export.portable.channels import UPDATE_BYTES
from opl_export.portable.dialogs import PICK_FILE, closed, opening, show_alert
from opl_export.portable.home import fatal, folder_of, home, make_folder_of
from opl_export.portable.host import facts, inline

_TYPE_NAME = 1  # dFILE's flag for a box to type in

current = opl.StrVar(128)


class Documents:
    def document(self) -> str:
        """The full name of the file to work on. It need not be there yet.

        When `wait_key` gives `Key.SWITCH`, the System screen has chosen another.
        """
        _require_extension()
        return current.value

    def choose_document(self, title: str, new: bool) -> bool:
        """Ask for a new file's name, or for a file to open. True if `document` is now that one."""
        path = opl.StrVar(128)
        _require_extension()
        path.value = folder_of(current.value) if new else current.value
        opl.dINIT(title)
        opl.dFILE(path, "File:", _TYPE_NAME if new else PICK_FILE)
        opening()
        if not closed(opl.DIALOG()):
            return False
        if not opl.LOC(opl.MID_S(path.value, len(folder_of(path.value)), 14), "."):
            path.value += "." + facts().extension
        return adopt(path.value)


@inline
def _require_extension() -> None:
    if not facts().extension:
        fatal("This app owns no files", "Give it an extension in app.toml")


def adopt_first() -> None:
    """With no file to pick, the System screen names one after the app. That goes beside the app."""
    path = opl.CMD_S(2)
    unnamed = f"\\{facts().extension}\\{facts().name.upper()}.{facts().extension}"
    if opl.CMD_S(3) == "C" and opl.MID_S(path, 8, 128) == unnamed:
        path = opl.LEFT_S(home.value, 7) + unnamed
        opl.SETNAME(path)
    if not _takes(path):
        announce(ENDED)
        opl.STOP()


def adopt(path: str) -> bool:
    if not _takes(path):
        return False
    opl.SETNAME(path)
    return True


def _takes(path: str) -> bool:
    """Make it the document. False, after a message, if another program has it open."""
    handle = opl.IntVar()
    if opl.UPPER_S(path) != current.value:
        error = opl.IOOPEN(handle, path, UPDATE_BYTES)
        if error == Error.FILE_IN_USE:
            show_alert(opl.ERR_S(error), opl.MID_S(path, 6, 60))
            return False
        if error:
            make_folder_of(path)
        else:
            opl.IOCLOSE(handle.value)
    current.value = opl.UPPER_S(path)
    return True
