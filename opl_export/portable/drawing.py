"""Windows, pictures, shapes and text. Drawing goes to the window in use, at first the screen."""

from enum import IntEnum

from opl_export.language.errors import Error
from opl_export.portable import opl
from opl_export.portable.errors import PsionError
from opl_export.portable.home import find, path_of
from opl_export.portable.host import facts, hot, inline

SCREEN = 1


class Shade(IntEnum):
    """Black covers grey. `fill` replaces what was there; a grey line or text stays under black."""

    BLACK = 0
    GREY = 1
    WHITE = 2


class Mode(IntEnum):
    """What the dark pixels of a source do to their target; only REPLACE copies white too."""

    SET = 0
    CLEAR = 1
    INVERT = 2
    REPLACE = 3


class Style(IntEnum):
    NORMAL = 0
    BOLD = 1
    UNDERLINE = 2
    DOUBLE_HEIGHT = 8
    ITALIC = 32
    BOLD_ITALIC = 33


class Align(IntEnum):
    LEFT = 0
    CENTRE = 1
    RIGHT = 2


# A shade is also the gGREY plane to draw in (black, grey, both), and half of it the mode.
_BOTH_PLANES = 2


class Drawing:
    @inline
    def width(self) -> int:
        """Of the window in use: the screen has 240 or 480."""
        return opl.gWIDTH()

    @inline
    def height(self) -> int:
        """Of the window in use: the screen has 160."""
        return opl.gHEIGHT()

    @inline
    def create_window(self, x: int, y: int, width: int, height: int, visible: bool) -> int:
        """Make a white window on top, and use it. Eight may be open, pictures and screen too."""
        return opl.gCREATE(x, y, width, height, visible, 1)

    def load_picture(self, name: str) -> int:
        """Load `name`.png of the app's pictures into a hidden window, and use the screen."""
        window = 0
        for plane in range(2):
            bitmap = _load_plane(name, plane)
            if not plane:
                window = opl.gCREATE(0, 0, opl.gWIDTH(), opl.gHEIGHT(), 0, 1)
            opl.gUSE(window)
            opl.gGREY(plane)
            opl.gCOPY(bitmap, 0, 0, opl.gWIDTH(), opl.gHEIGHT(), Mode.REPLACE)
            opl.gCLOSE(bitmap)
        opl.gUSE(SCREEN)
        return window

    def show_picture(self, name: str, x: int, y: int) -> None:
        """Draw a picture on the screen, and use the screen. For one showing, it is quicker."""
        for plane in range(2):
            bitmap = _load_plane(name, plane)
            width, height = opl.gWIDTH(), opl.gHEIGHT()
            opl.gUSE(SCREEN)
            opl.gGREY(plane)
            opl.gAT(x, y)
            opl.gCOPY(bitmap, 0, 0, width, height, Mode.REPLACE)
            opl.gCLOSE(bitmap)

    @inline
    def use(self, window: int) -> None:
        """Draw in `window` from now on. Each window keeps its own font."""
        opl.gUSE(window)

    @inline
    def close_window(self, window: int) -> None:
        """Close a window or a picture. If it was in use, the screen is now."""
        opl.gCLOSE(window)

    @inline
    def show_window(self, visible: bool) -> None:
        """Show or hide the window in use. Drawing takes half as long while it is hidden."""
        if visible:
            opl.gVISIBLE_ON()
        else:
            opl.gVISIBLE_OFF()

    @inline
    def move_window(self, x: int, y: int) -> None:
        """Move the window in use."""
        opl.gSETWIN(x, y)

    @hot
    def fill(self, x: int, y: int, width: int, height: int, shade: Shade = Shade.BLACK) -> None:
        """Paint a rectangle."""
        opl.gAT(x, y)
        if shade < Shade.WHITE:
            opl.gGREY(1 - shade if facts().grey else _BOTH_PLANES)
            opl.gFILL(width, height, Mode.CLEAR)
        opl.gGREY(shade)
        opl.gFILL(width, height, shade // 2)

    @hot
    def box(self, x: int, y: int, width: int, height: int, shade: Shade = Shade.BLACK) -> None:
        """Draw the outline of a rectangle."""
        opl.gGREY(shade)
        opl.gGMODE(shade // 2)
        opl.gAT(x, y)
        opl.gBOX(width, height)

    @hot
    def line(self, x: int, y: int, to_x: int, to_y: int, shade: Shade = Shade.BLACK) -> None:
        """Draw a line, without its lower or right end."""
        opl.gGREY(shade)
        opl.gGMODE(shade // 2)
        opl.gAT(x, y)
        opl.gLINETO(to_x, to_y)

    @inline
    def invert(self, x: int, y: int, width: int, height: int) -> None:
        """Invert the black plane of a rectangle; doing it twice undoes it."""
        opl.gGREY(Shade.BLACK)
        opl.gAT(x, y)
        opl.gFILL(width, height, Mode.INVERT)

    @hot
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
        """Copy a rectangle of a picture or window to (x, y), black to black and grey to grey."""
        opl.gGREY(_BOTH_PLANES)
        opl.gAT(x, y)
        opl.gCOPY(source, left, top, width, height, mode)

    def load_font(self, name: str) -> int:
        """Load `name`.bdf of the app's fonts."""
        try:
            return opl.gLOADFONT(path_of(name + ".FON"))
        except PsionError:
            return opl.gLOADFONT(find(opl.UPPER_S(name) + ".FON"))

    @hot
    def font(self, font: int, style: Style = Style.NORMAL) -> None:
        """Write in a loaded font, or in one of the ROM's, 1 to 13."""
        opl.gFONT(font)
        opl.gSTYLE(style)

    @hot
    def text(
        self, x: int, y: int, text: str, shade: Shade = Shade.BLACK, align: Align = Align.LEFT
    ) -> None:
        """Write on the baseline `y`, leaving the background; `x` is the left, centre or right."""
        opl.gGREY(shade)
        opl.gTMODE(shade // 2)
        opl.gAT(x, y)
        if align == Align.CENTRE:
            opl.gMOVE(-(opl.gTWIDTH(text) // 2), 0)
        elif align:
            opl.gMOVE(-opl.gTWIDTH(text), 0)
        opl.gPRINT(text)

    @hot
    def text_box(self, x: int, y: int, width: int, text: str, align: Align = Align.LEFT) -> None:
        """Write in black, in place of all that was black in a box as tall as the font.

        It takes half as long as `fill` and `text`. Grey stays, and text beyond the box is cut off.
        """
        opl.gGREY(Shade.BLACK)
        opl.gAT(x, y)
        opl.gPRINTB(text, width, 1 if align == Align.RIGHT else 2 + align)

    @inline
    def text_width(self, text: str) -> int:
        """In pixels, in the present font."""
        return opl.gTWIDTH(text)


def _load_plane(name: str, plane: int) -> int:
    """The black or the grey of a picture, as a bitmap."""
    at = opl.LOC(facts().picture_list, "," + name + ",")
    if not at:
        raise PsionError(Error.NO_SUCH_FILE)
    index = at // 10 * 2 + plane
    try:
        return opl.gLOADBIT(path_of(facts().name.upper() + ".PIC"), 0, index)
    except PsionError:
        return opl.gLOADBIT(find(facts().name.upper() + ".PIC"), 0, index)
