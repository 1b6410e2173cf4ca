"""A list on the screen, with a cursor."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, NoReturn, Protocol, TypeVar

from opl_export.portable import Key, opl, rows
from opl_export.stdlib.organiser import garbage
from opl_export.stdlib.primitives import Count, cold, count, has_arity, inline, shorts

Item = TypeVar("Item")
Item_co = TypeVar("Item_co", covariant=True)

_UNKNOWN = -1


class Indexed(Protocol[Item_co]):
    def __len__(self) -> int: ...

    def __getitem__(self, index: int, /) -> Item_co: ...


@cold
def _refuse_cells() -> NoReturn:
    raise ValueError("a row needs one cell for each width")


class ScrollingList(Generic[Item]):
    """It asks for an item only when its row must be drawn, so the items may lie on a disk."""

    _width: Count
    _pitch: Count
    _baseline: Count
    _rows: Count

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
        self._widths = shorts(0)
        self._top = top
        self._bottom = bottom
        self._font = font
        self._right = right
        self._width = self._pitch = self._baseline = 0
        self._first = 0  # the item in the top row
        self._count = _UNKNOWN  # of the items, as they were drawn
        self._rows = 0
        self._cursor_y = 0

    def draw(self, cursor: int | None = None) -> None:
        """Draw every row afresh, in the window in use. `cursor` moves the cursor first."""
        allowance = garbage.allowance()
        self._count = _UNKNOWN
        self.move_to(self.cursor if cursor is None else cursor)
        if self._count > self._rows:
            garbage.rehearse(allowance)

    @cold
    def _lay_out(self, index: int) -> None:
        """Clear the list, and choose the rows that show this item."""
        rows.use(self._font)
        self._pitch, self._baseline = rows.pitch(), rows.baseline()
        self._rows = max((self._bottom - self._top) // self._pitch, 1)
        rest = self._width = max(min(self._right, opl.gWIDTH()), 0)
        rows.clear(self._top, self._width, self._bottom - self._top)
        for width in self._wanted:
            rest -= abs(width)
        self._widths = shorts(len(self._wanted))
        for at in range(len(self._wanted)):
            self._widths.set(at, self._wanted[at] or max(rest, 1))
        self._count = len(self.items)
        index = self.cursor = max(min(index, self._count - 1), 0)
        first = min(max(self._first, index - self._rows + 1), index)
        self._first = max(min(first, self._count - self._rows), 0)

    def move_to(self, index: int) -> None:
        """Move the cursor, and draw only the rows that come into sight."""
        # This is one procedure that reads each field once: a call costs 2 ms, and a field 0.2 ms.
        allowance = garbage.allowance()
        start = end = 0  # of the rows to draw
        total = len(self.items)
        if total != self._count:
            self._lay_out(index)
            if not total:
                return
            index, end = self.cursor, count(min(self._rows, total))
        else:
            if not 0 <= index < total:
                index = max(min(index, total - 1), 0)
            if index == self.cursor:
                return
            self.cursor = index
            rows.use(self._font)
            rows.invert(self._cursor_y, self._width, self._pitch)
        top, width, pitch, size = self._top, self._width, self._pitch, self._rows
        first = self._first
        if index < first:
            end = count(min(first - index, size))
            first = self._first = index
            rows.scroll_down(top, width, count(end * pitch), count((size - end) * pitch))
        elif index - first >= size:
            start, end = count(max(first + 2 * size - 1 - index, 0)), size
            first = self._first = index - size + 1
            rows.scroll_up(top, width, count((size - start) * pitch), count(start * pitch))
        while start < end:
            self._draw_row(first + start, top + count(start * pitch) + self._baseline)
            start = count(start + 1)
        y = self._cursor_y = top + (index - first) * pitch
        rows.invert(y, width, pitch)
        garbage.collect_early(allowance)

    @inline
    def _draw_row(self, index: int, y: int) -> None:
        cells: Any = self._cells(self.items[index])
        widths = self._widths
        if isinstance(cells, str):
            rows.write(0, y, self._width, cells)
        elif len(cells) != widths.size():
            _refuse_cells()
        elif has_arity(cells, 2) or has_arity(cells, 3):  # the loop would cost 1 ms a cell
            left = rows.write(0, y, widths.get(0), cells[0])
            left = rows.write(left, y, widths.get(1), cells[1])
            if has_arity(cells, 3):
                rows.write(left, y, widths.get(2), cells[2])
        else:
            left = 0
            for at in range(len(cells)):
                left = rows.write(left, y, widths.get(at), cells[at])

    @inline
    def handle(self, key: int) -> bool:
        """Obey Up, Down, Page Up, Page Down, Home and End. False for any other key."""
        if key == Key.UP or key == Key.DOWN:
            self.move_to(self.cursor + (1 if key == Key.DOWN else -1))
            return True
        return self._leap(key)

    @cold
    def _leap(self, key: int) -> bool:
        if key == Key.PAGE_UP or key == Key.PAGE_DOWN:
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
