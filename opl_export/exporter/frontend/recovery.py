"""Goes on after a refusal, so that one run shows them all.

A statement that is refused is left out. The types that it might have settled become unknown, and
a later statement that needs one is left out in silence: a refusal of that might not be true.
"""

import ast
import builtins
from collections.abc import Callable, Iterator, Sequence

from opl_export.exporter.frontend.frame import Frame, Local, OpenLoop
from opl_export.exporter.frontend.inference.bindings import own_nodes, stored_name
from opl_export.exporter.ir.nodes import Label, Loop, Var
from opl_export.exporter.ir.types import ListType, TypeVariable, ValueType, types_within
from opl_export.language.keywords import INT
from opl_export.problems import gathering

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def recovering(f: Frame, node: ast.stmt, lower: Callable[[Frame, ast.stmt], None]) -> None:
    """A refusal in our own libraries belongs to the statement that called them."""
    program = f.program
    if program.attempts or f.names.function.__module__.startswith("opl_export."):
        lower(f, node)
        return
    block, names, gaps = f.block, f.names, program.gaps
    length, depth, handlers = len(block), len(f.enclosing), len(f.handling)
    with gathering(program.refusals), f.placing_refusals():
        lower(f, node)
        if program.gaps > gaps:
            _doubt_types(f, _parts(node)[0])
        return
    f.block, f.names, f.node = block, names, node
    del block[length:], f.enclosing[depth:], f.handling[handlers:]
    _leave_out(f, node)


def _leave_out(f: Frame, node: ast.stmt) -> None:
    f.program.gaps += 1
    f.routine.has_gaps = True
    head, blocks = _parts(node)
    for name in (name for part in head for name in _bound_by(part)):
        f.names.home(name).bound.setdefault(name, Local(name, TypeVariable(), f.routine.proc))
    _doubt_types(f, head)
    if not _calls_builtin(node):
        _excuse_lists(f, head)
    if any(isinstance(part, ast.Return | ast.Yield | ast.YieldFrom) for part in own_nodes([node])):
        _doubt(f, f.routine.result)
    _lower_blocks(f, blocks, is_loop=isinstance(node, ast.For | ast.AsyncFor | ast.While))


def _parts(node: ast.AST) -> tuple[list[ast.AST], list[list[ast.stmt]]]:
    """All the nodes of a statement that lie outside its blocks, and those blocks."""
    head: list[ast.AST] = [node]
    blocks: list[list[ast.stmt]] = []
    for _, value in () if isinstance(node, _DEFINITIONS) else ast.iter_fields(node):
        children = value if isinstance(value, list) else [value]
        if children and isinstance(children[0], ast.stmt):
            blocks.append(children)
            continue
        for child in children:
            if isinstance(child, ast.ExceptHandler | ast.match_case):
                more, inner = _parts(child)
                head, blocks = head + more, blocks + inner
            elif isinstance(child, ast.AST):
                head += own_nodes([child])
    return head, blocks


def _bound_by(node: ast.AST) -> Sequence[str]:
    if isinstance(node, ast.Global | ast.Nonlocal):
        return node.names
    if isinstance(node, ast.alias):
        return [node.asname or node.name.partition(".")[0]]
    name = stored_name(node) or getattr(node, "name", None) or getattr(node, "rest", None)
    return [name] if name else []


def _types_named(f: Frame, head: Sequence[ast.AST]) -> Iterator[ValueType]:
    for node in head:
        for name in [node.id] if isinstance(node, ast.Name) else _bound_by(node):
            if isinstance(local := f.names.find(name), Local):
                yield local.type


def _doubt_types(f: Frame, head: Sequence[ast.AST]) -> None:
    for typ in _types_named(f, head):
        _doubt(f, typ)


def _doubt(f: Frame, typ: ValueType) -> None:
    parts = types_within(typ)
    f.program.unknown.update(p for p in parts if isinstance(p, TypeVariable) and not p.type)


def _excuse_lists(f: Frame, head: Sequence[ast.AST]) -> None:
    """The statement might have handed them to something that has a Capacity."""
    for typ in _types_named(f, head):
        if isinstance(pool := typ.settled(), ListType):
            pool.root().declared = pool.root().declared or 1


def _calls_builtin(node: ast.stmt) -> bool:
    match node:
        case ast.Expr(ast.Call(ast.Name(name))):
            return hasattr(builtins, name)
    return False


def _lower_blocks(f: Frame, blocks: Sequence[Sequence[ast.stmt]], is_loop: bool) -> None:
    """Each as if it may or may not run, with somewhere for `break` and a bare `raise` to go."""
    anything, label = Var("", INT), Label()
    f.handling.append(anything)
    if is_loop:
        f.enclosing.append(OpenLoop(label, [], label))
        with f.into() as body:
            f.statements(blocks[0])
        f.enclosing.pop()
        f.block.append(Loop(f.place, anything, body, label))
    for block in blocks[is_loop:]:
        with f.when(anything):
            f.statements(block)
    f.handling.pop()
