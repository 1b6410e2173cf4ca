"""Characters, strings that end in a zero, and buffers of a given length."""

import string
from binascii import crc_hqx

from s3a.qcode.keywords.database import wildcards
from s3a.qcode.keywords.strings import FOLD, LOWER, UPPER
from s3a.qcode.services.binding import CARRY, SIGN, ZERO, Provider, Registers, service


def _codes(characters: str) -> set[int]:
    return set(characters.encode("cp850"))


_CAPITALS = {code for code in range(256) if LOWER[code] != code} | _codes("ß")
_SMALL = {code for code in range(256) if UPPER[code] != code} | _codes("µ")
_LETTERS, _DIGITS = _CAPITALS | _SMALL, _codes(string.digits)
_CONTROLS = {*range(32), 127}
_VISIBLE = {*range(33, 256)} - _CONTROLS
_CLASSES = {
    0x93: _DIGITS,
    0x94: _codes(string.hexdigits),
    0x95: _VISIBLE | {32},
    0x96: _LETTERS,
    0x97: _LETTERS | _DIGITS,
    0x98: _CAPITALS,
    0x99: _SMALL,
    0x9A: _codes(string.whitespace),
    0x9B: _VISIBLE - _LETTERS - _DIGITS,
    0x9C: _VISIBLE,
    0x9D: _CONTROLS,
}
_CASES = {0x9E: UPPER, 0x9F: LOWER, 0xA0: FOLD}
_FOLDING = (0xA4, 0xA6, 0xA8, 0xAA, 0xAD, 0xB0, 0xB2, 0xB4, 0xB6, 0xB8)  # each after its plain twin
_FIRST_FOR_STRINGS = 0xAC


class TextServices(Provider):
    """The first text is at SI, and the second at DI. Buffers have their lengths in registers."""

    def _read(self, registers: Registers, address: int, length: int) -> bytes:
        is_string = registers.interrupt >= _FIRST_FOR_STRINGS
        memory = self.memory
        text = memory.zero_terminated(address) if is_string else memory.read(address, length)
        return text.translate(FOLD if registers.interrupt in _FOLDING else None)

    def _first(self, registers: Registers) -> bytes:
        return self._read(registers, registers.si, registers.cx)

    @service(*_CLASSES)
    def _is_of_class(self, registers: Registers) -> int:
        return 0 if registers.al in _CLASSES[registers.interrupt] else ZERO

    @service(*_CASES)
    def _change_case(self, registers: Registers) -> None:
        case = _CASES[registers.interrupt]
        registers.ax = case[registers.ah] << 8 | case[registers.al]

    @service(0xA1)
    def _copy_bytes(self, registers: Registers) -> None:
        self.memory.write(registers.di, self.memory.read(registers.si, registers.cx))

    @service(0xA2)
    def _swap(self, registers: Registers) -> None:
        second = self.memory.read(registers.di, registers.cx)
        self._copy_bytes(registers)
        self.memory.write(registers.si, second)

    @service(0xA3, 0xA4, 0xAF, 0xB0)
    def _compare(self, registers: Registers) -> int:
        first, second = self._first(registers), self._read(registers, registers.di, registers.bx)
        return ZERO if first == second else SIGN | CARRY if first < second else 0

    @service(0xA5, 0xA6, 0xB1, 0xB2)
    def _match(self, registers: Registers) -> int:
        pattern = wildcards(self._read(registers, registers.di, registers.dx))
        return ZERO if pattern.fullmatch(self._first(registers)) else CARRY

    @service(0xA7, 0xA8, 0xB3, 0xB4, 0xB5, 0xB6)
    def _locate(self, registers: Registers) -> int:
        """The character in AH. The last two look from the end."""
        text = self._first(registers)
        wanted = FOLD[registers.ah] if registers.interrupt in _FOLDING else registers.ah
        return _found(registers, (text.rfind if registers.interrupt > 0xB4 else text.find)(wanted))

    @service(0xA9, 0xAA, 0xB7, 0xB8)
    def _find(self, registers: Registers) -> int:
        wanted = self._read(registers, registers.di, registers.bx)
        return _found(registers, self._first(registers).find(wanted))

    @service(0xAC, 0xAD)
    def _copy_string(self, registers: Registers) -> None:
        self.memory.write(registers.di, self._first(registers) + b"\0")

    @service(0xAE)
    def _fold(self, registers: Registers) -> None:
        self.memory.write(registers.si, self._first(registers).translate(FOLD))

    @service(0xDB)
    def _capitalise(self, registers: Registers) -> None:
        text = self._first(registers)
        self.memory.write(registers.si, text[:1].translate(UPPER) + text[1:].translate(LOWER))

    @service(0xB9)
    def _string_length(self, registers: Registers) -> None:
        registers.ax = len(self.memory.zero_terminated(registers.di))

    @service(0x298B)
    def _checksum(self, registers: Registers) -> None:
        registers.ax = crc_hqx(self.memory.read(registers.si, registers.cx), registers.dx)


def _found(registers: Registers, index: int) -> int:
    if index < 0:
        return CARRY
    registers.ax = index
    return 0
