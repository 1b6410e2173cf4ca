"""Python's list."""

from collections.abc import Iterator
from typing import Any

from opl_export.stdlib.primitives import (
    Array,
    Count,
    cold,
    hot,
    inline,
    is_exactly,
    named,
    type_name,
)
from opl_export.stdlib.runtime.indexing import (
    Indexed,
    bound,
    end_of,
    first_of,
    from_end,
    integer,
    listed,
    steps,
)
from opl_export.stdlib.runtime.missing import MISSING, Missing


@named("list")
class List(Indexed):
    _size: Count

    @hot
    def __init__(self, items: Any = MISSING) -> None:
        self._items: Array[Any] = Array(0)
        self._size = 0
        if not isinstance(items, Missing):
            self._extend(items)

    @cold
    def _reserve(self, room: int) -> None:
        if room > self._items.size():
            items: Array[Any] = Array(room)
            if self._size:
                items.move(0, self._items, 0, self._size)
            self._items = items

    @cold
    def _sized(self, size: int) -> Array[Any]:
        """For a display, which fills in the items before anything else can see the list."""
        items: Array[Any] = Array(size)
        self._items = items
        self._size = size
        return items

    def _copy_items(self, copy_of: Any) -> None:
        items = self._items
        self._items = Array(self._size)
        self._items.move(0, items, 0, self._size)
        for at in range(self._size):
            self._items.set(at, copy_of(items.get(at)))

    @inline
    def _has(self, index: int) -> bool:
        return index < self._size

    @inline
    def _at(self, index: int) -> Any:
        return self._items.get(index)

    @inline
    def __len__(self) -> int:
        return self._size

    @hot
    def __getitem__(self, index: int) -> Any:
        if not isinstance(index, int):
            raise _not_an_index(index)
        if index < 0 or index >= self._size:
            index = _from_end(index, self._size)
        return self._items.get(index)

    @hot
    def __setitem__(self, index: int, item: Any) -> None:
        if not isinstance(index, int):
            raise _not_an_index(index)
        if index < 0 or index >= self._size:
            index = _assigned_from_end(index, self._size)
        self._items.set(index, item)

    def __delitem__(self, index: int) -> None:
        if not isinstance(index, int):
            raise _not_an_index(index)
        if index < 0 or index >= self._size:
            index = _assigned_from_end(index, self._size)
        self._cut(index, 1)

    def _cut(self, start: int, count: int) -> None:
        self._size -= count
        self._items.move(start, self._items, start + count, self._size - start)
        self._items.forget(self._size, count)

    def _open(self, start: int, count: int) -> None:
        """Make a gap, which the caller fills."""
        if self._size + count > self._items.size():
            self._reserve(self._size + count + (self._size >> 1))
        self._items.move(start + count, self._items, start, self._size - start)
        self._size += count

    @hot
    def append(self, item: Any) -> None:
        size = self._size
        if size == self._items.size():
            self._reserve(size + (size >> 1) + 4)
        self._items.set(size, item)
        self._size = size + 1

    # A script's subclass may override a public method; Python's own methods never call that one.
    def _extend(self, items: Any) -> None:
        if isinstance(items, List):
            if not is_exactly(items, List):  # it may have its own `__iter__`
                items = [item for item in items]  # noqa: C416
            count = items._size
            self._open(self._size, count)
            self._items.move(self._size - count, items._items, 0, count)
        else:
            for item in items:
                List.append(self, item)

    def extend(self, items: Any) -> None:
        self._extend(items)

    def insert(self, index: int, item: Any) -> None:
        at = bound(integer(index), self._size, 0)
        self._open(at, 1)
        self._items.set(at, item)

    def pop(self, index: int | None = None) -> Any:
        if self._size == 0:
            raise IndexError("pop from empty list")
        if index is None:
            at = self._size - 1
        else:
            at = integer(index)
            if at < 0 or at >= self._size:
                at = from_end(at, self._size, "pop index out of range")
        item = self._items.get(at)
        self._cut(at, 1)
        return item

    def clear(self) -> None:
        self._cut(0, self._size)

    def _find(self, item: Any, at: int) -> int:
        while at < self._size:
            if self._items.get(at) == item:
                return at
            at += 1
        return -1

    def __contains__(self, item: Any) -> bool:
        return self._find(item, 0) >= 0

    def index(self, item: Any, start: int | None = None, stop: int | None = None) -> int:
        at = self._find(item, 0 if start is None else bound(start, self._size, 0))
        if at < 0 or (stop is not None and at >= bound(stop, self._size, 0)):
            raise ValueError(repr(item) + " is not in list")
        return at

    def count(self, item: Any) -> int:
        count = 0
        for at in range(self._size):
            if self._items.get(at) == item:
                count += 1
        return count

    def remove(self, item: Any) -> None:
        at = self._find(item, 0)
        if at < 0:
            raise ValueError("list.remove(x): x not in list")
        self._cut(at, 1)

    def _part(self, start: int, count: int) -> "List":
        part = List()
        part._reserve(count)
        part._items.move(0, self._items, start, count)
        part._size = count
        return part

    def copy(self) -> "List":
        return self._part(0, self._size)

    def _slice(self, start: int | None, stop: int | None, step: int | None) -> "List":
        if step is None:
            at = bound(start, self._size, 0)
            end = bound(stop, self._size, self._size)
            return self._part(at, end - at if end > at else 0)
        at = first_of(start, step, self._size)
        part = List()
        for number in range(steps(at, end_of(stop, step, self._size), step)):
            part.append(self._items.get(at + number * step))
        return part

    def _set_slice(self, start: int | None, stop: int | None, step: int | None, items: Any) -> None:
        new = List(items)
        if step is not None and step != 1:
            self._set_spaced(start, stop, step, new)
            return
        at = bound(start, self._size, 0)
        self._delete_slice(at, stop, None)
        self._open(at, new._size)
        self._items.move(at, new._items, 0, new._size)

    def _set_spaced(self, start: int | None, stop: int | None, step: int, new: "List") -> None:
        at = first_of(start, step, self._size)
        count = steps(at, end_of(stop, step, self._size), step)
        if count != new._size:
            raise ValueError(
                f"attempt to assign sequence of size {new._size} to extended slice of size {count}"
            )
        for number in range(count):
            self._items.set(at + number * step, new._items.get(number))

    def _delete_slice(self, start: int | None, stop: int | None, step: int | None) -> None:
        if step is None:
            at = bound(start, self._size, 0)
            end = bound(stop, self._size, self._size)
            if end > at:
                self._cut(at, end - at)
        else:
            at = first_of(start, step, self._size)
            for _ in range(steps(at, end_of(stop, step, self._size), step)):
                self._cut(at, 1)
                at += step - 1 if step > 0 else step

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, List):
            return NotImplemented
        both = List()
        both._reserve(self._size + other._size)
        both._extend(self if is_exactly(self, List) else List.copy(self))
        both._extend(other if is_exactly(other, List) else List.copy(other))
        return both

    def __iadd__(self, items: Any) -> Any:
        self._extend(items)
        return self

    def _repeat(self, times: int) -> None:
        total = self._size * times if times > 0 else 0
        self._reserve(total)
        while self._size < total:
            count = min(self._size, total - self._size)
            self._items.move(self._size, self._items, 0, count)
            self._size += count
        self._size = total

    def __mul__(self, times: Any) -> Any:
        if not isinstance(times, int):
            return NotImplemented
        product = self._part(0, self._size)
        product._repeat(times)
        return product

    def __rmul__(self, times: Any) -> Any:
        return self.__mul__(times)

    def __imul__(self, times: Any) -> Any:
        if not isinstance(times, int):
            return NotImplemented
        self._repeat(times)
        return self

    def _shared(self, other: "List") -> int:
        """How many items at the front are equal."""
        at = 0
        while at < self._size and at < other._size and self._items.get(at) == other._items.get(at):
            at += 1
        return at

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, List):
            return NotImplemented
        return self._size == other._size and self._shared(other) == self._size

    def __lt__(self, other: Any) -> Any:
        if not isinstance(other, List):
            return NotImplemented
        at = self._shared(other)
        if at < self._size and at < other._size:
            return self._items.get(at) < other._items.get(at)
        return self._size < other._size

    def __le__(self, other: Any) -> Any:
        if not isinstance(other, List):
            return NotImplemented
        at = self._shared(other)
        if at < self._size and at < other._size:
            return self._items.get(at) <= other._items.get(at)
        return self._size <= other._size

    def __gt__(self, other: Any) -> Any:
        return other.__lt__(self) if isinstance(other, List) else NotImplemented

    def __ge__(self, other: Any) -> Any:
        return other.__le__(self) if isinstance(other, List) else NotImplemented

    def __reversed__(self) -> Iterator[Any]:
        return self._backwards(self._size - 1)

    def _backwards(self, at: int) -> Iterator[Any]:
        while 0 <= at < self._size:
            yield self._items.get(at)
            at -= 1

    def reverse(self) -> None:
        items = self._items
        low = 0
        high = self._size - 1
        while low < high:
            item = items.get(low)
            items.set(low, items.get(high))
            items.set(high, item)
            low += 1
            high -= 1

    def sort(self, *, key: Any = None, reverse: Any = None) -> None:
        """Equal items keep their order, so a descending sort turns the list before and after."""
        if key is None:
            if reverse is not None and reverse:
                List.reverse(self)
            _sort(self, None)
        else:
            keys = List()
            keys._reserve(self._size)
            for at in range(self._size):
                keys.append(key(self._items.get(at)))
            if reverse is not None and reverse:
                keys.reverse()
                List.reverse(self)
            _sort(keys, self)
        if reverse is not None and reverse:
            List.reverse(self)

    def _move_back(self, at: int, to: int) -> None:
        item = self._items.get(at)
        self._items.move(to + 1, self._items, to, at - to)
        self._items.set(to, item)

    def __repr__(self) -> str:
        return "[" + listed(self if is_exactly(self, List) else List.copy(self)) + "]"


@cold
def _from_end(index: int, size: int) -> int:
    return from_end(index, size, "list index out of range")


@cold
def _assigned_from_end(index: int, size: int) -> int:
    return from_end(index, size, "list assignment index out of range")


def _sort(keys: List, items: List | None) -> None:
    """Binary insertion: n log n comparisons, n if already in order, and no second array.

    A block move costs the device about as much as one comparison.
    """
    for at in range(1, keys._size):
        key = keys._items.get(at)
        high = at - 1
        if key < keys._items.get(high):
            low = 0
            while low < high:
                middle = (low + high) >> 1
                if key < keys._items.get(middle):
                    high = middle
                else:
                    low = middle + 1
            keys._move_back(at, low)
            if items is not None:
                items._move_back(at, low)


def _not_an_index(index: object) -> TypeError:
    return TypeError("list indices must be integers or slices, not " + type_name(index))
