"""What small programs use of Python's `os`. All of an app's files lie in one folder."""

from typing import Any

from opl_export.portable import streams
from opl_export.stdlib.modules.os import path as path
from opl_export.stdlib.primitives import stop
from opl_export.stdlib.runtime import console, files
from opl_export.stdlib.runtime.filenames import device_name

name = "posix"
sep = "/"
linesep = "\n"


def system(command: str) -> int:
    if command.strip() != "cls" and command.strip() != "clear":
        stop("the Psion has no shell to run " + repr(command))
    console.write("\x1b[H\x1b[2J")
    return 0


def remove(file: Any, /) -> None:
    text = files.path_text(file)
    files.check(streams.delete(device_name(text)), text)


def replace(source: Any, target: Any, /) -> None:
    text = files.path_text(source)
    old, new = device_name(text), device_name(files.path_text(target))
    if old != new and streams.exists(old) and streams.exists(new):
        remove(target)
    if old != new or not streams.exists(old):
        files.check(streams.rename(old, new), text)


unlink = remove
rename = replace
