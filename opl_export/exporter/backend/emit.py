"""Writes one procedure as lines of OPL.

Loops and branches become WHILE, DO and IF as far as OPL can nest them, which is eight deep, and
GOTO beyond that. `Try` becomes ONERR, and each jump out of one restores the outer handler.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from opl_export.exporter.backend.expressions import written
from opl_export.exporter.backend.names import name_locals
from opl_export.exporter.ir.machine import as_test, negated
from opl_export.exporter.ir.nodes import (
    ONE,
    ZERO,
    Again,
    Apply,
    Assign,
    Block,
    Const,
    Expr,
    If,
    Jump,
    Label,
    Leave,
    Loop,
    NativeCall,
    Proc,
    Raise,
    Return,
    Scope,
    Stmt,
    Try,
    Var,
    falls_through,
    only_jump,
    walk,
)
from opl_export.problems import Place, SourceProblem

LONGEST_LINE = 250
_DEEPEST = 8
_SHORT_LINE = 100


class Line(NamedTuple):
    text: str
    place: Place | None = None
    stmts: tuple[Stmt, ...] = ()
    """One for each piece that " :" parts the text into."""


@dataclass
class _Target:
    """A loop or scope that is being written."""

    handler: str
    start: str = ""
    end: str = ""


def declaration(name: str, size: int, capacity: int) -> str:
    numbers = ",".join(str(number) for number in (size, capacity) if number)
    return f"{name}({numbers})" if numbers else name


def declarations(keyword: str, declared: Iterable[str]) -> Iterator[Line]:
    line = ""
    for item in declared:
        if len(line) + len(item) > _SHORT_LINE:
            yield Line(f" {keyword} {line[1:]}")
            line = ""
        line += f",{item}"
    if line:
        yield Line(f" {keyword} {line[1:]}")


class ProcedureWriter:
    def __init__(
        self, proc: Proc, names: Mapping[Var | Proc, str], taken: Iterable[str] = ()
    ) -> None:
        self._proc = proc
        cells = {cell for stmt in proc.body for cell in (*stmt.reads, *stmt.writes)}
        natives = (word for call in _templates(proc) for word in re.findall(r"\w+[%&$](?!:)", call))
        shared = (names[cell] for cell in cells if not cell.local)
        self.locals = name_locals(proc, [*shared, *natives, *taken])
        self._globals = names
        self._targets: dict[Label, _Target] = {}
        self._loops: list[Label] = []
        self._handler = "OFF"
        self._labels = 0

    def _name(self, thing: Var | Proc) -> str:
        is_local = isinstance(thing, Var) and thing.local
        return self.locals[thing] if is_local and isinstance(thing, Var) else self._globals[thing]

    def heading(self) -> Line:
        parameters = ",".join(map(self._name, self._proc.parameters))
        brackets = f"({parameters})" if parameters else ""
        return Line(f"PROC {self._name(self._proc)}:{brackets}", self._proc.place)

    def body(self) -> list[Line]:
        sizes: dict[str, tuple[int, int]] = {}
        for var, name in self.locals.items():
            if var not in self._proc.parameters:
                sizes[name] = max(sizes.get(name, (0, 0)), (var.size, var.declared_length))
        declared = (declaration(name, *size) for name, size in sizes.items())
        lines = [
            *declarations("LOCAL", declared),
            *self._block(self._without_zeros(self._proc.body, set()), 0),
        ]
        for line in lines:
            if len(line.text) > LONGEST_LINE:
                raise SourceProblem(
                    line.place or self._proc.place,
                    "this makes a line too long for OPL",
                    "pass fewer values: put them in a dataclass",
                )
        return lines

    def _without_zeros(self, block: Block, assigned: set[str]) -> list[Stmt]:
        """A local starts as 0 or empty, so it need not first be made so."""
        kept: list[Stmt] = []
        for stmt in block:
            if stmt.blocks and not isinstance(stmt, Loop):
                first, *second = blocks = [self._without_zeros(b, assigned) for b in stmt.blocks]
                is_backwards = isinstance(stmt, If) and not first
                stmt = (
                    stmt.rebuilt([negated(stmt.value)], [*second, []])
                    if is_backwards
                    else stmt.rebuilt(blocks=blocks)
                )
            names = {self._name(var) for var in stmt.writes if var.local and not var.is_aliased}
            is_blank = isinstance(stmt, Assign) and stmt.value in (ZERO, Const(""))
            if not (is_blank and names - assigned and not stmt.writes[0].is_kept):
                kept.append(stmt)
            assigned |= names
        return kept

    def _text(self, expr: Expr) -> str:
        return written(expr, self._name)

    def _test(self, expr: Expr) -> str:
        return self._text(as_test(expr))

    def _label(self, stem: str) -> str:
        self._labels += 1
        return f"{stem}{self._labels}"

    def _block(self, block: Block, depth: int) -> list[Line]:
        lines: list[Line] = []
        was_simple = False
        for stmt in block:
            if stmt.blocks:
                lines += self._compound(stmt, depth)
            else:
                text = self._simple(stmt)
                last = lines[-1] if was_simple else None
                if (
                    last
                    and _same_line(last.place, stmt.place)
                    and len(last.text + text) < _SHORT_LINE
                ):
                    lines[-1] = _joined([last, _line(text, depth, stmt)], last)
                else:
                    lines.append(_line(text, depth, stmt))
            was_simple = not stmt.blocks
        return lines

    def _simple(self, stmt: Stmt) -> str:
        if isinstance(stmt, Assign):
            return f"{self._text(stmt.target)}={self._text(stmt.value)}"
        if isinstance(stmt, Return | Raise):
            keyword = "RETURN" if isinstance(stmt, Return) else "RAISE"
            return " ".join([keyword, *map(self._text, stmt.exprs)])
        if not isinstance(stmt, Jump):
            return self._text(stmt.value)
        target = self._targets[stmt.label]
        restore = "" if target.handler == self._handler else f"ONERR {target.handler} :"
        if self._loops and self._loops[-1] is stmt.label:
            return restore + ("BREAK" if isinstance(stmt, Leave) else "CONTINUE")
        if isinstance(stmt, Again):
            target.start = target.start or self._label("top")
            return f"{restore}GOTO {target.start}"
        target.end = target.end or self._label("out")
        return f"{restore}GOTO {target.end}"

    def _compound(self, stmt: Stmt, depth: int) -> list[Line]:
        if isinstance(stmt, Try):
            return self._try(stmt, depth)
        is_flat = not any(inner.blocks for block in stmt.blocks for inner in block)
        may_nest = depth + 1 < _DEEPEST or is_flat
        if isinstance(stmt, If):
            return self._if(stmt, depth) if may_nest else self._if_by_goto(stmt, depth)
        assert isinstance(stmt, Loop | Scope)
        target = self._targets[stmt.label] = _Target(self._handler)
        if isinstance(stmt, Scope):
            lines = self._block(stmt.blocks[0], depth)
        else:
            lines = self._loop(stmt, depth) if may_nest else self._loop_by_goto(stmt, target, depth)
            lines[:0] = [_line(f"{target.start}::", depth, stmt)] if target.start else []
        del self._targets[stmt.label]
        return lines + ([_line(f"{target.end}::", depth, stmt)] if target.end else [])

    def _if(self, stmt: If, depth: int) -> list[Line]:
        lines, keyword = [], "IF"
        rest: Block = [stmt]
        while len(rest) == 1 and isinstance(link := rest[0], If):
            lines += self._clause(
                f"{keyword} {self._test(link.value)}", link, link.blocks[0], depth
            )
            keyword, rest = "ELSEIF", link.blocks[1]
        if rest:
            lines += self._clause("ELSE", rest[0], rest, depth)
        lines.append(_line("ENDIF", depth, stmt))
        if len(lines) == 2 + bool(rest) and not any(s.blocks for b in stmt.blocks for s in b):
            whole = _joined(lines, lines[0])
            return [whole] if len(whole.text.strip()) < _SHORT_LINE else lines
        return lines

    def _clause(self, head: str, stmt: Stmt, block: Block, depth: int) -> list[Line]:
        body = self._block(block, depth + 1)
        if (
            len(body) == 1
            and not any(s.blocks for s in block)
            and len(head + body[0].text) < _SHORT_LINE
        ):
            return [_joined([_line(head, depth, stmt), *body], body[0])]
        return [_line(head, depth, stmt), *body]

    def _if_by_goto(self, stmt: If, depth: int) -> list[Line]:
        then, otherwise = stmt.blocks
        skip = self._label("not")
        lines = [_line(f"IF {self._test(negated(stmt.value))} :GOTO {skip} :ENDIF", depth, stmt)]
        lines += self._block(then, depth)
        end = self._label("end") if otherwise and falls_through(then) else ""
        lines += [_line(f"GOTO {end}", depth, stmt)] if end else []
        lines += [_line(f"{skip}::", depth, stmt), *self._block(otherwise, depth)]
        return lines + ([_line(f"{end}::", depth, stmt)] if end else [])

    def _loop(self, stmt: Loop, depth: int) -> list[Line]:
        body, head, foot = stmt.blocks[0], f"WHILE {self._test(stmt.value)}", "ENDWH"
        last = body[-1] if body else stmt
        continues = any(isinstance(s, Again) and s.label is stmt.label for s in walk(body))
        ends_in_test = isinstance(last, If) and only_jump(last.blocks[0], stmt.label)
        if stmt.value == ONE and ends_in_test and not last.blocks[1] and not continues:
            body, head, foot = body[:-1], "DO", f"UNTIL {self._test(last.value)}"
        self._loops.append(stmt.label)
        lines = self._block(body, depth + 1)
        self._loops.pop()
        lines = [
            _line(head, depth, stmt),
            *lines,
            _line(foot, depth, last if head == "DO" else stmt),
        ]
        if len(lines) == 3 and not any(s.blocks for s in body):
            whole = _joined(lines, lines[1])
            return [whole] if len(whole.text.strip()) < _SHORT_LINE else lines
        return lines

    def _loop_by_goto(self, stmt: Loop, target: _Target, depth: int) -> list[Line]:
        leaving = If(stmt.place, negated(stmt.value), [Leave(stmt.place, stmt.label)])
        test = [] if stmt.value == ONE else [leaving]
        return self._block([*test, *stmt.blocks[0], Again(stmt.place, stmt.label)], depth)

    def _try(self, stmt: Try, depth: int) -> list[Line]:
        def own(text: str) -> Line:
            """No statement of Python's, so that the debugger passes it."""
            return Line(" " * (depth + 1) + text, stmt.place)

        body, handler = stmt.blocks
        outer, self._handler = self._handler, self._label("err")
        label = self._handler
        lines = [own(f"ONERR {label}"), *self._block(body, depth)]
        self._handler = outer
        end = self._label("ok") if falls_through(body) else ""
        lines += [own(f"ONERR {outer} :GOTO {end}")] if end else []
        lines.append(own(f"{label}:: :ONERR {outer}"))
        lines += self._block(handler, depth)
        return lines + ([own(f"{end}::")] if end else [])


def _line(text: str, depth: int, stmt: Stmt) -> Line:
    return Line(" " * (depth + 1) + text, stmt.place, (stmt,) * (text.count(" :") + 1))


def _joined(lines: list[Line], chief: Line) -> Line:
    text = " :".join([lines[0].text, *(line.text.strip() for line in lines[1:])])
    return Line(text, chief.place, tuple(stmt for line in lines for stmt in line.stmts))


def _same_line(one: Place | None, other: Place) -> bool:
    return one is not None and (one.file, one.line) == (other.file, other.line)


def _templates(proc: Proc) -> Iterator[str]:
    waiting = [expr for stmt in walk(proc.body) for expr in stmt.exprs]
    while waiting:
        if isinstance(expr := waiting.pop(), Apply):
            waiting += expr.args
            if isinstance(expr, NativeCall):
                yield expr.native.template
