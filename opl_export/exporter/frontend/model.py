"""Python's object model: which class a value has, and which method an operation calls.

Every operator, built-in and statement asks `method_of` before it does what a plain value would.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from opl_export.exporter.frontend.frame import (
    Dynamic,
    Frame,
    Static,
    Value,
    class_of,
    dynamic,
    list_type_of,
)
from opl_export.exporter.frontend.inference.classes import written
from opl_export.exporter.frontend.storage import either
from opl_export.exporter.ir import operations as ops
from opl_export.exporter.ir.nodes import ZERO, Expr
from opl_export.exporter.ir.objects import Catches
from opl_export.exporter.ir.types import ExceptionType, RecordType
from opl_export.exporter.optimise.fold import op
from opl_export.portable import PsionError
from opl_export.problems import SourceProblem

_FAMILIES = (int | float, str | bytes, list | tuple | range)
_MIXED = "this is a list at one time, and a tuple at another", "convert it with list() or tuple()"


def method_of(f: Frame, value: Value, name: str) -> Any:
    """The program's own method for an operation on a value, or None if Python's applies."""
    cls = class_of(value)
    method = written(cls, name)

    def agrees(other: type) -> bool:
        return written(other, name) is method

    if isinstance(value, Dynamic) and isinstance(value.type, ExceptionType):
        if not all(map(agrees, possible_errors(f, value.type))):
            raise f.refusal(f"these errors differ in {name}", "catch each class by itself")
    else:
        assume_of_class(f, value, agrees, name)
    return method


def assume_of_class(f: Frame, value: Value, holds: Callable[[type], bool], what: str) -> None:
    """Refuse, in the end, if the value can be of a class that is kept as another, and differs."""
    if isinstance(value, Static) or isinstance(value.type, RecordType) or not value.components:
        return
    cls, place, provenance = class_of(value), f.place, f.program.provenance

    def verify() -> None:
        for real in sorted(provenance.classes(value.expr), key=str):
            is_related = any(issubclass(real, each) and issubclass(cls, each) for each in _FAMILIES)
            if is_related and not holds(real):
                raise SourceProblem(
                    place,
                    f"{real.__name__} is kept as {cls.__name__} here, and they differ in {what}",
                    "a variable, field or list keeps one class: annotate it, or convert the value",
                )

    provenance.assume(verify)


def reflecting(f: Frame, left: Value, right: Value, name: str, reflected: str) -> Value | None:
    """The result of a binary operation, if Python would call one of the program's methods."""
    forward, backward = method_of(f, left, name), method_of(f, right, reflected)
    one, other = class_of(left), class_of(right)
    is_comparison = reflected != f"__r{name[2:]}"
    if backward and other is not one and issubclass(other, one):
        is_overridden = is_comparison or backward is not written(one, reflected)
        forward = None if is_overridden else forward
    elif not forward and (
        _is_built_in(one, other, name, is_comparison) or (other is one and not is_comparison)
    ):
        return None
    if forward:
        return f.call(forward, left, right)
    return f.call(backward, right, left) if backward else None


def _is_built_in(one: type, other: type, name: str, is_comparison: bool) -> bool:
    """Whether the method that `one` has from Python takes an `other`."""
    if issubclass(one, int | float) and issubclass(other, int | float):
        return True
    if not is_comparison or getattr(one, name) is getattr(object, name):
        return False
    return one is other or any(issubclass(one, c) and issubclass(other, c) for c in (tuple, str))


def _sorts(f: Frame, handle: Expr) -> set[type]:
    """Without the subclasses of list and tuple."""
    classes = f.program.provenance.classes(handle)
    return {next((base for base in (list, tuple) if issubclass(c, base)), c) for c in classes}


def exact_class(f: Frame, value: Value) -> Any:
    """As `class_of`, where it matters whether what lies in a pool is a list or a tuple."""
    if not (isinstance(value, Dynamic) and list_type_of(value)):
        return class_of(value)
    known = f.program.hindsight.sequences
    spot, place = (f.spot, *map(str, f.routine.parameters)), f.place
    guess = known.get(spot, class_of(value))

    def verify() -> None:
        sorts = _sorts(f, value.expr)
        if sorts - {guess}:
            if len(sorts) > 1 or spot in known:
                raise SourceProblem(place, *_MIXED)
            known[spot] = sorts.pop()

    f.program.provenance.assume(verify)
    return guess


def assume_list(f: Frame, items: Dynamic) -> None:
    place = f.place

    def verify() -> None:
        if (sorts := _sorts(f, items.expr)) and list not in sorts:
            raise SourceProblem(place, "a tuple cannot be changed", "use a list")

    f.program.provenance.assume(verify)


def assume_alike(f: Frame, one: Dynamic, other: Dynamic) -> None:
    """A list never equals a tuple."""
    place = f.place

    def verify() -> None:
        sorts = _sorts(f, one.expr) | _sorts(f, other.expr)
        if len(sorts) > 1 and not f.program.provenance.are_akin(one.expr, other.expr):
            cause = "a list may be compared with a tuple here, and they are never equal"
            raise SourceProblem(place, cause, _MIXED[1])

    f.program.provenance.assume(verify)


def possible_errors(f: Frame, error: ExceptionType) -> list[type]:
    """The classes that the program raises, and that a handler takes."""
    if not error.caught:
        return [error.cls]
    hindsight = f.program.hindsight
    found = [cls for cls in (*hindsight.errors, PsionError) if issubclass(cls, error.caught)]
    hindsight.inspected.setdefault(error.caught, len(hindsight.errors))
    return found or [error.caught[0]]


def by_class(f: Frame, value: Value, name: str, then: Callable[[Value], Value]) -> Value:
    """What `then` gives for the value. For an error, a branch for each class, if `name` differs."""
    if not (isinstance(value, Dynamic) and isinstance(error := value.type, ExceptionType)):
        return then(value)
    number = value.expr

    def among(classes: Sequence[type]) -> Value:
        first, *others = classes
        exactly = dynamic(ExceptionType(first), number)
        if not others:
            return then(exactly)
        test = op(ops.NE, Catches((first,), number), ZERO)
        return either(f, test, lambda: then(exactly), lambda: among(others))

    classes = sorted(possible_errors(f, error), key=lambda cls: -len(cls.__mro__))
    for cls in classes:
        _refuse_own_state(f, cls, name)
    if all(getattr(cls, name, cls) is getattr(classes[0], name, None) for cls in classes):
        return then(dynamic(replace(error, cls=classes[0]), number))
    return among(classes)


def _refuse_own_state(f: Frame, cls: type, name: str) -> None:
    codes = (getattr(vars(base).get("__init__"), "__code__", None) for base in cls.__mro__)
    if cls is not PsionError and any(code and name in code.co_names for code in codes):
        raise f.refusal(
            f"an exception keeps only its class on the device, and not its {name}",
            "keep that in a dataclass, or raise a class for each case",
        )
