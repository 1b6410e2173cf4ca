"""Draws the skeletons in strokes.txt on a pixel grid of any size."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

Point = tuple[int, int]
_CEDILLA = "\u0327"
_SHADES = {"light": (0b0001, 0b0100), "half": (0b0101, 0b1010), "dark": (0b1110, 0b1011)}


@dataclass(frozen=True)
class Pen:
    ascent: int
    descent: int
    weight: int  # the width of an upright stroke
    serifs: bool

    @classmethod
    def for_font(cls, name: str, ascent: int, descent: int) -> "Pen":
        serifs = name.startswith("Roman")
        heavy = (ascent > 7 and not serifs and name != "Clock 15") or name == "Mono 8x8"
        bold = "bold" in name.lower() or " RB " in name
        return cls(ascent, descent, 1 + heavy + bold + (ascent > 20), serifs)

    def draw(self, character: str, advance: int) -> list[int]:
        """The rows of a glyph. An accented letter is put together from its parts."""
        rows = [0] * (self.ascent + self.descent)
        base, *accents = list(unicodedata.normalize("NFD", character))
        above = bool(accents) and accents != [_CEDILLA]
        top = (2 if self.ascent < 9 else 3) if above and base.isupper() else 0
        levels = self._levels(top if self.ascent > 5 else top // 2)
        self._draw(rows, "\N{LATIN SMALL LETTER DOTLESS I}" if above and base == "i" else base,
                   advance, levels)  # fmt: skip
        for accent in accents:
            bottom = max((top or levels[2]) - 2, 1 if self.ascent > 5 else 0)
            zone = [max(bottom - 1, 0), bottom] if above else levels
            Pen(self.ascent, self.descent, min(self.weight, 2), False)._draw(
                rows, accent, advance, zone
            )
        return [row & (1 << advance) - 1 for row in rows]

    def _levels(self, top: int) -> list[int]:
        """The rows that the digits 0 to 8 stand for."""
        base = self.ascent - 1
        small = top + round((base - top) * 0.3)
        middle, waist = (top + base) // 2, (small + base) // 2
        return [
            top, (top + small + 1) // 2, small, middle, waist, (waist + base + 1) // 2,
            base, base + (self.descent + 1) // 2, base + self.descent,
        ]  # fmt: skip

    def _draw(self, rows: list[int], character: str, advance: int, levels: Sequence[int]) -> None:
        skeletons = _skeletons()
        words = (self.ascent < 6 and skeletons.get(f"{character}tiny")) or skeletons.get(
            character, []
        )
        strokes = [word for word in words if word[0].isdigit()]
        left, ink, weight = 0, max(advance - 1, 1), self.weight
        serifs = self.serifs and character.isalpha() and "plain" not in words
        if "cell" in words:
            ink, levels = advance, [(len(rows) - 1) * level // 8 for level in range(9)]
        elif "narrow" in words and ink > (most := max(self.ascent // 3, 2) + weight):
            left, ink = (ink - most) // 2, most
        elif serifs and ink > weight + 3 and "round" not in words:
            left, ink = 1, ink - 2
        stems = 3 if "wide" in words else 2
        if "thin" in words or "cell" in words:
            weight = 1
        elif any(point[0] != "4" for stroke in strokes for point in stroke.split("-")):
            room = (ink + 2) // 4 if "zigzag" in words else (ink + 1) // stems - 1
            weight = max(min(weight, room + ("narrow" in words)), 1)
        weight = min(weight, ink)
        radius = 1 if self.ascent < 11 or ink - weight < 5 else 2
        radius += self.serifs and character.isupper() and ink > 7
        for stroke in strokes:
            marks = stroke.split("-")
            points = [(left + _column(int(m[0]), ink - weight), levels[int(m[1])]) for m in marks]
            rounded = [mark.endswith("o") for mark in marks]
            pixels = list(_trace(_cut_corners(points, rounded, radius)))
            if len(points) == 1 and weight > 1 and self.ascent > 7 and marks[0][1] in "2346":
                pixels.append((points[0][0], points[0][1] - 1))
            if serifs:
                pixels += _serifs(points, rounded, levels, character.islower())
            for x, y in pixels:
                if 0 <= y < len(rows):
                    rows[y] |= ((1 << weight) - 1 << x + 1) >> 1
        if "solid" in words:
            rows[:] = [row and (1 << row.bit_length()) - (row & -row) for row in rows]
        for shade in _SHADES.keys() & words:
            rows[:] = [row & _SHADES[shade][y % 2] * 0x111111 for y, row in enumerate(rows)]


def _column(eighths: int, span: int) -> int:
    """Rounded so that the two halves of a symmetrical letter match."""
    return (eighths * span + 3) // 8 if eighths <= 4 else span - _column(8 - eighths, span)


def _cut_corners(points: list[Point], rounded: list[bool], radius: int) -> list[Point]:
    path = points[:1]
    for index in range(1, len(points) - 1):
        (x, y), neighbours = points[index], (index - 1, index + 1)
        if not rounded[index]:
            path.append((x, y))
            continue
        for other in neighbours:
            dx, dy = points[other][0] - x, points[other][1] - y
            length = max(abs(dx), abs(dy), 1)
            step = max(min(radius, (length - 1) // 2 if rounded[other] else length), 1) / length
            path.append((x + round(dx * step), y + round(dy * step)))
    return path + points[-1:]


def _trace(path: list[Point]) -> Iterator[Point]:
    for start, end in pairwise(path):
        # Always downwards, so that the two sides of a V are mirror images.
        (y0, x0), (y1, x1) = sorted((start[::-1], end[::-1]))
        steps, sign = max(abs(x1 - x0), y1 - y0, 1), 1 if x1 > x0 else -1
        for step in range(steps + 1):
            across = step * (abs(x1 - x0) + 1) * 2 + abs(x1 - x0) + 1
            down = step * (y1 - y0 + 1) * 2 + y1 - y0 + 1
            yield x0 + sign * (across // (2 * steps + 2)), y0 + down // (2 * steps + 2)


def _serifs(
    points: list[Point], rounded: list[bool], levels: Sequence[int], is_small: bool
) -> list[Point]:
    """Feet and heads for the free ends of upright strokes, and for a stem's square corners."""
    pixels = []
    for index, (x, y) in enumerate(points):
        others = points[max(index - 1, 0) : index] + points[index + 1 : index + 2]
        upright = any(abs(oy - y) > max(abs(ox - x) - 1, 2) for ox, oy in others)
        is_head = y == levels[0] or (is_small and y == levels[2])
        if rounded[index] or not upright or not (is_head or y in (levels[6], levels[8])):
            continue
        if len(others) == 1:
            pixels += [(x - 1, y)] if is_small and is_head else [(x - 1, y), (x + 1, y)]
        elif x <= 1:
            pixels.append((x - 1, y))
    return pixels


@cache
def _skeletons() -> dict[str, list[str]]:
    lines = Path(__file__).with_name("strokes.txt").read_text("utf-8").splitlines()
    entries = (line.split() for line in lines if line and not line.startswith(";;"))
    return {chr(int(name, 16)) if len(name) in (2, 3) else name: words for name, *words in entries}
