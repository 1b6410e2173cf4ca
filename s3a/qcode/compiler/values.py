"""Python expressions for OPL's values and operators.

Each value knows its range, so that a check is only written where it could fail. The generated
code lets Python raise where Python would: IndexError for a subscript, ZeroDivisionError, and
ValueError for a number too large for its place in memory. `t` and `r` are scratch names.
"""

from dataclasses import dataclass, replace
from enum import IntEnum

from opl_export.language.keywords import FLOAT, INT, LONG, STRING, Type

# For a string, the range is that of its length.
RANGES = {
    INT: (-0x8000, 0x7FFF),
    LONG: (-0x8000_0000, 0x7FFF_FFFF),
    FLOAT: (0, 0),
    STRING: (0, 255),
}
COMPARISONS = {"<": "<", "<=": "<=", ">": ">", ">=": ">=", "=": "==", "<>": "!="}
_FLOAT_OPERATORS = {
    "+": "add", "-": "subtract", "*": "multiply", "/": "divide", "**": "float_power",
    "+%": "add_percent", "-%": "subtract_percent", "*%": "multiply_percent",
    "/%": "divide_percent", ">%": "before_percent", "<%": "percent_within",
}  # fmt: skip
BINARY_OPERATORS = {*COMPARISONS, *_FLOAT_OPERATORS, "AND", "OR"}


class Risk(IntEnum):
    NONE = 0
    RAISES = 1
    ACTS = 2


@dataclass(frozen=True, slots=True)
class Value:
    text: str  # binds as tightly as a name does
    type: Type
    low: int
    high: int
    risk: Risk = Risk.NONE
    depth: int = 0
    test: str = ""  # for a value that is -1 or 0: the same as a bool
    unchecked: str = ""  # the same without its last check of range
    whole: "Value | None" = None  # for a float that came from an integer: that integer

    @property
    def truth(self) -> str:
        return self.test or self.text


def leaf(text: str, kind: Type, risk: Risk = Risk.NONE) -> Value:
    return Value(text, kind, *RANGES[kind], risk)


def constant(value: int | float | bytes, kind: Type) -> Value:
    if isinstance(value, bytes):
        return Value(repr(value), kind, len(value), len(value))
    text = f"({value!r})" if value <= 0 else repr(value)
    return Value(text, kind, value, value) if isinstance(value, int) else leaf(text, kind)


def derived(
    text: str,
    kind: Type,
    *parts: Value,
    risk: Risk = Risk.NONE,
    span: tuple[int, int] | None = None,
) -> Value:
    risk = max([risk, *(part.risk for part in parts)])
    depth = 1 + max((part.depth for part in parts), default=0)
    return Value(text, kind, *(span or RANGES[kind]), risk, depth)


def applied(function: str, kind: Type, *arguments: Value, risk: Risk = Risk.RAISES) -> Value:
    text = f"{function}({','.join(argument.text for argument in arguments)})"
    return derived(text, kind, *arguments, risk=risk)


def _boolean(test: str, *parts: Value) -> Value:
    return replace(derived(f"(-1 if {test} else 0)", INT, *parts, span=(-1, 0)), test=test)


def _checked(text: str, kind: Type, low: int, high: int, *parts: Value) -> Value:
    lowest, highest = RANGES[kind]
    if lowest <= low and high <= highest:
        return derived(text, kind, *parts, span=(low, high))
    test = f"{lowest}<=" * (low < lowest) + f"(t:={text})" + f"<={highest}" * (high > highest)
    span = min(max(low, lowest), highest), max(min(high, highest), lowest)
    value = derived(f"(t if {test} else overflow())", kind, *parts, risk=Risk.RAISES, span=span)
    return replace(value, unchecked=text)


def binary(operator: str, left: Value, right: Value) -> Value:
    if operator in COMPARISONS:
        if left.whole and right.whole:
            left, right = left.whole, right.whole
        return _boolean(f"({left.text}{COMPARISONS[operator]}{right.text})", left, right)
    if operator in ("AND", "OR"):
        return _logical(operator, left, right)
    if left.type == STRING:
        return _joined(left, right)
    if left.type == FLOAT:
        return applied(_FLOAT_OPERATORS[operator], FLOAT, left, right)
    if operator == "**":
        return applied("power", left.type, left, right, constant(RANGES[left.type][0], LONG))
    if operator == "/":
        return _quotient(left, right)
    if operator == "-":
        return _difference(left, right)
    if operator == "+":
        ends = [left.low + right.low, left.high + right.high]
    else:
        ends = [a * b for a in (left.low, left.high) for b in (right.low, right.high)]
    text = f"({left.text}{operator}{right.text})"
    return _checked(text, left.type, min(ends), max(ends), left, right)


def _difference(left: Value, right: Value) -> Value:
    lowest, highest = RANGES[left.type]
    if right.low > lowest:
        ends = left.low - right.high, left.high - right.low
        return _checked(f"({left.text}-{right.text})", left.type, *ends, left, right)
    fits = f"{lowest}<=(t:={left.text}-(r:={right.text}))<={highest} and r!={lowest}"
    text = f"(t if {fits} else subtract_at_edge(t,r,{lowest}))"
    return derived(text, left.type, left, right, risk=Risk.RAISES)


def _quotient(left: Value, right: Value) -> Value:
    risk = Risk.RAISES if right.low <= 0 <= right.high else Risk.NONE
    if left.type == LONG and right.low <= 0:
        return applied("long_quotient", LONG, left, right)
    if right.low < 0:
        text, size = f"int({left.text}/{right.text})", max(-left.low, left.high)
        value = _checked(text, INT, -size, size, left, right)
        return replace(value, risk=max(value.risk, risk))
    if left.low >= 0:
        text = f"({left.text}//{right.text})"
    else:
        text = f"(t//{right.text} if (t:={left.text})>=0 else -(-t//{right.text}))"
        if right.depth:
            text = f"int({left.text}/{right.text})"
    divisor = max(right.low, 1)
    span = -(-min(left.low, 0) // divisor), max(left.high, 0) // divisor
    return derived(text, left.type, left, right, risk=risk, span=span)


def _logical(operator: str, left: Value, right: Value) -> Value:
    symbol = "&" if operator == "AND" else "|"
    if left.type == FLOAT:
        left, right = (_boolean(f"({side.text}!=0)", side) for side in (left, right))
    if left.test and right.test:
        # OPL works out both sides, so only a harmless one may be skipped.
        joint = symbol if right.risk else f" {operator.lower()} "
        return replace(_boolean(f"({left.test}{joint}{right.test})", left, right), type=left.type)
    span = None
    if masks := [side.high for side in (left, right) if side.low >= 0]:
        if operator == "AND":
            span = 0, min(masks)
        elif len(masks) == 2:
            span = 0, (1 << max(masks).bit_length()) - 1
    for side, other in (left, right), (right, left):
        if operator == "AND" and side.test and not other.risk and side.risk < Risk.ACTS:
            text = f"({other.text} if {side.test} else 0)"
            return derived(text, left.type, left, right, span=span)
    return derived(f"({left.text}{symbol}{right.text})", left.type, left, right, span=span)


def _joined(left: Value, right: Value) -> Value:
    text, longest = f"({left.text}+{right.text})", left.high + right.high
    if longest <= 255:
        return derived(text, STRING, left, right, span=(0, longest))
    checked = f"(t if len(t:={text})<=255 else too_long())"
    return replace(derived(checked, STRING, left, right, risk=Risk.RAISES), unchecked=text)


def negated(value: Value) -> Value:
    if value.type == FLOAT:
        return derived(f"(0.0-{value.text})", FLOAT, value)
    lowest = RANGES[value.type][0]
    if value.low == lowest:  # which is its own negation
        return derived(f"(-t if (t:={value.text})!={lowest} else t)", value.type, value)
    return derived(f"(-{value.text})", value.type, value, span=(-value.high, -value.low))


def inverted(value: Value) -> Value:
    if value.type == FLOAT:
        return _boolean(f"({value.text}==0)", value)
    if value.test:
        return replace(_boolean(f"(not {value.test})", value), type=value.type)
    return derived(f"(~{value.text})", value.type, value, span=(~value.high, ~value.low))


def converted(value: Value, kind: Type) -> Value:
    value = value.whole or value
    if value.type == FLOAT:
        beyond = 2**32
        return _checked(f"int({value.text})", kind, -beyond, beyond, value)
    if kind == FLOAT:
        return replace(derived(f"({value.text}+0.0)", FLOAT, value), whole=value)
    if kind >= value.type:
        return replace(value, type=kind, unchecked="")
    return _checked(value.text, kind, value.low, value.high, value)


def as_word(text: str, *parts: Value, risk: Risk = Risk.NONE) -> Value:
    """Wrap a sum to 16 bits, as for addresses."""
    return derived(f"(({text}+32768&65535)-32768)", INT, *parts, risk=risk)


def inline_function(name: str, arguments: list[Value]) -> Value | None:
    """The functions that are worth writing in place. None for the rest, or other arguments."""
    if not arguments:
        return None
    first = arguments[0]
    wholes = [argument.whole for argument in arguments if argument.whole]
    match name:
        case "LEN":
            return derived(f"len({first.text})", INT, first, span=(0, first.high))
        case "ASC":
            return derived(f"(t[0] if (t:={first.text}) else 0)", INT, first, span=(0, 255))
        case "CHR$":
            return derived(f"CHARACTERS[{first.text}&255]", STRING, first, span=(1, 1))
        case "PEEKB":
            return derived(f"M[{first.text}&65535]", INT, first, span=(0, 255))
        case "UADD" | "USUB":
            sign = "+" if name == "UADD" else "-"
            return as_word(f"{first.text}{sign}{arguments[1].text}", *arguments)
        case "INT":
            return converted(first, LONG)
        case "FLT":
            return converted(first, FLOAT)
        case "IABS":
            return _checked(f"abs({first.text})", LONG, 0, max(-first.low, first.high), first)
        case "ABS" if wholes and wholes[0].type == INT:
            size = derived(f"abs({wholes[0].text})", LONG, *wholes, span=(0, 0x8000))
            return converted(size, FLOAT)
        case "MIN" | "MAX" if len(wholes) == len(arguments) > 1:
            pick = min if name == "MIN" else max
            span = pick(each.low for each in wholes), pick(each.high for each in wholes)
            text = f"{name.lower()}({','.join(each.text for each in wholes)})"
            return converted(derived(text, LONG, *wholes, span=span), FLOAT)
    return None
