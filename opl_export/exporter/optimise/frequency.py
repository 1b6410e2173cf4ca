"""Guesses how often each procedure is called, from the loops and branches around its calls.

The three numbers were chosen by comparing the guesses with the calls counted in both games.
"""

from collections.abc import Iterator, Sequence

from opl_export.exporter.ir.nodes import Block, If, Loop, Proc, callees

_PASSES = 4.0
"""Of a loop. Only two levels count."""
_TAKEN = 0.6
"""The chance of a branch."""
_DAMPING = 0.7
"""A power. Without it, errors multiply down each chain of calls, and the deepest gets all."""


def call_shares(procs: Sequence[Proc]) -> dict[Proc, float]:
    """Each one's share of all calls."""
    rates = dict.fromkeys(procs, 0.0)
    for proc in _callers_first(procs):
        rates[proc] = (rates[proc] or 1.0) ** _DAMPING
        for callee, times in _calls(proc.body, 1.0, 0):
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


def _calls(block: Block, times: float, loops: int) -> Iterator[tuple[Proc, float]]:
    for stmt in (stmt for stmt in block if stmt.calls):
        is_loop = isinstance(stmt, Loop)
        here = times * _PASSES if is_loop and loops < 2 else times
        for expr in stmt.exprs:
            yield from ((call, here) for call in expr.calls if isinstance(call, Proc))
        for inner in stmt.blocks:
            yield from _calls(
                inner, here * _TAKEN if isinstance(stmt, If) else here, loops + is_loop
            )
