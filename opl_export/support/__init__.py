"""The OPL that the back end's own code calls, and the choosing of what one app needs of it.

Each .opl file here holds GLOBAL lines and procedures. What stands between them is commentary.
They may call `pathOf$:`, `find$:` and `fatal:`, which are exported from `portable.home`.
"""

import re
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files

from opl_export.support.own import OwnOpl

_GLOBALS = re.compile(r"^GLOBAL (.+)$", re.MULTILINE)
_DECLARATION = re.compile(r"(\w+[%&$]?)(?:\([\d,]+\))?")
_PROCEDURE = re.compile(r"^PROC (\w+[%&$]?:).*?^ENDP$", re.MULTILINE | re.DOTALL)
_TOKEN = re.compile(r'"[^"\n]*"|\bREM\b.*|([A-Za-z]\w*[%&$]?:?)')


@dataclass(frozen=True)
class AppFacts:
    name: str
    icon: str
    pictures: tuple[str, ...] = ()
    cache: int = 8000
    checks: bool = True
    """Whether the app checks its indices, its unset variables and its uses of None."""
    for_debugger: bool = False
    """Whether the app's own functions and variables are safe from the optimiser."""
    extension: str = ""
    """Of the files that it owns on the System screen, in capitals."""
    opl: OwnOpl = field(default_factory=OwnOpl)
    grey: bool = True
    """Whether the screen has a grey plane."""
    compact: bool = False
    """Whether to keep the calls whose writing out would take more code or memory."""

    @property
    def type(self) -> int:
        """As OPL's TYPE: an icon of 48x48 and, with files, any number of copies that switch."""
        return 0x1003 if self.extension else 0x1000

    @cached_property
    def picture_list(self) -> str:
        """Ten characters for each name, so that the device can turn a position into an index."""
        return "".join(f",{name.upper()},".ljust(10) for name in self.pictures)


@dataclass(frozen=True)
class Linked:
    globals: list[str]
    procedures: list[str]


@cache
def _library() -> tuple[dict[str, str], dict[str, str]]:
    """Global declarations and procedure texts, by upper-case name."""
    sources = sorted(files(__name__).iterdir(), key=lambda source: source.name)
    text = "\n".join(s.read_text("ascii") for s in sources if s.name.endswith(".opl"))
    declared = _DECLARATION.finditer(",".join(_GLOBALS.findall(text)))
    return (
        {match[1].upper(): match[0] for match in declared},
        {match[1].upper(): match[0] for match in _PROCEDURE.finditer(text)},
    )


def _names(code: str) -> set[str]:
    return {name.upper() for name in _TOKEN.findall(code) if name}


def reserved_names() -> frozenset[str]:
    """The globals and procedures of the library, in upper case, with suffix and without colon."""
    variables, procedures = _library()
    return frozenset(name.removesuffix(":") for name in (*variables, *procedures))


def link(code: str) -> Linked:
    """What `code` reaches of the library, directly or not."""
    variables, procedures = _library()
    reached: set[str] = set()
    found = _names(code)
    while found:
        reached |= found
        found = _names("\n".join(procedures.get(name, "") for name in found)) - reached
    return Linked(
        [declaration for name, declaration in variables.items() if name in reached],
        [text for name, text in procedures.items() if name in reached],
    )
