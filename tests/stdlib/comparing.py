"""Holds the library of scripts, running as Python, against the real thing."""

import math
from contextlib import contextmanager

from opl_export.portable import host

KEYWORDS = {
    "INTF": lambda value: float(int(value)),
    "INT": int,
    "ABS": abs,
    "LOG": math.log10,
    "LN": math.log,
    "SQR": math.sqrt,
}


class Calculator:
    """OPL's arithmetic keywords. test_compiled_library.py runs the machine's own."""

    def call(self, keyword, arguments):
        return (KEYWORDS.get(keyword) or getattr(math, keyword.lower()))(*arguments)


@contextmanager
def calculator():
    with host.bound(Calculator()):
        yield


def outcome(function, *arguments, **named):
    """The repr of the result, or the exception's class and message."""
    try:
        return repr(function(*arguments, **named))
    except Exception as error:
        return f"{type(error).__name__}: {error}"


def agree(ours, real, *arguments, **named):
    with calculator():
        got = outcome(ours, *arguments, **named)
    assert got == outcome(real, *arguments, **named), (real, arguments, named)
