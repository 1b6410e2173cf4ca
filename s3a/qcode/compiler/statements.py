"""Runs QCode on a stack of Python expressions, which leaves a list of Python statements."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise
from math import isfinite
from typing import NamedTuple

from opl_export.language.instructions import Instruction
from opl_export.language.keywords import FLOAT, INT, LONG, STRING, Type
from opl_export.language.statements import Statement
from s3a.qcode.compiler import values
from s3a.qcode.compiler.flow import Step
from s3a.qcode.compiler.values import Risk, Value, applied, constant, derived, leaf
from s3a.qcode.compiler.variables import ZEROS, Damaged, Reference, Variables, python_name
from s3a.qcode.keywords.binding import BINDINGS, keyword_name

_MAX_DEPTH = 20  # Python's parser refuses 200 open brackets, and an operator may open five
_MAME_OPERATORS = {"*": "product_in_mame", "**": "power_in_mame"}
_WEIGHED_OPERATORS = {(STRING, "+"), (FLOAT, "*"), (FLOAT, "/")}
_STACK_BYTES = 2, 4, 8, 2
_VALUE_LETTERS = {"l": LONG, "f": FLOAT, "s": STRING}  # any other is an integer or an address
_REFERENCE_LETTERS = {"%": INT, "&": LONG, ".": FLOAT, "$": STRING, "F": FLOAT, "S": STRING}


class Signature(NamedTuple):
    """What a call asks for."""

    name: str
    arguments: tuple[Type, ...]

    @property
    def python_name(self) -> str:
        return python_name(f"call{''.join(f'{kind:d}' for kind in self.arguments)}_", self.name)


class Field(NamedTuple):
    """A reference to a field of a data file."""

    logical: Value
    name: Value
    type: Type


def type_of(name: str) -> Type:
    return {"%": INT, "&": LONG, "$": STRING}.get(name[-1:], FLOAT)


def timed_name(keyword: str) -> str:
    return python_name("timed_", keyword)


class Statements:
    """With `measured`, the code tells a meter of its work, and those keywords of theirs."""

    def __init__(
        self, variables: Variables, like_mame: bool, measured: frozenset[str] | None
    ) -> None:
        self._like_mame, self._measured = like_mame, measured
        self.variables, self.procedure = variables, variables.procedure
        self.steps: list[Step] = []
        self.calls: set[Signature] = set()
        self._callees = self.procedure.callee_offsets
        self._stack: list[Value | Reference | Field] = []
        self._step = Step(0)
        self._temporaries = 0
        self._is_trapped = False

    def read(self, statements: list[Statement]) -> None:
        """A damaged statement is a fault only when it is reached."""
        end = len(self.procedure.code)
        for statement, following in pairwise([*statements, Statement(end)]):
            offset = statement.offset
            try:
                self._statement(statement)
            except Damaged:
                self.steps.append(Step(offset, [f"damaged({offset})"], ends=True))
            else:
                if statement.end != following.offset:  # the two overlap
                    self.steps.append(Step(offset, target=statement.end))
        self.steps.append(Step(end, ["ran_off_end()"], ends=True))
        self._resolve_jumps()

    def _statement(self, statement: Statement) -> None:
        if not statement.instructions:
            raise Damaged
        self._step, self._stack = Step(statement.offset), []
        self._temporaries, self._is_trapped = 0, False
        for instruction in statement.instructions:
            self._handler(instruction)(self, instruction)
            if self._stack and getattr(self._stack[-1], "depth", 0) > _MAX_DEPTH:
                self._settle()

    @staticmethod
    def _handler(instruction: Instruction) -> Callable[["Statements", Instruction], None]:
        if instruction.name.startswith(("local", "indirect")):
            return Statements._variable
        if instruction.name in values.BINARY_OPERATORS:
            return Statements._binary
        return _HANDLERS.get(instruction.name, Statements._keyword)

    def _resolve_jumps(self) -> None:
        offsets = [step.offset for step in self.steps[:-1]]
        index = partial(bisect_left, offsets)  # what lies past the code runs off its end
        for step in self.steps:
            step.target = None if step.target is None else index(step.target)
            step.handler = None if step.handler is None else index(step.handler)
            step.vector = tuple(map(index, step.vector))

    # The stack

    def _value(self, kind: Type | None) -> Value:
        top = self._stack.pop() if self._stack else None
        if not isinstance(top, Value) or top.type != kind:
            raise Damaged
        return top

    def _reference(self, kind: Type | None) -> Reference | Field:
        top = self._stack.pop() if self._stack else None
        if not isinstance(top, Reference | Field) or kind not in (None, top.type):
            raise Damaged
        return top

    def _constant(self) -> int:
        value = self._value(INT)
        if value.low != value.high or value.risk:
            raise Damaged
        return value.low

    def _settle(self) -> None:
        """Work out now, in order, everything that waits on the stack."""
        for position, entry in enumerate(self._stack):
            self._temporaries += 1
            name = f"x{self._temporaries}"
            if isinstance(entry, Reference):
                self._stack[position], lines = entry.settled(name)
                self._step.lines += lines
            elif isinstance(entry, Value) and (entry.risk or entry.text[0] != "x"):
                self._step.lines.append(f"{name}={entry.text}")
                self._stack[position] = Value(name, entry.type, entry.low, entry.high)

    def _finish(self, text: str = "") -> None:
        """End a statement."""
        if self._stack:
            raise Damaged
        if self._is_trapped:
            catch = "except Exception as error:", " if not caught(error): raise"
            self._step.lines += ["context.error=0", f"try: {text or 'pass'}", *catch]
        elif text:
            self._step.lines.append(text)
        if self._measured is not None:
            self._step.toll = f"tick({self._site})"
        self.steps.append(self._step)

    # Device time

    @property
    def _site(self) -> str:
        return f"sites[{len(self.steps)}]"

    def _weighed(self, value: Value, action: str) -> Value:
        """The same, once the meter has seen it: a string costs by its length, and 0.0 is cheap."""
        if self._measured is None or value.type not in (FLOAT, STRING):
            return value
        if value.type == STRING:
            text = f"sized({self._site},'strings: bytes {action}',{value.text})"
        else:
            text = f"nonzero({self._site},'floats: {action} not 0',{value.text})"
        span = value.low, value.high
        return derived(text, value.type, value, risk=Risk.RAISES, span=span)

    # Values

    def _variable(self, instruction: Instruction) -> None:
        name, kind, offset = instruction.name, Type(instruction.type or 0), instruction.operand
        index = self._value(INT) if "_element" in name else None
        changes = name.endswith("_ref")
        if name.startswith("local"):
            reference = self.variables.local(offset, kind, index)
        else:
            reference = self.variables.indirect(offset, kind, index, changes)
        if changes:
            self._stack.append(reference)
        else:
            value = reference.value()
            self._stack.append(self._weighed(value, "read") if kind == STRING else value)

    def _calculator_memory(self, instruction: Instruction) -> None:
        if instruction.operand > 9:
            raise Damaged
        index = constant(instruction.operand + 1, INT)
        reference = Reference("memories", FLOAT, "at_memories", index=index)
        self._stack.append(reference if instruction.name == "memory_ref" else reference.value())

    def _field(self, instruction: Instruction) -> None:
        name, kind = self._value(STRING), Type(instruction.type or 0)
        if name.depth or name.low != name.high:
            raise Damaged
        field = Field(constant(instruction.operand, INT), name, kind)
        self._stack.append(field if instruction.name == "field_ref" else self._read(field))

    def _read(self, source: Reference | Field) -> Value:
        if isinstance(source, Reference):
            return source.value()
        kind = constant(int(source.type), INT)
        return self._bound("field", source.type, source.logical, source.name, kind)

    def _literal(self, instruction: Instruction) -> None:
        if instruction.type == FLOAT and not isfinite(instruction.operand):
            raise Damaged
        self._stack.append(constant(instruction.operand, Type(instruction.type or 0)))

    def _binary(self, instruction: Instruction) -> None:
        right, left = self._value(instruction.type), self._value(instruction.type)
        if self._like_mame and left.type == INT and instruction.name in _MAME_OPERATORS:
            self._stack.append(applied(_MAME_OPERATORS[instruction.name], INT, left, right))
        else:
            value = values.binary(instruction.name, left, right)
            if (value.type, instruction.name) in _WEIGHED_OPERATORS:
                value = self._weighed(value, instruction.name)
            self._stack.append(value)

    def _unary(self, instruction: Instruction) -> None:
        value = self._value(instruction.type)
        match instruction.name:
            case "negate":
                value = values.negated(value)
            case "NOT":
                value = values.inverted(value)
            case "convert":
                value = values.converted(value, Type(instruction.result or 0))
            case _:
                value = applied("address_from", INT, value)
        self._stack.append(value)

    # Calls

    def _arguments(self, count: int) -> tuple[list[Value], str]:
        """The arguments of a call, and what the callee is told of the room that is left."""
        arguments = []
        for _ in range(count):
            kind = self._constant()
            arguments.append(self._value(Type(kind) if 0 <= kind <= STRING else None))
        waiting = sum(_STACK_BYTES[e.type] if isinstance(e, Value) else 4 for e in self._stack)
        used = waiting + 2 + sum(_STACK_BYTES[argument.type] + 2 for argument in arguments)
        timing = "" if self._measured is None else f",call,{self._site}"
        return arguments[::-1], f"stack-{used},hidden{timing}"

    def _call(self, instruction: Instruction) -> None:
        if instruction.operand not in self._callees:
            raise Damaged
        name, count = self._callees[instruction.operand]
        arguments, room = self._arguments(count)
        signature = Signature(name, tuple(argument.type for argument in arguments))
        self.calls.add(signature)
        call = applied(signature.python_name, type_of(name), leaf(room, INT), *arguments)
        self._stack.append(replace(call, risk=Risk.ACTS))

    def _call_by_name(self, instruction: Instruction) -> None:
        arguments, room = self._arguments(instruction.operand)
        name, result = self._value(STRING), Type(instruction.result or 0)
        types = leaf(repr(bytes([result, *(argument.type for argument in arguments)])), STRING)
        call = applied("call_by_name", result, name, types, leaf(room, INT), *arguments)
        self._stack.append(replace(call, risk=Risk.ACTS))

    def _bound(self, keyword: str, kind: Type, *arguments: Value) -> Value:
        binding = BINDINGS.get(keyword)
        if binding is None:
            return applied("unsupported", kind, constant(keyword.encode(), STRING), *arguments)
        if binding.allocates:
            arguments = leaf("hidden", INT), *arguments
        if self._measured and keyword in self._measured:
            where = leaf(f"{self._site},call", INT)
            return applied(timed_name(keyword), kind, where, *arguments, risk=Risk.ACTS)
        return applied(binding.python_name, kind, *arguments, risk=Risk.ACTS)

    def _keyword_argument(self, letter: str) -> Value:
        if letter != "V" and letter not in _REFERENCE_LETTERS:
            return self._value(_VALUE_LETTERS.get(letter, INT))
        reference = self._reference(_REFERENCE_LETTERS.get(letter))
        if not isinstance(reference, Reference):
            raise Damaged
        location = reference.location()
        if letter in "$S":
            return derived(f"({location.text},{reference.capacity_text})", INT, location)
        return location

    def _keyword(self, instruction: Instruction) -> None:
        name, result = keyword_name(instruction), instruction.result
        letters = instruction.arguments if instruction.type is None else "ilfs"[instruction.type]
        arguments = [self._keyword_argument(letter) for letter in reversed(letters)][::-1]
        if not isinstance(instruction.operand, str | None):  # a logical file, and perhaps fields
            arguments.append(leaf(_plain_data(instruction.operand), INT))
        if result is None:
            self._finish(self._bound(name, INT, *arguments).text)
        else:
            value = values.inline_function(name, arguments)
            self._stack.append(value or self._bound(name, result, *arguments))

    def _address(self, instruction: Instruction) -> None:
        if instruction.arguments == "$" and self._stack and self._stack[-1].type != STRING:
            raise Damaged
        self._stack.append(self._keyword_argument("V"))

    # Statements

    def _store(self, target: Reference | Field, value: Value) -> None:
        if isinstance(target, Field):
            kind = constant(int(target.type), INT)
            self._finish(self._bound("set_field", INT, *target[:2], kind, value).text)
            return
        # OPL works out the index first, and Python the value.
        if target.index and (value.risk or target.index.risk == Risk.ACTS):
            target, lines = target.settled("index")
            self._step.lines += lines
        self._finish(target.assignment(value))

    def _assign(self, instruction: Instruction) -> None:
        value = self._value(instruction.type)
        if value.type == STRING:
            value = self._weighed(value, "assigned")
        self._store(self._reference(instruction.type), value)

    def _input(self, instruction: Instruction) -> None:
        kind = STRING if instruction.type is None else instruction.type
        self._settle()
        target = self._reference(kind)
        if isinstance(target, Field):
            self._step.lines.append(self._read(target).text)  # its file must be open
        arguments = [leaf(str(self._is_trapped), INT)]
        if kind == STRING:
            capacity = target.capacity_text if isinstance(target, Reference) else "255"
            text = self._read(target) if instruction.name == "EDIT" else constant(b"", STRING)
            arguments += [text, leaf(capacity, INT)]
        self._store(target, self._bound(f"INPUT {kind.name}", kind, *arguments))

    def _drop(self, instruction: Instruction) -> None:
        self._finish(self._value(instruction.type).text)

    def _return(self, instruction: Instruction) -> None:
        kind = type_of(self.procedure.name)
        text = self._value(kind).text if instruction.name == "RETURN" else ZEROS[kind]
        self._step.ends = not self._is_trapped
        self._finish(f"return {text}")

    def _trap(self, instruction: Instruction) -> None:
        self._settle()
        self._is_trapped = True

    def _jump(self, instruction: Instruction) -> None:
        step, where = self._step, instruction.operand
        match instruction.name:
            case "branch_if_false":
                step.condition, step.target = self._value(INT).truth, where
            case "GOTO":
                step.target = where
            case "ONERR":
                step.handler = where
                step.lines += ["handler=None"] * (where is None)
            case _:
                step.choice, step.vector = self._value(INT).text, where
                step.lines += [step.choice] * (not where)
        self._finish()


def _plain_data(operand: int | tuple[int, tuple[tuple[str, Type], ...]]) -> str:
    if isinstance(operand, int):
        return repr(operand)
    logical, fields = operand
    return repr((logical, tuple((name.encode("cp850"), int(kind)) for name, kind in fields)))


_HANDLERS = {
    name: handler
    for names, handler in {
        "constant": Statements._literal,
        "memory memory_ref": Statements._calculator_memory,
        "field field_ref": Statements._field,
        "negate NOT convert to_address": Statements._unary,
        "call": Statements._call,
        "call_by_name": Statements._call_by_name,
        "ADDR": Statements._address,
        "assign": Statements._assign,
        "INPUT EDIT": Statements._input,
        "drop": Statements._drop,
        "RETURN return_nothing": Statements._return,
        "TRAP": Statements._trap,
        "branch_if_false GOTO ONERR VECTOR": Statements._jump,
    }.items()
    for name in names.split()
}
