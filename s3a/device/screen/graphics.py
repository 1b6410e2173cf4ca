"""OPL's graphics: a method for each g-keyword, with its arguments in OPL's order.

Those for windows and bitmaps are in `windows`, and those for text in `lettering`.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from s3a.device.screen.drawable import GREY_PLANE, Drawable, Window, checked_mode
from s3a.device.screen.fonts import SYSTEM_FONT
from s3a.device.screen.lettering import Lettering
from s3a.device.screen.plane import CLEAR, INVERT, REPLACE, SET, Plane
from s3a.device.screen.shapes import draw_shape

GAP, ROUND, SQUARE = 0x100, 0x200, 0x400  # a border's flags, beside its shadow
OBLOID, STEADY, GREY = 1, 2, 4  # a cursor's kinds
_CHEQUER = Drawable(Plane(2, 2, [0b10, 0b01]))
_BUTTON_SINK = {(0, 0): (0, 0), (0, 1): (1, 1), (1, 0): (0, 1), (1, 1): (1, 2), (1, 2): (2, 3)}


class Cursor(NamedTuple):
    identity: int  # of its window; -1 for the text window's
    window: Window
    place: tuple[int, int] | None  # None follows the window's current position
    ascent: int
    width: int
    height: int
    kind: int

    @property
    def position(self) -> tuple[int, int]:
        return self.place or (self.window.x, self.window.y)

    def draw(self, black: Plane, grey: Plane) -> None:
        """A frame always shows it lit."""
        plane = grey if self.kind & GREY else black
        x, y = self.position
        area = x, y - self.ascent, self.width, self.height
        if self.kind & OBLOID:
            _invert_obloid(plane, *area)
        else:
            plane.fill(*area, INVERT)


class Graphics(Lettering):
    shown_cursor: Cursor | None = None
    _cursor_kind = 0  # a cursor that is given none keeps the last

    def at(self, x: int, y: int) -> None:
        self.current.x, self.current.y = x, y
        if self.on_beyond:
            self.reach(x)

    def move(self, dx: int, dy: int) -> None:
        drawable = self.current
        drawable.x, drawable.y = _wrapped(drawable.x + dx), _wrapped(drawable.y + dy)

    @property
    def x(self) -> int:
        return _wrapped(self.current.x)

    @property
    def y(self) -> int:
        return self.current.y

    def gmode(self, mode: int) -> None:
        self.current.gmode = checked_mode(mode, INVERT)

    def grey(self, mode: int) -> None:
        if mode == GREY_PLANE and self.current.grey is None:
            raise PsionError(Error.INVALID_ARGUMENTS)
        self.current.select(mode & 0xFF)

    def cls(self) -> None:
        self.at(0, 0)
        self.fill(self.width, self.height, CLEAR)

    def line_to(self, x: int, y: int) -> None:
        drawable = self.current
        for plane in drawable.targets:
            plane.line(drawable.x, drawable.y, x, y, drawable.gmode)
        self.at(x, y)

    def line_by(self, dx: int, dy: int) -> None:
        self.line_to(_wrapped(self.current.x + dx), _wrapped(self.current.y + dy))

    def poly(self, x: int, y: int, steps: Sequence[tuple[int, int]]) -> None:
        """Each step is as in gPOLY's array: twice dx, plus 1 to move without drawing; and dy."""
        self.at(x, y)
        for across, down in steps:
            (self.move if across & 1 else self.line_by)(across >> 1, down)
        self.at(x, y)

    def box(self, width: int, height: int) -> None:
        drawable = self.current
        x, y, mode = drawable.x, drawable.y, drawable.gmode
        right, bottom = x + width - 1, y + height - 1
        self.reach(right)
        for plane in drawable.targets:
            plane.line(x, y, right, y, mode)
            plane.line(right, y, right, bottom, mode)
            plane.line(x, bottom, right + 1, bottom, mode)
            plane.line(x, y + 1, x, bottom, mode)

    def fill(self, width: int, height: int, mode: int) -> None:
        drawable, mode = self.current, checked_mode(mode, INVERT)
        self.reach(drawable.x + width)
        for plane in drawable.targets:
            plane.fill(drawable.x, drawable.y, width, height, mode)

    def invert(self, width: int, height: int) -> None:
        for plane in self.current.targets:
            _invert_obloid(plane, self.current.x, self.current.y, width, height)

    def patt(self, identity: int, width: int, height: int, mode: int) -> None:
        drawable, pattern = self.current, _CHEQUER if identity == -1 else self.drawable(identity)
        area = drawable.x, drawable.y, width, height
        for plane in drawable.targets:
            plane.tile(area, pattern.plane_for(plane, drawable), mode)

    def copy(self, identity: int, x: int, y: int, width: int, height: int, mode: int) -> None:
        drawable, source = self.current, self._drawables.get(identity)
        if source is None or not SET <= mode <= REPLACE:
            raise PsionError(Error.INVALID_ARGUMENTS)
        area = x, y, width, height
        self.reach(drawable.x + width)
        for plane in drawable.targets:
            plane.copy(drawable.x, drawable.y, source.plane_for(plane, drawable), area, mode)

    def scroll(self, dx: int, dy: int, *area: int) -> None:
        """`area` is nothing, or x, y, width and height."""
        x, y, width, height = area or (0, 0, self.width, self.height)
        for plane in self.current.planes:  # both move, but gGREY says which are cleared
            plane.scroll(dx, dy, (x, y, width, height), clear=plane in self.current.targets)

    def border(self, flags: int, *size: int) -> None:
        """`size` is nothing, or the width and the height."""
        self.xborder(0, flags, *size)

    def xborder(self, kind: int, flags: int, *size: int) -> None:
        drawable = self.current
        x, y, width, height = (
            (drawable.x, drawable.y, *size) if size else (0, 0, self.width, self.height)
        )
        if flags & GAP:
            x, y, width, height = x + 1, y + 1, width - 2, height - 2
        corner = "round" if flags & ROUND else "square" if flags & SQUARE else "normal"
        shadow = checked_mode(flags & 7, 4)
        if checked_mode(kind, 1):
            self._shape(f"deep-{corner}-{shadow}", (x, y, width, height))
        else:
            self._flat_shape(f"border-{corner}-{shadow}", (x, y, width, height))

    def button(self, text: str, kind: int, width: int, height: int, state: int) -> None:
        state = min(state & 0xFFFF, checked_mode(kind, 1) + 1)
        drawable, typeface = self.current, self.typeface
        x, y, (dx, dy) = drawable.x, drawable.y, _BUTTON_SINK[kind, state]
        (self._shape if kind else self._flat_shape)(f"button-{kind}-{state}", (x, y, width, height))
        left = x + (width - typeface.width(text) - 1) // 2 + dx
        face = typeface.face  # double height does not move the baseline
        baseline = y + (height - face.ascent - face.descent - 1) // 2 + face.ascent + dy
        for plane in (drawable.black,) if kind else drawable.targets:
            plane.captions.erase(x, y, x + width, y + height)
            self._write_on(plane, text, left, baseline, SET if kind else drawable.gmode)

    def draw_object(self, kind: int, flags: int, width: int, height: int) -> None:
        if kind:
            raise PsionError(Error.INVALID_ARGUMENTS)
        corner = "round" if flags & 2 else "normal"
        self._shape(f"lozenge-{corner}", (self.current.x, self.current.y, width, height))

    def clock_on(
        self,
        mode: int = 1,
        offset: int = 0,
        layout: str = "",
        font: int = SYSTEM_FONT,
        style: int = 0,
    ) -> None:
        from s3a.device.screen.clockface import ClockFace

        window = self.window()
        if "clock" in window.ornaments:
            raise PsionError(Error.GENERAL_FAILURE)
        face = ClockFace(self.fonts, mode, layout, self.fonts.typeface(font, style))
        place = window.x, window.y
        window.ornaments["clock"] = partial(face.draw, self.screen.clock, offset, place)

    def clock_off(self) -> None:
        self.window().ornaments.pop("clock", None)

    def cursor(self, identity: int, *shape: int) -> None:
        """CURSOR id%. `shape` is nothing, or ascent, width, height and perhaps the kind."""
        window = self.window(identity)
        typeface = self.fonts.typeface(window.font, window.style)
        shape = (*(shape or (typeface.ascent, 2, typeface.height)), self._cursor_kind)
        ascent, width, height, kind = shape[:4]
        if not (-128 <= ascent <= 127 and 0 <= width <= 255 and 0 <= height <= 255):
            raise PsionError(Error.INVALID_ARGUMENTS)
        self._cursor_kind = kind
        self.show_cursor(Cursor(identity, window, None, ascent, width, height, kind))

    def cursor_off(self) -> None:
        self.show_cursor(None)

    def show_cursor(self, cursor: Cursor | None) -> None:
        if self.shown_cursor:
            del self.shown_cursor.window.ornaments["cursor"]
        self.shown_cursor = cursor
        if cursor:
            cursor.window.ornaments["cursor"] = cursor.draw

    def info(self) -> list[int]:
        """gINFO's 32 words."""
        drawable, typeface, cursor = self.current, self.typeface, self.shown_cursor
        face = typeface.face
        name = (b"\x10" + face.name.encode("cp850").ljust(16)).ljust(18, b"\0")
        about_cursor = [0] * 7
        if cursor:
            about_cursor = [1, cursor.identity, cursor.width, cursor.height, cursor.ascent & 0xFF]
            about_cursor += cursor.position
        words = [
            *face.codes, typeface.height, typeface.descent, typeface.ascent,
            typeface.digit_width, typeface.widest, face.flags,
            *(int.from_bytes(name[at : at + 2], "little") for at in range(0, 18, 2)),
            drawable.gmode, drawable.tmode, drawable.style, *about_cursor,
            not isinstance(drawable, Window), cursor.kind if cursor else 0, drawable.grey_mode,
            self.identity + 1, 0,
        ]  # fmt: skip
        return [_wrapped(word) for word in words]

    def _shape(self, name: str, area: tuple[int, int, int, int]) -> None:
        drawable = self.current
        if drawable.grey is None:
            raise PsionError(Error.GENERAL_FAILURE)
        for plane in drawable.planes:
            draw_shape(name, plane, plane is drawable.grey, area, drawable.gmode)

    def _flat_shape(self, name: str, area: tuple[int, int, int, int]) -> None:
        for plane in self.current.targets:
            draw_shape(name, plane, False, area, self.current.gmode)


def _invert_obloid(plane: Plane, x: int, y: int, width: int, height: int) -> None:
    plane.fill(x + 1, y, width - 2, height, INVERT)
    for column in (x, x + width - 1):
        plane.line(column, y + 1, column, y + height - 1, INVERT)


def _wrapped(number: int) -> int:
    return (number + 0x8000 & 0xFFFF) - 0x8000
