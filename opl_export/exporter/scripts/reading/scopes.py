"""Which scope each name belongs to, and which names inner functions capture."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

Definition = ast.FunctionDef | ast.Lambda | ast.GeneratorExp
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
_TAKE_ALL_ITEMS = {"list", "tuple", "set", "frozenset", "dict", "sorted"}
REDUCERS = {"any", "all", "sum"}


@dataclass(eq=False)
class Scope:
    node: ast.AST
    parent: Scope | None
    is_inline: bool = False
    """A comprehension, whose variables live in the function around it."""
    stores: Counter[str] = field(default_factory=Counter)
    uses: dict[str, None] = field(default_factory=dict)
    globals: set[str] = field(default_factory=set)
    nonlocals: set[str] = field(default_factory=set)
    captured: set[str] = field(default_factory=set)
    free: dict[str, Scope] = field(default_factory=dict)
    """The variables of outer functions that this one, or one inside it, names."""
    yields: bool = False

    @property
    def frame(self) -> Scope:
        return self.parent.frame if self.is_inline and self.parent else self

    @property
    def is_class(self) -> bool:
        return isinstance(self.node, ast.ClassDef)

    def home(self, name: str) -> Scope:
        """The scope that holds the name. The module's is the last resort."""
        scope, is_global = self, False
        while scope.parent:
            is_global |= name in scope.globals
            is_seen = not is_global and (scope is self or not scope.is_class)
            if is_seen and name in scope.stores and name not in scope.nonlocals:
                break
            scope = scope.parent
        return scope


class Scopes(ast.NodeVisitor):
    """All the scopes of one module, by their nodes."""

    def __init__(self, tree: ast.Module) -> None:
        self.top = self._scope = Scope(tree, None)
        self.of: dict[ast.AST, Scope] = {tree: self.top}
        self.imports: list[ast.Import | ast.ImportFrom] = []
        self.stored_attributes: set[str] = set()
        self.read_names: set[str] = set()
        """Of variables and attributes alike."""
        self.read_early: set[str] = set()
        """What the top level reads above any assignment to it, as in `_print = print`."""
        self.in_loops: set[ast.AST] = set()
        """The definitions that a loop of the top level runs again and again."""
        self.has_walrus = False
        self._consumed: list[tuple[str, ast.GeneratorExp]] = []
        self.generic_visit(tree)
        self.bound = {name for scope in self.of.values() for name in scope.stores}
        """Every name that anything here binds; any other is a built-in."""
        for consumer, generator in self._consumed:
            self.of[generator].is_inline = consumer not in self.bound
        for scope in self.of.values():
            _note_captures(scope)

    def _within(self, node: ast.AST, parts: Iterable[ast.AST], names: Iterable[str] = ()) -> None:
        outer = self._scope
        is_inline = isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp)
        self._scope = self.of[node] = Scope(node, outer, is_inline, Counter(names))
        self._visit_all(parts)
        self._scope = outer

    def _visit_all(self, nodes: Iterable[ast.AST | None]) -> None:
        for node in filter(None, nodes):
            self.visit(node)

    def _bind(self, name: str | None, scope: Scope | None = None) -> None:
        if name:
            (scope or self._scope).stores[name] += 1
            self._scope.uses[name] = None

    def visit_Constant(self, node: ast.Constant) -> None:
        pass

    def visit_Name(self, node: ast.Name) -> None:
        if isinstance(node.ctx, ast.Load):
            self._scope.uses[node.id] = None
            self.read_names.add(node.id)
            if self._scope.frame is self.top and not self.top.stores[node.id]:
                self.read_early.add(node.id)
        else:
            self._bind(node.id)

    def visit_Attribute(self, node: ast.Attribute) -> None:
        (self.read_names if isinstance(node.ctx, ast.Load) else self.stored_attributes).add(
            node.attr
        )
        self.visit(node.value)

    def visit_For(self, node: ast.For | ast.While) -> None:
        if self._scope is self.top:
            kinds = (ast.FunctionDef, ast.Lambda, ast.ClassDef)
            self.in_loops.update(each for each in ast.walk(node) if isinstance(each, kinds))
        self.generic_visit(node)

    visit_While = visit_For

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        self._visit_all([node.value, node.target])

    def visit_NamedExpr(self, node: ast.NamedExpr) -> None:
        scope, self.has_walrus = self._scope, True
        while isinstance(scope.node, Comprehension) and scope.parent:
            scope = scope.parent
        self._bind(node.target.id, scope)
        self.visit(node.value)

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        self._bind(node.name)
        self._visit_all([*node.decorator_list, *node.args.defaults, *node.args.kw_defaults])
        self._within(node, node.body, parameter_names(node.args))

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_Lambda(self, node: ast.Lambda) -> None:
        self._visit_all([*node.args.defaults, *node.args.kw_defaults])
        self._within(node, [node.body], parameter_names(node.args))

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        self._bind(node.name)
        self._visit_all([*node.decorator_list, *node.bases])
        self._within(node, node.body)

    def visit_ListComp(self, node: Comprehension) -> None:
        first, *others = node.generators
        self.visit(first.iter)
        results = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        self._within(node, [first.target, *first.ifs, *others, *results])

    visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_ListComp

    def visit_Call(self, node: ast.Call) -> None:
        match node:
            case ast.Call(ast.Name(name), [ast.GeneratorExp() as items]) if (
                name in _TAKE_ALL_ITEMS or (name in REDUCERS and not node.keywords)
            ):
                self._consumed.append((name, items))
            case ast.Call(
                ast.Attribute(ast.Constant(str()), "join"), [ast.GeneratorExp() as items]
            ):
                self._consumed.append(("", items))
        self.generic_visit(node)

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> None:
        self.imports.append(node)
        for alias in node.names:
            self._bind(imported_name(alias))
            if alias.asname and isinstance(node, ast.ImportFrom):
                self.read_names.add(alias.name)

    visit_ImportFrom = visit_Import

    def visit_Global(self, node: ast.Global) -> None:
        self._scope.globals.update(node.names)

    def visit_Nonlocal(self, node: ast.Nonlocal) -> None:
        self._scope.nonlocals.update(node.names)

    def visit_Yield(self, node: ast.Yield | ast.YieldFrom) -> None:
        self._scope.yields = True
        self.generic_visit(node)

    visit_YieldFrom = visit_Yield

    def visit_ExceptHandler(self, node: ast.ExceptHandler | ast.MatchAs | ast.MatchStar) -> None:
        self._bind(node.name)
        self.generic_visit(node)

    visit_MatchAs = visit_MatchStar = visit_ExceptHandler


def _note_captures(scope: Scope) -> None:
    for name in scope.uses:
        home = scope.home(name)
        if home is not scope and name in scope.stores:
            home.stores[name] += scope.stores[name]
        if home.frame is scope.frame:
            continue
        home.captured.add(name)
        inner = scope.frame
        while home.parent and inner.parent and inner is not home.frame:
            inner.free[name] = home
            inner = inner.parent.frame


def parameter_names(args: ast.arguments) -> list[str]:
    every = [*args.posonlyargs, *args.args, args.vararg, *args.kwonlyargs, args.kwarg]
    return [parameter.arg for parameter in every if parameter]


def imported_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]
