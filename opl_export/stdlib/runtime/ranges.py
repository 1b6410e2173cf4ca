"""Python's range, where it is a value. The compiler writes `for i in range(n)` itself."""

from collections.abc import Iterator
from typing import Any

from opl_export.stdlib.primitives import inline, named, type_name
from opl_export.stdlib.runtime.indexing import Indexed, end_of, first_of, from_end, integer, steps
from opl_export.stdlib.runtime.missing import MISSING, Missing


@named("range")
class Range(Indexed):
    def __init__(self, start: Any, stop: Any = MISSING, step: Any = 1, /) -> None:
        self._start = 0 if isinstance(stop, Missing) else integer(start) + 0
        self._stop = integer(start if isinstance(stop, Missing) else stop) + 0
        self._step = integer(step) + 0
        if self._step == 0:
            raise ValueError("range() arg 3 must not be zero")
        self._size = steps(self._start, self._stop, self._step)

    @property
    def start(self) -> int:
        return self._start

    @property
    def stop(self) -> int:
        return self._stop

    @property
    def step(self) -> int:
        return self._step

    @inline
    def _has(self, index: int) -> bool:
        return index < self._size

    @inline
    def _at(self, index: int) -> int:
        return self._start + index * self._step

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, index: int) -> int:
        if not isinstance(index, int):
            raise TypeError("range indices must be integers or slices, not " + type_name(index))
        if index < 0 or index >= self._size:
            index = from_end(index, self._size, "range object index out of range")
        return self._at(index)

    def _slice(self, start: int | None, stop: int | None, step: int | None) -> "Range":
        by = 1 if step is None else step
        first = self._at(first_of(start, by, self._size))
        return Range(first, self._at(end_of(stop, by, self._size)), self._step * by)

    def __contains__(self, value: Any) -> bool:
        if not isinstance(value, (int, float)) or self._size == 0:
            return False
        last = self._at(self._size - 1)
        within = self._start <= value <= last or last <= value <= self._start
        return within and (value - self._start) % self._step == 0

    def index(self, value: Any) -> int:
        if value not in self:
            raise ValueError(repr(value) + " is not in range")
        return (int(value) - self._start) // self._step

    def count(self, value: Any) -> int:
        return 1 if value in self else 0

    def __reversed__(self) -> Iterator[int]:
        index = self._size
        while index:
            index -= 1
            yield self._at(index)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Range):
            return NotImplemented
        return (
            self._size == other._size
            and (self._size < 1 or self._start == other._start)
            and (self._size < 2 or self._step == other._step)
        )

    def __hash__(self) -> int:
        return self._size

    def __repr__(self) -> str:
        step = "" if self._step == 1 else f", {self._step}"
        return f"range({self._start}, {self._stop}{step})"
