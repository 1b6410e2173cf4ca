"""Keys, dialogs and menus."""

from opl_export.portable.keys import Key
from s3a.device.input.events import Event
from s3a.device.ui.dialog import Dialog
from s3a.device.ui.item import Item
from s3a.qcode.keywords.dialogs import Dialogs
from s3a.qcode.timing.keywords.measures import Measures, after, before

_ITEMS = "dTEXT", "dCHOICE", "dLONG", "dDATE", "dTIME", "dFLOAT", "dEDIT", "dXINPUT", "dFILE"
_INPUTS = "INPUT STRING", "INPUT INT", "INPUT LONG", "INPUT FLOAT"
_KEYS: dict[int, str] = {
    Key.UP: "up or down", Key.DOWN: "up or down", Key.LEFT: "sideways", Key.RIGHT: "sideways",
    Key.ENTER: "", Key.ESC: "",
}  # fmt: skip
_FIELDS = {"ChoiceItem": "a choice", "EditItem": "a text"}


def _field(item: Item) -> str:
    return _FIELDS.get(type(item).__name__, "a number")


def _letters(arguments: tuple[object, ...]) -> int:
    return sum(len(each) for each in arguments if isinstance(each, bytes))


class Interface(Measures):
    def start(self) -> None:
        self._reader = ""  # the keyword that the system is reading keys for
        self._dialog: Dialog | None = None
        self._letters = self._buttons = self._lines = 0
        self._cards: list[tuple[int, int]] = []  # the lines and letters of each
        self.machine.events.on_take = self._take

    def _take(self, event: Event) -> None:
        self.charge("system: keys" if event.is_key else "system: events")
        kind = _KEYS.get(event.code, "typed") if event.is_key else ""
        if not kind:
            return
        if self._reader == "DIALOG" and self._dialog and (item := self._dialog.current):
            self.count("DIALOG", f"keys {kind} in {_field(item)}")
            if kind == "up or down":
                reached = self._dialog.reached(item, event.code)
                self.count("DIALOG", f"moves to {_field(reached)}")
                self.count("DIALOG", "letters of prompts", len(item.prompt) + len(reached.prompt))
        elif self._reader == "MENU":
            self.count("MENU", f"keys {kind}")
            if kind == "sideways":
                self._open_card()
        elif self._reader in _INPUTS:
            self.charge("dialogs: keys edited")

    @before("dINIT", "mINIT")
    def begin(self, name: str, *title: bytes) -> None:
        self._lines, self._letters, self._buttons, self._cards = len(title), _letters(title), 0, []

    @before(*_ITEMS, "dBUTTONS")
    def add_item(self, name: str, *arguments: object) -> None:
        if name == "dCHOICE" and isinstance(choices := arguments[-1], bytes):
            self.count(name, "choices", choices.count(b",") + 1)
            arguments = *arguments[:-1], max(choices.split(b","), key=len)
        self.count(name, "prompts", name == "dTEXT" and bool(arguments[0]))
        self._lines += 1
        self._letters += _letters(arguments)
        self._buttons += len(arguments) // 2 * (name == "dBUTTONS")

    @before("mCARD")
    def add_card(self, name: str, *arguments: object) -> None:
        self._cards.append((len(arguments) // 2, _letters(arguments)))

    def _open_card(self) -> None:
        """Any of them, taken as of the mean size."""
        for detail, counts in zip(
            ("lines", "letters"), zip(*self._cards, strict=True), strict=False
        ):
            self.count("MENU", detail, sum(counts) // len(counts))

    @before("DIALOG", "MENU", "ALERT", *_INPUTS)
    def show(self, name: str, *_: object) -> None:
        self._reader, self._dialog = name, self.keywords.group(Dialogs).dialog
        if name == "DIALOG":
            self.count(name, "lines", self._lines)
            self.count(name, "letters", self._letters)
            self.count(name, "buttons", self._buttons)
        elif name == "MENU":
            self.count(name, "cards", len(self._cards))
            self._open_card()

    @after("DIALOG", "MENU", "ALERT", *_INPUTS)
    def hide(self, name: str, *_: object) -> None:
        self._reader = ""
        self.count(name, "closed")
        self.count(name, "lines closed", self._lines * (name == "DIALOG"))

    @before("gIPRINT", "BUSY")
    def message(self, name: str, text: bytes, *_: int) -> None:
        self.count(name, "letters", len(text))
        self.count(name, "shown", bool(text))
