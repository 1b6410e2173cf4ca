"""SIN, LN, ** and the like, by the methods of Cody and Waite that the machine uses.

The host's own functions are better, and so would print other digits: EXP is off in the 13th.
"""

from collections.abc import Sequence
from math import copysign, frexp, ldexp, pi

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from s3a.qcode.errors import require
from s3a.qcode.numbers.floats import add, divide, multiply, subtract

_NEGLIGIBLE = 1e-9
_ROOT_HALF = 0.7071067811865476
_PI_PARTS = 3.1416015625, -8.908910206761538e-06
_LN2_PARTS = 0.693359375, -0.00021219444005469057

# fmt: off
_SINE = (
    2.7204790957888847e-15, -7.642917806891047e-13, 1.605893649037159e-10,
    -2.5052106798274583e-08, 2.7557319210152756e-06, -0.0001984126984120184,
    0.008333333333333165, -0.16666666666666666,
)
_ATAN_TOP = -0.8375829936815006, -8.494624035132068, -20.50585519586165, -13.688768894191927
_ATAN_BOTTOM = 1.0, 15.024001160028575, 59.57843614259735, 86.15734959713025, 41.06630668257578
_ATAN_SECTORS = 0.0, 0.5235987755982989, 1.5707963267948966, 1.0471975511965979
_EXP_TOP = 1.6520330026827912e-05, 0.006943600015117929, 0.24999999999977263
_EXP_BOTTOM = 0.0004958628849054413, 0.05555386669690012, 0.5
_LN_TOP = -0.7895611288749126, 16.383943563021536, -64.12494342374558
_LN_BOTTOM = 1.0, -35.66797773903465, 312.03222091924533, -769.4993210849487
_POWER_LOG = 0.0004344577567216312, 0.002232142128592426, 0.012500000000503799, 0.08333333333333322
_POWER_EXP = (
    1.4928852680595609e-05, 0.00015400290440989765, 0.0013333541313585784, 0.009618129059517241,
    0.055504108664085595, 0.24022650695909537, 0.6931471805599453,
)
_SIXTEENTHS = (  # 2 ** (-n / 16)
    1.0, 0.9576032806985736, 0.9170040432046712, 0.8781260801866497, 0.8408964152537145,
    0.8052451659746271, 0.7711054127039704, 0.7384130729697496, 0.7071067811865468,
    0.6771277734684463, 0.6484197773255048, 0.620928906036742, 0.5946035575013605,
    0.5693943173783458, 0.5452538663326287, 0.5221368912137069, 0.5,
)
_ODD_SIXTEENTH_ERRORS = (
    2.8961237370346525e-17, 7.400324200910747e-18, 6.176781386289153e-18, 4.680112466953166e-17,
    1.92523309721512e-17, 1.1645023848103147e-17, 2.2281964958434604e-17, 7.689081289506372e-17,
)
# fmt: on


def _polynomial(coefficients: Sequence[float], x: float) -> float:
    result = coefficients[0]
    for coefficient in coefficients[1:]:
        result = add(multiply(result, x), coefficient)
    return result


def _less_multiple(x: float, count: float, parts: tuple[float, float]) -> float:
    return subtract(subtract(x, multiply(count, parts[0])), multiply(count, parts[1]))


def _wave(x: float, phase: float) -> float:
    """The sine of `x` plus `phase` half turns, for an `x` that is not negative."""
    estimate = add(multiply(add(x, phase * pi), 0.3183098861837907), 0.5)
    require(estimate < 32768)
    half_turns = int(estimate)
    rest = _less_multiple(x, half_turns - phase, _PI_PARTS)
    if abs(rest) > _NEGLIGIBLE:
        square = multiply(rest, rest)
        rest = add(rest, multiply(multiply(_polynomial(_SINE, square), square), rest))
    return 0.0 - rest if half_turns & 1 else rest


def sin(x: float) -> float:
    return 0.0 - _wave(-x, 0.0) if x < 0 else _wave(x, 0.0)


def cos(x: float) -> float:
    return _wave(abs(x), 0.5)


def tan(x: float) -> float:
    try:
        return divide(sin(x), cos(x))
    except PsionError:
        return x  # the machine loses this error, and hands back the angle


def atan(x: float) -> float:
    rest, sector = (divide(1.0, abs(x)), 2) if abs(x) > 1 else (abs(x), 0)
    if rest > 0.2679491924311227:
        top = add(subtract(multiply(rest, 0.7320508075688773), 1.0), rest)
        rest, sector = divide(top, add(rest, 1.7320508075688772)), sector + 1
    if abs(rest) >= _NEGLIGIBLE:
        square = multiply(rest, rest)
        top = multiply(_polynomial(_ATAN_TOP, square), square)
        rest = add(rest, multiply(divide(top, _polynomial(_ATAN_BOTTOM, square)), rest))
    return copysign(add(-rest if sector > 1 else rest, _ATAN_SECTORS[sector]), x)


def asin(x: float) -> float:
    require(abs(x) <= 1)
    if abs(x) == 1:
        return copysign(pi / 2, x)
    square = multiply(x, x)
    return atan(copysign(sqrt(divide(square, subtract(1.0, square))), x))


def acos(x: float) -> float:
    return subtract(pi / 2, asin(x))


def sqrt(x: float) -> float:
    require(x >= 0)
    if x == 0:
        return 0.0
    fraction, exponent = frexp(x)
    root = add(multiply(fraction, 0.59016), 0.41731)
    for _ in range(3):
        root = add(root, fraction / root) / 2
    if exponent & 1:
        root = multiply(root, _ROOT_HALF)
    return ldexp(root, (exponent + 1) // 2)


def exp(x: float) -> float:
    if not x <= 706.893623:
        raise PsionError(Error.OVERFLOW)
    if x < -706.893623:
        return 0.0
    if abs(x) < 5.551115125e-17:
        return 1.0
    doublings = int(add(multiply(x, 1.4426950408889634), copysign(0.5, x)))
    rest = _less_multiple(x, float(doublings), _LN2_PARTS)
    square = multiply(rest, rest)
    top = multiply(_polynomial(_EXP_TOP, square), rest)
    bottom = subtract(_polynomial(_EXP_BOTTOM, square), top)
    return ldexp(add(divide(top, bottom), 0.5), doublings + 1)


def ln(x: float) -> float:
    require(x > 0)
    fraction, exponent = frexp(x)
    if fraction <= _ROOT_HALF:
        fraction, exponent = fraction * 2, exponent - 1
    ratio = divide(fraction - 1, add(fraction / 2, 0.5))
    square = multiply(ratio, ratio)
    top = multiply(square, _polynomial(_LN_TOP, square))
    rest = add(multiply(divide(top, _polynomial(_LN_BOTTOM, square)), ratio), ratio)
    return add(add(multiply(float(exponent), _LN2_PARTS[1]), rest), exponent * _LN2_PARTS[0])


def log(x: float) -> float:
    return multiply(ln(x), 0.4342944819032518)


def _whole_sixteenths(x: float) -> float:
    return int(x * 16) / 16 if abs(x) < 2**53 else x


def _binary_log(x: float) -> tuple[float, float]:
    """The logarithm to base 2, as whole sixteenths and the rest."""
    fraction, exponent = frexp(x)
    place = 0
    for step in 8, 4, 2:
        if fraction <= _SIXTEENTHS[place + step]:
            place += step
    nearest = _SIXTEENTHS[place + 1]
    top = subtract(subtract(fraction, nearest), _ODD_SIXTEENTH_ERRORS[place // 2])
    ratio = divide(top, add(fraction, nearest)) * 2
    square = multiply(ratio, ratio)
    rest = multiply(multiply(_polynomial(_POWER_LOG, square), square), ratio)
    scale = 0.4426950408889634  # log2(e) - 1
    rest = add(rest, multiply(scale, rest))
    return exponent - (place + 1) / 16, add(add(rest, multiply(scale, ratio)), ratio)


def power(x: float, y: float) -> float:
    if x == 0 or y == 0:
        require(x != y)
        return float(y == 0)
    if x < 0:
        require(y.is_integer())
        return -power(-x, y) if y % 2 else power(-x, y)
    log_whole, log_rest = _binary_log(x)
    y_whole = _whole_sixteenths(y)
    small = add(multiply(log_rest, y), multiply(subtract(y, y_whole), log_whole))
    large = add(_whole_sixteenths(small), multiply(log_whole, y_whole))
    rest = add(small - _whole_sixteenths(small), large - _whole_sixteenths(large))
    steps = add(_whole_sixteenths(large), _whole_sixteenths(rest)) * 16
    rest -= _whole_sixteenths(rest)
    if not -16239 <= steps <= 16382 - 16:
        raise PsionError(Error.UNDERFLOW if -32769 < steps < 0 else Error.OVERFLOW)
    if rest > 0:
        rest, steps = subtract(rest, 1 / 16), steps + 1
    doublings = int(steps / 16) + (steps >= 0)
    nearest = _SIXTEENTHS[doublings * 16 - int(steps)]
    growth = multiply(_polynomial(_POWER_EXP, rest), rest)
    return ldexp(add(multiply(growth, nearest), nearest), doublings)
