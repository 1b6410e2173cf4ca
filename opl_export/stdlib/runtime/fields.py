"""An object's fields by their names: `vars`, `asdict`, and `getattr` with a computed name."""

from typing import Any, NoReturn

from opl_export.stdlib.modules.copy import deepcopy
from opl_export.stdlib.primitives import named, refuse, stop, type_name
from opl_export.stdlib.runtime.dicts import Dict


@named("dict")
class Fields(Dict):
    """A copy, so a change to it would be lost."""

    def _put(self, name: str, value: Any) -> None:
        Dict.__setitem__(self, name, value)

    def __setitem__(self, *_: Any, **__: Any) -> NoReturn:
        refuse("an object's __dict__ cannot be changed", "assign the attribute, or use setattr()")

    __delitem__ = __setitem__
    __ior__ = __setitem__
    update = __setitem__
    setdefault = __setitem__
    pop = __setitem__
    popitem = __setitem__
    clear = __setitem__


def as_dict(value: Any) -> Any:
    if not hasattr(value, "_converted_fields"):
        raise TypeError("asdict() should be called on dataclass instances")
    return value._converted_fields(_plain)


def _plain(value: Any) -> Any:
    if hasattr(value, "_converted_fields"):
        return value._converted_fields(_plain)
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, tuple) and not hasattr(value, "_fields"):
        return tuple([_plain(item) for item in value])
    return deepcopy(value)


def check_name(name: Any) -> None:
    """Of one that is none of the object's own."""
    if not isinstance(name, str):
        raise TypeError("attribute name must be string, not '" + type_name(name) + "'")
    if name[:2] == "__" and name[-2:] == "__":
        stop("the name of a special attribute must be written out")


def cannot_search(owner: Any) -> NoReturn:
    stop("the name of an attribute of " + type_name(owner) + " must be written out")


def cannot_add(name: str) -> NoReturn:
    stop("setattr() cannot add " + repr(name) + ": give it a first value in __init__")
