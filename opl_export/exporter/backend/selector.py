"""Builds OPL for one statement: its logic, the types of its arguments, the length of its line.

`select` has a rule for each operation, and this is what those rules build with. `a and b` becomes
OPL's AND only if working out `b` can do no harm; otherwise an IF is put before the statement.
"""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from opl_export.exporter.ir import intervals
from opl_export.exporter.ir import operations as ops
from opl_export.exporter.ir.intervals import INT_RANGE, LIMITS, Interval, inside
from opl_export.exporter.ir.keywords import KeywordCall, Reference, is_keyword
from opl_export.exporter.ir.machine import OplOp, as_test, is_mask, negated
from opl_export.exporter.ir.nodes import (
    ONE,
    ZERO,
    Apply,
    Assign,
    Block,
    Const,
    Expr,
    If,
    Item,
    Leave,
    Loop,
    Native,
    NativeCall,
    Op,
    Return,
    Stmt,
    Var,
    is_op,
    split_off_constant,
)
from opl_export.exporter.ir.operations import Comparison, Operator
from opl_export.exporter.optimise.ranges import Facts, Ranges
from opl_export.language.keywords import FUNCTIONS, INT, LONG, STRING, Type
from opl_export.problems import Place

_WIDEST = 190
_REPEATABLE = 14


@dataclass(frozen=True)
class Code:
    expr: Expr
    interval: Interval
    """Of the values that it can have on the device."""
    safe: bool = True
    """Whether working it out can never be an error."""

    @property
    def kind(self) -> Type:
        return self.expr.kind


Rule = Callable[..., Code]
"""Takes a selector, an expression, its interval, and the code for each of its arguments."""


def constant(value: int, kind: Type = INT) -> Code:
    return Code(Const(value, kind), (value, value))


@dataclass
class Selector:
    """Works on one statement. What must be done first goes into `before`."""

    rule: Rule
    ranges: Ranges
    facts: Facts
    place: Place
    unsure: Container[Var]
    """The locals that are not assigned on every way to where they are read."""
    is_eager: bool = False
    """Whether this is worked out even where Python would skip it."""
    before: list[Stmt] = field(default_factory=list)

    def statement(self, stmt: Stmt, blocks: list[Block]) -> list[Stmt]:
        if isinstance(stmt, If | Loop):
            test = self.test(stmt.value).expr
            if isinstance(stmt, If) or not self.before:
                return [*self.before, stmt.rebuilt([test], blocks)]
            leaving = If(self.place, negated(test), [Leave(self.place, stmt.label)])
            return [stmt.rebuilt([ONE], [[*self.before, leaving, *blocks[0]]])]
        codes = self._fitting(
            [self.value(expr) for expr in stmt.exprs], keep=int(isinstance(stmt, Assign))
        )
        exprs = [code.expr for code in codes]
        if isinstance(stmt, Assign | Return) and exprs:
            exprs[-1] = unrounded(exprs[-1])
        return [*self.before, stmt.rebuilt(exprs, blocks)]

    def stored(self, code: Code, kind: Type | None = None) -> Code:
        """In a variable."""
        var = Var("", code.kind if kind is None else kind)
        var.capacity = max(code.interval[1], 1) if var.kind == STRING else 0
        self.before.append(Assign(self.place, var, unrounded(code.expr)))
        return Code(var, intervals.clamp(code.interval, LIMITS[var.kind]), code.safe)

    def repeatable(self, code: Code) -> Code:
        return self.stored(code) if code.expr.width > _REPEATABLE else code

    def _fitting(self, codes: list[Code], keep: int = 0) -> list[Code]:
        """Operands that fit on one line together."""
        while sum(code.expr.width + 1 for code in codes) > _WIDEST:
            widest = max(range(keep, len(codes)), key=lambda at: codes[at].expr.width)
            expr = codes[widest].expr
            if expr.width <= Var.width or expr.calls or isinstance(expr, Reference):
                break
            codes[widest] = self.stored(codes[widest])
        return codes

    def applied(
        self, build: Callable[..., Expr], interval: Interval, args: Sequence[Code], safe: bool
    ) -> Code:
        expr = build(*(arg.expr for arg in self._fitting(list(args))))
        is_safe = safe and all(arg.safe for arg in args)
        return Code(expr, intervals.clamp(interval, LIMITS[expr.kind]), is_safe)

    def make(
        self, operator: Operator, kind: Type, interval: Interval, *args: Code, safe: bool = True
    ) -> Code:
        return self.applied(partial(OplOp, operator, kind), interval, args, safe)

    def function(self, name: str, interval: Interval, *args: Code, safe: bool = True) -> Code:
        return self.applied(partial(KeywordCall, FUNCTIONS[name]), interval, args, safe)

    def sum(self, sign: Operator, a: Code, b: Code) -> Code:
        """`+` or `-` of numbers."""
        if isinstance(b.expr, Const) and isinstance(a.expr, Const) and a.kind == b.kind == INT:
            return constant(a.expr.value + b.expr.value * (1 if sign is Operator.PLUS else -1))
        if b.expr == ZERO and b.kind <= a.kind:
            return a
        parts = split_off_constant(a.expr, Operator.PLUS)
        if parts and sign is Operator.PLUS and isinstance(b.expr, Const) and b.kind <= LONG:
            rest, first = parts
            if (total := first.value + b.expr.value) in INT_RANGE:
                interval = a.interval[0] - first.value, a.interval[1] - first.value
                return self.sum(
                    Operator.PLUS,
                    Code(rest, interval, a.safe),
                    constant(total, max(first.kind, b.kind)),
                )
        if is_op(b.expr, Operator.NEGATE) and b.interval[0] > LIMITS[b.kind][0]:
            inner = Code(b.expr.args[0], (-b.interval[1], -b.interval[0]), b.safe)
            return self.sum(Operator.MINUS if sign is Operator.PLUS else Operator.PLUS, a, inner)
        low, high = b.interval if sign is Operator.PLUS else (-b.interval[1], -b.interval[0])
        return self.make(
            sign, max(a.kind, b.kind), (a.interval[0] + low, a.interval[1] + high), a, b
        )

    def wide(self, code: Code) -> Code:
        if code.kind != INT:
            return code
        if isinstance(code.expr, Const):
            return constant(code.expr.value, LONG)
        return self.sum(Operator.PLUS, code, constant(0, LONG))

    def exact(self, code: Code, kind: Type) -> Code:
        if code.kind == kind:
            return code
        return self.wide(code) if (code.kind, kind) == (INT, LONG) else self.stored(code, kind)

    def helper(self, name: str, interval: Interval, *args: tuple[Code, Type]) -> Code:
        """A call of one of the support procedures."""
        kind = {"%": INT, "&": LONG, "$": STRING}[name[-1]]
        template = f"{name}:({','.join('{}' for _ in args)})"
        native = Native(template, tuple(kind for _, kind in args), kind, pure=True)
        codes = [self.exact(*arg) for arg in args]
        return self.applied(partial(NativeCall, native), interval, codes, safe=False)

    def value(self, expr: Expr) -> Code:
        if isinstance(expr, Op) and expr.operation.is_test:
            return self._bit(self.test(expr))
        if isinstance(expr, Op) and expr.operation.is_subscript:
            return self._index(expr, self.value(expr.args[0]))
        if isinstance(expr, Apply):
            args = [self.value(arg) for arg in expr.args]
            interval = self.ranges.combined(expr, [arg.interval for arg in args])
            return self.rule(self, expr, self._or_blank(expr, interval), *args)
        interval = intervals.clamp(self.ranges.interval(expr, self.facts), LIMITS[expr.kind])
        if not isinstance(expr, Const):
            return Code(expr, self._or_blank(expr, interval))
        if expr.kind == STRING and expr.width > _WIDEST:
            half = len(expr.value) // 2
            halves = (self.value(Const(part)) for part in (expr.value[:half], expr.value[half:]))
            return self.make(Operator.PLUS, STRING, interval, *halves)
        return Code(Const(expr.value), interval)

    def _or_blank(self, expr: Expr, interval: Interval) -> Interval:
        """Intervals cover what is stored. In `box and TABLE[box.n]`, nothing may have been yet."""
        var = expr.array if isinstance(expr, Item) else expr
        if not (self.is_eager and isinstance(var, Var)) or var in self.facts:
            return interval
        is_unsure = var in self.unsure if var.local else len(var.initial) < max(var.size, 1)
        return intervals.join(interval, (0, 0)) if is_unsure else interval

    def _index(self, expr: Op, index: Code) -> Code:
        length = self.ranges.interval(expr.args[1], self.facts)
        interval = expr.interval([index.interval, length])
        safe = index.safe and inside(index.interval, (0, length[0] - 1))
        if (
            expr.operation is ops.INDEX
            and index.interval[0] < 0
            and length[0] == length[1] > 0
            and length[0].bit_count() == 1
        ):
            index = self.make(Operator.AND, index.kind, interval, index, constant(length[0] - 1))
        elif expr.operation is not ops.WITHIN and index.interval[0] < 0:
            index, count = self.repeatable(index), self.value(expr.args[1])
            if index.interval[1] >= 0:
                below = self.make(Operator.LESS, INT, (-1, 0), index, constant(0))
                count = self.make(Operator.AND, count.kind, (0, count.interval[1]), count, below)
            index = self.sum(Operator.PLUS, index, count)
        return Code(index.expr, interval, safe)

    def _bit(self, test: Code) -> Code:
        if inside(test.interval, intervals.TRUTH):
            return test
        return self.make(Operator.NEGATE, INT, intervals.TRUTH, self._mask(test))

    def _mask(self, test: Code) -> Code:
        return (
            test
            if is_mask(test.expr)
            else self.make(Operator.UNEQUAL, INT, (-1, 0), test, constant(0))
        )

    def test(self, expr: Expr) -> Code:
        """Any number but 0 for true."""
        if not isinstance(expr, Op) or not expr.operation.is_test:
            return self.value(expr)
        if expr.operation is ops.NOT:
            inner = self.test(expr.args[0])
            return Code(negated(inner.expr), (-1, 0), inner.safe)
        if not isinstance(expr.operation, Comparison):
            return self._lazy(expr)
        left, right = (self.value(arg) for arg in expr.args)
        if expr.operation is ops.NE and right.expr == ZERO and left.kind <= LONG:
            return left
        sides = [c.expr.args[0] for c in (left, right) if is_op(c.expr, Operator.NEGATE)]
        if expr.operation in (ops.EQ, ops.NE) and len(sides) == 2:
            left, right = replace(left, expr=sides[0]), replace(right, expr=sides[1])
        left, right = (replace(c, expr=unrounded(c.expr)) for c in (left, right))
        return self.make(expr.operation.operator, INT, (-1, 0), left, right)

    def _lazy(self, expr: Op) -> Code:
        is_and = expr.operation is ops.AND_THEN
        left = self.test(expr.args[0])
        # What the left side proves does not hold if both sides are always worked out.
        eager = replace(self, is_eager=True, before=[])
        right = eager.test(expr.args[1])
        if right.safe and not eager.before:
            return self._and(left, right) if is_and else self._or(left, right)
        lazy = replace(self, facts=self.ranges.given(expr.args[0], is_and, self.facts), before=[])
        right = lazy.test(expr.args[1])
        right = right if right.kind == INT else lazy._mask(right)
        result = Var("", INT)
        further: Block = [*lazy.before, Assign(self.place, result, right.expr)]
        decided: Block = [Assign(self.place, result, ZERO if is_and else ONE)]
        blocks = [further, decided] if is_and else [decided, further]
        self.before.append(If(self.place, as_test(left.expr), *blocks))
        return Code(result, intervals.join(right.interval, (0, 0) if is_and else (0, 1)))

    def _and(self, left: Code, right: Code) -> Code:
        are_bits = inside(left.interval, intervals.TRUTH) and inside(
            right.interval, intervals.TRUTH
        )
        if not (are_bits or is_mask(left.expr) or is_mask(right.expr)):
            if inside(right.interval, intervals.TRUTH):
                left = self._mask(left)
            else:
                right = self._mask(right)
        interval = right.interval if is_mask(left.expr) else left.interval
        return self.make(
            Operator.AND, max(left.kind, right.kind), intervals.join(interval, (0, 0)), left, right
        )

    def _or(self, left: Code, right: Code) -> Code:
        kind = max(left.kind, right.kind)
        are_bits = inside(left.interval, intervals.TRUTH) and inside(
            right.interval, intervals.TRUTH
        )
        return self.make(
            Operator.OR, kind, intervals.TRUTH if are_bits else LIMITS[kind], left, right
        )


def unrounded(expr: Expr) -> Expr:
    """MIN and MAX give floats, which need no INT where OPL converts by itself."""
    if is_keyword(expr, "INT") and is_keyword(expr.args[0], "MIN", "MAX"):
        return expr if any(arg.kind > LONG for arg in expr.args[0].args) else expr.args[0]
    return expr
