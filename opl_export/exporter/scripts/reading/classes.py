"""Reads a `class` statement: its bases, its members, and what its decorators add."""

import ast
import builtins
import importlib
import re
from pathlib import Path

from opl_export.exporter.scripts.entities import (
    Class,
    Constant,
    DataField,
    Global,
    Marker,
    Method,
    Property,
    Storage,
    Unsupported,
    Where,
)
from opl_export.exporter.scripts.folding import fits
from opl_export.exporter.scripts.reading import generated
from opl_export.exporter.scripts.reading.builtin_classes import BuiltinClasses
from opl_export.exporter.scripts.reading.initialised import initialised_fields
from opl_export.exporter.scripts.reading.loader import LIBRARY

_BINARY = "add sub mul truediv floordiv mod pow lshift rshift or xor and matmul"
_OTHERS = """init post_init str repr format eq ne lt le gt ge hash bool len iter next reversed
contains getitem setitem delitem missing call enter exit neg pos invert abs int float round
slots doc"""
HONOURED = {
    *(f"__{side}{name}__" for name in _BINARY.split() for side in ("", "r", "i")),
    *(f"__{name}__" for name in _OTHERS.split()),
}
_IDLE_BASES = {"Generic", "Protocol", "ABC"}
_SPECIAL_BASES = {"Enum", "IntEnum", "NamedTuple"}
_ROLES = ("fget", "fset")
_DATACLASS_OPTIONS = {"init", "repr", "eq", "order", "frozen", "unsafe_hash", "slots", "kw_only"}


class Script(BuiltinClasses):
    """A script, with its modules and our library."""

    def __init__(self, script: Path) -> None:
        super().__init__(script)
        self._classes: dict[ast.ClassDef, Class | Unsupported] = {}

    def class_of(self, node: ast.ClassDef, where: Where) -> Class:
        if node not in self._classes:
            cls = self._classes[node] = Class(node.name, is_library=where.module.is_library)
            try:
                _Reader(self, cls, node, where).read()
            except Unsupported as refusal:
                self._classes[node] = refusal
        if isinstance(found := self._classes[node], Unsupported):
            raise found
        return found


class _Reader:
    def __init__(self, script: Script, cls: Class, node: ast.ClassDef, where: Where) -> None:
        self.script, self.cls, self.node, self.outside = script, cls, node, where
        self.where = where.inside(node)._replace(owner=cls)
        self.own_fields: dict[str, DataField] = {}
        self.is_ordered = self.is_dataclass = self.is_unique = False

    def read(self) -> None:
        script, cls = self.script, self.cls
        if not cls.is_library:
            cls.module, cls.outer = self.outside.module.name, self.outside.owner
        kinds = self._bases()
        options = self._decorators()
        if kinds & {"Enum", "IntEnum"}:
            self._enum(is_int="IntEnum" in kinds)
            self._complete_order()
            return
        for statement in self.node.body:
            self._member(statement, has_fields=options is not None or "NamedTuple" in kinds)
        for base in reversed(cls.ancestors):
            cls.fields |= base.fields
            cls.aliases, cls.items = base.aliases or cls.aliases, base.items or cls.items
            cls.counts |= base.counts
        for name, field in self.own_fields.items():
            cls.fields[name] = field._replace(is_keyword_only=bool((options or {}).get("kw_only")))
        if self.own_fields and (options or {}).get("init", True):
            self._check_defaults()
        cls.is_protocol = "Protocol" in kinds
        cls.is_abc = bool(kinds & {"ABC", "Protocol"})
        is_error = any(each.name == "BaseException" for each in cls.mro)
        cls.is_generic = not is_error and (cls.is_library or any(a.is_generic for a in cls.mro))
        if "NamedTuple" in kinds:
            base = script.fixed_tuple(len(cls.fields))
            cls.ancestors, cls.items, cls.is_frozen = base.mro, base.items, True
            cls.aliases = dict(zip(cls.fields, base.items or (), strict=True))
            script.generate(cls, generated.of_named_tuple(cls))
        elif options is not None:
            cls.is_frozen = bool(options.get("frozen"))
            if options.get("order") and {"__lt__", "__le__", "__gt__", "__ge__"} & {*cls.members}:
                cause = "order=True would overwrite a comparison of the class"
                raise Unsupported(cause, "use functools.total_ordering", self.node)
            script.generate(cls, generated.of_dataclass(cls, options))
        self._complete_order()
        if cls.own("__eq__") and not cls.own("__hash__"):
            cls.members["__hash__"] = Global("__hash__", Constant(None), is_library=True)
        if cls.is_library:
            cls.real = _real_class(cls.name, self.where.module.name)
        else:
            cls.initialised = ["args"] * is_error + initialised_fields(cls)
            self._check_private_names()

    def _check_defaults(self) -> None:
        has_default = False
        for name, field in self.cls.positional_fields.items():
            if has_default and not (field.default or field.factory):
                cause = f"{name} has no default, but follows a field that has one"
                raise Unsupported(cause, "give it one, or move it up", self.node)
            has_default = bool(field.default or field.factory)

    def _check_private_names(self) -> None:
        """A list or a dict would take the user's `_size` for its own."""
        taken: set[str] = set()
        for base in (each for each in self.cls.ancestors if each.is_library and not each.items):
            for member in base.members.values():
                if isinstance(member, Method):
                    taken |= {member.function.name, *_stored(member.function.node)}
        for name in sorted(taken & {*self.cls.members, *_stored(self.node)}):
            if name[0] == "_" and name[-1] != "_":
                cause = f"{name} is taken by the class that {self.cls.name} extends"
                raise Unsupported(cause, "give yours another name", self.node)

    def _complete_order(self) -> None:
        if self.is_ordered:
            if not (writers := generated.of_total_ordering(self.cls)):
                raise Unsupported("total_ordering needs a comparison", "add __lt__", self.node)
            self.script.generate(self.cls, writers)

    def _bases(self) -> set[str]:
        """Sets the ancestors, and gives the names of the bases that are markers."""
        bases, kinds = [], set()
        for keyword in self.node.keywords:
            if self.script.marker(keyword.value, self.outside) != "ABCMeta":
                raise Unsupported("a metaclass cannot be exported", "use plain classes", self.node)
            kinds.add("ABC")
        for node in self.node.bases:
            constant = self.script.static(node, self.outside)
            base = constant and constant.value
            if isinstance(base, Marker) and base.name in _IDLE_BASES | _SPECIAL_BASES:
                kinds.add(base.name)
            elif isinstance(base, Class) and self._may_extend(base):
                bases.append(base)
            else:
                cause = f"a class cannot inherit from {ast.unparse(node)} on the device"
                is_enum = "Enum" in "".join(map(ast.unparse, self.node.bases))
                advice = "inherit from Enum alone, and use .value where you need the value"
                raise Unsupported(
                    cause, advice if is_enum else "keep such a value in a field", node
                )
        self.cls.ancestors = _linearised(bases or [self.script.object], self.node)
        return kinds

    def _may_extend(self, base: Class) -> bool:
        is_open = base.storage is Storage.OBJECT and base is not self.script.str
        is_ours = any(each.is_library for each in base.mro[:-1]) and not base.items
        is_error = any(each.name == "BaseException" for each in base.mro)
        is_extensible = not is_ours or is_error or base.lookup("_copy_items")
        return is_open and (self.cls.is_library or bool(is_extensible))

    def _decorators(self) -> dict[str, object] | None:
        """The options of `dataclass`, if it is one."""
        options = None
        for node in self.node.decorator_list:
            call = node if isinstance(node, ast.Call) else ast.Call(node, [], [])
            name = self.script.marker(call.func, self.outside)
            if name == "named":
                self.cls.name = ast.literal_eval(call.args[0])
            elif name == "dataclass":
                options, self.is_dataclass = self._options(call, _DATACLASS_OPTIONS), True
            elif name == "stateless":
                self.cls.storage = Storage.NONE
            elif name == "total_ordering":
                self.is_ordered = True
            elif name == "unique":
                self.is_unique = True
            elif name not in ("final", "runtime_checkable"):
                raise Unsupported("this class decorator cannot be exported", "take it off", node)
        return options

    def _options(self, call: ast.Call, known: set[str]) -> dict[str, object]:
        options: dict[str, object] = {}
        for keyword in call.keywords:
            if keyword.arg not in ("default", "default_factory"):
                constant = self.script.static(keyword.value, self.outside)
                if keyword.arg not in known or not constant:
                    advice = f"the options are {', '.join(sorted(known))}, each True or False"
                    raise Unsupported(f"{keyword.arg}= cannot be exported here", advice, keyword)
                options[keyword.arg] = constant.value
        return options

    def _member(self, node: ast.stmt, has_fields: bool = False) -> None:
        match node:
            case ast.FunctionDef():
                self._method(node)
            case ast.AnnAssign(ast.Name(name), hint) if (
                has_fields and "ClassVar" not in ast.unparse(hint)
            ):
                self._field(name, node)
            case ast.AnnAssign(ast.Name(name), ast.Name("Count"), None) if self.cls.is_library:
                self.cls.counts.add(name)
            case ast.Assign([ast.Name(name)], ast.Call(maker) as call) if (
                self.script.marker(maker, self.outside) == "property"
            ):
                self.cls.members[name] = self._property(call)
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                if value and name != "__slots__":
                    self._variable(name, value)
            case ast.ClassDef():
                inner = Constant(self.script.class_of(node, self.where))
                self.cls.members[node.name] = Global(node.name, inner, is_library=True)
                self.cls.steps.append((Global(node.name), node))
            case ast.Pass() | ast.Expr(ast.Constant()):
                pass
            case _:
                advice = "a class can hold methods, classes and plain assignments"
                raise Unsupported("this cannot be exported inside a class", advice, node)

    def _property(self, call: ast.Call) -> Property:
        given = dict(zip(("fget", "fset", "fdel", "doc"), call.args, strict=False))
        given |= {str(keyword.arg): keyword.value for keyword in call.keywords}
        getter, setter = (self.cls.members.get(getattr(given.get(r), "id", "")) for r in _ROLES)
        if not isinstance(getter, Method) or isinstance(setter, Method) != ("fset" in given):
            raise Unsupported("property() needs methods of its class", "use @property", call)
        return Property(getter.function, setter.function if isinstance(setter, Method) else None)

    def _check_name(self, name: str, node: ast.AST) -> None:
        is_special = name.startswith("__") and name.endswith("__")
        if is_special and name not in HONOURED and not self.cls.is_library:
            raise Unsupported(f"{name} cannot be exported", "write an ordinary method", node)

    def _variable(self, name: str, value: ast.AST) -> Global:
        self._check_name(name, value)
        if isinstance(value, ast.Name) and isinstance(self.cls.members.get(value.id), Method):
            self.cls.members[name] = self.cls.members[value.id]
            return Global(name)
        is_again = isinstance(self.cls.members.get(name), Global)
        if is_again:
            raise Unsupported(f"{name} is assigned twice in its class", "assign it once", value)
        variable = self.cls.members[name] = Global(name, is_library=self.cls.is_library)
        may_change = name in self.script.loader.stored_attributes and not self.cls.is_library
        may_change |= self.cls.is_library and name in self.where.source.scopes.stored_attributes
        self.script.initialise(variable, value, self.where, may_change)
        self.cls.steps.append((variable, value))
        return variable

    def _field(self, name: str, node: ast.AnnAssign) -> None:
        if any(word in ast.unparse(node.annotation) for word in ("InitVar", "KW_ONLY")):
            raise Unsupported("this kind of field cannot be exported", "write an __init__", node)
        value, factory, options = node.value, None, {}
        if isinstance(value, ast.Call) and self.script.marker(value.func, self.outside) == "field":
            options = self._options(value, {"init", "repr", "compare"})
            given = {keyword.arg: keyword.value for keyword in value.keywords}
            value, factory = given.get("default"), given.get("default_factory")
        if self.is_dataclass and isinstance(value, ast.List | ast.Dict | ast.Set):
            advice = "write field(default_factory=...), as Python demands"
            raise Unsupported(f"the default of {name} is mutable", advice, value)
        inherited = self.cls.lookup(name) if self.is_dataclass and not node.value else None
        default = self._variable(name, value) if value else inherited
        self.own_fields[name] = DataField(
            ast.unparse(node.annotation),
            default if isinstance(default, Global) else None,
            self._variable(f"_factory_{name}", factory) if factory else None,
            frozenset(option for option, is_on in options.items() if not is_on),
        )

    def _method(self, node: ast.FunctionDef) -> None:
        self._check_name(node.name, node)
        script, members = self.script, self.cls.members
        if any(script.marker(each, self.where) == "abstractmethod" for each in node.decorator_list):
            self.cls.abstract.add(node.name)
        decorators = script.decorators(node, self.where)
        function = script.function(node, self.where)
        kind = script.marker(decorators[0], self.where) if len(decorators) == 1 else ""
        match decorators:
            case []:
                members[node.name] = Method(function)
            case [_] if kind in ("staticmethod", "classmethod"):
                members[node.name] = Method(function, kind.removesuffix("method"))
            case [_] if kind == "property":
                members[node.name] = Property(function)
            case [ast.Attribute(ast.Name(name), "setter")] if isinstance(
                getter := members.get(name), Property
            ):
                members[node.name] = Property(getter.getter, function)
            case _:
                self._variable(node.name, node)
                return
        self.cls.steps.append(function)

    def _enum(self, is_int: bool) -> None:
        cls, script = self.cls, self.script
        cls.storage, cls.enum = Storage.INT if is_int else Storage.MEMBER, {}
        if len(cls.ancestors) > 1:
            raise Unsupported("an Enum can have no other base", "move its methods here", self.node)
        cls.ancestors = (script.int if is_int else script.object).mro
        values: dict[str, object] = {}
        for node in self.node.body:
            match node:
                case ast.FunctionDef("__init__" | "_generate_next_value_" as name):
                    raise Unsupported(
                        f"an Enum's {name} cannot be exported", "use a property", node
                    )
                case ast.Assign([ast.Name("_ignore_")]):
                    raise Unsupported("_ignore_ cannot be exported", "move those names out", node)
                case ast.Assign([ast.Name(name)], given) | ast.AnnAssign(
                    ast.Name(name), _, given
                ) if not re.fullmatch(f"_.+_|_{cls.name}__.+", name):
                    value = self._enum_value(given or node, [*values.values()], is_int)
                    first = next((key for key in values if values[key] == value), name)
                    if self.is_unique and first != name:
                        cause = f"{name} has the value of {first}"
                        raise Unsupported(cause, "give it another, or take @unique off", node)
                    values.setdefault(first, value)
                    is_number = is_int and isinstance(value, int)
                    cls.enum[name] = int(str(value)) if is_number else [*values].index(first)
                case _:
                    self._member(node)
        if not values:
            raise Unsupported("an Enum with no members cannot be exported", "add one", self.node)
        script.generate(cls, generated.of_enum(cls, values, is_int))

    def _enum_value(self, node: ast.AST, earlier: list[object], is_int: bool) -> object:
        if isinstance(node, ast.Call) and self.script.marker(node.func, self.outside) == "auto":
            return max((value for value in earlier if isinstance(value, int)), default=0) + 1
        if isinstance(node, ast.Tuple) and not is_int:
            return tuple(self._enum_value(item, earlier, is_int) for item in node.elts)
        constant = self.script.static(node, self.where)
        if not constant or not fits(constant.value) or (is_int and type(constant.value) is not int):
            advice = "give it a number, a text, a tuple of those, or auto()"
            raise Unsupported("this member's value cannot be exported", advice, node)
        return constant.value


def _stored(node: ast.AST) -> set[str]:
    """The attributes of `self` that it assigns."""
    stores = (each for each in ast.walk(node) if isinstance(getattr(each, "ctx", 0), ast.Store))
    return {
        n.attr for n in stores if isinstance(n, ast.Attribute) and ast.unparse(n.value) == "self"
    }


def _linearised(bases: list[Class], node: ast.ClassDef) -> tuple[Class, ...]:
    """Python's own order, found by building hollow classes of the same shape."""
    hollow: dict[Class, type] = {}

    def twin(cls: Class) -> type:
        if cls not in hollow:
            ancestors = cls.ancestors
            direct = [a for a in ancestors if not any(a in b.ancestors for b in ancestors)]
            hollow[cls] = type(cls.name, tuple(map(twin, direct)), {"ours": cls})
        return hollow[cls]

    if len(bases) == 1:
        return bases[0].mro
    try:
        return tuple(
            vars(each)["ours"] for each in type("", tuple(map(twin, bases)), {}).mro()[1:-1]
        )
    except TypeError as error:
        raise Unsupported(str(error), "reorder the bases", node) from None


def _real_class(name: str, module: str) -> type | None:
    prefix = f"{LIBRARY}.modules."
    home = importlib.import_module(module[len(prefix) :]) if module.startswith(prefix) else builtins
    real = getattr(home, name, None)
    return real if isinstance(real, type) else None
