"""gCLOCK's clocks. They have the ROM's sizes, but most dials and large digits are our own."""

import math
import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from s3a.device.clock import Clock
from s3a.device.screen.fonts import Fonts
from s3a.device.screen.lettering import write_text
from s3a.device.screen.plane import CLEAR, REPLACE, SET, Plane
from s3a.device.screen.rompictures import server_pictures, stamp
from s3a.device.screen.typeface import DOUBLE, Typeface

SMALL, FORMATTED = 1, 10
DATE, SECONDS, AM_PM, IN_GREY = 0x10, 0x20, 0x40, 0x80
_SIZES = {2: (36, 32), 3: (36, 32), 4: (36, 32), 5: (66, 60)}
_SIZES |= {6: (58, 51), 7: (58, 51), 8: (58, 51), 9: (99, 99)}
_DIGITAL, _SHADED = (4, 8), (6, 7, 9)
_MEDIUM_DIALS, _MEDIUM_PICTURES = (6, 7), slice(4, 6)
# How far the hands of that dial reach, along and across the nearest axis, at 0 to 7 marks from it.
_HOUR_HAND = (13, 0), (13, 3), (12, 4), (12, 6), (11, 7), (11, 8), (11, 9), (10, 10)
_MINUTE_HAND = (19, 0), (19, 3), (19, 5), (18, 7), (18, 9), (17, 11), (16, 13), (15, 14)

_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip


@dataclass
class ClockFace:
    fonts: Fonts
    mode: int
    layout: str
    typeface: Typeface  # for a formatted clock
    box: int = 0  # a width in which to centre a formatted clock

    def __post_init__(self) -> None:
        self.kind = self.mode & 0xF
        if not SMALL <= self.kind <= FORMATTED:
            raise PsionError(Error.INVALID_ARGUMENTS)

    def draw(
        self, clock: Clock, minutes_ahead: int, place: tuple[int, int], black: Plane, grey: Plane
    ) -> None:
        now, (x, y) = clock.now() + timedelta(minutes=minutes_ahead), place
        plane = grey if self.mode & IN_GREY and self.kind not in _SHADED else black
        if self.kind in (SMALL, FORMATTED):
            typeface, layout = self.typeface, self.layout
            if self.kind == SMALL:
                typeface, layout = self.fonts.typeface(1), "%*I:%T"
                layout += ":%S" * bool(self.mode & SECONDS) + " %A" * bool(self.mode & AM_PM)
            text = format_time(layout, now)
            _centre(plane, typeface, text, x, self.box or typeface.width(text), y + typeface.ascent)
            return
        width, height = _SIZES[self.kind]
        is_large = self.kind > 5
        if self.kind in _DIGITAL:
            digits = self.fonts.typeface(11 if is_large else 1, DOUBLE)
            baseline = y + (height + digits.ascent) // 2
            _centre(plane, digits, format_time("%*I:%T", now), x, width, baseline)
        elif self.kind in _MEDIUM_DIALS and self.fonts.rom and not self.mode & SECONDS:
            for layer in (black, grey):
                layer.fill(x, y, width, height, CLEAR)
            stamp((black, grey), server_pictures(self.fonts.rom)[_MEDIUM_PICTURES], x, y)
            _draw_hand(black, grey, place, now.hour % 12 * 5 + now.minute // 12, _HOUR_HAND)
            _draw_hand(black, grey, place, now.minute, _MINUTE_HAND)
        else:
            radius, paper = min(width, height) / 2 - 1, grey if self.kind in _SHADED else None
            centre = x + width // 2, y + height // 2
            _draw_dial(plane, paper, centre, radius, now, bool(self.mode & SECONDS))
        if self.mode & DATE and self.kind != 9:
            small = self.fonts.typeface(10 if is_large else 1)
            date = f"{format_time('%*E', now)} {now.day:2}"
            _centre(plane, small, date, x, width, y + height + small.height - is_large)


def format_time(layout: str, now: datetime) -> str:
    """gCLOCK's % codes, with a new machine's settings: day first, and twelve hours."""
    toggled: set[str] = set()

    def expand(code: str, short: bool) -> str:
        if code in "FOGPUL":
            toggled.symmetric_difference_update(code)
            return ""
        if code in "14":
            suffix = expand("X", False) if "L" in toggled and "F" not in toggled else ""
            return expand("E" if "F" in toggled else "D", "G" in toggled) + suffix
        if code in "25":
            return expand("N" if "O" in toggled else "M", "P" in toggled)
        if code == "3":
            return expand("Y", "U" in toggled)
        return _field({"6": "I", "7": "A"}.get(code, code), short, now)

    return re.sub(r"%(\*?)(.)", lambda found: expand(found[2].upper(), bool(found[1])), layout)


def _field(code: str, short: bool, now: datetime) -> str:
    numbers = {
        "D": now.day, "W": now.isocalendar().week, "M": now.month,
        "H": now.hour, "I": now.hour % 12 or 12, "T": now.minute, "S": now.second,
    }  # fmt: skip
    if code in numbers:
        return f"{numbers[code]:0{2 - short}}"
    endings = {1: "st", 21: "st", 31: "st", 2: "nd", 22: "nd", 3: "rd", 23: "rd"}
    texts = {
        "A": ("pm" if now.hour >= 12 else "am")[: 2 - short],
        "E": _DAYS[now.weekday()][: 3 if short else None],
        "N": _MONTHS[now.month - 1][: 3 if short else None],
        "X": endings.get(now.day, "th"),
        "Y": str(now.year)[2 * short :],
    }
    return texts.get(code, code)


def _centre(plane: Plane, typeface: Typeface, text: str, x: int, width: int, baseline: int) -> None:
    write_text(plane, typeface, text, x + (width - typeface.width(text)) // 2, baseline, REPLACE)


def _draw_hand(
    black: Plane, grey: Plane, dial: tuple[int, int], mark: int, reach: tuple[tuple[int, int], ...]
) -> None:
    """Two white lines side by side, with a shadow. `mark` counts the 60 round the dial."""
    from_upright = min(mark % 30, -mark % 30)
    leftwards, downwards, steep = mark > 30, 15 < mark < 45, from_upright < len(reach)
    if steep:
        (dy, dx), x, y = reach[from_upright], 28 + leftwards, 25
    else:
        (dx, dy), x, y = reach[15 - from_upright], 29, 25 - downwards
    dx, dy = -dx if leftwards else dx, dy if downwards else -(dy or 1)
    for plane, shift, mode in ((black, 1, SET), (black, 0, CLEAR), (grey, 0, CLEAR)):
        for side in (0, 1):
            left, top = dial[0] + x + shift + side * steep, dial[1] + y + shift + side * (not steep)
            plane.line(left, top, left + dx, top + dy, mode)


def _draw_dial(
    ink: Plane,
    paper: Plane | None,
    centre: tuple[int, int],
    radius: float,
    now: datetime,
    with_seconds: bool,
) -> None:
    x, y = centre

    def disc(plane: Plane, size: float, mode: int) -> None:
        for row in range(-int(size), int(size) + 1):
            half = int(math.sqrt(size * size - row * row))
            plane.fill(x - half, y + row, 2 * half + 1, 1, mode)

    def ray(turns: float, start: float, end: float, thickness: int) -> None:
        across, down = math.sin(turns * math.tau), -math.cos(turns * math.tau)
        for step in range(round(start * radius), round(end * radius) + 1):
            ink.fill(x + round(across * step), y + round(down * step), thickness, thickness, SET)

    disc(ink, radius + 0.4, SET)
    disc(ink, radius - 1.1, CLEAR)
    if paper:
        disc(paper, radius - 3, SET)
    for hour in range(12):
        ray(hour / 12, 0.8 if hour % 3 else 0.72, 0.82, 1)
    thickness = 1 + (radius > 20)
    ray((now.hour + now.minute / 60) / 12, 0, 0.45, thickness)
    ray(now.minute / 60, 0, 0.68, thickness)
    if with_seconds:
        ray(now.second / 60, 0, 0.75, 1)
