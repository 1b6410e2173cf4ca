"""gIPRINT and BUSY: short messages in a corner of the screen."""

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from s3a.device.clock import Timer
from s3a.device.machine import Machine
from s3a.device.ui.panel import Panel, typeface_of

TOP_LEFT, BOTTOM_LEFT, TOP_RIGHT, BOTTOM_RIGHT = range(4)
INFO_SECONDS = 2
_LONGEST_INFO, _LONGEST_BUSY = 64, 20


class Messages:
    """There is at most one message of each kind on a machine, whoever shows it."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine

    def info(self, text: str, corner: int = BOTTOM_RIGHT) -> None:
        """gIPRINT. An empty text takes the last one down."""
        if panel := self._replace("info", text[:_LONGEST_INFO], corner):
            timer = self._machine.clock.after(INFO_SECONDS, self.info_off)
            self._machine.notices["info"] = lambda: _end(panel, timer)

    def info_off(self) -> None:
        self._take_down("info")

    def busy(self, text: str, corner: int = BOTTOM_LEFT, delay: int = 0) -> None:
        """BUSY. `delay` is in half seconds. The text blinks on the machine, but not in frames."""
        if panel := self._replace("busy", text[:_LONGEST_BUSY], corner):
            window, clock, seconds = panel.window, self._machine.clock, delay / 2
            if self._machine.is_paced:  # the ROM counts the clock's own half seconds, at least one
                seconds = max(seconds, 0.5) - clock.elapsed % 0.5
            window.visible = seconds <= 0
            timer = clock.after(seconds, lambda: setattr(window, "visible", True))
            self._machine.notices["busy"] = lambda: _end(panel, timer)

    def busy_off(self) -> None:
        self._take_down("busy")

    def _take_down(self, kind: str) -> None:
        if end := self._machine.notices.pop(kind, None):
            end()

    def _replace(self, kind: str, text: str, corner: int) -> Panel | None:
        if not TOP_LEFT <= corner <= BOTTOM_RIGHT:
            raise PsionError(Error.INVALID_ARGUMENTS)
        self._take_down(kind)
        if not text:
            return None
        model, typeface = self._machine.model, typeface_of(self._machine)
        width, height = typeface.width(text) + 4, typeface.height + 4
        x = model.width - width if corner in (TOP_RIGHT, BOTTOM_RIGHT) else 0
        y = model.height - height if corner in (BOTTOM_LEFT, BOTTOM_RIGHT) else 0
        if width > model.width:
            self._machine.screen.clipped_text[text] = None
        panel = Panel(self._machine, (x - 1, y - 1, width + 2, height + 2))
        panel.text(text, 3, 3)
        panel.invert_inside()
        return panel


def _end(panel: Panel, timer: Timer) -> None:
    timer.cancel()
    panel.close()
