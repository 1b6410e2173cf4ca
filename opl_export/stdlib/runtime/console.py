"""Standard input, output and error for text of any length, on `opl_export.portable.console`."""

from opl_export.portable import console
from opl_export.stdlib.machine import machine


def write(text: str) -> None:
    _write(console.OUTPUT, text)


def write_line(text: str) -> None:
    _write(console.OUTPUT, text)
    _write(console.OUTPUT, "\n")


def write_error(text: str) -> None:
    _write(console.ERROR, text)


def _write(stream: int, text: str) -> None:
    while len(text) > console.LONGEST:
        console.write(machine(), stream, text[: console.LONGEST])
        text = text[console.LONGEST :]
    console.write(machine(), stream, text)


def read_line() -> str:
    """With its line end. It is empty at the end of the input."""
    line = part = console.read(machine())
    while len(part) == console.LONGEST and part[-1] != "\n":
        part = console.read(machine())
        line += part
    return line


def input(prompt: object = "") -> str:
    write(str(prompt))
    line = read_line()
    if not line:
        raise EOFError("EOF when reading a line")
    return line[:-1] if line[-1] == "\n" else line


def finish(status: int, message: str) -> None:
    """A program calls it last. The message is for standard error."""
    if message:
        write_error(message)
        write_error("\n")
    console.finish(machine(), status)
