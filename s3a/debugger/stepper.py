"""Follows a program from line to line of its source, and says when to stop."""

import math
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from types import FrameType

from opl_export.problems import Place
from s3a.debugger.sources import Sources
from s3a.qcode.process import Process
from s3a.qcode.stack import Stack

Line = tuple[str, int]


@dataclass(slots=True)
class _Call:
    frame: FrameType
    below: int  # the frames of the source that lead to it
    places: dict[int, tuple[Place, ...]]  # by the offset of each statement that has source
    lines: tuple[Line, ...] = ()  # of the last of those that ran
    visited: set[int] = field(default_factory=set)  # the offsets that have run on that line


class Stepper:
    """`on_line` is called at each line that `may_stop` holds, and at the end of a step.

    A step ends at the next line that has at most `depth` frames, or at any with fewer.
    """

    def __init__(self, sources: Sources, on_line: Callable[[bool], None]) -> None:
        self._sources, self._on_line = sources, on_line
        self._calls: list[_Call] = []
        self._places = cache(self._find_places)
        self.may_stop: set[Line] = set()
        self.depth, self.beyond = math.inf, 0  # at that depth, only a later line will do

    def attach(self, process: Process) -> None:
        self._process = process
        process.names["arrive"] = self._arrive

    def stack(self) -> Stack:
        """Of the program that stands still, from any thread."""
        return self._process.stacks.at(self._calls[-1].frame if self._calls else None)

    def lines(self, file: str) -> set[int]:
        """Those that have code."""
        return {
            places[0].line
            for module, source in self._sources.modules.items()
            for procedure in source.translation.lines
            for places in self._places(module, procedure).values()
            if places[0].file == file
        }

    def _find_places(self, module: str, procedure: str) -> dict[int, tuple[Place, ...]]:
        sources, found = self._sources, {}
        for offset in sources.starts(module, procedure):
            places = tuple(sources.places(sources.statement(module, procedure, offset)))
            if places and not sources.is_heading(places[0]):
                found[offset] = places
        return found

    def _arrive(self, offset: int) -> bool:
        frame, calls = sys._getframe(1), self._calls
        call = calls[-1] if calls and calls[-1].frame is frame else self._enter(frame)
        if places := call.places.get(offset):
            lines = tuple((place.file, place.line) for place in places)
            is_back = offset in call.visited and self._sources.may_repeat(places[0])
            is_new = is_back or lines != call.lines[-len(lines) :]
            if is_new:
                call.visited.clear()
            call.lines = lines
            call.visited.add(offset)
            depth = call.below + len(lines)
            is_far = depth < self.depth or (depth == self.depth and lines[0][1] > self.beyond)
            if is_new and (is_far or lines[0] in self.may_stop):
                self._on_line(is_far)
        return True

    def _enter(self, frame: FrameType) -> _Call:
        """A call has begun, or some have ended."""
        calls, caller = self._calls, frame.f_back
        while caller and caller.f_globals is not frame.f_globals:
            caller = caller.f_back
        while calls and calls[-1].frame is not frame and calls[-1].frame is not caller:
            calls.pop()
        if not calls or calls[-1].frame is not frame:
            path, compiled = frame.f_locals["origin"]
            below = calls[-1].below + len(calls[-1].lines) if calls else 0
            calls.append(_Call(frame, below, self._places(path, compiled.procedure.name)))
        return calls[-1]
