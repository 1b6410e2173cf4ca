"""One running program."""

import sys
from typing import TYPE_CHECKING, Any, NoReturn

from opl_export.language.errors import Error, error_text
from opl_export.language.opo import SERIES_3A, Module, read_module
from opl_export.portable.errors import PsionError
from opl_export.problems import Problem
from s3a.device.machine import Machine
from s3a.qcode.errors import FatalError, RunError, Stop
from s3a.qcode.frames import Frames
from s3a.qcode.keywords.groups import Keywords
from s3a.qcode.keywords.modules import Modules, table_size
from s3a.qcode.linker import Linker, Loaded, NamedError
from s3a.qcode.numbers import elementary, floats, integers
from s3a.qcode.stack import Stack, Stacks

if TYPE_CHECKING:
    from s3a.qcode.timing.meter import Meter

_PYTHON_DEPTH = 6000  # OPL's stack runs out after about 1,000 calls, each up to four of Python's
# What Python raises in compiled code, in place of a check of our own.
_PYTHON_ERRORS = {
    IndexError: Error.SUBSCRIPT,
    ZeroDivisionError: Error.DIVIDE_BY_ZERO,
    ValueError: Error.OVERFLOW,
    OverflowError: Error.OVERFLOW,
}


class Process:
    def __init__(
        self, machine: Machine, path: str, like_mame: bool, module: Module | None = None
    ) -> None:
        """A `module` stands in for the file at `path`."""
        self.path = str(machine.drives.parse(path))
        try:
            self.module = module or read_module(machine.drives.read(self.path), self.path)
        except PsionError as error:
            raise Problem(f"{self.path}: {error_text(error.code)}") from None
        is_for_series_3 = self.module.translator_version < SERIES_3A
        if is_for_series_3:
            machine.imitate_series_3()
        self.keywords = Keywords(machine)
        context = self.context = self.keywords.context
        self.names = self._support()
        self.linker = Linker(self.names, like_mame)
        self.stacks = Stacks(self.names, context.memory.cells)
        context.current_call = self.linker.current_call
        Frames(context.memory, context.heap, self.names)
        context.is_for_series_3 = is_for_series_3
        self.keywords.add(Modules(context, self.linker, self.path, self.module))
        self.names |= self.keywords.by_python_name()

    def run(self) -> None:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _PYTHON_DEPTH))
        first = self.module.procedures[0]
        self.linker.modules.append(Loaded(self.path, self.module, 0))
        try:
            self.linker.modules[0].cell = self.context.heap.claim(table_size(self.module))
            if first.parameters:
                raise PsionError(Error.ARGUMENT_COUNT)
            self.linker.run(self.path, first)
        except Stop:
            pass
        except FatalError as fatal:
            raise self._failure(str(fatal), None, self.stacks.of(fatal)) from None
        except Exception as error:
            if not self.caught(error):
                raise
            if self.context.error:  # RAISE 0 is a way to stop
                subject = f": {error.subject}" if isinstance(error, NamedError) else ""
                cause = f"{error_text(self.context.error)} ({self.context.error}){subject}"
                stack = self.stacks.note_caught(error, self.context.error)
                raise self._failure(cause, self.context.error, stack) from None
        finally:
            self.keywords.close()

    def _failure(self, cause: str, code: int | None, stack: Stack) -> RunError:
        if not stack.calls:
            return RunError(cause, code, self.path, self.module.procedures[0].name, 0)
        call = stack.calls[0]
        return RunError(cause, code, call.module, call.procedure, call.offset, stack)

    def run_timed(self, meter: "Meter") -> None:
        from s3a.qcode.timing.instruments import Instruments

        instruments = self.linker.timing = Instruments(meter, self.keywords, self.names)
        self.names |= instruments.names
        instruments.start(self.path, self.module)
        self.run()
        instruments.end()

    def caught(self, error: Exception) -> bool:
        """If this is one of OPL's errors, set ERR and say so."""
        if isinstance(error, PsionError):
            self.context.error = error.code
            return True
        innermost = error.__traceback__
        while innermost and innermost.tb_next:
            innermost = innermost.tb_next
        if type(error) in _PYTHON_ERRORS and innermost and self.linker.is_compiled(innermost):
            self.context.error = _PYTHON_ERRORS[type(error)]
            return True
        return False

    def handled(self, error: Exception) -> bool:
        """The same for ONERR, whose handler may raise it again."""
        if is_opls := self.caught(error):
            self.stacks.note_caught(error, self.context.error)
        return is_opls

    def _support(self) -> dict[str, Any]:
        """All that compiled code can name, beside keywords, calls and GLOBALs."""
        functions = [
            floats.add, floats.subtract, floats.multiply, floats.divide, floats.storable,
            floats.add_percent, floats.subtract_percent, floats.multiply_percent,
            floats.divide_percent, floats.before_percent, floats.percent_within,
            integers.overflow, integers.power, integers.long_quotient, integers.subtract_at_edge,
            integers.product_in_mame, integers.power_in_mame, integers.address_from,
            self.context.memory.set_string, self.caught, self.handled,
            too_long, no_memory, unsupported, damaged, ran_off_end,
        ]  # fmt: skip
        return {
            "__builtins__": {each.__name__: each for each in (abs, int, len, max, min, Exception)},
            **{function.__name__: function for function in functions},
            "float_power": elementary.power,
            "CHARACTERS": [bytes([code]) for code in range(256)],
            "M": self.context.memory.cells,
            "heap": self.context.heap,
            "context": self.context,
        }


def too_long() -> NoReturn:
    raise PsionError(Error.STRING_TOO_LONG)


def no_memory() -> NoReturn:
    raise PsionError(Error.NO_MEMORY)


def unsupported(keyword: bytes, *_: object) -> NoReturn:
    raise FatalError(
        f"{keyword.decode()} needs real 8086 code or the ROM's own data: try --on mame"
    )


def damaged(offset: int) -> NoReturn:
    raise FatalError(f"damaged QCode at offset {offset}")


def ran_off_end() -> NoReturn:
    raise FatalError("damaged QCode: the procedure has no end")


def run(machine: Machine, path: str, like_mame: bool = False, meter: "Meter | None" = None) -> None:
    """Run the OPO or OPA at `path` on the machine's drives, to its end.

    An error that the program does not handle ends it with `RunError`.
    `like_mame` imitates the fault in MAME's multiplication of 16-bit integers.
    A `meter` counts the time that the machine would take.
    """
    process = Process(machine, path, like_mame)
    if meter:
        process.run_timed(meter)
    else:
        process.run()
