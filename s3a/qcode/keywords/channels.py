"""The IO keywords. They give their errors as results, and raise none."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from s3a.qcode import drivers
from s3a.qcode.context import Context
from s3a.qcode.errors import FatalError, require
from s3a.qcode.keywords.binding import Group, as_name, as_string, keyword
from s3a.qcode.keywords.keyboard import Keyboard
from s3a.qcode.memory import STATUS_WORD
from s3a.qcode.numbers.integers import signed_word

PRINTER, CONSOLE = -1, -2  # handles that need no IOOPEN
_CELL = 10  # bytes of the heap for an open channel, whose address is its handle
_P = ParamSpec("_P")


def _returning_errors(method: Callable[_P, int]) -> Callable[_P, int]:
    @wraps(method)
    def guarded(*arguments: _P.args, **options: _P.kwargs) -> int:
        try:
            return method(*arguments, **options)
        except PsionError as error:
            return error.code

    return guarded


class Channels(Group):
    def __init__(self, context: Context, keyboard: Keyboard) -> None:
        super().__init__(context)
        self.open: dict[int, drivers.Driver] = {CONSOLE: drivers.ConsoleDriver(context, keyboard)}
        self._requests = self.context.requests

    def add(self, name: str, mode: int, handle: int = 0) -> int:
        driver = drivers.open_driver(self.context, name, mode & 0xFFFF)
        try:
            handle = handle or signed_word(self.context.heap.claim(_CELL))
        except PsionError:
            driver.close()
            raise
        self.open[handle] = driver
        return handle

    def _driver(self, handle: int) -> drivers.Driver:
        if handle not in self.open:
            require(handle != PRINTER, Error.NO_SUCH_DEVICE)
            raise FatalError(f"{handle} is not the handle of an open file or device")
        return self.open[handle]

    @keyword("IOOPEN")
    @_returning_errors
    def open_named(self, address: int, name: bytes, mode: int) -> int:
        self.memory.set_words(address, self.add(as_name(name), mode))
        return 0

    @keyword("IOOPEN UNIQUE")
    @_returning_errors
    def open_unique(self, address: int, name_address: int, mode: int) -> int:
        handle = self.add(as_name(self.memory.string(name_address)), mode)
        self.memory.set_words(address, handle)
        self.memory.set_string(name_address, as_string(self.open[handle].name))
        return 0

    @keyword("IOCLOSE")
    @_returning_errors
    def close(self, handle: int) -> int:
        require(handle != CONSOLE)
        if handle == 0 or (handle == PRINTER and handle not in self.open):
            return 0
        self._driver(handle).close()
        del self.open[handle]
        if handle != PRINTER:
            self.context.heap.free(handle & 0xFFFF)
        return 0

    @keyword("IOREAD")
    @_returning_errors
    def read(self, handle: int, address: int, count: int) -> int:
        return signed_word(self._driver(handle).read(address, count & 0xFFFF))

    @keyword("IOWRITE")
    @_returning_errors
    def write(self, handle: int, address: int, count: int) -> int:
        self._driver(handle).write(self.memory.read(address, count))
        return 0

    @keyword("IOSEEK")
    @_returning_errors
    def seek(self, handle: int, mode: int, address: int) -> int:
        self._driver(handle).seek(mode, address)
        return 0

    @keyword("IOA")
    @_returning_errors
    def request(self, handle: int, function: int, status: int, first: int, second: int) -> int:
        if function == drivers.CLOSE:
            self._requests.complete(status, self.close(handle))
        else:
            self._driver(handle).request(function & 0xFF, status, first, second)
        return 0

    @keyword("IOC")
    def request_surely(
        self, handle: int, function: int = 0, status: int = 0, first: int = 0, second: int = 0
    ) -> int:
        if error := self.request(handle, function, status, first, second):
            self._requests.complete(status, error)
        return 0

    @keyword("IOW")
    def request_and_wait(self, handle: int, function: int, first: int, second: int) -> int:
        self.memory.set_words(STATUS_WORD, Error.PENDING)
        self.request_surely(handle, function, STATUS_WORD, first, second)
        return self._requests.wait_for(STATUS_WORD)

    @keyword("IOCANCEL")
    def cancel(self, handle: int) -> int:
        return self.request_and_wait(handle, drivers.CANCEL, 0, 0)

    @keyword("IOWAIT")
    def wait(self) -> int:
        self._requests.wait()
        return 0

    @keyword("IOWAITSTAT")
    def wait_for(self, status: int) -> None:
        self._requests.wait_for(status)

    @keyword("IOSIGNAL")
    def signal(self) -> None:
        self._requests.signals += 1

    @keyword("IOYIELD")
    def give_way(self) -> None:
        self._requests.poll()
