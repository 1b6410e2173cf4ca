"""Where variables live, and the Python that reads and writes them.

A *private* procedure keeps its variables in Python locals. One that declares globals or takes an
address is *resident*: its frame is in memory, laid out as on the machine. There a number is
reached through a memoryview, and a string through its address. An array's index 0 is never used.
"""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from opl_export.language.keywords import FLOAT, INT, STRING, Type
from opl_export.language.opo import External, Global, Procedure
from s3a.qcode.compiler.values import Risk, Value, as_word, derived

SIZES = 2, 4, 8, 1
ZEROS = "0", "0", "0.0", "b''"


class NeedsMemory(Exception):
    """A private procedure has turned out to take an address."""


class Damaged(Exception):
    """The QCode does something that no translator writes."""


class Slot(NamedTuple):
    """A variable in a frame. `length` is 0 unless it is an array."""

    offset: int
    type: Type
    length: int


def python_name(prefix: str, name: str) -> str:
    """Nothing from a program gets into Python source but through this, `repr` or a number."""
    return prefix + re.sub("[^A-Z0-9]", lambda match: f"_{ord(match[0]):x}_", name)


def local_name(slot: Slot) -> str:
    return f"{'va'[slot.length > 0]}{'ilfs'[slot.type]}{slot.offset}"


def global_name(variable: External | Global) -> str:
    """The module variable that is bound while this GLOBAL exists. `at_` and it is the address."""
    return python_name(f"g{variable.type:d}{variable.is_array:d}_", variable.name)


@dataclass(frozen=True, slots=True)
class Reference:
    """A variable, or an element of one. It has an `address` only if it is in memory."""

    name: str
    type: Type
    address: str = ""
    capacity: int = 255
    index: Value | None = None
    is_settled: bool = False  # the index has been worked out and checked

    def _derived(self, text: str, kind: Type) -> Value:
        if self.index is None:
            return replace(derived(text, kind), depth=0 if kind != STRING else 1)
        return derived(text, kind, self.index, risk=Risk.NONE if self.is_settled else Risk.RAISES)

    @property
    def _subscript(self) -> str:
        assert self.index
        text = self.index.text
        if self.index.low > 0 or self.is_settled:
            return text
        if text.isidentifier():
            return f"{text} if {text}>0 else 65535"
        return f"t if (t:={text})>0 else 65535"

    @property
    def _is_counted(self) -> bool:
        return self.type == STRING and bool(self.address)

    @property
    def _place(self) -> str:
        """What to read or assign to; for a string in memory, the address of its count."""
        if self._is_counted:
            return f"string_element({self.name},{self.index.text})" if self.index else self.name
        if self.index:
            return f"{self.name}[{self._subscript}]"
        return f"{self.name}[0]" if self.address else self.name

    def value(self) -> Value:
        if not self._is_counted:
            value = self._derived(self._place, self.type)
            return replace(value, high=self.capacity) if self.type == STRING else value
        if self.index:
            return self._derived(f"M[(t:={self._place})+1:t+1+M[t]]", STRING)
        return self._derived(f"M[{self.name}+1:{self.name}+1+M[{self.name}]]", STRING)

    def location(self) -> Value:
        if not self.address:
            raise NeedsMemory
        text = self._place if self.type == STRING else self.address
        if self.index and self.type != STRING:
            text = f"element({self.address},{self.name},{self.index.text})"
        return as_word(text, self._derived("", INT))

    @property
    def capacity_text(self) -> str:
        return f"M[{self.name}-1]" if self.address else str(self.capacity)

    def settled(self, temporary: str) -> tuple["Reference", list[str]]:
        """The same, with the lines that work out and check its index now."""
        if self.index is None or self.is_settled:
            return self, []
        named = replace(self, index=Value(temporary, INT, self.index.low, self.index.high))
        return replace(named, is_settled=True), [f"{temporary}={self.index.text}", named._place]

    def assignment(self, value: Value) -> str:
        text, unchecked = value.text, value.unchecked or value.text
        if self._is_counted:
            return f"set_string({self._place},{unchecked},{self.capacity_text})"
        if self.type == STRING and value.high > self.capacity:
            text = f"t if len(t:={unchecked})<={self.capacity} else too_long()"
        elif self.type == FLOAT and not value.whole:
            text = f"storable({text})"
        elif self.address:
            text = unchecked  # the view checks it
        return f"{self._place}={text}"


class Variables:
    """The variables that one procedure's code has named so far."""

    def __init__(self, procedure: Procedure, is_resident: bool) -> None:
        self.procedure, self.is_resident = procedure, is_resident
        self.slots: dict[str, Slot] = {}
        self._capacities, self._lengths = dict(procedure.strings), dict(procedure.arrays)
        self._first_indirect = procedure.first_indirect

    def slot(self, offset: int, kind: Type, is_array: bool) -> Slot:
        length = self._lengths.get(offset - 2 - (kind == STRING), 0) if is_array else 0
        size = SIZES[kind] + (self._capacities.get(offset - 1, 0) if kind == STRING else 0)
        if (
            (is_array and not 0 < length < 0x8000)
            or (kind == STRING and offset - 1 not in self._capacities)
            or not 0 < offset <= self.procedure.frame_size - size * max(length, 1)
        ):
            raise Damaged
        return Slot(offset, kind, length)

    def local(self, offset: int, kind: Type, index: Value | None) -> Reference:
        slot = self.slot(offset, kind, index is not None)
        self.slots[name := local_name(slot)] = slot
        address = f"base+{offset}" if self.is_resident else ""
        return Reference(name, kind, address, self._capacities.get(offset - 1, 255), index)

    def indirect(self, offset: int, kind: Type, index: Value | None, changes: bool) -> Reference:
        parameters, externals = self.procedure.parameters, self.procedure.externals
        number, odd = divmod(offset - self._first_indirect, 2)
        if odd or not 0 <= number < len(parameters) + len(externals):
            raise Damaged
        if number < len(parameters):
            if parameters[number] != kind or index or changes:
                raise Damaged
            return Reference(f"p{number}", kind)
        external = externals[number - len(parameters)]
        if (external.type, external.is_array) != (kind, index is not None):
            raise Damaged
        name = global_name(external)
        return Reference(name, kind, f"at_{name}", index=index)

    def private_start(self) -> list[str]:
        return [
            f"{name}=[{ZEROS[kind]}]*{length + 1}" if length else f"{name}={ZEROS[kind]}"
            for name, (_, kind, length) in self.slots.items()
        ]
