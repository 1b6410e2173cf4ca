"""What all of desugaring shares: the block being written, and what each name means."""

import ast
import builtins
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol

from opl_export.exporter.scripts import core
from opl_export.exporter.scripts.core import Argument, Block, Label, Operand, Test, Variable
from opl_export.exporter.scripts.entities import (
    Constant,
    Function,
    Global,
    Method,
    Module,
    Primitive,
    Unsupported,
)
from opl_export.exporter.scripts.reading.classes import Script
from opl_export.exporter.scripts.reading.scopes import Comprehension, Scope, parameter_names

NONE, TRUE, FALSE = Constant(None), Constant(True), Constant(False)
ZERO, ONE = Constant(0), Constant(1)
_INSTEAD = {
    "eval": "the device has no Python to run the text: for a number, use int() or float()",
    "exec": "the device has no Python to run the text",
    "globals": "keep the values in a dict",
    "locals": "keep the values in a dict",
    "bytes": "use a str, or a list of ints",
    "bytearray": "use a list of ints",
    "complex": "keep the two parts as floats",
}


@dataclass
class OpenLoop:
    label: Label
    exit: Label


Cleanup = Callable[[], None]
"""What a jump out of a `try` or `with` must do on its way."""


class BodyCache(Protocol):
    imported: set[Module]
    """The user's modules whose top level has been called."""

    def of(self, function: Function) -> core.Body: ...


class Builder(ABC):
    """Writes one function."""

    def __init__(self, script: Script, function: Function, bodies: BodyCache) -> None:
        self.script, self.function, self.bodies = script, function, bodies
        self.where = function.where
        self.place = self.where.source.place(function.node)
        self.block: Block = []
        self.enclosing: list[OpenLoop | Cleanup] = []
        self.class_names: set[str] = set()
        """What the body of the class in hand has assigned so far."""
        self._variables: dict[tuple[Scope, str], Variable] = {}

    @abstractmethod
    def value(self, node: ast.AST) -> Operand: ...

    @abstractmethod
    def test(self, node: ast.expr) -> Test: ...

    def emit(self, instruction: core.Instruction, target: Variable | None = None) -> None:
        instruction.place, instruction.target = self.place, target
        self.block.append(instruction)

    def result(self, instruction: core.Instruction) -> Variable:
        self.emit(instruction, target := Variable())
        return target

    def held(self, operand: Operand) -> Operand:
        """Its present value, whatever is assigned later."""
        is_steady = isinstance(operand, Constant) or operand.is_temporary
        return operand if is_steady else self.result(core.Copy(operand))

    def assigned(self, operand: Operand, name: str = "") -> Variable:
        self.emit(core.Copy(operand), variable := Variable(name, is_temporary=False))
        return variable

    def refused(self, refusal: Unsupported) -> Variable:
        result = self.result(core.Refuse(refusal.cause, refusal.advice))
        if refusal.node:
            self.block[-1].place = self.where.source.place(refusal.node)
        return result

    @contextmanager
    def into(self) -> Iterator[Block]:
        outer, self.block = self.block, []
        try:
            yield self.block
        finally:
            self.block = outer

    def truth(self, make: Callable[[], Operand]) -> Test:
        with self.into() as block:
            return core.Truth(block, make())

    @contextmanager
    def when(self, test: Test) -> Iterator[None]:
        with self.into() as then:
            yield
        self.emit(core.Branch(test, then, []))

    def chosen(self, test: Test, *ways: Callable[[], Operand]) -> Operand:
        """The value of the first way if the test holds, else of the second."""
        result, blocks = Variable(is_temporary=False), []
        for way in ways:
            with self.into() as block:
                self.emit(core.Copy(way()), result)
            blocks.append(block)
        self.emit(core.Branch(test, *blocks))
        return result

    def binary(self, operator: str, left: Operand, right: Operand) -> Variable:
        return self.result(core.Binary(operator, left, right))

    def call(self, function: Operand, *arguments: Operand) -> Variable:
        return self.result(core.Call(function, [*map(Argument, arguments)]))

    def runtime(self, path: str, *arguments: Operand) -> Variable:
        return self.call(Constant(self.script.runtime(path)), *arguments)

    def primitive(self, name: str, *arguments: Operand) -> Variable:
        return self.call(Constant(Primitive(name)), *arguments)

    def method(self, owner: Operand, name: str, *arguments: Operand, lack: str = "") -> Variable:
        return self.result(core.CallMethod(owner, name, [*map(Argument, arguments)], lack=lack))

    def values(self, nodes: Sequence[ast.AST]) -> list[Operand]:
        """From left to right. Only `:=` can change a local variable meanwhile."""
        if not self.where.source.scopes.has_walrus:
            return [self.value(node) for node in nodes]
        return [self.held(self.value(node)) for node in nodes]

    def is_builtin(self, node: ast.AST, *names: str) -> bool:
        if not (isinstance(node, ast.Name) and node.id in names):
            return False
        is_global = not self.where.scope.home(node.id).parent
        return is_global and not self.script.variable(self.where.module, node.id)

    def variable(self, scope: Scope, name: str) -> Variable:
        """It holds the value, or the box of one that is shared with inner functions."""
        return self._variables.setdefault((scope, name), Variable(name, is_temporary=False))

    def make_boxes(self, scope: Scope, given: Sequence[str] = ()) -> None:
        for name in scope.stores:
            if is_boxed(scope, name):
                variable = self.variable(scope, name)
                is_set = name in given or _is_set_first(scope, name)
                box = self.script.box if is_set else self.script.checked_box
                self.emit(core.New(box, {"_value": variable} if name in given else {}), variable)

    def _home(self, name: str) -> Scope | Global | None:
        scope = self.where.scope.home(name)
        if scope.is_class and name not in self.class_names:
            scope = self.where.source.scopes.top
        if scope.parent:
            return scope
        found = self.script.resolved(name, self.where._replace(scope=scope))
        # Top-level variables that no function names are quicker, and better typed, as locals.
        is_private = self.where.module is self.script.loader.main and name not in scope.captured
        if is_private and scope.stores[name] and not (found and found.constant):
            return scope
        return found

    def load(self, name: str) -> Operand:
        home = self._home(name)
        if isinstance(home, Global):
            return self.load_global(home)
        if home is None:
            if hasattr(builtins, name):
                advice = _INSTEAD.get(name, "docs/library.md says what is")
                raise Unsupported(f"{name} is not on the device", advice)
            return self.runtime("errors.undefined", Constant(name))
        if home.is_class and self.where.owner:
            member = self.where.owner.members.get(name)
            if isinstance(member, Global):
                return self.load_global(member)
            if not isinstance(member, Method):
                raise Unsupported(f"{name} cannot be used here", "use it inside a method")
            return Constant(member.function)
        variable = self.variable(home, name)
        return (
            self.result(core.GetAttribute(variable, "_value")) if is_boxed(home, name) else variable
        )

    def load_global(self, variable: Global) -> Operand:
        if variable.constant and variable.is_library:
            return variable.constant
        loaded = self.result(core.LoadGlobal(variable))
        return variable.constant or loaded

    def store(self, name: str, value: Operand) -> None:
        home = self._home(name)
        assert home
        if isinstance(home, Global):
            self.emit(core.StoreGlobal(home, value))
        elif is_boxed(home, name):
            self.emit(core.SetAttribute(self.variable(home, name), "_value", value))
        else:
            self.emit(core.Copy(value), self.variable(home, name))

    def forget(self, name: str) -> None:
        """The name of a caught exception, at the end of its handler."""
        home = self._home(name) if name else None
        if isinstance(home, Scope) and not is_boxed(home, name):
            self.emit(core.Unset(), self.variable(home, name))

    def delete(self, name: str) -> None:
        home = self._home(name)
        if not isinstance(home, Scope) or is_boxed(home, name):
            cause = f"{name} cannot be deleted, as other functions share it"
            raise Unsupported(cause, "assign None to it")
        self.emit(core.Copy(self.variable(home, name)), Variable())
        self.emit(core.Unset(), self.variable(home, name))


def is_boxed(scope: Scope, name: str) -> bool:
    """A parameter that never changes is captured by its value."""
    if name not in scope.captured or not scope.parent:
        return False
    args = getattr(scope.node, "args", None)
    return not (args and name in parameter_names(args) and scope.stores[name] == 1)


def _is_set_first(scope: Scope, name: str) -> bool:
    """Whether the first statement to name a variable just assigns it."""
    if not isinstance(scope.node, ast.FunctionDef):
        return isinstance(scope.node, Comprehension)
    for node in scope.node.body:
        named = [each for each in ast.walk(node) if isinstance(each, ast.Name) and each.id == name]
        if isinstance(node, ast.FunctionDef) and node.name == name:
            return not node.decorator_list
        if named:
            is_plain = isinstance(node, ast.Assign | ast.AnnAssign) and node.value is not None
            return is_plain and all(isinstance(each.ctx, ast.Store) for each in named)
    return False
