"""Shrink and Implode, the methods of PKZIP 1, which Python's zipfile lacks.

Neither marks its end, so each is told the size. Damage gives a ValueError or an EOFError.
"""

_CONTROL, _WIDEN, _CLEAR = 256, 1, 2  # a code of Shrink, and the two that may follow it
_NARROWEST, _WIDEST = 9, 13
_LARGE_WINDOW, _CODED_LITERALS = 2, 4  # an imploded entry's flags
_LONGEST_CODE, _LONG_MATCH = 16, 63


class _Bits:
    """The lowest bit of a byte comes first."""

    def __init__(self, data: bytes) -> None:
        self._data, self._at = data, 0

    def read(self, count: int) -> int:
        start, skip = divmod(self._at, 8)
        self._at += count
        if self._at > 8 * len(self._data):
            raise EOFError
        return int.from_bytes(self._data[start : start + 3], "little") >> skip & (1 << count) - 1


def unshrink(data: bytes, size: int) -> bytes:
    """LZW, whose packer says when the codes get wider, and when to free the table's leaves."""
    bits, output, width = _Bits(data), bytearray(), _NARROWEST
    table: dict[int, tuple[int, int]] = {}  # by code: the code of all but its last byte, and that
    free, last, first_byte = _CONTROL + 1, None, 0
    while len(output) < size:
        code = bits.read(width)
        if code == _CONTROL:
            order = bits.read(width)
            if order == _WIDEN and width < _WIDEST:
                width += 1
            elif order == _CLEAR:
                prefixes = {prefix for prefix, _ in table.values()}
                table, free = {each: table[each] for each in prefixes & table.keys()}, _CONTROL + 1
            else:
                raise ValueError("an unknown control code")
            continue
        while free in table:
            free += 1
        if last is not None and free < 1 << _WIDEST:
            table[free] = last, first_byte  # as it must be if this very code is the new one
            table[free] = last, _spelt(table, code)[0]
        text = _spelt(table, code)
        output.extend(text)
        last, first_byte = code, text[0]
    return bytes(output)


def _spelt(table: dict[int, tuple[int, int]], code: int) -> list[int]:
    backwards: list[int] = []
    while code > _CONTROL:
        if code not in table or len(backwards) > len(table):
            raise ValueError("a code that stands for nothing")
        code, byte = table[code]
        backwards.append(byte)
    return [code, *reversed(backwards)]


class _Tree:
    """A Shannon-Fano code, stored as runs of the lengths of its words."""

    def __init__(self, bits: _Bits, symbols: int) -> None:
        self._bits, self._symbols = bits, {}
        runs = [divmod(bits.read(8), 16) for _ in range(bits.read(8) + 1)]
        lengths = [length + 1 for repeats, length in runs for _ in range(repeats + 1)]
        if len(lengths) != symbols:
            raise ValueError("a tree of the wrong size")
        word = 0
        for length, symbol in sorted(zip(lengths, range(symbols), strict=True), reverse=True):
            self._symbols[length, word >> _LONGEST_CODE - length] = symbol
            word += 1 << _LONGEST_CODE - length

    def read(self) -> int:
        word = 0
        for length in range(1, _LONGEST_CODE + 1):
            word = word << 1 | self._bits.read(1)
            if (length, word) in self._symbols:
                return self._symbols[length, word]
        raise ValueError("a code that stands for nothing")


def explode(data: bytes, size: int, flags: int) -> bytes:
    """Literals, and matches with what came before. Before the start lie zeros."""
    bits, low_bits = _Bits(data), 7 if flags & _LARGE_WINDOW else 6
    literals = _Tree(bits, 256) if flags & _CODED_LITERALS else None
    lengths, distances = _Tree(bits, 64), _Tree(bits, 64)
    window = 64 << low_bits
    output = bytearray(window)
    while len(output) < window + size:
        if bits.read(1):
            output.append(literals.read() if literals else bits.read(8))
            continue
        distance = bits.read(low_bits) + (distances.read() << low_bits) + 1
        length = lengths.read()
        length += (bits.read(8) if length == _LONG_MATCH else 0) + (3 if literals else 2)
        start = len(output) - distance
        output += (output[start : start + length] * (length // distance + 1))[:length]
    return bytes(output[window:])
