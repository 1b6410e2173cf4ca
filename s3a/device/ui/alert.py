"""ALERT: a message that fills the screen, beside the program's name and icon."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from opl_export.portable.keys import Key
from s3a.device.machine import Machine
from s3a.device.screen.plane import SET
from s3a.device.ui import look
from s3a.device.ui.icon import draw_icon
from s3a.device.ui.panel import Area, Panel, next_key

_KEYS = (("Esc", Key.ESC), ("Enter", Key.ENTER), ("Space", Key.SPACE))
_ORDER_ON_SCREEN = (0, 2, 1)


class _Layout(NamedTuple):
    name: Area
    message: Area  # the first of two lines; its height leads to the second
    labels: Area  # its height leads to the keys
    key_size: tuple[int, int]


_LAYOUTS = {
    look.SERIES_3A: _Layout((10, 4, 352, 0), (17, 52, 338, 20), (10, 118, 348, 14), (80, 22)),
    look.SERIES_3C: _Layout((10, 4, 348, 0), (15, 52, 338, 20), (10, 118, 344, 14), (80, 22)),
    look.SIENA: _Layout((80, 6, 155, 0), (11, 73, 215, 15), (10, 125, 216, 12), (50, 16)),
}


def alert(machine: Machine, first: str, second: str = "", buttons: Sequence[str] = ()) -> int:
    """1 for Esc, 2 for Enter or 3 for Space; `buttons` are the labels of those on offer."""
    labels = list(takewhile(bool, buttons)) or ["Continue"]
    with Panel(machine, (0, 0, machine.model.width, machine.model.height)) as panel:
        layout = _LAYOUTS[panel.look]
        (_draw_small_frames if panel.look is look.SIENA else _draw_large_frames)(machine, panel)
        panel.centred_text(machine.name, *layout.name[:3])
        x, y, width, step = layout.message
        lines = [line for line in (first, second) if line]
        for row, line in enumerate(lines):
            panel.centred_text(line, x, y + (row * step if lines[1:] else step // 2), width)
        _draw_keys(panel, layout, labels)
        offered = [key for _, key in _KEYS[: len(labels)]]
        while (code := next_key(machine).code) not in offered:
            pass
        return offered.index(Key(code)) + 1


def _draw_large_frames(machine: Machine, panel: Panel) -> None:
    outer, inner, width = (0x203, 0x201, 352) if panel.look is look.SERIES_3A else (0, 1, 348)
    panel.frame(outer, (0, 0, panel.width, panel.height), deep=False)
    panel.frame(inner, (10, 22, width, 94))
    draw_icon(machine, panel, 391, 21, large=True)


def _draw_small_frames(machine: Machine, panel: Panel) -> None:
    panel.frame(0x200, (0, 0, panel.width, panel.height), deep=False)
    panel.grey.fill(6, 57, 229, 62, SET)
    panel.black.fill(4, 55, 229, 62, SET)
    panel.clear((5, 56, 227, 60))
    draw_icon(machine, panel, 20, 5, large=False)


def _draw_keys(panel: Panel, layout: _Layout, labels: list[str]) -> None:
    x, y, width, step = layout.labels
    cell, (key_width, key_height) = width // len(labels), layout.key_size
    order = [number for number in _ORDER_ON_SCREEN if number < len(labels)]
    for number in order:
        remainder = width % len(labels) if number == order[-1] else 0
        panel.centred_text(labels[number], x, y, cell + remainder)
        panel.key(_KEYS[number][0], (x + (cell - key_width) // 2, y + step, key_width, key_height))
        x += cell
