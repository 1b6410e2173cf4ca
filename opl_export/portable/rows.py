"""Draws the rows of a `ScrollingList`, in black alone, which takes half the time."""

from opl_export.portable import opl
from opl_export.portable.drawing import Mode, Shade
from opl_export.portable.host import inline

_MARGIN = 3
_RIGHT, _LEFT = 1, 2  # as gPRINTB aligns
_DESCENT, _HEIGHT = 4, 3  # in gINFO's array


@inline
def use(font: int) -> None:
    opl.gGREY(Shade.BLACK)
    opl.gFONT(font)
    opl.gSTYLE(0)


def pitch() -> int:
    """From one row to the next, in the font in use."""
    info = opl.IntArray(32)
    opl.gINFO(info)
    return info[_HEIGHT] + 2


def baseline() -> int:
    """From the top of a row."""
    info = opl.IntArray(32)
    opl.gINFO(info)
    return 1 + info[_HEIGHT] - info[_DESCENT]


@inline
def clear(top: int, width: int, height: int) -> None:
    opl.gGREY(Shade.WHITE)
    _blank(top, width, height)
    opl.gGREY(Shade.BLACK)


@inline
def _blank(top: int, width: int, height: int) -> None:
    opl.gAT(0, top)
    opl.gFILL(width, height, Mode.CLEAR)


@inline
def write(left: int, y: int, size: int, text: str) -> int:
    """A negative size puts the text to the right. Gives where the next cell starts."""
    opl.gAT(left, y)
    opl.gPRINTB(text, abs(size), _RIGHT if size < 0 else _LEFT, 0, 0, _MARGIN)
    return left + abs(size)


@inline
def invert(top: int, width: int, height: int) -> None:
    opl.gAT(0, top)
    opl.gFILL(width, height, Mode.INVERT)


@inline
def scroll_down(top: int, width: int, gap: int, kept: int) -> None:
    """Move the first `kept` lines of pixels down by `gap`, and leave white above them."""
    if kept:
        opl.gSCROLL(0, gap, 0, top, width, kept)
    if gap > kept:  # gSCROLL clears only what it moved
        _blank(top, width, gap)


@inline
def scroll_up(top: int, width: int, gap: int, kept: int) -> None:
    """Move `kept` lines of pixels up by `gap` to the top, and leave white below them."""
    if kept:
        opl.gSCROLL(0, -gap, 0, top + gap, width, kept)
    if gap > kept:
        _blank(top + kept, width, gap)
