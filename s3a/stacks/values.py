"""Rebuilds Python's values from OPL's, by the shapes that the export gives."""

import struct
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from reprlib import recursive_repr
from typing import Any

from opl_export.language import charset
from opl_export.language.keywords import FLOAT, INT, LONG
from opl_export.stdlib.runtime import layout
from opl_export.symbols import (
    Column,
    Columns,
    Field,
    Fixed,
    Flagged,
    Instance,
    Part,
    Plain,
    Pooled,
    Row,
    Scalar,
    Shape,
    Stored,
    Variable,
    Word,
)
from s3a.qcode.compiler.variables import SIZES
from s3a.qcode.stack import Stack, Value

_DEEPEST = 40


@dataclass(frozen=True)
class Label:
    """A value of which there is only a description."""

    text: str

    def __repr__(self) -> str:
        return self.text


UNKNOWN, UNSET, _DEEP = Label("?"), Label("<unset>"), Label("...")


class Member(int):
    """Of an enum."""

    label: str

    def __repr__(self) -> str:
        return self.label


class Object:
    @recursive_repr()
    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return f"{type(self).__name__}({fields})"


class Record(tuple[Any, ...], Object):
    """A tuple whose items have names."""

    __repr__ = Object.__repr__


@cache
def _class(name: str, base: type) -> type:
    return type(name, (base,), {})


def _record(name: str, fields: Mapping[str, Any]) -> Any:
    record = _class(name, Record)(fields.values())
    vars(record).update(fields)
    return record


def _number(value: Any, members: Mapping[Plain, str]) -> Any:
    if value not in members:
        return value
    member = Member(value)
    member.label = members[value]
    return member


class Reader:
    """`fetch` gives one of OPL's variables by its name."""

    def __init__(self, stack: Stack, fetch: Callable[[str], Value | list[Value] | None]) -> None:
        self._stack, self._fetch = stack, cache(fetch)
        self._seen: dict[tuple[object, int], Any] = {}
        self._depth = 0

    def read(self, variable: Variable) -> Any:
        return self._value(variable.shape, map(self.part, variable.parts))

    def part(self, part: Part) -> Any:
        if not isinstance(part, Stored):
            return part.encode("cp850") if isinstance(part, str) else part
        found = self._fetch(part.name)
        if isinstance(found, list):
            return found[part.element - 1] if 0 < part.element <= len(found) else None
        return found

    def _value(self, shape: Shape, parts: Iterator[Any]) -> Any:
        match shape:
            case Fixed(value, label):
                return Label(label) if label else value
            case Row(items, name, fields):
                values = [self._value(item, parts) for item in items]
                if values and all(value is UNKNOWN for value in values):
                    return UNKNOWN
                if name and not fields:
                    return Label(f"<{name}>")
                return _record(name, dict(zip(fields, values, strict=True))) if name else (*values,)
            case Flagged(inner, is_optional):
                flag, value = next(parts, None), self._value(inner, parts)
                return (
                    value if flag else UNKNOWN if flag is None else None if is_optional else UNSET
                )
        part = next(parts, None)
        if isinstance(shape, Scalar):
            if isinstance(part, bytes | bytearray):
                return charset.decode(bytes(part))
            if part is None:
                return UNKNOWN
            return bool(part) if shape.is_bool else _number(part, shape.members)
        if self._depth > _DEEPEST:
            return _DEEP
        self._depth += 1
        try:
            if isinstance(shape, Pooled):
                return self._pooled(shape, part)
            assert isinstance(shape, Word)
            return UNKNOWN if part is None else self._word(shape, part & 0xFFFF)
        except (struct.error, LookupError, TypeError):  # it is half made
            return UNKNOWN
        finally:
            self._depth -= 1

    # Format 1

    def _entry(self, column: Column | None, handle: int | None, index: int = 0) -> Any:
        if column is None or (handle is None and column.per_handle):
            return None
        at = column.start + column.per_handle * (handle or 0) + column.per_index * index
        if isinstance(column.array, Stored):
            return self.part(Stored(column.array.name, column.array.element + at))
        return at if column.array is None else self.part(column.array.get(at))

    def _held(self, held: Columns, handle: int | None, index: int = 0) -> Any:
        return self._value(held[0], (self._entry(each, handle, index) for each in held[1]))

    def _pooled(self, pool: Pooled, handle: int | None) -> Any:
        if pool.items:
            if (length := self._entry(pool.length, handle)) is None:
                return UNKNOWN
            items = [self._held(pool.items, handle, at) for at in range(length)]
            return items if pool.name == "list" else tuple(items)
        if (pool, handle or 0) not in self._seen:
            made = self._seen[pool, handle or 0] = _class(pool.name, Object)()
            vars(made).update(
                {name: self._held(held, handle) for name, held in pool.fields.items()}
            )
            if pool.fields and all(value is UNKNOWN for value in vars(made).values()):
                self._seen[pool, handle or 0] = UNKNOWN
        return self._seen[pool, handle or 0]

    # Scripts

    def _word(self, shape: Word, word: int) -> Any:
        if word & 1:
            return (word - 0x10000 * (word >= 0x8000)) >> 1
        if word < layout.LOWEST_ADDRESS:
            return self._value(shape.immediates[word], iter(())) if word else UNSET
        tag, peek = self._stack.memory[word + layout.TAG], self._stack.peek
        instance, start = shape.instances[tag], word + layout.FIELDS
        if tag == layout.STR:
            text = word + layout.ITEMS + 1
            return charset.decode(self._stack.memory[text : text + int(peek(start, INT))])
        if tag in (layout.INT, layout.FLOAT) or instance.members:
            return _number(peek(start, FLOAT if tag == layout.FLOAT else LONG), instance.members)
        if (instance, word) not in self._seen:
            self._seen[instance, word] = _DEEP if instance.kind else _class(instance.name, Object)()
            self._seen[instance, word] = self._instance(instance, word)
        return self._seen[instance, word]

    def _field(self, field: Field, address: int, index: int = 0) -> Any:
        if field.type is None:
            return self._value(field.shape, iter(()))
        at = address + field.offset + index * SIZES[field.type]
        return self._value(field.shape, iter([self._stack.peek(at, field.type)]))

    def _instance(self, instance: Instance, address: int) -> Any:
        name = instance.name
        if instance.kind == "Array":
            item, size = instance.fields.get("item"), self._stack.peek(address + layout.FIELDS, INT)
            return [self._field(item, address, at) for at in range(int(size))] if item else []
        fields = {key: self._field(field, address) for key, field in instance.fields.items()}
        match instance.kind:
            case "opaque":
                return Label(f"<{name}>")
            case "cell":
                return next(iter(fields.values()), UNSET)
            case "List":
                return fields["_items"][: fields["_size"]]
            case "SetBase":
                return (frozenset if name == "frozenset" else set)(
                    fields["_items"][: fields["_size"]]
                )
            case "Dict":
                holes = fields["_links"][fields["_mask"] + 1 :]
                entries = zip(fields["_keys"], fields["_values"], holes, strict=False)
                return {k: v for k, v, link in [*entries][: fields["_used"]] if link != -2}
            case "Range":
                return range(fields["_start"], fields["_stop"], fields["_step"])
            case "Tuple" if name == "tuple":
                return tuple(fields.get("_list", fields.values()))
            case "Tuple":
                return _record(name, fields)
            case "BaseException":
                arguments = ", ".join(map(repr, fields.get("args", ())))
                return Label(f"{name}({arguments})")
        if name == "deque" and "_list" in fields:
            return deque(fields["_list"])
        made = self._seen[instance, address]
        vars(made).update({key: value for key, value in fields.items() if value is not UNSET})
        return made
