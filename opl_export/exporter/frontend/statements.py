"""One function for each kind of Python statement."""

import ast
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from opl_export.exporter.frontend import errors, lists, patterns
from opl_export.exporter.frontend.effects import for_effects, with_callees
from opl_export.exporter.frontend.expressions import attribute, combined
from opl_export.exporter.frontend.frame import (
    NONE,
    Dynamic,
    Frame,
    Local,
    OpenFinally,
    OpenLoop,
    Static,
    Value,
    class_of,
    describe,
    dynamic,
)
from opl_export.exporter.frontend.inference.annotations import name_lists
from opl_export.exporter.frontend.inference.classes import refuse_hooks
from opl_export.exporter.frontend.inference.conversions import loosened
from opl_export.exporter.frontend.model import exact_class, method_of
from opl_export.exporter.frontend.operators import members, method_name
from opl_export.exporter.frontend.storage import (
    fit,
    integer,
    make_list,
    present,
    set_field,
    set_local,
    unless_none,
)
from opl_export.exporter.frontend.walks import iterated, loop, sequence, walk_of
from opl_export.exporter.ir import operations as ops
from opl_export.exporter.ir.intervals import INT_RANGE
from opl_export.exporter.ir.nodes import (
    ONE,
    ZERO,
    Again,
    Assign,
    Const,
    Expr,
    Label,
    Leave,
    Loop,
    Return,
    Scope,
    Stmt,
    Var,
)
from opl_export.exporter.ir.objects import Load
from opl_export.exporter.ir.types import (
    INTEGER,
    Column,
    ListType,
    OptionalType,
    RecordType,
    SingletonType,
    TupleType,
    TypeVariable,
    ValueType,
)
from opl_export.exporter.optimise.fold import op
from opl_export.stdlib import builtins as library


def _declare(f: Frame, name: str, typ: ValueType) -> Local:
    local = f.names.home(name).bound[name] = Local(name, typ, f.routine.proc)
    f.name_variable(name, typ, local.variables)
    return local


def assign(f: Frame, target: ast.expr, value: Value) -> None:
    if isinstance(target, ast.Name):
        _assign_name(f, target.id, value)
        if target.id in f.bound_flags and not f.names.home(target.id).outer:
            f.emit(Assign, f.bound_flags[target.id], ONE)
    elif isinstance(target, ast.Attribute):
        value, owner = f.in_order([lambda: value, partial(f.value, target.value)])
        _assign_field(f, owner, target.attr, value)
    elif isinstance(target, ast.Subscript) and not isinstance(target.slice, ast.Slice):
        steps = [partial(f.value, target.value), partial(f.value, target.slice)]
        value, container, index = f.in_order([lambda: value, *steps])
        lists.set_subscript(f, container, index, value)
    elif isinstance(target, ast.Tuple | ast.List):
        for part, item in zip(target.elts, _unpack(f, value, len(target.elts)), strict=True):
            f.assign(part, item)
    else:
        raise f.refusal("a slice or a * cannot be assigned to", "assign each item, or a new list")


def _assign_name(f: Frame, name: str, value: Value) -> None:
    names = f.names.home(name)
    local = names.bound.get(name)
    names.erased.discard(name)
    if not isinstance(local, Local):
        if isinstance(value, Static) and names.stores[name] == 1:
            names.bound[name] = value
            f.name_variable(name, SingletonType(value.value))
            return
        local = _declare(f, name, f.open_type((f.names.function, name)))
    elif name == "_" and f.discards_underscore:
        local = _declare(f, name, TypeVariable())
    f.program.require_known(local.type)
    set_local(f, local, value)
    name_lists(local.type, name)


def _assign_field(f: Frame, owner: Value, name: str, value: Value) -> None:
    owner = present(f, owner, AttributeError)
    refuse_hooks(class_of(owner), *["__setattr__"] * isinstance(owner, Dynamic))
    found = getattr(class_of(owner), name, None)
    if isinstance(found, property) and found.fset:
        f.call(found.fset, owner, value)
    elif isinstance(owner, Static):
        raise f.refusal(
            "what a module or class holds cannot be changed on the device",
            "make it in main(), and pass it to the functions that need it",
        )
    elif isinstance(owner.type, RecordType) and name in owner.type.fields and not owner.type.frozen:
        handle = f.held(owner) if owner.type.fields[name].count() > 1 else owner
        set_field(f, owner.type, handle.expr, name, value)
    else:
        raise f.refusal(
            f"{describe(owner)} has no field {name} that can be changed",
            "declare it in a dataclass that is not frozen",
        )


def _unpack(f: Frame, value: Value, count: int) -> Sequence[Value]:
    value = iterated(f, value)
    if members(value) and not issubclass(class_of(value), tuple):
        raise f.refusal(f"{describe(value)} has no items to take", "name its fields")
    if not isinstance(value, Dynamic) or not isinstance(value.type, TupleType):
        if isinstance(value, Static) and isinstance(value.value, tuple | list | str):
            items: Sequence[Value] = [Static(item) for item in value.value]
        else:
            walk = sequence(f, f.hold(value))
            with f.when(op(ops.NE, walk.count, Const(count))):
                f.fail(ValueError)
            items = [f.hold(walk.at(Const(index))) for index in range(count)]
    else:
        items = members(f.held(value)) or []
    if len(items) != count:
        raise f.refusal(f"{len(items)} values are given to {count} names", "make them match")
    return items


def _assignment(f: Frame, node: ast.Assign) -> None:
    value = f.value(node.value)
    if len(node.targets) > 1:
        value = f.hold(value)
    for target in node.targets:
        f.assign(target, value)


def _annotated_assignment(f: Frame, node: ast.AnnAssign) -> None:
    name = node.target.id if isinstance(node.target, ast.Name) else None
    hint = _hint(f, node.annotation) if name else Any
    value = _as_hinted(f, node.value, hint) if node.value else None
    if name and not isinstance(f.names.find(name), Local):
        _declare(f, name, f.types.annotated(hint))
    if value:
        f.assign(node.target, value)


def _hint(f: Frame, annotation: ast.expr) -> Any:
    code = compile(ast.Expression(annotation), f.names.source.file, "eval")
    try:
        hint = eval(code, f.names.function.__globals__)
        return eval(hint, f.names.function.__globals__) if isinstance(hint, str) else hint
    except Exception as error:
        advice = "use only names that the module has"
        raise f.refusal(f"this annotation cannot be read: {error}", advice) from None


def _as_hinted(f: Frame, node: ast.expr, hint: Any) -> Value:
    """In `shares: list[float] = [1, 2]`, the annotation gives the items their type."""
    if isinstance(node, ast.List) and not any(isinstance(e, ast.Starred) for e in node.elts):
        typ = f.types.annotated(hint)
        item = typ.item if isinstance(typ, ListType) else TypeVariable()
        may_be_members = item.key() is int and any(isinstance(e, ast.Attribute) for e in node.elts)
        if isinstance(item, OptionalType) or item.key() is float or may_be_members:
            return make_list(f, partial(f.values, node.elts), ListType(loosened(item)))
    return f.value(node)


def _augmented(f: Frame, node: ast.AugAssign) -> None:
    target = node.target
    put: Callable[[Value], None]
    if isinstance(target, ast.Attribute):
        owner = f.hold(f.value(target.value))
        old, put = attribute(f, owner, target.attr), partial(_assign_field, f, owner, target.attr)
    elif isinstance(target, ast.Subscript) and not isinstance(target.slice, ast.Slice):
        items, index = map(f.hold, f.values([target.value, target.slice]))
        old, put = lists.subscript(f, items, index), partial(lists.set_subscript, f, items, index)
    else:
        old, put = f.value(target), partial(f.assign, target)
    old = present(f, old)
    if method := method_of(f, old, method_name(node.op, "i")):
        put(f.call(method, *f.in_order([lambda: old, partial(f.value, node.value)])))
    elif exact_class(f, old) is list:
        if not isinstance(node.op, ast.Add):
            raise f.refusal("a list can only be added to in place", "assign a new list")
        holder = lists.changeable(f, old)
        items, start = f.held(holder), len(f.block)
        lists.extend(f, items, node.value)
        if _may_replace(f.block[start:], holder.expr):
            put(items)
    else:
        put(combined(f, node.op, *f.in_order([lambda: old, partial(f.value, node.value)])))


def _may_replace(block: Sequence[Stmt], holder: Expr) -> bool:
    """Whether code may assign to a variable, field or item."""
    cell = holder.column.root() if isinstance(holder, Load) else holder
    written = (each for stmt in with_callees(block) or block for each in stmt.writes)
    return any((each.root() if isinstance(each, Column) else each) is cell for each in written)


def _if(f: Frame, node: ast.If) -> None:
    test = f.condition(node.test)
    with f.into() as then:
        f.statements(node.body if test != ZERO else [])
    with f.into() as otherwise:
        f.statements(node.orelse if test != ONE else [])
    f.branch(test, then, otherwise)


def _with_else(f: Frame, orelse: list[ast.stmt], repeat: Callable[[Label | None], object]) -> None:
    if not orelse:
        repeat(None)
        return
    label = Label()
    with f.into() as body:
        repeat(label)
        f.statements(orelse)
    f.block.append(Scope(f.place, body, label))


def _while(f: Frame, node: ast.While) -> None:
    def repeat(exit: Label | None) -> None:
        label = Label()
        with f.into() as body:
            with f.when(op(ops.NOT, f.condition(node.test))):
                f.emit(Leave, label)
            f.enclosing.append(OpenLoop(label, [], exit or label))
            f.statements(node.body)
            f.enclosing.pop()
        f.block.append(Loop(f.place, ONE, body, label))

    _with_else(f, node.orelse, repeat)


def _for(f: Frame, node: ast.For) -> None:
    source = node.iter
    if isinstance(source, ast.GeneratorExp):
        raise f.refusal("for cannot take a generator", "move its if into the loop, or use [ ]")
    walk = walk_of(f, source)
    own = f.loop_names[node]

    def step(item: Value, _: Expr | None) -> None:
        with f.scope() as names:
            names.stores.update(own)
            f.assign(node.target, item)
            f.statements(node.body)

    _with_else(f, node.orelse, partial(loop, f, walk, step))


def _jump(f: Frame, finish: Callable[[], None], stop_at_loop: bool) -> None:
    """Do `finish`, after each `finally` that is in the way."""
    for outer in reversed(f.enclosing):
        if isinstance(outer, OpenFinally):
            outer.waiting.append(partial(_jump, f, finish, stop_at_loop))
            f.emit(Assign, outer.reason, Const(errors.JUMPING + len(outer.waiting)))
            f.emit(Leave, outer.label)
            return
        if stop_at_loop:
            break
    finish()


def _break_or_continue(f: Frame, node: ast.Break | ast.Continue) -> None:
    inner = next(outer for outer in reversed(f.enclosing) if isinstance(outer, OpenLoop))

    def finish() -> None:
        if isinstance(node, ast.Break):
            f.emit(Leave, inner.exit)
        else:
            f.block += [stmt.rebuilt() for stmt in inner.step]
            f.emit(Again, inner.label)

    _jump(f, finish, stop_at_loop=True)


def give_back(f: Frame, value: Value) -> None:
    routine = f.routine
    f.program.require_known(routine.result)
    is_declined = isinstance(value, Static) and value.value is NotImplemented
    if is_declined and routine.proc.name in ("__eq__", "__ne__"):
        other = routine.parameters[-1]
        if isinstance(other, SingletonType) and other.value is None:  # which declines too
            value = Static(routine.proc.name == "__ne__")
    result = fit(f, value, routine.result)
    if len(result.components) > 1 or any(isinstance(outer, OpenFinally) for outer in f.enclosing):
        result = f.held(result)

    def finish() -> None:
        others: Sequence[Var] = routine.result_components()[1:]
        for target, component in zip(others, result.components[1:], strict=False):
            f.emit(Assign, target, component)
        f.emit(Return, *result.components[:1])

    _jump(f, finish, stop_at_loop=False)


def _delete(f: Frame, node: ast.Delete) -> None:
    for target in node.targets:
        if not isinstance(target, ast.Subscript) or getattr(target.slice, "step", None):
            raise f.refusal("del can take only an item or a plain slice of a list", "leave it out")
        if isinstance(part := target.slice, ast.Slice):
            ends = [end or ast.Constant(None) for end in (part.lower, part.upper)]
            items, start, stop = f.values([target.value, *ends])
            start, stop = (
                unless_none(f, start, Static(0)),
                unless_none(f, stop, Static(INT_RANGE[-1])),
            )
            numbers = (dynamic(INTEGER, integer(f, end)) for end in (start, stop))
            f.call(library.delete_slice, lists.changeable(f, items), *numbers)
        else:
            lists.delete(f, *f.values([target.value, part]))


def _assert(f: Frame, node: ast.Assert) -> None:
    with f.when(op(ops.NOT, f.condition(node.test))):
        if node.msg:
            for_effects(f, node.msg)
        f.fail(AssertionError)


def _expression(f: Frame, node: ast.Expr) -> None:
    f.value(node.value)


_RULES: dict[type, Callable[[Frame, Any], None]] = {
    ast.Assign: _assignment,
    ast.AnnAssign: _annotated_assignment,
    ast.AugAssign: _augmented,
    ast.If: _if,
    ast.While: _while,
    ast.For: _for,
    ast.Break: _break_or_continue,
    ast.Continue: _break_or_continue,
    ast.Return: lambda f, node: give_back(f, f.value(node.value) if node.value else NONE),
    ast.Expr: _expression,
    ast.Pass: lambda f, node: None,
    ast.Delete: _delete,
    ast.Assert: _assert,
    ast.Match: patterns.match,
    ast.Try: errors.attempt,
    ast.Raise: errors.throw,
}
_INSTEAD: dict[type, tuple[str, str]] = {
    ast.Global: ("global", "keep it in a dataclass, and pass that"),
    ast.Nonlocal: ("nonlocal", "keep it in a dataclass, and pass that"),
    ast.With: ("with", "use try and finally"),
    ast.FunctionDef: ("a def inside a function", "move it to the top of the module"),
    ast.ClassDef: ("a class inside a function", "move it to the top of the module"),
    ast.Import: ("an import inside a function", "move it to the top of the module"),
    ast.ImportFrom: ("an import inside a function", "move it to the top of the module"),
}


def statement(f: Frame, node: ast.stmt) -> None:
    if rule := _RULES.get(type(node)):
        rule(f, node)
    else:
        what, advice = _INSTEAD.get(type(node), ("this statement", "use plainer ones"))
        raise f.refusal(f"{what} cannot be exported", advice)
