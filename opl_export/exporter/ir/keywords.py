"""Calls of OPL's keywords, typed from the one table in `opl_export.language.keywords`.

A keyword is pure, or only reads (PEEKW), or has an effect. The first two may stand anywhere in
an expression, and one that reads never moves past a call. The last, like any call, is the whole
value of its statement. A function that can fail on ordinary arguments, such as VAL, counts as
having an effect, so that its error is raised where it stands.
"""

from dataclasses import dataclass
from typing import TypeGuard

from opl_export.exporter.ir.intervals import LIMITS, Interval
from opl_export.exporter.ir.nodes import Apply, Callee, Element, Expr, Var
from opl_export.language.keywords import INT, Keyword, Type

_PURE = frozenset({
    "ABS", "ADDR", "ASC", "ATAN", "CHR$", "FLT", "HEX$", "IABS", "INT", "INTF", "LEFT$",
    "LEN", "LOC", "LOWER$", "MAX", "MID$", "MIN", "NUM$", "PI", "REPT$", "RIGHT$", "UADD",
    "UPPER$", "USUB",
})  # fmt: skip
_READING = frozenset({
    "ERR", "GHEIGHT", "GIDENTITY", "GORIGINX", "GORIGINY", "GTWIDTH", "GWIDTH", "GX", "GY",
    "KMOD", "LENALLOC", "PEEK$", "PEEKB", "PEEKF", "PEEKL", "PEEKW",
})  # fmt: skip
_PARTIAL = frozenset({"IABS", "INT", "LEFT$", "MAX", "MID$", "MIN", "NUM$", "REPT$", "RIGHT$"})
_INTERVALS = {
    **dict.fromkeys(("ASC", "KMOD", "LEN", "LOC", "PEEKB"), (0, 255)),
    **dict.fromkeys(("GHEIGHT", "GTWIDTH", "GWIDTH"), (0, LIMITS[INT][1])),
    "CHR$": (1, 1),
}

BY_ADDRESS = "ILXW"
"""The letters of a signature that take a `Reference`, or else an address."""
BY_REFERENCE = "%&.$FSV"
"""Those that take only a `Reference`."""


class Reference(Element):
    """A variable, an element or a whole array, for a keyword to read, change or find in memory.

    Making one marks the variable as aliased, so that the optimiser assumes nothing of it.
    """

    def __init__(self, variable: Var, index: Expr | None = None) -> None:
        variable.is_aliased, variable.may_widen = True, False
        self.cell = variable
        super().__init__(variable, (index,) if index else ())


@dataclass(frozen=True)
class Form(Callee):
    name: str
    switch: str
    trap: bool


class KeywordCall(Apply):
    """OPL converts each number to the type that the keyword takes. A command goes in a `Do`.

    `switch` is ON or OFF, for the commands that have them, and `trap` puts TRAP in front.
    `unproven` says that the arguments may be such as even a pure keyword refuses.
    """

    def __init__(
        self,
        keyword: Keyword,
        *args: Expr,
        switch: str = "",
        trap: bool = False,
        unproven: bool = False,
    ) -> None:
        self.keyword, self.switch, self.trap = keyword, switch, trap
        self._form = Form(keyword.name.upper(), switch, trap)
        self.has_effect = self._form.name not in _PURE and self._form.name not in _READING
        self.has_effect |= unproven and self._form.name in _PARTIAL
        super().__init__(self._form, args)

    def _take(self, args: tuple[Expr, ...]) -> None:
        super()._take(args)
        self.peeks |= self._form.name in _READING
        if self.has_effect:
            self._note_effect(self._form)

    def natural_kind(self) -> Type:
        return self.keyword.result or INT

    @property
    def letters(self) -> str:
        """Of the signature, one for each argument."""
        return self.keyword.signature.replace("|", "").replace("?", "")[: len(self.args)]

    @property
    def interval(self) -> Interval:
        return _INTERVALS.get(self._form.name, LIMITS[self.kind])


def is_keyword(expr: Expr, *names: str) -> TypeGuard[KeywordCall]:
    return isinstance(expr, KeywordCall) and expr.keyword.name in names
