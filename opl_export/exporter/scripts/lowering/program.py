"""Lowers the whole typed program, and gives it its start."""

from collections.abc import Hashable, Mapping, Sequence

from opl_export.exporter.frontend.library import Library
from opl_export.exporter.ir.nodes import Call, Const, Do, Expr, Item, Proc, Var, callees, reached
from opl_export.exporter.optimise.peephole import fingerprint
from opl_export.exporter.scripts import typed
from opl_export.exporter.scripts.inference.solver import Solver
from opl_export.exporter.scripts.inference.types import Cell
from opl_export.exporter.scripts.lowering import collection
from opl_export.exporter.scripts.lowering.procedures import ProcedureWriter
from opl_export.exporter.scripts.lowering.shapes import Shapes, is_finish
from opl_export.exporter.scripts.lowering.storage import Layout, shared_storage, variable
from opl_export.exporter.scripts.typed import Context
from opl_export.language.keywords import INT
from opl_export.support import AppFacts

HELPERS = {
    "heap.allocate": "int int",
    "heap.cleared": "int int",
    "collector.collect": "",
    "chunks.small_cell": "int int",
    "heap.new_array": "int int int",
    "heap.new_text": "int",
    "heap.forget": "int int",
    "heap.from_int": "int",
    "heap.boxed_int": "int int",
    "heap.to_int": "int",
    "heap.from_float": "float",
    "heap.tag_of": "int",
    "text.stored": "text",
    "errors.undefined": "text",
}
"""The functions that lowering calls of its own accord, with the classes of their arguments."""


class Lowering:
    def __init__(self, solver: Solver, helpers: Mapping[str, Context], facts: AppFacts) -> None:
        self.script, self._solver, self._helpers = solver.script, solver, helpers
        self.layout, self.library = Layout(solver.script), Library(facts)
        self._procs: dict[Context, Proc] = {}
        self._recursive: set[Proc] = set()
        self._by_code: dict[Hashable, Proc] = {}
        self._globals: dict[Cell, Expr] = {}
        self._roots = Var("objects", INT, local=False, size=1)

    def top(self, start: Context, contexts: Sequence[Context]) -> Proc:
        place = start.function.where.source.place(start.function.node)
        top, prepare = Proc("", place), Proc("prepare", place, title="prepare")
        writer = ProcedureWriter(self, prepare)
        for context in contexts:
            if self._solver.initialisers.get(cell := context.result.root()) is context:
                writer.assign(typed.Field((), cell), typed.Invoke(cell.type, context, []))
        prepare.body = writer.block
        chain = self._heap_variable("collector.roots")
        chain.kind, chain.is_aliased = INT, True  # its other uses come after the optimiser has run
        top.body = [
            Do(place, Call(prepare)),
            *collection.link(place, self._roots, chain),
            Do(place, Call(self.procedure(start))),
            self.library.entry_points(place),
        ]
        for proc in filter(is_finish, reached([top])):
            for status in proc.parameters:
                status.is_kept = True  # it is a constant in a script that can only fail
        collect, budget = self.helper("collector.collect"), self._heap_variable("chunks.budget")
        collection.add_polls(
            reached([top]), self.procedure(self._helpers["chunks.small_cell"]), collect, budget
        )
        return top

    def borrowed(self, top: Proc) -> list[Proc]:
        """The procedures that the static front end wrote."""
        own = {top, *callees(top.body[:1]), *self._procs.values()}
        return [proc for proc in reached([top]) if proc not in own]

    def add_roots(self, procs: Sequence[Proc]) -> None:
        collection.add_roots(
            procs, self.helper("collector.collect"), self._heap_variable("collector.roots")
        )

    def _heap_variable(self, path: str) -> Var:
        found = self.global_place(self._solver.global_cell(self.script.runtime(path)))
        assert isinstance(found, Var)
        return found

    def helper(self, path: str) -> Proc:
        proc = self.procedure(self._helpers[path])
        proc.is_library = path == "collector.collect"  # calls of it are added after inlining
        return proc

    def procedure(self, context: Context) -> Proc:
        """Contexts that differ only in types that are stored alike share one."""
        if proc := self._procs.get(context):
            self._recursive.update([] if proc.body else [proc])
            return proc
        function = context.function
        owner, place = function.where.owner, function.where.source.place(function.node)
        family = owner.name if owner else function.where.module.name.rpartition(".")[2]
        proc = Proc(
            function.name.strip("_") or "f", place, family=family.strip("_"), title=function.title
        )
        proc.is_pythons = function.is_library
        self._procs[context], proc.inlining = proc, function.inlining
        ProcedureWriter(self, proc).write(context)
        if proc not in self._recursive:
            self._procs[context] = self._by_code.setdefault(fingerprint(proc), proc)
            self._procs[context].stand_for(proc)
        return self._procs[context]

    def describe(self, names: Mapping[Var | Proc, str]) -> Shapes:
        return Shapes(self._solver, self.layout, self._globals, names)

    def global_place(self, cell: Cell) -> Expr:
        cell = cell.root()
        if cell not in self._globals:
            if shared_storage(cell)[1]:
                self._roots.size += 1
                self._globals[cell] = Item(self._roots, Const(self._roots.size))
            else:
                found = variable(cell.name, cell.type)
                assert found
                found.local, self._globals[cell] = False, found
        return self._globals[cell]
