"""The heap as the machine has it, with a frame for every call, and what its use costs.

The machine walks its list of holes from the lowest, to allocate and to free. Frames come and go
far more often than other cells, so they are put in only when something could depend on them.
"""

from collections.abc import Hashable

from s3a.qcode.memory import HEAP_START, Heap, Memory
from s3a.qcode.timing.meter import Meter
from s3a.qcode.timing.routines import Call

_FIRST_END = HEAP_START + 1330  # of the process's memory
_GROWTH = 2048  # it grows by this much more than it needs, and never shrinks


class DeviceHeap:
    """A cell is known by a key, such as the address that the program has for it."""

    __slots__ = ("_cells", "_end", "_frames", "_heap", "_meter", "kept", "version")

    def __init__(self, meter: Meter) -> None:
        self._meter, self._heap, self._end = meter, Heap(Memory()), _FIRST_END
        self._cells: dict[Hashable, tuple[int, Hashable]] = {}  # the address, and the holder
        self._frames: list[tuple[Call, int]] = []  # from the outermost, with their addresses
        self.version = 0  # while this stays, a chain of calls finds the same holes
        self.kept = 0  # the depth of the frames that other cells may have been put around

    def enter(self, call: Call) -> None:
        """Put in a new frame, and note in the call what that costs."""
        assert call.caller
        self._follow(call.caller)
        address = self._push(call)
        price = self._meter.tariff["heap: holes passed by frames"]
        call.heap_price, call.heap_version = price * self._heap.holes_below(address), self.version
        self._grow(address)

    def allocate(self, key: Hashable, length: int, holder: Hashable) -> None:
        self._begin_change()
        if address := self._heap.allocate(length):
            self._meter.charge("heap: holes passed to allocate", self._heap.holes_below(address))
            self._add(key, address, holder)

    def resize(self, key: Hashable, new_key: Hashable, length: int) -> None:
        if key not in self._cells:
            return
        self._begin_change()
        old, holder = self._cells.pop(key)
        before = self._size(old)
        address = self._heap.resize(old, length) or old
        self._meter.hold(holder, -before)
        self._meter.charge("heap: holes passed to resize", self._heap.holes_below(old))
        if address != old:
            self._meter.charge("heap: cells moved")
            self._meter.charge("heap: bytes moved", before)
            self._meter.charge("heap: holes passed to allocate", self._heap.holes_below(address))
            self._meter.charge("heap: holes passed to free", self._heap.holes_below(old))
        self._add(new_key, address, holder)

    def free(self, key: Hashable) -> None:
        if key in self._cells:
            self._begin_change()
            address, holder = self._cells.pop(key)
            self._meter.charge("heap: holes passed to free", self._heap.holes_below(address))
            self._release(address, holder)

    def _begin_change(self) -> None:
        self._follow(self._meter.call)
        self.kept = self._meter.call.depth
        self.version += 1

    def _follow(self, call: Call) -> None:
        """Make the frames those of this chain of calls."""
        frames, missing = self._frames, []
        while call.caller and not (call.depth <= len(frames) and frames[call.depth - 1][0] is call):
            missing.append(call)
            call = call.caller
        while len(frames) > call.depth:
            holder, address = frames.pop()
            self._release(address, holder)
        if self.kept > call.depth:
            self.kept, self.version = call.depth, self.version + 1
        for each in reversed(missing):
            self._push(each)

    def _push(self, call: Call) -> int:
        address = self._heap.allocate(call.frame_size)
        self._frames.append((call, address))
        self._meter.hold(call, self._size(address))
        return address

    def _add(self, key: Hashable, address: int, holder: Hashable) -> None:
        self._cells[key] = address, holder
        self._meter.hold(holder, self._size(address))
        self._grow(address)

    def _release(self, address: int, holder: Hashable) -> None:
        if address:
            self._meter.hold(holder, -self._size(address))
            self._heap.free(address)

    def _size(self, address: int) -> int:
        """A program's own heap decides when memory runs out, so here a cell may have no place."""
        return self._heap.length(address) + 2 if address else 0

    def _grow(self, address: int) -> None:
        """The system must move every segment that lies after this process."""
        if address + (size := self._size(address)) > self._end:
            self._end += size + _GROWTH
            self._meter.charge("heap: growing")
