"""Dialogs, menus, alerts, messages and the status window."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

from opl_export.language.errors import Error
from s3a.device.ui import items
from s3a.device.ui.alert import alert
from s3a.device.ui.dialog import Dialog
from s3a.device.ui.menu import Menu
from s3a.device.ui.messages import Messages
from s3a.device.ui.status import SERIES_3, StatusWindow
from s3a.qcode.errors import require
from s3a.qcode.keywords.binding import Group, StringVariable, as_name, as_string, keyword


def _labelled_keys(pairs: tuple[Any, ...]) -> list[tuple[str, int]]:
    return list(zip(map(as_name, pairs[::2]), pairs[1::2], strict=True))


class Dialogs(Group):
    def start(self) -> None:
        self.dialog: Dialog | None = None
        self._owner: object = None
        self._stores: list[tuple[Any, Callable[[Any], None]]] = []
        self._menu: Menu | None = None
        self._menu_position = 0

    @cached_property
    def _messages(self) -> Messages:
        return Messages(self.machine)

    @cached_property
    def _status(self) -> StatusWindow:
        return StatusWindow(self.machine)

    def _open_dialog(self) -> Dialog:
        """A dialog belongs to the one call of a procedure that began it."""
        require(self.dialog and self.context.current_call() is self._owner, Error.STRUCTURE_FAULT)
        assert self.dialog
        return self.dialog

    def _add(self, item: Any, store: Callable[[Any], None]) -> None:
        self._open_dialog().add(item)
        self._stores.append((item, store))

    def _add_text(self, item: Any, variable: StringVariable) -> None:
        address, capacity = variable
        self._add(item, lambda text: self.memory.set_string(address, as_string(text)[:capacity]))

    def _text(self, variable: StringVariable) -> str:
        return as_name(self.memory.string(variable[0]))

    @keyword("dINIT")
    def begin_dialog(self, title: bytes | None = None) -> None:
        self.dialog = Dialog(self.machine, None if title is None else as_name(title))
        self._owner, self._stores = self.context.current_call(), []

    @keyword("dTEXT")
    def text(self, prompt: bytes, body: bytes, flags: int = 0) -> None:
        dialog = self._open_dialog()
        require(body and flags & 0xFF <= 2)
        dialog.add(items.TextItem(as_name(prompt), as_name(body), flags))

    @keyword("dCHOICE")
    def choice(self, address: int, prompt: bytes, choices: bytes) -> None:
        self._open_dialog()
        names = [as_name(choice) for choice in choices.split(b",")]
        require(all(choices.split(b",")))
        item = items.ChoiceItem(as_name(prompt), names, self.memory.word(address))
        self._add(item, partial(self.memory.set_words, address))

    @keyword("dLONG")
    def long(self, address: int, prompt: bytes, low: int, high: int) -> None:
        item = items.LongItem(as_name(prompt), self.memory.long(address), low, high)
        self._add(item, partial(self.memory.set_long, address))

    @keyword("dDATE")
    def date(self, address: int, prompt: bytes, low: int, high: int) -> None:
        item = items.DateItem(as_name(prompt), self.memory.long(address), low, high)
        self._add(item, partial(self.memory.set_long, address))

    @keyword("dTIME")
    def time(self, address: int, prompt: bytes, kind: int, low: int, high: int) -> None:
        item = items.TimeItem(as_name(prompt), self.memory.long(address), kind, low, high)
        self._add(item, partial(self.memory.set_long, address))

    @keyword("dFLOAT")
    def real(self, address: int, prompt: bytes, low: float, high: float) -> None:
        item = items.FloatItem(as_name(prompt), self.memory.real(address), low, high)
        self._add(item, partial(self.memory.set_real, address))

    @keyword("dEDIT")
    def edit(self, variable: StringVariable, prompt: bytes, width: int | None = None) -> None:
        item = items.EditItem(as_name(prompt), self._text(variable), variable[1], width)
        self._add_text(item, variable)

    @keyword("dXINPUT")
    def secret(self, variable: StringVariable, prompt: bytes) -> None:
        require(variable[1] >= 8)
        self._add_text(items.SecretItem(as_name(prompt), variable[1]), variable)

    @keyword("dFILE")
    def file(self, variable: StringVariable, prompt: bytes, flags: int) -> None:
        require(variable[1] >= 128)
        self._add_text(items.FileItem(as_name(prompt), self._text(variable), flags), variable)

    @keyword("dBUTTONS")
    def buttons(self, *pairs: bytes | int) -> None:
        self._open_dialog().buttons(_labelled_keys(pairs))

    @keyword("dPOSITION")
    def position(self, x: int, y: int) -> None:
        self._open_dialog().position(x, y)

    @keyword("DIALOG")
    def run_dialog(self) -> int:
        dialog, self.dialog, self._owner = self._open_dialog(), None, None
        answer = dialog.run()
        self.context.requests.note_input()
        if dialog.stored:
            for item, store in self._stores:
                store(item.value)
        return answer

    @keyword("ALERT")
    def alert(self, first: bytes, second: bytes = b"", *buttons: bytes) -> int:
        return alert(self.machine, as_name(first), as_name(second), [*map(as_name, buttons)])

    @keyword("mINIT")
    def begin_menu(self) -> None:
        self._menu = Menu(self.machine)

    def _open_menu(self) -> Menu:
        require(self._menu, Error.STRUCTURE_FAULT)
        assert self._menu
        return self._menu

    @keyword("mCARD")
    def card(self, title: bytes, *pairs: bytes | int) -> None:
        options = _labelled_keys(pairs)
        if self.context.is_for_series_3:  # whose hotkeys have no case
            options = [(label, key + 32 * (65 <= key <= 90)) for label, key in options]
        self._open_menu().card(as_name(title), options)

    @keyword("MENU")
    def run_menu(self, address: int | None = None) -> int:
        menu, self._menu = self._open_menu(), None
        key = menu.run(self._menu_position if address is None else self.memory.word(address))
        if address is None:
            self._menu_position = menu.position
        else:
            self.memory.set_words(address, menu.position)
        return key

    @keyword("gIPRINT")
    def inform(self, text: bytes, corner: int = 3) -> None:
        require(corner & 0xFF <= 3)
        self._messages.info(as_name(text), corner & 0xFF)

    @keyword("BUSY")
    def busy(self, text: bytes, corner: int = 1, delay: int = 0) -> None:
        require(corner & 0xFF <= 3 and 0 <= delay <= 63)
        self._messages.busy(as_name(text), corner & 0xFF, delay)

    @keyword("BUSY OFF")
    def busy_off(self) -> None:
        self._messages.busy_off()

    @keyword("STATUSWIN ON")
    def show_status(self, *kind: int) -> None:
        self._status.show(*[SERIES_3] if self.context.is_for_series_3 else kind)

    @keyword("STATUSWIN OFF")
    def hide_status(self) -> None:
        self._status.hide()

    @keyword("STATWININFO")
    def status_info(self, kind: int, address: int) -> int:
        current, area = self._status.info(kind)
        self.memory.set_words(address, *area)
        return current

    @keyword("SETNAME")
    def set_name(self, name: bytes) -> None:
        self._status.set_name(self.machine.drives.parse(as_name(name)).name.capitalize())

    @keyword("DIAMINIT")
    def set_modes(self, position: int = 0, *names: bytes) -> None:
        self._status.set_modes(position, [*map(as_name, names)])

    @keyword("DIAMPOS")
    def select_mode(self, position: int) -> None:
        self._status.select_mode(position)
