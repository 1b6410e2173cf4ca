"""Fonts as the window server uses them: a face, and the styles that it derives from one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from s3a.device.screen.plane import Plane

if TYPE_CHECKING:
    from s3a.formats.fon import Font

BOLD, UNDERLINE, INVERSE, DOUBLE, MONO, ITALIC = 1, 2, 4, 8, 16, 32
FAST = 0x8000  # in a face's flags
_REMEMBERED_TEXTS = 512


@dataclass(eq=False)
class Face:
    """The glyphs of one font file."""

    name: str
    ascent: int
    descent: int
    codes: tuple[int, int]
    digit_width: int
    widest: int
    flags: int
    widths: dict[int, int]  # of the glyphs that it has
    glyph: Callable[[int], Sequence[int]]  # rows, as in a Plane
    is_stand_in: bool = False  # for one of the ROM's, whose widths it has
    styles: dict[int, "Typeface"] = field(default_factory=dict)

    @classmethod
    def from_font(cls, font: "Font", fast: bool) -> "Face":
        assert font.code_range and font.digit_width is not None and font.widest is not None
        return cls(
            font.name,
            font.ascent,
            font.descent,
            font.code_range,
            font.digit_width,
            font.widest,
            font.flags | FAST * fast,
            {code: glyph.width for code, glyph in font.glyphs.items()},
            lambda code: Plane.from_image(font.glyphs[code]).rows,
        )

    def styled(self, style: int) -> "Typeface":
        if style not in self.styles:
            self.styles[style] = Typeface(self, style)
        return self.styles[style]


class Typeface:
    """A face in a style. For a missing character it draws its last; a fast font draws none."""

    def __init__(self, face: Face, style: int) -> None:
        self.face, self.style = face, style
        scale, bold = 2 if style & DOUBLE else 1, style & BOLD
        self.ascent, self.descent = face.ascent * scale, face.descent * scale
        self.height = self.ascent + self.descent
        self.widest = face.widest + bold
        self.digit_width = self.widest if style & MONO else face.digit_width + bold
        self._last = -1 if face.flags & FAST else max(face.widths)
        self.widths = [
            self.widest if style & MONO else face.widths.get(self._shown(code), 0) + bold
            for code in range(256)
        ]
        self._glyphs: dict[int, list[str]] = {}
        self._texts: dict[str, tuple[int, list[int]]] = {}

    def width(self, text: str) -> int:
        return sum(map(self.widths.__getitem__, text.encode("cp850", "replace")))

    def fitting(self, text: str, width: int) -> int:
        """How many characters fit in `width` pixels."""
        for count, code in enumerate(text.encode("cp850", "replace")):
            width -= self.widths[code]
            if width < 0:
                return count
        return len(text)

    def render(self, text: str) -> tuple[int, list[int]]:
        """The width and the rows of a line of text. The rows must not be changed."""
        if (known := self._texts.get(text)) is None:
            if len(self._texts) >= _REMEMBERED_TEXTS:
                self._texts.clear()
            known = self._texts[text] = self._render(text)
        return known

    def _render(self, text: str) -> tuple[int, list[int]]:
        face, style, width = self.face, self.style, self.width(text)
        if not width:
            return 0, [0] * self.height
        glyphs = [self._glyphs.get(c) or self._glyph(c) for c in text.encode("cp850", "replace")]
        rows = [int("".join(row), 2) for row in zip(*reversed(glyphs), strict=True)]
        everything = (1 << width) - 1
        if style & UNDERLINE and face.descent:
            rows[face.ascent] = everything
        if style & INVERSE:
            rows = [row ^ everything for row in rows]
        if style & DOUBLE:
            rows = [row for row in rows for _ in range(2)]
        return width, rows

    def _shown(self, code: int) -> int:
        return code if code in self.face.widths else self._last

    def _glyph(self, code: int) -> list[str]:
        """Rows of binary digits, which join into a line of text faster than numbers shift."""
        face, width, shown = self.face, self.widths[code], self._shown(code)
        rows = list(face.glyph(shown)) if shown >= 0 else [0] * (face.ascent + face.descent)
        if self.style & MONO:
            rows = [row << max(face.widest - face.widths.get(shown, 0) + 1, 0) // 2 for row in rows]
        if self.style & BOLD:
            rows = [row | row << 1 for row in rows]
        if self.style & ITALIC:
            half = (len(rows) + 1) // 2
            rows[:half] = [row << 1 for row in rows[:half]]
        glyph = self._glyphs[code] = [f"{row:0{width}b}"[-width:] if width else "" for row in rows]
        return glyph
