"""What IOOPEN opens: files, the timers, the two voices, and the console."""

from typing import NoReturn

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from s3a.device.clock import EPOCH, TICK, Timer
from s3a.device.storage import files
from s3a.qcode.context import Context
from s3a.qcode.errors import FatalError, printable, require
from s3a.qcode.keywords.binding import as_text
from s3a.qcode.keywords.keyboard import Keyboard

READ, WRITE, CLOSE, CANCEL, SET, SENSE, FLUSH = 1, 2, 3, 4, 7, 8, 9
_DIAL_PITCHES = (
    {key: (697, 770, 852, 941)[at // 4] for at, key in enumerate(b"123A456B789C*0#D")},
    {key: (1209, 1336, 1477, 1633)[at % 4] for at, key in enumerate(b"123A456B789C*0#D")},
)
_FONT_BASE = 0x3FFF  # from OPL's number for a font to the system's
_ABSENT_DEVICES = "CON:", "MCR:", "WLD:"
_NEED_A_LINK = "PAR:", "TTY:"  # and no cable is plugged in


class Driver:
    def __init__(self, context: Context, name: str) -> None:
        self.name = name
        self.machine, self.memory, self.requests = context.machine, context.memory, context.requests

    def request(self, function: int, status: int, first: int, second: int) -> None:
        """Start a function, whose two arguments are addresses. Most end at once."""
        if function == CANCEL:
            self.cancel()
        else:
            self.perform(function, first, second)
        self.requests.complete(status)

    def perform(self, function: int, first: int, second: int) -> None:
        raise FatalError(f"I/O function {function} of {printable(self.name)} is not emulated")

    def refuse_second_request(self) -> NoReturn:
        raise FatalError(f"{self.name} has a request pending: a Psion stops with exit number 73")

    def read(self, address: int, count: int) -> int:
        raise FatalError(f"IOREAD from {self.name} is not emulated")

    def write(self, data: bytes) -> None:
        raise FatalError(f"writing to {self.name} is not emulated")

    def seek(self, mode: int, address: int) -> None:
        raise PsionError(Error.INVALID_REQUEST)

    def cancel(self) -> None:
        """End every request that is pending."""

    def close(self) -> None:
        self.cancel()


class FileDriver(Driver):
    SEEK, SET_END = 10, 11
    LARGEST_TRANSFER = 0x4000

    def __init__(self, context: Context, file: files.OpenFile) -> None:
        super().__init__(context, file.name)
        self.file = file
        self._is_text = bool(file.mode & files.TEXT)

    def perform(self, function: int, first: int, second: int) -> None:
        if function == READ:
            self.memory.set_words(second, self.read(first, self.memory.word(second) & 0xFFFF))
        elif function == WRITE:
            self.write(self.memory.read(first, self.memory.word(second)))
        elif function == self.SEEK:
            self.seek(self.memory.word(first), second)
        elif function == self.SET_END:
            self.file.set_size(self.memory.long(first))
        elif function != FLUSH:  # every write has already gone to the disk
            super().perform(function, first, second)

    def read(self, address: int, count: int) -> int:
        require(not self._is_text or count <= files.MAX_RECORD, Error.RECORD_TOO_LARGE)
        require(count <= self.LARGEST_TRANSFER)
        data = self.file.read_record() if self._is_text else self.file.read(count)
        self.memory.write(address, data[:count])
        require(len(data) <= count, Error.RECORD_TOO_LARGE)
        return len(data)

    def write(self, data: bytes) -> None:
        require(self._is_text or len(data) <= self.LARGEST_TRANSFER)
        (self.file.write_record if self._is_text else self.file.write)(data)

    def seek(self, mode: int, address: int) -> None:
        position = self.file.seek(mode, self.memory.long(address))
        if mode != files.REWIND:
            self.memory.set_long(address, position)

    def close(self) -> None:
        self.file.close()


class ListDriver(Driver):
    """Gives one name for each read: of files, drives or filing systems, as the mode says."""

    FILES, DRIVES, SYSTEMS = 0x30, 0x50, 0x60

    def __init__(self, context: Context, name: str, kind: int) -> None:
        super().__init__(context, name)
        drives = self.machine.drives
        if kind == self.FILES:
            names = [drives.parse(found).leaf for found in drives.find(name)]
        elif kind == self.DRIVES:
            require(name.upper().startswith("LOC::"), Error.NOT_SUPPORTED)
            names = ["A:", "B:", "C:", "M:"]
        else:
            names = ["LOC::", "ROM::"]
        self._names = iter(names)

    def perform(self, function: int, first: int, second: int) -> None:
        if function != READ or second:
            super().perform(function, first, second)
        leaf = next(self._names, "")
        require(leaf, Error.END_OF_FILE)
        self.memory.write(first, leaf.encode("cp850") + b"\0")


class TimerDriver(Driver):
    RELATIVE, ABSOLUTE = 1, 2
    _timer: Timer | None = None

    def request(self, function: int, status: int, first: int, second: int) -> None:
        amount = self.memory.long(first) & 0xFFFF_FFFF
        if function == self.RELATIVE:
            seconds = amount / 10
        elif function == self.ABSOLUTE:
            seconds = max(amount - (self.machine.clock.now() - EPOCH).total_seconds(), 0)
        else:
            return super().request(function, status, first, second)
        if self.requests.is_pending(self._timer):
            self.refuse_second_request()
        self._timer = self.requests.complete_after(seconds, status)
        return None

    def cancel(self) -> None:
        self.requests.cancel(self._timer)


class AlarmDriver(TimerDriver):
    """An alarm ends its request when it is due. There is no alarm screen."""

    def request(self, function: int, status: int, first: int, second: int) -> None:
        function = self.ABSOLUTE if function == self.RELATIVE else function
        super().request(function, status, first, second)


class CounterDriver(Driver):
    """FRC: counts 1024ths of a second from its start. Its repeating mode is not emulated."""

    START, HERTZ = 15, 1024
    _started: float | None = None

    def perform(self, function: int, first: int, second: int) -> None:
        now = self.machine.clock.elapsed
        if function == self.START and self.memory.word(first) == 0:
            self._started = now
        elif function != READ:
            super().perform(function, first, second)
        elif self._started is None:
            raise PsionError(Error.READ_FAILED)
        else:
            self.memory.set_long(first, round((now - self._started) * self.HERTZ))


class SoundDriver(Driver):
    """Functions 1 and 2 give the two voices their notes."""

    DIAL = 10

    def __init__(self, context: Context, name: str) -> None:
        super().__init__(context, name)
        self._speaker = self.machine.speaker
        if not self.requests.is_pending(context.playing):
            # Working takes us no time, so a beep may still sound that the machine had outlasted.
            self.machine.sleep(self._speaker.busy_until - self.machine.clock.elapsed)
        self._speaker.open_voices()
        self._waiting: dict[int, int] = {}  # the status word of a voice that awaits the other
        self._playing: dict[int, Timer] = {}

    def request(self, function: int, status: int, first: int, second: int) -> None:
        if function not in (1, 2):
            return super().request(function, status, first, second)
        if function in self._waiting or self.requests.is_pending(self._playing.get(function)):
            self.refuse_second_request()
        words = [word & 0xFFFF for word in self.memory.words(first, 2 * self.memory.word(second))]
        lengths = self._speaker.play_notes(function, [*zip(words[::2], words[1::2], strict=True)])
        self._waiting[function] = status
        self.requests.begin(status)
        for voice, seconds in lengths.items():
            status = self._waiting.pop(voice)
            self._playing[voice] = self.requests.complete_after(seconds, status, is_sound=True)
        return None

    def perform(self, function: int, first: int, second: int) -> None:
        if function == SET:
            tempo, volume = self.memory.read(first, 2)
            self._speaker.tempo, self._speaker.volume = max(tempo, 2), min(volume, 5)
        elif function == SENSE:
            self.memory.write(first, bytes([self._speaker.tempo, self._speaker.volume]))
        elif function == self.DIAL:
            self._dial(self.memory.zero_terminated(first).upper(), *self.memory.read(second, 3))
        else:
            super().perform(function, first, second)

    def _dial(self, number: bytes, gap: int, length: int, pause: int) -> None:
        tempo, self._speaker.tempo = self._speaker.tempo, round(60 / TICK)
        for voice, pitches in enumerate(_DIAL_PITCHES, 1):
            notes = []
            for digit in number:
                if digit in pitches:
                    notes += [(pitches[digit], length), (0, gap)]
                elif digit == ord(","):
                    notes.append((0, pause))
            seconds = self._speaker.play_notes(voice, notes).get(voice, 0)
        self._speaker.tempo = tempo
        self.machine.sleep(seconds)

    def cancel(self) -> None:
        self._speaker.cancel()
        for timer in self._playing.values():
            self.requests.cancel(timer)
        while self._waiting:
            self.requests.complete(self._waiting.popitem()[1], Error.CANCELLED)

    def close(self) -> None:
        self.cancel()
        self._speaker.close_voices()


class ConsoleDriver(Driver):
    TEST, INQUIRE, READ_EVENT, TEST_EVENT = 10, 12, 14, 15
    # What SET can do.
    SCROLL, CLEAR, MOVE_TO, MOVE_BY, SCROLL_LOCK, WRAP, NEW_LINE, CURSOR, ESCAPE = (
        1,
        2,
        3,
        4,
        *range(6, 11),
    )

    def __init__(self, context: Context, keyboard: Keyboard) -> None:
        super().__init__(context, "the console")
        self._window, self._keyboard = self.machine.console, keyboard

    def request(self, function: int, status: int, first: int, second: int) -> None:
        if function in (READ, self.READ_EVENT):
            self._keyboard.read_later(status, first, keys_only=function == READ)
        else:
            super().request(function, status, first, second)

    def perform(self, function: int, first: int, second: int) -> None:
        if function == WRITE:
            self.write(self.memory.read(first, self.memory.word(second)))
        elif function == SET:
            self._set(self.memory.word(first), second)
        elif function == SENSE:
            window, (left, top) = self._window, self._window.corner
            area = left, top, left + window.columns, top + window.rows
            self.memory.set_words(first, *area, window.column, window.row)
        elif function == self.INQUIRE:
            identity, font, width, height = self._window.info()[4:8]
            self.memory.set_words(first, identity, font + _FONT_BASE, height, width)
        elif function == FLUSH:
            while self.machine.events.take():
                pass
        elif function in (self.TEST, self.TEST_EVENT):
            self.memory.set_words(first, self.requests.look_for_event())
        else:
            super().perform(function, first, second)

    def _set(self, what: int, address: int) -> None:
        window = self._window
        x, y, right, bottom, dx, dy = self.memory.words(address, 6)
        if what == self.SCROLL:
            window.scroll(dx, dy, x, y, right - x, bottom - y)
        elif what == self.CLEAR:
            window.clear(x, y, right - x, bottom - y)
        elif what in (self.MOVE_TO, self.MOVE_BY):
            if what == self.MOVE_BY:
                x, y = x + window.column, y + window.row
            window.at(min(max(x + 1, 1), window.columns), min(max(y + 1, 1), window.rows))
        elif what == self.SCROLL_LOCK:
            window.scrolls = not x
        elif what == self.WRAP:
            window.wraps = bool(x)
        elif what == self.NEW_LINE:
            window.write("\r\n")
        elif what == self.CURSOR:
            window.cursor(bool(x))
        elif what == self.ESCAPE:
            self._keyboard.escapes = bool(x)
        else:
            raise FatalError(f"setting {what} of the console, by IOW(-2,7), is not emulated")

    def write(self, data: bytes) -> None:
        self._window.print(as_text(data))

    def cancel(self) -> None:
        self.requests.cancel_read()


def open_driver(context: Context, name: str, mode: int) -> Driver:
    device = name[:4].upper() if name[4:5] != ":" else ""
    if device == "TIM:":
        return TimerDriver(context, device)
    if device == "FRC:":
        return CounterDriver(context, device)
    if device == "SND:":
        return SoundDriver(context, device)
    if device == "ALM:":
        return AlarmDriver(context, device)
    require(device not in _NEED_A_LINK, Error.NO_SUCH_DEVICE)
    if device in _ABSENT_DEVICES:
        raise FatalError(f"the device {device} is not emulated")
    if mode & 0xF0 in (ListDriver.FILES, ListDriver.DRIVES, ListDriver.SYSTEMS):
        return ListDriver(context, name, mode & 0xF0)
    if mode & 0xF0 > files.TEXT:
        raise FatalError(f"IOOPEN's mode ${mode:X} is not emulated")
    return FileDriver(context, context.machine.drives.open(name, mode))
