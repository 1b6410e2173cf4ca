"""One whole machine. Nothing is global, so a test can hold two."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from opl_export.language.opo import App
from s3a.device.clock import Clock
from s3a.device.input.events import Event, Events
from s3a.device.models import Model
from s3a.device.screen.console import Console
from s3a.device.screen.display import SERIES_3_HEIGHT, SERIES_3_WIDTH, Screen
from s3a.device.screen.fonts import Fonts
from s3a.device.screen.graphics import Graphics
from s3a.device.screen.plane import Plane
from s3a.device.screen.sprites import Sprites
from s3a.device.screen.typeface import MONO
from s3a.device.sound.speaker import Speaker
from s3a.device.storage.drives import Drives

if TYPE_CHECKING:
    from PIL import Image

POLL_SECONDS = 0.01  # what one fruitless KEY or TESTEVENT costs
_IDLE_POLLS = 4  # a program that finds no key more often than this in a row is waiting for one
_SERIES_3_FONT = 1


class OutOfInput(Exception):
    """The program waits for input with no time limit, and nobody is there to give any."""


class Machine:
    """`graphics` is the program's. The system draws in front of it with `overlay` (dialogs,
    menus) and behind it with `backdrop` (the status window); those two have no limits.
    """

    def __init__(
        self, model: Model, drives: Drives | None = None, rom: bytes | None = None
    ) -> None:
        self.model, self.rom = model, rom
        self.name = ""  # of the program
        self.app: App | None = None  # the heading of the program, if it is an application
        self.home_drive = ""  # the letter of the drive that the program came from
        self.icon: list[Plane] = []  # an application's: black, then grey
        self.notices: dict[str, Callable[[], None]] = {}  # corner messages, and what removes each
        self.last_system_key = Event(0)  # the last that a dialog or menu took
        self.drives = drives or Drives()
        self.drives.rom, self.drives.slots = rom, model.slots
        self.clock = Clock()
        self.poll_seconds = POLL_SECONDS
        self.idle_polls = _IDLE_POLLS
        self.is_paced = False  # whether work moves the clock too, as it does on a real machine
        self.events = Events(model, self.clock)
        self.fonts = Fonts(model, rom)
        self.screen = Screen(model, self.clock)
        self.overlay = Graphics(self.screen, self.fonts, self.drives, system=True)
        self.graphics = Graphics(self.screen, self.fonts, self.drives)
        self.backdrop = Graphics(self.screen, self.fonts, self.drives, system=True)
        self.sprites = Sprites(self.graphics, self.drives, self.clock)
        self.speaker = Speaker(model, self.clock, self.drives, self.sleep)
        self.console = Console(self.graphics, self.speaker, model.console_font)
        self.on_wait: Callable[[float | None, bool], None] = _nobody_there
        self.on_sleep: Callable[[float], None] | None = None

    def imitate_series_3(self) -> None:
        """Compatibility mode: the program gets the Series 3's screen and font."""
        self.graphics.use_series_3_screen()
        self.fonts.system_font = _SERIES_3_FONT
        self.console.free_area = (0, 0, SERIES_3_WIDTH, SERIES_3_HEIGHT)
        self.console.font(_SERIES_3_FONT, MONO)

    def frame(self) -> "Image.Image":
        """A new picture of the screen."""
        return self.screen.frame()

    def text(self) -> str:
        """The text that shows on the screen, one line for each baseline."""
        return self.screen.text()

    @property
    def clipped_text(self) -> list[str]:
        """Every text so far that lost ink to the edge of its drawable or its box."""
        return list(self.screen.clipped_text)

    def sleep(self, seconds: float) -> None:
        """Let time pass, whatever keys are pressed."""
        if seconds > 0:
            self.clock.advance(seconds)
            if self.on_sleep:
                self.on_sleep(seconds)

    def wait(self, timeout: float | None, system: bool = False) -> bool:
        """Block until an event is queued (True) or `timeout` seconds have passed (False).

        This is the one place where a program waits for input; `system` says that a dialog or
        menu does so for it. While nothing is queued and no key is held, `on_wait(time left,
        system)` is called to queue events, pass time or raise. If it does none of these, the
        time runs out.
        """
        clock, events = self.clock, self.events
        deadline = None if timeout is None else clock.elapsed + timeout
        while events.peek() is None:
            before = clock.elapsed
            left = None if deadline is None else deadline - before
            if left is not None and left < 1e-9:
                return False
            if (held := events.seconds_to_repeat()) is not None:
                self.sleep(held if left is None else min(held, left))
                continue
            self.on_wait(left, system)
            if left is not None and clock.elapsed == before and events.peek() is None:
                self.sleep(left)
        return True

    def next_event(self, timeout: float | None = None, system: bool = False) -> Event | None:
        """GETEVENT. None if the time ran out."""
        return self.events.take() if self.wait(timeout, system) else None

    def wait_for_key(self, timeout: float | None = None, system: bool = False) -> bool:
        """PAUSE 0 and PAUSE -n: discard other events, and leave the key in the queue."""
        deadline = None if timeout is None else self.clock.elapsed + timeout
        while self.wait(None if deadline is None else deadline - self.clock.elapsed, system):
            if (event := self.events.peek()) and event.is_key:
                return True
            self.events.take()
        return False

    def next_key(self, timeout: float | None = None, system: bool = False) -> Event | None:
        """GET: other events are discarded. None if the time ran out."""
        event = self.events.take() if self.wait_for_key(timeout, system) else None
        if event and system:
            self.last_system_key = event
        return event


def _nobody_there(timeout: float | None, system: bool) -> None:
    if timeout is None:
        raise OutOfInput
