"""Iterators. A loop asks `_has(index)`, which moves an iterator on, and then `_at(index)`."""

from typing import Any

from opl_export.stdlib.primitives import inline, named, type_name
from opl_export.stdlib.runtime.missing import MISSING, Missing


@named("generator")
class Generator:
    """The compiler writes `_has`, which runs to the next `yield` and sets `_item`."""

    _item: Any
    _has: Any

    @inline
    def _at(self, index: int) -> Any:
        return self._item

    def __iter__(self) -> "Generator":
        return self

    def __next__(self) -> Any:
        if not self._has(0):
            raise StopIteration
        return self._item


class _Stepper(Generator):
    """For an iterator that a script wrote with `__next__`."""

    def __init__(self, iterator: Any) -> None:
        self._iterator = iterator

    def _has(self, index: int) -> bool:
        try:
            self._item = self._iterator.__next__()
        except StopIteration:
            return False
        return True


def _by_index(items: Any) -> Any:
    index = 0
    while True:
        try:
            item = items[index]
        except (IndexError, StopIteration):
            return
        yield item
        index += 1


def _until(function: Any, sentinel: Any) -> Any:
    while (item := function()) != sentinel:
        yield item


def iter(items: Any, sentinel: Any = MISSING, /) -> Any:
    if not isinstance(sentinel, Missing):
        return _until(items, sentinel)
    if hasattr(items, "__iter__"):
        iterator = items.__iter__()
        if not hasattr(iterator, "__next__"):
            raise TypeError("iter() returned non-iterator of type '" + type_name(iterator) + "'")
        return iterator
    if hasattr(items, "__getitem__"):
        return _by_index(items)
    raise TypeError("'" + type_name(items) + "' object is not iterable")


def cursor(items: Any) -> Any:
    iterator = iter(items)
    return iterator if isinstance(iterator, Generator) else _Stepper(iterator)


def next(iterator: Any, default: Any = MISSING, /) -> Any:
    if not hasattr(iterator, "__next__"):
        raise TypeError("'" + type_name(iterator) + "' object is not an iterator")
    if isinstance(default, Missing):
        return iterator.__next__()
    for item in iterator if isinstance(iterator, Generator) else _Stepper(iterator):
        return item
    return default
