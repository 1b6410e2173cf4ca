"""`open()`, for text files. They lie in the app's own folder, with CR LF for a line end."""

from typing import Any

from opl_export.portable import streams
from opl_export.stdlib.primitives import named, stop, type_name
from opl_export.stdlib.runtime.filenames import device_name

_NO_FILE, _NO_FOLDER, _EXISTS, _END, _FULL = -33, -42, -32, -36, -37


def path_text(file: Any) -> str:
    if isinstance(file, str):
        return file
    if hasattr(file, "__fspath__"):
        return str(file.__fspath__())
    raise TypeError("expected str, bytes or os.PathLike object, not " + type_name(file))


def exists(file: Any) -> bool:
    return streams.exists(device_name(path_text(file)))


def check(error: int, path: str) -> None:
    """Raise Python's exception for OPL's error."""
    if error == _NO_FILE or error == _NO_FOLDER:  # noqa: SIM109
        raise FileNotFoundError(2, "No such file or directory", path)
    if error == _EXISTS:
        raise FileExistsError(17, "File exists", path)
    if error == _FULL:
        raise OSError(28, "No space left on device", path)
    if error < 0:
        raise OSError(5, "Input/output error", path)


class UnsupportedOperation(OSError):
    pass


@named("TextIOWrapper")
class TextFile:
    def __init__(self, path: str, mode: str, translates: bool) -> None:
        self.name = path
        self.mode = mode
        self.closed = False
        self._file = device_name(path)
        self._reads = "r" in mode
        self._translates = translates
        self._position = 0
        self._text = ""  # read from the disk; the script has had it up to `_at`
        self._at = 0

    def _require(self, reads: bool) -> None:
        if self.closed:
            raise ValueError("I/O operation on closed file.")
        if reads != self._reads:
            raise UnsupportedOperation("not readable" if reads else "not writable")

    def _fill(self) -> bool:
        """Whether there was more."""
        more = streams.read(self._file, self._position)
        if not more:
            if streams.read_error() != _END:
                check(streams.read_error(), self.name)
            return False
        if len(more) == streams.LONGEST and more[-1] == "\r":
            more = more[:-1]  # its LF may come next
        self._position += len(more)
        if self._translates:
            more = more.replace("\r\n", "\n").replace("\r", "\n")
        self._text = self._text[self._at :] + more
        self._at = 0
        return True

    def _take(self, end: int) -> str:
        text = self._text[self._at : end]
        self._at += len(text)
        return text

    def read(self, size: int | None = None, /) -> str:
        self._require(True)
        wanted = 32767 if size is None or size < 0 else size
        while len(self._text) - self._at < wanted and self._fill():
            pass
        text = self._take(self._at + wanted)
        self._text = self._text[self._at :]
        self._at = 0
        return text

    def readline(self) -> str:
        self._require(True)
        while (end := self._text.find("\n", self._at)) < 0:
            if not self._fill():
                return self._take(len(self._text))
        return self._take(end + 1)

    def readlines(self) -> list[str]:
        return list(self)

    def __iter__(self) -> "TextFile":
        return self

    def __next__(self) -> str:
        line = self.readline()
        if not line:
            raise StopIteration
        return line

    def write(self, text: Any, /) -> int:
        if not isinstance(text, str):
            raise TypeError("write() argument must be str, not " + type_name(text))
        self._require(False)
        for at in range(0, len(text), 125):
            part = text[at : at + 125]
            if self._translates:
                part = part.replace("\n", "\r\n")
            check(streams.append(self._file, part), self.name)
        return len(text)

    def writelines(self, lines: Any, /) -> None:
        for line in lines:
            self.write(line)

    def seek(self, position: int, /) -> int:
        if position or not self._reads:
            stop("a file can only seek to its start, to read it again")
        self._require(True)
        self._position = 0
        self._text = ""
        self._at = 0
        return 0

    def flush(self) -> None:
        self._require(self._reads)
        check(streams.release(), self.name)

    def close(self) -> None:
        self.closed = True
        check(streams.release(), self.name)

    def __enter__(self) -> "TextFile":
        self._require(self._reads)
        return self

    def __exit__(self, kind: object, error: object, trace: object) -> None:
        self.close()


def open(
    file: Any, mode: str = "r", *, encoding: str | None = None, newline: str | None = None
) -> TextFile:
    """The encoding is always the device's own."""
    path = path_text(file)
    opened = TextFile(path, mode, newline is None)
    kind = mode.replace("t", "", 1)
    if len(kind) != 1 or kind not in "rwax":
        if "b" in mode or "+" in mode:
            stop("a file opens as text, to read or to write, and not as " + mode)
        raise ValueError("invalid mode: '" + mode + "'")
    if newline is not None and newline != "" and newline != "\n":
        stop("a file's newline can only be None, '' or a line feed")
    if streams.exists(opened._file):
        if kind == "x":
            check(_EXISTS, path)
        if kind != "w":
            return opened
    check(_NO_FILE if kind == "r" else streams.create(opened._file), path)
    return opened
