"""Builds OPL for one statement: its logic, the types of its arguments, the length of its line."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from opl_export.exporter.backend.machine import as_test, is_mask, negated
from opl_export.exporter.ir.nodes import (
    COMPARISONS,
    INT_RANGE,
    LOGIC,
    ONE,
    ZERO,
    Assign,
    Block,
    Const,
    Expr,
    If,
    Leave,
    Loop,
    Native,
    Op,
    Return,
    Stmt,
    Var,
    is_op,
    split_off_constant,
)
from opl_export.exporter.optimise import intervals as spans
from opl_export.exporter.optimise.intervals import LIMITS, Span, inside
from opl_export.exporter.optimise.ranges import Facts, Ranges
from opl_export.language.keywords import INT, LONG, STRING, Type
from opl_export.problems import Place

_SIGNS = {"eq": "=", "ne": "<>", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_WIDEST = 190
_REPEATABLE = 14


@dataclass(frozen=True)
class Code:
    expr: Expr
    span: Span
    """Of the values that it can have on the device."""
    safe: bool = True
    """Whether working it out can never be an error."""

    @property
    def kind(self) -> Type:
        return self.expr.kind


Rules = Mapping[str, Callable[..., Code]]


def constant(value: int, kind: Type = INT) -> Code:
    return Code(Const(value, kind), (value, value))


class Selector:
    """Works on one statement. What must be done first goes into `before`."""

    def __init__(self, rules: Rules, ranges: Ranges, facts: Facts, place: Place) -> None:
        self.rules, self.ranges, self.facts, self.place = rules, ranges, facts, place
        self.before: list[Stmt] = []

    def statement(self, stmt: Stmt, blocks: list[Block]) -> list[Stmt]:
        if isinstance(stmt, If | Loop):
            test = self.test(stmt.value).expr
            if isinstance(stmt, If) or not self.before:
                return [*self.before, stmt.rebuilt([test], blocks)]
            leaving = If(
                self.place, negated(test), blocks=[[Leave(self.place, about=stmt.about)], []]
            )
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
        var.capacity = max(code.span[1], 1) if var.kind == STRING else 0
        self.before.append(Assign(self.place, var, unrounded(code.expr)))
        return Code(var, spans.clamp(code.span, LIMITS[var.kind]), code.safe)

    def repeatable(self, code: Code) -> Code:
        return self.stored(code) if code.expr.width > _REPEATABLE else code

    def _fitting(self, codes: list[Code], keep: int = 0) -> list[Code]:
        """Operands that fit on one line together."""
        while sum(code.expr.width + 1 for code in codes) > _WIDEST:
            widest = max(range(keep, len(codes)), key=lambda at: codes[at].expr.width)
            if codes[widest].expr.width <= Var.width or codes[widest].expr.calls:
                break
            codes[widest] = self.stored(codes[widest])
        return codes

    def make(
        self,
        name: str,
        kind: Type,
        span: Span,
        *args: Code,
        safe: bool = True,
        about: object = None,
    ) -> Code:
        fitted = self._fitting(list(args))
        expr = Op(name, *(arg.expr for arg in fitted), about=about, kind=kind)
        is_safe = safe and all(arg.safe for arg in args)
        return Code(expr, spans.clamp(span, LIMITS[kind]), is_safe)

    def sum(self, sign: str, a: Code, b: Code) -> Code:
        """`+` or `-` of numbers."""
        if isinstance(b.expr, Const) and isinstance(a.expr, Const) and a.kind == b.kind == INT:
            return constant(a.expr.value + b.expr.value * (1 if sign == "+" else -1))
        if b.expr == ZERO and b.kind <= a.kind:
            return a
        parts = split_off_constant(a.expr, "+")
        if parts and sign == "+" and isinstance(b.expr, Const) and b.kind <= LONG:
            rest, first = parts
            if (total := first.value + b.expr.value) in INT_RANGE:
                span = a.span[0] - first.value, a.span[1] - first.value
                return self.sum(
                    "+", Code(rest, span, a.safe), constant(total, max(first.kind, b.kind))
                )
        if isinstance(b.expr, Op) and b.expr.name == "minus" and b.span[0] > LIMITS[b.kind][0]:
            inner = Code(b.expr.args[0], (-b.span[1], -b.span[0]), b.safe)
            return self.sum("-" if sign == "+" else "+", a, inner)
        low, high = b.span if sign == "+" else (-b.span[1], -b.span[0])
        return self.make(sign, max(a.kind, b.kind), (a.span[0] + low, a.span[1] + high), a, b)

    def wide(self, code: Code) -> Code:
        if code.kind != INT:
            return code
        if isinstance(code.expr, Const):
            return constant(code.expr.value, LONG)
        return self.sum("+", code, constant(0, LONG))

    def exact(self, code: Code, kind: Type) -> Code:
        if code.kind == kind:
            return code
        return self.wide(code) if (code.kind, kind) == (INT, LONG) else self.stored(code, kind)

    def helper(self, name: str, span: Span, *args: tuple[Code, Type]) -> Code:
        """A call of one of the support procedures."""
        kind = {"%": INT, "&": LONG, "$": STRING}[name[-1]]
        template = f"{name}:({','.join('{}' for _ in args)})"
        native = Native(template, tuple(kind for _, kind in args), kind, pure=True)
        codes = [self.exact(*arg) for arg in args]
        return self.make("native", kind, span, *codes, safe=False, about=native)

    def value(self, expr: Expr) -> Code:
        if isinstance(expr, Op):
            if expr.name in LOGIC:
                return self._bit(self.test(expr))
            args = [self.value(arg) for arg in expr.args[: 1 if expr.name in _INDICES else None]]
            if expr.name in _INDICES:
                return self._index(expr, args[0])
            span = self.ranges.combined(expr, [arg.span for arg in args])
            return self.rules[expr.name](self, expr, span, *args)
        span = spans.clamp(self.ranges.span(expr, self.facts), LIMITS[expr.kind])
        if not isinstance(expr, Const):
            return Code(expr, span)
        if expr.kind == STRING and expr.width > _WIDEST:
            half = len(expr.value) // 2
            halves = (self.value(Const(part)) for part in (expr.value[:half], expr.value[half:]))
            return self.make("+", STRING, span, *halves)
        return Code(Const(expr.value), span)

    def _index(self, expr: Op, index: Code) -> Code:
        length = self.ranges.span(expr.args[1], self.facts)
        span = spans.of_operation(expr, [index.span, length])
        safe = index.safe and inside(index.span, (0, length[0] - 1))
        if (
            expr.name == "index"
            and index.span[0] < 0
            and length[0] == length[1] > 0
            and length[0].bit_count() == 1
        ):
            index = self.make("AND", index.kind, span, index, constant(length[0] - 1))
        elif expr.name != "within" and index.span[0] < 0:
            index, count = self.repeatable(index), self.value(expr.args[1])
            if index.span[1] >= 0:
                below = self.make("<", INT, (-1, 0), index, constant(0))
                count = self.make("AND", count.kind, (0, count.span[1]), count, below)
            index = self.sum("+", index, count)
        return Code(index.expr, span, safe)

    def _bit(self, test: Code) -> Code:
        if inside(test.span, spans.TRUTH):
            return test
        return self.make("minus", INT, spans.TRUTH, self._mask(test))

    def _mask(self, test: Code) -> Code:
        return test if is_mask(test.expr) else self.make("<>", INT, (-1, 0), test, constant(0))

    def test(self, expr: Expr) -> Code:
        """Any number but 0 for true."""
        if not isinstance(expr, Op) or expr.name not in LOGIC:
            return self.value(expr)
        if expr.name == "not":
            inner = self.test(expr.args[0])
            return Code(negated(inner.expr), (-1, 0), inner.safe)
        if expr.name not in COMPARISONS:
            return self._lazy(expr)
        left, right = (self.value(arg) for arg in expr.args)
        if expr.name == "ne" and right.expr == ZERO and left.kind <= LONG:
            return left
        sides = [
            c.expr.args[0]
            for c in (left, right)
            if isinstance(c.expr, Op) and c.expr.name == "minus"
        ]
        if expr.name in ("eq", "ne") and len(sides) == 2:
            left, right = replace(left, expr=sides[0]), replace(right, expr=sides[1])
        left, right = (replace(c, expr=unrounded(c.expr)) for c in (left, right))
        return self.make(_SIGNS[expr.name], INT, (-1, 0), left, right)

    def _lazy(self, expr: Op) -> Code:
        is_and = expr.name == "and_then"
        left = self.test(expr.args[0])
        # What the left side proves does not hold if both sides are always worked out.
        eager = Selector(self.rules, self.ranges, self.facts, self.place)
        right = eager.test(expr.args[1])
        if right.safe and not eager.before:
            return self._and(left, right) if is_and else self._or(left, right)
        lazy = Selector(
            self.rules, self.ranges, self.ranges.given(expr.args[0], is_and, self.facts), self.place
        )
        right = lazy.test(expr.args[1])
        right = right if right.kind == INT else lazy._mask(right)
        result = Var("", INT)
        further: Block = [*lazy.before, Assign(self.place, result, right.expr)]
        decided: Block = [Assign(self.place, result, ZERO if is_and else ONE)]
        blocks = [further, decided] if is_and else [decided, further]
        self.before.append(If(self.place, as_test(left.expr), blocks=blocks))
        return Code(result, spans.join(right.span, (0, 0) if is_and else (0, 1)))

    def _and(self, left: Code, right: Code) -> Code:
        are_bits = inside(left.span, spans.TRUTH) and inside(right.span, spans.TRUTH)
        if not (are_bits or is_mask(left.expr) or is_mask(right.expr)):
            if inside(right.span, spans.TRUTH):
                left = self._mask(left)
            else:
                right = self._mask(right)
        span = right.span if is_mask(left.expr) else left.span
        return self.make("AND", max(left.kind, right.kind), spans.join(span, (0, 0)), left, right)

    def _or(self, left: Code, right: Code) -> Code:
        kind = max(left.kind, right.kind)
        are_bits = inside(left.span, spans.TRUTH) and inside(right.span, spans.TRUTH)
        return self.make("OR", kind, spans.TRUTH if are_bits else LIMITS[kind], left, right)


def unrounded(expr: Expr) -> Expr:
    """MIN and MAX give floats, which need no INT where OPL converts by itself."""
    if isinstance(expr, Op) and expr.name == "INT" and is_op(expr.args[0], "MIN", "MAX"):
        return expr.args[0]
    return expr


_INDICES = ("index", "within", "wrap")
