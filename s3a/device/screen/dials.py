"""Clocks with hands. The dial is the ROM's if there is one, else an octagon of our own."""

import math
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from s3a.device.screen.fonts import Fonts
from s3a.device.screen.lettering import write_text
from s3a.device.screen.plane import CLEAR, SET, Plane
from s3a.device.screen.rompictures import server_pictures, stamp

# How far a hand reaches, along and across the nearest axis, at 0 to 7 marks from it.
_Reach = Sequence[tuple[int, int]]


def _circle(radius: int) -> _Reach:
    angles = (mark * math.tau / 60 for mark in range(8))
    return [(round(radius * math.cos(angle)), round(radius * math.sin(angle))) for angle in angles]


class Dial(NamedTuple):
    size: tuple[int, int]
    pictures: slice  # of the window server's: black, and perhaps grey
    centre: tuple[int, int]
    hour: _Reach
    minute: _Reach
    thickness: int = 2
    numerals: int = 0  # their font, if it has any


SMALL = Dial((36, 32), slice(0, 1), (17, 16), _circle(8), _circle(12), thickness=1)
PLAIN = Dial((66, 60), slice(1, 2), (31, 29), _circle(15), _circle(23), numerals=4)
MEDIUM = Dial(
    (58, 51), slice(4, 6), (28, 25),
    ((13, 0), (13, 3), (12, 4), (12, 6), (11, 7), (11, 8), (11, 9), (10, 10)),
    ((19, 0), (19, 3), (19, 5), (18, 7), (18, 9), (17, 11), (16, 13), (15, 14)),
)  # fmt: skip
LARGE = Dial((99, 99), slice(6, 8), (48, 49), _circle(26), _circle(39), thickness=3, numerals=11)


def draw_dial(
    dial: Dial,
    fonts: Fonts,
    planes: Sequence[Plane],
    place: tuple[int, int],
    now: datetime,
    with_seconds: bool,
) -> None:
    """`planes` is one for a dial of lines, or black and grey for a shaded one."""
    for plane in planes:
        plane.fill(*place, *dial.size, CLEAR)
    pictures = server_pictures(fonts.rom)[dial.pictures] if fonts.rom else _octagon(dial, fonts)
    stamp(planes, pictures, *place)
    centre = place[0] + dial.centre[0], place[1] + dial.centre[1]
    _draw_hand(planes, centre, now.hour % 12 * 5 + now.minute // 12, dial.hour, dial.thickness)
    _draw_hand(planes, centre, now.minute, dial.minute, dial.thickness)
    if with_seconds:
        _draw_hand(planes, centre, now.second, dial.minute, 1)


def _draw_hand(
    planes: Sequence[Plane], centre: tuple[int, int], mark: int, reach: _Reach, thickness: int
) -> None:
    """Lines side by side: on grey, white with a shadow. `mark` counts the 60 round the dial."""
    from_upright = min(mark % 30, -mark % 30)
    leftwards, downwards, steep = mark > 30, 15 < mark < 45, from_upright < len(reach)
    if steep:
        (dy, dx), x, y = reach[from_upright], centre[0] + leftwards, centre[1]
    else:
        (dx, dy), x, y = reach[15 - from_upright], centre[0] + 1, centre[1] - downwards
    dx, dy = -dx if leftwards else dx, dy if downwards else -(dy or 1)
    strokes = [(planes[0], 0, SET)]
    if planes[1:]:
        strokes = [(planes[0], 1, SET), *((plane, 0, CLEAR) for plane in planes)]
    for plane, shift, mode in strokes:
        for side in range(thickness):
            left, top = x + shift + side * steep, y + shift + side * (not steep)
            plane.line(left, top, left + dx, top + dy, mode)


def _octagon(dial: Dial, fonts: Fonts) -> list[Plane]:
    width, height = dial.size
    black, grey = Plane(width, height), Plane(width, height)
    corner, rim = round(height * 0.29), dial.thickness
    for plane, inset, mode in (black, 0, SET), (black, rim, CLEAR), (grey, rim + 1, SET):
        for y in range(inset, height - inset):
            x = max(inset, corner + inset * 3 // 2 - min(y, height - 1 - y))
            plane.fill(x, y, width - 2 * x, 1, mode)
    for hour in range(1, 13):
        x = round(width * (0.5 + 0.36 * math.sin(hour * math.tau / 12)))
        y = round(height * (0.5 - 0.36 * math.cos(hour * math.tau / 12)))
        if dial.numerals and hour % 3 == 0:
            face, text = fonts.typeface(dial.numerals), str(hour)
            write_text(black, face, text, x - face.width(text) // 2, y + face.ascent // 2, SET)
        else:
            black.fill(x - 1, y - 1, rim, rim, SET)
    return [black, grey]
