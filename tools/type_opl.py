"""Writes the type stub of the `opl` module from the keyword table.

python -m tools.type_opl
"""

from collections.abc import Iterator
from pathlib import Path
from string import ascii_lowercase

from opl_export.language.keywords import FLOAT, INT, LONG, STRING
from opl_export.portable import opl
from opl_export.portable.keywords import BY_ADDRESS, KEYWORDS, REFERENCES, VALUES, Keyword, wanted

STUB = Path(opl.__file__).with_suffix(".pyi")
_TYPES = {INT: "int", LONG: "int", FLOAT: "float", STRING: "str", None: "None"}
_CLASSES = ("Var", "Array", "Field")
_MOST_OVERLOADS = 8


def current_stub() -> str:
    classes = [getattr(opl, name) for name in sorted(vars(opl)) if name.endswith(_CLASSES)]
    lines = [
        "# Written by `python -m tools.type_opl`.",
        "from typing import Any, overload",
        "",
        "from opl_export.portable.fields import Field",
        "from opl_export.portable.variables import Element",
        *(f"from {cls.__module__} import {cls.__name__} as {cls.__name__}" for cls in classes),
        "",
        *(line for name in sorted(KEYWORDS, key=str.upper) for line in _stubs(KEYWORDS[name])),
    ]
    return "".join(f"{line}\n" for line in lines)


def _stubs(keyword: Keyword) -> Iterator[str]:
    counts = sorted(keyword.counts)
    given = [f"{n}: {_type(t)}" for n, t in zip(ascii_lowercase, keyword.letters, strict=False)]
    if len(counts) > _MOST_OVERLOADS:
        first = given[0] + " = ..." * (not counts[0])
        forms = [[first, "/", f"*more: {_type(keyword.letters[1])}"]]
    elif counts[-1] - counts[0] < len(counts):
        forms = [[*given[: counts[0]], *(f"{p} = ..." for p in given[counts[0] : counts[-1]])]]
    else:
        forms = [given[:count] for count in counts]
    result = "int" if keyword.is_trapped else _TYPES[keyword.result]
    for form in forms:
        yield from ["@overload"] * (len(forms) > 1)
        parameters = ", ".join(form + ["/"] * (bool(form) and "/" not in form))
        yield f"def {keyword.name}({parameters}) -> {result}: ..."


def _type(letter: str) -> str:
    if letter in VALUES:
        return _TYPES[VALUES[letter]]
    if letter not in REFERENCES:
        return {"N": "str | int", "p": "str | float", "D": "Field[Any]", "U": "str"}[letter]
    kind = REFERENCES[letter]
    element = [f"Element[{'Any' if kind is None else _TYPES[kind]}]"] * (letter not in "FS")
    return " | ".join([*wanted(letter), *element, *["int"] * (letter in BY_ADDRESS)])


if __name__ == "__main__":
    STUB.write_text(current_stub(), "utf-8")
