"""Borders, buttons and lozenges: the small pictures in shapes.txt, stretched to size."""

from functools import cache, lru_cache
from pathlib import Path

from s3a.device.screen.plane import CLEAR, INVERT, SET, Plane


def draw_shape(
    name: str, plane: Plane, is_grey: bool, area: tuple[int, int, int, int], gmode: int
) -> None:
    """Draw one plane's part of a shape."""
    x, y, width, height = area
    if width <= 0 or height <= 0:
        return
    modes = {"WX": CLEAR, "+o": SET} if is_grey else {"Wo": CLEAR, "BX": SET, "#": gmode}
    if not is_grey and not (gmode == INVERT and name.startswith("button")):
        modes["w"] = CLEAR if gmode == SET else SET
    for symbols, mode in modes.items():
        plane.paint(x, y, width, _stretched(name, symbols, width, height), mode)


@lru_cache(maxsize=256)
def _stretched(name: str, symbols: str, width: int, height: int) -> list[int]:
    picture = _pictures()[name]
    half = len(picture) // 2
    rows = []
    for line in picture:
        bits = sum(1 << x for x, symbol in enumerate(line) if symbol in symbols)
        left, right = bits & (1 << half) - 1, bits >> half + 1
        middle = (1 << width - half) - (1 << half) if bits >> half & 1 and width > 2 * half else 0
        rows.append((left | middle | right << width >> half) & (1 << width) - 1)
    top = min(half, height // 2)
    return rows[:top] + [rows[half]] * (height - 2 * top) + rows[len(rows) - top :]


@cache
def _pictures() -> dict[str, list[str]]:
    _, *blocks = Path(__file__).with_name("shapes.txt").read_text("ascii").split("\n\n")
    columns = (zip(*map(str.split, block.splitlines()), strict=True) for block in blocks)
    return {name: picture for column in columns for name, *picture in column}
