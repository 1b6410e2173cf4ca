"""What every object has, unless its class says otherwise."""

from typing import Any

from opl_export.stdlib.primitives import address, described, type_name


def __init__(self: object) -> None:
    pass


def __repr__(self: object) -> str:
    if self is None:
        return "None"
    if isinstance(self, type) or self is ... or self is NotImplemented:
        return described(self)
    return described(self) + str(address(self)) + ">"


def __str__(self: object) -> str:
    return self.__repr__()


def __format__(self: object, spec: str) -> str:
    if spec:
        raise TypeError("unsupported format string passed to " + type_name(self) + ".__format__")
    return str(self)


def __hash__(self: object) -> int:
    return address(self) >> 1


def __contains__(self: Any, wanted: object) -> bool:
    if not (hasattr(self, "__iter__") or hasattr(self, "__getitem__")):
        raise TypeError("argument of type '" + type_name(self) + "' is not iterable")
    return any(item == wanted for item in self)
