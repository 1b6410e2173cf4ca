"""The running total of a program's work."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any, TypeVar

from opl_export.language.opo import Procedure
from s3a.device.models import Model
from s3a.qcode.context import Context
from s3a.qcode.timing.routines import Call, Routine, Site
from s3a.qcode.timing.tariff import Tariff, costs_of

MOST_TRIES = 128  # cells in a row that `discount` can take back

_Value = TypeVar("_Value")
_SYSTEM = Procedure("", 0, 0, 0, (), (), (), (), (), (), b"")
_MOST_CALLS = 100_000  # chains that are remembered at once


class Meter:
    """It never touches the machine's clock, so a program does the same with it and without.

    Compiled code calls `tick`, `sized` and `nonzero`. A profile overrides what it would itemise.
    """

    def __init__(self, model: Model, tariff: Tariff | None = None) -> None:
        self.tariff = Tariff(costs_of(model)) if tariff is None else tariff
        self.spent = 0  # a price
        self.root = Call(None, Site(0), Routine("", _SYSTEM, []))
        self.site, self.call = self.root.entry, self.root  # of the keyword that is running
        self.on_work: Callable[[float], None] | None = None  # hears of each few milliseconds
        self.on_period: Callable[[Site], None] = lambda _: None
        self.loaded = ""  # the module whose code was last read from a disk
        self.due = 0  # nanoseconds, after which `on_period` is called
        self._calls = 0

    @property
    def seconds(self) -> float:
        return self.tariff.seconds(self.spent)

    def tick(self, site: Site) -> bool:
        """A statement starts. True, so that it can stand before a condition."""
        self.spent += site.price
        if self.spent >= self.due:
            self.on_period(site)
        return True

    def pay(self, site: Site, price: int) -> None:
        self.spent += price

    def charge(self, term: str, count: int = 1) -> None:
        """For the keyword that is running."""
        if count > 0:
            self.pay(self.site, self.tariff[term] * count)

    def sized(self, site: Site, term: str, text: bytes) -> bytes:
        self.spent += self.tariff[term] * len(text)  # not by `pay`, as strings have many of these
        return text

    def nonzero(self, site: Site, term: str, number: _Value) -> _Value:
        if number:
            self.pay(site, self.tariff[term])
        return number

    def callee(self, caller: Call, site: Site, routine: Routine) -> Call:
        """The first time that a chain of calls reaches a routine."""
        self._calls += 1
        if self._calls > _MOST_CALLS:
            self._calls = 0
            for call in caller.chain():
                call.callees.clear()
        caller.callees[routine] = Call(caller, site, routine)
        return caller.callees[routine]

    def hold(self, holder: Hashable, change: int) -> None:
        """A `Call`'s frame, a `Site`'s cells or what a text names has gained bytes of the heap."""

    def discount(self) -> None:
        """The cell that has just been freed was the newest, and was never used."""

    def watch(
        self, context: Context, names: Mapping[str, Any]
    ) -> Mapping[str, Callable[..., None]]:
        """Shown the program that starts, it says what to call before which keywords."""
        return {}
