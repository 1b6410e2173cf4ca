"""Python's `math`.

The machine's own functions are a little off: SQR misses a third of the perfect squares, COS(0) is
less than 1, and EXP is wrong in the 13th digit. So each is corrected here.
"""

from typing import Any

from opl_export.portable import opl
from opl_export.stdlib.primitives import stop, type_name
from opl_export.stdlib.runtime.decimals import shifted
from opl_export.stdlib.runtime.indexing import integer
from opl_export.stdlib.runtime.infinity import INFINITY, Infinity

pi = 3.141592653589793
tau = 6.283185307179586
e = 2.718281828459045
inf = INFINITY


def _real(x: Any) -> float:
    if isinstance(x, str) or not (isinstance(x, (int, float)) or hasattr(x, "__float__")):
        raise TypeError("must be real number, not " + type_name(x))
    return float(x)


def _outside() -> ValueError:
    return ValueError("math domain error")


def trunc(x: float, /) -> int:
    return x + 0 if isinstance(x, int) else int(x if isinstance(x, Infinity) else _real(x))


def floor(x: float, /) -> int:
    whole = trunc(x)
    return whole - 1 if not isinstance(x, int) and whole > _real(x) else whole


def ceil(x: float, /) -> int:
    whole = trunc(x)
    return whole + 1 if not isinstance(x, int) and whole < _real(x) else whole


def fabs(x: float, /) -> float:
    return opl.ABS(_real(x))


def copysign(x: float, y: float, /) -> float:
    return -fabs(x) if _real(y) < 0 else fabs(x)


def modf(x: float, /) -> tuple[float, float]:
    whole = opl.INTF(_real(x))
    return _real(x) - whole, whole


def fmod(x: float, y: float, /) -> float:
    if _real(y) == 0:
        raise _outside()
    return copysign(fabs(x) % fabs(y), x)


def isnan(x: Any, /) -> bool:
    if not isinstance(x, Infinity):
        _real(x)
    return False


def isinf(x: Any, /) -> bool:
    return isnan(x) or isinstance(x, Infinity)


def isfinite(x: Any, /) -> bool:
    return not isinf(x)


def isclose(a: float, b: float, *, rel_tol: float = 1e-9, abs_tol: float = 0.0) -> bool:
    if rel_tol < 0 or abs_tol < 0:
        raise ValueError("tolerances must be non-negative")
    gap = fabs(_real(a) - _real(b))
    return gap <= abs_tol or gap <= rel_tol * max(fabs(a), fabs(b))


def sqrt(x: float, /) -> float:
    return _root(_real(x))


def _root(x: float) -> float:
    """One step of Newton's, with the root split in halves so that its square is exact."""
    if x <= 0:
        if x < 0:
            raise _outside()
        return 0.0
    root = opl.SQR(x)
    high = root * 134217729
    high -= high - root
    low = root - high
    return root + (x - high * high - 2 * high * low - low * low) / (root + root)


def hypot(*sides: float) -> float:
    total = 0.0
    for side in sides:
        total += _real(side) ** 2
    return _root(total)


def dist(p: Any, q: Any, /) -> float:
    if len(p) != len(q):
        raise ValueError("both points must have the same number of dimensions")
    total = 0.0
    for at in range(len(p)):
        gap = _real(p[at]) - _real(q[at])
        total += gap * gap
    return _root(total)


def pow(x: float, y: float, /) -> float:
    x, y = _real(x), _real(y)
    if (x == 0 and y < 0) or (x < 0 and y != opl.INTF(y)):
        raise _outside()
    power: float = x**y
    return power


def exp(x: float, /) -> float:
    x = _real(x)
    if x > 709.782712893384:
        raise OverflowError("math range error")
    if x < -745.2:
        return 0.0
    if x < -227:
        stop("a float cannot be as small as 1e-99")
    rough = opl.EXP(x)
    return rough + rough * (x - opl.LN(rough))


def _ln(x: float) -> float:
    if x <= 0:
        raise _outside()
    return opl.LN(x)


def log(x: float, base: float | None = None, /) -> float:
    return _ln(_real(x)) if base is None else _ln(_real(x)) / _ln(_real(base))


def log10(x: float, /) -> float:
    rough = _ln(_real(x)) / 2.302585092994046
    whole = round(rough)
    return whole + 0.0 if shifted(1.0, whole) == _real(x) else rough


def log2(x: float, /) -> float:
    rest = _real(x)
    _ln(rest)
    whole = 0
    while rest > 1.4:
        rest /= 2
        whole += 1
    while rest < 0.7:
        rest *= 2
        whole -= 1
    return whole + opl.LN(rest) / 0.6931471805599453


def radians(x: float, /) -> float:
    return _real(x) * 0.017453292519943295


def degrees(x: float, /) -> float:
    return _real(x) * 57.29577951308232


def _wave(x: float, quarters: int) -> float:
    """The sine of x plus some quarter turns. The parts of pi/2 are short, so products are exact."""
    if opl.ABS(x) > 5e8:
        stop("an angle cannot be as large as 5e8")
    turns = opl.INT(x / 1.5707963267948966 + (-0.5 if x < 0 else 0.5))
    x = x - turns * 1.570796251296997 - turns * 7.549789415861596e-08
    x -= turns * 5.390302858158119e-15
    quarters += turns
    if quarters & 1:
        half = opl.SIN(x / 2)
        x = 1 - 2 * half * half
    else:
        x = opl.SIN(x)
    return -x if quarters & 2 else x


def sin(x: float, /) -> float:
    return _wave(_real(x), 0)


def cos(x: float, /) -> float:
    return _wave(_real(x), 1)


def tan(x: float, /) -> float:
    return sin(x) / cos(x)


def atan(x: float, /) -> float:
    return atan2(x, 1.0)


def atan2(y: float, x: float, /) -> float:
    return _angle(_real(y), _real(x))


def _angle(y: float, x: float) -> float:
    if x == 0:
        angle = 0.0 if y == 0 else 1.5707963267948966
    else:
        angle = 0.7853981633974483 if x == y or x == -y else opl.ATAN(opl.ABS(y / x))
        if x < 0:
            angle = 3.141592653589793 - angle
    return -angle if y < 0 else angle


def asin(x: float, /) -> float:
    x = _real(x)
    return _angle(x, _root((1 - x) * (1 + x)))


def acos(x: float, /) -> float:
    x = _real(x)
    return _angle(_root((1 - x) * (1 + x)), x)


def sinh(x: float, /) -> float:
    x = _real(x)
    if fabs(x) < 0.03:
        square = x * x
        return x + x * square / 6 * (1 + square / 20 * (1 + square / 42))
    return (exp(x) - 1 / exp(x)) / 2


def cosh(x: float, /) -> float:
    return (exp(x) + 1 / exp(x)) / 2


def tanh(x: float, /) -> float:
    return copysign(1.0, x) if fabs(x) > 20 else sinh(x) / cosh(x)


def _common_divisor(a: int, b: int) -> int:
    while b:
        a, b = b, a % b
    return abs(a)


def gcd(*numbers: int) -> int:
    divisor = 0
    for number in numbers:
        divisor = _common_divisor(divisor, integer(number) + 0)
    return divisor


def lcm(*numbers: int) -> int:
    multiple = 1
    for number in numbers:
        multiple = abs(multiple // (gcd(multiple, number) or 1) * number)
    return multiple


def isqrt(n: int, /) -> int:
    if integer(n) < 0:
        raise ValueError("isqrt() argument must be nonnegative")
    return int(_root(n + 0.0))


def factorial(n: int, /) -> int:
    if integer(n) < 0:
        raise ValueError("factorial() not defined for negative values")
    product = 1
    for factor in range(2, n + 1):
        product *= factor
    return product


def _check_choice(n: int, k: int) -> None:
    if integer(n) < 0 or integer(k) < 0:
        raise ValueError(("n" if n < 0 else "k") + " must be a non-negative integer")


def perm(n: int, k: int | None = None, /) -> int:
    if k is None:
        return factorial(n)
    _check_choice(n, k)
    if k > n:
        return 0
    ways = 1
    for taken in range(k):
        ways *= n - taken
    return ways


def comb(n: int, k: int, /) -> int:
    _check_choice(n, k)
    if k > n:
        return 0
    ways = 1
    for taken in range(min(k, n - k)):
        shared = _common_divisor(ways, taken + 1)  # so that no step is larger than the result
        ways = ways // shared * ((n - taken) // ((taken + 1) // shared))
    return ways


def prod(items: Any, /, *, start: Any = 1) -> Any:
    product = start
    for item in items:
        product = product * item
    return product


def fsum(items: Any, /) -> float:
    """What each addition loses is summed too."""
    total = 0.0
    lost = 0.0
    for item in items:
        new = total + _real(item)
        lost += total - new + item if opl.ABS(total) >= fabs(item) else item - new + total
        total = new
    return total + lost
