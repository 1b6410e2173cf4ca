"""The 64 KB of a process, and the heap that fills most of it."""

import mmap
import struct
from bisect import bisect_left

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from s3a.qcode.errors import FatalError

SIZE = 0x10000
HEAP_START, HEAP_END = 0x1E20, 0xFFE0
STACK_SIZE = 0x800  # for operands and arguments; running out of it is what ends a deep recursion

# Fixed places below the heap. Programs find some of them through the two pointers.
_FIRST_BYTES = b"\xde\xad"  # of every process; a pointer that was never set finds them
CONTROL_BLOCK_POINTER = 0x1C
CONTROL_BLOCK = 0xB3C
SAVED_REGISTERS = CONTROL_BLOCK + 6  # the flags, then AX to DI, after a CALL
SCREEN_FACTS_POINTER = 0x18
SCREEN_FACTS = 0x1ADA
DATA_FILE_BLOCKS = 0xF18
GATE_POINTER, GATE = 0x38, 0x1DC2  # the object between OPL and the ROM's dialogs
CALCULATOR_MEMORIES = 0x1600
STATUS_WORD = 0x1700  # of a request that is waited for at once
# Psion's patch for MENU follows these pointers, from the application to its menu bar and to a list
# of cards. Ours always holds one card, with no name.
_MENU_CHAIN = {0x12: 0x1780, 0x1780 + 0x20: 0x17C0, 0x17C0 + 0xC: 0x17E0, 0x17E0: 1}


class Memory:
    """Addresses may be negative, as OPL's integers above 32767 are."""

    def __init__(self) -> None:
        # Unlike a bytearray, a map cannot be resized by mistake, and its slices are bytes.
        # The second half only takes what a wild address spills over the end.
        self.cells = mmap.mmap(-1, 2 * SIZE)
        pointers = {CONTROL_BLOCK_POINTER: CONTROL_BLOCK, GATE_POINTER: GATE} | _MENU_CHAIN
        for address, word in pointers.items():
            self.set_words(address, word)
        self.write(0, _FIRST_BYTES)

    def read(self, address: int, count: int) -> bytes:
        address &= 0xFFFF
        return self.cells[address : address + (count & 0xFFFF)]

    def write(self, address: int, data: bytes) -> None:
        address, data = address & 0xFFFF, data[:SIZE]
        self.cells[address : address + len(data)] = data

    def words(self, address: int, count: int) -> tuple[int, ...]:
        return struct.unpack_from(f"<{count & 0x7FFF}h", self.cells, address & 0xFFFF)

    def word(self, address: int) -> int:
        return self.words(address, 1)[0]

    def set_words(self, address: int, *values: int) -> None:
        self.write(address, struct.pack(f"<{len(values)}H", *(v & 0xFFFF for v in values)))

    def long(self, address: int) -> int:
        return int.from_bytes(self.read(address, 4), "little", signed=True)

    def set_long(self, address: int, value: int) -> None:
        self.write(address, (value & 0xFFFF_FFFF).to_bytes(4, "little"))

    def real(self, address: int) -> float:
        return float(struct.unpack("<d", self.read(address, 8))[0])

    def set_real(self, address: int, value: float) -> None:
        self.write(address, struct.pack("<d", value))

    def string(self, address: int) -> bytes:
        address &= 0xFFFF
        return self.cells[address + 1 : address + 1 + self.cells[address]]

    def set_string(self, address: int, text: bytes, capacity: int = 255) -> None:
        address &= 0xFFFF
        if len(text) > capacity:
            raise PsionError(Error.STRING_TOO_LONG)
        self.cells[address] = len(text)
        self.cells[address + 1 : address + 1 + len(text)] = text

    def zero_terminated(self, address: int) -> bytes:
        return self.read(address, 256).partition(b"\0")[0]


class Heap:
    """First fit, each cell after a word that holds its size.

    Procedures whose variables are Python locals take no cell. What they would have taken is
    `hidden`, and is kept back from the end of the heap, so that memory runs out at the same point.
    """

    __slots__ = ("_holes", "_memory", "_sizes", "room")

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._holes = [(HEAP_START, HEAP_END)]
        self._sizes: dict[int, int] = {}
        self.room = HEAP_END - HEAP_START

    def allocate(self, length: int, hidden: int = 0) -> int:
        """The address of a new cell, or 0."""
        size = cell_size(length)
        for index, (start, end) in enumerate(self._holes):
            if end - start - (hidden if end == HEAP_END else 0) >= size:
                self._grow(start + 2, size, index)
                return start + 2
        return 0

    def claim(self, length: int, hidden: int = 0) -> int:
        """The address of a new cell that OPL itself needs."""
        address = self.allocate(length, hidden)
        if not address:
            raise PsionError(Error.NO_MEMORY)
        return address

    def length(self, address: int) -> int:
        if address not in self._sizes:
            raise FatalError(f"${address:X} is not an allocated cell")
        return self._sizes[address] - 2

    def holes_below(self, address: int) -> int:
        return bisect_left(self._holes, (address - 2,))

    def free(self, address: int) -> None:
        self._release(address - 2, address + self.length(address))
        del self._sizes[address]

    def resize(self, address: int, length: int, hidden: int = 0) -> int:
        """The address of the cell with its new length, or 0 if it had to stay as it was."""
        old, size = self.length(address) + 2, cell_size(length)
        end = address - 2 + old
        limit = dict(self._holes).get(end, end)
        if size <= old:
            if old - size >= 4 or (limit > end and size < old):
                self._release(address - 2 + size, end)
                self._record(address, size)
        elif address - 2 + size <= limit - (hidden if limit == HEAP_END else 0):
            self._grow(address, size, bisect_left(self._holes, (end,)))
        else:
            moved = self.allocate(length, hidden)
            if moved:
                self._memory.write(moved, self._memory.read(address, old - 2))
                self.free(address)
            return moved
        return address

    def _grow(self, address: int, size: int, index: int) -> None:
        """Extend a cell into the hole that follows it. A sliver of a hole goes with it."""
        start, end = self._holes[index]
        cut = address - 2 + size
        if end - cut < 4:
            cut = end
            del self._holes[index]
        else:
            self._holes[index] = cut, end
        self.room -= cut - start
        self._record(address, cut - address + 2)

    def _record(self, address: int, size: int) -> None:
        self._sizes[address] = size
        self._memory.cells[address - 2 : address] = size.to_bytes(2, "little")

    def _release(self, start: int, end: int) -> None:
        self.room += end - start
        holes = self._holes
        first = last = bisect_left(holes, (start,))
        if last < len(holes) and holes[last][0] == end:
            end, last = holes[last][1], last + 1
        if first and holes[first - 1][1] == start:
            start, first = holes[first - 1][0], first - 1
        holes[first:last] = [(start, end)]


def cell_size(length: int) -> int:
    return max((length + 3) & ~1, 4)
