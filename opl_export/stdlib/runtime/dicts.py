"""Python's dict and its views.

Keys and values lie in two arrays, in the order of insertion. A third holds the hash chains: first
the head of each, then the next entry after each entry. A deleted entry leaves a hole until the
dict next grows or is walked.
"""

from collections.abc import Iterator
from typing import Any

from opl_export.stdlib.primitives import (
    Array,
    Count,
    count,
    hot,
    inline,
    is_exactly,
    named,
    shorts,
    type_name,
)
from opl_export.stdlib.runtime.indexing import Watched, listed
from opl_export.stdlib.runtime.missing import MISSING, Missing
from opl_export.stdlib.runtime.sets import Set, SetBase


@named("dict")
class Dict(Watched):
    _mask: Count  # the number of chains, less one
    _used: Count  # entries and holes
    _size: Count

    def __init__(self, items: Any = MISSING, /, **kwargs: Any) -> None:
        self._keys: Array[Any] = Array(0)
        self._values: Array[Any] = Array(0)
        self._links = shorts(0)  # -1 ends a chain, and -2 marks a hole
        self._mask = 0
        self._used = 0
        self._size = 0
        if not isinstance(items, Missing):
            self._update(items)
        if kwargs:
            self._update(kwargs.items())

    def _reserve(self, room: int) -> None:
        """Move to new arrays, closing the holes."""
        keys = self._keys
        values = self._values
        links = self._links
        base = self._mask + 1
        used = self._used
        self._keys = Array(room)
        self._values = Array(room)
        self._keys.move(0, keys, 0, 0)  # for the types of the items
        self._values.move(0, values, 0, 0)
        self._mask = _mask_for(room)
        self._links = _empty_chains(self._mask + 1, room)
        self._links.move(0, links, 0, 0)
        self._used = 0
        self._size = 0
        for at in range(used):
            if links.get(base + at) != -2:
                self._append(keys.get(at), values.get(at))

    def _copy_items(self, copy_of: Any) -> None:
        self._reserve(self._size)
        for at in range(self._size):
            self._keys.set(at, copy_of(self._keys.get(at)))
            self._values.set(at, copy_of(self._values.get(at)))
        self._reserve(self._size)  # a key's copy may have another hash

    def _find(self, key: Any) -> int:
        at = count(hash(key) & self._mask)
        if self._size == 0:
            return -1
        at = self._links.get(at)
        while at >= 0:
            if self._keys.get(at) == key:
                break
            at = self._links.get(self._mask + 1 + at)
        return at

    def _add(self, key: Any, value: Any) -> None:
        """Add a key that is not there."""
        if self._used == self._keys.size():
            self._reserve(self._size + (self._size >> 1) + 4)
        self._append(key, value)

    def _append(self, key: Any, value: Any) -> None:
        at = self._used
        chain = hash(key) & self._mask
        self._keys.set(at, key)
        self._values.set(at, value)
        self._links.set(self._mask + 1 + at, self._links.get(chain))
        self._links.set(chain, at)
        self._used = at + 1
        self._size += 1

    def _remove(self, at: int) -> None:
        links = self._links
        base = self._mask + 1
        before = hash(self._keys.get(at)) & self._mask
        while links.get(before) != at:
            before = base + links.get(before)
        links.set(before, links.get(base + at))
        links.set(base + at, -2)
        self._keys.forget(at, 1)
        self._values.forget(at, 1)
        self._size -= 1
        while self._used > 0 and links.get(self._mask + self._used) == -2:
            self._used -= 1

    def _mark(self) -> int:
        if self._used != self._size:
            self._reserve(self._size + 4)
        return self._size

    @hot
    def _has(self, index: int, mark: int | None = None) -> bool:
        if mark is None:
            self._mark()
        elif self._used != mark or self._size != mark:
            raise _changed(self._size != mark)
        return index < self._size

    @inline
    def _at(self, index: int) -> Any:
        return self._keys.get(index)

    @inline
    def __len__(self) -> int:
        return self._size

    def __contains__(self, key: Any) -> bool:
        return self._find(key) >= 0

    def __getitem__(self, key: Any) -> Any:
        at = self._find(key)
        if at >= 0:
            return self._values.get(at)
        if hasattr(self, "__missing__"):
            return self.__missing__(key)
        raise KeyError(key)

    def __setitem__(self, key: Any, value: Any) -> None:
        at = self._find(key)
        if at < 0:
            self._add(key, value)
        else:
            self._values.set(at, value)

    def __delitem__(self, key: Any) -> None:
        at = self._find(key)
        if at < 0:
            raise KeyError(key)
        self._remove(at)

    def get(self, key: Any, default: Any = None) -> Any:
        at = self._find(key)
        return default if at < 0 else self._values.get(at)

    def setdefault(self, key: Any, default: Any = None) -> Any:
        at = self._find(key)
        if at < 0:
            self._add(key, default)
            at = self._used - 1
        return self._values.get(at)

    def pop(self, key: Any, default: Any = MISSING) -> Any:
        at = self._find(key)
        if at < 0:
            if isinstance(default, Missing):
                raise KeyError(key)
            return default
        value = self._values.get(at)
        self._remove(at)
        return value

    def _pop_at(self, at: int) -> tuple[Any, Any]:
        item = (self._keys.get(at), self._values.get(at))
        self._remove(at)
        return item

    def popitem(self) -> tuple[Any, Any]:
        if self._size == 0:
            raise KeyError("popitem(): dictionary is empty")
        return self._pop_at(self._used - 1)

    def clear(self) -> None:
        self._used = 0
        self._reserve(0)

    def _update(self, items: Any) -> None:
        if isinstance(items, Dict):
            for at in range(items._mark()):
                Dict.__setitem__(self, items._keys.get(at), items._values.get(at))
        elif hasattr(items, "keys"):
            for key in items.keys():  # noqa: SIM118
                Dict.__setitem__(self, key, items[key])
        else:
            for key, value in items:
                Dict.__setitem__(self, key, value)

    def update(self, items: Any = MISSING, /, **kwargs: Any) -> None:
        if not isinstance(items, Missing):
            self._update(items)
        if kwargs:
            self._update(kwargs.items())

    def copy(self) -> "Dict":
        return Dict(self)

    @classmethod
    def fromkeys(cls, keys: Any, value: Any = None) -> "Dict":
        made = cls()
        for key in keys:
            made[key] = value
        return made

    def __or__(self, other: Any) -> Any:
        if not isinstance(other, Dict):
            return NotImplemented
        # OrderedDict and defaultdict keep their class, on whichever side they stand.
        if is_exactly(self, Dict) and hasattr(other, "__ror__"):
            return NotImplemented
        both = self.copy() if hasattr(self, "__ror__") else Dict(self)
        both._update(other)
        return both

    def __ior__(self, items: Any) -> Any:
        self._update(items)
        return self

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Dict):
            return NotImplemented
        if self._size != other._size:
            return False
        for at in range(self._mark()):
            if not other._holds(self._keys.get(at), self._values.get(at)):
                return False
        return True

    def _holds(self, key: Any, value: Any) -> bool:
        at = self._find(key)
        return at >= 0 and bool(self._values.get(at) == value)

    def keys(self) -> "Keys":
        return Keys(self)

    def values(self) -> "Values":
        return Values(self)

    def items(self) -> "Items":
        return Items(self)

    def __reversed__(self) -> Iterator[Any]:
        return Keys(self).__reversed__()

    def __repr__(self) -> str:
        text = "{"
        for at in range(self._mark()):
            if at:
                text += ", "
            text += repr(self._keys.get(at)) + ": " + repr(self._values.get(at))
        return text + "}"


def _mask_for(room: int) -> int:
    mask = 1
    while mask + mask < room:
        mask += mask + 1
    return mask


def _empty_chains(chains: int, room: int) -> Array[int]:
    links = shorts(chains + room)
    links.set(0, -1)
    done = 1
    while done < chains:
        links.move(done, links, 0, done)
        done += done
    return links


def _changed(size: bool) -> RuntimeError:
    what = "changed size" if size else "keys changed"
    return RuntimeError("dictionary " + what + " during iteration")


class View(Watched):
    def __init__(self, owner: Dict) -> None:
        self._owner = owner

    def _mark(self) -> int:
        return self._owner._mark()

    @hot
    def _has(self, index: int, mark: int | None = None) -> bool:
        return self._owner._has(index, mark)

    @inline
    def __len__(self) -> int:
        return self._owner._size

    def __reversed__(self) -> Iterator[Any]:
        mark = self._mark()
        at = mark - 1
        while self._has(at, mark) and at >= 0:
            yield self._at(at)
            at -= 1

    def __repr__(self) -> str:
        return type_name(self) + "([" + listed(self) + "])"


class SetView(View):
    def __and__(self, other: Any) -> Any:
        return Set(self).intersection(other)

    def __rand__(self, other: Any) -> Any:
        return Set(other).intersection(self)

    def __or__(self, other: Any) -> Any:
        return Set(self).union(other)

    def __ror__(self, other: Any) -> Any:
        return Set(other).union(self)

    def __sub__(self, other: Any) -> Any:
        return Set(self).difference(other)

    def __rsub__(self, other: Any) -> Any:
        return Set(other).difference(self)

    def __xor__(self, other: Any) -> Any:
        return Set(self).symmetric_difference(other)

    def __rxor__(self, other: Any) -> Any:
        return Set(other).symmetric_difference(self)

    def isdisjoint(self, other: Any) -> bool:
        return not any(item in self for item in other)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, (SetView, SetBase)):
            return NotImplemented
        return len(self) == len(other) and all(item in other for item in self)

    def __le__(self, other: Any) -> Any:
        if not isinstance(other, (SetView, SetBase)):
            return NotImplemented
        return all(item in other for item in self)

    def __ge__(self, other: Any) -> Any:
        if not isinstance(other, (SetView, SetBase)):
            return NotImplemented
        return all(item in self for item in other)

    def __lt__(self, other: Any) -> Any:
        return self <= other and len(self) < len(other)

    def __gt__(self, other: Any) -> Any:
        return self >= other and len(self) > len(other)


@named("dict_keys")
class Keys(SetView):
    @inline
    def _at(self, index: int) -> Any:
        return self._owner._keys.get(index)

    def __contains__(self, key: Any) -> bool:
        return self._owner._find(key) >= 0


@named("dict_values")
class Values(View):
    @inline
    def _at(self, index: int) -> Any:
        return self._owner._values.get(index)

    def __contains__(self, value: Any) -> bool:
        for mine in self:  # noqa: SIM110
            if mine == value:
                return True
        return False


@named("dict_items")
class Items(SetView):
    @inline
    def _at(self, index: int) -> tuple[Any, Any]:
        return self._owner._keys.get(index), self._owner._values.get(index)

    def __contains__(self, item: Any) -> bool:
        return isinstance(item, tuple) and len(item) == 2 and self._owner._holds(item[0], item[1])
