"""Parses expressions: operators, variables, calls and functions."""

from opl_export.language import keywords
from opl_export.language.errors import Error
from opl_export.language.keywords import FLOAT, FUNCTIONS, INT, LONG, STRING, Keyword, Op, Type
from opl_export.translator import conversions
from opl_export.translator.cursor import Cursor
from opl_export.translator.scope import Scope, Storage
from opl_export.translator.tokens import Token
from opl_export.translator.tree import (
    REFERENCE_BYTES,
    STACK_BYTES,
    Call,
    Expression,
    Value,
    Variable,
)

VALUE_TYPES = {"i": INT, "l": LONG, "f": FLOAT, "s": STRING}
TYPE_NAMES = ("an integer", "a long", "a float", "a string")

# The bytes free on the stack of the ROM's translator, and what each nested thing takes of them.
_ROOM = 1660
_INDEX_COST, _CALL_COST, _FUNCTION_COST, _LIST_COST = 60, 56, 42, 32

_BRACKET, PREFIX, POWER = 0, 5, 6
PRECEDENCE = {
    "AND": 1, "OR": 1, "<": 2, "<=": 2, ">": 2, ">=": 2, "=": 2, "<>": 2,
    "+": 3, "-": 3, "*": 4, "/": 4, "**": POWER,
}  # fmt: skip
_ENDS = frozenset({"end", ",", ";", "#", ")", "eof"})
_FIRST_ELEMENT = Value(INT, (), bytes([Op.BYTE_AS_INT, 1]), 0)

# Operators that wait for a right side: the precedence, the token, and the left side if any.
_Pending = list[tuple[int, Token, Expression | None]]


class Expressions:
    def __init__(self, cursor: Cursor, scope: Scope) -> None:
        self.cursor, self.scope = cursor, scope
        self._room = _ROOM

    def typed(self, type: Type) -> Expression:
        start = self.cursor.token
        return conversions.convert(self.expression(), type, start)

    def value(self, letter: str) -> Expression:
        """An argument that a signature describes with a small letter."""
        if letter != "a":
            return self.typed(VALUE_TYPES[letter])
        start = self.cursor.token
        return conversions.to_address(self.expression(), start)

    def expression(self) -> Expression:
        """expression = term (operator term "%"?)*
        term       = ("-" | NOT)* (operand | "(" expression ")")
        """
        cursor = self.cursor
        if self._room < 0:
            raise cursor.refusal(Error.TOO_COMPLEX, "calls and indices are nested too deeply")
        pending: _Pending = []
        brackets = 0
        while True:
            while (kind := cursor.token.kind) in ("-", "NOT", "("):
                pending.append((_BRACKET if kind == "(" else PREFIX, cursor.advance(), None))
                brackets += kind == "("
            node = self.operand()
            while (kind := cursor.token.kind) == "%" or (kind == ")" and brackets):
                if kind == "%":
                    node = self._percentage(pending, node)
                else:
                    node = _reduce(pending, node, _BRACKET + 1)
                    pending.pop()
                    brackets -= 1
                cursor.advance()
            precedence = PRECEDENCE.get(kind)
            if precedence is None:
                break
            if pending and precedence != POWER:
                node = _reduce(pending, node, precedence)
            pending.append((precedence, cursor.advance(), node))
        if kind not in _ENDS:
            raise cursor.refusal(
                Error.SYNTAX, "an operator or the end of the statement must follow"
            )
        if pending:
            node = _reduce(pending, node, _BRACKET + 1)
            if brackets:
                raise pending[-1][1].refusal(Error.BRACKETS, "this bracket is never closed")
        return node

    def _percentage(self, pending: _Pending, node: Expression) -> Expression:
        while pending and pending[-1][0] == PREFIX:
            node = conversions.unary(pending.pop()[1], node)
        if not pending or pending[-1][1].kind not in keywords.PERCENT_OPERATORS:
            raise self.cursor.refusal(Error.SYNTAX, "a percentage follows +, -, *, /, < or >")
        _, operator, left = pending.pop()
        assert left is not None
        return conversions.percentage(left, operator, node)

    def operand(self) -> Expression:
        """operand = constant | variable | call | function"""
        token = self.cursor.token
        kind = token.kind
        if kind in ("variable", "array", "field", "memory"):
            return self.variable(is_reference=False)
        if kind == "constant":
            return conversions.constant(token.type, self.cursor.advance().value)
        if kind == "function":
            return self.function()
        if kind in ("call", "by_name"):
            return self.call(STACK_BYTES[token.type])
        if kind != "character":
            raise self.cursor.refusal(Error.SYNTAX, "a value is needed here")
        if not token.value:
            raise token.refusal(Error.ILLEGAL_CHARACTER, "a character must follow %")
        return conversions.constant(INT, self.cursor.advance().value[0])

    def variable(self, *, is_reference: bool, whole_array: bool = False) -> Expression:
        """variable = name | name "(" expression ")" | logical "." name | "M0" ... "M9" """
        token = self.cursor.advance()
        size = REFERENCE_BYTES if is_reference else STACK_BYTES[token.type]
        if token.kind == "memory":
            opcode = Op.MEMORY_REFERENCE if is_reference else Op.MEMORY
            return Value(FLOAT, (), bytes([opcode, int(token.value[1])]), size)
        if token.kind == "field":
            logical, name = token.value
            code = bytes([Op.FIELD + Op.REFERENCE * is_reference + token.type, logical])
            return Value(
                token.type, (conversions.constant(STRING, name.encode("cp850")),), code, size
            )
        symbol = self.scope.variable(token)
        if is_reference and symbol.storage is Storage.PARAMETER:
            raise token.refusal(
                Error.BAD_ASSIGNMENT, f"{symbol.name} is a parameter: copy it to a LOCAL first"
            )
        index = None
        if symbol.is_array:
            self._room -= _INDEX_COST
            index = _FIRST_ELEMENT if whole_array else self.typed(INT)
            self._room += _INDEX_COST
            self.cursor.expect(")", Error.BAD_INDEX, "an array takes one index")
        return Variable(token.type, symbol, index, is_reference)

    def reference(self) -> Expression:
        """reference = name | name "(" expression? ")" """
        if self.cursor.token.kind not in ("variable", "array"):
            raise self.cursor.refusal(Error.BAD_ARGUMENT, "a variable is needed here")
        return self.variable(is_reference=True, whole_array=self.cursor.at_whole_array())

    def typed_reference(self, type: Type | None, mismatch: Error) -> Expression:
        start = self.cursor.token
        node = self.reference()
        if type is not None and node.type != type:
            raise start.refusal(mismatch, f"{TYPE_NAMES[type]} variable is needed here")
        return node

    def address(self, type: Type | None, mismatch: Error) -> Expression:
        """address = reference | "#" expression"""
        if self.cursor.accept("#"):
            return self.typed(INT)
        node = self.typed_reference(type, mismatch)
        return Value(INT, (node,), _addr_code(node), REFERENCE_BYTES)

    def call(self, size: int) -> Expression:
        """call = (name ":" | "@" type "(" expression ")" ":") ("(" arguments ")")?"""
        cursor = self.cursor
        token = cursor.advance()
        name = None
        self._room -= _CALL_COST
        if token.kind == "by_name":
            name = self.typed(STRING)
            cursor.expect(")", Error.SYNTAX, "a call by name is written @(name$):")
            if not (end := cursor.end_statement()).value:
                raise end.refusal(Error.SYNTAX, "a call by name is written @(name$):")
        arguments = []
        if cursor.accept("("):
            arguments.append(self.expression())
            while self._separator():
                arguments.append(self.expression())
            cursor.expect(")", Error.SYNTAX, "the arguments must end with a bracket")
        self._room += _CALL_COST
        return Call(token.type, name or self.scope.callee(token, len(arguments)), arguments, size)

    def function(self) -> Expression:
        """function = name ("(" arguments ")")?"""
        cursor = self.cursor
        token = cursor.advance()
        keyword: Keyword = token.value
        size = STACK_BYTES[token.type]
        if not keyword.signature or (keyword.name == "MENU" and cursor.token.kind != "("):
            return Value(token.type, (), keyword.codes[0], size)
        cursor.expect("(", Error.SYNTAX, f"{keyword.name} takes its arguments in brackets")
        takes_list = keyword.name in keywords.STATISTICS
        is_array_form = takes_list and cursor.at_whole_array() and cursor.token.type == FLOAT
        cost = _LIST_COST if takes_list else _FUNCTION_COST
        self._room -= cost
        arguments = self._array_and_length() if is_array_form else self._arguments(keyword)
        self._room += cost
        code = keyword.codes[0 if is_array_form else len(arguments)]
        if keyword.name == "ADDR":
            code = _addr_code(arguments[0])
        elif keyword.name == "IOOPEN" and arguments[1].type != STRING:
            code = keywords.IOOPEN_BY_ADDRESS
        cursor.expect(")", Error.BAD_ARGUMENT, f"the arguments of {keyword.name} should end here")
        return Value(token.type, arguments, code, size)

    def _array_and_length(self) -> list[Expression]:
        array = self.reference()
        if not self._separator():
            raise self.cursor.refusal(Error.SYNTAX, "the number of elements must follow")
        return [array, self.typed(INT)]

    def _arguments(self, keyword: Keyword) -> list[Expression]:
        arguments: list[Expression] = []
        may_stop = False
        for letter in keyword.signature:
            if letter == "|":
                may_stop = True
                continue
            if arguments:
                # gCREATE alone insists on a comma before its last argument.
                strict = may_stop and keyword.name == "gCREATE"
                if not (self.cursor.accept(",") if strict else self._separator()):
                    if may_stop:
                        break
                    raise self.cursor.refusal(Error.SYNTAX, f"{keyword.name} takes more arguments")
            arguments.append(self._argument(letter))
        return arguments

    def _argument(self, letter: str) -> Expression:
        if letter.islower():
            return self.value(letter)
        if letter == "V":
            return self.reference()
        if letter == "N":
            start = self.cursor.token
            name = self.expression()
            return name if name.type == STRING else conversions.convert(name, INT, start)
        return self.address({"I": INT, "L": LONG, "X": None}[letter], Error.BAD_ARGUMENT)

    def _separator(self) -> bool:
        """Inside brackets, a semicolon serves as a comma."""
        return self.cursor.accept(",") or self.cursor.accept(";")


def _reduce(pending: _Pending, node: Expression, weakest: int) -> Expression:
    """Give `node` to each waiting operator that binds at least as tightly as `weakest`."""
    while pending and pending[-1][0] >= weakest:
        _, operator, left = pending.pop()
        if left is None:
            node = conversions.unary(operator, node)
        else:
            node = conversions.binary(left, operator, node)
    return node


def _addr_code(reference: Expression) -> bytes:
    return keywords.ADDR_OF_STRING if reference.type == STRING else FUNCTIONS["ADDR"].codes[1]
