"""Lowers a function, and through it all that it calls."""

import ast
from collections.abc import Sequence
from types import FunctionType
from typing import Any

from opl_export.exporter.frontend import calls, device, expressions, statements
from opl_export.exporter.frontend.frame import (
    NONE,
    Compilation,
    Frame,
    Local,
    Names,
    Routine,
    Static,
    Value,
)
from opl_export.exporter.frontend.hindsight import Hindsight
from opl_export.exporter.frontend.inference.annotations import name_lists
from opl_export.exporter.frontend.inference.assignment import unsure_reads
from opl_export.exporter.frontend.inference.bindings import (
    loop_names,
    own_nodes,
    reads_underscore,
    stored_name,
)
from opl_export.exporter.frontend.methods import signature_of
from opl_export.exporter.frontend.recovery import recovering
from opl_export.exporter.frontend.storage import set_local
from opl_export.exporter.ir.nodes import ZERO, Expr, Proc, falls_through, reached
from opl_export.exporter.ir.types import OptionalType, SingletonType, TypeVariable
from opl_export.portable import Psion
from opl_export.problems import Problem, gathering
from opl_export.stdlib import builtins as library
from opl_export.support import AppFacts

_GIVING = (ast.Return, ast.Yield, ast.YieldFrom)


def lower(main: Any, facts: AppFacts) -> tuple[Proc, Compilation]:
    """The top procedure, which only calls `main` and the entry points.

    If the compilation holds refusals, their statements are missing.
    """
    if not isinstance(main, FunctionType):
        raise Problem(f"main must be a function, and is {type(main).__name__}")
    hindsight = Hindsight()
    top, program = _until_settled(main, facts, hindsight)
    if program.refusals and hindsight.optional:
        # What was made optional goes on to a place that cannot be. Its None is checked instead.
        return _until_settled(main, facts, Hindsight(may_widen=False))
    return top, program


def _until_settled(
    main: FunctionType, facts: AppFacts, hindsight: Hindsight
) -> tuple[Proc, Compilation]:
    while True:
        known = hindsight.extent()
        hindsight.inspected.clear()
        program = Compilation(facts, hindsight)
        top = _top(main, program)
        untrue = []
        with gathering(program.refusals):
            untrue = program.provenance.verify(reached([top]), list(program.constants.values()))
        if hindsight.extent() == known and not hindsight.missed_an_error():
            program.refusals += untrue
            return top, program


def _top(main: FunctionType, program: Compilation) -> Proc:
    source = program.source(main)
    node = source.definition(main)
    top = Routine(Proc("", source.place(node)), [], SingletonType(None))
    frame = Lowering(program, top, Names(main, source), node)
    with gathering(program.refusals), frame.placing_refusals():
        frame.call(main, *_arguments_of(main, frame))
        device.link_entry_points(frame)
    top.proc.body = frame.block
    return top.proc


def _arguments_of(main: FunctionType, f: Frame) -> list[Value]:
    try:
        signature_of(main).bind(Psion)
    except TypeError:
        refusal = f.refusal(
            "main() must take one argument, the Psion", "write `def main(psion: Psion) -> None:`"
        )
        if signature_of(main).parameters:
            raise refusal from None
        f.program.refusals.append(refusal)
        return []
    return [Static(Psion)]


class Lowering(Frame):
    def value(self, node: ast.expr) -> Value:
        outer, self.node = self.node, node
        value = expressions.value(self, node)
        self.node = outer
        return value

    def condition(self, node: ast.expr) -> Expr:
        return expressions.condition(self, node)

    def call(self, function: Any, *args: Value, **keywords: Value) -> Value:
        return calls.call(self, function, args, keywords)

    def assign(self, target: ast.expr, value: Value) -> None:
        statements.assign(self, target, value)

    def statements(self, body: Sequence[ast.stmt]) -> None:
        outer = self.node
        for self.node in body:
            recovering(self, self.node, statements.statement)
            if not falls_through(self.block):
                break
        self.node = outer

    def lower_body(self, routine: Routine, function: FunctionType) -> None:
        source = self.program.source(function)
        node = source.definition(function)
        frame = Lowering(self.program, routine, Names(function, source), node)
        if function.__module__ == library.__name__:
            frame.fixed_place, routine.proc.is_pythons = self.place, True
        if not isinstance(node, ast.FunctionDef):
            raise frame.refusal("async cannot be exported", "use psion.set_timer() and wait_key()")
        routine.proc.place = frame.place
        with frame.placing_refusals():
            frame._function(node)

    def _function(self, node: ast.FunctionDef) -> None:
        routine, names = self.routine, self.names
        self._survey(node)
        parameters = [*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs]
        for parameter, typ in zip(parameters, routine.parameters, strict=True):
            name = parameter.arg
            name_lists(typ, "" if self.fixed_place else name)
            given = names.bound[name] = Local(name, typ, routine.proc)
            routine.proc.parameters += given.components()
            if names.stores[name]:  # OPL cannot assign to a parameter
                names.bound[name] = copy = Local(name, typ, routine.proc)
                set_local(self, copy, given.read())
            else:
                self.steady.update(component for component in given.components())
                copy = given
            self.name_variable(name, typ, copy.variables)
            names.stores[name] += 1
        routine.result_components()
        self.statements(node.body)
        if not self.program.is_unknown(routine.result):
            self._end(node)
        routine.proc.body = self.block

    def _end(self, node: ast.FunctionDef) -> None:
        routine = self.routine
        if falls_through(self.block) and isinstance(
            routine.result.settled(), OptionalType | TypeVariable | SingletonType
        ):
            statements.give_back(self, NONE)
        elif falls_through(self.block):
            if not node.returns and not routine.has_gaps:
                raise self.refusal(
                    f"{node.name}() returns a value, but can also end without one",
                    "annotate its result, as in `-> int | None`",
                )
            self.fail(TypeError)  # Python would go on with None
        if isinstance(routine.result.settled(), TypeVariable):
            routine.result = SingletonType(None)

    def _survey(self, function: ast.FunctionDef) -> None:
        """Count the stores to each name, and find the names that live only in loops."""
        nodes = list(own_nodes(function.body))
        self.names.stores.update(filter(None, map(stored_name, nodes)))
        returns_value = any(isinstance(node, _GIVING) and node.value for node in nodes)
        if not returns_value and isinstance(self.routine.result.settled(), TypeVariable):
            self.routine.result = SingletonType(None)
        self.loop_names = loop_names(nodes)
        self.discards_underscore = not reads_underscore(nodes)
        if self.is_checking(UnboundLocalError):
            self.unsure_reads = reads = unsure_reads(function, self.names.stores)
            for name in sorted({read.id for read in reads}):
                self.bound_flags[name] = flag = self.temporary(ZERO, f"has_{name}")
                flag.is_bool = True
