"""mINIT to MENU: a bar of titles, with a card of options under the current one."""

from collections.abc import Sequence
from contextlib import ExitStack
from itertools import accumulate
from typing import NamedTuple

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from opl_export.portable.keys import Key
from s3a.device.input.events import Event
from s3a.device.input.keys import Modifier
from s3a.device.machine import Machine
from s3a.device.screen.plane import CLEAR, SET
from s3a.device.ui.look import THIN_FRAME, look_of
from s3a.device.ui.messages import Messages
from s3a.device.ui.panel import Panel, cursor_hidden, next_key, popup, typeface_of

_PSION_SIGN, _DIAMOND_SIGN = "\x02", 4
_SHIFT, _SHIFT_FONT = "Shift", 10
_WIDEST_PADDING = 17  # on each side of a title


class _Option(NamedTuple):
    label: str
    key: int

    @property
    def shifted(self) -> bool:
        return ord("A") <= self.key <= ord("Z") or self.key == _DIAMOND_SIGN


class _Card(NamedTuple):
    title: str
    options: list[_Option]


class Menu:
    """`position` is what MENU keeps in its variable: the card, plus 256 times the option."""

    def __init__(self, machine: Machine) -> None:
        self._machine, self._look = machine, look_of(machine.model)
        self._measure = typeface_of(machine).width
        self._cards: list[_Card] = []
        self._group_ends: set[int] = set()  # by hotkey, so options that share one share the line
        self._card = self._option = 0

    @property
    def position(self) -> int:
        return self._card + 256 * self._option

    def card(self, title: str, options: Sequence[tuple[str, int]]) -> None:
        """mCARD: a label and a hotkey for each option. A negative one draws a line below."""
        listed = [_Option(label, abs(key) & 0xFF) for label, key in options]
        self._group_ends |= {-key & 0xFF for _, key in options if key < 0}
        self._cards.append(_Card(title, listed))

    def run(self, position: int = 0) -> int:
        """MENU: the hotkey of the chosen option, or 0."""
        if not self._cards:
            raise PsionError(Error.STRUCTURE_FAULT)
        self._lay_out()
        option, card = divmod(position & 0xFFFF, 256)
        self._card = card if card < len(self._cards) else 0
        self._option = option if option < len(self._cards[self._card].options) else 0
        with cursor_hidden(self._machine):
            while True:
                with ExitStack() as panels:
                    self._draw(panels)
                    event = next_key(self._machine)
                if (result := self._press(event)) is not None:
                    Messages(self._machine).info_off()
                    return result

    def _press(self, event: Event) -> int | None:
        """The menu's result, if the key ends it."""
        options = self._cards[self._card].options
        match event.code:
            case Key.ESC | Key.HELP:
                return 0
            case Key.ENTER:
                return options[self._option].key
            case Key.UP | Key.DOWN:
                self._option = (self._option + (-1 if event.code == Key.UP else 1)) % len(options)
            case Key.PAGE_UP | Key.PAGE_DOWN:
                self._option = 0 if event.code == Key.PAGE_UP else len(options) - 1
            case Key.LEFT:
                self._open(self._card - 1)
            case Key.RIGHT | Key.MENU:
                self._open(self._card + 1)
            case Key.HOME | Key.END:
                self._open(0 if event.code == Key.HOME else -1)
            case _:
                return self._press_hotkey(event)
        return None

    def _open(self, card: int) -> None:
        if card % len(self._cards) != self._card:
            self._card, self._option = card % len(self._cards), 0

    def _press_hotkey(self, event: Event) -> int | None:
        """With the Psion key it chooses an option; without, it only goes there."""
        key = event.code & ~Key.PSION
        if event.modifiers & Modifier.SHIFT and ord("a") <= key <= ord("z"):
            key = ord(chr(key).upper())
        for number, card in enumerate(self._cards):
            for row, option in reversed(list(enumerate(card.options))):
                if option.key == key:
                    if event.code & Key.PSION:
                        return key
                    self._card, self._option = number, row
                    return None
        return None

    def _lay_out(self) -> None:
        """Pad the titles as far as the screen allows, and find the edges between them."""
        screen, side = self._machine.model.width, self._look.menu_side
        titles = [self._measure(card.title) for card in self._cards]
        spare = screen - 10 - 2 * side - sum(titles)
        self._padding = min(spare // (2 * len(titles)), _WIDEST_PADDING)
        cells = [title + 2 * self._padding for title in titles]
        left = (screen - sum(cells) - 2 * side) // 2 + side
        self._edges = list(accumulate(cells, initial=left))
        if spare < 0 or max(map(self._card_width, range(len(cells)))) > screen - 2:
            raise PsionError(Error.TOO_WIDE)

    def _card_width(self, number: int) -> int:
        shift = self._machine.fonts.typeface(_SHIFT_FONT).width(_SHIFT)
        options = self._cards[number].options
        widest = max(self._measure(option.label) + shift * option.shifted for option in options)
        title = self._edges[number + 1] - self._edges[number]
        return max(widest + 39 + typeface_of(self._machine).widest, title + 17)

    def _draw(self, panels: ExitStack) -> None:
        look, edges = self._look, self._edges
        left, width = edges[0] - look.menu_side - 1, edges[-1] - edges[0] + 2 * look.menu_side + 2
        bar = panels.enter_context(popup(self._machine, (left, 0, width, look.line + 14)))
        bar.frame(THIN_FRAME, (0, 0, bar.width, bar.height))
        for card, edge in zip(self._cards, edges, strict=False):
            bar.text(card.title, edge + self._padding - left, 8)
        start, end = edges[self._card : self._card + 2]
        width = self._card_width(self._card)
        x = min(max(start + (end - start - width) // 2, 1), self._machine.model.width - 1 - width)
        height = len(self._cards[self._card].options) * look.line + 10
        card_panel = panels.enter_context(
            popup(self._machine, (x - 1, look.line + 8, width + 2, height))
        )
        self._draw_card(card_panel)
        self._draw_join(card_panel, start - x, end - x)
        tab = popup(self._machine, (start - 2, 4, end - start + 4, look.line + 4))
        self._draw_tab(panels.enter_context(tab))

    def _draw_card(self, panel: Panel) -> None:
        """Its frame lacks the top, which lies behind the bar."""
        look, width = self._look, panel.width
        panel.frame(THIN_FRAME, (0, -4, width, panel.height + 4))
        sign_x = width - 15 - panel.typeface.widest
        for row, option in enumerate(self._cards[self._card].options):
            y = 4 + row * look.line
            panel.text(option.label, 9, y)
            letter = bytes([option.key]).upper().decode("cp850")
            panel.text(_PSION_SIGN + letter, sign_x, y)
            if option.shifted:
                baseline = y + panel.typeface.ascent
                panel.font(_SHIFT_FONT)
                x = sign_x - panel.typeface.width(_SHIFT)
                panel.text(_SHIFT, x, baseline - panel.typeface.ascent)
                panel.font(look.font)
            if option.key in self._group_ends:
                panel.grey.fill(7, y + look.line - 2, width - 14, 1, SET)
            if row == self._option:
                panel.highlight(7, y, width - 14)

    def _draw_join(self, panel: Panel, left: int, right: int) -> None:
        """Close the card's sides at the top, and open its outline between the tab's sides."""
        panel.clear((0, 0, panel.width, 1))
        panel.black.fill(1, 0, 4, 1, SET)
        panel.grey.fill(5, 0, 1, 1, SET)
        panel.black.fill(panel.width - 6, 0, 5, 1, SET)
        panel.black.fill(left - 1, 1, right - left + 3, 1, CLEAR)
        panel.black.fill(left - 1, 0, 1, 1, SET)
        panel.black.fill(right + 1, 0, 2, 1, SET)

    def _draw_tab(self, panel: Panel) -> None:
        panel.frame(THIN_FRAME, (0, 0, panel.width, panel.height + 8), deep=False)
        panel.text(self._cards[self._card].title, self._padding + 2, 4)
