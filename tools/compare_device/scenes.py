"""Seeded random drawings, as lists of the steps that `driver` runs."""

from collections.abc import Callable
from random import Random

from PIL import Image

from s3a.formats.fon import Font, write_fon
from s3a.formats.pic import write_pic
from tools.compare_device.driver import Scene, Step

WIDTH, HEIGHT = 64, 40
FRAME = ("frame", WIDTH, HEIGHT)
FONT_FILES = {"ODD": (5, 2, 7), "FLAT": (6, 0, 4), "TALL": (13, 5, 19), "EVEN": (7, 1, 9)}
BITMAP_FILES = {"P": (11, 7), "Q": (11, 7), "R": (11, 7), "N": (37, 21)}


def disk() -> dict[str, bytes]:
    """Fonts and bitmaps of noise, which shows up every misplaced pixel."""
    rng = Random(1)

    def noise(width: int, height: int) -> Image.Image:
        return Image.frombytes("1", (width, height), rng.randbytes((width + 7) // 8 * height))

    files = {f"{name}.PIC": write_pic([noise(*size)]) for name, size in BITMAP_FILES.items()}
    files["TWO.PIC"] = write_pic([noise(16, 9), noise(5, 3)])
    for name, (ascent, descent, widest) in FONT_FILES.items():
        glyphs = {code: noise(rng.randint(1, widest), ascent + descent) for code in b" 0abcdfgh"}
        files[f"{name}.FON"] = write_fon(Font(name, ascent, descent, glyphs))
    return files


def _start(rng: Random) -> Scene:
    """A small default window in a known state, perhaps full of noise."""
    steps = [("use", 1), ("set_win", 0, 0, WIDTH, HEIGHT), ("default_win", 1), ("grey", 0)]
    if rng.random() < 0.5:
        steps += [("load_bit", "A:\\N", 1, 0), ("use", 1), ("at", 0, 0), ("grey", 2)]
        steps += [("patt", 2, WIDTH, HEIGHT, 3), ("close", 2)]
    return [*steps, ("grey", rng.choice([0, 0, 1, 2])), ("gmode", rng.randrange(3))]


def _point(rng: Random) -> tuple[int, int]:
    return rng.randint(-8, WIDTH + 4), rng.randint(-8, HEIGHT + 4)


def _size(rng: Random) -> tuple[int, int]:
    return rng.choice([rng.randint(0, 3), *rng.choices(range(4, 50), k=5)]), rng.randint(0, 30)


def _words(rng: Random, letters: str) -> str:
    return "".join(rng.choices(letters, k=rng.randint(0, 5)))


def lines(rng: Random) -> Scene:
    steps = [*_start(rng), ("at", *_point(rng))]
    for _ in range(3):
        reach = rng.choice([2, 6, 30, 300])
        offsets = [rng.randint(-reach, reach) for _ in range(4)]
        steps.append(
            rng.choice(
                [
                    ("line_to", *_point(rng)),
                    ("line_by", *offsets[:2]),
                    ("poly", *_point(rng), *offsets),
                ]
            )
        )
    return [*steps, ("where",), FRAME]


def clipped_lines(rng: Random) -> Scene:
    """Many short lines across the edges of a small window."""
    steps = [*_start(rng), ("gmode", 2)]
    for _ in range(12):
        x, y = _point(rng)
        edge = rng.choice([(0, y), (WIDTH, y), (x, 0), (x, HEIGHT)])
        start = [position + rng.randint(-3, 3) for position in edge]
        steps += [("at", *start), ("line_by", rng.randint(-6, 6), rng.randint(-6, 6))]
    return [*steps, FRAME]


def _area_step(rng: Random) -> Step:
    shift = rng.randint(-9, 9), rng.randint(-9, 9)
    return rng.choice(
        [
            ("box", *_size(rng)),
            ("fill", *_size(rng), rng.randrange(3)),
            ("invert", *_size(rng)),
            ("patt", -1, *_size(rng), rng.randrange(4)),
            ("scroll", *shift, *_point(rng), *_size(rng)),
            ("scroll_all", *shift),
        ]
    )


def areas(rng: Random) -> Scene:
    return [*_start(rng), ("at", *_point(rng)), _area_step(rng), ("where",), FRAME]


def shapes(rng: Random) -> Scene:
    size = rng.randint(22, 60), rng.randint(22, 38)
    flags = rng.randrange(5) | rng.randrange(8) << 8
    kind = rng.randrange(2)
    step = rng.choice(
        [
            ("border", flags, *size),
            ("border_all", flags),
            ("xborder", kind, flags, *size),
            ("draw_object", 0, rng.randrange(4), *size),
            ("button", _words(rng, "abc"), kind, *size, rng.randrange(2 + kind)),
        ]
    )
    font: Scene = [("load_font", "A:\\" + rng.choice(["ODD", "EVEN"])), ("use_loaded",)]
    font += [("style", rng.choice([0, 0, 1, 4, 8])), ("tmode", rng.randrange(4))]
    place = ("at", rng.randint(-3, 9), rng.randint(-3, 6))
    return [*_start(rng), *font, place, step, ("where",), FRAME, ("font", 1), ("unload_font",)]


def copies(rng: Random) -> Scene:
    """Between every kind of drawable, and from a window to itself."""
    steps = [*_start(rng), ("load_bit", "A:\\N", rng.randrange(2), 0)]
    grey = rng.randrange(2)
    steps += [("create", 30, 12, 27, 19, rng.randrange(2), grey), ("copy", 2, 0, 0, 27, 19, 0)]
    if grey:
        steps += [("grey", 1), ("copy", 2, 5, 2, 27, 19, 0), ("grey", rng.randrange(3))]
    source, target = rng.randint(1, 3), rng.choice([1, 1, 1, 2, 3])
    # What lies outside a source is whatever follows it in the ROM's memory: stay inside.
    x, y, mode = rng.randint(0, 20), rng.randint(0, 12), rng.randrange(4)
    area = x, y, rng.randint(0, 27 - x), rng.randint(0, 19 - y)
    steps += [("use", target), ("at", rng.randint(-5, 25), rng.randint(-5, 15))]
    if rng.random() < 0.7 or source == target:
        steps.append(("copy", source, *area, mode))
    else:
        steps.append(("patt", source, *_size(rng), mode))
    if target == 2:
        steps += [("use", 1), ("at", 0, 0), ("copy", 2, 0, 0, 37, 21, 3)]
    return [*steps, ("use", 3), ("visible", 1), FRAME, ("grey", 0), ("close", 2), ("close", 3)]


def windows(rng: Random) -> Scene:
    steps = _start(rng)
    for _ in range(3):
        grey = rng.randrange(2)
        steps.append(("create", *_point(rng), rng.randint(1, 40), rng.randint(1, 30), 1, grey))
        steps += [("grey", grey), ("patt", -1, 50, 50, 0), ("grey", 0), ("line_to", 30, 20)]
    for _ in range(4):
        steps.append(("use", rng.randint(2, 4)))
        steps.append(
            rng.choice(
                [
                    ("order", rng.randint(1, 4), rng.randint(0, 5)),
                    ("visible", rng.randrange(2)),
                    ("move_win", *_point(rng)),
                    ("set_win", *_point(rng), rng.randint(1, 40), rng.randint(1, 30)),
                    ("peek", 1, rng.randrange(30), rng.randrange(HEIGHT), rng.choice([16, 32])),
                    ("cls",),
                ]
            )
        )
        steps += [("rank",), ("where",)]
    return [*steps, FRAME, ("close", 2), ("close", 3), ("close", 4)]


def _text_steps(rng: Random, letters: str) -> Scene:
    text = _words(rng, letters)
    style = sum(1 << bit for bit in range(6) if rng.random() < 0.3)
    box = rng.randint(0, 60), rng.randint(1, 3), rng.randrange(4), rng.randrange(4)
    step = rng.choice(
        [
            ("print", text),
            ("print", text),
            ("print_box", text, *box, rng.randint(-6, 6)),
            ("print_clip", text, rng.randint(0, 40)),
            ("xprint", text, rng.randrange(7)),
        ]
    )
    x, y = rng.randint(-4, 20), rng.randint(8, 36)
    if style & 49 == 49:  # bold mono italic, cut off on the left, has a stray pixel on the ROM
        x = abs(x)
    place = ("at", x, y)
    state = [("style", style), ("tmode", rng.randrange(4)), ("info",), ("text_width", text)]
    return [*state, place, step, ("where",), FRAME]


def loaded_fonts(rng: Random) -> Scene:
    font = [("load_font", "A:\\" + rng.choice(list(FONT_FILES))), ("use_loaded",)]
    return [*_start(rng), *font, *_text_steps(rng, "abcdefgh 0z"), ("font", 1), ("unload_font",)]


def rom_fonts(rng: Random) -> Scene:
    letters = bytes([*range(256), *range(48, 123)]).decode("cp850")
    return [*_start(rng), ("font", rng.randint(1, 13)), *_text_steps(rng, letters)]


def console(rng: Random) -> Scene:
    style = sum(1 << bit for bit in range(6) if rng.random() < 0.15)
    steps = [("use", 1), ("default_win", 1), ("text_font", rng.randint(1, 13), style)]
    columns, rows = rng.randint(2, 7), rng.randint(1, 3)
    steps += [("patt", -1, 96, 48, 0), ("screen", columns, rows, rng.randint(1, 2), 1)]
    for _ in range(6):
        steps.append(
            rng.choice(
                [
                    ("write", _words(rng, "Wigy_.m0")),
                    ("write", _words(rng, "Wigy_.m0")),
                    ("write", _words(rng, "abcdef\b\t\n\r\x01")),
                    ("newline",),
                    ("text_at", rng.randint(1, columns), rng.randint(1, rows)),
                    ("text_style", rng.randrange(64)),
                ]
            )
        )
    return [*steps, ("text_info",), ("frame", 96, 48)]


def cursors(rng: Random) -> Scene:
    shape = rng.randint(-3, 12), rng.randint(1, 9), rng.randint(1, 14), rng.randrange(8)
    step = rng.choice([("cursor", 1), ("shaped_cursor", 1, *shape), ("shaped_cursor", 1, *shape)])
    steps = [*_start(rng), ("at", 9, 20), step, ("move", rng.randint(-9, 9), rng.randint(-9, 9))]
    return [*steps, ("info",), ("look", WIDTH, HEIGHT), ("cursor_off",)]


def sprites(rng: Random) -> Scene:
    def bitmaps() -> str:
        return "".join(rng.choice([letter, "-", "-"]) for letter in "PQRRPQ")

    offset = rng.randint(-4, 4), rng.randint(-4, 4)
    steps = [*_start(rng), ("create", 9, 5, 40, 30, 1, rng.randrange(2)), ("patt", -1, 30, 20, 0)]
    steps += [("use", rng.randint(1, 2)), ("create_sprite",)]
    steps += [("append_sprite", 5, bitmaps(), *offset), ("draw_sprite", *_point(rng))]
    steps += [("move_sprite", rng.randint(-4, 34), rng.randint(-4, 26)), ("line_to", *_point(rng))]
    if rng.random() < 0.4:
        steps.append(("change_sprite", 1, 5, bitmaps(), 1, 2))
    return [*steps, FRAME, ("close_sprite",), ("close", 2)]


def random_scenes(kind: Callable[[Random], Scene], count: int, seed: int = 0) -> list[Scene]:
    return [kind(Random(f"{kind.__name__} {seed} {number}")) for number in range(count)]
