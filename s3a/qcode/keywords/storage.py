"""PEEK, POKE and the heap."""

from s3a.qcode.errors import FatalError, require
from s3a.qcode.keywords.binding import Group, keyword
from s3a.qcode.numbers.integers import signed_word


class Storage(Group):
    @keyword("PEEKW")
    def peek_word(self, address: int) -> int:
        return self.memory.word(address)

    @keyword("PEEKL")
    def peek_long(self, address: int) -> int:
        return self.memory.long(address)

    @keyword("PEEKF")
    def peek_float(self, address: int) -> float:
        return self.memory.real(address)

    @keyword("PEEK$")
    def peek_string(self, address: int) -> bytes:
        return self.memory.string(address)

    @keyword("POKEB")
    def poke_byte(self, address: int, value: int) -> None:
        require(0 <= value <= 255)
        self.memory.cells[address & 0xFFFF] = value

    @keyword("POKEW")
    def poke_word(self, address: int, value: int) -> None:
        self.memory.set_words(address, value)

    @keyword("POKEL")
    def poke_long(self, address: int, value: int) -> None:
        self.memory.set_long(address, value)

    @keyword("POKEF")
    def poke_float(self, address: int, value: float) -> None:
        self.memory.set_real(address, value)

    @keyword("POKE$")
    def poke_string(self, address: int, value: bytes) -> None:
        self.memory.set_string(address, value)

    @keyword("ALLOC", allocates=True)
    def allocate(self, hidden: int, length: int) -> int:
        return signed_word(self.context.heap.allocate(length & 0xFFFF, hidden))

    @keyword("REALLOC", allocates=True)
    def reallocate(self, hidden: int, cell: int, length: int) -> int:
        if not cell:
            return self.allocate(hidden, length)
        return signed_word(self.context.heap.resize(cell & 0xFFFF, length & 0xFFFF, hidden))

    @keyword("ADJUSTALLOC", allocates=True)
    def adjust(self, hidden: int, cell: int, offset: int, change: int) -> int:
        length = self.context.heap.length(cell & 0xFFFF)
        if length + change < 0:
            raise FatalError("ADJUSTALLOC would close a gap that is larger than the cell")
        offset = min(offset & 0xFFFF, length)
        tail = self.memory.read(cell, length)[offset + max(-change, 0) :]
        if moved := self.context.heap.resize(cell & 0xFFFF, length + change, hidden):
            self.memory.write(moved + offset + max(change, 0), tail)
        return signed_word(moved)

    @keyword("LENALLOC")
    def length(self, cell: int) -> int:
        return signed_word(self.context.heap.length(cell & 0xFFFF))

    @keyword("FREEALLOC")
    def free(self, cell: int) -> None:
        if cell:
            self.context.heap.free(cell & 0xFFFF)
