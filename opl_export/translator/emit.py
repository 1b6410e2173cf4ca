"""A parsed procedure to QCode."""

import struct
from collections.abc import Sequence

from opl_export.language import opo
from opl_export.language.errors import Error
from opl_export.language.keywords import OPCODES, Op
from opl_export.translator.scope import Symbol
from opl_export.translator.tokens import Token
from opl_export.translator.tree import (
    REFERENCE_BYTES,
    STACK_BYTES,
    Binary,
    Branch,
    Call,
    Command,
    DoUntil,
    Expression,
    If,
    Jump,
    Label,
    LoopJump,
    Procedure,
    Statement,
    Value,
    Variable,
    While,
)

LONGEST_CODE = 0xFFFF
_TYPE_MARKS = b"%&\0$"
_GOTO = OPCODES["GOTO"]
_REFERENCE, _INDIRECT = Op.REFERENCE.value, Op.INDIRECT.value

Lines = list[tuple[int, int, int]]
"""The offset at which each statement's code starts, and its line and column."""


def emit(procedure: Procedure) -> tuple[opo.Procedure, Lines]:
    procedure.scope.lay_out()
    emitter = _Emitter()
    emitter.block(procedure.body)
    emitter.link()
    if len(emitter.code) > LONGEST_CODE:
        raise procedure.name.refusal(Error.NO_MEMORY, "a procedure's code must fit in 64 KB")
    code = bytes(emitter.code)
    return procedure.scope.describe(procedure.name, code, emitter.deepest), emitter.lines


class _Emitter:
    """Counts the stack as the ROM's translator does, which is not always as it will be used."""

    def __init__(self) -> None:
        self.code = bytearray()
        self.lines: Lines = []
        self.deepest = 0
        self._depth = 0
        self._labels: dict[str, int] = {}
        self._unlinked: list[tuple[int, int, Token]] = []
        self._loops: list[dict[str, list[int]]] = []

    def link(self) -> None:
        for start, at, label in self._unlinked:
            if label.value not in self._labels:
                raise label.refusal(Error.MISSING_LABEL, f"this procedure has no {label.value}::")
            self._set_distance(start, at, self._labels[label.value])

    def block(self, statements: Sequence[Statement]) -> None:
        for statement in statements:
            match statement:
                case Command():
                    self._start(statement.token, statement.operands)
                    self.code += statement.code
                case If():
                    self._if(statement)
                case While() | DoUntil():
                    self._loop(statement)
                case LoopJump():
                    self._start(statement.token, ())
                    self._loops[-1][statement.token.kind].append(self._jump(_GOTO))
                case Label():
                    self._labels[statement.token.value] = len(self.code)
                case Jump():
                    self._start(statement.token, statement.operands)
                    start = len(self.code)
                    self.code += statement.code
                    for label in statement.labels:
                        self._unlinked.append((start, len(self.code), label))
                        self.code += bytes(2)

    def _start(self, token: Token, operands: Sequence[Expression]) -> None:
        self.lines.append((len(self.code), token.line, token.column))
        self._depth = 0
        for operand in operands:
            self._expression(operand)

    def _if(self, statement: If) -> None:
        exits = []
        for branch in statement.branches:
            skip = self._test(branch)
            self.block(branch.body)
            if branch is not statement.branches[-1] or statement.otherwise is not None:
                exits.append(self._jump(_GOTO))
            self._aim([skip], len(self.code))
        self.block(statement.otherwise or ())
        self._aim(exits, len(self.code))

    def _loop(self, loop: Branch) -> None:
        jumps: dict[str, list[int]] = {"BREAK": [], "CONTINUE": []}
        self._loops.append(jumps)
        top = test = len(self.code)
        if isinstance(loop, While):
            jumps["BREAK"].append(self._test(loop))
            self.block(loop.body)
            jumps["CONTINUE"].append(self._jump(_GOTO))
        else:
            self.block(loop.body)
            test = len(self.code)
            self._aim([self._test(loop)], top)
        self._aim(jumps["CONTINUE"], test)
        self._aim(jumps["BREAK"], len(self.code))
        self._loops.pop()

    def _test(self, branch: Branch) -> int:
        self._start(branch.token, (branch.condition,))
        return self._jump(Op.BRANCH_IF_FALSE)

    def _jump(self, opcode: int) -> int:
        """Emit a jump that is yet to be aimed, and return where it starts."""
        self.code += bytes([opcode, 0, 0])
        return len(self.code) - 3

    def _aim(self, jumps: list[int], target: int) -> None:
        for start in jumps:
            self._set_distance(start, start + 1, target)

    def _set_distance(self, start: int, at: int, target: int) -> None:
        struct.pack_into("<H", self.code, at, (target - start) & 0xFFFF)

    def _expression(self, node: Expression) -> None:
        code, start = self.code, self._depth
        if isinstance(node, Value):
            for operand in node.operands:
                self._expression(operand)
            code += node.code
            self._reach(start + node.size)
        elif isinstance(node, Variable):
            self._variable(node)
            self._reach(start + (REFERENCE_BYTES if node.is_reference else STACK_BYTES[node.type]))
        elif isinstance(node, Binary):
            self._expression(node.left)
            if node.widening:
                code.append(node.widening.opcode)
            self._expression(node.right)
            if node.widening:
                # The ROM counts the wider left side only once it has seen the right.
                self._reach(self._depth + node.widening.growth)
            code.append(node.opcode)
            self._reach(self._depth + node.growth)
        elif isinstance(node, Call):
            self._call(node)
            self._reach(start + node.size)
        else:
            self._expression(node.operand)
            code.append(node.opcode)
            self._reach(self._depth + node.growth)

    def _variable(self, node: Variable) -> None:
        symbol = node.symbol
        opcode = node.type + _REFERENCE * node.is_reference + _INDIRECT * symbol.is_indirect
        if node.index:
            self._expression(node.index)
            opcode += Op.ELEMENT
        self.code += struct.pack("<BH", opcode, symbol.offset)

    def _call(self, node: Call) -> None:
        if isinstance(node.callee, Symbol):
            call = struct.pack("<BH", Op.CALL, node.callee.offset)
        else:
            self._expression(node.callee)
            call = bytes([Op.CALL_BY_NAME, len(node.arguments), _TYPE_MARKS[node.type]])
        for argument in node.arguments:
            self._expression(argument)
            self.code += bytes([Op.BYTE_AS_INT, argument.type])
        self._reach(self._depth + 2 * len(node.arguments))
        self.code += call

    def _reach(self, depth: int) -> None:
        self._depth = depth = depth & 0xFFFF
        if depth > self.deepest:
            self.deepest = depth
