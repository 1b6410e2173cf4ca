"""The functions and lines behind QCode: Python's where there is any, else OPL's."""

import ast
from functools import cache
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from opl_export.language.instructions import decode
from opl_export.problems import Place, Problem
from opl_export.translator.source import split_lines
from s3a.build.program import Program
from s3a.build.scripts import parse
from s3a.qcode.timing.routines import Routine


class Function(NamedTuple):
    name: str
    file: str
    line: int


class Line(NamedTuple):
    file: str
    line: int
    text: str


class Sources:
    """In an app, the OPL that has no Python is the library's. With `in_opl`, Python is ignored."""

    def __init__(self, program: Program, in_opl: bool) -> None:
        self._sources = {Path(path).stem: source for path, source in program.sources.items()}
        self._in_python = not in_opl and any(each.python for each in self._sources.values())
        self._files = {p.file for each in self._sources.values() for p in each.python.values()}
        self.name = program.name
        self.spot, self.function = cache(self._spot), cache(self._function)
        self._opl = cache(lambda stem: split_lines(self._sources[stem].text))
        self._definitions = cache(_definitions)

    def procedure(self, routine: Routine) -> Function:
        """As OPL has it."""
        module, procedure = PureWindowsPath(routine.module), routine.procedure
        if not routine.module:
            return Function("EVAL", "", 0)
        if source := self._sources.get(module.stem):
            heading = self._opl(module.stem)[procedure.line]
            at = heading.upper().rfind(f"{procedure.name}:")
            name = heading[at : at + len(procedure.name)] if at >= 0 else procedure.name
            return Function(f"{name}:", source.file, procedure.line + 1)
        return Function(f"{procedure.name}:", module.name, procedure.line + 1)

    def _function(self, routine: Routine) -> Function | None:
        """None for a procedure of the library."""
        if not self._in_python:
            return self.procedure(routine)
        source = self._sources.get(PureWindowsPath(routine.module).stem)
        place = source and source.python.get(routine.procedure.line + 1)
        return self._enclosing(place) if place else None

    def _spot(self, routine: Routine, offset: int) -> tuple[Function | None, Line | None]:
        """The function may not be the routine's own, since the exporter inlines."""
        stem = PureWindowsPath(routine.module).stem
        if (source := self._sources.get(stem)) is None:
            return self.function(routine), None
        number = source.translation.line_of(routine.procedure.name, offset)
        if not self._in_python:
            return self.function(routine), Line(
                source.file, number, self._opl(stem)[number - 1].strip()
            )
        if place := source.python.get(number):
            if place.guard and place.guard.file in self._files and _is_test(routine, offset):
                place = place.guard
            return self._enclosing(place), Line(place.file, place.line, place.text.strip())
        return self.function(routine), None

    def _enclosing(self, place: Place) -> Function:
        found = Function("<module>", place.file, 1)
        for first, last, function in self._definitions(place.file):
            if first <= place.line <= last:
                found = function
        return found


def _is_test(routine: Routine, offset: int) -> bool:
    end = next((site.offset for site in routine.sites if site.offset > offset), offset)
    return any(
        each.name == "branch_if_false" for each in decode(routine.procedure.code[offset:end])
    )


def _definitions(file: str) -> list[tuple[int, int, Function]]:
    """The first and last line of each function, an inner one after its outer."""
    found = []
    try:
        waiting: list[tuple[ast.AST, str]] = [(parse(Path(file)), "")]
    except (OSError, Problem):
        return []  # the exporter made this code itself
    for node, prefix in waiting:
        if isinstance(node, ast.FunctionDef):
            function = Function(prefix + node.name, file, node.lineno)
            found.append((node.lineno, node.end_lineno or node.lineno, function))
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            prefix += f"{node.name}."
        waiting += [(child, prefix) for child in ast.iter_child_nodes(node)]
    return found
