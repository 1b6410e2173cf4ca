"""Each form of each OPL keyword as a Python function, from the one keyword table."""

import operator
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from opl_export.language import keywords as table
from opl_export.language.keywords import FLOAT, INT, LONG, STRING, Type
from opl_export.portable.errors import PsionError
from opl_export.portable.fields import declaration, logical_number
from opl_export.portable.host import Host, current
from opl_export.portable.variables import Element, Variable, device_value, locate

# The letters are those of the table's signatures, and four more: `p` is a value of any type, `v`
# a variable of any type that is no array, `D` a field, and `U` a data file's logical name.
VALUES = {"i": INT, "a": LONG, "l": LONG, "f": FLOAT, "s": STRING}
REFERENCES = {
    "I": INT, "L": LONG, "X": None, "W": INT, "%": INT, "&": LONG, ".": FLOAT, "$": STRING,
    "F": FLOAT, "S": STRING, "V": None, "v": None,
}  # fmt: skip
BY_ADDRESS = "ILXW"
"""The references for which a number may stand, as OPL's `#address`."""
_ARRAYS, _NO_ARRAYS = "WFS", "%&.$v"
_CLASS_NAMES = {INT: "Int", LONG: "Long", FLOAT: "Float", STRING: "Str"}
_MOST_FIELDS = 32
_AS_EXCEPTIONS = ("RAISE", "ERR")  # Python has `raise` and `except` for these


def takes(letter: str, variable: Variable, is_element: bool) -> bool:
    """Whether a variable, or one element of it, suits a reference."""
    if REFERENCES[letter] not in (None, variable.kind):
        return False
    if letter in _ARRAYS:
        return bool(variable.size) and (letter == "W" or not is_element)
    return letter not in _NO_ARRAYS or is_element or not variable.size


def wanted(letter: str) -> list[str]:
    """The classes of `opl` that a reference takes."""
    stems = [name for kind, name in _CLASS_NAMES.items() if REFERENCES[letter] in (None, kind)]
    endings = ["Var"] * (letter not in _ARRAYS) + ["Array"] * (letter not in _NO_ARRAYS)
    return [stem + ending for ending in endings for stem in stems]


@dataclass(frozen=True, eq=False)
class Keyword:
    name: str
    """In Python."""
    words: str
    """In OPL, such as `ESCAPE OFF`."""
    letters: str = field(default="", repr=False)
    counts: Collection[int] = field(default=(0,), repr=False)
    result: Type | None = field(default=None, repr=False)
    is_trapped: bool = field(default=False, repr=False)
    """It follows TRAP, and gives ERR."""

    def count_refusal(self, count: int) -> str:
        """Why it cannot take so many arguments; empty if it can."""
        if count in self.counts:
            return ""
        *few, most = sorted(self.counts)
        allowed = f"{few[0]} to " if len(few) > 8 else "".join(f"{n} or " for n in few)
        return f"opl.{self.name}() takes {allowed}{most} arguments, not {count}"

    def __call__(self, *arguments: Any) -> Any:
        if len(arguments) not in self.counts:
            raise TypeError(self.count_refusal(len(arguments)))
        host = current()
        given = [self._argument(host, *pair) for pair in zip(self.letters, arguments, strict=False)]
        if not self.is_trapped:
            result = self._run(host, arguments, given)
            return result.decode("cp850") if self.result == STRING else result
        try:
            self._run(host, arguments, given)
        except PsionError as error:
            return int(error.code)
        return 0

    def _run(self, host: Host, arguments: tuple[Any, ...], given: list[Any]) -> Any:
        if self.words in ("INPUT", "EDIT"):
            return self._input(host, *_split(arguments[0]))
        if self.words == "ADDR":
            return _signed(given[0])
        binding = self.words
        if self.letters == "p":
            binding = f"{binding} {_kind(*arguments).name}" if given else f"{binding.lower()}_line"
        elif "D" in self.letters:
            given = [given[0], declaration(arguments[1:])]
        elif self.letters == "Fi":
            binding += " ARRAY"
        elif self.words == "IOOPEN" and isinstance(given[1], int):
            binding += " UNIQUE"
        return host.call(binding, given)

    def _input(self, host: Host, variable: Variable, index: int | None) -> None:
        if variable.kind != STRING:
            value = host.call(f"INPUT {variable.kind.name}", [self.is_trapped])
        else:
            old = device_value(STRING, variable._read(index) if self.words == "EDIT" else "")
            capacity = locate(host, variable, index)[1]
            value = host.call("INPUT STRING", [self.is_trapped, old, capacity]).decode("cp850")
        variable._write(value, index)

    def _argument(self, host: Host, letter: str, value: Any) -> Any:
        if letter in "DU":
            return value if letter == "D" else logical_number(value)
        if letter == "N":
            letter = "s" if isinstance(value, str) else "i"
        if letter == "a":
            number = operator.index(value)
            return _signed(number) if 0 <= number <= 0xFFFF else device_value(INT, number)
        if letter in VALUES or letter == "p":
            return device_value(VALUES[letter] if letter in VALUES else _kind(value), value)
        if letter in BY_ADDRESS and isinstance(value, int):
            return device_value(INT, value)
        variable, index = _split(value)
        if not isinstance(variable, Variable) or not takes(letter, variable, index is not None):
            classes = " or ".join(wanted(letter))
            raise TypeError(f"opl.{self.name}() wants an opl.{classes}, not {type(value).__name__}")
        address, capacity = locate(host, variable, index)
        return (address, capacity) if letter in "$S" else _signed(address)


def _split(reference: Any) -> tuple[Any, int | None]:
    return reference if isinstance(reference, Element) else (reference, None)


def _signed(address: int) -> int:
    return (address + 0x8000 & 0xFFFF) - 0x8000


def _kind(value: object) -> Type:
    return STRING if isinstance(value, str) else FLOAT if isinstance(value, float) else LONG


def _forms(entry: table.Keyword) -> Iterator[Keyword]:
    name, words = entry.name.replace("$", "_S"), entry.name
    letters, counts = entry.signature.replace("|", "").replace("?", ""), set(entry.codes)
    if words in table.STATISTICS:
        counts.remove(0)
        yield Keyword(f"{name}_ARRAY", words, "Fi", (2,), FLOAT)
    if entry.after_on:
        yield Keyword(f"{name}_ON", f"{words} ON", letters, counts)
    elif counts:
        yield Keyword(name, words, letters, counts, entry.result)
    for switch in entry.switches:
        if not (entry.after_on and switch == "ON"):
            yield Keyword(f"{name}_{switch}", f"{words} {switch}")


def _keywords() -> Iterator[Keyword]:
    entries = (*table.COMMANDS.values(), *table.FUNCTIONS.values())
    plain = [
        *(form for entry in entries if entry.name not in _AS_EXCEPTIONS for form in _forms(entry)),
        Keyword("PRINT", "PRINT", "p", (0, 1)),
        Keyword("LPRINT", "LPRINT", "p", (0, 1)),
        Keyword("gPRINT", "gPRINT", "p", (1,)),
        Keyword("INPUT", "INPUT", "v", (1,)),
        Keyword("EDIT", "EDIT", "$", (1,)),
        Keyword("USE", "USE", "U", (1,)),
        *(
            Keyword(word, word, "s" + "D" * _MOST_FIELDS, range(2, _MOST_FIELDS + 2))
            for word in ("CREATE", "OPEN", "OPENR")
        ),
    ]
    for form in plain:
        yield form
        if form.words.upper() in table.TRAPPABLE:
            yield replace(form, name=f"TRAP_{form.name}", is_trapped=True)


KEYWORDS = {keyword.name: keyword for keyword in _keywords()}
