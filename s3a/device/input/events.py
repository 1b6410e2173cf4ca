"""The program's queue of key presses and system events."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from opl_export.portable.keys import Key
from s3a.device.clock import TICK, Clock
from s3a.device.input.keys import KEYS, KeyPress, Modifier
from s3a.device.models import PSION_3A, SIENA, Model

REPEAT_DELAY = 24 * TICK
REPEAT_INTERVAL = 2 * TICK

_PSION_ARROWS = {"Up": Key.PAGE_UP, "Down": Key.PAGE_DOWN, "Left": Key.HOME, "Right": Key.END}
_FN = 0x80  # the Siena's extra modifier
# For each modifier: keys, and the symbols that they give with it.
_SERIES_3_LAYERS = {
    int(Modifier.SHIFT): ("1234567890+-*/,.", '!"£$%^&?()=_:;<>'),
    int(Modifier.PSION): ("234567890", "#\\~'@{}[]"),
}
_SIENA_LAYERS = {
    int(Modifier.SHIFT): ("-;,.'", "_:<>?"),
    _FN: ("qwertyuopasfghjkl", '!"£$%^&()#\\~@{}[]'),
}


class Event(NamedTuple):
    """For a key, GETEVENT's second word is `modifiers + 256 * repeats`."""

    code: int
    modifiers: int = 0
    repeats: int = 0  # how many strokes a key event stands for

    @property
    def is_key(self) -> bool:
        return not self.code & 0x400


def key_event(press: KeyPress, model: Model = PSION_3A) -> Event:
    """What the ROM makes of a key press."""
    key, held = press.key, press.modifiers
    if key in KEYS:
        code: int = KEYS[key]
        if Modifier.PSION in held:
            code = _PSION_ARROWS.get(key, code)
        elif Modifier.CONTROL in held and key == "Space":
            code = 0
        elif Modifier.SHIFT in held and key == "Delete":
            code = 127
        return Event(int(code), int(held), 1)
    if not (key.isascii() and key.isalpha()):
        return _symbol_event(key, int(held), _SIENA_LAYERS if model == SIENA else _SERIES_3_LAYERS)
    if key.isupper():
        held |= Modifier.SHIFT
    if Modifier.PSION in held:
        code = Key.PSION + ord(key.lower())
    elif Modifier.CONTROL in held:
        code = ord(key) & 0x1F
    else:
        code = ord(key.upper() if Modifier.SHIFT in held else key)
    return Event(code, int(held), 1)


def _symbol_event(key: str, held: int, layers: dict[int, tuple[str, str]]) -> Event:
    for modifier, (keys, symbols) in layers.items():
        if key in symbols or (key in keys and held & modifier):
            symbol = key if key in symbols else symbols[keys.index(key)]
            return Event(symbol.encode("cp850")[0], held | modifier, 1)
    code = key.encode("cp850")[0]
    if key in "`|" or not key.isascii():  # on no key: typed as Control and its number
        held |= int(Modifier.CONTROL)
    elif held & Modifier.PSION and key in "+-*/":
        code += Key.PSION
    return Event(code, held, 1)


class Events:
    def __init__(self, model: Model, clock: Clock) -> None:
        self._model, self._clock = model, clock
        self._queue = deque([Event(int(Key.FOREGROUND))])
        self._held: KeyPress | None = None
        self._next_repeat = self._release = 0.0
        self._last_repeat: Event | None = None
        self._command = ""
        self.on_take: Callable[[Event], None] | None = None
        self.down: KeyPress | None = None  # under a real finger; its repeats come as presses

    def press(self, press: KeyPress) -> None:
        self._catch_up()
        self._held = None
        self._queue.append(key_event(press, self._model))

    def hold(self, press: KeyPress, seconds: float) -> None:
        """Press a key now and keep it down, so that it repeats as the clock goes on."""
        self.press(press)
        self._held = press
        self._next_repeat = self._clock.elapsed + REPEAT_DELAY
        self._release = self._clock.elapsed + seconds

    @property
    def held(self) -> KeyPress | None:
        """The key that is down, for programs that scan the keyboard."""
        self._catch_up()
        return self._held or self.down

    def post(self, event: Event) -> None:
        self._catch_up()
        self._queue.append(event)

    def send_command(self, command: str = "X") -> None:
        """As the System screen does: X to quit, or C or O and a file to create or open."""
        self._command = command
        self.post(Event(int(Key.CLOSE)))

    def take_command(self) -> str:
        """GETCMD$, which gives each command once."""
        command, self._command = self._command, ""
        return command

    def peek(self) -> Event | None:
        if self._held:
            self._catch_up()
        return self._queue[0] if self._queue else None

    def take(self) -> Event | None:
        event = self._queue.popleft() if self.peek() else None
        if event and self.on_take:
            self.on_take(event)
        return event

    def seconds_to_repeat(self) -> float | None:
        """How long until the held key repeats or comes up; None if no key is held."""
        self._catch_up()
        if self._held is None:
            return None
        return min(self._next_repeat, self._release) - self._clock.elapsed

    def _catch_up(self) -> None:
        """Queue the repeats that are due. Those that the program has not read pile up in one."""
        if self._held is None:
            return
        now = self._clock.elapsed + 1e-9
        late = min(now, self._release) - self._next_repeat
        if late >= 0:
            strokes = int(late / REPEAT_INTERVAL) + 1
            self._next_repeat += strokes * REPEAT_INTERVAL
            event = key_event(self._held, self._model)
            if self._queue and self._queue[-1] is self._last_repeat:
                strokes += self._queue.pop().repeats
            self._last_repeat = event._replace(repeats=min(strokes, 255))
            self._queue.append(self._last_repeat)
        if now >= self._release:
            self._held = None
