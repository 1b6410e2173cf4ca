"""Calls with `**` of a dict, whose keys are not known at export."""

from typing import Any

from opl_export.stdlib.primitives import type_name
from opl_export.stdlib.runtime.objects import Keywords


def _check_mapping(given: Any, function: str) -> None:
    if not isinstance(given, dict):
        raise TypeError(f"{function}() argument after ** must be a mapping, not {type_name(given)}")


def check(given: Any, function: str, known: Any) -> None:
    _check_mapping(given, function)
    for name in given:
        if name not in known:
            raise TypeError(f"{function}() got an unexpected keyword argument {name!r}")


def others(given: Any, function: str, known: Any, passed: Any) -> Any:
    """Those that are left for `**kwargs`."""
    _check_mapping(given, function)
    for name in given:
        if not isinstance(name, str):
            raise TypeError("keywords must be strings")
        if name in passed:
            raise TypeError(f"{function}() got multiple values for argument {name!r}")
    return {name: value for name, value in given.items() if name not in known}


def merged(written: Keywords, more: Any) -> Any:
    return {**written._dict(), **more} if written else more


def as_dict(keywords: Any) -> Any:
    return keywords._dict() if isinstance(keywords, Keywords) else keywords
