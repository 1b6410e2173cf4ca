"""One method for each kind of statement."""

import ast
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from opl_export.exporter.scripts import core
from opl_export.exporter.scripts.core import Label, Operand, Variable
from opl_export.exporter.scripts.desugar.builder import FALSE, NONE, Cleanup, OpenLoop
from opl_export.exporter.scripts.desugar.cuts import Cuts
from opl_export.exporter.scripts.desugar.loops import Cursor, Item
from opl_export.exporter.scripts.desugar.patterns import Patterns
from opl_export.exporter.scripts.entities import Constant, Foreign, Function, Unsupported
from opl_export.exporter.scripts.folding import OPERATORS, folded
from opl_export.exporter.scripts.reading.declarations import declaration_of
from opl_export.exporter.scripts.reading.loader import absolute_name, imported_modules
from opl_export.exporter.scripts.reading.scopes import imported_name
from opl_export.exporter.scripts.reading.tables import table_of


class Statements(Patterns, Cuts):
    handling: Variable | None = None
    """The exception that a bare `raise` means."""
    generator: Variable | None = None
    is_conditional = False

    def statements(self, body: Sequence[ast.stmt]) -> None:
        outer = self.place
        for node in body:
            self.place = self.where.source.place(node)
            try:
                self._statement(node)
            except Unsupported as refusal:
                self.refused(refusal)
        self.place = outer

    def _nested(self, body: Sequence[ast.stmt]) -> core.Block:
        was_conditional, self.is_conditional = self.is_conditional, True
        with self.into() as block:
            self.statements(body)
        self.is_conditional = was_conditional
        return block

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Pass() | ast.Global() | ast.Nonlocal() | ast.Expr(ast.Constant()):
                pass
            case ast.Expr(ast.Yield(value)):
                self.suspend(self.value(value) if value else NONE)
            case ast.Expr(ast.YieldFrom(items)):
                cursor = self.cursor(items)
                self.loop(lambda label: self.suspend(self.made(cursor(label))))
            case ast.Expr(value):
                self.held(self.value(value))
            case ast.Assign(targets, value):
                self._assignment(targets, value)
            case ast.AnnAssign(target, _, value):
                if value:
                    self._assignment([target], value)
            case ast.AugAssign():
                self._augmented(node)
            case ast.If():
                self._if(node)
            case ast.While() | ast.For():
                self._loop(node)
            case ast.Break() | ast.Continue():
                loop = self._leave_blocks(as_far_as_loop=True)
                assert loop
                self.emit(
                    core.Leave(loop.exit) if isinstance(node, ast.Break) else core.Again(loop.label)
                )
            case ast.Return(value):
                if self.generator and value and ast.unparse(value) != "None":
                    raise Unsupported("a generator cannot return a value", "yield it")
                result = self.value(value) if value else NONE
                result = self.held(result) if self.enclosing else result
                self._leave_blocks(as_far_as_loop=False)
                self.emit(core.Return(FALSE if self.generator else result))
            case ast.Raise():
                self._raise(node)
            case ast.Assert(test, message):
                with self.when(core.Not(self.test(test))):
                    arguments = self.values([message] if message else [])
                    self.emit(core.Raise(self.runtime("errors.AssertionError", *arguments)))
            case ast.Try([ast.Import() | ast.ImportFrom() as first, *rest], [handler, *_]) if (
                absent := self._absent(first, handler)
            ):
                failing = ast.parse(f"raise ModuleNotFoundError({absent!r})").body
                for part in ast.walk(failing[0]):
                    ast.copy_location(part, first)
                self._statement(ast.Try([*failing, *rest], node.handlers, [], node.finalbody))
            case ast.Try(finalbody=[]):
                self._try(node)
            case ast.Try(finalbody=last):
                self._guarded(partial(self._try, node), partial(self.statements, last))
            case ast.With(items, body):
                self._with(items, body)
            case ast.Delete(targets):
                self._delete(targets)
            case ast.Match(subject, cases):
                self._cases(self.assigned(self.value(subject)), cases)
            case ast.FunctionDef(name, decorator_list=[mark]) if (
                self.script.marker(mark, self.where) == "at_export"
            ):
                self.store(name, self._table(node))
            case ast.FunctionDef(name, decorator_list=[mark]) if (
                self.script.marker(mark, self.where) == "opl_procedure"
            ):
                self.store(name, Constant(Foreign(declaration_of(node))))
            case ast.FunctionDef(name):
                self.store(name, self.value(node))
            case ast.ClassDef(name):
                self.store(name, self._class(node))
            case ast.Import() | ast.ImportFrom():
                self._import(node)
            case _:
                raise Unsupported("async and except* cannot be exported", "use plain statements")

    def _absent(self, node: ast.Import | ast.ImportFrom, handler: ast.ExceptHandler) -> str:
        """The message for a third party's module that the script can do without."""
        name = next(imported_modules(node, self.where.module))
        is_known = name in sys.stdlib_module_names or self.script.loader.find(
            name, self.where.module
        )
        is_optional = not handler.type or "Error" in ast.unparse(handler.type)
        return f"No module named {name!r}" if is_optional and not is_known else ""

    def suspend(self, item: Operand) -> None:
        assert self.generator
        if self.handling or not all(isinstance(each, OpenLoop) for each in self.enclosing):
            raise Unsupported(
                "yield cannot be exported inside with, except, or a try that has a finally",
                "gather the items in a list there, and yield from it afterwards",
            )
        self.emit(core.SetAttribute(self.generator, "_item", item))
        self.emit(core.Suspend())

    def _assignment(self, targets: Sequence[ast.expr], value: ast.expr) -> None:
        item: Item
        match targets, value:
            case [ast.Tuple() | ast.List()], ast.Tuple(parts) if not any(
                isinstance(part, ast.Starred) for part in parts
            ):
                item = [self.held(self.value(part)) for part in parts]
            case [ast.Tuple(names) | ast.List(names)], _ if pieces := self.cut(names, value):
                item = [*pieces]
            case [ast.Name()], _:
                item = self.value(value)
            case _:
                item = self.held(self.value(value))
        for target in targets:
            self.assign(target, item)

    def _augmented(self, node: ast.AugAssign) -> None:
        def combined(old: Operand) -> Operand:
            old = self.held(old) if self.where.source.scopes.has_walrus else old
            operator = OPERATORS[type(node.op)]
            return self.result(core.Binary(operator, old, self.value(node.value), in_place=True))

        if isinstance(target := node.target, ast.Attribute):
            (owner,), name = self.values([target.value]), target.attr
            new = combined(self.result(core.GetAttribute(owner, name)))
            self.emit(core.SetAttribute(owner, name, new))
        elif isinstance(target, ast.Subscript):
            operands = self.subscript_operands(target)
            self.subscript("set", operands, combined(self.subscript("get", operands)))
        else:
            self.store(target.id, combined(self.load(target.id)))

    def _if(self, node: ast.If) -> None:
        match node.test:
            case ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant(name)]):
                is_main = folded("eq", self.where.module.name, name)
                self.statements(node.body if is_main else node.orelse)
            case _:
                test = self.test(node.test)
                self.emit(core.Branch(test, self._nested(node.body), self._nested(node.orelse)))

    def _loop(self, node: ast.While | ast.For) -> None:
        cursor: Cursor | None = self.cursor(node.iter) if isinstance(node, ast.For) else None

        def step(label: Label) -> None:
            if isinstance(node, ast.While):
                with self.when(core.Not(self.test(node.test))):
                    self.emit(core.Leave(label))
            elif cursor:
                self.assign(node.target, cursor(label))
            self.block += self._nested(node.body)

        if not node.orelse:
            self.loop(step)
            return
        with self.into() as body:
            self.loop(step, exit := Label())
            self.block += self._nested(node.orelse)
        self.emit(core.Scope(exit, body))

    def _leave_blocks(self, as_far_as_loop: bool) -> OpenLoop | None:
        """Write what a jump must do on its way out."""
        enclosing = self.enclosing
        try:
            for at in reversed(range(len(enclosing))):
                self.enclosing = enclosing[:at]
                if not isinstance(outer := enclosing[at], OpenLoop):
                    outer()
                elif as_far_as_loop:
                    return outer
            return None
        finally:
            self.enclosing = enclosing

    def _raise(self, node: ast.Raise) -> None:
        if not node.exc and not self.handling:
            raise Unsupported("a bare raise must be inside an except", "name the error")
        error = self.value(node.exc) if node.exc else self.handling
        assert error
        self.values([node.cause] if node.cause else [])
        self.emit(core.Raise(error))

    @contextmanager
    def _handler(self) -> Iterator[Variable]:
        outer = self.handling
        self.handling = self.assigned(self.runtime("errors.caught"), "error")
        try:
            yield self.handling
        finally:
            self.handling = outer

    def _try(self, node: ast.Try) -> None:
        if not node.handlers:
            self.statements(node.body)
            return
        done = Label()
        with self.into() as whole:
            body = self._nested(node.body)
            with self.into() as handler, self._handler() as error:
                self._handlers(error, node.handlers)
                self.emit(core.Leave(done))
            self.emit(core.Try(body, handler))
            self.block += self._nested(node.orelse)
        self.emit(core.Scope(done, whole))

    def _handlers(self, error: Variable, handlers: Sequence[ast.ExceptHandler]) -> None:
        if not handlers:
            self.emit(core.Raise(error))
            return
        first, *others = handlers
        self.place = self.where.source.place(first)
        named = first.type.elts if isinstance(first.type, ast.Tuple) else [first.type]
        everything = Constant(self.script.object)
        test = self.truth(
            lambda: self.primitive(
                "isinstance", error, *(self.value(each) if each else everything for each in named)
            )
        )
        with self.into() as then:
            forget = partial(self.forget, first.name or "")
            if first.name:
                self.store(first.name, error)
            self.enclosing.append(forget)
            self.block += self._nested(first.body)
            self.enclosing.pop()
            forget()
        with self.into() as otherwise:
            self._handlers(error, others)
        self.emit(core.Branch(test, then, otherwise))

    def _guarded(
        self,
        body: Callable[[], None],
        cleanup: Cleanup,
        rescue: Callable[[Variable], None] | None = None,
    ) -> None:
        """The cleanup runs outside the guard, so a jump first leaves that, and is made after it."""
        ways_out: list[tuple[Label, core.Block]] = []
        enclosing, handling = self.enclosing, self.handling

        def on_the_way() -> None:
            ways_out.append((label := Label(), []))
            self.emit(core.Leave(label))
            self.block = ways_out[-1][1]
            inner, self.handling = self.handling, handling
            cleanup()
            self.handling = inner

        self.enclosing = [*enclosing, on_the_way]
        try:
            with self.into() as guarded:
                body()
        finally:
            self.enclosing = enclosing
        done = Label()
        with self.into() as block:
            with self.into() as handler, self._handler() as error:
                if rescue:
                    rescue(error)
                    self.emit(core.Leave(done))
                else:
                    cleanup()
                    self.emit(core.Raise(error))
            self.emit(core.Try(guarded, handler))
            cleanup()
            self.emit(core.Leave(done))
        for label, rest in ways_out:
            with self.into() as outer:
                self.emit(core.Scope(label, block))
            block = outer + rest
        self.emit(core.Scope(done, block))

    def _with(self, items: Sequence[ast.withitem], body: Sequence[ast.stmt]) -> None:
        if not items:
            self.statements(body)
            return
        first, *others = items
        manager = self.held(self.value(first.context_expr))
        lack = "'{}' object does not support the context manager protocol"
        entered = self.method(manager, "__enter__", lack=lack)

        def inside() -> None:
            if first.optional_vars:
                self.assign(first.optional_vars, entered)
            self._with(others, body)

        def leave(*why: Operand) -> Operand:
            return self.method(manager, "__exit__", *why, lack=lack)

        def rescue(error: Variable) -> None:
            is_handled = self.truth(lambda: leave(self.primitive("type", error), error, NONE))
            with self.when(core.Not(is_handled)):
                self.emit(core.Raise(error))

        def cleanup() -> None:
            leave(NONE, NONE, NONE)

        self._guarded(inside, cleanup, rescue)

    def _delete(self, targets: Sequence[ast.expr]) -> None:
        for target in targets:
            if isinstance(target, ast.Name):
                self.delete(target.id)
            elif isinstance(target, ast.Subscript):
                self.subscript("del", self.subscript_operands(target))
            elif isinstance(target, ast.Tuple | ast.List):
                self._delete(target.elts)
            else:
                raise Unsupported("an attribute cannot be deleted", "assign None to it")

    def _cases(self, subject: Variable, cases: Sequence[ast.match_case]) -> None:
        if not cases:
            return
        first, *others = cases
        test = self.case(subject, first.pattern)
        if first.guard:
            test = core.Lazy(True, test, self.test(first.guard))
        then = self._nested(first.body)
        with self.into() as otherwise:
            self._cases(subject, others)
        self.emit(core.Branch(test, then, otherwise))

    def _table(self, node: ast.FunctionDef) -> Operand:
        try:
            if node not in self.where.module.binders.get(node.name, ()):
                raise Unsupported("@at_export belongs at the top level", "move the function there")
            read, size = table_of(node, self.where.module)
        except Unsupported as refusal:
            return self.refused(refusal)
        return self.runtime("tables.Table", Constant(Foreign(read)), Constant(size))

    def _class(self, node: ast.ClassDef) -> Operand:
        if self.where.scope.parent and not self.where.scope.is_class:
            raise Unsupported("a class inside a function cannot be exported", "move it to the top")
        if node in self.where.source.scopes.in_loops:
            raise Unsupported("a class inside a loop cannot be exported", "move it to the top")
        cls = self.script.class_of(node, self.where)
        outside, names = self.where, self.class_names
        self.where, self.class_names = outside.inside(node)._replace(owner=cls), set()
        for step in cls.steps:
            if isinstance(step, Function):
                self.closure(step)
                self.class_names.add(step.name)
            else:
                variable, value = step
                made = self._class(value) if isinstance(value, ast.ClassDef) else self.value(value)
                self.emit(core.StoreGlobal(variable, made))
                self.class_names.add(variable.name)
        self.where, self.class_names = outside, names
        return Constant(cls)

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        loader, importer = self.script.loader, self.where.module
        for name in imported_modules(node, importer):
            module = loader.find(name, importer)
            if module and not module.is_library and module not in self.bodies.imported:
                if self.is_conditional or self.where.scope.parent:
                    cause = f"the first import of {name} cannot be exported here"
                    raise Unsupported(cause, "import it at the top of the file")
                self.bodies.imported.add(module)
                self.call(Constant(self.script.top_level(module)))
                self.bodies.of(self.script.top_level(module))  # now, for the order of its imports
        for alias in node.names:
            if loader.is_idle(node, alias, importer):
                continue
            if (name := imported_name(alias)) == "*":
                assert isinstance(node, ast.ImportFrom)
                loader.module(absolute_name(node, importer), importer)
                continue
            try:
                value = self.load_global(self.script.imported(node, name, importer))
            except Unsupported as refusal:
                value = self.refused(refusal)
            self.store(name, value)
