"""A stack of QCode as the frames of its source: Python's if there is any, else OPL's."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any

from opl_export.language import charset
from opl_export.language.opo import External, Global
from opl_export.problems import Place
from opl_export.symbols import Statement, Variable
from opl_export.translator.scope import Storage, Symbol
from opl_export.translator.source import split_lines
from s3a.build.program import Program
from s3a.qcode.compiler.variables import Slot
from s3a.qcode.errors import printable
from s3a.qcode.stack import Call, Stack, Value
from s3a.stacks.definitions import MODULE, Definitions
from s3a.stacks.values import UNKNOWN, UNSET, Label, Reader

Variables = dict[str, Any]
_UNSHOWN = UNKNOWN, UNSET, Label("<Psion>")


@dataclass(frozen=True)
class Frame:
    place: Place  # its line is 0 if there is no source
    function: str
    variables: Callable[[], Variables] = dict
    globals: Callable[[], Variables] = dict


class Framer:
    """With `in_opl`, an app's Python is ignored."""

    def __init__(self, program: Program, in_opl: bool = False) -> None:
        self.symbols = program.symbols
        self.in_python = bool(self.symbols.files) and not in_opl
        self.modules = {PurePosixPath(path).stem: each for path, each in program.sources.items()}
        self.definitions = Definitions()
        self.opl = cache(lambda stem: split_lines(self.modules[stem].text))

    def statement(self, module: str, procedure: str, offset: int) -> Statement | None:
        """None for a library's, or with no source."""
        stem = PureWindowsPath(module).stem
        if not (source := self.modules.get(stem)) or procedure not in source.translation.lines:
            return None
        line, column = source.translation.position_of(procedure, offset)
        text = self.opl(stem)[line - 1]
        if not self.in_python:
            return Statement(Place(source.file, line, column, text))
        pieces = self.symbols.statements.get((stem, line))
        return pieces[text[:column].count(" :")] if pieces else None

    def _own_opl(self, call: Call) -> Place | None:
        """The line, if the procedure is from one of an app's own OPL files."""
        stem = PureWindowsPath(call.module).stem
        if not (source := self.modules.get(stem)) or call.procedure not in source.translation.lines:
            return None
        line, _ = source.translation.position_of(call.procedure, call.offset)
        return self.symbols.opl.get((stem, line))

    def starts(self, module: str, procedure: str) -> list[int]:
        """The offsets of the statements that the source has."""
        source = self.modules.get(PureWindowsPath(module).stem)
        return [each[0] for each in source.translation.lines.get(procedure, ())] if source else []

    def places(self, statement: Statement | None) -> Iterator[Place]:
        """Its own, then those of the calls that were inlined."""
        place = statement.place if statement else None
        while place:
            if place.file in self.symbols.files or not self.in_python:
                yield place
            place = place.caller

    def frames(self, stack: Stack) -> list[Frame]:
        """The outermost first."""
        frames = []
        for depth, call in enumerate(stack.calls):
            statement = self.statement(call.module, call.procedure, call.offset)
            if not self.in_python:
                frames.append(self._opl_frame(stack, depth, statement))
            elif place := self._own_opl(call):
                frames.append(self._opl_frame(stack, depth, Statement(place)))
            elif statement:
                reader = self.reader(stack, depth)
                frames += [self._frame(at, statement, reader) for at in self.places(statement)]
        return frames[::-1]

    def reader(self, stack: Stack, depth: int = 0) -> Reader:
        def fetch(name: str) -> Value | list[Value] | None:
            for symbol in self._symbols(stack.calls[depth]):
                if symbol.name == name:
                    return self._opl_value(stack, depth, symbol)
            return stack.global_value(name, depth)

        return Reader(stack, fetch)

    def _frame(self, place: Place, statement: Statement, reader: Reader) -> Frame:
        function = self.definitions.around(place)

        def is_own(variable: Variable) -> bool:
            home = variable.place
            is_inside = home.file == place.file and self.definitions.around(home) is function
            return is_inside and home.caller == place.caller and variable.name in function.names

        own = [v for v in statement.variables if is_own(v) and place.line in v.lines]
        shared = [v for v in self.symbols.globals if v.place.file == place.file]
        if function.name == MODULE:
            shared = [v for v in shared if place.line in v.lines]
            own += shared
        own.sort(key=lambda variable: variable.place.line)
        variables, globals = partial(_values, reader, own), partial(_values, reader, shared)
        return Frame(place, function.name, variables, globals)

    def _opl_frame(self, stack: Stack, depth: int, statement: Statement | None) -> Frame:
        call = stack.calls[depth]
        place = statement.place if statement else Place(call.module, 0, 0, "")
        shared = partial(self._opl_globals, stack, depth)
        function = self._spelled(call, f"{printable(call.procedure)}:")
        return Frame(place, function, partial(self._opl_variables, stack, depth), shared)

    def _opl_variables(self, stack: Stack, depth: int) -> Variables:
        call = stack.calls[depth]
        return {
            self._spelled(call, each.name) + "()" * each.is_array: _decoded(value)
            for each in self._symbols(call)
            if (value := self._opl_value(stack, depth, each)) is not None
        }

    def _opl_globals(self, stack: Stack, depth: int) -> Variables:
        return {
            self._spelled(call, each.name) + "()" * each.is_array: _decoded(value)
            for call in stack.calls[depth:]
            for each in call.compiled.procedure.globals
            if (value := stack.global_value(each.name, depth)) is not None
        }

    def _symbols(self, call: Call) -> tuple[Symbol, ...]:
        """A translated file keeps the names of its globals only."""
        procedure = call.compiled.procedure
        source = self.modules.get(PureWindowsPath(call.module).stem)
        if source and procedure.name in source.translation.variables:
            return source.translation.variables[procedure.name]
        named: tuple[Global | External, ...] = (*procedure.globals, *procedure.externals)
        return tuple(Symbol(e.name, e.type, Storage.EXTERNAL, e.is_array) for e in named)

    def _opl_value(self, stack: Stack, depth: int, symbol: Symbol) -> Value | list[Value] | None:
        call = stack.calls[depth]
        if symbol.storage is Storage.EXTERNAL:
            return stack.global_value(symbol.name, depth)
        if symbol.storage is Storage.PARAMETER:
            number = (symbol.offset - call.compiled.procedure.first_indirect) // 2
            return stack.parameter(call, number)
        return stack.local(call, Slot(symbol.offset, symbol.type, symbol.length))

    def _spelled(self, call: Call, name: str) -> str:
        """In the letter case that the source gives it."""
        stem = PureWindowsPath(call.module).stem
        lines = self.opl(stem)[call.compiled.procedure.line :] if stem in self.modules else ()
        word = re.compile(rf"\b{re.escape(name)}(?![\w%&$])", re.IGNORECASE)
        return next((found[0] for line in lines if (found := word.search(line))), name)


def _values(reader: Reader, variables: list[Variable]) -> Variables:
    values = ((variable.name, reader.read(variable)) for variable in variables)
    return {name: value for name, value in values if value not in _UNSHOWN}


def _decoded(value: Value | list[Value]) -> Any:
    if isinstance(value, list):
        return [*map(_decoded, value)]
    return value if isinstance(value, int | float) else charset.decode(bytes(value))
