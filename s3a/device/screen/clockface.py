"""gCLOCK's clocks. They have the ROM's sizes, but large digits are our own."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from s3a.device.clock import Clock
from s3a.device.dates import DAYS, MONTHS, day_suffix
from s3a.device.screen import dials
from s3a.device.screen.fonts import Fonts
from s3a.device.screen.lettering import write_text
from s3a.device.screen.plane import REPLACE, Plane
from s3a.device.screen.typeface import DOUBLE, Typeface

SMALL, FORMATTED = 1, 10
DATE, SECONDS, AM_PM, IN_GREY = 0x10, 0x20, 0x40, 0x80
_DIALS = {2: dials.SMALL, 3: dials.SMALL, 4: dials.SMALL, 5: dials.PLAIN}
_DIALS |= {6: dials.MEDIUM, 7: dials.MEDIUM, 8: dials.MEDIUM, 9: dials.LARGE}
_DIGITAL, _SHADED = (4, 8), (6, 7, 9)  # digits take the room of a dial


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
        width, height = _DIALS[self.kind].size
        is_large = self.kind > 5
        if self.kind in _DIGITAL:
            digits = self.fonts.typeface(11 if is_large else 1, DOUBLE)
            baseline = y + (height + digits.ascent) // 2
            _centre(plane, digits, format_time("%*I:%T", now), x, width, baseline)
        else:
            planes = (black, grey) if self.kind in _SHADED else (plane,)
            dials.draw_dial(
                _DIALS[self.kind], self.fonts, planes, place, now, bool(self.mode & SECONDS)
            )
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
    texts = {
        "A": ("pm" if now.hour >= 12 else "am")[: 2 - short],
        "E": DAYS[now.weekday()][: 3 if short else None],
        "N": MONTHS[now.month - 1][: 3 if short else None],
        "X": day_suffix(now.day),
        "Y": str(now.year)[2 * short :],
    }
    return texts.get(code, code)


def _centre(plane: Plane, typeface: Typeface, text: str, x: int, width: int, baseline: int) -> None:
    write_text(plane, typeface, text, x + (width - typeface.width(text)) // 2, baseline, REPLACE)
