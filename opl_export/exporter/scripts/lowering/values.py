"""Writes the values of one procedure as IR, and converts them between their storages."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import reduce
from typing import Protocol

from opl_export.exporter.frontend.library import Library
from opl_export.exporter.ir import nodes as ir
from opl_export.exporter.ir import operations as ops
from opl_export.exporter.ir.nodes import ZERO, Const, Expr, Op, Proc, Var
from opl_export.exporter.optimise.fold import folded, op
from opl_export.exporter.scripts import typed
from opl_export.exporter.scripts.entities import Class, EnumMember, Storage
from opl_export.exporter.scripts.inference.types import Cell, Type
from opl_export.exporter.scripts.lowering import memory
from opl_export.exporter.scripts.lowering.storage import (
    FALSE,
    IMMEDIATE,
    KINDS,
    SIZES,
    Layout,
    shared_storage,
    storage_of,
    variable,
)
from opl_export.exporter.scripts.reading.classes import Script
from opl_export.exporter.scripts.typed import Context, Field, Item, Literal, Local, Value
from opl_export.language import charset
from opl_export.language.keywords import FLOAT, INT, LONG
from opl_export.portable import Psion
from opl_export.problems import Place
from opl_export.stdlib.runtime import layout

_WIDENED = (ops.ADD, ops.SUB, ops.MUL, ops.NEG, ops.FLOORDIV, ops.MOD)


class Program(Protocol):
    script: Script
    layout: Layout
    library: Library

    def procedure(self, context: Context) -> Proc: ...

    def helper(self, path: str) -> Proc: ...

    def global_place(self, cell: Cell) -> Expr: ...


class Values(ABC):
    def __init__(self, program: Program, place: Place) -> None:
        self.program, self.layout, self.place = program, program.layout, place
        self.block: list[ir.Stmt] = []

    @abstractmethod
    def local(self, cell: Cell) -> Var | None: ...

    @abstractmethod
    def flag(self, cell: Cell) -> Var:
        """Whether a local variable is set."""

    def helping(self, path: str, target: Var | None, *args: Expr) -> ir.Stmt:
        call = ir.Call(self.program.helper(path), *args)
        return ir.Assign(self.place, target, call) if target else ir.Do(self.place, call)

    def _helped(self, path: str, *args: Expr, is_object: bool = True) -> Expr:
        result = Var("", INT if is_object else LONG, may_widen=False, is_traced=is_object)
        self.block.append(self.helping(path, result, *args))
        return result

    def stored(self, value: Value, storage: Storage) -> Expr | None:
        """The value as a cell of this storage holds it."""
        if storage is Storage.OBJECT:
            return self.word(value)
        return self.natural(value)

    def scalar(self, value: Value) -> Expr:
        expr = self.natural(value)
        assert expr
        return expr

    def word(self, value: Value) -> Expr:
        expr, storage, cls = self.natural(value), storage_of(value.type), value.type[0].cls
        if not expr:
            return Const(self.layout.words(cls)[0])
        if storage is Storage.BOOL:
            return op(ops.ADD, op(ops.MUL, expr, Const(2)), Const(FALSE))
        if cls is self.program.script.int and storage is Storage.INT:
            if isinstance(expr, Const) and abs(expr.value) < layout.SMALL_INTS:
                return Const(2 * expr.value + 1)
            return self._helped("heap.from_int", expr)
        if storage is Storage.INT:
            return self._helped("heap.boxed_int", expr, Const(self.layout.tag(cls)))
        if storage is Storage.OBJECT:
            return expr
        return self._helped("text.stored" if storage is Storage.TEXT else "heap.from_float", expr)

    def _taken(self, expr: Expr | None, storage: Storage, type: Type) -> Expr | None:
        """From a cell of this storage, the value that is known to have this type."""
        wanted = storage_of(type)
        if not expr or wanted is Storage.NONE:
            return None
        if wanted is storage or storage is Storage.SHORT:
            return expr
        if wanted is Storage.BOOL:
            return op(ops.NE, expr, Const(FALSE))
        if wanted is Storage.INT:
            return self._helped("heap.to_int", expr, is_object=False)
        if wanted is Storage.FLOAT:
            return memory.peek(FLOAT, memory.address(expr, layout.FIELDS))
        return memory.head(expr)

    def address_of(self, place: Field | Item) -> Expr:
        if isinstance(place, Item):
            size = SIZES[shared_storage(place.cell)[0]]
            return memory.item_address(self.scalar(place.array), self.scalar(place.index), size)
        assert place.owner
        return memory.address(self.scalar(place.owner), self.layout.offset(place.cell))

    def _content(self, place: Field | Item) -> Expr | None:
        storage = shared_storage(place.cell)[0]
        if storage is Storage.NONE:
            return None
        if isinstance(place, Field) and not place.owner:
            return self.program.global_place(place.cell)
        content = memory.peek(KINDS[storage], self.address_of(place))
        if storage is Storage.SHORT and isinstance(place, Field):
            return memory.bounded(content)
        return op(ops.NE, content, ZERO) if storage is Storage.BOOL else content

    def natural(self, value: Value) -> Expr | None:
        """In the storage of its own type; None if that needs none."""
        match value:
            case Local(type, cell):
                return self._taken(self.local(cell), storage_of(cell.root().type), type)
            case Literal():
                return self._literal(value)
            case Field() | Item():
                return self._taken(self._content(value), shared_storage(value.cell)[0], value.type)
            case typed.Invoke(type, context, arguments):
                return self._invoke(type, context, arguments)
            case typed.Arithmetic(type, operation, operands):
                args = [self.scalar(operand) for operand in operands]
                is_long = operation in _WIDENED and storage_of(type) is Storage.INT
                return folded(Op(operation, *args, kind=LONG if is_long else None))
            case typed.IsA(_, tested, classes):
                return self._is_a(tested, classes)
            case typed.IsSet(_, Local(_, cell)):
                return self.flag(cell)
            case typed.IsSet(_, Field() as field):
                return op(ops.NE, self._content(field) or ZERO, ZERO)
            case typed.Word(_, inner):
                return self.word(inner)
            case typed.Pointer(_, inner):
                return self.scalar(inner)
            case typed.Head(_, text):
                return memory.head(self.scalar(text))
            case typed.ErrorCode():
                return Op(ops.ERROR)
            case typed.Allocate():
                return self._allocate(value)
            case typed.InvokeForeign():
                return self._foreign(value)
        raise AssertionError(value)

    def _literal(self, literal: Literal) -> Expr | None:
        match literal.value:
            case EnumMember(cls, number):
                return Const(
                    number if cls.storage is Storage.INT else self.layout.words(cls)[number]
                )
            case str(text):
                return Const(charset.encode(text).decode(ir.CODE_PAGE))
            case float(number):
                return Const(number)
            case int(number):
                return Const(int(number))
        return None

    def _invoke(self, type: Type, context: Context, arguments: Sequence[Value]) -> Expr | None:
        storages = (storage_of(cell.root().type) for cell in context.parameters)
        args = [*filter(None, map(self.stored, arguments, storages))]
        call = ir.Call(self.program.procedure(context), *args)
        result = variable("", context.result.root().type)
        self.block.append(
            ir.Assign(self.place, result, call) if result else ir.Do(self.place, call)
        )
        return self._taken(result, storage_of(context.result.root().type), type)

    def _allocate(self, made: typed.Allocate) -> Expr:
        (atom,) = made.type
        if not atom.record:
            assert made.size
            return self._helped("heap.new_text", self.scalar(made.size))
        if made.size:
            storage, is_traced = shared_storage(atom.record.cell("item"))
            shape = Const(SIZES[storage]), Const(layout.ARRAY << 8 if is_traced else 0)
            return self._helped("heap.new_array", self.scalar(made.size), *shape)
        size, traced = self.layout.shape(atom.record)
        header = Const(traced << 8 | self.layout.tag(atom.cls))
        cells = atom.record.root().cells
        is_blank = any(shared_storage(cells[name])[1] for name in cells.keys() - made.filled)
        return self._helped(f"heap.{'cleared' if is_blank else 'allocate'}", Const(size), header)

    def _foreign(self, call: typed.InvokeForeign) -> Expr | None:
        args: list[object] = []
        for value in call.arguments:
            expr = self.natural(value)
            is_bool = storage_of(value.type) is Storage.BOOL
            args.append(
                (bool(expr.value) if is_bool else expr.value)
                if isinstance(expr, Const)
                else expr or Psion
            )
        for at, constant in call.constants.items():
            args.insert(at, constant)
        name = getattr(call.function, "__name__", "")
        if getattr(Psion, name, None) is call.function:
            block, result = self.program.library.method(name, self.place, *args[1:])
        else:
            block, result = self.program.library.call(call.function, self.place, *args)
        self.block += block
        return result

    def _is_a(self, value: Value, classes: frozenset[Class]) -> Expr:
        word = self.scalar(value)
        inside = [atom.cls for atom in value.type if atom.cls in classes]
        outside = [atom.cls for atom in value.type if atom.cls not in classes]
        is_inverse = _cost(outside) < _cost(inside)
        tests, tag = [], None
        for cls in outside if is_inverse else inside:
            if cls.storage in IMMEDIATE:
                first, last = (Const(self.layout.words(cls)[end]) for end in (0, -1))
                among = op(ops.AND_THEN, op(ops.GE, word, first), op(ops.LE, word, last))
                is_even = op(ops.EQ, op(ops.AND, word, Const(1)), ZERO)
                if self.program.script.int in (*inside, *outside):
                    among = op(ops.AND_THEN, among, is_even)
                tests.append(op(ops.EQ, word, first) if first == last else among)
            else:
                tag = tag or self._tag(word, value.type)
                tests.append(op(ops.EQ, tag, Const(self.layout.tag(cls))))
        test = reduce(lambda one, other: op(ops.OR_ELSE, one, other), tests)
        return op(ops.NOT, test) if is_inverse else test

    def _tag(self, word: Expr, type: Type) -> Expr:
        if any(a.cls.storage in IMMEDIATE or a.cls is self.program.script.int for a in type):
            return self._helped("heap.tag_of", word, is_object=False)
        return memory.keyword("PEEKB", memory.address(word, layout.TAG))


def _cost(classes: Sequence[Class]) -> int:
    return len(classes) + 3 * any(cls.storage not in IMMEDIATE for cls in classes)
