"""The highlight in a list that may be longer than its window."""

from opl_export.portable.keys import Key
from s3a.device.input.events import Event
from s3a.device.input.keys import Modifier
from s3a.device.ui.panel import Panel

LEFT_ARROW, RIGHT_ARROW, _UP_ARROW, _DOWN_ARROW = "\x11", "\x10", "\x1e", "\x0d"


class Scroller:
    """`index` is the highlighted entry, and `first` the one at the top."""

    def __init__(self, count: int, rows: int, index: int = 0) -> None:
        self._count, self.shown, self.first = count, min(count, rows), 0
        self.go(index)

    @property
    def visible(self) -> range:
        return range(self.first, self.first + self.shown)

    def go(self, index: int) -> None:
        self.index = max(min(index, self._count - 1), 0)
        self.first = min(max(self.first, self.index + 1 - self.shown), self.index)

    def move(self, event: Event) -> bool:
        """By a line or a page, or with Control all the way. False if the key does not move."""
        code, page, index = event.code, self.shown - 1, self.index
        if code not in (Key.UP, Key.DOWN, Key.LEFT, Key.RIGHT, Key.PAGE_UP, Key.PAGE_DOWN):
            return False
        if event.modifiers & Modifier.CONTROL and code not in (Key.LEFT, Key.RIGHT):
            self.go(0 if code in (Key.UP, Key.PAGE_UP) else self._count)
        elif code == Key.PAGE_UP:
            scroll = min(page, self.first)
            self.first -= scroll
            self.go(index - scroll if scroll else 0)
        elif code == Key.PAGE_DOWN:
            scroll = min(page, self._count - self.shown - self.first)
            self.first += scroll
            self.go(index + scroll if scroll else self._count)
        else:
            self.go(index + (-1 if code in (Key.UP, Key.LEFT) else 1))
        return True

    def draw_arrows(self, panel: Panel, x: int, y: int) -> None:
        """`y` is that of the top row."""
        if self.first:
            panel.text(_UP_ARROW, x, y)
        if self.first + self.shown < self._count:
            panel.text(_DOWN_ARROW, x, y + (self.shown - 1) * panel.look.line)
