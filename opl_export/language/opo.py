"""OPO and OPA files: a translated module, its procedures and, for an application, its icon."""

import struct
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from opl_export.language.keywords import Type
from opl_export.problems import Problem

SIGNATURE = b"OPLObjectFile**\0"
NATIVE_SIGNATURE = b"ImageFileType**\0"
SERIES_3 = 0x110F
LARGEST_SOURCE = 38_900  # the longest that the ROM's editor was seen to translate
SERIES_3A = 0x111F
FRAME_HEADER = 18
"""The bytes at the start of a procedure's frame. Its tables and variables come after them."""

_ARRAY = 0x80
_APP = struct.Struct("<14s20sH")
_SECOND_HEADER = struct.Struct("<IHHI")
_OTHER_PROGRAMS = {
    b"\x37\x00\x00\x10": "a Series 5 (EPOC32) file; only Series 3 and 3a OPL is supported",
    NATIVE_SIGNATURE: "a program in 8086 machine code, not translated OPL",
}


class Global(NamedTuple):
    name: str
    type: Type
    is_array: bool
    offset: int


class External(NamedTuple):
    """A variable that some caller must have declared GLOBAL."""

    name: str
    type: Type
    is_array: bool


class Callee(NamedTuple):
    name: str
    argument_count: int


@dataclass(frozen=True)
class Procedure:
    """Names are in capitals, with their `%`, `&` or `$`. Offsets count from the frame's start."""

    name: str
    line: int
    """The line of its PROC, counted from 0."""
    frame_size: int
    stack_size: int
    parameters: tuple[Type, ...]
    globals: tuple[Global, ...]
    callees: tuple[Callee, ...]
    externals: tuple[External, ...]
    strings: tuple[tuple[int, int], ...]
    """Where each string's capacity byte goes, and its value. The string starts after it."""
    arrays: tuple[tuple[int, int], ...]
    """Where each array's length word goes, and its value."""
    code: bytes

    @property
    def callee_offsets(self) -> dict[int, Callee]:
        """Each callee, by the operand that a call of it has."""
        offset = FRAME_HEADER + sum(len(each.name) + 4 for each in self.globals)
        offsets = {}
        for callee in self.callees:
            offsets[offset] = callee
            offset += len(callee.name) + 2
        return offsets

    @property
    def first_indirect(self) -> int:
        """The offset of the pointers, two bytes each, to the parameters and then the externals."""
        tables = sum(len(each.name) + 4 for each in self.globals)
        return FRAME_HEADER + tables + sum(len(each.name) + 2 for each in self.callees)


@dataclass(frozen=True)
class App:
    """What stands between APP and ENDA."""

    name: str
    extension: str
    path: str
    type: int
    icon: bytes
    """A whole PIC file, or nothing."""


@dataclass(frozen=True)
class Module:
    source_name: str
    procedures: tuple[Procedure, ...]
    app: App | None = None
    translator_version: int = SERIES_3A
    runtime_version: int = SERIES_3A


def write_module(module: Module) -> bytes:
    head = _counted(module.source_name + "\0")
    if app := module.app:
        name, path = f"{app.name}.{app.extension}".encode("cp850"), app.path.encode("cp850")
        head += _block(app.icon) + _block(_APP.pack(name, path, app.type))
    second_header = len(SIGNATURE) + 4 + len(head)
    offset = second_header + _SECOND_HEADER.size
    bodies, table = [], bytearray()
    for procedure in module.procedures:
        header = _procedure_header(procedure)
        sized = header if module.translator_version == SERIES_3 else _block(header)
        bodies.append(sized + procedure.code)
        table += _counted(procedure.name) + struct.pack("<IH", offset, procedure.line & 0xFFFF)
        offset += len(bodies[-1])
    table += b"\0\0"
    versions = module.translator_version, module.runtime_version
    return b"".join(
        [
            SIGNATURE,
            struct.pack("<HH", 1, second_header),
            head,
            _SECOND_HEADER.pack(offset + len(table), *versions, offset),
            *bodies,
            table,
        ]
    )


def procedure_spans(module: Module) -> list[tuple[int, int]]:
    """Where each procedure starts in the file, and its size."""
    start, spans = len(write_module(replace(module, procedures=()))) - 2, []
    for procedure in module.procedures:
        size = len(_procedure_header(procedure)) + len(procedure.code)
        size += 2 * (module.translator_version != SERIES_3)
        spans.append((start, size))
        start += size
    return spans


def _counted(text: str) -> bytes:
    return bytes([len(text)]) + text.encode("cp850")


def _block(data: bytes) -> bytes:
    return struct.pack("<H", len(data)) + data


def _procedure_header(procedure: Procedure) -> bytes:
    sizes = procedure.frame_size, len(procedure.code), procedure.stack_size
    globals_ = [
        _counted(name) + struct.pack("<BH", kind | _ARRAY * is_array, offset)
        for name, kind, is_array, offset in procedure.globals
    ]
    callees = [_counted(name) + bytes([count]) for name, count in procedure.callees]
    externals = [
        _counted(name) + bytes([kind | _ARRAY * is_array])
        for name, kind, is_array in procedure.externals
    ]
    return b"".join(
        [
            struct.pack("<HHHB", *sizes, len(procedure.parameters)),
            bytes(reversed(procedure.parameters)),
            _block(b"".join(globals_)),
            _block(b"".join(callees)),
            *externals,
            b"\0",
            *(struct.pack("<HB", *string) for string in procedure.strings),
            b"\0\0",
            *(struct.pack("<HH", *array) for array in procedure.arrays),
            b"\0\0",
        ]
    )


def read_module(data: bytes, file: str) -> Module:
    """Read an OPO or OPA. `file` names it in the Problem that anything else raises."""
    if not data.startswith(SIGNATURE):
        raise Problem(f"{file}: {other_program(data) or 'not translated OPL (an OPO or OPA file)'}")
    try:
        return _read_module(data)
    except struct.error:
        raise Problem(f"{file}: this translated OPL is cut short or damaged") from None
    except ValueError as error:
        raise Problem(f"{file}: this translated OPL is damaged: {error}") from None


def other_program(data: bytes) -> str | None:
    """What `data` is, if it is a kind of Psion program that we cannot run."""
    return next((what for start, what in _OTHER_PROGRAMS.items() if data.startswith(start)), None)


class _Cursor:
    def __init__(self, data: bytes, at: int = 0) -> None:
        self.data, self.at = data, at

    def unpack(self, layout: str) -> tuple[Any, ...]:
        values = struct.unpack_from(layout, self.data, self.at)
        self.at += struct.calcsize(layout)
        return values

    def number(self, layout: str) -> int:
        return int(self.unpack(layout)[0])

    def take(self, size: int) -> bytes:
        return bytes(self.unpack(f"{size}s")[0])

    def block(self) -> bytes:
        return self.take(self.number("<H"))

    def name(self) -> str:
        return self.take(self.number("B")).decode("cp850")

    def variable_type(self) -> tuple[Type, bool]:
        byte = self.number("B")
        return Type(byte & ~_ARRAY), bool(byte & _ARRAY)

    def more(self) -> bool:
        return self.at < len(self.data)


def _read_module(data: bytes) -> Module:
    cursor = _Cursor(data, len(SIGNATURE))
    _, second_header = cursor.unpack("<HH")
    source_name = cursor.name().partition("\0")[0]
    app = _read_app(cursor) if cursor.at < second_header else None
    cursor.at = second_header
    _, translator_version, runtime_version, cursor.at = cursor.unpack(_SECOND_HEADER.format)
    procedures = []
    room = len(data)
    while name := cursor.name():
        offset, line = cursor.unpack("<IH")
        body = _Cursor(data, offset if translator_version < SERIES_3A else offset + 2)
        procedures.append(_read_procedure(body, name, line))
        room -= body.at - offset
        if room < 0:
            raise ValueError("its procedures overlap")
    if not procedures:
        raise ValueError("it has no procedure")
    return Module(source_name, tuple(procedures), app, translator_version, runtime_version)


def _read_app(cursor: _Cursor) -> App:
    icon = cursor.block()
    file, path, kind = _APP.unpack_from(cursor.block())
    name, _, extension = file.partition(b"\0")[0].decode("cp850").partition(".")
    return App(name, extension, path.partition(b"\0")[0].decode("cp850"), kind, icon)


def _read_procedure(cursor: _Cursor, name: str, line: int) -> Procedure:
    frame_size, code_size, stack_size, count = cursor.unpack("<HHHB")
    parameters = tuple(Type(byte) for byte in reversed(cursor.take(count)))
    globals_, callees, externals, strings, arrays = [], [], [], [], []
    table = _Cursor(cursor.block())
    while table.more():
        globals_.append(Global(table.name(), *table.variable_type(), table.number("<H")))
    table = _Cursor(cursor.block())
    while table.more():
        callees.append(Callee(table.name(), table.number("B")))
    while external := cursor.name():
        externals.append(External(external, *cursor.variable_type()))
    while offset := cursor.number("<H"):
        strings.append((offset, cursor.number("B")))
    while offset := cursor.number("<H"):
        arrays.append((offset, cursor.number("<H")))
    offsets = [each.offset for each in globals_] + [offset for offset, _ in strings + arrays]
    if any(offset >= frame_size for offset in offsets):
        raise ValueError(f"a variable of {name!r} lies outside its procedure")
    return Procedure(
        name,
        line,
        frame_size,
        stack_size,
        parameters,
        tuple(globals_),
        tuple(callees),
        tuple(externals),
        tuple(strings),
        tuple(arrays),
        cursor.take(code_size),
    )
