"""Draws the rows of a `ScrollingList`, in black alone, which takes half the time."""

from opl_export.portable import opl
from opl_export.portable.drawing import Mode, Shade
from opl_export.portable.host import inline
from opl_export.portable.values import Long

_MARGIN = 3
_RIGHT, _LEFT = 1, 2  # as gPRINTB aligns
_DESCENT, _HEIGHT = 4, 3  # in gINFO's array

# The layout of the list that was drawn last.
top = opl.IntVar()
width = opl.IntVar()
pitch = opl.IntVar()
baseline = opl.IntVar()  # of the first row
measured = opl.IntVar()  # the font that `pitch` and `ascent` belong to
ascent = opl.IntVar()


@inline
def lay_out(first: int, right: int, font: int) -> None:
    """Set the window up for rows from this height down."""
    opl.gGREY(Shade.BLACK)
    opl.gFONT(font)
    opl.gSTYLE(0)
    if font != measured.value:
        _measure(font)
    top.value, width.value = first, right
    baseline.value = first + ascent.value


def _measure(font: int) -> None:
    info = opl.IntArray(32)
    opl.gINFO(info)
    measured.value = font
    pitch.value = info[_HEIGHT] + 2
    ascent.value = 1 + info[_HEIGHT] - info[_DESCENT]


def clear(bottom: int) -> int:
    """Gives how many rows fit."""
    opl.gGREY(Shade.WHITE)
    opl.gAT(0, top.value)
    opl.gFILL(width.value, bottom - top.value, Mode.CLEAR)
    opl.gGREY(Shade.BLACK)
    return (bottom - top.value) // pitch.value


@inline
def write(row: int, left: int, size: int, text: str) -> int:
    """A negative size puts the text to the right. Gives where the next cell starts."""
    opl.gAT(left, baseline.value + row * pitch.value)
    opl.gPRINTB(text, abs(size), _RIGHT if size < 0 else _LEFT, 0, 0, _MARGIN)
    return left + abs(size)


@inline
def invert(row: int) -> None:
    opl.gAT(0, top.value + row * pitch.value)
    opl.gFILL(width.value, pitch.value, Mode.INVERT)


@inline
def scroll(by: Long, count: int) -> None:
    """Move `count` rows up, or down if `by` is negative. Those that come in are white."""
    kept = (count - abs(by)) * pitch.value
    if kept > 0:
        start = top.value + max(by, 0) * pitch.value
        opl.gSCROLL(0, -by * pitch.value, 0, start, width.value, kept)
    if abs(by) * 2 > count:  # gSCROLL clears only what it moved
        opl.gAT(0, top.value + (max(kept, 0) if by > 0 else 0))
        opl.gFILL(width.value, count * pitch.value - max(kept, 0), Mode.CLEAR)
