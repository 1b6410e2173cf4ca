"""Calls: binding arguments to parameters, making instances, and calling the static library."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from inspect import Parameter, Signature
from itertools import takewhile
from operator import not_
from typing import Any, NoReturn, get_type_hints

from opl_export.exporter.ir import operations as ops
from opl_export.exporter.scripts import typed
from opl_export.exporter.scripts.entities import (
    Class,
    Constant,
    Foreign,
    Function,
    Global,
    Marker,
    Method,
    Primitive,
    Storage,
    Unsupported,
    is_users,
)
from opl_export.exporter.scripts.inference.builder import Argument, Builder, only_class
from opl_export.exporter.scripts.reading.initialised import set_first
from opl_export.exporter.scripts.typed import Literal, Value
from opl_export.language.keywords import FLOAT, STRING
from opl_export.portable import Psion, console
from opl_export.portable.keywords import VALUES, Keyword

_POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
_NAMED = (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
_INFINITIES = {"inf": False, "+inf": False, "infinity": False, "-inf": True, "-infinity": True}


class Calls(Builder, ABC):
    def call(self, function: Value, arguments: Sequence[Argument]) -> Value:
        for at, (value, name) in enumerate(arguments):
            is_known = self._is_keywords if name == "**" else _is_fixed_tuple
            if name in ("*", "**") and any(is_known(atom.cls) for atom in value.type):
                return self.by_class(value, partial(self._spread, function, arguments, at))
        return self.by_class(function, partial(self._call_one, arguments))

    def _is_keywords(self, cls: Class) -> bool:
        return cls.is_a(self.script.runtime("objects.Keywords"))

    def _spread(
        self, function: Value, arguments: Sequence[Argument], at: int, value: Value, cls: Class
    ) -> Value:
        if arguments[at].name == "**" and self._is_keywords(cls):
            spread = [Argument(self.load(self.field(value, f)), n) for n, f in cls.aliases.items()]
        elif cls.items is None or arguments[at].name == "**":
            spread = [Argument(value, arguments[at].name)]
        else:
            spread = [Argument(self.load(self.field(value, item))) for item in cls.items]
        return self.call(function, [*arguments[:at], *spread, *arguments[at + 1 :]])

    def _call_one(self, arguments: Sequence[Argument], function: Value, cls: Class) -> Value:
        match cls.only_value:
            case Function() as plain:
                return self._call_function(plain, arguments)
            case Class() as made:
                return self._construct(made, arguments)
            case Foreign(foreign):
                return self._call_foreign(foreign, arguments)
            case Primitive(name):
                if any(each.name for each in arguments):
                    raise Unsupported(f"{name}() takes plain arguments here", "pass each in turn")
                return self.primitive(name, *(each.value for each in arguments))
            case Marker("replace") if arguments:
                return self.call_attribute(arguments[0].value, "_replace", arguments[1:])
            case Marker("asdict") if len(arguments) == 1:
                return self.runtime("fields.as_dict", arguments[0].value)
            case Marker("NamedTuple"):
                advice = 'at the top of the file, write Point = namedtuple("Point", "x y")'
                raise Unsupported("this named tuple cannot be exported", advice)
            case Marker(name):
                raise Unsupported(f"{name}() cannot be exported", "docs/python.md says what can")
        if cls.call:
            return self._call_function(cls.call, arguments, function)
        if cls is self.script.bound_method:
            this, inner = (self.load(self.field(function, name)) for name in ("_self", "_function"))
            return self.call(inner, [Argument(this), *arguments])
        return self.call_attribute(function, "__call__", arguments, "'{}' object is not callable")

    @abstractmethod
    def call_attribute(
        self,
        owner: Value,
        name: str,
        arguments: Sequence[Argument] | None,
        lack: str = "",
        after: Class | None = None,
    ) -> Value:
        """With no list of arguments, the attribute itself."""

    def _call_function(
        self, function: Function, arguments: Sequence[Argument], closure: Value | None = None
    ) -> Value:
        parameters = function.signature.parameters
        others = None
        if any(name == "**" for _, name in arguments):
            arguments, others = self._from_dict(function, arguments, closure)
        named = {name: value for value, name in arguments if name not in ("", "*")}
        positional, rest = self._positional(function, arguments, named, closure)
        try:
            if len(named) != sum(name not in ("", "*") for _, name in arguments):
                raise TypeError
            given = function.signature.bind(*positional, **named).arguments
        except TypeError:
            self._mismatch(function, len(positional), list(named))
        values = [closure] if closure else []
        for name, parameter in parameters.items():
            if parameter.kind is Parameter.VAR_POSITIONAL:
                values.append(self._gathered(given.get(name, ()), rest))
            elif parameter.kind is Parameter.VAR_KEYWORD:
                more = given.get(name, {})
                cls = self.script.keywords(tuple(more))
                made = self.new(cls, {cls.aliases[key]: more[key] for key in more})
                values.append(self.runtime("keywords.merged", made, others) if others else made)
            else:
                values.append(given.get(name) or self._default(parameter.default, closure))
        return self.invoke(function, values)

    def _from_dict(
        self, function: Function, arguments: Sequence[Argument], closure: Value | None
    ) -> tuple[list[Argument], Value | None]:
        """With `**` of a dict, each open parameter looks itself up. The rest are for `**kwargs`."""
        table, *more = (value for value, name in arguments if name == "**")
        given = [each for each in arguments if each.name != "**"]
        names = [name for _, name in given]
        parameters = function.signature.parameters.values()
        by_position = [p for p in parameters if p.kind in _POSITIONAL]
        taken = by_position[: len([*takewhile(not_, names)])]
        takes_others = any(p.kind is Parameter.VAR_KEYWORD for p in parameters)
        is_out_of_order = takes_others and arguments[-1].name != "**"
        if more or is_out_of_order or ("*" in names and taken != by_position):
            raise Unsupported("** of a dict cannot be exported in this call", "name each argument")
        wanted = [p for p in parameters if p.kind in _NAMED and p not in taken]
        wanted = [p for p in wanted if p.name not in names]
        known = self.new_tuple([self.literal(p.name) for p in wanted])
        title, others = self.literal(function.title), None
        if takes_others:
            used = [*(p.name for p in taken if p.kind in _NAMED), *filter(str.isidentifier, names)]
            passed = self.new_tuple([*map(self.literal, used)])
            others = self.runtime("keywords.others", table, title, known, passed)
        else:
            self.runtime("keywords.check", table, title, known)

        def absent(parameter: Parameter) -> Value:
            if parameter.default is Parameter.empty:
                cause = f"missing 1 required positional argument: {parameter.name!r}"
                self.fail("type_error", f"{function.title}() {cause}")
            return self._default(parameter.default, closure)

        for parameter in wanted:
            key = self.literal(parameter.name)
            there = self.method(table, "__contains__", key, lack="{}")
            look_up = partial(self.method, table, "__getitem__", key, lack="{}")
            value = self.choose(there, look_up, partial(absent, parameter))
            given.append(Argument(value, parameter.name))
        return given, others

    def _default(self, default: Constant | Global | str, closure: Value | None) -> Value:
        if isinstance(default, Constant):
            return self.literal(default.value)
        if isinstance(default, Global):
            return self.load_global(default)
        assert closure
        return self.load(self.field(closure, default))

    def _positional(
        self,
        function: Function,
        arguments: Sequence[Argument],
        named: dict[str, Value],
        closure: Value | None,
    ) -> tuple[list[Value], Value | None]:
        """Those that are known one by one, and a list of the rest, if `*` hides their number."""
        plain = [each for each in arguments if each.name in ("", "*")]
        known = next((at for at, each in enumerate(plain) if each.name), len(plain))
        positional = [each.value for each in plain[:known]]
        if known == len(plain):
            return positional, None
        rest = self.runtime("lists.List")
        for value, name in plain[known:]:
            self.method(rest, "extend" if name else "append", value)
        parameters = list(function.signature.parameters.values())
        wanted = [p for p in parameters[known:] if p.kind in _POSITIONAL and p.name not in named]
        least = sum(parameter.default is Parameter.empty for parameter in wanted)
        takes_rest = any(p.kind is Parameter.VAR_POSITIONAL for p in parameters)
        counts = [self.literal(each) for each in (function.title, least, len(wanted), takes_rest)]
        self.runtime("errors.check_arguments", self.method(rest, "__len__"), *counts)
        take = partial(self.method, rest, "pop", self.literal(0))
        positional += [take() for _ in range(least)]
        for parameter in wanted[least:]:
            is_left = self.arithmetic(
                self.script.bool, ops.NE, self.method(rest, "__len__"), self.literal(0)
            )
            positional.append(
                self.choose(is_left, take, partial(self._default, parameter.default, closure))
            )
        return positional, rest if takes_rest else None

    def _gathered(self, known: Sequence[Value], rest: Value | None) -> Value:
        if not rest:
            return self.new_tuple(known)
        for value in reversed(known):
            self.method(rest, "insert", self.literal(0), value)
        return self.runtime("tuples.from_list", rest)

    def _mismatch(self, function: Function, count: int, names: Sequence[str]) -> NoReturn:
        parameters = [
            p.replace(default=p.empty if p.default is p.empty else ...)
            for p in function.signature.parameters.values()
        ]
        shown = str(Signature(parameters)).replace("=Ellipsis", "=...")
        if function.is_library and function.where.source.file[0] != "<":
            cause = f"{function.title}() cannot be exported with these arguments"
            raise Unsupported(cause.replace("construct", "this"), f"on the device it takes {shown}")
        hollow = eval(f"lambda {shown[1:-1]}: None")  # only so that Python words the error
        hollow.__qualname__ = function.title
        try:
            hollow(*range(count), **dict.fromkeys(names))
        except TypeError as error:
            self.fail("type_error", str(error))
        self.fail("type_error", f"{function.title}() got multiple values for a keyword argument")

    def _construct(self, cls: Class, arguments: Sequence[Argument]) -> Value:
        script = self.script
        match arguments:
            case [Argument(value, "")] if cls is script.str:
                return self.primitive("str", value)
            case [Argument(value, "")] if cls is script.array:
                return self.primitive("new_array", value)
            case [Argument(value, "")] if (
                cls.storage is not Storage.OBJECT and only_class(value) is cls
            ):
                return value
            case [Argument(Literal(_, str(text)), "")] if (
                cls is script.float and text.lower() in _INFINITIES
            ):
                endless = self.load_global(script.runtime("infinity.INFINITY"))
                return self.method(endless, "__neg__") if _INFINITIES[text.lower()] else endless
        if isinstance(maker := cls.own("_construct"), Method) and not is_users(maker):
            return self._call_function(maker.function, arguments)
        if cls.storage is Storage.NONE and not cls.real:
            return Literal(self.type(cls), None)
        if cls.storage is not Storage.OBJECT:
            raise Unsupported(f"{cls.name}() cannot be exported", "write the value itself")
        if unwritten := cls.unwritten:
            methods = f"method{'s' * (len(unwritten) > 1)} {', '.join(unwritten)}"
            cause = f"Can't instantiate abstract class {cls.name} with abstract {methods}"
            self.fail("type_error", cause)
        made = self.kept(typed.Allocate(self.instance_type(cls), filled=set_first(cls)))
        error: Class = script.runtime("errors.BaseException")
        initialiser = cls.lookup("__init__")
        if cls.is_a(error) and initialiser is not (first := error.own("__init__")):
            # Its `args` are set before its own `__init__` runs; an OSError's start empty.
            assert isinstance(first, Method)
            plain = [each for each in arguments if each.name in ("", "*")]
            if not cls.is_a(script.runtime("errors.OSError")):
                self._call_function(first.function, [Argument(made), *plain])
            elif is_users(initialiser):
                self._call_function(first.function, [Argument(made)])
        elif cls.hook("_copy_items") and is_users(initialiser):
            # A container starts empty, even if its own `__init__` is never called.
            base = next(each for each in cls.mro if each.is_library and each.own("__init__"))
            self.call_attribute(self.literal(base), "__init__", [Argument(made)])
        if initialiser is script.object.own("__init__") and arguments:
            self.fail("type_error", f"{cls.name}() takes no arguments")

        def checked(_: Value, given: Class) -> Value:
            if given is not script.none:
                self.fail("type_error", f"__init__() should return None, not '{given.name}'")
            return made

        self.by_class(self.call_attribute(made, "__init__", arguments, lack="{}"), checked)
        return made

    def _call_foreign(self, function: Callable[..., Any], arguments: Sequence[Argument]) -> Value:
        if any(name == "*" for _, name in arguments):
            raise Unsupported("* needs a tuple of a known length here", "pass each argument")
        values = [value for value, _ in arguments]
        result: type | None
        if isinstance(function, Keyword):
            if refusal := function.count_refusal(len(values)):
                raise Unsupported(refusal, "docs/keywords.md lists them")
            letters = function.letters[: len(values)]
            if set(letters) - {*VALUES, "p", "N"} - set("ILXW") or any(n for _, n in arguments):
                cause = f"opl.{function.name}() takes OPL's variables, which a script has not"
                raise Unsupported(cause, "use it in an app of format 1")
            wanted = [{"s": str, "f": float, "p": object, "N": object}.get(c, int) for c in letters]
            results = {None: None, STRING: str, FLOAT: float}
            result = int if function.is_trapped else results.get(function.result, int)
        else:
            values, wanted, result = self._bound_foreign(function, arguments)
        return self._scalars(values, wanted, partial(self._invoke_foreign, function, result))

    def _bound_foreign(
        self, function: Callable[..., Any], arguments: Sequence[Argument]
    ) -> tuple[list[Value], list[type], type | None]:
        signature, hints = inspect.signature(function), get_type_hints(function)
        try:
            named = {name: value for value, name in arguments if name}
            bound = signature.bind(*(value for value, name in arguments if not name), **named)
        except TypeError as error:
            raise Unsupported(f"{function.__name__}(): {error}", "docs/apps.md lists it") from None
        bound.apply_defaults()
        values: list[Value] = []
        wanted: list[type] = []
        for name, given in bound.arguments.items():
            for value in given if isinstance(given, tuple) else [given]:
                is_enum = isinstance(value, int) and not isinstance(value, bool)
                plain = int(value) if is_enum else value
                values.append(value if isinstance(value, Value) else self.literal(plain))
                wanted.append(_scalar_class(hints.get(name)) or object)
        return values, wanted, _scalar_class(hints.get("return"))

    def _scalars(
        self, values: Sequence[Value], wanted: Sequence[type], act: Callable[[list[Value]], Value]
    ) -> Value:
        """Act on the values, once each has one class, and one that OPL has."""
        if not values:
            return act([])

        def converted(value: Value, cls: Class) -> Value:
            if cls in (self.script.str, self.script.kept_text):
                value, cls = self.runtime("text.short", value), self.script.text
            given = {Storage.INT: int, Storage.BOOL: int, Storage.FLOAT: float, Storage.TEXT: str}
            kind = object if cls is self.script.psion else given.get(cls.storage)
            fits = wanted[0] in (object, kind) or (kind is int and wanted[0] is not str)
            if not kind or not fits:
                self.fail("type_error", f"{wanted[0].__name__} expected, not {cls.name}")
            return self._scalars(values[1:], wanted[1:], lambda rest: act([value, *rest]))

        return self.by_class(values[0], converted)

    def _invoke_foreign(
        self, function: Callable[..., Any], result: type | None, values: list[Value]
    ) -> Value:
        cls = self.script.class_of_value(result() if result else None)
        if function in (Psion.wait_key, console.read):
            self.runtime("collector.idle")
        return self.kept(typed.InvokeForeign(self.type(cls), function, values))


def _is_fixed_tuple(cls: Class) -> bool:
    return cls.items is not None


def _scalar_class(hint: object) -> type | None:
    classes = (bool, int, float, str)
    return next((c for c in classes if isinstance(hint, type) and issubclass(hint, c)), None)
