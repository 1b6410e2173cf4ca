"""Runs the passes over a whole module, and says where the source is not true to it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from opl_export.decompiler import literals
from opl_export.decompiler.names import Names, is_name
from opl_export.decompiler.reading import DAMAGED, SKIPPED, Step, read_steps
from opl_export.decompiler.spelling import Speller
from opl_export.decompiler.structure import Line, structure
from opl_export.decompiler.variables import Frame
from opl_export.language.errors import Error
from opl_export.language.opo import SERIES_3A, App, Module, Procedure
from opl_export.translator import Refusal, translate
from opl_export.translator.module import DEFAULT_EXTENSION, DEFAULT_PATH
from opl_export.translator.tokens import LONGEST_LINE

_INDENT = "  "


@dataclass(frozen=True)
class Decompilation:
    text: str
    notes: tuple[str, ...]
    """One line for each way in which the text does not translate to the module. Often none."""


def decompile(module: Module, icon_name: str = "ICON.PIC") -> Decompilation:
    """The source of an application that has an icon looks for it in the file `icon_name`."""
    names = Names(module)
    parts = ["\n".join(_app(module.app, icon_name))] if module.app else []
    protected = []
    for procedure in module.procedures:
        frame = Frame(procedure, names)
        steps = read_steps(procedure.code, Speller(frame, names))
        protected.append(any(step.name in (DAMAGED, SKIPPED) for step in steps))
        lines = _procedure(frame, names, steps, is_terse=False)
        if max(map(len, lines)) > LONGEST_LINE:
            lines = _procedure(frame, names, steps, is_terse=True)
        parts.append("\n".join(lines))
    text = "\n\n".join(parts) + "\n"
    return Decompilation(text, tuple(_notes(module, names, protected, text)))


def _app(app: App, icon_name: str) -> Iterator[str]:
    def quoted(text: str) -> str:
        return literals.string(text.encode("cp850"))

    yield f"APP {app.name if is_name(app.name) else 'Program'}"
    if app.type:
        yield f"{_INDENT}TYPE ${app.type:X}"
    if app.extension != DEFAULT_EXTENSION:
        yield f"{_INDENT}EXT {quoted(app.extension)}"
    if app.path != DEFAULT_PATH:
        yield f"{_INDENT}PATH {quoted(app.path)}"
    if app.icon:
        yield f"{_INDENT}ICON {quoted(icon_name)}"
    yield "ENDA"


def _procedure(frame: Frame, names: Names, steps: list[Step], is_terse: bool) -> list[str]:
    frame.declare((each for step in steps for each in step.statement.instructions), is_terse)
    speller = Speller(frame, names, is_terse)
    body = structure(steps, [_text(step, speller) for step in steps])
    if body[-1].text == "RETURN":
        # ENDP returns by itself, unless it comes straight after a RETURN.
        after_return = len(body) > 1 and body[-2].text.partition(" ")[0] == "RETURN"
        body[-1:] = [Line(-1, "")] * after_return
    parameters = ",".join(map(frame.name, frame.parameters))
    head = f"PROC {names.procedure(frame.procedure.name)}:{parameters and f'({parameters})'}"
    declarations = [Line(0, text) for text in frame.declarations()]
    return [head, *map(_indented, declarations + body), "ENDP"]


def _text(step: Step, speller: Speller) -> str:
    offset = step.statement.offset
    if step.name == DAMAGED:
        return f"RAISE {Error.ILLEGAL_OPCODE:d} :REM no QCode at offset {offset}"
    if step.name == SKIPPED:
        return f"REM no QCode at offset {offset}, which never runs"
    return speller.spell(step.statement) if step.statement.instructions else ""


def _indented(line: Line) -> str:
    room = max(LONGEST_LINE - len(line.text), 0)
    return (_INDENT * (line.depth + 1))[:room] + line.text


def _notes(module: Module, names: Names, protected: list[bool], text: str) -> Iterator[str]:
    if module.runtime_version < SERIES_3A:
        yield "it was translated for the Series 3; translated again, it gets the whole screen"
    if module.app and not is_name(module.app.name):
        yield f"the application's name {module.app.name!r} is not OPL, and was replaced"
    for old, new in names.replaced.items():
        if new in text:
            yield f"the name {old!r} is not OPL, and became {new}"
    headings = [f"{names.procedure(each.name)}:" for each in module.procedures]
    if found := [name for name, is_so in zip(headings, protected, strict=True) if is_so]:
        yield f"protected or damaged: a REM marks the bytes left out of {' '.join(found)}"
    try:
        again = translate(text, file="", read_icon=lambda _: b"").module.procedures
    except Refusal as refusal:
        yield f"line {refusal.place.line} needs mending before it translates: {refusal.cause}"
        return
    pairs = zip(headings, protected, module.procedures, again, strict=True)
    if found := [name for name, is_so, old, new in pairs if not (is_so or is_same(old, new))]:
        yield f"the source translates to other QCode or names in {' '.join(found)}"


def is_same(old: Procedure, new: Procedure) -> bool:
    """Whether they have the same code, variables and names.

    The translator's estimate of the stack can differ between two spellings of the same code.
    """
    return old == replace(new, line=old.line, stack_size=old.stack_size)
