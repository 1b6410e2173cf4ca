"""The names that a module keeps: of procedures, globals and fields."""

from collections.abc import Iterator
from itertools import count, product
from string import ascii_lowercase, digits

from opl_export.language.keywords import FLOAT, SUFFIXES, Type
from opl_export.language.opo import Module
from opl_export.translator.tokens import tokenize

_MARKS = {"variable": "", "array": "(", "call": ":"}


def type_of(procedure: str) -> Type:
    return next((type for type, suffix in SUFFIXES.items() if procedure[-1:] == suffix), FLOAT)


def is_name(text: str, type: Type = FLOAT, kind: str = "variable") -> bool:
    """Whether the translator reads all of `text` as one name."""
    if not text.isprintable():
        return False
    token = tokenize(text + _MARKS[kind], 1)[0]
    return (token.kind, token.type) == (kind, type) and len(token.value) == len(text)


def shortest_names(type: Type) -> Iterator[str]:
    for length in count():
        for letters in product(ascii_lowercase, *[ascii_lowercase + digits] * length):
            if is_name(name := "".join(letters) + SUFFIXES[type], type):
                yield name


class Names:
    """Writes them in small letters, and replaces any that the translator would refuse or alter.

    Protectors make such names, and so does a Series 3, which has fewer keywords.
    """

    def __init__(self, module: Module) -> None:
        self.taken = {procedure.name for procedure in module.procedures}
        for each in module.procedures:
            for table in (each.globals, each.externals, each.callees):
                self.taken.update(entry.name for entry in table)
        self.replaced: dict[str, str] = {}
        self._spellings: dict[tuple[str, Type, str], str] = {}

    def procedure(self, name: str) -> str:
        return self._spell(name, type_of(name), "call")

    def variable(self, name: str, type: Type, is_array: bool = False) -> str:
        return self._spell(name, type, "array" if is_array else "variable")

    def _spell(self, name: str, type: Type, kind: str) -> str:
        key = name, type, kind
        if key not in self._spellings:
            if is_name(name, type, kind) and tokenize(name + _MARKS[kind], 1)[0].value == name:
                self._spellings[key] = name.lower() if name.isascii() else name
            else:
                spares = (f"name{number}{SUFFIXES[type]}" for number in count(1))
                spare = next(each for each in spares if each.upper() not in self.taken)
                self.taken.add(spare.upper())
                self._spellings[key] = self.replaced[name] = spare
        return self._spellings[key]
