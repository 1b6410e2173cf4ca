"""CALL, OS and USR: the ways from OPL to the services of the operating system."""

from functools import cached_property
from importlib.util import find_spec
from typing import TYPE_CHECKING

from opl_export.portable.errors import PsionError
from s3a.qcode.context import Context
from s3a.qcode.errors import FatalError, require
from s3a.qcode.keywords.binding import Group, keyword
from s3a.qcode.memory import SAVED_REGISTERS, SCREEN_FACTS, SCREEN_FACTS_POINTER
from s3a.qcode.numbers.integers import signed_word
from s3a.qcode.services.binding import CARRY, ZERO, Provider, Registers

if TYPE_CHECKING:
    from s3a.qcode.processor import Processor

_OTHER_FLAGS = 0xF206


class Services(Group):
    def __init__(self, context: Context, *providers: Provider) -> None:
        super().__init__(context)
        self._services = dict(each for provider in providers for each in provider.services())
        # Programs peek at this to tell one machine from another.
        window = self.machine.graphics
        self.memory.set_words(SCREEN_FACTS_POINTER, SCREEN_FACTS)
        self.memory.set_words(SCREEN_FACTS + 4, window.width, window.height, 0x104, 0x104, 0x4201)

    @keyword("CALL")
    def call(self, number: int, *others: int) -> int:
        registers = Registers(number & 0xFF, number & 0xFF00, *(each & 0xFFFF for each in others))
        flags = self._serve(registers)
        self.memory.set_words(SAVED_REGISTERS, flags, *registers.words)
        return signed_word(registers.ax)

    @keyword("OS")
    def os(self, interrupt: int, source: int | None = None, target: int | None = None) -> int:
        require(source is not None and 0 <= interrupt <= 255)
        assert source is not None
        registers = Registers(interrupt, *(word & 0xFFFF for word in self.memory.words(source, 6)))
        flags = self._serve(registers)
        self.memory.set_words(source if target is None else target, *registers.words)
        return signed_word(flags)

    @keyword("USR")
    def run_code(self, address: int, *words: int) -> int:
        return signed_word(self._processor.call(address, *words))

    @keyword("USR$")
    def run_code_for_string(self, address: int, *words: int) -> bytes:
        return self.memory.string(self._processor.call(address, *words))

    @cached_property
    def _processor(self) -> "Processor":
        if not find_spec("unicorn"):
            raise FatalError("USR runs 8086 code, which needs Unicorn: pip install unicorn")
        from s3a.qcode.processor import Processor

        return Processor(self.memory, self._serve)

    def _serve(self, registers: Registers) -> int:
        """Gives the flags."""
        service = self._services.get(number := registers.number)
        if service is None:
            raise FatalError(f"the system call ${number:04X} is not emulated: try --on mame")
        try:
            flags = service(registers)
        except PsionError as error:
            registers.ax, flags = error.code & 0xFFFF, ZERO | CARRY
        return _OTHER_FLAGS | (ZERO if flags is None else flags)
