"""Keys, dialogs and menus."""

from opl_export.portable.keys import Key
from s3a.device.input.events import Event
from s3a.qcode.timing.keywords.measures import Measures, after, before

_ITEMS = "dTEXT", "dCHOICE", "dLONG", "dDATE", "dTIME", "dFLOAT", "dEDIT", "dXINPUT", "dFILE"
_INPUTS = "INPUT STRING", "INPUT INT", "INPUT LONG", "INPUT FLOAT"
_MOVES = {Key.UP: "up or down", Key.DOWN: "up or down", Key.LEFT: "sideways", Key.RIGHT: "sideways"}


def _letters(arguments: tuple[object, ...]) -> int:
    return sum(len(each) for each in arguments if isinstance(each, bytes))


class Interface(Measures):
    def start(self) -> None:
        self._reader = ""  # the keyword that the system is reading keys for
        self._lines = self._letters = self._cards = self._buttons = 0
        self.machine.events.on_take = self._take

    def _take(self, event: Event) -> None:
        self.charge("system: keys" if event.is_key else "system: events")
        if self._reader in ("DIALOG", "MENU"):
            kind = "typed" if 32 <= event.code < 256 else _MOVES.get(event.code, "others")  # type: ignore[call-overload]
            self.count(self._reader, f"keys {kind}", event.is_key)
        elif self._reader:
            self.charge("dialogs: keys edited", event.is_key)

    @before("dINIT", "mINIT")
    def begin(self, name: str, *title: bytes) -> None:
        self._lines, self._letters, self._cards, self._buttons = len(title), _letters(title), 0, 0

    @before(*_ITEMS, "dBUTTONS")
    def add_item(self, name: str, *arguments: object) -> None:
        self._lines += 1
        if name == "dCHOICE" and isinstance(choices := arguments[-1], bytes):
            self.count(name, "choices", choices.count(b",") + 1)
            arguments = *arguments[:-1], max(choices.split(b","), key=len)
        self._letters += _letters(arguments)
        self.count(name, "prompts", name == "dTEXT" and bool(arguments[0]))
        self._buttons += len(arguments) // 2 * (name == "dBUTTONS")

    @before("mCARD")
    def add_card(self, name: str, *arguments: object) -> None:
        self._cards += 1
        self._lines += len(arguments) // 2

    @before("DIALOG", "MENU", "ALERT", *_INPUTS)
    def show(self, name: str, *arguments: object) -> None:
        self._reader = name
        if name == "DIALOG":
            self.count(name, "lines", self._lines)
            self.count(name, "letters", self._letters)
            self.count(name, "buttons", self._buttons)
        elif name == "MENU":
            self.count(name, "cards", self._cards)
            self.count(name, "lines", self._lines // max(self._cards, 1))

    @after("DIALOG", "MENU", "ALERT", *_INPUTS)
    def hide(self, name: str, *_: object) -> None:
        self._reader = ""
        if name in ("DIALOG", "MENU", "ALERT"):
            self.count(name, "closed")
            self.count(name, "lines closed", self._lines * (name == "DIALOG"))

    @before("gIPRINT", "BUSY")
    def message(self, name: str, text: bytes, *_: int) -> None:
        self.count(name, "letters", len(text))
        self.count(name, "shown", bool(text))
