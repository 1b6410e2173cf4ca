"""Turns a request to end the process into an exception, so that each `finally` has its turn."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

ENDINGS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP", "SIGBREAK")]


class Terminated(BaseException):
    """Like KeyboardInterrupt, for the signal whose number it holds."""


@contextmanager
def ending_cleanly() -> Iterator[None]:
    """Leaves alone a signal that is ignored, as under `nohup`, or that has a handler already."""
    may_handle = threading.current_thread() is threading.main_thread()
    taken = [each for each in ENDINGS if may_handle and signal.getsignal(each) is signal.SIG_DFL]

    def end(number: int, _: object) -> None:
        for each in taken:  # a closing terminal sends two, and the second must not stop the tidying
            signal.signal(each, lambda *_: None)
        raise Terminated(number)

    for each in taken:
        signal.signal(each, end)
    try:
        yield
    except Terminated as signalled:
        raise SystemExit(128 + signalled.args[0]) from None  # as a shell reports it
    finally:
        for each in taken:
            signal.signal(each, signal.SIG_DFL)
