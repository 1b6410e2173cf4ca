"""The g-keywords that draw text."""

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from s3a.device.screen.captions import Caption
from s3a.device.screen.display import Screen
from s3a.device.screen.drawable import checked_mode
from s3a.device.screen.fonts import ROM_FONT_FILES, Fonts
from s3a.device.screen.plane import CLEAR, INVERT, REPLACE, SET, Plane
from s3a.device.screen.typeface import INVERSE, UNDERLINE, Typeface
from s3a.device.screen.windows import Windows
from s3a.device.storage.drives import Drives

RIGHT, LEFT, CENTRE = 1, 2, 3  # gPRINTB's alignments


class Lettering(Windows):
    def __init__(self, screen: Screen, fonts: Fonts, drives: Drives, system: bool = False) -> None:
        super().__init__(screen, drives, system)
        self.fonts = fonts

    @property
    def typeface(self) -> Typeface:
        """The current font in the current style."""
        drawable = self.current
        if drawable.typeface is None:
            drawable.typeface = self.fonts.typeface(drawable.font, drawable.style)
        return drawable.typeface

    def load_font(self, name: str, start: int = 0) -> int:
        """`start` is where the font begins in the file."""
        spec = self.drives.parse(name, ".FON")
        if spec.system == "ROM::" and spec.leaf in ROM_FONT_FILES:
            return self.fonts.load_system(ROM_FONT_FILES[spec.leaf])
        return self.fonts.load(self.drives.read(name, ".FON")[start:])

    def unload_font(self, font: int) -> None:
        self.fonts.unload(font)
        for drawable in self._drawables.values():
            drawable.typeface = None

    def font(self, font: int) -> None:
        drawable = self.current
        drawable.typeface, drawable.font = self.fonts.typeface(font, drawable.style), font

    def style(self, style: int) -> None:
        self.current.style, self.current.typeface = style & 0xFF, None

    def tmode(self, mode: int) -> None:
        self.current.tmode = min(checked_mode(mode, REPLACE + 1), REPLACE)

    def text_width(self, text: str) -> int:
        """gTWIDTH."""
        return self.typeface.width(text)

    def print(self, text: str) -> None:
        drawable = self.current
        drawable.x += self._write(text, drawable.x, drawable.y, drawable.tmode)

    def print_clip(self, text: str, width: int) -> int:
        count = self.typeface.fitting(text, width)
        if text[count:].strip():
            self.screen.clipped_text[text] = None
        drawable = self.current
        self._write(text[:count], drawable.x, drawable.y, drawable.tmode)
        drawable.x += width
        return count

    def print_box(
        self,
        text: str,
        width: int,
        align: int = LEFT,
        top: int = 0,
        bottom: int = 0,
        margin: int = 0,
    ) -> None:
        """gPRINTB."""
        drawable, typeface = self.current, self.typeface
        if not (0 <= top + typeface.ascent <= 255 and 0 <= align <= CENTRE):
            raise PsionError(Error.INVALID_ARGUMENTS)
        spare = width - typeface.width(text)
        left, right = 0, width  # where the text may show
        if align == RIGHT:
            indent = spare - margin
        elif align == CENTRE:
            left, right = max(margin, 0), width + min(margin, 0)
            indent = (spare + margin) // 2
        else:
            indent = margin
        text_width, rows = typeface.render(text)
        x, y, paper = drawable.x, drawable.y, SET if typeface.style & INVERSE else CLEAR
        start, end = max(indent, left), min(indent + text_width, right)
        if (start, end) != (indent, indent + text_width):
            self._note_if_cut(right - left, typeface.height, text, indent - left, typeface.ascent)
            rows = [row >> start - indent & (1 << max(end - start, 0)) - 1 for row in rows]
        caption = _caption(typeface, text, x + indent, y).between(x + left, x + right)
        for plane in drawable.targets:
            plane.fill(x, y - typeface.ascent - top, width, top + typeface.height + bottom, paper)
            plane.paint(x + start, y - typeface.ascent, end - start, rows, REPLACE)
            if caption and text:
                plane.captions.add(caption)
        self._note_if_cut(drawable.width, drawable.height, text, x + indent, y)

    def xprint(self, text: str, flags: int) -> None:
        """The text, with a row above and below it and two columns before and one after."""
        drawable, typeface = self.current, self.typeface
        x, top, width = drawable.x, drawable.y - typeface.ascent, typeface.width(text)
        thin, lit, rounded = flags in (3, 4, 6), 1 <= checked_mode(flags, 6) <= 4, flags in (2, 4)
        inverse = bool(typeface.style & INVERSE)
        tall = typeface.height - thin
        for plane in drawable.targets:
            plane.fill(x - 2, top, width + 3, tall, SET if inverse != rounded else CLEAR)
            plane.fill(x - 1, top - 1, width + 1, tall + 2, SET if inverse else CLEAR)
            self._write_on(plane, text, x, drawable.y, REPLACE)
            if lit:
                plane.fill(x - 1, top - 1, width + 1, tall + 2, INVERT)
            elif flags:
                plane.line(x - 1, top + tall, x + width, top + tall, SET)

    def _write(self, text: str, x: int, baseline: int, mode: int) -> int:
        for plane in self.current.targets:
            self._write_on(plane, text, x, baseline, mode)
        return self.typeface.render(text)[0]

    def _write_on(self, plane: Plane, text: str, x: int, baseline: int, mode: int) -> None:
        write_text(plane, self.typeface, text, x, baseline, mode)
        self._note_if_cut(plane.width, plane.height, text, x, baseline)

    def _note_if_cut(self, width: int, height: int, text: str, x: int, baseline: int) -> None:
        """Note the text if any of its ink falls outside a rectangle at 0, 0."""
        typeface = self.typeface
        length, top = typeface.render(text)[0], baseline - typeface.ascent
        if 0 <= x <= width - length and 0 <= top <= height - typeface.height:
            return
        plain = typeface.face.styled(typeface.style & ~(UNDERLINE | INVERSE))
        ink = Plane(length, typeface.height, plain.render(text)[1].copy())
        ink.fill(-x, -top, width, height, CLEAR)
        if any(ink.rows):
            self.screen.clipped_text[text] = None


def write_text(
    plane: Plane, typeface: Typeface, text: str, x: int, baseline: int, mode: int
) -> None:
    width, rows = typeface.render(text)
    plane.paint(x, baseline - typeface.ascent, width, rows, mode)
    caption = _caption(typeface, text, x, baseline)
    if mode in (CLEAR, INVERT) and plane.captions.get(caption[:2]) == caption:
        del plane.captions[caption[:2]]  # it has just been rubbed out
    elif text.strip() or mode == REPLACE:
        plane.captions.add(caption)


def _caption(typeface: Typeface, text: str, x: int, baseline: int) -> Caption:
    middle = baseline - (typeface.ascent + 1) // 2
    return Caption(
        x, middle, x + typeface.render(text)[0], text, typeface.widths, typeface.face.is_stand_in
    )
