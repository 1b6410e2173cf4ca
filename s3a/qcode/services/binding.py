"""How a method says which service it carries out.

A number is as CALL has it: the function in the high byte, and the interrupt in the low. A method
reads and sets the registers. It may give flags, or raise an error, which sets the carry and AX.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from s3a.qcode.keywords.binding import Group, as_string, as_text

CARRY, ZERO, SIGN = 1, 0x40, 0x80
_FIRST_PLAIN, _WITH_FUNCTIONS = 0x90, (0xD6, 0xD8)  # a plain interrupt takes no function in AH


@dataclass
class Registers:
    interrupt: int
    ax: int
    bx: int = 0
    cx: int = 0
    dx: int = 0
    si: int = 0
    di: int = 0

    @property
    def words(self) -> tuple[int, ...]:
        return self.ax, self.bx, self.cx, self.dx, self.si, self.di

    @property
    def number(self) -> int:
        """Of the service that they ask for."""
        has_function = self.interrupt < _FIRST_PLAIN or self.interrupt in _WITH_FUNCTIONS
        return (self.ax & 0xFF00) * has_function | self.interrupt

    @property
    def ah(self) -> int:
        return self.ax >> 8

    @property
    def al(self) -> int:
        return self.ax & 0xFF


Service = Callable[[Registers], int | None]
_Method = TypeVar("_Method", bound=Callable[..., Any])
_NUMBERS: dict[Callable[..., Any], tuple[int, ...]] = {}


def service(*numbers: int) -> Callable[[_Method], _Method]:
    def bind(method: _Method) -> _Method:
        _NUMBERS[method] = numbers
        return method

    return bind


class Provider(Group):
    """Some services, and whatever they remember, for one program."""

    def services(self) -> Iterator[tuple[int, Service]]:
        for method, numbers in _NUMBERS.items():
            if vars(type(self)).get(method.__name__) is method:
                yield from ((number, getattr(self, method.__name__)) for number in numbers)

    def text(self, address: int) -> str:
        return as_text(self.memory.zero_terminated(address))

    def set_text(self, address: int, text: str) -> None:
        self.memory.write(address, as_string(text) + b"\0")
