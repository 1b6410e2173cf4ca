"""Keys, events and waiting."""

from opl_export.portable.keys import Key
from s3a.device.input.events import Event, key_event
from s3a.device.input.keys import Modifier
from s3a.device.machine import POLL_SECONDS
from s3a.qcode.errors import Stop, require
from s3a.qcode.keywords.binding import Group, as_string, keyword

_SWITCHED_ON = 0x403
# The manual's table for scanning the keyboard: a row for each word, a place for each bit.
_MATRIX = (
    (Key.ENTER, Key.RIGHT, Key.TAB, "y", Key.LEFT, Key.DOWN, "n"),
    (None, "/", "-", "+", "0", "p", "*"),
    (Key.DELETE, "k", "i", "8", "9", "o", "l"),
    (None, ",", Key.HELP, "m", "j", "u", "7"),
    (" ", "r", "4", "5", "t", "g", "b", Key.DIAMOND),
    (None, "f", "v", "c", "d", "e", "3", Key.MENU),
    (None, "q", "a", "z", "s", "w", "x"),
    (None, "1", "2", "6", ".", Key.UP, "h", None, Key.ESC),
)
_PLACES = {
    ord(key) if isinstance(key, str) else key: (word, 1 << bit)
    for word, row in enumerate(_MATRIX)
    for bit, key in enumerate(row)
}
_MODIFIER_WORDS = {Modifier.PSION: 0, Modifier.SHIFT: 1, Modifier.CONTROL: 2}


class Keyboard(Group):
    def start(self) -> None:
        self._modifiers = 0
        self._idle_scans = 0
        self.escapes = True
        self.tells_of_switch_on = False

    def _noted(self, event: Event | None) -> int:
        if event and self.escapes and event.code == Key.ESC and event.modifiers & Modifier.PSION:
            raise Stop
        if event:
            self.context.requests.note_input()
        self._modifiers = event.modifiers if event else 0
        return event.code if event else 0

    def _poll_key(self) -> Event | None:
        found = self.context.requests.look_for_event(keys_only=True)
        return self.machine.events.take() if found else None

    def store(self, address: int, event: Event) -> None:
        self._noted(event)
        self._modifiers = 0
        self.memory.set_words(address, event.code, event.modifiers | event.repeats << 8)

    @keyword("ESCAPE ON")
    def escape_on(self) -> None:
        self.escapes = True

    @keyword("ESCAPE OFF")
    def escape_off(self) -> None:
        self.escapes = False

    @keyword("GET")
    def get(self) -> int:
        return self._noted(self.machine.next_key())

    @keyword("GET$")
    def get_string(self) -> bytes:
        return bytes([self.get() & 0xFF])

    @keyword("KEY")
    def key(self) -> int:
        return self._noted(self._poll_key())

    @keyword("KEY$")
    def key_string(self) -> bytes:
        return bytes([self.key() & 0xFF]).strip(b"\0")

    @keyword("KMOD")
    def modifiers(self) -> int:
        return self._modifiers

    @keyword("GETEVENT")
    def get_event(self, address: int) -> None:
        if event := self.machine.next_event():
            self.store(address, event)

    @keyword("TESTEVENT")
    def test_event(self) -> int:
        return -self.context.requests.look_for_event()

    @keyword("GETCMD$")
    def command(self) -> bytes:
        return as_string(self.machine.events.take_command())

    @keyword("PAUSE")
    def pause(self, twentieths: int) -> None:
        seconds = abs(twentieths) // 2 / 10  # the machine counts whole tenths
        if twentieths > 0:
            self.context.requests.sleep(seconds)
        else:
            self.machine.wait_for_key(max(seconds, POLL_SECONDS) if twentieths else None)

    @keyword("OFF")
    def switch_off(self, seconds: int | None = None) -> None:
        if seconds is None:
            self.machine.next_key()  # any key stands in for On
        else:
            require(2 <= seconds < 0x3FFF)
            self.machine.sleep(seconds)
        if self.tells_of_switch_on:
            self.machine.events.post(Event(_SWITCHED_ON))

    def read_later(self, status: int, address: int, keys_only: bool) -> None:
        self._idle_scans = 0
        self.context.requests.read_event(status, lambda e: self.store(address, e), keys_only)

    @keyword("KEYA")
    def read_key_later(self, status: int, address: int) -> int:
        self.read_later(status, address, keys_only=True)
        return 0

    @keyword("KEYC")
    def cancel_read(self, status: int) -> int:
        self.context.requests.cancel_read()
        self.context.requests.wait_for(status)
        return 0

    def scan(self) -> list[int]:
        """The keys that are down, as ten words."""
        words, held = [0] * 10, self.machine.events.held
        event = key_event(held) if held else None
        self._idle_scans = 0 if held else self._idle_scans + 1
        if held:
            self.machine.sleep(self.machine.poll_seconds)
        elif self._idle_scans > 2:  # it does nothing but scan, so a tap must show here
            event = self._poll_key()
        if event:
            code = event.code & ~Key.PSION
            word, bit = _PLACES.get(code + 32 if 65 <= code <= 90 else code, (0, 0))
            words[word] = bit
            for modifier, word in _MODIFIER_WORDS.items():
                words[word] |= 0x80 if event.modifiers & modifier else 0
        return words
