"""Python's tuple. For each fixed length, the compiler adds a class with a field for each item."""

from typing import Any

from opl_export.stdlib.primitives import inline, is_exactly, named, type_name
from opl_export.stdlib.runtime.indexing import Indexed, from_end, integer, listed
from opl_export.stdlib.runtime.lists import List
from opl_export.stdlib.runtime.missing import MISSING, Missing
from opl_export.stdlib.runtime.objects import _mixed


@named("tuple")
class Tuple(Indexed):
    __len__: Any

    @staticmethod
    def _construct(items: Any = MISSING, /) -> Any:
        return () if isinstance(items, Missing) else from_list(List(items))

    @inline
    def _has(self, index: int) -> bool:
        return index < len(self)

    def _listed(self) -> List:
        return List(self)

    def __getitem__(self, index: int) -> Any:
        if integer(index) < 0 or index >= len(self):
            index = from_end(index, len(self), "tuple index out of range")
        return self._at(index)

    def _slice(self, start: int | None, stop: int | None, step: int | None) -> "Tuple":
        return from_list(self._listed()._slice(start, stop, step))

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, Tuple):
            return NotImplemented
        return from_list(self._listed() + other._listed())

    def __mul__(self, times: Any) -> Any:
        return from_list(self._listed() * times) if isinstance(times, int) else NotImplemented

    def __rmul__(self, times: Any) -> Any:
        return self.__mul__(times)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Tuple):
            return NotImplemented
        return len(self) == len(other) and self._listed() == other._listed()

    def __lt__(self, other: Any) -> Any:
        return self._listed() < other._listed() if isinstance(other, Tuple) else NotImplemented

    def __le__(self, other: Any) -> Any:
        return self._listed() <= other._listed() if isinstance(other, Tuple) else NotImplemented

    def __gt__(self, other: Any) -> Any:
        return self._listed() > other._listed() if isinstance(other, Tuple) else NotImplemented

    def __ge__(self, other: Any) -> Any:
        return self._listed() >= other._listed() if isinstance(other, Tuple) else NotImplemented

    def __hash__(self) -> int:
        code = 0
        for item in self:
            code = _mixed(code, hash(item))
        return code

    def __repr__(self) -> str:
        return "(" + listed(self) + (",)" if len(self) == 1 else ")")

    def count(self, item: Any) -> int:
        return self._listed().count(item)

    def index(self, item: Any, start: int | None = None, stop: int | None = None) -> int:
        if item not in self._listed()._slice(start, stop, None):
            raise ValueError("tuple.index(x): x not in tuple")
        return self._listed().index(item, start, stop)


@named("tuple")
class _AnyLength(Tuple):
    def __init__(self, items: List) -> None:
        self._list = items

    def __len__(self) -> int:
        return len(self._list)

    @inline
    def _at(self, index: int) -> Any:
        return self._list._at(index)

    def _listed(self) -> List:
        return self._list


tuple = Tuple


def from_list(items: List) -> Tuple:
    """It takes the list over."""
    return _AnyLength(items)


def exactly(items: Any, count: int) -> Any:
    """Something with `_at`, for as many targets."""
    if not is_exactly(items, List):
        if not (hasattr(items, "__iter__") or hasattr(items, "__getitem__")):
            raise TypeError("cannot unpack non-iterable " + type_name(items) + " object")
        items = _first(items, count + 1)
    if len(items) > count:
        raise ValueError(f"too many values to unpack (expected {count})")
    if len(items) < count:
        raise ValueError(f"not enough values to unpack (expected {count}, got {len(items)})")
    return items


def _first(items: Any, count: int) -> List:
    first = List()
    for item in items:
        first.append(item)
        if len(first) == count:
            break
    return first


def at_least(items: Any, count: int) -> List:
    found = List(items)
    if len(found) < count:
        raise ValueError(
            f"not enough values to unpack (expected at least {count}, got {len(found)})"
        )
    return found
