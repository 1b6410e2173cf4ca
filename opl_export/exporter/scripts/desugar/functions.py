"""The body of each function, written when it is first called."""

import ast
import builtins
from inspect import Parameter

from opl_export.exporter.scripts import core
from opl_export.exporter.scripts.core import Body, Operand, Variable
from opl_export.exporter.scripts.desugar.builder import FALSE, NONE
from opl_export.exporter.scripts.desugar.statements import Statements
from opl_export.exporter.scripts.entities import Function, Module
from opl_export.exporter.scripts.reading.classes import Script


class Bodies:
    def __init__(self, script: Script) -> None:
        self._script = script
        self._bodies: dict[Function, Body] = {}
        self.imported: set[Module] = set()

    def of(self, function: Function) -> Body:
        if function not in self._bodies:
            self._bodies[function] = _Writer(self._script, function, self).body()
        return self._bodies[function]


class _Writer(Statements):
    def body(self) -> Body:
        function, scope = self.function, self.where.scope
        if function.node is not scope.node:
            self.emit(core.Return(self.value(function.node)))
            return Body([], self.block)
        if isinstance(function.node, ast.Module):
            self._top_level(function.node)
            return Body([], self.block)
        names = list((function.resumes or function).signature.parameters)
        is_expression = isinstance(function.node, ast.GeneratorExp)
        parameters = [
            Variable(n, False) if is_expression else self.variable(scope, n) for n in names
        ]
        if (function.resumes or function).closure:
            parameters.insert(0, Variable("closure", is_temporary=False))
        if function.resumes:
            self.generator = Variable("self", is_temporary=False)
            for at, parameter in enumerate(parameters):
                self.emit(core.GetAttribute(self.generator, f"_argument{at}"), parameter)
            self._definition(function.resumes, parameters)
            return Body([self.generator, Variable("index", is_temporary=False)], self.block)
        if scope.yields or is_expression:
            fields: dict[str, Operand] = {f"_argument{at}": p for at, p in enumerate(parameters)}
            self.emit(core.Return(self.result(core.New(self.script.generator(function), fields))))
        else:
            self._definition(function, parameters)
        return Body(parameters, self.block)

    def _top_level(self, node: ast.Module) -> None:
        for name in self.where.scope.stores:
            # Until it is assigned, a name such as `sum` still means the built-in.
            is_early = name in self.where.source.scopes.read_early
            if hasattr(builtins, name) and (is_early or _may_read_builtin(node, name)):
                variable = self.script.variable(self.where.module, name)
                builtin = self.script.builtin(name)
                if builtin and variable and not variable.constant:
                    self.store(name, self.load_global(builtin))
        self.statements(node.body)
        self.emit(core.Return(NONE))

    def _definition(self, function: Function, parameters: list[Variable]) -> None:
        node, scope = function.node, self.where.scope
        for name, home in scope.free.items():
            self.emit(core.GetAttribute(parameters[0], f"_{name}"), self.variable(home, name))
        for name, parameter in function.signature.parameters.items():
            is_keywords = parameter.kind is Parameter.VAR_KEYWORD and not function.is_library
            if is_keywords and not _is_only_passed_on(node, name):
                keywords = self.variable(scope, name)
                self.emit(core.Copy(self.runtime("keywords.as_dict", keywords)), keywords)
        if isinstance(node, ast.GeneratorExp):
            self.make_boxes(scope)
            cursor = self.cursor_over(parameters[-1])
            self.clauses(node.generators, cursor, lambda: self.suspend(self.value(node.elt)))
        else:
            self.make_boxes(scope, list(function.signature.parameters))
            if isinstance(node, ast.Lambda):
                self.emit(core.Return(self.value(node.body)))
            elif isinstance(node, ast.FunctionDef):
                may_stop = {"next", "StopIteration"} & scope.uses.keys()
                is_guarded = self.generator and may_stop and not function.is_library
                self.statements([_guarded(node)] if is_guarded else node.body)
        self.emit(core.Return(FALSE if self.generator else NONE))


def _guarded(generator: ast.FunctionDef) -> ast.stmt:
    """Its body, with the handler that Python puts round it."""
    handler = "except StopIteration: raise RuntimeError('generator raised StopIteration')"
    (guard,) = ast.parse(f"try: pass\n{handler}").body
    for node in ast.walk(guard):
        ast.copy_location(node, generator)
    assert isinstance(guard, ast.Try)
    guard.body = generator.body
    return guard


def _may_read_builtin(module: ast.Module, name: str) -> bool:
    calls = (node for node in ast.walk(module) if isinstance(node, ast.Call))
    used = (each for call in calls for each in (call.func, *call.args, *call.keywords))
    return any(getattr(getattr(each, "value", each), "id", "") == name for each in used)


def _is_only_passed_on(function: ast.AST, name: str) -> bool:
    nodes = list(ast.walk(function))
    passed = {node.value for node in nodes if isinstance(node, ast.keyword) and not node.arg}
    return all(node in passed for node in nodes if isinstance(node, ast.Name) and node.id == name)
