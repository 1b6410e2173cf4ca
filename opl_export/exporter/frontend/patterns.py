"""The `match` statement."""

import ast
from collections.abc import Sequence
from functools import partial

from opl_export.exporter.frontend.comparisons import equals, identical
from opl_export.exporter.frontend.frame import Frame, Static, Value, class_of
from opl_export.exporter.frontend.model import method_of
from opl_export.exporter.frontend.operators import all_of, any_of, both, members
from opl_export.exporter.ir.nodes import ONE, ZERO, Expr


def match(f: Frame, node: ast.Match) -> None:
    _cases(f, f.hold(f.value(node.subject)), node.cases)


def _cases(f: Frame, subject: Value, cases: Sequence[ast.match_case]) -> None:
    if not cases:
        return
    case = cases[0]
    f.node = case.pattern
    test = _matches(f, subject, case.pattern)
    if case.guard:
        test = both(f, test, partial(f.condition, case.guard))
    with f.into() as then:
        f.statements(case.body if test != ZERO else [])
    with f.into() as otherwise:
        _cases(f, subject, cases[1:] if test != ONE else [])
    f.node = case.pattern
    f.branch(test, then, otherwise)


def _matches(f: Frame, subject: Value, pattern: ast.pattern) -> Expr:
    if isinstance(pattern, ast.MatchValue):
        return equals(f, subject, f.value(pattern.value))
    if isinstance(pattern, ast.MatchSingleton):
        return equals(f, subject, Static(pattern.value), identical)
    if isinstance(pattern, ast.MatchOr):
        return any_of(f, (partial(_matches, f, subject, each) for each in pattern.patterns))
    if isinstance(pattern, ast.MatchAs):
        test = _matches(f, subject, pattern.pattern) if pattern.pattern else ONE
        return both(f, test, partial(_capture, f, subject, pattern))
    items = members(subject) if issubclass(class_of(subject), tuple) else None
    if any(method_of(f, subject, name) for name in ("__len__", "__iter__")):
        items = None
    if isinstance(pattern, ast.MatchSequence) and items and len(items) == len(pattern.patterns):
        pairs = zip(items, pattern.patterns, strict=True)
        return all_of(f, (partial(_matches, f, *pair) for pair in pairs))
    raise f.refusal(
        "this pattern cannot be exported", "match values, or tuples of them; or use if and elif"
    )


def _capture(f: Frame, subject: Value, pattern: ast.MatchAs) -> Expr:
    if pattern.name:
        f.assign(ast.copy_location(ast.Name(pattern.name), pattern), subject)
    return ONE
