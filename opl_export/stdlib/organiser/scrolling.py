"""A list on the screen, with a cursor."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, NoReturn, Protocol, TypeVar

from opl_export.portable import Key, opl, rows
from opl_export.stdlib.primitives import cold, inline

Item = TypeVar("Item")
Item_co = TypeVar("Item_co", covariant=True)


class Indexed(Protocol[Item_co]):
    def __len__(self) -> int: ...

    def __getitem__(self, index: int, /) -> Item_co: ...


@cold
def _refuse_cells() -> NoReturn:
    raise ValueError("a row needs one cell for each width")


class ScrollingList(Generic[Item]):
    """It asks for an item only when its row must be drawn, so the items may lie on a disk."""

    def __init__(
        self,
        items: Indexed[Item],
        cells: Callable[[Item], Sequence[str] | str],
        widths: Sequence[int] = (0,),
        top: int = 0,
        bottom: int = 160,
        font: int = 10,
        right: int = 480,
    ) -> None:
        self.items = items
        self.cursor = 0
        self._cells = cells
        self._wanted = widths
        self._widths: list[int] = []
        self._top = top
        self._bottom = bottom
        self._font = font
        self._right = right
        self._width = 0
        self._first = 0  # the item in the top row
        self._count = 0  # of the items, as they were drawn
        self._rows = 0

    def draw(self, cursor: int | None = None) -> None:
        """Draw every row afresh, in the window in use. `cursor` moves the cursor first."""
        rest = self._width = min(self._right, opl.gWIDTH())
        rows.lay_out(self._top, self._width, self._font)
        self._rows = max(rows.clear(self._bottom), 1)
        self._count = len(self.items)
        for width in self._wanted:
            rest -= abs(width)
        self._widths = [width or max(rest, 1) for width in self._wanted]
        self.cursor = self._within(self.cursor if cursor is None else cursor)
        self._first = max(min(self._showing(self.cursor), self._count - self._rows), 0)
        self._draw_rows(0, self._rows)
        if self._count:
            rows.invert(self.cursor - self._first)

    @inline
    def _within(self, index: int) -> int:
        return max(min(index, self._count - 1), 0)

    @inline
    def _showing(self, index: int) -> int:
        """The top row's item, after the least scrolling that brings this one into sight."""
        return min(max(self._first, index - self._rows + 1), index)

    def _draw_rows(self, start: int, end: int) -> None:
        for row in range(start, min(end, self._count - self._first)):
            cells = self._cells(self.items[self._first + row])
            if isinstance(cells, str):
                rows.write(row, 0, self._width, cells)
                continue
            if len(cells) != len(self._widths):
                _refuse_cells()
            left = 0
            for at in range(len(cells)):
                left = rows.write(row, left, self._widths[at], cells[at])

    def move_to(self, index: int) -> None:
        """Move the cursor, and draw only the rows that come into sight."""
        if not self._rows or len(self.items) != self._count:
            self.draw(index)
            return
        index = self._within(index)
        if index == self.cursor:
            return
        first = self._showing(index)
        by = first - self._first
        rows.lay_out(self._top, self._width, self._font)
        rows.invert(self.cursor - self._first)
        self.cursor = index
        self._first = first
        if by:
            rows.scroll(by, self._rows)
            if by > 0:
                self._draw_rows(max(self._rows - by, 0), self._rows)
            else:
                self._draw_rows(0, min(-by, self._rows))
        rows.invert(index - first)

    def handle(self, key: int) -> bool:
        """Obey Up, Down, Page Up, Page Down, Home and End. False for any other key."""
        if key == Key.UP or key == Key.DOWN:
            step = 1 if key == Key.DOWN else -1
        elif key == Key.PAGE_UP or key == Key.PAGE_DOWN:
            step = self._rows if key == Key.PAGE_DOWN else -self._rows
        elif key == Key.HOME or key == Key.END:
            step = len(self.items) if key == Key.END else -self.cursor
        else:
            return False
        self.move_to(self.cursor + step)
        return True

    def find(self, text: str) -> bool:
        """Move to the next item that has the text, in any case, going round at the end."""
        index = self._next_with(text, self.cursor + 1)
        if index < 0:
            index = self._next_with(text, 0)
        if index >= 0:
            self.move_to(index)
        return index >= 0

    def _next_with(self, text: str, start: int) -> int:
        items: Any = self.items
        if hasattr(items, "find"):
            found: int = items.find(text, start)
            return found
        text = text.lower()
        for index in range(start, len(items)):
            cells = self._cells(items[index])
            if text in (cells if isinstance(cells, str) else "\t".join(cells)).lower():
                return index
        return -1
