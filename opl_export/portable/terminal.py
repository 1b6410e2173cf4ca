"""The screen of the console: rows of text that wrap at a space, scroll, and wait to be read."""

from opl_export.portable import Key, Psion, app, opl
from opl_export.portable.drawing import SCREEN
from opl_export.portable.events import held, next_event

PAUSES = 6  # in the log, as `console` describes it
ROWS = 17
_FONT, _MONO, _INVERSE = 1, 16, 4  # which gives 80 columns on the 3a, and 40 on the Siena
_CELL_WIDTH, _CELL_HEIGHT, _TOP = 6, 9, 4
_LONGEST_WORD = 20  # a longer one is cut at the margin
_JUMP = 4  # rows at one scroll, which takes the 3a 0.13 s however far it goes
_TAB = 8
_HEART, _SPADE, _BELL, _BACKSPACE, _LINE_FEED, _FORM_FEED = 3, 6, 7, 8, 10, 12
_SUITS = (
    "..... .#.#. ##### ##### ##### .###. ..#.. "
    "..... ..#.. .###. ##### .###. ..#.. ..... "
    ".###. .###. #.#.# ##### #.#.# ..#.. .###. "
    "..#.. .###. ##### ##### #.#.# ..#.. .###. "
).replace(" ", "")

row = opl.IntVar()  # the cursor's, from 1; 0 until the console has opened
columns = opl.IntVar()
line = opl.StrVar(80)  # what stands before the cursor in its row
unread = opl.IntVar()  # rows that have been ended since the last key
in_escape = opl.IntVar()


def open_terminal() -> None:
    info = opl.IntArray(10)
    opl.FONT(_FONT, _MONO)
    opl.SCREENINFO(info)
    columns.value = min(info[3], line.capacity)
    row.value = 1


def show(psion: Psion, text: str) -> None:
    """Text without control characters."""
    if in_escape.value:
        text = _after_escape(text)
    while text:
        if len(line.value) == columns.value:
            if text[0] == " ":
                text = text[1:]
                new_line(psion)
            else:
                _carry_word(psion)
        else:
            if unread.value >= ROWS - 1:
                _page(psion)
            size = min(len(text), columns.value - len(line.value))
            opl.AT(len(line.value) + 1, row.value)
            opl.PRINT(opl.LEFT_S(text, size))
            line.value += opl.LEFT_S(text, size)
            text = opl.RIGHT_S(text, len(text) - size)


def _carry_word(psion: Psion) -> None:
    """Start a new row with the word that the margin has cut."""
    kept = len(line.value)
    while kept > columns.value - _LONGEST_WORD and opl.MID_S(line.value, kept, 1) != " ":
        kept -= 1
    word = ""
    if columns.value - _LONGEST_WORD < kept < columns.value:
        word = opl.MID_S(line.value, kept + 1, _LONGEST_WORD)
        opl.AT(kept + 1, row.value)
        opl.PRINT(opl.REPT_S(" ", len(word)))
    new_line(psion)
    show(psion, word)


def new_line(psion: Psion) -> None:
    if unread.value >= ROWS - 1:
        _page(psion)
    line.value = ""
    unread.value += 1
    row.value += 1
    if row.value > ROWS:
        _scroll(min(ROWS - unread.value, _JUMP))


def _scroll(rows: int) -> None:
    window = opl.gIDENTITY()
    opl.gUSE(SCREEN)
    opl.gSCROLL(0, -rows * _CELL_HEIGHT, 0, _TOP, opl.gWIDTH(), ROWS * _CELL_HEIGHT)
    opl.gUSE(window)
    row.value -= rows


def obey(psion: Psion, code: int) -> None:
    """A control character. Those that a terminal ignores do nothing here either."""
    if code == _LINE_FEED:
        new_line(psion)
    elif code == Key.TAB:
        show(psion, opl.REPT_S(" ", _TAB - len(line.value) % _TAB))
    elif code == Key.ENTER:
        line.value = ""
    elif code == _BACKSPACE:
        line.value = line.value[:-1]
    elif code == _BELL:
        opl.BEEP(5, 320)
    elif code == _FORM_FEED:
        _clear()
    elif code == Key.ESC:
        in_escape.value = 1
    elif _HEART <= code <= _SPADE:
        _draw_suit(psion, code - _HEART)


def _after_escape(text: str) -> str:
    """Of a terminal's escape sequences, only those that clear the screen have an effect."""
    while text and in_escape.value:
        code = opl.ASC(text)
        text = text[1:]
        if code >= ord("@") and code != ord("["):
            in_escape.value = 0
            if code == ord("J") or code == ord("c"):
                _clear()
    return text


def _clear() -> None:
    opl.CLS()
    row.value = 1
    unread.value = 0
    line.value = ""


def _draw_suit(psion: Psion, suit: int) -> None:
    """The ROM's fonts have none."""
    if len(line.value) == columns.value:
        _carry_word(psion)
    x = len(line.value) * _CELL_WIDTH
    show(psion, " ")
    y = _TOP + (row.value - 1) * _CELL_HEIGHT
    window = opl.gIDENTITY()
    opl.gUSE(SCREEN)
    dots = opl.MID_S(_SUITS, 35 * suit + 1, 35)
    for dot in range(35):
        if dots[dot] == "#":
            opl.gAT(x + dot % 5, y + dot // 5)
            opl.gFILL(1, 1, 0)
    opl.gUSE(window)


def _page(psion: Psion) -> None:
    await_reader(psion, " More: press a key ")


def await_reader(psion: Psion, notice: str) -> None:
    """In the cursor's row, which must be empty. A key from before the notice does not count."""
    opl.AT(1, row.value)
    opl.STYLE(_INVERSE)
    opl.PRINT(notice)
    opl.STYLE(0)
    key = held.value or next_event(False)
    held.value = 0
    while key and key != Key.CLOSE:
        key = next_event(False)
    held.value = key
    psion.trace(opl.CHR_S(PAUSES))
    next_key(psion)
    opl.AT(1, row.value)
    opl.PRINT(opl.REPT_S(" ", len(notice)))
    unread.value = 0


def next_key(psion: Psion) -> int:
    while True:
        key = psion.wait_key()
        if key == Key.CLOSE:
            close()
        if key < Key.FOREGROUND:
            return key


def close() -> None:
    """End at once, as a script does whose terminal is closed."""
    app.finish()
    opl.STOP()
