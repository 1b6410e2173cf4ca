"""Chooses OPL's operations for Python's, as cheaply as the intervals of their operands allow.

OPL divides towards zero, works out both sides of AND, and wants exact types
for a procedure's arguments. MAME gets a 16-bit product wrong unless it is from 0 to 32767.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from opl_export.exporter.backend.selector import Code, Rule, Selector, constant, unrounded
from opl_export.exporter.ir import intervals
from opl_export.exporter.ir import operations as ops
from opl_export.exporter.ir.intervals import ANY, LIMITS, LONGEST_STRING, Interval, inside
from opl_export.exporter.ir.keywords import KeywordCall, Reference, is_keyword
from opl_export.exporter.ir.nodes import (
    ZERO,
    Apply,
    Assign,
    Block,
    Call,
    Const,
    If,
    Item,
    NativeCall,
    Op,
    Proc,
    Stmt,
    Var,
    falls_through,
)
from opl_export.exporter.ir.operations import Operation, Operator
from opl_export.exporter.optimise.ranges import Facts, Ranges
from opl_export.language.keywords import FLOAT, INT, LONG, STRING, Type


def select(proc: Proc, ranges: Ranges) -> None:
    unsure = _read_unassigned(proc.body, set(proc.parameters))

    def visit(stmt: Stmt, facts: Facts, blocks: list[Block]) -> Sequence[Stmt]:
        return Selector(_select, ranges, facts, stmt.place, unsure).statement(stmt, blocks)

    proc.body = ranges.flow(proc.body, {}, visit)


def _read_unassigned(block: Block, assigned: set[Var]) -> set[Var]:
    """The variables that may be read before they are assigned. `assigned` grows as it goes."""
    found: set[Var] = set()
    for stmt in block:
        found.update(var for var in stmt.head_reads if var not in assigned)
        ways = [(inner, set(assigned)) for inner in stmt.blocks]
        found.update(*(_read_unassigned(*way) for way in ways))
        ends = [after for inner, after in ways if falls_through(inner)]
        if isinstance(stmt, If) and ends:
            assigned |= ends[0] & ends[-1]
        elif isinstance(stmt, Assign) and isinstance(stmt.target, Var):
            assigned.add(stmt.target)
    return found


def _widen_one(s: Selector, a: Code, b: Code) -> tuple[Code, Code]:
    if a.kind != INT or b.kind != INT:
        return a, b
    return (a, s.wide(b)) if isinstance(b.expr, Const) else (s.wide(a), b)


def _may_be_least(s: Selector, code: Code, kind: Type) -> bool:
    """The ROM subtracts by negating, which fails silently on -32768. `NOT(NOT a+b)` does not."""
    return s.ranges.names_least and code.interval[0] == LIMITS[kind][0]


def _add(s: Selector, op: Op, interval: Interval, a: Code, b: Code) -> Code:
    if op.kind == STRING:
        return s.make(
            Operator.PLUS,
            STRING,
            interval,
            a,
            b,
            safe=a.interval[1] + b.interval[1] <= LONGEST_STRING,
        )
    if op.kind == LONG and not inside(interval, LIMITS[INT]):
        a, b = _widen_one(s, a, b)
    kind = max(a.kind, b.kind)
    safe = kind != FLOAT and inside(interval, LIMITS[kind])
    if op.operation is ops.SUB and kind != FLOAT and _may_be_least(s, b, kind):
        inverse = s.sum(Operator.PLUS, s.make(Operator.NOT, a.kind, ANY, a), b)
        code = s.make(Operator.NOT, kind, interval, inverse)
    else:
        code = s.sum(Operator.PLUS if op.operation is ops.ADD else Operator.MINUS, a, b)
    return Code(code.expr, intervals.clamp(interval, LIMITS[code.kind]), code.safe and safe)


def _mul(s: Selector, op: Op, interval: Interval, a: Code, b: Code) -> Code:
    if not inside(interval, (0, LIMITS[INT][1])):
        if b.expr == Const(2) and a.expr.width < 8 and not isinstance(a.expr, Apply):
            return _add(s, Op(ops.ADD, ZERO, kind=op.kind), interval, a, a)
        if a.kind == b.kind == INT and not isinstance(b.expr, Const):
            a = (
                a
                if isinstance(a.expr, Const)
                else s.make(Operator.TIMES, LONG, a.interval, constant(1, LONG), a)
            )
        a, b = _widen_one(s, a, b)
    kind = max(a.kind, b.kind)
    return s.make(
        Operator.TIMES, kind, interval, a, b, safe=kind != FLOAT and inside(interval, LIMITS[kind])
    )


def _is_power_of_two(code: Code) -> bool:
    return isinstance(code.expr, Const) and code.expr.value > 0 and code.expr.value.bit_count() == 1


def _by_helper(s: Selector, op: Op, name: str, interval: Interval, a: Code, b: Code) -> Code:
    fits = inside(interval, LIMITS[INT]) or op.kind == INT
    kind = INT if a.kind == b.kind == INT and fits else LONG
    return s.helper(name + "%&"[kind], interval, (a, kind), (b, kind))


def _is_quick(s: Selector, a: Code, b: Code) -> bool:
    """Whether to write a division out: a script's longs seldom have a known sign."""
    return (
        a.kind == LONG
        and not _may_be_least(s, a, LONG)
        and isinstance(b.expr, Const)
        and b.interval[0] > 0
    )


def _if_negative(s: Selector, test: Code, value: Code) -> Code:
    below = s.make(Operator.LESS, INT, (-1, 0), test, constant(0))
    return s.make(Operator.AND, value.kind, (0, value.interval[1]), value, below)


def _truncated_rest(s: Selector, a: Code, b: Code) -> Code:
    """It has the sign of `a`."""
    kind = max(a.kind, b.kind)
    quotient = s.make(Operator.OVER, kind, a.interval, a, b, safe=b.interval[0] > 0)
    whole = s.make(Operator.TIMES, kind, a.interval, quotient, b)
    return s.make(Operator.MINUS, kind, (-b.interval[1], b.interval[1]), a, whole)


def _floordiv(s: Selector, op: Op, interval: Interval, a: Code, b: Code) -> Code:
    kind = max(a.kind, b.kind)
    if a.interval[0] < 0 and _is_power_of_two(b):
        a = s.make(Operator.AND, kind, a.interval, a, constant(-b.interval[0]))
    elif a.interval[0] < 0 and _is_quick(s, a, b):
        a = s.repeatable(a)  # `(a+1)/b-1` for one below 0
        step = s.make(Operator.LESS, INT, (-1, 0), a, constant(0))
        quotient = s.make(Operator.OVER, LONG, a.interval, s.sum(Operator.MINUS, a, step), b)
        return s.make(Operator.PLUS, LONG, interval, quotient, step)
    elif a.interval[0] < 0 or b.interval[0] < 0:
        return _by_helper(s, op, "div", interval, a, b)
    return s.make(Operator.OVER, kind, interval, a, b, safe=b.interval[0] > 0)


def _mod(s: Selector, op: Op, interval: Interval, a: Code, b: Code) -> Code:
    kind = max(a.kind, b.kind)
    if _is_power_of_two(b):
        mask = constant(b.interval[0] - 1)
        return s.make(Operator.AND, max(a.kind, mask.kind), interval, a, mask)
    if a.interval[0] < 0 and _is_quick(s, a, b):
        rest = s.stored(_truncated_rest(s, s.repeatable(a), b))
        return s.make(Operator.PLUS, LONG, interval, rest, _if_negative(s, rest, b))
    if b.interval[0] < 0 or a.interval[0] < -max(b.interval[0], 1):
        return _by_helper(s, op, "mod", interval, a, b)
    if a.interval[0] < 0 and a.interval[1] + b.interval[1] > LIMITS[kind][1]:
        return _by_helper(s, op, "mod", interval, a, b)
    b = s.repeatable(b)
    a = s.repeatable(s.sum(Operator.PLUS, a, b) if a.interval[0] < 0 else a)
    rest = _truncated_rest(s, a, b)
    return replace(rest, interval=intervals.clamp(interval, LIMITS[rest.kind]))


def _power(s: Selector, op: Op, interval: Interval, a: Code, b: Code) -> Code:
    if op.kind == FLOAT:
        return s.make(Operator.POWER, FLOAT, ANY, a, b, safe=False)
    if b.expr == Const(2):
        a = s.repeatable(a)
        return _mul(s, op, ANY if a.interval[0] < 0 else interval, a, a)
    if a.interval[0] > 0 and b.interval[0] >= 0 and interval[1] <= LIMITS[INT][1]:
        return s.make(Operator.POWER, max(a.kind, b.kind), interval, a, b)
    return s.helper("power&", interval, (a, LONG), (b, INT))


def _neg(s: Selector, op: Op, interval: Interval, a: Code) -> Code:
    if a.kind != FLOAT and _may_be_least(s, a, a.kind):
        return _add(s, Op(ops.SUB, ZERO, kind=op.kind), interval, constant(0), a)
    return s.make(Operator.NEGATE, a.kind, interval, a)


def _xor(s: Selector, op: Op, interval: Interval, a: Code, b: Code) -> Code:
    a, b, kind = s.repeatable(a), s.repeatable(b), max(a.kind, b.kind)
    not_both = s.make(Operator.NOT, kind, ANY, s.make(Operator.AND, kind, ANY, a, b))
    return s.make(Operator.AND, kind, interval, s.make(Operator.OR, kind, ANY, a, b), not_both)


def _extreme(s: Selector, op: Op, interval: Interval, *args: Code) -> Code:
    name, operands = op.operation.name.upper(), []
    for arg in args:
        inner = unrounded(arg.expr)
        nested = inner.args if is_keyword(inner, name) else (inner,)
        operands += [replace(arg, expr=expr) for expr in nested]
    if name == "MAX" and args[1].expr == ZERO and not isinstance(args[0].expr, Apply):
        return replace(_at_least_zero(s, args[0]), interval=interval)
    return s.function("INT", interval, s.function(name, ANY, *operands))


def _at_least_zero(s: Selector, a: Code) -> Code:
    above = s.make(Operator.GREATER, INT, (-1, 0), a, constant(0))
    return s.make(Operator.AND, a.kind, (0, max(a.interval[1], 0)), a, above)


def _converted(code: Code) -> Code:
    """As an argument of a keyword, which takes any type of number."""
    return replace(code, expr=unrounded(code.expr))


def _item(s: Selector, item: Item, interval: Interval, index: Code) -> Code:
    safe = inside(index.interval, (1, item.array.size))
    return s.applied(lambda at: Item(item.array, at), interval, [_converted(index)], safe)


def _call(s: Selector, call: Call, interval: Interval, *args: Code) -> Code:
    codes = [s.exact(arg, var.kind) for arg, var in zip(args, call.proc.parameters, strict=True)]
    return s.applied(partial(Call, call.proc), interval, codes, safe=False)


def _native(s: Selector, call: NativeCall, interval: Interval, *args: Code) -> Code:
    if call.native.is_procedure:
        codes = [s.exact(arg, kind) for arg, kind in zip(args, call.native.parameters, strict=True)]
    else:
        codes = [_converted(arg) for arg in args]
    return s.applied(partial(NativeCall, call.native), interval, codes, safe=not args)


def _keyword(s: Selector, call: KeywordCall | Reference, interval: Interval, *args: Code) -> Code:
    codes = [_converted(arg) for arg in args]
    for at, letter in enumerate(call.letters if isinstance(call, KeywordCall) else ""):
        # The upper half of memory is negative as an int, but OPL refuses that as a long.
        if letter == "a" and codes[at].kind == LONG and codes[at].interval[0] < 0:
            codes[at] = s.make(Operator.AND, LONG, (0, 0xFFFF), codes[at], constant(0xFFFF))
    return s.applied(lambda *exprs: call.with_args(exprs), interval, codes, safe=False)


def _mid(s: Selector, op: Op, interval: Interval, text: Code, start: Code, count: Code) -> Code:
    if start.expr == ZERO:
        return s.function("LEFT$", interval, text, _converted(count), safe=count.interval[0] >= 0)
    safe = inside(start.interval, (0, text.interval[0])) and count.interval[0] >= 0
    return s.function(
        "MID$",
        interval,
        text,
        s.sum(Operator.PLUS, start, constant(1)),
        _converted(count),
        safe=safe,
    )


def _slice(s: Selector, op: Op, interval: Interval, text: Code, start: Code, stop: Code) -> Code:
    to_end = stop.interval[0] >= text.interval[1]
    if start.expr == ZERO and stop.interval[0] >= 0:
        return _mid(s, op, interval, text, start, stop)
    if start.interval[1] < 0 and start.interval[0] > LIMITS[INT][0] and to_end:
        count = s.sum(Operator.MINUS, constant(0), start)
        return s.function("RIGHT$", interval, text, count)
    if start.interval[0] < 0 or not (to_end or stop.interval[0] >= start.interval[1]):
        return s.helper("slice$", interval, (text, STRING), (start, INT), (stop, INT))
    if not to_end:
        start = s.repeatable(start)
    count = constant(LONGEST_STRING) if to_end else s.sum(Operator.MINUS, stop, start)
    if start.interval[1] > text.interval[0]:  # MID$ refuses to start beyond the end
        text = s.repeatable(text)
        length = s.function("LEN", text.interval, text)
        if to_end:  # MIN works in floats, and would take three times as long
            left = s.stored(s.sum(Operator.MINUS, length, start))
            return s.function("RIGHT$", interval, text, _at_least_zero(s, left))
        start = s.function("MIN", (0, 255), start, length)
    return _mid(s, op, interval, text, start, count)


def _chr(s: Selector, op: Op, interval: Interval, code: Code) -> Code:
    if inside(code.interval, (0, 127)):
        return s.function("CHR$", interval, _converted(code))
    return s.helper("uchr$", interval, (code, INT))


def _str(s: Selector, op: Op, interval: Interval, number: Code) -> Code:
    return s.function(
        "NUM$", interval, _converted(number), constant(6 if number.kind == INT else 11)
    )


def _abs(s: Selector, op: Op, interval: Interval, a: Code) -> Code:
    if a.kind == FLOAT:
        return s.function("ABS", ANY, a)
    return s.function("IABS", interval, a, safe=a.interval[0] > LIMITS[LONG][0])


def _float(s: Selector, op: Op, interval: Interval, a: Code) -> Code:
    return a if a.kind == FLOAT else s.function("FLT", ANY, a)


def _direct(s: Selector, op: Op, interval: Interval, *args: Code) -> Code:
    """An operation that OPL has."""
    direct, safe = op.operation.in_opl, not op.operation.may_fail
    if isinstance(direct, str):
        return s.function(direct, interval, *map(_converted, args), safe=safe)
    assert direct is not None
    if op.kind == FLOAT:
        return s.make(direct, FLOAT, interval, *map(_converted, args), safe=safe)
    return s.make(direct, max(arg.kind for arg in args), interval, *args, safe=safe)


def _select(s: Selector, expr: Apply, interval: Interval, *args: Code) -> Code:
    if isinstance(expr, Op):
        return _RULES.get(expr.operation, _direct)(s, expr, interval, *args)
    return _NODES[type(expr)](s, expr, interval, *args)


_NODES: dict[type, Rule] = {
    Item: _item,
    Call: _call,
    NativeCall: _native,
    KeywordCall: _keyword,
    Reference: _keyword,
}
_RULES: dict[Operation, Rule] = {
    ops.ADD: _add,
    ops.SUB: _add,
    ops.MUL: _mul,
    ops.FLOORDIV: _floordiv,
    ops.MOD: _mod,
    ops.POWER: _power,
    ops.NEG: _neg,
    ops.ABS: _abs,
    ops.XOR: _xor,
    ops.MIN: _extreme,
    ops.MAX: _extreme,
    ops.MID: _mid,
    ops.SLICE: _slice,
    ops.CHR: _chr,
    ops.STR: _str,
    ops.FLOAT: _float,
    ops.UPPER: lambda s, op, interval, text: s.helper("upper$", interval, (text, STRING)),
    ops.LONG: lambda s, op, interval, a: a,
    ops.BOUNDED: lambda s, op, interval, a, _: replace(a, interval=interval),
    ops.ORD: lambda s, op, interval, char: s.helper("ord%", interval, (char, STRING)),
}
