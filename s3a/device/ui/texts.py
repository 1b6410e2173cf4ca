"""dTEXT."""

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from s3a.device.input.events import Event
from s3a.device.machine import Machine
from s3a.device.screen.typeface import BOLD
from s3a.device.ui.item import Item
from s3a.device.ui.panel import Panel, typeface_of

RIGHT, CENTRE, STRONG, UNDERLINED, SELECTABLE = 1, 2, 0x100, 0x200, 0x400  # dTEXT's flags


class TextItem(Item):
    def __init__(self, prompt: str, body: str, flags: int = 0) -> None:
        if not body:
            raise PsionError(Error.INVALID_ARGUMENTS)
        self.prompt, self._body, self._alignment = prompt, body, flags & 3
        self._style = BOLD if flags & STRONG else 0
        self.underlined, self.selectable = bool(flags & UNDERLINED), bool(flags & SELECTABLE)

    @property
    def spans_dialog(self) -> bool:
        return not self.prompt

    def width(self, machine: Machine) -> int:
        return typeface_of(machine, self._style).width(self._body) + 4

    def draw(self, panel: Panel, x: int, y: int, width: int, current: bool) -> None:
        panel.font(panel.look.font, self._style)
        own = panel.typeface.width(self._body)
        indent = {RIGHT: width - own, CENTRE: (width - own) // 2}.get(self._alignment, 0)
        panel.cut_text(self._body, x, y, width, -indent)
        panel.font(panel.look.font)
        if current:
            panel.highlight(x + indent - 2, y, own + 3)

    def press(self, machine: Machine, event: Event) -> None:
        """A text takes no keys."""

    def store(self) -> None:
        """It has no value either."""
