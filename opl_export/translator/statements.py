"""Parses the body of a procedure."""

import struct
from collections.abc import Callable

from opl_export.language.errors import Error
from opl_export.language.keywords import COMMANDS, FLOAT, INT, OPCODES, Op, Type
from opl_export.translator import conversions
from opl_export.translator.commands import PRINTS, Commands
from opl_export.translator.cursor import Cursor
from opl_export.translator.expressions import Expressions
from opl_export.translator.scope import Scope
from opl_export.translator.tokens import Token
from opl_export.translator.tree import (
    REFERENCE_BYTES,
    Branch,
    Command,
    DoUntil,
    Expression,
    If,
    Jump,
    Label,
    LoopJump,
    Statement,
    While,
)

DEEPEST_STRUCTURE = 8
MOST_VECTOR_LABELS = 256

_BLOCK_ENDS = frozenset({"ELSE", "ELSEIF", "ENDIF", "ENDWH", "UNTIL"})
_OUTER_WORDS = frozenset(
    {"APP", "ENDA", "ENDP", "ENDV", "EXT", "GLOBAL", "ICON", "LOCAL", "ON", "PATH", "PROC", "TYPE"}
)


class Statements:
    def __init__(self, cursor: Cursor, scope: Scope, result: Type) -> None:
        self.cursor, self.result = cursor, result
        self.expressions = Expressions(cursor, scope)
        self.commands = Commands(self.expressions)
        self._labels: set[str] = set()
        self._structures: list[Token] = []
        self._last_kind = ""
        self._grammars: dict[str, Callable[[Token], Statement]] = {
            "BREAK": self._loop_jump,
            "CONTINUE": self._loop_jump,
            "DO": self._do,
            "GOTO": self._goto,
            "IF": self._if,
            "ONERR": self._goto,
            "RETURN": self._return,
            "VECTOR": self._vector,
            "WHILE": self._while,
        }

    def body(self) -> list[Statement]:
        """body = block ENDP"""
        cursor = self.cursor
        statements = self._block()
        word = cursor.token.kind
        if word in _BLOCK_ENDS:
            raise cursor.refusal(Error.STRUCTURE_FAULT, f"this {word} belongs to nothing")
        if word in ("LOCAL", "GLOBAL"):
            raise cursor.refusal(Error.SYNTAX, f"{word} must come before the first statement")
        token = cursor.expect("ENDP", Error.SYNTAX, f"{word} has no place here; is ENDP missing?")
        if (end := cursor.end_statement()).value:
            raise end.refusal(Error.SYNTAX, "ENDP must end its line")
        # Even a blank line after the last RETURN brings this second one.
        if self._last_kind != "RETURN":
            statements.append(Command(token, (), bytes([Op.RETURN_NOTHING + self.result])))
        return statements

    def _block(self) -> list[Statement]:
        """block = (label | statement? end)*"""
        cursor = self.cursor
        statements: list[Statement] = []
        while (kind := cursor.token.kind) not in _BLOCK_ENDS and kind not in _OUTER_WORDS:
            if kind == "label":
                statements.append(self._label(cursor.advance()))
                continue
            if kind in PRINTS:
                statements += self.commands.print(cursor.advance())
            elif kind != "end":
                statements.append(self._statement())
            cursor.end_statement()
            self._last_kind = kind
        return statements

    def _statement(self) -> Statement:
        cursor, expressions = self.cursor, self.expressions
        token = cursor.token
        kind = token.kind
        if kind in ("variable", "array", "field", "memory"):
            target = expressions.variable(is_reference=True)
            cursor.expect("=", Error.SYNTAX, "this is no command, so = must follow its name")
            value = expressions.typed(token.type)
            return Command(token, (target, value), bytes([Op.ASSIGN + token.type]))
        if grammar := self._grammars.get(kind):
            return grammar(cursor.advance())
        if kind in COMMANDS or kind in self.commands.own_grammars:
            return self.commands.command(cursor.advance())
        if kind in ("call", "by_name", "function"):
            node = (
                expressions.function() if kind == "function" else expressions.call(REFERENCE_BYTES)
            )
            return Command(token, (node,), bytes([Op.DROP + token.type]))
        if kind == "eof":
            raise cursor.refusal(Error.MISSING_ENDP, "the source ends inside a procedure")
        raise cursor.refusal(Error.SYNTAX, "a statement cannot start with this")

    def _label(self, token: Token) -> Label:
        if token.value in self._labels:
            raise token.refusal(Error.DUPLICATE_NAME, f"the label {token.value} is there twice")
        self._labels.add(token.value)
        return Label(token)

    def _target(self) -> Token:
        """target = name "::"?"""
        token = self.cursor.token
        if token.kind != "label" and (token.kind, token.type) != ("variable", FLOAT):
            raise self.cursor.refusal(Error.MISSING_LABEL, token.no_name("a label is needed here"))
        return self.cursor.advance()

    def _goto(self, token: Token) -> Statement:
        """goto = (GOTO | ONERR) target | ONERR OFF"""
        code = bytes([OPCODES[token.kind]])
        if token.kind == "ONERR" and self.cursor.accept("OFF"):
            return Command(token, (), code + bytes(2))
        return Jump(token, (), code, (self._target(),))

    def _vector(self, token: Token) -> Statement:
        """vector = VECTOR expression end+ (target ("," target)* end+)+ ENDV"""
        cursor = self.cursor
        index = self.expressions.typed(INT)
        labels: list[Token] = []
        while True:
            if not (labels and cursor.accept(",")):
                cursor.end_statement()
                cursor.skip_empty_statements()
                if labels and cursor.accept("ENDV"):
                    break
            if len(labels) == MOST_VECTOR_LABELS:
                raise cursor.refusal(Error.SYNTAX, f"VECTOR takes {len(labels)} labels at most")
            labels.append(self._target())
        return Jump(token, (index,), struct.pack("<BH", OPCODES["VECTOR"], len(labels)), labels)

    def _return(self, token: Token) -> Statement:
        """return = RETURN expression?"""
        if self.cursor.token.kind == "end":
            return Command(token, (), bytes([Op.RETURN_NOTHING + self.result]))
        return Command(token, (self.expressions.typed(self.result),), bytes([OPCODES["RETURN"]]))

    def _loop_jump(self, token: Token) -> Statement:
        if all(structure.kind == "IF" for structure in self._structures):
            raise token.refusal(Error.STRUCTURE_FAULT, f"{token.kind} is outside any loop")
        return LoopJump(token)

    def _if(self, token: Token) -> Statement:
        """if = IF condition end block (ELSEIF condition end block)* (ELSE block)? ENDIF"""
        cursor = self.cursor
        self._open(token)
        branches: list[Branch] = []
        while not branches or cursor.token.kind == "ELSEIF":
            start = cursor.advance() if branches else token
            condition = self._condition()
            cursor.end_statement()
            branches.append(Branch(start, condition, self._block()))
        otherwise = self._block() if cursor.accept("ELSE") else None
        self._close("ENDIF")
        return If(branches, otherwise)

    def _while(self, token: Token) -> Statement:
        """while = WHILE condition block ENDWH"""
        self._open(token)
        loop = While(token, self._condition(), self._block())
        self._close("ENDWH")
        return loop

    def _do(self, token: Token) -> Statement:
        """do = DO block UNTIL condition"""
        self._open(token)
        body = self._block()
        return DoUntil(self._close("UNTIL"), self._condition(), body)

    def _condition(self) -> Expression:
        start = self.cursor.token
        return conversions.condition(self.expressions.expression(), start)

    def _open(self, token: Token) -> None:
        if len(self._structures) == DEEPEST_STRUCTURE:
            raise token.refusal(
                Error.TOO_COMPLEX, f"IF, WHILE and DO nest {DEEPEST_STRUCTURE} deep at most"
            )
        self._structures.append(token)

    def _close(self, word: str) -> Token:
        start = self._structures.pop()
        detail = f"the {start.kind} of line {start.line} needs its {word} first"
        return self.cursor.expect(word, Error.STRUCTURE_FAULT, detail)
