"""The functions that the compiler knows by name: one method for each, called `_of_NAME`."""

import inspect
from abc import ABC
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from opl_export.exporter.ir import operations as ops
from opl_export.exporter.scripts import typed
from opl_export.exporter.scripts.entities import (
    Class,
    Foreign,
    Function,
    Marker,
    Primitive,
    Storage,
    Unsupported,
    is_users,
)
from opl_export.exporter.scripts.folding import LONGEST_TEXT
from opl_export.exporter.scripts.inference.builder import Argument, Diverged, is_unknown, only_class
from opl_export.exporter.scripts.inference.records import RecordPrimitives
from opl_export.exporter.scripts.inference.reflection import Reflection
from opl_export.exporter.scripts.inference.types import Atom
from opl_export.exporter.scripts.typed import Item, Literal, Value
from opl_export.portable.digits import (
    eight_digits,
    four_digits,
    packed_date,
    packed_time,
    short_decimal,
)
from opl_export.stdlib.runtime.layout import LARGEST


class Primitives(Reflection, RecordPrimitives, ABC):
    def primitive(self, name: str, *arguments: Value) -> Value:
        rule: Callable[..., Value] | None = getattr(self, f"_of_{name}", None)
        if any(map(is_unknown, arguments)):
            return self.unknown()
        if not rule or not _takes(rule, len(arguments)):
            raise Unsupported(f"{name}() cannot be exported like this", "use it in the usual way")
        return rule(*arguments)

    def _text_of(self, value: Value) -> str:
        assert isinstance(value, Literal) and isinstance(value.value, str)
        return value.value

    def _visible(self, cls: Class) -> Class:
        """The class that a script sees."""
        tuples: Class = self.script.runtime("tuples.Tuple")
        if cls.is_library and cls.is_a(tuples):
            return tuples
        return self.script.str if cls.is_a(self.script.str) else cls

    # Python's own

    def _of_type(self, value: Value) -> Value:
        def seen(atom: Atom) -> Class:
            """Infinity and the copy that `vars` gives have classes of their own."""
            cls = atom.cls
            if cls.is_library and cls.name in ("float", "dict"):
                cls = (
                    self.script.float if cls.name == "float" else self.script.runtime("dicts.Dict")
                )
            return self._visible(cls)

        return self.switch(value, seen, lambda _, cls: self.literal(cls))

    def _classes(self, named: Value) -> list[Class | None]:
        """None stands for `type`."""
        cls = only_class(named)
        if cls and cls.items is not None:
            parts = (self.load(self.field(named, item)) for item in cls.items)
            return [each for part in parts for each in self._classes(part)]
        if cls is self.script.none or (cls and isinstance(cls.only_value, Class)):
            return [cls.only_value if isinstance(cls.only_value, Class) else cls]
        if cls and cls.only_value == Primitive("type"):
            return [None]
        what = cls.only_value.name if cls and isinstance(cls.only_value, Marker) else "this"
        raise Unsupported(f"a test for {what} cannot be exported", "name the classes themselves")

    def _of_isinstance(self, value: Value, *named: Value) -> Value:
        classes = [cls for each in named for cls in self._classes(each)]
        is_users_test = not self.context.function.is_library

        def holds(cls: Class) -> bool:
            if is_users_test and cls.name == "float":  # infinity has a class of its own
                cls = self.script.float
            is_type = None in classes and isinstance(cls.only_value, Class)
            return is_type or _extends(cls, [*filter(None, classes)])

        return self.is_a(value, holds)

    def _of_issubclass(self, value: Value, named: Value) -> Value:
        classes = [*filter(None, self._classes(named))]

        def holds(cls: Class) -> bool:
            return isinstance(cls.only_value, Class) and _extends(cls.only_value, classes)

        return self.is_a(value, holds)

    def _of_callable(self, value: Value) -> Value:
        def holds(cls: Class) -> bool:
            is_class = isinstance(cls.only_value, Class)
            return is_class or cls.is_a(self.script.function_class) or bool(cls.lookup("__call__"))

        return self.is_a(value, holds)

    # What desugaring writes

    def _of_str(self, value: Value) -> Value:
        if all(atom.cls.is_a(self.script.str) for atom in value.type):
            return value
        if only_class(value) is self.script.int:
            return self.kept(self.arithmetic(self.script.text, ops.STR, value).of_length(11))
        return self.runtime("text.construct", value)

    def _of_shown(self, value: Value) -> Value:
        if any(is_users(atom.cls.lookup("__format__")) for atom in value.type):
            return self.method(value, "__format__", self.literal(""), lack="{}")
        return self._of_str(value)

    def _of_integer(self, value: Value) -> Value:
        if only_class(value) is self.script.int:
            return value
        return self.runtime("numbers.index", value)

    def _of_is_always_float(self, value: Value) -> Value:
        return self.literal(only_class(value) is self.script.float)

    def _of_cursor(self, value: Value) -> Value:
        def is_own(cls: Class) -> bool:
            return bool(cls.hook("_has")) and not is_users(cls.lookup("__iter__"))

        def made(value: Value, needs_none: bool) -> Value:
            return value if needs_none else self.runtime("iterators.cursor", value)

        return self.switch(value, lambda atom: is_own(atom.cls), made)

    def _of_mark(self, cursor: Value) -> Value:
        """What lets a dict or set see that it changed during a loop."""

        def mark(cursor: Value, has_one: bool) -> Value:
            return self.method(cursor, "_mark") if has_one else self.literal(0)

        return self.switch(cursor, lambda atom: bool(atom.cls.hook("_mark")), mark)

    def _of_has(self, cursor: Value, index: Value, mark: Value) -> Value:
        def has(cursor: Value, is_marked: bool) -> Value:
            return self.method(cursor, "_has", index, *[mark] * is_marked)

        return self.switch(cursor, lambda atom: bool(atom.cls.hook("_mark")), has)

    def _of_unpacked(self, value: Value, count: Value) -> Value:
        assert isinstance(count, Literal)

        def checked(value: Value, fits: bool) -> Value:
            return value if fits else self.runtime("tuples.exactly", value, count)

        return self.switch(value, lambda a: len(a.cls.items or "") == count.value != 0, checked)

    def _of_item(self, items: Value, index: Value) -> Value:
        assert isinstance(index, Literal)

        def item(items: Value, is_fixed: bool) -> Value:
            if is_fixed:
                return self.load(self.field(items, f"_{index.value}"))
            return self.method(items, "_at", index)

        return self.switch(items, lambda atom: atom.cls.items is not None, item)

    # Those of `opl_export.stdlib.primitives`

    def _of_machine(self) -> Value:
        return Literal(self.type(self.script.psion), None)

    def _of_run_script(self) -> Value:
        top, *others = self.solver.entry
        self.invoke(top, [])
        for main in others:
            self.call(self.literal(main), [Argument(self._of_machine())])
        return self.literal(None)

    def _of_refuse(self, cause: Value, advice: Value) -> Value:
        raise Unsupported(self._text_of(cause), self._text_of(advice))

    def _of_stop(self, cause: Value) -> Value:
        return self.runtime("errors.stop", cause)

    def _of_error_code(self) -> Value:
        return self.kept(typed.ErrorCode(self.type(self.script.int)))

    def _of_raise_code(self, code: Value) -> Value:
        self.emit(typed.Raise(code))
        raise Diverged

    def _of_has_arity(self, items: Value, count: Value) -> Value:
        assert isinstance(count, Literal)
        return self.is_a(items, lambda cls: cls.items is not None and len(cls.items) == count.value)

    def _of_overridden(self, earlier: Value, later: Value) -> Value:
        def without(_: Value, given: Class) -> Value:
            return self.by_class(earlier, partial(rest, given))

        def rest(given: Class, earlier: Value, cls: Class) -> Value:
            names = tuple(name for name in cls.aliases if name not in given.aliases)
            if len(names) == len(cls.aliases):
                return earlier
            fields = [cls.aliases[name] for name in names]
            values = {field: self.load(self.field(earlier, field)) for field in fields}
            return self.new(self.script.keywords(names), values)

        return self.by_class(later, without)

    def _of_type_name(self, value: Value) -> Value:
        return self.switch(value, lambda atom: atom.cls.name, lambda _, name: self.literal(name))

    def _of_described(self, value: Value) -> Value:
        return self.switch(value, lambda a: _described(a.cls), lambda _, text: self.literal(text))

    def _of_word(self, value: Value) -> Value:
        return typed.Word(self.type(self.script.int), value)

    def _of_address(self, value: Value) -> Value:
        return self.arithmetic(self.script.int, ops.AND, self._of_word(value), self.literal(0x7FFF))

    def _of_joined(self, first: Value, second: Value) -> Value:
        return self.arithmetic(self.script.text, ops.ADD, first, second)

    def _of_is_exactly(self, value: Value, named: Value) -> Value:
        (wanted,) = self._classes(named)
        return self.is_a(value, lambda cls: self._visible(cls) is wanted)

    def _of_count(self, number: Value) -> Value:
        return self.arithmetic(self.script.int, ops.BOUNDED, number, self.literal(LARGEST))

    def _of_is_short(self, text: Value) -> Value:
        return self.is_a(text, lambda cls: cls in (self.script.text, self.script.kept_text))

    def _of_fits(self, value: Value) -> Value:
        def fits(value: Value, cls: Class) -> Value:
            if cls is not self.script.str:
                return self.literal(cls.is_a(self.script.str))
            return self.binary("le", self.method(value, "__len__"), self.literal(LONGEST_TEXT))

        return self.by_class(value, fits)

    def _of_in_heap(self, text: Value) -> Value:
        return self.is_a(text, lambda cls: cls is not self.script.text)

    def _of_head(self, text: Value) -> Value:
        if only_class(text) is self.script.text:
            return text
        return self.kept(typed.Head(self.type(self.script.text), text))

    def _of_plain_number(self, text: Value) -> Value:
        return self.call(self.literal(Foreign(four_digits)), [Argument(self._of_head(text))])

    def _of_long_number(self, text: Value) -> Value:
        return self.call(self.literal(Foreign(eight_digits)), [Argument(self._of_head(text))])

    def _of_plain_date(self, text: Value) -> Value:
        return self.call(self.literal(Foreign(packed_date)), [Argument(self._of_head(text))])

    def _of_plain_time(self, text: Value) -> Value:
        return self.call(self.literal(Foreign(packed_time)), [Argument(self._of_head(text))])

    def _of_plain_decimal(self, text: Value) -> Value:
        return self.call(self.literal(Foreign(short_decimal)), [Argument(self._of_head(text))])

    def _of_blank_of(self, named: Value) -> Value:
        (cls,) = self._classes(named)
        assert cls
        return self.kept(typed.Allocate(self.instance_type(cls)))

    def _of_place(self, text: Value, separator: Value) -> Value:
        return self.arithmetic(self.script.int, ops.LOCATE, self._of_head(text), separator)

    def _of_piece(self, text: Value, start: Value, count: Value) -> Value:
        return self.runtime("text._piece", text, start, count)

    def _of_new_text(self, size: Value) -> Value:
        return self.kept(typed.Allocate(self.type(self.script.str), size))

    def _of_is_record(self, value: Value) -> Value:
        script = self.script

        def holds(cls: Class) -> bool:
            is_plain = cls is script.array or any(
                map(cls.is_a, (script.str, script.function_class))
            )
            return cls is script.bound_method or (cls.storage is Storage.OBJECT and not is_plain)

        return self.is_a(value, holds)

    def _of_blank(self, value: Value) -> Value:
        return self.by_class(value, lambda value, _: self.kept(typed.Allocate(value.type)))

    def _of_like(self, value: Value, address: Value) -> Value:
        return self.kept(typed.Pointer(value.type, address))

    def _of_copy_fields(self, old: Value, new: Value, function: Value) -> Value:
        def copy(old: Value, cls: Class) -> Value:
            for name in self.field_names(old):
                self._copy_field(old, replace(self.kept(new), type=old.type), name, function, cls)
            return self.literal(None)

        return self.by_class(old, copy)

    def _copy_field(self, old: Value, new: Value, name: str, function: Value, cls: Class) -> None:
        def copy() -> Value:
            value = self.call(function, [Argument(self.load(self.field(old, name)))])
            self.store(self.field(new, name), value)
            return self.literal(None)

        is_sure = cls.initialised is None or name in cls.initialised
        is_set = self.literal(True) if is_sure else self.is_set(self.field(old, name))
        self.choose(is_set, copy, partial(self.literal, None))

    def _of_new_array(self, size: Value) -> Value:
        made = self.instance_type(self.script.array)
        if isinstance(size, Literal) and not size.value:
            empty = self.load_global(self.script.runtime("heap.EMPTY_ARRAY"))
            return self.kept(typed.Pointer(made, empty))
        return self.kept(typed.Allocate(made, size))

    def _of_shorts(self, size: Value) -> Value:
        made = self._of_new_array(size)
        self.field(made, "item").cell.root().is_short = True
        return made

    def _array_item(self, array: Value, index: Value) -> Item:
        return Item((), self.field(array, "item").cell, array, index)

    def _of_array_size(self, array: Value) -> Value:
        return self._of_count(self.runtime("heap.size_of", self._of_word(array)))

    def _of_array_get(self, array: Value, index: Value) -> Value:
        return self.load(self._array_item(array, index))

    def _of_array_set(self, array: Value, index: Value, value: Value) -> Value:
        self.store(self._array_item(array, index), value)
        return self.literal(None)

    def _of_array_move(
        self, array: Value, to: Value, source: Value, start: Value, count: Value
    ) -> Value:
        self.lattice.join(array.type, source.type)
        items = self._array_item(array, to), self._array_item(source, start)
        if not isinstance(count, Literal) or count.value:
            self.emit(typed.MoveItems(*items, count))
        return self.literal(None)

    def _of_array_forget(self, array: Value, start: Value, count: Value) -> Value:
        self.emit(typed.MoveItems(self._array_item(array, start), None, count))
        return self.literal(None)


def _extends(cls: Class, bases: list[Class]) -> bool:
    if any(map(cls.is_a, bases)):
        return True
    for protocol in (base for base in bases if base.is_protocol):
        raise Unsupported(
            f"a test for the protocol {protocol.name} cannot be exported", "use hasattr"
        )
    return False


def _takes(rule: Callable[..., Value], count: int) -> bool:
    code, optional = inspect.unwrap(rule).__code__, len(rule.__defaults__ or ())
    is_open = code.co_flags & inspect.CO_VARARGS
    return bool(code.co_argcount - 1 - optional <= count and (is_open or count < code.co_argcount))


def _described(cls: Class) -> str:
    """`repr` of what has no other, up to an object's address."""
    match cls.only_value:
        case Class(name) as named:
            return f"<enum '{name}'>" if named.enum else f"<class '{_full_name(named)}'>"
        case Marker(name):
            return name
        case Function() as function:
            return f"<function {function.title} at "
    if cls.storage is Storage.NONE and cls.name == "NoneType":
        return "None"
    return f"<{_full_name(cls)} object at "


def _full_name(cls: Class) -> str:
    module = cls.real.__module__ if cls.real else cls.module
    return f"{module}.{cls.qualified_name}".removeprefix("builtins.")
