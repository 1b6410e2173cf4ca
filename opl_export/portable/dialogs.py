"""The machine's own dialogs, menus and alerts."""

from opl_export.language.errors import Error
from opl_export.portable import opl, tunes
from opl_export.portable.beacon import BUSY, GRANTED, IN_SYSTEM, STATE, announce, beacon
from opl_export.portable.drawing import Align
from opl_export.portable.errors import PsionError
from opl_export.portable.events import await_release, next_event, period, restart_timer
from opl_export.portable.home import path_of
from opl_export.portable.host import inline
from opl_export.portable.keys import Key
from opl_export.portable.speaker import away
from opl_export.portable.values import Long

_ITEMS, _LETTERS = 8, 30
_TEXT, _CHOICE, _NUMBER, _EDIT, _SECRET, _FILE, _FLOAT, _LONG, DATE, TIME = range(10)
PICK_FILE = 8  # dFILE's flags: a list of the files that have the first name's extension
_NAME_FILE = 17  # a box to type in, which asks before a file is replaced

# OPL wants a dialog built and run by one procedure, so its parts are noted down first.
heading = opl.StrVar(60)
edit_size = opl.IntVar()
place = opl.IntArray(2)
items = opl.IntVar()
kinds = opl.IntArray(_ITEMS)
prompts = opl.StrArray(_ITEMS, 40)
bodies = opl.StrArray(_ITEMS, 100)
values = opl.IntArray(_ITEMS)
lows = opl.IntArray(_ITEMS)
highs = opl.IntArray(_ITEMS)
buttons = opl.StrArray(3, 20)
hotkeys = opl.IntArray(3)
# An app that never sets one of these two flags links nothing that it guards.
has_names = opl.IntVar()
names = opl.StrArray(_ITEMS, 128)
is_wide = opl.IntVar()
longs = opl.LongArray(_ITEMS)
floats = opl.FloatArray(_ITEMS)
least = opl.FloatArray(_ITEMS)
most = opl.FloatArray(_ITEMS)


class Dialogs:
    def dialog(self, title: str, letters: int = 20) -> None:
        """Begin a dialog of up to 8 lines, whose edit boxes take `letters` (up to 30) each.

        A title holds 60 characters, a prompt 40, a text or list of choices 100, a button 20.
        """
        if letters < 1 or letters > _LETTERS:
            raise PsionError(Error.INVALID_ARGUMENTS)
        heading.value = title
        edit_size.value = letters
        items.value = place[1] = place[2] = 0
        buttons[1] = ""

    @inline
    def dialog_position(self, x: int, y: int) -> None:
        """Place the dialog: -1 is left or top, 0 the middle, 1 right or bottom."""
        place[1], place[2] = x, y

    def dialog_text(self, prompt: str, text: str, align: Align = Align.LEFT) -> None:
        """Add a line to read. The prompt may be empty; the text may not."""
        _add_item(_TEXT, prompt, text, 3 - align if align else 0, 0, 0)

    @inline
    def dialog_choice(self, prompt: str, choices: str, chosen: int) -> int:
        """Add a choice such as `"No,Yes"`, counted from 0. Gives its field."""
        return _add_item(_CHOICE, prompt, choices, chosen, 0, 0)

    @inline
    def dialog_number(self, prompt: str, value: int, lowest: int, highest: int) -> int:
        """Add a number to edit. Gives its field."""
        return _add_item(_NUMBER, prompt, "", value, lowest, highest)

    @inline
    def dialog_edit(self, prompt: str, text: str) -> int:
        """Add a text to edit. Gives its field."""
        return _add_item(_EDIT, prompt, text, 0, 0, 0)

    @inline
    def dialog_long(self, prompt: str, value: Long, lowest: Long, highest: Long) -> int:
        """Add a number of 32 bits to edit. Gives its field."""
        return add_wide(_LONG, prompt, value, lowest, highest)

    @inline
    def dialog_float(self, prompt: str, value: float, lowest: float, highest: float) -> int:
        """Add a number with a fraction to edit. Gives its field."""
        return add_wide(_FLOAT, prompt, value, lowest, highest)

    @inline
    def dialog_secret(self, prompt: str) -> int:
        """Add a box that hides what is typed: up to 8 characters. Gives its field."""
        return _add_name(_SECRET, prompt, "", 0)

    @inline
    def dialog_file(self, prompt: str, name: str, new: bool = False) -> int:
        """Add a file to pick, as with `"*.CSV"`, or a new one to name. Gives its field.

        It takes two lines, and asks before a file is replaced. `field_text` gives the full name.
        """
        return _add_name(_FILE, prompt, path_of(name), _NAME_FILE if new else PICK_FILE)

    def dialog_buttons(
        self, label: str, key: int, label2: str = "", key2: int = 0, label3: str = "", key3: int = 0
    ) -> None:
        """End the dialog with up to three buttons: `"No", Key.ESC, "Yes", ord("y")`."""
        buttons[1], buttons[2], buttons[3] = label, label2, label3
        hotkeys[1], hotkeys[2], hotkeys[3] = key, key2, key3

    def show_dialog(self) -> int:
        """Run the dialog. Gives 0 for Esc, else the button's key or another number above 0."""
        chosen, numbers = opl.IntArray(_ITEMS), opl.LongArray(_ITEMS)
        edits = opl.StrArray(_ITEMS, _LETTERS)
        # The byte before a string array is the capacity of its elements, which limits an edit box.
        opl.POKEB(opl.USUB(opl.ADDR(edits), 1), edit_size.value)
        opl.dINIT(heading.value)
        opl.dPOSITION(place[1], place[2])
        item = 0
        while item < items.value:
            item += 1
            kind = kinds[item]
            chosen[item] = 1
            if kind == _TEXT:
                opl.dTEXT(prompts[item], bodies[item], values[item])
            elif kind == _CHOICE:
                chosen[item] = values[item] + 1
                opl.dCHOICE(chosen.at(item), prompts[item], bodies[item])
            elif kind == _NUMBER:
                numbers[item] = values[item]
                opl.dLONG(numbers.at(item), prompts[item], lows[item], highs[item])
            elif is_wide.value and kind >= _FLOAT:
                low, high = least[item], most[item]
                if kind == _FLOAT:
                    opl.dFLOAT(floats.at(item), prompts[item], low, high)
                elif kind == _LONG:
                    opl.dLONG(longs.at(item), prompts[item], opl.INT(low), opl.INT(high))
                elif kind == DATE:
                    opl.dDATE(longs.at(item), prompts[item], opl.INT(low), opl.INT(high))
                else:
                    opl.dTIME(longs.at(item), prompts[item], kind - TIME, 0, opl.INT(high))
            elif has_names.value and kind == _SECRET:
                opl.dXINPUT(names.at(item), prompts[item])
            elif has_names.value and kind == _FILE:
                opl.dFILE(names.at(item), prompts[item], values[item])
            else:
                edits[item] = bodies[item]
                opl.dEDIT(edits.at(item), prompts[item])
        if buttons[1]:
            if not buttons[2]:
                opl.dBUTTONS(buttons[1], hotkeys[1])
            elif not buttons[3]:
                opl.dBUTTONS(buttons[1], hotkeys[1], buttons[2], hotkeys[2])
            else:
                opl.dBUTTONS(buttons[1], hotkeys[1], buttons[2], hotkeys[2], buttons[3], hotkeys[3])
        opening()
        answer = closed(opl.DIALOG())
        while item:
            values[item] = chosen[item] - 1 + numbers[item]
            bodies[item] = edits[item]
            item -= 1
        return answer

    @inline
    def field_number(self, field: int) -> int:
        """What a choice or number of the last dialog holds."""
        return values[field]

    @inline
    def field_text(self, field: int) -> str:
        """What an edit box, a secret or a file of the last dialog holds."""
        return names[field] if has_names.value and kinds[field] > _EDIT else bodies[field]

    @inline
    def field_long(self, field: int) -> Long:
        """What a number of 32 bits in the last dialog holds."""
        return long_in(field)

    @inline
    def field_float(self, field: int) -> float:
        """What a number with a fraction in the last dialog holds."""
        return floats[field]

    @inline
    def menu(self) -> None:
        """Begin a menu bar. The same function must add its cards and show it, as OPL demands."""
        opl.mINIT()

    @inline
    def menu_card(self, title: str, *entries: str | int) -> None:
        """Add a menu whose entries are each a label and a hotkey: `"Exit", ord("x")`."""
        opl.mCARD(title, *entries)  # type: ignore[arg-type]

    @inline
    def show_menu(self) -> int:
        """Run the menu bar. Gives the hotkey of the chosen entry, or 0."""
        opening()
        return closed(opl.MENU()) & 0x7FFF  # no hotkey is negative

    @inline
    def alert(self, message: str, detail: str = "") -> None:
        """Show one or two lines until Esc is pressed."""
        show_alert(message, detail)


def show_alert(message: str, detail: str) -> None:
    opening()
    opl.ALERT(message, detail)
    # An alert sends the app to the background and back, which the app need not hear of.
    while next_event(False) == Key.BACKGROUND:
        pass
    closed(0)


def add_wide(kind: int, prompt: str, value: float, low: float, high: float) -> int:
    """A float holds every number of 32 bits too."""
    item = _add_item(kind, prompt, "", 0, 0, 0)
    floats[item], least[item], most[item] = value, low, high
    longs[item] = 0 if kind == _FLOAT else opl.INT(value)
    is_wide.value = 1
    return item


@inline
def long_in(field: int) -> Long:
    return longs[field]


def _add_name(kind: int, prompt: str, name: str, flags: int) -> int:
    item = _add_item(kind, prompt, "", flags, 0, 0)
    names[item] = name
    has_names.value = 1
    return item


def _add_item(kind: int, prompt: str, body: str, value: int, low: int, high: int) -> int:
    item = items.value + 1
    kinds[item], prompts[item], bodies[item] = kind, prompt, body
    values[item], lows[item], highs[item] = value, low, high
    items.value = item
    return item


def opening() -> None:
    """Before the system takes over the screen and the keys."""
    opl.LOCK_ON()
    if tunes.wanted.value:
        tunes.mute()
        tunes.heard.value = 0
    beacon[GRANTED] = 0
    announce(IN_SYSTEM)


def closed(answer: int) -> int:
    opl.LOCK_OFF()
    away.value = 0
    beacon[STATE] = BUSY
    if not answer:
        await_release()
    if period.value:
        restart_timer(period.value)
    return answer
