"""Stopping, and errors."""

from typing import NoReturn

from opl_export.language.errors import error_text
from opl_export.portable.errors import PsionError
from s3a.qcode.errors import Stop
from s3a.qcode.keywords.binding import Group, as_string, keyword
from s3a.qcode.numbers.integers import signed_byte


class Control(Group):
    @keyword("STOP")
    def stop(self) -> NoReturn:
        raise Stop

    @keyword("RAISE")
    def fail(self, code: int) -> NoReturn:
        raise PsionError(signed_byte(code))

    @keyword("ERR")
    def last_error(self) -> int:
        return self.context.error

    @keyword("ERR$")
    def error_text(self, code: int) -> bytes:
        return as_string(error_text(code))

    @keyword("LOCK ON", "LOCK OFF")
    def lock(self) -> None:
        """Nothing to do: an emulator only asks an app to close while it waits for an event."""
