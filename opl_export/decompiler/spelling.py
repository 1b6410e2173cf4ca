"""One statement as text: its QCode is run on a stack of phrases, which also checks its types.

Conversions are left unsaid, for the translator puts them back. Brackets go only where needed.
"""

from math import isfinite
from typing import NamedTuple

from opl_export.decompiler import literals
from opl_export.decompiler.names import Names, type_of
from opl_export.decompiler.variables import Frame
from opl_export.language.instructions import BadQCode, Instruction
from opl_export.language.keywords import (
    BINARY_OPERATORS,
    FLOAT,
    INT,
    LONG,
    STRING,
    SUFFIXES,
    TRAPPABLE,
    Type,
)
from opl_export.language.statements import Statement
from opl_export.translator.conversions import COMPARISONS
from opl_export.translator.expressions import POWER, PRECEDENCE, PREFIX, VALUE_TYPES
from opl_export.translator.tokens import LOGICAL_NAMES

_LOOSEST, _ATOM = 0, POWER + 1
_REFERENCE_TYPES = {"%": INT, "&": LONG, ".": FLOAT, "$": STRING, "F": FLOAT, "S": STRING}
_ADDRESS_TYPES = {"I": (INT,), "W": (INT,), "L": (LONG,), "X": tuple(Type)}


class Phrase(NamedTuple):
    text: str
    type: Type
    made_by: Instruction
    precedence: int = _ATOM
    subject: "Phrase | None" = None
    """The variable of an ADDR, or the number that a condition compares with zero."""

    @property
    def is_reference(self) -> bool:
        return self.made_by.name.endswith("_ref")

    @property
    def is_element(self) -> bool:
        return "_element" in self.made_by.name

    @property
    def as_whole_array(self) -> str:
        """`a%()` is the same QCode as `a%(1)`."""
        return self.text[:-2] + ")" if self.text.endswith("(1)") else self.text

    def within(self, precedence: int) -> str:
        return self.text if self.precedence >= precedence else f"({self.text})"


class Speller:
    """If `is_terse`, it saves what characters it can."""

    def __init__(self, frame: Frame, names: Names, is_terse: bool = False) -> None:
        self._frame, self._names, self._is_terse = frame, names, is_terse
        self._callees = frame.procedure.callee_offsets
        self._result = type_of(frame.procedure.name)
        self._stack: list[Phrase] = []
        self._offset = 0

    def spell(self, statement: Statement) -> str:
        """Raises BadQCode unless OPL can say it.

        Of a jump this gives only its condition or index, and of a PRINT only its item.
        """
        self._stack, self._offset = [], statement.offset
        self._require(statement.instructions)
        *steps, last = statement.instructions
        is_trapped = bool(steps) and steps[-1].name == "TRAP"
        for instruction in steps[: len(steps) - is_trapped]:
            self._stack.append(self._phrase(instruction))
        text = self._command(last)
        self._require(not self._stack and (not is_trapped or last.name.upper() in TRAPPABLE))
        return "TRAP " * is_trapped + text

    def _require(self, condition: object) -> None:
        if not condition:
            raise BadQCode(self._offset)

    def _pop(self, type: Type | None, is_reference: bool = False) -> Phrase:
        self._require(self._stack)
        top = self._stack.pop()
        self._require(type in (None, top.type) and top.is_reference == is_reference)
        return top

    def _constant(self, type: Type) -> Instruction:
        instruction = self._pop(type).made_by
        self._require(instruction.name == "constant")
        return instruction

    # Expressions

    def _phrase(self, instruction: Instruction) -> Phrase:
        name, operand, type = instruction.name, instruction.operand, Type(instruction.type or 0)
        if name.startswith(("local", "indirect")):
            variable = self._frame.used_by(instruction)
            index = f"({self._pop(INT).text})" if variable.is_array else ""
            return Phrase(self._frame.name(variable) + index, type, instruction)
        if name.removesuffix("%") in BINARY_OPERATORS:
            return self._binary(instruction, type)
        match name:
            case "constant":
                return Phrase(self._literal(instruction, type), type, instruction)
            case "memory" | "memory_ref":
                self._require(operand <= 9)
                return Phrase(f"M{operand}", FLOAT, instruction)
            case "field" | "field_ref":
                field = self._names.variable(self._constant(STRING).operand.decode("cp850"), type)
                return Phrase(f"{LOGICAL_NAMES[operand]}.{field}", type, instruction)
            case "negate":
                return Phrase("-" + self._pop(type).within(PREFIX), type, instruction, PREFIX)
            case "NOT":
                text = self._spaced("", name, self._pop(type).within(PREFIX))
                return Phrase(text, INT if type == FLOAT else type, instruction, PREFIX)
            case "convert" | "to_address":
                value = self._pop(type)
                result = Type(instruction.result or 0)
                return Phrase(value.text, result, instruction, value.precedence)
            case "call" | "call_by_name":
                return self._call(instruction)
        return self._function(instruction)

    def _literal(self, instruction: Instruction, type: Type) -> str:
        value = instruction.operand
        if type == STRING:
            return literals.string(value)
        if type != FLOAT:
            return literals.whole_number(value, type)
        self._require(isfinite(value))
        return literals.real_number(value, self._is_terse)

    def _binary(self, instruction: Instruction, type: Type) -> Phrase:
        right, left, name = self._pop(type), self._pop(type), instruction.name
        if name.endswith("%"):
            share = right.text if right.text.isdigit() else f"({right.text})"  # x% is a name
            text = f"{left.within(PRECEDENCE[name[0]])}{name[0]}{share}%"
            return Phrase(text, FLOAT, instruction, _LOOSEST)
        precedence = PRECEDENCE[name]
        if precedence == POWER:
            sides = left.within(_ATOM), right.within(PREFIX)
        else:
            sides = left.within(precedence), right.within(precedence + 1)
        is_word = name.isalpha()
        text = self._spaced(sides[0], name, sides[1]) if is_word else name.join(sides)
        is_truth = name in COMPARISONS or (is_word and type == FLOAT)
        is_test = name == "<>" and left.made_by.name != "convert" and _is_wide_zero(right.made_by)
        subject = left if is_test else None
        return Phrase(text, INT if is_truth else type, instruction, precedence, subject)

    def _spaced(self, before: str, word: str, after: str) -> str:
        needs_gap = before and not (self._is_terse and before[-1] in ')"')
        gap = "" if self._is_terse and after[:1] in '("-' else " "
        return f"{before}{' ' if needs_gap else ''}{word}{gap}{after}"

    def _call(self, instruction: Instruction) -> Phrase:
        if instruction.name == "call":
            self._require(instruction.operand in self._callees)
            name, count = self._callees[instruction.operand]
            arguments = self._passed(count)
            callee, type = self._names.procedure(name), type_of(name)
        else:
            arguments, type = self._passed(instruction.operand), Type(instruction.result or 0)
            callee = f"@{SUFFIXES[type]}({self._pop(STRING).text})"
        return Phrase(f"{callee}:{arguments}", type, instruction)

    def _passed(self, count: int) -> str:
        texts = []
        for _ in range(count):
            type = self._constant(INT).operand
            self._require(type in tuple(Type))
            texts.append(self._pop(Type(type)).text)
        return f"({','.join(reversed(texts))})" if texts else ""

    def _function(self, instruction: Instruction) -> Phrase:
        self._require(instruction.result is not None)
        subject = self._stack[-1] if instruction.name == "ADDR" and self._stack else None
        arguments = self._arguments(instruction)
        text = f"{instruction.name}({','.join(arguments)})" if arguments else instruction.name
        return Phrase(text, Type(instruction.result or 0), instruction, _ATOM, subject)

    def _arguments(self, instruction: Instruction) -> list[str]:
        return [self._argument(letter) for letter in reversed(instruction.arguments)][::-1]

    def _argument(self, letter: str) -> str:
        if letter.islower():
            return self._pop(VALUE_TYPES.get(letter, INT)).text
        if letter in _ADDRESS_TYPES:
            address = self._pop(INT)
            variable = address.subject if address.made_by.name == "ADDR" else None
            fits = variable and (variable.is_element or letter != "W")
            if variable and fits and variable.type in _ADDRESS_TYPES[letter]:
                return variable.as_whole_array
            return f"#{address.text}"
        variable = self._pop(_REFERENCE_TYPES.get(letter), is_reference=True)
        self._require(variable.made_by.name.startswith(("local", "indirect")))
        self._require(letter not in "FS" or variable.as_whole_array.endswith("()"))
        return variable.as_whole_array if letter in "FSV" else variable.text

    # Statements

    def _command(self, instruction: Instruction) -> str:
        name, operand, type = instruction.name, instruction.operand, instruction.type
        match name:
            case "assign":
                value = self._pop(type)
                return f"{self._pop(type, is_reference=True).text}={value.text}"
            case "drop":
                value = self._pop(type)
                self._require(value.made_by.type is None)  # only a call or a function has none
                return value.text
            case "RETURN":
                return f"RETURN {self._pop(self._result).text}"
            case "return_nothing":
                return "RETURN"
            case "branch_if_false":
                value = self._pop(INT)
                return (value.subject or value).text if value.made_by.name == "<>" else value.text
            case "VECTOR":
                self._require(operand)
                return self._pop(INT).text
            case "PRINT" | "LPRINT" | "gPRINT":
                return self._pop(type).text
            case "INPUT" | "EDIT":
                target = self._pop(STRING if type is None else type, is_reference=True)
                return f"{name} {target.text}"
            case "USE":
                return f"USE {LOGICAL_NAMES[operand]}"
            case "CREATE" | "OPEN" | "OPENR":
                logical, fields = operand
                self._require(fields)
                names = ",".join(self._names.variable(*field) for field in fields)
                return f"{name} {self._pop(STRING).text},{LOGICAL_NAMES[logical]},{names}"
        switch = [operand] if isinstance(operand, str) else []
        return f"{name} {','.join(switch + self._arguments(instruction))}".rstrip()


def _is_wide_zero(instruction: Instruction) -> bool:
    """Whether it is the zero that the translator compares a long or a float condition with."""
    is_wide = instruction.type in (LONG, FLOAT) and instruction.size > 3
    return instruction.name == "constant" and is_wide and not instruction.operand
