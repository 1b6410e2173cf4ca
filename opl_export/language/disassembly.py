"""A translated module as text for people: its header, and each procedure's names and QCode."""

from collections.abc import Iterator

from opl_export.language.instructions import Instruction
from opl_export.language.keywords import Type
from opl_export.language.opo import SERIES_3A, Module, Procedure
from opl_export.language.statements import JUMPS, statements

_LOGICAL = ("field", "field_ref", "USE")


def disassemble(module: Module) -> Iterator[str]:
    machine = "3a" if module.runtime_version >= SERIES_3A else "3"
    kind = "application (OPA)" if module.app else "module (OPO)"
    yield f"translated OPL {kind} for the Series {machine}"
    yield f"source: {module.source_name}"
    if app := module.app:
        yield f"APP {app.name}: TYPE ${app.type:X}, EXT {app.extension}, PATH {app.path}"
        yield f"icon: {len(app.icon)} bytes" if app.icon else "icon: none"
    for procedure in module.procedures:
        yield ""
        yield from _procedure(procedure)


def _procedure(procedure: Procedure) -> Iterator[str]:
    types = ",".join(each.name.lower() for each in procedure.parameters)
    yield f"PROC {procedure.name}:({types})" if types else f"PROC {procedure.name}:"
    yield (
        f"  line {procedure.line + 1}; bytes of variables {procedure.frame_size}, "
        f"of stack {procedure.stack_size}, of code {len(procedure.code)}"
    )
    globals_ = {each.offset: each.name + "()" * each.is_array for each in procedure.globals}
    externals = [each.name + "()" * each.is_array for each in procedure.externals]
    if globals_:
        yield f"  globals: {' '.join(globals_.values())}"
    if externals:
        yield f"  externals: {' '.join(externals)}"
    parameters = [f"parameter {at + 1}" for at in range(len(procedure.parameters))]
    first = procedure.first_indirect
    names = globals_ | {first + 2 * at: name for at, name in enumerate(parameters + externals)}
    names |= {offset: f"{callee.name}:" for offset, callee in procedure.callee_offsets.items()}
    for offset, instructions in statements(procedure.code):
        if not instructions:
            yield f"  {offset:5}  damaged QCode"
        for instruction in instructions:
            type = instruction.type.name.lower() if instruction.type is not None else ""
            name = f"{instruction.name} {type}"
            yield f"  {instruction.offset:5}  {name:28}{_operand(instruction, names)}".rstrip()


def _operand(instruction: Instruction, names: dict[int, str]) -> str:
    name, operand = instruction.name, instruction.operand
    if name == "call" or name.startswith(("local", "indirect")):
        return names.get(operand, f"[{operand}]")
    if name in JUMPS:
        targets = operand if name == "VECTOR" else [operand]
        return "OFF" if operand is None else " ".join(f"-> {target}" for target in targets)
    if name in _LOGICAL:
        return "ABCD"[int(operand)]
    if isinstance(operand, bytes):
        return '"' + operand.decode("cp850").replace('"', '""') + '"'
    if isinstance(operand, tuple):
        logical, fields = operand
        return ",".join(["ABCD"[logical], *(field for field, _ in fields)])
    if name == "convert":
        return f"to {Type(instruction.result or 0).name.lower()}"
    words = [] if operand is None else [str(operand)]
    if instruction.arguments:
        words.append(f"(takes {len(instruction.arguments)})")
    return " ".join(words)
