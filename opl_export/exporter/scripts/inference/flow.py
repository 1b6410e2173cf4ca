"""Follows the instructions of one function, knowing the type of each variable at each point.

Every assignment has its own cell. Those that reach the same use are merged, so after
`n = input()` and `n = int(n)` there are two variables, and neither needs a union.
"""

from collections.abc import Sequence
from typing import NamedTuple

from opl_export.exporter.scripts import core, typed
from opl_export.exporter.scripts.core import Label, Operand, Variable
from opl_export.exporter.scripts.entities import Class, Constant, Unsupported
from opl_export.exporter.scripts.inference.builder import Argument, Diverged, is_unknown
from opl_export.exporter.scripts.inference.primitives import Primitives
from opl_export.exporter.scripts.inference.solver import Solver
from opl_export.exporter.scripts.inference.types import Cell, Type
from opl_export.exporter.scripts.typed import Context, Field, Literal, Local, Value


class Binding(NamedTuple):
    type: Type
    cells: frozenset[Cell]
    may_be_unset: bool = False


State = dict[Variable, Binding]


class Outcome(NamedTuple):
    """Of a test. A state is None where the test cannot come out so."""

    value: Value
    if_true: State | None
    if_false: State | None


def analyse(solver: Solver, context: Context) -> None:
    _Flow(solver, context).run()


class _Flow(Primitives):
    def run(self) -> None:
        self._state: State = {}
        self._temporaries: dict[Variable, Value] = {}
        self._jumps: dict[tuple[Label, bool], State | None] = {}
        self._guards: list[State] = []
        body = self.solver.bodies.of(self.context.function)
        for variable, cell in zip(body.parameters, self.context.parameters, strict=True):
            cell.name = variable.name
            self._assign(variable, Local(self.read(cell), cell), cell)
        self._follow(body.block, self._state)
        self.context.body = self.block

    def _follow(self, block: core.Block, state: State | None) -> State | None:
        """Gives the state at its end. It may change the one that it is given."""
        if state is None:
            return None
        self._state = state
        try:
            for instruction in block:
                self._step(instruction)
        except Diverged:
            return None
        return self._state

    def _nested(self, block: core.Block, state: State | None) -> tuple[typed.Block, State | None]:
        place = self.place
        with self.into() as written:
            state = self._follow(block, state)
        self.place = place
        return written, state

    def _go_on(self, state: State | None) -> None:
        if state is None:
            raise Diverged
        self._state = state

    def _joined(self, one: State | None, other: State | None) -> State | None:
        if one is None or other is None:
            return other if one is None else one
        joined = dict(one)
        for variable, theirs in other.items():
            if (mine := one.get(variable)) is not theirs:
                joined[variable] = self._either(mine, theirs)
        for variable in one.keys() - other.keys():
            joined[variable] = one[variable]._replace(may_be_unset=True)
        return joined

    def _either(self, one: Binding | None, other: Binding) -> Binding:
        if not one:
            return other._replace(may_be_unset=True)
        joined = self.lattice.join(one.type, other.type)
        return Binding(joined, one.cells | other.cells, one.may_be_unset or other.may_be_unset)

    def _cell(self, key: object, variable: Variable) -> Cell:
        cell = self.context.memory.setdefault(key, Cell(variable.name))
        assert isinstance(cell, Cell)
        return cell

    def _bind(self, variable: Variable, binding: Binding) -> None:
        self._state[variable] = binding
        for guard in self._guards:
            guard[variable] = self._either(guard.get(variable), binding)

    def _assign(self, variable: Variable, value: Value, key: object) -> None:
        cell = self._cell(key, variable)
        self.store(Local((), cell), value)
        self._bind(variable, Binding(value.type, frozenset([cell])))

    def _value(self, operand: Operand) -> Value:
        if isinstance(operand, Constant):
            return self.literal(operand.value)
        if operand.is_temporary:
            return self._temporaries[operand]
        binding = self._state.get(operand)
        error = "unbound" if self.context.function.where.scope.parent else "undefined"
        if not binding or not binding.type:
            self.fail(error, operand.name)
        cell, *others = binding.cells
        for other in others:
            self.lattice.merge_cells(cell, other)
        local = Local(binding.type, cell, operand)
        if binding.may_be_unset:
            cell.root().may_be_unset = True
            is_set = typed.IsSet(self.type(self.script.bool), local)
            self.choose(is_set, lambda: local, lambda: self.fail(error, operand.name))
            self._state[operand] = binding._replace(may_be_unset=False)
        return local

    def _arguments(self, arguments: Sequence[core.Argument]) -> list[Argument]:
        return [Argument(self._value(value), name) for value, name in arguments]

    def _step(self, instruction: core.Instruction, is_test: bool = False) -> None:
        self.instruction, self.place = instruction, instruction.place
        start = len(self.block)
        try:
            value = self._meaning(instruction)
        except Unsupported as refusal:
            self.emit(typed.Refusal(refusal.cause, refusal.advice))
            value = self.unknown()
        if value and is_unknown(value):
            # Its result may come round as its operand, and would then silence the refusal.
            first = self.context.memory.setdefault((instruction, "refused"), self.block[start:])
            assert isinstance(first, list)
            self.block += first
        if not (target := instruction.target) or not value:
            return
        if not target.is_temporary:
            self._assign(target, value, instruction)
        elif isinstance(value, Local) and value.variable and not is_test:
            self._temporaries[target] = copy = Local(value.type, Cell(type=value.type))
            self.emit(typed.Assign(copy, value))
        else:
            self._temporaries[target] = value if is_test else self.kept(value)

    def _meaning(self, instruction: core.Instruction) -> Value | None:
        value = self._value
        match instruction:
            case core.CallMethod(owner, name, arguments, after, lack):
                return self.call_attribute(
                    value(owner), name, self._arguments(arguments), lack, after
                )
            case core.Call(function, arguments):
                return self.call(value(function), self._arguments(arguments))
            case core.Binary(operator, left, right, in_place):
                return self.binary(operator, value(left), value(right), in_place)
            case core.Copy(source):
                return value(source)
            case core.GetAttribute(owner, name, after):
                return self.call_attribute(value(owner), name, None, after=after)
            case core.Branch():
                self._branch(instruction)
            case core.Return(result):
                given = value(result)
                self.lattice.add(self.context.result, given.type)
                self.emit(typed.Return(given))
                raise Diverged
            case core.SetAttribute(owner, name, given):
                return self.set_attribute(value(owner), name, value(given))
            case core.LoadGlobal(variable):
                return self.load_global(variable)
            case core.StoreGlobal(variable, given):
                self.store(Field((), self.solver.global_cell(variable)), value(given))
            case core.New(cls, fields):
                return self.new(cls, {name: value(each) for name, each in fields.items()})
            case core.Refuse(cause, advice):
                raise Unsupported(cause, advice)
            case _:
                self._control(instruction)
        return None

    def _control(self, instruction: core.Instruction) -> None:
        match instruction:
            case core.Leave(label) | core.Again(label):
                is_back = isinstance(instruction, core.Again)
                self._jumps[label, is_back] = self._joined(
                    self._jumps.get((label, is_back)), self._state
                )
                self.emit(typed.Jump(label, is_back))
                raise Diverged
            case core.Loop():
                self._loop(instruction)
            case core.Scope(label, body):
                written, state = self._nested(body, self._state)
                self.emit(typed.Scope(label, written))
                self._go_on(self._joined(state, self._jumps.pop((label, False), None)))
            case core.Raise(error):
                self.switch(self._value(error), lambda a: _named_class(a.cls), self._raise)
                raise Diverged
            case core.Try(body, handler):
                self._guards.append(dict(self._state))
                written, state = self._nested(body, self._state)
                handling, rescued = self._nested(handler, self._guards.pop())
                self.emit(typed.Try(written, handling))
                self._go_on(self._joined(state, rescued))
            case core.Suspend():
                this = Local(self.context.parameters[0].type, self.context.parameters[0])
                self.lattice.add(self.field(this, "_frame").cell, self.type(self.script.frame))
                self.lattice.add(self.context.result, self.type(self.script.bool))
                self.emit(typed.Suspend())
            case core.Unset(target=Variable() as variable):
                self.emit(typed.Unset(cell := self._cell(instruction, variable)))
                self._bind(variable, Binding((), frozenset([cell]), may_be_unset=True))

    def _raise(self, error: Value, cls: Class | None) -> Value:
        error = self.call(error, []) if cls else error
        base = self.script.runtime("errors.BaseException")

        def throw(error: Value, is_error: bool) -> Value:
            if not is_error:
                self.fail("type_error", "exceptions must derive from BaseException")
            self.store(
                Field((), self.solver.global_cell(self.script.runtime("errors.raised"))), error
            )
            self.emit(typed.Raise())
            raise Diverged

        return self.switch(error, lambda atom: atom.cls.is_a(base), throw)

    def _loop(self, loop: core.Loop) -> None:
        remembered = self.context.memory.get(loop)
        head = self._joined(remembered if isinstance(remembered, dict) else None, self._state)
        jumps = dict(self._jumps)
        while True:
            assert head is not None
            self._jumps = dict(jumps)
            written, state = self._nested(loop.body, dict(head))
            again = self._joined(state, self._jumps.pop((loop.label, True), None))
            previous, head = head, self._joined(head, again)
            if head == previous:
                break
        self.context.memory[loop] = head
        self.emit(typed.Scope(loop.label, written, repeats=True))
        self._go_on(self._jumps.pop((loop.label, False), None))

    def _branch(self, branch: core.Branch) -> None:
        test, if_true, if_false = self._test(branch.test)
        self.place = branch.place
        then, first = self._nested(branch.then, if_true)
        otherwise, second = self._nested(branch.otherwise, if_false)
        if if_true is None or if_false is None:
            self.block += then or otherwise
        else:
            self.emit(typed.If(test, then, otherwise))
        self._go_on(self._joined(first, second))

    def _test(self, test: core.Test) -> Outcome:
        if isinstance(test, core.Not):
            value, if_true, if_false = self._test(test.test)
            return Outcome(self.negated(value), if_false, if_true)
        if isinstance(test, core.Lazy):
            return self._lazy(test)
        for instruction in test.block:
            is_last = instruction is test.block[-1] and instruction.target is test.value
            self._step(instruction, is_test=is_last)
        value = self._value(test.value)
        truth = self.attempt(lambda: self.truth(value))
        if isinstance(truth, Literal):
            return Outcome(truth, *((self._state, None) if truth.value else (None, self._state)))
        outcome = Outcome(truth, self._state, dict(self._state))
        if isinstance(truth, typed.IsA):
            self._narrow(truth.value, truth.classes, True, self._state)
            self._narrow(truth.value, truth.classes, False, outcome.if_false)
        elif not is_unknown(value):
            self._narrow(value, frozenset([self.script.none]), False, self._state)
        return outcome

    @staticmethod
    def _narrow(value: Value, classes: frozenset[Class], holds: bool, state: State | None) -> None:
        if isinstance(value, Local) and value.variable and state is not None:
            binding = state[value.variable]
            left = tuple(atom for atom in binding.type if (atom.cls in classes) == holds)
            if left != binding.type:
                state[value.variable] = binding._replace(type=left)

    def _lazy(self, test: core.Lazy) -> Outcome:
        """Worked out as `and`; `a or b` is `not (not a and not b)`."""
        parts = [part if test.is_and else core.Not(part) for part in (test.first, test.second)]
        value, if_true, if_false = self._test(parts[0])
        if if_true is not None and if_false is None:
            self._state = if_true
            value, if_true, if_false = self._test(parts[1])
        elif if_true is not None:
            self._state, result = if_true, Local(self.type(self.script.bool), Cell())
            with self.into() as decided:
                self.store(result, self.literal(False))
            with self.into() as further:
                try:
                    second, if_true, other_false = self._test(parts[1])
                    self.store(result, second)
                except Diverged:
                    if_true = other_false = None
            self.emit(typed.If(value, further, decided))
            value = result if if_true is not None else self.literal(False)
            if_false = self._joined(if_false, other_false)
        if test.is_and:
            return Outcome(value, if_true, if_false)
        return Outcome(self.negated(value), if_false, if_true)


def _named_class(cls: Class) -> Class | None:
    return cls.only_value if isinstance(cls.only_value, Class) else None
