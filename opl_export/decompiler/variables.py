"""A procedure's variables: what each offset in its frame means, and the lines that declare them.

A file keeps the sizes of strings and arrays, but nothing of other locals. Their types come from
the code that uses them. Bytes that no code uses are declared too, for a program may reach them
through ADDR.
"""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import count, groupby
from typing import NamedTuple

from opl_export.decompiler.names import Names, shortest_names
from opl_export.language.instructions import BadQCode, Instruction
from opl_export.language.keywords import FLOAT, INT, LONG, STRING, SUFFIXES, Type
from opl_export.language.opo import Procedure

_SIZES = {INT: 2, LONG: 4, FLOAT: 8, STRING: 1}
_WIDTH = 72


class Variable(NamedTuple):
    """`offset` is that of its value, or of the pointer to a parameter or an external."""

    offset: int
    type: Type
    is_array: bool = False

    @property
    def start(self) -> int:
        """An array's length and a string's capacity come before the value."""
        return self.offset - 2 * self.is_array - (self.type == STRING)


def variable_of(instruction: Instruction) -> Variable:
    return Variable(
        instruction.operand, Type(instruction.type or 0), "_element" in instruction.name
    )


class Frame:
    def __init__(self, procedure: Procedure, names: Names) -> None:
        self.procedure, self._names = procedure, names
        self._capacities, self._lengths = dict(procedure.strings), dict(procedure.arrays)
        offsets = count(procedure.first_indirect, 2)
        self.parameters = [Variable(next(offsets), type) for type in procedure.parameters]
        self._externals = {
            Variable(next(offsets), each.type, each.is_array): each.name
            for each in procedure.externals
        }
        self._globals = {
            Variable(each.offset, each.type, each.is_array): each.name for each in procedure.globals
        }
        self._first_local = max([next(offsets), *map(self._end, self._globals)])
        self._locals: list[Variable] = []
        self._invented: dict[Variable, str] = {}

    def name(self, variable: Variable) -> str:
        """A local or a parameter has none before `declare`."""
        if (kept := self._globals.get(variable, self._externals.get(variable))) is not None:
            return self._names.variable(kept, variable.type, variable.is_array)
        return self._invented.get(variable, "")

    def used_by(self, instruction: Instruction) -> Variable:
        """Raises BadQCode if the frame can have no such variable."""
        variable = variable_of(instruction)
        if instruction.name.startswith("local"):
            is_there = variable in self._globals or self._may_be_local(variable)
        else:
            is_read = not instruction.name.endswith("_ref")
            is_there = variable in self._externals or (is_read and variable in self.parameters)
        if not is_there:
            raise BadQCode(instruction.offset)
        return variable

    def _may_be_local(self, variable: Variable) -> bool:
        return (
            self._first_local <= variable.start
            and self._end(variable) <= self.procedure.frame_size
            and (variable.type != STRING or variable.offset - 1 in self._capacities)
            and (not variable.is_array or variable.start in self._lengths)
        )

    def _sizes(self, variable: Variable) -> tuple[int, int]:
        """Its length and its capacity, with 0 for what it lacks."""
        length = self._lengths.get(variable.start, 1) if variable.is_array else 0
        capacity = self._capacities.get(variable.offset - 1, 1) if variable.type == STRING else 0
        return length, capacity

    def _end(self, variable: Variable) -> int:
        length, capacity = self._sizes(variable)
        return variable.offset + max(length, 1) * (_SIZES[variable.type] + capacity)

    def declare(self, instructions: Iterable[Instruction], is_terse: bool) -> None:
        """Find and name the locals. If `is_terse`, the most used get the shortest names."""
        uses = Counter(
            variable_of(each) for each in instructions if each.name.startswith(("local", "indir"))
        )
        self._locals = self._with_unused({each for each in uses if self._may_be_local(each)})
        own = [*self.parameters, *self._locals]
        stems = {letter: map(f"{letter}{{}}".format, count(1)) for letter in "pvau"}
        shortest = {type: shortest_names(type) for type in Type}
        for variable in sorted(own, key=lambda each: -uses[each] * is_terse):
            letter = "va"[variable.is_array] if uses[variable] else "u"
            numbered = stems["p" if variable.offset < self._first_local else letter]
            plain = (stem + SUFFIXES[variable.type] for stem in numbered)
            choices = shortest[variable.type] if is_terse else plain
            self._invented[variable] = next(
                name for name in choices if name.upper() not in self._names.taken
            )

    def _with_unused(self, used: set[Variable]) -> list[Variable]:
        found = {each.start: each for each in used}
        for offset in self._capacities:
            string = Variable(offset + 1, STRING, offset - 2 in self._lengths)
            found.setdefault(string.start, string)
        limit = self.procedure.frame_size
        starts = sorted(each for each in {*found, *self._lengths} if each >= self._first_local)
        at, variables = self._first_local, set(used)
        for start, following in zip([*starts, limit], [*starts, limit, limit][1:], strict=True):
            variables.update(Variable(offset, INT) for offset in range(at, start - 1, 2))
            if start < limit:
                variable = found.get(start) or self._unused_array(start, following)
                variables.add(variable)
                at = max(at, self._end(variable))
        return sorted(variables)

    def _unused_array(self, start: int, limit: int) -> Variable:
        arrays = [Variable(start + 2, type, True) for type in (FLOAT, LONG, INT)]
        return next((each for each in arrays if self._end(each) <= limit), arrays[-1])

    def declarations(self) -> Iterator[str]:
        for word, group in groupby(self._in_order(), key=lambda each: each[0]):
            line = ""
            for _, variable in group:
                sizes = ",".join(str(size) for size in self._sizes(variable) if size)
                text = f"{self.name(variable)}({sizes})" if sizes else self.name(variable)
                if line and len(line) + len(text) > _WIDTH:
                    yield line
                    line = ""
                line += f",{text}" if line else f"{word} {text}"
            yield line

    def _in_order(self) -> Iterator[tuple[str, Variable]]:
        """Globals first, unless the tables of strings and arrays show that a local was."""
        globals_, locals_ = deque(self._globals), deque(self._locals)
        strings, arrays = dict(self._capacities), dict(self._lengths)

        def is_due(variable: Variable) -> bool:
            return (variable.type != STRING or next(iter(strings), 0) == variable.offset - 1) and (
                not variable.is_array or next(iter(arrays), 0) == variable.start
            )

        while globals_ or locals_:
            is_global = not locals_ or (bool(globals_) and is_due(globals_[0]))
            variable = (globals_ if is_global else locals_).popleft()
            if variable.type == STRING:
                strings.pop(variable.offset - 1, 0)
            if variable.is_array:
                arrays.pop(variable.start, 0)
            yield "GLOBAL" if is_global else "LOCAL", variable
