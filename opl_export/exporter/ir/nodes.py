"""The form that a program has between Python and OPL.

Expressions have no effects, except for a `call` or a `native` one, and until the last passes
such a call is the whole value of its statement. Lower-case operations mean what they do in
Python, with a bool as 0 or 1; `select` turns them into OPL's own, which are in capitals or signs.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, Self, TypeAlias

from opl_export.language.keywords import FLOAT, INT, LONG, STRING, Type
from opl_export.problems import Place

INT_RANGE = range(-(2**15), 2**15)
LONG_RANGE = range(-(2**31), 2**31)
LONGEST_STRING = 255
CODE_PAGE = "cp850"

Plain: TypeAlias = int | float | str


class Expr:
    __slots__ = ()
    kind: Type
    reads: tuple[Any, ...] = ()
    """The variables and slots that it names, once for each time."""
    calls: tuple[Proc | Native, ...] = ()
    """What it calls that may have an effect."""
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
            self.width = len(str(value))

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

    def __post_init__(self) -> None:
        self.reads = (self,)

    @property
    def room(self) -> int:
        """The length that a string is declared with."""
        return max(self.capacity, 1) if self.kind == STRING else 0


@dataclass(frozen=True)
class Native:
    """OPL text with a `{}` for each argument, and the type that each must have."""

    template: str
    parameters: tuple[Type, ...]
    result: Type | None = None
    pure: bool = False
    span: tuple[int, int] | None = None
    """The bounds of the result, or of its length."""

    @property
    def is_procedure(self) -> bool:
        return ":" in self.template


COMPARISONS = frozenset({"eq", "ne", "lt", "le", "gt", "ge"})
LOGIC = COMPARISONS | {"not", "and_then", "or_else"}
_KINDS = {
    **dict.fromkeys(LOGIC, INT),
    **dict.fromkeys(
        (
            "len",
            "locate",
            "ord",
            "byte",
            "error",
            "index",
            "within",
            "wrap",
            "catches",
            "home",
            "own",
            "overflows",
        ),
        INT,
    ),
    **dict.fromkeys(("str", "chr", "mid", "slice", "repeat", "upper", "lower"), STRING),
    **dict.fromkeys(("float", "divide"), FLOAT),
    **dict.fromkeys(("long", "truncate"), LONG),
}


class Op(Expr):
    """An operation. It never gets narrower than it was, whatever becomes of its arguments."""

    __slots__ = ("about", "args", "calls", "kind", "name", "reads", "width")

    def __init__(self, name: str, *args: Expr, about: Any = None, kind: Type | None = None) -> None:
        self.name, self.args, self.about = name, args, about
        reads: tuple[Any, ...] = ()
        calls: tuple[Proc | Native, ...] = ()
        width = 0 if name in ("index", "within", "long") else 3 if len(args) == 2 else 8
        for arg in args[:1] if name in ("index", "within") else args:
            width += arg.width
        for arg in args:
            reads += arg.reads
            calls += arg.calls
        if name in ("item", "load"):
            reads += (about,)
        elif name == "call" or (name == "native" and not about.pure):
            calls += (about,)
            width += 7 + len(args)
        self.reads, self.calls, self.width = reads, calls, width
        self.kind = self.natural_kind() if kind is None else kind

    def natural_kind(self) -> Type:
        if self.name in _KINDS:
            return _KINDS[self.name]
        if self.name in ("item", "load"):
            return Type(self.about.kind)
        if self.name == "call":
            return self.about.result.kind if self.about.result else INT
        if self.name == "native":
            return self.about.result or INT
        return max(arg.kind for arg in self.args)

    def with_args(self, args: Iterable[Expr]) -> Op:
        return Op(self.name, *args, about=self.about, kind=self.kind)


def rewritten(expr: Expr, rule: Callable[[Expr], Expr]) -> Expr:
    """Apply `rule` from the leaves up."""
    if isinstance(expr, Op):
        args = [rewritten(arg, rule) for arg in expr.args]
        if any(new is not old for new, old in zip(args, expr.args, strict=True)):
            expr = expr.with_args(args)
    return rule(expr)


def is_op(expr: Expr, *names: str) -> bool:
    return isinstance(expr, Op) and expr.name in names


def split_off_constant(expr: Expr, *names: str) -> tuple[Expr, Const] | None:
    """The two sides of an integer operation such as `x+3`."""
    if not isinstance(expr, Op) or expr.name not in names or expr.kind > LONG:
        return None
    left, right = expr.args
    return (left, right) if isinstance(right, Const) else None


def only_jump(block: Block, label: Label) -> bool:
    """Whether a block does nothing but leave a loop."""
    return len(block) == 1 and isinstance(block[0], Leave) and block[0].about is label


def same(one: Expr, other: Expr) -> bool:
    if isinstance(one, Op) and isinstance(other, Op):
        alike = one.name == other.name and one.about == other.about
        return alike and len(one.args) == len(other.args) and all(map(same, one.args, other.args))
    return one == other


class Label:
    """Tells one loop or scope from another."""


Block: TypeAlias = Sequence["Stmt"]


class Stmt:
    """Never changed once made. `exprs` are worked out in order, before any of `blocks` runs."""

    reads: tuple[Any, ...]
    writes: tuple[Any, ...]
    calls: tuple[Proc | Native, ...]
    width: int

    def __init__(
        self, place: Place, *exprs: Expr, blocks: Sequence[Block] = (), about: Any = None
    ) -> None:
        self.place, self.exprs, self.blocks, self.about = place, exprs, blocks, about
        reads: tuple[Any, ...] = ()
        calls: tuple[Proc | Native, ...] = ()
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
        exprs = self.exprs if exprs is None else exprs
        return type(self)(self.place, *exprs, blocks=blocks or self.blocks, about=self.about)

    @property
    def value(self) -> Expr:
        return self.exprs[-1]

    def inputs(self) -> Sequence[Expr]:
        return self.exprs


class Assign(Stmt):
    """`exprs` are a variable or element, and its new value."""

    def __init__(
        self, place: Place, *exprs: Expr, blocks: Sequence[Block] = (), about: Any = None
    ) -> None:
        self.target = exprs[0]
        self.cell: Any = self.target.about if isinstance(self.target, Op) else self.target
        super().__init__(place, *exprs, about=about)
        self.writes = (self.cell,)

    def inputs(self) -> Sequence[Expr]:
        return (*self.target.args, self.value) if isinstance(self.target, Op) else self.exprs[1:]


class Do(Stmt):
    """A call whose result is not wanted."""


class If(Stmt):
    """`value` chooses the first of two blocks unless it is 0."""


class Loop(Stmt):
    """Repeats its block while `value` is not 0. `about` is its label."""


class Scope(Stmt):
    """A block that `Leave` can jump out of. `about` is its label."""


class Leave(Stmt):
    """Jumps past the loop or scope whose label is `about`."""


class Again(Stmt):
    """Jumps to the test of the loop whose label is `about`."""


class Return(Stmt):
    pass


class Raise(Stmt):
    pass


class Try(Stmt):
    """An error in the first block runs the second."""


JUMPS = (Leave, Again, Return, Raise)


@dataclass(eq=False)
class Proc:
    name: str
    place: Place
    summary: str = ""
    family: str = ""
    title: str = ""
    parameters: list[Var] = field(default_factory=list)
    result: Var | None = None
    body: Block = ()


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
    elif isinstance(target := stmt.target, Op):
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
        return any(isinstance(s, Leave) and s.about is last.about for s in walk(last.blocks[0]))
    return not isinstance(last, JUMPS)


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


def globals_written(procs: Sequence[Proc]) -> dict[Proc, set[Var]]:
    return gathered(procs, lambda p: (v for stmt in p.body for v in stmt.writes if not v.local))
