"""dINIT to DIALOG: a box of lines, each with a prompt on the left and an item on the right."""

from collections.abc import Sequence

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from opl_export.portable.keys import Key
from s3a.device.input.events import Event
from s3a.device.machine import Machine
from s3a.device.screen.plane import SET
from s3a.device.ui import buttons
from s3a.device.ui.item import Item, Refusal
from s3a.device.ui.look import look_of
from s3a.device.ui.messages import Messages
from s3a.device.ui.panel import Area, Panel, cursor_hidden, next_key, popup, typeface_of
from s3a.device.ui.texts import CENTRE, UNDERLINED, TextItem

_BULLET_WIDTH = 3
_PROMPT_MARGIN, _COLUMN_GAP = 4, 12
_RULE_HEIGHT = 3


class Dialog:
    """`stored` says whether the last `run` put what the user entered in the items' values."""

    def __init__(self, machine: Machine, title: str | None = None) -> None:
        self._machine, self._look = machine, look_of(machine.model)
        self._items: list[Item] = []
        self._buttons: buttons.Buttons | None = None
        self._position = 0, 0
        self.current: Item | None = None
        self.stored = False
        if title:
            self.add(TextItem("", title, CENTRE | UNDERLINED))

    def add(self, item: Item) -> None:
        lines = item.lines(self._machine)
        self._check_room(len(lines))
        self._items += lines

    def buttons(self, keys: Sequence[tuple[str, int]]) -> None:
        """dBUTTONS: a label and a key code for each. They come last."""
        self._check_room(1)
        self._buttons = buttons.Buttons(self._machine, keys)

    def position(self, x: int, y: int) -> None:
        """dPOSITION: below 0 is the left or top, above 0 the right or bottom."""
        self._position = x, y

    def run(self) -> int:
        """DIALOG: 0 if cancelled, else the button's key or the number of the current line."""
        self.stored = False
        self.current = next((item for item in self._items if item.selectable), None)
        area = self._lay_out()
        with cursor_hidden(self._machine), popup(self._machine, area) as panel:
            while True:
                self._draw(panel)
                try:
                    if (result := self._press(next_key(self._machine))) is not None:
                        Messages(self._machine).info_off()
                        return result
                except Refusal as refusal:
                    if reason := str(refusal):
                        Messages(self._machine).info(reason)

    def _check_room(self, lines: int) -> None:
        if self._buttons:
            raise PsionError(Error.STRUCTURE_FAULT)
        if len(self._items) + lines > self._look.most_items:
            raise PsionError(Error.TOO_MANY_ITEMS)

    def _press(self, event: Event) -> int | None:
        """The dialog's result, if the key ends it."""
        key = self._buttons.match(event.code) if self._buttons else 0
        if event.code == Key.ESC:
            return 0
        if key < 0:
            return -key
        if key or (event.code == Key.ENTER and not self._buttons):
            self._store()
            return key or (self._items.index(self.current) + 1 if self.current else 1)
        if event.code == Key.HELP:
            return 0
        if self.current and event.code in (Key.UP, Key.DOWN, Key.PAGE_UP, Key.PAGE_DOWN):
            self.current.leave(finishing=False)
            self.current = self.reached(self.current, event.code)
        elif self.current:
            self.current.press(self._machine, event)
        return None

    def reached(self, current: Item, code: int) -> Item:
        """The item that Up, Down, Page Up or Page Down leads to."""
        stops = [item for item in self._items if item.selectable]
        at = stops.index(current)
        targets: dict[int, int] = {Key.UP: at - 1, Key.DOWN: at + 1, Key.PAGE_UP: 0}
        return stops[targets.get(code, -1) % len(stops)]

    def _store(self) -> None:
        if self.current:
            self.current.leave(finishing=True)
        for item in self._items:
            try:
                item.check()
            except Refusal:
                self.current = item
                raise
        for item in self._items:
            item.store()
        self.stored = True

    def _lay_out(self) -> Area:
        machine, look, measure = self._machine, self._look, typeface_of(self._machine).width
        paired = [item for item in self._items if not item.spans_dialog]
        self._indent = _BULLET_WIDTH if self.current else 0
        prompts = [measure(item.prompt) + _PROMPT_MARGIN for item in paired if item.prompt]
        left = max(prompts, default=0) + _COLUMN_GAP
        room = machine.model.width + 2 - 2 * look.side - self._indent
        self._column = max((item.width(machine) for item in paired), default=0)
        spans = [item.width(machine) for item in self._items if item.spans_dialog]
        if self._buttons:
            spans.append(self._buttons.width)
        wanted = max([left + self._column, *spans])
        inside = min(wanted, room)
        self._column -= wanted - inside  # whatever is too wide, the right column pays for it
        lines = len(self._items) + (buttons.LINES if self._buttons else 0)
        rules = sum(item.underlined for item in self._items)
        width = 2 * look.side + self._indent + inside
        height = 2 * look.top + lines * look.line + rules * _RULE_HEIGHT
        if height > machine.model.height + 2:
            raise PsionError(Error.TOO_MANY_ITEMS)
        if inside == room and self._column <= 0:
            raise PsionError(Error.TOO_WIDE)
        x = _placed(self._position[0], machine.model.width - width)
        return x, _placed(self._position[1], machine.model.height - height), width, height

    def _draw(self, panel: Panel) -> None:
        look = self._look
        panel.clear()
        panel.frame(look.frame, (0, 0, panel.width, panel.height))
        inside, y = panel.width - 2 * look.side, look.top + 1
        for item in self._items:
            self._draw_prompt(panel, item, y)
            panel.right_margin = panel.width - (0 if item.spans_dialog else look.side)
            width = inside if item.spans_dialog else self._column
            x = look.side + inside - width + (item.spans_dialog and item.selectable) * self._indent
            item.draw(panel, x, y, width, item is self.current)
            y += look.line
            if item.underlined:
                panel.black.fill(look.top, y, panel.width - 2 * look.top, 1, SET)
                y += _RULE_HEIGHT
        panel.right_margin = panel.width
        if self._buttons:
            self._buttons.draw(panel, look.side, y, inside)

    def _draw_prompt(self, panel: Panel, item: Item, y: int) -> None:
        if not item.prompt:
            return
        x = self._look.side
        if item.selectable:
            top, height = self._look.bullet
            panel.black.fill(x - 1, y + top, _BULLET_WIDTH - 1, height, SET)
        panel.text(item.prompt, x + self._indent + item.prompt_inset, y)
        if item is self.current:
            panel.highlight(x - 2, y, item.prompt_inset + panel.typeface.width(item.prompt) + 6)


def _placed(position: int, spare: int) -> int:
    """The white line round the frame may lie off the screen."""
    return -1 if position < 0 else spare + 1 if position > 0 else int(spare / 2)
