"""A dataclass as the fields of a data file. The compiler knows each function here by its name.

OPL wants fields named in the program's text, so the compiler writes these out for each class. The
bodies do the same on CPython.
"""

import dataclasses
from collections.abc import Mapping
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from opl_export.language import charset
from opl_export.portable import opl
from opl_export.portable.fields import Field
from opl_export.portable.host import Host, current
from opl_export.problems import Problem
from opl_export.stdlib.organiser import columns

_LOGICAL_NAMES = "DCBA"  # from the end, since an app's own OPL will start with A
_MOST_COLUMNS, _LONGEST_LABELS = 32, 255
_FIELDS: dict[str, Any] = {"int": opl.LongField, "float": opl.FloatField, "bool": opl.IntField}
_FIELDS |= dict.fromkeys(("str", "date", "time", "date | None", "time | None"), opl.StrField)


class Column(NamedTuple):
    name: str
    kind: str  # `columns` has a `keep_` and a `restore_` for it
    field: Field[Any]


class Schema:
    def __init__(self, annotations: Mapping[str, str], earlier: int) -> None:
        """`earlier` counts the app's other classes of records. Raises TypeError."""
        if not 0 < len(annotations) <= _MOST_COLUMNS:
            raise TypeError(f"a record is a dataclass of 1 to {_MOST_COLUMNS} fields")
        if earlier >= len(_LOGICAL_NAMES):
            raise TypeError(f"an app can have {len(_LOGICAL_NAMES)} classes of records")
        self.logical = _LOGICAL_NAMES[earlier]
        self.columns: list[Column] = []
        for at, (name, annotation) in enumerate(annotations.items(), 1):
            if (kind := annotation.strip("'").rpartition(".")[2]) not in _FIELDS:
                raise TypeError(
                    f"a record's field cannot be {annotation}: {name} must be one of "
                    f"{', '.join(_FIELDS)}"
                )
            field = _FIELDS[kind](self.logical, f"f{at}")
            self.columns.append(Column(name, kind.replace(" | None", "_or_none"), field))
        self.fields = [column.field for column in self.columns]
        self.types = "".join(str(int(field.kind)) for field in self.fields)
        self.labels = ",".join(name.replace("_", " ").strip().capitalize() for name in annotations)
        if len(self.labels) > _LONGEST_LABELS:
            raise TypeError(
                f"the names of a record's fields take {_LONGEST_LABELS} letters at most"
            )


_SCHEMAS: WeakKeyDictionary[Host, dict[type, Schema]] = WeakKeyDictionary()


def _schema(cls: type) -> Schema:
    known = _SCHEMAS.setdefault(current(), {})
    if cls not in known:
        fields = dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ()
        annotations = {each.name: getattr(each.type, "__name__", str(each.type)) for each in fields}
        try:
            known[cls] = Schema(annotations, len(known))
        except TypeError as error:
            raise Problem(f"{cls.__name__}: {error}") from None
    return known[cls]


def logical_of(cls: type) -> int:
    """0 for A, up to 3 for D."""
    return _schema(cls).fields[0].key[0]


def types_of(cls: type) -> str:
    """A digit for each field, as OPL numbers its types."""
    return _schema(cls).types


def labels_of(cls: type) -> str:
    """With commas between them."""
    return _schema(cls).labels


def open_records(cls: type, path: str) -> int:
    """Gives 0 or an error."""
    return opl.TRAP_OPEN(path, *_schema(cls).fields)


def use_records(cls: type) -> None:
    opl.USE(_schema(cls).logical)


def read_record(cls: type) -> Any:
    """The current one."""
    values = {
        name: getattr(columns, f"restore_{kind}")(_as_in_a_script(field.value))
        for name, kind, field in _schema(cls).columns
    }
    return cls(**values)


def _as_in_a_script(value: object) -> object:
    return charset.decode(value.encode("cp850")) if isinstance(value, str) else value


def write_record(cls: type, record: object) -> None:
    """Set the current record's fields."""
    for name, kind, field in _schema(cls).columns:
        field.value = getattr(columns, f"keep_{kind}")(getattr(record, name))
