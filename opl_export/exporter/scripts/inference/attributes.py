"""Attributes: the one place that says whether a class has one, and what using it does."""

import ast
from abc import ABC
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, NoReturn

from opl_export.exporter.scripts import typed
from opl_export.exporter.scripts.entities import (
    Class,
    EnumMember,
    Function,
    Global,
    Member,
    Method,
    Module,
    Primitive,
    Property,
    Storage,
    Unsupported,
    is_users,
)
from opl_export.exporter.scripts.folding import fits
from opl_export.exporter.scripts.inference.builder import Argument
from opl_export.exporter.scripts.inference.calls import Calls
from opl_export.exporter.scripts.inference.types import Atom
from opl_export.exporter.scripts.typed import Field, Literal, Value

_NAMES = ("__name__", "__qualname__")
_UNKEPT = ("__module__", "__annotations__", "__dataclass_fields__", "__match_args__")
_SLICING = {"_slice": "__getitem__", "_set_slice": "__setitem__", "_delete_slice": "__delitem__"}


class Finding(NamedTuple):
    """Where an attribute is. Classes with equal findings share their code."""

    field: str = ""
    member: Member | None = None
    """Of the class, for when the object has no such field."""
    cls: Class | None = None
    """Given if that may be needed: for an error, or as it is itself a class or module."""


class Attributes(Calls, ABC):
    def method(self, owner: Value, name: str, *arguments: Value, lack: str = "") -> Value:
        return self.call_attribute(owner, name, [*map(Argument, arguments)], lack)

    def call_attribute(
        self,
        owner: Value,
        name: str,
        arguments: Sequence[Argument] | None,
        lack: str = "",
        after: Class | None = None,
    ) -> Value:
        if name == "__class__":
            return self._used(self.primitive("type", owner), arguments)
        if name == "__dict__":
            return self._used(self.primitive("vars", owner), arguments)
        if name == "__name__" and all(map(_function_name, owner.type)):
            name_of = self.switch(owner, _function_name, lambda _, text: self.literal(text))
            return self._used(name_of, arguments)
        number = owner.value if isinstance(owner, Literal) else None
        if name == "__neg__" and lack and isinstance(number, int | float) and fits(-number):
            return self.literal(-number)
        # The library calls special methods by their names, on a class as on anything else.
        is_indirect = self.context.function.is_library and not isinstance(owner, Literal)
        is_special = bool(lack) or (is_indirect and is_dunder(name))

        def use(owner: Value, found: Finding) -> Value:
            if not found.field:
                return self._of_class(owner, name, found, arguments, lack, is_special, after)
            field = self.field(owner, found.field)
            if not (found.member or found.cls):
                return self._used(self.load(field), arguments)
            return self.choose(
                self.is_set(field),
                lambda: self._used(self.load(field), arguments),
                lambda: self._of_class(owner, name, found, arguments, lack, is_special),
            )

        if arguments and (item := self._item_at_once(owner, name, arguments[0].value)):
            return item
        return self.switch(owner, partial(self._find, name, is_special, after), use)

    def _item_at_once(self, owner: Value, name: str, index: Value) -> Value | None:
        """`pair[0]` has the type of that item."""
        if name != "__getitem__" or not isinstance(index, Literal) or type(index.value) is not int:
            return None
        at = index.value

        def item_of(atom: Atom) -> str:
            items = atom.cls.items or ()
            is_plain = -len(items) <= at < len(items) and not is_users(atom.cls.lookup(name))
            return items[at] if is_plain else ""

        def take(owner: Value, item: str) -> Value:
            if item:
                return self.load(self.field(owner, item))
            return self.method(owner, name, index, lack="'{}' object is not subscriptable")

        return self.switch(owner, item_of, take) if any(map(item_of, owner.type)) else None

    def is_set(self, field: Field) -> Value:
        field.cell.root().may_be_unset = True
        return self.kept(typed.IsSet(self.type(self.script.bool), field))

    def _find(self, name: str, is_special: bool, after: Class | None, atom: Atom) -> Finding:
        cls = atom.cls
        if isinstance(cls.only_value, Class | Module) or cls is self.script.array:
            return Finding(cls=cls)
        if after and not cls.is_a(after):
            return Finding(cls=cls)
        member = None if name.startswith("_class__") else cls.lookup(name, after)
        if is_special and isinstance(member, Global) and member.constant:
            member = member if member.constant.value else None
        if name in _SLICING and is_users(cls.lookup(_SLICING[name])):
            member = None
        is_fixed = isinstance(member, Property) or (cls.is_library and isinstance(member, Method))
        field = cls.aliases.get(name, name) if cls.items is not None else name
        if (
            atom.record
            and not (is_special or after or is_fixed)
            and self.read(atom.record.cell(field))
        ):
            if cls.initialised is None or field in cls.initialised:
                return Finding(field)
            return Finding(field, member, None if member else cls)
        return Finding("", member, None if member else cls)

    def _used(self, value: Value, arguments: Sequence[Argument] | None) -> Value:
        return value if arguments is None else self.call(value, arguments)

    def _bound(self, function: Value, this: Value, arguments: Sequence[Argument] | None) -> Value:
        if arguments is None:
            return self.new(self.script.bound_method, {"_function": function, "_self": this})
        return self.call(function, [Argument(this), *arguments])

    def _of_class(
        self,
        owner: Value,
        name: str,
        found: Finding,
        arguments: Sequence[Argument] | None,
        lack: str,
        is_special: bool,
        after: Class | None = None,
    ) -> Value:
        cls, member = found.cls, found.member
        if cls is self.script.array:
            return self.primitive(f"array_{name}", owner, *(each.value for each in arguments or ()))
        if cls and isinstance(module := cls.only_value, Module):
            return self._used(self.load_global(self.script.attribute(module, name)), arguments)
        if cls and isinstance(named := cls.only_value, Class):
            if not is_special or name in _NAMES:
                return self._of_named_class(named, name, arguments, after)
            member = named.lookup(f"_class{name}") or self.script.object.lookup(name)
        if isinstance(member, Property):
            return self._used(self.invoke(member.getter, [owner]), arguments)
        if isinstance(member, Method):
            function = self.literal(member.function)
            if member.binds == "static":
                return self._used(function, arguments)
            this = self.primitive("type", owner) if member.binds == "class" else owner
            return self._bound(function, this, arguments)
        if isinstance(member, Global):

            def bind(value: Value, is_function: bool) -> Value:
                if is_function:
                    return self._bound(value, owner, arguments)
                return self._used(value, arguments)

            return self.switch(self.load_global(member), self._binds, bind)
        assert cls
        return self.lacks(cls, name, lack)

    def _binds(self, atom: Atom) -> bool:
        """Python's built-in functions and `partial` do not, but its methods and `cache` do."""
        cls = atom.cls
        function = cls.call or cls.only_value
        if isinstance(function, Function) and function.is_library:
            return function.name == "cached" or "self" in function.signature.parameters
        is_function = cls.is_a(self.script.function_class) and not isinstance(function, Primitive)
        return is_function and cls is not self.script.bound_method

    def _of_named_class(
        self, cls: Class, name: str, arguments: Sequence[Argument] | None, after: Class | None
    ) -> Value:
        member = cls.lookup(name, after if after and cls.is_a(after) else None)
        if name in _NAMES:
            title = cls.name if name == "__name__" else cls.qualified_name
            return self._used(self.literal(title), arguments)
        if cls.enum and name in cls.enum:
            return self._used(self.literal(EnumMember(cls, cls.enum[name])), arguments)
        if name == "_fields" and cls.items:
            return self._used(self.new_tuple([*map(self.literal, cls.fields)]), arguments)
        if isinstance(member, Global):
            return self._used(self.load_global(member), arguments)
        if isinstance(member, Method):
            function = self.literal(member.function)
            if member.binds == "class":
                return self._bound(function, self.literal(cls), arguments)
            return self._used(function, arguments)
        if member or name.startswith("_") or any(hasattr(c.real, name) for c in cls.mro[:-1]):
            raise Unsupported(f"{cls.name}.{name} is not on the device", "use it on an instance")
        return self.fail("attribute_error", f"type object '{cls.name}' has no attribute '{name}'")

    def lacks(self, cls: Class, name: str, lack: str = "") -> NoReturn:
        """Python's error, unless Python has the attribute and it is we who lack it."""
        if cls is self.script.checked_box:
            self.fail("unset_free_variable")
        special = _SLICING.get(name, name)
        if name in _SLICING and is_users(cls.lookup(special)):
            raise Unsupported("a slice of your own class cannot be exported", "add a method")
        if self.is_missing(cls, special) or (is_dunder(name) and not lack and not self._is_quiet):
            raise Unsupported(f"{cls.name}.{special} is not on the device", _ADVICE)
        if lack:
            self.fail("type_error", lack.format(cls.name))
        self.fail("no_attribute", cls.name, name)

    @property
    def _is_quiet(self) -> bool:
        return self.context.function.is_library

    def is_missing(self, cls: Class, name: str) -> bool:
        if cls.lookup(name) or (cls.storage is Storage.NONE and cls is self.script.none):
            return False
        if cls.is_library and not cls.real and not name.startswith("_"):
            return True
        reals = [each.real for each in cls.mro[:-1] if each.real]
        return any(name in vars(base) for real in reals for base in real.__mro__[:-1])

    def has_attribute(self, owner: Value, name: str) -> Value:
        is_special = self.context.function.is_library and is_dunder(name)

        def holds(found: Finding) -> bool | None:
            """None if it depends on the object."""
            named = found.cls and found.cls.only_value
            if isinstance(named, Class | Module):
                if isinstance(named, Module):
                    is_there = bool(self.script.variable(named, name))
                else:
                    is_there = bool(named.enum and name in named.enum) or name == "__name__"
                    is_there |= bool(named.lookup(f"_class{name}" if is_special else name))
                if not (is_there or self._is_quiet) and (named.is_library or is_dunder(name)):
                    title = named.name.rpartition(".")[2]
                    raise Unsupported(f"{title}.{name} is not on the device", _ADVICE)
                return is_there
            if found.cls and not self._is_quiet:
                is_own = not found.cls.is_library
                if name in vars(object) or (name == "__dict__" and is_own and not found.cls.items):
                    return True
                if self.is_missing(found.cls, name) or (is_own and name in _UNKEPT):
                    raise Unsupported(f"{found.cls.name}.{name} is not on the device", _ADVICE)
            return None if found.field and found.cls else not found.cls

        def answer(atom: Atom) -> bool | None:
            return holds(self._find(name, is_special, None, atom))

        def tested(owner: Value, known: bool | None) -> Value:
            return self.is_set(self.field(owner, name)) if known is None else self.literal(known)

        answers = {atom.cls: answer(atom) for atom in owner.type}
        if None not in answers.values():
            return self.is_a(owner, answers.get)
        return self.switch(owner, answer, tested)

    def set_attribute(self, owner: Value, name: str, value: Value) -> Value:
        is_ours = self.context.function.is_library or name in ("_value", "_item")
        if name in ("__dict__", "__class__"):
            raise Unsupported(
                f"{name} cannot be assigned", "assign each attribute, or make a new object"
            )

        def find(atom: Atom) -> Finding:
            cls = atom.cls
            if isinstance(member := cls.lookup(name), Property):
                return Finding(member=member, cls=None if member.setter else cls)
            if atom.record and (is_ours or not (cls.is_library or cls.freezes(name))):
                return Finding(cls.aliases.get(name, name))
            return Finding(cls=cls)

        def assign(owner: Value, found: Finding) -> Value:
            if found.field:
                self.store(self.field(owner, found.field), value)
            elif isinstance(found.member, Property) and found.member.setter:
                self.invoke(found.member.setter, [owner, value])
            else:
                assert found.cls
                self.store(Field((), self.solver.global_cell(self._settable(found, name))), value)
            return self.literal(None)

        return self.switch(owner, find, assign)

    def _settable(self, found: Finding, name: str) -> Global:
        cls = found.cls
        assert cls
        named = cls.only_value
        if isinstance(named, Class | Module) and not named.is_library:
            is_class = isinstance(named, Class)
            member = (
                named.own(name) if isinstance(named, Class) else self.script.variable(named, name)
            )
            if isinstance(member, Global) and not member.constant:
                return member
            advice = (
                f"give it a first value in the {'class' if is_class else 'module'} {named.name}"
            )
            raise Unsupported(f"{named.name}.{name} cannot be assigned here", advice)
        if found.member:
            self.fail("attribute_error", f"property '{name}' of '{cls.name}' object has no setter")
        if cls.freezes(name):
            cause = "can't set attribute" if cls.items else f"cannot assign to field '{name}'"
            self.fail("attribute_error" if cls.items else "frozen", cause)
        if cls.real and cls.real.__dictoffset__ == 0 and not hasattr(cls.real, name):
            self.fail("no_attribute", cls.name, name)
        raise Unsupported(f"a {cls.name} cannot be given {name} on the device", "keep it beside it")


_ADVICE = "docs/library.md says what is"


def _function_name(atom: Atom) -> str:
    """Of one of the user's functions, unless `wraps` may have given it another."""
    function = atom.cls.call or atom.cls.only_value
    if not isinstance(function, Function) or function.is_library:
        return ""
    if "wraps" in "".join(map(ast.unparse, getattr(function.node, "decorator_list", ()))):
        return ""
    return "<lambda>" if isinstance(function.node, ast.Lambda) else function.name


def is_dunder(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")
