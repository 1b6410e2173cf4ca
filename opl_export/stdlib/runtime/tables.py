"""The result of an `@at_export` function, whose items stay in the app's data file."""

from typing import Any

from opl_export.stdlib.primitives import named
from opl_export.stdlib.runtime.tuples import Tuple


@named("tuple")
class Table(Tuple):
    def __init__(self, read: Any, size: int) -> None:
        self._read = read
        self._size = size

    def __len__(self) -> int:
        return self._size

    def _at(self, index: int) -> Any:
        return self._read(index)
