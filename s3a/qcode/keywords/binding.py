"""How a method says which keyword it carries out.

A method gets the arguments in OPL's order. Strings are bytes; a variable comes as its address, or
for a string as its address and capacity. A form with ON or OFF, or for one type, has that word
after the keyword's name.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from opl_export.language.instructions import Instruction
from s3a.qcode.context import Context

StringVariable = tuple[int, int]
_Method = TypeVar("_Method", bound=Callable[..., Any])


class Binding(NamedTuple):
    group: str
    method: str
    allocates: bool  # it is first given the `hidden` bytes, as the heap needs them

    @property
    def python_name(self) -> str:
        return f"{self.group}_{self.method}"


BINDINGS: dict[str, Binding] = {}


def keyword(*names: str, allocates: bool = False) -> Callable[[_Method], _Method]:
    def bind(method: _Method) -> _Method:
        group, name = method.__qualname__.split(".")
        BINDINGS.update(dict.fromkeys(names, Binding(group, name, allocates)))
        return method

    return bind


def keyword_name(instruction: Instruction) -> str:
    """The name that its method is bound to."""
    name, letters = instruction.name, instruction.arguments
    if instruction.type is not None:  # PRINT and its kin
        return f"{name} {instruction.type.name}"
    if isinstance(instruction.operand, str):
        name += " " + instruction.operand
    return name + " ARRAY" * (letters == "Fi") + " UNIQUE" * (name == "IOOPEN" and letters == "Iii")


class Group:
    """Some keywords, and whatever they remember, for one program."""

    def __init__(self, context: Context) -> None:
        self.context, self.machine, self.memory = context, context.machine, context.memory
        self.start()

    def start(self) -> None:
        """Set up the state of a new program."""


def as_text(string: bytes) -> str:
    return string.decode("cp850")


def as_name(string: bytes) -> str:
    """A string that the system reads only as far as a zero byte."""
    return as_text(string.partition(b"\0")[0])


def as_string(text: str) -> bytes:
    return text.encode("cp850", "replace")
