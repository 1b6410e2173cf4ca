"""The console's line editor. A line that outgrows its row slides sideways while it is typed."""

from opl_export.portable import Key, Psion, opl
from opl_export.portable.terminal import columns, line, new_line, next_key, row, unread

END_OF_INPUT = 4  # Control+D
_DELETE_RIGHT = 127  # Shift+Delete
_LEAST_ROOM = 6
_LONGEST = 249


def edit(psion: Psion) -> str:
    """The line with its end, or nothing for the end of the input. It leaves the row as it was."""
    if columns.value - len(line.value) < _LEAST_ROOM:
        new_line(psion)
    before = after = ""  # the cursor
    while True:
        _show_field(before, after)
        opl.CURSOR_ON()
        key = next_key(psion)
        opl.CURSOR_OFF()
        unread.value = 0
        if key == Key.ENTER:
            _show_field("", "")
            return before + after + "\n"
        if key == END_OF_INPUT and not before and not after:
            return ""
        if key == Key.DELETE:
            before = before[:-1]
        elif key == _DELETE_RIGHT:
            after = after[1:]
        elif key == Key.ESC:
            before = after = ""
        elif key == Key.LEFT or key == Key.HOME:
            count = min(len(before), 1 if key == Key.LEFT else _LONGEST)
            after = opl.RIGHT_S(before, count) + after
            before = opl.LEFT_S(before, len(before) - count)
        elif key == Key.RIGHT or key == Key.END:
            count = min(len(after), 1 if key == Key.RIGHT else _LONGEST)
            before += opl.LEFT_S(after, count)
            after = opl.MID_S(after, count + 1, _LONGEST)
        elif Key.SPACE <= key < Key.UP and len(before) + len(after) < _LONGEST:
            before += opl.CHR_S(key)


def _show_field(before: str, after: str) -> None:
    start = len(line.value) + 1
    room = columns.value - len(line.value)
    left = opl.RIGHT_S(before, room - 1)
    text = left + opl.LEFT_S(after, room - len(left))
    opl.AT(start, row.value)
    opl.PRINT(text + opl.REPT_S(" ", room - len(text)))
    opl.AT(start + len(left), row.value)
