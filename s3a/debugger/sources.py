"""The files and functions of the program that is being debugged."""

import linecache
import re
from pathlib import Path

from opl_export.problems import Place
from s3a.stacks.frames import Framer

_PROC = re.compile(r"\s*PROC\s+(\w+[%&$]?):", re.IGNORECASE)


class Sources(Framer):
    @property
    def files(self) -> list[str]:
        return sorted(self.symbols.files) if self.in_python else [*self._stems]

    @property
    def _stems(self) -> dict[str, str]:
        return {source.file: stem for stem, source in self.modules.items()}

    def text_of(self, file: str) -> list[str]:
        if file in self._stems:
            return self.opl(self._stems[file])
        linecache.checkcache(file)
        return [line.rstrip("\n") for line in linecache.getlines(file)]

    def functions(self, file: str) -> list[tuple[str, int, int]]:
        """With their first and last lines, an inner one after its outer."""
        if self.in_python:
            return [each[:3] for each in self.definitions.of(file)]
        lines = self.text_of(file)
        heads = [(m[1], at) for at, line in enumerate(lines, 1) if (m := _PROC.match(line))]
        ends = [at - 1 for _, at in heads[1:]] + [len(lines)]
        return [(name, at, end) for (name, at), end in zip(heads, ends, strict=True)]

    def functions_called(self, name: str) -> list[tuple[str, int]]:
        spelling = str if self.in_python else str.upper
        ending = spelling(f".{name.removesuffix(':')}")
        return [
            (file, first)
            for file in self.files
            for own, first, _ in self.functions(file)
            if spelling(f".{Path(file).stem}.{own}").endswith(ending)
        ]

    def span_of_function(self, file: str, line: int) -> tuple[int, int]:
        spans = [(first, last) for _, first, last in self.functions(file) if first <= line <= last]
        return spans[-1] if spans else (1, len(self.text_of(file)))

    def is_heading(self, place: Place) -> bool:
        """The exporter's own work at the start of a function has the place of its `def`."""
        return self.in_python and bool(re.match(r"\s*def .*[:(,]\s*(#.*)?$", place.text))

    def may_repeat(self, place: Place) -> bool:
        """Whether a jump back within the line is the user's loop, and not a library's."""
        return not self.in_python or place.text.lstrip().startswith(("for ", "while "))
