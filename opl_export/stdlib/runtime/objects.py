"""The built-ins that ask an object, and the names that generated methods use."""
# ruff: noqa: F401

from typing import Any

from opl_export.stdlib.primitives import address, has_arity, inline, is_exactly, stop, type_name
from opl_export.stdlib.runtime.missing import MISSING


def len(value: Any, /) -> Any:
    if not hasattr(value, "__len__"):
        raise TypeError("object of type '" + type_name(value) + "' has no len()")
    return value.__len__()


@inline
def repr(value: object, /) -> str:
    text: object = value.__repr__()
    if not isinstance(text, str):
        raise TypeError("__repr__ returned non-string (type " + type_name(text) + ")")
    return text


@inline
def hash(value: object, /) -> int:
    if not hasattr(value, "__hash__"):
        raise TypeError("unhashable type: '" + type_name(value) + "'")
    return value.__hash__()


def id(value: object, /) -> int:
    return address(value)


@inline
def _mixed(code: int, more: int) -> int:
    return (code * 31 + (more & 0xFFFF)) & 0xFFFFF


@inline
def lesser(first: Any, second: Any) -> Any:
    return second if second < first else first


@inline
def greater(first: Any, second: Any) -> Any:
    return second if second > first else first


def same(one: Any, other: Any) -> bool:
    """`is` for a script. Here in the library, it compares numbers and texts by their values."""
    if one is not other:
        return False
    if isinstance(one, (str, float)) or (is_exactly(one, int) and not -5 <= one <= 256):
        stop("`is` cannot tell equal numbers or texts apart: use ==")
    return True


class Keywords:
    """The `**kwargs` of one call. The compiler adds a field for each, and `_dict`."""

    _dict: Any

    def __len__(self) -> Any:
        return len(self._dict())

    def __iter__(self) -> Any:
        return iter(self._dict())

    def __getitem__(self, name: str) -> Any:
        return self._dict()[name]

    def keys(self) -> Any:
        return self._dict().keys()

    def items(self) -> Any:
        return self._dict().items()
