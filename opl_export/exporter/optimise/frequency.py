"""Guesses how often each procedure is called, from the loops and branches around its calls.

The three numbers were chosen by comparing the guesses with the calls counted in both games.
"""

from collections.abc import Iterator, Sequence

from opl_export.exporter.ir.keywords import Form
from opl_export.exporter.ir.nodes import Block, Callee, If, Loop, Proc, callees

_PASSES = 8.0
"""Of a loop. Only two levels count, and none that waits: the user feels one pass at a time."""
_WAITING = frozenset({"IOWAIT", "PAUSE", "DIALOG", "MENU"})
_TAKEN = 0.6
"""The chance of a branch."""
_DAMPING = 0.7
"""A power. Without it, errors multiply down each chain of calls, and the deepest gets all."""


def call_shares(procs: Sequence[Proc]) -> dict[Proc, float]:
    """Each one's share of all calls."""
    rates = dict.fromkeys(procs, 0.0)
    ordered = _callers_first(procs)
    waiting: set[Callee] = set()
    for proc in reversed(ordered):
        if _waits(proc.body, waiting):
            waiting.add(proc)
    for proc in ordered:
        rates[proc] = (rates[proc] or 1.0) ** _DAMPING
        for callee, times in _calls(proc.body, 1.0, 0, waiting):
            rates[callee] += rates[proc] * times
    total = sum(rates.values())
    return {proc: rate / total for proc, rate in rates.items()}


def _callers_first(procs: Sequence[Proc]) -> list[Proc]:
    seen: set[Proc] = set()
    finished: list[Proc] = []

    def visit(proc: Proc) -> None:
        if proc not in seen:
            seen.add(proc)
            for callee in callees(proc.body):
                visit(callee)
            finished.append(proc)

    for proc in procs:
        visit(proc)
    return finished[::-1]


def _waits(block: Block, waiting: set[Callee]) -> bool:
    calls = (call for stmt in block for call in stmt.calls)
    return any(
        call in waiting or (isinstance(call, Form) and call.name in _WAITING) for call in calls
    )


def _calls(
    block: Block, times: float, loops: int, waiting: set[Callee]
) -> Iterator[tuple[Proc, float]]:
    for stmt in (stmt for stmt in block if stmt.calls):
        is_loop = isinstance(stmt, Loop) and not _waits([stmt], waiting)
        here = times * _PASSES if is_loop and loops < 2 else times
        for expr in stmt.exprs:
            yield from ((call, here) for call in expr.calls if isinstance(call, Proc))
        for inner in stmt.blocks:
            inside = here * _TAKEN if isinstance(stmt, If) else here
            yield from _calls(inner, inside, loops + is_loop, waiting)
