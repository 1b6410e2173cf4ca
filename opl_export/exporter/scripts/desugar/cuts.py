"""`a, b = text.split(",")`, and the same with `partition`, with no list or tuple between."""

import ast
import string
from abc import ABC
from functools import partial

from opl_export.exporter.scripts import core
from opl_export.exporter.scripts.core import Operand, Variable
from opl_export.exporter.scripts.desugar.builder import ZERO
from opl_export.exporter.scripts.desugar.loops import Loops
from opl_export.exporter.scripts.entities import Constant

_CASELESS = set(string.punctuation + string.digits + " \t\n")


class Cuts(Loops, ABC):
    def cut(self, targets: list[ast.expr], call: ast.expr) -> list[Operand] | None:
        """The value for each target. None leaves to the library what is not plain."""
        match call:
            case ast.Call(ast.Attribute(owner, name), [ast.Constant(str(sep)), *more], []):
                pass
            case _:
                return None
        count, limits = len(targets), [getattr(each, "value", None) for each in more]
        is_split = name == "split" and limits in ([], [count - 1]) and count > 1
        is_plain = sep and set(sep) <= _CASELESS and ast.Starred not in map(type, targets)
        if not is_plain or not (is_split or (name, count, limits) == ("partition", 3, [])):
            return None
        text = self.assigned(self.value(owner))
        parts = [Variable(getattr(each, "id", ""), is_temporary=False) for each in targets]
        test = self.truth(partial(self.primitive, "fits", text))
        with self.into() as quick:
            rest = self.primitive("head", text)
            if is_split:
                self._split(rest, sep, parts, is_limited=bool(limits))
            else:
                self._partition(rest, sep, parts)
        with self.into() as general:
            pieces = self.method(text, name, Constant(sep), *self.values(more))
            for part, piece in zip(parts, self.unpacked(targets, pieces), strict=True):
                self.emit(core.Copy(self.made(piece)), part)
        self.emit(core.Branch(test, quick, general))
        return [*parts]

    def _cut_at(self, rest: Operand, sep: str, at: Operand, part: Variable) -> Operand:
        self.emit(core.Copy(self.runtime("cuts.before", rest, at)), part)
        return self.runtime("cuts.after", rest, at, Constant(len(sep)))

    def _split(self, rest: Operand, sep: str, parts: list[Variable], is_limited: bool) -> None:
        wanted = Constant(len(parts))
        for found, part in enumerate(parts[:-1], 1):
            at = self.primitive("place", rest, Constant(sep))
            with self.when(self.truth(partial(self.binary, "eq", at, ZERO))):
                self.runtime("cuts.too_few", wanted, Constant(found))
            rest = self._cut_at(rest, sep, at, part)
        if not is_limited:
            with self.when(self.truth(partial(self.primitive, "place", rest, Constant(sep)))):
                self.runtime("cuts.too_many", wanted)
        self.emit(core.Copy(rest), parts[-1])

    def _partition(self, text: Operand, sep: str, parts: list[Variable]) -> None:
        at = self.primitive("place", text, Constant(sep))
        with self.into() as found:
            self.emit(core.Copy(self._cut_at(text, sep, at, parts[0])), parts[2])
            self.emit(core.Copy(Constant(sep)), parts[1])
        with self.into() as absent:
            for part, value in zip(parts, (text, Constant(""), Constant("")), strict=True):
                self.emit(core.Copy(value), part)
        self.emit(core.Branch(core.Truth([], at), found, absent))
