"""Counts the objects that a script can still reach, by the statements that made them.

OPL's heap shows only the chunks that they lie in. `opl_export.stdlib.runtime` has the layout.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from opl_export.language.keywords import INT
from opl_export.stdlib.runtime.layout import ARRAY, FIELDS, ITEMS, LOWEST_ADDRESS, MARK, TAG, TRACED
from s3a.device.models import Model
from s3a.profiling.ledger import Ledger
from s3a.qcode.compiler.variables import global_name
from s3a.qcode.context import Context
from s3a.qcode.errors import FatalError
from s3a.qcode.timing.routines import Site

_ROOTS = "ROOTS"  # the collector's GLOBAL, with a digit after it if a script has the name too
_LEAST_STORES = 4  # between two counts


class Census(Ledger):
    """It counts again after a number of stores that grows with the objects, to stay linear."""

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.sizes: Counter[Site] = Counter()  # at the largest count
        self.numbers: Counter[Site] = Counter()
        self._writers: dict[int, Site] = {}  # only its maker stores an object's tag
        self._stores_left = 0

    def watch(
        self, context: Context, names: Mapping[str, Any]
    ) -> Mapping[str, Callable[..., None]]:
        self._memory, self._heap, self._names = context.memory, context.heap, names
        return {"POKEW": self._note_store, "ALLOC": lambda *_: self.take_stock()}

    def _note_store(self, address: int, value: int) -> None:
        self._writers[address & 0xFFFF] = self.site
        self._stores_left -= 1
        if self._stores_left < 0:
            self.take_stock()

    def take_stock(self) -> None:
        sizes, numbers = Counter[Site](), Counter[Site]()
        for cell in self._reachable():
            maker = self._writers[cell + TAG]
            with suppress(FatalError):  # a root may be out of date between two collections
                sizes[maker] += self._memory.word(cell) & ~MARK or self._heap.length(cell - 2)
                numbers[maker] += 1
        self._stores_left = _LEAST_STORES + numbers.total() // 2
        if sizes.total() > self.sizes.total():
            self.sizes, self.numbers = sizes, numbers

    def _reachable(self) -> set[int]:
        memory, waiting, found = self._memory, list(self._roots()), set[int]()
        while waiting:
            cell = waiting.pop() & 0xFFFF
            if cell & 1 or cell < LOWEST_ADDRESS or cell in found:
                continue
            if cell + TAG in self._writers:
                found.add(cell)
                start, count = cell + FIELDS, memory.cells[cell + TRACED]
                if count == ARRAY:
                    start, count = cell + ITEMS, memory.word(start)
                waiting += memory.words(start, count)
        return found

    def _roots(self) -> Iterator[int]:
        memory, passed = self._memory, set[int]()
        for variable in self.calls[0].routine.procedure.globals if self.calls else ():
            if variable.name.startswith(_ROOTS) and variable.type == INT and not variable.is_array:
                link = self._names.get(f"at_{global_name(variable)}")
                while link and (link := memory.word(link) & 0xFFFF) >= LOWEST_ADDRESS:
                    if link in passed:
                        break
                    passed.add(link)
                    yield from memory.words(link + 2, memory.word(link - 2) - 1)
