"""Literal texts, f-strings and `print`, which writes its pieces without joining them."""

import ast
import re
import string
from abc import ABC
from collections.abc import Sequence
from functools import partial, reduce
from typing import Any

from opl_export.exporter.scripts.core import Operand
from opl_export.exporter.scripts.desugar.builder import NONE
from opl_export.exporter.scripts.desugar.loops import Loops
from opl_export.exporter.scripts.entities import Constant, Unsupported
from opl_export.exporter.scripts.folding import LONGEST_TEXT
from opl_export.language import charset

Piece = str | Operand
_USUAL_SPEC = re.compile(r"(?:(.)?([<>^]))?(0)?([1-9]\d?)?(,)?(?:\.([0-6])f|([ds]))?")
_PERCENT = re.compile(r"%([-0])?([1-9]\d?)?(?:(?:\.([0-6]))?f|([sdi]))")
_KINDS = {"": "plain", "s": "text", "d": "whole"}
_CONVERSIONS = {"r": "objects.repr", "s": "text.construct", "a": "functions.ascii"}


class Texts(Loops, ABC):
    def joined(self, pieces: Sequence[Piece]) -> Operand:
        operands = _operands(pieces) or [Constant("")]
        return reduce(partial(self.binary, "add"), operands)

    def pieces(self, node: ast.AST) -> list[Piece] | None:
        """Of a text that is spelt out in the source."""
        match node:
            case ast.Constant(str(text)):
                return [text]
            case ast.JoinedStr(parts):
                return [piece for part in parts for piece in self.pieces(part) or ()]
            case ast.FormattedValue(shown, conversion, spec):
                value = self.held(self.value(shown))
                letter = chr(conversion) if conversion > 0 else ""
                return [self._formatted(value, letter, self.pieces(spec) if spec else None)]
            case ast.Call(ast.Attribute(owner, "format")) if template := self._spelt(owner):
                return self._template(template, node)
            case ast.BinOp(left, ast.Mod(), right) if template := self._spelt(left):
                return self._percent(template, right)
        return None

    def _spelt(self, node: ast.expr) -> str:
        """The text of a literal, or of a name that only ever stands for one."""
        constant = self.script.static(node, self.where) if isinstance(node, ast.Name) else None
        if constant and isinstance(constant.value, str):
            self.value(node)  # it may be used too early
            return constant.value
        return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""

    def _percent(self, template: str, given: ast.expr) -> list[Piece] | None:
        """None leaves to the library what is not plain."""
        literals = _PERCENT.split(template.replace("%%", "\uffff"))[:: _PERCENT.groups + 1]
        fields = list(_PERCENT.finditer(template.replace("%%", "\uffff")))
        nodes = given.elts if isinstance(given, ast.Tuple) else [given]
        is_spread = any(isinstance(node, ast.Starred) for node in nodes)
        if is_spread or len(fields) != len(nodes) or any("%" in text for text in literals):
            return None
        values = [self.held(value) for value in self.values(nodes)]
        if not isinstance(given, ast.Tuple):
            values = [self.runtime("specs.only", values[0])]
        pieces: list[Piece] = [literals[0]]
        for field, value, literal in zip(fields, values, literals[1:], strict=True):
            flag, width, places, kind = field.groups("")
            fill, align = "0" if flag == "0" and kind != "s" else " ", ord("<") * (flag == "-")
            if kind == "s":
                value, name = self.primitive("str", value), "text"
                parts: tuple[Any, ...] = ("", fill, align or ord(">"), int(width or 0))
            elif kind:
                value, name = self.runtime("specs.truncated", value), "whole"
                parts = ("", fill, align, int(width or 0))
            else:
                value, name = self.runtime("specs.real", value), "point"
                spec = f"{'<' * bool(align)}{'0' * (fill == '0')}{width}.{places or 6}f"
                parts = (spec, fill, align, int(width or 0), int(places or 6))
                parts += (10.0 ** parts[-1], False)
            if width or not kind:
                value = self.runtime(f"specs.{name}", value, *map(Constant, parts))
            pieces += [self.primitive("str", value), literal]
        return [p.replace("\uffff", "%") if isinstance(p, str) else p for p in pieces]

    def _formatted(self, value: Operand, conversion: str, spec: Sequence[Piece] | None) -> Operand:
        if conversion:
            value = self.runtime(_CONVERSIONS[conversion], value)
        if not spec:
            return self.primitive("shown", value)
        if all(isinstance(piece, str) for piece in spec) and (usual := _usual(spec)):
            name, *parts = usual
            return self.runtime(f"specs.{name}", value, *map(Constant, parts))
        return self.method(value, "__format__", self.joined(spec), lack="'{}' has no format")

    def _template(self, template: str, call: ast.Call) -> list[Piece] | None:
        """None leaves to the library what is not plain."""
        try:
            fields = list(string.Formatter().parse(template))
        except ValueError:
            return None
        names = [name for _, name, _, _ in fields if name is not None]
        if "" in names and any(name.isdigit() for name in names):
            return None
        numbers = map(str, range(len(names)))
        keys = [next(numbers) if name == "" else name for _, name, _, _ in fields]
        given = {str(at): arg for at, arg in enumerate(call.args)}
        given |= {keyword.arg or "**": keyword.value for keyword in call.keywords}
        is_plain = all(
            "{" not in (spec or "") and how in (None, "r", "s") for *_, spec, how in fields
        )
        is_spread = "**" in given or any(isinstance(arg, ast.Starred) for arg in call.args)
        if is_spread or not is_plain or set(keys) - {None, *given}:
            return None
        values = dict(zip(given, self.values([*given.values()]), strict=True))
        pieces: list[Piece] = []
        for (literal, _, spec, how), key in zip(fields, keys, strict=True):
            pieces.append(literal)
            if key is not None:
                pieces.append(self._formatted(values[key], how or "", [spec] if spec else None))
        return pieces

    def printed(self, call: ast.Call) -> Operand | None:
        """None leaves to the library what is not plain."""
        options = {"sep": " ", "end": "\n"}
        for keyword in call.keywords:
            value = keyword.value.value if isinstance(keyword.value, ast.Constant) else None
            if keyword.arg in options and isinstance(value, str):
                options[keyword.arg] = value
            elif keyword.arg != "flush" or value is None:
                return None
        if any(isinstance(arg, ast.Starred) for arg in call.args):
            return None
        pieces: list[Piece] = []
        unconverted: set[Operand] = set()
        for at, arg in enumerate(call.args):
            spelt = self.pieces(arg)
            if spelt is None:
                unconverted.add(operand := self.held(self.value(arg)))
                spelt = [operand]
            pieces += [options["sep"] * bool(at), *spelt]
        ends_line = options["end"].endswith("\n")
        operands = _operands([*pieces, options["end"].removesuffix("\n")])
        *most, last = operands or [Constant("")]
        for operand, writer in [*((each, "write") for each in most), (last, "write_line")]:
            text = self.primitive("str", operand) if operand in unconverted else operand
            self.runtime(f"console.{writer if ends_line else 'write'}", text)
        return NONE


def _usual(pieces: Sequence[Piece]) -> tuple[Any, ...] | None:
    """The function of `specs` for a specification, and its arguments after the value."""
    spec = "".join(map(str, pieces))
    if not spec.isascii() or not (found := _USUAL_SPEC.fullmatch(spec)):
        return None
    fill, align, zero, width, comma, places, kind = found.groups("")
    if (zero and (align or comma or kind == "s")) or (comma and kind == "s"):
        return None
    parts = spec, fill or zero or " ", ord(align or "\0"), int(width or 0)
    if places:
        return "point", *parts, int(places), 10.0 ** int(places), bool(comma)
    return "grouped" if comma else _KINDS["d" if zero else kind], *parts


def _operands(pieces: Sequence[Piece]) -> list[Operand]:
    """With neighbouring literals as one, in lengths that OPL takes."""
    operands: list[Operand] = []
    text = ""
    for piece in [*pieces, None]:
        if isinstance(piece, str):
            text += piece
            continue
        _check_characters(text)
        operands += [Constant(text[at:][:LONGEST_TEXT]) for at in range(0, len(text), LONGEST_TEXT)]
        operands += [piece] if piece else []
        text = ""
    return operands


def _check_characters(text: str) -> None:
    try:
        charset.encode(text)
    except UnicodeEncodeError as error:
        raise Unsupported(
            f"the device has no character {text[error.start]!r}",
            "it has code page 850 and the card suits; other symbols can stand inside print()",
        ) from None
