"""Restores IF, WHILE and DO, in such a way that the translator makes the same jumps again.

A conditional jump spans some steps: forwards it is an IF, and backwards an UNTIL. A translator's
spans nest. An IF whose last step jumps back to it is a WHILE, and one whose last step jumps over
what follows has an ELSE. Any other jump is a BREAK, a CONTINUE or a GOTO.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from opl_export.decompiler.reading import Step
from opl_export.translator.statements import DEEPEST_STRUCTURE

_PRINTS = {
    "PRINT": ("print_space", "print_line"),
    "LPRINT": ("lprint_space", "lprint_line"),
    "gPRINT": ("gprint_space", None),
}
_ALONE = {
    name: f"{word}{rest}"
    for word, names in _PRINTS.items()
    for name, rest in zip(names, (' " ";', ""), strict=True)
}
_WIDTH = 72
_LABELS_IN_A_LINE = 8


class Line(NamedTuple):
    depth: int
    text: str


class _Loop(NamedTuple):
    """Where CONTINUE and BREAK go."""

    test: int
    end: int


class _Pending(NamedTuple):
    """A line, with the steps whose labels are to follow its text."""

    depth: int
    text: str
    targets: Sequence[int]


def structure(steps: Sequence[Step], texts: Sequence[str]) -> list[Line]:
    """The body of a procedure. A label has the depth -1."""
    writer = _Writer(steps, texts, DEEPEST_STRUCTURE)
    if max((line.depth for line in writer.lines), default=0) > DEEPEST_STRUCTURE:
        writer = _Writer(steps, texts, DEEPEST_STRUCTURE - 1)  # leave room for `_stray_branch`
    return list(writer.labelled())


class _Writer:
    def __init__(self, steps: Sequence[Step], texts: Sequence[str], deepest: int) -> None:
        self._steps, self._texts, self._deepest = steps, texts, deepest
        self._arrivals = Counter(target for step in steps for target in step.targets)
        self._untils: dict[int, list[int]] = defaultdict(list)
        self._reach = list(range(1, len(steps) + 1))  # the end of the longest span from each step
        changes = [0] * (len(steps) + 1)
        for index, step in enumerate(steps):
            if step.name == "branch_if_false":
                (target,) = step.targets
                start, end = (index, target) if index < target else (target, index + 1)
                if target <= index:
                    self._untils[target].append(index)
                self._reach[start] = max(self._reach[start], end)
                changes[start] += 1
                changes[end] -= 1
        self._spans_over = list(accumulate(changes))
        self.lines: list[_Pending] = []
        self._places: dict[int, int] = {}  # the line before which each step's label would go
        self._block(0, len(steps), 0, None)

    def labelled(self) -> Iterator[Line]:
        used = sorted({target for line in self.lines for target in line.targets})
        names = {target: f"lab{number}" for number, target in enumerate(used, 1)}
        labels = defaultdict(list)
        for target in used:
            labels[self._places[target]].append(Line(-1, f"{names[target]}::"))
        for number, (depth, text, targets) in enumerate(self.lines):
            yield from labels[number]
            yield Line(depth, text + ",".join(names[target] for target in targets))

    def _put(self, depth: int, text: str, targets: Sequence[int] = ()) -> None:
        self.lines.append(_Pending(depth, text, targets))

    def _place(self, index: int) -> None:
        self._places.setdefault(index, len(self.lines))

    def _block(self, index: int, end: int, depth: int, loop: _Loop | None) -> None:
        has_room = depth < self._deepest
        while index < end:
            self._place(index)
            untils = self._untils.get(index, [])
            if has_room and (count := bisect_left(untils, end)):
                index = self._do(index, untils[count - 1], depth)
            elif self._steps[index].name != "branch_if_false":
                index = self._simple(index, end, depth, loop)
            elif not (has_room and self._is_if(index, end)):
                index = self._stray_branch(index, depth)
            elif self._exit(index) == index:
                index = self._while(index, depth)
            else:
                index = self._if(index, end, depth, loop)

    def _do(self, start: int, until: int, depth: int) -> int:
        self._put(depth, "DO")
        self._block(start, until, depth + 1, _Loop(until, until + 1))
        self._place(until)
        self._put(depth, f"UNTIL {self._texts[until]}")
        return until + 1

    def _while(self, index: int, depth: int) -> int:
        end = self._skip(index)
        self._put(depth, f"WHILE {self._texts[index]}")
        self._block(index + 1, end - 1, depth + 1, _Loop(index, end))
        self._place(end - 1)
        self._put(depth, "ENDWH")
        return end

    def _if(self, index: int, end: int, depth: int, loop: _Loop | None) -> int:
        arms, join = self._arms(index, end, depth)
        for arm in arms:
            self._put(depth, f"{'IF' if arm == index else 'ELSEIF'} {self._texts[arm]}")
            skip = self._skip(arm)
            self._block(arm + 1, skip - (skip < join), depth + 1, loop)
            if skip < join:
                self._place(skip - 1)
        if (skip := self._skip(arms[-1])) < join:
            self._put(depth, "ELSE")
            self._block(skip, join, depth + 1, loop)
        self._put(depth, "ENDIF")
        return join

    def _arms(self, index: int, end: int, depth: int) -> tuple[list[int], int]:
        """The tests of an IF and its ELSEIFs, and the step after its ENDIF."""
        alone = [index], self._skip(index)
        join = self._exit(index)
        if join is None or not self._skip(index) < join <= end:
            return alone
        arms = [index]
        while (skip := self._skip(arms[-1])) < join and self._is_elseif(skip, join):
            arms.append(skip)
        if all(self._skip(arm) == arm + 2 for arm in arms if self._skip(arm) < join):
            return alone  # IF a :GOTO b :ENDIF is likelier than an ELSE after nothing
        if skip < join:
            height = max(self._spans_over[skip:join]) - self._spans_over[skip - 1] + 1
            if not self._is_block(skip, join) or depth + 1 + height > self._deepest:
                return alone
        return arms, join

    def _is_elseif(self, index: int, join: int) -> bool:
        if self._arrivals[index] > 1 or not self._is_if(index, join):  # it can have no label
            return False
        return self._skip(index) == join or self._exit(index) == join

    def _is_if(self, index: int, end: int) -> bool:
        return self._steps[index].name == "branch_if_false" and index < self._skip(index) <= end

    def _skip(self, index: int) -> int:
        return self._steps[index].targets[0]

    def _exit(self, index: int) -> int | None:
        """Where the last step of an IF goes, if that is a GOTO of its own."""
        last = self._skip(index) - 1
        is_goto = self._steps[last].name == "GOTO"
        return self._skip(last) if is_goto and self._is_block(index + 1, last) else None

    def _is_block(self, index: int, end: int) -> bool:
        """Whether every span that starts in these steps ends in them."""
        while index < end:
            index = self._reach[index]
        return index == end

    def _stray_branch(self, index: int, depth: int) -> int:
        self._put(depth, f"IF {self._texts[index]}")
        self._put(depth, "ELSE")
        self._put(depth + 1, "GOTO ", self._steps[index].targets)
        self._put(depth, "ENDIF")
        return index + 1

    def _simple(self, index: int, end: int, depth: int, loop: _Loop | None) -> int:
        name, _, targets = self._steps[index]
        if name in _PRINTS:
            return self._print(index, end, depth)
        if name == "GOTO" and loop and targets[0] in loop:
            self._put(depth, "BREAK" if targets[0] == loop.end else "CONTINUE")
        elif name in ("GOTO", "ONERR"):
            self._put(depth, f"{name} " if targets else "ONERR OFF", targets)
        elif name == "VECTOR":
            self._put(depth, f"VECTOR {self._texts[index]}")
            for first in range(0, len(targets), _LABELS_IN_A_LINE):
                self._put(depth + 1, "", targets[first : first + _LABELS_IN_A_LINE])
            self._put(depth, "ENDV")
        else:
            self._put(depth, _ALONE.get(name) or self._texts[index])
        return index + 1

    def _print(self, index: int, end: int, depth: int) -> int:
        """Each item, comma and line end is a step. Join those that no jump comes between."""
        word = self._steps[index].name
        space, new_line = _PRINTS[word]

        def is_next(name: str | None) -> bool:
            return index < end and self._steps[index].name == name and not self._arrivals[index]

        text = f"{word} "
        while True:
            text += self._texts[index]
            index += 1
            if is_next(new_line) or not (new_line or is_next(space)):
                self._put(depth, text)
                return index + bool(new_line)
            text += "," if is_next(space) else ";"
            index += is_next(space)
            if not is_next(word) or len(text) + len(self._texts[index]) > _WIDTH:
                self._put(depth, text)
                return index
