"""The fields of OPL's data files: `IntField("A", "score")` is `A.score%`."""

import re
from typing import ClassVar, Generic, TypeVar

from opl_export.language.keywords import FLOAT, INT, LONG, RESERVED, STRING, SUFFIXES, Type
from opl_export.portable.host import current
from opl_export.portable.variables import device_value

_Value = TypeVar("_Value")
_LOGICAL_NAMES = ("A", "B", "C", "D")
_NAME = re.compile(r"(?!M\d$)[A-Z][A-Z0-9]*[%&$]?", re.IGNORECASE | re.ASCII)
_LONGEST_NAME = 8


def logical_number(name: object) -> int:
    if name not in _LOGICAL_NAMES:
        raise ValueError(f'a data file is "A", "B", "C" or "D", not {name!r}')
    return _LOGICAL_NAMES.index(name)


class Field(Generic[_Value]):
    """Of the current record in the file that is open under a logical name."""

    kind: ClassVar[Type]

    def __init__(self, logical: str, name: str) -> None:
        self.logical, self.name = logical, name + SUFFIXES[self.kind]
        is_legal = name.isalnum() and _NAME.fullmatch(self.name) and len(self.name) <= _LONGEST_NAME
        if not is_legal or self.name.upper() in RESERVED:
            raise ValueError(f"{self.name!r} cannot be the name of a field in OPL")
        self.key = logical_number(logical), self.name.upper().encode(), int(self.kind)

    @property
    def value(self) -> _Value:
        found = current().call("field", self.key)
        value: _Value = found.decode("cp850") if self.kind == STRING else found
        return value

    @value.setter
    def value(self, value: _Value) -> None:
        current().call("set_field", (*self.key, device_value(self.kind, value)))


class IntField(Field[int]):
    kind = INT


class LongField(Field[int]):
    kind = LONG


class FloatField(Field[float]):
    kind = FLOAT


class StrField(Field[str]):
    kind = STRING


def declaration(fields: tuple[object, ...]) -> tuple[int, tuple[tuple[bytes, int], ...]]:
    """What CREATE and OPEN say of a file: its logical number, and each field's name and type."""
    keys = [field.key for field in fields if isinstance(field, Field)]
    if len(keys) < len(fields) or len({key[0] for key in keys}) > 1:
        raise TypeError("after its name, a data file takes fields of one logical name")
    return keys[0][0], tuple(key[1:] for key in keys)
