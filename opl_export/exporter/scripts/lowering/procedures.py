"""Writes the statements of one context as an IR procedure."""

from opl_export.exporter.ir import nodes as ir
from opl_export.exporter.ir import operations as ops
from opl_export.exporter.ir.nodes import ONE, ZERO, Const, Expr, Proc, Var
from opl_export.exporter.optimise.fold import op
from opl_export.exporter.scripts import core, typed
from opl_export.exporter.scripts.entities import Storage
from opl_export.exporter.scripts.inference.types import Cell
from opl_export.exporter.scripts.lowering import memory
from opl_export.exporter.scripts.lowering.generators import Yield, make_resumable
from opl_export.exporter.scripts.lowering.shapes import Held
from opl_export.exporter.scripts.lowering.storage import (
    KINDS,
    SIZES,
    shared_storage,
    storage_of,
    variable,
)
from opl_export.exporter.scripts.lowering.values import Program, Values
from opl_export.exporter.scripts.typed import Context, Field, Local, Value
from opl_export.language.keywords import INT, STRING
from opl_export.problems import Place
from opl_export.stdlib.runtime.codes import EXCEPTION


class ProcedureWriter(Values):
    def __init__(self, program: Program, proc: Proc) -> None:
        super().__init__(program, proc.place)
        self._proc = proc
        self._result = Storage.NONE
        self._locals: dict[Cell, Var | None] = {}
        self._first_uses: dict[Cell, Place] = {}
        self._flags: dict[Cell, Var] = {}
        self._labels: dict[core.Label, ir.Label] = {}

    def write(self, context: Context) -> None:
        proc = self._proc
        proc.parameters = [*filter(None, map(self.local, context.parameters))]
        proc.result = variable("", context.result.root().type)
        self._result = storage_of(context.result.root().type)
        body = self._nested(context.body)
        unset = [
            var for cell, flag in self._flags.items() for var in (flag, self.local(cell)) if var
        ]
        blanks = [ir.Assign(proc.place, v, Const("") if v.kind == STRING else ZERO) for v in unset]
        proc.body = [*blanks, *body]
        if not context.function.is_library:
            proc.variables = [self._named(cell) for cell in self._locals if cell.name]
        if any(isinstance(statement, typed.Suspend) for statement in typed.walk(context.body)):
            (this,) = context.parameters[0].type
            assert this.record
            frame = Field((), this.record.cell("_frame"), Local((this,), context.parameters[0]))
            make_resumable(proc, self.address_of(frame), self.helping)

    def _named(self, cell: Cell) -> ir.Named:
        held = Held(cell.type, storage_of(cell.type), cell in self._flags)
        parts = [*filter(None, [self._flags.get(cell), self._locals[cell]])]
        return ir.Named(cell.name, self._first_uses[cell], held, parts)

    def local(self, cell: Cell) -> Var | None:
        cell = cell.root()
        if cell not in self._locals:
            self._first_uses[cell] = self.place
            self._locals[cell] = variable(cell.name, cell.type)
        return self._locals[cell]

    def flag(self, cell: Cell) -> Var:
        cell = cell.root()
        return self._flags.setdefault(cell, Var(f"has_{cell.name}", INT, is_bool=True))

    def _nested(self, block: typed.Block) -> list[ir.Stmt]:
        outer, place, self.block = self.block, self.place, []
        for statement in block:
            self.place = statement.place
            self._statement(statement)
        written, self.block, self.place = self.block, outer, place
        return written

    def _statement(self, statement: typed.Statement) -> None:
        emit, place = self.block.append, self.place
        match statement:
            case typed.Assign(target, value):
                self.assign(target, value)
            case typed.If(test, then, otherwise):
                emit(ir.If(place, self.scalar(test), self._nested(then), self._nested(otherwise)))
            case typed.Return(value):
                emit(ir.Return(place, self.stored(value, self._result)))
            case typed.Raise(code):
                emit(ir.Raise(place, self.scalar(code) if code else Const(EXCEPTION)))
            case typed.Scope(named, body, repeats):
                label = self._labels[named] = ir.Label()
                block = self._nested(body)
                emit(
                    ir.Loop(place, ONE, block, label) if repeats else ir.Scope(place, block, label)
                )
            case typed.Jump(named, is_back):
                emit((ir.Again if is_back else ir.Leave)(place, self._labels[named]))
            case typed.Try(body, handler):
                emit(ir.Try(place, self._nested(body), self._nested(handler)))
            case typed.Require(named, cell) if cell.root().may_be_unset:
                is_unset = op(ops.EQ, self.program.global_place(cell), ZERO)
                failing = self.helping("errors.undefined", None, Const(named.name))
                emit(ir.If(place, is_unset, [failing, ir.Raise(place, Const(EXCEPTION))]))
            case typed.Unset(cell):
                emit(ir.Assign(place, self.flag(cell), ZERO))
            case typed.Suspend():
                emit(Yield(place))
            case typed.MoveItems():
                self._move(statement)

    def assign(self, target: typed.Storable | None, value: Value) -> None:
        if not target:
            self.natural(value)
        elif isinstance(target, Local):
            cell = target.cell.root()
            self._set(self.local(cell), self.stored(value, storage_of(cell.type)))
            if cell.may_be_unset:
                self._set(self.flag(cell), ONE)
        elif expr := self.stored(value, storage := shared_storage(target.cell)[0]):
            if isinstance(target, Field) and not target.owner:
                self._set(self.program.global_place(target.cell), expr)
            else:
                self.block.append(
                    memory.poke(self.place, KINDS[storage], self.address_of(target), expr)
                )

    def _set(self, target: Expr | None, value: Expr | None) -> None:
        if target and value:
            self.block.append(ir.Assign(self.place, target, value))

    def _move(self, move: typed.MoveItems) -> None:
        storage, is_traced = shared_storage(move.target.cell)
        target, count = self.address_of(move.target), self.scalar(move.count)
        if move.source and SIZES[storage]:
            size = memory.scaled(count, SIZES[storage])
            self.block.append(memory.copy(self.place, target, self.address_of(move.source), size))
        elif is_traced:
            self.block.append(self.helping("heap.forget", None, target, count))
