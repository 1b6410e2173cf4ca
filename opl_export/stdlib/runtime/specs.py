"""Quick ways for the usual format specifications, which the compiler has taken apart.

Each is also given the whole specification, for a value of another class.
"""

from typing import Any

from opl_export.portable import opl
from opl_export.stdlib.primitives import head, inline, is_exactly, joined, type_name
from opl_export.stdlib.runtime.decimals import fixed
from opl_export.stdlib.runtime.infinity import Infinity

_LEFT, _RIGHT, _CENTRE = 60, 62, 94
_NEAR_A_TIE = 0.49999


def _padded(text: str, fill: str, align: int, width: int) -> Any:
    """The width is at most 255."""
    spare = width - len(text)
    if spare <= 0:
        return text
    before = 0 if align == _LEFT else spare >> 1 if align == _CENTRE else spare
    return joined(joined(opl.REPT_S(fill, before), head(text)), opl.REPT_S(fill, spare - before))


def _grouped(text: str, end: int) -> str:
    """With commas among the digits before `end`."""
    first = 1 if opl.ASC(text) == 45 else 0
    while end - 3 > first:
        end -= 3
        text = joined(joined(opl.LEFT_S(text, end), ","), opl.MID_S(text, end + 1, 255))
    return text


def _signed(text: str, fill: str, align: int, width: int) -> Any:
    """With no alignment, zeros go after the sign."""
    if align == 0 and fill == "0" and opl.ASC(text) == 45:
        return joined("-", _padded(opl.MID_S(text, 2, 255), fill, _RIGHT, width - 1))
    return _padded(text, fill, align or _RIGHT, width)


@inline
def plain(value: Any, spec: str, fill: str, align: int, width: int) -> Any:
    if is_exactly(value, str):
        return _padded(value, fill, align or _LEFT, width)
    return whole(value, spec, fill, align, width)


@inline
def text(value: Any, spec: str, fill: str, align: int, width: int) -> Any:
    if is_exactly(value, str):
        return _padded(value, fill, align or _LEFT, width)
    return value.__format__(spec)


@inline
def whole(value: Any, spec: str, fill: str, align: int, width: int) -> Any:
    if is_exactly(value, int):
        return _signed(str(value), fill, align, width)
    return value.__format__(spec)


def grouped(value: Any, spec: str, fill: str, align: int, width: int) -> Any:
    if is_exactly(value, int):
        digits = str(value)
        return _padded(_grouped(digits, len(digits)), fill, align or _RIGHT, width)
    return value.__format__(spec)


@inline
def only(value: Any) -> Any:
    """What `template % value` shows in the template's one field."""
    if not isinstance(value, tuple):
        return value
    if len(value) == 0:
        raise TypeError("not enough arguments for format string")
    if len(value) > 1:
        raise TypeError("not all arguments converted during string formatting")
    return value[0]


@inline
def truncated(value: Any) -> int:
    if isinstance(value, str) or not (isinstance(value, (int, float)) or hasattr(value, "__int__")):
        raise TypeError("%d format: a real number is required, not " + type_name(value))
    return int(value)


@inline
def real(value: Any) -> Any:
    if isinstance(value, Infinity):
        return value
    if not (isinstance(value, (int, float)) or hasattr(value, "__float__")):
        raise TypeError("must be real number, not " + type_name(value))
    return float(value)


def _decimals(value: float, places: int, scale: float) -> str:
    """OPL's FIX$ is right, unless the value is large or near a tie, or rounds to zero."""
    size = opl.ABS(value)
    if size < 1e9 / scale:
        scaled = size * scale + 0.5
        if scaled > 1 and opl.ABS(scaled - opl.INTF(scaled) - 0.5) < _NEAR_A_TIE:
            return opl.FIX_S(value, places, 20)
    return joined("-" if value < 0 else "", head(fixed(size, places)))


def point(
    value: Any, spec: str, fill: str, align: int, width: int, places: int, scale: float, comma: bool
) -> Any:
    """`scale` is 10 to the power of `places`, which is at most 6."""
    if not (is_exactly(value, float) or is_exactly(value, int)):
        return value.__format__(spec)
    digits = _decimals(value + 0.0, places, scale)
    if comma:
        digits = _grouped(digits, len(digits) - places - 1 if places else len(digits))
    return _signed(digits, fill, align, width) if width else digits
