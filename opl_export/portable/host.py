"""What stands in for the machine while exportable Python runs as Python.

A back end binds its host in a context variable, so one process can run several machines.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from mmap import mmap
from typing import Any, Protocol, TypeVar, cast

from opl_export.problems import Problem
from opl_export.support import AppFacts

_Function = TypeVar("_Function", bound=Callable[..., object])


class Host(Protocol):
    facts: AppFacts
    memory: mmap
    addresses: dict[object, int]
    """Of each global variable that has been used."""

    def call(self, keyword: str, arguments: Sequence[Any]) -> Any:
        """Strings are bytes. A variable is its address; a string's comes with its capacity."""

    def allocate(self, size: int) -> int: ...

    def release(self, address: int) -> None:
        """Any thread may call it."""


BOUND: ContextVar[Host | None] = ContextVar("host", default=None)


@contextmanager
def bound(host: Host) -> Iterator[None]:
    token = BOUND.set(host)
    try:
        yield
    finally:
        BOUND.reset(token)


def current() -> Host:
    if (host := BOUND.get()) is None:
        raise Problem(
            "there is no machine here: start the app with s3a.testing.start, "
            "or override this method in your subclass of Psion"
        )
    return host


def facts() -> AppFacts:
    """Of the running app. The exporter takes them as constants."""
    return current().facts


INLINE: set[object] = set()
HOT: set[object] = set()
ON_A_MACHINE: dict[object, object] = {}  # what the exporter takes for the result of `or_else`


def inline(function: _Function) -> _Function:
    """Has the exporter write a function out at each call, so that it needs no procedure.

    The function assigns to no name, and returns only in its last statement.
    """
    INLINE.add(function.__code__)
    return function


def hot(function: _Function) -> _Function:
    """Has the exporter write it out where a loop calls it. It has no variable from `opl`."""
    HOT.add(function.__code__)
    return function


def or_else(plain: _Function) -> Callable[[_Function], _Function]:
    """Has `plain` stand in for a quicker function where there is no machine, as in a unit test."""

    def decorate(function: _Function) -> _Function:
        @wraps(function)
        def either(*args: object) -> object:
            return (plain if BOUND.get() is None else function)(*args)

        ON_A_MACHINE[either] = function
        return cast(_Function, either)

    return decorate
