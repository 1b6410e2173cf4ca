"""Text files in the OPD folder of the app's disk, one open at a time.

A full name, such as `dialog_file` gives, reaches a file anywhere.
Whatever goes wrong raises `PsionError`: -33 no such file, -36 no more lines, -37 disk full.
But the ROM may write to a full disk without an error, and leave the file empty. A `Store` guards
against that.
"""

from opl_export.language.errors import Error
from opl_export.portable import opl
from opl_export.portable.channels import READ_TEXT, WRITE_TEXT
from opl_export.portable.errors import PsionError
from opl_export.portable.home import make_folder_of, path_of
from opl_export.portable.host import inline

_LONGEST_LINE = 255

file = opl.IntVar()  # the handle of the open one, or 0


class Files:
    def file_exists(self, name: str) -> bool:
        """Whether a file such as `"GAME.SAV"` is there."""
        return opl.EXIST(path_of(name)) != 0

    @inline
    def open_file(self, name: str) -> None:
        """Open a file to read, closing the one before."""
        _open(name, READ_TEXT)

    @inline
    def create_file(self, name: str) -> None:
        """Make or empty a file, and open it to write, closing the one before."""
        _open(name, WRITE_TEXT)

    def read_line(self) -> str:
        """The next line, without its end."""
        line = opl.StrVar(_LONGEST_LINE)
        if not file.value:
            raise PsionError(Error.FILE_NOT_OPEN)
        size = opl.IOREAD(file.value, opl.UADD(opl.ADDR(line), 1), _LONGEST_LINE)
        _check(size)
        opl.POKEB(opl.ADDR(line), size)
        return line.value

    def write_line(self, line: str) -> None:
        """Add a line."""
        copy = opl.StrVar(_LONGEST_LINE)
        if not file.value:
            raise PsionError(Error.FILE_NOT_OPEN)
        copy.value = line
        _check(opl.IOWRITE(file.value, opl.UADD(opl.ADDR(copy), 1), len(line)))

    @inline
    def close_file(self) -> None:
        """Close the open file, if there is one."""
        _close()

    def replace_file(self, name: str, new_name: str) -> None:
        """Rename a file, deleting one that has the new name."""
        if opl.EXIST(path_of(name)):
            _delete(new_name)
        opl.RENAME(path_of(name), path_of(new_name))

    @inline
    def delete_file(self, name: str) -> None:
        """Delete a file, if it is there."""
        _delete(name)


@inline
def _check(result: int) -> None:
    """The IO keywords give their errors as results."""
    if result < 0:
        raise PsionError(result)


def _open(name: str, mode: int) -> None:
    handle = opl.IntVar()
    _close()
    if mode == WRITE_TEXT:
        make_folder_of(path_of(name))
    _check(opl.IOOPEN(handle, path_of(name), mode))
    file.value = handle.value


def _close() -> None:
    handle = file.value
    file.value = 0
    if handle:
        _check(opl.IOCLOSE(handle))


def _delete(name: str) -> None:
    if opl.EXIST(path_of(name)):
        opl.DELETE(path_of(name))
