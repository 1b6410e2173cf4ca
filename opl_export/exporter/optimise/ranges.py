"""Finds the span of every variable, and what the tests around a statement add to it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TypeAlias

from opl_export.exporter.ir.nodes import (
    COMPARISONS,
    Assign,
    Block,
    Const,
    Expr,
    If,
    Loop,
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
from opl_export.exporter.optimise import intervals as spans
from opl_export.exporter.optimise.fold import MIRRORS, OPPOSITES, folded, op
from opl_export.exporter.optimise.intervals import ANY, ENDLESS, Span
from opl_export.exporter.optimise.widths import stores
from opl_export.language.keywords import FLOAT, LONG, STRING

Facts: TypeAlias = dict[Var, Span]
Visit: TypeAlias = Callable[[Stmt, Facts, list[Block]], Sequence[Stmt]]
"""Gives what is to stand for a statement, whose blocks have been visited."""
_PATIENCE = 3
_LEAST = (-(2**15), -(2**31))


class _Unassigned(Exception):
    """Nothing has given this variable a value yet."""


def _of_constant(value: Plain) -> Span:
    if isinstance(value, float):
        return ANY
    return (len(value), len(value)) if isinstance(value, str) else (value, value)


def _constants(proc: Proc) -> Iterator[Plain]:
    waiting = [expr for stmt in walk(proc.body) for expr in stmt.exprs]
    for expr in waiting:
        if isinstance(expr, Const):
            yield expr.value
        elif isinstance(expr, Op):
            waiting += expr.args
            yield from expr.about.initial.values() if expr.name == "item" else ()


class Ranges:
    def __init__(self, procs: Sequence[Proc]) -> None:
        self._written = globals_written(procs)
        self._spans: dict[Var, Span] = {}
        self._given: dict[Var, dict[Proc | None, Span]] = defaultdict(dict)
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
                span = min(low for low, _ in values), max(high for _, high in values)
                self._spans[var] = self._given[var][None] = span
        self._iterate(procs, set(procs), self._widened)
        dirty: set[Proc] = set()
        for var in self._given:
            if self._spans[var] != (span := self._joined(var)):
                self._spans[var] = span
                dirty |= self._readers[var]
        self._iterate(procs, dirty, self._narrowed)
        self._settled = True

    def _joined(self, var: Var) -> Span:
        given = self._given[var].values()
        return min(low for low, _ in given), max(high for _, high in given)

    def _iterate(
        self, procs: Sequence[Proc], dirty: set[Proc], step: Callable[[Var, Span, Span, int], Span]
    ) -> None:
        changes: Counter[Var] = Counter()
        while dirty:
            for proc in procs:
                if proc in dirty:
                    dirty.remove(proc)
                    for var, span in self._stores_of(proc).items():
                        if self._given[var].get(proc) == span:
                            continue
                        self._given[var][proc] = span
                        old, new = self._spans.get(var), self._joined(var)
                        if old is not None and old != new:
                            new = step(var, old, new, changes[var])
                        if old != new:
                            changes[var] += 1
                            self._spans[var] = new
                            dirty |= self._readers[var]

    def _widened(self, var: Var, old: Span, new: Span, changes: int) -> Span:
        low, high = spans.join(old, new)
        if changes > _PATIENCE or var in self._counting:
            if low < old[0]:
                low = 0 if low >= 0 else -1 if low == -1 else -ENDLESS
            if high > old[1]:
                high = ENDLESS
        return self._stored(var, (low, high))

    @staticmethod
    def _narrowed(_: Var, old: Span, new: Span, changes: int) -> Span:
        return spans.clamp(new, old) if changes < _PATIENCE else old

    @staticmethod
    def _stored(var: Var, span: Span) -> Span:
        if var.kind == STRING:
            return spans.clamp(span, (0, var.capacity or spans.LIMITS[STRING][1]))
        if var.limits or var.is_bool:
            return spans.clamp(span, var.limits or spans.TRUTH)
        return ANY if var.kind == FLOAT else spans.opened(span, var.kind)

    def _stores_of(self, proc: Proc) -> dict[Var, Span]:
        found: dict[Var, Span] = {}

        def note(stmt: Stmt, facts: Facts, _: list[Block]) -> Sequence[Stmt]:
            for var, value in stores(proc, stmt):
                try:
                    span = self._stored(var, self.span(value, facts))
                except _Unassigned:
                    continue
                found[var] = spans.join(found.get(var, span), span)
                if var in value.reads:
                    self._counting.add(var)
            return ()

        self.flow(proc.body, {}, note)
        return found

    def of(self, var: Var) -> Span:
        if var in self._spans:
            return self._spans[var]
        if self._settled:
            return self._stored(var, spans.unknown(var.kind))
        raise _Unassigned

    def span(self, expr: Expr, facts: Facts) -> Span:
        if isinstance(expr, Var):
            return facts.get(expr) or self.of(expr)
        if isinstance(expr, Const):
            return _of_constant(expr.value)
        assert isinstance(expr, Op)
        if expr.name in ("item", "call", "native"):
            return self.combined(expr, [])
        if expr.name in ("and_then", "or_else"):
            return spans.TRUTH
        return spans.of_operation(expr, [self.span(arg, facts) for arg in expr.args])

    def combined(self, expr: Op, of_args: list[Span]) -> Span:
        if expr.name == "item":
            return self.of(expr.about)
        if expr.name == "call":
            return self.of(expr.about.result) if expr.about.result else ANY
        if expr.name == "native":
            return expr.about.span or spans.unknown(expr.kind)
        return spans.of_operation(expr, of_args)

    def given(self, test: Expr, holds: bool, facts: Facts) -> Facts:
        """The facts where a test has come out so."""
        if isinstance(test, Var):
            return facts | {test: (int(holds), int(holds))} if test.is_bool else dict(facts)
        if not isinstance(test, Op):
            return dict(facts)
        if test.name == "not":
            return self.given(test.args[0], not holds, facts)
        if test.name == ("and_then" if holds else "or_else"):
            return self.given(test.args[1], holds, self.given(test.args[0], holds, facts))
        facts = dict(facts)
        if test.name in COMPARISONS:
            name = test.name if holds else OPPOSITES[test.name]
            left, right = test.args
            if left.kind != FLOAT and right.kind != FLOAT:
                with suppress(_Unassigned):
                    self._learn(left, name, right, facts)
                    self._learn(right, MIRRORS[name], left, facts)
        return facts

    def _learn(self, var: Expr, name: str, other: Expr, facts: Facts) -> None:
        if var.kind == STRING and not (name == "eq" or (name == "ne" and other == Const(""))):
            return
        if isinstance(var, Op) and var.name == "len":
            var = var.args[0]
        if not isinstance(var, Var):
            return
        (low, high), (least, most) = self.span(var, facts), self.span(other, facts)
        if name == "ne" and least == most:
            low, high = low + (low == least), high - (high == least)
        if name in ("eq", "le", "lt") and most < ENDLESS:
            high = min(high, most - (name == "lt"))
        if name in ("eq", "ge", "gt") and least > -ENDLESS:
            low = max(low, least + (name == "gt"))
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
        span = None
        if isinstance(stmt, Assign) and isinstance(stmt.target, Var):
            with suppress(_Unassigned):
                span = self._stored(stmt.target, self.span(stmt.value, facts))
        self._forget(stmt, facts)
        if span and isinstance(stmt, Assign):
            facts[stmt.cell] = span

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
            facts.update({v: spans.join(span, last[v]) for v, span in first.items() if v in last})
        return result

    def size_strings(self, proc: Proc) -> None:
        for var in {cell for stmt in proc.body for cell in (*stmt.reads, *stmt.writes)}:
            if var.kind == STRING:
                var.capacity = self.of(var)[1]

    def reduce(self, proc: Proc) -> None:
        """Replace what the spans decide by constants."""

        def visit(stmt: Stmt, facts: Facts, blocks: list[Block]) -> Sequence[Stmt]:
            stmt = with_inputs(stmt, lambda expr: self._reduced(expr, facts)[0])
            return [stmt.rebuilt(blocks=blocks) if blocks else stmt]

        proc.body = self.flow(proc.body, {}, visit)

    def _reduced(self, expr: Expr, facts: Facts) -> tuple[Expr, Span]:
        if not isinstance(expr, Op):
            span = self.span(expr, facts)
        else:
            pairs = [self._reduced(expr.args[0], facts)] if expr.args else []
            if expr.name in ("and_then", "or_else"):
                facts = self.given(expr.args[0], expr.name == "and_then", facts)
            pairs += [self._reduced(arg, facts) for arg in expr.args[1:]]
            of_args = [span for _, span in pairs]
            span = self.combined(expr, of_args)
            if any(new is not old for (new, _), old in zip(pairs, expr.args, strict=True)):
                expr = expr.with_args(new for new, _ in pairs)
            expr = folded(_decided(expr, of_args))
        if span[0] == span[1] and expr.kind <= LONG and not expr.calls:
            return expr if isinstance(expr, Const) else Const(span[0], expr.kind), span
        return expr, span


def _decided(expr: Op, of_args: list[Span]) -> Expr:
    """The argument that an operation is sure to give."""
    chosen = None
    if expr.name in ("min", "max"):
        (low, high), (least, most) = of_args
        if high <= least or most <= low:
            chosen = expr.args[(high <= least) != (expr.name == "min")]
    elif expr.name in ("abs", "wrap") and of_args[0][0] >= 0:
        chosen = expr.args[0]
    elif expr.name in ("mod", "within"):
        chosen = expr.args[0] if spans.inside(of_args[0], (0, of_args[1][0] - 1)) else None
    elif expr.name == "index" and of_args[0][0] >= 0:
        return _decided(Op("within", *expr.args), of_args)
    if chosen is None:
        return expr
    return op("long", chosen) if chosen.kind < expr.kind == LONG else chosen
