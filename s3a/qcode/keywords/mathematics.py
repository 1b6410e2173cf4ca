"""The functions of floats."""

import math
from collections.abc import Callable, Sequence

from opl_export.language.errors import Error
from s3a.qcode.errors import require
from s3a.qcode.keywords.binding import BINDINGS, Binding, Group, keyword
from s3a.qcode.numbers import elementary, floats

_OF_ONE: dict[str, Callable[[float], float]] = {
    "ABS": abs,
    "ACOS": elementary.acos,
    "ASIN": elementary.asin,
    "ATAN": elementary.atan,
    "COS": elementary.cos,
    "DEG": lambda radians: floats.multiply(radians, 180 / math.pi),
    "EXP": elementary.exp,
    "INTF": lambda number: math.modf(number)[1],
    "LN": elementary.ln,
    "LOG": elementary.log,
    "RAD": lambda degrees: floats.multiply(degrees, math.pi / 180),
    "SIN": elementary.sin,
    "SQR": elementary.sqrt,
    "TAN": elementary.tan,
}
_OF_MANY: dict[str, Callable[[Sequence[float]], float]] = {
    "MAX": max,
    "MEAN": floats.mean,
    "MIN": min,
    "STD": lambda values: elementary.sqrt(floats.variance(values)) if values[1:] else 0.0,
    "SUM": floats.total,
    "VAR": floats.variance,
}
for _name in (*_OF_ONE, *_OF_MANY, *(f"{name} ARRAY" for name in _OF_MANY)):
    BINDINGS[_name] = Binding("Mathematics", _name.replace(" ", "_"), allocates=False)


class Mathematics(Group):
    def start(self) -> None:
        self._seed = 0  # so a program that never uses RANDOMIZE always gets the same numbers
        vars(self).update(_OF_ONE)
        for name, function in _OF_MANY.items():
            self._bind_statistic(name, function)

    def _bind_statistic(self, name: str, function: Callable[[Sequence[float]], float]) -> None:
        def of_array(address: int, count: int) -> float:
            require(0 < count <= self.memory.word(address - 2), Error.SUBSCRIPT)
            return function([self.memory.real(address + 8 * index) for index in range(count)])

        setattr(self, f"{name}_ARRAY", of_array)
        setattr(self, name, lambda *values: function(values[::-1]))  # as they come off the stack

    @keyword("PI")
    def pi(self) -> float:
        return math.pi

    @keyword("RANDOMIZE")
    def randomize(self, seed: int) -> None:
        self._seed = seed

    @keyword("RND")
    def random(self) -> float:
        low = next_seed(self._seed)
        self._seed = next_seed(low)
        return ((self._seed & 0x1FFFFF) << 32 | low) / 2**53


def next_seed(seed: int) -> int:
    return (seed + 1) * 0x12B9B09D & 0xFFFF_FFFF
