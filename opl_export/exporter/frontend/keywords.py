"""The `opl` module: calls of its keywords, its variables, and functions marked `@inline`."""

import ast
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any

from opl_export import portable
from opl_export.exporter.frontend.constants import as_dynamic
from opl_export.exporter.frontend.frame import (
    NONE,
    Dynamic,
    Frame,
    Names,
    OpenLoop,
    Static,
    Value,
    describe,
    dynamic,
)
from opl_export.exporter.frontend.storage import fit, revealed
from opl_export.exporter.frontend.walks import tuple_of
from opl_export.exporter.ir.keywords import KeywordCall, Reference
from opl_export.exporter.ir.nodes import Assign, Const, Do, Expr, Item, Native, NativeCall, Var
from opl_export.exporter.ir.types import ScalarType
from opl_export.language import keywords as table
from opl_export.language.keywords import FLOAT, INT, LONG, STRING
from opl_export.portable import host
from opl_export.portable.declarations import declared_by, gives_nothing, is_declaration
from opl_export.portable.fields import Field, declaration, logical_number
from opl_export.portable.keywords import BY_ADDRESS, VALUES, Keyword, takes, wanted
from opl_export.portable.variables import Array, Scalar, Variable

TYPES = {
    INT: ScalarType(int, declared=True),
    LONG: ScalarType(int, long=True, declared=True),
    FLOAT: ScalarType(float),
    STRING: ScalarType(str),
}
_REPEATED = (ast.For, ast.While, ast.ListComp, ast.GeneratorExp, ast.Lambda)


@dataclass(frozen=True, eq=False)
class Element:
    """What `array.at(index)` gives."""

    array: Variable
    index: Expr


def intrinsic(
    f: Frame, function: Any, args: Sequence[Value], named: Mapping[str, Value]
) -> Value | None:
    """The call of something that `opl` holds; None for any other function."""
    rule: Callable[..., Value] | None = None
    if isinstance(function, Keyword):
        rule = _keyword
    elif isinstance(function, type) and issubclass(function, Variable):
        return _new_local(f, function, args, named)
    elif isinstance(function, type) and issubclass(function, Field):
        return Static(_with_constants(f, function, args, named))
    elif is_declaration(function):
        return _own_procedure(f, function, args, named)
    elif isinstance(function, FunctionType):
        rule = _METHODS.get(function)
    if rule is None:
        return None
    if named:
        raise f.refusal("this takes its arguments by position", "leave out their names")
    return rule(f, function, *args)


def _keyword(f: Frame, keyword: Keyword, *args: Value) -> Value:
    if cause := keyword.count_refusal(len(args)):
        raise f.refusal(cause, "the OPL manual lists them")
    is_data = keyword.letters[-1:] in ("D", "U")
    call = (_data_command if is_data else _keyword_call)(f, keyword, args)
    if keyword.result is None:
        f.emit(Do, call)
        if not keyword.is_trapped:
            return NONE
        call = KeywordCall(table.FUNCTIONS["ERR"])
    return _result(f, call)


def _own_procedure(
    f: Frame, function: Any, args: Sequence[Value], named: Mapping[str, Value]
) -> Value:
    try:
        procedure = declared_by(function, f.program.facts.opl)
    except TypeError as error:
        raise f.refusal(str(error), "see docs/opl-module.md") from None
    if named or len(args) != len(procedure.parameters):
        count = len(procedure.parameters)
        raise f.refusal(f"{procedure.name}: takes {count} arguments", "give each by position")
    values = (
        fit(f, a, TYPES[kind]).expr for a, kind in zip(args, procedure.parameters, strict=True)
    )
    template = f.program.facts.opl.call(procedure)
    call = NativeCall(Native(template, procedure.parameters, procedure.result), *values)
    if gives_nothing(function):
        f.emit(Do, call)
        return NONE
    return _result(f, call)


def _result(f: Frame, call: Expr) -> Value:
    result = f.temporary(call)
    f.steady.add(result)
    return scalar(result)


def scalar(expr: Expr) -> Dynamic:
    return dynamic(ScalarType(TYPES[expr.kind].cls, expr.kind == LONG), expr)


def _data_command(f: Frame, keyword: Keyword, args: Sequence[Value]) -> Expr:
    """Logical names and fields are part of the statement's text."""
    head = "TRAP " * keyword.is_trapped + keyword.words
    if keyword.letters == "U":
        _with_constants(f, logical_number, args)
        return NativeCall(Native(f"{head} {_constants(f, args)[0]}", ()))
    fields = _constants(f, args[1:])
    _with_constants(f, declaration, [Static(tuple(fields))])
    names = ",".join([fields[0].logical, *(field.name for field in fields)])
    return NativeCall(
        Native(f"{head} {{}},{names}", (STRING,)), fit(f, args[0], TYPES[STRING]).expr
    )


def _field(f: Frame, _: object, owner: Value, value: Value | None = None) -> Value:
    (field,) = _constants(f, [owner])
    text = f"{field.logical}.{field.name}"
    if value is None:
        return _result(f, NativeCall(Native(text, (), field.kind)))
    f.emit(
        Do, NativeCall(Native(f"{text}={{}}", (field.kind,)), fit(f, value, TYPES[field.kind]).expr)
    )
    return NONE


def _constants(f: Frame, values: Iterable[Value]) -> list[Any]:
    found = list(values)
    constants = [value.value for value in found if isinstance(value, Static)]
    if len(constants) < len(found):
        raise f.refusal("OPL fixes its sizes and fields in advance", "give constants")
    return constants


def _with_constants(
    f: Frame, function: Callable[..., Any], args: Sequence[Value], named: Mapping[str, Value] = {}
) -> Any:
    try:
        keywords = dict(zip(named, _constants(f, named.values()), strict=True))
        return function(*_constants(f, args), **keywords)
    except (TypeError, ValueError, AttributeError) as error:
        raise f.refusal(str(error), "see docs/opl-module.md") from None


def _keyword_call(f: Frame, keyword: Keyword, args: Sequence[Value]) -> Expr:
    pairs = zip(keyword.letters, args, strict=False)
    operands = [_operand(f, keyword, letter, value) for letter, value in pairs]
    word, _, switch = keyword.words.partition(" ")
    entry = table.COMMANDS.get(word.upper()) or table.FUNCTIONS.get(word.upper())
    if entry is None or keyword.letters == "Fi":  # its grammar is not the table's
        letters = {"p": "".join("ilfs"[each.kind] for each in operands), "v": "V"}
        signature = letters.get(keyword.letters, keyword.letters)
        entry = table.Keyword(word, signature, {len(operands): b""}, keyword.result)
    return KeywordCall(entry, *operands, switch=switch, trap=keyword.is_trapped, unproven=True)


def _operand(f: Frame, keyword: Keyword, letter: str, value: Value) -> Expr:
    thing = value.value if isinstance(value, Static) else None
    if letter in "pN":
        cls = getattr(as_dynamic(f, value).type, "cls", int)
        letter = "s" if cls is str else "i" if letter == "N" else "f" if cls is float else "a"
    if letter in BY_ADDRESS and not isinstance(thing, Variable | Element):
        letter = "i"
    if letter in VALUES:
        return fit(f, value, ScalarType(int) if letter == "a" else TYPES[VALUES[letter]]).expr
    variable, index = (thing.array, thing.index) if isinstance(thing, Element) else (thing, None)
    if not isinstance(variable, Variable) or not takes(letter, variable, index is not None):
        raise f.refusal(
            f"opl.{keyword.name}() wants an opl.{' or '.join(wanted(letter))}, "
            f"not {describe(value)}",
            "make one, and pass it or `array.at(index)`",
        )
    return Reference(variable_of(f, variable), index)


def _new_local(f: Frame, cls: type, args: Sequence[Value], named: Mapping[str, Value]) -> Value:
    if _may_repeat(f):
        raise f.refusal(
            f"an opl.{cls.__name__} cannot be made in a loop or lambda",
            "make it at the top of the function",
        )
    variable = _with_constants(f, cls, args, named)
    f.program.variables[variable] = _declared(variable, ""), f.routine.proc
    return Static(variable)


def _may_repeat(f: Frame) -> bool:
    """OPL clears a local once for each call, and no more often."""
    if any(isinstance(outer, OpenLoop) for outer in f.enclosing):
        return True
    nodes = ast.walk(f.names.source.definition(f.names.function))
    return any(f.node in ast.walk(node) for node in nodes if isinstance(node, _REPEATED))


def _declared(variable: Variable, name: str, family: str = "") -> Var:
    """A global number is as any other to the optimiser, until a keyword takes its address."""
    is_plain = bool(family) and not (variable.size or variable.capacity)
    return Var(
        name,
        variable.kind,
        local=not family,
        may_widen=False,
        capacity=variable.capacity,
        size=variable.size,
        initial={0: 0} if is_plain else {},
        family=family,
        is_aliased=not is_plain,
    )


def variable_of(f: Frame, variable: Variable) -> Var:
    if variable not in f.program.variables:
        f.program.variables[variable] = _declared(variable, *_global_name(f, variable)), None
    var, owner = f.program.variables[variable]
    if owner not in (None, f.routine.proc):
        raise f.refusal("this OPL variable is local to another function", "make it in the module")
    for name, value in () if var.name else f.names.bound.items():
        if isinstance(value, Static) and value.value is variable:
            var.name = name
    return var


def _global_name(f: Frame, variable: Variable) -> tuple[str, str]:
    """With that of a module which holds it."""
    own = f.names.function.__globals__
    modules = (
        each for each in (*own.values(), *vars(portable).values()) if type(each) is ModuleType
    )
    for names in (own, *map(vars, modules)):
        for name, value in names.items():
            if value is variable:
                return name, names["__name__"].rpartition(".")[2]
    return "global", "opl"


def _cell(f: Frame, owner: Value, index: Value | None = None) -> Expr:
    assert isinstance(owner, Static)
    var = variable_of(f, owner.value)
    return var if index is None else Item(var, _subscript(f, owner.value, index))


def _subscript(f: Frame, array: Variable, index: Value) -> Expr:
    expr = fit(f, index, TYPES[INT]).expr
    if isinstance(expr, Const) and not 0 < expr.value <= array.size:
        cause = f"this array has the elements 1 to {array.size}, and no {expr.value}"
        raise f.refusal(cause, "OPL counts from 1")
    return expr


def _read(f: Frame, _: object, *where: Value) -> Value:
    return scalar(_cell(f, *where))


def _write(f: Frame, _: object, *args: Value) -> Value:
    cell = _cell(f, *args[:-1])
    f.emit(Assign, cell, fit(f, args[-1], TYPES[cell.kind]).expr)
    return NONE


def _element(f: Frame, _: object, *args: Value) -> Value:
    if len(args) != 2 or not isinstance(array := args[0], Static):
        raise f.refusal("at() takes one index", "write `array.at(1)`, say")
    return Static(Element(array.value, _subscript(f, array.value, f.hold(args[1]))))


_METHODS: dict[object, Callable[..., Value]] = {
    vars(Scalar)["value"].fget: _read,
    vars(Scalar)["value"].fset: _write,
    vars(Field)["value"].fget: _field,
    vars(Field)["value"].fset: _field,
    Array.__getitem__: _read,
    Array.__setitem__: _write,
    Array.at: _element,
    host.facts: lambda f, _: Static(f.program.facts),
}


def written_out(f: Frame, function: FunctionType, given: Mapping[str, Any]) -> Value:
    """The call of an `@inline` function. Its errors are those of the line that calls it."""
    declared, source = f.types.hints(function), f.program.source(function)
    node = source.definition(function)
    assert isinstance(node, ast.FunctionDef)
    values = {name: _argument(f, value, declared.get(name, Any)) for name, value in given.items()}
    *body, last = node.body
    result: Value = NONE
    outer, f.fixed_place = f.fixed_place, f.place
    with f.scope(Names(function, source)) as names:
        names.bound.update(values)
        if isinstance(last, ast.Return) and last.value:
            f.statements(body)
            result = f.value(last.value)
        else:
            f.statements(node.body)
    f.fixed_place = outer
    return result


def _argument(f: Frame, value: Value | tuple[Value, ...], hint: Any) -> Value:
    if isinstance(value, tuple):
        return tuple_of(f, [f.hold(each) for each in value])
    if isinstance(value, Static) and isinstance(value.value, Variable):
        return value
    return revealed(f.held(fit(f, value, f.types.annotated(hint))))
