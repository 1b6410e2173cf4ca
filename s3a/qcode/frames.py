"""The frames that are in memory, and the GLOBALs that they bind."""

from typing import Any, Literal

from opl_export.language.errors import Error
from opl_export.language.keywords import FLOAT, STRING
from opl_export.portable.errors import PsionError
from s3a.qcode.compiler.procedures import Compiled
from s3a.qcode.compiler.variables import SIZES, Slot
from s3a.qcode.memory import CALCULATOR_MEMORIES, Heap, Memory

_FORMATS: tuple[Literal["h", "i", "d"], ...] = "h", "i", "d"


class Frames:
    """The newest GLOBAL of each name is a variable in `names`, the module of the compiled code."""

    def __init__(self, memory: Memory, heap: Heap, names: dict[str, Any]) -> None:
        self._memory, self._heap, self._names = memory, heap, names
        self._bytes = memoryview(memory.cells)
        self._seen: dict[tuple[Compiled, int], tuple[list[Any], dict[str, Any]]] = {}
        names.update(
            enter=self.enter,
            leave=self.leave,
            element=element,
            string_element=self.string_element,
            memories=self._handle(0, Slot(CALCULATOR_MEMORIES, FLOAT, 10)),
            at_memories=CALCULATOR_MEMORIES,
        )

    def enter(self, compiled: Compiled, hidden: int) -> tuple[int, dict[str, Any], list[Any]]:
        """The new frame's address, the GLOBALs that it hides, and a handle for each variable."""
        names, blank = self._names, compiled.blank_frame
        code_size = 0 if names["caching"] else len(compiled.procedure.code)
        base = self._heap.claim(len(blank) + code_size, hidden)
        self._memory.cells[base : base + len(blank)] = blank
        handles, bindings = self._seen.get((compiled, base)) or self._lay_out(compiled, base)
        shadowed = {name: names.get(name) for name in bindings} if bindings else bindings
        names.update(bindings)
        return base, shadowed, handles

    def leave(self, base: int, shadowed: dict[str, Any]) -> None:
        self._names.update(shadowed)
        self._heap.free(base)

    def string_element(self, array: int, index: int) -> int:
        """Read from memory each time, since programs poke a string array's capacity."""
        cells = self._memory.cells
        address = array + (index - 1) * (cells[array - 1] + 1)
        if not 0 < index <= cells[array - 3] | cells[array - 2] << 8 or address > 0xFFFF:
            raise PsionError(Error.SUBSCRIPT)
        return address

    def _lay_out(self, compiled: Compiled, base: int) -> tuple[list[Any], dict[str, Any]]:
        bindings: dict[str, Any] = {}
        for name, slot in compiled.globals.items():
            bindings |= {name: self._handle(base, slot), f"at_{name}": base + slot.offset}
        self._seen[compiled, base] = [self._handle(base, s) for s in compiled.slots], bindings
        return self._seen[compiled, base]

    def _handle(self, base: int, slot: Slot) -> "int | memoryview[Any]":
        start = base + slot.offset
        if slot.type == STRING:
            return start
        size = SIZES[slot.type]
        first, count = (start - size, slot.length + 1) if slot.length else (start, 1)
        return self._bytes[first : first + count * size].cast(_FORMATS[slot.type])


def element(address: int, array: memoryview, index: int) -> int:
    if not 0 < index < len(array):
        raise PsionError(Error.SUBSCRIPT)
    return address + (index - 1) * array.itemsize
