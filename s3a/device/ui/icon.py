"""The program's icon, as alerts and the status window show it."""

from s3a.device.machine import Machine
from s3a.device.screen.plane import Plane
from s3a.device.screen.rompictures import server_pictures, stamp
from s3a.device.ui.panel import Panel

_SMALL, _LARGE = 24, 48
_SMALL_BLANK, _LARGE_BLANK, _APPLICATION_BLANK = slice(3, 4), slice(8, 10), slice(8, 9)


def draw_icon(machine: Machine, panel: Panel, x: int, y: int, large: bool) -> None:
    """Fill a square of 48 pixels. A program without an icon gets an empty frame.

    An application's frame is always large, and has no grey.
    """
    icon = [_doubled(plane) if plane.width == _SMALL else plane for plane in machine.icon]
    size = _LARGE if large or icon or machine.app else _SMALL
    x, y = x + (_LARGE - size) // 2, y + (_LARGE - size) // 2
    if not icon and machine.rom:
        blank = _LARGE_BLANK if large else _SMALL_BLANK
        icon = server_pictures(machine.rom)[_APPLICATION_BLANK if machine.app else blank]
    stamp(panel.window.planes, icon, x, y)
    if not icon:
        panel.frame(0, (x, y, size, size), deep=False)


def _doubled(plane: Plane) -> Plane:
    return Plane.from_image(plane.to_image().resize((2 * plane.width, 2 * plane.height)))
