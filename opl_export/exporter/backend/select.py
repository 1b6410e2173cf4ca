"""Chooses OPL's operations for Python's, as cheaply as the spans of their operands allow.

OPL divides towards zero, works out both sides of AND, and wants exact types
for a procedure's arguments. MAME gets a 16-bit product wrong unless it is from 0 to 32767.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from opl_export.exporter.backend.selector import Code, Rules, Selector, constant, unrounded
from opl_export.exporter.ir.nodes import LONGEST_STRING, ZERO, Block, Const, Op, Proc, Stmt
from opl_export.exporter.optimise import intervals as spans
from opl_export.exporter.optimise.intervals import ANY, LIMITS, Span, inside
from opl_export.exporter.optimise.ranges import Facts, Ranges
from opl_export.language.keywords import FLOAT, INT, LONG, STRING, Type


def select(proc: Proc, ranges: Ranges) -> None:
    def visit(stmt: Stmt, facts: Facts, blocks: list[Block]) -> Sequence[Stmt]:
        return Selector(_RULES, ranges, facts, stmt.place).statement(stmt, blocks)

    proc.body = ranges.flow(proc.body, {}, visit)


def _widen_one(s: Selector, a: Code, b: Code) -> tuple[Code, Code]:
    if a.kind != INT or b.kind != INT:
        return a, b
    return (a, s.wide(b)) if isinstance(b.expr, Const) else (s.wide(a), b)


def _may_be_least(s: Selector, code: Code, kind: Type) -> bool:
    """The ROM subtracts by negating, which fails silently on -32768. `NOT(NOT a+b)` does not."""
    return s.ranges.names_least and code.span[0] == LIMITS[kind][0]


def _add(s: Selector, op: Op, span: Span, a: Code, b: Code) -> Code:
    if op.kind == STRING:
        return s.make("+", STRING, span, a, b, safe=a.span[1] + b.span[1] <= LONGEST_STRING)
    if op.kind == LONG and not inside(span, LIMITS[INT]):
        a, b = _widen_one(s, a, b)
    kind = max(a.kind, b.kind)
    safe = kind != FLOAT and inside(span, LIMITS[kind])
    if op.name == "sub" and kind != FLOAT and _may_be_least(s, b, kind):
        inverse = s.sum("+", s.make("NOT", a.kind, ANY, a), b)
        code = s.make("NOT", kind, span, inverse)
    else:
        code = s.sum("+" if op.name == "add" else "-", a, b)
    return Code(code.expr, spans.clamp(span, LIMITS[code.kind]), code.safe and safe)


def _mul(s: Selector, op: Op, span: Span, a: Code, b: Code) -> Code:
    if not inside(span, (0, LIMITS[INT][1])):
        if b.expr == Const(2) and a.expr.width < 8 and not isinstance(a.expr, Op):
            return _add(s, Op("add", ZERO, kind=op.kind), span, a, a)
        if a.kind == b.kind == INT and not isinstance(b.expr, Const):
            a = a if isinstance(a.expr, Const) else s.make("*", LONG, a.span, constant(1, LONG), a)
        a, b = _widen_one(s, a, b)
    kind = max(a.kind, b.kind)
    return s.make("*", kind, span, a, b, safe=kind != FLOAT and inside(span, LIMITS[kind]))


def _is_power_of_two(code: Code) -> bool:
    return isinstance(code.expr, Const) and code.expr.value > 0 and code.expr.value.bit_count() == 1


def _by_helper(s: Selector, op: Op, name: str, span: Span, a: Code, b: Code) -> Code:
    fits = inside(span, LIMITS[INT]) or op.kind == INT
    kind = INT if a.kind == b.kind == INT and fits else LONG
    return s.helper(name + "%&"[kind], span, (a, kind), (b, kind))


def _floordiv(s: Selector, op: Op, span: Span, a: Code, b: Code) -> Code:
    kind = max(a.kind, b.kind)
    if a.span[0] < 0 and _is_power_of_two(b):
        a = s.make("AND", kind, a.span, a, constant(-b.span[0]))
    elif a.span[0] < 0 or b.span[0] < 0:
        return _by_helper(s, op, "div", span, a, b)
    return s.make("/", kind, span, a, b, safe=b.span[0] > 0)


def _mod(s: Selector, op: Op, span: Span, a: Code, b: Code) -> Code:
    kind = max(a.kind, b.kind)
    if _is_power_of_two(b):
        mask = constant(b.span[0] - 1)
        return s.make("AND", max(a.kind, mask.kind), span, a, mask)
    if b.span[0] < 0 or a.span[0] < -max(b.span[0], 1):
        return _by_helper(s, op, "mod", span, a, b)
    if a.span[0] < 0 and a.span[1] + b.span[1] > LIMITS[kind][1]:
        return _by_helper(s, op, "mod", span, a, b)
    b = s.repeatable(b)
    a = s.repeatable(s.sum("+", a, b) if a.span[0] < 0 else a)
    whole = s.make("*", kind, a.span, s.make("/", kind, a.span, a, b, safe=b.span[0] > 0), b)
    return s.make("-", kind, span, a, whole)


def _power(s: Selector, op: Op, span: Span, a: Code, b: Code) -> Code:
    if op.kind == FLOAT:
        return s.make("**", FLOAT, ANY, a, b, safe=False)
    if b.expr == Const(2):
        a = s.repeatable(a)
        return _mul(s, op, ANY if a.span[0] < 0 else span, a, a)
    if a.span[0] > 0 and b.span[0] >= 0 and span[1] <= LIMITS[INT][1]:
        return s.make("**", max(a.kind, b.kind), span, a, b)
    return s.helper("power&", span, (a, LONG), (b, INT))


def _neg(s: Selector, op: Op, span: Span, a: Code) -> Code:
    if a.kind != FLOAT and _may_be_least(s, a, a.kind):
        return _add(s, Op("sub", ZERO, kind=op.kind), span, constant(0), a)
    return s.make("minus", a.kind, span, a)


def _xor(s: Selector, op: Op, span: Span, a: Code, b: Code) -> Code:
    a, b, kind = s.repeatable(a), s.repeatable(b), max(a.kind, b.kind)
    not_both = s.make("NOT", kind, ANY, s.make("AND", kind, ANY, a, b))
    return s.make("AND", kind, span, s.make("OR", kind, ANY, a, b), not_both)


def _extreme(s: Selector, op: Op, span: Span, *args: Code) -> Code:
    name, operands = op.name.upper(), []
    for arg in args:
        inner = unrounded(arg.expr)
        nested = inner.args if isinstance(inner, Op) and inner.name == name else (inner,)
        operands += [replace(arg, expr=expr) for expr in nested]
    if name == "MAX" and args[1].expr == ZERO and not isinstance(args[0].expr, Op):
        above = s.make(">", INT, (-1, 0), *args)
        return s.make("AND", args[0].kind, span, args[0], above)
    return s.make("INT", LONG, span, s.make(name, FLOAT, ANY, *operands))


def _converted(code: Code) -> Code:
    """As an argument of a keyword, which takes any type of number."""
    return replace(code, expr=unrounded(code.expr))


def _item(s: Selector, op: Op, span: Span, index: Code) -> Code:
    safe = inside(index.span, (1, op.about.size))
    return s.make("item", op.about.kind, span, _converted(index), safe=safe, about=op.about)


def _call(s: Selector, op: Op, span: Span, *args: Code) -> Code:
    if op.name == "native" and not op.about.is_procedure:
        codes = [_converted(arg) for arg in args]
    else:
        kinds = (
            op.about.parameters if op.name == "native" else [p.kind for p in op.about.parameters]
        )
        codes = [s.exact(arg, kind) for arg, kind in zip(args, kinds, strict=True)]
    safe = op.name == "native" and not args
    return s.make(op.name, op.natural_kind(), span, *codes, safe=safe, about=op.about)


def _mid(s: Selector, op: Op, span: Span, text: Code, start: Code, count: Code) -> Code:
    if start.expr == ZERO:
        return s.make("LEFT$", STRING, span, text, _converted(count), safe=count.span[0] >= 0)
    safe = inside(start.span, (0, text.span[0])) and count.span[0] >= 0
    return s.make(
        "MID$", STRING, span, text, s.sum("+", start, constant(1)), _converted(count), safe=safe
    )


def _slice(s: Selector, op: Op, span: Span, text: Code, start: Code, stop: Code) -> Code:
    to_end = stop.span[0] >= text.span[1]
    if start.expr == ZERO and stop.span[0] >= 0:
        return _mid(s, op, span, text, start, stop)
    if start.span[1] < 0 and start.span[0] > LIMITS[INT][0] and to_end:
        count = s.sum("-", constant(0), start)
        return s.make("RIGHT$", STRING, span, text, count)
    if start.span[0] < 0 or not (to_end or stop.span[0] >= start.span[1]):
        return s.helper("slice$", span, (text, STRING), (start, INT), (stop, INT))
    if not to_end:
        start = s.repeatable(start)
    count = constant(LONGEST_STRING) if to_end else s.sum("-", stop, start)
    if start.span[1] > text.span[0]:  # MID$ refuses to start beyond the end
        text = s.repeatable(text)
        start = s.make("MIN", FLOAT, (0, 255), start, s.make("LEN", INT, text.span, text))
    return _mid(s, op, span, text, start, count)


def _chr(s: Selector, op: Op, span: Span, code: Code) -> Code:
    if inside(code.span, (0, 127)):
        return s.make("CHR$", STRING, span, _converted(code))
    return s.helper("uchr$", span, (code, INT))


def _str(s: Selector, op: Op, span: Span, number: Code) -> Code:
    return s.make(
        "NUM$", STRING, span, _converted(number), constant(6 if number.kind == INT else 11)
    )


def _abs(s: Selector, op: Op, span: Span, a: Code) -> Code:
    if a.kind == FLOAT:
        return s.make("ABS", FLOAT, ANY, a)
    return s.make("IABS", LONG, span, a, safe=a.span[0] > LIMITS[LONG][0])


def _float(s: Selector, op: Op, span: Span, a: Code) -> Code:
    return a if a.kind == FLOAT else s.make("FLT", FLOAT, ANY, a)


def _as(name: str, safe: bool = True) -> Callable[..., Code]:
    """An operation that OPL has."""

    def rule(s: Selector, op: Op, span: Span, *args: Code) -> Code:
        is_bitwise = name in ("AND", "OR", "NOT")
        kind = max(arg.kind for arg in args) if is_bitwise else op.kind
        return s.make(name, kind, span, *(args if is_bitwise else map(_converted, args)), safe=safe)

    return rule


_RULES: Rules = {
    "add": _add,
    "sub": _add,
    "mul": _mul,
    "floordiv": _floordiv,
    "mod": _mod,
    "power": _power,
    "neg": _neg,
    "abs": _abs,
    "xor": _xor,
    "min": _extreme,
    "max": _extreme,
    "item": _item,
    "call": _call,
    "native": _call,
    "mid": _mid,
    "slice": _slice,
    "chr": _chr,
    "str": _str,
    "float": _float,
    "long": lambda s, op, span, a: a,
    "ord": lambda s, op, span, char: s.helper("ord%", span, (char, STRING)),
    "and": _as("AND"),
    "or": _as("OR"),
    "invert": _as("NOT"),
    "divide": _as("/", safe=False),
    "truncate": _as("INT", safe=False),
    "len": _as("LEN"),
    "locate": _as("LOC"),
    "byte": _as("ASC"),
    "repeat": _as("REPT$", safe=False),
    "upper": _as("UPPER$"),
    "lower": _as("LOWER$"),
    "error": _as("ERR"),
}
