"""Interval arithmetic. A string's span is that of its length."""

from collections.abc import Callable
from typing import TypeAlias

from opl_export.exporter.ir.nodes import COMPARISONS, LONGEST_STRING, Op
from opl_export.language.keywords import FLOAT, INT, LONG, STRING, Type

Span: TypeAlias = tuple[int, int]

ENDLESS = 2**62
ANY: Span = (-ENDLESS, ENDLESS)
TRUTH: Span = (0, 1)
LIMITS: dict[Type, Span] = {
    INT: (-(2**15), 2**15 - 1),
    LONG: (-(2**31), 2**31 - 1),
    FLOAT: ANY,
    STRING: (0, LONGEST_STRING),
}


def unknown(kind: Type) -> Span:
    return LIMITS[STRING] if kind == STRING else ANY


def join(one: Span, other: Span) -> Span:
    return min(one[0], other[0]), max(one[1], other[1])


def clamp(span: Span, limits: Span) -> Span:
    low, high = limits
    return min(max(span[0], low), high), max(min(span[1], high), low)


def inside(span: Span, limits: Span) -> bool:
    return limits[0] <= span[0] and span[1] <= limits[1]


def opened(span: Span, kind: Type) -> Span:
    """An end that can overflow is not a bound: the value that Python has may lie beyond it."""
    low, high = LIMITS[kind]
    return (
        -ENDLESS if span[0] < low else min(span[0], high),
        ENDLESS if span[1] > high else max(span[1], low),
    )


def of_operation(op: Op, spans: list[Span]) -> Span:
    if op.name in COMPARISONS:
        return _compared(op.name, *spans) if max(a.kind for a in op.args) <= LONG else TRUTH
    if op.kind == FLOAT or op.name not in _RULES:
        return unknown(op.kind)
    span = _RULES[op.name](*spans)
    return clamp(span, LIMITS[STRING]) if op.kind == STRING else opened(span, LONG)


def _compared(name: str, a: Span, b: Span) -> Span:
    if name in ("gt", "ge"):
        a, b = b, a
    if name in ("lt", "gt"):
        always, never = a[1] < b[0], a[0] >= b[1]
    elif name in ("le", "ge"):
        always, never = a[1] <= b[0], a[0] > b[1]
    else:
        always, never = a[0] == a[1] == b[0] == b[1], a[1] < b[0] or b[1] < a[0]
        if name == "ne":
            always, never = never, always
    return (1, 1) if always else (0, 0) if never else TRUTH


def _mul(a: Span, b: Span) -> Span:
    corners = (a[0] * b[0], a[0] * b[1], a[1] * b[0], a[1] * b[1])
    return min(corners), max(corners)


def _floordiv(a: Span, b: Span) -> Span:
    if b[0] < 0:
        most = max(-a[0], a[1])
        return -most, most
    divisors = (max(b[0], 1), max(b[1], 1))
    corners = [end if abs(end) == ENDLESS else end // by for end in a for by in divisors]
    return min(*corners, 0 if a[1] == ENDLESS else ENDLESS), max(
        *corners, -1 if a[0] == -ENDLESS else -ENDLESS
    )


def _mod(a: Span, b: Span) -> Span:
    if b[0] < 0:
        return b[0], max(b[1] - 1, 0)
    return 0, max(min(b[1] - 1, a[1] if a[0] >= 0 else ENDLESS), 0)


def _bits(a: Span, b: Span) -> Span:
    mask = 2 ** max(end.bit_length() for end in (*a, *b)) - 1
    return (0 if min(a[0], b[0]) >= 0 else ~mask), mask


def _and(a: Span, b: Span) -> Span:
    highs = [high for low, high in (a, b) if low >= 0]
    return (0, min(highs)) if highs else _bits(a, b)


def _power(a: Span, b: Span) -> Span:
    if b[0] < 0:
        return ANY
    base = max(-a[0], a[1], 1)
    most = base ** min(max(b[1], 0), 64)
    return (max(a[0], 0) ** min(max(b[0], 0), 64) if a[0] > 0 else 0 if a[0] == 0 else -most), most


def _abs(a: Span) -> Span:
    return max(a[0], -a[1], 0), max(-a[0], a[1])


def _within(index: Span, length: Span) -> Span:
    return clamp(index, (0, max(length[1] - 1, 0)))


def _index(index: Span, length: Span) -> Span:
    return _within(index if index[0] >= 0 else ANY, length)


def _mid(text: Span, start: Span, count: Span) -> Span:
    return max(min(text[0] - start[1], count[0]), 0), min(text[1], count[1])


def _slice(text: Span, start: Span, stop: Span) -> Span:
    if start[1] < 0:
        return 0, min(text[1], -start[0])
    return 0, min(text[1], stop[1] if stop[0] >= 0 else ENDLESS) - max(start[0], 0)


def _str(number: Span) -> Span:
    return 1, max(len(str(end)) for end in clamp(number, LIMITS[LONG]))


_RULES: dict[str, Callable[..., Span]] = {
    "add": lambda a, b: (a[0] + b[0], a[1] + b[1]),
    "sub": lambda a, b: (a[0] - b[1], a[1] - b[0]),
    "mul": _mul,
    "floordiv": _floordiv,
    "mod": _mod,
    "power": _power,
    "neg": lambda a: (-a[1], -a[0]),
    "abs": _abs,
    "long": lambda a: a,
    "invert": lambda a: (~a[1], ~a[0]),
    "and": _and,
    "or": _bits,
    "xor": _bits,
    "min": lambda a, b: (min(a[0], b[0]), min(a[1], b[1])),
    "max": lambda a, b: (max(a[0], b[0]), max(a[1], b[1])),
    "not": lambda a: _compared("eq", a, (0, 0)),
    "and_then": lambda a, b: (min(a[0], b[0]), min(a[1], b[1])),
    "or_else": lambda a, b: (max(a[0], b[0]), max(a[1], b[1])),
    "index": _index,
    "within": _within,
    "wrap": lambda at, length: at if at[0] >= 0 else (0, max(at[1], length[1])),
    "len": lambda text: text,
    "locate": lambda text, _: (0, max(text[1], 1)),
    "byte": lambda _: (0, 255),
    "ord": lambda _: (0, 255),
    "error": lambda: (-128, 127),
    "str": _str,
    "chr": lambda _: (1, 1),
    "mid": _mid,
    "slice": _slice,
    "repeat": _mul,
    "upper": lambda text: text,
    "lower": lambda text: text,
}
