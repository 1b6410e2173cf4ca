"""CALL and OS: the services of the operating system that programs commonly use."""

import struct
from binascii import crc_hqx
from calendar import monthrange
from collections.abc import Callable
from dataclasses import astuple, dataclass
from datetime import timedelta

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from s3a.device.clock import TICK
from s3a.device.models import SIENA
from s3a.device.storage.drives import LETTERS
from s3a.formats.volumes import UNDATED
from s3a.qcode.context import Context
from s3a.qcode.errors import FatalError, require
from s3a.qcode.keywords.binding import Group, as_string, as_text, keyword
from s3a.qcode.keywords.calendar import DAY_ZERO, EPOCH, Calendar, moment
from s3a.qcode.keywords.drawing import Drawing
from s3a.qcode.keywords.keyboard import Keyboard
from s3a.qcode.keywords.mathematics import next_seed
from s3a.qcode.memory import SAVED_REGISTERS, SCREEN_FACTS, SCREEN_FACTS_POINTER
from s3a.qcode.numbers.integers import signed_word

_CARRY, _OTHER_FLAGS = 1, 0xF246
_FIRST_WITHOUT_FUNCTIONS = 0x90  # the interrupts from here on take no function number in AH


@dataclass
class Registers:
    ax: int
    bx: int = 0
    cx: int = 0
    dx: int = 0
    si: int = 0
    di: int = 0


# Keyed as CALL has them: the function in the high byte, the interrupt in the low.
_Service = Callable[["Services", Registers], None]
_SERVICES: dict[int, _Service] = {}
# Questions, with what a Series 3a answers in AX. A program may change those in `_SETTERS`.
_ANSWERS = {
    0x0080: 0x3000,  # free memory, in 16s of bytes
    0x0088: 0x1007,  # the id of this process
    0x0288: 0x80,  # its priority
    0x008B: 0x320F,  # the version of the system
    0x018B: 11,  # the kind of screen
    0x0D8B: 0x8000,  # all memory, in 16s of bytes
    0x0F8B: 0x1F,  # which sounds are on
    0x158B: 1,  # whether notices are shown
    0x178B: 300,  # idle seconds before the machine switches off
    0x1B8B: 1,  # the language: English
    0x1F8B: 0,  # the kind of battery
    0x2A8B: 0x322F,  # the version of the ROM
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
_WITHOUT_EFFECT = {0x0C88, 0x128B, 0x138B, 0x328B, 0x198D, 0x458D, 0x468D, 0xC58D, 0xC68D}
# Games redraw a window unseen, flush, and then show it. Our drawing takes no time, so none is seen.
_WITHOUT_EFFECT |= {0x108D, 0x04D6, 0x008D, 0x158D}
_SWITCH_OFF_TIMES, _CLOCKS = 0x40A, 0x41C  # in the data of the system
_KEY_CLICK = 2  # AL, for $7E8D
_DAY, _LAST_DAY = 86400, 93501
_READABLE_STREAM, _FOLDER, _IN_ROM = 0x500, 0x10, 0x200  # attributes that no program sets
_INTERNAL_RAM, _REMOVABLE_RAM, _NO_BATTERY_LEVEL = 0xE804, 0x8804, -4
_MAX_VARIABLES = 200


def _service(*numbers: int) -> Callable[[_Service], _Service]:
    def register(method: _Service) -> _Service:
        _SERVICES.update(dict.fromkeys(numbers, method))
        return method

    return register


class Services(Group):
    def __init__(
        self, context: Context, calendar: Calendar, drawing: Drawing, keyboard: Keyboard
    ) -> None:
        super().__init__(context)
        self._calendar, self._drawing, self._keyboard = calendar, drawing, keyboard
        self._answers = _ANSWERS | (_SIENA_ANSWERS if self.machine.model == SIENA else {})
        self._variables: dict[bytes, bytes] = {}
        # Programs peek at this to tell one machine from another.
        window = self.machine.graphics
        self.memory.set_words(SCREEN_FACTS_POINTER, SCREEN_FACTS)
        self.memory.set_words(SCREEN_FACTS + 4, window.width, window.height, 0x104, 0x104, 0x4201)

    @keyword("CALL")
    def call(self, number: int, *others: int) -> int:
        registers = Registers(number & 0xFF00, *(other & 0xFFFF for other in others))
        flags = self._interrupt(number & 0xFF, registers)
        self.memory.set_words(SAVED_REGISTERS, flags, *astuple(registers))
        return signed_word(registers.ax)

    @keyword("OS")
    def os(self, interrupt: int, source: int | None = None, target: int | None = None) -> int:
        require(source is not None and 0 <= interrupt <= 255)
        assert source is not None
        registers = Registers(*(word & 0xFFFF for word in self.memory.words(source, 6)))
        flags = self._interrupt(interrupt, registers)
        self.memory.set_words(source if target is None else target, *astuple(registers))
        return signed_word(flags)

    def _interrupt(self, interrupt: int, registers: Registers) -> int:
        number = registers.ax & 0xFF00 | interrupt
        service = _SERVICES.get(number)
        if service is None and interrupt >= _FIRST_WITHOUT_FUNCTIONS:
            service = _SERVICES.get(interrupt)
        if number in self._answers:
            registers.ax = self._answers[number]
        elif number in _SETTERS:
            self._answers[_SETTERS[number]] = registers.bx
        elif number in _BYTE_SETTERS:
            self._answers[_BYTE_SETTERS[number]] = registers.ax & 0xFF
        elif number in _REPORTS:
            self.memory.set_words(registers.bx, *_REPORTS[number])
        elif service:
            try:
                service(self, registers)
            except PsionError as error:
                registers.ax = error.code & 0xFFFF
                return _OTHER_FLAGS | _CARRY
        elif number in _WITHOUT_EFFECT or (number, registers.ax & 0xFF) == (0x7E8D, _KEY_CLICK):
            registers.ax = 0
        else:
            raise FatalError(f"the system call ${number:04X} is not emulated: try --on mame")
        return _OTHER_FLAGS

    def _text(self, address: int) -> str:
        return as_text(self.memory.zero_terminated(address))

    @_service(0x0188)
    def _find_process(self, registers: Registers) -> None:
        raise PsionError(Error.NO_SUCH_FILE)

    @_service(0x5F8D)
    def _set_open_address(self, registers: Registers) -> None:
        """The next bitmap or font lies inside its file: at an offset, or at one stored there."""
        offset = registers.dx << 16 | registers.cx
        self._drawing.next_load = (registers.bx, offset) if registers.bx else None

    @_service(0x078B)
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

    @_service(0x118B)
    def _beep(self, registers: Registers) -> None:
        self.machine.speaker.beep(signed_word(registers.bx), registers.cx)

    @_service(0x0387)
    def _current_path(self, registers: Registers) -> None:
        self.memory.write(registers.bx, as_string(self.machine.drives.path) + b"\0")

    @_service(0x0887)
    def _file_status(self, registers: Registers) -> None:
        drives, name = self.machine.drives, self._text(registers.bx)
        attributes, is_file = drives.attributes(name) | _READABLE_STREAM, drives.exists(name)
        attributes |= _FOLDER * (not is_file) | _IN_ROM * (drives.parse(name).system == "ROM::")
        size = len(drives.read(name)) if is_file else 0
        date = self.machine.clock.start if drives.was_written(name) else UNDATED
        written = int((date - EPOCH).total_seconds())
        self.memory.write(registers.cx, struct.pack("<HHII4x", 2, attributes, size, written))
        registers.ax = 0

    @_service(0x0987)
    def _set_file_status(self, registers: Registers) -> None:
        self.machine.drives.set_attributes(self._text(registers.bx), registers.cx, registers.di)
        registers.ax = 0

    @_service(0x0A87)
    def _drive_status(self, registers: Registers) -> None:
        """Every disk is RAM, and as large as its files and its free space."""
        drives, name = self.machine.drives, self._text(registers.bx)
        letter = drives.parse(name).device[:-1]
        require(letter in LETTERS, Error.NO_SUCH_DEVICE)
        free, is_internal = drives.free(name), letter == "M"
        size = free + sum(map(len, drives.disks[letter].files().values()))
        kind, label = (_INTERNAL_RAM, b"RAMDRIVE") if is_internal else (_REMOVABLE_RAM, b"")
        facts = 3, kind, not is_internal, size, free, label, _NO_BATTERY_LEVEL
        self.memory.write(registers.cx, struct.pack("<3H2I32sh", *facts))
        registers.ax = 0

    @_service(0x218B, 0x228B, 0x238B, 0x258B, 0x268B, 0x278B)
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

    @_service(0x0489)
    def _to_day_and_seconds(self, registers: Registers) -> None:
        day, seconds = divmod(registers.cx << 16 | registers.dx, _DAY)
        self.memory.write(registers.di, struct.pack("<II", day + (EPOCH - DAY_ZERO).days, seconds))

    @_service(0x0689)
    def _to_date(self, registers: Registers) -> None:
        day, seconds = struct.unpack("<II", self.memory.read(registers.si, 8))
        require(day <= _LAST_DAY and seconds < _DAY)
        parts = (DAY_ZERO + timedelta(day, seconds)).timetuple()
        date = parts.tm_year - 1900, parts.tm_mon - 1, parts.tm_mday - 1
        self.memory.write(registers.di, struct.pack("<6BH", *date, *parts[3:6], parts.tm_yday - 1))

    @_service(0x0789)
    def _from_date(self, registers: Registers) -> None:
        year, month, day, *time = self.memory.read(registers.si, 6)
        since = moment(year + 1900, month + 1, day + 1, *time) - DAY_ZERO
        self.memory.write(registers.di, struct.pack("<II", since.days, since.seconds))

    @_service(0x0889)
    def _days_in_month(self, registers: Registers) -> None:
        month, year = divmod(registers.cx, 256)
        require(month < 12)
        registers.ax = monthrange(year + 1900, month + 1)[1]

    @_service(0x0989)
    def _day_of_week(self, registers: Registers) -> None:
        registers.ax = (registers.cx << 16 | registers.dx) % 7

    @_service(0x298B)
    def _checksum(self, registers: Registers) -> None:
        registers.ax = crc_hqx(self.memory.read(registers.si, registers.cx), registers.dx)

    @_service(0xB9)
    def _string_length(self, registers: Registers) -> None:
        registers.ax = len(self.memory.zero_terminated(registers.di))

    @_service(0x6C8D)
    def _tell_of_switch_on(self, registers: Registers) -> None:
        self._keyboard.tells_of_switch_on = True

    @_service(0x288E)
    def _scan_keyboard(self, registers: Registers) -> None:
        self.memory.set_words(registers.bx, *self._keyboard.scan())

    @_service(0x0089, 0x0189)
    def _sleep(self, registers: Registers) -> None:
        unit = TICK if registers.ax >> 8 else 0.1
        self.context.requests.sleep((registers.cx << 16 | registers.dx) * unit)

    @_service(0x0289)
    def _time(self, registers: Registers) -> None:
        seconds = int((self._calendar.now() - EPOCH).total_seconds())
        registers.ax, registers.bx = divmod(seconds, 0x10000)

    @_service(0x048B)
    def _random(self, registers: Registers) -> None:
        seed = next_seed(self.memory.long(registers.bx))
        self.memory.set_long(registers.bx, seed)
        registers.ax, registers.bx = divmod(seed, 0x10000)

    @_service(0xA1)
    def _copy_bytes(self, registers: Registers) -> None:
        self.memory.write(registers.di, self.memory.read(registers.si, registers.cx))

    def _start_sound(self, registers: Registers) -> float:
        return self.machine.speaker.play(
            self._text(registers.bx), signed_word(registers.cx), registers.dx
        )

    @_service(0x1F86)
    def _play(self, registers: Registers) -> None:
        self.machine.sleep(self._start_sound(registers))
        registers.ax = 0

    @_service(0x1E86)
    def _play_later(self, registers: Registers) -> None:
        status = signed_word(registers.di)
        try:
            seconds = self._start_sound(registers)
            self.context.playing = self.context.requests.complete_after(seconds, status)
        except PsionError as error:
            self.context.requests.complete(status, error.code)

    @_service(0x2086)
    def _cancel_playing(self, registers: Registers) -> None:
        if self.context.playing is not None:
            self.machine.speaker.cancel()
            self.context.requests.cancel(self.context.playing)
            self.context.playing = None
