"""Simplifies one procedure: drops what is dead, and puts temporaries back into expressions.

The front end gives every step a statement and a temporary of its own, which keeps Python's order
of evaluation plain. This undoes that wherever the order cannot matter, so that the OPL is short.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping

from opl_export.exporter.ir import operations as ops
from opl_export.exporter.ir.keywords import KeywordCall
from opl_export.exporter.ir.machine import OplOp, is_mask, negated
from opl_export.exporter.ir.nodes import (
    JUMPS,
    ONE,
    ZERO,
    Again,
    Apply,
    Assign,
    Block,
    Call,
    Const,
    Do,
    Expr,
    If,
    Item,
    Leave,
    Loop,
    NativeCall,
    Op,
    Proc,
    Return,
    Scope,
    Stmt,
    Try,
    Var,
    falls_through,
    mapped,
    only_jump,
    same,
    subexpressions,
    walk,
    with_exprs,
)
from opl_export.exporter.ir.operations import Operator
from opl_export.exporter.optimise.fold import folded, is_bool, op
from opl_export.language.keywords import INT, STRING

_WIDEST = 170
_CHEAP = 16


def simplify(proc: Proc, written: Mapping[Proc, set[Var]], final: bool = False) -> None:
    """Before `select`, calls stay on their own. After it, `final`, they may be nested."""
    _Simplifier(written, final).rewrite(proc)


class _Simplifier:
    def __init__(self, written: Mapping[Proc, set[Var]], final: bool) -> None:
        self._written, self._final = written, final

    def rewrite(self, proc: Proc) -> None:
        self._changed = True
        while self._changed:
            self._changed = False
            self._reads = Counter(var for stmt in proc.body for var in stmt.reads)
            self._writes = Counter(var for stmt in proc.body for var in stmt.writes)
            body = self._block(proc.body)
            proc.body = _without_last(body, lambda s: isinstance(s, Return) and not s.exprs)

    def _not(self, test: Expr) -> Expr:
        return negated(test) if self._final else op(ops.NOT, test)

    def _block(self, block: Block) -> list[Stmt]:
        result: list[Stmt] = []
        for stmt in block:
            if stmt.blocks:
                blocks = [self._block(inner) for inner in stmt.blocks]
                stmt = stmt if blocks == stmt.blocks else stmt.rebuilt(blocks=blocks)
            simpler = self._simpler(stmt)
            if simpler is None:
                result.append(stmt)
            else:
                self._changed = True
                result += simpler
            if not falls_through(result):
                break
        for at in reversed(range(len(result) - 1)):
            if self._forward(result, at) or self._sink(result, at):
                self._changed = True
        return result

    def _simpler(self, stmt: Stmt) -> Block | None:
        if isinstance(stmt, Assign):
            if same(stmt.target, stmt.value):
                return []
            is_unread = self._reads[stmt.cell] == stmt.head_reads.count(stmt.cell)
            is_unread &= not stmt.cell.is_kept
            return (
                discarded(stmt)
                if stmt.cell.local and is_unread and not stmt.cell.is_aliased
                else None
            )
        if isinstance(stmt, If):
            return self._if(stmt)
        if isinstance(stmt, Loop):
            return self._loop(stmt)
        if isinstance(stmt, Scope):
            return _scope(stmt)
        return [] if isinstance(stmt, Try) and not stmt.blocks[0] else None

    def _if(self, stmt: If) -> Block | None:
        test, (then, otherwise) = stmt.value, stmt.blocks
        if isinstance(test, Const):
            return then if test.value else otherwise
        if not then and not otherwise:
            return None if test.calls else []
        if not then:
            return [stmt.rebuilt([self._not(test)], [otherwise, []])]
        if self._final:
            return _as_arithmetic(stmt)
        first = then[0]
        if len(then) == 1 and isinstance(first, If) and not otherwise and not first.blocks[1]:
            return [stmt.rebuilt([op(ops.AND_THEN, test, first.value)], first.blocks)]
        if len(then) == len(otherwise) == 1:
            return _as_logic(test, first, otherwise[0])
        return None

    def _loop(self, stmt: Loop) -> Block | None:
        body = stmt.blocks[0]
        if stmt.value == ZERO:
            return []
        if stmt.value == ONE and body and isinstance(first := body[0], If):
            then, otherwise = first.blocks
            if only_jump(then, stmt.label):
                return [stmt.rebuilt([self._not(first.value)], [[*otherwise, *body[1:]]])]
            if only_jump(otherwise, stmt.label):
                return [stmt.rebuilt([first.value], [[*then, *body[1:]]])]
        if len(body) == 1 and self._only_counts(stmt, body[0]):
            return []
        shorter = _without_last(body, lambda s: isinstance(s, Again) and s.label is stmt.label)
        return None if shorter is body else [stmt.rebuilt(blocks=[shorter])]

    def _only_counts(self, loop: Loop, step: Stmt) -> bool:
        if not isinstance(step, Assign) or not isinstance(counter := step.target, Var):
            return False
        is_private = counter.local and self._reads[counter] == loop.reads.count(counter)
        return is_private and not counter.name and not loop.calls

    def _changes(self, stmt: Stmt, value: Expr) -> bool:
        cells = value.reads
        if _is_volatile(value) and _may_poke(stmt):
            return True
        if any(cell in stmt.writes for cell in cells):
            return True
        return any(
            isinstance(call, Proc) and not self._written[call].isdisjoint(cells)
            for call in stmt.calls
        )

    def _forward(self, block: list[Stmt], at: int) -> bool:
        """Put the value of a variable that is assigned once in the place of its uses."""
        stmt = block[at]
        if not isinstance(stmt, Assign) or not isinstance(var := stmt.target, Var):
            return False
        value, uses = stmt.value, self._reads[var]
        if (
            not var.local
            or self._writes[var] != 1
            or not uses
            or var in value.reads
            or var.is_aliased
            or var.is_kept
        ):
            return False
        is_plain = not isinstance(value, Apply) and value.width <= _CHEAP
        if not (is_plain or uses == 1) or (value.calls and not self._final):
            return False
        if value.kind != var.kind and not (
            self._final and uses == 1 and _is_passed_on(block[at + 1], var)
        ):
            if self._final or value.kind > var.kind:
                return False
            value = op(ops.LONG, value)
        users = self._users(block, at, var, value, is_plain)
        if users is None:
            return False
        for user in users:
            block[user] = _replaced(block[user], var, value, self._final)
        self._leave_trace(var, block[at:])
        if isinstance(value, Var) and value.local and not value.name:
            value.name = var.name
        if isinstance(value, Var) and value.local:
            value.is_traced |= var.is_traced
        for cell in value.reads:
            self._reads[cell] += uses - 1
        del block[at]
        return True

    def _leave_trace(self, var: Var, rest: Block) -> None:
        """For tracebacks: in the rest of its block, it can be read where its value came from."""
        given, caller = rest[0].value, rest[0].place.caller
        if isinstance(given, Const):
            var.became = given
        elif isinstance(given, Var) and given.local:
            is_steady = self._writes[given] <= 1 or given.name in ("", var.name)
            var.became = given if is_steady else None
        for stmt in walk(rest) if var.became and var.name else ():
            place = stmt.place
            while place.caller and place.caller != caller:
                place = place.caller
            var.last_line = max(var.last_line, place.line)

    def _users(
        self, block: Block, at: int, var: Var, value: Expr, is_plain: bool
    ) -> list[int] | None:
        users, left = [], self._reads[var]
        is_private = all(cell.local for cell in value.reads)
        inputs = set(value.reads)
        is_inert = is_private and not value.calls and not _is_volatile(value)
        for later in range(at + 1, len(block)):
            stmt = block[later]
            if is_inert and var not in stmt.reads and inputs.isdisjoint(stmt.writes):
                continue
            count = stmt.reads.count(var)
            left -= count
            if count:
                users.append(later)
                in_head = not isinstance(stmt, Loop) and stmt.head_reads.count(var) == count
                if not is_plain and not self._suits(stmt, var, value, in_head):
                    return None
                if not left and in_head:
                    return users if not self._final or self._is_first(stmt, var, value) else None
            if value.calls or self._changes(stmt, value):
                return None
            if not left:
                return users
        return None

    def _suits(self, stmt: Stmt, var: Var, value: Expr, in_head: bool) -> bool:
        """A value that takes work must not enter a loop or a `try`, nor make a line too long."""
        while not in_head:
            if isinstance(stmt, Loop):
                is_cell = isinstance(value, Item) and len(value.reads) == 1
                return is_cell and var in stmt.head_reads
            if value.calls or isinstance(stmt, Try):
                return False
            stmt = next(s for block in stmt.blocks for s in block if var in s.reads)
            in_head = not isinstance(stmt, Loop) and var in stmt.head_reads
        return sum(expr.width for expr in stmt.exprs) + value.width <= _WIDEST

    def _is_first(self, stmt: Stmt, var: Var, value: Expr) -> bool:
        """Whether what the statement works out before `var` can swap places with `value`."""
        steps = [step for expr in stmt.inputs() for step in subexpressions(expr)]
        last = max(number for number, step in enumerate(steps) if step is var)
        changed = set[Var]().union(*(self._written[c] for c in value.calls if isinstance(c, Proc)))
        for step in steps[:last]:
            if (step.array if isinstance(step, Item) else step) in changed:
                return False
            if value.calls and (step.calls or isinstance(step, NativeCall) or _is_volatile(step)):
                return False
            if step.calls and _is_volatile(value):
                return False
            if isinstance(step, Call) and not self._written[step.proc].isdisjoint(value.reads):
                return False
        return True

    def _sink(self, block: list[Stmt], at: int) -> bool:
        """Move the one use of a variable into the branches that give it its value."""
        if at + 1 >= len(block) or not isinstance(choice := block[at], If):
            return False
        user, tails = block[at + 1], list(_tails([choice]))
        if not isinstance(user, Assign | Return | If) or not user.exprs:
            return False
        var = (
            user.value.args[0]
            if isinstance(user.value, Op) and user.value.operation is ops.NOT
            else user.value
        )
        if not isinstance(var, Var) or not var.local or var.is_kept or self._reads[var] != 1:
            return False
        givers = [tail for tail in tails if isinstance(tail, Assign) and tail.target is var]
        if len(givers) != len(tails) or len(givers) != self._writes[var]:
            return False
        if any(giver.value.kind > var.kind for giver in givers) or (
            var.kind == STRING and var.capacity and not self._final
        ):
            return False
        if isinstance(user, Assign) and not isinstance(user.target, Var):
            return False
        if not self._final and any(giver.calls for giver in givers):
            return False
        copies: dict[Stmt, Block] = {
            giver: _with_value(user, var, giver.value, self._final) for giver in givers
        }
        if isinstance(user, If) and not _is_worth(user, list(copies.values())):
            return False
        block[at : at + 2] = mapped([choice], lambda stmt: copies.get(stmt, [stmt]))
        self._reads[var] = self._writes[var] = 0
        for stmt in (stmt for copy in copies.values() for stmt in copy):
            self._reads.update(stmt.reads)
            self._writes.update(stmt.writes)
        return True


def discarded(stmt: Assign) -> Block | None:
    """What is left of an assignment that nobody needs."""
    value = stmt.value
    if not stmt.calls:
        return []
    if value.calls != stmt.calls:
        return None
    is_statement = (
        isinstance(value, Call)
        or (isinstance(value, NativeCall) and value.native.is_procedure)
        or (isinstance(value, KeywordCall) and value.has_effect)
    )
    return [Do(stmt.place, value)] if is_statement else None


def _is_passed_on(stmt: Stmt, var: Var) -> bool:
    """Whether a statement only stores a variable, and so converts its value as that did."""
    is_stored = isinstance(stmt, Assign) and stmt.value is var and stmt.target.kind == var.kind
    return is_stored and stmt.reads.count(var) == 1


def _is_volatile(expr: Expr) -> bool:
    """Whether any call at all may change what it gives."""
    return expr.peeks or any(var.is_aliased for var in expr.reads)


def _may_poke(stmt: Stmt) -> bool:
    """A caught error changes what ERR gives."""
    catches = any(isinstance(inner, Try) for inner in walk([stmt]))
    return catches or bool(stmt.calls) or any(var.is_aliased for var in stmt.writes)


def _replaced(stmt: Stmt, var: Var, value: Expr, final: bool) -> Stmt:
    def rule(expr: Expr) -> Expr:
        return value if expr is var else expr if final else folded(expr)

    if var not in stmt.reads:
        return stmt
    if stmt.blocks:
        stmt = stmt.rebuilt(
            blocks=[[_replaced(s, var, value, final) for s in b] for b in stmt.blocks]
        )
    return with_exprs(stmt, rule)


def _with_value(user: Stmt, var: Var, value: Expr, final: bool) -> Block:
    copy = _replaced(user, var, value, final)
    if isinstance(copy, If) and isinstance(copy.value, Const):
        return copy.blocks[0 if copy.value.value else 1]
    return [copy]


def _is_worth(user: Stmt, copies: list[Block]) -> bool:
    """Whether moving an `if` into the branches before it repeats little."""
    statements = Counter(stmt for copy in copies for stmt in walk(copy))
    repeated = [stmt for stmt, count in statements.items() for _ in range(count - 1)]
    return sum(s.width for s in repeated) <= _CHEAP and not any(s.blocks for s in repeated)


def _tails(block: Block) -> Iterator[Stmt | None]:
    """The last statement of each way through a block."""
    if not block:
        yield None
    elif isinstance(block[-1], If):
        for inner in block[-1].blocks:
            yield from _tails(inner)
    elif not isinstance(block[-1], JUMPS):
        yield block[-1]


def _without_last(block: Block, is_idle: Callable[[Stmt], bool]) -> Block:
    """Drop a jump from the end of a block, if it only goes where the block's end leads."""
    if block and is_idle(block[-1]):
        return list(block[:-1])
    if block and isinstance(last := block[-1], If | Try):
        blocks = [_without_last(inner, is_idle) for inner in last.blocks]
        if any(new is not old for new, old in zip(blocks, last.blocks, strict=True)):
            return [*block[:-1], last.rebuilt(blocks=blocks)]
    return block


def _scope(scope: Scope) -> Block | None:
    def is_exit(stmt: Stmt) -> bool:
        return isinstance(stmt, Leave) and stmt.label is scope.label

    body = _without_last(scope.blocks[0], is_exit)
    if not any(map(is_exit, walk(body))):
        return body
    *before, last = body
    if isinstance(last, Loop) and not any(map(is_exit, walk(before))):
        return mapped(body, lambda s: [Leave(s.place, last.label) if is_exit(s) else s])
    return None if body is scope.blocks[0] else [scope.rebuilt(blocks=[body])]


def _as_arithmetic(choice: If) -> Block | None:
    """OPL's way to choose between two numbers: `3+(2 AND a>b)`."""
    if [len(block) for block in choice.blocks] != [1, 1]:
        return None
    (one,), (other,) = choice.blocks
    if not (isinstance(one, Assign) and isinstance(other, Assign) and one.target is other.target):
        return None
    if not (isinstance(one.value, Const) and isinstance(other.value, Const)):
        return None
    if not one.value.kind == other.value.kind == one.target.kind == INT:
        return None
    test, base = choice.value, other.value.value
    sign = Operator.MINUS if base and one.value.value < base else Operator.PLUS
    step = Const(one.value.value - base if sign is Operator.PLUS else base - one.value.value)
    if step.kind != INT or not is_mask(test):
        return None
    value = OplOp(Operator.AND, INT, step, test)
    return [one.rebuilt([one.target, OplOp(sign, INT, Const(base), value) if base else value])]


def _as_logic(test: Expr, one: Stmt, other: Stmt) -> Block | None:
    """Two branches that each give a truth value, one of them a constant."""
    both_assign = isinstance(one, Assign) and isinstance(other, Assign)
    both_return = (
        isinstance(one, Return) and isinstance(other, Return) and one.exprs and other.exprs
    )
    if not (both_return or (both_assign and one.exprs[0] is other.exprs[0])):
        return None
    if one.calls or other.calls or not (is_bool(one.value) and is_bool(other.value)):
        return None
    if one.value.kind != ZERO.kind or other.value.kind != ZERO.kind:
        return None
    if not isinstance(other.value, Const):
        test, one, other = op(ops.NOT, test), other, one
    if not isinstance(other.value, Const):
        return None
    if other.value == ZERO:
        value = op(ops.AND_THEN, test, one.value)
    else:
        value = op(ops.OR_ELSE, op(ops.NOT, test), one.value)
    return [one.rebuilt([*one.exprs[:-1], value])]
