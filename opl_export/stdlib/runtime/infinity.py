"""`float("inf")` and `math.inf`. The machine's floats have no such value, so it is an object."""

from typing import Any

from opl_export.stdlib.primitives import named, stop
from opl_export.stdlib.runtime.formatting import laid_out, parse


@named("float")
class Infinity:
    def __init__(self, sign: int) -> None:
        self._sign = sign

    def _above(self, other: Any) -> int:
        """Positive, zero or negative."""
        return self._sign - other._sign if isinstance(other, Infinity) else self._sign

    def __eq__(self, other: object) -> bool:
        return self._above(other) == 0

    def __hash__(self) -> int:
        return self._sign * 314159

    def __lt__(self, other: Any) -> Any:
        return self._above(other) < 0 if _is_number(other) else NotImplemented

    def __le__(self, other: Any) -> Any:
        return self._above(other) <= 0 if _is_number(other) else NotImplemented

    def __gt__(self, other: Any) -> Any:
        return self._above(other) > 0 if _is_number(other) else NotImplemented

    def __ge__(self, other: Any) -> Any:
        return self._above(other) >= 0 if _is_number(other) else NotImplemented

    def __neg__(self) -> "Infinity":
        return _NEGATIVE if self._sign > 0 else INFINITY

    def __pos__(self) -> "Infinity":
        return self

    def __abs__(self) -> "Infinity":
        return INFINITY

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, (int, float, Infinity)):
            return NotImplemented
        if isinstance(other, Infinity) and other._sign != self._sign:
            stop("a float cannot be nan")
        return self

    def __radd__(self, other: Any) -> Any:
        return self.__add__(other)

    def __sub__(self, other: Any) -> Any:
        return self.__add__(-other)

    def __rsub__(self, other: Any) -> Any:
        return (-self).__add__(other)

    def __mul__(self, other: Any) -> Any:
        if not isinstance(other, (int, float, Infinity)):
            return NotImplemented
        if other == 0:
            stop("a float cannot be nan")
        return -self if other < 0 else self

    def __rmul__(self, other: Any) -> Any:
        return self.__mul__(other)

    def __truediv__(self, other: Any) -> Any:
        if isinstance(other, Infinity):
            stop("a float cannot be nan")
        if other == 0:
            raise ZeroDivisionError("float division by zero")
        return self.__mul__(other)

    def __rtruediv__(self, other: Any) -> Any:
        return 0.0 if isinstance(other, (int, float)) else NotImplemented

    def __floordiv__(self, other: Any) -> Any:
        stop("a float cannot be nan")

    def __mod__(self, other: Any) -> Any:
        stop("a float cannot be nan")

    def __pow__(self, other: Any) -> Any:
        stop("inf can only be compared, added, multiplied and divided")

    def __rpow__(self, other: Any) -> Any:
        return self.__pow__(other)

    def __rfloordiv__(self, other: Any) -> Any:
        return self.__pow__(other)

    def __rmod__(self, other: Any) -> Any:
        return self.__pow__(other)

    def __float__(self) -> float:
        return float(self.__pow__(0))

    def __int__(self) -> int:
        raise OverflowError("cannot convert float infinity to integer")

    def __round__(self, ndigits: int | None = None) -> Any:
        return self.__int__() if ndigits is None else self

    def __repr__(self) -> str:
        return "inf" if self._sign > 0 else "-inf"

    def __format__(self, text: str) -> str:
        spec = parse(text, "float")
        spec.grouping = 0
        word = "inf%" if spec.kind == 37 else "INF" if 65 <= spec.kind <= 90 else "inf"
        return laid_out(self._sign < 0, "", "", word, spec, 3)


def _is_number(value: object) -> bool:
    return isinstance(value, (int, float, Infinity))


INFINITY = Infinity(1)
_NEGATIVE = Infinity(-1)
