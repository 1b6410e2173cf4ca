"""The classes that no `class` statement defines: scalars, tuples, functions and the Psion."""

import ast
from abc import ABC
from enum import IntEnum
from functools import cache
from inspect import Parameter
from pathlib import Path
from types import FunctionType, GeneratorType, MethodType, ModuleType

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
    Member,
    Method,
    Module,
    Primitive,
    Property,
    Source,
    Static,
    Storage,
    Unsupported,
    Where,
)
from opl_export.exporter.scripts.reading import generated
from opl_export.exporter.scripts.reading.loader import LIBRARY, READ_AS_SOURCE
from opl_export.exporter.scripts.reading.program import Program
from opl_export.exporter.scripts.reading.scopes import Scopes
from opl_export.stdlib.primitives import Array

LONGEST_FIXED_TUPLE = 8
"""Of a display; a longer one has one type for all its items, as a list has."""


class BuiltinClasses(Program, ABC):
    def __init__(self, script: Path) -> None:
        super().__init__(script)
        self.object = self._builtin(object, Storage.OBJECT, None, "object_methods")
        self.int = self._builtin(int, Storage.INT, self.object, "numbers", "int_methods")
        self.bool = self._builtin(bool, Storage.BOOL, self.int, "bool_methods")
        self.float = self._builtin(float, Storage.FLOAT, self.object, "numbers", "float_methods")
        self.str = self._builtin(str, Storage.OBJECT, self.object, "text", "str_methods")
        self.text = Class("str", Storage.TEXT, self.str.mro, real=str)
        """A str that is sure to fit one of OPL's own strings, and is held in one."""
        self.kept_text = Class("str", Storage.OBJECT, self.str.mro, real=str)
        """One that is sure to fit, and lies in the heap."""
        self.none = self._builtin(type(None), Storage.NONE, self.object)
        self.function_class = self._builtin(FunctionType, Storage.NONE, self.object)
        self.bound_method = self._builtin(
            MethodType, Storage.OBJECT, self.function_class, "bound_methods"
        )
        self.array = Class("Array", ancestors=self.object.mro, is_generic=True)
        self.psion = Class("Psion", Storage.NONE, self.object.mro, find_member=self._of_psion)
        self.frame = Class("frame", ancestors=self.object.mro)
        self.box = Class("cell", ancestors=self.object.mro, is_generic=True)
        self.checked_box = Class("cell", ancestors=self.object.mro, is_generic=True)
        self.bound_method.is_generic, self.checked_box.initialised = True, []
        self.builtin_classes = {
            cls.name: cls
            for cls in (self.object, self.int, self.bool, self.float, self.str, self.function_class)
        }
        self.operators = Class("operator")
        self.generate(self.operators, generated.of_operators())
        self.real_class = cache(self.real_class)  # type: ignore[method-assign]
        self.fixed_tuple, self.keywords = cache(self._fixed_tuple), cache(self._keywords)
        self.generator, self._singleton = cache(self._generator), cache(self._new_singleton)

    def _builtin(self, real: type, storage: Storage, base: Class | None, *modules: str) -> Class:
        @cache
        def find(name: str) -> Member | None:
            for stem in modules:
                module = self.loader.module(f"{LIBRARY}.runtime.{stem}")
                spelt = "construct" if name == "_construct" else name
                is_method = name.startswith("_") or hasattr(real, name)
                if is_method and spelt in module.binders:
                    binds = "static" if name == "_construct" else "instance"
                    return Method(self.runtime(f"{stem}.{spelt}"), binds)
            return None

        ancestors = base.mro if base else ()
        return Class(real.__name__, storage, ancestors, find_member=find, real=real)

    def class_of_value(self, value: Static) -> Class:
        if isinstance(value, EnumMember):
            return value.cls
        literals = {bool: self.bool, int: self.int, float: self.float, str: self.text}
        return self.none if value is None else literals.get(type(value)) or self._singleton(value)

    def _new_singleton(self, value: Static) -> Class:
        real: type = FunctionType
        if isinstance(value, Module | Class | Marker):
            real = {Module: ModuleType, Class: type}.get(type(value), type(NotImplemented))
        base = self.function_class if real is FunctionType else self.object
        return Class(real.__name__, Storage.NONE, base.mro, real=real, only_value=value)

    def _fixed_tuple(self, count: int) -> Class:
        items = tuple(f"_{at}" for at in range(count))
        base: Class = self.runtime("tuples.Tuple")
        cls = Class("tuple", ancestors=base.mro, is_generic=True, real=tuple, items=items)
        self.generate(cls, generated.of_tuple(items))
        return cls

    def _keywords(self, names: tuple[str, ...]) -> Class:
        """The `**kwargs` of a call, until something needs them as a dict."""
        base: Class = self.runtime("objects.Keywords")
        cls = Class("dict", ancestors=base.mro, is_generic=True, real=dict)
        cls.aliases = {name: f"_key_{name}" for name in names}
        self.generate(cls, generated.of_keywords(cls.aliases))
        return cls

    def _generator(self, function: Function) -> Class:
        base: Class = self.runtime("iterators.Generator")
        step = Function(function.name, function.node, function.where, resumes=function)
        parameters = [Parameter(name, Parameter.POSITIONAL_ONLY) for name in ("self", "index")]
        step.signature = step.signature.replace(parameters=parameters)
        members: dict[str, Member] = {"_has": Method(step)}
        return Class(
            "generator", ancestors=base.mro, members=members, is_generic=True, real=GeneratorType
        )

    def real_class(self, real: type) -> Class:
        if real is portable.Psion or real is Array:
            return self.array if real is Array else self.psion
        if real is portable.PsionError or real is portable.OnDisk:
            path = "errors.PsionError" if real is portable.PsionError else "tuples.Tuple"
            found: Class = self.runtime(path)
            return found
        if not issubclass(real, IntEnum):
            cause = f"{real.__name__} cannot be used in a script"
            raise Unsupported(cause, "it serves apps of format 1")
        cls = Class(real.__name__, Storage.INT, self.int.mro, real=real)
        cls.enum = {name: member.value for name, member in real.__members__.items()}
        self.generate(cls, generated.of_enum(cls, {m.name: m.value for m in real}, is_int=True))
        return cls

    def generate(self, cls: Class, writers: generated.Writers) -> None:
        earlier = cls.find_member or (lambda _: None)
        cls.find_member = cache(lambda n: earlier(n) or self._generated_member(cls, writers, n))

    def _generated_member(self, cls: Class, writers: generated.Writers, name: str) -> Member | None:
        if name not in writers:
            return None
        text = writers[name]()
        tree = ast.parse(text)
        source = Source(f"<{cls.name}>", text.split("\n"), Scopes(tree))
        module = self.loader.module(f"{LIBRARY}.runtime.objects")
        (node,) = tree.body
        assert isinstance(node, ast.FunctionDef)
        function = self.function(node, Where(module, source, source.scopes.top, cls))
        if name == "__init__":
            function.inlining = Inlining.IN_LOOPS
            defaults = {key: field.default for key, field in cls.fields.items() if field.default}
            parameters = function.signature.parameters.values()
            function.signature = function.signature.replace(
                parameters=[p.replace(default=defaults.get(p.name, p.default)) for p in parameters]
            )
        if text.startswith("@property"):
            return Property(function)
        return Method(function, "static" if text.startswith("@static") else "instance")

    def _of_psion(self, name: str) -> Member | None:
        method = getattr(portable.Psion, name, None)
        if not isinstance(method, FunctionType):
            return None
        if not method.__module__.startswith(READ_AS_SOURCE):
            return Global(name, Constant(Foreign(method)), is_library=True)
        owner = self.variable(
            self.loader.module(method.__module__), method.__qualname__.split(".")[0]
        )
        assert owner and owner.constant and isinstance(owner.constant.value, Class)
        return owner.constant.value.own(name)


def is_function(value: Static) -> bool:
    return isinstance(value, Function | Foreign | Primitive)
