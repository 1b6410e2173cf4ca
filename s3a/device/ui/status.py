"""STATUSWIN and the diamond list: the strip at the right of the screen, behind the program."""

from collections.abc import Sequence
from functools import partial

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from s3a.device.machine import Machine
from s3a.device.models import SIENA
from s3a.device.screen.clockface import DATE, FORMATTED
from s3a.device.screen.plane import INVERT, SET, Plane
from s3a.device.screen.rompictures import server_pictures, stamp
from s3a.device.ui.icon import draw_icon
from s3a.device.ui.panel import Area, Panel

OFF, SMALL, LARGE, SERIES_3 = range(4)
CURRENT, ICON = -1, -1  # as a kind, and as a position in the diamond list
_WIDE_AREAS = {SMALL: (448, 0, 32, 160), LARGE: (416, 0, 64, 160), SERIES_3: (378, 0, 102, 160)}
_SIENA_AREAS = {SMALL: (204, 0, 36, 160), LARGE: (204, 0, 36, 160), SERIES_3: (189, 40, 51, 80)}
_DIAL, _DIAL_WIDTH = 7, 58  # one of gCLOCK's
_LETTERS_OF_NAME = {32: 3, 36: 4}  # in the narrow windows, by their width
_DIAMOND = "\x04"
_PLAIN_FONT, _BOLD_FONT, _SWISS_FONT = 1, 2, 10
# By drive and kind: where a disk's indicator is, and the first of its pictures in the ROM.
_INDICATORS = {
    ("A", LARGE): (8, 78, 10), ("B", LARGE): (35, 78, 16),
    ("A", SMALL): (3, 78, 22), ("B", SMALL): (18, 78, 28),
}  # fmt: skip
_STILL_LOADING = 0.5  # seconds for which a new application's disk shows as busy


class StatusWindow:
    """Its dial and its indicators of disks are the ROM's, if there is one."""

    def __init__(self, machine: Machine) -> None:
        self._machine, self._kind = machine, OFF
        self._panel: Panel | None = None
        self._modes: list[str] = []
        self._mode = 0

    def show(self, kind: int = LARGE) -> None:
        """STATUSWIN ON."""
        x, *_ = self._area(kind)
        self._kind, self._machine.console.free_area = kind, (0, 0, x, self._machine.model.height)
        self._redraw()

    def hide(self) -> None:
        self.show(OFF)

    def info(self, kind: int) -> tuple[int, Area]:
        """STATWININFO: the kind that is shown, and the place of the kind that is asked for."""
        return self._kind, self._area(self._kind if kind == CURRENT else kind)

    def set_name(self, name: str) -> None:
        """SETNAME."""
        self._machine.name = name
        self._redraw()

    def set_modes(self, position: int, names: Sequence[str]) -> None:
        """DIAMINIT."""
        self._modes, self._mode = list(names) if position else [], min(position, len(names))
        self._redraw()

    def select_mode(self, position: int) -> None:
        """DIAMPOS."""
        if self._modes:
            self._mode = position and (position - 1) % len(self._modes) + 1
            self._redraw()

    def _area(self, kind: int) -> Area:
        model = self._machine.model
        if not OFF <= kind <= SERIES_3:
            raise PsionError(Error.INVALID_ARGUMENTS)
        areas = _SIENA_AREAS if model == SIENA else _WIDE_AREAS
        return areas.get(kind, (model.width, 0, 0, model.height))

    def _redraw(self) -> None:
        if self._panel:
            self._panel.close()
            self._panel = None
        if self._kind == OFF:
            return
        machine = self._machine
        self._panel = panel = Panel(machine, self._area(self._kind), machine.backdrop)
        panel.frame(0, (1, 0, panel.width - 1, panel.height), deep=False)
        panel.font(_BOLD_FONT if machine.model == SIENA else _SWISS_FONT)
        name = machine.name[: _LETTERS_OF_NAME.get(panel.width)]
        if panel.width > _DIAL_WIDTH:  # a long name loses pixels at both ends
            spare = panel.width - 3 - panel.typeface.width(name)
            panel.scrolled_text(name, 2, 2, panel.width - 3, -(spare // 2))
        else:
            panel.centred_text(_cut(panel, name, panel.width - 3), 2, 2, panel.width - 2)
        top = panel.typeface.height + 3
        bottom = (self._draw_siena_modes if machine.model == SIENA else self._draw_modes)(panel)
        for y in (top, bottom):
            panel.black.fill(1, y, panel.width - 1, 1, SET)
        self._add_clock(panel)
        if machine.rom and machine.model != SIENA:
            panel.window.ornaments["disks"] = partial(self._draw_disks, machine.rom)

    def _draw_disks(self, rom: bytes, *planes: Plane) -> None:
        for (letter, kind), (x, y, first) in _INDICATORS.items():
            if kind == self._kind and letter in self._machine.drives.disks:
                first += 2 * self._is_busy(letter)
                stamp(planes, server_pictures(rom)[first : first + 2], x, y)

    def _is_busy(self, letter: str) -> bool:
        machine, now = self._machine, self._machine.clock.elapsed
        if machine.is_paced:
            return machine.drives.disks[letter].light.is_on(now)
        return machine.app is not None and now < _STILL_LOADING and letter == machine.home_drive

    def _draw_modes(self, panel: Panel) -> int:
        """Draw the diamond list or the icon, and return the row of the line below."""
        if not self._modes or (self._mode == ICON and self._kind != SMALL):
            if self._kind != SMALL:
                draw_icon(self._machine, panel, (panel.width - 48) // 2, 17, large=True)
            return 66
        for row, mode in enumerate(self._modes):
            panel.text(_cut(panel, mode, panel.width - 13), 12, 16 + 12 * row)
        if self._mode > 0:
            panel.text(_DIAMOND, 3, 4 + 12 * self._mode)
        return 16 + 12 * len(self._modes)

    def _draw_siena_modes(self, panel: Panel) -> int:
        panel.font(_PLAIN_FONT)
        for row, half in enumerate((0, 1, 2, 3, 2, 1, 0)):
            panel.black.fill(panel.width // 2 - half, 13 + row, 2 * half + 1, 1, SET)
        if self._kind == SERIES_3:
            return 21
        if not self._modes or self._mode == ICON:
            return 71 if self._machine.icon or self._machine.app else 47
        for row, mode in enumerate(self._modes):
            panel.text(_cut(panel, mode, panel.width - 6), 4, 22 + 9 * row)
        if self._mode:
            panel.black.fill(2, 12 + 9 * self._mode, panel.width - 3, 9, INVERT)
        return 21 + 9 * len(self._modes)

    def _add_clock(self, panel: Panel) -> None:
        if panel.width > _DIAL_WIDTH:
            panel.clock("dial", (panel.width - _DIAL_WIDTH) // 2 + 1, 96, _DIAL | DATE)
        else:
            panel.typeface = self._machine.fonts.system("Clock 15")
            panel.clock("time", 2, panel.height - 35, FORMATTED, "%*I:%T", panel.width - 1)
            panel.font(_PLAIN_FONT)
            panel.clock("date", 2, panel.height - 13, FORMATTED, "%*D%X", panel.width - 1)


def _cut(panel: Panel, text: str, width: int) -> str:
    return text[: panel.typeface.fitting(text, width)]
