"""The text window: a grid of characters inside the default window."""

import re
from collections.abc import Callable

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from s3a.device.screen.graphics import Cursor, Graphics
from s3a.device.screen.lettering import write_text
from s3a.device.screen.plane import CLEAR, REPLACE
from s3a.device.screen.typeface import INVERSE, ITALIC, MONO, UNDERLINE
from s3a.device.screen.windows import DEFAULT_WINDOW, resize
from s3a.device.sound.speaker import Speaker

TEXT_CURSOR = -1  # its window's id, to gINFO
_PIECES = re.compile(r"[\a-\r]|[^\a-\r]+")
_TAB = 8
_SAME_FONT = -0x3FFF  # for FONT, which then only fits the window to the room


class Console:
    """`column` and `row` count from 0. `on_print` hears all that is printed, with "\\n" ends."""

    def __init__(self, graphics: Graphics, speaker: Speaker, font: int) -> None:
        self._graphics, self._speaker = graphics, speaker
        self._window = graphics.window(DEFAULT_WINDOW)
        self.on_print: Callable[[str], None] | None = None
        # Where FONT may put the default window; a status window takes some of it.
        self.free_area = (0, 0, self._window.width, self._window.height)
        self.wraps = self.scrolls = True
        self.scrolled = 0  # rows so far
        self.column = self.row = self.columns = self.rows = self._style = 0
        self._largest = 0, 0
        self._lay_out(font, MONO)

    def print(self, text: str) -> None:
        """Print without ending the line."""
        if self.on_print:
            self.on_print(text)
        self.write(text)

    def write(self, text: str) -> None:
        """Print without telling `on_print`, as a line editor does."""
        for piece in _PIECES.findall(text):
            match piece:
                case "\a":
                    self._speaker.beep(5, 320)
                case "\b":
                    self.column = max(self.column - 1, 0)
                case "\t":
                    self._advance(_TAB - self.column % _TAB)
                case "\n" | "\v":
                    self._line_feed()
                case "\f":  # unlike CLS, the ROM adds the window's corner twice
                    left, top = self.corner
                    self.clear(left, top, self.columns - left, self.rows - top)
                    self.at(1, 1)
                case "\r":
                    self.column = 0
                case _:
                    self._put(piece)
        self._follow_with_cursor()

    def at(self, x: int, y: int) -> None:
        """AT, which counts from 1."""
        if not (1 <= x <= self.columns and 1 <= y <= self.rows):
            raise PsionError(Error.INVALID_ARGUMENTS)
        self.column, self.row = x - 1, y - 1
        self._follow_with_cursor()

    def cls(self) -> None:
        self.clear(0, 0, self.columns, self.rows)
        self.at(1, 1)

    def clear(self, column: int, row: int, columns: int, rows: int) -> None:
        self._window.black.fill(*self._pixels(column, row, columns, rows), CLEAR)

    def scroll(self, dx: int, dy: int, column: int, row: int, columns: int, rows: int) -> None:
        """Move a rectangle of characters."""
        area = self._pixels(column, row, columns, rows)
        self._window.black.scroll(dx * self.cell_width, dy * self.cell_height, area)

    def screen(self, columns: int, rows: int, *corner: int) -> None:
        """SCREEN. `corner` is nothing, to centre it, or x and y from 1."""
        most_columns, most_rows = self._largest
        x, y = corner or ((most_columns - columns) // 2 + 1, (most_rows - rows) // 2 + 1)
        if not (1 <= x <= x + columns <= most_columns + 1 and 1 <= y <= y + rows <= most_rows + 1):
            raise PsionError(Error.INVALID_ARGUMENTS)
        self.columns, self.rows, self.corner = columns or 1, rows or 1, (x - 1, y - 1)
        self.column, self.row = min(self.column, self.columns), min(self.row, self.rows - 1)
        self._follow_with_cursor()

    def font(self, font: int, style: int) -> None:
        """FONT, which also gives the default window all the room there is, and clears it."""
        window = self._window
        if font == _SAME_FONT:
            font, style = self._font, self._style
        self._graphics.fonts.typeface(font, style)
        window.left, window.top, width, height = self.free_area
        resize(window, width, height)
        window.black.fill(0, 0, width, height, CLEAR)
        self._lay_out(font, style & 0x3F)

    def style(self, style: int) -> None:
        changeable = UNDERLINE | INVERSE | ITALIC
        self._style = self._style & ~changeable | style & changeable
        self.typeface = self._graphics.fonts.typeface(self._font, self._style)

    def cursor(self, on: bool) -> None:
        """CURSOR ON and CURSOR OFF."""
        x, y, width, _ = self._pixels(min(self.column, self.columns - 1), self.row, 1, 1)
        shape = Cursor(TEXT_CURSOR, self._window, (x, y), 0, width, self.typeface.height, 0)
        self._graphics.show_cursor(shape if on else None)

    @property
    def cursor_is_on(self) -> bool:
        shown = self._graphics.shown_cursor
        return shown is not None and shown.identity == TEXT_CURSOR

    def info(self) -> list[int]:
        """SCREENINFO's ten words."""
        cell = self.cell_width, self.cell_height
        return [*self._margins, self.columns, self.rows, 2, self._font, *cell, 0, 0]

    def _lay_out(self, font: int, style: int) -> None:
        self._font, self._style = font, style
        self.typeface = self._graphics.fonts.typeface(font, style)
        self.cell_width, self.cell_height = self.typeface.digit_width or 1, self.typeface.height + 1
        self.columns, spare_x = divmod(self._window.width, self.cell_width)
        self.rows, spare_y = divmod(self._window.height + 1, self.cell_height)
        self._margins, self.corner = ((spare_x + 1) // 2, (spare_y + 1) // 2), (0, 0)
        self._largest = self.columns, self.rows
        self.column = self.row = 0
        self._follow_with_cursor()

    def _pixels(self, column: int, row: int, columns: int, rows: int) -> tuple[int, int, int, int]:
        x = self._margins[0] + (self.corner[0] + column) * self.cell_width
        y = self._margins[1] + (self.corner[1] + row) * self.cell_height
        return x, y, columns * self.cell_width, rows * self.cell_height

    def _put(self, text: str) -> None:
        while text:
            if self.column >= self.columns:
                if not self.wraps:
                    return
                self.column = 0
                self._line_feed()
            room = max(self.columns - self.column, 1)
            part, text = text[:room], text[room:]
            x, y, _, _ = self._pixels(self.column, self.row, 0, 0)
            write_text(
                self._window.black, self.typeface, part, x, y + self.typeface.ascent, REPLACE
            )
            self._advance(len(part))

    def _advance(self, columns: int) -> None:
        """Past the end of a line is the next one, but the last line does not scroll yet."""
        self.column = min(self.column + columns, self.columns)
        if self.column == self.columns and self.wraps and self.row + 1 < self.rows:
            self.column, self.row = 0, self.row + 1

    def _line_feed(self) -> None:
        if self.row + 1 < self.rows:
            self.row += 1
        elif self.scrolls:
            self.scrolled += 1
            x, y, width, height = self._pixels(0, 1, self.columns, self.rows - 1)
            self._window.black.scroll(0, -self.cell_height, (x, y, width, height - 1), clear=False)
            self._window.black.fill(
                x, y + height - self.cell_height - 1, width, self.cell_height, CLEAR
            )

    def _follow_with_cursor(self) -> None:
        if self.cursor_is_on:
            self.cursor(True)
