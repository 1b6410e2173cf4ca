"""One procedure as one Python function: `run(stack, hidden, *arguments)`.

`stack` is what is left of OPL's stack, and `hidden` what the private frames of the callers would
take of the heap. As arguments, they need no undoing on the way out. Timed code is also given
the `Call` and the `Site` that call it.
"""

from dataclasses import dataclass
from functools import lru_cache
from types import CodeType

from opl_export.language.instructions import BadQCode
from opl_export.language.keywords import FLOAT, STRING
from opl_export.language.opo import Procedure
from opl_export.language.statements import statements as statements_in
from s3a.qcode.compiler.flow import Line, structure
from s3a.qcode.compiler.statements import Signature, Statements
from s3a.qcode.compiler.variables import Damaged, NeedsMemory, Slot, Variables, global_name
from s3a.qcode.memory import cell_size

ON_ENTRY = -1  # stands for an offset, on the lines that run before the first instruction


@dataclass(frozen=True, eq=False)
class Compiled:
    procedure: Procedure
    code: CodeType  # defines `run`, given `origin`: the path of the module, and this object
    offsets: tuple[int, ...]  # in the QCode, for each line of Python
    calls: frozenset[Signature]
    slots: tuple[Slot, ...]  # what `enter` hands to a resident procedure
    globals: dict[str, Slot]
    blank_frame: bytes
    statements: tuple[int, ...]  # where each starts in the QCode


@lru_cache(maxsize=2048)
def compile_procedure(
    procedure: Procedure,
    like_mame: bool,
    measured: frozenset[str] | None = None,
    is_stepped: bool = False,
) -> Compiled:
    """With `measured`, the code is timed: see `Statements`.

    Stepped code calls `arrive` with the offset of each statement, before that runs.
    """
    try:
        statements = _read(procedure, like_mame, measured, is_resident=bool(procedure.globals))
    except NeedsMemory:
        statements = _read(procedure, like_mame, measured, is_resident=True)
    for step in statements.steps if is_stepped else ():
        step.toll = " and ".join(filter(None, [f"arrive({step.offset})", step.toll]))
    variables = statements.variables
    try:
        declared = {
            global_name(each): variables.slot(each.offset, each.type, each.is_array)
            for each in procedure.globals
        }
    except Damaged:
        raise BadQCode(0) from None
    lines = _function(variables, structure(statements.steps), measured is not None)
    source = "\n".join(" " * line.indent + line.text for line in lines)
    return Compiled(
        procedure,
        compile(source, "<QCode>", "exec"),
        tuple(line.offset for line in lines),
        frozenset(statements.calls),
        tuple(variables.slots.values()),
        declared,
        _blank_frame(procedure) if variables.is_resident else b"",
        tuple(step.offset for step in statements.steps),
    )


def _read(
    procedure: Procedure, like_mame: bool, measured: frozenset[str] | None, is_resident: bool
) -> Statements:
    statements = Statements(Variables(procedure, is_resident), like_mame, measured)
    statements.read(statements_in(procedure.code))
    return statements


def _function(variables: Variables, body: list[Line], is_timed: bool) -> list[Line]:
    procedure = variables.procedure
    parameters = "".join(f"p{number}," for number in range(len(procedure.parameters)))
    start = []
    if is_timed:
        parameters = f"caller,site,{parameters}routine=routine,"
        start.append("call=begin(caller,site,routine); sites=call.sites")
    for number, kind in enumerate(procedure.parameters):
        if kind == FLOAT:
            start.append(f"storable(p{number})")
        elif kind == STRING:
            start.append(f"stack-=len(p{number})&254")
    if variables.is_resident:
        start.append(f"if stack<{procedure.stack_size}: no_memory()")
    else:
        cached = cell_size(procedure.frame_size)
        loaded = cell_size(procedure.frame_size + len(procedure.code))
        start.append(f"hidden+={cached} if caching else {loaded}")
        start.append(f"if stack<{procedure.stack_size} or hidden>heap.room: no_memory()")
    names = [f"{global_name(external)} is None" for external in procedure.externals]
    for first in range(0, len(names), 100):
        start.append(f"if {' or '.join(names[first : first + 100])}: undefined(origin[1])")
    if variables.is_resident:
        slots = "".join(f"{name}," for name in variables.slots)
        start += [f"base,shadowed,({slots})=enter(origin[1],hidden)", "try:"]
        end = [Line(1, "finally: leave(base,shadowed)", ON_ENTRY)]
    else:
        start += variables.private_start()
        end = []
    return [
        Line(0, f"def run(stack,hidden,{parameters}origin=origin):", ON_ENTRY),
        *(Line(1, text, ON_ENTRY) for text in start),
        *(line._replace(indent=line.indent + 1 + variables.is_resident) for line in body),
        *end,
    ]


def _blank_frame(procedure: Procedure) -> bytes:
    frame = bytearray(procedure.frame_size + 1)
    for offset, capacity in procedure.strings:
        frame[offset] = capacity
    for offset, length in procedure.arrays:
        frame[offset : offset + 2] = length.to_bytes(2, "little")
    return bytes(frame[:-1])
