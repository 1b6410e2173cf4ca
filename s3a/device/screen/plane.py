"""A rectangle of one-bit pixels. Each row is an integer, with the leftmost pixel lowest."""

from typing import TYPE_CHECKING

from s3a.device.screen.captions import Captions

if TYPE_CHECKING:
    from PIL import Image

SET, CLEAR, INVERT, REPLACE = range(4)


class Plane:
    """All drawing is clipped to the plane. `captions` follows the text that was drawn on it."""

    __slots__ = ("captions", "height", "rows", "width")

    def __init__(self, width: int, height: int, rows: list[int] | None = None) -> None:
        self.width, self.height = width, height
        self.rows = [0] * height if rows is None else rows
        self.captions = Captions()

    @classmethod
    def from_image(cls, bitmap: "Image.Image") -> "Plane":
        data, step = bitmap.tobytes("raw", "1;R"), (bitmap.width + 7) // 8
        rows = [
            int.from_bytes(data[y * step : (y + 1) * step], "little") for y in range(bitmap.height)
        ]
        return cls(bitmap.width, bitmap.height, rows)

    def to_image(self) -> "Image.Image":
        from PIL import Image

        step = (self.width + 7) // 8
        data = b"".join([row.to_bytes(step, "little") for row in self.rows])
        return Image.frombytes("1", (self.width, self.height), data, "raw", "1;R")

    def fill(self, x: int, y: int, width: int, height: int, mode: int) -> None:
        left, right = max(x, 0), min(x + width, self.width)
        top, bottom = max(y, 0), min(y + height, self.height)
        if left >= right or top >= bottom:
            return
        rows, mask = self.rows, (1 << right) - (1 << left)
        if mode == INVERT:
            rows[top:bottom] = [row ^ mask for row in rows[top:bottom]]
            return
        if mode == CLEAR:
            mask = ~mask
            rows[top:bottom] = [row & mask for row in rows[top:bottom]]
        else:
            rows[top:bottom] = [row | mask for row in rows[top:bottom]]
        if self.captions:
            self.captions.erase(left, top, right, bottom)

    def paint(self, x: int, y: int, width: int, source: list[int], mode: int) -> None:
        """Draw rows that are `width` pixels wide."""
        left, right = max(x, 0), min(x + width, self.width)
        top, bottom = max(y, 0), min(y + len(source), self.height)
        if left >= right or top >= bottom:
            return
        if bottom - top < len(source):
            source = source[top - y : bottom - y]
        if right - left < width:
            visible = (1 << right - left) - 1
            source = [row >> left - x & visible for row in source]
        rows = self.rows
        pairs = zip(rows[top:bottom], source, strict=True)
        if mode == SET:
            rows[top:bottom] = [old | new << left for old, new in pairs]
        elif mode == CLEAR:
            rows[top:bottom] = [old & ~(new << left) for old, new in pairs]
        elif mode == INVERT:
            rows[top:bottom] = [old ^ new << left for old, new in pairs]
        else:
            keep = ~((1 << right) - (1 << left))
            rows[top:bottom] = [old & keep | new << left for old, new in pairs]
            if self.captions:
                self.captions.erase(left, top, right, bottom)

    def copy(
        self, x: int, y: int, source: "Plane", area: tuple[int, int, int, int], mode: int
    ) -> None:
        """Draw the part of `area` (x, y, width, height) that lies inside `source`."""
        from_x, from_y, width, height = area
        left, right = max(from_x, 0), min(from_x + width, source.width)
        top, bottom = max(from_y, 0), min(from_y + height, source.height)
        if left >= right or top >= bottom:
            return
        dx, dy, mask = x - from_x, y - from_y, (1 << right - left) - 1
        carried = source.captions.within(left, top, right, bottom) if source.captions else ()
        rows = [row >> left & mask for row in source.rows[top:bottom]]
        self.paint(left + dx, top + dy, right - left, rows, mode)
        for caption in carried:
            self.captions.add(caption.moved(dx, dy))

    def cut(self, x: int, y: int, width: int, height: int) -> "Plane":
        """A copy of a rectangle, blank where it lies outside."""
        part = Plane(width, height)
        part.copy(0, 0, self, (x, y, width, height), SET)
        return part

    def tile(self, area: tuple[int, int, int, int], pattern: "Plane", mode: int) -> None:
        """Fill `area` with copies of `pattern`, laid from the plane's top left corner."""
        x, y, width, height = area
        left, right = max(x, 0), min(x + width, self.width)
        top, bottom = max(y, 0), min(y + height, self.height)
        if left >= right or not (pattern.width and pattern.height):
            return
        span = (right // pattern.width + 1) * pattern.width
        repeater, mask = ((1 << span) - 1) // ((1 << pattern.width) - 1), (1 << right - left) - 1
        rows = [
            pattern.rows[row % pattern.height] * repeater >> left & mask
            for row in range(top, bottom)
        ]
        self.paint(left, top, right - left, rows, mode)

    def scroll(self, dx: int, dy: int, area: tuple[int, int, int, int], clear: bool = True) -> None:
        """Move a rectangle, and clear what it leaves behind."""
        x, y, width, height = area
        if width <= 0 or height <= 0:
            return
        self.copy(x + dx, y + dy, self, area, REPLACE)
        if not clear:
            return
        columns, rows = min(abs(dx), width), min(abs(dy), height)
        self.fill(x if dx > 0 else x + width - columns, y, columns, height, CLEAR)
        self.fill(x, y if dy > 0 else y + height - rows, width, rows, CLEAR)

    def line(self, x0: int, y0: int, x1: int, y1: int, mode: int) -> None:
        """A line inside the rectangle between two points, less its right and bottom edges."""
        left, top, width, height = min(x0, x1), min(y0, y1), abs(x1 - x0), abs(y1 - y0)
        if width <= 1 or height <= 1:
            self.fill(left, top, width or 1, height or 1, mode)
            return
        leftwards, steep = (x1 < x0) != (y1 < y0), height > width
        rows = self.rows
        hidden = left + width - self.width if leftwards else -left
        for along, across in enumerate(_slope(width, height, leftwards, hidden)):
            x, y = (across, top + along) if steep else (along, top + across)
            x = left + width - 1 - x if leftwards else left + x
            if 0 <= x < self.width and 0 <= y < self.height:
                if mode == INVERT:
                    rows[y] ^= 1 << x
                elif mode == CLEAR:
                    rows[y] &= ~(1 << x)
                else:
                    rows[y] |= 1 << x


def _slope(width: int, height: int, leftwards: bool, hidden: int) -> list[int]:
    """From the top, how far each pixel of a line is from its longer axis, as the ROM rounds it.

    Near the diagonal that is Bresenham's line. Further off, the two end runs are full ones.
    A line whose first `hidden` columns are cut off has its own rounding for the pixel after.
    """
    steep = height > width
    run, last = max(width, height) - 1, min(width, height) - 1
    if run + steep >= 2 * last:
        rise, bias = last + 1, -(steep or leftwards)
    else:
        rise, bias = last, min((run if steep else run - 1 if leftwards else run + 1) // 2, run - 1)
    slope = [0, *(min((step * rise + bias) // run, last) for step in range(1, run + 1))]
    if 0 < hidden <= last and steep and leftwards:
        step = slope.index(hidden)
        slope[step] = (step * rise + bias - 1) // run
    elif 0 < hidden <= run and not steep:
        slope[hidden] = (hidden * rise + bias + leftwards) // run
        if slope[hidden] > last:
            slope.pop()
    return slope
