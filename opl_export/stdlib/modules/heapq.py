"""Python's `heapq`. Items move as they do there, so a heap prints the same."""

from typing import Any


def _rise(heap: list[Any], item: Any, at: int, top: int) -> None:
    """Put an item in the gap at `at`, or as far above it as it belongs."""
    while at > top:
        above = (at - 1) >> 1
        parent = heap[above]
        if not item < parent:
            break
        heap[at] = parent
        at = above
    heap[at] = item


def _settle(heap: list[Any], item: Any, top: int) -> None:
    """The gap at `top` sinks to a leaf, and the item rises from there."""
    size = len(heap)
    at = top
    while (child := at + at + 1) < size:
        if child + 1 < size and not heap[child] < heap[child + 1]:
            child += 1
        heap[at] = heap[child]
        at = child
    _rise(heap, item, at, top)


def heappush(heap: list[Any], item: Any, /) -> None:
    heap.append(item)
    _rise(heap, item, len(heap) - 1, 0)


def heapreplace(heap: list[Any], item: Any, /) -> Any:
    if not heap:
        raise IndexError("index out of range")
    least = heap[0]
    _settle(heap, item, 0)
    return least


def heappop(heap: list[Any], /) -> Any:
    if not heap:
        raise IndexError("index out of range")
    last = heap.pop()
    return heapreplace(heap, last) if heap else last


def heappushpop(heap: list[Any], item: Any, /) -> Any:
    return heapreplace(heap, item) if heap and heap[0] < item else item


def heapify(heap: list[Any], /) -> None:
    for top in range((len(heap) >> 1) - 1, -1, -1):
        _settle(heap, heap[top], top)


def nsmallest(n: int, iterable: Any, key: Any = None) -> list[Any]:
    return sorted(iterable, key=key)[: max(n, 0)]


def nlargest(n: int, iterable: Any, key: Any = None) -> list[Any]:
    return sorted(iterable, key=key, reverse=True)[: max(n, 0)]
