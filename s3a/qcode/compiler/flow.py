"""Finds the loops and branches in a list of jumps, and writes them as Python's own.

A jump that fits no loop or branch makes its target an *entry*. The stretches between entries are
structured each on its own, and a dispatcher goes from one to another.
"""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

# Python refuses more than 20 nested loops and 100 indents, and recurses along a chain of elifs.
_MAX_LOOPS, _MAX_INDENT, _MAX_CHAIN = 12, 50, 100
_MAX_PASSES = 8


@dataclass
class Step:
    """Some lines of Python, then perhaps a jump. Targets are indices of other steps."""

    offset: int
    lines: list[str] = field(default_factory=list)
    target: int | None = None
    condition: str = ""  # if there is one, the jump is taken when it is false
    handler: int | None = None  # ONERR
    vector: tuple[int, ...] = ()  # VECTOR, whose index is in `choice`
    choice: str = ""
    ends: bool = False
    toll: str = ""  # a true expression, to be worked out whenever the step is reached

    @property
    def test(self) -> str:
        return f"{self.toll} and {self.condition}" if self.toll else self.condition


class Line(NamedTuple):
    indent: int
    text: str
    offset: int


@dataclass
class _Loop:
    start: int
    end: int
    depth: int
    is_left_for_entry: bool = False


class _Writer:
    def __init__(self, steps: list[Step], entries: set[int]) -> None:
        self.steps, self.entries = steps, entries
        self.lines: list[Line] = []
        self.jumps_back: dict[int, list[int]] = defaultdict(list)
        for index, step in enumerate(steps):
            if step.target is not None and step.target <= index:
                self.jumps_back[step.target].append(index)

    def put(self, indent: int, text: str, index: int) -> None:
        self.lines.append(Line(indent, text, self.steps[index].offset))

    def dispatcher(self, bounds: list[int], indent: int) -> None:
        """A binary search for the entry in `entry`. The last bound is an end, not an entry."""
        if len(bounds) == 2:
            self.block(bounds[0], bounds[1], indent, None)
            if bounds[1] < len(self.steps):
                self.put(indent, f"at={bounds[1]}", bounds[0])
            return
        middle = len(bounds) // 2
        self.put(indent, f"if entry<{bounds[middle]}:", bounds[0])
        self.dispatcher(bounds[: middle + 1], indent + 1)
        self.put(indent, "else:", bounds[0])
        self.dispatcher(bounds[middle:], indent + 1)

    def block(self, index: int, end: int, indent: int, loop: _Loop | None) -> None:
        """Write steps so that running off the end means reaching step `end`."""
        written = len(self.lines)
        while index < end:
            step = self.steps[index]
            if loop_end := self.loop_end(index, end, indent, loop):
                self.loop(index, loop_end, indent, loop)
                index = loop_end
            elif self.is_branch(index, end) and indent < _MAX_INDENT:
                index = self.branches(index, end, indent, loop)
            else:
                self.plain(index, indent, loop, falls_to_target=step.target == index + 1)
                index += 1
        if len(self.lines) == written:
            self.put(indent, "pass", end - 1)

    def loop_end(self, index: int, end: int, indent: int, outer: _Loop | None) -> int:
        sources = self.jumps_back.get(index, [])
        count = bisect_left(sources, end)
        too_deep = indent >= _MAX_INDENT or (outer and outer.depth >= _MAX_LOOPS)
        if not count or too_deep or (outer and outer.start == index):
            return 0
        return sources[count - 1] + 1

    def loop(self, start: int, end: int, indent: int, outer: _Loop | None) -> None:
        loop = _Loop(start, end, outer.depth + 1 if outer else 1)
        first, last = self.steps[start], self.steps[end - 1]
        # `while True` it must be: Python 3.11 only warms up on an unconditional jump back.
        self.put(indent, "while True:", start)
        if first.condition and first.target == end and start < end - 1:
            self.plain(start, indent + 1, loop)
            start += 1
        self.block(start, end - 1, indent + 1, loop)
        self.body(end - 1, indent + 1)
        if last.condition:
            self.put(indent + 1, f"if {last.test}: break", end - 1)
        if loop.is_left_for_entry:
            self.put(indent, f"if at>=0: {self.leave(outer)}", start)

    def is_branch(self, index: int, end: int) -> bool:
        step = self.steps[index]
        return bool(step.condition) and step.target is not None and index < step.target <= end

    def branches(self, index: int, end: int, indent: int, loop: _Loop | None) -> int:
        """Write an `if` with its `elif` and `else` parts, and return the step after it."""
        self.body(index, indent)
        keyword, join, chain = "if", None, 0
        while True:
            self.put(indent, f"{keyword} {self.steps[index].test}:", index)
            skip = self.steps[index].target or 0
            after = self.join_of(index, end)
            self.block(index + 1, skip - (after > skip), indent + 1, loop)
            if after == skip:
                return join or skip
            self.body(skip - 1, indent + 1)  # the jump over the rest, which has only its toll
            join, chain = after, chain + 1
            if chain < _MAX_CHAIN and self.continues_chain(skip, join):
                keyword, index, end = "elif", skip, join
                continue
            self.put(indent, "else:", index)
            self.block(skip, join, indent + 1 + (chain >= _MAX_CHAIN) * 9, loop)
            return join

    def join_of(self, index: int, end: int) -> int:
        """Where a branch ends: past its `else` part, if its last step jumps over one."""
        skip = self.steps[index].target or 0
        last = self.steps[skip - 1]
        if skip - 1 == index or last.condition or last.lines or last.target is None:
            return skip
        return last.target if skip < last.target <= end else skip

    def continues_chain(self, index: int, join: int) -> bool:
        if self.steps[index].lines or index in self.jumps_back or not self.is_branch(index, join):
            return False
        return self.join_of(index, join) == join

    def body(self, index: int, indent: int) -> None:
        step = self.steps[index]
        if step.toll and not step.condition:
            self.put(indent, step.toll, index)
        for text in step.lines:
            self.put(indent, text, index)

    def plain(
        self, index: int, indent: int, loop: _Loop | None, falls_to_target: bool = False
    ) -> None:
        step = self.steps[index]
        self.body(index, indent)
        if step.handler is not None:
            self.put(indent, f"handler={step.handler}", index)
        if step.vector:
            self.put(indent, f"if 0<(t:={step.choice})<={len(step.vector)}:", index)
            self.put(indent + 1, f"at={step.vector}[t-1]; {self.leave(loop)}", index)
        if step.condition:
            self.put(indent, f"if not ({step.test}):", index)
            self.jump(index, indent + 1, loop)
        elif step.target is not None and not falls_to_target:
            self.jump(index, indent, loop)

    def jump(self, index: int, indent: int, loop: _Loop | None) -> None:
        target = self.steps[index].target or 0
        there = self.steps[target]
        if loop and target in (loop.start, loop.end):
            self.put(indent, "continue" if target == loop.start else "break", index)
        elif loop and target == loop.end - 1:  # CONTINUE in a DO loop: repeat the test here
            self.body(target, indent)
            if there.condition:
                self.put(indent, f"if {there.test}: break", target)
            self.put(indent, "continue", target)
        elif there.ends:
            self.body(target, indent)
        else:
            self.entries.add(target)
            self.put(indent, f"at={target}; {self.leave(loop)}", index)

    @staticmethod
    def leave(loop: _Loop | None) -> str:
        """The statement that takes one step out towards the dispatcher."""
        if loop is None:
            return "continue"
        loop.is_left_for_entry = True
        return "break"


def structure(steps: list[Step]) -> list[Line]:
    """The body of a function. The last step must not fall off the end."""
    handlers = {step.handler for step in steps if step.handler is not None}
    entries = handlers | {target for step in steps for target in step.vector}
    for attempt in range(_MAX_PASSES + 1):
        if attempt == _MAX_PASSES:
            entries |= {step.target for step in steps if step.target is not None}
        writer = _Writer(steps, set(entries))
        if entries:
            _write_dispatched(writer, sorted({0, *entries, len(steps)}), bool(handlers))
        else:
            writer.block(0, len(steps), 0, None)
        if writer.entries == entries:
            break
        entries = writer.entries
    return writer.lines


def _write_dispatched(writer: _Writer, bounds: list[int], catches: bool) -> None:
    writer.put(0, "at=0; handler=None", 0)
    writer.put(0, "while True:", 0)
    if catches:
        writer.put(1, "try:", 0)
    writer.put(1 + catches, "entry=at; at=-1", 0)
    writer.dispatcher(bounds, 1 + catches)
    if catches:
        writer.put(1, "except Exception as error:", 0)
        writer.put(2, "if handler is None or not handled(error): raise", 0)
        writer.put(2, "at=handler", 0)
