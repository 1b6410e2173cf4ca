"""Files as runs of bytes, for a script's `open()`. Each function gives 0, or an OPL error.

One file is held open, the one used last. So a script may have any number of its own open, and need
close none. Nothing is kept back from the disk.
"""

from opl_export.portable import opl
from opl_export.portable.channels import READ_BYTES, UPDATE_BYTES, WRITE_BYTES
from opl_export.portable.home import make_folder_of, path_of
from opl_export.portable.values import Long

LONGEST = 250  # bytes at one call
_FROM_START, _FROM_END = 1, 2

stream = opl.IntVar()  # the handle, or 0
opened = opl.StrVar(128)
updating = opl.IntVar()
fault = opl.IntVar()  # of the last `read`


def release() -> int:
    handle = stream.value
    stream.value = 0
    return opl.IOCLOSE(handle) if handle else 0


def _select(name: str, mode: int) -> int:
    handle = opl.IntVar()
    if stream.value and opened.value == name and updating.value == mode:
        return 0
    error = release()
    if error == 0:
        error = opl.IOOPEN(handle, path_of(name), mode)
    if error == 0:
        stream.value = handle.value
        opened.value = name
        updating.value = UPDATE_BYTES if mode == WRITE_BYTES else mode
    return error


def exists(name: str) -> bool:
    return opl.EXIST(path_of(name)) != 0


def create(name: str) -> int:
    """Make or empty a file."""
    make_folder_of(path_of(name))
    return _select(name, WRITE_BYTES)


def append(name: str, text: str) -> int:
    copy = opl.StrVar(LONGEST)
    position = opl.LongVar()
    copy.value = text
    error = _select(name, UPDATE_BYTES)
    if error == 0:
        error = opl.IOSEEK(stream.value, _FROM_END, position)
    if error == 0:
        error = opl.IOWRITE(stream.value, opl.UADD(opl.ADDR(copy), 1), len(text))
    return error


def read(name: str, start: Long) -> str:
    """Empty at the end, and after an error, which `read_error` then gives."""
    text = opl.StrVar(LONGEST)
    position = opl.LongVar()
    position.value = start
    result = _select(name, READ_BYTES)
    if result == 0:
        result = opl.IOSEEK(stream.value, _FROM_START, position)
    if result == 0:
        result = opl.IOREAD(stream.value, opl.UADD(opl.ADDR(text), 1), LONGEST)
    if result > 0:
        opl.POKEB(opl.ADDR(text), result)
    fault.value = result
    return text.value


def read_error() -> int:
    return fault.value


def delete(name: str) -> int:
    release()
    return opl.TRAP_DELETE(path_of(name))


def rename(name: str, new_name: str) -> int:
    release()
    return opl.TRAP_RENAME(path_of(name), path_of(new_name))
