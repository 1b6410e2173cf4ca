"""Facts about the machine, settings, the environment and the heap."""

import struct

from opl_export.language.errors import Error, error_text
from s3a.device.clock import EPOCH, TICK
from s3a.device.models import SIENA
from s3a.qcode.context import Context
from s3a.qcode.errors import FatalError, require
from s3a.qcode.keywords.calendar import Calendar
from s3a.qcode.keywords.mathematics import next_seed
from s3a.qcode.memory import HEAP_START
from s3a.qcode.services.binding import Provider, Registers, service

# Questions, with what a Series 3a answers in AX. A program may change those in `_SETTERS`.
_ANSWERS = {
    0x0080: 0x3000,  # free memory, in 16s of bytes
    0x0288: 0x80,  # the priority of this process
    0x008B: 0x320F,  # the version of the system
    0x018B: 11,  # the kind of screen
    0x0D8B: 0x8000,  # all memory, in 16s of bytes
    0x0F8B: 0x1F,  # which sounds are on
    0x158B: 1,  # whether notices are shown
    0x178B: 300,  # idle seconds before the machine switches off
    0x1B8B: 1,  # the language: English
    0x1F8B: 0,  # the kind of battery
    0x2A8B: 0x322F,  # the version of the ROM
    0x318B: 0,  # whether a password is on
    0x388B: 0,  # whether it switches off on mains power too
    0x138E: 9,  # the contrast
    0x1B8E: 3,  # the kind of power supply
}
_SIENA_ANSWERS = {0x018B: 14}
_SETTERS = {0x108B: 0x0F8B, 0x188B: 0x178B}  # from BX
_BYTE_SETTERS = {0x0388: 0x0288, 0x168B: 0x158B, 0x208B: 0x1F8B, 0x398B: 0x388B}  # from AL
# Questions that are answered in the words at BX.
_REPORTS = {
    0x058B: (44, 0, 1, 256, 258, 11265, 12078, -25542, 0, 0, 0, 0, 0, 768, 7939, 0, 0, 0, 0, 0),
    0x118E: (2056, 2556, 1),  # millivolts in both batteries, and mains power
    0x1C8E: (1900, 2400, 3500, 3500),  # the levels of warning, and the highest
    0x228E: (0x303, 0x101, 4, 0, 0, 0, 0, 0, 0, 0, 0),  # more about the supply: all is well
}
# These concern other programs, or switching off, and ours is alone on a machine that stays on.
_WITHOUT_EFFECT = (0x128B, 0x138B, 0x328B)
_SWITCH_OFF_TIMES, _CLOCKS = 0x40A, 0x41C  # in the data of the system
_MAX_VARIABLES = 200


class SystemServices(Provider):
    def __init__(self, context: Context, calendar: Calendar) -> None:
        super().__init__(context)
        self._calendar = calendar
        self._answers = _ANSWERS | (_SIENA_ANSWERS if self.machine.model == SIENA else {})
        self._variables: dict[bytes, bytes] = {}

    @service(*_ANSWERS)
    def _answer(self, registers: Registers) -> None:
        registers.ax = self._answers[registers.number]

    @service(*_SETTERS)
    def _set(self, registers: Registers) -> None:
        self._answers[_SETTERS[registers.number]] = registers.bx

    @service(*_BYTE_SETTERS)
    def _set_byte(self, registers: Registers) -> None:
        self._answers[_BYTE_SETTERS[registers.number]] = registers.al

    @service(*_REPORTS)
    def _report(self, registers: Registers) -> None:
        self.memory.set_words(registers.bx, *_REPORTS[registers.number])

    @service(*_WITHOUT_EFFECT)
    def _accept(self, registers: Registers) -> None:
        registers.ax = 0

    @service(0x068B)
    def _error_text(self, registers: Registers) -> None:
        self.set_text(registers.bx, error_text((registers.al ^ 0x80) - 0x80))

    @service(0x078B)
    def _system_data(self, registers: Registers) -> None:
        since = (self._calendar.now() - EPOCH).total_seconds()
        ticks, second = int(since / TICK), round(1 / TICK)
        known = {
            _SWITCH_OFF_TIMES: struct.pack("<H", self._answers[0x178B]) * 2,  # as set, and to go
            _CLOCKS: struct.pack("<H2xHI", ticks & 0xFFFF, second - ticks % second, int(since)),
        }
        for start, data in known.items():
            if 0 <= (offset := registers.si - start) <= len(data) - registers.cx:
                return self.memory.write(registers.di, data[offset : offset + registers.cx])
        raise FatalError(
            "the system call $078B is not emulated, but for the clocks and switching off"
        )

    @service(0x218B, 0x228B, 0x238B, 0x258B, 0x268B, 0x278B)
    def _environment(self, registers: Registers) -> None:
        """Get, set or delete a variable, as counted bytes or as a string that ends in a zero."""
        is_string, action = divmod((registers.ax >> 8) - 0x21, 4)
        memory, variables = self.memory, self._variables
        name = memory.read(registers.di, registers.dx & 0xFF)
        value = memory.read(registers.si, registers.cx & 0xFF)
        if is_string:
            name, value = map(memory.zero_terminated, (registers.di, registers.si))
        if action == 1:
            require(name in variables or len(variables) < _MAX_VARIABLES, Error.NO_MEMORY)
            variables[name] = value
            return
        require(name in variables, Error.NO_SUCH_FILE)
        if action == 2:
            del variables[name]
        else:
            memory.write(registers.si, variables[name] + b"\0" * is_string)
            registers.ax = len(variables[name])

    @service(0x048B)
    def _random(self, registers: Registers) -> None:
        seed = next_seed(self.memory.long(registers.bx))
        self.memory.set_long(registers.bx, seed)
        registers.ax, registers.bx = divmod(seed, 0x10000)

    @service(0x0081, 0x0181)
    def _allocate(self, registers: Registers) -> None:
        heap, cell = self.context.heap, registers.bx if registers.ah else 0
        registers.ax = heap.resize(cell, registers.cx) if cell else heap.allocate(registers.cx)
        require(registers.ax, Error.NO_MEMORY)

    @service(0x0381)
    def _free(self, registers: Registers) -> None:
        if registers.bx:
            self.context.heap.free(registers.bx)

    @service(0x0481)
    def _cell_size(self, registers: Registers) -> None:
        registers.ax = self.context.heap.length(registers.bx)

    @service(0x0681)
    def _free_heap(self, registers: Registers) -> None:
        registers.ax, registers.bx = self.context.heap.room, HEAP_START
