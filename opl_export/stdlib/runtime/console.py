"""Standard input, output and error for text of any length, on `opl_export.portable.console`."""

from opl_export.portable import console
from opl_export.stdlib.machine import machine
from opl_export.stdlib.primitives import head, joined, piece


def write(text: str) -> None:
    _write(console.OUTPUT, text)


def write_line(text: str) -> None:
    if len(text) < console.LONGEST:
        console.write(machine(), console.OUTPUT, joined(head(text), "\n"))
    else:
        _write(console.OUTPUT, text)
        console.write(machine(), console.OUTPUT, "\n")


def write_error(text: str) -> None:
    _write(console.ERROR, text)


def _write(stream: int, text: str) -> None:
    at = 0
    while len(text) - at > console.LONGEST:
        console.write(machine(), stream, piece(text, at, console.LONGEST))
        at += console.LONGEST
    console.write(machine(), stream, piece(text, at, len(text) - at))


def read_line() -> str:
    """With its line end. It is empty at the end of the input."""
    line = console.read(machine())
    while line and not _is_whole(line) and (part := console.read(machine())):
        line += part
    return line


def _is_whole(line: str) -> bool:
    return len(line) % console.LONGEST != 0 or piece(line, len(line) - 1, 1) == "\n"


def input(prompt: object = "") -> str:
    write(str(prompt))
    line = read_line()
    if not line:
        raise EOFError("EOF when reading a line")
    return line[: len(line) - 1] if piece(line, len(line) - 1, 1) == "\n" else line


def finish(status: int, message: str) -> None:
    """A program calls it last. The message is for standard error."""
    if message:
        write_error(message)
        write_error("\n")
    console.finish(machine(), status)
