"""Definite assignment: where a variable is read that may not have been assigned yet."""

import ast
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from opl_export.exporter.frontend.inference.bindings import names_in, stored_name

Unset: TypeAlias = frozenset[str]
"""The variables that may have no value. Where no code can get, there are none."""
_UNREACHED: Unset = frozenset()


def unsure_reads(function: ast.FunctionDef, variables: Iterable[str]) -> set[ast.Name]:
    parameters = {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)}
    flow = _Flow()
    flow.block(function.body, frozenset(variables) - parameters)
    return flow.found


class _Flow:
    """Nothing unsets a variable, so one pass through a loop is enough."""

    def __init__(self) -> None:
        self.found: set[ast.Name] = set()
        self._at_breaks = _UNREACHED

    def block(self, nodes: Sequence[ast.AST | None], unset: Unset) -> Unset:
        for node in nodes:
            unset = self._after(node, unset) if node and unset else unset
        return unset

    def _after(self, node: ast.AST, unset: Unset) -> Unset:
        match node:
            case ast.Name(name, ast.Load()) if name in unset:
                self.found.add(node)
                return unset
            case ast.Assign(targets, value):
                return self.block([value, *targets], unset)
            case ast.AnnAssign(target, _, value) | ast.NamedExpr(target, value):
                return self.block([value, target], unset) if value else unset
            case ast.AugAssign(ast.Name(name) as target, _, value) if name in unset:
                self.found.add(target)
                return self.block([value, target], unset)
            case ast.If(test, body, orelse):
                return self._choice([body, orelse], self._after(test, unset))
            case ast.IfExp(test, then, otherwise):
                return self._choice([[then], [otherwise]], self._after(test, unset))
            case ast.BoolOp(_, [first, *rest]):
                return self._choice([rest, []], self._after(first, unset))
            case ast.Assert(test, message):
                return self._choice([[message], []], self._after(test, unset))
            case ast.Compare(left, _, [first, *rest]):
                return self._choice([rest, []], self.block([left, first], unset))
            case ast.While(test, body, orelse):
                is_endless = isinstance(test, ast.Constant) and bool(test.value)
                return self._loop(body, None if is_endless else orelse, self._after(test, unset))
            case ast.For(target, items, body, orelse):
                return self._loop([target, *body], orelse, self._after(items, unset))
            case ast.Try(body, handlers, orelse, finalbody):
                after = self.block([*body, *orelse], unset)
                for handler in handlers:
                    after |= self.block(handler.body, unset - {handler.name})
                return after & self.block(finalbody, unset)
            case ast.Match(subject, cases):
                ways = [[case.pattern, case.guard, *case.body] for case in cases]
                is_total = ast.unparse(cases[-1].pattern) == "_" and not cases[-1].guard
                return self._choice(ways + [[]] * (not is_total), self._after(subject, unset))
            case ast.ListComp(item, clauses) | ast.GeneratorExp(item, clauses):
                unset = self._after(clauses[0].iter, unset)
                inner = [part for clause in clauses for part in (clause.iter, *clause.ifs)]
                self.block([*inner[1:], item], unset - names_in(c.target for c in clauses))
                return unset
            case ast.Lambda(args, result):
                self.block([result], unset - {parameter.arg for parameter in args.args})
                return unset
            case ast.Break():
                self._at_breaks |= unset
        unset = self.block(list(ast.iter_child_nodes(node)), unset) - {stored_name(node)}
        is_jump = isinstance(node, ast.Break | ast.Continue | ast.Return | ast.Raise)
        return _UNREACHED if is_jump else unset

    def _choice(self, ways: Iterable[Sequence[ast.AST | None]], unset: Unset) -> Unset:
        return _UNREACHED.union(*(self.block(way, unset) for way in ways))

    def _loop(
        self, body: Sequence[ast.AST], orelse: Sequence[ast.AST] | None, unset: Unset
    ) -> Unset:
        outer, self._at_breaks = self._at_breaks, _UNREACHED
        self.block(body, unset)
        left, self._at_breaks = self._at_breaks, outer
        return left if orelse is None else left | self.block(orelse, unset)
