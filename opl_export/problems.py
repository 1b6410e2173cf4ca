"""Faults in what the user gave us. The command line prints these without a traceback."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field


class Problem(Exception):
    """Something that the user can put right, told in one line."""

    def __reduce__(self) -> tuple[type["Problem"], tuple[str]]:
        """Only the message crosses between processes: subclasses have arguments of their own."""
        return Problem, (str(self),)


class TooLarge(Problem):
    """A program does not fit on the device."""


@dataclass(frozen=True)
class Place:
    """A spot in a source file. Lines and columns count from 1."""

    file: str
    line: int
    column: int
    text: str
    caller: "Place | None" = field(default=None, repr=False)  # of code that has been inlined

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


class SourceProblem(Problem):
    """A problem at one place in a source file, shown with its line and a caret."""

    def __init__(self, place: Place, cause: str, advice: str = "") -> None:
        self.place, self.cause, self.advice = place, cause, advice
        shown = place.text.rstrip().replace("\t", " ")
        indent = len(shown) - len(shown.lstrip())
        caret = " " * max(place.column - 1 - indent, 0) + "^"
        details = [line for line in (shown[indent:], caret, advice) if line]
        super().__init__("\n    ".join([f"{place}: {cause}", *details]))


class SourceProblems(SourceProblem):
    """Several, in the order of their lines. The place, cause and advice are the first one's."""

    def __init__(self, problems: Iterable[SourceProblem]) -> None:
        distinct = {(p.place.file, p.place.line, p.place.column, p.cause): p for p in problems}
        self.problems = [distinct[key] for key in sorted(distinct)]
        first = self.problems[0]
        super().__init__(first.place, first.cause, first.advice)
        self.args = ("\n".join(map(str, self.problems)),)


def refuse(problems: Sequence[SourceProblem]) -> None:
    if problems:
        raise SourceProblems(problems)


@contextmanager
def gathering(problems: list[SourceProblem]) -> Iterator[None]:
    """Note a problem and go on. After one, other failures are taken to follow from it."""
    try:
        yield
    except SourceProblem as found:
        problems += found.problems if isinstance(found, SourceProblems) else [found]
    except Exception:
        if not problems:
            raise
