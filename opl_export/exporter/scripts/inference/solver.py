"""Keeps the contexts of all functions, and analyses each until no type grows."""

import ast
import heapq
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache
from itertools import islice

from opl_export.exporter.scripts.desugar.functions import Bodies
from opl_export.exporter.scripts.entities import Function, Global
from opl_export.exporter.scripts.inference.types import Cell, Lattice, Type
from opl_export.exporter.scripts.reading.classes import Script
from opl_export.exporter.scripts.typed import Context
from opl_export.problems import Problem

_LARGEST_SPECIALISED = 60  # nodes of a user's function; a larger one is written only once
_DEEPEST_NESTING = 5  # of one function of the library in itself, as in the repr of nested lists
_MOST_CONTEXTS = 20_000


class Solver:
    def __init__(self, script: Script, analyse: Callable[["Solver", Context], None]) -> None:
        self.script, self._analyse = script, analyse
        self.bodies = Bodies(script)
        self.lattice = Lattice((script.text, script.kept_text, script.str), self._changed)
        self.globals: dict[Global, Cell] = {}
        self.initialisers: dict[Cell, Context] = {}
        self.records: dict[Hashable, object] = {}
        """Of the classes that have one for all their instances."""
        self.entry: list[Function] = []
        """What the primitive `run_script` calls."""
        self._contexts: dict[Hashable, Context] = {}
        self._numbered: list[Context] = []
        self._waiting: list[int] = []
        self._is_waiting: set[int] = set()
        self._is_specialised = cache(self._deserves_copies)

    def _changed(self, reader: Hashable) -> None:
        assert isinstance(reader, Context)
        if reader.number not in self._is_waiting:
            self._is_waiting.add(reader.number)
            heapq.heappush(self._waiting, -reader.number)

    def solve(self) -> None:
        """The newest first, which are the callees, so that a caller is analysed less often."""
        while self._waiting:
            number = -heapq.heappop(self._waiting)
            self._is_waiting.remove(number)
            self._analyse(self, self._numbered[number])

    def context(self, function: Function, types: Sequence[Type], caller: Context | None) -> Context:
        key = (function, *_key(types, caller)) if self._is_specialised(function) else (function,)
        context = self._contexts.get(key) or _recursion(function, caller)
        if context:
            self._contexts[key] = context
            for cell, given in zip(context.parameters, types, strict=True):
                self.lattice.add(cell, given)
            return context
        if len(self._numbered) == _MOST_CONTEXTS:
            raise Problem(f"{function.where.source.file}: the script is too large to export")
        parameters = [Cell(type=given) for given in types]
        context = Context(len(self._numbered), function, parameters, Cell(), caller)
        self._contexts[key] = context
        self._numbered.append(context)
        self._analyse(self, context)
        return context

    def global_cell(self, variable: Global) -> Cell:
        if variable not in self.globals:
            cell = self.globals[variable] = Cell(variable.name)
            if variable.initialiser:
                context = self.context(variable.initialiser, [], None)
                self.lattice.merge_cells(cell, context.result)
                self.initialisers[cell] = context
        return self.globals[variable]

    @staticmethod
    def _deserves_copies(function: Function) -> bool:
        nodes = islice(ast.walk(function.node), _LARGEST_SPECIALISED + 1)
        is_small = sum(1 for _ in nodes) <= _LARGEST_SPECIALISED
        return function.is_library or is_small


def _key(types: Sequence[Type], caller: Context | None) -> Iterator[Hashable]:
    for given in types:
        for atom in given:
            record = atom.record and atom.record.root()
            if record and caller:
                record.readers[caller] = None
            yield record or atom.number
            yield atom.number
        yield None


def _recursion(function: Function, caller: Context | None) -> Context | None:
    """A recursion that makes objects would otherwise get new types, and contexts, without end."""
    found = []
    while caller:
        if caller.function is function:
            found.append(caller)
        caller = caller.caller
    return found[0] if len(found) >= (_DEEPEST_NESTING if function.is_library else 1) else None
