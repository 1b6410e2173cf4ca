"""How a value of one type becomes one of another, and the type that several values share."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from opl_export.exporter.frontend.inference import InferenceError
from opl_export.exporter.ir.types import (
    ListType,
    OptionalType,
    ScalarType,
    SingletonType,
    TupleType,
    TypeVariable,
    ValueType,
    unify,
)


class Step(Enum):
    KEEP = auto()
    CONSTANT = auto()
    """It is always the same value, which is written out in the wanted type."""
    TO_FLOAT = auto()
    WRAP = auto()
    """Into an optional."""
    UNWRAP = auto()
    """Out of an optional."""
    REWRAP = auto()
    """From one optional into another."""
    ONLY_NONE = auto()
    """From an optional that has never held a value."""
    MEMBERWISE = auto()
    COLLECT = auto()
    """From a tuple of a fixed length into a pool."""
    UNPACK = auto()
    """From a pool into a tuple of a fixed length."""


@dataclass(frozen=True)
class Conversion:
    step: Step
    result: ValueType
    parts: tuple["Conversion", ...] = ()
    """Of what an optional holds, or of each member of a tuple."""
    origin: Hashable = None
    """Of a wanted type that was only inferred, and could be optional so as to keep a None."""


def conversion(given: ValueType, wanted: ValueType) -> Conversion:
    """What is still open in either type is settled by the other."""
    origin = wanted.origin if isinstance(wanted, TypeVariable) else None
    given, wanted = given.settled(), wanted.settled()
    if isinstance(given, SingletonType):
        return Conversion(Step.CONSTANT, wanted)
    if isinstance(wanted, TypeVariable):
        unify(wanted, loosened(given))
        wanted = wanted.settled()
    if isinstance(given, OptionalType) or isinstance(wanted, OptionalType):
        return _of_optionals(given, wanted, origin)
    if isinstance(wanted, ScalarType) and isinstance(given, ScalarType):
        if wanted.cls is float and given.is_integer:
            return Conversion(Step.TO_FLOAT, wanted)
        are_integers = wanted.is_integer and given.is_integer and wanted.cls is not bool
        if wanted.cls is given.cls or are_integers:
            return Conversion(Step.KEEP, wanted)
    elif isinstance(given, TupleType) and isinstance(wanted, TupleType):
        is_alike = wanted.cls is given.cls or (_is_tuple(given) and not wanted.cls)
        if len(given.items) == len(wanted.items) and is_alike:
            parts = tuple(map(conversion, given.items, wanted.items))
            return Conversion(Step.MEMBERWISE, wanted, parts)
    elif isinstance(given, TupleType) and _is_tuple(given) and isinstance(wanted, ListType):
        return Conversion(Step.COLLECT, wanted)
    elif isinstance(given, ListType) and isinstance(wanted, TupleType) and not wanted.cls:
        parts = tuple(conversion(given.item, item) for item in wanted.items)
        return Conversion(Step.UNPACK, wanted, parts)
    elif unify(wanted, given):
        return Conversion(Step.KEEP, wanted)
    raise misfit(str(given), wanted)


def _is_tuple(typ: TupleType) -> bool:
    """Rather than a small frozen dataclass."""
    return issubclass(typ.cls or tuple, tuple)


def _of_optionals(given: ValueType, wanted: ValueType, origin: Hashable) -> Conversion:
    if not isinstance(given, OptionalType):
        assert isinstance(wanted, OptionalType)
        return Conversion(Step.WRAP, wanted, (conversion(given, wanted.inner),))
    if not isinstance(wanted, OptionalType):
        return Conversion(Step.UNWRAP, wanted, (conversion(given.inner, wanted),), origin)
    if is_only_none(given):
        return Conversion(Step.ONLY_NONE, wanted)
    return Conversion(Step.REWRAP, wanted, (conversion(given.inner, wanted.inner),))


def misfit(given: str, wanted: ValueType) -> InferenceError:
    return InferenceError(
        f"this is {given}, where {wanted} is wanted",
        "a variable, field or list keeps one type: convert the value, or use another variable",
    )


def is_only_none(typ: ValueType) -> bool:
    return typ.key() == OptionalType(TypeVariable()).key()


def loosened(typ: ValueType) -> ValueType:
    """The type for a new variable that is first given a value of this one."""
    typ = typ.settled()
    if isinstance(typ, ScalarType):
        return ScalarType(typ.cls, typ.long)
    if isinstance(typ, TupleType) and not typ.cls:
        return TupleType(
            tuple(i if isinstance(i, SingletonType) else loosened(i) for i in typ.items)
        )
    if isinstance(typ, SingletonType) and typ.value is None:
        return OptionalType(TypeVariable())
    return OptionalType(loosened(typ.inner)) if isinstance(typ, OptionalType) else typ


def common_type(one: ValueType, other: ValueType) -> ValueType:
    """For a value that comes from one of two branches."""
    first, second = loosened(one), loosened(other)
    if isinstance(second, OptionalType) and not isinstance(first, OptionalType):
        return OptionalType(first)
    if isinstance(first, ScalarType) and isinstance(second, ScalarType):
        if first.cls is not second.cls and float in (first.cls, second.cls):
            return ScalarType(float)
        if first.cls is not second.cls and first.is_integer:
            return ScalarType(int)
    if isinstance(first, TupleType) and isinstance(second, TupleType):
        pairs = list(zip(first.items, second.items, strict=False))
        is_plain = not first.cls and len(first.items) == len(second.items)
        if is_plain and any(isinstance(item.settled(), OptionalType) for _, item in pairs):
            return TupleType(tuple(common_type(*pair) for pair in pairs))
    return second if isinstance(second, ListType) and isinstance(first, TupleType) else first


def settle_item(item: ValueType, given: Sequence[ValueType]) -> None:
    """In a display, a None or a float decides the type of all, wherever it stands."""
    if any(isinstance(each, SingletonType) and each.value is None for each in given):
        unify(item, OptionalType(TypeVariable()))
    elif any(each.key() is float for each in given):
        unify(item, ScalarType(float))
