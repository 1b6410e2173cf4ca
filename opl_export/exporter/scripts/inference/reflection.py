"""`getattr` and its kin. A name that is not written out is compared with all that the class has."""

from abc import ABC
from collections.abc import Callable, Sequence
from functools import partial

from opl_export.exporter.scripts.entities import Class, Property, Storage, Unsupported
from opl_export.exporter.scripts.inference.attributes import is_dunder
from opl_export.exporter.scripts.inference.operators import Operators
from opl_export.exporter.scripts.typed import Literal, Value

_SCALARS = (Storage.BOOL, Storage.INT, Storage.FLOAT)


class Reflection(Operators, ABC):
    def _of_hasattr(self, owner: Value, name: Value) -> Value:
        return self._by_name(owner, name, self.has_attribute, lambda _: self.literal(False))

    def _of_getattr(self, owner: Value, name: Value, default: Value | None = None) -> Value:
        def get(owner: Value, text: str) -> Value:
            there = self.has_attribute(owner, text) if default else self.literal(True)
            return self.choose(
                there, partial(self.call_attribute, owner, text, None), partial(absent, owner)
            )

        def absent(owner: Value) -> Value:
            title = self.primitive("type_name", owner)
            return default or self.runtime("errors.no_attribute", title, name)

        return self._by_name(owner, name, get, absent)

    def _of_setattr(self, owner: Value, name: Value, value: Value) -> Value:
        def assign(owner: Value, text: str) -> Value:
            return self.set_attribute(owner, text, value)

        def absent(_: Value) -> Value:
            return self.runtime("fields.cannot_add", name)

        return self._by_name(owner, name, assign, absent, only_data=True)

    def _by_name(
        self,
        owner: Value,
        name: Value,
        act: Callable[[Value, str], Value],
        absent: Callable[[Value], Value],
        only_data: bool = False,
    ) -> Value:
        if isinstance(name, Literal) and isinstance(name.value, str):
            return act(owner, name.value)

        def among(owner: Value, names: Sequence[str]) -> Value:
            if not names:
                self.runtime("fields.check_name", name)
                return absent(owner)
            is_it = self.truth(self.binary("eq", name, self.literal(names[0])))
            return self.choose(
                is_it, partial(act, owner, names[0]), partial(among, owner, names[1:])
            )

        def of_class(owner: Value, cls: Class) -> Value:
            if cls is self.script.none:
                return among(owner, [])
            if cls.storage in _SCALARS or cls.is_a(self.script.str):
                # Often only the type of another field, which the same getattr may seem to give.
                return self.runtime("fields.cannot_search", owner)
            members = [each for base in cls.mro for each in base.members if not is_dunder(each)]
            if only_data:
                members = [each for each in members if isinstance(cls.lookup(each), Property)]
            if not _is_plain(cls) or (only_data and not (cls.initialised or members)):
                raise Unsupported("the name of this attribute must be written out", "or use a dict")
            return among(owner, sorted({*self.field_names(owner), *members}))

        return self.by_class(owner, of_class)

    def _of_vars(self, owner: Value) -> Value:
        def copied(owner: Value, cls: Class) -> Value:
            if cls is self.script.none:
                self.fail("no_attribute", cls.name, "__dict__")
            names = cls.initialised or []
            if not _is_plain(cls) or set(self.field_names(owner)) - set(names):
                cause = f"the __dict__ of a {cls.name} cannot be exported"
                advice = (
                    "have __init__ set each attribute before it calls a method, or write the dict"
                )
                raise Unsupported(cause, advice)
            made = self.runtime("fields.Fields")
            for name in names:
                self.method(
                    made, "_put", self.literal(name), self.call_attribute(owner, name, None)
                )
            return made

        return self.by_class(owner, copied)


def _is_plain(cls: Class) -> bool:
    """Whether all its attributes are the user's."""
    return not (cls.enum or any(base.is_library for base in cls.mro[:-1]))
