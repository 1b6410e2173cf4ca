"""Python's `queue`, for one thread: a wait that could never end stops the script."""

from typing import Any

from opl_export.stdlib.modules import heapq
from opl_export.stdlib.primitives import stop


class Empty(Exception): ...


class Full(Exception): ...


class Queue:
    def __init__(self, maxsize: int = 0) -> None:
        self.maxsize = maxsize
        self._waiting: list[Any] = []

    def _put(self, item: Any) -> None:
        self._waiting.append(item)

    def _get(self) -> Any:
        return self._waiting.pop(0)

    def qsize(self) -> int:
        return len(self._waiting)

    def empty(self) -> bool:
        return not self._waiting

    def full(self) -> bool:
        return 0 < self.maxsize <= len(self._waiting)

    def put(self, item: Any, block: bool = True) -> None:
        if self.full():
            if block:
                stop("put() would wait for ever, as the queue is full")
            raise Full
        self._put(item)

    def get(self, block: bool = True) -> Any:
        if not self._waiting:
            if block:
                stop("get() would wait for ever, as the queue is empty")
            raise Empty
        return self._get()

    def put_nowait(self, item: Any) -> None:
        self.put(item, False)

    def get_nowait(self) -> Any:
        return self.get(False)


class LifoQueue(Queue):
    def _get(self) -> Any:
        return self._waiting.pop()


class PriorityQueue(Queue):
    def _put(self, item: Any) -> None:
        heapq.heappush(self._waiting, item)

    def _get(self) -> Any:
        return heapq.heappop(self._waiting)
