"""`raise` and `try`. An exception is only its class, which OPL's ERR gives as a number above 0."""

import ast
import inspect
import re
from collections.abc import Sequence
from itertools import product
from types import FunctionType

from opl_export.exporter.frontend.effects import for_effects
from opl_export.exporter.frontend.frame import Frame, OpenFinally, Static, dynamic
from opl_export.exporter.frontend.inference.bindings import own_nodes, stored_name
from opl_export.exporter.frontend.inference.classes import body_of, refuse_hooks
from opl_export.exporter.frontend.storage import integer, present
from opl_export.exporter.ir import operations as ops
from opl_export.exporter.ir.nodes import (
    ONE,
    ZERO,
    Assign,
    Const,
    Expr,
    Label,
    Native,
    NativeCall,
    Op,
    Raise,
    Scope,
    Try,
    Var,
    falls_through,
)
from opl_export.exporter.ir.objects import Catches
from opl_export.exporter.ir.types import ExceptionType
from opl_export.exporter.optimise.fold import op
from opl_export.language.keywords import INT
from opl_export.portable import PsionError

JUMPING = 127
"""A `finally` is reached for a reason: 0, an error's number, or above this a jump."""
_CAUGHT = Native("caught%:", (), INT)
_FATAL = (ZeroDivisionError, OverflowError, TypeError, AttributeError, RecursionError)
_CHECKED = (IndexError, UnboundLocalError)


def throw(f: Frame, node: ast.Raise) -> None:
    if node.exc is None:
        if not f.handling:
            raise f.refusal("a bare raise must be inside an except", "name the error")
        f.emit(Raise, f.handling[-1])
        return
    made = node.exc if isinstance(node.exc, ast.Call) else None
    error = present(f, f.value(made.func if made else node.exc))
    cause = (
        [node.cause.func, *node.cause.args] if isinstance(node.cause, ast.Call) else [node.cause]
    )
    if not isinstance(error, Static):
        if not isinstance(error.type, ExceptionType):
            raise f.refusal("only an exception class can be raised", "name one")
        _for_effects(f, cause)
        f.emit(Raise, error.expr)
    elif error.value is PsionError and made and len(made.args) == 1:
        code = integer(f, f.hold(f.value(made.args[0])))
        _for_effects(f, cause)
        if isinstance(code, Const) and code.value >= 0:
            raise f.refusal("the code of a PsionError is below 0", "raise a class of your own")
        f.check(op(ops.GE, code, ZERO), TypeError)  # it would pass for another class, or for none
        f.emit(Raise, code)
    elif isinstance(error.value, type) and issubclass(error.value, Exception):
        if issubclass(error.value, PsionError):
            raise f.refusal("a PsionError is raised by its code", "write PsionError(-2), say")
        _refuse_busy_making(f, error.value)
        _refuse_other_class(f, error.value, made)
        _for_effects(f, [*made.args, *(named.value for named in made.keywords)] if made else [])
        _for_effects(f, cause)
        f.fail(error.value)
    else:
        raise f.refusal("only an Exception class can be raised", "to end, return from main()")


def _for_effects(f: Frame, nodes: Sequence[ast.expr | None]) -> None:
    for node in filter(None, nodes):
        for_effects(f, node)


def _refuse_busy_making(f: Frame, cls: type) -> None:
    """An exception's `__init__` never runs, so it may do no more than fill in the exception."""
    refuse_hooks(cls, "__new__", "__getattribute__")
    for base, name in product(cls.__mro__, ("__init__", "__post_init__")):
        if isinstance(method := vars(base).get(name), FunctionType) and (
            work := _other_work(method)
        ):
            raise f.refusal(
                f"making a {cls.__name__} does more than the device would: {work}",
                "an exception keeps only its class: do that before you raise it",
            )


def _refuse_other_class(f: Frame, cls: type[Exception], made: ast.Call | None) -> None:
    """Its arguments can make Python raise something else."""
    args, keywords = (made.args, made.keywords) if made else ([], [])
    if cls is OSError and len(args) > 1:
        raise f.refusal("OSError chooses its class by its number", "raise that class itself")
    is_counted = all(k.arg for k in keywords) and not any(isinstance(a, ast.Starred) for a in args)
    if is_counted and isinstance(cls.__init__, FunctionType):
        try:
            inspect.signature(cls.__init__).bind(cls, *args, **{str(k.arg): k for k in keywords})
        except TypeError as error:
            raise f.refusal(f"{cls.__name__}(): {error}", "give what its __init__ takes") from None


def _other_work(method: FunctionType) -> str:
    own = rf"{method.__code__.co_varnames[0]}\.\w+|.*\.(__init__|add_note)\(.*"
    for node in (node for stmt in body_of(method) for node in ast.walk(stmt)):
        match node:
            case ast.Raise() | ast.Global():
                return ast.unparse(node)
            case (
                ast.Attribute(ctx=ast.Store())
                | ast.Subscript(ctx=ast.Store())
                | ast.Expr(ast.Call())
            ):
                if not re.fullmatch(own, ast.unparse(node)):
                    return ast.unparse(node)
    return ""


def attempt(f: Frame, node: ast.Try) -> None:
    if not node.finalbody:
        _handled(f, node)
        return
    pending = OpenFinally(Label(), f.temporary(ZERO, "why"))
    f.enclosing.append(pending)
    with f.into() as body:
        _handled(f, node)
    f.enclosing.pop()
    noting = [Assign(f.place, pending.reason, Op(ops.ERROR))]
    guarded = Try(f.place, body, noting)
    f.block.append(Scope(f.place, [guarded], pending.label))
    handling, f.handling = f.handling, []  # a bare raise here might mean the pending error
    f.statements(node.finalbody)
    f.handling = handling
    for number, jump in enumerate(pending.waiting, JUMPING + 1):
        with f.when(op(ops.EQ, pending.reason, Const(number))):
            jump()
    with f.when(op(ops.NE, pending.reason, ZERO)):
        f.emit(Raise, pending.reason)


def _handled(f: Frame, node: ast.Try) -> None:
    if not node.handlers:
        f.statements(node.body)
        return
    failed = f.temporary(ZERO, "failed")
    with f.into() as body:
        f.statements(node.body)
    with f.into() as handler:
        f.emit(Assign, failed, ONE)
        error = Var("error", INT)
        f.node = node.handlers[0]
        with f.into():
            is_machines = [_classes(f, each) for each in node.handlers[:2]] == [(PsionError,)]
        f.emit(Assign, error, NativeCall(_CAUGHT) if is_machines else Op(ops.ERROR))
        f.handling.append(error)
        _handlers(f, error, node.handlers, is_machines)
        f.handling.pop()
    f.block.append(Try(f.place, body, handler))
    if node.orelse:
        with f.when(op(ops.EQ, failed, ZERO)):
            f.statements(node.orelse)


def _handlers(
    f: Frame, error: Var, handlers: Sequence[ast.ExceptHandler], is_sure: bool = False
) -> None:
    if not handlers:
        f.emit(Raise, error)
        return
    f.node = handler = handlers[0]
    classes = _classes(f, handler)
    test: Expr = ONE if is_sure else Catches(classes, error)
    if handler.name in map(stored_name, own_nodes(handler.body)) and handler.name:
        raise f.refusal(f"this handler assigns to its own {handler.name}", "use two names")
    with f.into() as then, f.scope() as names:
        if handler.name:
            names.bound[handler.name] = dynamic(
                ExceptionType(classes[0] if len(classes) == 1 else Exception, classes), error
            )
        f.statements(handler.body)
    with f.into() as otherwise:
        _handlers(f, error, handlers[1:])
    if handler.name and f.names.find(handler.name) and falls_through(then):
        f.names.home(handler.name).erased.add(handler.name)
    f.branch(op(ops.NE, test, ZERO), then, otherwise)


def _classes(f: Frame, handler: ast.ExceptHandler) -> tuple[type, ...]:
    named = f.value(handler.type) if handler.type else Static(BaseException)
    classes = named.value if isinstance(named, Static) else None
    classes = classes if isinstance(classes, tuple) else (classes,)
    for cls in classes:
        if not (isinstance(cls, type) and issubclass(cls, BaseException)):
            raise f.refusal("except needs an exception class", "name one")
        if issubclass(ValueError, cls) and cls is not ValueError:
            raise f.refusal(
                "this would catch faults that end a program on the device",
                "name the errors: PsionError, ValueError or your own",
            )
        if any(issubclass(fatal, cls) for fatal in _FATAL):
            raise f.refusal(
                f"{cls.__name__} cannot be caught on the device", "test for it beforehand, with if"
            )
        if not f.program.facts.checks and any(issubclass(error, cls) for error in _CHECKED):
            raise f.refusal(
                f"{cls.__name__} cannot be caught in an app without checks",
                "take `checks = false` out of app.toml, or test for it beforehand, with if",
            )
    return classes
