"""What small programs use of Python's `sys`."""

from collections.abc import Iterable
from typing import NoReturn

from opl_export.stdlib.runtime import console

maxsize = 2147483647
platform = "psion"
argv = [""]


class Output:
    def __init__(self, is_error: bool) -> None:
        self._is_error = is_error

    def write(self, text: str) -> int:
        if self._is_error:
            console.write_error(text)
        else:
            console.write(text)
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.write(line)

    def flush(self) -> None:
        """The console keeps nothing back."""


class Input:
    def readline(self) -> str:
        return console.read_line()

    def readlines(self) -> list[str]:
        return list(self)

    def read(self) -> str:
        return "".join(self)

    def __iter__(self) -> "Input":
        return self

    def __next__(self) -> str:
        line = console.read_line()
        if not line:
            raise StopIteration
        return line


stdin = Input()
stdout = Output(False)
stderr = Output(True)


def exit(status: object = None) -> NoReturn:
    if status is None:
        raise SystemExit
    raise SystemExit(status)
