"""The Psion's screen as text for a terminal."""

from itertools import product

from PIL import Image

_BLANK = 0x2800
_DOTS = dict(zip(product((0, 1), range(4)), (1, 2, 4, 64, 8, 16, 32, 128), strict=True))


def in_braille(screen: Image.Image) -> str:
    """Each character has 2 by 4 pixels. Grey is every other dot."""
    pixels, width = screen.tobytes(), screen.width

    def cell(x: int, y: int) -> str:
        dots = (
            bit
            for (across, down), bit in _DOTS.items()
            if pixels[(y + down) * width + x + across] > (across + down) % 2
        )
        return chr(_BLANK + sum(dots))

    rows = ("".join(cell(x, y) for x in range(0, width, 2)) for y in range(0, screen.height, 4))
    return "\n".join(rows)
