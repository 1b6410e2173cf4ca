"""Python's `collections`. The compiler makes a class of each call of `namedtuple`."""

from collections.abc import Iterator
from typing import Any
from typing import NamedTuple as namedtuple  # noqa: F401

from opl_export.stdlib.primitives import is_exactly, type_name
from opl_export.stdlib.runtime.dicts import Dict
from opl_export.stdlib.runtime.indexing import Watched, from_end, integer, listed
from opl_export.stdlib.runtime.lists import List
from opl_export.stdlib.runtime.missing import MISSING, Missing


class defaultdict(Dict):
    def __init__(self, factory: Any = None, items: Any = MISSING, /, **kwargs: Any) -> None:
        self.default_factory = factory
        super().__init__(items, **kwargs)
        if factory is not None and not callable(factory):
            raise TypeError("first argument must be callable or None")

    def __missing__(self, key: Any) -> Any:
        factory = self.default_factory
        if factory is None:
            raise KeyError(key)
        value = factory()
        self[key] = value
        return value

    def copy(self) -> "defaultdict":
        return type(self)(self.default_factory, self)

    def __ror__(self, other: Any) -> Any:
        if not isinstance(other, Dict):
            return NotImplemented
        return type(self)(self.default_factory, other).__ior__(self)

    def __repr__(self) -> str:
        return type_name(self) + "(" + repr(self.default_factory) + ", " + super().__repr__() + ")"


class OrderedDict(Dict):
    """Unlike a dict, it puts all its items through a subclass's `__setitem__`."""

    def _update(self, items: Any) -> None:
        if is_exactly(self, OrderedDict):
            super()._update(items)
        else:
            for key, value in Dict(items).items():
                self[key] = value

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if key in self:
            return self[key]
        self[key] = default
        return default

    def move_to_end(self, key: Any, last: bool = True) -> None:
        at = self._find(key)
        if at < 0:
            raise KeyError(key)
        held, value = self._pop_at(at)
        self._add(held, value)
        if not last:
            for other in List(self)._slice(None, -1, None):
                self.move_to_end(other)

    def popitem(self, last: bool = True) -> tuple[Any, Any]:
        if self._size == 0:
            raise KeyError("dictionary is empty")
        at = self._used - 1 if last else 0
        while self._links.get(self._mask + 1 + at) == -2:
            at += 1
        return self._pop_at(at)

    def copy(self) -> "OrderedDict":
        return type(self)(self)

    def __ror__(self, other: Any) -> Any:
        return type(self)(other).__ior__(self) if isinstance(other, Dict) else NotImplemented

    def __eq__(self, other: object) -> bool:
        if isinstance(other, OrderedDict) and List(self) != List(other):
            return False
        return super().__eq__(other)

    def __repr__(self) -> str:
        return type_name(self) + ("([" + listed(self.items()) + "])" if self else "()")


class Counter(Dict):
    def __init__(self, items: Any = None, /, **kwargs: Any) -> None:
        super().__init__()
        self.update(items, **kwargs)

    def __missing__(self, key: Any) -> int:
        return 0

    def __delitem__(self, key: Any) -> None:
        self.pop(key, None)

    def _bump(self, key: Any, by: Any) -> None:
        at = self._find(key)
        if at < 0:
            self._add(key, by)
        else:
            self._values.set(at, self._values.get(at) + by)

    def _count(self, items: Any, sign: int) -> None:
        if isinstance(items, Dict):
            for key, count in items.items():
                self._bump(key, count * sign)
        elif items is not None:
            for key in items:
                self._bump(key, sign)

    def update(self, items: Any = None, /, **kwargs: Any) -> None:
        self._count(items, 1)
        if kwargs:
            self._count(Dict(kwargs), 1)

    def subtract(self, items: Any = None, /, **kwargs: Any) -> None:
        self._count(items, -1)
        if kwargs:
            self._count(Dict(kwargs), -1)

    def total(self) -> Any:
        return sum(self.values())

    def most_common(self, n: int | None = None) -> list[tuple[Any, Any]]:
        pairs = sorted(self.items(), key=lambda pair: pair[1], reverse=True)
        return pairs if n is None else pairs[: max(n, 0)]

    def elements(self) -> Iterator[Any]:
        for key, count in self.items():
            for _ in range(count):
                yield key

    def copy(self) -> "Counter":
        return type(self)(self)

    def _positive(self) -> "Counter":
        for key in List(self):
            if self[key] <= 0:
                del self[key]
        return self

    def __iadd__(self, other: Any) -> "Counter":
        self._count(other, 1)
        return self._positive()

    def __isub__(self, other: Any) -> "Counter":
        self._count(other, -1)
        return self._positive()

    def __ior__(self, other: Any) -> "Counter":
        for key, count in other.items():
            if count > self[key]:
                self[key] = count
        return self._positive()

    def __iand__(self, other: Any) -> "Counter":
        for key, count in self.items():
            if other[key] < count:
                self[key] = other[key]
        return self._positive()

    def __add__(self, other: Any) -> Any:
        return Counter(self).__iadd__(other) if isinstance(other, Counter) else NotImplemented

    def __sub__(self, other: Any) -> Any:
        return Counter(self).__isub__(other) if isinstance(other, Counter) else NotImplemented

    def __or__(self, other: Any) -> Any:
        return Counter(self).__ior__(other) if isinstance(other, Counter) else NotImplemented

    def __and__(self, other: Any) -> Any:
        return Counter(self).__iand__(other) if isinstance(other, Counter) else NotImplemented

    def __pos__(self) -> "Counter":
        return Counter(self)._positive()

    def __neg__(self) -> "Counter":
        return Counter().__isub__(self)

    def _within(self, other: "Counter") -> bool:
        return all(self[key] <= other[key] for key in self) and all(
            self[key] <= other[key] for key in other
        )

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Counter):
            return self._within(other) and other._within(self)
        return super().__eq__(other)

    def __le__(self, other: Any) -> Any:
        return self._within(other) if isinstance(other, Counter) else NotImplemented

    def __ge__(self, other: Any) -> Any:
        return other._within(self) if isinstance(other, Counter) else NotImplemented

    def __lt__(self, other: Any) -> Any:
        return self <= other and self != other

    def __gt__(self, other: Any) -> Any:
        return self >= other and self != other

    def __repr__(self) -> str:
        return type_name(self) + "(" + (repr(Dict(self.most_common())) if self else "") + ")"


class deque(Watched):
    """A list inside: at the sizes that fit the device, a block move is quicker than a ring."""

    def __init__(self, iterable: Any = MISSING, maxlen: int | None = None) -> None:
        self._list = List()
        self._maxlen = maxlen
        self._changes = 0
        if maxlen is not None and maxlen < 0:
            raise ValueError("maxlen must be non-negative")
        if not isinstance(iterable, Missing):
            for item in iterable:
                deque.append(self, item)

    @property
    def maxlen(self) -> int | None:
        return self._maxlen

    def _copy_items(self, copy_of: Any) -> None:
        self._list = self._list.copy()

    def _mark(self) -> int:
        return self._changes

    def _has(self, index: int, mark: int | None = None) -> bool:
        if mark is not None and mark != self._changes:
            raise RuntimeError("deque mutated during iteration")
        return index < self._list._size

    def _at(self, index: int) -> Any:
        return self._list._items.get(index)

    def _place(self, index: int) -> int:
        if 0 <= integer(index) < self._list._size:
            return index
        return from_end(index, self._list._size, "deque index out of range")

    def _take(self, at: int) -> Any:
        if self._list._size == 0:
            raise IndexError("pop from an empty deque")
        item = self._list._items.get(at)
        self._list._cut(at, 1)
        self._changes += 1
        return item

    def __len__(self) -> int:
        return self._list._size

    def __getitem__(self, index: int) -> Any:
        return self._list._items.get(self._place(index))

    def __setitem__(self, index: int, item: Any) -> None:
        self._list._items.set(self._place(index), item)

    def __delitem__(self, index: int) -> None:
        self._take(self._place(index))

    def __contains__(self, item: Any) -> bool:
        return self._list._find(item, 0) >= 0

    def append(self, item: Any) -> None:
        self._list.append(item)
        self._changes += 1
        maxlen = self._maxlen
        if maxlen is not None and self._list._size > maxlen:
            self._take(0)

    def appendleft(self, item: Any) -> None:
        self._list._open(0, 1)
        self._list._items.set(0, item)
        self._changes += 1
        maxlen = self._maxlen
        if maxlen is not None and self._list._size > maxlen:
            self._take(maxlen)

    def pop(self) -> Any:
        return self._take(self._list._size - 1)

    def popleft(self) -> Any:
        return self._take(0)

    def extend(self, items: Any) -> None:
        for item in List(items):
            deque.append(self, item)

    def extendleft(self, items: Any) -> None:
        for item in List(items):
            deque.appendleft(self, item)

    def insert(self, index: int, item: Any) -> None:
        if self._list._size == self._maxlen:
            raise IndexError("deque already at its maximum size")
        self._list.insert(index, item)
        self._changes += 1

    def index(self, item: Any) -> int:
        at = self._list._find(item, 0)
        if at < 0:
            raise ValueError(repr(item) + " is not in deque")
        return at

    def remove(self, item: Any) -> None:
        self._take(self.index(item))

    def count(self, item: Any) -> int:
        return self._list.count(item)

    def clear(self) -> None:
        self._changes += self._list._size
        self._list.clear()

    def reverse(self) -> None:
        self._list.reverse()
        self._changes += 1

    def rotate(self, n: int = 1) -> None:
        size = self._list._size
        if size > 1:
            count = -n % size
            self._list._extend(self._list._part(0, count))
            self._list._cut(0, count)
            self._changes += 1

    def copy(self) -> "deque":
        return type(self)(self) if self._maxlen is None else type(self)(self, self._maxlen)

    def __reversed__(self) -> Iterator[Any]:
        return self._list.__reversed__()

    def __iadd__(self, items: Any) -> "deque":
        self.extend(items)
        return self

    def __add__(self, other: Any) -> Any:
        return self.copy().__iadd__(other) if isinstance(other, deque) else NotImplemented

    def __eq__(self, other: object) -> bool:
        return self._list == other._list if isinstance(other, deque) else NotImplemented

    def __lt__(self, other: Any) -> Any:
        return self._list < other._list if isinstance(other, deque) else NotImplemented

    def __le__(self, other: Any) -> Any:
        return self._list <= other._list if isinstance(other, deque) else NotImplemented

    def __repr__(self) -> str:
        limit = "" if self._maxlen is None else f", maxlen={self._maxlen}"
        return type_name(self) + "(" + repr(self._list) + limit + ")"
