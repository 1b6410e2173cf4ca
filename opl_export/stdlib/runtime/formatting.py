"""The format specification: [[fill]align][sign][z][#][0][width][grouping][.precision][type]."""

from opl_export.stdlib.runtime.decimals import fixed, general, scientific, shortest, significant


class Spec:
    """Characters are held as their codes, and 0 is none."""

    def __init__(self) -> None:
        self.fill = ""
        self.align = 0
        self.sign = 0
        self.no_minus_zero = False
        self.alternate = False
        self.zero = False
        self.width = 0
        self.grouping = 0
        self.precision = -1
        self.kind = 0


def parse(text: str, owner: str) -> Spec:
    spec = Spec()
    size = len(text)
    at = 0
    if size > 1 and text[1] in "<>=^":
        spec.fill = text[0]
        at = 1
    stage = 0  # each part may come once, in its order
    while at < size:
        code = ord(text[at])
        at += 1
        if 48 <= code <= 57 and (stage < 7 or stage == 8):
            if stage == 8:
                spec.precision = max(spec.precision, 0) * 10 + code - 48
            else:
                if code == 48 and stage < 6 and not spec.fill:
                    spec.zero = True
                    spec.fill = "0"
                spec.width = spec.width * 10 + code - 48
                stage = 6
        elif code == 46 and stage < 8:  # .
            stage = 8
        elif (60 <= code <= 62 or code == 94) and stage < 1:  # < = > ^
            spec.align = code
            stage = 1
        elif (code == 43 or code == 45 or code == 32) and stage < 2:  # + - and space
            spec.sign = code
            stage = 2
        elif code == 122 and stage < 3:  # z
            spec.no_minus_zero = True
            stage = 3
        elif code == 35 and stage < 4:  # #
            spec.alternate = True
            stage = 4
        elif (code == 44 or code == 95) and stage < 7:  # , _
            spec.grouping = code
            stage = 7
        elif at == size:
            spec.kind = code
        elif stage != 8 or spec.precision >= 0:
            raise ValueError(f"Invalid format specifier '{text}' for object of type '{owner}'")
        else:
            break
    if stage == 8 and spec.precision < 0:
        raise ValueError("Format specifier missing precision")
    if spec.grouping:
        _check_grouping(spec, chr(spec.kind) if spec.kind else "s" if owner == "str" else "d")
    return spec


def _check_grouping(spec: Spec, kind: str) -> None:
    if kind not in ("deEfFgG%" if spec.grouping == 44 else "deEfFgG%boxX"):
        raise ValueError(f"Cannot specify '{chr(spec.grouping)}' with '{kind}'.")


def _unknown(spec: Spec, owner: str) -> ValueError:
    return ValueError(f"Unknown format code '{chr(spec.kind)}' for object of type '{owner}'")


def padded(text: str, spec: Spec, default: int) -> str:
    spare = spec.width - len(text)
    if spare <= 0:
        return text
    fill = spec.fill or " "
    align = spec.align or default
    if align == 60:  # <
        return text + fill * spare
    if align == 94:  # ^
        return fill * (spare >> 1) + text + fill * ((spare + 1) >> 1)
    return fill * spare + text


def format_text(text: str, spec: Spec) -> str:
    if spec.kind != 0 and spec.kind != 115:  # s
        raise _unknown(spec, "str")
    if spec.sign or spec.no_minus_zero or spec.alternate or spec.align == 61:
        raise _not_for_text(spec)
    return padded(text if spec.precision < 0 else text[: spec.precision], spec, 60)


def _not_for_text(spec: Spec) -> ValueError:
    if spec.sign:
        what = "Space" if spec.sign == 32 else "Sign"
    elif spec.no_minus_zero:
        what = "Negative zero coercion (z)"
    else:
        what = "Alternate form (#)" if spec.alternate else "'=' alignment"
    return ValueError(what + " not allowed in string format specifier")


def laid_out(negative: bool, prefix: str, digits: str, rest: str, spec: Spec, group: int) -> str:
    """A number with its sign, separators and padding. `rest` follows the whole part."""
    if negative:
        prefix = "-" + prefix
    elif spec.sign == 43 or spec.sign == 32:
        prefix = chr(spec.sign) + prefix
    room = 0
    if spec.align == 61 or (spec.zero and spec.align == 0):  # =
        room = spec.width - len(prefix) - len(rest)
    if spec.grouping:
        digits = _grouped(digits, chr(spec.grouping), group, room if spec.fill == "0" else 0)
    if room > len(digits):
        digits = (spec.fill or " ") * (room - len(digits)) + digits
    return padded(prefix + digits + rest, spec, 62)


def _grouped(digits: str, separator: str, group: int, room: int) -> str:
    while len(digits) + (len(digits) - 1) // group < room:
        digits = "0" + digits
    at = len(digits) - group
    while at > 0:
        digits = digits[:at] + separator + digits[at:]
        at -= group
    return digits


def in_base(number: int, base: int) -> str:
    """The digits, without a sign."""
    rest = -number if number > 0 else number + 0  # the lowest int has no positive twin
    digits = ""
    while True:
        digit = -(rest % -base)
        digits = "0123456789abcdef"[digit] + digits
        rest = (rest + digit) // base
        if rest == 0:
            return digits


def format_int(number: int, spec: Spec, owner: str) -> str:
    kind = chr(spec.kind or 100)
    if kind in "eEfFgG%":
        return format_float(number + 0.0, spec)
    if kind not in "dnboxXc":
        raise _unknown(spec, owner)
    if spec.precision >= 0 or spec.no_minus_zero:
        what = "Precision" if spec.precision >= 0 else "Negative zero coercion (z)"
        raise ValueError(what + " not allowed in integer format specifier")
    if kind == "c":
        if spec.sign or spec.alternate:
            what = "Sign" if spec.sign else "Alternate form (#)"
            raise ValueError(what + " not allowed with integer format specifier 'c'")
        return laid_out(False, "", "", chr(number), spec, 3)
    return whole_number(number, kind, spec)


def whole_number(number: int, kind: str, spec: Spec) -> str:
    """The precision, which only `%` allows, is the least number of digits."""
    prefix = ""
    group = 3
    if kind in "boxX":
        digits = in_base(number, 2 if kind == "b" else 8 if kind == "o" else 16)
        group = 4
        if kind == "X":
            digits = digits.upper()
        if spec.alternate:
            prefix = "0" + kind
    else:
        digits = str(number + 0)
        if number < 0:
            digits = digits[1:]
    if spec.precision > len(digits):
        digits = "0" * (spec.precision - len(digits)) + digits
    return laid_out(number < 0, prefix, digits, "", spec, group)


def format_float(value: float, spec: Spec) -> str:
    text = _unsigned(-value if value < 0 else value, spec)
    if not (spec.width or spec.sign or spec.grouping or spec.alternate or spec.no_minus_zero):
        return "-" + text if value < 0 else text
    at = 0
    while at < len(text) and 48 <= ord(text[at]) <= 57:
        at += 1
    rest = text[at:]
    if spec.alternate and "." not in rest:
        rest = "." + rest
    negative = value < 0
    if spec.no_minus_zero and not text.strip("0.%"):
        negative = False
    return laid_out(negative, "", text[:at], rest, spec, 3)


def _unsigned(value: float, spec: Spec) -> str:
    kind = spec.kind
    places = 6 if spec.precision < 0 else spec.precision
    if kind == 102 or kind == 70:  # f F
        return fixed(value, places)
    if kind == 37:
        return fixed(value * 100, places) + "%"
    count = places or 1
    if kind == 0:
        if spec.precision < 0:
            return shortest(value)
        return general(value, count, count - 1, ".0", not spec.alternate)
    if kind == 101 or kind == 69:  # e E
        digits, exponent = significant(value, places + 1)
        text = scientific(digits, exponent)
    elif kind == 103 or kind == 71 or kind == 110:  # g G n
        text = general(value, count, count, "", not spec.alternate)
    else:
        raise _unknown(spec, "float")
    return text.replace("e", "E") if kind < 97 else text
