"""The breakpoints of one program, and the ways to name their lines."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from opl_export.problems import Problem
from s3a.debugger.sources import Sources


@dataclass
class Breakpoint:
    number: int
    file: str
    line: int
    condition: str = ""
    is_temporary: bool = False
    is_enabled: bool = True
    hits: int = 0

    def __str__(self) -> str:
        notes = [f"if {self.condition}"] * bool(self.condition) + ["once"] * self.is_temporary
        notes += ["disabled"] * (not self.is_enabled) + [f"hits: {self.hits}"] * bool(self.hits)
        return ", ".join([f"Breakpoint {self.number} at {self.file}:{self.line}", *notes])


class Breakpoints:
    """`lines` gives those of a file that have code."""

    def __init__(self, sources: Sources, lines: Callable[[str], set[int]]) -> None:
        self._sources, self._lines, self._numbers = sources, lines, count(1)
        self.all: dict[int, Breakpoint] = {}

    def add(self, where: str, file: str, condition: str, is_temporary: bool) -> Breakpoint:
        """`where` is LINE, FILE:LINE or FUNCTION. A line with no code stands for the next."""
        name, _, line = where.rpartition(":")
        if line.isdecimal():
            file, first = self._file(name) if name else file, int(line)
        else:
            file, first = self._function(where)
        found = min((each for each in self._lines(file) if each >= first), default=0)
        if not found or found > self._sources.span_of_function(file, first)[1]:
            raise Problem(f"{file}:{first} has no code on the device")
        added = Breakpoint(next(self._numbers), file, found, condition, is_temporary)
        self.all[added.number] = added
        return added

    def named(self, word: str) -> list[Breakpoint]:
        """By its number, or as FILE:LINE."""
        name, _, line = word.rpartition(":")
        if name and line.isdecimal():
            place = self._file(name), int(line)
            found = [each for each in self.all.values() if (each.file, each.line) == place]
        else:
            found = [each for each in self.all.values() if str(each.number) == word]
        if not found:
            raise Problem(f"there is no breakpoint {word}")
        return found

    def _file(self, name: str) -> str:
        tails = Path(name.lower()).parts, Path(f"{name}.py".lower()).parts
        found = [
            file
            for file in self._sources.files
            if any(Path(file.lower()).parts[-len(tail) :] == tail for tail in tails)
            or Path(file).resolve() == Path(name).resolve()
        ]
        if len(found) != 1:
            choices = ", ".join(found or [Path(each).name for each in self._sources.files])
            raise Problem(f"{name} is not one of the program's files: choose from {choices}")
        return found[0]

    def _function(self, name: str) -> tuple[str, int]:
        found = self._sources.functions_called(name)
        if len(found) > 1:
            choices = ", ".join(f"{file}:{line}" for file, line in found)
            raise Problem(f"there is more than one {name}: choose from {choices}")
        if not found:
            raise Problem(f"the program has no function {name}")
        return found[0]
