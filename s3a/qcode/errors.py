"""The ways in which a program stops."""

from typing import Any

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from opl_export.problems import Problem


class Stop(Exception):
    """The program has ended itself."""


class FatalError(Problem):
    """Something that no ONERR can catch: the emulator lacks it, or it would crash the machine."""


class RunError(Problem):
    """The program stopped at `offset` in the QCode of `procedure`, in the file `module`.

    `code` is OPL's number for the error. It is None if the emulator could not go on.
    """

    def __init__(
        self,
        cause: str,
        code: int | None,
        module: str,
        procedure: str,
        offset: int,
        stack: Any = None,
    ) -> None:
        self.cause, self.code, self.stack = cause, code, stack
        self.module, self.procedure, self.offset = module, procedure, offset
        super().__init__(f"{module}: in {printable(procedure)}: {cause}")


def printable(name: str) -> str:
    """A name from a file, which may be damaged, made fit for a message of one line."""
    return "".join(letter if letter.isprintable() else "?" for letter in name)


def require(condition: object, code: int = Error.INVALID_ARGUMENTS) -> None:
    if not condition:
        raise PsionError(code)
