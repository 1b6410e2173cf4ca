"""The types of expressions. The parser makes its nodes here, so a mismatch is met in its turn."""

import struct
from functools import lru_cache

from opl_export.language import keywords
from opl_export.language.errors import Error
from opl_export.language.keywords import BINARY_OPERATORS, FLOAT, INT, LONG, STRING, Op, Type
from opl_export.translator.tokens import Token
from opl_export.translator.tree import STACK_BYTES, Binary, Expression, Unary, Value

COMPARISONS = frozenset({"<", "<=", ">", ">=", "=", "<>"})


@lru_cache(maxsize=4096)
def constant(type: Type, value: int | float | bytes) -> Value:
    """A constant, in the shortest code that holds it."""
    if isinstance(value, bytes):
        code = bytes([Op.CONSTANT + STRING, len(value)]) + value
    elif type == FLOAT:
        code = struct.pack("<Bd", Op.CONSTANT + FLOAT, value)
    elif -0x80 <= value < 0x80:
        code = struct.pack("<Bb", Op.BYTE_AS_INT if type == INT else Op.BYTE_AS_LONG, value)
    elif -0x8000 <= value < 0x8000:
        code = struct.pack("<Bh", Op.CONSTANT + INT if type == INT else Op.INT_AS_LONG, value)
    else:
        code = struct.pack("<Bi", Op.CONSTANT + LONG, value)
    return Value(type, (), code, STACK_BYTES[type])


def convert(node: Expression, type: Type, token: Token) -> Expression:
    return node if node.type == type else _conversion(node, type, token)


def _conversion(node: Expression, type: Type, token: Token) -> Unary:
    if STRING in (node.type, type):
        needed, given = ("string", "number") if type == STRING else ("number", "string")
        raise token.refusal(Error.TYPE_MISMATCH, f"a {given} where a {needed} is needed")
    growth = STACK_BYTES[type] - STACK_BYTES[node.type]
    return Unary(type, node, keywords.CONVERSIONS[node.type, type], growth)


def to_address(node: Expression, token: Token) -> Expression:
    if node.type in (INT, STRING):
        return convert(node, INT, token)
    growth = STACK_BYTES[INT] - STACK_BYTES[node.type]
    return Unary(INT, node, keywords.ADDRESS_CONVERSIONS[node.type], growth)


def condition(node: Expression, token: Token) -> Expression:
    """A long or a float is compared with zero, which the ROM does not count on the stack."""
    if node.type in (INT, STRING):
        return convert(node, INT, token)
    zero = bytes([Op.CONSTANT + node.type]) + bytes(STACK_BYTES[node.type])
    return Value(INT, (node,), zero + bytes([BINARY_OPERATORS["<>"] + node.type]), 0)


def unary(operator: Token, node: Expression) -> Expression:
    if node.type == STRING:
        raise operator.refusal(Error.TYPE_MISMATCH, f"{operator.kind} takes a number")
    type = INT if operator.kind == "NOT" and node.type == FLOAT else node.type
    opcode = keywords.UNARY_OPERATORS[operator.kind] + node.type
    return Unary(type, node, opcode, STACK_BYTES[type] - STACK_BYTES[node.type])


def binary(left: Expression, operator: Token, right: Expression) -> Expression:
    name, shared = operator.kind, max(left.type, right.type)
    if shared == STRING and (left.type != right.type or name not in (*COMPARISONS, "+")):
        detail = "a string and a number" if left.type != right.type else "strings"
        raise operator.refusal(Error.TYPE_MISMATCH, f"{name} cannot take {detail}")
    widening = _conversion(left, shared, operator) if left.type != shared else None
    is_truth = name in COMPARISONS or (shared == FLOAT and name in ("AND", "OR"))
    type = INT if is_truth else shared
    growth = STACK_BYTES[type] - 2 * STACK_BYTES[shared]
    right = convert(right, shared, operator)
    return Binary(type, left, widening, right, BINARY_OPERATORS[name] + shared, growth)


def percentage(left: Expression, operator: Token, right: Expression) -> Expression:
    """As in `60+5%`. The ROM lets strings through here."""
    widening = _conversion(left, FLOAT, operator) if left.type < FLOAT else None
    type = max(right.type, FLOAT)
    growth = STACK_BYTES[type] - 2 * STACK_BYTES[FLOAT]
    opcode = keywords.PERCENT_OPERATORS[operator.kind]
    return Binary(type, left, widening, convert(right, type, operator), opcode, growth)
