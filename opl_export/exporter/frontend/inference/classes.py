"""What a class defines."""

import dataclasses
from typing import Any


def is_record(cls: Any) -> bool:
    return dataclasses.is_dataclass(cls) or (issubclass(cls, tuple) and hasattr(cls, "_fields"))


def is_frozen(cls: Any) -> bool:
    return issubclass(cls, tuple) or cls.__dataclass_params__.frozen


def field_names(cls: Any) -> tuple[str, ...]:
    if dataclasses.is_dataclass(cls):
        return tuple(field.name for field in dataclasses.fields(cls))
    return tuple(getattr(cls, "_fields", ()))


def compared_fields(cls: Any) -> list[str]:
    """Empty for a class whose objects are equal only to themselves."""
    if not dataclasses.is_dataclass(cls):
        return list(field_names(cls))
    has_eq = cls.__eq__ is not object.__eq__
    return [field.name for field in dataclasses.fields(cls) if field.compare and has_eq]
