"""What a class defines."""

import ast
import dataclasses
import inspect
import textwrap
from enum import Enum, Flag
from types import MemberDescriptorType
from typing import Any

from opl_export.exporter.frontend.inference import InferenceError
from opl_export.portable import OnDisk

_PYTHONS = ("builtins", "enum", "typing", "abc")
_ONLY_AT_IMPORT = ("__init_subclass__", "__class_getitem__", "__set_name__")


def is_record(cls: Any) -> bool:
    return dataclasses.is_dataclass(cls) or (issubclass(cls, tuple) and hasattr(cls, "_fields"))


def is_frozen(cls: Any) -> bool:
    return issubclass(cls, tuple) or cls.__dataclass_params__.frozen


def field_names(cls: Any) -> tuple[str, ...]:
    if dataclasses.is_dataclass(cls):
        return tuple(field.name for field in dataclasses.fields(cls))
    return tuple(getattr(cls, "_fields", ()))


def owner_of(cls: Any, name: str) -> Any:
    """The class from which `cls` has an attribute, if any."""
    return next((base for base in cls.__mro__ if name in vars(base)), None)


def compared_fields(cls: Any, method: str = "__eq__") -> list[str]:
    """Those of the class for which the method was made. Empty if there is no such method."""
    if not dataclasses.is_dataclass(cls):
        return list(field_names(cls))
    if getattr(cls, method) is getattr(object, method):
        return []
    owner = owner_of(cls, method)
    fields = dataclasses.fields(owner if dataclasses.is_dataclass(owner) else cls)
    return [field.name for field in fields if field.compare]


def written(cls: type, name: str) -> Any:
    """What the program puts in the place of Python's own method; None if it leaves that alone.

    This is the one answer to "does this class define this operation?". A method of a built-in
    class does not count, nor one that `dataclass`, `NamedTuple` or `Enum` made.
    """
    owner = owner_of(cls, name)
    if owner is None or owner is OnDisk or owner.__module__ in _PYTHONS:
        return None
    found = vars(owner)[name]
    function: Any = getattr(found, "__func__", found)
    if not callable(function):
        return found
    code = getattr(inspect.unwrap(function), "__code__", None)
    if code is None:  # one of Python's, under this name
        is_default = found is getattr(object, name, None) and not issubclass(cls, int | tuple)
        return None if is_default or issubclass(owner, Enum) else found
    is_made = code.co_filename == "<string>" or function.__module__ == "enum"
    return None if is_made or (is_record(owner) and function.__module__ == "collections") else found


def has_special_methods(cls: type) -> bool:
    return any(
        name.startswith("__")
        and name not in _ONLY_AT_IMPORT
        and inspect.isfunction(found)
        and written(cls, name)
        for base in cls.__mro__
        if base.__module__ not in _PYTHONS
        for name, found in vars(base).items()
    )


def behave_differently(one: type, other: type) -> bool:
    """Numbers do so only through special methods."""
    if one is not other and issubclass(one, int | float):
        return has_special_methods(one) or has_special_methods(other)
    return one is not other


def loses_class(given: type, kept: type) -> bool:
    """Whether a program could tell that a value of one class is kept as another."""
    # `flag | 4` is typed as an int, and is a flag in Python.
    has_members = issubclass(given, Enum) or (issubclass(kept, Enum) and not issubclass(kept, Flag))
    return given is not kept and (has_members or behave_differently(given, kept))


def is_equal_only_to_itself(cls: Any) -> bool:
    return cls.__eq__ is object.__eq__


def refuse_hooks(cls: type, *hooks: str) -> None:
    """For the special methods that reach into how objects are made and kept."""
    for hook in hooks:
        if written(cls, hook):
            raise InferenceError(
                f"{cls.__name__}.{hook} cannot be exported",
                "use a property, an ordinary method or __post_init__",
            )


def refuse_own_making(cls: type) -> None:
    refuse_hooks(type(cls), "__call__")
    refuse_hooks(
        cls, "__new__", "__del__", "__getattribute__", *["__setattr__"] * (not is_frozen(cls))
    )
    for name in field_names(cls) if dataclasses.is_dataclass(cls) else ():
        found = inspect.getattr_static(cls, name, None)
        if hasattr(type(found), "__set__") and not isinstance(found, MemberDescriptorType):
            raise InferenceError(
                f"{cls.__name__}.{name} is both a field and a descriptor",
                "give the field and the property different names",
            )


def runs_post_init(cls: type) -> bool:
    """Only if it was there when `dataclass` made `__init__`."""
    code = getattr(inspect.getattr_static(cls, "__init__"), "__code__", None)
    return code is not None and "__post_init__" in code.co_names


def late_fields(cls: Any) -> list[str]:
    """Those that may have no value in a new object."""
    names = [
        field.name
        for field in (dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ())
        if not field.init and field.default is field.default_factory is dataclasses.MISSING
    ]
    if not names or not runs_post_init(cls):
        return names
    statements = body_of(cls.__post_init__)
    targets = [t for s in statements if isinstance(s, ast.Assign) for t in s.targets]
    return [name for name in names if f"self.{name}" not in map(ast.unparse, targets)]


def flag_of(field: str) -> str:
    """The hidden field that tells whether a late one has been set."""
    return f"has {field}"


def body_of(function: Any) -> list[ast.stmt]:
    """Empty if its source cannot be had."""
    try:
        definition = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    except (OSError, TypeError, SyntaxError):
        return []
    return definition.body if isinstance(definition, ast.FunctionDef) else []
