"""One function for each kind of Python expression."""

import ast
import builtins
import dataclasses
import inspect
import typing
from collections.abc import Callable
from enum import Enum
from functools import partial
from types import FunctionType
from typing import Any

from opl_export.exporter.frontend import device, lists, text
from opl_export.exporter.frontend.builtins import OF_NODES
from opl_export.exporter.frontend.calls import call
from opl_export.exporter.frontend.comparisons import compare, refuse_false_keys
from opl_export.exporter.frontend.frame import (
    FALSE,
    NONE,
    TRUE,
    Closure,
    Dynamic,
    Frame,
    Local,
    Static,
    Value,
    class_of,
    describe,
    dynamic,
    is_none,
    is_optional,
    list_type_of,
)
from opl_export.exporter.frontend.inference.annotations import no_such_type
from opl_export.exporter.frontend.inference.classes import flag_of, refuse_hooks
from opl_export.exporter.frontend.methods import Keywords, builtin_method, checked, display
from opl_export.exporter.frontend.model import assume_of_class, by_class, method_of
from opl_export.exporter.frontend.operators import (
    all_of,
    any_of,
    arithmetic,
    at_export,
    boolean,
    both,
    is_a,
    members,
    overloaded,
    sort_of,
    truth,
    unary,
)
from opl_export.exporter.frontend.storage import (
    either,
    field_of,
    integer,
    make_list,
    parts,
    present,
    revealed,
    unwrapped,
)
from opl_export.exporter.frontend.walks import (
    Walk,
    builtin_called,
    generated,
    iterated,
    sequence,
    tuple_of,
    walk_of,
)
from opl_export.exporter.ir import operations as ops
from opl_export.exporter.ir.nodes import ONE, ZERO, Expr, callees
from opl_export.exporter.ir.types import INTEGER, RecordType, TupleType, TypeVariable
from opl_export.exporter.optimise.fold import op
from opl_export.portable import Psion, PsionError


def lookup(f: Frame, name: str) -> Value:
    home, function = f.names.home(name), f.names.function
    found = home.bound.get(name)
    if name in home.erased:
        raise f.refusal(f"`except ... as {name}` may have unset {name}", "use two names")
    if isinstance(found, Local):
        f.program.require_known(found.type)
    if isinstance(found, Local | Dynamic):
        owner = found.owner if isinstance(found, Local) else home.owner
        if owner is not f.routine.proc:
            raise f.refusal(f"this lambda takes {name} into another function", "pass it too")
    if isinstance(found, Local):
        if not isinstance(found.type.settled(), TypeVariable):
            return revealed(found.read())
    elif found:
        return found
    elif not home.stores[name]:
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        if name in cells:
            return at_export(f, getattr, cells[name], "cell_contents")
        for namespace in (function.__globals__, vars(builtins)):
            if name in namespace:
                return Static(namespace[name])
    raise f.refusal(f"{name} has no value here", "assign it first, higher up")


def _name(f: Frame, node: ast.Name) -> Value:
    if node in f.unsure_reads:
        f.check(op(ops.EQ, f.bound_flags[node.id], ZERO), UnboundLocalError)
    return lookup(f, node.id)


def attribute(f: Frame, owner: Value, name: str) -> Value:
    owner = present(f, owner, AttributeError)
    return by_class(f, owner, name, lambda exact: _attribute(f, exact, name))


def _attribute(f: Frame, owner: Value, name: str) -> Value:
    if isinstance(owner, Static):
        found = inspect.getattr_static(type(owner.value), name, None)
        if isinstance(found, property) and found.fget and not isinstance(owner.value, Enum):
            return f.call(found.fget, owner)
        return at_export(f, getattr, owner.value, name)
    typ, cls = owner.type, class_of(owner)
    refuse_hooks(cls, "__getattribute__")
    if cls is PsionError and name == "code":
        return dynamic(INTEGER, owner.expr)
    if isinstance(typ, RecordType) and name in typ.fields:
        if isinstance(typ.fields[name].settled(), TypeVariable):
            raise f.refusal(f"the type of {name} is not known", "annotate it with a class")
        if flag_of(name) in typ.fields:
            is_set = truth(f, field_of(typ, owner.expr, flag_of(name)))
            f.check(op(ops.NOT, is_set), AttributeError)
        return field_of(typ, owner.expr, name)
    if isinstance(typ, TupleType) and name in typ.names:
        return parts(owner, typ)[typ.names.index(name)]
    if issubclass(cls, Enum):
        assume_of_class(f, owner, lambda real: real is cls, name)
    is_number = issubclass(cls, Enum) and issubclass(cls, int) and name == "value"
    if is_number and all(int.__eq__(member, member.value) is True for member in cls):
        return dynamic(INTEGER, owner.expr)
    found = inspect.getattr_static(cls, name, None)
    if isinstance(found, property) and found.fget:
        return f.call(found.fget, owner)
    if issubclass(cls, Enum) and all(hasattr(member, name) for member in cls):
        return text.of_member(f, owner, lambda member: getattr(member, name))
    if found is None or hasattr(found, "__get__"):
        advice = "call it here" if found else "declare it as a field of the dataclass"
        raise f.refusal(f"{describe(owner)}.{name} cannot be exported", advice)
    return Static(found)


def _arguments(f: Frame, node: ast.Call, *first: Value) -> tuple[list[Value], Keywords]:
    if any(keyword.arg is None for keyword in node.keywords):
        raise f.refusal("** cannot be exported", "name each argument")
    nodes = [*node.args, *(keyword.value for keyword in node.keywords)]
    steps = [partial(_given, value) for value in first] + [partial(_operand, f, n) for n in nodes]
    values = f.in_order(steps)
    split = len(first) + len(node.args)
    positional = values[: len(first)] + _spread(f, node.args, values[len(first) : split])
    f.node = node
    return positional, {str(k.arg): v for k, v in zip(node.keywords, values[split:], strict=True)}


def _given(value: Value) -> Value:
    return value


def _operand(f: Frame, node: ast.expr) -> Value:
    return f.value(node.value if isinstance(node, ast.Starred) else node)


def _spread(f: Frame, nodes: list[ast.expr], values: list[Value]) -> list[Value]:
    spread: list[Value] = []
    for node, value in zip(nodes, values, strict=True):
        if not isinstance(node, ast.Starred):
            spread.append(value)
        elif isinstance(value := iterated(f, value), Static) and isinstance(
            value.value, list | range
        ):
            spread += map(Static, value.value)
        elif (fields := members(value)) is not None and issubclass(class_of(value), tuple):
            spread += fields
        else:
            raise f.refusal("* needs a tuple of a fixed length", "pass each item, or use +")
    return spread


def _call(f: Frame, node: ast.Call) -> Value:
    if isinstance(node.func, ast.Attribute):
        owner = present(f, f.value(node.func.value), AttributeError)
        name = node.func.attr
        return by_class(f, owner, name, lambda exact: _method(f, node, exact, name))
    function = f.value(node.func)
    if not isinstance(function, Static):
        raise f.refusal(f"{describe(function)} cannot be called", "call a function by its name")
    return _function(f, node, function.value)


def _function(f: Frame, node: ast.Call, function: Any) -> Value:
    if (
        isinstance(function, FunctionType)
        and getattr(Psion, name := function.__name__, f) is function
    ):
        return device.method(f, name, partial(_arguments, f, node))
    if function is int:
        f.program.vouched.add((f.place.file, f.place.line))
    if function is typing.cast and len(node.args) == 2:
        return f.value(node.args[1])
    if any(function is builtin for builtin in OF_NODES):
        if any(isinstance(arg, ast.Starred) for arg in node.args):
            raise f.refusal("* cannot be exported here", "pass the sequence itself")
        keywords = {str(keyword.arg): keyword.value for keyword in node.keywords}
        return checked(f, OF_NODES[function], function, *node.args, **keywords)
    return call(f, function, *_arguments(f, node))


def _method(f: Frame, node: ast.Call, owner: Value, name: str) -> Value:
    if isinstance(owner, Static) and owner.value is Psion:
        return device.method(f, name, partial(_arguments, f, node))
    cls, own = class_of(owner), method_of(f, owner, name)
    if name == "join" and is_a(owner, str) and len(node.args) == 1 and not own:
        return text.join(f, owner, node.args[0])
    is_list = cls is list or list_type_of(owner)
    if name == "extend" and is_list and len(node.args) == 1:
        lists.extend(f, lists.changeable(f, owner), node.args[0])
        return NONE
    found = inspect.getattr_static(cls, name, None)
    is_field = isinstance(owner, Dynamic) and name in getattr(owner.type, "fields", ())
    if is_field or (isinstance(owner, Static) and (found is None or issubclass(cls, type))):
        function = attribute(f, owner, name)
        if isinstance(function, Static):
            return _function(f, node, function.value)
    if isinstance(found, staticmethod | classmethod):
        return _function(f, node, getattr(cls, name))
    (owner, *args), keywords = _arguments(f, node, owner)
    if name == "_replace" and issubclass(cls, tuple) and not own:
        return call(f, dataclasses.replace, [owner], keywords)
    if isinstance(found, FunctionType):
        return call(f, found, [owner, *args], keywords)
    return builtin_method(f, owner, name, args, keywords)


def _list(f: Frame, node: ast.List) -> Value:
    if all(isinstance(item, ast.Constant) for item in node.elts):
        return display(f, [ast.literal_eval(item) for item in node.elts])
    if any(isinstance(item, ast.Starred) for item in node.elts):
        walks = (
            walk_of(f, item.value) if isinstance(item, ast.Starred) else _one(f.hold(f.value(item)))
            for item in node.elts
        )
        return lists.joined(f, walks)
    return make_list(f, partial(f.values, node.elts))


def _elements(f: Frame, nodes: list[ast.expr]) -> list[Value]:
    return _spread(f, nodes, f.in_order(partial(_operand, f, node) for node in nodes))


def _binary(f: Frame, node: ast.BinOp) -> Value:
    if isinstance(node.op, ast.Mult):
        for pattern, times in ((node.left, node.right), (node.right, node.left)):
            if isinstance(pattern, ast.List) and len(pattern.elts) == 1:
                order = 1 if pattern is node.left else -1
                item, count = f.values([pattern.elts[0], times][::order])[::order]
                if method_of(f, present(f, count), "__rmul__" if order > 0 else "__mul__"):
                    raise f.refusal("a list cannot be repeated by this", "use int()")
                item = f.hold(item)
                if isinstance(item, Dynamic):
                    f.fresh = {k: v for k, v in f.fresh.items() if k not in item.components}
                return lists.repeated(f, _one(item), integer(f, count))
    left, right = f.values([node.left, node.right])
    return combined(f, node.op, left, right)


def _one(item: Value) -> Walk:
    return Walk(ONE, lambda _: item, lambda: 1)


def combined(f: Frame, sign: ast.operator, left: Value, right: Value) -> Value:
    left, right = present(f, left), present(f, right)
    if result := overloaded(f, sign, left, right):
        return result
    cls = class_of(left)
    is_constant = isinstance(left, Static) and isinstance(right, Static) and cls is not list
    if not issubclass(cls, list | tuple) or is_constant:
        return arithmetic(f, sign, left, right)
    if isinstance(sign, ast.Add) and issubclass(class_of(right), list | tuple):
        ones, others = members(left), members(right)
        if ones is not None and others is not None:
            return tuple_of(f, [*ones, *others])
        return lists.joined(f, [sequence(f, f.hold(side)) for side in (left, right)], left)
    if isinstance(sign, ast.Mult) and cls is list:
        return lists.repeated(f, sequence(f, f.hold(left)), integer(f, right), left)
    return arithmetic(f, sign, left, right)


def _either(f: Frame, node: ast.BoolOp) -> Value:
    """As `a or (b or c)`, so that the truth of each is asked only once."""
    first, *rest = node.values
    while isinstance(first, ast.BoolOp) and isinstance(first.op, type(node.op)):
        first, *rest = *first.values, *rest
    right = ast.copy_location(ast.BoolOp(node.op, rest), rest[0]) if rest[1:] else rest[0]
    return _left_or_right(f, isinstance(node.op, ast.And), f.value(first), right)


def _left_or_right(f: Frame, is_and: bool, left: Value, right: ast.expr) -> Value:
    is_bool = sort_of(left) is bool
    kept = (FALSE if is_and else TRUE) if is_bool else f.hold(left)
    test = truth(f, left if is_bool else kept)
    if is_bool and _is_test(right):
        return boolean(
            (all_of if is_and else any_of)(f, [lambda: test, lambda: _kept_test(f, right)])
        )
    if is_and:
        return either(f, test, lambda: f.value(right), lambda: kept)
    return either(f, test, lambda: unwrapped(kept), lambda: f.value(right))


def _is_test(node: ast.expr) -> bool:
    if isinstance(node, ast.BoolOp):
        return all(map(_is_test, node.values))
    return isinstance(node, ast.Compare) or isinstance(getattr(node, "op", None), ast.Not)


def condition(f: Frame, node: ast.expr) -> Expr:
    """1 or 0, for an expression of which only the truth matters."""
    if isinstance(node, ast.BoolOp):
        tests = (partial(f.condition, operand) for operand in node.values)
        return (all_of if isinstance(node.op, ast.And) else any_of)(f, tests)
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        return op(ops.NOT, f.condition(node.operand))
    return truth(f, f.value(node))


def _kept_test(f: Frame, node: ast.expr) -> Expr:
    """Outside a condition, `not (a or b)` asks again for the truth of the operand that decided."""
    with f.into() as work:
        test = f.condition(node)
    inner = node.operand if isinstance(node, ast.UnaryOp) else node
    can_tell = any(proc.name in ("__bool__", "__len__") for proc in callees(work))
    if can_tell and _is_logic(inner) and (whole := f.attempt(lambda: f.value(inner))):
        return truth(f, whole) if inner is node else op(ops.NOT, truth(f, whole))
    f.block += work
    return test


def _is_logic(node: ast.expr) -> bool:
    return isinstance(node, ast.BoolOp) or isinstance(getattr(node, "op", None), ast.Not)


def _compare(f: Frame, node: ast.Compare) -> Value:
    def link(number: int, left: Value) -> Value:
        sign, operand = node.ops[number], node.comparators[number]
        if isinstance(sign, ast.In | ast.NotIn) and number == len(node.ops) - 1:
            if builtin_called(f, operand) == "range" and len(getattr(operand, "args", ())) < 3:
                inside = _in_range(f, f.hold(left), operand)
                return boolean(inside if isinstance(sign, ast.In) else op(ops.NOT, inside))
            if isinstance(operand, ast.Set):
                refuse_false_keys(f, left)
            if isinstance(operand, ast.List | ast.Set):
                operand = ast.copy_location(ast.Tuple(operand.elts), operand)
        left, right = f.in_order([lambda: left, partial(f.value, operand)])
        if number == len(node.ops) - 1:
            return compare(f, sign, left, right)
        right = f.hold(right)
        holds = truth(f, compare(f, sign, left, right))
        return boolean(both(f, holds, lambda: truth(f, link(number + 1, right))))

    return link(0, f.value(node.left))


def _in_range(f: Frame, value: Value, node: ast.expr) -> Expr:
    start, stop, _ = walk_of(f, node).bounds or (ZERO, ZERO, 1)
    if is_none(value):
        return ZERO
    if method_of(f, unwrapped(value), "__eq__"):
        raise f.refusal("a range cannot be searched with an __eq__ of your own", "use int()")
    number = integer(f, unwrapped(value))
    inside = op(ops.AND_THEN, op(ops.GE, number, start), op(ops.LT, number, stop))
    return op(ops.AND_THEN, value.expr, inside) if is_optional(value) else inside


def _subscript(f: Frame, node: ast.Subscript) -> Value:
    if not isinstance(node.slice, ast.Slice):
        container, index = f.values([node.value, node.slice])
        return lists.subscript(f, container, index)
    ends = (node.slice.lower, node.slice.upper, node.slice.step)
    steps = [partial(f.value, end) if end else partial(_given, NONE) for end in ends]
    return lists.sliced(f, *f.in_order([partial(f.value, node.value), *steps]))


def _unary(f: Frame, node: ast.UnaryOp) -> Value:
    if isinstance(node.op, ast.Not):
        return boolean(_kept_test(f, node))
    return unary(f, node.op, f.value(node.operand))


def _walrus(f: Frame, node: ast.NamedExpr) -> Value:
    f.assign(node.target, f.value(node.value))
    return lookup(f, node.target.id)


def _conditional(f: Frame, node: ast.IfExp) -> Value:
    """In `0 if x is None else x`, the second `x` is known not to be None."""
    text = ast.unparse(node.test)

    def branch(part: ast.expr, *guards: str) -> Value:
        is_guarded = any(text == guard.format(ast.unparse(part)) for guard in guards)
        is_steady = not any(isinstance(inner, ast.Call) for inner in ast.walk(part))
        return present(f, f.value(part)) if is_guarded and is_steady else f.value(part)

    then = partial(branch, node.body, "{} is not None", "{}")
    otherwise = partial(branch, node.orelse, "{} is None", "not {}")
    return either(f, f.condition(node.test), then, otherwise)


_RULES: dict[type, Callable[[Frame, Any], Value]] = {
    ast.Constant: lambda f, node: Static(node.value),
    ast.Name: _name,
    ast.Attribute: lambda f, node: attribute(f, f.value(node.value), node.attr),
    ast.Subscript: _subscript,
    ast.Call: _call,
    ast.BinOp: _binary,
    ast.UnaryOp: _unary,
    ast.BoolOp: _either,
    ast.Compare: _compare,
    ast.IfExp: _conditional,
    ast.NamedExpr: _walrus,
    ast.JoinedStr: text.f_string,
    ast.Tuple: lambda f, node: tuple_of(f, _elements(f, node.elts)),
    ast.List: _list,
    ast.ListComp: lambda f, node: lists.collected(f, lambda body: generated(f, node)(body)),
    ast.Lambda: lambda f, node: Static(Closure(node, f.names)),
}


def value(f: Frame, node: ast.expr) -> Value:
    if rule := _RULES.get(type(node)):
        return rule(f, node)
    if isinstance(node, ast.Dict | ast.DictComp | ast.Set | ast.SetComp):
        raise no_such_type(dict if isinstance(node, ast.Dict | ast.DictComp) else set)
    if isinstance(node, ast.GeneratorExp):
        raise f.refusal(
            "a generator cannot be kept or passed on",
            "put it straight into sum, any, all, min, max, next or join, or make it a list",
        )
    if isinstance(node, ast.Yield | ast.YieldFrom):
        raise f.refusal("yield cannot be exported", "append to a list with a Capacity")
    raise f.refusal("this kind of expression cannot be exported", "use plain statements")
