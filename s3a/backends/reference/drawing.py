"""Windows, pictures, shapes and text."""

from opl_export.language.errors import Error
from opl_export.portable import SCREEN, Align, Mode, PsionError, Shade, Style
from opl_export.portable.drawing import Drawing
from s3a.backends.reference.app import ReferenceApp
from s3a.device.screen.graphics import Graphics

_BOX_ALIGNMENT = {Align.RIGHT: 1, Align.LEFT: 2, Align.CENTRE: 3}  # as gPRINTB counts


class ReferenceDrawing(ReferenceApp, Drawing):
    def width(self) -> int:
        return self._machine.graphics.width

    def height(self) -> int:
        return self._machine.graphics.height

    def create_window(self, x: int, y: int, width: int, height: int, visible: bool) -> int:
        return self._machine.graphics.create(x, y, width, height, visible, grey=True)

    def load_picture(self, name: str) -> int:
        graphics, window = self._machine.graphics, 0
        for plane in (Shade.BLACK, Shade.GREY):
            bitmap = self._load_plane(name, plane)
            window = window or self.create_window(0, 0, graphics.width, graphics.height, False)
            graphics.use(window)
            graphics.grey(plane)
            graphics.copy(bitmap, 0, 0, graphics.width, graphics.height, Mode.REPLACE)
            graphics.close(bitmap)
        graphics.use(SCREEN)
        return window

    def show_picture(self, name: str, x: int, y: int) -> None:
        graphics = self._machine.graphics
        for plane in (Shade.BLACK, Shade.GREY):
            bitmap = self._load_plane(name, plane)
            width, height = graphics.width, graphics.height
            graphics.use(SCREEN)
            self._pen(x, y, plane).copy(bitmap, 0, 0, width, height, Mode.REPLACE)
            graphics.close(bitmap)

    def _load_plane(self, name: str, plane: Shade) -> int:
        names = [picture.upper() for picture in self._facts.pictures]
        if name.upper() not in names:
            raise PsionError(Error.NO_SUCH_FILE)
        file = self._find(f"{self._facts.name.upper()}.PIC")
        return self._machine.graphics.load_bit(file, False, 2 * names.index(name.upper()) + plane)

    def use(self, window: int) -> None:
        self._machine.graphics.use(window)

    def close_window(self, window: int) -> None:
        self._machine.graphics.close(window)

    def move_window(self, x: int, y: int) -> None:
        self._machine.graphics.set_win(x, y)

    def fill(self, x: int, y: int, width: int, height: int, shade: Shade = Shade.BLACK) -> None:
        self._pen(x, y, Shade.WHITE).fill(width, height, Mode.CLEAR)
        if shade != Shade.WHITE:
            self._pen(x, y, shade).fill(width, height, Mode.SET)

    def box(self, x: int, y: int, width: int, height: int, shade: Shade = Shade.BLACK) -> None:
        self._pen(x, y, shade).box(width, height)

    def line(self, x: int, y: int, to_x: int, to_y: int, shade: Shade = Shade.BLACK) -> None:
        self._pen(x, y, shade).line_to(to_x, to_y)

    def invert(self, x: int, y: int, width: int, height: int) -> None:
        self._pen(x, y, Shade.BLACK).fill(width, height, Mode.INVERT)

    def copy(
        self,
        source: int,
        left: int,
        top: int,
        width: int,
        height: int,
        x: int,
        y: int,
        mode: Mode = Mode.REPLACE,
    ) -> None:
        self._pen(x, y, Shade.WHITE).copy(source, left, top, width, height, mode)

    def load_font(self, name: str) -> int:
        return self._machine.graphics.load_font(self._find(f"{name.upper()}.FON"))

    def font(self, font: int, style: Style = Style.NORMAL) -> None:
        self._machine.graphics.font(font)
        self._machine.graphics.style(style)

    def text(
        self, x: int, y: int, text: str, shade: Shade = Shade.BLACK, align: Align = Align.LEFT
    ) -> None:
        if align != Align.LEFT:
            x -= self.text_width(text) // (2 if align == Align.CENTRE else 1)
        self._pen(x, y, shade).print(text)

    def text_box(self, x: int, y: int, width: int, text: str, align: Align = Align.LEFT) -> None:
        self._pen(x, y, Shade.BLACK).print_box(text, width, _BOX_ALIGNMENT[align])

    def text_width(self, text: str) -> int:
        return self._machine.graphics.text_width(text)

    def _pen(self, x: int, y: int, shade: Shade) -> Graphics:
        """A shade's number is also its gGREY plane: black, grey, or both for white."""
        graphics, mode = self._machine.graphics, Mode.CLEAR if shade == Shade.WHITE else Mode.SET
        graphics.grey(shade)
        graphics.gmode(mode)
        graphics.tmode(mode)
        graphics.at(x, y)
        return graphics
