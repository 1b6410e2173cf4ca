"""Floats to decimal digits and back, by arithmetic alone.

OPL's own FIX$ and SCI$ round a tie away from zero, and 2.675 up. Here a format gets fifteen
significant digits, and any more are zeros. A repr from 1e-6 to 1e16 gets all that it needs.
"""

from opl_export.portable import opl
from opl_export.stdlib.primitives import inline, long_number, plain_number


@inline
def digits_of(text: str) -> int:
    """What one to eight digits spell, or else -1."""
    size = len(text)
    if size == 0 or size > 8:
        return -1
    return plain_number(text) if size <= 4 else long_number(text)


def power_of_ten(count: int) -> float:
    """Exact up to 22."""
    power = 1.0
    while count >= 8:
        power *= 100000000.0
        count -= 8
    small = 1
    for _ in range(count):
        small *= 10
    return power * small


def shifted(value: float, places: int) -> float:
    """value * 10**places"""
    while places > 22:
        value *= power_of_ten(22)
        places -= 22
    while places < -22:
        value /= power_of_ten(22)
        places += 22
    return value * power_of_ten(places) if places >= 0 else value / power_of_ten(-places)


def nearest(value: float, places: int) -> float:
    """The whole number nearest to value * 10**places, from 0 to 10**15. A tie goes to even."""
    scaled = shifted(value, places)
    whole = opl.INTF(scaled)
    excess = scaled - whole - 0.5
    if 0 < places < 20 and opl.ABS(excess) * 1e15 <= scaled:
        excess = _exact_excess(value, places, whole)
    if excess > 0 or (excess == 0 and opl.INTF(whole / 2) * 2 != whole):
        return whole + 1
    return whole


def _exact_excess(value: float, places: int, whole: float) -> float:
    """Has the sign of value * 10**places - (whole + 0.5), which rounding may have hidden.

    2.675 is a little less than it looks. Taken a few bits at a time, every product is exact.
    """
    fives = 1.0
    value += value
    for _ in range(places):
        fives *= 5
        value += value
    excess = -1 - whole - whole
    while True:
        bits = opl.INTF(value)
        value -= bits
        excess += bits * fives
        if excess >= 0:
            return excess + value
        if excess + fives <= 0:
            return excess
        excess *= 256
        value *= 256


def whole_digits(whole: float) -> str:
    if whole < 1e9:
        return str(opl.INT(whole))
    high = opl.INTF(whole / 1e9)
    return str(opl.INT(high)) + str(opl.INT(whole - high * 1e9) + 1000000000)[1:]


def _exponent(value: float) -> int:
    exponent = opl.INT(opl.LOG(value) + 400.000001) - 400  # right, or one too high
    return exponent - 1 if shifted(value, -exponent) < 1 else exponent


def significant(value: float, count: int) -> tuple[str, int]:
    """The first digits of a value that is not negative, and the exponent of the first."""
    if value == 0:
        return "0" * count, 0
    known = min(count, 15)
    exponent = _exponent(value)
    digits = whole_digits(nearest(value, known - 1 - exponent))
    if len(digits) > known:
        exponent += 1
    return digits[:known] + "0" * (count - known), exponent


def fixed(value: float, places: int) -> str:
    """A value that is not negative, with this many digits after the point."""
    if places < 80 and value < 1e15 and shifted(value, places) < 1e15:
        digits = whole_digits(nearest(value, places))
    else:
        digits, exponent = significant(value, 15)
        digits = (digits + "0" * (exponent + places - 14))[: max(exponent + places + 1, 0)]
    if places == 0:
        return digits
    digits = "0" * (places + 1 - len(digits)) + digits
    return digits[:-places] + "." + digits[-places:]


def scientific(digits: str, exponent: int) -> str:
    text = digits[0] + "." + digits[1:] if len(digits) > 1 else digits
    text += "e-" if exponent < 0 else "e+"
    size = -exponent if exponent < 0 else exponent
    return text + ("0" if size < 10 else "") + str(size)


def general(value: float, count: int, limit: int, ending: str, trim: bool) -> str:
    """`count` digits, with an exponent from 10**limit on. A whole number gets the ending."""
    digits, exponent = significant(value, count)
    return _laid_out(digits, exponent, limit, ending, trim)


def _laid_out(digits: str, exponent: int, limit: int, ending: str, trim: bool) -> str:
    count = len(digits)
    if trim:
        while count > 1 and ord(digits[count - 1]) == 48:
            count -= 1
        digits = digits[:count]
    if exponent < -4 or exponent >= limit:
        return scientific(digits, exponent)
    if exponent < 0:
        return "0." + "0" * (-1 - exponent) + digits
    if count <= exponent + 1:
        return digits + "0" * (exponent + 1 - count) + ending
    return digits[: exponent + 1] + "." + digits[exponent + 1 :]


def shortest(value: float) -> str:
    """The repr of a value that is not negative."""
    if value < 1e9 and value == opl.INTF(value):
        return str(opl.INT(value)) + ".0"
    if not 1e-6 <= value < 1e16:
        return general(value, 15, 16, ".0", True)
    exponent = max(_exponent(value), -6)
    digits = _fewest_digits(value, power_of_ten(16 - exponent))
    return _laid_out(digits, exponent + len(digits) - 17, 16, ".0", True)


def _high_half(value: float) -> float:
    spread = value * 134217729
    return spread - (spread - value)


def _fewest_digits(value: float, scale: float) -> str:
    """value * scale, which has 17 digits, with as many zeros at its end as give the same float."""
    product, a, b = value * scale, _high_half(value), _high_half(scale)
    lost = a * b - product + a * (scale - b) + (value - a) * b + (value - a) * (scale - b)  # Dekker
    top = opl.INTF(product / 1e9) - 1  # too low, so that the rest is not negative
    rest = product - top * 1e9 + lost
    leeway = (value + value * 1.1103e-16 - value) * scale / 2
    unit = 100
    while True:
        near = nearest(rest / unit, 0) * unit
        if unit == 1 or opl.ABS(near - rest) < leeway:
            break
        unit //= 10
    carry = opl.INTF(near / 1e9)
    return str(opl.INT(top + carry)) + str(opl.INT(near - carry * 1e9) + 1000000000)[1:]
