"""Range analysis: the interval of every variable, and what the tests around a statement add to it.

Python's `//`, `%` and negative indices take a call or several operators in OPL, and one operator
if nothing is negative. Intervals also decide tests, and size the strings that have no Capacity.

A variable's interval covers all that the whole program stores in it. It grows to a fixed point,
jumping to "endless" if it keeps growing, and is then narrowed again. Within a procedure, `Facts`
hold what is known beyond that at one statement.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TypeAlias

from opl_export.exporter.ir import intervals
from opl_export.exporter.ir import operations as ops
from opl_export.exporter.ir.intervals import ANY, ENDLESS, Interval
from opl_export.exporter.ir.keywords import KeywordCall
from opl_export.exporter.ir.nodes import (
    Apply,
    Assign,
    Block,
    Call,
    Const,
    Expr,
    If,
    Item,
    Loop,
    NativeCall,
    Op,
    Plain,
    Proc,
    Stmt,
    Var,
    falls_through,
    globals_written,
    walk,
    with_inputs,
)
from opl_export.exporter.ir.operations import Comparison
from opl_export.exporter.optimise.fold import folded, op, regrouped
from opl_export.exporter.optimise.widths import stores
from opl_export.language.keywords import FLOAT, LONG, STRING

Facts: TypeAlias = dict[Var, Interval]
Visit: TypeAlias = Callable[[Stmt, Facts, list[Block]], Sequence[Stmt]]
"""Gives what is to stand for a statement, whose blocks have been visited."""
_PATIENCE = 3
_LEAST = (-(2**15), -(2**31))


class _Unassigned(Exception):
    """Nothing has given this variable a value yet."""


def _of_constant(value: Plain) -> Interval:
    if isinstance(value, float):
        return ANY
    return (len(value), len(value)) if isinstance(value, str) else (value, value)


def _constants(proc: Proc) -> Iterator[Plain]:
    waiting = [expr for stmt in walk(proc.body) for expr in stmt.exprs]
    for expr in waiting:
        if isinstance(expr, Const):
            yield expr.value
        elif isinstance(expr, Apply):
            waiting += expr.args
            yield from expr.array.initial.values() if isinstance(expr, Item) else ()


class Ranges:
    def __init__(self, procs: Sequence[Proc]) -> None:
        self._written = globals_written(procs)
        self._intervals: dict[Var, Interval] = {}
        self._given: dict[Var, dict[Proc | None, Interval]] = defaultdict(dict)
        self._readers: dict[Var, set[Proc]] = defaultdict(set)
        self._counting: set[Var] = set()
        self._settled = False
        self.names_least = any(c in _LEAST for proc in procs for c in _constants(proc))
        """Whether the program names the one number that has no negative."""
        for proc in procs:
            for stmt in proc.body:
                results = [call.result for call in stmt.calls if isinstance(call, Proc)]
                for var in filter(None, (*stmt.reads, *results)):
                    self._readers[var].add(proc)
        for var in self._readers:
            if var.initial:
                values = [_of_constant(value) for value in var.initial.values()]
                interval = min(low for low, _ in values), max(high for _, high in values)
                self._intervals[var] = self._given[var][None] = interval
        self._iterate(procs, set(procs), self._widened)
        dirty: set[Proc] = set()
        for var in self._given:
            if self._intervals[var] != (interval := self._joined(var)):
                self._intervals[var] = interval
                dirty |= self._readers[var]
        self._iterate(procs, dirty, self._narrowed)
        self._settled = True

    def _joined(self, var: Var) -> Interval:
        given = self._given[var].values()
        return min(low for low, _ in given), max(high for _, high in given)

    def _iterate(
        self,
        procs: Sequence[Proc],
        dirty: set[Proc],
        step: Callable[[Var, Interval, Interval, int], Interval],
    ) -> None:
        changes: Counter[Var] = Counter()
        while dirty:
            for proc in procs:
                if proc in dirty:
                    dirty.remove(proc)
                    for var, interval in self._stores_of(proc).items():
                        if self._given[var].get(proc) == interval:
                            continue
                        self._given[var][proc] = interval
                        old, new = self._intervals.get(var), self._joined(var)
                        if old is not None and old != new:
                            new = step(var, old, new, changes[var])
                        if old != new:
                            changes[var] += 1
                            self._intervals[var] = new
                            dirty |= self._readers[var]

    def _widened(self, var: Var, old: Interval, new: Interval, changes: int) -> Interval:
        low, high = intervals.join(old, new)
        if changes > _PATIENCE or var in self._counting:
            if low < old[0]:
                low = 0 if low >= 0 else -1 if low == -1 else -ENDLESS
            if high > old[1]:
                high = ENDLESS
        return self._stored(var, (low, high))

    @staticmethod
    def _narrowed(_: Var, old: Interval, new: Interval, changes: int) -> Interval:
        return intervals.clamp(new, old) if changes < _PATIENCE else old

    @staticmethod
    def _stored(var: Var, interval: Interval) -> Interval:
        if var.kind == STRING:
            return intervals.clamp(interval, (0, var.capacity or intervals.LIMITS[STRING][1]))
        if var.limits or var.is_bool:
            return intervals.clamp(interval, var.limits or intervals.TRUTH)
        return ANY if var.kind == FLOAT else intervals.opened(interval, var.kind)

    def _stores_of(self, proc: Proc) -> dict[Var, Interval]:
        found: dict[Var, Interval] = {}

        def note(stmt: Stmt, facts: Facts, _: list[Block]) -> Sequence[Stmt]:
            for var, value in stores(proc, stmt):
                try:
                    interval = self._stored(var, self.interval(value, facts))
                except _Unassigned:
                    continue
                found[var] = intervals.join(found.get(var, interval), interval)
                if var in value.reads:
                    self._counting.add(var)
            return ()

        self.flow(proc.body, {}, note)
        return found

    def of(self, var: Var) -> Interval:
        if var.is_aliased:
            return self._stored(var, intervals.unknown(var.kind))
        if var in self._intervals:
            return self._intervals[var]
        if self._settled:
            return self._stored(var, intervals.unknown(var.kind))
        raise _Unassigned

    def interval(self, expr: Expr, facts: Facts) -> Interval:
        if isinstance(expr, Var):
            return (not expr.is_aliased and facts.get(expr)) or self.of(expr)
        if isinstance(expr, Const):
            return _of_constant(expr.value)
        assert isinstance(expr, Apply)
        if not isinstance(expr, Op):
            return self.combined(expr, [])
        if expr.operation.is_lazy:
            return intervals.TRUTH
        return expr.interval([self.interval(arg, facts) for arg in expr.args])

    def combined(self, expr: Apply, of_args: list[Interval]) -> Interval:
        if isinstance(expr, Op):
            return expr.interval(of_args)
        if isinstance(expr, Item):
            return self.of(expr.array)
        if isinstance(expr, Call):
            return self.of(expr.proc.result) if expr.proc.result else ANY
        if isinstance(expr, NativeCall):
            return expr.native.interval or intervals.unknown(expr.kind)
        return expr.interval if isinstance(expr, KeywordCall) else intervals.unknown(expr.kind)

    def given(self, test: Expr, holds: bool, facts: Facts) -> Facts:
        """The facts where a test has come out so."""
        if isinstance(test, Var):
            return facts | {test: (int(holds), int(holds))} if test.is_bool else dict(facts)
        if not isinstance(test, Op):
            return dict(facts)
        if test.operation is ops.NOT:
            return self.given(test.args[0], not holds, facts)
        if test.operation is (ops.AND_THEN if holds else ops.OR_ELSE):
            return self.given(test.args[1], holds, self.given(test.args[0], holds, facts))
        facts = dict(facts)
        if isinstance(test.operation, Comparison):
            relation = test.operation if holds else test.operation.opposite
            left, right = test.args
            if left.kind != FLOAT and right.kind != FLOAT:
                with suppress(_Unassigned):
                    self._learn(left, relation, right, facts)
                    self._learn(right, relation.mirror, left, facts)
        return facts

    def _learn(self, var: Expr, relation: Comparison, other: Expr, facts: Facts) -> None:
        if var.kind == STRING and not (
            relation is ops.EQ or (relation is ops.NE and other == Const(""))
        ):
            return
        if isinstance(var, Op) and var.operation is ops.LEN:
            var = var.args[0]
        if not isinstance(var, Var):
            return
        (low, high), (least, most) = self.interval(var, facts), self.interval(other, facts)
        if relation is ops.NE and least == most:
            low, high = low + (low == least), high - (high == least)
        if relation in (ops.EQ, ops.LE, ops.LT) and most < ENDLESS:
            high = min(high, most - (relation is ops.LT))
        if relation in (ops.EQ, ops.GE, ops.GT) and least > -ENDLESS:
            low = max(low, least + (relation is ops.GT))
        if low <= high:
            facts[var] = low, high

    def _forget(self, stmt: Stmt, facts: Facts) -> None:
        if facts:
            for var in stmt.writes:
                facts.pop(var, None)
            for call in stmt.calls:
                if isinstance(call, Proc):
                    for var in self._written[call].intersection(facts):
                        del facts[var]

    def flow(self, block: Block, facts: Facts, visit: Visit) -> list[Stmt]:
        """Visit each statement with what is known there. `facts` becomes what is known after."""
        result: list[Stmt] = []
        for stmt in block:
            if isinstance(stmt, If):
                result += self._branches(stmt, facts, visit)
            elif stmt.blocks:
                self._forget(stmt, facts)
                inner = self.given(stmt.value, True, facts) if isinstance(stmt, Loop) else facts
                blocks: list[Block] = [self.flow(b, dict(inner), visit) for b in stmt.blocks]
                result += visit(stmt, facts, blocks)
            else:
                result += visit(stmt, facts, [])
                self._after(stmt, facts)
        return result

    def _after(self, stmt: Stmt, facts: Facts) -> None:
        interval = None
        if isinstance(stmt, Assign) and isinstance(stmt.target, Var):
            with suppress(_Unassigned):
                interval = self._stored(stmt.target, self.interval(stmt.value, facts))
        self._forget(stmt, facts)
        if interval and isinstance(stmt, Assign):
            facts[stmt.cell] = interval

    def _branches(self, stmt: If, facts: Facts, visit: Visit) -> Sequence[Stmt]:
        ends, blocks = [], []
        for holds, block in zip((True, False), stmt.blocks, strict=True):
            inner = self.given(stmt.value, holds, facts)
            blocks.append(self.flow(block, inner, visit))
            if falls_through(block):
                ends.append(inner)
        result = visit(stmt, facts, list(blocks))
        facts.clear()
        if ends:
            first, last = ends[0], ends[-1]
            facts.update(
                {v: intervals.join(interval, last[v]) for v, interval in first.items() if v in last}
            )
        return result

    def size_strings(self, proc: Proc) -> None:
        for var in {cell for stmt in proc.body for cell in (*stmt.reads, *stmt.writes)}:
            if var.kind == STRING:
                var.capacity = self.of(var)[1]

    def reduce(self, proc: Proc) -> None:
        """Replace what the intervals decide by constants."""

        def visit(stmt: Stmt, facts: Facts, blocks: list[Block]) -> Sequence[Stmt]:
            stmt = with_inputs(stmt, lambda expr: self._reduced(expr, facts)[0])
            return [stmt.rebuilt(blocks=blocks) if blocks else stmt]

        proc.body = self.flow(proc.body, {}, visit)

    def _reduced(self, expr: Expr, facts: Facts) -> tuple[Expr, Interval]:
        if not isinstance(expr, Apply):
            interval = self.interval(expr, facts)
        else:
            pairs = [self._reduced(expr.args[0], facts)] if expr.args else []
            if isinstance(expr, Op) and expr.operation.is_lazy:
                facts = self.given(expr.args[0], expr.operation is ops.AND_THEN, facts)
            pairs += [self._reduced(arg, facts) for arg in expr.args[1:]]
            of_args = [interval for _, interval in pairs]
            interval = self.combined(expr, of_args)
            if any(new is not old for (new, _), old in zip(pairs, expr.args, strict=True)):
                expr = expr.with_args(new for new, _ in pairs)
            expr = folded(_decided(expr, of_args) if isinstance(expr, Op) else expr)
            if isinstance(expr, Op) and expr.operation is ops.ADD and expr.kind <= LONG:
                expr = regrouped(expr, interval)
        if interval[0] == interval[1] and expr.kind <= LONG and not expr.calls:
            return expr if isinstance(expr, Const) else Const(interval[0], expr.kind), interval
        return expr, interval


def _decided(expr: Op, of_args: list[Interval]) -> Expr:
    """The argument that an operation is sure to give."""
    chosen = None
    if expr.operation in (ops.MIN, ops.MAX):
        (low, high), (least, most) = of_args
        if high <= least or most <= low:
            chosen = expr.args[(high <= least) != (expr.operation is ops.MIN)]
    elif expr.operation in (ops.ABS, ops.WRAP) and of_args[0][0] >= 0:
        chosen = expr.args[0]
    elif expr.operation in (ops.MOD, ops.WITHIN):
        chosen = expr.args[0] if intervals.inside(of_args[0], (0, of_args[1][0] - 1)) else None
    elif expr.operation is ops.INDEX and of_args[0][0] >= 0:
        return _decided(Op(ops.WITHIN, *expr.args), of_args)
    if chosen is None:
        return expr
    return op(ops.LONG, chosen) if chosen.kind < expr.kind == LONG else chosen
