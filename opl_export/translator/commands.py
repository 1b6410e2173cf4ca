"""Parses the commands that run straight through: those of the table, and a few others."""

from opl_export.language.errors import Error
from opl_export.language.keywords import (
    COMMANDS,
    FLOAT,
    INT,
    LONG,
    OPCODES,
    STRING,
    TRAPPABLE,
    Keyword,
    Op,
)
from opl_export.translator.expressions import Expressions
from opl_export.translator.tokens import LOGICAL_NAMES, Token
from opl_export.translator.tree import Command, Expression

MOST_FIELDS = 32
PRINTS = {
    "PRINT": (Op.PRINT_SPACE, Op.PRINT_LINE),
    "LPRINT": (Op.LPRINT_SPACE, Op.LPRINT_LINE),
    "GPRINT": (Op.GPRINT_SPACE, None),
}
_REFERENCE_TYPES = {"%": INT, "&": LONG, ".": FLOAT, "$": STRING}


class Commands:
    """Each method starts after its keyword, which it is given."""

    def __init__(self, expressions: Expressions) -> None:
        self.expressions, self.cursor = expressions, expressions.cursor
        self.own_grammars = {
            "CREATE": self._open,
            "EDIT": self._input,
            "INPUT": self._input,
            "OPEN": self._open,
            "OPENR": self._open,
            "TRAP": self._trap,
            "USE": self._use,
        }

    def command(self, token: Token) -> Command:
        if grammar := self.own_grammars.get(token.kind):
            return grammar(token)
        keyword = COMMANDS[token.kind]
        cursor = self.cursor
        word = cursor.token.kind
        if word in keyword.switches:
            cursor.advance()
            if not (keyword.after_on and word == "ON"):
                return Command(token, (), keyword.switches[word])
        elif keyword.after_on or not keyword.codes:
            raise cursor.refusal(Error.SYNTAX, f"{keyword.name} takes ON or OFF")
        operands = self._arguments(keyword)
        code = keyword.codes.get(len(operands))
        if code is None:
            counts = " or ".join(map(str, keyword.codes))
            raise cursor.refusal(Error.SYNTAX, f"{keyword.name} takes {counts} arguments")
        return Command(token, operands, code)

    def _arguments(self, keyword: Keyword) -> list[Expression]:
        cursor = self.cursor
        operands: list[Expression] = []
        needs_comma = False
        for letter in keyword.signature:
            if letter == "|":
                if not cursor.accept(","):
                    break
                needs_comma = False
            elif letter == "?":
                if cursor.token.kind == "end":
                    break
            else:
                if needs_comma:
                    cursor.comma()
                operands.append(self._argument(letter))
                needs_comma = True
        return operands

    def _argument(self, letter: str) -> Expression:
        expressions, cursor = self.expressions, self.cursor
        if letter.islower():
            return expressions.value(letter)
        if letter in _REFERENCE_TYPES:
            return expressions.typed_reference(_REFERENCE_TYPES[letter], Error.TYPE_MISMATCH)
        if letter == "I":
            return expressions.address(INT, Error.TYPE_MISMATCH)
        if letter == "W":
            if cursor.token.kind not in ("array", "#"):
                raise cursor.refusal(Error.SYNTAX, "an integer array is needed here, as in a%()")
            return expressions.address(INT, Error.SYNTAX)
        if cursor.token.kind == "array" and cursor.token.type != STRING:
            raise cursor.refusal(Error.TYPE_MISMATCH, "a string array is needed here")
        if not cursor.at_whole_array():
            raise cursor.refusal(Error.SYNTAX, "a whole string array is needed here, as in a$()")
        return expressions.reference()

    def print(self, token: Token) -> list[Command]:
        """print = (PRINT | LPRINT | gPRINT) (expression ("," | ";"))* expression?"""
        cursor = self.cursor
        space, new_line = PRINTS[token.kind]
        commands = []
        ends_line = True
        while cursor.token.kind != "end":
            item = self.expressions.expression()
            code = [OPCODES[token.kind] + item.type]
            ends_line = cursor.token.kind == "end"
            if cursor.accept(","):
                code.append(space)
            elif not (ends_line or cursor.accept(";")):
                raise cursor.refusal(Error.SYNTAX, "a comma or a semicolon must follow")
            commands.append(Command(token, (item,), bytes(code)))
        if ends_line and new_line is not None:
            commands.append(Command(token, (), bytes([new_line])))
        return commands

    def _trap(self, _: Token) -> Command:
        """trap = TRAP command"""
        if self.cursor.token.kind not in TRAPPABLE:
            raise self.cursor.refusal(Error.SYNTAX, "TRAP cannot go before this: use ONERR")
        command = self.command(self.cursor.advance())
        command.code = bytes([OPCODES["TRAP"]]) + command.code
        return command

    def _input(self, token: Token) -> Command:
        """input = (INPUT | EDIT) variable"""
        target = self.cursor.token
        if target.kind not in ("variable", "array", "field", "memory"):
            raise self.cursor.refusal(Error.SYNTAX, f"{token.kind} takes a variable")
        if token.kind == "EDIT" and target.type != STRING:
            raise self.cursor.refusal(Error.SYNTAX, "EDIT takes a string variable")
        opcode = OPCODES["INPUT"] + target.type if token.kind == "INPUT" else OPCODES["EDIT"]
        return Command(token, (self.expressions.variable(is_reference=True),), bytes([opcode]))

    def _open(self, token: Token) -> Command:
        """open = (CREATE | OPEN | OPENR) expression "," logical ("," name)+"""
        cursor = self.cursor
        file = self.expressions.typed(STRING)
        cursor.comma()
        code = bytes([OPCODES[token.kind], self._logical()])
        cursor.comma()
        fields: list[bytes] = []
        while not fields or cursor.accept(","):
            field = cursor.expect("variable", Error.BAD_FIELD_NAME, "a field's name is needed")
            fields.append(bytes([field.type, len(field.value)]) + field.value.encode("cp850"))
        if len(fields) > MOST_FIELDS:
            raise cursor.refusal(Error.BAD_FIELD_LIST, f"a file has {MOST_FIELDS} fields at most")
        return Command(token, (file,), b"".join([code, *fields, b"\xff"]))

    def _use(self, token: Token) -> Command:
        """use = USE logical"""
        return Command(token, (), bytes([OPCODES["USE"], self._logical()]))

    def _logical(self) -> int:
        token = self.cursor.token
        if token.kind != "variable" or token.value not in LOGICAL_NAMES:
            raise self.cursor.refusal(Error.BAD_LOGICAL_NAME, "this names an open file")
        return LOGICAL_NAMES.index(self.cursor.advance().value)
