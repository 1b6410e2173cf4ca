"""Lends the device library to a compiler that writes its own IR."""

import ast
from collections.abc import Callable
from typing import Any

from opl_export.exporter.frontend import device
from opl_export.exporter.frontend.constants import as_dynamic
from opl_export.exporter.frontend.frame import (
    Compilation,
    Frame,
    Names,
    Routine,
    Static,
    Value,
    dynamic,
)
from opl_export.exporter.frontend.functions import Lowering
from opl_export.exporter.frontend.keywords import scalar
from opl_export.exporter.ir.nodes import Block, Expr, Proc, Stmt
from opl_export.exporter.ir.types import ScalarType, SingletonType
from opl_export.portable import Psion, app
from opl_export.problems import Place
from opl_export.support import AppFacts


class Library:
    """One for each app. An argument is an expression, or a Python constant.

    The statements of a call may be used once. A bool, going in or out, is 0 or 1.
    """

    def __init__(self, facts: AppFacts) -> None:
        self.program = Compilation(facts)

    def method(self, name: str, place: Place, *args: object) -> tuple[Block, Expr | None]:
        """The statements that call a method of `Psion`, and its result after them."""
        hints = iter(getattr(getattr(Psion, name, None), "__annotations__", {}).values())
        values = [_value(arg, next(hints, None)) for arg in args]
        return self._lowered(place, lambda f: device.method(f, name, lambda: (values, {})))

    def call(self, function: Any, place: Place, *args: object) -> tuple[Block, Expr | None]:
        """The same for a keyword of `opl`, or for a function of numbers and strings."""
        return self._lowered(place, lambda f: f.call(function, *map(_value, args)))

    def entry_points(self, place: Place) -> Stmt:
        """The last statement of the top procedure. It gives the app its start and its end."""
        (statement,), _ = self._lowered(place, device.link_entry_points)
        return statement

    def _lowered(
        self, place: Place, lower: Callable[[Frame], Value | None]
    ) -> tuple[Block, Expr | None]:
        caller = Routine(Proc("", place), [], SingletonType(None))
        begin: Any = app.begin  # a frame needs a function to look names up in
        names = Names(begin, self.program.source(begin))
        frame = Lowering(self.program, caller, names, ast.Pass())
        frame.fixed_place = place
        with frame.placing_refusals():
            result = lower(frame)
            if result is None or (isinstance(result, Static) and result.value is None):
                return frame.block, None
            return frame.block, as_dynamic(frame, result).expr


def _value(arg: object, cls: object = None) -> Value:
    if not isinstance(arg, Expr):
        return Static(arg)
    return dynamic(ScalarType(bool), arg) if cls is bool else scalar(arg)
