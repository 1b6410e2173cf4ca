"""QCode, decoded into instructions.

An instruction that a keyword stands for has that keyword's name. The others are in lower case:

    local, indirect         the value at an offset in the frame, or behind the pointer there
    ..._element             the same for an array; the index is on the stack
    ..._ref                 a reference in place of the value
    field, field_ref        a field of the logical file 0 to 3; its name is on the stack
    memory, memory_ref      one of the calculator's memories, M0 to M9
    constant                the operand; a string is bytes
    < + ** AND NOT negate   and so on: an operator on `type`; `+%` and its kin take floats
    convert, to_address     from `type` to `result`
    call                    the operand is the offset of a `Callee`
    call_by_name            the operand is the number of arguments
    branch_if_false         the operand is where to go, as for GOTO, ONERR (None: OFF) and VECTOR
    assign, drop, return_nothing, print_space, print_line, lprint_..., gprint_space

Each argument of a call is followed on the stack by its type, as an integer constant.
"""

import struct
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

from opl_export.language import keywords
from opl_export.language.keywords import FLOAT, INT, LONG, OPCODES, STRING, Op, Type
from opl_export.problems import Problem


class Instruction(NamedTuple):
    offset: int
    size: int
    name: str
    type: Type | None = None
    """The type that it works on, if its opcode is one of a family."""
    operand: Any = None
    """What follows the opcode. For a keyword in its form with ON or OFF, that word."""
    arguments: str = ""
    """What a keyword takes from the stack, first pushed first, in the letters of a signature."""
    result: Type | None = None
    """What a function, a conversion or a call by name leaves on the stack."""


class BadQCode(Problem):
    """Bytes that are no instruction."""

    def __init__(self, offset: int) -> None:
        super().__init__(f"damaged QCode at offset {offset}")
        self.offset = offset


# A reader takes the code, the start of the instruction and the start of its operand.
# It gives the operand and the end.
_Reader = Callable[[bytes, int, int], tuple[Any, int]]
_Entry = tuple[Instruction, _Reader | None]
_LONGEST_OPCODE = 3


def decode(code: bytes, offset: int = 0) -> Iterator[Instruction]:
    """A procedure's instructions from `offset` on. Raises BadQCode where they stop making sense."""
    table = _table()
    while offset < len(code):
        for end in range(offset + 1, offset + _LONGEST_OPCODE + 1):
            if entry := table.get(code[offset:end]):
                break
        else:
            raise BadQCode(offset)
        (_, _, name, kind, operand, arguments, result), reader = entry
        if reader:
            try:
                operand, end = reader(code, offset, end)
                if name == "call_by_name":
                    operand, result = operand[0], Type(b"%&\0$".index(operand[1]))
            except (struct.error, IndexError, ValueError):
                raise BadQCode(offset) from None
        yield Instruction(offset, end - offset, name, kind, operand, arguments, result)
        offset = end


def _number(layout: str) -> _Reader:
    packing = struct.Struct(layout)
    return lambda code, _, at: (packing.unpack_from(code, at)[0], at + packing.size)


def _string(code: bytes, _: int, at: int) -> tuple[bytes, int]:
    return struct.unpack_from(f"{code[at]}s", code, at + 1)[0], at + 1 + code[at]


def _pair(code: bytes, _: int, at: int) -> tuple[tuple[int, ...], int]:
    return struct.unpack_from("BB", code, at), at + 2


def _target(code: bytes, start: int, at: int) -> tuple[int, int]:
    return (start + struct.unpack_from("<H", code, at)[0]) & 0xFFFF, at + 2


def _handler(code: bytes, start: int, at: int) -> tuple[int | None, int]:
    target, end = _target(code, start, at)
    return (None if target == start else target), end


def _targets(code: bytes, start: int, at: int) -> tuple[tuple[int, ...], int]:
    (count,) = struct.unpack_from("<H", code, at)
    end = at + 2 + 2 * count
    return tuple(_target(code, start, entry)[0] for entry in range(at + 2, end, 2)), end


def _logical(code: bytes, _: int, at: int) -> tuple[int, int]:
    return range(4)[code[at]], at + 1


def _fields(code: bytes, start: int, at: int) -> tuple[Any, int]:
    """The operand of OPEN: the logical file, and the name and type of each field."""
    logical, at = _logical(code, start, at)
    fields = []
    while code[at] != 0xFF:
        kind = Type(code[at])
        name, at = _string(code, start, at + 1)
        fields.append((name.decode("cp850"), kind))
    return (logical, tuple(fields)), at + 1


@cache
def _table() -> dict[bytes, _Entry]:
    table = dict(_keyword_entries())
    for opcode, name, kind, reader, result in _own_entries():
        arguments = "s" if reader is _fields else ""
        table[bytes([opcode])] = Instruction(0, 0, name, kind, None, arguments, result), reader
    return table


def _keyword_entries() -> Iterator[tuple[bytes, _Entry]]:
    def entry(keyword: keywords.Keyword, arguments: str, word: str | None = None) -> _Entry:
        return Instruction(0, 0, keyword.name, None, word, arguments, keyword.result), None

    for keyword in (*keywords.COMMANDS.values(), *keywords.FUNCTIONS.values()):
        letters = keyword.signature.replace("|", "").replace("?", "").replace("N", "s")
        for word, code in keyword.switches.items():
            yield code, entry(keyword, "", word)
        for count, code in keyword.codes.items():
            arguments = "Fi" if keyword.name in keywords.STATISTICS and not count else None
            after = "ON" if keyword.after_on else None
            yield code, entry(keyword, arguments or letters[:count], after)
    yield keywords.ADDR_OF_STRING, entry(keywords.FUNCTIONS["ADDR"], "$")
    yield keywords.IOOPEN_BY_ADDRESS, entry(keywords.FUNCTIONS["IOOPEN"], "Iii")


def _own_entries() -> Iterator[tuple[int, str, Type | None, _Reader | None, Type | None]]:
    word, byte = _number("<H"), _number("B")
    constants = (_number("<h"), _number("<i"), _number("<d"), _string)
    for kind in Type:
        for place, reach in ((Op.VARIABLE, "local"), (Op.INDIRECT, "indirect")):
            for shape, element in ((0, ""), (Op.ELEMENT, "_element")):
                for side, ref in ((0, ""), (Op.REFERENCE, "_ref")):
                    yield place + shape + side + kind, reach + element + ref, kind, word, None
        yield Op.FIELD + kind, "field", kind, _logical, None
        yield Op.FIELD + Op.REFERENCE + kind, "field_ref", kind, _logical, None
        yield Op.CONSTANT + kind, "constant", kind, constants[kind], None
        for name, opcode in keywords.BINARY_OPERATORS.items():
            if kind != STRING or opcode <= keywords.BINARY_OPERATORS["+"]:
                yield opcode + kind, name, kind, None, None
        if kind != STRING:
            yield keywords.UNARY_OPERATORS["NOT"] + kind, "NOT", kind, None, None
            yield keywords.UNARY_OPERATORS["-"] + kind, "negate", kind, None, None
        for family in (Op.RETURN_NOTHING, Op.DROP, Op.ASSIGN):
            yield family + kind, family.name.lower(), kind, None, None
        for name in ("PRINT", "LPRINT", "gPRINT", "INPUT"):
            yield OPCODES[name.upper()] + kind, name, kind, None, None
    for name, opcode in keywords.PERCENT_OPERATORS.items():
        yield opcode, f"{name}%", FLOAT, None, None
    for (source, result), opcode in keywords.CONVERSIONS.items():
        yield opcode, "convert", source, None, result
    for source, opcode in keywords.ADDRESS_CONVERSIONS.items():
        yield opcode, "to_address", source, None, INT
    yield Op.BYTE_AS_INT, "constant", INT, _number("b"), None
    yield Op.BYTE_AS_LONG, "constant", LONG, _number("b"), None
    yield Op.INT_AS_LONG, "constant", LONG, _number("<h"), None
    yield Op.MEMORY, "memory", FLOAT, byte, None
    yield Op.MEMORY_REFERENCE, "memory_ref", FLOAT, byte, None
    untyped: dict[Op, _Reader | None] = {
        Op.CALL: word,
        Op.CALL_BY_NAME: _pair,
        Op.BRANCH_IF_FALSE: _target,
        Op.PRINT_SPACE: None,
        Op.PRINT_LINE: None,
        Op.LPRINT_SPACE: None,
        Op.LPRINT_LINE: None,
        Op.GPRINT_SPACE: None,
    }
    for op, reader in untyped.items():
        yield op, op.name.lower(), None, reader, None
    statements: dict[str, _Reader | None] = {
        "CREATE": _fields,
        "EDIT": None,
        "GOTO": _target,
        "ONERR": _handler,
        "OPEN": _fields,
        "OPENR": _fields,
        "RETURN": None,
        "TRAP": None,
        "USE": _logical,
        "VECTOR": _targets,
    }
    for name, reader in statements.items():
        yield OPCODES[name], name, None, reader, None
