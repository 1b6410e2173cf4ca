"""Draws the rows of a `ScrollingList`, in black alone, which takes half the time."""

from opl_export.portable import opl
from opl_export.portable.drawing import Mode, Shade
from opl_export.portable.values import Long

_MARGIN = 3
_RIGHT, _LEFT = 1, 2  # as gPRINTB aligns
_DESCENT, _HEIGHT = 4, 3  # in gINFO's array

top = opl.IntVar()
pitch = opl.IntVar()
baseline = opl.IntVar()  # of the first row


def lay_out(first: int, bottom: int, font: int) -> int:
    """Set the window up for rows between two heights, and give how many fit."""
    info = opl.IntArray(32)
    opl.gGREY(Shade.BLACK)
    opl.gFONT(font)
    opl.gSTYLE(0)
    opl.gINFO(info)
    top.value = first
    pitch.value = info[_HEIGHT] + 2
    baseline.value = first + 1 + info[_HEIGHT] - info[_DESCENT]
    return (bottom - first) // pitch.value


def clear(bottom: int) -> None:
    opl.gGREY(Shade.WHITE)
    opl.gAT(0, top.value)
    opl.gFILL(opl.gWIDTH(), bottom - top.value, Mode.CLEAR)
    opl.gGREY(Shade.BLACK)


def write(row: int, left: int, width: int, text: str) -> int:
    """A negative width puts the text to the right. Gives where the next cell starts."""
    opl.gAT(left, baseline.value + row * pitch.value)
    opl.gPRINTB(text, abs(width), _RIGHT if width < 0 else _LEFT, 0, 0, _MARGIN)
    return left + abs(width)


def invert(row: int) -> None:
    opl.gAT(0, top.value + row * pitch.value)
    opl.gFILL(opl.gWIDTH(), pitch.value, Mode.INVERT)


def scroll(by: Long, count: int) -> None:
    """Move `count` rows up, or down if `by` is negative. Those that come in are white."""
    kept = (count - abs(by)) * pitch.value
    if kept > 0:
        start = top.value + max(by, 0) * pitch.value
        opl.gSCROLL(0, -by * pitch.value, 0, start, opl.gWIDTH(), kept)
    if kept < count * pitch.value // 2:  # gSCROLL clears only what it moved
        opl.gAT(0, top.value + (max(kept, 0) if by > 0 else 0))
        opl.gFILL(opl.gWIDTH(), count * pitch.value - max(kept, 0), Mode.CLEAR)
