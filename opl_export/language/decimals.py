"""Decimal digits to a float and back, as the ROM rounds them: 0.3 is not Python's 0.3."""

import math
import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache, lru_cache

NUMBER = re.compile(r"(?=\.?[0-9])([0-9]*)\.?([0-9]*)(?:[eE]([+-]?[0-9]+))?")
"""A number without a sign: its whole part, fraction and exponent."""

_DIGITS_KEPT = 17
_BITS = 53
_EXPONENTS = range(-120, 120)  # of the last digit that is kept
_WRITTEN_EXPONENTS = range(-0x8000, 0x8000)
_NEIGHBOURS = sorted(range(-32, 33), key=abs)
_LARGEST_SHIFT = 300


def parse_float(text: str) -> float:
    """The value of a number without a sign. Raises ValueError, or OverflowError if out of range."""
    number = NUMBER.fullmatch(text)
    if not number:
        raise ValueError(f"not a number: {text!r}")
    whole, fraction = number[1].lstrip("0"), number[2]
    digits = (whole + fraction)[:_DIGITS_KEPT]
    mantissa = int(digits or 0)
    written = int(number[3] or 0)
    exponent = written + len(whole) - len(digits)
    if written not in _WRITTEN_EXPONENTS or (mantissa and exponent not in _EXPONENTS):
        raise OverflowError(f"out of range: {text}")
    if not mantissa:
        return 0.0
    excess = max(mantissa.bit_length() - _BITS, 0)
    return _multiply(float(mantissa >> excess << excess), _power_of_ten(exponent))


@cache
def _power_of_ten(exponent: int) -> float:
    if abs(exponent) <= 10:
        return float(f"1e{exponent}")
    coarse = (exponent + 8) // 16 * 16
    return _multiply(float(f"1e{exponent - coarse}"), float(f"1e{coarse}"))


def _multiply(left: float, right: float) -> float:
    """The product of two positive floats, with a tie rounded up."""
    (a, a_scale), (b, b_scale) = left.as_integer_ratio(), right.as_integer_ratio()
    product = a * b
    excess = max(product.bit_length() - _BITS, 0)
    rounded = (product + (1 << excess >> 1)) >> excess
    return math.ldexp(rounded, excess + 1 - (a_scale * b_scale).bit_length())


@lru_cache(maxsize=4096)
def spell_float(value: float) -> str:
    """OPL that gives exactly `value`, which is finite and has no sign.

    It is a literal if the ROM reads one that way, or else a quotient or product of such literals.
    """
    _, figures, exponent = Decimal(repr(value)).normalize().as_tuple()
    digits, power = int("".join(map(str, figures))), int(exponent)
    if found := next(_read_as(value, _respellings(value, digits, power)), None):
        return found
    if digits < 2**_BITS and -10 <= power < 0:  # division rounds correctly
        return f"{spell_float(float(digits))}/{10**-power}"
    return next(_read_as(value, _neighbours(value)), None) or _in_binary(value)


def float_literals(value: float) -> Iterator[str]:
    """The literals that the ROM reads as `value`, the fewest digits first. It has no sign."""
    for places in range(_DIGITS_KEPT):
        spread = _NEIGHBOURS if places >= _DIGITS_KEPT - 3 else [0]
        for near in _near(value, places, spread):
            plain = ".".join(f"{near:f}".partition(".")[::2]).removeprefix("0")
            scientific = f"{near:e}".replace("+", "")
            spellings = [repr(float(near)), *sorted([plain, scientific], key=len)]
            yield from _read_as(value, iter(spellings))


def _read_as(value: float, literals: Iterator[str]) -> Iterator[str]:
    for literal in literals:
        try:
            if parse_float(literal) == value:
                yield literal
        except (OverflowError, ValueError):
            continue


def _respellings(value: float, digits: int, power: int) -> Iterator[str]:
    """The same number. Zeros at its end change how the ROM rounds it."""
    plain = repr(value)
    yield plain
    if plain.endswith(".0"):
        yield plain[:-1]
    elif "e" not in plain:
        yield from (plain + "0" * zeros for zeros in (1, 2, 3))
    else:
        yield from (f"{digits * 10**zeros}e{power - zeros}" for zeros in range(4))


def _neighbours(value: float) -> Iterator[str]:
    for places in (_DIGITS_KEPT - 2, _DIGITS_KEPT - 1):
        yield from (f"{near:g}" for near in _near(value, places, _NEIGHBOURS))


def _near(value: float, places: int, spread: list[int]) -> Iterator[Decimal]:
    """`value` to so many places after its first digit, moved by each number of last places."""
    nearest = Decimal(f"{value:.{places}e}")
    step = Decimal(1).scaleb(nearest.adjusted() - places)
    return (nearest + steps * step for steps in spread)


def _in_binary(value: float) -> str:
    """A whole number, scaled by powers of two."""
    fraction, exponent = math.frexp(value)
    text, left = f"{int(fraction * 2**_BITS)}.", abs(exponent - _BITS)
    while left:
        shift, literal = next(
            (shift, literal)
            for shift in range(min(left, _LARGEST_SHIFT), 0, -1)
            for literal in _read_as(2.0**shift, _power_of_two(shift))
        )
        text, left = text + "/*"[exponent > _BITS] + literal, left - shift
    return text


def _power_of_two(shift: int) -> Iterator[str]:
    return iter([f"{2**shift}."]) if shift <= _BITS else _neighbours(2.0**shift)
