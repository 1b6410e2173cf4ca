"""Assignment to targets, and loops over anything that can be iterated.

A loop asks its source `_has(i)` and `_at(i)`, so it makes no iterator for a list or a text.
`range`, `enumerate` and `zip` become counters and several sources, and make no tuples.
"""

import ast
from abc import ABC
from collections.abc import Callable, Sequence
from functools import partial

from opl_export.exporter.scripts import core
from opl_export.exporter.scripts.core import Label, Operand
from opl_export.exporter.scripts.desugar.builder import NONE, ONE, ZERO, Builder, OpenLoop
from opl_export.exporter.scripts.entities import Constant, Unsupported
from opl_export.exporter.scripts.reading.scopes import Comprehension

Item = Operand | list["Item"]
"""A list stands for a tuple that has not been made."""
Cursor = Callable[[Label], Item]
"""Writes the step to the next item, or else out of the loop."""


class Loops(Builder, ABC):
    def assign(self, target: ast.expr, item: Item) -> None:
        if isinstance(target, ast.Tuple | ast.List):
            for part, value in zip(target.elts, self.unpacked(target.elts, item), strict=True):
                self.assign(part.value if isinstance(part, ast.Starred) else part, value)
            return
        value = self.made(item)
        if isinstance(target, ast.Name):
            self.store(target.id, value)
        elif isinstance(target, ast.Attribute):
            self.emit(core.SetAttribute(self.value(target.value), target.attr, value))
        else:
            assert isinstance(target, ast.Subscript)
            self.subscript("set", self.subscript_operands(target), value)

    def subscript_operands(self, node: ast.Subscript) -> list[Operand]:
        """The container, and then an index or the three parts of a slice."""
        if not isinstance(part := node.slice, ast.Slice):
            return self.values([node.value, part])
        bounds = [each or ast.Constant(None) for each in (part.lower, part.upper, part.step)]
        return self.values([node.value, *bounds])

    def subscript(self, action: str, operands: Sequence[Operand], *value: Operand) -> Operand:
        slicing, lack = {
            "get": ("_slice", "'{}' object is not subscriptable"),
            "set": ("_set_slice", "'{}' object does not support item assignment"),
            "del": ("_delete_slice", "'{}' object doesn't support item deletion"),
        }[action]
        owner, *index = operands
        name = f"__{action}item__" if len(index) == 1 else slicing
        return self.method(owner, name, *index, *value, lack=lack)

    def made(self, item: Item) -> Operand:
        if not isinstance(item, list):
            return item
        cls = self.script.fixed_tuple(len(item))
        parts = [self.made(part) for part in item]
        return self.result(core.New(cls, dict(zip(cls.items or (), parts, strict=True))))

    def unpacked(self, targets: Sequence[ast.expr], item: Item) -> Sequence[Item]:
        count = len(targets)
        star = next((at for at, t in enumerate(targets) if isinstance(t, ast.Starred)), None)
        if star is None and isinstance(item, list) and len(item) == count:
            return item
        if star is None:
            items = self.primitive("unpacked", self.made(item), Constant(count))
            return [self.primitive("item", items, Constant(at)) for at in range(count)]
        items = self.runtime("tuples.at_least", self.made(item), Constant(count - 1))
        after = star + 1 - count
        return [
            *(self.subscript("get", [items, Constant(at)]) for at in range(star)),
            self.subscript("get", [items, Constant(star), Constant(after or None), NONE]),
            *(self.subscript("get", [items, Constant(at)]) for at in range(after, 0)),
        ]

    def cursor(self, node: ast.expr) -> Cursor:
        if isinstance(node, ast.Call) and not any(isinstance(a, ast.Starred) for a in node.args):
            function, args = node.func, node.args
            keywords = {keyword.arg: keyword.value for keyword in node.keywords}
            if self.is_builtin(function, "range") and not keywords:
                step = self.script.static(args[2], self.where) if len(args) == 3 else ONE
                if 1 <= len(args) <= 3 and step and type(step.value) is int and step.value:
                    return self._range(args, step.value)
            elif self.is_builtin(function, "enumerate") and keywords.keys() <= {"start"}:
                if args and len(args) + len(keywords) <= 2:
                    return self._enumerate(*args, *keywords.values())
            elif self.is_builtin(function, "zip") and args and not keywords:
                cursors = [self.cursor(arg) for arg in args]
                return lambda label: [cursor(label) for cursor in cursors]
        return self.cursor_over(self.primitive("cursor", self.value(node)))

    def cursor_over(self, source: Operand) -> Cursor:
        index, mark = self.assigned(ZERO, "i"), self.primitive("mark", source)

        def step(label: Label) -> Item:
            with self.when(
                core.Not(self.truth(partial(self.primitive, "has", source, index, mark)))
            ):
                self.emit(core.Leave(label))
            item = self.method(source, "_at", index)
            self.emit(core.Binary("add", index, ONE), index)
            return item

        return step

    def _range(self, args: Sequence[ast.expr], stride: int) -> Cursor:
        bounds = [self.primitive("integer", self.held(bound)) for bound in self.values(args[:2])]
        start, stop = bounds[0] if len(bounds) == 2 else ZERO, bounds[-1]
        counter = self.assigned(start, "i")

        def step(label: Label) -> Item:
            is_beyond = partial(self.binary, "ge" if stride > 0 else "le", counter, stop)
            with self.when(self.truth(is_beyond)):
                self.emit(core.Leave(label))
            return self._counted(counter, stride)

        return step

    def _enumerate(self, items: ast.expr, start: ast.expr | None = None) -> Cursor:
        inner = self.cursor(items)
        counter = self.assigned(self.primitive("integer", self.value(start)) if start else ZERO)

        def step(label: Label) -> Item:
            item = inner(label)
            return [self._counted(counter, 1), item]

        return step

    def _counted(self, counter: core.Variable, stride: int) -> Operand:
        number = self.held(counter)
        self.emit(core.Binary("add", counter, Constant(stride)), counter)
        return number

    def loop(self, step: Callable[[Label], None], exit: Label | None = None) -> None:
        """`break` leaves `exit`, if one is given."""
        label = Label()
        self.enclosing.append(OpenLoop(label, exit or label))
        try:
            with self.into() as body:
                step(label)
        finally:
            self.enclosing.pop()
        self.emit(core.Loop(label, body))

    def comprehend(self, node: Comprehension, take: Callable[[], None]) -> None:
        """Write a comprehension's loops round what `take` writes."""
        cursor, outside = self.cursor(node.generators[0].iter), self.where
        self.where = outside.inside(node)
        try:
            self.make_boxes(self.where.scope)
            self.clauses(node.generators, cursor, take)
        finally:
            self.where = outside

    def clauses(
        self, clauses: Sequence[ast.comprehension], cursor: Cursor, take: Callable[[], None]
    ) -> None:
        first, *others = clauses
        if first.is_async:
            raise Unsupported("async cannot be exported", "use plain functions")

        def step(label: Label) -> None:
            self.assign(first.target, cursor(label))
            for condition in first.ifs:
                with self.when(core.Not(self.test(condition))):
                    self.emit(core.Again(label))
            if others:
                self.clauses(others, self.cursor(others[0].iter), take)
            else:
                take()

        self.loop(step)
