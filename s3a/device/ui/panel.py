"""A window of the system's, and the few ways in which the user interface draws on one."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Self

from opl_export.portable.keys import Key
from s3a.device.input.events import Event
from s3a.device.machine import Machine
from s3a.device.screen.clockface import ClockFace
from s3a.device.screen.graphics import Graphics
from s3a.device.screen.lettering import write_text
from s3a.device.screen.plane import CLEAR, INVERT, SET, Plane
from s3a.device.screen.typeface import Typeface
from s3a.device.ui.look import look_of

Area = tuple[int, int, int, int]  # x, y, width, height
_SHIFT_DELETE = 127


class Panel:
    """The `y` of a text is the top of its glyphs. The panel closes at the end of a `with`."""

    def __init__(self, machine: Machine, area: Area, layer: Graphics | None = None) -> None:
        self._graphics = graphics = layer or machine.overlay
        self._identity = graphics.create(*area, True, True)
        self.look = look_of(machine.model)
        self.left, self.top, self.width, self.height = area
        self.right_margin = self.width  # text is cut there
        self.window = graphics.window()
        assert self.window.grey
        self.black, self.grey = self.window.black, self.window.grey
        self.font(self.look.font)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._graphics.close(self._identity)

    def go_behind(self, windows: int) -> None:
        self._graphics.order(self._identity, windows + 1)

    def clear(self, area: Area | None = None) -> None:
        for plane in self.window.planes:
            plane.fill(*(area or (0, 0, self.width, self.height)), CLEAR)

    def font(self, font: int, style: int = 0) -> None:
        pen = self._pen(0, 0)
        pen.font(font)
        pen.style(style)
        self.typeface = pen.typeface

    def frame(self, flags: int, area: Area, deep: bool = True) -> None:
        self._pen(*area[:2]).xborder(deep, flags, *area[2:])

    def key(self, name: str, area: Area) -> None:
        x, y, width, height = area
        self._pen(x, y).button("", 1, width, height, 0)
        x += (width - self.typeface.width(name) - 1) // 2
        self.text(name, x, y + (height - self.typeface.height + 1) // 2)

    def text(self, text: str, x: int, y: int) -> None:
        self.cut_text(text, x, y, self.right_margin - x, 0)

    def right_text(self, text: str, right: int, y: int) -> None:
        self.text(text, right - self.typeface.width(text), y)

    def centred_text(self, text: str, x: int, y: int, width: int) -> None:
        self.cut_text(text, x, y, width, -((width - self.typeface.width(text)) // 2))

    def cut_text(self, text: str, x: int, y: int, width: int, scroll: int) -> None:
        if self.typeface.width(text.rstrip()) > width:
            self._graphics.screen.clipped_text[text] = None
        self.scrolled_text(text, x, y, width, scroll)

    def scrolled_text(self, text: str, x: int, y: int, width: int, scroll: int) -> None:
        """Text that is meant to run out of its box, so that it does not count as clipped."""
        box = Plane(max(width, 0), self.typeface.height)
        write_text(box, self.typeface, text, -scroll, self.typeface.ascent, SET)
        self.black.copy(x, y, box, (0, 0, box.width, box.height), SET)

    def invert(self, x: int, y: int, width: int) -> None:
        """Invert a stretch of the line whose text is at `y`."""
        self.black.fill(x, y - 1, width, self.look.line, INVERT)

    def highlight(self, x: int, y: int, width: int, height: int = 0) -> None:
        """The same, with rounded corners."""
        self._pen(x, y - 1).invert(width, height or self.look.line)

    def match_cursor(self, name: str, matched: int, x: int, y: int) -> None:
        """On the letter of a name that is to be typed next."""
        measure = self.typeface.width
        self.invert(x + measure(name[:matched]), y, measure(name[matched : matched + 1] or " "))

    def invert_inside(self) -> None:
        """Invert all but a line round the edge."""
        self._pen(1, 1).invert(self.width - 2, self.height - 2)

    def clock(self, name: str, x: int, y: int, mode: int, layout: str = "", box: int = 0) -> None:
        """A running clock, as gCLOCK's. One with a `layout` is in the current font."""
        face = ClockFace(self._graphics.fonts, mode, layout, self.typeface, box)
        self.window.ornaments[name] = partial(face.draw, self._graphics.screen.clock, 0, (x, y))

    def _pen(self, x: int, y: int) -> Graphics:
        self._graphics.use(self._identity)
        self._graphics.at(x, y)
        return self._graphics


def popup(machine: Machine, area: Area) -> Panel:
    """A panel in front of everything but the messages in the corners."""
    panel = Panel(machine, area)
    panel.go_behind(len(machine.notices))
    return panel


def typeface_of(machine: Machine, style: int = 0) -> Typeface:
    return machine.fonts.typeface(look_of(machine.model).font, style)


def next_key(machine: Machine, system: bool = True) -> Event:
    """Wait for a key on the program's behalf. Delete has one code, with or without Shift."""
    event = machine.next_key(system=system)
    assert event is not None
    return event._replace(code=Key.DELETE) if event.code == _SHIFT_DELETE else event


def typed_character(event: Event) -> str:
    """What a key adds to a text, or "" if it is not that kind of key."""
    return bytes([event.code]).decode("cp850") if 32 <= event.code < 256 else ""


@contextmanager
def cursor_hidden(machine: Machine) -> Iterator[None]:
    """The screen has one cursor, and a dialog or menu takes it from the program."""
    cursor = machine.graphics.shown_cursor
    machine.graphics.show_cursor(None)
    try:
        yield
    finally:
        machine.graphics.show_cursor(cursor)
