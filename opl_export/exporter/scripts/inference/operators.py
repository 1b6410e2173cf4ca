"""Binary operators, identity and truth: OPL's own for scalars, else the special methods."""

from abc import ABC
from collections.abc import Hashable, Sequence
from functools import partial

from opl_export.exporter.ir import operations as ops
from opl_export.exporter.scripts import typed
from opl_export.exporter.scripts.entities import (
    Class,
    Marker,
    Method,
    Storage,
    Unsupported,
    is_users,
)
from opl_export.exporter.scripts.folding import LONGEST_TEXT, MIRRORS, SIGNS, folded
from opl_export.exporter.scripts.inference.attributes import Attributes
from opl_export.exporter.scripts.inference.builder import is_unknown, only_class
from opl_export.exporter.scripts.inference.types import Atom
from opl_export.exporter.scripts.typed import Literal, Value

_COMPARISONS = {comparison.name: comparison for comparison in ops.COMPARISONS}
_OF_NUMBERS = {"add": ops.ADD, "sub": ops.SUB, "mul": ops.MUL}
_OF_BITS = {"and": ops.AND, "or": ops.OR, "xor": ops.XOR}
_DIVISIONS = {"floordiv": ops.FLOORDIV, "mod": ops.MOD}
_INTEGERS = (Storage.INT, Storage.BOOL)
_NUMBERS = (*_INTEGERS, Storage.FLOAT)
_MOST_SHIFTED = 30


class Operators(Attributes, ABC):
    def binary(self, name: str, left: Value, right: Value, in_place: bool = False) -> Value:
        if name == "is":
            return self.identical(left, right)
        if isinstance(left, Literal) and isinstance(right, Literal):
            result = folded(name, left.value, right.value)
            if result is not None:
                return self.literal(result)
        methods = _methods(name, in_place)

        def behaviour(atom: Atom) -> Hashable:
            cls = atom.cls
            is_scalar = cls.storage not in (Storage.OBJECT, Storage.NONE, Storage.MEMBER)
            return cls if is_scalar else (cls.is_a(self.script.str), *map(cls.lookup, methods))

        is_mixed = any(len({*map(behaviour, side.type)}) > 1 for side in (left, right))
        if is_mixed and self.context.function.where.owner is not self.script.operators:
            # One procedure chooses for all the places that have these types.
            shared = self.script.operators.lookup(f"{'i' * in_place}{name}")
            assert isinstance(shared, Method)
            return self.invoke(shared.function, [self.kept(left), self.kept(right)])

        def with_left(left: Value, _: Hashable) -> Value:
            return self.switch(right, behaviour, lambda right, _: self._one(methods, left, right))

        return self.switch(left, behaviour, with_left)

    def _one(self, methods: Sequence[str], left: Value, right: Value) -> Value:
        name, first, second = methods[0].strip("_"), left.type[0].cls, right.type[0].cls
        plain, mirrored, *others = methods
        is_own = any(is_users(cls.lookup(each)) for cls in (first, second) for each in methods)
        if not is_own and (result := self._of_scalars(name, left, right, first, second)):
            return result
        tries = [(left, plain, right), (right, mirrored, left)]
        is_heir = second is not first and second.is_a(first) and is_users(second.lookup(mirrored))
        if is_heir and (name in MIRRORS or second.lookup(mirrored) is not first.lookup(mirrored)):
            tries.reverse()
        if first is second and name not in MIRRORS:
            del tries[1]
        in_place = [(left, each, right) for each in others if name != "ne"]
        return self._tried(name, [*in_place, *tries], left, right)

    def _tried(
        self, name: str, tries: Sequence[tuple[Value, str, Value]], left: Value, right: Value
    ) -> Value:
        """Call each method that there is, until one does not give NotImplemented."""
        if not tries:
            if name in ("eq", "ne"):
                same = self.identical(left, right, by_value=True)
                return same if name == "eq" else self.negated(same)
            path = "errors.unordered" if name in MIRRORS else "errors.unsupported"
            names = (self.primitive("type_name", side) for side in (left, right))
            return self.runtime(path, self.literal(SIGNS[name]), *names)
        (owner, method, other), *rest = tries
        cls = owner.type[0].cls
        is_inverse = method == "__ne__" and not cls.lookup(method)
        method = "__eq__" if is_inverse else method
        if not cls.lookup(method):
            is_optional = name in MIRRORS or (method[2] in "ir" and method != "__rshift__")
            if cls.storage is Storage.OBJECT and not is_optional and self.is_missing(cls, method):
                self.lacks(cls, method, "{}")
            return self._tried(name, rest, left, right)

        def settled(result: Value, is_declined: bool) -> Value:
            if is_declined:
                return self._tried(name, rest, left, right)
            return self.negated(self.truth(result)) if is_inverse else result

        declined = self.script.class_of_value(Marker("NotImplemented"))
        result = self.method(owner, method, other, lack="{}")
        return self.switch(result, lambda atom: atom.cls is declined, settled)

    def _of_scalars(
        self, name: str, left: Value, right: Value, first: Class, second: Class
    ) -> Value | None:
        script = self.script
        are_texts = first.is_a(script.str) and second.is_a(script.str)
        are_short = {first, second} <= {script.text, script.kept_text}
        heads_decide = are_short or any(map(_is_short_literal, (left, right)))
        if name in ("eq", "ne") and are_texts and heads_decide:
            heads = (self.primitive("head", side) for side in (left, right))
            return self.arithmetic(script.bool, _COMPARISONS[name], *heads)
        longest = left.longest + right.longest
        if name == "add" and are_short and longest <= LONGEST_TEXT:
            heads = (self.primitive("head", side) for side in (left, right))
            return self.arithmetic(script.text, ops.ADD, *heads).of_length(longest)
        if first.storage not in _NUMBERS or second.storage not in _NUMBERS:
            return None
        are_integers = first.storage in _INTEGERS and second.storage in _INTEGERS
        make = partial(self.arithmetic, script.int if are_integers else script.float)
        count = right.value if isinstance(right, Literal) and type(right.value) is int else -1
        if name in _COMPARISONS:
            return self.arithmetic(script.bool, _COMPARISONS[name], left, right)
        if name in _OF_NUMBERS:
            return make(_OF_NUMBERS[name], left, right)
        if name == "pow" and count == 2:
            return make(ops.MUL, left, left)
        if name == "truediv":
            self._check_divisor(right, "divided_by_zero" if are_integers else "float_by_zero")
            dividend = self.arithmetic(script.float, ops.FLOAT, left)
            return self.arithmetic(script.float, ops.DIVIDE, dividend, right)
        if not are_integers:
            return (
                self.runtime("numbers.power", left, right) if name == "pow" and count > 0 else None
            )
        if name in _OF_BITS:
            cls = script.bool if first is second is script.bool else script.int
            return self.arithmetic(cls, _OF_BITS[name], left, right)
        if name in _DIVISIONS:
            self._check_divisor(right, f"{name}_by_zero")
            return make(_DIVISIONS[name], left, right)
        if name in ("lshift", "rshift") and 0 <= count <= _MOST_SHIFTED:
            return make(ops.MUL if name == "lshift" else ops.FLOORDIV, left, self.literal(2**count))
        return self.runtime("numbers.power", left, right) if name == "pow" and count >= 0 else None

    def _check_divisor(self, divisor: Value, error: str) -> None:
        is_zero = self.binary("eq", divisor, self.literal(0))
        self.choose(is_zero, partial(self.fail, error), lambda: divisor)

    def identical(self, left: Value, right: Value, by_value: bool = False) -> Value:
        if is_unknown(left) or is_unknown(right):
            return self.unknown()
        for one, other in ((left, right), (right, left)):
            if (cls := only_class(one)) and cls.storage is Storage.NONE:
                return self.is_a(other, partial(_is, cls))
        texts = (self.script.text, self.script.kept_text, self.script.str)
        classes = [
            {self.script.str if a.cls in texts else a.cls for a in v.type} for v in (left, right)
        ]
        common = classes[0] & classes[1]
        if not common:
            return self.literal(False)
        plain = {self.script.int, self.script.float, self.script.str}
        if common & plain and not (by_value or self.context.function.is_library):
            if any(side <= plain - {self.script.int} for side in classes):
                raise Unsupported("`is` cannot tell equal numbers or texts apart", "use ==")
            return self.runtime("objects.same", left, right)
        if any(cls.storage in (Storage.INT, Storage.FLOAT) or cls in texts for cls in common):
            return self._same_scalars(left, right)
        if only_class(left) is only_class(right) is self.script.bool:
            return self.arithmetic(self.script.bool, ops.EQ, left, right)
        words = (typed.Word(self.type(self.script.int), side) for side in (left, right))
        return self.arithmetic(self.script.bool, ops.EQ, *words)

    def _same_scalars(self, left: Value, right: Value) -> Value:
        def compare(left: Value, first: Class, right: Value, second: Class) -> Value:
            if first.name != second.name:
                return self.literal(False)
            if first.storage in _NUMBERS or first.is_a(self.script.str):
                return self.binary("eq", left, right)
            return self.identical(left, right)

        return self.by_class(left, lambda v, cls: self.by_class(right, partial(compare, v, cls)))

    def truth(self, value: Value) -> Value:
        script = self.script
        if isinstance(value, Literal) and isinstance(value.value, int | float | str | None):
            return self.literal(bool(value.value))

        def way(atom: Atom) -> bool | str | Storage:
            cls = atom.cls
            if cls.is_a(script.runtime("objects.Keywords")):
                return bool(cls.aliases)
            if cls.items is not None and cls.is_library:
                return bool(cls.items)
            if cls.storage in (*_NUMBERS, Storage.TEXT) and not is_users(cls.lookup("__bool__")):
                return cls.storage
            special = next((name for name in ("__bool__", "__len__") if cls.lookup(name)), None)
            return special or cls is not script.none

        def test(value: Value, how: bool | str | Storage) -> Value:
            if isinstance(how, bool):
                return self.literal(how)
            if isinstance(how, str):
                return self.truth(self.method(value, how, lack="{}"))
            if how is Storage.BOOL:
                return value
            nothing = self.literal("" if how is Storage.TEXT else 0)
            return self.arithmetic(script.bool, ops.NE, value, nothing)

        if only_class(value) is script.bool:
            return value
        ways = {atom.cls: way(atom) for atom in value.type}
        if all(isinstance(how, bool) for how in ways.values()):
            return self.is_a(value, ways.get)
        return self.switch(value, way, test)


def _methods(name: str, in_place: bool) -> list[str]:
    """The left operand's, the right one's, and any other that has a say."""
    other = ["__eq__"] if name == "ne" else [f"__i{name}__"] * in_place
    return [f"__{name}__", f"__{MIRRORS.get(name, f'r{name}')}__", *other]


def _is(one: Class, other: Class) -> bool:
    return one is other


def _is_short_literal(value: Value) -> bool:
    return isinstance(value, Literal) and len(str(value.value)) < LONGEST_TEXT
