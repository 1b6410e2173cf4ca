"""What each name of a module stands for, as far as that is settled before the program runs."""

import ast
import builtins
import importlib
from abc import ABC, abstractmethod
from enum import Enum
from inspect import Parameter, Signature
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from opl_export import portable
from opl_export.exporter.ir.nodes import Inlining
from opl_export.exporter.scripts.entities import (
    Class,
    Constant,
    EnumMember,
    Foreign,
    Function,
    Global,
    Marker,
    Module,
    Primitive,
    Static,
    Unsupported,
    Where,
)
from opl_export.exporter.scripts.folding import OPERATORS, fits, folded
from opl_export.exporter.scripts.reading.loader import (
    LIBRARY,
    MARKER_MODULES,
    PRIMITIVE_MODULES,
    READ_AS_SOURCE,
    Loader,
    absolute_name,
)
from opl_export.exporter.scripts.reading.scopes import imported_name
from opl_export.portable.keywords import Keyword
from opl_export.stdlib.organiser.schema import Schema
from opl_export.stdlib.primitives import Array

_OUR_MARKERS = (portable.Capacity, portable.at_export, portable.opl_procedure)

_PRIMITIVES = {
    "isinstance", "issubclass", "hasattr", "getattr", "setattr", "callable", "type", "super",
    "vars",
}  # fmt: skip
_MARKERS = {"property", "staticmethod", "classmethod", "NotImplemented", "Ellipsis"}
_HOMES_OF_BUILTINS = ("names", "objects", "errors", "iterators", "text", "tuples", "console")
_TYPE_MAKERS = {"TypeVar", "ParamSpec", "Capacity"}
TRANSPARENT_DECORATORS = {"final", "override", "abstractmethod", "overload"}
_INLINING = {"inline": Inlining.ALWAYS, "hot": Inlining.IN_LOOPS, "cold": Inlining.NEVER}


class Program(ABC):
    def __init__(self, script: Path) -> None:
        self.loader = Loader(script)
        self.builtin_classes: dict[str, Class] = {}
        self.schemas: dict[Class, Schema] = {}
        self._functions: dict[ast.AST, Function] = {}

    @abstractmethod
    def class_of(self, node: ast.ClassDef, where: Where) -> Class: ...

    @abstractmethod
    def real_class(self, real: type) -> Class:
        """Ours for a class that apps import from `s3a`."""

    def top_level(self, module: Module) -> Function:
        assert module.source
        where = Where(module, module.source, module.source.scopes.top)
        name = Path(module.source.file).stem
        return self._functions.setdefault(where.scope.node, Function(name, where.scope.node, where))

    def runtime(self, path: str) -> Any:
        """What the library defines as, say, `errors.caught`."""
        module, name = path.split(".")
        return self.library(f"runtime.{module}", name)

    def library(self, module: str, name: str) -> Any:
        found = self.variable(self.loader.module(f"{LIBRARY}.{module}"), name)
        assert found, f"the library has no {module}.{name}"
        return found.constant.value if found.constant else found

    def variable(self, module: Module, name: str) -> Global | None:
        """A module's own, or one that it has from `import *`."""
        if name not in module.globals:
            module.globals[name] = None
            try:
                module.globals[name] = self._new_variable(module, name)
            except Unsupported:
                del module.globals[name]
                raise
        return module.globals[name]

    def _new_variable(self, module: Module, name: str) -> Global | None:
        if not module.source:
            return self._real_variable(module, name)
        where = Where(module, module.source, module.source.scopes.top)
        if name == "__name__":
            return _constant(name, module.name)
        if name == "__file__":
            path = Path(module.source.file).relative_to(self.loader.folder)
            return _constant(name, path.as_posix())
        if not where.scope.stores[name]:
            return self._starred(module, name) or self._submodule(module, name)
        variable = module.globals[name] = Global(name, is_library=module.is_library)
        binders = module.binders.get(name, [])
        is_once = where.scope.stores[name] == len(binders) == 1
        if not module.is_library:
            is_once &= not (name in module.source.scopes.read_early and hasattr(builtins, name))
            if is_once and (
                module is self.loader.main or name not in self.loader.stored_attributes
            ):
                variable.constant = self._bound_by(binders[0], name, where)
        elif not binders:
            assert name == "raised", f"nothing gives {module.name}.{name} its first value"
        elif isinstance(binder := binders[-1], ast.ImportFrom):
            module.globals[name] = None  # a package may import its own module
            return self.imported(binder, name, module)
        elif isinstance(binder, ast.Assign | ast.AnnAssign) and binder.value:
            self.initialise(variable, binder.value, where, may_change=not is_once)
        else:
            variable.constant = self._bound_by(binder, name, where)
        return variable

    def initialise(self, variable: Global, value: ast.AST, where: Where, may_change: bool) -> None:
        variable.constant = None if may_change else self.static(value, where)
        if variable.is_library and not variable.constant:
            variable.initialiser = Function(variable.name, value, where)

    def _starred(self, module: Module, name: str) -> Global | None:
        for node in reversed(module.binders.get("*", [])):
            assert isinstance(node, ast.ImportFrom)
            origin = self.loader.find(absolute_name(node, module), module)
            is_public = origin and name in getattr(origin.real, "__all__", [name.lstrip("_")])
            if origin and is_public and (found := self.variable(origin, name)):
                if not (found.constant or origin.is_library or self._is_steady(origin, name)):
                    cause = f"{name} changes, and comes from `import *`"
                    raise Unsupported(cause, f"write `from {origin.name} import {name}`")
                return found
            if origin and origin.is_library and origin.source and not module.is_library:
                title = absolute_name(node, module)
                if name[0] != "_" and hasattr(importlib.import_module(title), name):
                    self.attribute(origin, name)  # refuses it
        return None

    @staticmethod
    def _is_steady(module: Module, name: str) -> bool:
        return bool(module.source and module.source.scopes.top.stores[name] <= 1)

    def _submodule(self, module: Module, name: str) -> Global | None:
        if not (module.source and module.source.file.endswith("__init__.py")):
            return None
        found = self.loader.find(f"{module.name}.{name}", module)
        return _constant(name, found) if found else None

    def _bound_by(self, binder: ast.stmt, name: str, where: Where) -> Constant | None:
        try:
            if isinstance(binder, ast.Import | ast.ImportFrom):
                return self.imported(binder, name, where.module).constant
            if isinstance(binder, ast.ClassDef):
                return Constant(self.class_of(binder, where))
            return self.static(getattr(binder, "value", binder), where)
        except Unsupported:
            if where.module.is_library:
                raise
            return None  # the statement is refused when it is desugared

    def imported(self, node: ast.Import | ast.ImportFrom, name: str, importer: Module) -> Global:
        alias = next(alias for alias in node.names if imported_name(alias) == name)
        if isinstance(node, ast.Import):
            module = self.loader.module(alias.name, importer)
            return _constant(name, module if alias.asname else self.loader.module(name, importer))
        return self.attribute(
            self.loader.module(absolute_name(node, importer), importer), alias.name
        )

    def attribute(self, module: Module, name: str) -> Global:
        if found := self.variable(module, name):
            return found
        title = module.name.removeprefix(f"{LIBRARY}.modules.")
        if inner := self.loader.find(f"{title}.{name}", module):
            return _constant(name, inner)
        if not module.is_library:
            raise Unsupported(f"{title} has no {name}", "define it there")
        raise Unsupported(f"{title}.{name} is not on the device", "docs/library.md says what is")

    def _real_variable(self, module: Module, name: str) -> Global | None:
        if not hasattr(module.real, name):
            return None
        value = getattr(module.real, name)
        if module.name in MARKER_MODULES or value in _OUR_MARKERS:
            return _constant(name, False if name == "TYPE_CHECKING" else Marker(name))
        if module.name in PRIMITIVE_MODULES and not isinstance(value, type):
            return _constant(name, Primitive(name))
        home = getattr(value, "__module__", "")
        if isinstance(value, type) and home.startswith(READ_AS_SOURCE) and value is not Array:
            return self.variable(self.loader.module(home), name)
        if value is portable.Long:
            return _constant(name, self.builtin_classes["int"])
        if isinstance(value, type):
            return _constant(name, self.real_class(value))
        if isinstance(value, ModuleType):
            return _constant(name, self.loader.module(value.__name__))
        if isinstance(value, FunctionType | Keyword):
            return _constant(name, Foreign(value))
        return _constant(name, value) if fits(value) and not isinstance(value, Enum) else None

    def builtin(self, name: str) -> Global | None:
        if not hasattr(builtins, name) and name not in ("exit", "quit"):
            return None
        if name in self.builtin_classes:
            return _constant(name, self.builtin_classes[name])
        if name in _PRIMITIVES or name in _MARKERS:
            return _constant(name, Primitive(name) if name in _PRIMITIVES else Marker(name))
        for home in _HOMES_OF_BUILTINS:
            module = self.loader.module(f"{LIBRARY}.runtime.{home}")
            if name in module.binders:
                return self.variable(module, name)
        return None

    def resolved(self, name: str, where: Where) -> Global | None:
        """The global or built-in that a name means, if it is no local variable."""
        if where.scope.home(name).parent:
            return None
        if name == "__class__" and where.owner:
            return _constant(name, where.owner)
        return self.variable(where.module, name) or self.builtin(name)

    def static(self, node: ast.AST, where: Where) -> Constant | None:
        """The value of an expression that has no effect and is the same in every run."""
        match node:
            case ast.Constant(value):
                if value is ...:
                    return Constant(Marker("Ellipsis"))
                return Constant(value) if fits(value) else None
            case ast.Name(name):
                found = self.resolved(name, where)
                return found.constant if found else None
            case ast.Attribute(owner, name) if constant := self.static(owner, where):
                return self.static_attribute(constant.value, name)
            case ast.UnaryOp(ast.USub(), ast.Constant(int(number) | float(number))):
                return Constant(-number) if fits(-number) else None
            case ast.BinOp(left, sign, right) if first := self.static(left, where):
                second = self.static(right, where)
                if second and any(isinstance(c.value, Class | Marker) for c in (first, second)):
                    return Constant(Marker("Union")) if isinstance(sign, ast.BitOr) else None
                result = folded(OPERATORS[type(sign)], first.value, second and second.value)
                return None if result is None else Constant(result)
            case ast.Subscript(generic) if constant := self.static(generic, where):
                is_class = isinstance(constant.value, Class) and constant.value.enum is None
                return constant if is_class or isinstance(constant.value, Marker) else None
            case ast.Call(maker) if (name := self.marker(maker, where)) in _TYPE_MAKERS:
                return Constant(Marker(f"{name}()"))
            case ast.FunctionDef() | ast.Lambda() if not self.decorators(node, where):
                function = self.function(node, where)
                is_plain = isinstance(node, ast.FunctionDef) or not function.defaults
                return Constant(function) if is_plain and not function.closure else None
        return None

    def static_attribute(self, owner: Static, name: str) -> Constant | None:
        if isinstance(owner, Module):
            return self.attribute(owner, name).constant
        if not isinstance(owner, Class):
            return None
        if owner.enum and name in owner.enum:
            return Constant(EnumMember(owner, owner.enum[name]))
        member = owner.lookup(name)
        return member.constant if isinstance(member, Global) else None

    def marker(self, node: ast.AST, where: Where) -> str:
        """The name of the marker or primitive that an expression stands for, if any."""
        is_named = isinstance(node, ast.Name | ast.Attribute | ast.Subscript)
        constant = self.static(node, where) if is_named else None
        value = constant and constant.value
        return value.name if isinstance(value, Marker | Primitive) else ""

    def choices(self, node: ast.expr, where: Where) -> ast.Tuple:
        """The values that a `Literal` allows."""
        if isinstance(node, ast.Name) and self.static(node, where):
            node = getattr(where.module.binders.get(node.id, [node])[0], "value", node)
        if isinstance(node, ast.Subscript) and self.marker(node, where) == "Literal":
            items = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
            if all(isinstance(item, ast.Constant) for item in items):
                return ast.Tuple([*{ast.dump(item): item for item in items}.values()])
        raise Unsupported("get_args() needs a Literal of this module", "write a tuple")

    def decorators(self, node: ast.FunctionDef | ast.Lambda, where: Where) -> list[ast.expr]:
        listed: list[ast.expr] = getattr(node, "decorator_list", [])
        idle = {*TRANSPARENT_DECORATORS, *_INLINING}
        return [each for each in listed if self.marker(each, where) not in idle]

    def function(
        self, node: ast.FunctionDef | ast.Lambda | ast.GeneratorExp, where: Where
    ) -> Function:
        if node not in self._functions:
            name = getattr(node, "name", "lambda" if isinstance(node, ast.Lambda) else "genexpr")
            function = self._functions[node] = Function(name, node, where.inside(node))
            if function.is_library:
                marks = (self.marker(each, where) for each in getattr(node, "decorator_list", ()))
                function.inlining = _INLINING.get(next(marks, ""), Inlining.IF_CALLED_ONCE)
            if isinstance(node, ast.GeneratorExp):
                function.signature = Signature([Parameter("source", Parameter.POSITIONAL_ONLY)])
            else:
                function.signature = self._signature(function, node.args, where)
            has_fields = any(isinstance(home, str) for home, _ in function.defaults)
            if function.where.scope.free or has_fields:
                ancestors = self.builtin_classes["function"].mro
                function.closure = Class("function", ancestors=ancestors, is_generic=True)
                function.closure.call = function
        return self._functions[node]

    def _signature(self, function: Function, args: ast.arguments, where: Where) -> Signature:
        def default(name: str, node: ast.expr | None) -> object:
            if node is None:
                return Parameter.empty
            if constant := self.static(node, where):
                return constant
            home: Global | str = f"default_{name}"
            is_local = where.scope.parent and not where.scope.is_class
            if not is_local and function.node not in where.source.scopes.in_loops:
                home = Global(name, is_library=where.module.is_library)
                self.initialise(home, node, where, may_change=True)
            function.defaults.append((home, node))
            return home

        plain = [*args.posonlyargs, *args.args]
        defaults = [*[None] * (len(plain) - len(args.defaults)), *args.defaults]
        kinds = [Parameter.POSITIONAL_ONLY] * len(args.posonlyargs)
        others = [Parameter.POSITIONAL_OR_KEYWORD] * len(args.args)
        named = zip(args.kwonlyargs, args.kw_defaults, strict=True)
        rows: list[tuple[ast.arg | None, Any, ast.expr | None]] = [
            *zip(plain, [*kinds, *others], defaults, strict=True),
            (args.vararg, Parameter.VAR_POSITIONAL, None),
            *((arg, Parameter.KEYWORD_ONLY, value) for arg, value in named),
            (args.kwarg, Parameter.VAR_KEYWORD, None),
        ]
        return Signature(
            [Parameter(a.arg, kind, default=default(a.arg, value)) for a, kind, value in rows if a]
        )


def _constant(name: str, value: Static) -> Global:
    return Global(name, Constant(value), is_library=True)
