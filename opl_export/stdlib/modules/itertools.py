"""Python's `itertools`."""

from collections.abc import Iterator
from typing import Any

from opl_export.stdlib.primitives import has_arity
from opl_export.stdlib.runtime.missing import MISSING, Missing


def count(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    while True:
        yield start
        start = start + step


def cycle(items: Any, /) -> Iterator[Any]:
    seen = []
    for item in items:
        seen.append(item)
        yield item
    while seen:
        for item in seen:
            yield item


def repeat(object: Any, times: int | None = None) -> Iterator[Any]:
    if times is None:
        while True:
            yield object
    else:
        for _ in range(times):
            yield object


def _flattened(parts: Any) -> Iterator[Any]:
    for part in parts:
        for item in part:  # noqa: UP028
            yield item


class chain:
    def __init__(self, *parts: Any) -> None:
        self._items = _flattened(parts)

    @staticmethod
    def from_iterable(parts: Any, /) -> Iterator[Any]:
        return _flattened(parts)

    def __iter__(self) -> Iterator[Any]:
        return self._items

    def __next__(self) -> Any:
        return next(self._items)


def islice(items: Any, start: Any, stop: Any = MISSING, step: Any = None, /) -> Iterator[Any]:
    if isinstance(stop, Missing):
        return islice(items, 0, start)
    if stop is not None and stop < 0:
        raise ValueError(
            "Stop argument for islice() must be None or an integer: 0 <= x <= sys.maxsize."
        )
    if start is not None and start < 0:
        raise ValueError("Indices for islice() must be None or an integer: 0 <= x <= sys.maxsize.")
    if step is not None and step < 1:
        raise ValueError("Step for islice() must be a positive integer or None.")
    first = 0 if start is None else start
    return _sliced(items, first, -1 if stop is None else max(stop, first), step or 1)


def _sliced(items: Any, wanted: int, stop: int, step: int) -> Iterator[Any]:
    """It takes no item beyond `stop`, which is -1 for none."""
    if stop:
        for at, item in enumerate(items):
            if at == wanted:
                yield item
                wanted += step
            if at + 1 == stop:
                return


def accumulate(iterable: Any, func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    items = iter(iterable if initial is None else chain((initial,), iterable))
    for total in items:
        yield total
        for item in items:
            total = total + item if func is None else func(total, item)
            yield total


def pairwise(iterable: Any, /) -> Iterator[tuple[Any, Any]]:
    items = iter(iterable)
    for last in items:
        for item in items:
            yield last, item
            last = item


def takewhile(test: Any, items: Any, /) -> Iterator[Any]:
    for item in items:
        if not test(item):
            return
        yield item


def dropwhile(test: Any, items: Any, /) -> Iterator[Any]:
    dropping = True
    for item in items:
        if not (dropping and test(item)):
            dropping = False
            yield item


def filterfalse(test: Any, items: Any, /) -> Iterator[Any]:
    for item in items:
        if not (item if test is None else test(item)):
            yield item


def compress(data: Any, selectors: Any) -> Iterator[Any]:
    for item, chosen in zip(data, selectors):  # noqa: B905
        if chosen:
            yield item


def starmap(function: Any, rows: Any, /) -> Iterator[Any]:
    for row in rows:
        yield function(*row)


def zip_longest(*columns: Any, fillvalue: Any = None) -> Iterator[Any]:
    if has_arity(columns, 2):
        rights = iter(columns[1])
        for left in columns[0]:
            yield left, next(rights, fillvalue)
        for right in rights:
            yield fillvalue, right
    else:
        sources = [iter(column) for column in columns]
        while True:
            row = []
            alive = False
            for source in sources:
                for item in source:
                    row.append(item)
                    alive = True
                    break
                else:
                    row.append(fillvalue)
            if not alive:
                return
            yield tuple(row)


class _Groups:
    def __init__(self, items: Any, key: Any) -> None:
        self.pairs = ((item if key is None else key(item), item) for item in items)
        self.ahead: list[tuple[Any, Any]] = []  # the next key and item, once read
        self.number = 0

    def look(self) -> bool:
        if not self.ahead:
            for pair in self.pairs:
                self.ahead.append(pair)
                break
        return len(self.ahead) > 0

    def members(self, key: Any, number: int) -> Iterator[Any]:
        while self.number == number and self.look() and self.ahead[0][0] == key:
            yield self.ahead.pop()[1]


def groupby(iterable: Any, key: Any = None) -> Iterator[tuple[Any, Iterator[Any]]]:
    groups = _Groups(iterable, key)
    while groups.look():
        current = groups.ahead[0][0]
        yield current, groups.members(current, groups.number)
        groups.number += 1
        for _ in groups.members(current, groups.number):
            pass


def product(*pools: Any, repeat: int | None = None) -> Iterator[Any]:
    """Two or three pools give tuples that keep the type of each."""
    if repeat is None and has_arity(pools, 2):
        seconds = list(pools[1])
        return ((a, b) for a in list(pools[0]) for b in seconds)
    if repeat is None and has_arity(pools, 3):
        return ((a, b, c) for (a, b), c in product(product(pools[0], pools[1]), pools[2]))
    if repeat is not None and repeat < 0:
        raise ValueError("repeat argument cannot be negative")
    return _odometer([list(pool) for pool in pools] * (1 if repeat is None else repeat))


def _odometer(pools: list[list[Any]]) -> Iterator[Any]:
    places = [0] * len(pools)
    while all(pools):
        yield tuple([pools[at][places[at]] for at in range(len(pools))])
        at = len(pools) - 1
        while at >= 0 and places[at] == len(pools[at]) - 1:
            places[at] = 0
            at -= 1
        if at < 0:
            return
        places[at] += 1


def _length(r: int) -> int:
    if r < 0:
        raise ValueError("r must be non-negative")
    return r


def _picked(pool: list[Any], places: list[int]) -> Any:
    return tuple([pool[place] for place in places])


def _ascending(pool: list[Any], r: int, gap: int) -> Iterator[Any]:
    """Each place is at least `gap` above the one before."""
    places = [at * gap for at in range(r)]
    while r == 0 or places[-1] < len(pool):
        yield _picked(pool, places)
        at = r - 1
        while at >= 0 and places[at] == len(pool) - 1 - (r - 1 - at) * gap:
            at -= 1
        if at < 0:
            return
        places[at] += 1
        for later in range(at + 1, r):
            places[later] = places[later - 1] + gap


def combinations(iterable: Any, r: int) -> Iterator[Any]:
    return _ascending(list(iterable), _length(r), 1)


def combinations_with_replacement(iterable: Any, r: int) -> Iterator[Any]:
    return _ascending(list(iterable), _length(r), 0)


def permutations(iterable: Any, r: int | None = None) -> Iterator[Any]:
    pool = list(iterable)
    return _distinct(pool, len(pool) if r is None else _length(r))


def _distinct(pool: list[Any], r: int) -> Iterator[Any]:
    """Backtracking: extend by the lowest free place, or take the last one back."""
    places: list[int] = []
    place = 0
    while r <= len(pool):
        if len(places) == r:
            yield _picked(pool, places)
            place = len(pool)
        if place < len(pool):
            if place in places:
                place += 1
            else:
                places.append(place)
                place = 0
        elif places:
            place = places.pop() + 1
        else:
            return
