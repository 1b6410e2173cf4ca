"""Typed declarations, through which Python calls the procedures of an app's own OPL files."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast, get_type_hints

from opl_export.language.keywords import FLOAT, INT, LONG, STRING
from opl_export.portable.host import current
from opl_export.portable.variables import device_value
from opl_export.problems import Problem
from opl_export.support.own import OwnOpl, OwnProcedure

_Function = TypeVar("_Function", bound=Callable[..., object])
_CLASSES = {INT: int, LONG: int, FLOAT: float, STRING: str}


def opl_procedure(declaration: _Function) -> _Function:
    """Makes a function stand for the OPL procedure of its name. Its body never runs."""

    @wraps(declaration)
    def call(*arguments: Any, **named: Any) -> Any:
        host = current()
        try:
            procedure = declared_by(declaration, host.facts.opl)
        except TypeError as error:
            raise Problem(str(error)) from None
        arguments = inspect.signature(declaration).bind(*arguments, **named).args
        values = map(device_value, procedure.parameters, arguments)
        result = host.call("procedure", [procedure.name, *values])
        if gives_nothing(declaration):
            return None
        return result.decode("cp850") if procedure.result == STRING else result

    vars(call)["declares_opl"] = True
    return cast(_Function, call)


def is_declaration(function: object) -> bool:
    return inspect.isfunction(function) and "declares_opl" in vars(function)


def gives_nothing(declaration: Callable[..., object]) -> bool:
    return get_type_hints(declaration).get("return") is type(None)


def declared_by(declaration: Callable[..., object], own: OwnOpl) -> OwnProcedure:
    """Raises TypeError unless the app has that procedure, with those types."""
    name = declaration.__name__
    namesakes = [each for each in own.procedures if each.name.rstrip("%&$") == name.upper()]
    if not namesakes:
        raise TypeError(f"no file under `opl` in app.toml has a procedure {name}")
    hints, parameters = get_type_hints(declaration), inspect.signature(declaration).parameters
    is_plain = all(p.default is p.empty and p.kind < p.VAR_POSITIONAL for p in parameters.values())
    for each in namesakes:
        takes = [*map(hints.get, parameters)] == [_CLASSES[kind] for kind in each.parameters]
        if is_plain and takes and hints.get("return") in (type(None), _CLASSES[each.result]):
            return each
    first = namesakes[0]
    typed = (f"p{at}: {_CLASSES[kind].__name__}" for at, kind in enumerate(first.parameters, 1))
    right = f"def {name}({', '.join(typed)}) -> {_CLASSES[first.result].__name__}"
    raise TypeError(f"{first.lines[0].file}:{first.lines[0].line} has other types: write `{right}`")
