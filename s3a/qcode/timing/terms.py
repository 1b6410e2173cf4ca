"""The terms that an instruction costs every time, whatever its operands hold."""

from collections.abc import Iterator
from functools import cache

from opl_export.language.instructions import Instruction
from opl_export.language.keywords import FLOAT, INT, LONG, STATISTICS, STRING
from s3a.qcode.keywords.binding import BINDINGS, keyword_name

_KINDS_BY_GROUP = {
    "Calendar": "system", "Channels": "files", "Console": "drawing", "Control": "instructions",
    "Database": "files", "Dialogs": "dialogs", "Drawing": "drawing", "Files": "files",
    "Keyboard": "system", "Mathematics": "floats", "Modules": "loading", "Services": "system",
    "DataServices": "system", "Objects": "system",
    "Storage": "instructions", "Strings": "strings",
}  # fmt: skip
_KINDS_BY_KEYWORD = {
    name: kind
    for kind, names in {
        "heap": "ALLOC REALLOC ADJUSTALLOC LENALLOC FREEALLOC",
        "strings": "ASC CHR$ LEN PEEK$ POKE$",
        "floats": "EVAL FLT INT",
        "calls": "call_by_name return_nothing",
        "sound": "BEEP",
        "system": "IOA IOC IOW IOCANCEL IOWAIT IOWAITSTAT IOSIGNAL IOYIELD",
    }.items()
    for name in names.split()
}
_LISTS = {*STATISTICS, "mCARD", "dBUTTONS", "DIAMINIT"}  # these take any number of arguments
_LETTERS = {INT: "%", LONG: "&", FLOAT: ".", STRING: "$", None: ""}
# On the ROM these are the same code, or as quick.
_ALIKE = {"<=": "<", ">": "<", ">=": "<", "<>": "=", "OR": "AND", "USUB": "UADD"}
_ALIKE |= dict.fromkeys(["-%", "*%", "/%", ">%", "<%"], "+%")


@cache
def keyword_term(name: str, detail: str = "") -> str:
    binding = BINDINGS.get(name) or BINDINGS.get(name.partition(" ")[0])
    kind = _KINDS_BY_KEYWORD.get(name) or (binding and _KINDS_BY_GROUP[binding.group])
    return f"{kind or 'instructions'}: {name} {detail}".rstrip()


def terms_of(instruction: Instruction) -> Iterator[tuple[str, int]]:
    """Each with how many times it counts."""
    name, kind = _ALIKE.get(instruction.name, instruction.name), instruction.type
    if (keyword := keyword_name(instruction)) in BINDINGS:
        yield keyword_term(keyword), 1
        if name in _LISTS:
            yield keyword_term(keyword, "arguments"), len(instruction.arguments)
    elif name in ("call", "RETURN"):
        return  # a frame's price has these
    elif kind is None or name in _KINDS_BY_KEYWORD:
        yield keyword_term(name), 1
    else:
        types = {kind, instruction.result}
        group = "floats" if FLOAT in types else "strings" if STRING in types else "instructions"
        yield f"{group}: {name} {_LETTERS[kind]}{_LETTERS[instruction.result]}", 1
        if name == "constant" and kind == STRING:
            yield "strings: constant bytes", len(instruction.operand)
