"""Our own fonts, for when there is no ROM: the ROM's sizes, with letters that we drew.

metrics.txt has the sizes. strokes.txt has one skeleton for each character, which `pen` draws to
fit them.
"""

from functools import cache, partial
from pathlib import Path

from s3a.device.screen.standin.pen import Pen
from s3a.device.screen.typeface import Face


@cache
def standin_face(machine: str, name: str) -> Face:
    entries = _metrics()
    numbers, *lines = entries.get((machine, name)) or entries["", name]
    ascent, descent, low, high, digit_width, widest, flags = map(int, numbers.split())
    widths = {code: int(w, 36) for code, w in enumerate("".join(lines), low) if w != "-"}
    pen = Pen.for_font(name, ascent, descent)
    return Face(
        name.removesuffix(" Mono"),
        ascent,
        descent,
        (low, high),
        digit_width,
        widest,
        flags,
        widths,
        partial(_glyph, pen, widths),
        is_stand_in=True,
    )


def _glyph(pen: Pen, widths: dict[int, int], code: int) -> list[int]:
    return pen.draw(bytes([code]).decode("cp850"), widths[code])


@cache
def _metrics() -> dict[tuple[str, str], list[str]]:
    _, *blocks = Path(__file__).with_name("metrics.txt").read_text("ascii").split("\n\n")
    entries = {}
    for title, *lines in map(str.splitlines, blocks):
        name, _, machines = title.partition(" on ")
        entries.update({(machine, name): lines for machine in machines.split(" ")})
    return entries
