"""The screen: the windows of the program and of the system, one over another."""

from typing import TYPE_CHECKING

from s3a.device.clock import Clock
from s3a.device.models import Model
from s3a.device.screen.captions import Caption, read_out
from s3a.device.screen.drawable import Window
from s3a.device.screen.plane import CLEAR, REPLACE, SET, Plane

if TYPE_CHECKING:
    from PIL import Image

SERIES_3_WIDTH, SERIES_3_HEIGHT = 240, 80


class Screen:
    def __init__(self, model: Model, clock: Clock) -> None:
        self.model, self.clock = model, clock
        self.width, self.height = model.width, model.height
        self.clipped_text: dict[str, None] = {}  # a set that keeps its order
        self._layers: list[list[Window]] = []
        self.series_3_layer: list[Window] | None = None  # is centred, and doubled if there is room

    def add_layer(self) -> list[Window]:
        """A list of windows, front first, that lies behind all earlier layers."""
        self._layers.append([])
        return self._layers[-1]

    @property
    def moves(self) -> bool:
        """Whether time alone can change the picture: a sprite or a clock shows."""
        windows = (window for layer in self._layers for window in layer if window.visible)
        return any(window.ornaments.keys() - {"cursor"} for window in windows)

    def planes(self) -> tuple[Plane, Plane]:
        """The black and the grey plane as they show now."""
        screen = Plane(self.width, self.height), Plane(self.width, self.height)
        for layer in reversed(self._layers):
            for window in reversed(layer):
                if window.visible:
                    _show(self._fitted(window) if layer is self.series_3_layer else window, screen)
        return screen

    def _fitted(self, window: Window) -> Window:
        """What shows of a window of the Series 3's screen, as it lies on ours."""
        left, top = max(window.left, 0), max(window.top, 0)
        width = max(min(window.left + window.width, SERIES_3_WIDTH) - left, 0)
        height = max(min(window.top + window.height, SERIES_3_HEIGHT) - top, 0)
        small = Plane(SERIES_3_WIDTH, SERIES_3_HEIGHT), Plane(SERIES_3_WIDTH, SERIES_3_HEIGHT)
        _show(window, small)
        black, scale = small[0].cut(left, top, width, height), self.width // SERIES_3_WIDTH
        margin = (self.height - scale * SERIES_3_HEIGHT) // 2
        fitted = Window(left * scale, margin + top * scale, 0, 0, True, False)
        fitted.set_planes(_enlarged(black, scale), None)
        return fitted

    def frame(self) -> "Image.Image":
        from s3a.formats.pic import join_planes

        black, grey = self.planes()
        return join_planes(black.to_image(), grey.to_image())

    def text(self) -> str:
        return "\n".join(read_out(self.captions()))

    def captions(self) -> list[Caption]:
        black, grey = self.planes()
        captions = (grey.captions | black.captions).values()
        on_screen = (c.between(0, self.width) for c in captions if 0 <= c.middle < self.height)
        return [*filter(None, on_screen)]


def _enlarged(plane: Plane, scale: int) -> Plane:
    digits = {ord(digit): digit * scale for digit in "01"}
    rows = [int(f"{row:b}".translate(digits), 2) for row in plane.rows for _ in range(scale)]
    large = Plane(plane.width * scale, plane.height * scale, rows)
    for left, middle, right, text, widths, is_stand_in in plane.captions.values():
        wider = [width * scale for width in widths]
        large.captions.add(
            Caption(left * scale, middle * scale, right * scale, text, wider, is_stand_in)
        )
    return large


def _show(window: Window, screen: tuple[Plane, Plane]) -> None:
    whole = (0, 0, window.width, window.height)
    planes = window.black, window.grey or Plane(window.width, window.height)
    if window.ornaments:
        planes = planes[0].cut(*whole), planes[1].cut(*whole)
        for _, draw in sorted(window.ornaments.items()):
            draw(*planes)
    left, top = window.left, window.top
    for target, plane in zip(screen, planes, strict=True):
        if window.mask:
            rows = [row & mask for row, mask in zip(plane.rows, window.mask.rows, strict=True)]
            target.paint(left, top, window.width, window.mask.rows, CLEAR)
            target.paint(left, top, window.width, rows, SET)
            target.captions.erase(left, top, left + window.width, top + window.height)
        else:
            target.paint(left, top, window.width, plane.rows, REPLACE)
        shown = plane.captions.within(*whole)
        target.captions.update((c[:2], c) for c in (own.moved(left, top) for own in shown))
