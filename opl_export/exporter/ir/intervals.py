"""Interval arithmetic. A string's interval is that of its length."""

from typing import TypeAlias

from opl_export.language.keywords import FLOAT, INT, LONG, STRING, Type

Interval: TypeAlias = tuple[int, int]

INT_RANGE = range(-(2**15), 2**15)
LONG_RANGE = range(-(2**31), 2**31)
LONGEST_STRING = 255

ENDLESS = 2**62
ANY: Interval = (-ENDLESS, ENDLESS)
TRUTH: Interval = (0, 1)
LIMITS: dict[Type, Interval] = {
    INT: (-(2**15), 2**15 - 1),
    LONG: (-(2**31), 2**31 - 1),
    FLOAT: ANY,
    STRING: (0, LONGEST_STRING),
}


def unknown(kind: Type) -> Interval:
    return LIMITS[STRING] if kind == STRING else ANY


def join(one: Interval, other: Interval) -> Interval:
    return min(one[0], other[0]), max(one[1], other[1])


def clamp(interval: Interval, limits: Interval) -> Interval:
    low, high = limits
    return min(max(interval[0], low), high), max(min(interval[1], high), low)


def inside(interval: Interval, limits: Interval) -> bool:
    return limits[0] <= interval[0] and interval[1] <= limits[1]


def opened(interval: Interval, kind: Type) -> Interval:
    """An end that can overflow is not a bound: the value that Python has may lie beyond it."""
    low, high = LIMITS[kind]
    return (
        -ENDLESS if interval[0] < low else min(interval[0], high),
        ENDLESS if interval[1] > high else max(interval[1], low),
    )


def of_less(a: Interval, b: Interval) -> Interval:
    return (1, 1) if a[1] < b[0] else (0, 0) if a[0] >= b[1] else TRUTH


def of_equal(a: Interval, b: Interval) -> Interval:
    if a[0] == a[1] == b[0] == b[1]:
        return 1, 1
    return (0, 0) if a[1] < b[0] or b[1] < a[0] else TRUTH


def of_not(a: Interval) -> Interval:
    return of_equal(a, (0, 0))


def of_min(a: Interval, b: Interval) -> Interval:
    return min(a[0], b[0]), min(a[1], b[1])


def of_max(a: Interval, b: Interval) -> Interval:
    return max(a[0], b[0]), max(a[1], b[1])


def of_mul(a: Interval, b: Interval) -> Interval:
    corners = (a[0] * b[0], a[0] * b[1], a[1] * b[0], a[1] * b[1])
    return min(corners), max(corners)


def of_floordiv(a: Interval, b: Interval) -> Interval:
    if b[0] < 0:
        most = max(-a[0], a[1])
        return -most, most
    divisors = (max(b[0], 1), max(b[1], 1))
    corners = [end if abs(end) == ENDLESS else end // by for end in a for by in divisors]
    return min(*corners, 0 if a[1] == ENDLESS else ENDLESS), max(
        *corners, -1 if a[0] == -ENDLESS else -ENDLESS
    )


def of_mod(a: Interval, b: Interval) -> Interval:
    if b[0] < 0:
        return b[0], max(b[1] - 1, 0)
    return 0, max(min(b[1] - 1, a[1] if a[0] >= 0 else ENDLESS), 0)


def of_bits(a: Interval, b: Interval) -> Interval:
    mask = 2 ** max(max(end, ~end).bit_length() for end in (*a, *b)) - 1
    return (0 if min(a[0], b[0]) >= 0 else ~mask), mask


def of_and(a: Interval, b: Interval) -> Interval:
    highs = [high for low, high in (a, b) if low >= 0]
    return (0, min(highs)) if highs else of_bits(a, b)


def of_power(a: Interval, b: Interval) -> Interval:
    if b[0] < 0:
        return ANY
    base = max(-a[0], a[1], 1)
    most = base ** min(max(b[1], 0), 64)
    return (max(a[0], 0) ** min(max(b[0], 0), 64) if a[0] > 0 else 0 if a[0] == 0 else -most), most


def of_abs(a: Interval) -> Interval:
    return max(a[0], -a[1], 0), max(-a[0], a[1])


def of_within(index: Interval, length: Interval) -> Interval:
    return clamp(index, (0, max(length[1] - 1, 0)))


def of_index(index: Interval, length: Interval) -> Interval:
    return of_within(index if index[0] >= 0 else ANY, length)


def of_mid(text: Interval, start: Interval, count: Interval) -> Interval:
    return max(min(text[0] - start[1], count[0]), 0), min(text[1], count[1])


def of_slice(text: Interval, start: Interval, stop: Interval) -> Interval:
    if start[1] < 0:
        return 0, min(text[1], -start[0])
    return 0, min(text[1], stop[1] if stop[0] >= 0 else ENDLESS) - max(start[0], 0)


def of_str(number: Interval) -> Interval:
    return 1, max(len(str(end)) for end in clamp(number, LIMITS[LONG]))


def of_wrap(at: Interval, length: Interval) -> Interval:
    return at if at[0] >= 0 else (0, max(at[1], length[1]))
