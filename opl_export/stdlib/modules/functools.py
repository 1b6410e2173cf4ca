"""Python's `functools`."""

from typing import Any

from opl_export.stdlib.primitives import has_arity, overridden
from opl_export.stdlib.primitives import total_ordering as total_ordering
from opl_export.stdlib.runtime.missing import MISSING, Missing


def reduce(function: Any, iterable: Any, initial: Any = MISSING, /) -> Any:
    if isinstance(initial, Missing):
        items = iter(iterable)
        for first in items:
            return reduce(function, items, first)
        raise TypeError("reduce() of empty iterable with no initial value")
    total = initial
    for item in iterable:
        total = function(total, item)
    return total


def partial(function: Any, /, *first: Any, **fixed: Any) -> Any:
    def call(*rest: Any, **named: Any) -> Any:
        return function(*first, *rest, **overridden(fixed, named), **named)

    return call


def wraps(wrapped: Any) -> Any:
    """A function on the device has no name or docstring to hand on."""
    return lambda wrapper: wrapper


def _remembering(function: Any, maxsize: int | None) -> Any:
    results: dict[Any, Any] = {}  # the most recently used is last

    def cached(*arguments: Any, **named: Any) -> Any:
        key = arguments
        if has_arity(arguments, 1) and not isinstance(arguments[0], (tuple, float, bool)):
            key = arguments[0]
        if named:
            return remembered((key, tuple(named.items())), lambda: function(*arguments, **named))
        if maxsize is not None:
            return remembered(key, lambda: function(*arguments))
        if key not in results:
            results[key] = function(*arguments)
        return results[key]

    def remembered(key: Any, work: Any) -> Any:
        result = results.pop(key) if key in results else work()
        results[key] = result
        if maxsize is not None and len(results) > maxsize:
            del results[next(iter(results))]
        return result

    return cached


def cache(function: Any, /) -> Any:
    return _remembering(function, None)


def lru_cache(maxsize: Any = 128) -> Any:
    if callable(maxsize):
        return _remembering(maxsize, 128)
    return lambda function: _remembering(function, maxsize)


class _Compared:
    def __init__(self, compare: Any, value: Any) -> None:
        self._compare = compare
        self.obj = value

    def __lt__(self, other: "_Compared") -> Any:
        compare = self._compare
        return compare(self.obj, other.obj) < 0

    def __gt__(self, other: "_Compared") -> Any:
        compare = self._compare
        return compare(self.obj, other.obj) > 0

    def __eq__(self, other: Any) -> Any:
        compare = self._compare
        return compare(self.obj, other.obj) == 0


def cmp_to_key(mycmp: Any) -> Any:
    return lambda value: _Compared(mycmp, value)
