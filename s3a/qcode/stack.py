"""The calls of a program and their variables: as it runs, and where an error began."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from itertools import takewhile
from mmap import mmap
from struct import unpack_from
from types import FrameType, TracebackType
from typing import Any, NamedTuple

from opl_export.language.instructions import decode
from opl_export.language.keywords import FLOAT, STRING, Type
from s3a.qcode.compiler.procedures import ON_ENTRY, Compiled
from s3a.qcode.compiler.variables import SIZES, Slot, local_name

Value = int | float | bytes
_REMEMBERED = 4  # errors: a handler may deal with others before it raises its own again


class Call(NamedTuple):
    module: str
    compiled: Compiled
    offset: int
    frame: FrameType

    @property
    def procedure(self) -> str:
        return self.compiled.procedure.name


class Stack(NamedTuple):
    calls: list[Call]  # the innermost first
    memory: bytes

    def peek(self, address: int, kind: Type) -> Value:
        if kind == STRING:
            return self.memory[address + 1 : address + 1 + self.memory[address]]
        number: int | float = unpack_from("hid"[kind], self.memory, address)[0]
        return number

    def parameter(self, call: Call, number: int) -> Value:
        value = call.frame.f_locals[f"p{number}"]
        return bytes(value) if isinstance(value, bytearray) else value

    def local(self, call: Call, slot: Slot) -> Value | list[Value]:
        own = call.frame.f_locals
        if "base" in own:
            start = own["base"] + slot.offset
            step = self.memory[start - 1] + 1 if slot.type == STRING else SIZES[slot.type]
            values = [self.peek(start + at * step, slot.type) for at in range(slot.length or 1)]
        else:
            blank = {FLOAT: 0.0, STRING: b""}.get(slot.type, 0)  # of one that the code never names
            found = own.get(local_name(slot), [blank] * (slot.length + 1) if slot.length else blank)
            values = found[1:] if slot.length else [found]
        return values if slot.length else values[0]

    def global_value(self, name: str, depth: int = 0) -> Value | list[Value] | None:
        """As the call at `depth` would find it."""
        for call in self.calls[depth:]:
            for each, slot in zip(
                call.compiled.procedure.globals, call.compiled.globals.values(), strict=False
            ):
                if each.name == name:
                    return self.local(call, slot)
        return None


class _Caught(NamedTuple):
    identity: Hashable
    catcher: FrameType
    origin: Stack


class Stacks:
    """`names` is the module of the compiled code.

    An error that a handler raises again keeps the stack that it began with. `identify` tells apart
    errors of one number, where the program has a way of its own for that.
    """

    def __init__(self, names: dict[str, Any], memory: mmap) -> None:
        self._names, self._memory = names, memory
        self._caught: deque[_Caught] = deque(maxlen=_REMEMBERED)
        self.identify: Callable[[int, Stack], Hashable] = lambda code, stack: None

    @property
    def last_caught(self) -> Stack | None:
        return self._caught[0].origin if self._caught else None

    def at(self, frame: FrameType | None, inner: Iterable[tuple[FrameType, int]] = ()) -> Stack:
        """Of a frame of Python's. An error on entry is the caller's; EVAL is in no module."""
        spots = list(inner)
        while frame:
            spots.append((frame, frame.f_lineno))
            frame = frame.f_back
        calls = []
        for each, line in spots:
            if each.f_globals is self._names:
                path, compiled = each.f_locals["origin"]
                if path and (offset := compiled.offsets[line - 1]) != ON_ENTRY:
                    calls.append(Call(path, compiled, offset, each))
        return Stack(calls, bytes(self._memory))

    def of(self, error: BaseException) -> Stack:
        traceback: TracebackType | None = error.__traceback__
        outer, spots = traceback and traceback.tb_frame.f_back, []
        while traceback:
            spots.append((traceback.tb_frame, traceback.tb_lineno))
            traceback = traceback.tb_next
        return self.at(outer, reversed(spots))

    def note_caught(self, error: Exception, code: int) -> Stack:
        """Gives the stack on which the error began."""
        assert error.__traceback__
        stack = self.of(error)
        own = self.identify(code, stack)
        identity = code, own
        if stack.calls:
            first = stack.calls[0]
            is_variable, is_of_err, reads_err = _raising(first.compiled, first.offset)
            # A handler may leave it to a procedure to raise ERR again.
            raisers = [call.frame for call in stack.calls[: 1 + reads_err]]
            for earlier in self._caught if own or is_variable else ():
                is_last = earlier is self._caught[0] and earlier.catcher is first.frame
                is_changed = is_of_err and is_last and not own  # as by RAISE MIN(ERR,-1)
                if is_changed or (earlier.identity == identity and earlier.catcher in raisers):
                    stack = earlier.origin
                    break
        self._caught.appendleft(_Caught(identity, error.__traceback__.tb_frame, stack))
        return stack


@lru_cache(maxsize=256)
def _raising(compiled: Compiled, offset: int) -> tuple[bool, bool, bool]:
    """Whether a statement raises no constant; whether it uses ERR; whether its procedure does."""
    code = list(decode(compiled.procedure.code))
    end = next((each for each in compiled.statements if each > offset), offset)
    names = [i.name for i in takewhile(lambda i: i.offset < end, code) if i.offset >= offset]
    is_variable = names[-1:] == ["RAISE"] and names[0] != "constant"
    return is_variable, "ERR" in names, any(each.name == "ERR" for each in code)
