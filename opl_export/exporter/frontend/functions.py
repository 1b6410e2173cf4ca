"""Lowers a function, and through it all that it calls."""

import ast
from collections import Counter
from collections.abc import Iterator, Sequence
from types import FunctionType
from typing import Any

from opl_export.exporter.frontend import calls, expressions, statements
from opl_export.exporter.frontend.annotations import name_lists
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
from opl_export.exporter.frontend.storage import set_local
from opl_export.exporter.ir.nodes import Expr, Proc, falls_through
from opl_export.exporter.ir.types import OptionalType, SingletonType, TypeVariable
from opl_export.portable import Psion
from opl_export.problems import Problem
from opl_export.stdlib import builtins as library


def lower(main: Any) -> tuple[Proc, Compilation]:
    """The top procedure, which only calls `main`."""
    if not isinstance(main, FunctionType):
        raise Problem(f"main must be a function, and is {type(main).__name__}")
    program = Compilation()
    source = program.source(main)
    node = source.definition(main)
    top = Routine(Proc("", source.place(node)), [], SingletonType(None))
    frame = _Lowering(program, top, Names(main, source), node)
    frame.call(main, Static(Psion))
    top.proc.body = frame.block
    return top.proc, program


class _Lowering(Frame):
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
            statements.statement(self, self.node)
        self.node = outer

    def lower_body(self, routine: Routine, function: FunctionType) -> None:
        source = self.program.source(function)
        node = source.definition(function)
        frame = _Lowering(self.program, routine, Names(function, source), node)
        if function.__module__ == library.__name__:
            frame.fixed_place = self.place
        if not isinstance(node, ast.FunctionDef):
            raise frame.refusal("async cannot be exported", "use psion.set_timer() and wait_key()")
        routine.proc.place = frame.place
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
            names.stores[name] += 1
        routine.result_components()
        self.statements(node.body)
        if falls_through(self.block) and isinstance(
            routine.result.settled(), OptionalType | TypeVariable | SingletonType
        ):
            statements.give_back(self, NONE)
        elif falls_through(self.block):
            if not node.returns:
                raise self.refusal(
                    f"{node.name}() returns a value, but can also end without one",
                    "annotate its result, as in `-> int | None`",
                )
            self.fail(TypeError)  # Python would go on with None
        if isinstance(routine.result.settled(), TypeVariable):
            routine.result = SingletonType(None)
        routine.proc.body = self.block

    def _survey(self, function: ast.FunctionDef) -> None:
        """Count the stores to each name, and find the names that live only in loops."""
        nodes = list(_own_nodes(function.body))
        self.names.stores.update(filter(None, map(_stored, nodes)))
        returns_value = any(isinstance(node, ast.Return) and node.value for node in nodes)
        if not returns_value and isinstance(self.routine.result.settled(), TypeVariable):
            self.routine.result = SingletonType(None)
        loops = {
            loop: list(_own_nodes([loop.target, *loop.body]))
            for loop in nodes
            if isinstance(loop, ast.For)
        }
        targets = {loop: set(map(_stored, ast.walk(loop.target))) for loop in loops}
        binders = Counter(
            node
            for loop, inside in loops.items()
            for node in inside
            if isinstance(node, ast.Name) and node.id in targets[loop]
        )
        shared = {node.id for node in nodes if isinstance(node, ast.Name) and binders[node] != 1}
        for loop, inside in loops.items():
            stores = Counter(filter(None, map(_stored, inside)))
            own = targets[loop] - (shared - {"_"})
            self.loop_names[loop] = {name: stores[name] for name in stores if name in own}


def _stored(node: ast.AST) -> str | None:
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        return node.id
    return node.name if isinstance(node, ast.MatchAs) else None


def _own_nodes(roots: Sequence[ast.AST]) -> Iterator[ast.AST]:
    """Without the variables that comprehensions bind."""
    waiting = [(root, frozenset[str]()) for root in roots]
    while waiting:
        node, hidden = waiting.pop()
        if isinstance(node, ast.Name):
            if node.id not in hidden:
                yield node
            continue
        yield node
        if isinstance(node, ast.ListComp | ast.GeneratorExp):
            waiting.append((node.generators[0].iter, hidden))
            targets = (n for clause in node.generators for n in ast.walk(clause.target))
            hidden |= {n.id for n in targets if isinstance(n, ast.Name)}
        waiting += [(child, hidden) for child in ast.iter_child_nodes(node)]
