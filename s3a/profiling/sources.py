"""The functions and lines behind QCode: Python's where there is any, else OPL's."""

from functools import cache
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from opl_export.problems import Place
from s3a.build.program import Program
from s3a.qcode.timing.routines import Routine
from s3a.stacks.frames import Framer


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
        self._framer = Framer(program, in_opl)
        self.name = program.name
        self.spot, self.function = cache(self._spot), cache(self._function)
        self._opl = self._framer.opl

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
        statement = self._framer.statement(routine.module, routine.procedure.name, offset)
        if statement is None:
            return self.function(routine), None
        place = statement.place
        function = self._enclosing(place) if self._in_python else self.function(routine)
        return function, Line(place.file, place.line, place.text.strip())

    def _enclosing(self, place: Place) -> Function:
        definition = self._framer.definitions.around(place)
        return Function(definition.name, place.file, definition.first)
