"""The items that are typed as text: dEDIT, dFLOAT and dXINPUT."""

import math
import re

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from opl_export.portable.keys import Key
from s3a.device.input.events import Event
from s3a.device.input.keys import Modifier
from s3a.device.machine import Machine
from s3a.device.screen.plane import INVERT
from s3a.device.ui.item import Item, Refusal
from s3a.device.ui.panel import Panel, typed_character, typeface_of

_CURSOR_WIDTH = 2
_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_CONTROLS: dict[int, str] = {Key.TAB: "\t", Key.DELETE: "\x7f"}  # which a password may hold
_PADLOCK, _BLANK = "\x06", "\x13"


class _TextBox(Item):
    """One line of text, all selected at first. The selection runs from `_anchor` to `_cursor`."""

    _says_when_full = True

    def __init__(self, prompt: str, text: str, capacity: int, characters: int) -> None:
        self.prompt, self._capacity, self._characters = prompt, capacity, characters
        self._edited_at: int | None = None  # scrolled into view, as the cursor is
        self.text, self._anchor, self._cursor, self._scroll = text, 0, len(text), 0

    def width(self, machine: Machine) -> int:
        return self._characters * typeface_of(machine).widest

    def draw(self, panel: Panel, x: int, y: int, width: int, current: bool) -> None:
        anchor, cursor = (panel.typeface.width(self.text[:n]) for n in (self._anchor, self._cursor))
        edited = panel.typeface.width(self.text[: self._edited_at])
        self._scroll = max(min(self._scroll, cursor, edited), cursor - width)
        self._edited_at = None
        panel.scrolled_text(self.text, x, y, width, self._scroll)
        if current:
            left, right = sorted(min(max(at - self._scroll, 0), width) for at in (anchor, cursor))
            panel.invert(x + left, y, right - left)
            panel.invert(x + cursor - self._scroll, y, _CURSOR_WIDTH)

    def press(self, machine: Machine, event: Event) -> None:
        if event.code in (Key.LEFT, Key.RIGHT, Key.HOME, Key.END):
            self._move(event)
        elif event.code == Key.DELETE:
            self._delete(event)
        elif character := typed_character(event):
            self._replace_selection(character)

    def _move(self, event: Event) -> None:
        selecting, backwards = event.modifiers & Modifier.SHIFT, event.code == Key.LEFT
        if event.code in (Key.HOME, Key.END):
            self._cursor = 0 if event.code == Key.HOME else len(self.text)
        elif self._anchor != self._cursor and not selecting:
            self._cursor = (min if backwards else max)(self._anchor, self._cursor)
        elif event.modifiers & Modifier.CONTROL:
            starts = [word.start() for word in re.finditer(r"[^ ]+", self.text)]
            if backwards:
                self._cursor = max((at for at in starts if at < self._cursor), default=0)
            else:
                later = (at for at in starts if at > self._cursor)
                self._cursor = min(later, default=len(self.text))
        else:
            self._cursor = min(max(self._cursor + (-1 if backwards else 1), 0), len(self.text))
        if not selecting:
            self._anchor = self._cursor

    def _delete(self, event: Event) -> None:
        if event.modifiers & Modifier.PSION:
            self._cursor = self._anchor
        if self._anchor == self._cursor:
            reach = len(self.text) if event.modifiers & Modifier.PSION else 1
            self._anchor += reach if event.modifiers & Modifier.SHIFT else -reach
            self._anchor = max(self._anchor, 0)
        self._replace_selection("")

    def _replace_selection(self, new: str) -> None:
        start, end = sorted((self._anchor, self._cursor))
        text = self.text[:start] + new + self.text[end:]
        if new and len(text) > self._capacity:
            if self._says_when_full:
                raise Refusal("Maximum number of characters reached")
            return
        self.text, self._edited_at = text, start
        self._anchor = self._cursor = start + len(new)


class EditItem(_TextBox):
    """`width` is in the font's widest characters."""

    def __init__(self, prompt: str, value: str, capacity: int, width: int | None = None) -> None:
        super().__init__(prompt, value, capacity, capacity if width is None else width)
        self.value, self._says_when_full = value, width is not None

    def store(self) -> None:
        self.value = self.text


class FloatItem(_TextBox):
    def __init__(self, prompt: str, value: float, low: float, high: float) -> None:
        if low > high:
            raise PsionError(Error.INVALID_ARGUMENTS)
        super().__init__(prompt, _written(min(max(value, low), high)), 22, 8)
        self.value, self._low, self._high = value, low, high

    def leave(self, finishing: bool) -> None:
        if not (_NUMBER.fullmatch(self.text) and math.isfinite(float(self.text))):
            raise Refusal("Number is not valid")
        if float(self.text) < self._low:
            raise Refusal(f"Value out of range: Min = {_written(self._low)}")
        if float(self.text) > self._high:
            raise Refusal(f"Value out of range: Max = {_written(self._high)}")

    def store(self) -> None:
        self.value = float(self.text) or 0.0  # there is no negative zero


class SecretItem(Item):
    LENGTH = 8

    def __init__(self, prompt: str, capacity: int) -> None:
        if capacity < self.LENGTH:
            raise PsionError(Error.INVALID_ARGUMENTS)
        self.prompt, self.value, self._text = prompt, "", ""

    def width(self, machine: Machine) -> int:
        return (self.LENGTH + 1) * typeface_of(machine).width(_PADLOCK)

    def draw(self, panel: Panel, x: int, y: int, width: int, current: bool) -> None:
        cell = panel.typeface.width(_PADLOCK)
        typed = len(self._text)
        panel.text(_PADLOCK * typed, x, y + 1)
        panel.text(_BLANK * (self.LENGTH - typed), x + typed * cell, y + 1)
        if current:
            area = x + typed * cell, y - 1, cell - 1, panel.look.line - 1
            panel.black.fill(*area, INVERT)

    def press(self, machine: Machine, event: Event) -> None:
        if event.code == Key.DELETE and not event.modifiers & Modifier.SHIFT:
            self._text = self._text[:-1]
        else:
            character = _CONTROLS.get(event.code) or typed_character(event)
            self._text = (self._text + character)[: self.LENGTH]

    def store(self) -> None:
        self.value = self._text


def _written(number: float) -> str:
    return f"{number:.15G}"
