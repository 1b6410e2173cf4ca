"""The methods of Python's own classes, however they are reached: `word.lower()`, `str.lower`."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

from opl_export.exporter.frontend import lists, text
from opl_export.exporter.frontend.constants import table
from opl_export.exporter.frontend.frame import NONE, Frame, Static, Value, class_of, describe
from opl_export.exporter.frontend.operators import at_export
from opl_export.exporter.frontend.storage import fit, make_list
from opl_export.exporter.frontend.walks import items_of, sequence
from opl_export.exporter.ir.types import ListType, TypeVariable

Keywords = Mapping[str, Value]
_LONGEST_DISPLAY = 8


@cache
def signature_of(function: Any) -> inspect.Signature:
    """A decorator's wrapper has its own, whatever `functools.wraps` says."""
    return inspect.signature(function, follow_wrapped=False)


def checked(f: Frame, lowering: Callable[..., Value], what: Any, *args: Any, **named: Any) -> Value:
    """Call the lowering of a built-in, if it takes these arguments."""
    try:
        signature_of(lowering).bind(f, *args, **named)
    except TypeError:
        name = getattr(what, "__name__", what)
        # A method's first argument stands before the dot.
        taken = list(signature_of(lowering).parameters.values())[1 + isinstance(what, str) :]
        shown = ", ".join(p.name + "=..." * (p.default is not p.empty) for p in taken)
        raise f.refusal(
            f"{name}() cannot be exported with these arguments", f"use {name}({shown})"
        ) from None
    return lowering(f, *args, **named)


def builtin_method(
    f: Frame, owner: Value, name: str, args: Sequence[Value], named: Keywords
) -> Value:
    cls = class_of(owner)
    constants = [arg.value for arg in args if isinstance(arg, Static)]
    is_reading = issubclass(cls, str | bytes | int | float | tuple | frozenset | range) or (
        issubclass(cls, dict) and name in ("get", "keys", "values", "items")
    )
    if isinstance(owner, Static) and len(constants) == len(args) and not named and is_reading:
        result = at_export(f, at_export(f, getattr, owner.value, name).value, *constants)
        return display(f, result.value) if isinstance(result.value, list) else result
    if (
        isinstance(owner, Static)
        and issubclass(cls, dict)
        and name == "get"
        and len(args) in (1, 2)
    ):
        default = f.hold((*args, NONE)[1])
        return lists.looked_up(f, owner.value, args[0], lambda: default)
    if method := {str: text.METHODS, bytes: text.BYTES_METHODS}.get(cls, {}).get(name):
        return checked(f, method, name, owner, *args, **named)
    if issubclass(cls, list | tuple) and name in lists.READING:
        items = (
            table(f, owner.value)
            if isinstance(owner, Static)
            else fit(f, owner, ListType(TypeVariable()))
        )
        return checked(f, lists.READING[name], name, items, *args, **named)
    if name in lists.CHANGING:
        return checked(f, lists.CHANGING[name], name, lists.changeable(f, owner), *args, **named)
    if name in ("join", "extend") and hasattr(cls, name):
        raise f.refusal(f"{name}() cannot be reached in this way", f"write value.{name}(items)")
    advice = "use an f-string" if name == "format" else "write a function that does it"
    raise f.refusal(f"{describe(owner)}.{name}() is not on the device", advice)


def display(f: Frame, constants: list[Any]) -> Value:
    if len(constants) > _LONGEST_DISPLAY and all(type(c) in (int, bool, str) for c in constants):
        return lists.collected(f, items_of(f, sequence(f, Static(tuple(constants)))))
    return make_list(f, lambda: [Static(constant) for constant in constants])
