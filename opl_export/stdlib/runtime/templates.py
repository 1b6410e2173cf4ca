"""`template % values` and `template.format(...)`."""

from typing import Any

from opl_export.stdlib.primitives import stop, type_name
from opl_export.stdlib.runtime.formatting import Spec, format_float, padded, whole_number


def percent(template: str, values: Any, mapping: Any) -> str:
    """`values` is a tuple; `mapping` is for %(name)s, or None."""
    text = ""
    done = 0
    used = 0
    while (at := template.find("%", done)) >= 0:
        text += template[done:at]
        at += 1
        if template[at : at + 1] == "%":
            text += "%"
            done = at + 1
            continue
        close = -1
        if template[at : at + 1] == "(":
            if mapping is None:
                raise TypeError("format requires a mapping")
            close = template.find(")", at)
            if close < 0:
                raise ValueError("incomplete format key")
        spec = Spec()
        done = _flags(template, at if close < 0 else close + 1, spec)
        while spec.kind == 42:  # *
            star = _next(values, used)
            if not isinstance(star, int):
                raise TypeError("* wants int")
            used += 1
            _take_star(spec, star)
            done = _flags(template, done, spec)
        if mapping is not None and close >= 0:
            text += _converted(mapping[template[at + 1 : close]], spec, done - 1)
        else:
            text += _converted(_next(values, used), spec, done - 1)
        used += 1
    if used < len(values) and mapping is None:
        raise TypeError("not all arguments converted during string formatting")
    return text + template[done:]


def _next(values: Any, used: int) -> Any:
    if used >= len(values):
        raise TypeError("not enough arguments for format string")
    return values[used]


def _flags(template: str, at: int, spec: Spec) -> int:
    """Read up to the conversion or a star, and return the place after it."""
    while at < len(template):
        code = ord(template[at])
        at += 1
        if code == 46:  # .
            spec.precision = 0
        elif 48 <= code <= 57:
            if spec.precision >= 0:
                spec.precision = spec.precision * 10 + code - 48
            elif code == 48 and spec.width == 0:
                spec.zero = True
            else:
                spec.width = spec.width * 10 + code - 48
        elif spec.width or spec.precision >= 0 or chr(code) not in "-+ #":
            if code != 108 and code != 104 and code != 76:  # l h L mean nothing
                spec.kind = code
                return at
        elif code == 45:
            spec.align = 60
        elif code == 35:
            spec.alternate = True
        elif spec.sign != 43:
            spec.sign = code
    raise ValueError("incomplete format")


def _take_star(spec: Spec, number: int) -> None:
    if spec.precision >= 0:
        spec.precision = max(number, 0)
    elif number < 0:
        spec.width = -number
        spec.align = 60
    else:
        spec.width = number


def _converted(value: Any, spec: Spec, at: int) -> str:
    kind = chr(spec.kind)
    if kind in "sra":
        text = str(value) if kind == "s" else repr(value) if kind == "r" else ascii(value)
        return padded(text if spec.precision < 0 else text[: spec.precision], spec, 62)
    if kind == "c":
        if isinstance(value, int):
            return padded(chr(value), spec, 62)
        if isinstance(value, str) and len(value) == 1:
            return padded(value, spec, 62)
        raise TypeError("%c requires int or char")
    if spec.zero and spec.align == 0:
        spec.fill = "0"
    converts = hasattr(value, "__float__") or hasattr(value, "__int__")
    if not isinstance(value, (int, float)) and converts and kind in "diueEfFgG":
        stop("% takes only an int or a finite float for a number here: use an f-string")
    if isinstance(value, (int, float)):
        if kind in "diu":
            return whole_number(int(value), "d", spec)
        if kind in "eEfFgG":
            return format_float(value + 0.0, spec)
        if isinstance(value, int) and kind in "oxX":
            return whole_number(value, kind, spec)
    if kind in "diuoxXeEfFgG":
        raise _wrong_type(kind, type_name(value))
    raise ValueError(f"unsupported format character '{kind}' ({hex(spec.kind)}) at index {at}")


def _wrong_type(kind: str, name: str) -> TypeError:
    if kind in "eEfFgG":
        return TypeError("must be real number, not " + name)
    wanted = "a real number" if kind in "diu" else "an integer"
    return TypeError(f"%{kind} format: {wanted} is required, not {name}")


class Numbering:
    """Which positional argument a field means."""

    def __init__(self) -> None:
        self.automatic = 0
        self.manual = False

    def of(self, name: str) -> int:
        if name:
            if self.automatic:
                raise ValueError(
                    "cannot switch from automatic field numbering to manual field specification"
                )
            self.manual = True
            return int(name)
        if self.manual:
            raise ValueError(
                "cannot switch from manual field specification to automatic field numbering"
            )
        self.automatic += 1
        return self.automatic - 1


def braces(template: str, values: Any, mapping: Any, numbering: Numbering) -> str:
    """`values` is a tuple; `mapping` holds the named ones, or is None."""
    text = ""
    done = 0
    at = 0
    size = len(template)
    while at < size:
        code = ord(template[at])
        at += 1
        if code == 123 or code == 125:
            if at < size and ord(template[at]) == code:
                text += template[done:at]
                at += 1
            elif code == 125 or at == size:
                raise ValueError(f"Single '{chr(code)}' encountered in format string")
            else:
                end = _closing(template, at)
                text += template[done : at - 1]
                text += _field(template[at:end], values, mapping, numbering)
                at = end + 1
            done = at
    return text + template[done:]


def _closing(template: str, at: int) -> int:
    depth = 0
    while at < len(template):
        code = ord(template[at])
        if code == 123:
            depth += 1
        elif code == 125:
            if depth == 0:
                return at
            depth -= 1
        at += 1
    raise ValueError("expected '}' before end of string")


def _field(field: str, values: Any, mapping: Any, numbering: Numbering) -> str:
    name, _, spec = field.partition(":")
    name, _, conversion = name.partition("!")
    if "." in name or "[" in name:
        stop("str.format cannot look into a value, as in {" + name + "}: use an f-string")
    number = numbering.of(name) if not name or name.isdecimal() else -1
    if number >= len(values):
        raise IndexError(f"Replacement index {number} out of range for positional args tuple")
    if "{" in spec:
        spec = braces(spec, values, mapping, numbering)
    if number >= 0:
        return _shown(values[number], conversion, spec)
    if mapping is None:
        raise KeyError(name)
    return _shown(mapping[name], conversion, spec)


def _shown(value: Any, conversion: str, spec: str) -> str:
    if not conversion:
        return format(value, spec)
    if conversion == "s":
        return format(str(value), spec)
    if conversion == "r":
        return format(repr(value), spec)
    if conversion == "a":
        return format(ascii(value), spec)
    raise ValueError("Unknown conversion specifier " + conversion)
