"""From type annotations, and from constants, to types."""

import collections.abc as abc
import dataclasses
import inspect
import types
import typing
from collections.abc import Sequence
from enum import Enum, Flag
from typing import Annotated, Any

from opl_export.exporter.frontend.inference import InferenceError
from opl_export.exporter.frontend.inference.classes import (
    compared_fields,
    field_names,
    flag_of,
    has_special_methods,
    is_frozen,
    is_record,
    late_fields,
)
from opl_export.exporter.ir.intervals import INT_RANGE, LONGEST_STRING
from opl_export.exporter.ir.types import (
    BOOL,
    INTEGER,
    REAL,
    DiskType,
    ListType,
    OptionalType,
    RecordType,
    ScalarType,
    SingletonType,
    TupleType,
    TypeVariable,
    ValueType,
)
from opl_export.portable import Capacity, Long, OnDisk, Psion

MACHINE = SingletonType(Psion)
_MOST_IN_A_TUPLE = 4
_LISTS = (list, abc.Sequence, abc.MutableSequence, abc.Iterable, abc.Collection)
_INSTEAD: dict[Any, str] = {
    dict: "use a dataclass, or a list indexed by an IntEnum",
    set: "use a list of bools, or the bits of an int",
    frozenset: "use a tuple",
    bytearray: "use a list of ints",
}


def no_such_type(cls: Any) -> InferenceError:
    name = getattr(cls, "__name__", str(cls))
    if cls in _INSTEAD:
        return InferenceError(
            f"a {name} cannot be exported: OPL has only fixed arrays", _INSTEAD[cls]
        )
    return InferenceError(
        f"a value of type {name} cannot be exported",
        "use int, bool, float, str, an enum, a tuple, a list or a @dataclass",
    )


def _check_enum(cls: type) -> None:
    if issubclass(cls, Enum) and issubclass(cls, str | float | Flag) and not issubclass(cls, int):
        raise InferenceError(
            f"{cls.__name__} cannot be exported", "use an Enum, IntEnum or IntFlag"
        )


def name_lists(typ: ValueType, name: str) -> None:
    """Lists take the name of the first thing that holds them."""
    for suffix, component in typ.components():
        if isinstance(component, ListType) and name:
            component.root().name = component.root().name or name + suffix
            name_lists(component.root().item, name)


class Lambda:
    """A function that the program makes, and Python has not."""


class Types:
    """The types of one program, in which each class has one pool."""

    def __init__(self) -> None:
        self._classes: dict[type, ValueType] = {}
        self._open_records: list[RecordType] = []
        self._hints: dict[Any, dict[str, Any]] = {}

    def hints(self, owner: Any) -> dict[str, Any]:
        try:
            if owner not in self._hints:
                self._hints[owner] = typing.get_type_hints(owner, include_extras=True)
            return self._hints[owner]
        except (NameError, TypeError, SyntaxError, AttributeError) as error:
            raise InferenceError(
                f"the annotations of {owner.__name__} cannot be read: {error}",
                "import every name that they use, and not only under TYPE_CHECKING",
            ) from None

    def annotated(self, hint: Any, capacity: int = 0) -> ValueType:
        origin, args = typing.get_origin(hint) or hint, typing.get_args(hint)
        if origin is Annotated:
            if typing.get_args(Long)[1] in args[1:]:
                return ScalarType(int, long=True, declared=True)
            sizes = [note.size for note in args[1:] if isinstance(note, Capacity)]
            return self.annotated(args[0], max(sizes, default=capacity))
        if hint is None or hint is type(None):
            return SingletonType(None)
        if origin in (typing.Union, types.UnionType):
            return self._union(args, capacity)
        if origin is typing.Literal:
            return self.type_of(args)
        if origin is typing.Final and args:
            return self.annotated(args[0])
        if hasattr(hint, "__supertype__"):
            return self.annotated(hint.__supertype__, capacity)
        if origin in _LISTS or (origin is tuple and (not args or args[-1] is ...)):
            return ListType(
                self.annotated(args[0]) if args else TypeVariable(), capacity, origin is tuple
            )
        if origin is tuple:
            return TupleType(tuple(self.annotated(arg) for arg in args))
        if origin is OnDisk:
            return DiskType(self.annotated(args[0]) if args else TypeVariable())
        if not isinstance(origin, type) or origin in (Any, object, abc.Callable, type, range):
            return TypeVariable()
        if origin in (int, bool, float, str, bytes) or issubclass(origin, Enum):
            _check_enum(origin)
            if capacity > LONGEST_STRING:
                raise InferenceError(
                    "a string holds at most 255 characters", "use a list of shorter ones"
                )
            return ScalarType(origin, capacity=capacity, declared=True)
        if Psion in origin.__mro__:
            return MACHINE
        if getattr(origin, "_is_protocol", False) or inspect.isabstract(origin):
            return TypeVariable()
        return self.class_type(origin)

    def of_parameter(self, hint: Any, given: type) -> ValueType:
        """A function takes a subclass as it is, and leaves the width of items to their holder."""
        if hint in given.__mro__[1:] and (is_record(given) or has_special_methods(given)):
            return TypeVariable()
        typ = self.annotated(hint)
        if isinstance(typ, ListType) and isinstance(typ.item, ScalarType):
            typ.item = dataclasses.replace(typ.item, declared=False)
        return typ

    def _union(self, args: tuple[Any, ...], capacity: int) -> ValueType:
        others = [arg for arg in args if arg is not type(None)]
        inner = self.annotated(others[0], capacity) if len(others) == 1 else TypeVariable()
        return OptionalType(inner) if len(others) < len(args) else inner

    def class_type(self, cls: type) -> ValueType:
        """A small frozen class is passed about as its fields. Any other lives in a pool."""
        if cls in self._classes:
            return self._classes[cls]
        if not is_record(cls):
            raise no_such_type(cls)
        if any(record.cls is cls for record in self._open_records):
            raise InferenceError(
                f"{cls.__name__} holds a {cls.__name__}, but memory is laid out in advance",
                "keep them all in one list, and link them by their indices",
            )
        record = RecordType(cls, is_frozen(cls))
        self._open_records.append(record)
        declared = self.hints(cls)
        record.fields = {name: self.annotated(declared.get(name, Any)) for name in field_names(cls)}
        if not record.frozen:
            record.fields |= {flag_of(name): BOOL for name in late_fields(cls)}
        self._open_records.pop()
        types = tuple(record.fields.values())
        plain = all(isinstance(typ, ScalarType) for typ in types) and len(types) <= _MOST_IN_A_TUPLE
        is_value = record.frozen and plain and compared_fields(cls) == list(record.fields)
        typ = TupleType(types, cls, tuple(record.fields)) if is_value else record
        for name, field in record.fields.items():
            name_lists(field, name)
            if isinstance(field, ListType):
                field.holders.add((cls.__name__, name))
        return self._classes.setdefault(cls, typ)

    def type_of(self, constants: Sequence[Any]) -> ValueType:
        """A type that fits all of these."""
        present = [constant for constant in constants if constant is not None]
        if len(present) < len(constants):
            return OptionalType(self.type_of(present)) if present else SingletonType(None)
        classes = dict.fromkeys(map(type, present))
        if not classes:
            return TypeVariable()
        first = present[0]
        if all(issubclass(cls, int) for cls in classes):
            cls = type(first) if len(classes) == 1 else int
            return ScalarType(cls, long=any(int(number) not in INT_RANGE for number in present))
        if all(issubclass(cls, int | float) for cls in classes):
            return REAL
        if isinstance(first, Lambda) or callable(first):
            if any(constant is not first for constant in present):
                raise InferenceError("a function cannot be chosen at run time", "use if or match")
            return SingletonType(first)
        if len(classes) > 1:
            names = " and ".join(cls.__name__ for cls in classes)
            raise InferenceError(f"{names} are mixed here", "give all items the same type")
        if isinstance(first, str | bytes | Enum):
            _check_enum(type(first))
            return ScalarType(type(first))
        if is_record(type(first)):
            return self.class_type(type(first))
        if isinstance(first, OnDisk):
            return DiskType(self.type_of([item for table in present for item in table] or [0]))
        if isinstance(first, tuple | list | range):
            return self._sequence_type(present)
        raise no_such_type(type(first))

    def _sequence_type(self, sequences: Sequence[Any]) -> ValueType:
        first = sequences[0]
        items = [item for sequence in sequences for item in sequence]
        if isinstance(first, tuple) and all(len(other) == len(first) for other in sequences):
            sorts = {
                int if isinstance(item, int) else type(item) for item in items if item is not None
            }
            if len(sorts) > 1 or 1 < len(first) <= _MOST_IN_A_TUPLE:
                return TupleType(
                    tuple(self.type_of(values) for values in zip(*sequences, strict=True))
                )
        if isinstance(first, range):
            return ListType(INTEGER, frozen=True)
        return ListType(self.type_of(items), frozen=isinstance(first, tuple))
