"""QCode as statements, found by following it, since not all of a procedure need be QCode.

Protectors fill code that never runs with random bytes, to stop decompilers. Read from the start,
those would hide the real statements after them. So reading starts afresh wherever a jump leads,
and two statements may overlap.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from opl_export.language.instructions import BadQCode, Instruction, decode
from opl_export.language.keywords import COMMANDS, OPCODES

JUMPS = ("branch_if_false", "GOTO", "ONERR", "VECTOR")

_MOST_INSTRUCTIONS = 1000  # far more than a line of source can give
_LAST_INSTRUCTIONS = frozenset({
    *(command.name for command in COMMANDS.values()), *OPCODES.keys() - {"TRAP"}, *JUMPS,
    "assign", "drop", "return_nothing", "gPRINT",
    "print_space", "print_line", "lprint_space", "lprint_line", "gprint_space",
})  # fmt: skip


class Statement(NamedTuple):
    """The instructions that make some values, and one that uses them up. None, if it is damaged."""

    offset: int
    instructions: tuple[Instruction, ...] = ()

    @property
    def end(self) -> int:
        return self.instructions[-1].offset + self.instructions[-1].size

    @property
    def name(self) -> str:
        """That of its last instruction."""
        return self.instructions[-1].name if self.instructions else ""

    @property
    def targets(self) -> tuple[int, ...]:
        """Where it may jump to."""
        where = self.instructions[-1].operand if self.name in JUMPS else None
        return () if where is None else where if isinstance(where, tuple) else (where,)


def statement_at(code: bytes, offset: int) -> Statement:
    instructions = []
    with suppress(BadQCode):
        for instruction in islice(decode(code, offset), _MOST_INSTRUCTIONS):
            instructions.append(instruction)
            if instruction.name in _LAST_INSTRUCTIONS:
                return Statement(offset, tuple(instructions))
    return Statement(offset)


def follow(
    read: Callable[[int], Statement], successors: Callable[[Statement], Iterable[int]]
) -> list[Statement]:
    """The statements that can be reached from the first, in the order of their offsets."""
    found: dict[int, Statement] = {}
    waiting = [0]
    while waiting:
        if (offset := waiting.pop()) not in found:
            statement = found[offset] = read(offset)
            waiting += successors(statement) if statement.instructions else ()
    return sorted(found.values())


def statements(code: bytes) -> list[Statement]:
    """Every statement that follows another, or that a jump leads to."""
    found = follow(lambda at: statement_at(code, at), lambda each: (*each.targets, each.end))
    return [statement for statement in found if statement.offset < len(code)]
