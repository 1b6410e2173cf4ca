"""Help from a resource file: pages of text and of topics, each in front of the one before."""

from collections.abc import Sequence

from opl_export.portable.keys import Key
from s3a.device.input.events import Event
from s3a.device.input.keys import Modifier
from s3a.device.machine import Machine
from s3a.device.models import SIENA
from s3a.device.screen.graphics import GAP, SQUARE
from s3a.device.screen.plane import SET
from s3a.device.screen.typeface import BOLD
from s3a.device.ui.look import THIN_FRAME, look_of
from s3a.device.ui.panel import cursor_hidden, next_key, popup, typeface_of
from s3a.device.ui.scrolling import Scroller
from s3a.formats.rsc import HelpPage, read_help_page

_ABOUT, _INDEX = -1, -2  # in place of a resource's number
_HOW_TO = (
    "Up and Down choose a topic",
    "Enter shows it",
    "Esc goes back one page",
    "Control-Esc leaves Help",
)
_INDENT, _RULE_HEIGHT, _ARROW_ROOM = 8, 3, 7


class Help:
    def __init__(self, machine: Machine, resources: Sequence[bytes], index: int) -> None:
        """The topics of the page `index` make up the index."""
        self._machine, self._resources, self._index = machine, resources, index
        self._sheets: list[_Sheet] = []

    def run(self, first: int) -> None:
        with cursor_hidden(self._machine):
            try:
                self._show(first)
                while self._sheets:
                    self._sheets[-1].draw()
                    self._press(next_key(self._machine))
            finally:
                self._close(len(self._sheets))

    def _press(self, event: Event) -> None:
        sheet = self._sheets[-1]
        if event.code == Key.ESC:
            self._close(len(self._sheets) if event.modifiers & Modifier.CONTROL else 1)
        elif event.code == Key.HELP and sheet.page.lines != _HOW_TO:
            self._show(_ABOUT)
        elif event.code == Key.ENTER and sheet.topic:
            self._show(sheet.topic)
        else:
            sheet.scroller.move(event)

    def _show(self, number: int) -> None:
        if self._sheets:
            self._sheets[-1].draw(is_in_front=False)
        page = self._page(number)
        titles = [self._page(topic).title for topic in page.topics]
        self._sheets.append(_Sheet(self._machine, page, titles))

    def _close(self, count: int) -> None:
        for _ in range(count):
            self._sheets.pop().panel.close()

    def _page(self, number: int) -> HelpPage:
        if number == _ABOUT:
            return HelpPage("About Help", _HOW_TO)
        if number == _INDEX:
            return HelpPage("Index", (), sorted(self._listed(self._index), key=self._title))
        page = read_help_page(self._resources, number)
        return page._replace(topics=[*page.topics, _ABOUT, _INDEX]) if page.topics else page

    def _listed(self, number: int) -> Sequence[int]:
        try:
            return read_help_page(self._resources, number).topics
        except IndexError:
            return ()

    def _title(self, number: int) -> str:
        return read_help_page(self._resources, number).title.upper()


class _Sheet:
    def __init__(self, machine: Machine, page: HelpPage, topics: Sequence[str]) -> None:
        self.page, self._rows = page, [*page.lines, *topics]
        model, look = machine.model, look_of(machine.model)
        self._title = page.title if model == SIENA else f"Help: {page.title}"
        room = (model.height + 2 - 2 * look.top - _RULE_HEIGHT) // look.line - 1
        self.scroller = Scroller(len(self._rows), room)
        plain, bold = typeface_of(machine).width, typeface_of(machine, BOLD).width
        widest = max([bold(self._title), *map(plain, page.lines), *map(bold, topics)])
        self._title_inset = (min(widest, model.width) + _INDENT + 3 - bold(self._title)) // 2
        widest += _ARROW_ROOM * (len(self._rows) > room)
        width = min(2 * look.top + _INDENT + widest + 1, model.width + 2)
        height = 2 * look.top + (self.scroller.shown + 1) * look.line + _RULE_HEIGHT
        place = int((model.width - width) / 2), int((model.height - height) / 2)
        self.panel = popup(machine, (*place, width, height))

    @property
    def topic(self) -> int:
        """The one that is chosen, or 0."""
        at = self.scroller.index - len(self.page.lines)
        return self.page.topics[at] if 0 <= at < len(self.page.topics) else 0

    def draw(self, is_in_front: bool = True) -> None:
        panel, look, scroller = self.panel, self.panel.look, self.scroller
        panel.clear()
        shadow = (look.frame & 7) + (not is_in_front)  # the next one leaves room for a shadow
        panel.frame(
            GAP | SQUARE * (look.frame == THIN_FRAME) | shadow, (0, 0, panel.width, panel.height)
        )
        panel.right_margin, inside = panel.width - look.top, panel.width - 2 * look.top
        panel.font(look.font, BOLD)
        panel.text(self._title, look.top + self._title_inset, look.top + 1)
        panel.black.fill(look.top, look.top + 1 + look.line, inside, 1, SET)
        top = look.top + 1 + look.line + _RULE_HEIGHT
        for row in range(scroller.shown):
            self._draw_row(scroller.first + row, top + row * look.line, is_in_front)
        panel.font(look.font)
        scroller.draw_arrows(panel, panel.right_margin - _ARROW_ROOM + 1, top)

    def _draw_row(self, index: int, y: int, is_in_front: bool) -> None:
        panel, look, text = self.panel, self.panel.look, self._rows[index]
        is_topic = index >= len(self.page.lines)
        is_current = is_in_front and index == self.scroller.index
        panel.font(look.font, BOLD * is_topic)
        panel.text(text, look.top + _INDENT, y)
        if is_topic:
            panel.black.fill(look.top + 2, y + look.bullet[0], 5, 4, SET)
            if is_current:
                panel.highlight(look.top, y, _INDENT + panel.typeface.width(text) + 1)
        elif is_current:
            for column in range(5):  # a pointer
                top = y + look.bullet[0] - 2 + column
                panel.black.fill(look.top + 2 + column, top, 1, 9 - 2 * column, SET)
