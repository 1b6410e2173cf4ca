"""Works out what the user asks for, in Python, on copies of the program's variables."""

import re
from typing import Any

from opl_export.problems import Problem
from s3a.stacks.frames import Frame

_OPL_WORD = re.compile(r'"[^"]*"|\b[A-Za-z]\w*[%&$]?(\()?|<>|(?<![<>=!])=(?!=)')
_OPL_OPERATORS = {"=": "==", "<>": "!=", "AND": "and", "OR": "or", "NOT": "not"}


def evaluate(text: str, frame: Frame, in_python: bool) -> Any:
    names = frame.globals() | frame.variables()
    if not in_python:
        text, names = _from_opl(text, {name.upper(): value for name, value in names.items()})
    try:
        return eval(text, names)
    except NameError as error:
        raise Problem(f"{error.name} has no value here, or the device does not keep it") from None
    except (Exception, SystemExit) as error:
        raise Problem(f"{type(error).__name__}: {error}") from None


def _from_opl(text: str, variables: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """OPL's names, subscripts and comparisons as Python's."""
    names: dict[str, Any] = {}

    def rewritten(word: re.Match[str]) -> str:
        name, bracket = word[0].upper().removesuffix("("), word[1] or ""
        if name in _OPL_OPERATORS:
            return f" {_OPL_OPERATORS[name]} {bracket}"
        if name.startswith('"'):
            return repr(word[0][1:-1])
        if name not in variables and f"{name}()" not in variables:
            raise Problem(f"there is no variable {word[0].removesuffix('(')} here")
        array = variables.get(f"{name}()", [])
        value = variables.get(name, array)
        key = f"v{len(names)}"
        names[key] = (lambda at=None: _element(array, at)) if bracket else value
        return key + bracket

    return _OPL_WORD.sub(rewritten, text), names


def _element(array: list[Any], at: int | None) -> Any:
    if at is not None and not 1 <= at <= len(array):
        raise IndexError(f"the array has {len(array)} elements, counted from 1")
    return array if at is None else array[at - 1]
