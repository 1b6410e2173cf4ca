"""Drops the checks that cannot fail, where it takes more than intervals to see that.

In `for i in range(len(xs))`, intervals cannot say that `i < len(xs)`. So this pass keeps the
differences that tests and assignments have shown, each as `a - b <= c`, until something that they
name is written. A check goes if a short chain of them contradicts its test.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from opl_export.exporter.ir import operations as ops
from opl_export.exporter.ir.nodes import (
    ZERO,
    Apply,
    Assign,
    Block,
    Const,
    Expr,
    If,
    Loop,
    Op,
    Proc,
    Stmt,
    Var,
    callees,
    falls_through,
    globals_written,
    is_check,
    is_op,
    split_off_constant,
    walk,
)
from opl_export.exporter.ir.operations import Comparison
from opl_export.exporter.optimise.fold import folded
from opl_export.exporter.optimise.ranges import Ranges
from opl_export.language.keywords import LONG

_LONGEST_CHAIN = 4
_MOST_KNOWN = 60
"""Older differences are forgotten, so that the time grows only with the procedure's length."""


class Difference(NamedTuple):
    """`a - b <= most`, where each side is an expression's `_key`."""

    a: Hashable
    b: Hashable
    most: int
    reads: tuple[Var, ...]


Known: TypeAlias = list[Difference]


def drop_needless_checks(procs: Sequence[Proc], ranges: Ranges) -> None:
    prover = _Prover(ranges, globals_written(procs))
    for proc in procs:
        if any(map(is_check, walk(proc.body))):
            proc.body, _ = prover.block(proc.body, [])


def _key(expr: Expr) -> Hashable:
    """Equal for expressions that mean the same."""
    if is_op(expr, ops.LONG, ops.WITHIN):
        return _key(expr.args[0])
    return (expr.head, *map(_key, expr.args)) if isinstance(expr, Apply) else expr


def _at_most(left: Expr, right: Expr, slack: int = 0) -> Known:
    """`left <= right + slack`, if these are integers that only an assignment can change."""
    reads = left.reads + right.reads
    if any(side.kind > LONG or side.peeks or side.calls for side in (left, right)):
        return []
    if any(var.is_aliased for var in reads):
        return []
    (a, more), (b, less) = _split(left), _split(right)
    return [Difference(_key(a), _key(b), slack + less - more, reads)]


def _split(expr: Expr) -> tuple[Expr, int]:
    if isinstance(expr, Const):
        return ZERO, expr.value
    parts = split_off_constant(expr, ops.ADD)
    return (parts[0], parts[1].value) if parts else (expr, 0)


def _shown_by(test: Expr, holds: bool) -> Known:
    if is_op(test, ops.NOT):
        return _shown_by(test.args[0], not holds)
    if is_op(test, ops.AND_THEN if holds else ops.OR_ELSE):
        return [known for arg in test.args for known in _shown_by(arg, holds)]
    if not (isinstance(test, Op) and isinstance(test.operation, Comparison)):
        return _at_most(ZERO, test, -1) if holds and _is_count(test) else []
    relation = test.operation if holds else test.operation.opposite
    left, right = test.args
    if relation is ops.NE:
        return _at_most(ZERO, left, -1) if right == ZERO and _is_count(left) else []
    is_below, is_above = relation in (ops.LT, ops.LE, ops.EQ), relation in (ops.GT, ops.GE, ops.EQ)
    slack = -(relation in (ops.LT, ops.GT))
    return _at_most(left, right, slack) * is_below + _at_most(right, left, slack) * is_above


def _is_count(expr: Expr) -> bool:
    """Whether it is a length or a flag, and so never negative."""
    var = getattr(expr, "array", expr)
    is_cell = isinstance(var, Var) and (var.is_bool or (var.limits or (-1,))[0] >= 0)
    return is_cell or is_op(expr, ops.LEN)


def _upper_bounds(value: Expr) -> Iterator[tuple[Expr, int]]:
    """Each is an expression and a number, whose sum it cannot exceed."""
    yield value, 0
    if is_op(value, ops.MIN):
        for arg in value.args:
            yield from _upper_bounds(arg)
    elif is_op(value, ops.NEG) and _is_count(value.args[0]):
        yield ZERO, 0
    elif is_op(value, ops.MOD) and _is_count(value.args[1]):
        yield value.args[1], -1


class _Prover:
    def __init__(self, ranges: Ranges, written: Mapping[Proc, set[Var]]) -> None:
        self._ranges, self._written = ranges, written

    def block(self, block: Block, known: Known) -> tuple[list[Stmt], Known]:
        """The block without its needless checks, and what is known after it."""
        result = []
        for stmt in block:
            if is_check(stmt):
                stmt = stmt.rebuilt([self._remaining(stmt.value, known)])
            if isinstance(stmt, If):
                ways = [
                    self.block(inner, known + _shown_by(stmt.value, holds))
                    for inner, holds in zip(stmt.blocks, (True, False), strict=True)
                ]
                stmt = stmt.rebuilt(blocks=[inner for inner, _ in ways])
                ends = [after for inner, after in ways if falls_through(inner)] or [[]]
                known = [each for each in ends[0] if each in ends[-1]]
            else:
                known = self._surviving(stmt, known)
                if stmt.blocks:
                    inside = known + (_shown_by(stmt.value, True) if isinstance(stmt, Loop) else [])
                    stmt = stmt.rebuilt(blocks=[self.block(b, inside)[0] for b in stmt.blocks])
                elif isinstance(stmt, Assign) and stmt.cell not in stmt.reads and not stmt.calls:
                    known = known + _at_most(stmt.value, stmt.target)
                    for bound, slack in _upper_bounds(stmt.value):
                        known += _at_most(stmt.target, bound, slack)
            known = known[-_MOST_KNOWN:]
            result.append(stmt)
        return result, known

    def _surviving(self, stmt: Stmt, known: Known) -> Known:
        """A variable that only falls keeps its upper bounds, and one that only rises its lower."""
        changed = set[Var]().union(*(self._written[callee] for callee in callees([stmt])))
        steps: dict[Var, list[int]] = {}
        for store in (inner for inner in walk([stmt]) if isinstance(inner, Assign)):
            varying, step = _split(store.value) if store.value.kind <= LONG else (ZERO, 0)
            if varying is store.target:
                steps.setdefault(store.cell, []).append(step)
            else:
                changed.add(store.cell)

        def survives(each: Difference) -> bool:
            return changed.isdisjoint(each.reads) and all(
                each.reads.count(var) == 1
                and (
                    max(steps[var]) <= 0
                    if each.a is var
                    else each.b is var and min(steps[var]) >= 0
                )
                for var in each.reads
                if var in steps
            )

        return list(filter(survives, known))

    def _remaining(self, test: Expr, known: Known) -> Expr:
        """A test without the alternatives that cannot hold."""
        if is_op(test, ops.OR_ELSE):
            return folded(test.with_args(self._remaining(arg, known) for arg in test.args))
        if is_op(test, ops.AND_THEN):
            first, second = test.args
            rest = self._remaining(second, known + _shown_by(first, True))
            return folded(test.with_args([first, rest]))
        for side in test.args if isinstance(test, Op) else ():
            varying = _split(side)[0] if side.kind <= LONG else ZERO
            low, high = self._ranges.interval(varying, {})
            known = known + _at_most(varying, ZERO, high) + _at_most(ZERO, varying, -low)
            for bound, slack in _upper_bounds(varying):
                known += _at_most(varying, bound, slack)
        is_absurd = any(
            _follows(each.b, each.a, -each.most - 1, known) for each in _shown_by(test, True)
        )
        return ZERO if is_absurd else test


def _follows(a: Hashable, b: Hashable, most: int, known: Known) -> bool:
    """Whether `a - b <= most`, by the shortest path from `a` to `b`."""
    distances = {a: 0}
    for _ in range(_LONGEST_CHAIN):
        for each in known:
            if each.a in distances:
                through = distances[each.a] + each.most
                distances[each.b] = min(through, distances.get(each.b, through))
    return b in distances and distances[b] <= most
