"""Indexes and slices of sequences, and iteration by index."""

from collections.abc import Iterator
from typing import Any

from opl_export.stdlib.primitives import inline, type_name


class Indexed:
    """A container whose `for` loop needs no iterator: it asks for item 0, 1, 2 and so on."""

    def _has(self, index: int) -> bool:
        raise NotImplementedError

    def _at(self, index: int) -> Any:
        raise NotImplementedError

    def __iter__(self) -> Iterator[Any]:
        index = 0
        while self._has(index):
            yield self._at(index)
            index += 1


class Watched:
    """The same, for a container that must not change in the loop: `_has` checks the mark."""

    def _mark(self) -> int:
        raise NotImplementedError

    def _has(self, index: int, mark: int | None = None) -> bool:
        raise NotImplementedError

    def _at(self, index: int) -> Any:
        raise NotImplementedError

    def __iter__(self) -> Iterator[Any]:
        mark = self._mark()
        index = 0
        while self._has(index, mark):
            yield self._at(index)
            index += 1


@inline
def integer(value: object) -> int:
    """An argument that must be an int."""
    if not isinstance(value, int):
        raise TypeError("'" + type_name(value) + "' object cannot be interpreted as an integer")
    return value


def from_end(index: int, size: int, complaint: str) -> int:
    """The place of an index that is not in range(size)."""
    if not -size <= index < 0:
        raise IndexError(complaint)
    return index + size


@inline
def bound(index: int | None, size: int, default: int, lowest: int = 0) -> int:
    """One end of a slice. `lowest` is -1 for a slice that runs backwards."""
    if index is None:
        return default
    if not isinstance(index, int):
        raise TypeError("slice indices must be integers or None or have an __index__ method")
    if index < 0:
        return index + size if index + size > lowest else lowest
    return index + 0 if index < size + lowest else size + lowest


def first_of(start: int | None, step: int, size: int) -> int:
    if step == 0:
        raise ValueError("slice step cannot be zero")
    return bound(start, size, 0, 0) if step > 0 else bound(start, size, size - 1, -1)


def end_of(stop: int | None, step: int, size: int) -> int:
    return bound(stop, size, size, 0) if step > 0 else bound(stop, size, -1, -1)


def steps(start: int, stop: int, step: int) -> int:
    """len(range(start, stop, step))"""
    if step > 0:
        return (stop - start - 1) // step + 1 if start < stop else 0
    return (start - stop - 1) // -step + 1 if start > stop else 0


def listed(items: Any) -> str:
    """The items' reprs, with commas between them."""
    text = ""
    comma = ""
    for item in items:
        text += comma + repr(item)
        comma = ", "
    return text
