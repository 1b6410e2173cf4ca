"""OPL's own variables, for the keywords that take one by reference or by its address.

One that a module holds is a GLOBAL, and each machine has its own. One that a function makes is a
LOCAL of that call. Both start as 0 or empty, and lie in memory just as on the device.
"""

import operator
import struct
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from opl_export.language import charset
from opl_export.language.errors import Error
from opl_export.language.keywords import FLOAT, INT, LONG, STRING, Type
from opl_export.portable.errors import PsionError
from opl_export.portable.host import BOUND, Host, current

_Value = TypeVar("_Value")
_FORMATS = {INT: struct.Struct("<h"), LONG: struct.Struct("<i"), FLOAT: struct.Struct("<d")}
_BITS = {INT: 16, LONG: 32}
_SUIT_CODES = {ord(suit): charset.encode(suit)[0] for suit in charset.SUITS}
_LONGEST_STRING, _MOST_BYTES = 255, 32_000


def device_value(kind: Type, value: Any) -> Any:
    """`value` as the device holds it. Raises what the device would refuse."""
    if kind == STRING:
        if not isinstance(value, str):
            raise TypeError(f"a str is wanted, not {type(value).__name__}")
        if len(value) > _LONGEST_STRING:
            raise PsionError(Error.STRING_TOO_LONG)
        return value.translate(_SUIT_CODES).encode("cp850")
    if kind == FLOAT:
        return value if isinstance(value, float) else float(operator.index(value))
    number, bits = int(operator.index(value)), _BITS[kind]
    if number >> bits - 1 not in (0, -1):
        raise OverflowError(f"{number} does not fit in {bits} bits")
    return number


class Variable:
    """`size` counts an array's elements, and `capacity` a string's characters; else they are 0."""

    kind: ClassVar[Type]
    _owner: Host | None = None  # of a local

    def __init__(self, size: int | None = None, capacity: int | None = None) -> None:
        self.size, self.capacity = size or 0, capacity or 0
        if capacity is not None and not 0 < capacity <= _LONGEST_STRING:
            raise ValueError(f"a string holds 1 to {_LONGEST_STRING} characters, not {capacity}")
        self._stride = self.capacity + 1 if self.kind == STRING else _FORMATS[self.kind].size
        if size is not None and not 0 < size <= (most := _MOST_BYTES // self._stride):
            raise ValueError(f"this array holds 1 to {most} elements, not {size}")
        self._header = b"" if size is None else size.to_bytes(2, "little")
        self._header += b"" if capacity is None else bytes([capacity])
        if host := BOUND.get():
            self._address = self._allocate(host)
            self._owner = host

    def __del__(self) -> None:
        if self._owner:
            self._owner.release(self._address - len(self._header))

    def _allocate(self, host: Host) -> int:
        cell = self._header + bytes(self._stride * max(self.size, 1))
        start = host.allocate(len(cell))
        host.memory[start : start + len(cell)] = cell
        return start + len(self._header)

    def _locate(self, host: Host, index: int | None = None) -> int:
        if self._owner is host:
            address = self._address
        elif not (address := host.addresses.get(self, 0)):
            address = host.addresses[self] = self._allocate(host)
        if index is None:
            return address
        if not 0 < index <= self.size:
            raise IndexError(f"this array has the elements 1 to {self.size}, and no {index}")
        # A program may poke the capacity of a string array, which moves its elements.
        stride = host.memory[address - 1] + 1 if self.kind == STRING else self._stride
        return address + (index - 1) * stride

    def _read(self, index: int | None = None) -> Any:
        host = current()
        memory, address = host.memory, self._locate(host, index)
        if self.kind == STRING:
            return memory[address + 1 : address + 1 + memory[address]].decode("cp850")
        return _FORMATS[self.kind].unpack_from(memory, address)[0]

    def _write(self, value: Any, index: int | None = None) -> None:
        host, value = current(), device_value(self.kind, value)
        memory, address = host.memory, self._locate(host, index)
        if self.kind != STRING:
            _FORMATS[self.kind].pack_into(memory, address, value)
        elif len(value) > memory[self._locate(host) - 1]:
            raise PsionError(Error.STRING_TOO_LONG)
        else:
            memory[address : address + 1 + len(value)] = bytes([len(value)]) + value


class Scalar(Variable, Generic[_Value]):
    def __init__(self) -> None:
        super().__init__()

    @property
    def value(self) -> _Value:
        value: _Value = self._read()
        return value

    @value.setter
    def value(self, value: _Value) -> None:
        self._write(value)


class Array(Variable, Generic[_Value]):
    """Its elements count from 1, as in OPL and its manual."""

    __iter__ = None  # Python would try from 0, and find it empty

    def __init__(self, size: int) -> None:
        super().__init__(size)

    def __getitem__(self, index: int) -> _Value:
        value: _Value = self._read(index)
        return value

    def __setitem__(self, index: int, value: _Value) -> None:
        self._write(value, index)

    def at(self, index: int) -> "Element[_Value]":
        """One element, for a keyword that takes a variable."""
        return Element(self, index)


class Element(NamedTuple, Generic[_Value]):
    array: Array[_Value]
    position: int


class IntVar(Scalar[int]):
    kind = INT


class LongVar(Scalar[int]):
    kind = LONG


class FloatVar(Scalar[float]):
    kind = FLOAT


class StrVar(Scalar[str]):
    kind = STRING

    def __init__(self, capacity: int) -> None:
        Variable.__init__(self, None, capacity)


class IntArray(Array[int]):
    kind = INT


class LongArray(Array[int]):
    kind = LONG


class FloatArray(Array[float]):
    kind = FLOAT


class StrArray(Array[str]):
    kind = STRING

    def __init__(self, size: int, capacity: int) -> None:
        Variable.__init__(self, size, capacity)


def locate(host: Host, variable: Variable, index: int | None = None) -> tuple[int, int]:
    """The address of a variable or element and, for a string, its capacity."""
    return variable._locate(host, index), host.memory[variable._locate(host) - 1]
