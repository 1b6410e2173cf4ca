"""Python's set and frozenset.

The items lie in the order of their hashes and are found by binary search. That needs no spare
places and no rehashing, and small ints come out ascending, as they mostly do in CPython.
"""

from typing import Any

from opl_export.stdlib.primitives import Array, Count, count, hot, inline, named, shorts, type_name
from opl_export.stdlib.runtime.indexing import Watched, listed
from opl_export.stdlib.runtime.missing import MISSING, Missing


class SetBase(Watched):
    _size: Count

    @hot
    def __init__(self, items: Any = MISSING) -> None:
        self._items: Array[Any] = Array(0)
        self._hashes = shorts(0)
        self._size = 0
        if not isinstance(items, Missing):
            self._update(items)

    def _empty(self) -> "SetBase":
        raise NotImplementedError

    def _reserve(self, room: int) -> None:
        items: Array[Any] = Array(room)
        hashes = shorts(room)
        if self._size:
            items.move(0, self._items, 0, self._size)
            hashes.move(0, self._hashes, 0, self._size)
        self._items = items
        self._hashes = hashes

    def _copy_items(self, copy_of: Any) -> None:
        items, size = self._items, self._size
        self._size = 0
        self._reserve(size)
        for at in range(size):
            self._add(copy_of(items.get(at)))

    @hot
    def _find(self, item: Any, code: int) -> int:
        """The item's place, or -1 less the place where it would go."""
        hashes = self._hashes
        low = 0
        high = self._size
        while low < high:
            middle = count(low + (count(high - low) >> 1))
            if hashes.get(middle) < code:
                low = middle + 1
            else:
                high = middle
        while low < self._size:
            if hashes.get(low) != code:
                break
            if self._items.get(low) == item:
                return low
            low += 1
        return -1 - low

    def _add(self, item: Any) -> None:
        code = hash(item) & 0x7FFF
        at = -1 - self._find(item, code)
        if at >= 0:
            if self._size == self._items.size():
                self._reserve(self._size + (self._size >> 1) + 4)
            if at < self._size:
                self._items.move(at + 1, self._items, at, self._size - at)
                self._hashes.move(at + 1, self._hashes, at, self._size - at)
            self._items.set(at, item)
            self._hashes.set(at, code)
            self._size += 1

    def _cut(self, at: int) -> None:
        self._size -= 1
        self._items.move(at, self._items, at + 1, self._size - at)
        self._hashes.move(at, self._hashes, at + 1, self._size - at)
        self._items.forget(self._size, 1)

    def _discard(self, item: Any) -> bool:
        if isinstance(item, Set):
            return self._discard(FrozenSet(item))
        at = self._find(item, hash(item) & 0x7FFF)
        if at >= 0:
            self._cut(at)
        return at >= 0

    def _update(self, items: Any) -> None:
        for item in items:
            self._add(item)

    def _keep(self, items: Any, shared: bool) -> None:
        """Keep those that are among the items, or those that are not."""
        other = items if isinstance(items, SetBase) else Set(items)
        at = self._size
        while at:
            at -= 1
            if (other._find(self._items.get(at), self._hashes.get(at)) >= 0) != shared:
                self._cut(at)

    def _toggle(self, items: Any) -> None:
        for item in Set(items):
            if not self._discard(item):
                self._add(item)

    @inline
    def _mark(self) -> int:
        return self._size

    @hot
    def _has(self, index: int, mark: int | None = None) -> bool:
        if mark is not None and mark != self._size:
            raise RuntimeError("Set changed size during iteration")
        return index < self._size

    @inline
    def _at(self, index: int) -> Any:
        return self._items.get(index)

    @inline
    def __len__(self) -> int:
        return self._size

    def __contains__(self, item: Any) -> bool:
        if isinstance(item, Set):
            return FrozenSet(item) in self
        return self._find(item, hash(item) & 0x7FFF) >= 0

    def copy(self) -> Any:
        made = self._empty()
        made._reserve(self._size)
        made._items.move(0, self._items, 0, self._size)
        made._hashes.move(0, self._hashes, 0, self._size)
        made._size = self._size
        return made

    def union(self, *others: Any) -> Any:
        made = self.copy()
        for other in others:
            made._update(other)
        return made

    def intersection(self, *others: Any) -> Any:
        made = self.copy()
        for other in others:
            made._keep(other, True)
        return made

    def _those(self, other: "SetBase", shared: bool) -> Any:
        """Those that are in the other set, or those that are not. Both are walked in order."""
        made = self._empty()
        made._reserve(self._size)
        theirs, size, low = other._hashes, other._size, 0
        for at in range(self._size):
            item, code = self._items.get(at), self._hashes.get(at)
            is_there, place = False, low
            while place < size:
                if theirs.get(place) > code:
                    break
                if theirs.get(place) < code:
                    low = place + 1
                elif other._items.get(place) == item:
                    is_there = True
                    break
                place += 1
            if is_there == shared:
                made._items.set(made._size, item)
                made._hashes.set(made._size, code)
                made._size += 1
        return made

    def difference(self, *others: Any) -> Any:
        made = self.copy()
        for other in others:
            made._keep(other, False)
        return made

    def symmetric_difference(self, other: Any) -> Any:
        made = self.copy()
        made._toggle(other)
        return made

    def __or__(self, other: Any) -> Any:
        return self.union(other) if isinstance(other, SetBase) else NotImplemented

    def __and__(self, other: Any) -> Any:
        return self._those(other, True) if isinstance(other, SetBase) else NotImplemented

    def __sub__(self, other: Any) -> Any:
        return self._those(other, False) if isinstance(other, SetBase) else NotImplemented

    def __xor__(self, other: Any) -> Any:
        return self.symmetric_difference(other) if isinstance(other, SetBase) else NotImplemented

    def issuperset(self, other: Any) -> bool:
        for item in other:  # noqa: SIM110
            if item not in self:
                return False
        return True

    def issubset(self, other: Any) -> bool:
        return (other if isinstance(other, SetBase) else Set(other)).issuperset(self)

    def isdisjoint(self, other: Any) -> bool:
        for item in other:  # noqa: SIM110
            if item in self:
                return False
        return True

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, SetBase):
            return NotImplemented
        return self._size == other._size and self.issuperset(other)

    def __le__(self, other: Any) -> Any:
        return other.issuperset(self) if isinstance(other, SetBase) else NotImplemented

    def __ge__(self, other: Any) -> Any:
        return self.issuperset(other) if isinstance(other, SetBase) else NotImplemented

    def __lt__(self, other: Any) -> Any:
        if not isinstance(other, SetBase):
            return NotImplemented
        return self._size < other._size and other.issuperset(self)

    def __gt__(self, other: Any) -> Any:
        return other.__lt__(self) if isinstance(other, SetBase) else NotImplemented

    def __repr__(self) -> str:
        name = type_name(self)
        if self._size == 0:
            return name + "()"
        text = "{" + listed(self) + "}"
        return text if name == "set" else name + "(" + text + ")"


@named("set")
class Set(SetBase):
    @inline
    def _empty(self) -> "Set":
        return Set()

    def add(self, item: Any) -> None:
        self._add(item)

    def discard(self, item: Any) -> None:
        self._discard(item)

    def remove(self, item: Any) -> None:
        if not self._discard(item):
            raise KeyError(item)

    def pop(self) -> Any:
        if self._size == 0:
            raise KeyError("pop from an empty set")
        item = self._items.get(0)
        self._cut(0)
        return item

    def clear(self) -> None:
        self._size = 0
        self._reserve(0)

    def update(self, *others: Any) -> None:
        for other in others:
            self._update(other)

    def intersection_update(self, *others: Any) -> None:
        for other in others:
            self._keep(other, True)

    def difference_update(self, *others: Any) -> None:
        for other in others:
            self._keep(other, False)

    def symmetric_difference_update(self, other: Any) -> None:
        self._toggle(other)

    def __ior__(self, other: Any) -> Any:
        if not isinstance(other, SetBase):
            return NotImplemented
        self._update(other)
        return self

    def __iand__(self, other: Any) -> Any:
        if not isinstance(other, SetBase):
            return NotImplemented
        self._keep(other, True)
        return self

    def __isub__(self, other: Any) -> Any:
        if not isinstance(other, SetBase):
            return NotImplemented
        self._keep(other, False)
        return self

    def __ixor__(self, other: Any) -> Any:
        if not isinstance(other, SetBase):
            return NotImplemented
        self._toggle(other)
        return self


@named("frozenset")
class FrozenSet(SetBase):
    @inline
    def _empty(self) -> "FrozenSet":
        return FrozenSet()

    def __hash__(self) -> int:
        code = 0
        for at in range(self._size):
            code = (code * 31 + (self._hashes.get(at) & 0x7FFF)) & 0x7FFF
        return code
