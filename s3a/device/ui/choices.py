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
from s3a.device.ui.scrolling import LEFT_ARROW, RIGHT_ARROW, Scroller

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
            panel.text(LEFT_ARROW, x - _ARROW_ROOM, y)
            panel.text(RIGHT_ARROW, x + panel.typeface.width(choice) + 2, y)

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


class _List:
    def __init__(self, machine: Machine, choices: list[str], index: int) -> None:
        self._machine, self._choices = machine, choices
        self._line = look_of(machine.model).line
        self._scroller = Scroller(len(choices), (machine.model.height - 11) // self._line, index)

    def run(self, x: int, y: int) -> int:
        """Lay the current choice over the item's at (x, y), and return the one that is picked."""
        machine, scroller = self._machine, self._scroller
        before, shown = scroller.index, scroller.shown
        width = max(map(typeface_of(machine).width, self._choices)) + 10
        if shown < len(self._choices):
            width += 7
        height = shown * self._line + 7
        x = max(min(x - 5, machine.model.width - width), 0)
        above = min((y - 4) // self._line, before, shown - 1)
        scroller.first = min(before - above, len(self._choices) - shown)
        y -= (before - scroller.first) * self._line + 4
        y = max(min(y, machine.model.height - height), 0)
        with popup(machine, (x, y, width, height)) as panel:
            while True:
                self._draw(panel)
                event = next_key(machine)
                if event.code in (Key.ENTER, Key.ESC):
                    return scroller.index if event.code == Key.ENTER else before
                if not scroller.move(event):
                    scroller.go(_next_starting_with(self._choices, scroller.index, event))

    def _draw(self, panel: Panel) -> None:
        panel.clear()
        panel.frame(_LIST_FRAME, (0, 0, panel.width, panel.height), deep=False)
        for row, index in enumerate(self._scroller.visible):
            choice, y = self._choices[index], 4 + row * self._line
            panel.text(choice, 5, y)
            if index == self._scroller.index:
                panel.highlight(3, y, panel.typeface.width(choice) + 3)
        self._scroller.draw_arrows(panel, panel.width - 10, 4)


def _next_starting_with(choices: list[str], index: int, event: Event) -> int:
    letter = typed_character(event).upper()
    later = ((index + step) % len(choices) for step in range(1, len(choices)))
    return next((other for other in later if choices[other][0].upper() == letter), index)
