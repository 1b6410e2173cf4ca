"""How a method says which keywords it measures.

It gets the keyword's name and then its arguments, as `keywords/binding.py` describes them. One
that measures `after` gets the result before the arguments, and is left out if the keyword fails.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, TypeVar

from s3a.qcode.keywords.groups import Keywords
from s3a.qcode.timing.calls import Calls
from s3a.qcode.timing.heap import DeviceHeap
from s3a.qcode.timing.meter import Meter
from s3a.qcode.timing.pulse import Pulse
from s3a.qcode.timing.terms import keyword_term

Measure = Callable[..., None]
_Method = TypeVar("_Method", bound=Measure)


class Parts(NamedTuple):
    meter: Meter
    keywords: Keywords
    heap: DeviceHeap
    calls: Calls
    pulse: Pulse


def _marker(when: str, *names: str) -> Callable[[_Method], _Method]:
    def mark(method: _Method) -> _Method:
        setattr(method, when, names)
        return method

    return mark


before, after = partial(_marker, "before"), partial(_marker, "after")


class Measures:
    def __init__(self, parts: Parts) -> None:
        self.meter, self.keywords, self.heap, self.calls, self.pulse = parts
        self.machine, self.charge = parts.keywords.context.machine, parts.meter.charge
        self.start()

    def start(self) -> None:
        """Set up the state of a new program."""

    def count(self, keyword: str, detail: str, count: int = 1) -> None:
        self.charge(keyword_term(keyword, detail), count)

    def measures(self, when: str) -> Iterator[tuple[str, Measure]]:
        for method in vars(type(self)).values():
            for name in getattr(method, when, ()):
                yield name, partial(method, self, name)
