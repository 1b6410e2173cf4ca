"""Writes a selected expression as OPL, with no more brackets than it needs."""

import itertools
from collections.abc import Callable

from opl_export.exporter.ir.intervals import INT_RANGE
from opl_export.exporter.ir.keywords import BY_ADDRESS, KeywordCall, Reference
from opl_export.exporter.ir.machine import OplOp
from opl_export.exporter.ir.nodes import (
    CODE_PAGE,
    Call,
    Const,
    Expr,
    Item,
    Native,
    NativeCall,
    Proc,
    Var,
    is_op,
    is_typable,
)
from opl_export.exporter.ir.operations import Operator
from opl_export.language.decimals import spell_float
from opl_export.language.keywords import FLOAT, INT, LONG, STRING

_OPERAND = 7
Namer = Callable[[Var | Proc], str]


def written(expr: Expr, name: Namer, least: int = 0) -> str:
    """In brackets if it binds less tightly than `least`."""
    text, precedence = _written(expr, name)
    return f"({text})" if precedence < least else text


def _written(expr: Expr, name: Namer) -> tuple[str, int]:
    if isinstance(expr, Var):
        return name(expr), _OPERAND
    if isinstance(expr, Const):
        return _string(expr.value) if expr.kind == STRING else _number(expr)
    if isinstance(expr, OplOp):
        return _operator(expr, name), expr.operator.precedence
    if isinstance(expr, NativeCall):
        return _native(expr.native, expr.args, name), _OPERAND
    if isinstance(expr, KeywordCall):
        return _keyword(expr, name), _OPERAND
    assert isinstance(expr, Call | Item | Reference)
    arguments = ",".join(written(arg, name) for arg in expr.args)
    if isinstance(expr, Call):
        return f"{name(expr.proc)}:" + (f"({arguments})" if arguments else ""), _OPERAND
    is_plain = not (arguments or expr.cell.size)
    return name(expr.cell) + ("" if is_plain else f"({arguments})"), _OPERAND


def _keyword(call: KeywordCall, name: Namer) -> str:
    arguments = [
        "#" * (letter in BY_ADDRESS and not isinstance(arg, Reference)) + written(arg, name)
        for letter, arg in zip(call.letters, call.args, strict=True)
    ]
    text, word = ",".join(filter(None, [call.switch, *arguments])), call.keyword.name
    if call.keyword.result is None:
        stays_on_line = word in ("PRINT", "LPRINT") and bool(text)
        return f"{'TRAP ' * call.trap}{word} {text}".rstrip() + ";" * stays_on_line
    return f"{word}({text})" if text else word


def _operator(expr: OplOp, name: Namer) -> str:
    sign, level = expr.operator.sign, expr.operator.precedence
    if len(expr.args) == 1:
        return sign + " " * sign.isalpha() + written(expr.args[0], name, _OPERAND)
    left, right = expr.args
    if sign == "+" and isinstance(right, Const) and right.kind <= LONG and -32768 < right.value < 0:
        sign, right = "-", Const(-right.value, right.kind)
    # Only a chain of one logical operator goes without brackets, for the reader's sake.
    is_chain = is_op(left, expr.operator) and level == 1
    first = written(left, name, level if is_chain or level in (3, 4) else level + 1)
    second = written(right, name, level if expr.kind == STRING else level + 1)
    if second.startswith("-") and level > 2:
        second = f"({second})"
    return f"{first} {sign} {second}" if sign.isalpha() else first + sign + second


def _native(native: Native, args: tuple[Expr, ...], name: Namer) -> str:
    text, *pieces = native.template.split("{}")
    for arg, after in zip(args, pieces, strict=True):
        stands_alone = text[-1] in " (," and after[:1] in "),"
        text += written(arg, name, 0 if stands_alone else _OPERAND) + after
    return text


def _number(constant: Const) -> tuple[str, int]:
    value = constant.value
    if constant.kind == FLOAT:
        return _float(float(value))
    if value in (-(2**15), -(2**31)):
        return "$8000" if constant.kind == INT else f"&{value % 2**32:X}", _OPERAND
    digits = (
        f"&{abs(value):X}" if constant.kind == LONG and value in INT_RANGE else repr(abs(value))
    )
    return (f"-{digits}", Operator.NEGATE.precedence) if value < 0 else (digits, _OPERAND)


def _float(value: float) -> tuple[str, int]:
    text = spell_float(abs(value))
    if "/" in text or "*" in text:
        return "-" * (value < 0) + text, Operator.TIMES.precedence
    return (f"-{text}", Operator.NEGATE.precedence) if value < 0 else (text, _OPERAND)


def _string(text: str) -> tuple[str, int]:
    pieces = []
    for typable, chars in itertools.groupby(text, is_typable):
        if typable:
            pieces.append('"' + "".join(chars).replace('"', '""') + '"')
        else:
            pieces += [f"CHR$({code})" for code in "".join(chars).encode(CODE_PAGE)]
    return "+".join(pieces) or '""', Operator.PLUS.precedence if len(pieces) > 1 else _OPERAND
