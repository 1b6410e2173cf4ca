"""One method for each kind of expression."""

import ast
from abc import ABC
from collections.abc import Callable, Sequence
from functools import partial, reduce

from opl_export.exporter.scripts import core
from opl_export.exporter.scripts.core import Argument, Label, Operand, Test
from opl_export.exporter.scripts.desugar.builder import FALSE, NONE, TRUE, ZERO
from opl_export.exporter.scripts.desugar.texts import Texts
from opl_export.exporter.scripts.entities import Class, Constant, Function, Module, Unsupported
from opl_export.exporter.scripts.folding import OPERATORS
from opl_export.exporter.scripts.reading.builtin_classes import LONGEST_FIXED_TUPLE
from opl_export.exporter.scripts.reading.scopes import REDUCERS, Comprehension

_UNARY: dict[type, tuple[str, str]] = {
    ast.USub: ("__neg__", "-"),
    ast.UAdd: ("__pos__", "+"),
    ast.Invert: ("__invert__", "~"),
}
_MAKERS: dict[type, str] = {ast.SetComp: "sets.Set", ast.DictComp: "dicts.Dict"}


class Expressions(Texts, ABC):
    def value(self, node: ast.AST) -> Operand:
        outer = self.place
        if isinstance(node, ast.Call | ast.Attribute | ast.Constant | ast.Name):
            self.place = self.where.source.place(node) if hasattr(node, "lineno") else outer
        try:
            pieces = self.pieces(node)
            return self._value(node) if pieces is None else self.joined(pieces)
        except Unsupported as refusal:
            return self.refused(refusal)
        finally:
            self.place = outer

    def _value(self, node: ast.AST) -> Operand:
        match node:
            case ast.Name() if self.is_builtin(node, "__doc__"):
                top = self.where.source.scopes.top.node
                assert isinstance(top, ast.Module)
                return self.value(ast.Constant(ast.get_docstring(top, clean=False)))
            case ast.Name(name):
                return self.load(name)
            case ast.Constant(value):
                return self.script.static(node, self.where) or _refuse_literal(value)
            case ast.Attribute():
                return self._attribute(node)
            case ast.Call():
                return self._call(node)
            case ast.BinOp() | ast.Subscript() | ast.UnaryOp() if self._is_static(node):
                return self.script.static(node, self.where) or NONE
            case ast.BinOp(left, sign, right):
                return self.binary(OPERATORS[type(sign)], *self.values([left, right]))
            case ast.Subscript():
                return self.subscript("get", self.subscript_operands(node))
            case ast.Compare(left, [sign], [right]) if type(sign) in OPERATORS:
                return self.binary(OPERATORS[type(sign)], *self.values([left, right]))
            case ast.Compare() | ast.UnaryOp(ast.Not()):
                return self.chosen(self.test(node), lambda: TRUE, lambda: FALSE)
            case ast.UnaryOp(sign, operand):
                name, spelt = _UNARY[type(sign)]
                lack = f"bad operand type for unary {spelt}: '{{}}'"
                return self.method(self.value(operand), name, lack=lack)
            case ast.BoolOp(sign, operands):
                return self._either(isinstance(sign, ast.And), operands)
            case ast.IfExp(test, then, otherwise):
                ways = (partial(self.value, way) for way in (then, otherwise))
                return self.chosen(self.test(test), *ways)
            case ast.NamedExpr(target, given):
                self.assign(target, result := self.held(self.value(given)))
                return result
            case ast.Tuple(items) if len(items) <= LONGEST_FIXED_TUPLE and not _has_star(items):
                return self.made([*self.values(items)])
            case ast.Tuple(items):
                return self.runtime("tuples.from_list", self._list(items))
            case ast.List(items):
                return self._list(items)
            case ast.Set(items):
                return self._filled(self.runtime("sets.Set"), items, "add", "update")
            case ast.Dict(keys, values):
                return self._dict(keys, values)
            case ast.GeneratorExp() if not self.where.inside(node).scope.is_inline:
                source = self.primitive("cursor", self.value(node.generators[0].iter))
                return self.call(self.closure(self.script.function(node, self.where)), source)
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                return self._comprehension(node)
            case ast.Lambda() | ast.FunctionDef():
                decorators = self.values(self.script.decorators(node, self.where))
                function = self.closure(self.script.function(node, self.where))
                return reduce(
                    lambda inner, outer: self.call(outer, inner), decorators[::-1], function
                )
            case ast.Yield() | ast.YieldFrom():
                raise Unsupported("the value of a yield cannot be used", "make it a statement")
            case ast.Slice():
                raise Unsupported("a slice cannot be part of a tuple", "slice in two steps")
        raise Unsupported("async cannot be exported", "use plain functions")

    def _is_static(self, node: ast.BinOp | ast.Subscript | ast.UnaryOp) -> bool:
        """A negative number, or a type such as `list[int] | None`."""
        if isinstance(node, ast.UnaryOp) or isinstance(getattr(node, "op", ast.BitOr()), ast.BitOr):
            constant = self.script.static(node, self.where)
            return bool(constant) and not (isinstance(node, ast.BinOp) and _is_int(constant))
        return False

    def closure(self, function: Function) -> Operand:
        fields: dict[str, Operand] = {}
        for home, default in function.defaults:
            if isinstance(home, str):
                fields[home] = self.held(self.value(default))
            else:
                self.emit(core.StoreGlobal(home, self.value(default)))
        if not function.closure:
            return Constant(function)
        for name, scope in function.where.scope.free.items():
            fields[f"_{name}"] = self.variable(scope, name)
        return self.result(core.New(function.closure, fields))

    def _super(self, node: ast.expr) -> tuple[Operand, Class | None]:
        """An object, and the class after which its attributes are looked for."""
        if not (isinstance(node, ast.Call) and self.is_builtin(node.func, "super")):
            return self.value(node), None
        if len(node.args) == 2:
            named = self.script.static(node.args[0], self.where)
            if named and isinstance(named.value, Class):
                return self.value(node.args[1]), named.value
        method = self.function.resumes or self.function
        if node.args or not self.where.owner or not method.signature.parameters:
            raise Unsupported("super() cannot be exported here", "use it directly in a method")
        return self.load(next(iter(method.signature.parameters))), self.where.owner

    def _attribute(self, node: ast.Attribute) -> Operand:
        owner, after = self._super(node.value)
        if isinstance(owner, Constant) and isinstance(owner.value, Module):
            return self.load_global(self.script.attribute(owner.value, node.attr))
        return self.result(core.GetAttribute(owner, node.attr, after))

    def _arguments(self, node: ast.Call) -> list[Argument]:
        nodes = [arg.value if isinstance(arg, ast.Starred) else arg for arg in node.args]
        names = ["*" * isinstance(arg, ast.Starred) for arg in node.args]
        names += [keyword.arg or "**" for keyword in node.keywords]
        values = self.values([*nodes, *(keyword.value for keyword in node.keywords)])
        return [*map(Argument, values, names)]

    def _call(self, node: ast.Call) -> Operand:
        if result := self._known_call(node):
            return result
        if isinstance(node.func, ast.Attribute):
            owner, after = self._super(node.func.value)
            if not (isinstance(owner, Constant) and isinstance(owner.value, Module)):
                name = node.func.attr
                owner = self.held(owner) if self.where.source.scopes.has_walrus else owner
                return self.result(core.CallMethod(owner, name, self._arguments(node), after))
        (function,) = self.values([node.func])
        return self.result(core.Call(function, self._arguments(node)))

    def _known_call(self, node: ast.Call) -> Operand | None:
        """What is much cheaper when it is written out."""
        function, args = node.func, node.args
        if self.is_builtin(function, "print"):
            return self.printed(node)
        if static := self.script.static(node, self.where):
            return static
        if node.keywords or _has_star(args):
            return None
        marker = self.script.marker(function, self.where)
        if marker == "cast" and len(args) == 2:
            return self.value(args[1])
        if marker == "get_args" and len(args) == 1:
            return self.value(self.script.choices(args[0], self.where))
        if marker == "isinstance" and len(args) == 2:
            return self.primitive(marker, *self.values([args[0], *_alternatives(args[1])]))
        if self.is_builtin(function, "len") and len(args) == 1:
            lack = "object of type '{}' has no len()"
            return self.method(self.value(args[0]), "__len__", lack=lack)
        if self.is_builtin(function, "min", "max") and len(args) == 2:
            name = "objects.lesser" if self.is_builtin(function, "min") else "objects.greater"
            return self.runtime(name, *self.values(args))
        match args:
            case [ast.Subscript(text, index)] if self.is_builtin(
                function, "ord"
            ) and not isinstance(index, ast.Slice):
                return self.runtime("text.code_at", *self.values([text, index]))
            case [ast.GeneratorExp() as items] if (
                self.is_builtin(function, *REDUCERS, "list")
                and self.where.inside(items).scope.is_inline
            ):
                return self._reduced(ast.unparse(function), items)
        return None

    def _reduced(self, name: str, items: ast.GeneratorExp) -> Operand:
        if name == "list":
            return self._comprehension(items)
        if name == "sum":
            return self._sum(items)
        result = self.assigned(Constant(name == "all"), name)
        done = Label()

        def take() -> None:
            test = self.test(items.elt)
            with self.when(test if name == "any" else core.Not(test)):
                self.emit(core.Copy(Constant(name == "any")), result)
                self.emit(core.Leave(done))

        with self.into() as body:
            self.comprehend(items, take)
        self.emit(core.Scope(done, body))
        return result

    def _sum(self, items: ast.GeneratorExp) -> Operand:
        """Floats are added apart from the first 0, since a union would box each partial sum."""
        total, real = self.assigned(ZERO, "sum"), self.assigned(Constant(0.0), "sum")
        has_real = self.assigned(NONE)

        def take() -> None:
            item = self.value(items.elt)
            with self.into() as floats:
                self.emit(core.Binary("add", real, item), real)
                self.emit(core.Copy(TRUE), has_real)
            with self.into() as others:
                self.emit(core.Binary("add", total, item), total)
            is_float = self.truth(partial(self.primitive, "is_always_float", item))
            self.emit(core.Branch(is_float, floats, others))

        self.comprehend(items, take)
        return self.chosen(core.Truth([], has_real), lambda: real, lambda: total)

    def _comprehension(self, node: Comprehension) -> Operand:
        made = self.runtime(_MAKERS.get(type(node), "lists.List"))

        def take() -> None:
            if isinstance(node, ast.DictComp):
                self.method(made, "__setitem__", *self.values([node.key, node.value]))
            else:
                name = "add" if isinstance(node, ast.SetComp) else "append"
                self.method(made, name, self.value(node.elt))

        self.comprehend(node, take)
        return made

    def _list(self, items: Sequence[ast.expr]) -> Operand:
        if _has_star(items) or not items:
            return self._filled(self.runtime("lists.List"), items, "append", "extend")
        made = self.runtime("lists.List")
        array = self.method(made, "_sized", Constant(len(items)))
        for at, item in enumerate(items):
            self.method(array, "set", Constant(at), self.value(item))
        return made

    def _filled(self, made: Operand, items: Sequence[ast.expr], one: str, many: str) -> Operand:
        for item in items:
            if isinstance(item, ast.Starred):
                self.method(made, many, self.value(item.value))
            else:
                self.method(made, one, self.value(item))
        return made

    def _dict(self, keys: Sequence[ast.expr | None], values: Sequence[ast.expr]) -> Operand:
        made = self.runtime("dicts.Dict")
        if keys:
            self.method(made, "_reserve", Constant(len(keys)))
        for key, value in zip(keys, values, strict=True):
            if key:
                self.method(made, "__setitem__", *self.values([key, value]))
            else:
                self.method(made, "update", self.value(value))
        return made

    def _either(self, is_and: bool, operands: Sequence[ast.expr]) -> Operand:
        first, *others = operands
        if not others:
            return self.value(first)
        left = self.value(first)
        if isinstance(left, Constant) or left.is_temporary:
            left = self.assigned(left)  # so that its type is narrowed
        ways: list[Callable[[], Operand]] = [partial(self._either, is_and, others), lambda: left]
        return self.chosen(core.Truth([], left), *(ways if is_and else ways[::-1]))

    def test(self, node: ast.expr) -> Test:
        match node:
            case ast.BoolOp(sign, operands):
                return _chained(isinstance(sign, ast.And), [*map(self.test, operands)])
            case ast.UnaryOp(ast.Not(), operand):
                return core.Not(self.test(operand))
            case ast.Compare():
                return self._comparison(node)
            case ast.NamedExpr(target, given):
                with self.into() as block:
                    self.assign(target, self.value(given))
                    return core.Truth(block, self.load(target.id))
        return self.truth(partial(self.value, node))

    def _comparison(self, node: ast.Compare) -> Test:
        tests, left = [], None
        for sign, operand in zip(node.ops, node.comparators, strict=True):
            with self.into() as block:
                left = left or self.values([node.left])[0]
                is_in = isinstance(sign, ast.In | ast.NotIn)
                if is_in and len(node.ops) == 1 and _is_short_display(operand):
                    test = self._among(block, left, getattr(operand, "elts", []))
                else:
                    (right,) = self.values([operand])
                    test = core.Truth(block, self._compared(sign, left, right))
                    left = right
            tests.append(core.Not(test) if isinstance(sign, ast.NotIn | ast.IsNot) else test)
        return _chained(True, tests)

    def _compared(self, sign: ast.cmpop, left: Operand, right: Operand) -> Operand:
        if isinstance(sign, ast.In | ast.NotIn):
            lack = "argument of type '{}' is not iterable"
            return self.method(right, "__contains__", left, lack=lack)
        return self.binary(OPERATORS.get(type(sign), "is"), left, right)

    def _among(self, block: core.Block, value: Operand, nodes: Sequence[ast.expr]) -> Test:
        """`x in (a, b)`, with no tuple."""
        first, *others = self.values(nodes)
        head = core.Truth(block, self.binary("eq", value, first))
        tests = [self.truth(partial(self.binary, "eq", value, other)) for other in others]
        return _chained(False, [head, *tests])


def _chained(is_and: bool, tests: Sequence[Test]) -> Test:
    first, *others = tests
    return core.Lazy(is_and, first, _chained(is_and, others)) if others else first


def _is_int(constant: Constant | None) -> bool:
    return bool(constant and isinstance(constant.value, int))


def _has_star(nodes: Sequence[ast.expr]) -> bool:
    return any(isinstance(node, ast.Starred) for node in nodes)


def _is_short_display(node: ast.expr) -> bool:
    items = node.elts if isinstance(node, ast.Tuple | ast.List | ast.Set) else []
    return 0 < len(items) <= LONGEST_FIXED_TUPLE and not _has_star(items)


def _alternatives(node: ast.expr) -> list[ast.expr]:
    """The classes in `(int, str)` or `int | str`."""
    match node:
        case ast.Tuple(parts):
            return [each for part in parts for each in _alternatives(part)]
        case ast.BinOp(left, ast.BitOr(), right):
            return [*_alternatives(left), *_alternatives(right)]
    return [node]


def _refuse_literal(value: object) -> Operand:
    if isinstance(value, int):
        raise Unsupported(f"{value} is beyond 32 bits", "use a float, or a smaller number")
    if isinstance(value, float):
        raise Unsupported(f"{value} is beyond the device's floats", "they reach 1e-99 and 9e99")
    advice = "use a str" if isinstance(value, bytes) else "keep the two parts as floats"
    raise Unsupported(f"{type(value).__name__} values cannot be exported", advice)
