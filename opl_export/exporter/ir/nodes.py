"""The form that a program has between Python and OPL: procedures, statements and expressions.

Expressions come in three dialects, each with its own classes:

- `Op` means what it does in Python, with a bool as 0 or 1. `operations` lists them.
- The nodes of `objects` speak of lists and objects. Layout turns them into `Item` and `Var`.
- `machine.OplOp` is one of OPL's operators. Instruction selection puts them in place of `Op`.

Only a call can have an effect. Until selection, such a call is the whole value of its statement.
No node changes once it is made, but for the `kind` of an integer, which `widths` may widen.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import chain
from typing import Any, Self, TypeAlias, TypeGuard, TypeVar

from opl_export.exporter.ir.intervals import (
    INT_RANGE,
    LIMITS,
    TRUTH,
    Interval,
    clamp,
    opened,
    unknown,
)
from opl_export.exporter.ir.operations import Comparison, Operation, Operator
from opl_export.language.decimals import spell_float
from opl_export.language.keywords import FLOAT, INT, LONG, STRING, Type
from opl_export.problems import Place

CODE_PAGE = "cp850"

Plain: TypeAlias = int | float | str


class Expr:
    __columns__ = ()
    kind: Type
    reads: tuple[Any, ...] = ()
    """The variables and columns that it names, once for each time."""
    calls: tuple[Callee, ...] = ()
    """What it calls that may have an effect."""
    peeks: bool = False
    """Whether it reads memory by address, or the machine's state, which any call may change."""
    width: int = 7
    """Roughly, the characters that it takes in OPL."""


class Const(Expr):
    def __init__(self, value: Plain, kind: Type = INT) -> None:
        self.value: Any = value
        if isinstance(value, str):
            self.kind = STRING
            self.width = 2 + sum(1 if is_typable(char) else 12 for char in value) + value.count('"')
        else:
            natural = FLOAT if isinstance(value, float) else INT if value in INT_RANGE else LONG
            self.kind = max(kind, natural)
            is_spelled = natural == FLOAT and math.isfinite(value)
            self.width = len(spell_float(abs(float(value))) if is_spelled else str(value))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Const) and self.value == other.value

    def __hash__(self) -> int:
        return hash(self.value)


def is_typable(char: str) -> bool:
    return " " <= char <= "~"


ZERO, ONE = Const(0), Const(1)


@dataclass(eq=False)
class Var(Expr):
    """A variable or, with a `size`, an array. One without a name is a temporary."""

    name: str
    kind: Type
    local: bool = True
    may_widen: bool = True
    capacity: int = 0
    """Of a string, if declared."""
    is_bool: bool = False
    is_handle: bool = False
    limits: tuple[int, int] | None = None
    size: int = 0
    initial: dict[int, Plain] = field(default_factory=dict)
    within: Var | None = None
    """An array whose cells this one uses, where the other leaves gaps."""
    stands_alone: bool = False
    """Whether OPL's check of subscripts is what keeps a list within its capacity."""
    family: str = ""
    """The class or list that a global belongs to."""
    is_aliased: bool = False
    """Whether its address is taken, so that any call may read or change it."""
    is_traced: bool = False
    """Whether it may hold the address of an object that the garbage collector owns."""
    is_kept: bool = False
    """Whether it must stay, for the debugger."""
    became: Expr | None = None
    """What a pass has put in its place."""
    last_line: int = 0
    """Up to which that holds, if not for good."""

    def __post_init__(self) -> None:
        self.reads = (self,)

    @property
    def declared_length(self) -> int:
        return max(self.capacity, 1) if self.kind == STRING else 0


@dataclass(frozen=True)
class Named:
    """One of the user's variables, and what holds it. Only its front end knows its `type`."""

    name: str
    place: Place
    type: Any
    parts: Sequence[Var] = ()


def successor(expr: Expr) -> Expr:
    while isinstance(expr, Var) and expr.became:
        expr = expr.became
    return expr


class Callee:
    """Something that can be called."""


@dataclass(frozen=True)
class Native(Callee):
    """OPL text with a `{}` for each argument, and the type that each must have."""

    template: str
    parameters: tuple[Type, ...]
    result: Type | None = None
    pure: bool = False
    interval: tuple[int, int] | None = None
    """The bounds of the result, or of its length."""

    @property
    def is_procedure(self) -> bool:
        return ":" in self.template


class Apply(Expr):
    """An expression with arguments. It never gets narrower than it was, whatever they become."""

    head: Hashable
    """What is applied. Two nodes of one class mean the same if this and their arguments do."""

    def __init__(self, head: Hashable, args: tuple[Expr, ...], kind: Type | None = None) -> None:
        self.head = head
        self._take(args)
        self.kind = self.natural_kind() if kind is None else kind

    def _take(self, args: tuple[Expr, ...]) -> None:
        reads: tuple[Any, ...] = ()
        calls: tuple[Callee, ...] = ()
        width, peeks = 3 if len(args) == 2 else 8, False
        for arg in args:
            reads += arg.reads
            calls += arg.calls
            width += arg.width
            peeks |= arg.peeks
        self.args, self.reads, self.calls, self.width, self.peeks = args, reads, calls, width, peeks

    def _note_effect(self, callee: Callee) -> None:
        self.calls += (callee,)
        self.width += 7 + len(self.args)

    def natural_kind(self) -> Type:
        return INT

    def with_args(self, args: Iterable[Expr]) -> Self:
        other = _copy(self)
        other._take(tuple(args))
        return other


_Node = TypeVar("_Node")


def _copy(node: _Node) -> _Node:
    """Several times quicker than `copy.copy`, and every pass does this for most nodes."""
    other = object.__new__(type(node))
    other.__dict__ = node.__dict__.copy()
    return other


class Op(Apply):
    """One of Python's operations."""

    def __init__(self, operation: Operation, *args: Expr, kind: Type | None = None) -> None:
        self.operation = operation
        super().__init__(operation, args, kind)

    def _take(self, args: tuple[Expr, ...]) -> None:
        super()._take(args)
        if self.operation.is_free:
            self.width = args[0].width
        self.peeks |= self.operation.peeks

    def natural_kind(self) -> Type:
        result = self.operation.result
        return max(arg.kind for arg in self.args) if result is None else result

    def interval(self, of_args: Sequence[Interval]) -> Interval:
        rule = self.operation.interval
        if isinstance(self.operation, Comparison) and max(arg.kind for arg in self.args) > LONG:
            return TRUTH
        if self.kind == FLOAT or rule is None:
            return unknown(self.kind)
        found = rule(*of_args)
        return clamp(found, LIMITS[STRING]) if self.kind == STRING else opened(found, LONG)


class Element(Apply):
    """A part of `cell` that its arguments choose. It can be assigned to."""

    cell: Any

    def _take(self, args: tuple[Expr, ...]) -> None:
        super()._take(args)
        self.reads += (self.cell,)

    def natural_kind(self) -> Type:
        return Type(self.cell.kind)


class Item(Element):
    """An element of an array, counted from 1."""

    def __init__(self, array: Var, index: Expr) -> None:
        self.array = self.cell = array
        super().__init__(array, (index,))


class Call(Apply):
    def __init__(self, proc: Proc, *args: Expr) -> None:
        self.proc = proc
        super().__init__(proc, args)

    def _take(self, args: tuple[Expr, ...]) -> None:
        super()._take(args)
        self._note_effect(self.proc)

    def natural_kind(self) -> Type:
        return self.proc.result.kind if self.proc.result else INT


class NativeCall(Apply):
    def __init__(self, native: Native, *args: Expr) -> None:
        self.native = native
        super().__init__(native, args)

    def _take(self, args: tuple[Expr, ...]) -> None:
        super()._take(args)
        if not self.native.pure:
            self._note_effect(self.native)

    def natural_kind(self) -> Type:
        return self.native.result or INT


def subexpressions(expr: Expr) -> Iterator[Expr]:
    """In the order in which they are worked out, so itself last."""
    if isinstance(expr, Apply):
        for arg in expr.args:
            yield from subexpressions(arg)
    yield expr


def rewritten(expr: Expr, rule: Callable[[Expr], Expr]) -> Expr:
    """Apply `rule` from the inside out."""
    if isinstance(expr, Apply):
        args = [rewritten(arg, rule) for arg in expr.args]
        if any(new is not old for new, old in zip(args, expr.args, strict=True)):
            expr = expr.with_args(args)
    return rule(expr)


def is_op(expr: Expr, *heads: Hashable) -> TypeGuard[Apply]:
    return isinstance(expr, Apply) and expr.head in heads


def split_off_constant(expr: Expr, head: Operation | Operator) -> tuple[Expr, Const] | None:
    """The two sides of an integer operation such as `x+3`."""
    if not is_op(expr, head) or expr.kind > LONG:
        return None
    left, right = expr.args
    return (left, right) if isinstance(right, Const) else None


def only_jump(block: Block, label: Label) -> bool:
    """Whether a block does nothing but leave a loop."""
    return len(block) == 1 and isinstance(block[0], Leave) and block[0].label is label


def same(one: Expr, other: Expr) -> bool:
    if isinstance(one, Apply) and isinstance(other, Apply):
        alike = type(one) is type(other) and one.head == other.head
        return alike and len(one.args) == len(other.args) and all(map(same, one.args, other.args))
    return one == other


class Label:
    """Tells one loop or scope from another."""


Block: TypeAlias = Sequence["Stmt"]


class Stmt:
    """Never changed once made. `exprs` are worked out in order, before any of `blocks` runs."""

    reads: tuple[Any, ...]
    writes: tuple[Any, ...]
    calls: tuple[Callee, ...]
    width: int
    variables: tuple[Any, ...] = ()
    """Python's, that can be read as it starts. Only the listing sets this."""

    def __init__(self, place: Place, *exprs: Expr, blocks: Sequence[Block] = ()) -> None:
        self.place = place
        self._take(exprs, blocks)

    def _take(self, exprs: tuple[Expr, ...], blocks: Sequence[Block]) -> None:
        self.exprs, self.blocks = exprs, blocks
        reads: tuple[Any, ...] = ()
        calls: tuple[Callee, ...] = ()
        writes: tuple[Any, ...] = ()
        width = 16 if blocks else 4
        for expr in self.inputs():
            reads += expr.reads
        for expr in exprs:
            calls += expr.calls
            width += expr.width
        self.head_reads = reads
        if blocks:
            inner = [stmt for block in blocks for stmt in block]
            reads += tuple(chain.from_iterable(stmt.reads for stmt in inner))
            writes = tuple(chain.from_iterable(stmt.writes for stmt in inner))
            calls += tuple(chain.from_iterable(stmt.calls for stmt in inner))
            width += sum(stmt.width for stmt in inner)
        self.reads, self.writes, self.calls, self.width = reads, writes, calls, width

    def rebuilt(self, exprs: Sequence[Expr] | None = None, blocks: Sequence[Block] = ()) -> Self:
        other = _copy(self)
        other._take(self.exprs if exprs is None else tuple(exprs), blocks or self.blocks)
        return other

    @property
    def value(self) -> Expr:
        return self.exprs[-1]

    def inputs(self) -> Sequence[Expr]:
        return self.exprs


class Assign(Stmt):
    """`target` is a `Var` or an `Element`, and `cell` is the variable or array that changes."""

    def __init__(self, place: Place, target: Expr, value: Expr) -> None:
        super().__init__(place, target, value)

    def _take(self, exprs: tuple[Expr, ...], blocks: Sequence[Block]) -> None:
        self.target = exprs[0]
        self.cell: Any = self.target.cell if isinstance(self.target, Element) else self.target
        super()._take(exprs, blocks)
        self.writes = (self.cell,)

    def inputs(self) -> Sequence[Expr]:
        target = self.target
        return (*target.args, self.value) if isinstance(target, Element) else self.exprs[1:]


class Do(Stmt):
    """A call whose result is not wanted."""

    def __init__(self, place: Place, call: Expr) -> None:
        super().__init__(place, call)


class If(Stmt):
    """Any number but 0 is true."""

    def __init__(self, place: Place, test: Expr, then: Block, otherwise: Block = ()) -> None:
        super().__init__(place, test, blocks=[then, otherwise or []])


class Labelled(Stmt):
    label: Label


class Loop(Labelled):
    """Repeats its body while the test is not 0."""

    def __init__(self, place: Place, test: Expr, body: Block, label: Label) -> None:
        super().__init__(place, test, blocks=[body])
        self.label = label


class Scope(Labelled):
    """A block that `Leave` can jump out of."""

    def __init__(self, place: Place, body: Block, label: Label) -> None:
        super().__init__(place, blocks=[body])
        self.label = label


class Jump(Labelled):
    def __init__(self, place: Place, label: Label) -> None:
        super().__init__(place)
        self.label = label


class Leave(Jump):
    """Jumps past the loop or scope that has its label."""


class Again(Jump):
    """Jumps to the test of the loop that has its label."""


class Return(Stmt):
    def __init__(self, place: Place, value: Expr | None = None) -> None:
        super().__init__(place, *([value] if value else []))


class Raise(Stmt):
    def __init__(self, place: Place, error: Expr) -> None:
        super().__init__(place, error)


class Try(Stmt):
    """An error in the body runs the handler."""

    def __init__(self, place: Place, body: Block, handler: Block) -> None:
        super().__init__(place, blocks=[body, handler])


JUMPS = (Leave, Again, Return, Raise)


class Inlining(Enum):
    NEVER = auto()
    IF_SMALL = auto()
    IF_CALLED_ONCE = auto()
    """Or if small. Loading a procedure for the first time takes as long as seven calls."""
    IN_LOOPS = auto()
    """Or if called once."""
    ALWAYS = auto()


@dataclass(eq=False)
class Proc(Callee):
    name: str
    place: Place
    summary: str = ""
    family: str = ""
    title: str = ""
    parameters: list[Var] = field(default_factory=list)
    result: Var | None = None
    body: Block = ()
    is_library: bool = False
    """Of the device library. It is never inlined, so that an error in it is its caller's."""
    is_pythons: bool = False
    """Of Python's own library. Once inlined, its statements are those of the line that calls it."""
    inlining: Inlining = Inlining.IF_SMALL
    is_entry: bool = False
    """Whether the listing and the support OPL call it by its name."""
    may_collect: bool = False
    """Whether the garbage collector can run during a call of it."""
    variables: list[Named] = field(default_factory=list)

    def stand_for(self, twin: Proc) -> None:
        """Where the same code serves other types, a variable could be misread."""
        if twin is not self:
            types = {(each.name, each.type.key()) for each in twin.variables}
            self.variables = [v for v in self.variables if (v.name, v.type.key()) in types]


def walk(block: Block) -> Iterator[Stmt]:
    for stmt in block:
        yield stmt
        for inner in stmt.blocks:
            yield from walk(inner)


def mapped(block: Block, rule: Callable[[Stmt], Iterable[Stmt]]) -> list[Stmt]:
    """Replace each statement by what `rule` gives for it, inner ones first."""
    result: list[Stmt] = []
    for stmt in block:
        if stmt.blocks:
            blocks = [mapped(inner, rule) for inner in stmt.blocks]
            if blocks != stmt.blocks:
                stmt = stmt.rebuilt(blocks=blocks)
        result += rule(stmt)
    return result


def with_exprs(stmt: Stmt, rule: Callable[[Expr], Expr]) -> Stmt:
    """The statement with `rule` applied throughout its own expressions."""
    return with_inputs(stmt, lambda expr: rewritten(expr, rule))


def with_inputs(stmt: Stmt, change: Callable[[Expr], Expr]) -> Stmt:
    """The statement with each expression that it works out changed."""
    if not isinstance(stmt, Assign):
        exprs = [change(expr) for expr in stmt.exprs]
    elif isinstance(target := stmt.target, Apply):
        args = tuple(map(change, target.args))
        is_same = all(new is old for new, old in zip(args, target.args, strict=True))
        exprs = [target if is_same else target.with_args(args), change(stmt.value)]
    else:
        exprs = [target, change(stmt.value)]
    unchanged = all(new is old for new, old in zip(exprs, stmt.exprs, strict=True))
    return stmt if unchanged else stmt.rebuilt(exprs)


def falls_through(block: Block) -> bool:
    if not block:
        return True
    last = block[-1]
    if isinstance(last, If | Try):
        return any(map(falls_through, last.blocks))
    if isinstance(last, Loop) and last.value == ONE:
        return any(isinstance(s, Leave) and s.label is last.label for s in walk(last.blocks[0]))
    return not isinstance(last, JUMPS)


def is_check(stmt: Stmt) -> bool:
    """Whether it does nothing but raise an error if a test holds."""
    if not isinstance(stmt, If) or stmt.blocks[1] or len(stmt.blocks[0]) != 1:
        return False
    return isinstance(stmt.blocks[0][0], Raise)


def call_in(stmt: Stmt) -> Call | None:
    """Until selection, a statement has at most one."""
    if stmt.blocks or not stmt.calls:
        return None
    return stmt.value if isinstance(stmt.value, Call) else None


def callees(block: Block) -> list[Proc]:
    """Once for each call."""
    return [call for stmt in block for call in stmt.calls if isinstance(call, Proc)]


def reached(start: Iterable[Proc]) -> list[Proc]:
    """These procedures and all that they call, each before its first callee."""
    found: dict[Proc, None] = {}
    waiting = list(start)[::-1]
    while waiting:
        proc = waiting.pop()
        if proc not in found:
            found[proc] = None
            waiting += callees(proc.body)[::-1]
    return list(found)


def gathered(procs: Sequence[Proc], own: Callable[[Proc], Iterable[Any]]) -> dict[Proc, set[Any]]:
    """For each procedure, what `own` gives for it and for all that it reaches."""
    found = {proc: set(own(proc)) for proc in procs}
    called = {proc: set(callees(proc.body)) for proc in procs}
    growing = True
    while growing:
        growing = False
        for proc in reversed(procs):
            before = len(found[proc])
            found[proc].update(*(found[callee] for callee in called[proc]))
            growing |= len(found[proc]) > before
    return found


def recursive_among(procs: Sequence[Proc]) -> list[Proc]:
    called = gathered(procs, lambda proc: callees(proc.body))
    return [proc for proc in procs if proc in called[proc]]


def globals_written(procs: Sequence[Proc]) -> dict[Proc, set[Var]]:
    return gathered(procs, lambda p: (v for stmt in p.body for v in stmt.writes if not v.local))
