"""Holds the library of scripts, running as Python, against the real thing."""

from contextlib import contextmanager

from opl_export.portable import host
from s3a.qcode.numbers import elementary

KEYWORDS = {"INTF": lambda value: float(int(value)), "INT": int, "ABS": abs, "SQR": elementary.sqrt}


class Calculator:
    """OPL's arithmetic keywords, with the machine's own errors in the last digits."""

    def call(self, keyword, arguments):
        return (KEYWORDS.get(keyword) or getattr(elementary, keyword.lower()))(*arguments)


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


def calls(text):
    """The expressions of a table that has semicolons or line ends between them."""
    return [call.strip() for call in text.strip().replace("\n", ";").split(";")]
