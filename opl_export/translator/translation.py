"""Runs the passes over a whole source."""

from bisect import bisect_right
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath

from opl_export.language import opo
from opl_export.problems import Place, Problem
from opl_export.translator.cursor import Cursor
from opl_export.translator.emit import Lines, emit
from opl_export.translator.module import parse_app, parse_procedure
from opl_export.translator.refusals import PendingRefusal, Refusal
from opl_export.translator.scope import Symbol
from opl_export.translator.source import read_icon_near, read_source, split_lines

LONGEST_SOURCE_NAME = 254


@dataclass(frozen=True)
class Translation:
    data: bytes
    """The OPO or OPA file."""
    module: opo.Module
    lines: Mapping[str, Lines]
    """For each procedure's name in capitals: the offset, line and column of each statement."""
    variables: Mapping[str, tuple[Symbol, ...]]

    @property
    def is_app(self) -> bool:
        return self.module.app is not None

    def line_of(self, procedure: str, offset: int) -> int:
        """The source line, from 1, of the QCode at `offset` in a procedure's code."""
        return self.position_of(procedure, offset)[0]

    def position_of(self, procedure: str, offset: int) -> tuple[int, int]:
        """The line and the column."""
        lines = self.lines[procedure]
        return lines[bisect_right(lines, offset, key=lambda entry: entry[0]) - 1][1:]


def translate(
    text: str,
    *,
    file: str,
    source_name: str | None = None,
    read_icon: Callable[[str], bytes] | None = None,
) -> Translation:
    """Translate OPL source, or raise a Refusal that places its first fault in `file`.

    `source_name` goes in the header; by default it is what a Psion writes for a source of this
    name on drive A. `read_icon` is given the name after ICON, and may raise FileNotFoundError.
    """
    stored_name = _default_source_name(file) if source_name is None else _checked(source_name)
    source = split_lines(text)
    procedures: list[opo.Procedure] = []
    lines: dict[str, Lines] = {}
    variables: dict[str, tuple[Symbol, ...]] = {}
    try:
        cursor = Cursor(source)
        app = parse_app(cursor, read_icon)
        cursor.skip_empty_statements()
        while not procedures or cursor.token.kind != "eof":
            procedure, statements = emit(parsed := parse_procedure(cursor))
            variables.setdefault(procedure.name, parsed.scope.variables())
            procedures.append(procedure)
            lines.setdefault(procedure.name, statements)
            cursor.skip_empty_statements()
    except PendingRefusal as pending:
        place = Place(file, pending.line, pending.column, source[pending.line - 1][:300])
        raise Refusal(place, pending.code, pending.detail) from None
    module = opo.Module(stored_name, tuple(procedures), app)
    return Translation(opo.write_module(module), module, lines, variables)


def translate_file(
    path: Path, *, encoding: str = "utf-8", source_name: str | None = None
) -> Translation:
    """Translate a file, with the icon that it names if that can be found near it."""
    text = read_source(path, encoding)
    read_icon = partial(read_icon_near, path)
    return translate(text, file=str(path), source_name=source_name, read_icon=read_icon)


def _default_source_name(file: str) -> str:
    stem = PurePath(file).stem.upper()[:8].encode("cp850", "replace").decode("cp850")
    return f"LOC::A:\\OPL\\{stem}.OPL"


def _checked(source_name: str) -> str:
    try:
        fits = len(source_name.encode("cp850")) <= LONGEST_SOURCE_NAME
    except UnicodeEncodeError:
        fits = False
    if not fits:
        raise Problem(
            f"a source name holds up to {LONGEST_SOURCE_NAME} characters of code page 850"
        )
    return source_name
