"""What all of inference shares: the typed block being written, and choices by class."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple, NoReturn, TypeVar

from opl_export.exporter.ir import operations as ops
from opl_export.exporter.scripts import core, typed
from opl_export.exporter.scripts.entities import (
    Class,
    Function,
    Global,
    Static,
    Storage,
    Unsupported,
)
from opl_export.exporter.scripts.inference.solver import Solver
from opl_export.exporter.scripts.inference.types import UNKNOWN, Atom, Cell, Record, Type
from opl_export.exporter.scripts.typed import Block, Context, Field, Literal, Local, Value
from opl_export.stdlib.runtime.codes import UNREACHABLE

Key = TypeVar("Key", bound=Hashable)


class Argument(NamedTuple):
    value: Value
    name: str = ""
    """A keyword, or * or **."""


class Diverged(Exception):
    """What has been written never comes to its end, as far as the types show so far."""


class Builder(ABC):
    """Analyses one context once."""

    def __init__(self, solver: Solver, context: Context) -> None:
        self.solver, self.context = solver, context
        self.script, self.lattice = solver.script, solver.lattice
        self.block: Block = []
        self.instruction: core.Instruction | None = None
        self.place = context.function.where.source.place(context.function.node)

    @abstractmethod
    def call(self, function: Value, arguments: Sequence[Argument]) -> Value: ...

    @abstractmethod
    def method(self, owner: Value, name: str, *arguments: Value, lack: str = "") -> Value: ...

    @abstractmethod
    def primitive(self, name: str, *arguments: Value) -> Value: ...

    def emit(self, statement: typed.Statement) -> None:
        statement.place = self.place
        self.block.append(statement)

    @contextmanager
    def into(self) -> Iterator[Block]:
        outer, self.block = self.block, []
        try:
            yield self.block
        finally:
            self.block = outer

    def type(self, cls: Class) -> Type:
        return (self.lattice.atom(cls),)

    def literal(self, value: Static) -> Literal:
        literal = Literal(self.type(self.script.class_of_value(value)), value)
        return literal.of_length(len(value)) if isinstance(value, str) else literal

    def unknown(self) -> Value:
        return Value(self.type(UNKNOWN))

    def runtime(self, path: str, *arguments: Value) -> Value:
        return self.call(self.literal(self.script.runtime(path)), [*map(Argument, arguments)])

    def fail(self, path: str, *texts: str) -> NoReturn:
        """Raise by one of the library's functions in `errors`."""
        self.runtime(f"errors.{path}", *map(self.literal, texts))
        raise AssertionError(f"errors.{path} returns")

    def diverge(self) -> NoReturn:
        """No value can arrive here. Were that wrong, the program would stop, and not go astray."""
        self.emit(typed.Raise(self.literal(UNREACHABLE)))
        raise Diverged

    def read(self, cell: Cell) -> Type:
        """Its type, whose growth has this context analysed again."""
        cell = cell.root()
        cell.readers[self.context] = None
        return cell.type

    def kept(self, value: Value) -> Value:
        """Worked out now, so that it can be used later, or twice."""
        if isinstance(value, Literal | Local) or type(value) is Value:
            return value
        local = Local(value.type, Cell(type=value.type))
        local.longest = value.longest
        self.emit(typed.Assign(local, value))
        return local

    def store(self, target: typed.Storable, value: Value) -> None:
        is_in_heap = isinstance(target, typed.Item) or (isinstance(target, Field) and target.owner)
        is_text = is_in_heap and only_class(value) is self.script.text
        self.lattice.add(target.cell, self.type(self.script.kept_text) if is_text else value.type)
        self.emit(typed.Assign(target, value))

    def load(self, source: Field | typed.Item) -> Value:
        source.type = self.read(source.cell)
        return self.kept(source) if source.type else self.diverge()

    def field(self, owner: Value, name: str) -> Field:
        """Objects whose field is used in one place share a layout."""
        first, *others = (atom.record for atom in owner.type if atom.record)
        for other in others:
            self.lattice.merge_records(first, other)
        return Field((), first.cell(name), owner)

    def field_names(self, owner: Value) -> list[str]:
        """All that objects of this one class are ever given."""
        (atom,) = owner.type
        if not atom.record:
            return []
        record = atom.record.root()
        record.listers[self.context] = None
        return [name for name, cell in record.cells.items() if self.read(cell)]

    def load_global(self, variable: Global) -> Value:
        if not variable.is_library:
            cell = self.solver.global_cell(variable)
            if not self.read(cell):
                self.fail("undefined", variable.name)
            self.emit(typed.Require(variable, cell))
        if variable.constant:
            return self.literal(variable.constant.value)
        return self.load(Field((), self.solver.global_cell(variable)))

    def instance_type(self, cls: Class) -> Type:
        records = self.context.memory if cls.is_generic else self.solver.records
        key = (self.instruction, cls) if cls.is_generic else cls
        record = records.get(key)
        if not isinstance(record, Record):
            record = records[key] = self.lattice.record()
            for name in sorted(cls.counts):
                record.cell(name).is_short = True
        return (self.lattice.atom(cls, record),)

    def new(self, cls: Class, fields: Mapping[str, Value]) -> Value:
        made = self.kept(typed.Allocate(self.instance_type(cls), filled=frozenset(fields)))
        for name, value in fields.items():
            self.store(self.field(made, name), value)
        return made

    def new_tuple(self, items: Sequence[Value]) -> Value:
        cls = self.script.fixed_tuple(len(items))
        return self.new(cls, dict(zip(cls.items or (), items, strict=True)))

    def invoke(self, function: Function, arguments: Sequence[Value]) -> Value:
        context = self.solver.context(function, [each.type for each in arguments], self.context)
        call = typed.Invoke(self.read(context.result), context, arguments)
        if not call.type:
            self.emit(typed.Assign(None, call))
            self.diverge()
        return self.kept(call)

    def arithmetic(self, cls: Class, operation: ops.Operation, *operands: Value) -> Value:
        return typed.Arithmetic(self.type(cls), operation, operands)

    def negated(self, truth: Value) -> Value:
        if isinstance(truth, Literal):
            return self.literal(not truth.value)
        if isinstance(truth, typed.IsA):
            others = {atom.cls for atom in truth.value.type} - truth.classes
            return replace(truth, classes=frozenset(others))
        return self.arithmetic(self.script.bool, ops.NOT, truth)

    def is_a(self, value: Value, holds: Callable[[Class], object]) -> Value:
        if is_unknown(value):
            return self.unknown()
        classes = frozenset(atom.cls for atom in value.type if holds(atom.cls))
        if len(classes) in (0, len(value.type)):
            return self.literal(bool(classes))
        return typed.IsA(self.type(self.script.bool), self.kept(value), classes)

    def attempt(self, act: Callable[[], Value]) -> Value:
        try:
            return act()
        except Unsupported as refusal:
            self.emit(typed.Refusal(refusal.cause, refusal.advice))
            return self.unknown()

    def choose(
        self, test: Value, then: Callable[[], Value], otherwise: Callable[[], Value]
    ) -> Value:
        if isinstance(test, Literal):
            return then() if test.value else otherwise()
        blocks: list[Block] = []
        results: list[Value | None] = []
        for act in (then, otherwise):
            with self.into() as block:
                blocks.append(block)
                try:
                    results.append(self.attempt(act))
                except Diverged:
                    results.append(None)
        first, second = results
        if not first or not second:
            # The way that goes on needs no `else`, and keeps what is known of its value.
            failing, going = blocks if not first else blocks[::-1]
            self.emit(typed.If(self.negated(test) if first else test, failing, []))
            self.block += going
            if result := first or second:
                return result
            raise Diverged
        result = _common_literal(first, second) or Local((), Cell())
        if isinstance(result, Local):
            outer = self.block
            for self.block, value in zip(blocks, (first, second), strict=True):
                self.store(result, value)
            self.block, result.type = outer, result.cell.type
        self.emit(typed.If(test, *blocks))
        return result

    def switch(
        self, value: Value, classify: Callable[[Atom], Key], act: Callable[[Value, Key], Value]
    ) -> Value:
        """Act on each group of classes that `classify` puts together."""
        groups: dict[Key, list[Atom]] = {}
        for atom in value.type:
            if atom.cls is UNKNOWN:
                return self.unknown()
            groups.setdefault(classify(atom), []).append(atom)
        if len(groups) == 1:
            return act(value, *groups)
        kept = self.kept(value)

        def among(keys: list[Key]) -> Value:
            key, *others = keys
            mine = replace(kept, type=tuple(groups[key]))
            if not others:
                return act(mine, key)
            left = replace(kept, type=tuple(sorted(a for each in keys for a in groups[each])))
            classes = frozenset(atom.cls for atom in groups[key])
            test = typed.IsA(self.type(self.script.bool), left, classes)
            return self.choose(test, lambda: act(mine, key), lambda: among(others))

        # The classes that are quickest to tell come first, as the last needs no test.
        return among(sorted(groups, key=lambda key: groups[key][0].cls.storage is not Storage.NONE))

    def by_class(self, value: Value, act: Callable[[Value, Class], Value]) -> Value:
        return self.switch(value, lambda atom: atom.cls, act)


def is_unknown(value: Value) -> bool:
    return any(atom.cls is UNKNOWN for atom in value.type)


def only_class(value: Value) -> Class | None:
    return value.type[0].cls if len(value.type) == 1 else None


def _common_literal(one: Value, other: Value) -> Value | None:
    if isinstance(one, Literal) and isinstance(other, Literal):
        return one if one.type == other.type and one.value == other.value else None
    return None
