"""Runs a program's own 8086 code, for USR, on the Unicorn emulator."""

import ctypes
from collections.abc import Callable

import unicorn
from unicorn import x86_const as x86

from s3a.qcode.errors import FatalError
from s3a.qcode.memory import SIZE, Memory
from s3a.qcode.services.binding import Registers

_SEGMENT, _BASE = 0x1000, 0x10000  # of the process, which is all the memory that there is
_STACK, _RETURN = 0x7D0, 0xFFF0  # the first as on the ROM; the second lies above the heap
_INT, _ARITHMETIC_FLAGS = 0xCD, 0x8D5
_SLICE = 100_000  # instructions, after which Python runs again, so that a time limit can end it
_WORDS = (
    x86.UC_X86_REG_AX, x86.UC_X86_REG_BX, x86.UC_X86_REG_CX,
    x86.UC_X86_REG_DX, x86.UC_X86_REG_SI, x86.UC_X86_REG_DI,
)  # fmt: skip
_SEGMENTS = x86.UC_X86_REG_CS, x86.UC_X86_REG_DS, x86.UC_X86_REG_ES, x86.UC_X86_REG_SS


class Processor:
    def __init__(self, memory: Memory, serve: Callable[[Registers], int]) -> None:
        """`serve` carries out an interrupt, and gives the flags."""
        self._memory, self._serve, self._used_port = memory, serve, False
        self._cpu = cpu = unicorn.Uc(unicorn.UC_ARCH_X86, unicorn.UC_MODE_16)
        start = ctypes.addressof(ctypes.c_char.from_buffer(memory.cells))
        cpu.mem_map_ptr(_BASE, SIZE, unicorn.UC_PROT_ALL, start)
        for instruction in (x86.UC_X86_INS_IN, x86.UC_X86_INS_OUT):
            cpu.hook_add(unicorn.UC_HOOK_INSN, self._stop_at_port, aux1=instruction)

    def call(self, address: int, *words: int) -> int:
        """Gives AX, after the far return."""
        cpu = self._cpu
        for register in _SEGMENTS:
            cpu.reg_write(register, _SEGMENT)
        self._set_words((*words, 0, 0))
        cpu.reg_write(x86.UC_X86_REG_SP, _STACK)
        cpu.reg_write(x86.UC_X86_REG_FLAGS, 0x202)
        self._memory.set_words(_STACK, _RETURN, _SEGMENT)
        at = _BASE + (address & 0xFFFF)
        while at != _BASE + _RETURN:
            at = self._run(at)
        return int(cpu.reg_read(x86.UC_X86_REG_AX))

    def _run(self, at: int) -> int:
        """To the end, an interrupt or the end of a slice. Gives where to go on."""
        self._cpu.ctl_remove_cache(_BASE, _BASE + SIZE)  # OPL or a service may have changed code
        try:
            self._cpu.emu_start(at, _BASE + _RETURN, count=_SLICE)
        except unicorn.UcError as error:
            at = self._place()  # after an INT, which is a fault to Unicorn if it has no hook
            opcode, number = self._memory.read(at - 2 - _BASE, 2)
            if error.errno != unicorn.UC_ERR_EXCEPTION or opcode != _INT:
                raise FatalError(
                    f"the 8086 code {_fault(error)} near ${at - _BASE:04X}: try --on mame"
                ) from None
            self._interrupt(number)
        if self._used_port:
            raise FatalError("the 8086 code uses a port of the hardware: try --on mame")
        return self._place()

    def _stop_at_port(self, *_: object) -> int:
        self._used_port = True
        self._cpu.emu_stop()
        return 0

    def _place(self) -> int:
        read = self._cpu.reg_read
        return int(16 * read(x86.UC_X86_REG_CS) + read(x86.UC_X86_REG_IP))

    def _interrupt(self, number: int) -> None:
        cpu = self._cpu
        registers = Registers(number, *map(cpu.reg_read, _WORDS))
        flags = self._serve(registers) & _ARITHMETIC_FLAGS
        self._set_words(registers.words)
        others = cpu.reg_read(x86.UC_X86_REG_FLAGS) & ~_ARITHMETIC_FLAGS
        cpu.reg_write(x86.UC_X86_REG_FLAGS, others | flags)

    def _set_words(self, words: tuple[int, ...]) -> None:
        for register, word in zip(_WORDS, words, strict=True):
            self._cpu.reg_write(register, word & 0xFFFF)


def _fault(error: unicorn.UcError) -> str:
    causes = {
        unicorn.UC_ERR_INSN_INVALID: "has an instruction that is not an 8086's",
        unicorn.UC_ERR_EXCEPTION: "causes a processor fault, such as a division by zero,",
    }
    return causes.get(error.errno, "reaches outside the program's own memory")
