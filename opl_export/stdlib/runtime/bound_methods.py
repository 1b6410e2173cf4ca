"""Two bound methods are equal if their functions and objects are the same."""

from typing import Any

from opl_export.stdlib.primitives import address, type_name


def __eq__(self: Any, other: Any) -> bool:
    if not hasattr(other, "_function") or type_name(other) != "method":
        return NotImplemented
    return self._function is other._function and self._self is other._self


def __hash__(self: Any) -> int:
    return address(self._function) >> 1
