"""The patterns of `match`, as tests that assign what they capture."""

import ast
from abc import ABC
from collections.abc import Callable, Sequence
from functools import partial, reduce

from opl_export.exporter.scripts import core
from opl_export.exporter.scripts.core import Operand, Test, Variable
from opl_export.exporter.scripts.desugar.builder import NONE, TRUE
from opl_export.exporter.scripts.desugar.expressions import Expressions
from opl_export.exporter.scripts.entities import Class, Constant, Unsupported

_MATCH_THEMSELVES = {"int", "float", "str", "bool", "list", "tuple", "dict", "set"}
_SEQUENCES = (
    ("runtime.lists", "List"),
    ("runtime.tuples", "Tuple"),
    ("runtime.ranges", "Range"),
    ("modules.collections", "deque"),
)


class Patterns(Expressions, ABC):
    _captured: dict[str, Variable]

    def case(self, subject: Variable, pattern: ast.pattern) -> Test:
        """Only a pattern that matches as a whole assigns its names."""
        self._captured = {}
        test = self.matches(subject, pattern)
        with self.into() as block:
            for name, variable in self._captured.items():
                self.store(name, variable)
        return core.Lazy(True, test, core.Truth(block, TRUE)) if block else test

    def matches(self, subject: Variable, pattern: ast.pattern) -> Test:
        match pattern:
            case ast.MatchValue(node):
                return self.truth(lambda: self.binary("eq", subject, self.value(node)))
            case ast.MatchSingleton(value):
                return self.truth(partial(self.binary, "is", subject, Constant(value)))
            case ast.MatchOr(patterns):
                tests = [self.matches(subject, each) for each in patterns]
                return reduce(partial(core.Lazy, False), tests)
            case ast.MatchAs(inner, name):
                capture = self._capture(name, lambda: subject)
                return core.Lazy(True, self.matches(subject, inner), capture) if inner else capture
            case ast.MatchSequence(patterns):
                return _all(self._sequence(subject, patterns))
            case ast.MatchClass():
                return _all(self._instance(subject, pattern))
        raise Unsupported("a dict pattern cannot be exported", "test its keys with `in`", pattern)

    def _capture(self, name: str | None, make: Callable[[], Operand]) -> Test:
        with self.into() as block:
            if name:
                variable = self._captured.setdefault(name, Variable(is_temporary=False))
                self.emit(core.Copy(make()), variable)
        return core.Truth(block, TRUE)

    def _part(self, make: Callable[[], Operand], pattern: ast.pattern) -> Test:
        with self.into() as block:
            part = self.assigned(make())
        return core.Lazy(True, core.Truth(block, TRUE), self.matches(part, pattern))

    def _sequence(self, subject: Variable, patterns: Sequence[ast.pattern]) -> list[Test]:
        stars = [at for at, each in enumerate(patterns) if isinstance(each, ast.MatchStar)]
        count = Constant(len(patterns) - len(stars))
        kinds = [Constant(self.script.library(*path)) for path in _SEQUENCES]
        sign = "ge" if stars else "eq"
        tests = [
            self.truth(partial(self.primitive, "isinstance", subject, *kinds)),
            self.truth(lambda: self.binary(sign, self.method(subject, "__len__"), count)),
        ]
        for at, pattern in enumerate(patterns):
            if isinstance(pattern, ast.MatchStar):
                bounds = [Constant(at), Constant(at + 1 - len(patterns) or None), NONE]
                tests.append(self._capture(pattern.name, partial(self._rest, subject, bounds)))
            else:
                index = Constant(at - len(patterns) if stars and at > stars[0] else at)
                tests.append(self._part(partial(self.subscript, "get", [subject, index]), pattern))
        return tests

    def _rest(self, subject: Variable, bounds: Sequence[Operand]) -> Operand:
        return self.subscript("get", [self.runtime("lists.List", subject), *bounds])

    def _instance(self, subject: Variable, pattern: ast.MatchClass) -> list[Test]:
        named = self.script.static(pattern.cls, self.where)
        if not named or not isinstance(cls := named.value, Class):
            raise Unsupported("this pattern needs a class", "name one", pattern)
        tests = [self.truth(partial(self.primitive, "isinstance", subject, named))]
        if cls.is_library and cls.name in _MATCH_THEMSELVES and len(pattern.patterns) == 1:
            return [*tests, self.matches(subject, pattern.patterns[0])]
        fields = list(cls.positional_fields)
        if len(pattern.patterns) > len(fields):
            raise Unsupported(f"{cls.name} has no fields by position", "name them", pattern)
        names = [*fields[: len(pattern.patterns)], *pattern.kwd_attrs]
        for name, inner in zip(names, [*pattern.patterns, *pattern.kwd_patterns], strict=True):
            tests.append(self.truth(partial(self.primitive, "hasattr", subject, Constant(name))))
            tests.append(self._part(partial(self.result, core.GetAttribute(subject, name)), inner))
        return tests


def _all(tests: Sequence[Test]) -> Test:
    return reduce(partial(core.Lazy, True), tests)
