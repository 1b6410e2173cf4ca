"""dCHOICE, and the list that Tab unfolds from one."""

from collections.abc import Sequence

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from opl_export.portable.keys import Key
from s3a.device.input.events import Event
from s3a.device.machine import Machine
from s3a.device.ui.item import Item
from s3a.device.ui.look import look_of
from s3a.device.ui.panel import Panel, next_key, popup, typed_character, typeface_of

_LEFT_ARROW, _RIGHT_ARROW, UP_ARROW, DOWN_ARROW = "\x11", "\x10", "\x1e", "\x0d"
_ARROW_ROOM = 10
_LIST_FRAME = 0x101


class ChoiceItem(Item):
    """`value` counts from 1."""

    def __init__(self, prompt: str, choices: Sequence[str], value: int) -> None:
        if not (choices and all(choices)):
            raise PsionError(Error.INVALID_ARGUMENTS)
        self.prompt, self.choices, self.value = prompt, list(choices), value
        self.index = min(max(value, 1), len(choices)) - 1
        self._place = 0, 0  # of its text on the screen, once it is drawn

    def width(self, machine: Machine) -> int:
        return max(map(typeface_of(machine).width, self.choices)) + _ARROW_ROOM

    def draw(self, panel: Panel, x: int, y: int, width: int, current: bool) -> None:
        choice = self.choices[self.index]
        self._place = panel.left + x, panel.top + y
        panel.text(choice, x, y)
        if current:
            panel.text(_LEFT_ARROW, x - _ARROW_ROOM, y)
            panel.text(_RIGHT_ARROW, x + panel.typeface.width(choice) + 2, y)

    def press(self, machine: Machine, event: Event) -> None:
        match event.code:
            case Key.LEFT:
                self.index = (self.index - 1) % len(self.choices)
            case Key.RIGHT:
                self.index = (self.index + 1) % len(self.choices)
            case Key.HOME:
                self.index = 0
            case Key.END:
                self.index = len(self.choices) - 1
            case Key.TAB:
                self.index = _List(machine, self.choices, self.index).run(*self._place)
            case _:
                self.index = _next_starting_with(self.choices, self.index, event)

    def store(self) -> None:
        self.value = self.index + 1


class Scroller:
    """The current line of a list, and the `first` of those that are `shown`."""

    def __init__(self, count: int, shown: int, index: int = 0) -> None:
        self._last, self.shown, self.index, self.first = max(count - 1, 0), shown, index, 0

    def press(self, code: int) -> bool:
        """False if the key is not one that moves."""
        page = max(self.shown - 1, 0)
        match code:
            case Key.UP | Key.LEFT:
                self.move_to(max(self.index - 1, 0))
            case Key.DOWN | Key.RIGHT:
                self.move_to(min(self.index + 1, self._last))
            case Key.PAGE_UP:
                scroll = min(page, self.first)
                self.first -= scroll
                self.move_to(self.index - scroll if scroll else 0)
            case Key.PAGE_DOWN:
                scroll = min(page, self._last - page - self.first)
                self.first += scroll
                self.move_to(self.index + scroll if scroll else self._last)
            case _:
                return False
        return True

    def move_to(self, index: int) -> None:
        self.index, self.first = index, min(max(self.first, index - self.shown + 1), index)


class _List(Scroller):
    def __init__(self, machine: Machine, choices: list[str], index: int) -> None:
        self._machine, self._choices = machine, choices
        self._line = look_of(machine.model).line
        shown = min(len(choices), (machine.model.height - 11) // self._line)
        super().__init__(len(choices), shown, index)

    def run(self, x: int, y: int) -> int:
        """Lay the current choice over the item's at (x, y), and return the one that is picked."""
        machine, before = self._machine, self.index
        width = max(map(typeface_of(machine).width, self._choices)) + 10
        if self.shown < len(self._choices):
            width += 7
        height = self.shown * self._line + 7
        x = max(min(x - 5, machine.model.width - width), 0)
        above = min((y - 4) // self._line, self.index, self.shown - 1)
        self.first = min(self.index - above, len(self._choices) - self.shown)
        y -= (self.index - self.first) * self._line + 4
        y = max(min(y, machine.model.height - height), 0)
        with popup(machine, (x, y, width, height)) as panel:
            while True:
                self._draw(panel)
                event = next_key(machine)
                if event.code in (Key.ENTER, Key.ESC):
                    return self.index if event.code == Key.ENTER else before
                self._press(event)

    def _press(self, event: Event) -> None:
        if not self.press(event.code):
            self.move_to(_next_starting_with(self._choices, self.index, event))

    def _draw(self, panel: Panel) -> None:
        panel.clear()
        panel.frame(_LIST_FRAME, (0, 0, panel.width, panel.height), deep=False)
        for row in range(self.shown):
            choice, y = self._choices[self.first + row], 4 + row * self._line
            panel.text(choice, 5, y)
            if self.first + row == self.index:
                panel.highlight(3, y, panel.typeface.width(choice) + 3)
        if self.first:
            panel.text(UP_ARROW, panel.width - 10, 4)
        if self.first + self.shown < len(self._choices):
            panel.text(DOWN_ARROW, panel.width - 10, 4 + (self.shown - 1) * self._line)


def _next_starting_with(choices: list[str], index: int, event: Event) -> int:
    letter = typed_character(event).upper()
    later = ((index + step) % len(choices) for step in range(1, len(choices)))
    return next((other for other in later if choices[other][0].upper() == letter), index)
