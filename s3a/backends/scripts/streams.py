"""CPython's text streams, on the console and the disk of the simulated machine."""

import errno
import io
import os
from collections.abc import Callable
from pathlib import PurePath
from typing import IO, Any

from opl_export.language import charset
from opl_export.language.stand_ins import spelt
from opl_export.portable.home import make_folder_of, path_of
from opl_export.stdlib.runtime import console
from opl_export.stdlib.runtime.filenames import device_name
from s3a.device.storage.drives import Drives
from s3a.device.storage.files import APPEND, UPDATE, OpenFile

_Name = str | PurePath


class DeviceLimit(BaseException):
    """A limit of the device, which no `except` of the script may hide."""


def _encoded(text: str) -> bytes:
    try:
        return charset.encode(text)
    except UnicodeEncodeError as error:
        raise DeviceLimit(f"the Psion has no {text[error.start]!r}") from None


class ConsoleOutput(io.TextIOBase):
    def __init__(self, write: Callable[[str], None]) -> None:
        self._write = write

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self._write(_encoded(spelt(text)).decode("cp850"))  # which is how `opl` takes bytes
        return len(text)


class ConsoleInput(io.TextIOBase):
    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        return console.read_line()

    def read(self, size: int | None = -1, /) -> str:
        return "".join(iter(console.read_line, ""))


class Folder:
    """The script's working folder, which is the app's OPD folder."""

    def __init__(self, drives: Drives) -> None:
        self._drives = drives
        self._held: dict[str, OpenFile] = {}  # as on the device, the one that was written last

    def append(self, path: str, data: bytes) -> None:
        if path not in self._held:
            self.release()
            self._held[path] = self._drives.open(path, APPEND | UPDATE)
        self._held[path].write(data)

    def release(self) -> None:
        while self._held:
            self._held.popitem()[1].close()

    def _path(self, file: _Name) -> str:
        self.release()
        return path_of(device_name(os.fspath(file)))

    def exists(self, file: _Name) -> bool:
        return self._drives.exists(self._path(file))

    def remove(self, file: _Name) -> None:
        self._require(file)
        self._drives.delete(self._path(file))

    def replace(self, file: _Name, target: _Name) -> None:
        self._require(file)
        if self._path(file) != self._path(target):
            self._drives.write(self._path(target), self._drives.read(self._path(file)))
            self.remove(file)

    def _require(self, file: _Name) -> None:
        if not self.exists(file):
            raise OSError(errno.ENOENT, os.strerror(errno.ENOENT), os.fspath(file))

    def open(
        self, file: _Name, mode: str = "r", *_: Any, newline: str | None = None, **__: Any
    ) -> IO[str]:
        if "b" in mode or "+" in mode:
            raise DeviceLimit(f"the Psion opens text files to read or write, not as {mode!r}")
        path = self._path(file)
        if "r" in mode:
            self._require(file)
            text = charset.decode(self._drives.read(path))
            return _TextFile(io.BufferedReader(io.BytesIO(text.encode())), file, mode, newline)
        if "x" in mode and self.exists(file):
            raise OSError(errno.EEXIST, os.strerror(errno.EEXIST), os.fspath(file))
        make_folder_of(path)
        if not ("a" in mode and self.exists(file)):
            self._drives.write(path, b"")
        return _TextFile(_Written(self, path), file, mode, "\r\n" if newline is None else newline)


class _TextFile(io.TextIOWrapper):
    name = mode = ""

    def __init__(self, buffer: Any, file: _Name, mode: str, newline: str | None) -> None:
        super().__init__(buffer, "utf-8", newline=newline, write_through=True)
        self.name, self.mode = os.fspath(file), mode


class _Written(io.BufferedIOBase):
    """All that is written reaches the disk at once, since a script need not close its files."""

    def __init__(self, folder: Folder, path: str) -> None:
        self._folder, self._path = folder, path

    def writable(self) -> bool:
        return True

    def write(self, utf8: Any, /) -> int:
        self._folder.append(self._path, _encoded(utf8.decode()))
        return len(utf8)

    def flush(self) -> None:
        self._folder.release()
