"""The state that all parts of lowering share: values, names, and the block being written."""

from __future__ import annotations

import ast
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any, Concatenate, ParamSpec, TypeAlias, TypeGuard

from opl_export import portable
from opl_export.exporter.frontend.hindsight import Hindsight
from opl_export.exporter.frontend.inference import InferenceError
from opl_export.exporter.frontend.inference.annotations import Lambda, Types
from opl_export.exporter.frontend.inference.conversions import is_only_none
from opl_export.exporter.frontend.provenance import Provenance
from opl_export.exporter.frontend.sources import Source
from opl_export.exporter.ir.nodes import (
    ZERO,
    Assign,
    Const,
    Expr,
    If,
    Label,
    Named,
    Proc,
    Raise,
    Stmt,
    Var,
    is_check,
)
from opl_export.exporter.ir.objects import AssignObject, Site, Transfer
from opl_export.exporter.ir.types import (
    DiskType,
    ListType,
    OptionalType,
    Pool,
    ScalarType,
    TypeVariable,
    ValueType,
    types_within,
)
from opl_export.exporter.memory.datafile import DataFile
from opl_export.language.keywords import INT
from opl_export.portable import OnDisk
from opl_export.problems import Place, SourceProblem
from opl_export.stdlib import builtins as library
from opl_export.support import AppFacts

_P = ParamSpec("_P")


@dataclass(frozen=True, eq=False)
class Static:
    """A Python object that exists at export."""

    value: Any


@dataclass(frozen=True, eq=False)
class Dynamic:
    """A value that only the device will know."""

    held: ValueType
    components: tuple[Expr, ...]

    @property
    def type(self) -> ValueType:
        return self.held.settled()

    @property
    def expr(self) -> Expr:
        return self.components[0]


Value: TypeAlias = Static | Dynamic
NONE, FALSE, TRUE, EMPTY = Static(None), Static(False), Static(True), Static("")
OR_FORMAT_2 = "; or write `format = 2` in app.toml"


class Consequence(Exception):
    """This cannot be judged until something else that was refused is mended."""


def is_none(value: Value) -> bool:
    return isinstance(value, Static) and value.value is None


def is_optional(value: Value) -> TypeGuard[Dynamic]:
    return isinstance(value, Dynamic) and isinstance(value.type, OptionalType)


def dynamic(typ: ValueType, *components: Expr) -> Dynamic:
    return Dynamic(typ, components)


@dataclass(eq=False)
class Local:
    """A Python variable. It gains components when an open part of its type is settled."""

    name: str
    type: ValueType
    owner: Proc
    variables: list[Var] = field(default_factory=list)

    def components(self) -> tuple[Var, ...]:
        for suffix, component in list(self.type.components())[len(self.variables) :]:
            self.variables.append(variable(self.name and self.name + suffix, component))
        return tuple(self.variables)

    def read(self) -> Dynamic:
        return Dynamic(self.type, self.components())


def variable(name: str, component: ScalarType | Pool) -> Var:
    if isinstance(component, Pool):
        return Var(name, INT, is_handle=True)
    return Var(
        name,
        component.kind,
        may_widen=not component.declared,
        capacity=component.capacity,
        is_bool=component.cls is bool,
    )


@dataclass(eq=False)
class Names:
    """What names mean in a function, a lambda or a comprehension."""

    function: FunctionType
    source: Source
    outer: Names | None = None
    bound: dict[str, Local | Value] = field(default_factory=dict)
    stores: Counter[str] = field(default_factory=Counter)
    owner: Proc | None = None
    """Of a scope: the procedure whose variables its dynamic values are."""
    erased: set[str] = field(default_factory=set)
    """The names that an `except ... as` has used since they were assigned."""

    def home(self, name: str) -> Names:
        is_here = self.stores[name] or name in self.bound
        return self if is_here or not self.outer else self.outer.home(name)

    def find(self, name: str) -> Local | Value | None:
        return self.home(name).bound.get(name)


@dataclass(eq=False)
class Closure(Lambda):
    """A lambda, which is written out wherever it is called."""

    node: ast.Lambda
    names: Names

    def __str__(self) -> str:
        return "lambda"


@dataclass(eq=False)
class Routine:
    """A function as lowered for one set of argument types."""

    proc: Proc
    parameters: list[ValueType]
    result: ValueType
    results: list[Var] = field(default_factory=list)
    """The first is returned. The others are globals, which the caller reads at once."""
    has_gaps: bool = False
    """Whether a statement was left out, here or in what it calls."""

    def result_components(self) -> list[Var]:
        for suffix, component in list(self.result.components())[len(self.results) :]:
            self.results.append(variable(self.proc.name + suffix, component))
            self.results[-1].local = len(self.results) == 1
            self.proc.result = self.results[0]
        return self.results


@dataclass
class Compilation:
    facts: AppFacts
    hindsight: Hindsight = field(default_factory=Hindsight)
    provenance: Provenance = field(default_factory=Provenance)
    combined_flags: set[type] = field(default_factory=set)
    """The IntFlag classes of which the program can make a value that is no member."""
    variables: dict[object, tuple[Var, Proc | None]] = field(default_factory=dict)
    """Those of the `opl` module, each with the procedure that it is local to."""
    sources: dict[str, Source] = field(default_factory=dict)
    routines: dict[Hashable, Routine] = field(default_factory=dict)
    types: Types = field(default_factory=Types)
    tables: dict[int, tuple[object, Dynamic]] = field(default_factory=dict)
    constants: dict[Hashable, Site] = field(default_factory=dict)
    data: DataFile = field(default_factory=DataFile)
    refusals: list[SourceProblem] = field(default_factory=list)
    gaps: int = 0
    """Grows with each statement that is left out, and each call of a function that has one."""
    unknown: set[ValueType] = field(default_factory=set)
    """The type variables that such a statement might have settled."""
    vouched: set[tuple[str, int]] = field(default_factory=set)
    """The files and lines where `int()` says that a Long is meant to go into 16 bits."""
    attempts: int = 0
    """Those of `Frame.attempt` that are under way, and want to hear of a refusal at once."""

    def is_unknown(self, typ: ValueType) -> bool:
        return bool(self.unknown) and not self.unknown.isdisjoint(types_within(typ))

    def require_known(self, typ: ValueType) -> None:
        if self.is_unknown(typ):
            raise Consequence

    @property
    def errors(self) -> dict[type, int]:
        return self.hindsight.errors

    def source(self, function: FunctionType) -> Source:
        file = function.__code__.co_filename
        if file not in self.sources:
            self.sources[file] = Source(file)
        return self.sources[file]


@dataclass(eq=False)
class OpenLoop:
    label: Label
    step: list[Stmt]
    exit: Label


@dataclass(eq=False)
class OpenFinally:
    """Jumps out of a `try` wait here until its `finally` has run."""

    label: Label
    reason: Var
    waiting: list[Callable[[], None]] = field(default_factory=list)


class Frame(ABC):
    """One procedure being lowered. The abstract methods tie the recursion between modules."""

    def __init__(self, program: Compilation, routine: Routine, names: Names, node: ast.AST) -> None:
        self.program, self.routine, self.names, self.node = program, routine, names, node
        self.types = program.types
        self.block: list[Stmt] = []
        self.enclosing: list[OpenLoop | OpenFinally] = []
        self.handling: list[Var] = []
        self.fresh: dict[Expr, tuple[Site, Stmt]] = {}
        self.slots: dict[Var, Site] = {}
        self.steady: set[Expr] = set()
        """Variables that keep their value for as long as any expression needs it."""
        self.loop_names: dict[ast.For, dict[str, int]] = {}
        """Each loop's variables that no code outside it names, with their numbers of stores."""
        self.discards_underscore = True
        """Whether `_` is never read, so that it may be given values of any type."""
        self.fixed_place: Place | None = None
        self.unsure_reads: Container[ast.Name] = ()
        """Where a variable may not have been assigned yet."""
        self.bound_flags: dict[str, Var] = {}
        """For each such variable, whether it has been."""

    @abstractmethod
    def value(self, node: ast.expr) -> Value: ...

    @abstractmethod
    def condition(self, node: ast.expr) -> Expr: ...

    @abstractmethod
    def call(self, function: Any, *args: Value, **keywords: Value) -> Value: ...

    @abstractmethod
    def assign(self, target: ast.expr, value: Value) -> None: ...

    @abstractmethod
    def statements(self, body: Sequence[ast.stmt]) -> None: ...

    @abstractmethod
    def lower_body(self, routine: Routine, function: FunctionType) -> None: ...

    @property
    def place(self) -> Place:
        return self.fixed_place or self.names.source.place(self.node)

    @property
    def spot(self) -> Hashable:
        """Tells this node from any other, and is the same whenever the program is lowered."""
        return self.place, type(self.node).__name__

    def name_variable(self, name: str, typ: ValueType, parts: Sequence[Var] = ()) -> None:
        """For tracebacks and the debugger."""
        if not self.fixed_place:
            self.routine.proc.variables.append(Named(name, self.place, typ, parts))

    def open_type(self, origin: Hashable = None) -> TypeVariable:
        """For something without an annotation, which is made here unless `origin` says what."""
        origin = origin or self.spot
        is_optional = origin in self.program.hindsight.optional
        return TypeVariable(OptionalType(TypeVariable()) if is_optional else None, origin)

    def attempt(self, lower: Callable[[], Value]) -> Value | None:
        """None, with nothing written, if it would be refused."""
        state, routines = self.__dict__.copy(), set(self.program.routines)
        length, depth = len(self.block), len(self.enclosing)
        self.program.attempts += 1
        try:
            return lower()
        except (SourceProblem, InferenceError):
            self.__dict__ = state
            del self.block[length:], self.enclosing[depth:]
            for key in self.program.routines.keys() - routines:
                del self.program.routines[key]
            return None
        finally:
            self.program.attempts -= 1

    def refusal(self, cause: str, advice: str) -> SourceProblem:
        is_users = isinstance(self.node, ast.expr) and not self.fixed_place
        for node in ast.walk(self.node) if is_users else ():
            local = self.names.find(node.id) if isinstance(node, ast.Name) else None
            if isinstance(local, Local) and is_only_none(local.type):
                cause = f"{local.name} has only been None so far, so its type is not known"
                advice = f"annotate it, as in `{local.name}: int | None = None`"
        return SourceProblem(self.place, cause, advice)

    @contextmanager
    def placing_refusals(self) -> Iterator[None]:
        """Inference knows no places. An error leaves `node` at the one that was being lowered."""
        try:
            yield
        except InferenceError as error:
            raise self.refusal(error.cause, error.advice) from None

    def emit(
        self, statement: Callable[Concatenate[Place, _P], Stmt], *args: _P.args, **named: _P.kwargs
    ) -> None:
        self.block.append(statement(self.place, *args, **named))

    def branch(self, test: Expr, then: Sequence[Stmt], otherwise: Sequence[Stmt] = ()) -> None:
        if isinstance(test, Const):
            self.block += then if test.value else otherwise
        else:
            self.block.append(If(self.place, test, then, otherwise))

    @contextmanager
    def into(self, block: list[Stmt] | None = None) -> Iterator[list[Stmt]]:
        outer, self.block = self.block, [] if block is None else block
        yield self.block
        self.block = outer

    @contextmanager
    def when(self, test: Expr) -> Iterator[None]:
        with self.into() as then:
            yield
        self.branch(test, then)

    @contextmanager
    def scope(self, names: Names | None = None) -> Iterator[Names]:
        """Names bound inside are not seen outside."""
        outer, node = self.names, self.node
        parent = names or outer
        self.names = Names(parent.function, parent.source, parent, owner=self.routine.proc)
        yield self.names
        self.names, self.node = outer, node

    def fail(self, error: type[BaseException]) -> None:
        codes = self.program.errors
        if error not in codes and len(codes) == 127:
            raise self.refusal("more than 127 kinds of error are raised", "use fewer classes")
        self.emit(Raise, Const(codes.setdefault(error, len(codes) + 1)))

    def is_checking(self, error: type[Exception]) -> bool:
        """Our own libraries keep their indices in range, and the device's takes no None."""
        module = self.names.function.__module__
        if module == library.__name__:
            return self.program.facts.checks and error is not IndexError
        return self.program.facts.checks and not module.startswith(portable.__name__)

    def check(self, is_wrong: Expr, error: type[Exception]) -> None:
        """Raise what Python would, and OPL would not. `optimise.checks` drops what is needless."""
        if self.is_checking(error) and is_wrong != ZERO:
            with self.into() as failing:
                self.fail(error)
            self.block.append(If(self.place, is_wrong, failing))

    def temporary(self, expr: Expr, name: str = "") -> Var:
        temporary = Var(name, expr.kind)
        self.emit(Assign, temporary, expr)
        return temporary

    def slot(self, target: Var, pool: Pool) -> Expr:
        """Where a variable keeps a list or object of its own."""
        if target not in self.slots:
            self.slots[target] = Site(pool, self.place)
        return self.slots[target].handle()

    def hold(self, value: Value) -> Value:
        """The value as it is now, whatever later statements do."""
        return self.held(value) if isinstance(value, Dynamic) else value

    def held(self, value: Dynamic) -> Dynamic:
        components: list[Expr] = []
        for (_, component), expr in zip(value.type.components(), value.components, strict=False):
            if not expr.reads or expr in self.steady:
                components.append(expr)
                continue
            copy = variable("", component)
            copy.kind, copy.may_widen, copy.capacity = expr.kind, True, 0
            self.steady.add(copy)
            components.append(copy)
            if isinstance(component, Pool):
                self.emit(AssignObject, copy, expr, Transfer(self.slot(copy, component), component))
            else:
                self.emit(Assign, copy, expr)
        return Dynamic(value.held, tuple(components))

    def in_order(self, steps: Iterable[Callable[[], Value]]) -> list[Value]:
        """Lower operands from left to right, holding each that a later one could change."""
        values, ends = [], []
        for step in steps:
            values.append(step())
            ends.append(len(self.block))
        for number in reversed(range(len(values))):
            if not all(map(self._changes_nothing, self.block[ends[number] :])):
                with self.into() as holding:
                    values[number] = self.hold(values[number])
                self.block[ends[number] : ends[number]] = holding
        return values

    def _changes_nothing(self, stmt: Stmt) -> bool:
        is_held = type(stmt) is Assign and stmt.target in self.steady and not stmt.calls
        return is_check(stmt) or (is_held and not stmt.writes[0].is_handle)

    def values(self, nodes: Iterable[ast.expr]) -> list[Value]:
        def step(node: ast.expr) -> Callable[[], Value]:
            return lambda: self.value(node)

        return self.in_order(map(step, nodes))


def describe(value: Value) -> str:
    if isinstance(value, Dynamic):
        return str(value.type)
    return "None" if value.value is None else type(value.value).__name__


def list_type_of(value: Value) -> ListType | None:
    return value.type if isinstance(value, Dynamic) and isinstance(value.type, ListType) else None


def class_of(value: Value) -> Any:
    if isinstance(value, Static):
        return type(value.value)
    if isinstance(value.type, DiskType):
        return OnDisk
    if isinstance(value.type, ListType):
        return tuple if value.type.frozen else list
    return getattr(value.type, "cls", object) or tuple
