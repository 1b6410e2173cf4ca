"""Reads the OPL files that an app lists."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from opl_export.language.keywords import STRING
from opl_export.language.opo import Global, Procedure
from opl_export.problems import Place, SourceProblem
from opl_export.support import reserved_names
from opl_export.support.own import OwnOpl, OwnProcedure

_ENTRY_POINTS = {"BEGIN", "FINISH", "FIND$", "FATAL"}


class OplFile(NamedTuple):
    path: Path
    encoding: str


def read_own_opl(files: Sequence[OplFile]) -> OwnOpl:
    """The globals of a file's first procedure become the app's, if another procedure uses them."""
    procedures: dict[str, OwnProcedure] = {}
    declared: dict[str, str] = {}
    variables: set[str] = set()
    externals: set[str] = set()
    for file in files:
        for at, (procedure, lines) in enumerate(_procedures(file)):
            used = {each.name for each in procedure.externals}
            names = used | {each.name for each in procedure.globals}
            for name in sorted({procedure.name, *names} & {*reserved_names(), *_ENTRY_POINTS}):
                raise SourceProblem(lines[0], f"s3a's own OPL has the name {name}", "rename yours")
            if other := procedures.get(procedure.name):
                cause = f"{other.lines[0].file} has a procedure {procedure.name} too"
                raise SourceProblem(lines[0], cause, "rename one")
            procedures[procedure.name] = OwnProcedure(procedure.name, procedure.parameters, lines)
            variables |= names
            externals |= used
            for each in () if at else procedure.globals:
                text = _declaration(each, procedure)
                if declared.setdefault(each.name, text) != text:
                    cause = f"another file declares {declared[each.name]}"
                    raise SourceProblem(lines[0], cause, "give both the same size, or rename one")
    shared = tuple(text for name, text in declared.items() if name in externals)
    return OwnOpl(tuple(procedures.values()), shared, tuple(sorted(variables)))


def _procedures(file: OplFile) -> Iterator[tuple[Procedure, tuple[Place, ...]]]:
    from opl_export.translator import read_source, translate  # few apps need it this early
    from opl_export.translator.source import split_lines

    cure = 'list it as { file = "...", encoding = "cp850" }'
    text, name = read_source(file.path, file.encoding, cure), str(file.path)
    procedures = translate(text, file=name, read_icon=lambda _: b"").module.procedures
    lines = [Place(name, number, 1, line) for number, line in enumerate(split_lines(text), 1)]
    ends = [*(procedure.line for procedure in procedures[1:]), len(lines)]
    for procedure, end in zip(procedures, ends, strict=True):
        yield procedure, tuple(line for line in lines[procedure.line : end] if line.text.strip())


def _declaration(variable: Global, procedure: Procedure) -> str:
    """A string's capacity lies just before it, and an array's length before that."""
    is_string = variable.type == STRING
    sizes = [dict(procedure.arrays)[variable.offset - 2 - is_string]] if variable.is_array else []
    sizes += [dict(procedure.strings)[variable.offset - 1]] if is_string else []
    return f"{variable.name}({','.join(map(str, sizes))})" if sizes else variable.name
