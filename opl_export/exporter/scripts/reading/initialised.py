"""Finds the fields that `__init__` sets before anything can read them. The others are checked."""

import ast
import contextlib
from collections.abc import Sequence

from opl_export.exporter.scripts.entities import Class, Function, Global, Method, Property


class _Escapes(Exception):
    """From here on other code may see the object."""


def initialised_fields(cls: Class) -> list[str]:
    survey = _Survey(cls)
    done = set(cls.aliases.values())
    with contextlib.suppress(_Escapes):
        survey.method(cls.lookup("__init__"), done)
    in_order = dict.fromkeys([*cls.aliases.values(), *survey.assigned])
    return [name for name in in_order if name in done - survey.read_early]


def set_first(cls: Class) -> frozenset[str]:
    """The fields that `__init__` sets before the collector can run, and so need no zeros."""
    member, names = cls.lookup("__init__"), set()
    node = member.function.node if isinstance(member, Method) else None
    if not isinstance(node, ast.FunctionDef) or not (cls.is_library or cls.own("__init__")):
        return frozenset()
    for statement in node.body:
        match statement:
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                is_empty = cls.is_library and ast.unparse(value) in ("Array(0)", "shorts(0)")
                fields = _assigned(target, node.args.args[0].arg if node.args.args else "self")
                is_plain = len(fields) == 1 and not isinstance(cls.lookup(fields[0]), Property)
                if is_plain and (is_empty or isinstance(value, ast.Name | ast.Constant)):
                    names.add(cls.aliases.get(fields[0], fields[0]))
                    continue
        break
    return frozenset(names)


class _Survey:
    def __init__(self, cls: Class) -> None:
        self._cls = cls
        self.read_early: set[str] = set()
        self.assigned: list[str] = []

    def method(self, member: object, done: set[str]) -> None:
        if not isinstance(member, Method) or not isinstance(member.function.node, ast.FunctionDef):
            raise _Escapes
        self._block(member.function.node.body, member.function, done)

    def _block(self, body: Sequence[ast.stmt], function: Function, done: set[str]) -> None:
        this = next(iter(function.signature.parameters), "")
        for node in body:
            match node:
                case ast.Expr(ast.Call(ast.Attribute(ast.Call(ast.Name("super")), name)) as call):
                    self._check([*call.args, *call.keywords], this, done)
                    self.method(self._cls.lookup(name, after=function.where.owner), done)
                case ast.Expr(ast.Call(ast.Attribute(ast.Name(owner), "__post_init__"), [])) if (
                    owner == this
                ):
                    self.method(self._cls.lookup("__post_init__"), done)
                case ast.If(test, then, otherwise):
                    self._check([test], this, done)
                    first, second = set(done), set(done)
                    self._block(then, function, first)
                    self._block(otherwise, function, second)
                    done |= first & second
                case _:
                    self._check([node], this, done)
                    done.update(names := _assigned(node, this))
                    self.assigned += names

    def _check(self, nodes: Sequence[ast.AST], this: str, done: set[str]) -> None:
        for node in nodes:
            match node:
                case ast.Return() | ast.Name("super"):
                    raise _Escapes
                case ast.Name(name) if name == this:
                    raise _Escapes
                case ast.AugAssign(ast.Attribute(ast.Name(owner), name), _, value) if owner == this:
                    self._read(name, done)
                    self._check([value], this, done)
                case ast.Attribute(ast.Name(owner), name, context) if owner == this:
                    if isinstance(context, ast.Load):
                        self._read(name, done)
                    elif not isinstance(self._cls.lookup(name), Global | None):
                        raise _Escapes  # a property's setter
                case _:
                    self._check(list(ast.iter_child_nodes(node)), this, done)

    def _read(self, name: str, done: set[str]) -> None:
        if name not in done:
            self.read_early.add(name)
            if not isinstance(self._cls.lookup(name), Global):
                raise _Escapes


def _assigned(node: ast.AST, this: str) -> list[str]:
    match node:
        case ast.Assign(parts) | ast.Tuple(parts):
            return [name for part in parts for name in _assigned(part, this)]
        case ast.AnnAssign(target, _, ast.expr()):
            return _assigned(target, this)
        case ast.Attribute(ast.Name(owner), name) if owner == this:
            return [name]
    return []
