"""Checks the rules that every pass may rely on, so that a fault shows in the pass that made it.

`passes` runs it after each pass if S3A_VERIFY_IR is set, as it is in the exporter's tests.
"""

from collections.abc import Sequence
from enum import Enum

from opl_export.exporter.ir.keywords import BY_ADDRESS, BY_REFERENCE, KeywordCall, Reference
from opl_export.exporter.ir.machine import OplOp
from opl_export.exporter.ir.nodes import (
    Apply,
    Assign,
    Block,
    Call,
    Const,
    Do,
    Expr,
    If,
    Item,
    Jump,
    Leave,
    Loop,
    NativeCall,
    Op,
    Proc,
    Raise,
    Return,
    Scope,
    Stmt,
    Var,
)
from opl_export.exporter.ir.objects import Allocate, AssignObject, Load
from opl_export.exporter.ir.printer import dump
from opl_export.language.keywords import FLOAT, INT, LONG, STRING, TRAPPABLE, Type

_COMMON = (Const, Var, Item, Reference, Call, NativeCall, KeywordCall)
_OPERANDS = {"i": (INT, LONG), "n": (INT, LONG, FLOAT), "s": (STRING,), "a": tuple(Type)}
_REFERRED = {"I": INT, "W": INT, "L": LONG, "F": FLOAT, "S": STRING}
_REFERRED |= dict(zip("%&.$", Type, strict=True))


class Dialect(Enum):
    """What a program may hold, in the order in which it goes through them."""

    OBJECTS = "objects"
    PYTHON = "Python's operations"
    OPL = "OPL's operators"

    def allows(self, expr: Expr) -> bool:
        if isinstance(expr, Op | OplOp):
            return isinstance(expr, OplOp) == (self is Dialect.OPL)
        return self is Dialect.OBJECTS or isinstance(expr, _COMMON)


class MalformedIR(AssertionError):
    """A fault of the exporter, and never of the program that it was given."""


def verify(procs: Sequence[Proc], dialect: Dialect, after: str = "a pass") -> None:
    owners: dict[Var, Proc] = {}
    for proc in procs:
        try:
            _Verifier(proc, dialect).block(proc.body, ())
            named = (cell for stmt in proc.body for cell in (*stmt.reads, *stmt.writes))
            for var in (*proc.parameters, *named):
                if isinstance(var, Var) and var.local:
                    _need(owners.setdefault(var, proc) is proc, "two procedures share a local")
        except MalformedIR as fault:
            raise MalformedIR(f"after {after}: {fault}, in\n{dump([proc])}") from None


def _need(condition: object, complaint: str) -> None:
    if not condition:
        raise MalformedIR(complaint)


def _converts(value: Expr, kind: Type) -> bool:
    return (value.kind == STRING) == (kind == STRING)


def _is_command(expr: Expr) -> bool:
    if isinstance(expr, KeywordCall):
        return expr.keyword.result is None
    if isinstance(expr, NativeCall):
        return expr.native.result is None
    return isinstance(expr, Call) and expr.proc.result is None


class _Verifier:
    def __init__(self, proc: Proc, dialect: Dialect) -> None:
        self._proc, self._dialect = proc, dialect

    def block(self, block: Block, enclosing: tuple[Loop | Scope, ...]) -> None:
        for stmt in block:
            try:
                self._statement(stmt, enclosing)
                for expr in stmt.exprs:
                    self._expression(expr, stmt)
            except MalformedIR as fault:
                raise MalformedIR(f"{stmt.place}: {fault}") from None
            within = (*enclosing, stmt) if isinstance(stmt, Loop | Scope) else enclosing
            for inner in stmt.blocks:
                self.block(inner, within)

    def _statement(self, stmt: Stmt, enclosing: tuple[Loop | Scope, ...]) -> None:
        if isinstance(stmt, AssignObject | Allocate):
            _need(self._dialect is Dialect.OBJECTS, "an object is left after layout")
        if isinstance(stmt, Assign):
            _need(isinstance(stmt.target, Var | Item | Load), "this cannot be assigned to")
            _need(stmt.target not in self._proc.parameters, "OPL cannot assign to a parameter")
            _need(_converts(stmt.value, stmt.target.kind), "a string and a number are mixed")
        elif isinstance(stmt, Do):
            _need(isinstance(stmt.value, Call | NativeCall | KeywordCall), "only a call is done")
        elif isinstance(stmt, Return) and stmt.exprs:
            result = self._proc.result
            _need(result and _converts(stmt.value, result.kind), "the result has another type")
        elif isinstance(stmt, If | Loop | Raise):
            _need(stmt.value.kind != STRING, "a string stands for a number")
        elif isinstance(stmt, Jump):
            targets = [outer for outer in enclosing if outer.label is stmt.label]
            _need(targets, "a jump is outside its loop or scope")
            _need(isinstance(stmt, Leave) or isinstance(targets[-1], Loop), "a scope is repeated")

    def _expression(self, expr: Expr, holder: Stmt | Apply) -> None:
        name = type(expr).__name__
        _need(self._dialect.allows(expr), f"{name} does not belong among {self._dialect.value}")
        if not isinstance(expr, Apply):
            _need(not (isinstance(expr, Var) and expr.size), "an array has no index")
            return
        if _is_command(expr):
            _need(isinstance(holder, Do), "a call that gives nothing is used as a value")
        if expr.calls and self._dialect is not Dialect.OPL:
            is_whole = isinstance(holder, Assign | Do) and holder.value is expr
            _need(is_whole, "a call is not the whole value of an assignment")
        if isinstance(expr, Reference):
            _need(isinstance(holder, KeywordCall), "only a keyword takes a reference")
        self._arguments(expr)
        for arg in expr.args:
            self._expression(arg, expr)

    def _arguments(self, expr: Apply) -> None:
        if isinstance(expr, Op):
            letters, what = expr.operation.operands, expr.operation.name
            _need(len(letters) == len(expr.args), f"{what} takes {len(letters)} operands")
            for letter, arg in zip(letters, expr.args, strict=True):
                _need(arg.kind in _OPERANDS[letter], f"{what} cannot take a {arg.kind.name}")
            _need(letters != "aa" or _converts(expr.args[0], expr.args[1].kind), f"{what} is mixed")
        elif isinstance(expr, Item):
            _need(expr.array.size and expr.args[0].kind != STRING, "this cannot be indexed so")
        elif isinstance(expr, Call):
            self._passed(expr, [var.kind for var in expr.proc.parameters], exactly=True)
        elif isinstance(expr, NativeCall):
            self._passed(expr, expr.native.parameters, exactly=expr.native.is_procedure)
        elif isinstance(expr, KeywordCall):
            _keyword(expr)

    def _passed(self, call: Apply, kinds: Sequence[Type], exactly: bool) -> None:
        _need(len(kinds) == len(call.args), f"a call needs {len(kinds)} arguments")
        for arg, kind in zip(call.args, kinds, strict=True):
            is_exact = arg.kind == kind or not exactly or self._dialect is not Dialect.OPL
            _need(is_exact and _converts(arg, kind), f"a {arg.kind.name} is passed as {kind.name}")


def _keyword(call: KeywordCall) -> None:
    keyword, count = call.keyword, len(call.args)
    _need(not call.trap or keyword.name.upper() in TRAPPABLE, f"{keyword.name} takes no TRAP")
    _need(not call.switch or call.switch in keyword.switches, f"{keyword.name} takes no switch")
    is_bare_switch = call.switch and not count
    _need(is_bare_switch or count in keyword.codes, f"{keyword.name} cannot take {count} arguments")
    for letter, arg in zip(call.letters, call.args, strict=True):
        if isinstance(arg, Reference):
            fits = letter in BY_ADDRESS + BY_REFERENCE and _REFERRED.get(letter) in (None, arg.kind)
        else:
            is_alike = letter == "N" or (letter == "s") == (arg.kind == STRING)
            fits = is_alike and letter not in BY_REFERENCE
        _need(fits, f"an argument of {keyword.name} does not fit its `{letter}`")
