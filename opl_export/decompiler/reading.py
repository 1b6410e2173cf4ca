"""Finds the statements of a procedure among whatever else its code holds.

Those that may run are found by following the jumps. What lies between them never runs, and is
kept only if all of it is sound. The result has no overlap: each step runs on into the next.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from opl_export.decompiler.spelling import Speller
from opl_export.language.instructions import BadQCode, Instruction
from opl_export.language.statements import Statement, follow, statement_at

DAMAGED, SKIPPED = "damaged", "skipped"
"""The names of steps for bytes that are no statement: those that a path leads to, and others."""

_NO_WAY_ON = frozenset({"GOTO", "RETURN", "return_nothing", "STOP", "RAISE"})


class Step(NamedTuple):
    """A statement, whose targets are the indices of other steps."""

    name: str
    statement: Statement
    targets: tuple[int, ...] = ()


def read_steps(code: bytes, speller: Speller) -> list[Step]:
    def read(offset: int) -> Statement:
        statement = statement_at(code, offset)
        try:
            speller.spell(statement)
        except BadQCode:
            return Statement(offset)
        return statement

    live = follow(read, _successors)
    sound = [statement for statement in live if statement.instructions]
    gaps = {}
    for start, end in _gaps(live, len(code)):
        run = [read(start)]
        while run[-1].instructions and run[-1].end < end:
            run.append(read(run[-1].end))
        gaps[start] = run if run[-1].instructions and run[-1].end == end else []
    while strays := _leading_nowhere(gaps, live):
        gaps |= {start: [] for start in strays}
    sound += [statement for run in gaps.values() for statement in run]
    skipped = [start for start, run in gaps.items() if not run]
    return _linked(sound, {each.offset for each in live if not each.instructions}, skipped)


def _runs_on(statement: Statement) -> bool:
    first, *rest = statement.instructions
    is_if_zero = statement.name == "branch_if_false" and len(rest) == 1 and _is_zero(first)
    return statement.name not in _NO_WAY_ON and not is_if_zero


def _is_zero(instruction: Instruction) -> bool:
    return instruction.name == "constant" and instruction.operand == 0


def _successors(statement: Statement) -> tuple[int, ...]:
    return (*statement.targets, statement.end) if _runs_on(statement) else statement.targets


def _gaps(live: list[Statement], size: int) -> Iterator[tuple[int, int]]:
    """The stretches that come after a sound statement, and that nothing leads to."""
    reached = 0
    for statement, following in pairwise([*live, Statement(size)]):
        if statement.instructions and statement.end > reached:
            reached, end = statement.end, min(following.offset, size)
            if reached < end:
                yield reached, end


def _leading_nowhere(gaps: dict[int, list[Statement]], live: list[Statement]) -> list[int]:
    starts = {statement.offset for run in (live, *gaps.values()) for statement in run}
    return [
        start
        for start, run in gaps.items()
        if any(target not in starts for statement in run for target in statement.targets)
    ]


def _linked(sound: list[Statement], damaged: set[int], skipped: list[int]) -> list[Step]:
    aimed_at = {0, *(target for statement in sound for target in statement.targets)}
    placed = {statement.offset: Step(statement.name, statement) for statement in sound}
    placed |= {offset: Step(SKIPPED, Statement(offset)) for offset in skipped}
    placed |= {offset: Step(DAMAGED, Statement(offset)) for offset in damaged & aimed_at}
    steps: list[Step] = []
    indices = {}
    for offset, following in pairwise([*sorted(placed), -1]):
        indices[offset] = len(steps)
        name, statement, _ = placed[offset]
        steps.append(Step(name, statement, statement.targets))
        if statement.instructions and _runs_on(statement) and statement.end != following:
            end = statement.end
            is_there = end in placed and end not in damaged
            steps.append(
                Step("GOTO", Statement(end), (end,)) if is_there else Step(DAMAGED, Statement(end))
            )
    return [step._replace(targets=tuple(indices[at] for at in step.targets)) for step in steps]
