"""Dialogs, menus and alerts."""

import sys

from opl_export.language.errors import Error
from opl_export.portable import Align, PsionError
from opl_export.portable.dialogs import Dialogs
from s3a.backends.reference.app import fitting
from s3a.backends.reference.keyboard import ReferenceKeyboard
from s3a.device.ui.alert import alert
from s3a.device.ui.dialog import Dialog
from s3a.device.ui.items import ChoiceItem, EditItem, LongItem, TextItem
from s3a.device.ui.menu import Menu

# The capacities of dialogs.opl.
ITEMS, TITLE, PROMPT, BODY, BUTTON, LETTERS = 8, 60, 40, 100, 20, 30
STRUCTURE_FAULT, SUBSCRIPT_ERROR = -85, -111
_TEXT_FLAGS = {Align.LEFT: 0, Align.RIGHT: 1, Align.CENTRE: 2}

Item = TextItem | ChoiceItem | LongItem | EditItem


class ReferenceDialogs(ReferenceKeyboard, Dialogs):
    _title = ""
    _letters = LETTERS
    _position = 0, 0
    _items: tuple[Item, ...] = ()
    _buttons: tuple[tuple[str, int], ...] = ()
    _menu: tuple[Menu, object] | None = None  # with the function that began it
    _menu_position = 0  # a menu opens where the last one was left

    def dialog(self, title: str, letters: int = 20) -> None:
        if not 1 <= letters <= LETTERS:
            raise PsionError(Error.INVALID_ARGUMENTS)
        self._title, self._letters = fitting(title, TITLE), letters
        self._items = self._buttons = ()
        self.dialog_position(0, 0)

    def dialog_position(self, x: int, y: int) -> None:
        self._position = x, y

    def dialog_text(self, prompt: str, text: str, align: Align = Align.LEFT) -> None:
        self._add(TextItem(fitting(prompt, PROMPT), fitting(text, BODY), _TEXT_FLAGS[align]))

    def dialog_choice(self, prompt: str, choices: str, chosen: int) -> int:
        listed = fitting(choices, BODY).split(",")
        return self._add(ChoiceItem(fitting(prompt, PROMPT), listed, chosen + 1))

    def dialog_number(self, prompt: str, value: int, lowest: int, highest: int) -> int:
        return self._add(LongItem(fitting(prompt, PROMPT), value, lowest, highest))

    def dialog_edit(self, prompt: str, text: str) -> int:
        letters = self._letters
        return self._add(EditItem(fitting(prompt, PROMPT), fitting(text, letters), letters))

    def dialog_buttons(
        self, label: str, key: int, label2: str = "", key2: int = 0, label3: str = "", key3: int = 0
    ) -> None:
        self._buttons = ()
        for text, code in ((label, key), (label2, key2), (label3, key3)):
            if not text:
                break
            self._buttons += ((fitting(text, BUTTON), code),)

    def show_dialog(self) -> int:
        dialog = Dialog(self._machine, self._title)
        dialog.position(*self._position)
        for item in self._items:
            dialog.add(item)
        if self._buttons:
            dialog.buttons(list(self._buttons))
        self._music.mute()
        return self._closed(dialog.run())

    def field_number(self, field: int) -> int:
        match self._items[field - 1]:
            case ChoiceItem() as choice:
                return choice.value - 1
            case LongItem() as number:
                return number.value
        raise PsionError(Error.INVALID_ARGUMENTS)

    def field_text(self, field: int) -> str:
        if isinstance(item := self._items[field - 1], EditItem):
            return item.value
        raise PsionError(Error.INVALID_ARGUMENTS)

    def menu(self) -> None:
        self._menu = Menu(self._machine), sys._getframe(1).f_code

    def menu_card(self, title: str, *entries: str | int) -> None:
        pairs = zip(entries[::2], entries[1::2], strict=True)
        self._callers_menu().card(title, [(str(label), int(key)) for label, key in pairs])

    def show_menu(self) -> int:
        menu = self._callers_menu()
        self._music.mute()
        hotkey = menu.run(self._menu_position)
        self._menu_position = menu.position
        return self._closed(hotkey)

    def alert(self, message: str, detail: str = "") -> None:
        self._music.mute()
        alert(self._machine, message, detail)
        self._closed(0)

    def _add(self, item: Item) -> int:
        if len(self._items) == ITEMS:
            raise PsionError(SUBSCRIPT_ERROR)
        self._items += (item,)
        return len(self._items)

    def _callers_menu(self) -> Menu:
        if not self._menu or self._menu[1] is not sys._getframe(2).f_code:
            raise PsionError(STRUCTURE_FAULT)
        return self._menu[0]

    def _closed(self, answer: int) -> int:
        self._away = False
        self._music.notice_user()
        if not answer:
            self._await_release()
        self.set_timer(self._period)
        return answer
